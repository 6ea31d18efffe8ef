"""Exploration policies, and the schedules of their rates."""

from rlframe.api import Component, hookimpl
from rlframe_policies.alpha_beta import AlphaBeta
from rlframe_policies.fixed import Fixed, Uniform
from rlframe_policies.greedy import EpsilonGreedy, Greedy, SampledGreedy, Softmax
from rlframe_policies.lookahead import Lookahead
from rlframe_policies.schedules import (
    Constant,
    ExponentialDecay,
    InverseTime,
    LinearDecay,
    PolynomialDecay,
    SampleAverage,
)

__all__ = [
    "AlphaBeta",
    "Constant",
    "EpsilonGreedy",
    "ExponentialDecay",
    "Fixed",
    "Greedy",
    "InverseTime",
    "LinearDecay",
    "Lookahead",
    "PolynomialDecay",
    "SampleAverage",
    "SampledGreedy",
    "Softmax",
    "Uniform",
]


@hookimpl
def rlframe_components() -> list[type[Component]]:
    policies: list[type[Component]] = [
        AlphaBeta,
        EpsilonGreedy,
        Fixed,
        Greedy,
        Lookahead,
        SampledGreedy,
        Softmax,
        Uniform,
    ]
    return [*policies, Constant, ExponentialDecay, InverseTime, LinearDecay, PolynomialDecay, SampleAverage]
