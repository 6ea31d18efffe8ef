"""A value that is split by the points that a game can pay."""

import attrs
import numpy as np

from rlframe.api import (
    TRACES,
    WEIGHTS,
    Approximator,
    Capability,
    Discrete,
    Floats,
    Observation,
    Situation,
    Task,
    Trace,
    Wrapper,
    copy_into,
    parameter,
    state,
)
from rlframe_approx import require_states

TIERS = Capability("an output for each point that a game can pay, as in `afterstates(tiers(..))`")


@attrs.define
class TiersTrace(Trace):
    inner: Trace
    summed: Situation

    def decay(self, factor: float) -> None:
        self.inner.decay(factor)

    def accumulate(self, obs: Observation, action: int, amount: float) -> None:
        for i in range(self.summed.n):
            self.inner.accumulate(obs, self.summed.legal[i], amount)

    def move(self, step: float) -> None:
        self.inner.move(step)


@attrs.define
class Tiers(Wrapper):
    """A state's value as the sum of several outputs, which `td_gammon` trains apart.

    V(s) = sum over k of V_k(s),  V_k(s) = P(winning k points or more) - P(losing k points or more)
    """

    example = 'afterstates(tiers(mlp(4, output = "tanh"), count = 3))'
    example_env = "checkers()"

    inner: Approximator = parameter(name="values", help="The outputs, which it holds as the values of `count` actions.")
    count: int = parameter(3, at_least=1, at_most=16, help="The outputs: in backgammon, win, gammon and backgammon.")
    # Its legal actions are the outputs that are added up.
    summed: Situation = state()
    outputs: Floats = state()

    def capabilities(self) -> frozenset[Capability]:
        inner = self.inner.capabilities() & {TRACES, WEIGHTS}
        return inner | {TIERS} if TRACES in inner else inner

    def check(self, task: Task) -> None:
        require_states(task)

    def subtask(self, field: str, task: Task) -> Task:
        return task.replace(actions=Discrete(self.count), max_legal=self.count)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.summed, self.outputs = self.subtask("inner", task).situation(), np.zeros(self.count)
        self.summed.allow_all()

    def only(self, output: int) -> "Tiers":
        """A view of one output, with the same weights."""
        view = Tiers(values=self.inner, count=1)  # type: ignore[call-arg]
        view.summed, view.outputs = (
            Situation(self.summed.obs.copy(), np.array([output]), self.summed.clock, 1),
            np.zeros(1),
        )
        return view

    def value(self, obs: Observation, action: int) -> float:
        copy_into(self.summed.obs, obs)
        total = 0.0
        self.inner.values(self.summed, self.outputs)
        for i in range(self.summed.n):
            total += self.outputs[i]
        return total

    def move(self, obs: Observation, action: int, step: float) -> None:
        for i in range(self.summed.n):
            self.inner.move(obs, self.summed.legal[i], step)

    def trace(self) -> Trace:
        return TiersTrace(self.inner.trace(), self.summed)
