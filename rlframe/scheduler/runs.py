"""One run: its parts and what it leaves. Everything here bears on the numbers."""

import copy
import functools
import math
import zlib
from typing import cast

import attrs
import numpy as np

from rlframe.api import (
    Algorithm,
    Bools,
    Clock,
    Environment,
    Floats,
    Ints,
    Learner,
    Planner,
    Task,
    Transition,
    Watched,
    set_up,
)
from rlframe.engine import learned
from rlframe.engine.loop import Interaction, LegalActions, Planning, Seat
from rlframe.engine.recording import NoProbe, Probe, Recorder
from rlframe.language.experiment import Point, metric_names
from rlframe.results.manifest import EDGE
from rlframe.scheduler.streams import AGENT, ENVIRONMENT, MEASURE, stream

NO_LIMIT = 2**63 - 1


@functools.lru_cache(maxsize=16)
def legal_actions(point: Point) -> "Legality":
    assert point.task.model is not None
    return Legality.of(point.task.model.legal(point.task.actions.n))


@attrs.frozen
class Legality:
    """`filling` is what a table of action values holds where an action is not legal."""

    legal: Bools
    playable: Bools
    filling: Floats

    @classmethod
    def of(cls, legal: Bools) -> "Legality":
        playable = np.asarray(legal.any(axis=1))
        return cls(legal, playable, np.where(playable, -np.inf, 0.0)[:, None])


@attrs.frozen
class Record:
    sums: dict[str, Floats]
    counts: dict[str, Ints]
    state: dict[str, np.ndarray | float]
    learned: dict[str, np.ndarray] = attrs.Factory(dict)


@attrs.frozen
class Run:
    point: Point
    task: Task
    lead: Algorithm
    loop: Interaction | Planning

    @classmethod
    def build(cls, point: Point, number: int, all_native: bool = False) -> "Run":
        task = point.task.replace(clock=Clock())
        if task.model and not all_native:
            # While Python parts run, the model's class is swapped for a view, which other runs must not see.
            task = task.replace(model=copy.copy(task.model))
        env: Environment = point.env.build()
        lineup = point.agent.build().lineup(task)
        measured = task.model
        if isinstance(lineup[0], Learner) and task.model and (starts := lineup[0].starts(task)) is not None:
            task = task.replace(model=attrs.evolve(task.model, start=starts))
        set_up([env], task, stream(point, number, ENVIRONMENT))
        if task.afterstates is not None:
            task = task.replace(rules=env.rules(task))
        set_up(lineup, task, stream(point, number, AGENT))
        if isinstance(lineup[0], Planner):
            return cls(point, task, lineup[0], Planning(lineup[0], task.clock))

        settings, situation = point.entry.settings, task.situation()
        notes_legal = point.entry.tables and task.model is None
        loop = Interaction(
            env=env,
            seats=tuple(Seat(learner, Transition(task.situation(), situation)) for learner in lineup),
            situation=situation,
            recorder=recorder(point),
            probes=probes(point, task.replace(model=measured), number, lineup) if point.measures else NoProbe(),
            legal_actions=unmet(task) if notes_legal else None,
            gamma=task.gamma,
            zero_sum=task.zero_sum,
            max_steps=settings.max_steps or NO_LIMIT,
            budget=settings.budget,
        )
        return cls(point, task, lineup[0], loop)

    @property
    def progress(self) -> float:
        return self.loop.recorder.position / self.loop.budget if isinstance(self.loop, Interaction) else 0.0

    def finish(self) -> None:
        if isinstance(self.lead, Planner):
            self.lead.finish(self.task)

    def record(self, diverged: bool) -> Record:
        loop, clock = self.loop, self.task.clock
        tables = None if diverged else self.tables()
        record = Record(
            {}, {}, {"diverged": tables is None, "steps": clock.steps, "episodes": clock.episodes, "cut_off": 0}
        )
        shape = (self.task.states.n, self.task.actions.n) if self.point.entry.tables else ()
        for axes, name in enumerate(("state_values", "action_values"), 1):
            if name in self.point.entry.tables:
                record.state[name] = np.full(shape[:axes], np.nan) if tables is None else tables[name]
        for name in self.point.entry.reports:
            record.state[f"report.{name}"] = np.nan if tables is None else float(getattr(self.lead, name))
        if isinstance(loop, Interaction):
            record.state["cut_off"] = loop.cut_off
            record.learned.update(learned.capture(seat.learner for seat in loop.seats))
            record.learned.update({f"kept.{name}": getattr(loop.env, name) for name in loop.env.keeps})
            self.add_metrics(loop, record)
        return record

    def add_metrics(self, loop: Interaction, record: Record) -> None:
        recorder, probe, metrics = loop.recorder, loop.probes, self.point.entry.metrics
        for row, name in enumerate(("return", "length", "reward", *(signal.name for signal in self.task.signals))):
            if name in metrics:
                record.sums[name], record.counts[name] = recorder.sums[row], recorder.counts[row]
            if name in metrics and not metrics[name].regular and metrics[name].width > 1:
                record.state[f"first.{name}"] = recorder.head[row, : recorder.episodes]
                record.state[f"last.{name}"] = recorder.tail[
                    row, np.arange(max(0, recorder.episodes - EDGE), recorder.episodes) % EDGE
                ]
        while isinstance(probe, Probe):
            for name, sums in zip(probe.names, probe.sums, strict=True):
                record.sums[name], record.counts[name] = sums, probe.counts
            probe = probe.rest

    def legality(self) -> Legality:
        if self.task.model is not None:
            return legal_actions(self.point)
        assert isinstance(self.loop, Interaction)
        assert self.loop.legal_actions is not None
        return Legality.of(self.loop.legal_actions.legal)

    def last_estimate(self) -> float:
        if isinstance(self.loop, Planning) or not self.lead.has_state_values:
            return 0.0
        return self.loop.seats[0].learner.estimate(self.loop.seats[0].t.now)

    def tables(self) -> dict[str, Floats] | None:
        """None if the values are not finite."""
        names, lead, tables = self.point.entry.tables, self.lead, {}
        if not names:
            return {} if math.isfinite(self.last_estimate()) else None
        known = self.legality()
        with np.errstate(all="ignore"):
            if "state_values" in names:
                tables["state_values"] = np.where(known.playable, lead.state_values(self.task, known.legal), 0.0)
                if not np.isfinite(tables["state_values"]).all():
                    return None
            if "action_values" in names:
                tables["action_values"] = np.where(
                    known.legal, lead.action_values(self.task, known.legal), known.filling
                )
                if not np.isfinite(tables["action_values"]).all(where=known.legal):
                    return None
        return tables


def unmet(task: Task) -> LegalActions:
    return LegalActions(np.ones((task.states.n, task.actions.n), np.bool_), np.zeros(task.states.n, np.bool_))


def recorder(point: Point) -> Recorder:
    layout, signals = point.entry.metrics["return"], point.task.signals
    rows, edge = Recorder.SIGNALS + len(signals), 0 if layout.regular or layout.width == 1 else EDGE
    return Recorder(
        by_steps=not layout.regular,
        width=layout.width,
        sums=np.zeros((rows, layout.bins)),
        counts=np.zeros((rows, layout.bins), np.int64),
        head=np.zeros((rows, edge)),
        tail=np.zeros((rows, edge)),
        per_step=np.array([signal.per == "step" for signal in signals], np.bool_),
        signal_totals=np.zeros(len(signals)),
    )


def probes(point: Point, task: Task, number: int, learners: tuple[Learner, ...]) -> Probe | NoProbe:
    chain: Probe | NoProbe = NoProbe()
    for name, description in point.measures.items():
        metric, purpose = description.build(), (MEASURE, zlib.crc32(name.encode()))
        set_up([metric], task, stream(point, number, *purpose))
        metric.watch(Watched(learners, task, functools.partial(same_environment, point, task, number, purpose)))
        names = metric_names(name, metric, task)
        layout = point.entry.metrics[names[0]]
        sums, counts = np.zeros((len(names), layout.bins)), np.zeros(layout.bins, np.int64)
        chain = Probe(metric, names, layout.every, layout.width, sums, counts, chain)
    return chain


def same_environment(point: Point, task: Task, number: int, purpose: tuple[int, ...]) -> Environment:
    """What `setup` draws, such as a bandit's arms, is the run's own. Only the stream after that is new."""
    env, rng = point.env.build(), stream(point, number, ENVIRONMENT)
    set_up([env], task, rng)
    rng.bit_generator.state = stream(point, number, *purpose, ENVIRONMENT).bit_generator.state
    return cast(Environment, env)
