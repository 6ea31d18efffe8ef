"""The people who wait, and what their waiting costs."""

import math

import attrs
import numpy as np

from rlframe.api import Floats, Ints

NOBODY = -1
COST_UNIT = 1e6
# The most passengers a second that the on-line cost imagines behind a button.
MAX_RATE = 0.04


def discounted_integral(c0: float, c1: float, c2: float, c3: float, span: float, beta: float) -> float:
    """Of exp(-beta t) (c0 + c1 t + c2 t^2 + c3 t^3), from 0 to `span`.

    The closed form cancels badly when beta is small, so the highest moment is a series, and the others follow from it.
    """
    if beta * span > 50.0:
        span = 50.0 / beta
    series = term = 0.25
    order = 5
    while term > 1e-17 * series:
        term *= beta * span / order
        series, order = series + term, order + 1
    edge = span * math.exp(-beta * span)
    third = edge * span * span * span * series
    second = (beta * third + edge * span * span) / 3.0
    first = (beta * second + edge * span) / 2.0
    return c0 * (beta * first + edge) + c1 * first + c2 * second + c3 * third


@attrs.define
class Halls:
    """A queue for each way and floor, as a chain of passengers. A button is lit while its queue is not empty."""

    on_line: bool
    first: Ints
    last: Ints
    behind: Ints
    pressed: Floats
    served: Floats
    # Over all who wait: their number, their waits and the squares of those.
    waiting: int = 0
    waits: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, on_line: bool, floors: int, passengers: int) -> "Halls":
        first, last = (np.zeros((2, floors), np.int64) for _ in range(2))
        return cls(on_line, first, last, np.zeros(passengers, np.int64), np.zeros((2, floors)), np.zeros((2, floors)))

    def clear(self) -> None:
        for way in range(2):
            for floor in range(self.first.shape[1]):
                self.first[way, floor], self.served[way, floor] = NOBODY, 0.0
        self.waiting, self.waits, self.squares = 0, 0.0, 0.0

    def is_lit(self, way: int, floor: int) -> bool:
        return bool(self.first[way, floor] != NOBODY)

    def join(self, passenger: int, way: int, floor: int, now: float) -> None:
        if self.is_lit(way, floor):
            self.behind[self.last[way, floor]] = passenger
        else:
            self.first[way, floor], self.pressed[way, floor] = passenger, now
        self.last[way, floor], self.behind[passenger] = passenger, NOBODY
        self.waiting += 1

    def leave(self, way: int, floor: int, wait: float, now: float) -> None:
        """The first in a queue boards. Anyone behind presses the button anew."""
        self.first[way, floor] = self.behind[self.first[way, floor]]
        self.served[way, floor] = self.pressed[way, floor] = now
        self.waiting -= 1
        self.waits = self.waits - wait if self.waiting else 0.0
        self.squares = self.squares - wait * wait if self.waiting else 0.0

    def wait(self, now: float, span: float, beta: float) -> float:
        """Let time pass, and return its cost, discounted to `now`."""
        if not self.waiting:
            return 0.0
        c0, c1, c2, c3 = (
            self.guessed(now) if self.on_line else (self.squares, 2.0 * self.waits, 1.0 * self.waiting, 0.0)
        )
        self.squares += (2.0 * self.waits + self.waiting * span) * span
        self.waits += self.waiting * span
        return discounted_integral(c0, c1, c2, c3, span, beta) / COST_UNIT

    def guessed(self, now: float) -> tuple[float, float, float, float]:
        """A button of age w costs w^2 for whoever pressed it, and rate w^3 / 3 for those who may have come since."""
        c0 = c1 = c2 = c3 = 0.0
        for way in range(2):
            for floor in range(self.first.shape[1]):
                if self.is_lit(way, floor):
                    pressed = self.pressed[way, floor]
                    age, rate = now - pressed, 1.0 / max(pressed - self.served[way, floor], 1.0 / MAX_RATE)
                    c0 += age * age * (1.0 + rate * age / 3.0)
                    c1 += age * (2.0 + rate * age)
                    c2 += 1.0 + rate * age
                    c3 += rate / 3.0
        return c0, c1, c2, c3
