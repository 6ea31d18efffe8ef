"""What `rlframe.run` and `rlframe.load` return."""

import functools
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rlframe.api import Bools, Floats, Ints
from rlframe.api.labels import Label, label_text
from rlframe.errors import RlframeError, listing, suggest
from rlframe.registry.descriptions import literal
from rlframe.results.claims import Answer, Judge
from rlframe.results.manifest import Entry, Manifest
from rlframe.results.store import Store, axis
from rlframe.results.stored import Stored
from rlframe.results.summary import Summary, as_arrow

Where = Mapping[str, object] | None


class Results:
    """A results folder, read on demand. `agent` and `where` pick one point, and are needed only if several fit."""

    def __init__(self, store: Store, manifest: Manifest) -> None:
        self.store, self.manifest = store, manifest
        # In the order of the manifest, and so with the runs that only tune.
        self.every = [Stored(store, entry) for entry in manifest.entries]
        for index, entry in enumerate(manifest.entries):
            if entry.choice and (winner := Judge(self.every).winner(entry.choice)) is not None:
                self.every[index] = Stored(store, entry.standing_for(manifest.entries[winner]))
        self.stored = [stored for stored in self.every if not stored.entry.tuning]
        self.entries = [stored.entry for stored in self.stored]

    def __repr__(self) -> str:
        return f"<Results of {self.title!r} in {str(self.folder)!r}>"

    def _repr_html_(self) -> str:
        from rlframe.results.report import notebook_view

        return notebook_view(self)

    @property
    def title(self) -> str:
        return self.manifest.title

    @property
    def folder(self) -> Path:
        return self.store.folder

    @property
    def agents(self) -> list[str]:
        return list(dict.fromkeys(entry.agent for entry in self.entries))

    def metric(self, name: str, agent: str | None = None, where: Where = None) -> Floats:
        """[runs, points]; NaN where a run has no value, as after it diverged."""
        return self.with_metric(name, agent, where).complete().series(name)

    def axis(self, name: str, agent: str | None = None, where: Where = None) -> Ints:
        """[points]: the episode or step at which each point of a metric ends."""
        return axis(self.with_metric(name, agent, where).entry.metrics[name])

    def state_values(self, agent: str | None = None, where: Where = None) -> Floats:
        """[runs, states]; 0 at a terminal."""
        return self.learned("state_values", agent, where)

    def action_values(self, agent: str | None = None, where: Where = None) -> Floats:
        """[runs, states, actions]; 0 at a terminal, and -inf for an action that is not legal."""
        return self.learned("action_values", agent, where)

    def reported(self, name: str, agent: str | None = None, where: Where = None) -> Floats:
        """[runs]: a number that the agent reports at the end of a run."""
        entry = self.find(agent, where).entry
        if name not in entry.reports:
            raise RlframeError(
                f"`{entry.agent}` reports no `{name}`", suggest(name, entry.reports, "numbers it reports")
            )
        return self.per_run(f"report.{name}", agent, where)

    def chosen(self, agent: str | None = None, where: Where = None) -> dict[str, Label]:
        """The labels of the sweep point that `best` picked."""
        return self.find(agent, where).complete().entry.chosen

    def diverged(self, agent: str | None = None, where: Where = None) -> Bools:
        """[runs]"""
        return self.per_run("diverged", agent, where)

    def states(self, agent: str | None = None, where: Where = None) -> list[Hashable]:
        """The label of each state."""
        return self.labels("states", agent, where)

    def actions(self, agent: str | None = None, where: Where = None) -> list[Hashable]:
        """The label of each action."""
        return self.labels("actions", agent, where)

    def table(self) -> Any:
        """A `pyarrow.Table` with a row for each point."""
        return as_arrow(self.summaries)

    @functools.cached_property
    def summaries(self) -> list[Summary]:
        return [Summary.of(stored) for stored in self.stored]

    @functools.cached_property
    def answers(self) -> list[Answer]:
        """To each `show` and `expect`, in the order of the spec."""
        return [Judge(self.every).answer(request) for request in self.manifest.requests]

    @property
    def passed(self) -> bool:
        """Whether every run is stored and every `expect` holds."""
        claims = (answer.holds for answer in self.answers if answer.is_claim)
        return all(stored.is_complete for stored in self.stored) and all(claims)

    def with_metric(self, name: str, agent: str | None, where: Where) -> Stored:
        stored = self.find(agent, where)
        if name not in stored.entry.metrics:
            raise RlframeError(
                f"`{stored.entry.agent}` has no metric `{name}`", suggest(name, stored.entry.metrics, "metrics")
            )
        return stored

    def learned(self, name: str, agent: str | None, where: Where) -> Floats:
        if name not in (entry := self.find(agent, where).entry).tables:
            raise RlframeError(f"`{entry.agent}` stores no {name.replace('_', ' ')}")
        return self.per_run(name, agent, where)

    def per_run(self, name: str, agent: str | None, where: Where) -> np.ndarray:
        stored = self.find(agent, where)
        rows = stored.complete().state(name)
        return np.broadcast_to(rows, (stored.entry.runs, *rows.shape[1:])) if stored.entry.exact else rows

    def labels(self, name: str, agent: str | None, where: Where) -> list[Hashable]:
        space = self.store.read_task(self.find(agent, where).entry)[name]
        if space is None:
            raise RlframeError("the task has no finite set of states")
        return [space.label(code) for code in range(space.n)]

    def find(self, agent: str | None, where: Where) -> Stored:
        if agent is None and len(self.agents) > 1:
            raise RlframeError("say which `agent`", f"the agents are {listing(self.agents)}")
        found = [stored for stored in self.stored if agent in (None, stored.entry.agent)]
        if not found:
            raise RlframeError(f"there is no agent `{agent}`", suggest(str(agent), self.agents, "agents"))
        agent, sweeps = found[0].entry.agent, found[0].entry.labels
        for name, wanted in (where or {}).items():
            if name not in sweeps:
                raise RlframeError(f"`{agent}` does not depend on a sweep `{name}`", suggest(name, sweeps, "sweeps"))
            known = dict.fromkeys(label_text(stored.entry.labels[name]) for stored in found)
            if not (found := [stored for stored in found if matches(stored.entry, name, wanted)]):
                raise RlframeError(f"`{name}` is never {wanted!r} for `{agent}`", f"it is {listing(known)}")
        if len(found) > 1:
            unsettled = [name for name in sweeps if len({stored.entry.labels[name] for stored in found}) > 1]
            raise RlframeError(f"`{agent}` has {len(found):,} such points", f"give {listing(unsettled)} in `where`")
        return found[0]


def matches(entry: Entry, name: str, wanted: object) -> bool:
    if isinstance(wanted, list | tuple | dict):
        return literal(wanted) == entry.labels[name]
    return wanted in (entry.labels[name], entry.values.get(name, entry.labels[name]))
