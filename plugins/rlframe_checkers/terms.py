"""The terms of Samuel's scoring polynomial.

They are written for a passive side that moves up the numbers, and an active side that is to move.
"""

import attrs
import numpy as np

from rlframe.api import Features, Floats, Observation, Sparse, Task, state
from rlframe_checkers.board import (
    BOARD,
    CHECKERS,
    WAYS,
    captures,
    count,
    material,
    sets_of,
    squares,
    steps,
    toward,
    turned,
)

NAMES = (
    "ADV APEX BACK CENT KCENT CORN CRAMP DIA DIAV GUARD OREO DYKE EXPOS FORK GAP HOLE NODE POLE "
    "CNTR MOB DENY MOBIL EXCH THRET MOVE DEMO DEMMO DDEMO DDMM MODE1 MODE2 MODE3 MODE4 MOC1 MOC2 MOC3 MOC4"
).split()
ADV, APEX, BACK, CENT, KCENT, CORN, CRAMP, DIA, DIAV, GUARD, OREO, DYKE, EXPOS, FORK, GAP, HOLE, NODE, POLE = range(18)
CNTR, MOB, DENY, MOBIL, EXCH, THRET, MOVE, CONNECTIVES = range(18, 26)
# Each pair makes four binary terms, by whether a side leads in the one and in the other.
PAIRS = ((DENY, MOB), (MOBIL, DENY), (MOBIL, CNTR))

CENTRE, DOUBLE_CORNERS = squares((10, 11, 14, 15, 18, 19, 22, 23)), squares((1, 5, 28, 32))
ROWS_3_4, ROWS_5_6 = squares(range(9, 17)), squares(range(17, 25))
BRIDGE, TRIANGLE, APEXES = squares((1, 3)), squares((2, 3, 7)), squares((7, 26))
CRAMPING, SUPPORTS, CRAMPED = squares((13,)), squares((9, 14)), squares((17, 21, 22, 25))
SYSTEM = squares(number for number in range(1, 33) if (number - 1) % 8 < 4)
DIAGONALS = squares((1, 6, 10, 15, 19, 24, 28, 5, 9, 14, 18, 23, 27, 32))
ONE_OFF = steps(DIAGONALS, DIAGONALS, BOARD & ~DIAGONALS)
TWO_OFF = steps(ONE_OFF, ONE_OFF, BOARD & ~(DIAGONALS | ONE_OFF))


def three_or_more(bits: int) -> int:
    """The squares with at least three neighbours in a set."""
    a, b, c, d = bits << 4, bits << 5, bits >> 4, bits >> 5
    return a & b & (c | d) | c & d & (a | b)


def placement(passive: int, active: int, kings: int, out: Floats) -> None:
    men, no_active_king = passive & ~kings, not active & kings
    bridge, triangle = passive & BRIDGE == BRIDGE, passive & TRIANGLE == TRIANGLE
    weak = material(active, kings) <= min(6, material(passive, kings) - 1)
    out[ADV] = count(men & ROWS_5_6) - count(men & ROWS_3_4)
    out[APEX] = -1 if not kings and active & APEXES and not passive & APEXES else 0
    out[BACK] = 1 if no_active_king and bridge else 0
    out[CENT], out[KCENT] = count(men & CENTRE), count(passive & kings & CENTRE)
    out[CORN] = 1 if weak and steps(active & kings, active, DOUBLE_CORNERS & ~(passive | active)) else 0
    out[CRAMP] = 2 if passive & CRAMPING and passive & SUPPORTS and active & CRAMPED == CRAMPED else 0
    out[DIA] = count(passive & DIAGONALS)
    out[DIAV] = 1.5 * out[DIA] + count(passive & ONE_OFF) + 0.5 * count(passive & TWO_OFF)
    out[GUARD] = 1 if no_active_king and (bridge or triangle) else 0
    out[OREO] = 1 if triangle and not passive & kings else 0


def formation(passive: int, active: int, kings: int, out: Floats) -> None:
    empty = BOARD & ~(passive | active)
    dykes = exposed = gaps = 0
    for way in (4, 5):
        dykes += count(passive & passive << way & passive >> way)
        exposed |= empty << way & empty >> way
        below, above = passive << way, passive >> way
        gaps |= below & (above | ~(BOARD >> way)) | above & ~(BOARD << way)
    out[DYKE], out[EXPOS], out[GAP] = dykes, count(passive & exposed), count(empty & gaps)
    out[FORK] = count(empty & (passive & empty >> 4) >> 4 & (passive & empty >> 5) >> 5)
    out[FORK] += count(empty & (passive & empty << 4) << 4 & (passive & empty << 5) << 5)
    out[HOLE], out[NODE] = count(empty & three_or_more(passive)), count(passive & three_or_more(empty))
    out[POLE] = count(passive & ~kings & ~steps(passive | active, passive | active, BOARD))


def mobility(passive: int, active: int, kings: int, out: Floats) -> None:
    """Exchanges are followed for one jump by each side."""
    empty = BOARD & ~(passive | active)
    reached = denied = traded = threatening = 0
    for way in WAYS:
        targets = toward(active & kings if way > 0 else active, way) & empty
        reached |= targets
        while targets > 0:
            target = targets & -targets
            source, targets = toward(target, -way), targets ^ target
            others, vacant = active ^ source, empty ^ source ^ target
            if captures(target if source & kings else 0, target, passive, vacant):
                threatening |= target
            if landings := captures(passive, passive & kings, target, vacant):
                if captures(others & kings, others, landings, vacant | target):
                    traded |= target
                else:
                    denied |= target
    out[CNTR], out[MOB], out[DENY] = count(CENTRE & (active | reached)), count(reached), count(denied)
    out[MOBIL], out[EXCH], out[THRET] = out[MOB] - out[DENY], count(traded), count(threatening)


def measure(passive: int, active: int, kings: int, out: Floats) -> None:
    placement(passive, active, kings, out)
    formation(passive, active, kings, out)
    mobility(passive, active, kings, out)


@attrs.define
class SamuelTerms(Features):
    """Samuel's 25 distinct terms and 12 binary connectives, on an afterstate. Some details are reconstructed.

    Each is its value with the side that has just moved as passive, less its value with the sides exchanged.
    """

    example = "samuel_terms()"
    example_env = "checkers()"
    needs = (CHECKERS,)

    own: Floats = state()
    theirs: Floats = state()

    def size(self, task: Task) -> int:
        return len(NAMES)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.own, self.theirs = np.zeros(MOVE), np.zeros(MOVE)

    def encode(self, obs: Observation, out: Sparse) -> None:
        (passive, active, kings), own, theirs = sets_of(obs), self.own, self.theirs
        measure(passive, active, kings, own)
        measure(turned(active), turned(passive), turned(kings), theirs)
        for term in range(MOVE):
            if own[term] != theirs[term]:
                out.add(term, own[term] - theirs[term])
        # Only the side that is to move can have the move, so this term has no opposite.
        if material(passive, kings) == material(active, kings) < 12 and count((passive | active) & SYSTEM) % 2:
            out.add(MOVE, 1.0)
        for pair in range(len(PAIRS)):
            one, other = PAIRS[pair]
            first = CONNECTIVES + 4 * pair
            ours = 2 * int(own[one] <= theirs[one]) + int(own[other] <= theirs[other])
            others = 2 * int(theirs[one] <= own[one]) + int(theirs[other] <= own[other])
            if ours != others:
                out.add(first + ours, 1.0)
                out.add(first + others, -1.0)
