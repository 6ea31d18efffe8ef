"""Elevator dispatching."""

from rlframe.api import Component, hookimpl
from rlframe_elevator.dispatchers import Dlb, Huff, Lqf, NearestCar, Sector
from rlframe_elevator.environment import Elevator
from rlframe_elevator.features import ElevatorInputs, ElevatorStates
from rlframe_elevator.space_time import SpaceTime

__all__ = ["Dlb", "Elevator", "ElevatorInputs", "ElevatorStates", "Huff", "Lqf", "NearestCar", "Sector", "SpaceTime"]


@hookimpl
def rlframe_components() -> list[type[Component]]:
    return [globals()[name] for name in __all__]
