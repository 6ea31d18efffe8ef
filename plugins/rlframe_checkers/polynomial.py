"""Samuel's scoring polynomial."""

import math

import attrs

from rlframe.api import WEIGHTS, Approximator, Capability, Observation, Wrapper, parameter
from rlframe_checkers.board import CHECKERS, material, sets_of

ALL_MATERIAL = 48


@attrs.define
class ScoringPolynomial(Wrapper):
    """Piece advantage with a fixed weight, plus terms that are learned. `values = zeros()` leaves the advantage alone.

    V(s) = tanh(piece_weight lead (2 - material / 48) + values(s))

    A man counts 2 and a king 3, and the bracket favours trades when ahead. tanh keeps every score below a win.
    """

    example = "afterstates(scoring_polynomial(linear(samuel_terms())))"
    example_env = "checkers()"
    needs = (CHECKERS,)

    inner: Approximator = parameter("linear(samuel_terms())", name="values", help="The terms that are learned.")
    piece_weight: float = parameter(0.1, at_least=0, help="The weight of the piece advantage.")

    def capabilities(self) -> frozenset[Capability]:
        return self.inner.capabilities() & {WEIGHTS}

    def value(self, obs: Observation, action: int) -> float:
        own, other, kings = sets_of(obs)
        ours, theirs = material(own, kings), material(other, kings)
        advantage = (ours - theirs) * (2.0 - (ours + theirs) / ALL_MATERIAL)
        return math.tanh(self.piece_weight * advantage + self.inner.value(obs, action))

    def move(self, obs: Observation, action: int, step: float) -> None:
        score = self.value(obs, action)
        self.inner.move(obs, action, step * (1.0 - score * score))
