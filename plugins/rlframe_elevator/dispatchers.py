"""The classical dispatchers, reconstructed from short descriptions. They have the same choices as a learner."""

from typing import Any

import attrs
import numpy as np

from rlframe.api import Approximator, Ints, Observation, Policy, Situation, Task, parameter, state
from rlframe_elevator.layout import CONTINUE, ELEVATORS, STOP, Layout

NO_CALL, ANSWERED, OPEN = -3, -2, -1


def takes_any(default: bool) -> Any:
    return parameter(default, last=True, help="Whether a descending car also takes the calls of other cars.")


@attrs.define
class Dispatcher(Policy):
    """Gives each down call to a car, afresh at every choice. A rising car turns at the highest of its calls."""

    needs = (ELEVATORS,)
    example_env = "elevator(floors = 5, cars = 2, profile = [3])"

    take_any: bool = takes_any(True)
    layout: Layout = state()
    # For each floor: a car, or one of the three marks.
    owner: Ints = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.layout = Layout.of(task)
        self.owner = np.zeros(self.layout.floors, np.int64)

    def assign(self, obs: Observation) -> None:
        """Give the `OPEN` calls to cars. Any that stays open is for whichever car comes down past it."""
        raise NotImplementedError

    def choose(self, values: Approximator, situation: Situation) -> int:
        if situation.n == 1:
            return CONTINUE
        layout, owner, obs = self.layout, self.owner, situation.obs
        for floor in range(layout.floors):
            owner[floor] = OPEN if layout.age(obs, floor) >= 0.0 else NO_CALL
        for car in range(layout.cars):
            if layout.is_stopping(obs, car) and layout.load(obs, car) < 1.0:
                owner[layout.floor(obs, car)] = min(owner[layout.floor(obs, car)], ANSWERED)
        self.assign(obs)
        car = int(obs[0])
        here = layout.floor(obs, car)
        if layout.direction(obs, car) < 0:
            return STOP if self.take_any or owner[here] == car or owner[here] == OPEN else CONTINUE
        for floor in range(here + 1, layout.floors):
            if owner[floor] == car:
                return CONTINUE
        return STOP if owner[here] == car else CONTINUE


@attrs.define
class Sector(Dispatcher):
    """SECTOR: each car serves a fixed run of floors. Where they cannot be equal, the higher ones are shorter."""

    example = "sector()"

    take_any: bool = takes_any(False)

    def weight(self, obs: Observation, floor: int) -> float:
        return 1.0

    def assign(self, obs: Observation) -> None:
        floors, total, below = self.layout.floors, 0.0, 0.0
        for floor in range(1, floors):
            total += self.weight(obs, floor)
        for floor in range(1, floors):
            if self.owner[floor] == OPEN:
                self.owner[floor] = min(int(self.layout.cars * below / total), self.layout.cars - 1)
            below += self.weight(obs, floor)


@attrs.define
class Dlb(Sector):
    """Dynamic load balancing: the sectors are drawn again at every choice, so that each holds about as many calls."""

    example = "dlb()"

    take_any: bool = takes_any(True)
    idle: float = parameter(0.1, above=0, help="The load of a floor with no call, where one with a call has 1.")

    def weight(self, obs: Observation, floor: int) -> float:
        return 1.0 if self.layout.age(obs, floor) >= 0.0 else self.idle


@attrs.define
class Huff(Dispatcher):
    """Highest unanswered floor first: each empty rising car, from the top down, takes the highest call left."""

    example = "huff()"

    def urgency(self, obs: Observation, floor: int) -> float:
        return float(floor)

    def is_looking(self, obs: Observation, car: int) -> bool:
        """Whether a car rises empty. One that is stopping at a call is about to turn there."""
        layout = self.layout
        turning = layout.is_stopping(obs, car) and self.owner[layout.floor(obs, car)] == ANSWERED
        return layout.direction(obs, car) > 0 and not layout.load(obs, car) and not turning

    def give_most_urgent(self, obs: Observation, car: int) -> None:
        chosen = -1
        for floor in range(self.layout.floor(obs, car), self.layout.floors):
            if self.owner[floor] == OPEN and (chosen < 0 or self.urgency(obs, floor) > self.urgency(obs, chosen)):
                chosen = floor
        if chosen >= 0:
            self.owner[chosen] = car

    def assign(self, obs: Observation) -> None:
        for height in range(self.layout.floors - 1, -1, -1):
            for car in range(self.layout.cars):
                if self.layout.floor(obs, car) == height and self.is_looking(obs, car):
                    self.give_most_urgent(obs, car)


@attrs.define
class Lqf(Huff):
    """Longest queue first: as `huff`, but a rising car goes to the call that has waited longest."""

    example = "lqf()"

    def urgency(self, obs: Observation, floor: int) -> float:
        return self.layout.age(obs, floor)


@attrs.define
class NearestCar(Dispatcher):
    """Each call goes to the car with room that has the fewest floors to travel before it can take it."""

    example = "nearest_car()"

    def distance(self, obs: Observation, car: int, floor: int) -> int:
        layout = self.layout
        at, top, load = layout.floor(obs, car), layout.floors - 1, layout.load(obs, car)
        if layout.direction(obs, car) > 0:
            return floor - at if floor >= at and not load else 2 * top - at - floor
        return at - floor if floor <= at and load < 1.0 else at + floor

    def assign(self, obs: Observation) -> None:
        for floor in range(self.layout.floors):
            if self.owner[floor] == OPEN:
                nearest = int(obs[0])
                for car in range(self.layout.cars):
                    if self.distance(obs, car, floor) < self.distance(obs, nearest, floor):
                        nearest = car
                self.owner[floor] = nearest
