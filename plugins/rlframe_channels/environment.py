"""Calls that come and go."""

import math

import attrs
import numpy as np

from rlframe.api import (
    Afterstate,
    Discrete,
    Environment,
    Floats,
    Ints,
    Observation,
    ParameterError,
    Rules,
    Signal,
    Situation,
    Task,
    copy_into,
    parameter,
    pick,
    sample,
    state,
)
from rlframe_channels.grid import ARRIVAL, CELL, DEPARTURE, ENDED, EVENT, NETWORK, NO_EVENT, SETS, Grid, Network

MAX_CELLS, NO_CELL = 2_500, -1


@attrs.define
class ChannelRules(Rules):
    grid: Grid

    def after(self, obs: Observation, action: int, out: Afterstate) -> float:
        for i in range(SETS, obs.size):
            out.obs[i] = obs[i]
        out.obs[EVENT], out.obs[CELL], out.obs[ENDED] = NO_EVENT, 0.0, 0.0
        self.grid.switch(out.obs, action, int(obs[CELL]))
        return 0.0

    def resolve(self, after: Afterstate, outcome: int, out: Situation) -> tuple[float, float]:
        if not after.terminal:
            raise ValueError("the events of `channel_allocation` come in continuous time, so no search can list them")
        return 0.0, 0.0


@attrs.define
class ChannelAllocation(Environment):
    """A cellular network in continuous time, counted in minutes. The reward rate is the number of calls in progress.

    At an arrival the action is a free channel, and with none the call is blocked. When a call ends, the action is the
    channel that its cell gives up: any call on it moves to the channel that has come free.

    The network starts empty and never restarts: an episode is a period, which is cut off. Its signals are the shares of
    new calls that are `blocked` and of hand-offs that are `dropped`.
    """

    example = "channel_allocation(rate = 150, handoffs = 0.05)"

    rate: float | list[list[float]] = parameter(
        200.0, at_least=0, at_most=1e6, help="Calls an hour in every cell, or in each, row by row."
    )
    rows: int = parameter(7, at_least=1, help="The rows of hexagons. Each is shifted by half a cell from the last.")
    columns: int = parameter(7, at_least=1, help="The cells in a row.")
    channels: int = parameter(70, at_least=1, at_most=10_000, help="The channels.")
    reuse: int = parameter(3, at_least=1, at_most=100, help="The least distance between two users of a channel.")
    call_minutes: float = parameter(3.0, at_least=1e-3, help="The mean length of a call.")
    handoffs: float = parameter(0.0, at_least=0, at_most=1e3, help="How often a minute a call moves to a next cell.")
    reassign: bool = parameter(True, help="Whether a call may be moved when another ends.")
    borrowing: bool = parameter(True, help="If false, each cell has only its own share: fixed assignment.")
    period: float = parameter(10.0, above=0, help="The minutes of an episode.")
    grid: Grid = state()
    rng: np.random.Generator = state()
    beta: float = state(0.0)
    # Arrivals a minute, and each cell's share.
    arrivals: float = state(0.0)
    shares: Floats = state()
    neighbours: Ints = state()
    # The live observation; and the cell of each call in progress, in no order.
    seen: Floats = state()
    calls: Ints = state()
    ongoing: int = state(0)
    # Where a call is heading that has just left its cell.
    moving_to: int = state(NO_CELL)
    elapsed: float = state(0.0)
    minutes: float = state(0.0)
    # [new calls or hand-offs, offered or lost]
    tally: Ints = state()

    def __attrs_post_init__(self) -> None:
        if self.rows * self.columns > MAX_CELLS:
            raise ParameterError("rows", f"a network has at most {MAX_CELLS:,} cells")
        if isinstance(self.rate, list) and [len(row) for row in self.rate] != [self.columns] * self.rows:
            raise ParameterError("rate", f"`rate` needs {self.rows} rows of {self.columns} numbers, or one number")
        if not np.sum(self.rate):
            raise ParameterError("rate", "`rate` must be above 0 in some cell")
        if not self.borrowing and self.channels <= (last := self.network().groups().max()):
            raise ParameterError("channels", f"fixed assignment needs a channel for each of {last + 1} groups of cells")

    def network(self) -> Network:
        return Network("its grid", self.rows, self.columns, self.channels, self.reuse)

    def describe(self) -> Task:
        space = self.network().space()
        return Task(
            observations=space,
            actions=Discrete(self.channels),
            afterstates=space,
            gamma=math.exp(-0.5),
            max_steps=10**12,
            signals=(Signal("blocked", "episode"), Signal("dropped", "episode")),
            provides=frozenset({NETWORK, self.network()}),
        )

    def rules(self, task: Task) -> Rules:
        return ChannelRules(Grid.of(self.network()))

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        network = self.network()
        rates = np.broadcast_to(self.rate, (self.rows, self.columns)).ravel() / 60
        self.grid, self.rng, self.beta = Grid.of(network), rng, task.discount_rate
        self.arrivals, self.shares = float(rates.sum()), rates / rates.sum()
        self.neighbours = np.full((network.cells, 6), NO_CELL)
        for cell, distances in enumerate(network.distances()):
            self.neighbours[cell, : np.sum(distances == 1)] = np.flatnonzero(distances == 1)
        self.seen, self.calls = network.space().blank(), np.zeros(network.cells * self.channels, np.int64)
        self.seen[EVENT], self.tally = NO_EVENT, np.zeros((2, 2), np.int64)

    def reset(self, out: Situation) -> None:
        self.minutes = 0.0
        self.tally.fill(0)
        if self.seen[EVENT] == NO_EVENT:
            self.next_event(out)
        self.allow(out)
        self.show(out)

    def step(self, action: int, out: Situation) -> float:
        cell = int(self.seen[CELL])
        self.grid.switch(self.seen, action, cell)
        if self.seen[EVENT] == ARRIVAL:
            self.calls[self.ongoing] = cell
            self.ongoing += 1
        calls = self.ongoing
        self.next_event(out)
        self.show(out)
        return calls * (-math.expm1(-self.beta * self.elapsed) / self.beta if self.beta else self.elapsed)

    def next_event(self, out: Situation) -> None:
        """On to the next choice. Calls have no memory, so the event is drawn from the rates alone."""
        self.elapsed, cell = 0.0, self.moving_to
        self.moving_to = NO_CELL
        if cell != NO_CELL and self.offer(cell, 1, out):
            return
        leaving = self.ongoing * (1.0 / self.call_minutes + self.handoffs)
        while True:
            self.elapsed -= math.log(1.0 - self.rng.random()) / (self.arrivals + leaving)
            if self.rng.random() * (self.arrivals + leaving) < leaving:
                self.depart(out)
                break
            if self.offer(sample(self.rng, self.shares, self.shares.size), 0, out):
                break
        self.minutes += self.elapsed

    def offer(self, cell: int, kind: int, out: Situation) -> bool:
        self.seen[EVENT], self.seen[CELL], self.seen[ENDED] = ARRIVAL, cell, 0.0
        self.allow(out)
        self.tally[kind, 0] += 1
        self.tally[kind, 1] += 0 if out.n else 1
        return out.n > 0

    def depart(self, out: Situation) -> None:
        rng, call = self.rng, pick(self.rng, self.ongoing)
        cell = self.calls[call]
        self.ongoing -= 1
        self.calls[call] = self.calls[self.ongoing]
        self.seen[EVENT], self.seen[CELL] = DEPARTURE, cell
        self.allow(out)
        self.seen[ENDED] = out.legal[pick(rng, out.n)]
        if self.handoffs and rng.random() * (1.0 / self.call_minutes + self.handoffs) < self.handoffs:
            while self.moving_to == NO_CELL and self.neighbours[cell, 0] != NO_CELL:
                self.moving_to = self.neighbours[cell, pick(rng, 6)]
            if self.moving_to == NO_CELL:
                self.moving_to = cell

    def allow(self, out: Situation) -> None:
        grid, seen, cell = self.grid, self.seen, int(self.seen[CELL])
        out.allow_none()
        for channel in range(self.channels):
            if seen[EVENT] == DEPARTURE:
                if grid.uses(seen, channel, cell):
                    out.allow(channel)
            elif grid.is_free(seen, channel, cell) and (self.borrowing or grid.owns(channel, cell)):
                out.allow(channel)

    def show(self, out: Situation) -> None:
        copy_into(out.obs, self.seen)
        if self.seen[EVENT] == DEPARTURE and not self.reassign:
            out.allow_none()
            out.allow(int(self.seen[ENDED]))

    def duration(self) -> float:
        return self.elapsed

    def cut_off(self) -> bool:
        return self.minutes >= self.period

    def signal(self, index: int) -> float:
        return float(self.tally[index, 1] / max(self.tally[index, 0], 1))
