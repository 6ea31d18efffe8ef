"""The stored runs of one agent at one sweep point, as arrays."""

import functools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from rlframe.api import Bools, Curve, Floats, Ints, Solution, by_rows
from rlframe.errors import Unavailable, counted
from rlframe.results.manifest import Entry
from rlframe.results.store import Store, axis, read_run

READERS = 4


@functools.lru_cache(maxsize=4)
def binned(stored: "Stored", metric: str) -> tuple[Floats, Ints]:
    """[runs, bins]: the mean in each bin (NaN if it is empty), and how many samples that is of."""
    shape = stored.runs.size, stored.entry.metrics[metric].bins
    values, counts = np.empty(shape), np.empty(shape, np.int64)

    def fill(piece: tuple[range, slice]) -> None:
        batch, rows = piece
        first = np.searchsorted(stored.runs, batch[rows].start)
        into = slice(first, first + len(batch[rows]))
        values[into], counts[into] = (table[rows] for table in stored.store.read_metric(stored.entry, batch, metric))

    # Arrow and NumPy do this work outside the GIL.
    with ThreadPoolExecutor(READERS) as pool:
        list(pool.map(fill, stored.new_rows()))
    return values, counts


def sums_of(values: Floats, counts: Ints) -> Floats:
    return np.where(counts > 0, values * counts, 0.0)


def held(values: Floats, counts: Ints) -> Floats:
    """An empty bin holds the value before it."""
    latest = np.maximum.accumulate(np.arange(values.shape[1]) * (counts > 0), axis=1)
    return np.asarray(values.take(latest + values.shape[1] * np.arange(len(values))[:, None]))


class Stored:
    """Arrays have a row for each of `runs`, the numbers of the runs that exist."""

    def __init__(self, store: Store, entry: Entry) -> None:
        self.store, self.entry = store, entry
        self.batches = store.batches(entry)
        present = np.zeros(entry.stored_runs, np.bool_)
        for batch in self.batches:
            present[batch.start : batch.stop] = True
        self.runs = np.flatnonzero(present)

    @property
    def is_complete(self) -> bool:
        return self.runs.size == self.entry.stored_runs

    def complete(self) -> "Stored":
        if not self.is_complete:
            stored = f"{self.runs.size:,} of its {counted(self.entry.stored_runs, 'run')}"
            raise Unavailable(f"`{self.entry.title}` has only {stored}", "`rlframe run` computes the rest")
        return self

    def new_rows(self) -> Iterator[tuple[range, slice]]:
        """Each batch, and those of its rows that are wanted and in no batch before it."""
        reached = 0
        for batch in self.batches:
            yield batch, slice(max(0, reached - batch.start), self.entry.stored_runs - batch.start)
            reached = max(reached, batch.stop)

    def pieces(self, name: str) -> list[np.ndarray]:
        return [self.store.read_state(self.entry, batch, name)[rows] for batch, rows in self.new_rows()]

    def state(self, name: str) -> np.ndarray:
        return np.concatenate(self.pieces(name) or [np.zeros(0, np.int64)])

    def place_of(self, run: int) -> tuple[Path, int]:
        """The file that holds a run's state, and its row there."""
        for batch in self.batches:
            if run in batch and run < self.entry.stored_runs:
                return self.store.path("state", self.entry, batch), run - batch.start
        raise Unavailable(f"`{self.entry.title}` has no stored run {run}", "runs are counted from 0")

    def of_run(self, run: int) -> dict[str, np.ndarray]:
        return read_run(*self.place_of(run))

    @functools.cached_property
    def diverged(self) -> Bools:
        return self.state("diverged").astype(np.bool_)

    @np.errstate(all="ignore")
    def series(self, metric: str, cumulative: bool = False) -> Floats:
        """[runs, bins]. A bin in which no episode ended holds the value before it."""
        values, counts = binned(self, metric)
        if cumulative:
            series = by_rows(lambda *rows: sums_of(*rows).cumsum(axis=1), values, counts)
        elif self.entry.metrics[metric].regular:
            series = values.copy()
        else:
            series = by_rows(held, values, counts)
        if self.diverged.any():
            reached = self.state(f"{self.entry.settings.unit}s")
            series[self.diverged[:, None] & (axis(self.entry.metrics[metric]) > reached[:, None])] = np.nan
        return series

    @property
    def label(self) -> str:
        entry = self.entry
        return entry.title if self.is_complete else f"{entry.title}, {self.runs.size:,} of {entry.runs:,} runs"

    def solution(self) -> Solution:
        if not self.runs.size:
            raise Unavailable(f"`{self.entry.title}` has no stored run")
        facts = self.store.read_task(self.entry)
        states = facts["states"]
        return Solution(
            label=self.label,
            states=states,
            actions=facts["actions"],
            state_values=self.state("state_values"),
            action_values=self.state("action_values") if "action_values" in self.entry.tables else None,
            start=np.isin(np.arange(states.n), facts["start"]),
            terminal=np.isin(np.arange(states.n), facts["terminal"]),
            unreachable=np.isin(np.arange(states.n), facts["unreachable"]),
            diverged=int(self.diverged.sum()),
        )

    def curve(self, metric: str, cumulative: bool) -> Curve:
        entry = self.entry
        name = f"cumulative {metric}" if cumulative else metric
        x = axis(entry.metrics[metric])
        series, diverged = self.series(metric, cumulative), int(self.diverged.sum())
        return Curve(self.label, entry.agent, entry.labels, name, entry.settings.unit, x, series, diverged)

    @np.errstate(all="ignore")
    def totals(self, metric: str, bins: slice = slice(None)) -> tuple[Floats, Ints]:
        """For each run, the sum and the number of the samples in some bins. A diverged run's sum is NaN."""
        values, counts = binned(self, metric)
        totals = by_rows(lambda *rows: sums_of(*rows).sum(axis=1), values[:, bins], counts[:, bins])
        return np.where(self.diverged, np.nan, totals), counts[:, bins].sum(axis=1)

    def window(self, metric: str, first: int | None = None, last: int | None = None) -> tuple[Floats, Ints]:
        """The same for the `last` of the `first` samples."""
        layout = self.entry.metrics[metric]
        if layout.regular:
            start, stop = layout.window(first, last)
            return self.totals(metric, slice(start // layout.width, -(-stop // layout.width)))
        if not (reach := first or last):
            return self.totals(metric)
        episodes = self.state("episodes")
        if (short := (episodes < reach) & ~self.diverged).any():
            finished = counted(int(episodes[short].min()), "episode")
            raise Unavailable(f"a run of `{self.entry.title}` finished only {finished}, and the window takes {reach:,}")
        totals = np.full(self.runs.size, np.nan)
        for row, samples in enumerate(self.single_episodes(metric, "first" if first else "last")):
            if not self.diverged[row]:
                totals[row] = samples[:first][-(last or reach) :].sum()
        return totals, np.full(self.runs.size, last or reach)

    def single_episodes(self, metric: str, edge: str) -> list[Floats]:
        """Under a budget of steps: for each run, all its episodes or at least those at the "first" or "last" edge."""
        if self.entry.metrics[metric].width == 1:
            return [values[counts > 0] for values, counts in zip(*binned(self, metric), strict=True)]
        rows = (row for piece in self.pieces(f"{edge}.{metric}") for row in piece)
        return [row[:episodes] for row, episodes in zip(rows, self.state("episodes"), strict=True)]
