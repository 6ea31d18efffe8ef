"""Episodes on the side, which teach nothing."""

import copy

import attrs
import numpy as np

from rlframe.api import (
    ACTION_VALUES,
    Algorithm,
    Approximator,
    Bools,
    Environment,
    Floats,
    Learner,
    Metric,
    Observation,
    ParameterError,
    Policy,
    Situation,
    Task,
    Watched,
    parameter,
    set_up,
    state,
)
from rlframe_approx import Zeros
from rlframe_policies import Greedy

DEFAULT_MAX_STEPS = 100_000
RETURN, LENGTH, CUT_OFF, SIGNALS = range(4)


@attrs.define
class Preferences(Approximator):
    """Shows a policy the preferences of a learner that keeps them in no approximator."""

    learner: Learner

    def value(self, obs: Observation, action: int) -> float:
        raise ValueError("this agent has no values of single actions")

    def values(self, situation: Situation, out: Floats) -> None:
        self.learner.preferences(situation, out)


def values_of(learner: Learner) -> Approximator:
    own = learner.acting_values()
    return own or (Preferences(learner) if learner.has_preferences else getattr(learner, "values", Zeros()))


@attrs.define
class Evaluate(Metric):
    """Plays episodes with the values as they are, on a random stream of its own, so training goes on unchanged.

    It records their mean `return` and `length`, the share that is `cut_off`, and the environment's signals.
    """

    example = "evaluate(policy = greedy(), episodes = 10, every = 100)"

    policy: Policy | None = parameter(
        None, help="How to act. By default greedily, or by the agent's policy if it searches or learns no preferences."
    )
    episodes: int = parameter(1, at_least=1, help="How many episodes make one sample.")
    env: Environment | None = parameter(None, help="Where to play, if not in the spec's own environment.")
    max_steps: int | None = parameter(None, at_least=1, help="The cut-off. By default, that of the task.")
    arena: Environment = state()
    chooser: Policy = state()
    seats: tuple[Approximator, ...] = state()
    situation: Situation = state()
    rng: np.random.Generator = state()
    per_step: Bools = state()
    # The sums over a sample's episodes, and over one episode's steps.
    totals: Floats = state()
    signals: Floats = state()
    zero_sum: bool = state(False)
    limit: int = state(0)

    def played(self, task: Task) -> Task:
        if self.env is None:
            return task
        own = self.env.describe()
        own = own.replace(gamma=task.gamma, clock=task.clock, provides=own.provides | self.env.capabilities())
        return own if own.afterstates is None else own.replace(rules=self.env.rules(own))

    def subtask(self, field: str, task: Task) -> Task:
        played = self.played(task)
        return played if field == "env" else played.offering({ACTION_VALUES})

    def check(self, task: Task) -> None:
        sizes = {
            (getattr(one.observations, "n", 0), one.observations.blank().size, one.actions.n, one.max_legal)
            for one in (task, self.played(task))
        }
        if len(sizes) > 1:
            raise ParameterError("env", "this environment has other observations or actions than the spec's own")

    def applies_to(self, algorithm: Algorithm) -> bool:
        if not isinstance(algorithm, Learner):
            return False
        if self.policy is None:
            return algorithm.has_preferences or hasattr(algorithm, "policy")
        return algorithm.has_preferences or ACTION_VALUES not in self.policy.needs

    def outputs(self, task: Task) -> tuple[str, ...]:
        return "return", "length", "cut_off", *(signal.name for signal in self.played(task).signals)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.rng = rng

    def watch(self, run: Watched) -> None:
        task, lead = self.played(run.task), run.learners[0]
        self.arena, self.seats = self.env or run.new_environment(), tuple(map(values_of, run.learners))
        self.chooser = self.policy or (Greedy() if lead.best_is_greedy() else copy.deepcopy(lead.policy))  # type: ignore[attr-defined]
        if self.policy is None:
            set_up([self.chooser], lead.subtask("policy", task), self.rng)
        self.situation, self.zero_sum = task.situation(), task.zero_sum
        self.limit = self.max_steps or task.max_steps or run.task.max_steps or DEFAULT_MAX_STEPS
        self.per_step = np.array([signal.per == "step" for signal in task.signals], np.bool_)
        self.totals, self.signals = np.zeros(SIGNALS + len(task.signals)), np.zeros(len(task.signals))

    def measure(self, learner: Learner) -> float:
        for i in range(self.totals.size):
            self.totals[i] = 0.0
        for _ in range(self.episodes):
            self.play()
        return self.output(RETURN)

    def output(self, index: int) -> float:
        return float(self.totals[index] / self.episodes)

    def play(self) -> None:
        env, situation, totals, signals, length = self.arena, self.situation, self.totals, self.signals, 0
        env.reset(situation)
        while not situation.terminal and length < self.limit and not (length and env.cut_off()):
            mover = situation.seat
            action = self.chooser.choose(self.seats[mover if len(self.seats) > 1 else 0], situation)
            reward, length = float(env.step(action, situation)), length + 1
            totals[RETURN] += -reward if self.zero_sum and mover == 1 else reward
            for i in range(signals.size):
                signals[i] += env.signal(i) if self.per_step[i] else 0.0
        totals[LENGTH] += length
        totals[CUT_OFF] += 0.0 if situation.terminal else 1.0
        for i in range(signals.size):
            totals[SIGNALS + i] += signals[i] / length if self.per_step[i] else env.signal(i)
            signals[i] = 0.0
