"""The facts about an environment that other components are built from."""

import math
import operator
from collections.abc import Iterable
from typing import Any, Literal

import attrs
import numpy as np
from attrs.validators import deep_iterable, ge, instance_of, le, optional

from rlframe.api.experience import Clock, Situation
from rlframe.api.model import Model
from rlframe.api.rules import Afterstate, Rules
from rlframe.api.spaces import Box, Discrete, Space


@attrs.frozen(cache_hash=True)
class Capability:
    """Something that one part provides and another needs. `name` completes the words "it needs ..."."""

    name: str


FINITE_STATES = Capability("a finite set of states")
MODEL = Capability("a model of the environment")
RULES = Capability("rules that give afterstates")
CHOSEN_STARTS = Capability("episodes that can start in any state")
ACTION_VALUES = Capability("action values")
VISITS = Capability("visit counts")
TRACES = Capability("eligibility traces")
BINARY = Capability("binary features")
LINEAR = Capability("values that are linear in their weights")
WEIGHTS = Capability("a vector of weights")
DRAWING = Capability("a picture of its state")
PLAYABLE = Capability("a game that a person can play")
PROBABILITIES = Capability("action probabilities")


@attrs.frozen
class Signal:
    """A metric of the environment's own, read after every step or after every episode."""

    name: str
    per: Literal["step", "episode"] = attrs.field(default="step", validator=attrs.validators.in_(("step", "episode")))


SET_FOR_EACH_RUN = {"clock", "rules"}


def _as_set(capabilities: Iterable[Capability]) -> frozenset[Capability]:
    return frozenset(capabilities)


def _whole(number: int | None) -> int | None:
    return None if number is None else operator.index(number)


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Task:
    """An environment describes itself with one of these. In `setup`, it also holds the spec's settings."""

    observations: Space = attrs.field(validator=instance_of((Discrete, Box)))
    actions: Discrete = attrs.field(validator=instance_of(Discrete))
    max_legal: int = attrs.field(
        default=attrs.Factory(lambda task: getattr(task.actions, "n", 1), takes_self=True),
        converter=operator.index,
        validator=ge(1),
    )
    gamma: float = attrs.field(default=1.0, converter=float, validator=[ge(0), le(1)])
    max_steps: int | None = attrs.field(default=None, converter=_whole, validator=optional(ge(1)))
    seats: int = attrs.field(default=1, converter=operator.index, validator=ge(1))
    zero_sum: bool = False
    signals: tuple[Signal, ...] = attrs.field(default=(), validator=deep_iterable(instance_of(Signal)))
    model: Model | None = attrs.field(default=None, validator=optional(instance_of(Model)))
    afterstates: Space | None = attrs.field(default=None, validator=optional(instance_of((Discrete, Box))))
    provides: frozenset[Capability] = attrs.field(
        default=frozenset(), converter=_as_set, validator=deep_iterable(instance_of(Capability))
    )
    # Filled in for each run.
    rules: Rules | None = None
    clock: Clock = attrs.Factory(Clock)

    def __attrs_post_init__(self) -> None:
        if self.zero_sum and self.seats != 2:
            raise ValueError("a zero-sum task has two seats")
        if self.model is not None and self.model.n_states != getattr(self.observations, "n", None):
            raise ValueError(f"the model has {self.model.n_states} states, so the observations must be that `Discrete`")

    def has(self, capability: Capability) -> bool:
        implied = {
            FINITE_STATES: isinstance(self.observations, Discrete),
            MODEL: self.model is not None,
            RULES: self.afterstates is not None,
        }
        return implied.get(capability, capability in self.provides)

    @property
    def states(self) -> Discrete:
        """The observation space, for a component that needs `FINITE_STATES`."""
        if not isinstance(self.observations, Discrete):
            raise TypeError("the task has no finite set of states")
        return self.observations

    @property
    def discount_rate(self) -> float:
        """beta, where gamma = exp(-beta). It is finite even at gamma = 0."""
        return -math.log(max(self.gamma, 1e-300))

    def replace(self, **changes: Any) -> "Task":
        if not changes.keys() <= SET_FOR_EACH_RUN:
            return attrs.evolve(self, **changes)
        # These need no checks, which would cost a short run more than its steps do.
        task = object.__new__(Task)
        vars(task).update(vars(self), **changes)
        return task

    def offering(self, capabilities: Iterable[Capability]) -> "Task":
        """With more capabilities, as a part sees it that also gets those of its parent."""
        task = self.replace()
        vars(task)["provides"] = self.provides.union(capabilities)
        return task

    def without_actions(self) -> "Task":
        """The task of learning state values: one output, which is addressed as action 0."""
        return self.replace(actions=Discrete(1), max_legal=1, model=None, afterstates=None)

    def situation(self) -> Situation:
        """A new buffer."""
        return Situation(self.observations.blank(), np.zeros(self.max_legal, np.int64), self.clock)

    def afterstate(self) -> Afterstate:
        """A new buffer, for a component that needs `RULES`."""
        if self.afterstates is None:
            raise TypeError("the task has no afterstates")
        return Afterstate(self.afterstates.blank())
