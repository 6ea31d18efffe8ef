"""The board for people: squares have their standard numbers, and Black starts at the top."""

import re

import attrs

from rlframe.api import Floats, Game, Shape, Situation
from rlframe_checkers.board import SEAT, SQUARES, neighbour, parts_of

FILLS = "#2b2b2b", "#f7f3e8"


def as_black_sees(board: Floats) -> list[int]:
    pieces: list[int] = (-board[SQUARES - 1 :: -1] if board[SEAT] else board[:SQUARES]).astype(int).tolist()
    return pieces


def place(square: int) -> tuple[int, int]:
    """Its row from the top, and its column."""
    row = square // 4
    return row, 2 * (square % 4) + 1 - row % 2


def picture(board: Floats) -> list[Shape]:
    places = [(column + 0.5, 7.5 - row) for row, column in map(place, range(SQUARES))]
    shapes = [Shape.box(0, 0, 8, 8, "#eadfc4")]
    shapes += [Shape.box(x - 0.5, y - 0.5, x + 0.5, y + 0.5, "#5f8266") for x, y in places]
    for (x, y), piece in zip(places, as_black_sees(board), strict=True):
        if piece:
            shapes.append(Shape.disc(x, y, 0.4, FILLS[piece < 0]))
        if abs(piece) == 2:
            shapes.append(Shape([(x, y)], FILLS[piece > 0], 0.5, "K"))
    return shapes


def visited(situation: Situation, action: int) -> list[int]:
    """The standard numbers of the squares that a move starts and lands on."""
    path, hops, jumps, square = parts_of(action)
    found = [square]
    for hop in reversed(range(hops)):
        for _ in range(1 + jumps):
            square = neighbour(square, path >> 2 * hop & 3)
        found.append(square)
    return [SQUARES - square if situation.obs[SEAT] else square + 1 for square in found]


@attrs.frozen
class TerminalCheckers(Game):
    def board(self, situation: Situation) -> str:
        pieces, numbers = ([["  "] * 8 for _ in range(8)] for _ in range(2))
        for square, piece in enumerate(as_black_sees(situation.obs)):
            row, column = place(square)
            pieces[row][column], numbers[row][column] = f" {'Ww.bB'[piece + 2]}", f"{square + 1:2}"
        lines = [
            f"{' '.join(left)}      {' '.join(right)}".rstrip() for left, right in zip(pieces, numbers, strict=True)
        ]
        turn = f"{'White (w)' if situation.obs[SEAT] else 'Black (b)'} is to move; kings are capitals"
        return "\n".join(lines if situation.terminal else [*lines, "", turn])

    def notation(self, situation: Situation, action: int) -> str:
        return ("x" if parts_of(action)[2] else "-").join(map(str, visited(situation, action)))

    def meant(self, situation: Situation, typed: str) -> list[int]:
        """All of a move's squares, or its first and last."""
        named = [number.lstrip("0") for number in re.findall(r"\d+", typed)]
        paths = {
            action: list(map(str, visited(situation, action))) for action in situation.legal[: situation.n].tolist()
        }
        exact = [action for action, path in paths.items() if path == named]
        return exact or [action for action, path in paths.items() if [path[0], path[-1]] == named]
