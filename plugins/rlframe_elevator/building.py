"""The cars, event by event."""

import math

import attrs
import numpy as np

from rlframe.api import Floats, Ints
from rlframe_elevator.halls import Halls
from rlframe_elevator.layout import DOWN, UP
from rlframe_elevator.traffic import Traffic

# A moving car's event is half a floor before its floor, where it commits to stopping or not. A stopping car's events
# are when its doors are open, and each time that someone has passed them. A parked car has none.
MOVING, STOPPING, PARKED = range(3)
NO_CAR = -1


@attrs.define
class Building:
    traffic: Traffic
    halls: Halls
    capacity: int
    floor_time: float
    stop_time: float
    turn_time: float
    beta: float
    # A row for each car.
    floor: Ints
    direction: Ints
    phase: Ints
    due: Floats
    load: Ints
    riders: Ints
    # For each passenger; infinite until it happens.
    boarded: Floats
    delivered: Floats
    now: float = 0.0
    arrived: int = 0
    finished: int = 0
    # Since the last decision.
    cost: float = 0.0
    discount: float = 1.0
    # For a figure: (car, time, height) wherever a car's path bends.
    track: list[tuple[int, float, float]] | None = None

    @classmethod
    def of(
        cls, traffic: Traffic, on_line: bool, cars: int, capacity: int, times: list[float], beta: float
    ) -> "Building":
        room = traffic.arrival.size
        floor, direction, phase, load = (np.zeros(cars, np.int64) for _ in range(4))
        arrays = floor, direction, phase, np.zeros(cars), load, np.zeros((cars, capacity), np.int64)
        halls = Halls.of(on_line, traffic.floors, room)
        return cls(
            traffic, halls, capacity, times[0], times[1], times[2], beta, *arrays, np.zeros(room), np.zeros(room)
        )

    def open_up(self) -> None:
        """The cars start empty, parked at the top."""
        self.halls.clear()
        self.now, self.arrived, self.finished = 0.0, 0, 0
        for passenger in range(self.traffic.count):
            self.boarded[passenger] = self.delivered[passenger] = math.inf
        for car in range(self.floor.size):
            self.floor[car], self.direction[car], self.load[car] = self.traffic.floors - 1, 1, 0
            self.phase[car], self.due[car] = PARKED, math.inf
            self.mark(car, 0.0, 0.0)

    def mark(self, car: int, later: float, ahead: float) -> None:
        if self.track is not None:
            self.track.append((car, self.now + later, self.floor[car] + ahead * self.direction[car]))

    def run(self, limit: float) -> int:
        """Until a car has a choice, which is returned; or until all are delivered, or the time is up."""
        traffic = self.traffic
        while self.finished < traffic.count:
            car = 0
            for other in range(1, self.due.size):
                if self.due[other] < self.due[car]:
                    car = other
            arrival = traffic.arrival[self.arrived] if self.arrived < traffic.count else math.inf
            self.pass_time(min(arrival, self.due[car], limit))
            if self.now >= limit:
                break
            if arrival <= self.due[car]:
                self.arrive()
            elif self.phase[car] == STOPPING:
                self.use_doors(car)
            elif self.must_stop(car):
                self.commit(car, True)
            elif self.may_stop(car):
                return car
            else:
                self.commit(car, False)
        return NO_CAR

    def pass_time(self, until: float) -> None:
        span = until - self.now
        self.cost += self.discount * self.halls.wait(self.now, span, self.beta)
        self.discount *= math.exp(-self.beta * span)
        self.now = until

    def arrive(self) -> None:
        passenger, origin = self.arrived, self.traffic.origin[self.arrived]
        self.halls.join(passenger, UP if self.traffic.destination[passenger] > origin else DOWN, origin, self.now)
        self.arrived += 1
        for car in range(self.floor.size):
            if self.phase[car] == PARKED:
                self.phase[car], self.due[car] = STOPPING, self.now

    def rider_for(self, car: int) -> int:
        """The place of someone who wants out at the car's floor; -1 if there is none."""
        for place in range(self.load[car]):
            if self.traffic.destination[self.riders[car, place]] == self.floor[car]:
                return place
        return -1

    def may_pick_up(self, car: int, way: int) -> bool:
        floor = self.floor[car]
        for other in range(self.floor.size):
            if other != car and self.floor[other] == floor and self.phase[other] == STOPPING:
                return False
        return bool(self.load[car] < self.capacity) and self.halls.is_lit(way, floor)

    def must_stop(self, car: int) -> bool:
        if self.floor[car] == 0 or self.floor[car] == self.traffic.floors - 1 or self.rider_for(car) >= 0:
            return True
        return bool(self.direction[car] > 0) and self.may_pick_up(car, UP)

    def may_stop(self, car: int) -> bool:
        """A rising car would have to turn, which it may not with riders."""
        return bool(self.direction[car] < 0 or self.load[car] == 0) and self.may_pick_up(car, DOWN)

    def commit(self, car: int, stop: bool) -> None:
        self.mark(car, 0.0, -0.5)
        if stop:
            self.phase[car], self.due[car] = STOPPING, self.now + (self.floor_time + self.stop_time) / 2.0
            self.mark(car, self.due[car] - self.now, 0.0)
        else:
            self.floor[car] += self.direction[car]
            self.due[car] = self.now + self.floor_time

    def heading(self, car: int) -> int:
        """With riders it keeps on. Empty, it takes whoever waits here, and otherwise goes up if it can."""
        floor, direction, halls = self.floor[car], int(self.direction[car]), self.halls
        if self.load[car] or halls.is_lit(UP if direction > 0 else DOWN, floor):
            return direction
        return -1 if halls.is_lit(DOWN, floor) or floor == self.traffic.floors - 1 else 1

    def use_doors(self, car: int) -> None:
        """One thing at a time: someone gets out, the car parks or turns, someone gets in, or it leaves."""
        traffic, floor, place = self.traffic, self.floor[car], self.rider_for(car)
        way = UP if self.direction[car] > 0 else DOWN
        if place >= 0:
            passenger = self.riders[car, place]
            self.load[car] -= 1
            self.riders[car, place] = self.riders[car, self.load[car]]
            self.due[car] = self.delivered[passenger] = self.now + traffic.leaving[passenger]
            self.finished += 1
        elif floor == traffic.floors - 1 and not (self.load[car] or self.halls.waiting):
            self.phase[car], self.due[car] = PARKED, math.inf
        elif self.heading(car) != self.direction[car]:
            self.direction[car], self.due[car] = -self.direction[car], self.now + self.turn_time
        elif self.halls.is_lit(way, floor) and self.load[car] < self.capacity:
            passenger = self.halls.first[way, floor]
            self.halls.leave(way, floor, self.now - traffic.arrival[passenger], self.now)
            self.riders[car, self.load[car]], self.boarded[passenger] = passenger, self.now
            self.load[car] += 1
            self.due[car] = self.now + traffic.entering[passenger]
        else:
            self.mark(car, 0.0, 0.0)
            self.floor[car] += self.direction[car]
            self.phase[car], self.due[car] = MOVING, self.now + (self.floor_time + self.stop_time) / 2.0
