"""The base of approximators that are built around another."""

from typing import TYPE_CHECKING

import attrs

from rlframe.api.arrays import Floats, Observation
from rlframe.api.component import state
from rlframe.api.features import Sparse
from rlframe.api.task import Capability, Task
from rlframe.api.values import Approximator, Trace


@attrs.define
class Wrapper(Approximator):
    """Passes everything on to `inner`, which a subclass declares."""

    if TYPE_CHECKING:
        inner: Approximator = state()

    def capabilities(self) -> frozenset[Capability]:
        return self.inner.capabilities()

    def value(self, obs: Observation, action: int) -> float:
        return self.inner.value(obs, action)

    def move(self, obs: Observation, action: int, step: float) -> None:
        self.inner.move(obs, action, step)

    def gradient(self, obs: Observation, action: int, out: Sparse) -> None:
        self.inner.gradient(obs, action, out)

    def visit(self, obs: Observation, action: int) -> int:
        return self.inner.visit(obs, action)

    def visits(self, obs: Observation, action: int) -> int:
        return self.inner.visits(obs, action)

    def trace(self) -> Trace:
        return self.inner.trace()

    def size(self, task: Task) -> int:
        return self.inner.size(self.subtask("inner", task))

    def flat_weights(self) -> Floats:
        return self.inner.flat_weights()

    def max_active(self) -> int:
        return self.inner.max_active()
