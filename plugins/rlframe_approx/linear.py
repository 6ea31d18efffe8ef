"""A weighted sum of features."""

import math

import attrs
import numpy as np

from rlframe.api import (
    BINARY,
    LINEAR,
    TRACES,
    WEIGHTS,
    Approximator,
    Capability,
    Diverged,
    Features,
    Floats,
    Observation,
    ParameterError,
    Situation,
    Sparse,
    Task,
    copy_into,
    parameter,
    state,
)


@attrs.define
class Encoding:
    """An observation and its features."""

    obs: Observation
    features: Sparse
    known: bool = False

    def is_of(self, obs: Observation) -> bool:
        for i in range(obs.size):
            if obs[i] != self.obs[i]:
                return False
        return self.known


@attrs.define
class Linear(Approximator):
    """A weight for each feature and action.

    Q(s, a) = initial + sum over i of w(i, a) x_i(s)

    The step size is per weight, so divide it by the number of active features.
    """

    example = "linear(features = tile_coding(tilings = 8, tiles = 8))"
    provides = (BINARY, LINEAR, TRACES, WEIGHTS)

    features: Features = parameter(help="The features x.")
    initial: float = parameter(0.0, help="The value of everything while the weights are 0.")
    first_weights: Floats | None = parameter(
        None, name="weights", help="Each feature's first weight, for every action. By default, 0."
    )
    weights: Floats = state()
    # A step asks about the same two observations several times.
    recent: tuple[Encoding, Encoding] = state()
    latest: int = state(0)

    def capabilities(self) -> frozenset[Capability]:
        return frozenset(self.provides) - ({BINARY} - self.features.capabilities())

    def check(self, task: Task) -> None:
        if self.first_weights is not None and self.first_weights.shape != (size := self.features.size(task),):
            raise ParameterError("weights", f"`weights` needs one number for each of the {size:,} features")

    def size(self, task: Task) -> int:
        return self.features.size(task) * task.actions.n

    def memory(self, task: Task) -> int:
        return 8 * self.size(task)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.weights = np.zeros((self.features.size(task), task.actions.n))
        if self.first_weights is not None:
            self.weights += self.first_weights[:, None]
        one, other = (Encoding(task.observations.blank(), Sparse.of(self.features.max_active(task))) for _ in range(2))
        self.recent = one, other

    def encoded(self, obs: Observation) -> Sparse:
        if not self.recent[self.latest].is_of(obs):
            self.latest = 1 - self.latest
            if not self.recent[self.latest].is_of(obs):
                self.encode(obs, self.recent[self.latest])
        return self.recent[self.latest].features

    def encode(self, obs: Observation, encoding: Encoding) -> None:
        copy_into(encoding.obs, obs)
        encoding.features.clear()
        self.features.encode(obs, encoding.features)
        encoding.known = True

    def value(self, obs: Observation, action: int) -> float:
        return self.weighted(self.encoded(obs), action)

    def values(self, situation: Situation, out: Floats) -> None:
        x = self.encoded(situation.obs)
        for i in range(situation.n):
            out[i] = self.weighted(x, situation.legal[i])

    def weighted(self, x: Sparse, action: int) -> float:
        total = self.initial
        for index, level in zip(x.indices[: x.n], x.levels):
            total += self.weights[index, action] * level
        return total

    def move(self, obs: Observation, action: int, step: float) -> None:
        if not math.isfinite(step):
            raise Diverged
        x = self.encoded(obs)
        for i in range(x.n):
            self.weights[x.indices[i], action] += step * x.levels[i]

    def gradient(self, obs: Observation, action: int, out: Sparse) -> None:
        x, actions = self.encoded(obs), self.weights.shape[1]
        for i, (index, level) in enumerate(zip(x.indices[: x.n], x.levels)):
            out.indices[i], out.levels[i] = index * actions + action, level
        out.n = x.n

    def flat_weights(self) -> Floats:
        return self.weights.reshape(-1)

    def max_active(self) -> int:
        return self.recent[0].features.indices.size
