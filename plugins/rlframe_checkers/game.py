"""English draughts."""

import attrs
import numpy as np

from rlframe.api import (
    DRAWING,
    PLAYABLE,
    Afterstate,
    Box,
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
from rlframe_checkers.board import (
    ACTIONS,
    BITS,
    BOARD,
    CHECKERS,
    IDLE,
    SEAT,
    SQUARES,
    WAYS,
    action_of,
    captures,
    neighbour,
    parts_of,
    sets_of,
    steps,
    toward,
)
from rlframe_checkers.drawing import TerminalCheckers, picture

# Twelve kings have at most 48 steps. This leaves ample room for the branching paths of jumps.
MAX_MOVES = 256


@attrs.define
class CheckersRules(Rules):
    draw_after: int
    gamma: float

    def after(self, obs: Observation, action: int, out: Afterstate) -> float:
        board = out.obs
        for i in range(board.size):
            board[i] = obs[i]
        path, hops, jumps, square = parts_of(action)
        piece, board[square] = board[square], 0.0
        for hop in range(hops - 1, -1, -1):
            way = path >> 2 * hop & 3
            square = neighbour(square, way)
            if jumps:
                board[square], square = 0.0, neighbour(square, way)
        board[square] = 2.0 if square >= SQUARES - 4 else piece
        board[IDLE] = 0.0 if jumps or piece == 1.0 else obs[IDLE] + 1.0
        own, other, kings = sets_of(board)
        empty = BOARD & ~(own | other)
        won = not (steps(other & kings, other, empty) or captures(other & kings, other, own, empty))
        out.terminal = won or bool(board[IDLE] >= self.draw_after)
        return 1.0 if won else 0.0

    def quiet(self, after: Afterstate) -> bool:
        own, other, kings = sets_of(after.obs)
        return not captures(other & kings, other, own, BOARD & ~(own | other))

    def resolve(self, after: Afterstate, outcome: int, out: Situation) -> tuple[float, float]:
        board, before = out.obs, after.obs
        for square in range(SQUARES):
            board[square] = 0.0 - before[SQUARES - 1 - square]
        board[IDLE], board[SEAT] = before[IDLE], 1.0 - before[SEAT]
        out.seat = int(board[SEAT])
        out.allow_none()
        if after.terminal:
            return 0.0, 0.0
        self.allow_moves(out)
        return 0.0, -self.gamma

    def allow_moves(self, out: Situation) -> None:
        own, other, kings = sets_of(out.obs)
        empty = BOARD & ~(own | other)
        must_jump = captures(own, own & kings, other, empty) != 0
        for square in range(SQUARES):
            if piece := own & 1 << BITS[square]:
                ways = 4 if piece & kings else 2
                if must_jump:
                    self.allow_jumps(square, ways, other, empty | piece, out)
                else:
                    for way in range(ways):
                        if toward(piece, WAYS[way]) & empty:
                            out.allow(action_of(4 + way, 0, square))

    def allow_jumps(self, square: int, ways: int, targets: int, empty: int, out: Situation) -> None:
        """Depth first, with the path as the stack. A man that is crowned has no way on, so its move ends."""
        piece, path, way, is_end = 1 << BITS[square], 1, 0, False
        while way < ways or path > 1:
            if way < ways:
                taken = toward(piece, WAYS[way]) & targets
                if landing := toward(taken, WAYS[way]) & empty:
                    piece, targets, path, way, is_end = landing, targets ^ taken, 4 * path + way, 0, True
                else:
                    way += 1
            else:
                if is_end:
                    out.allow(action_of(path, 1, square))
                back = -WAYS[path % 4]
                taken = toward(piece, back)
                piece, targets, path, way, is_end = toward(taken, back), targets | taken, path // 4, path % 4 + 1, False


@attrs.define
class Checkers(Environment):
    """English draughts for two seats. Captures are forced, and an action is a whole move, with all its jumps.

    A side that cannot move loses. A win pays 1, and a draw 0. The first seat is Black, which moves first.
    """

    example = "checkers(opening = 4)"
    provides = (DRAWING, PLAYABLE)

    opening: int = parameter(0, at_least=0, at_most=8, help="How many plies are made at random before the game starts.")
    draw_after: int = parameter(80, at_least=1, help="So many plies with no capture and no man's move are a draw.")
    laws: CheckersRules = state()
    board: Floats = state()
    after: Afterstate = state()
    rng: np.random.Generator = state()

    def describe(self) -> Task:
        boards = Box([-2] * SQUARES + [0, 0], [2] * SQUARES + [self.draw_after, 1])
        return Task(
            observations=boards,
            actions=Discrete(ACTIONS),
            max_legal=MAX_MOVES,
            afterstates=boards,
            seats=2,
            zero_sum=True,
            provides=frozenset({CHECKERS}),
        )

    def rules(self, task: Task) -> CheckersRules:
        return CheckersRules(self.draw_after, task.gamma)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.laws, self.board, self.after, self.rng = self.rules(task), np.zeros(SEAT + 1), task.afterstate(), rng

    def reset(self, out: Situation) -> None:
        start = self.after.obs
        for square in range(SQUARES):
            start[square] = 1.0 if square < 12 else -1.0 if square >= 20 else 0.0
        start[IDLE], start[SEAT], self.after.terminal = 0.0, 1.0, False
        for ply in range(self.opening + 1):
            if ply:
                self.laws.after(self.board, out.legal[pick(self.rng, out.n)], self.after)
            self.pass_turn(out)

    def step(self, action: int, out: Situation) -> float:
        reward = self.laws.after(self.board, action, self.after)
        self.pass_turn(out)
        return reward

    def pass_turn(self, out: Situation) -> None:
        self.laws.resolve(self.after, 0, out)
        copy_into(self.board, out.obs)

    def picture(self) -> list[Shape]:
        return picture(self.board)

    def playable(self) -> Game:
        return TerminalCheckers(Checkers(draw_after=self.draw_after))
