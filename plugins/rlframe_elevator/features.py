"""What a car's network or table is given."""

import attrs
import numpy as np

from rlframe.api import BINARY, Features, Floats, Observation, ParameterError, Sparse, Task, parameter, state
from rlframe_elevator.layout import ELEVATORS, Layout


@attrs.define
class ElevatorFeatures(Features):
    needs = (ELEVATORS,)
    example_env = "elevator(floors = 4, cars = 2, profile = [3])"

    layout: Layout = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.layout = Layout.of(task)


@attrs.define
class ElevatorInputs(ElevatorFeatures):
    """Crites and Barto's inputs, of which ten floors have 47.

    Two for each down button: its age, and whether it is unlit. One for each direction at each floor where a car can
    have a choice. For each floor, the other cars' footprints: 1 where one is stopping, or marks on the floors
    ahead of one. Whether the car is at the highest call, whether it is at the oldest, and a bias.
    """

    example = "elevator_inputs()"

    seconds: float = parameter(150.0, above=0, help="The age that gives an input of 1.")
    footprint: list[float] = parameter((1.0, 0.7, 0.4), help="A moving car's marks on the floors ahead, nearest first.")
    rising: float = parameter(0.3, help="What the marks of a rising car are multiplied by.")
    marks: Floats = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.marks = np.outer([1.0, self.rising], self.footprint)

    def size(self, task: Task) -> int:
        return 5 * Layout.of(task).floors - 3

    def max_active(self, task: Task) -> int:
        layout = Layout.of(task)
        return layout.floors + 3 + max(len(self.footprint), 1) * (layout.cars - 1)

    def encode(self, obs: Observation, out: Sparse) -> None:
        layout, floors, own = self.layout, self.layout.floors, int(obs[0])
        here, highest, oldest = layout.floor(obs, own), -1, 0
        for floor in range(1, floors):
            if (age := layout.age(obs, floor)) < 0.0:
                out.add(2 * floor - 1, 1.0)
            else:
                out.add(2 * floor - 2, age / self.seconds)
                highest, oldest = floor, floor if age > layout.age(obs, oldest) else oldest
        if 0 < here < floors - 1:
            out.add(2 * (floors - 1) + 2 * (here - 1) + int(layout.direction(obs, own) > 0), 1.0)
        footprints = 4 * floors - 6
        for car in range(layout.cars):
            if car != own and layout.is_stopping(obs, car):
                out.add(footprints + layout.floor(obs, car), 1.0)
            elif car != own:
                for ahead in range(self.marks.shape[1]):
                    floor = layout.floor(obs, car) + ahead * layout.direction(obs, car)
                    if 0 <= floor < floors:
                        out.add(footprints + floor, self.marks[int(layout.direction(obs, car) > 0), ahead])
        if here == highest:
            out.add(footprints + floors, 1.0)
        if here == oldest:
            out.add(footprints + floors + 1, 1.0)
        out.add(footprints + floors + 2, 1.0)


@attrs.define
class ElevatorStates(ElevatorFeatures):
    """One feature for each coarse state of a small building, which makes `linear` a table.

    A state is each car's floor and direction, the deciding car's first, and each down button: unlit, lit or old.
    """

    example = "elevator_states()"
    provides = (BINARY,)

    old: float = parameter(20.0, at_least=0, help="The seconds after which a call is old.")

    def size(self, task: Task) -> int:
        layout = Layout.of(task)
        return int(3 ** (layout.floors - 1) * (2 * layout.floors) ** layout.cars)

    def check(self, task: Task) -> None:
        if self.size(task) > 10**8:
            raise ParameterError("", "this building has over 100,000,000 states", help="use `elevator_inputs`")

    def max_active(self, task: Task) -> int:
        return 1

    def encode(self, obs: Observation, out: Sparse) -> None:
        layout, code = self.layout, 0
        for floor in range(1, layout.floors):
            age = layout.age(obs, floor)
            code = 3 * code + (0 if age < 0.0 else 1 if age < self.old else 2)
        for turn in range(layout.cars):
            car = (int(obs[0]) + turn) % layout.cars
            code = 2 * (layout.floors * code + layout.floor(obs, car)) + int(layout.direction(obs, car) > 0)
        out.add(code, 1.0)
