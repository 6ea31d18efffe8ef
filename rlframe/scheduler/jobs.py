"""A job computes consecutive runs of one point, in slices, wherever an executor puts it."""

import contextlib
import math
import os
import random
import threading
import time
from collections.abc import Iterator

import attrs
import numpy as np

from rlframe.api import Component, Diverged, Link
from rlframe.api.component import descendants
from rlframe.engine.program import Loop, Program, StartAgain, parts_of
from rlframe.engine.snapshot import Unstorable
from rlframe.engine.trial import Trial, program_for
from rlframe.language.experiment import Point
from rlframe.registry.frames import describe_failure
from rlframe.registry.nativeness import remember
from rlframe.results.store import Records
from rlframe.scheduler.batches import Batch
from rlframe.scheduler.checkpoints import Checkpoint, capture, restore
from rlframe.scheduler.provenance import DataChanged, OtherCode, code_of, require_same_data
from rlframe.scheduler.runs import Record, Run
from rlframe.scheduler.streams import GLOBAL, seeds

SLICE_SECONDS = 0.05
# A job hands in what it has after so long, which bounds what a crash can lose.
JOB_SECONDS = 10.0
global_generators = threading.RLock()


def seed_globals(point: Point, *key: int) -> None:
    """Python code that draws from `random` or `np.random` gets repeatable numbers too, while it holds the lock."""
    seed = int(seeds(point, key[0], GLOBAL, *key[1:]).generate_state(1)[0])
    random.seed(seed)
    np.random.seed(seed)


@contextlib.contextmanager
def globals_restored() -> Iterator[None]:
    states = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def advance(program: Program, loop: Loop, steps: int) -> bool:
    done = program.advance(loop, steps)
    if loop.clock.paused:
        loop.clock.paused = False
        roots = [part for part in parts_of(loop) if isinstance(part, Component)]
        for part in {id(part): part for root in roots for part in descendants(root)}.values():
            part.grow()
    return done


def choose_program(point: Point) -> Program:
    """Compiles the point's graph, unless its code is cached."""

    def build() -> Loop:
        with global_generators:
            seed_globals(point, 0)
            return Run.build(point, 0).loop

    def step(program: Program, loop: Loop, number: int) -> bool:
        with global_generators:
            seed_globals(point, 0, number)
            return advance(program, loop, 1)

    program = program_for(Trial(build, step, f"{point.entry.settings.budget} {point.entry.settings.unit}"))
    for cls in point.classes:
        remember(cls, program.native and cls not in program)
    return program


def subject_of(point: Point, number: int) -> str:
    return f"run {number} of `{point.entry.title}`, seed {point.entry.settings.seed},"


def failure_of(point: Point, number: int, error: BaseException) -> "Failure":
    return Failure(subject_of(point, number), describe_failure(error, point.classes))


def checkpoint_seconds() -> float:
    return float(os.environ.get("RLFRAME_CHECKPOINT_SECONDS", 30))


@attrs.frozen
class Failure:
    subject: str
    cause: str


@attrs.frozen
class Outcome:
    """`rest` holds the runs that were not attempted."""

    records: Records | None
    rest: range
    failure: Failure | None
    program: Program


class Cancelled(Exception):
    pass


@attrs.define
class Job:
    point: Point
    runs: range
    program: Program
    checkpoints: dict[int, Checkpoint] = attrs.Factory(dict)
    interval: float = attrs.Factory(checkpoint_seconds)
    steps: int = 1
    report_at: float = 0.0

    def __call__(self, link: Link) -> Outcome:
        if code_of(self.point) != self.point.entry.code:
            raise OtherCode("its code or libraries differ from those that the run started with")
        batch, failure, deadline = Batch(self.runs), None, time.monotonic() + JOB_SECONDS
        for number in self.runs:
            try:
                batch.add(self.run(number, link))
            except Cancelled:
                break
            except (Exception, SystemExit) as error:
                failure = failure_of(self.point, number, error)
            if failure or time.monotonic() > deadline:
                break
        attempted = len(batch.records) + (failure is not None)
        try:
            require_same_data(self.point)
        except DataChanged as error:
            return Outcome(None, range(0), Failure(f"`{self.point.entry.title}`", str(error)), self.program.copy())
        stacked = batch.stacked() if batch.records else None
        return Outcome(stacked, self.runs[attempted:], failure, self.program.copy())

    def run(self, number: int, link: Link) -> Record:
        while True:
            try:
                with global_generators:
                    run = self.start(number)
                    if self.program.needs_python:
                        return self.complete(run, number, link)
                return self.complete(run, number, link)
            except (StartAgain, Unstorable):
                continue

    def start(self, number: int) -> Run:
        seed_globals(self.point, number)
        run = Run.build(self.point, number, all_native=not self.program.needs_python)
        if checkpoint := self.checkpoints.pop(number, None):
            restore(run, checkpoint.arrays, self.program.needs_python)
        return run

    def complete(self, run: Run, number: int, link: Link) -> Record:
        try:
            self.finish(run, number, link)
        except Diverged:
            return run.record(diverged=True)
        return run.record(diverged=False)

    def finish(self, run: Run, number: int, link: Link) -> None:
        """The slices adapt to the speed of the loop, so that progress and Ctrl-C are prompt."""
        save_at, first = time.monotonic() + self.interval, run.loop.clock.steps
        while True:
            started, before = time.monotonic(), run.loop.clock.steps
            if started > self.report_at:
                cancelled = link.cancelled()
                if before > first and (cancelled or started > save_at):
                    save_at = self.save(run, number, link)
                if cancelled:
                    raise Cancelled
                link.post((self.point.entry.key, self.runs.start, number - self.runs.start + run.progress))
                self.report_at = started + SLICE_SECONDS
            if advance(self.program, run.loop, self.steps):
                return run.finish()
            speed = (run.loop.clock.steps - before) / max(time.monotonic() - started, 1e-6)
            self.steps = max(1, min(8 * self.steps, int(speed * SLICE_SECONDS)))

    def save(self, run: Run, number: int, link: Link) -> float:
        """Returns when to save next. A large state is saved less often."""
        started = time.monotonic()
        try:
            link.post(capture(run, number, self.program.needs_python))
        except Unstorable:
            return math.inf
        return time.monotonic() + max(self.interval, 50 * (time.monotonic() - started))
