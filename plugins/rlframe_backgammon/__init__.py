"""Backgammon and TD-Gammon."""

from rlframe.api import Component, hookimpl
from rlframe_backgammon.features import BackgammonFeatures, TesauroInputs
from rlframe_backgammon.game import Backgammon
from rlframe_backgammon.opponents import BackgammonHeuristic, Gnubg, Pubeval
from rlframe_backgammon.td_gammon import TdGammon
from rlframe_backgammon.tiers import Tiers

__all__ = [
    "Backgammon",
    "BackgammonFeatures",
    "BackgammonHeuristic",
    "Gnubg",
    "Pubeval",
    "TdGammon",
    "TesauroInputs",
    "Tiers",
]


@hookimpl
def rlframe_components() -> list[type[Component]]:
    return [globals()[name] for name in __all__]
