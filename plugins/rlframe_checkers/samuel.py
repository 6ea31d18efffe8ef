"""Samuel's two ways of learning. Both move a position's score towards a value that search has backed up."""

import math

import attrs
import numpy as np

from rlframe.api import (
    NO_ACTION,
    RULES,
    ActionValueLearner,
    Afterstate,
    Approximator,
    Diverged,
    Floats,
    Ints,
    Observation,
    Rate,
    Rules,
    Situation,
    Task,
    Transition,
    copy_into,
    parameter,
    state,
)
from rlframe_policies import AlphaBeta


@attrs.define
class SamuelGeneralization(ActionValueLearner):
    """Moves the score of a position towards the minimax value that is found when the same side is next to move.

    V(s_t) += alpha [minimax(s_(t + delay)) - V(s_t)]

    Only quiet positions are taught, as search scores no others.
    """

    example = "samuel_generalization(alpha = 0.001, policy = alpha_beta(depth = 1))"
    example_env = "checkers(opening = 4)"
    needs = (RULES,)

    alpha: Rate = parameter(0.0005, above=0, at_most=1, help="The step size.")
    policy: AlphaBeta = parameter("alpha_beta(3, direction = 0.999)", help="The search.")
    values: Approximator = parameter("afterstates(scoring_polynomial())", help="The scores.")
    delay: int = parameter(2, at_least=0, at_most=100, help="How many decisions later the search is made.")
    rules: Rules = state()
    after: Afterstate = state()
    # A ring of the moves that wait for their search, each with the reward and the discount since.
    seen: Observation = state()
    taken: Ints = state()
    earned: Floats = state()
    scale: Floats = state()
    made: int = state(0)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        assert task.rules is not None
        self.rules, self.after, room = task.rules, task.afterstate(), self.delay + 1
        self.seen, self.taken = np.tile(task.observations.blank(), (room, 1)), np.zeros(room, np.int64)
        self.earned, self.scale = np.zeros(room), np.zeros(room)

    def begin(self) -> None:
        self.made = 0

    def remember(self, t: Transition) -> None:
        place = self.made % self.taken.size
        copy_into(self.seen[place], t.now.obs)
        self.taken[place], self.earned[place], self.scale[place] = t.action, 0.0, 1.0
        self.made += 1
        for waiting in range(min(self.made, self.taken.size)):
            self.earned[waiting] += self.scale[waiting] * t.reward
            self.scale[waiting] *= t.discount

    def teach(self, place: int, backed_up: float, now: Situation) -> None:
        obs, action, values = self.seen[place], self.taken[place], self.values
        self.rules.after(obs, action, self.after)
        if self.rules.quiet(self.after):
            error = self.earned[place] + self.scale[place] * backed_up - values.value(obs, action)
            if not math.isfinite(error):
                raise Diverged
            values.move(obs, action, self.alpha.at(now.clock, values.visit(obs, action)) * error)

    def learn(self, t: Transition) -> int:
        self.remember(t)
        action, oldest = NO_ACTION if t.next.terminal else self.act(t.next), self.made - self.taken.size
        for move in range(max(oldest, 0), self.made if t.ended else oldest + 1):
            self.teach(move % self.taken.size, self.policy.backed_up, t.next)
        return NO_ACTION if t.ended else action


@attrs.define
class SamuelRote(SamuelGeneralization):
    """Stores each position that is played, with its minimax value, which later searches use at their leaves.

    V(s_t) = minimax(s_t)

    The policy's `direction` is Samuel's sense of direction.
    """

    example = "samuel_rote(policy = alpha_beta(depth = 1, direction = 0.99))"

    alpha: Rate = parameter(1.0, above=0, at_most=1, help="The step size.")
    values: Approximator = parameter("afterstates(rote(scoring_polynomial(zeros())))", help="The memory.")
    delay: int = state(0)
