"""The cells, and what an agent sees of them.

An observation holds the event, its cell and the channel of a call that has ended; and then for each channel, the set of
cells that use it, as words of 52 bits, which a float holds exactly. An afterstate has no event.
"""

import attrs
import numpy as np

from rlframe.api import Box, Capability, Ints, Observation, Task

ARRIVAL, DEPARTURE, NO_EVENT = range(3)
EVENT, CELL, ENDED, SETS = range(4)
WORD = 52


@attrs.frozen(cache_hash=True)
class Network(Capability):
    """It also tells other components the shape of the grid: a rhombus of hexagons."""

    rows: int = 0
    columns: int = 0
    channels: int = 0
    reuse: int = 0

    def distances(self) -> Ints:
        down, across = (np.subtract.outer(axis, axis) for axis in np.divmod(np.arange(self.cells), self.columns))
        return np.asarray((abs(down) + abs(across) + abs(down + across)) // 2)

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def words(self) -> int:
        return -(-self.cells // WORD)

    def within(self, distance: int) -> Ints:
        """[cells, words]: the set of the cells so near each."""
        near = np.pad(self.distances() <= distance, ((0, 0), (0, -self.cells % WORD)))
        return np.asarray(near.reshape(self.cells, -1, WORD) @ (1 << np.arange(WORD)))

    def groups(self) -> Ints:
        """For each cell, a group. Its cells are far enough apart to share channels, and there are as few as can be."""
        row, column = np.divmod(np.arange(self.cells), self.columns)
        if min(self.rows, self.columns) == 1:
            return np.asarray((row + column) % self.reuse)
        i, j = (self.reuse + 1) // 2, self.reuse // 2
        size = i * i + i * j + j * j
        cosets = ((i + j) * row + j * column) % size * size + (i * column - j * row) % size
        return np.asarray(np.unique(cosets, return_inverse=True)[1])

    def space(self) -> Box:
        high = [NO_EVENT, self.cells - 1, self.channels - 1, *[2**WORD - 1] * self.channels * self.words]
        return Box(np.zeros(len(high)), high)


NETWORK = Capability("a cellular network")


@attrs.frozen(eq=False)
class Grid:
    """`group` is each cell's under fixed assignment, and `home` each channel's."""

    cells: int
    channels: int
    words: int
    interfering: Ints
    group: Ints
    home: Ints

    @classmethod
    def of(cls, network: Network) -> "Grid":
        group = network.groups()
        home = np.arange(network.channels) * (group.max() + 1) // network.channels
        return cls(network.cells, network.channels, network.words, network.within(network.reuse - 1), group, home)

    def is_free(self, obs: Observation, channel: int, cell: int) -> bool:
        for word in range(self.words):
            if int(obs[SETS + channel * self.words + word]) & self.interfering[cell, word]:
                return False
        return True

    def uses(self, obs: Observation, channel: int, cell: int) -> bool:
        return bool(int(obs[SETS + channel * self.words + cell // WORD]) >> cell % WORD & 1)

    def switch(self, obs: Observation, channel: int, cell: int) -> None:
        at = SETS + channel * self.words + cell // WORD
        obs[at] = int(obs[at]) ^ 1 << cell % WORD

    def owns(self, channel: int, cell: int) -> bool:
        return bool(self.home[channel] == self.group[cell])


def network_of(task: Task) -> Network:
    return next(capability for capability in task.provides if isinstance(capability, Network))
