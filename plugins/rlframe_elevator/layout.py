"""What a deciding car sees. Floors count from 0, the lobby.

An observation holds the deciding car; for each floor, the seconds since its down button was pressed, or -1; the same
for the up buttons; and for each car its floor, its direction (1 or -1), whether it is stopping there, and its share of
a full load. A moving car's floor is the next at which it can stop.
"""

import math

import attrs

from rlframe.api import Box, Capability, Discrete, Observation, Task

ELEVATORS = Capability("a building with elevators")
ACTIONS = Discrete(2, ("continue", "stop"))
CONTINUE, STOP = 0, 1
DOWN, UP = 0, 1
UNLIT = -1.0


@attrs.frozen
class Layout:
    floors: int
    cars: int

    @classmethod
    def of(cls, task: Task) -> "Layout":
        assert isinstance(task.observations, Box)
        return cls(int(task.observations.high[-4]) + 1, int(task.observations.high[0]) + 1)

    def space(self) -> Box:
        low = [0, *[UNLIT] * 2 * self.floors, *[0, -1, 0, 0] * self.cars]
        return Box(low, [self.cars - 1, *[math.inf] * 2 * self.floors, *[self.floors - 1, 1, 1, 1] * self.cars])

    def button(self, way: int, floor: int) -> int:
        return 1 + way * self.floors + floor

    def car(self, car: int) -> int:
        return 1 + 2 * self.floors + 4 * car

    def age(self, obs: Observation, floor: int) -> float:
        """Of a down call."""
        return float(obs[self.button(DOWN, floor)])

    def floor(self, obs: Observation, car: int) -> int:
        return int(obs[self.car(car)])

    def direction(self, obs: Observation, car: int) -> int:
        return int(obs[self.car(car) + 1])

    def is_stopping(self, obs: Observation, car: int) -> bool:
        return bool(obs[self.car(car) + 2])

    def load(self, obs: Observation, car: int) -> float:
        return float(obs[self.car(car) + 3])
