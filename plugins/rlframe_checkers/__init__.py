"""Checkers and Samuel's player."""

from rlframe.api import Component, hookimpl
from rlframe_checkers.game import Checkers
from rlframe_checkers.polynomial import ScoringPolynomial
from rlframe_checkers.rote import Rote
from rlframe_checkers.samuel import SamuelGeneralization, SamuelRote
from rlframe_checkers.terms import SamuelTerms

__all__ = ["Checkers", "Rote", "SamuelGeneralization", "SamuelRote", "SamuelTerms", "ScoringPolynomial"]


@hookimpl
def rlframe_components() -> list[type[Component]]:
    return [globals()[name] for name in __all__]
