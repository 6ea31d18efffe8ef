"""Action values from the values of the positions that actions lead to."""

import attrs
import numpy as np

from rlframe.api import (
    RULES,
    Afterstate,
    Approximator,
    Observation,
    ParameterError,
    Rules,
    Sparse,
    Task,
    Trace,
    Wrapper,
    parameter,
    state,
)


def require_states(task: Task) -> None:
    """For the `check` of an approximator that cannot tell actions apart."""
    if task.actions.n > 1:
        raise ParameterError("", "this holds the values of states, not of actions", help="put it in `afterstates(..)`")


@attrs.define
class AfterstateTrace(Trace):
    inner: Trace
    rules: Rules
    after: Afterstate

    def decay(self, factor: float) -> None:
        self.inner.decay(factor)

    def accumulate(self, obs: Observation, action: int, amount: float) -> None:
        self.rules.after(obs, action, self.after)
        if not self.after.terminal:
            self.inner.accumulate(self.after.obs, 0, amount)

    def replace(self, obs: Observation, action: int, level: float) -> None:
        self.rules.after(obs, action, self.after)
        if not self.after.terminal:
            self.inner.replace(self.after.obs, 0, level)

    def along(self, obs: Observation, action: int) -> float:
        self.rules.after(obs, action, self.after)
        return 0.0 if self.after.terminal else self.inner.along(self.after.obs, 0)

    def move(self, step: float) -> None:
        self.inner.move(step)


@attrs.define
class Afterstates(Wrapper):
    """Values the position after a move, so that all the moves which reach it share what is learned.

    Q(s, a) = known reward(s, a) + V(after(s, a)),  with V = 0 at a terminal
    """

    example = "afterstates(values = table())"
    needs = (RULES,)

    inner: Approximator = parameter("table()", name="values", help="The value function V of afterstates.")
    rules: Rules = state()
    after: Afterstate = state()

    def subtask(self, field: str, task: Task) -> Task:
        return task.without_actions().replace(observations=task.afterstates or task.observations)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        assert task.rules is not None
        self.rules, self.after = task.rules, task.afterstate()

    def value(self, obs: Observation, action: int) -> float:
        reward = self.rules.after(obs, action, self.after)
        return reward if self.after.terminal else reward + self.inner.value(self.after.obs, 0)

    def move(self, obs: Observation, action: int, step: float) -> None:
        self.rules.after(obs, action, self.after)
        if not self.after.terminal:
            self.inner.move(self.after.obs, 0, step)

    def gradient(self, obs: Observation, action: int, out: Sparse) -> None:
        self.rules.after(obs, action, self.after)
        out.clear()
        if not self.after.terminal:
            self.inner.gradient(self.after.obs, 0, out)

    def visit(self, obs: Observation, action: int) -> int:
        self.rules.after(obs, action, self.after)
        return self.inner.visit(self.after.obs, 0)

    def visits(self, obs: Observation, action: int) -> int:
        self.rules.after(obs, action, self.after)
        return self.inner.visits(self.after.obs, 0)

    def trace(self) -> Trace:
        return AfterstateTrace(self.inner.trace(), self.rules, self.after)
