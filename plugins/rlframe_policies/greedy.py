"""Policies that favour the actions of highest value."""

import math

import attrs
import numpy as np

from rlframe.api import (
    ACTION_VALUES,
    PROBABILITIES,
    Approximator,
    Diverged,
    Floats,
    Ints,
    Policy,
    Rate,
    Situation,
    Task,
    parameter,
    pick,
    sample,
    state,
)


@attrs.define
class Greedy(Policy):
    """An action of highest value. Ties are broken at random."""

    example = "greedy()"
    needs = (ACTION_VALUES,)
    provides = (PROBABILITIES,)

    rng: np.random.Generator = state()
    q: Floats = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.rng, self.q = rng, np.zeros(task.max_legal)

    def rank(self, values: Approximator, situation: Situation) -> tuple[int, int]:
        """Fill `q`. Return the position of the first best action, and how many are as good."""
        q = self.q
        values.values(situation, q)
        first, best, ties = 0, q[0], 1
        for i in range(1, situation.n):
            if q[i] > best:
                first, best, ties = i, q[i], 1
            elif q[i] == best:
                ties += 1
        if not math.isfinite(best):
            raise Diverged
        return first, ties

    def choose(self, values: Approximator, situation: Situation) -> int:
        q = self.q
        chosen, ties = self.rank(values, situation)
        if ties > 1:
            best = q[chosen]
            for _ in range(pick(self.rng, ties)):
                chosen += 1
                while q[chosen] != best:
                    chosen += 1
        return int(situation.legal[chosen])

    def probabilities(self, values: Approximator, situation: Situation, out: Floats) -> None:
        first, ties = self.rank(values, situation)
        best = self.q[first]
        for i in range(situation.n):
            out[i] = 1.0 / ties if self.q[i] == best else 0.0


@attrs.define
class EpsilonGreedy(Greedy):
    """Greedy, except that with probability epsilon it takes any of the n legal actions.

    pi(a) = epsilon / n + (1 - epsilon) [a is greedy] / (number of greedy actions)
    """

    example = "epsilon_greedy(epsilon = linear_decay(start = 1, end = 0.05, steps = 10_000))"

    epsilon: Rate = parameter(0.1, at_least=0, at_most=1, help="The probability of acting at random.")

    def choose(self, values: Approximator, situation: Situation) -> int:
        if self.rng.random() < self.epsilon.in_state(values, situation):
            return int(situation.legal[pick(self.rng, situation.n)])
        return super().choose(values, situation)

    def probabilities(self, values: Approximator, situation: Situation, out: Floats) -> None:
        super().probabilities(values, situation, out)
        epsilon = self.epsilon.in_state(values, situation)
        for i in range(situation.n):
            out[i] = epsilon / situation.n + (1.0 - epsilon) * out[i]


@attrs.define
class SampledGreedy(Policy):
    """The best of a random sample of the legal actions, which saves time where they are many. It may also explore."""

    example = "sampled_greedy(sample = 2, epsilon = 0.1)"
    needs = (ACTION_VALUES,)

    sample: int = parameter(10, at_least=1, help="The most actions that are valued.")
    epsilon: Rate = parameter(0.0, at_least=0, at_most=1, help="The probability of acting at random.")
    rng: np.random.Generator = state()
    actions: Ints = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.rng, self.actions = rng, np.zeros(task.max_legal, np.int64)

    def choose(self, values: Approximator, situation: Situation) -> int:
        actions, n = self.actions, situation.n
        if self.rng.random() < self.epsilon.in_state(values, situation):
            return int(situation.legal[pick(self.rng, n)])
        for i in range(n):
            actions[i] = situation.legal[i]
        chosen, best = actions[0], -math.inf
        for left in range(n, max(n - self.sample, 0), -1):
            place = pick(self.rng, left)
            action, actions[place] = actions[place], actions[left - 1]
            if (value := values.value(situation.obs, action)) > best:
                chosen, best = action, value
        if not math.isfinite(best):
            raise Diverged
        return int(chosen)


@attrs.define
class Softmax(Greedy):
    """The Gibbs, or Boltzmann, distribution over the legal actions. At temperature 0 it is greedy.

    pi(a) = exp(Q(a) / temperature) / sum over b of exp(Q(b) / temperature)
    """

    example = "softmax(temperature = 0.1)"

    temperature: Rate = parameter(1.0, at_least=0, help="The higher it is, the more alike are the probabilities.")
    chances: Floats = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.chances = np.zeros(task.max_legal)

    def choose(self, values: Approximator, situation: Situation) -> int:
        self.probabilities(values, situation, self.chances)
        return int(situation.legal[sample(self.rng, self.chances, situation.n)])

    def probabilities(self, values: Approximator, situation: Situation, out: Floats) -> None:
        temperature = self.temperature.in_state(values, situation)
        if temperature == 0.0:
            super().probabilities(values, situation, out)
            return
        # Subtracting the best value changes no probability and keeps exp from overflowing.
        best, total = self.q[self.rank(values, situation)[0]], 0.0
        for i in range(situation.n):
            out[i] = math.exp((self.q[i] - best) / temperature)
            total += out[i]
        for i in range(situation.n):
            out[i] /= total
