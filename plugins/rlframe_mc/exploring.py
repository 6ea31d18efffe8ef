"""Monte Carlo control that explores only by how its episodes start."""

import attrs
import numpy as np

from rlframe.api import (
    CHOSEN_STARTS,
    MODEL,
    Approximator,
    Bools,
    Floats,
    Ints,
    Model,
    Policy,
    Rate,
    Situation,
    Task,
    parameter,
    pick,
    state,
)
from rlframe_mc.learner import MonteCarlo, Visits, counted_visits, step_size


@attrs.define
class Loops:
    """Finds the states that a policy circles through for ever.

    A state that recurs in a cut-off episode is suspect, until a complete episode passes through it just once.
    """

    suspect: Bools
    arrivals: Ints
    # The states that have arrivals in this episode are the first `n`.
    listed: Ints
    n: int = 0

    def arrive(self, code: int) -> bool:
        """Count an arrival, and return whether it closes a suspected loop."""
        if self.arrivals[code] == 0:
            self.listed[self.n] = code
            self.n += 1
        self.arrivals[code] += 1
        return bool(self.suspect[code] and self.arrivals[code] > 1)

    def end(self, cut_off: bool) -> None:
        for i in range(self.n):
            code = self.listed[i]
            if cut_off and self.arrivals[code] > 1:
                self.suspect[code] = True
            if not cut_off and self.arrivals[code] == 1:
                self.suspect[code] = False
            self.arrivals[code] = 0
        self.n = 0


@attrs.define
class McExploringStarts(MonteCarlo):
    """Monte Carlo ES: each episode starts with a random state and a random action, and is greedy from then on.

    Q(s, a) += alpha [G - Q(s, a)]

    A greedy policy may circle for ever. That episode is cut off and dropped, and later ones act at random when they
    come back to a state of the loop. They end, and their returns show what the loop costs.
    """

    example = "mc_exploring_starts()"
    needs = (CHOSEN_STARTS, MODEL)

    alpha: Rate = step_size()
    policy: Policy = parameter("greedy()", help="How the agent behaves after its first action.")
    values: Approximator = parameter("table(initial = 0)", help="The action values Q.")
    visits: Visits = counted_visits("first")
    rng: np.random.Generator = state()
    loops: Loops = state()

    def starts(self, task: Task) -> Floats:
        assert task.model is not None
        playable = task.model.playable()
        return playable / float(playable.sum())

    def memory(self, task: Task) -> int:
        return super().memory(task) + 17 * task.states.n

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        n = task.states.n
        self.rng, self.loops = rng, Loops(np.zeros(n, np.bool_), np.zeros(n, np.int64), np.zeros(n, np.int64))

    def choose(self, situation: Situation) -> int:
        circling = self.loops.arrive(situation.obs[0])
        if circling or self.episode.n == 0:
            return int(situation.legal[pick(self.rng, situation.n)])
        return self.follow(situation)

    def follow(self, situation: Situation) -> int:
        return self.policy.choose(self.values, situation)

    def drop(self) -> None:
        super().drop()
        self.loops.end(True)

    def complete(self) -> None:
        super().complete()
        self.loops.end(False)


@attrs.define
class McPolicyIteration(McExploringStarts):
    """Holds a deterministic policy for some episodes with exploring starts, then improves it and averages afresh.

    Q(s, a) = mean of G under pi,  then pi(s) = argmax over a of Q(s, a)

    A pair that an evaluation never meets keeps its earlier value.
    """

    example = "mc_policy_iteration(episodes = 10_000)"

    episodes: int = parameter(1000, at_least=1, help="How many complete episodes evaluate each policy.")
    error: float | None = parameter(
        None, above=0, help="Evaluate for so many episodes again, until no pair's mean has a larger standard error."
    )
    model: Model = state()
    pi: Ints = state()
    counts: Ints = state()
    # For `error`: each pair's mean return in this evaluation, and the sum of squares about it.
    moments: Floats = state()
    outdated: bool = state(True)

    def memory(self, task: Task) -> int:
        return super().memory(task) + 8 * task.states.n * (1 + 3 * task.actions.n)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        assert task.model is not None
        self.model, self.pi = task.model, np.zeros(task.states.n, np.int64)
        self.counts = np.zeros(self.table_shape(task), np.int64)
        self.moments = np.zeros((*self.counts.shape, 2))

    def begin(self) -> None:
        super().begin()
        if self.outdated:
            self.improve()

    def improve(self) -> None:
        situation, counts = self.recalled, self.counts
        for code in range(self.pi.size):
            self.model.show(code, situation)
            if not situation.terminal:
                self.pi[code] = self.policy.choose(self.values, situation)
            for i in range(situation.n):
                action = situation.legal[i]
                counts[code, action], self.moments[code, action, 0], self.moments[code, action, 1] = 0, 0.0, 0.0
        self.outdated = False

    def follow(self, situation: Situation) -> int:
        return int(self.pi[situation.obs[0]])

    def complete(self) -> None:
        super().complete()
        self.outdated = self.completed % self.episodes == 0 and self.is_precise()

    def is_precise(self) -> bool:
        if self.error is None:
            return True
        model = self.model
        for code in range(self.pi.size):
            for pair in range(model.first_pair[code], model.first_pair[code + 1]):
                n, squares = self.counts[code, model.action[pair]], self.moments[code, model.action[pair], 1]
                if n < 2 or squares / n / (n - 1) > self.error * self.error:
                    return False
        return True

    def credit(self, situation: Situation, action: int, outcome: float, weight: float) -> None:
        obs, values = situation.obs, self.values
        values.visit(obs, action)
        self.counts[obs[0], action] += 1
        moments = self.moments[obs[0], action]
        gap = outcome - moments[0]
        moments[0] += gap / self.counts[obs[0], action]
        moments[1] += gap * (outcome - moments[0])
        alpha = self.alpha.at(situation.clock, self.counts[obs[0], action])
        values.move(obs, action, alpha * (outcome - values.value(obs, action)))
