"""A run's random streams, one for each purpose."""

import hashlib
from typing import Any

import attrs
import numpy as np
from numpy.random.bit_generator import ISpawnableSeedSequence

from rlframe.language.experiment import Point

ENVIRONMENT, AGENT, MEASURE, GLOBAL = range(4)


@attrs.frozen
class Seed(ISpawnableSeedSequence):
    """Hashes a key into a generator's state, in a tenth of the time that `SeedSequence` takes."""

    key: tuple[int, ...]
    children: list[int] = attrs.Factory(list)

    def spawn(self, n_children: int) -> Any:
        self.children.extend(numbers := range(len(self.children), len(self.children) + n_children))
        return [Seed((*self.key, -1, number)) for number in numbers]

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        stored = "<u8" if dtype is np.uint64 else "<u4"
        digest = hashlib.shake_128(repr(self.key).encode()).digest(n_words * int(stored[-1]))
        return np.frombuffer(digest, stored).astype(dtype)


def seeds(point: Point, number: int, *purpose: int) -> Seed:
    """They do not depend on the agent, so run k is the same task for all."""
    settings = point.entry.settings
    return Seed((settings.seed, settings.first_run + number, *purpose))


def stream(point: Point, number: int, *purpose: int) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(seeds(point, number, *purpose)))  # type: ignore[arg-type]
