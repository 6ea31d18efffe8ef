"""Backgammon without the doubling cube."""

import attrs
import numpy as np

from rlframe.api import (
    DRAWING,
    PLAYABLE,
    Afterstate,
    Discrete,
    Environment,
    Floats,
    Game,
    Observation,
    Rules,
    Shape,
    Situation,
    Task,
    copy_into,
    parameter,
    pick,
    state,
)
from rlframe_backgammon.board import (
    BACKGAMMON,
    BOARDS,
    DICE,
    MAX_MOVES,
    OPPONENT,
    ROLLS,
    SEAT,
    START,
    STEPS,
    MoveFinder,
    points_won,
    rearmost,
    step_of,
    take_step,
)
from rlframe_backgammon.drawing import picture
from rlframe_backgammon.terminal import TerminalBackgammon


@attrs.define
class BackgammonRules(Rules):
    gammons: bool
    gamma: float
    finder: MoveFinder = attrs.Factory(MoveFinder)

    def after(self, obs: Observation, action: int, out: Afterstate) -> float:
        board = out.obs
        for i in range(DICE):
            board[i] = obs[i]
        board[DICE], board[DICE + 1], board[SEAT] = 0.0, 0.0, obs[SEAT]
        while action:
            source, die = step_of(action % STEPS)
            take_step(board, source, die)
            action //= STEPS
        out.terminal = rearmost(board, 0) < 0
        if not out.terminal:
            return 0.0
        return points_won(board) if self.gammons else 1.0

    def max_chances(self) -> int:
        return len(ROLLS)

    def chances(self, after: Afterstate, out: Floats) -> int:
        for roll in range(len(ROLLS)):
            out[roll] = (1 if ROLLS[roll, 0] == ROLLS[roll, 1] else 2) / 36
        return len(ROLLS)

    def resolve(self, after: Afterstate, outcome: int, out: Situation) -> tuple[float, float]:
        board = out.obs
        for point in range(OPPONENT):
            board[point], board[OPPONENT + point] = after.obs[OPPONENT + point], after.obs[point]
        board[SEAT] = 1.0 - after.obs[SEAT]
        out.seat = int(board[SEAT])
        if after.terminal:
            board[DICE], board[DICE + 1] = 0.0, 0.0
            out.allow_none()
            return 0.0, 0.0
        board[DICE], board[DICE + 1] = ROLLS[outcome, 0], ROLLS[outcome, 1]
        self.finder.allow_moves(out)
        return 0.0, -self.gamma


@attrs.define
class Backgammon(Environment):
    """Backgammon for two seats, without the cube. A win pays 1 point, a gammon 2 and a backgammon 3.

    An action is a whole turn, and there is one for each position that the roll can lead to. A side that cannot move
    passes. The first seat opens, with a roll that is never a double.
    """

    example = "backgammon()"
    provides = (DRAWING, PLAYABLE)

    gammons: bool = parameter(True, help="Whether gammons and backgammons count. If not, every win pays 1.")
    laws: BackgammonRules = state()
    board: Floats = state()
    after: Afterstate = state()
    rng: np.random.Generator = state()

    def describe(self) -> Task:
        return Task(
            observations=BOARDS,
            actions=Discrete(STEPS**4),
            max_legal=MAX_MOVES,
            afterstates=BOARDS,
            seats=2,
            zero_sum=True,
            provides=frozenset({BACKGAMMON}),
        )

    def rules(self, task: Task) -> BackgammonRules:
        return BackgammonRules(self.gammons, task.gamma)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.laws, self.board, self.after, self.rng = self.rules(task), BOARDS.blank(), task.afterstate(), rng

    def reset(self, out: Situation) -> None:
        for point in range(OPPONENT):
            self.after.obs[point] = self.after.obs[OPPONENT + point] = START[point]
        self.after.obs[SEAT], self.after.terminal = 1.0, False
        self.roll(False, out)

    def step(self, action: int, out: Situation) -> float:
        reward = self.laws.after(self.board, action, self.after)
        self.roll(True, out)
        return reward

    def roll(self, doubles: bool, out: Situation) -> None:
        one, other = pick(self.rng, 6), pick(self.rng, 6)
        while one == other and not doubles:
            other = pick(self.rng, 6)
        high = max(one, other)
        self.laws.resolve(self.after, high * (high + 1) // 2 + min(one, other), out)
        copy_into(self.board, out.obs)

    def picture(self) -> list[Shape]:
        return picture(self.board)

    def playable(self) -> Game:
        return TerminalBackgammon(self)
