"""Dynamic programming, and the measures that it makes exact."""

from rlframe.api import Component, hookimpl
from rlframe_dp.average_reward import AverageReward
from rlframe_dp.fitted import FittedValueIteration, LeastMse
from rlframe_dp.metrics import GreedyValue, Mse, RmsError
from rlframe_dp.real_time import RealTimeDp
from rlframe_dp.solvers import LinearProgramming, PolicyIteration, RootFinding
from rlframe_dp.sweeps import AsynchronousDp, ModifiedPolicyIteration, PolicyEvaluation, ValueIteration

__all__ = [
    "AsynchronousDp",
    "AverageReward",
    "FittedValueIteration",
    "GreedyValue",
    "LeastMse",
    "LinearProgramming",
    "ModifiedPolicyIteration",
    "Mse",
    "PolicyEvaluation",
    "PolicyIteration",
    "RealTimeDp",
    "RmsError",
    "RootFinding",
    "ValueIteration",
]


@hookimpl
def rlframe_components() -> list[type[Component]]:
    return [globals()[name] for name in __all__]
