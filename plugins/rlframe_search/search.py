"""What the evolutionary methods share: playing a policy, scoring it, and keeping the best one."""

import math
from typing import ClassVar

import attrs
import numpy as np

from rlframe.api import (
    FINITE_STATES,
    NO_ACTION,
    Clock,
    Diverged,
    Floats,
    Learner,
    ParameterError,
    Situation,
    Task,
    Transition,
    copy_into,
    parameter,
    pick,
    state,
)


@attrs.define
class Contender:
    """A deterministic policy and the mean of its scores.

    A state's gene, from 0 up to 1, says how far along the legal actions the choice lies. So any genes are a policy.
    """

    genes: Floats
    mean: float = 0.0
    scores: int = 0

    def position(self, situation: Situation) -> int:
        return int(self.genes[situation.obs[0]] * situation.n)

    def add(self, score: float) -> None:
        self.scores += 1
        self.mean += (score - self.mean) / self.scores


@attrs.define
class PolicySearch(Learner):
    """Plays each candidate that a subclass proposes, and tells it the score: the mean return of `trials` episodes.

    The highest score ever seen would often be mere luck. So the best policy is scored again now and then, and a
    candidate replaces it only by staying ahead for as many scores.
    """

    needs = (FINITE_STATES,)
    has_preferences: ClassVar[bool] = True
    reports = ("best_return",)

    trials: int = parameter(1, at_least=1, help="The episodes whose mean return is a policy's score.")
    mutation: float = parameter(
        0.1, at_least=0, at_most=1, help="The chance that a state's action is drawn anew. One state's always is."
    )
    rng: np.random.Generator = state()
    clock: Clock = state()
    candidate: Contender = state()
    best: Contender = state()
    candidates: int = state(0)
    replaying_best: bool = state(False)
    in_episode: bool = state(False)
    played: int = state(0)
    total: float = state(0.0)
    discount: float = state(1.0)

    def judge(self, genes: Floats, score: float) -> None:
        """Take note of a candidate's score. The first candidate is a random policy."""
        raise NotImplementedError

    def propose(self, genes: Floats) -> None:
        """Write the next candidate."""
        raise NotImplementedError

    @property
    def best_return(self) -> float:
        return self.best.mean if self.best.scores else math.nan

    def check(self, task: Task) -> None:
        if task.zero_sum:
            message = "policy search cannot judge a policy by its games against itself"
            raise ParameterError("", message, help="use a task with a fixed opponent")
        if task.max_steps is None:
            message = "policy search needs a cut-off, as a policy that never ends its episode would never be judged"
            raise ParameterError("", message, help="set `max_steps`")

    def memory(self, task: Task) -> int:
        return 16 * task.states.n

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.rng, self.clock, genes = rng, task.clock, rng.random(task.states.n)
        self.candidate, self.best = Contender(genes), Contender(genes.copy())

    def mutate(self, genes: Floats) -> None:
        certain = pick(self.rng, genes.size)
        for i in range(genes.size):
            if i == certain or self.rng.random() < self.mutation:
                genes[i] = self.rng.random()

    def begin(self) -> None:
        # At a cut-off, only the seat that would decide next hears that the episode has ended.
        if self.in_episode:
            self.end_episode()
        self.in_episode, self.discount = True, 1.0

    def act(self, situation: Situation) -> int:
        position = self.best.position(situation) if self.replaying_best else self.candidate.position(situation)
        return int(situation.legal[position])

    def learn(self, t: Transition) -> int:
        self.total += self.discount * t.reward
        self.discount *= t.discount
        if not t.ended:
            return self.act(t.next)
        self.end_episode()
        return NO_ACTION

    def end_episode(self) -> None:
        if not math.isfinite(self.total):
            raise Diverged
        self.in_episode = False
        self.played += 1
        if self.played < self.trials:
            return
        score, self.total, self.played = self.total / self.trials, 0.0, 0
        if self.replaying_best:
            self.best.add(score)
            self.replaying_best = False
        else:
            self.challenge(score)

    def challenge(self, score: float) -> None:
        candidate, best = self.candidate, self.best
        if candidate.scores == 0:
            self.judge(candidate.genes, score)
        candidate.add(score)
        if best.scores == 0 or candidate.mean > best.mean:
            if candidate.scores < best.scores:
                return
            copy_into(best.genes, candidate.genes)
            best.mean, best.scores = candidate.mean, candidate.scores
        self.propose(candidate.genes)
        candidate.mean, candidate.scores = 0.0, 0
        self.candidates += 1
        # Its scores grow as the root of the candidates: without limit, but as an ever smaller share of the episodes.
        self.replaying_best = best.scores * best.scores < self.candidates

    def preferences(self, situation: Situation, out: Floats) -> None:
        chosen = self.best.position(situation)
        for i in range(situation.n):
            out[i] = 1.0 if i == chosen else 0.0
