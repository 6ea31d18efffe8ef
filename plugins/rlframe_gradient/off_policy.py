"""Two ways to steady Q-learning on approximate values."""

import attrs
import numpy as np

from rlframe.api import (
    LINEAR,
    PROBABILITIES,
    WEIGHTS,
    Capability,
    Floats,
    Policy,
    Rate,
    Sparse,
    Task,
    Transition,
    copy_into,
    parameter,
    pick,
    state,
)
from rlframe_gradient.experience import Experience
from rlframe_td import Play, TdControl


@attrs.define
class GreedyGq(TdControl):
    """Q-learning with a gradient correction, which keeps linear values stable off-policy.

    w += alpha [delta x - gamma (h . x) x'],  h += beta (delta - h . x) x

    delta and x' are expectations under `target`. The second weights h estimate delta.
    """

    example = "greedy_gq(alpha = 0.01, beta = 0.05, values = linear(tile_coding()))"

    beta: Rate = parameter(0.1, above=0, at_most=1, help="The step size of h.")
    target: Policy = parameter("greedy()", needs=(PROBABILITIES,), help="The policy whose values are learned.")
    h: Floats = state()
    x: Sparse = state()

    def needs_of(self, field: str) -> tuple[Capability, ...]:
        return (LINEAR, WEIGHTS) if field == "values" else super().needs_of(field)

    def memory(self, task: Task) -> int:
        return self.values.memory(task)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.h, self.x = np.zeros(self.values.flat_weights().size), Sparse.of(self.values.max_active())

    def learn(self, t: Transition) -> int:
        values, obs, clock, x = self.values, t.now.obs, t.now.clock, self.x
        delta = t.reward + t.discount * self.expected(t.next, self.target) - values.value(obs, t.action)
        visits = values.visit(obs, t.action)
        values.gradient(obs, t.action, x)
        alpha, foreseen = self.alpha.at(clock, visits), x.dot(self.h)
        x.add_to(self.h, self.beta.at(clock, visits) * (delta - foreseen))
        values.move(obs, t.action, alpha * delta)
        for i in range(t.next.n):
            if self.chances[i] > 0.0:
                values.move(t.next.obs, t.next.legal[i], -alpha * t.discount * foreseen * self.chances[i])
        return self.proceed(t)


@attrs.define
class ReplayQLearning(TdControl):
    """Q-learning from transitions that are drawn from a memory, towards a copy of the values that changes seldom.

    Q(s, a) += alpha [r + gamma max over a' of Q_old(s', a') - Q(s, a)],  for each of a batch in turn
    """

    example = 'replay_q_learning(alpha = 0.003, values = mlp(64, activation = "relu"))'

    capacity: int = parameter(10_000, at_least=1, help="How many of the latest transitions are remembered.")
    batch: int = parameter(8, at_least=1, help="How many are replayed after each step.")
    refresh: int = parameter(100, at_least=1, help="The steps between two copies of Q to Q_old.")
    warmup: int = parameter(1, at_least=1, help="The steps before the first replay.")
    memories: Experience = state()
    old: Play = state()
    weights: Floats = state()
    old_weights: Floats = state()
    rng: np.random.Generator = state()
    steps: int = state(0)

    def needs_of(self, field: str) -> tuple[Capability, ...]:
        return (WEIGHTS,) if field == "values" else super().needs_of(field)

    def memory(self, task: Task) -> int:
        return Experience.memory(task, self.capacity) + self.values.memory(task)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.rng, self.memories = rng, Experience.for_task(task, self.capacity)
        self.old = Play(values=self.values.twin(), policy=self.policy)
        self.old.setup(task, rng)
        self.weights, self.old_weights = self.values.flat_weights(), self.old.values.flat_weights()

    def learn(self, t: Transition) -> int:
        self.memories.write(self.steps % self.capacity, t)
        self.steps += 1
        for _ in range(self.batch if self.steps >= self.warmup else 0):
            past = self.memories.recall(pick(self.rng, min(self.steps, self.capacity)))
            self.update(past.now, past.action, past.reward + past.discount * self.old.best(past.next), self.alpha)
        if self.steps % self.refresh == 0:
            copy_into(self.old_weights, self.weights)
        return self.proceed(t)
