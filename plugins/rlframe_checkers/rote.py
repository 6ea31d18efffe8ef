"""A memory of positions."""

from typing import ClassVar

import attrs
import numpy as np

from rlframe.api import (
    Approximator,
    Box,
    Capability,
    Clock,
    Floats,
    Ints,
    Observation,
    Task,
    Wrapper,
    parameter,
    state,
)
from rlframe_approx import require_states
from rlframe_checkers.board import CHECKERS, IDLE, sets_of

NONE = -1


@attrs.define
class Rote(Wrapper):
    """Remembers a value for each position that it is taught, and asks `values` about the others, which never learns.

    The memory grows as needed, by 40 bytes a position. It is the same for both colours.
    """

    example = "afterstates(rote(scoring_polynomial(zeros())))"
    example_env = "checkers()"
    needs = (CHECKERS,)
    FIRST_ROOM: ClassVar[int] = 1024
    # A search that comes within reach of the draw rule says more about the count of plies than about the position.
    SAFE_PLIES: ClassVar[int] = 10

    inner: Approximator = parameter("scoring_polynomial(zeros())", name="values", help="The value of a new position.")
    # A hash table with chains: `heads` has the first entry of each, and `links` each entry's next.
    keys: Ints = state()
    remembered: Floats = state()
    heads: Ints = state()
    links: Ints = state()
    count: int = state(0)
    linked: int = state(0)
    most_idle: float = state(0.0)
    clock: Clock = state()

    def capabilities(self) -> frozenset[Capability]:
        return frozenset()

    def check(self, task: Task) -> None:
        require_states(task)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        assert isinstance(task.observations, Box)
        self.clock, self.most_idle = task.clock, max(0.0, task.observations.high[IDLE] - self.SAFE_PLIES)
        self.keys, self.remembered = np.zeros((0, 2), np.int64), np.zeros(0)
        self.make_room(self.FIRST_ROOM)

    def make_room(self, room: int) -> None:
        """The next search links the entries again, which is faster in native code."""
        more = room - self.remembered.size
        self.keys, self.remembered = np.pad(self.keys, ((0, more), (0, 0))), np.pad(self.remembered, (0, more))
        self.heads, self.links, self.linked = np.full(room - 1, NONE), np.full(room, NONE), 0

    def is_nearly_full(self) -> bool:
        return self.count > self.remembered.size - self.FIRST_ROOM // 2

    def grow(self) -> None:
        if self.is_nearly_full():
            self.make_room(2 * self.remembered.size)

    def key_of(self, obs: Observation) -> tuple[int, int]:
        own, other, kings = sets_of(obs)
        return own | (kings & 0x3FFFF) << 35, other | (kings >> 18) << 35

    def chain_of(self, first: int, second: int) -> int:
        return int((first % 1_000_000_007 * 1_000_003 + second % 998_244_353 * 7919) % self.heads.size)

    def find(self, first: int, second: int) -> int:
        keys = self.keys
        while self.linked < self.count:
            chain = self.chain_of(keys[self.linked, 0], keys[self.linked, 1])
            self.links[self.linked], self.heads[chain] = self.heads[chain], self.linked
            self.linked += 1
        entry = self.heads[self.chain_of(first, second)]
        while entry != NONE and (keys[entry, 0] != first or keys[entry, 1] != second):
            entry = self.links[entry]
        return int(entry)

    def value(self, obs: Observation, action: int) -> float:
        first, second = self.key_of(obs)
        entry = self.find(first, second)
        return self.inner.value(obs, action) if entry == NONE else float(self.remembered[entry])

    def move(self, obs: Observation, action: int, step: float) -> None:
        if obs[IDLE] > self.most_idle:
            return
        (first, second), moved = self.key_of(obs), self.value(obs, action) + step
        entry = self.find(first, second)
        if entry == NONE:
            entry = self.count
            self.keys[entry, 0], self.keys[entry, 1] = first, second
            self.count += 1
            if self.is_nearly_full():
                self.clock.pause()
        self.remembered[entry] = moved
