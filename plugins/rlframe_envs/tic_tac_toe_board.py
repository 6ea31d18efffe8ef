"""Tic-tac-toe for people. A board is a label such as "x../.o./..."."""

import re

import attrs

from rlframe.api import Discrete, Game, Shape, Situation


def picture(board: str) -> list[Shape]:
    shapes = [Shape(line, "#999999", 0.04) for at in (1, 2) for line in ([(at, 0), (at, 3)], [(0, at), (3, at)])]
    for cell, mark in enumerate(board.replace("/", "")):
        if mark != ".":
            shapes.append(
                Shape([(cell % 3 + 0.5, 2.5 - cell // 3)], "#0072b2" if mark == "x" else "#d55e00", 0.8, mark)
            )
    return shapes


@attrs.frozen
class TerminalTicTacToe(Game):
    boards: Discrete = attrs.field(kw_only=True)

    def board(self, situation: Situation) -> str:
        rows = str(self.boards.label(situation.obs[0])).split("/")
        lines = ["   a b c", *(f"{number}  {' '.join(row)}" for number, row in enumerate(rows, 1))]
        return "\n".join(lines if situation.terminal else [*lines, "", f"{'xo'[situation.seat]} is to move"])

    def notation(self, situation: Situation, action: int) -> str:
        return f"{'abc'[action % 3]}{action // 3 + 1}"

    def meant(self, situation: Situation, typed: str) -> list[int]:
        """The letter and the number may come in either order."""
        return super().meant(situation, "".join(sorted(re.findall(r"\w", typed.lower()), reverse=True)))
