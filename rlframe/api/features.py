"""Observations as sparse vectors."""

from typing import ClassVar

import attrs
import numpy as np

from rlframe.api.arrays import Floats, Ints, Observation
from rlframe.api.component import Component
from rlframe.api.task import Task


@attrs.define
class Sparse:
    """A vector whose entry `indices[i]` is `levels[i]`, for i below `n`. An index that repeats adds up."""

    indices: Ints
    levels: Floats
    n: int = 0

    @classmethod
    def of(cls, room: int) -> "Sparse":
        return cls(np.zeros(room, np.int64), np.zeros(room))

    def clear(self) -> None:
        self.n = 0

    def add(self, index: int, level: float) -> None:
        self.indices[self.n], self.levels[self.n] = index, level
        self.n += 1

    def dot(self, dense: Floats) -> float:
        total = 0.0
        for index, level in zip(self.indices[: self.n], self.levels):
            total += level * dense[index]
        return total

    def add_to(self, dense: Floats, factor: float) -> None:
        for index, level in zip(self.indices[: self.n], self.levels):
            dense[index] += factor * level


@attrs.define
class Features(Component):
    """Turns an observation into a sparse vector. It provides `BINARY` if every level is 1."""

    kind: ClassVar[str] = "features"

    def size(self, task: Task) -> int:
        """The length of the vector."""
        raise NotImplementedError

    def max_active(self, task: Task) -> int:
        """The most entries that `encode` adds."""
        return self.size(task)

    def encode(self, obs: Observation, out: Sparse) -> None:
        """Add the non-zero entries to `out`. The same observation always gives the same ones."""
        raise NotImplementedError
