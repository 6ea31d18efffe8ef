"""TD-Gammon's learner: Sarsa(lambda) on afterstates, once for each output."""

import math

import attrs
import numpy as np

from rlframe.api import (
    NO_ACTION,
    RULES,
    ActionValueLearner,
    Afterstate,
    Approximator,
    Observation,
    Policy,
    Rate,
    Rules,
    Task,
    Transition,
    descendants,
    parameter,
    state,
)
from rlframe_approx import Afterstates
from rlframe_backgammon.tiers import TIERS, Tiers
from rlframe_gradient import SarsaLambda


@attrs.define
class TierRules(Rules):
    """The game as one output sees it. It pays the part of a reward that is beyond `floor`, up to `room`."""

    game: Rules
    floor: float
    room: float

    def share(self, reward: float) -> float:
        return math.copysign(min(max(abs(reward) - self.floor, 0.0), self.room), reward)

    def after(self, obs: Observation, action: int, out: Afterstate) -> float:
        return self.share(self.game.after(obs, action, out))


@attrs.define
class TdGammon(ActionValueLearner):
    """TD(lambda) on afterstates, with an output and a trace for each point that a game can pay. It plays by their sum.

    e_k = gamma lambda e_k + gradient of V_k(s),  w += alpha [r_k + gamma V_k(s') - V_k(s)] e_k

    r_k is 1 for winning k points or more, and -1 for losing so many. The last output takes all that is left.
    """

    example = (
        "td_gammon(alpha = 0.02, values = afterstates(tiers(mlp(4, output = 'tanh', features = tesauro_inputs()))))"
    )
    example_env = "backgammon()"
    needs = (RULES,)

    alpha: Rate = parameter(0.02, above=0, at_most=1, help="The step size.")
    lambda_: float = parameter(0.7, at_least=0, at_most=1, help="How much of a trace is left after a move.")
    values: Approximator = parameter(
        'afterstates(tiers(mlp(40, output = "tanh", features = tesauro_inputs())))', needs=(TIERS,), help="The net."
    )
    policy: Policy = parameter("greedy()", help="How the agent behaves. The dice do the exploring.")
    tier_rules: tuple[TierRules, ...] = state()
    learners: tuple[SarsaLambda, ...] = state()

    def tiers(self) -> Tiers:
        return next(part for part in descendants(self.values) if isinstance(part, Tiers))

    def memory(self, task: Task) -> int:
        return 8 * self.tiers().count * self.values.size(task)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        assert task.rules is not None
        tiers = self.tiers()
        rooms = [1.0] * (tiers.count - 1) + [math.inf]
        self.tier_rules = tuple(TierRules(task.rules, float(floor), room) for floor, room in enumerate(rooms))
        self.learners = tuple(
            SarsaLambda(alpha=self.alpha, lambda_=self.lambda_, policy=self.policy, values=Afterstates(values=view))  # type: ignore[call-arg]
            for view in map(tiers.only, range(tiers.count))
        )
        for learner, rules in zip(self.learners, self.tier_rules, strict=True):
            learner.values.setup(task.replace(rules=rules), rng)
            learner.setup(task, rng)

    def begin(self) -> None:
        for learner in self.learners:
            learner.begin()

    def learn(self, t: Transition) -> int:
        action, reward = NO_ACTION if t.next.terminal else self.act(t.next), t.reward
        for tier in range(len(self.learners)):
            t.reward = self.tier_rules[tier].share(reward)
            self.learners[tier].learn_from(t, action)
        t.reward = reward
        return NO_ACTION if t.ended else action
