"""The board as an observation, and the moves on it.

An observation is seen by the side that is to move or, in an afterstate, has just moved. It holds that side's checkers
on points 0 to 23, counted from its own ace point, and on the bar; the same for the opponent; the dice, which are 0 in
an afterstate; and the side's seat. An action has up to four steps, each a digit in base `STEPS`. The action 0 passes.
"""

from collections.abc import Iterator

import attrs
import numpy as np

from rlframe.api import Box, Capability, Floats, Ints, Situation

BACKGAMMON = Capability("a backgammon board")
CHECKERS, HOME, BAR, OPPONENT, DICE, SEAT = 15, 6, 24, 25, 50, 52
STEPS = 1 + 25 * 6
# A double chooses four out of at most 15 points, with repeats.
MAX_MOVES = 3060
BOARDS = Box(np.zeros(SEAT + 1), [CHECKERS] * DICE + [6, 6, 1])
START = np.bincount([5, 7, 12, 23], [5, 3, 5, 2], OPPONENT)
ROLLS = np.array([(high, low) for high in range(1, 7) for low in range(1, high + 1)])
# Two steps change a point's count by -2 to 2, so a sum of these says just what a move changed.
PLACE_VALUES = 5 ** np.arange(BAR + 1)


def facing(point: int) -> int:
    """Where the opponent's count for one of our points is."""
    return OPPONENT + 23 - point


def step_code(source: int, die: int) -> int:
    return 6 * source + die


def step_of(code: int) -> tuple[int, int]:
    """The source and the die."""
    return (code - 1) // 6, (code - 1) % 6 + 1


def steps_of(action: int) -> Iterator[tuple[int, int]]:
    while action:
        action, code = divmod(action, STEPS)
        yield step_of(code)


def take_step(board: Floats, source: int, die: int) -> bool:
    """Return whether it hit a blot."""
    target = source - die
    board[source] -= 1.0
    if target < 0:
        return False
    board[target] += 1.0
    if board[facing(target)] != 1.0:
        return False
    board[facing(target)] = 0.0
    board[OPPONENT + BAR] += 1.0
    return True


def take_back(board: Floats, source: int, die: int, hit: bool) -> None:
    board[source] += 1.0
    if source >= die:
        board[source - die] -= 1.0
    if hit:
        board[facing(source - die)] = 1.0
        board[OPPONENT + BAR] -= 1.0


def rearmost(board: Floats, side: int) -> int:
    """The highest point of a side, which is 0 or `OPPONENT`; -1 if it has borne all off."""
    point = BAR
    while point >= 0 and board[side + point] == 0.0:
        point -= 1
    return point


def next_source(board: Floats, die: int, below: int) -> int:
    """The highest point under `below` from which a die can be played; -1 if there is none."""
    rear = rearmost(board, 0)
    for source in range(min(rear, below - 1), BAR - 1 if rear == BAR else -1, -1):
        if board[source] > 0.0:
            if source >= die:
                if board[facing(source - die)] < 2.0:
                    return source
            elif rear < HOME and (source + 1 == die or source == rear):
                return source
    return -1


def points_won(board: Floats) -> float:
    """By the side that has borne off: 1, 2 for a gammon or 3 for a backgammon."""
    left = 0.0
    for point in range(BAR + 1):
        left += board[OPPONENT + point]
    if left < CHECKERS:
        return 1.0
    return 3.0 if rearmost(board, OPPONENT) >= BAR - HOME else 2.0


@attrs.define
class MoveFinder:
    """Lists one move for each position that a roll can lead to.

    Playing as many dice as can be, or else the higher one, is the same as playing the most pips.
    """

    # For each step of the move being built.
    sources: Ints = attrs.Factory(lambda: np.zeros(5, np.int64))
    dice: Ints = attrs.Factory(lambda: np.zeros(4, np.int64))
    hits: Ints = attrs.Factory(lambda: np.zeros(4, np.int64))
    # For each move found with two different dice: how it changes our checkers, and where it hits.
    effects: Ints = attrs.Factory(lambda: np.zeros((2 * CHECKERS**2, 2), np.int64))
    most_pips: int = 0

    def allow_moves(self, out: Situation) -> None:
        high, low = int(out.obs[DICE]), int(out.obs[DICE + 1])
        self.most_pips = 0
        out.allow_none()
        out.allow(0)
        for order in range(1 if high == low else 2):
            for step in range(4):
                self.dice[step] = high if step == order else low
            self.explore(4 if high == low else 2, out)

    def explore(self, length: int, out: Situation) -> None:
        """Depth first. A double is played from the rear forwards, which reaches each position once."""
        board, sources, dice, step = out.obs, self.sources, self.dice, 0
        sources[0] = BAR + 1
        while True:
            source = next_source(board, dice[step], sources[step]) if step < length else -1
            if source >= 0:
                sources[step], self.hits[step] = source, 1 if take_step(board, source, dice[step]) else 0
                step += 1
                sources[step] = source + 1 if length == 4 else BAR + 1
                self.note(step, length == 2, out)
            elif step == 0:
                return
            else:
                step -= 1
                take_back(board, sources[step], dice[step], self.hits[step] == 1)

    def note(self, steps: int, may_repeat: bool, out: Situation) -> None:
        pips = action = change = hits = 0
        for step in range(steps - 1, -1, -1):
            source, die = self.sources[step], self.dice[step]
            pips, action = pips + die, action * STEPS + step_code(source, die)
            change += (PLACE_VALUES[source - die] if source >= die else 0) - PLACE_VALUES[source]
            hits |= self.hits[step] << max(source - die, 0)
        if pips < self.most_pips:
            return
        if pips > self.most_pips:
            self.most_pips = pips
            out.allow_none()
        if may_repeat:
            for i in range(out.n):
                if self.effects[i, 0] == change and self.effects[i, 1] == hits:
                    return
            self.effects[out.n, 0], self.effects[out.n, 1] = change, hits
        out.allow(action)
