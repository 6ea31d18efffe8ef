"""How actions are chosen, and the rates that tune learning and exploring."""

from typing import ClassVar

import attrs
import numpy as np

from rlframe.api.arrays import Floats
from rlframe.api.component import Component
from rlframe.api.experience import Clock, Situation
from rlframe.api.task import Task
from rlframe.api.values import Approximator


@attrs.define
class Policy(Component):
    """Pulls whatever values it wants from the approximator."""

    kind: ClassVar[str] = "policy"
    # False for one that already plays its best, such as a search, and so is kept when an agent is tried out.
    explores: ClassVar[bool] = True

    def choose(self, values: Approximator, situation: Situation) -> int:
        """One of the legal actions of a situation that is not terminal."""
        raise NotImplementedError

    def probabilities(self, values: Approximator, situation: Situation, out: Floats) -> None:
        """Write the chance of choosing `situation.legal[i]` to `out[i]`, if the policy provides `PROBABILITIES`."""
        raise NotImplementedError


@attrs.define
class Rate(Component):
    """A step size, epsilon or temperature: a pure function of the clock and of a visit count."""

    kind: ClassVar[str] = "schedule"
    from_number: ClassVar[str] = "constant"

    def at(self, clock: Clock, visits: int) -> float:
        """The rate now. `visits` includes the present one, and is only meaningful if `uses_visits`."""
        raise NotImplementedError

    def uses_visits(self) -> bool:
        return False

    def bounds(self) -> tuple[float, float]:
        """The least and the greatest rate, which are checked against the parameter that the schedule is given to."""
        raise NotImplementedError

    def in_state(self, values: Approximator, situation: Situation) -> float:
        """The rate for a policy, whose visits are to the state."""
        visits = 1
        if self.uses_visits():
            for i in range(situation.n):
                visits += values.visits(situation.obs, situation.legal[i])
        return self.at(situation.clock, visits)


@attrs.define
class ImportanceRatio:
    """Works out target(a | s) / behaviour(a | s), and refuses a behaviour that does not cover the target."""

    wanted: Floats
    taken: Floats

    @classmethod
    def for_task(cls, task: Task) -> "ImportanceRatio":
        return cls(np.zeros(task.max_legal), np.zeros(task.max_legal))

    def of(self, action: int, situation: Situation, values: Approximator, target: Policy, behaviour: Policy) -> float:
        """Call it as the action is chosen, before anything changes the behaviour."""
        wanted, taken = self.wanted, self.taken
        target.probabilities(values, situation, wanted)
        behaviour.probabilities(values, situation, taken)
        for i in range(situation.n):
            if wanted[i] > 0.0 and taken[i] == 0.0:
                raise ValueError(f"`target` may take action number {situation.legal[i]} where `policy` never does")
        chosen = situation.position(action)
        return float(wanted[chosen] / taken[chosen])
