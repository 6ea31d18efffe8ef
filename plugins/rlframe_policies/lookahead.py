"""Search that averages over chance."""

import math

import attrs
import numpy as np

from rlframe.api import (
    ACTION_VALUES,
    RULES,
    Afterstate,
    Approximator,
    Diverged,
    Floats,
    Observation,
    Policy,
    Rules,
    Situation,
    Task,
    parameter,
    pick,
    state,
)


@attrs.define
class Ply:
    """One level of the search. Levels form a chain, which native code follows with no recursion."""

    deeper: "Ply | None"
    width: int
    margin: float
    rules: Rules
    after: Afterstate
    following: Situation
    chances: Floats
    q: Floats
    # The searched value of each action, and -inf for one that was left out.
    backed_up: Floats

    def keep_best(self, n: int) -> int:
        """Mark the candidates with their static values, and count them."""
        q, kept, floor = self.q, 0, -math.inf
        for i in range(n):
            self.backed_up[i] = -math.inf
        while kept < min(n, self.width):
            best = 0
            for i in range(1, n):
                if q[i] > q[best]:
                    best = i
            if kept == 0 and not math.isfinite(q[best]):
                raise Diverged
            if q[best] < floor:
                break
            floor = max(floor, q[best] - self.margin)
            self.backed_up[best], q[best] = q[best], -math.inf
            kept += 1
        return kept

    def expectation(self, values: Approximator, obs: Observation, action: int) -> float:
        total = float(self.rules.after(obs, action, self.after))
        if self.deeper is not None and not self.after.terminal:
            for outcome in range(self.rules.chances(self.after, self.chances)):
                if self.chances[outcome] > 0.0:
                    reward, discount = self.rules.resolve(self.after, outcome, self.following)
                    if not self.following.terminal:
                        reward += discount * self.deeper.search(values, self.following, False)
                    total += self.chances[outcome] * reward
        return total

    def search(self, values: Approximator, situation: Situation, at_root: bool) -> float:
        """Fill `backed_up`, and return its maximum. A root with one candidate has no need of that one's value."""
        values.values(situation, self.q)
        kept, best = self.keep_best(situation.n), -math.inf
        for i in range(situation.n):
            if self.deeper is not None and self.backed_up[i] > -math.inf and (kept > 1 or not at_root):
                self.backed_up[i] = self.expectation(values, situation.obs, situation.legal[i])
            best = max(best, self.backed_up[i])
        return best


@attrs.define
class Lookahead(Policy):
    """Searches some moves ahead by the task's rules, averaging over chance. Ties are broken at random.

    Q_1 = Q,  and Q_d(s, a) = E[r + discount max over a' of Q_(d-1)(s', a')]

    In a game, a ply is one side's move. The limits make the search selective: they go by Q, the values at one ply.
    """

    example = "lookahead(depth = 2, candidates = 4)"
    needs = (ACTION_VALUES, RULES)
    explores = False

    depth: int = parameter(2, at_least=1, at_most=9, help="How many plies are searched. With 1 it is greedy.")
    candidates: int | None = parameter(None, at_least=1, help="The most moves that are searched at the root.")
    replies: int | None = parameter(None, at_least=1, help="The most that are searched anywhere else.")
    margin: float | None = parameter(None, at_least=0, help="A move is left out if it trails the best by more.")
    root: Ply = state()
    rng: np.random.Generator = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        assert task.rules is not None
        margin, ply = math.inf if self.margin is None else self.margin, None
        for level in reversed(range(self.depth)):
            width = (self.replies if level else self.candidates) or task.max_legal
            if ply is None and level:
                width = 1
            buffers = task.afterstate(), task.situation(), np.zeros(task.rules.max_chances())
            ply = Ply(ply, width, margin, task.rules, *buffers, np.zeros(task.max_legal), np.zeros(task.max_legal))
        assert ply is not None
        self.root, self.rng = ply, rng

    def choose(self, values: Approximator, situation: Situation) -> int:
        best, chosen, ties = self.root.search(values, situation, True), 0, 0
        for i in range(situation.n):
            if self.root.backed_up[i] == best:
                ties += 1
                if ties == 1 or pick(self.rng, ties) == 0:
                    chosen = i
        return int(situation.legal[chosen])
