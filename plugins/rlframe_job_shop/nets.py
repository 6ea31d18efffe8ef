"""Zhang and Dietterich's two networks."""

import math

import attrs
import numpy as np

from rlframe.api import (
    Approximator,
    Clock,
    Discrete,
    Diverged,
    Features,
    Floats,
    Observation,
    ParameterError,
    Rate,
    Task,
    add_scaled,
    dot,
    parameter,
    state,
)
from rlframe_approx import Mlp, require_states
from rlframe_job_shop.features import Kernels
from rlframe_job_shop.layout import RDF, SCHEDULES, SMALL_SHOP


@attrs.define
class FeatureNet(Approximator):
    """A net on summaries of a schedule, for `afterstates`. Its outputs y code the change in RDF that is still to come.

    V(s) = -RDF(s) + sum over k of c_k y_k / sum over k of y_k

    Output k stands for a Gaussian range around c_k. A step teaches the outputs the pattern of the value that it leads
    to, by backpropagating their cross-entropy.
    """

    example = "afterstates(feature_net(hidden = 4))"
    example_env = SMALL_SHOP
    needs = (SCHEDULES,)

    hidden: int = parameter(40, at_least=1, at_most=10_000, help="The sigmoid hidden units.")
    features: Features = parameter("schedule_features()", help="The inputs.")
    outputs: int = parameter(8, at_least=2, at_most=1000, help="The sigmoid outputs.")
    low: float = parameter(-0.9, help="The first centre c.")
    high: float = parameter(0.5, help="The last centre.")
    rate: Rate = parameter(0.02, above=0, at_most=1, help="The step size of backpropagation.")
    net: Mlp = state()
    centres: Floats = state()
    change: Floats = state()
    clock: Clock = state()

    def check(self, task: Task) -> None:
        require_states(task)
        if self.low >= self.high:
            raise ParameterError("low", "`low` must be below `high`")

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.net = Mlp(hidden=self.hidden, features=self.features, output="sigmoid")
        self.net.setup(task.replace(actions=Discrete(self.outputs)), rng)
        self.centres, self.change = np.linspace(self.low, self.high, self.outputs), np.zeros(self.net.weights.size)
        self.clock = task.clock

    def value(self, obs: Observation, action: int) -> float:
        self.net.see(obs)
        levels, total = self.net.forward(self.net.weights[0]), 0.0
        for level in levels:
            total += level
        return float(dot(self.centres, levels) / total - obs[RDF])

    def move(self, obs: Observation, action: int, step: float) -> None:
        net, target = self.net, self.value(obs, action) + obs[RDF] + step
        if not math.isfinite(target):
            raise Diverged
        target, width = min(max(target, self.low), self.high), self.centres[1] - self.centres[0]
        rate = self.rate.at(self.clock, 1)
        for output in range(self.outputs):
            distance = (self.centres[output] - target) / width
            net.slopes[1, output] = rate * (math.exp(-distance * distance) - net.outputs[1, output])
        self.change.fill(0.0)
        net.propagate(net.weights[0], self.change)
        self.teach_inputs()
        add_scaled(net.weights[0], 1.0, self.change)

    def teach_inputs(self) -> None:
        """For inputs that have weights of their own."""


@attrs.define
class TimeDelayNet(FeatureNet):
    """As `feature_net`, but it learns its own summaries. With the defaults it has 1,123 weights.

    The schedule is cut into blocks in which nothing changes. Five shared kernels read twelve inputs of each block, and
    their means over each third of the time go to the hidden layer, with the RDF and the first schedule's utilisation.
    """

    example = "afterstates(time_delay_net(hidden = 4))"

    features: Kernels = state()
    wanted: Floats = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.features = Kernels()
        self.features.setup(task, rng)
        self.wanted = np.zeros(self.features.size(task))
        super().setup(task, rng)

    def teach_inputs(self) -> None:
        net = self.net
        for i in range(self.wanted.size):
            self.wanted[i] = dot(net.row(net.weights[0], 0, i), net.slopes[0, : self.hidden])
        self.features.learn(self.wanted)
