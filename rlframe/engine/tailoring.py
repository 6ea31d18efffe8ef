"""Moves a graph that runs for long on to code that is tailored to its small lengths and its fixed booleans.

Such code takes a second or more to make, and gives the same numbers. So it is made only once the general code has run
for several times as long, and a sweep over sizes does not wait for it.
"""

import ctypes
import functools
import itertools
import struct
import threading
import time
from collections.abc import Callable

import attrs

from rlframe.engine.mixing import Entry

ADVANCE = "advance", ("int",)
# Loops over more items gain nothing from a known length.
SMALL = 64
# In multiples of the time that optimising the general code took.
PATIENCE = 4.0

# Pairs of a word, counted from the root's first, and its content.
Facts = tuple[tuple[int, int], ...]


@attrs.define
class Fit:
    """The code for one set of facts. Whoever takes `claim` makes it, while other threads go on."""

    facts: Facts
    entry: Entry | None
    seconds: float = 0.0
    claim: threading.Lock = attrs.Factory(threading.Lock)


class Tailor:
    """Stands in for `general`. No call changes the `words`. `find` looks for cached code, and `make` compiles it."""

    def __init__(
        self,
        general: Entry,
        words: tuple[int, ...],
        cost: float,
        find: Callable[[Facts], Entry | None],
        make: Callable[[Facts], Entry],
    ) -> None:
        self.general, self.words, self.cost, self.make = general, words, cost, make
        self.reader = struct.Struct("=q" + "".join(f"{8 * (b - a - 1)}xq" for a, b in itertools.pairwise(words)))
        self.fit_for = functools.cache(lambda facts: Fit(facts, find(facts)))
        self.fit_of = functools.lru_cache(64)(self.look_up)

    def look_up(self, contents: tuple[int, ...]) -> Fit:
        return self.fit_for(tuple(fact for fact in zip(self.words, contents, strict=True) if 0 <= fact[1] <= SMALL))

    def __call__(self, address: int, steps: int) -> object:
        fit = self.fit_of(self.reader.unpack(ctypes.string_at(address + 8 * self.words[0], self.reader.size)))
        if fit.entry is None and fit.seconds >= PATIENCE * self.cost and fit.claim.acquire(blocking=False):
            fit.entry = self.make(fit.facts)
        if fit.entry:
            return fit.entry(address, steps)
        started = time.monotonic()
        done = self.general(address, steps)
        fit.seconds += time.monotonic() - started
        return done
