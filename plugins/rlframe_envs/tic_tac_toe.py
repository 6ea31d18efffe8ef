"""Tic-tac-toe, against a fixed opponent or for two seats."""

import functools
from typing import Literal

import attrs
import numpy as np

from rlframe.api import (
    DRAWING,
    PLAYABLE,
    Afterstate,
    Bools,
    Capability,
    Discrete,
    Floats,
    Game,
    Ints,
    Model,
    ModelEnvironment,
    Observation,
    ParameterError,
    Rules,
    Shape,
    Signal,
    Situation,
    Task,
    parameter,
    state,
)
from rlframe_envs.outcomes import Outcomes, model_of
from rlframe_envs.tic_tac_toe_board import TerminalTicTacToe, picture

LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
CELLS = Discrete(9, np.ndindex(3, 3))
TAKEN = -1


@attrs.frozen(eq=False)
class Positions:
    """Every board that a game can reach. `child` is [boards, cells]; `won` says that the last move made a line."""

    child: Ints
    won: Bools
    over: Bools
    mover: Ints


@functools.cache
def game() -> tuple[Discrete, Positions]:
    codes, boards, children, lines = {"." * 9: 0}, ["." * 9], [], []
    for board in boards:
        lines.append(any(board[a] == board[b] == board[c] != "." for a, b, c in LINES))
        row, mark = [TAKEN] * 9, "ox"[board.count(".") % 2]
        for cell in (cell for cell in range(9) if board[cell] == "." and not lines[-1]):
            following = board[:cell] + mark + board[cell + 1 :]
            row[cell] = codes.setdefault(following, len(codes))
            if row[cell] == len(boards):
                boards.append(following)
        children.append(row)
    child, movers = np.array(children), np.array([1 - board.count(".") % 2 for board in boards])
    labels = [f"{board[:3]}/{board[3:6]}/{board[6:]}" for board in boards]
    return Discrete(len(boards), labels), Positions(child, np.array(lines), np.all(child == TAKEN, axis=1), movers)


@functools.cache
def replies(mistakes: float) -> Floats:
    """[boards, cells]: the chance of each move by a player who is perfect but for a share of random moves."""
    positions = game()[1]
    legal, worth = positions.child != TAKEN, -1.0 * positions.won
    for _ in range(9):
        gains = np.where(legal, -worth[positions.child], -np.inf)
        worth = np.where(positions.over, worth, gains.max(axis=1))
    best = legal & (gains == worth[:, None])
    evenly = [moves / np.maximum(moves.sum(axis=1, keepdims=True), 1) for moves in (legal, best)]
    return np.asarray(mistakes * evenly[0] + (1 - mistakes) * evenly[1])


@attrs.define
class TicTacToeRules(Rules):
    positions: Positions
    model: Model
    replies: Floats | None
    gamma: float

    def after(self, obs: Observation, action: int, out: Afterstate) -> float:
        board = out.obs[0] = self.positions.child[obs[0], action]
        out.terminal = bool(self.positions.over[board])
        return 1.0 if self.positions.won[board] else 0.0

    def max_chances(self) -> int:
        return 9

    def chances(self, after: Afterstate, out: Floats) -> int:
        if self.replies is not None and not after.terminal:
            for cell in range(9):
                out[cell] = self.replies[after.obs[0], cell]
            return 9
        out[0] = 1.0
        return 1

    def resolve(self, after: Afterstate, outcome: int, out: Situation) -> tuple[float, float]:
        positions, board, reward, discount = self.positions, after.obs[0], 0.0, -self.gamma
        if self.replies is None:
            out.seat = positions.mover[board]
        elif not after.terminal and positions.child[board, outcome] != TAKEN:
            board, discount = positions.child[board, outcome], self.gamma
            reward = -1.0 if positions.won[board] else 0.0
        self.model.show(board, out)
        return reward, 0.0 if out.terminal else discount


@attrs.define
class TicTacToe(ModelEnvironment):
    """A win pays 1 and a loss -1. A state is a board, such as "x../.o./...", and an action a cell `(row, column)`.

    Against an opponent, a step is a move and its reply, and the task has a model. With "self" it is a zero-sum game
    for two seats. The signals `won` and `lost` are the agent's, or the first seat's.
    """

    example = 'tic_tac_toe(opponent = "perfect", mistakes = 0.2)'

    opponent: Literal["random", "perfect", "self"] = parameter("random", help="Who makes the other moves.")
    mistakes: float = parameter(
        0.0, at_least=0, at_most=1, help="The share of a perfect opponent's moves that are random."
    )
    first: bool = parameter(True, help="Whether the agent plays x, which moves first.")
    positions: Positions = state()

    def __attrs_post_init__(self) -> None:
        if self.mistakes and self.opponent != "perfect":
            raise ParameterError("mistakes", '`mistakes` needs `opponent = "perfect"`')
        if not self.first and self.opponent == "self":
            raise ParameterError("first", "in a game for two seats, the first seat moves first")

    def capabilities(self) -> frozenset[Capability]:
        return (frozenset() if self.opponent == "self" else super().capabilities()) | {DRAWING, PLAYABLE}

    def chances(self) -> Floats | None:
        return None if self.opponent == "self" else replies(1.0 if self.opponent == "random" else self.mistakes)

    def moves(self) -> Model:
        (boards, positions), answers = game(), self.chances()
        board, cell = np.nonzero(positions.child != TAKEN)
        after, starts = positions.child[board, cell], 1.0 * (np.arange(boards.n) == 0)
        if answers is None:
            return model_of(boards, CELLS, [(board, cell, after, 1.0, positions.won[after])], starts)
        mine = positions.mover[board] != self.first
        ends, (move, reply) = mine & positions.over[after], np.nonzero(answers[after] * mine[:, None])
        answered = positions.child[after[move], reply]
        outcomes: list[Outcomes] = [
            (board[ends], cell[ends], after[ends], 1.0, positions.won[after[ends]]),
            (board[move], cell[move], answered, answers[after[move], reply], -1.0 * positions.won[answered]),
        ]
        return model_of(
            boards, CELLS, outcomes, starts if self.first else np.bincount(positions.child[0], answers[0], boards.n)
        )

    def describe(self) -> Task:
        boards, signals = game()[0], (Signal("won", "episode"), Signal("lost", "episode"))
        task = Task(observations=boards, actions=CELLS, afterstates=boards, signals=signals)
        return task.replace(seats=2, zero_sum=True) if self.opponent == "self" else task.replace(model=self.moves())

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task.replace(model=task.model or self.moves()), rng)
        self.positions = game()[1]

    def rules(self, task: Task) -> Rules:
        return TicTacToeRules(game()[1], task.model or self.moves(), self.chances(), task.gamma)

    def reset(self, out: Situation) -> None:
        super().reset(out)
        out.seat = 0

    def step(self, action: int, out: Situation) -> float:
        reward = super().step(action, out)
        if self.opponent == "self":
            out.seat = 1 - out.seat
        return reward

    def signal(self, index: int) -> float:
        moved_last = (self.positions.mover[self.current] == 1) == self.first
        return 1.0 if self.positions.won[self.current] and moved_last == (index == 0) else 0.0

    def picture(self) -> list[Shape]:
        return picture(str(game()[0].label(self.current)))

    def playable(self) -> Game:
        return TerminalTicTacToe(
            TicTacToe(opponent="self"), int(self.opponent == "self" or not self.first), boards=game()[0]
        )
