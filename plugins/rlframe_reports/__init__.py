"""Figures, and metrics that suit any task."""

from rlframe.api import Component, hookimpl
from rlframe_reports.animation import Animation
from rlframe_reports.backup_diagram import BackupDiagram
from rlframe_reports.blackjack_map import BlackjackMap
from rlframe_reports.car_rental_map import CarRentalMap
from rlframe_reports.comparisons import HeatMap, PerformanceProfile, Sensitivity
from rlframe_reports.curve import LearningCurve
from rlframe_reports.state_value import StateValue
from rlframe_reports.surfaces import CostToGo, LearnedFunction
from rlframe_reports.trained import AgentFigure
from rlframe_reports.transition_graph import TransitionGraph
from rlframe_reports.value_map import ValueMap
from rlframe_reports.value_profile import ValueProfile

__all__ = [
    "AgentFigure",
    "Animation",
    "BackupDiagram",
    "BlackjackMap",
    "CarRentalMap",
    "CostToGo",
    "HeatMap",
    "LearnedFunction",
    "LearningCurve",
    "PerformanceProfile",
    "Sensitivity",
    "StateValue",
    "TransitionGraph",
    "ValueMap",
    "ValueProfile",
]


@hookimpl
def rlframe_components() -> list[type[Component]]:
    return [globals()[name] for name in __all__ if name != "AgentFigure"]
