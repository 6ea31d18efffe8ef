"""Builds a stored point again from its manifest, with no spec."""

import attrs

from rlframe.api import Learner, Planner, Trained, descendants
from rlframe.engine import learned
from rlframe.engine.loop import Interaction
from rlframe.engine.snapshot import Unstorable
from rlframe.errors import RlframeError
from rlframe.language.experiment import Point
from rlframe.language.saved import class_finder
from rlframe.registry.descriptions import described
from rlframe.registry.discovery import Registry
from rlframe.results.stored import Stored
from rlframe.scheduler.runs import Run


def point_of(stored: Stored, registry: Registry) -> Point:
    entry, store = stored.entry, stored.store
    env, agent, measures = described(
        [store.read_task(entry)["recipe"], *entry.recipe], class_finder(registry), store.data
    )
    components = [description.build() for description in (env, agent, *measures.values())]
    task = components[0].describe()
    provides = task.provides | components[0].capabilities()
    task = task.replace(provides=provides, gamma=entry.settings.gamma, max_steps=entry.settings.max_steps)
    classes = tuple(dict.fromkeys(type(part) for root in components for part in descendants(root)))
    native = not isinstance(components[1], Planner) or components[1].native
    return Point(entry, env, agent, measures, task, classes, native)


def revive(registry: Registry, stored: Stored, number: int) -> Trained | None:
    """The agent as it was at the end of a run, in an environment at its start. None if the run diverged."""
    state = stored.of_run(number)
    if state["diverged"]:
        return None
    run = Run.build(attrs.evolve(point_of(stored, registry), measures={}), number)
    assert isinstance(run.loop, Interaction)
    learners: tuple[Learner, ...] = tuple(seat.learner for seat in run.loop.seats)
    try:
        for path, approximator in learned.approximators(learners):
            learned.restore(approximator, path, state)
    except Unstorable as reason:
        raise RlframeError(f"`{stored.entry.title}` cannot be loaded: {reason}") from None
    for name in run.loop.env.keeps:
        setattr(run.loop.env, name, state[f"kept.{name}"].copy())
    run.task.clock.steps, run.task.clock.episodes = int(state["steps"]), int(state["episodes"])
    return Trained(run.loop.env, learners, run.task)
