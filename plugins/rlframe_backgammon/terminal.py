"""Backgammon as text. Points are numbered from 1 to 24, as the side that is to move sees them."""

import itertools
import re
from collections import Counter

import attrs

from rlframe.api import Game, Situation
from rlframe_backgammon.board import BAR, CHECKERS, DICE, OPPONENT, SEAT, facing, steps_of, take_step

NAMES = {BAR: "bar", -1: "off"} | {point: str(point + 1) for point in range(BAR)}
POINTS = {name: point for point, name in NAMES.items()} | {"25": BAR, "0": -1}
# One checker's path, such as 24/18*/13, which may be taken several times, as in 8/5(2).
PATH = re.compile(r"(\w+\*?(?:[/-]\w+\*?)+)(?:\(([1-4])\))?")


def net_change(hops: list[tuple[int, int]]) -> tuple[Counter[int], Counter[int]]:
    left, reached = Counter(source for source, _ in hops), Counter(target for _, target in hops)
    return left - reached, reached - left


def hops_of(situation: Situation, action: int) -> list[tuple[int, int, bool]]:
    board = situation.obs.copy()
    return [(source, max(source - die, -1), take_step(board, source, die)) for source, die in steps_of(action)]


@attrs.frozen
class TerminalBackgammon(Game):
    def board(self, situation: Situation) -> str:
        board = situation.obs.astype(int).tolist()
        own, other = "XO" if board[SEAT] else "OX"

        def count(point: int) -> str:
            theirs = board[facing(point)]
            return f"{board[point]}{own}" if board[point] else f"{theirs}{other}" if theirs else "."

        def row(cells: list[str]) -> str:
            return " |".join("".join(f"{cell:>4}" for cell in half) for half in (cells[:6], cells[6:]))

        top, bottom = range(12, 24), range(11, -1, -1)
        lines = [row([NAMES[point] for point in top]), row([count(point) for point in top]), ""]
        lines += [row([count(point) for point in bottom]), row([NAMES[point] for point in bottom]), ""]
        for mark, side in ((own, board[:OPPONENT]), (other, board[OPPONENT:DICE])):
            lines.append(f"{mark}: {side[BAR]} on the bar, {CHECKERS - sum(side)} off")
        if not situation.terminal:
            lines.append(f"{own} has rolled {board[DICE]}-{board[DICE + 1]}, and moves down the numbers")
        return "\n".join(lines)

    def notation(self, situation: Situation, action: int) -> str:
        hops = (f"{NAMES[source]}/{NAMES[target]}{'*' * hit}" for source, target, hit in hops_of(situation, action))
        return f"{' '.join(hops) or 'pass'} with {situation.obs[DICE]:.0f}-{situation.obs[DICE + 1]:.0f}"

    def meant(self, situation: Situation, typed: str) -> list[int]:
        """The steps may come in any order, and one checker's may be joined. A blot is hit if the move lands on it."""
        hops: list[tuple[int, int]] = []
        for word in typed.lower().partition("with")[0].replace(",", " ").split():
            match = PATH.fullmatch(word)
            names = re.findall(r"\w+", match[1]) if match else []
            if not match or not POINTS.keys() >= set(names):
                return []
            hops += list(itertools.pairwise(POINTS[name] for name in names)) * int(match[2] or 1)
        blots = {target for _, target in hops if 0 <= target < BAR and situation.obs[facing(target)] == 1}
        alike = {}
        for action in situation.legal[: situation.n].tolist():
            steps = hops_of(situation, action)
            if net_change([step[:2] for step in steps]) == net_change(hops):
                alike[action] = {target for _, target, hit in steps if hit}
        return [action for action, hits in alike.items() if hits == blots] or list(alike)
