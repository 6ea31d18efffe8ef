"""Learning from n rewards and the estimate that follows them."""

from typing import TYPE_CHECKING

import attrs
import numpy as np

from rlframe.api import (
    NO_ACTION,
    Floats,
    Ints,
    Observation,
    Rate,
    Situation,
    Task,
    Transition,
    ValueLearner,
    copy_into,
    parameter,
    state,
)
from rlframe_td.control import TdControl
from rlframe_td.prediction import Td

MAX_N = 100_000
N_HELP = "How many rewards a target takes before it bootstraps."


@attrs.define
class Window:
    """The steps whose updates are waiting: a ring of `size` slots from `oldest` on."""

    observations: Observation
    actions: Ints
    rewards: Floats
    discounts: Floats
    ratios: Floats
    returns: Floats
    weights: Floats
    situation: Situation
    oldest: int = 0
    size: int = 0
    # The estimated value of what follows the newest step.
    beyond: float = 0.0

    @classmethod
    def for_task(cls, task: Task, n: int) -> "Window":
        observations = np.tile(task.observations.blank(), (n, 1))
        rewards, discounts, ratios, returns, weights = np.zeros((5, n))
        return cls(observations, np.zeros(n, np.int64), rewards, discounts, ratios, returns, weights, task.situation())

    @staticmethod
    def memory(task: Task, n: int) -> int:
        return 8 * n * (6 + task.observations.blank().size)

    def slot(self, age: int) -> int:
        slot = self.oldest + age
        return slot if slot < self.actions.size else slot - self.actions.size

    def add(self, t: Transition, action: int, ratio: float, beyond: float) -> None:
        slot = self.slot(self.size)
        copy_into(self.observations[slot], t.now.obs)
        self.actions[slot], self.ratios[slot] = action, ratio
        self.rewards[slot], self.discounts[slot] = t.reward, t.discount
        self.size, self.beyond = self.size + 1, beyond

    def teach(self, learner: ValueLearner, alpha: Rate, ended: bool) -> None:
        """Update the oldest step if the window is full, or every step, oldest first, if the episode has ended."""
        if not ended and self.size < self.actions.size:
            return
        total, weight = self.beyond, 1.0
        for age in range(self.size - 1, -1, -1):
            slot = self.slot(age)
            self.returns[slot] = total = self.rewards[slot] + self.discounts[slot] * total
            self.weights[slot] = weight = self.ratios[slot] * weight
        for _ in range(self.size if ended else 1):
            slot = self.oldest
            copy_into(self.situation.obs, self.observations[slot])
            learner.update(self.situation, self.actions[slot], self.returns[slot], alpha, self.weights[slot])
            self.oldest, self.size = self.slot(1), self.size - 1


@attrs.define
class Waiting(ValueLearner):
    """A learner whose updates wait in a window. It declares the fields itself, after those of its other base."""

    if TYPE_CHECKING:
        alpha: Rate = state()
        n: int = state()
        window: Window = state()

    def memory(self, task: Task) -> int:
        return Window.memory(task, self.n)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.window = Window.for_task(task, self.n)  # type: ignore[misc]

    def begin(self) -> None:
        # Steps are left over if the last episode was cut off on another seat's turn.
        self.window.teach(self, self.alpha, True)


@attrs.define
class NStepTd(Waiting, Td):
    """Learns the state values of a policy from n-step returns. With n = 1 it is `td`.

    V(s_t) += alpha rho [r_t+1 + gamma r_t+2 + ... + gamma^(n-1) r_t+n + gamma^n V(s_t+n) - V(s_t)]

    rho is the product of target(a | s) / policy(a | s) over the n steps, and 1 unless `target` is given.
    """

    example = "n_step_td(alpha = 0.4, n = 4)"

    n: int = parameter(4, at_least=1, at_most=MAX_N, help=N_HELP)
    window: Window = state()

    def learn(self, t: Transition) -> int:
        self.window.add(t, 0, self.rho, self.estimate(t.next))
        self.window.teach(self, self.alpha, t.ended)
        return self.proceed(t)


@attrs.define
class NStepSarsa(Waiting, TdControl):
    """On-policy control from n-step returns. With n = 1 it is `sarsa`.

    Q(s_t, a_t) += alpha [r_t+1 + gamma r_t+2 + ... + gamma^(n-1) r_t+n + gamma^n Q(s_t+n, a_t+n) - Q(s_t, a_t)]
    """

    example = "n_step_sarsa(alpha = 0.2, n = 4)"

    n: int = parameter(4, at_least=1, at_most=MAX_N, help=N_HELP)
    window: Window = state()

    def learn(self, t: Transition) -> int:
        action = NO_ACTION if t.next.terminal else self.act(t.next)
        self.window.add(t, t.action, 1.0, 0.0 if t.next.terminal else self.values.value(t.next.obs, action))
        self.window.teach(self, self.alpha, t.ended)
        return NO_ACTION if t.ended else action
