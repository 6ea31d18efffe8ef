"""The board as a picture. The first seat is White, whose home is at the bottom right."""

from rlframe.api import Floats, Shape
from rlframe_backgammon.board import BAR, CHECKERS, DICE, OPPONENT, SEAT

HEIGHT, BAR_X, TRAY_X, STACK = 11.6, 6.5, 13.8, 5
FILLS = "#f7f3e8", "#2b2b2b"


def column(point: int) -> tuple[float, bool]:
    """The x of one of White's points, and whether it is at the top."""
    place = point - 12 if point >= 12 else 11 - point
    return place + (1.5 if place >= 6 else 0.5), point >= 12


def stack(x: float, y: float, rise: float, count: int, seat: int, most: int = STACK) -> list[Shape]:
    shapes = []
    for level in range(min(count, most)):
        shapes += [Shape.disc(x, y + rise * level, 0.47, FILLS[1]), Shape.disc(x, y + rise * level, 0.42, FILLS[seat])]
    if count > most:
        shapes.append(Shape([(x, y + rise * (most - 1))], FILLS[1 - seat], 0.6, str(count)))
    return shapes


def scenery() -> list[Shape]:
    shapes = [Shape.box(-0.2, -0.2, 14.5, HEIGHT + 0.2, "#7a5230")]
    shapes += [Shape.box(left, 0, left + 6, HEIGHT, "#e3c99a") for left in (0, 7)]
    for point in range(BAR):
        x, top = column(point)
        base, tip = (HEIGHT, HEIGHT - 4.8) if top else (0, 4.8)
        shapes.append(Shape([(x - 0.5, base), (x + 0.5, base), (x, tip)], "#b5533c" if point % 2 else "#5f8266"))
    return shapes


def picture(board: Floats) -> list[Shape]:
    shapes, mover = scenery(), int(board[SEAT])
    for seat, side in ((mover, board[:OPPONENT]), (1 - mover, board[OPPONENT:DICE])):
        for point, count in enumerate(side[:BAR].astype(int).tolist()):
            x, top = column(23 - point if seat else point)
            shapes += stack(x, HEIGHT - 0.5 if top else 0.5, -0.95 if top else 0.95, count, seat)
        shapes += stack(BAR_X, HEIGHT / 2 + (-1 if seat else 1), 0, int(side[BAR]), seat, 1)
        shapes += stack(TRAY_X, HEIGHT - 0.5 if seat else 0.5, 0, CHECKERS - int(side.sum()), seat, 1)
    for x, die in enumerate(board[DICE:SEAT].tolist(), 2 if mover else 9):
        if die:
            shapes.append(Shape.box(x + 0.05, HEIGHT / 2 - 0.45, x + 0.95, HEIGHT / 2 + 0.45, FILLS[mover]))
            shapes.append(Shape([(x + 0.5, HEIGHT / 2)], FILLS[1 - mover], 0.7, f"{die:.0f}"))
    return shapes
