"""The passengers of one episode. All are drawn at its start, so every dispatcher meets the same ones."""

import math

import attrs
import numpy as np

from rlframe.api import Floats, Ints, pick

ERLANG_ORDER, SHORTEST_LOAD, LONGEST_LOAD = 20, 0.6, 6.0


@attrs.define
class Traffic:
    """`down` is the mean count for each upper floor in each interval, and `up` that for the lobby."""

    floors: int
    interval: float
    down: Floats
    up: float
    between_floors: float
    load_time: float
    rng: np.random.Generator
    # A row for each passenger, in order of arrival. The first `count` are in use.
    arrival: Floats = attrs.field(init=False)
    origin: Ints = attrs.field(init=False)
    destination: Ints = attrs.field(init=False)
    entering: Floats = attrs.field(init=False)
    leaving: Floats = attrs.field(init=False)
    count: int = 0

    def __attrs_post_init__(self) -> None:
        mean = sum(self.mean(period) for period in range(self.down.size))
        room = int(mean + 12 * math.sqrt(mean) + 100)
        self.arrival, self.entering, self.leaving = (np.zeros(room) for _ in range(3))
        self.origin, self.destination = np.zeros(room, np.int64), np.zeros(room, np.int64)

    def mean(self, period: int) -> float:
        return float(self.down[period] * (self.floors - 1) * (1.0 + self.between_floors) + self.up)

    def draw(self) -> None:
        self.count = 0
        for period in range(self.down.size):
            mean, share = self.mean(period), 0.0
            while mean > 0.0:
                share -= math.log(1.0 - self.rng.random()) / mean
                if share >= 1.0:
                    break
                self.draw_passenger((period + share) * self.interval, self.up / mean)

    def draw_passenger(self, time: float, chance_of_up: float) -> None:
        rng = self.rng
        origin, destination = 1 + pick(rng, self.floors - 1), 0
        if rng.random() < chance_of_up:
            origin, destination = 0, origin
        elif rng.random() * (1.0 + self.between_floors) >= 1.0:
            destination = 1 + (origin + pick(rng, self.floors - 2)) % (self.floors - 1)
        new = self.count
        self.arrival[new], self.origin[new], self.destination[new] = time, origin, destination
        self.entering[new], self.leaving[new] = self.time_in_door(), self.time_in_door()
        self.count += 1

    def time_in_door(self) -> float:
        while True:
            product = 1.0
            for _ in range(ERLANG_ORDER):
                product *= 1.0 - self.rng.random()
            erlang = -math.log(product) / ERLANG_ORDER
            if SHORTEST_LOAD <= erlang <= LONGEST_LOAD:
                return self.load_time * erlang
