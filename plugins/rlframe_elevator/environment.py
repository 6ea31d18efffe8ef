"""The elevator task."""

import math
from typing import Literal

import attrs
import numpy as np

from rlframe.api import Environment, Floats, ParameterError, Signal, Situation, Task, parameter, state
from rlframe_elevator.building import MOVING, NO_CAR, Building
from rlframe_elevator.layout import ACTIONS, CONTINUE, ELEVATORS, STOP, UNLIT, Layout
from rlframe_elevator.traffic import Traffic

DOWN_PEAK = (1, 2, 4, 4, 18, 12, 8, 7, 18, 5, 3, 2)
SIGNALS = "wait", "squared_wait", "system_time", "over_60"
OVERTIME, MAX_PASSENGERS = 3600.0, 1_000_000


@attrs.define
class Elevator(Environment):
    """Crites and Barto's building in continuous time, with a seat for each car, which chooses to stop or continue.

    reward = -integral of gamma^t (sum of the squared waits) dt / 10^6,  with t in seconds and gamma = exp(-0.01)

    An episode is the traffic profile, by default an hour of down-peak, and ends when all are delivered. Its signals are
    the passengers' mean `wait`, `squared_wait` and `system_time`, and `over_60`, the percent who wait over a minute.
    """

    example = "elevator(floors = 4, cars = 2, up = 2)"

    floors: int = parameter(10, at_least=3, at_most=1000, help="The floors, with the lobby.")
    cars: int = parameter(4, at_least=1, at_most=32, help="The cars.")
    capacity: int = parameter(20, at_least=1, at_most=1000, help="The passengers that a car holds.")
    profile: list[float] = parameter(
        DOWN_PEAK, at_least=0, help="For each interval, the mean arrivals at each upper floor, bound for the lobby."
    )
    interval: float = parameter(300.0, above=0, at_most=86_400, help="The seconds of an interval.")
    up: float = parameter(0.0, at_least=0, help="Arrivals a minute at the lobby.")
    between_floors: float = parameter(0.0, at_least=0, help="Trips between upper floors, for each trip to the lobby.")
    floor_time: float = parameter(1.45, at_least=0.01, help="The seconds to pass a floor.")
    stop_time: float = parameter(7.19, at_least=0, help="The seconds that a stop adds: half before the doors open.")
    turn_time: float = parameter(1.0, at_least=0, help="The seconds to change direction.")
    load_time: float = parameter(1.0, at_least=0, help="The seconds, on average, for one person to get in or out.")
    cost: Literal["all_knowing", "on_line"] = parameter(
        "all_knowing", help="Whether the cost counts everyone who waits, or guesses them from the buttons."
    )
    layout: Layout = state()
    building: Building = state()
    limit: float = state(0.0)
    deciding: int = state(NO_CAR)
    elapsed: float = state(0.0)

    def __attrs_post_init__(self) -> None:
        down = sum(self.profile) * (self.floors - 1) * (1 + self.between_floors)
        if not 0 < (mean := down + self.up * len(self.profile) * self.interval / 60) <= MAX_PASSENGERS:
            message = f"an episode needs some passengers, and at most {MAX_PASSENGERS:,}; this traffic has {mean:,.0f}"
            raise ParameterError("profile", message)

    def describe(self) -> Task:
        return Task(
            observations=Layout(self.floors, self.cars).space(),
            actions=ACTIONS,
            gamma=math.exp(-0.01),
            max_steps=10**9,
            seats=self.cars,
            signals=tuple(Signal(name, "episode") for name in SIGNALS),
            provides=frozenset({ELEVATORS}),
        )

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        profile, up = np.array(self.profile, np.float64), self.up * self.interval / 60
        traffic = Traffic(self.floors, self.interval, profile, up, self.between_floors, self.load_time, rng)
        times, on_line = [self.floor_time, self.stop_time, self.turn_time], self.cost == "on_line"
        self.building = Building.of(traffic, on_line, self.cars, self.capacity, times, task.discount_rate)
        self.layout, self.limit = Layout(self.floors, self.cars), profile.size * self.interval + OVERTIME

    def reset(self, out: Situation) -> None:
        self.building.traffic.draw()
        self.building.open_up()
        self.deciding = NO_CAR
        self.show(out)

    def step(self, action: int, out: Situation) -> float:
        building = self.building
        start, building.cost, building.discount = building.now, 0.0, 1.0
        if self.deciding != NO_CAR:
            building.commit(self.deciding, action == STOP)
        self.deciding = building.run(self.limit)
        self.elapsed = building.now - start
        self.show(out)
        if building.finished == building.traffic.count:
            out.allow_none()
        return -building.cost

    def show(self, out: Situation) -> None:
        """At the start and at a cut-off no car has a choice, and the first seat can only continue."""
        building, halls, layout, obs = self.building, self.building.halls, self.layout, out.obs
        obs[0] = out.seat = max(self.deciding, 0)
        for way in range(2):
            for floor in range(self.floors):
                age = building.now - halls.pressed[way, floor]
                obs[layout.button(way, floor)] = age if halls.is_lit(way, floor) else UNLIT
        for car in range(self.cars):
            at = layout.car(car)
            obs[at], obs[at + 1] = building.floor[car], building.direction[car]
            obs[at + 2], obs[at + 3] = building.phase[car] != MOVING, building.load[car] / self.capacity
        out.allow_first(1 + (CONTINUE if self.deciding == NO_CAR else STOP))

    def duration(self) -> float:
        return self.elapsed

    def cut_off(self) -> bool:
        return self.building.now >= self.limit

    def signal(self, index: int) -> float:
        """After a cut-off, those who are left count with their time so far."""
        building, total = self.building, 0.0
        ends: Floats = building.delivered if index == 2 else building.boarded
        for passenger in range(building.arrived):
            end = ends[passenger] if ends[passenger] < math.inf else building.now
            time = end - building.traffic.arrival[passenger]
            total += time * time if index == 1 else 100.0 * (time > 60.0) if index == 3 else time
        return total / max(building.arrived, 1)
