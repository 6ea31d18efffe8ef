"""A multilayer perceptron, trained by backpropagation."""

import itertools
import math
from typing import Literal

import attrs
import numpy as np

from rlframe.api import (
    TRACES,
    WEIGHTS,
    Approximator,
    Diverged,
    Features,
    Floats,
    Ints,
    Observation,
    Situation,
    Sparse,
    Task,
    Trace,
    add_rows,
    add_scaled,
    dot,
    parameter,
    state,
)


def sigmoid(x: float) -> float:
    return 1.0 / (1.0 + math.exp(min(-x, 700.0)))


def tanh(x: float) -> float:
    return 2.0 * sigmoid(2.0 * x) - 1.0


@attrs.define
class Mlp(Approximator):
    """A neural network with fully connected layers.

    h = activation(W h_before + b) in each hidden layer,  and Q(s, a) = output(W_a h + b_a)

    Hidden weights start uniform within sqrt(3 / inputs), or sqrt(6 / inputs) for ReLU, and the rest at 0.
    """

    example = 'mlp(hidden = [32, 32], activation = "relu")'
    provides = (TRACES, WEIGHTS)

    hidden: int | list[int] = parameter(32, at_least=1, help="The units in the hidden layer, or in each of several.")
    activation: Literal["sigmoid", "tanh", "relu"] = parameter("sigmoid", help="The hidden units' function.")
    nets: Literal["shared", "per_action"] = parameter(
        "shared", help="One net with an output for each action, or a net for each action."
    )
    features: Features = parameter("inputs()", help="The net's inputs.")
    initial: float = parameter(0.0, help="The outputs' first bias: if they are linear, every value before learning.")
    output: Literal["linear", "sigmoid", "tanh"] = parameter("linear", help="The output units' function.")
    max_step: float | None = parameter(
        None,
        above=0,
        help="Limits alpha times the error in a one-step update, so that a rare huge one cannot wreck it.",
    )
    # [nets, weights]. Layer k is a row of weights for each unit before it, and then its biases, from `starts[k]` on.
    weights: Floats = state()
    starts: Ints = state()
    widths: Ints = state()
    x: Sparse = state()
    # [layers, units]: each unit's output, and the derivative of the value by its summed input.
    outputs: Floats = state()
    slopes: Floats = state()

    def layers(self, task: Task) -> list[int]:
        hidden = self.hidden if isinstance(self.hidden, list) else [self.hidden]
        return [self.features.size(task), *hidden, task.actions.n if self.nets == "shared" else 1]

    def size(self, task: Task) -> int:
        one = sum((before + 1) * after for before, after in itertools.pairwise(self.layers(task)))
        return one * (1 if self.nets == "shared" else task.actions.n)

    def memory(self, task: Task) -> int:
        return 8 * self.size(task)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        layers, nets = self.layers(task), 1 if self.nets == "shared" else task.actions.n
        blocks = [np.zeros((nets, before + 1, after)) for before, after in itertools.pairwise(layers)]
        for block, inputs in zip(blocks[:-1], [self.features.max_active(task), *layers[1:]], strict=False):
            limit = math.sqrt((6 if self.activation == "relu" else 3) / inputs)
            block[:] = rng.uniform(-limit, limit, block.shape)
        blocks[-1][:, -1] = self.initial
        self.weights = np.concatenate([block.reshape(nets, -1) for block in blocks], axis=1)
        self.starts, self.widths = np.cumsum([0, *(block[0].size for block in blocks)]), np.array(layers[1:])
        self.x = Sparse.of(self.features.max_active(task))
        self.outputs, self.slopes = np.zeros((2, len(blocks), max(layers[1:])))

    def row(self, net: Floats, layer: int, unit: int) -> Floats:
        """The weights from a unit before a layer, or its biases for the unit -1."""
        width = self.widths[layer]
        start = self.starts[layer] + unit * width if unit >= 0 else self.starts[layer + 1] - width
        return net[start : start + width]

    def see(self, obs: Observation) -> None:
        self.x.clear()
        self.features.encode(obs, self.x)

    def forward(self, net: Floats) -> Floats:
        x, last = self.x, self.widths.size - 1
        for layer in range(last + 1):
            sums, biases = self.outputs[layer, : self.widths[layer]], self.row(net, layer, -1)
            for unit in range(sums.size):
                sums[unit] = biases[unit]
            rows = net[self.starts[layer] : self.starts[layer + 1] - sums.size]
            if layer:
                add_rows(sums, rows, self.outputs[layer - 1, : self.widths[layer - 1]], None)
            else:
                add_rows(sums, rows, x.levels[: x.n], x.indices[: x.n])
            if layer < last:
                for unit in range(sums.size):
                    sums[unit] = self.activate(sums[unit])
            elif self.output != "linear":
                for unit in range(sums.size):
                    sums[unit] = sigmoid(sums[unit]) if self.output == "sigmoid" else tanh(sums[unit])
        return self.outputs[last, : self.widths[last]]

    def activate(self, total: float) -> float:
        if self.activation == "relu":
            return 0.0 if total < 0.0 else total
        return sigmoid(total) if self.activation == "sigmoid" else tanh(total)

    def derivative(self, output: float) -> float:
        if self.activation == "relu":
            return 1.0 if output > 0.0 else 0.0
        return output * (1.0 - output) if self.activation == "sigmoid" else 1.0 - output * output

    def backward(self, net: Floats, output: int, target: Floats, amount: float) -> None:
        """After `forward`: target += amount times the gradient of an output. The target may be the net itself."""
        last = self.widths.size - 1
        if self.output != "linear":
            level = self.outputs[last, output]
            amount *= level * (1.0 - level) if self.output == "sigmoid" else 1.0 - level * level
        for unit in range(self.widths[last]):
            self.slopes[last, unit] = amount if unit == output else 0.0
        self.propagate(net, target)

    def propagate(self, net: Floats, target: Floats) -> None:
        """Carry the last layer's `slopes` back."""
        x = self.x
        for layer in range(self.widths.size - 1, -1, -1):
            slopes = self.slopes[layer, : self.widths[layer]]
            add_scaled(self.row(target, layer, -1), 1.0, slopes)
            for i in range(self.widths[layer - 1] if layer else x.n):
                unit, level = (i, self.outputs[layer - 1, i]) if layer else (x.indices[i], x.levels[i])
                if layer:
                    gain = self.derivative(level)
                    self.slopes[layer - 1, unit] = gain * dot(self.row(net, layer, unit), slopes) if gain else 0.0
                if level != 0.0:
                    add_scaled(self.row(target, layer, unit), level, slopes)

    def value(self, obs: Observation, action: int) -> float:
        self.see(obs)
        if self.nets == "shared":
            return float(self.forward(self.weights[0])[action])
        return float(self.forward(self.weights[action])[0])

    def values(self, situation: Situation, out: Floats) -> None:
        if self.nets == "shared":
            self.see(situation.obs)
            outputs = self.forward(self.weights[0])
            for i in range(situation.n):
                out[i] = outputs[situation.legal[i]]
        else:
            super().values(situation, out)

    def add_gradient(self, obs: Observation, action: int, target: Floats, amount: float) -> None:
        """`target` has the shape of the weights."""
        if not math.isfinite(amount * self.value(obs, action)):
            raise Diverged
        net, output = (0, action) if self.nets == "shared" else (action, 0)
        self.backward(self.weights[net], output, target[net], amount)

    def move(self, obs: Observation, action: int, step: float) -> None:
        if self.max_step is not None and math.isfinite(step):
            step = min(max(step, -self.max_step), self.max_step)
        self.add_gradient(obs, action, self.weights, step)

    def flat_weights(self) -> Floats:
        return self.weights.reshape(-1)

    def trace(self) -> Trace:
        return DenseTrace(self, np.zeros_like(self.weights))


@attrs.define
class DenseTrace(Trace):
    """e = `scale` times `levels`"""

    net: Mlp
    levels: Floats
    scale: float = 1.0

    def decay(self, factor: float) -> None:
        self.scale *= factor
        if not 1e-6 < abs(self.scale) < 1e6:
            for row in range(len(self.levels)):
                levels = self.levels[row]
                for i in range(levels.size):
                    # Subnormal numbers would slow every later step down.
                    levels[i] = 0.0 if abs(self.scale * levels[i]) < 1e-100 else self.scale * levels[i]
            self.scale = 1.0

    def accumulate(self, obs: Observation, action: int, amount: float) -> None:
        self.net.add_gradient(obs, action, self.levels, amount / self.scale)

    def move(self, step: float) -> None:
        if not math.isfinite(step):
            raise Diverged
        for row in range(len(self.levels)):
            add_scaled(self.net.weights[row], step * self.scale, self.levels[row])
