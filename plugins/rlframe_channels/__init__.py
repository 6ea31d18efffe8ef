"""Dynamic channel allocation."""

from rlframe.api import Component, hookimpl
from rlframe_channels.baselines import Bdcl, RandomAssignment
from rlframe_channels.environment import ChannelAllocation
from rlframe_channels.values import ChannelValues

__all__ = ["Bdcl", "ChannelAllocation", "ChannelValues", "RandomAssignment"]


@hookimpl
def rlframe_components() -> list[type[Component]]:
    return [globals()[name] for name in __all__]
