"""Singh and Bertsekas's linear value function."""

import math

import attrs
import numpy as np

from rlframe.api import (
    Approximator,
    Diverged,
    Floats,
    Observation,
    Task,
    add_scaled,
    dot,
    parameter,
    state,
)
from rlframe_approx import require_states
from rlframe_channels.grid import NETWORK, SETS, WORD, Grid, network_of


@attrs.define
class ChannelValues(Approximator):
    """A weighted sum of availability and packing features, for `afterstates`.

    V = bias + sum over cells c of w(c) free(c) + sum over cells c and channels k of w(c, k) uses(c, k)

    `free` counts a cell's free channels, and `uses` the calls on a channel within `radius` of a cell. Only the channels
    that have changed are looked at again.
    """

    example = "afterstates(channel_values())"
    example_env = "channel_allocation(rows = 3, columns = 3, channels = 7)"
    needs = (NETWORK,)

    radius: int = parameter(4, at_least=0, help="How far the packing features look.")
    availability: float = parameter(1.0, at_least=0, help="What a free channel adds to its feature.")
    packing: float = parameter(0.2, at_least=0, help="What a use adds to its feature.")
    bias: float = parameter(30.0, at_least=0, help="The level of the constant feature.")
    grid: Grid = state()
    # [cells, cells]: 1 where the one is within the radius of the other, and where it blocks the other.
    nearby: Floats = state()
    blocking: Floats = state()
    # The packing weights, a row of cells for each channel; the availability weights; and the bias.
    weights: Floats = state()
    # For each channel: its users when last seen, how many of them block and are near each cell, and its packing term.
    sets: Floats = state()
    blockers: Floats = state()
    uses: Floats = state()
    terms: Floats = state()
    free: Floats = state()
    scales: Floats = state()

    def check(self, task: Task) -> None:
        require_states(task)

    def size(self, task: Task) -> int:
        network = network_of(task)
        return network.cells * (network.channels + 1) + 1

    def memory(self, task: Task) -> int:
        return 24 * self.size(task) + 40 * network_of(task).cells ** 2

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        network = network_of(task)
        distances, shape = network.distances(), (network.channels, network.cells)
        self.nearby, self.blocking = (np.where(distances <= far, 1.0, 0.0) for far in (self.radius, network.reuse - 1))
        self.grid, self.weights = Grid.of(network), np.zeros(self.size(task))
        self.sets, self.terms = np.zeros(network.channels * network.words), np.zeros(network.channels)
        self.blockers, self.uses = np.zeros(shape), np.zeros(shape)
        self.free, self.scales = np.full(network.cells, 1.0 * network.channels), np.full(network.channels, self.packing)

    def row(self, index: int) -> Floats:
        return self.weights[index * self.grid.cells : (index + 1) * self.grid.cells]

    def weigh(self, channel: int) -> None:
        self.terms[channel] = dot(self.row(channel), self.uses[channel])

    def count_in(self, channel: int, user: int, change: float) -> None:
        blockers, blocked, free = self.blockers[channel], self.blocking[user], self.free
        if blockers.size == blocked.size == free.size:
            for cell in range(free.size):
                before = blockers[cell]
                blockers[cell] = after = before + change * blocked[cell]
                free[cell] += min(before, 1.0) - min(after, 1.0)
        add_scaled(self.uses[channel], change, self.nearby[user])

    def see(self, obs: Observation) -> None:
        """The counts are whole numbers, so they do not depend on the way that led to them."""
        sets, words = self.sets, self.grid.words
        for word in range(sets.size):
            if sets[word] != obs[SETS + word]:
                users = int(obs[SETS + word])
                changed, sets[word] = users ^ int(sets[word]), users
                while changed:
                    bit = changed & -changed
                    user = word % words * WORD + (bit - 1).bit_count()
                    self.count_in(word // words, user, 1.0 if users & bit else -1.0)
                    changed ^= bit
                self.weigh(word // words)

    def value(self, obs: Observation, action: int) -> float:
        self.see(obs)
        available = self.availability * dot(self.row(self.grid.channels), self.free)
        return float(self.bias * self.weights[-1] + available + dot(self.scales, self.terms))

    def move(self, obs: Observation, action: int, step: float) -> None:
        if not math.isfinite(step):
            raise Diverged
        self.see(obs)
        self.weights[-1] += step * self.bias
        add_scaled(self.row(self.grid.channels), step * self.availability, self.free)
        for channel in range(self.grid.channels):
            add_scaled(self.row(channel), step * self.packing, self.uses[channel])
            self.weigh(channel)
