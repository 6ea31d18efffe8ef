"""The agent's side of the loop: learners, which act, and planners, which sweep a model."""

import copy
from typing import ClassVar

import attrs
import numpy as np

from rlframe.api.arrays import Bools, Floats
from rlframe.api.component import Component, state
from rlframe.api.experience import Situation, Transition
from rlframe.api.model import Model
from rlframe.api.policy import Policy
from rlframe.api.task import MODEL, Capability, Task
from rlframe.api.values import Approximator


@attrs.define
class Algorithm(Component):
    """What `agent NAME = ...` names."""

    kind: ClassVar[str] = "algorithm"
    # What `value(agent, ...)` can ask for on a finite task.
    has_state_values: ClassVar[bool] = False
    has_action_values: ClassVar[bool] = False
    # Fields or properties that hold a number. Each is stored at the end of a run, and a spec reads it as `agent.name`.
    reports: ClassVar[tuple[str, ...]] = ()

    def lineup(self, task: Task) -> tuple["Algorithm", ...]:
        """The algorithms that run: one for every seat, or one that plays them all. Called before `setup`."""
        return (self,)

    def action_values(self, task: Task, legal: Bools) -> Floats:
        """[states, actions], right wherever `legal`. Runs in Python, after the run."""
        raise NotImplementedError

    def state_values(self, task: Task, legal: Bools) -> Floats:
        """[states], right wherever some action is legal. By default, the value of the best action."""
        best: Floats = np.where(legal, self.action_values(task, legal), -np.inf).max(axis=1)
        return best


@attrs.define
class Learner(Algorithm):
    """Gets `begin` at the start of each episode, `act` at its first decision and `learn` from then on."""

    has_preferences: ClassVar[bool] = False
    learns: ClassVar[bool] = True

    def lineup(self, task: Task) -> tuple[Algorithm, ...]:
        if task.zero_sum:
            return (self,)
        return (self, *(copy.deepcopy(self) for _ in range(task.seats - 1)))

    def starts(self, task: Task) -> Floats | None:
        """The chance of starting in each state, if the learner chooses it. It then needs `CHOSEN_STARTS`."""
        return None

    def evaluated(self) -> Policy | None:
        """The fixed policy whose values are learned; None for a learner that seeks the optimal ones."""
        return None

    def acting_values(self) -> Approximator | None:
        """The approximator that its policy reads to compare actions, if there is one."""
        return None

    def best_is_greedy(self) -> bool:
        """Whether it is tried out by its highest preferences, and not by its own `act`."""
        return self.learns and self.has_preferences and getattr(getattr(self, "policy", None), "explores", True)

    def begin(self) -> None:
        """Forget whatever belongs to the last episode."""

    def act(self, situation: Situation) -> int:
        raise NotImplementedError

    def learn(self, t: Transition) -> int:
        """Learn, and return the action to take in `t.next`: `NO_ACTION` if `t.ended`."""
        raise NotImplementedError

    def estimate(self, situation: Situation) -> float:
        """The value of a situation as now learned, if `has_state_values`."""
        raise NotImplementedError

    def preferences(self, situation: Situation, out: Floats) -> None:
        """Score `situation.legal[i]` in `out[i]`, if `has_preferences`. The greedy policy takes the highest."""
        raise NotImplementedError


@attrs.define
class Player:
    """A learner that acts as well as it can, and does not learn."""

    learner: Learner
    scores: Floats | None

    @classmethod
    def of(cls, learner: Learner, task: Task) -> "Player":
        return cls(learner, np.zeros(task.max_legal) if learner.best_is_greedy() else None)

    def choose(self, situation: Situation) -> int:
        if self.scores is None:
            return self.learner.act(situation)
        self.learner.preferences(situation, self.scores)
        return int(situation.legal[self.scores[: situation.n].argmax()])


@attrs.define
class Planner(Algorithm):
    """Computes `values` from the model, with no budget. It runs once unless it is `random`."""

    needs: ClassVar[tuple[Capability, ...]] = (MODEL,)
    has_state_values: ClassVar[bool] = True
    has_action_values: ClassVar[bool] = True
    reports: ClassVar[tuple[str, ...]] = ("start_value",)
    random: ClassVar[bool] = False

    model: Model = state()
    gamma: float = state(1.0)
    values: Floats = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        assert task.model is not None
        self.model, self.gamma = task.model, task.gamma
        self.values = np.zeros(task.model.n_states)

    @property
    def start_value(self) -> float:
        return float(self.model.start @ self.values)

    def sweep(self) -> bool:
        """Do a short piece of work, and return whether planning is finished."""
        raise NotImplementedError

    def finish(self, task: Task) -> None:
        """Runs in Python, after the last sweep."""

    def state_values(self, task: Task, legal: Bools) -> Floats:
        return self.values

    def action_values(self, task: Task, legal: Bools) -> Floats:
        return self.model.action_values(self.values, self.gamma, task.actions.n)
