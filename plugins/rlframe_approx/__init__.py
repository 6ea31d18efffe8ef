"""Approximators."""

from rlframe.api import Component, hookimpl
from rlframe_approx.afterstates import Afterstates, require_states
from rlframe_approx.averagers import LocallyWeighted, NearestNeighbour
from rlframe_approx.gauss import solve
from rlframe_approx.linear import Linear
from rlframe_approx.mlp import Mlp, sigmoid
from rlframe_approx.prior import Prior
from rlframe_approx.table import Table, Zeros

__all__ = [
    "Afterstates",
    "Linear",
    "LocallyWeighted",
    "Mlp",
    "NearestNeighbour",
    "Prior",
    "Table",
    "Zeros",
    "require_states",
    "sigmoid",
    "solve",
]


@hookimpl
def rlframe_components() -> list[type[Component]]:
    return [Afterstates, Linear, LocallyWeighted, Mlp, NearestNeighbour, Prior, Table, Zeros]
