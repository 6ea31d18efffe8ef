"""Value functions and their traces."""

import copy
import math
from typing import ClassVar, Self

import attrs
import numpy as np

from rlframe.api.arrays import Bools, Floats, Ints, Observation
from rlframe.api.component import Component
from rlframe.api.experience import Diverged, Situation
from rlframe.api.features import Sparse
from rlframe.api.task import Task


@attrs.define
class Trace:
    """An eligibility trace e on an approximator's weights w. It belongs to one learner, even if w is shared."""

    def decay(self, factor: float) -> None:
        """e = factor e. The factor is negative after a move that passes to an opponent."""
        raise NotImplementedError

    def clear(self) -> None:
        self.decay(0.0)

    def accumulate(self, obs: Observation, action: int, amount: float) -> None:
        """e += amount times the gradient of Q(obs, action)"""
        raise NotImplementedError

    def replace(self, obs: Observation, action: int, level: float) -> None:
        """e = level on the weights that Q(obs, action) uses, if the approximator provides `BINARY`."""
        raise NotImplementedError

    def along(self, obs: Observation, action: int) -> float:
        """The dot product of e and the gradient of Q(obs, action), if the approximator provides `LINEAR`."""
        raise NotImplementedError

    def move(self, step: float) -> None:
        """w += step e"""
        raise NotImplementedError


@attrs.define
class Approximator(Component):
    """Holds weights and nothing of an episode, so that seats can share one. State values use action 0."""

    kind: ClassVar[str] = "approximator"

    def value(self, obs: Observation, action: int) -> float:
        raise NotImplementedError

    def values(self, situation: Situation, out: Floats) -> None:
        """Write the value of `situation.legal[i]` to `out[i]`."""
        for i in range(situation.n):
            out[i] = self.value(situation.obs, situation.legal[i])

    def move(self, obs: Observation, action: int, step: float) -> None:
        """w += step times the gradient of Q(obs, action)"""
        raise NotImplementedError

    def trace(self) -> Trace:
        """A new trace, if it provides `TRACES`. Call it in `setup`. This one suits any that provides `LINEAR`."""
        return SparseTrace(self, self.flat_weights(), Sparse.of(self.max_active()))

    def visit(self, obs: Observation, action: int) -> int:
        """Count an update and return the new count. Always 0 unless the approximator provides `VISITS`."""
        return 0

    def visits(self, obs: Observation, action: int) -> int:
        return 0

    def size(self, task: Task) -> int:
        """How many weights there will be, if it provides `WEIGHTS`."""
        raise NotImplementedError

    def flat_weights(self) -> Floats:
        """A view of all the weights, if it provides `WEIGHTS`. Call it in `setup`."""
        raise NotImplementedError

    def max_active(self) -> int:
        """The most that `gradient` returns. Call it in `setup`."""
        raise NotImplementedError

    def gradient(self, obs: Observation, action: int, out: Sparse) -> None:
        """Write the gradient of Q(obs, action) by `flat_weights`, if it provides `LINEAR`."""
        raise NotImplementedError

    def twin(self) -> Self:
        """A copy of one that is set up, with weights of its own."""
        return copy.deepcopy(self)

    def tabulate(self, task: Task, wanted: Bools) -> Floats:
        """[states, actions] for a finite task, right wherever `wanted`. Runs in Python, after the run."""
        table = np.zeros(wanted.shape)
        for state, action in np.argwhere(wanted).tolist():
            table[state, action] = self.value(np.array([state]), action)
        return table


@attrs.define
class SparseTrace(Trace):
    """e = `scale` times `entries`. It costs time only for those, and drops the ones that have become negligible."""

    NEGLIGIBLE: ClassVar[float] = 1e-10

    values: Approximator
    weights: Floats
    gradient: Sparse
    entries: Sparse = attrs.Factory(lambda self: Sparse.of(self.weights.size), takes_self=True)
    # For each weight: 0, or one more than its place in `entries`.
    places: Ints = attrs.Factory(lambda self: np.zeros(self.weights.size, np.int64), takes_self=True)
    scale: float = 1.0

    def place(self, index: int) -> int:
        if not self.places[index]:
            self.entries.add(index, 0.0)
            self.places[index] = self.entries.n
        return int(self.places[index] - 1)

    def accumulate(self, obs: Observation, action: int, amount: float) -> None:
        gradient, factor = self.gradient, amount / self.scale
        self.values.gradient(obs, action, gradient)
        for i in range(gradient.n):
            self.entries.levels[self.place(gradient.indices[i])] += factor * gradient.levels[i]

    def replace(self, obs: Observation, action: int, level: float) -> None:
        gradient, scaled = self.gradient, level / self.scale
        self.values.gradient(obs, action, gradient)
        for i in range(gradient.n):
            if level != 0.0 or self.places[gradient.indices[i]]:
                self.entries.levels[self.place(gradient.indices[i])] = scaled

    def along(self, obs: Observation, action: int) -> float:
        gradient, total = self.gradient, 0.0
        self.values.gradient(obs, action, gradient)
        for i in range(gradient.n):
            if place := self.places[gradient.indices[i]]:
                total += gradient.levels[i] * self.entries.levels[place - 1]
        return self.scale * total

    def decay(self, factor: float) -> None:
        self.scale *= factor
        if not 0.1 < abs(self.scale) < 10.0:
            self.prune()

    def prune(self) -> None:
        entries, n = self.entries, self.entries.n
        entries.clear()
        for i in range(n):
            index, level = entries.indices[i], self.scale * entries.levels[i]
            self.places[index] = 0
            if abs(level) > self.NEGLIGIBLE:
                entries.add(index, level)
                self.places[index] = entries.n
        self.scale = 1.0

    def move(self, step: float) -> None:
        if not math.isfinite(step):
            raise Diverged
        self.entries.add_to(self.weights, step * self.scale)
