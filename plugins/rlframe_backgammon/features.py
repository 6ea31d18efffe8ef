"""A backgammon board as the inputs of a network."""

import attrs

from rlframe.api import Features, Floats, Observation, Sparse, Task
from rlframe_backgammon.board import BACKGAMMON, BAR, CHECKERS, DICE, HOME, OPPONENT, ROLLS, rearmost


@attrs.define
class TesauroInputs(Features):
    """TD-Gammon's 198 inputs. The two colours are the deciding side and its opponent.

    For each colour and point, with n checkers: n >= 1, n >= 2, n >= 3, and (n - 3) / 2 if n > 3.
    Then each colour's checkers on the bar / 2, those borne off / 15, and whether it is to move.
    """

    example = "tesauro_inputs()"
    example_env = "backgammon()"
    needs = (BACKGAMMON,)

    def size(self, task: Task) -> int:
        return 198

    def max_active(self, task: Task) -> int:
        # No checker adds more than one unit.
        return 2 * CHECKERS + 1

    def encode(self, obs: Observation, out: Sparse) -> None:
        for colour in range(2):
            side = colour * OPPONENT
            left = obs[side + BAR]
            for point in range(BAR):
                if count := obs[side + point]:
                    first, left = 4 * (BAR * colour + point), left + count
                    for unit in range(min(int(count), 3)):
                        out.add(first + unit, 1.0)
                    if count > 3.0:
                        out.add(first + 3, (count - 3.0) / 2.0)
            if obs[side + BAR]:
                out.add(192 + colour, obs[side + BAR] / 2.0)
            if left < CHECKERS:
                out.add(194 + colour, (CHECKERS - left) / CHECKERS)
        out.add(196 if obs[DICE] else 197, 1.0)


def pips(board: Floats, side: int) -> float:
    total = 0.0
    for point in range(BAR + 1):
        total += (point + 1) * board[side + point]
    return total


def masks(board: Floats, side: int) -> tuple[int, int, int]:
    """A bit for each of a side's points: where it has checkers, where it is blocked, and where it could hit a blot."""
    held = blocked = blots = 0
    for point in range(BAR):
        theirs = board[OPPONENT - side + 23 - point]
        held |= int(board[side + point] > 0.0) << point
        blocked |= int(theirs > 1.0) << point
        blots |= int(theirs == 1.0) << point
    return held, blocked, blots


def landings(held: int, on_bar: int, blocked: int, high: int, low: int) -> int:
    """The points that a side's checkers can land on with a roll, once those on the bar have entered."""
    reached = 0
    for order in range(1 if high == low else 2):
        movable, waiting = held, on_bar
        for step in range(4 if high == low else 2):
            die = high if step == order else low
            landed = ((1 << BAR if waiting else movable) >> die) & ~blocked
            if not landed:
                break
            reached, movable, waiting = reached | landed, movable | landed, max(waiting - 1, 0)
    return reached


def shots(held: int, on_bar: int, blocked: int, blots: int) -> tuple[float, float]:
    """The chance of being able to hit, and the pips that the opponent can expect to lose by the costliest hit."""
    rolls = lost = 0
    for roll in range(len(ROLLS)):
        high, low = ROLLS[roll, 0], ROLLS[roll, 1]
        if hit := landings(held, on_bar, blocked, high, low) & blots:
            ways, point = 1 if high == low else 2, 0
            while hit := hit >> 1:
                point += 1
            rolls, lost = rolls + ways, lost + ways * (point + 1)
    return rolls / 36, lost / 36


def escapes(point: int, blocked: int) -> float:
    """The chance that a checker can play both dice."""
    rolls = 0
    for roll in range(len(ROLLS)):
        high, low, checker = ROLLS[roll, 0], ROLLS[roll, 1], 1 << point
        if ((checker >> high | checker >> low) & ~blocked) and not (checker >> (high + low)) & blocked:
            rolls += 1 if high == low else 2
    return rolls / 36


def longest_run(bits: int) -> int:
    length = 0
    while bits:
        bits, length = bits & (bits >> 1), length + 1
    return length


@attrs.define
class BackgammonFeatures(Features):
    """Expert features, a reconstruction: Tesauro's own list is not among our sources.

    Whether there is contact, the lead in pips, and that lead against the length of the race. Then for each side: its
    pips and its rearmost point; and while there is contact, its chance to hit, the pips that a hit would cost, the
    chance that its rearmost checker is stuck, the longest prime and the closed home points that it faces, its chance
    to stay on the bar, its anchors and the opponent's blots.
    """

    example = "backgammon_features()"
    example_env = "backgammon()"
    needs = (BACKGAMMON,)

    def size(self, task: Task) -> int:
        return 23

    def encode(self, obs: Observation, out: Sparse) -> None:
        own, theirs = pips(obs, 0), pips(obs, OPPONENT)
        contact = rearmost(obs, 0) + rearmost(obs, OPPONENT) > 23
        out.add(0, 1.0 if contact else 0.0)
        out.add(1, (theirs - own) / 50.0)
        out.add(2, 4.0 * (theirs - own) / (theirs + own + 10.0))
        for colour in range(2):
            side, first = colour * OPPONENT, 3 + 10 * colour
            out.add(first, (theirs if colour else own) / 167.0)
            out.add(first + 1, (rearmost(obs, side) + 1) / 25.0)
            if contact:
                self.add_contact(obs, side, first + 2, out)

    def add_contact(self, board: Floats, side: int, first: int, out: Sparse) -> None:
        (held, blocked, blots), on_bar = masks(board, side), int(board[side + BAR])
        chance, cost = shots(held, on_bar, blocked, blots)
        closed, anchors = (blocked >> (BAR - HOME)).bit_count() / HOME, 0
        for point in range(BAR - HOME - 1, BAR):
            anchors += int(board[side + point] > 1.0)
        out.add(first, 2.0 * chance)
        out.add(first + 1, cost / 6.0)
        out.add(first + 2, 1.0 - escapes(rearmost(board, side), blocked))
        out.add(first + 3, longest_run(blocked) / 6.0)
        out.add(first + 4, closed)
        out.add(first + 5, closed * closed if on_bar else 0.0)
        out.add(first + 6, anchors / 2.0)
        out.add(first + 7, blots.bit_count() / 4.0)
