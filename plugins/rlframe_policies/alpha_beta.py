"""Minimax search for games without chance."""

import math
from typing import ClassVar

import attrs
import numpy as np

from rlframe.api import (
    ACTION_VALUES,
    RULES,
    Afterstate,
    Approximator,
    Diverged,
    Floats,
    Ints,
    Observation,
    Policy,
    Rules,
    Situation,
    Task,
    copy_into,
    parameter,
    pick,
    state,
)


@attrs.define
class AlphaBeta(Policy):
    """Minimax with alpha-beta pruning, for a game without chance. Ties are broken at random.

    Past `depth` it goes on while the rules say that a position is not quiet, as with a capture pending, up to 20 plies.
    With a `direction` below 1, a player hurries to a gain and puts off a loss.
    """

    example = "alpha_beta(depth = 3, direction = 0.999)"
    example_env = 'tic_tac_toe("self")'
    needs = (ACTION_VALUES, RULES)
    explores = False
    MAX_PLIES: ClassVar[int] = 20

    depth: int = parameter(3, at_least=1, at_most=20, help="How many plies are searched at least.")
    direction: float = parameter(1.0, above=0, at_most=1, help="What a value shrinks by with each ply.")
    # The value of the situation in which the last choice was made.
    backed_up: float = state(0.0)
    rules: Rules = state()
    after: Afterstate = state()
    following: Situation = state()
    chances: Floats = state()
    rng: np.random.Generator = state()
    # The stack, a row for each ply. A value v there is worth `earned + scale * v` to the root, in whose terms the
    # bounds are, so that no round-off builds up on the way back. The root's side moves where the scale is positive.
    seen: Observation = state()
    moves: Ints = state()
    left: Ints = state()
    earned: Floats = state()
    scale: Floats = state()
    alpha: Floats = state()
    beta: Floats = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        assert task.rules is not None
        self.rules, self.after, self.following, self.rng = task.rules, task.afterstate(), task.situation(), rng
        self.chances = np.zeros(task.rules.max_chances())
        self.seen = np.tile(task.observations.blank(), (self.MAX_PLIES, 1))
        self.moves, self.left = np.zeros((self.MAX_PLIES, task.max_legal), np.int64), np.zeros(self.MAX_PLIES, np.int64)
        self.earned, self.scale, self.alpha, self.beta = (np.zeros(self.MAX_PLIES) for _ in range(4))

    def push(self, ply: int, situation: Situation, earned: float, scale: float, alpha: float, beta: float) -> None:
        copy_into(self.seen[ply], situation.obs)
        for i in range(situation.n):
            self.moves[ply, i] = situation.legal[i]
        self.left[ply], self.earned[ply], self.scale[ply] = situation.n, earned, scale
        self.alpha[ply], self.beta[ply] = alpha, beta

    def try_move(self, values: Approximator, ply: int) -> tuple[bool, float]:
        """Take the next move at a ply. Return whether the search goes deeper, and if not, the move's value."""
        self.left[ply] -= 1
        obs, action, earned, scale = self.seen[ply], self.moves[ply, self.left[ply]], self.earned[ply], self.scale[ply]
        known = self.rules.after(obs, action, self.after)
        if self.after.terminal:
            return False, earned + scale * known
        if ply + 1 == self.MAX_PLIES or (ply + 1 >= self.depth and self.rules.quiet(self.after)):
            return False, earned + scale * values.value(obs, action)
        if self.rules.chances(self.after, self.chances) > 1:
            raise ValueError("`alpha_beta` cannot search a task with chance; `lookahead` can")
        rest, discount = self.rules.resolve(self.after, 0, self.following)
        earned += scale * (known + rest)
        if self.following.terminal or discount == 0.0:
            return False, earned
        self.push(ply + 1, self.following, earned, scale * discount * self.direction, self.alpha[ply], self.beta[ply])
        return True, 0.0

    def choose(self, values: Approximator, situation: Situation) -> int:
        moves, alpha, beta = self.moves, self.alpha, self.beta
        self.push(0, situation, 0.0, self.direction, -math.inf, math.inf)
        # In a random order, the first of the best moves is any of them.
        for i in range(1, situation.n):
            other = pick(self.rng, i + 1)
            moves[0, i], moves[0, other] = moves[0, other], moves[0, i]
        ply, chosen = 0, moves[0, 0]
        while ply or self.left[0]:
            if self.left[ply] and alpha[ply] < beta[ply]:
                deeper, value = self.try_move(values, ply)
                if deeper:
                    ply += 1
                    continue
                if not math.isfinite(value):
                    raise Diverged
            else:
                value = alpha[ply] if self.scale[ply] > 0.0 else beta[ply]
                ply -= 1
            if self.scale[ply] < 0.0:
                beta[ply] = min(beta[ply], value)
            elif value > alpha[ply]:
                alpha[ply] = value
                if ply == 0:
                    chosen = moves[0, self.left[0]]
        self.backed_up = alpha[0]
        return int(chosen)
