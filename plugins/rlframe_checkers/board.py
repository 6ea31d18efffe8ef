"""The board as an observation, and as sets of squares.

An observation is seen by the side that is to move or, in an afterstate, has just moved, turned so that it starts on
squares 1 to 12. It holds each square: 1 for that side's man, 2 for its king, and minus those for the opponent's. Then
come the plies since a capture or a man's move, and the side's seat.

A set has a bit for each square, and a gap after every eighth, as in Samuel's program. A step is then always a shift
by 4 or 5, and a step off the side falls into a gap.
"""

from collections.abc import Iterable

import numpy as np

from rlframe.api import Capability, Floats

CHECKERS = Capability("a checkers board")
SQUARES, IDLE, SEAT = 32, 32, 33
# Men have only the first two.
WAYS = (4, 5, -4, -5)
BITS = np.array([square + square // 8 for square in range(SQUARES)])
REVERSED = np.array([int(f"{bits:09b}"[::-1], 2) for bits in range(512)])


def squares(numbers: Iterable[int]) -> int:
    """The set of some squares, by their standard numbers from 1 to 32."""
    return sum(1 << int(BITS[number - 1]) for number in numbers)


BOARD = squares(range(1, 33))


def toward(bits: int, way: int) -> int:
    """The squares one step on."""
    return (bits << way if way > 0 else bits >> -way) & BOARD


def count(bits: int) -> int:
    return bits.bit_count()


def sets_of(board: Floats) -> tuple[int, int, int]:
    """Our pieces, the opponent's, and the kings of both."""
    own = other = kings = 0
    for square in range(SQUARES):
        piece, bit = board[square], square + square // 8
        own |= int(piece > 0.0) << bit
        other |= int(piece < 0.0) << bit
        kings |= int(abs(piece) > 1.0) << bit
    return own, other, kings


def turned(bits: int) -> int:
    """A set as the opponent sees it."""
    return int(
        REVERSED[bits & 511] << 26
        | REVERSED[bits >> 9 & 511] << 17
        | REVERSED[bits >> 18 & 511] << 8
        | REVERSED[bits >> 27] >> 1
    )


def steps(up: int, down: int, empty: int) -> int:
    """Where pieces can step to, given those that can move up the numbers and those that can move down."""
    return (up << 4 | up << 5 | down >> 4 | down >> 5) & empty


def captures(up: int, down: int, targets: int, empty: int) -> int:
    """Where they can land by jumping one of the targets."""
    rising = (up << 4 & targets) << 4 | (up << 5 & targets) << 5
    return (rising | (down >> 4 & targets) >> 4 | (down >> 5 & targets) >> 5) & empty


def material(pieces: int, kings: int) -> int:
    """A man counts 2 and a king 3."""
    return 2 * count(pieces) + count(pieces & kings)


# An action is a path, whether it jumps, and its first square. A path is a 1 and then two bits for each hop's way.
ACTIONS = 2 * 4**9 * 2 * SQUARES


def action_of(path: int, jumps: int, square: int) -> int:
    return (2 * path + jumps) * SQUARES + square


def parts_of(action: int) -> tuple[int, int, int, int]:
    """The path, its hops, whether it jumps, and its first square."""
    path, hops = action // (2 * SQUARES), 0
    while path >> 2 * hops > 1:
        hops += 1
    return path, hops, action // SQUARES % 2, action % SQUARES


def neighbour(square: int, way: int) -> int:
    bit = square + square // 8 + WAYS[way]
    return bit - bit // 9
