"""The classical ways to choose a channel."""

import attrs
import numpy as np

from rlframe.api import Approximator, Ints, Policy, Situation, Task, pick, state
from rlframe_channels.grid import ARRIVAL, CELL, ENDED, EVENT, NETWORK, Grid, network_of


@attrs.define
class RandomAssignment(Policy):
    """Takes any free channel, and moves no call. With `borrowing = false` in the task, this is fixed assignment."""

    example = "random_assignment()"
    example_env = "channel_allocation(rows = 3, columns = 3, channels = 7)"
    needs = (NETWORK,)

    rng: np.random.Generator = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.rng = rng

    def choose(self, values: Approximator, situation: Situation) -> int:
        if situation.obs[EVENT] == ARRIVAL:
            return int(situation.legal[pick(self.rng, situation.n)])
        return int(situation.obs[ENDED])


@attrs.define
class Bdcl(Policy):
    """Borrowing with directional channel locking.

    It takes the cell's lowest free channel, or else borrows the highest free one of the group that has the most free.
    When a call ends, it gives back the lowest borrowed channel, or else frees the highest of its own.
    """

    example = "bdcl()"
    example_env = "channel_allocation(rows = 3, columns = 3, channels = 7)"
    needs = (NETWORK,)

    grid: Grid = state()
    offers: Ints = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.grid = Grid.of(network_of(task))
        self.offers = np.zeros(self.grid.group.max() + 1, np.int64)

    def choose(self, values: Approximator, situation: Situation) -> int:
        grid, legal, cell = self.grid, situation.legal[: situation.n], int(situation.obs[CELL])
        arrives = situation.obs[EVENT] == ARRIVAL
        for channel in legal:
            if grid.owns(channel, cell) == arrives:
                return int(channel)
        if not arrives:
            return int(legal[-1])
        self.offers.fill(0)
        chosen = legal[0]
        for channel in legal:
            self.offers[grid.home[channel]] += 1
            if self.offers[grid.home[channel]] >= self.offers[grid.home[chosen]]:
                chosen = channel
        return int(chosen)
