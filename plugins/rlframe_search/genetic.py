"""Search by breeding a population of policies."""

import attrs
import numpy as np

from rlframe.api import Floats, ParameterError, Task, copy_into, parameter, pick, state
from rlframe_search.search import PolicySearch


@attrs.define
class GeneticAlgorithm(PolicySearch):
    """Scores a generation of policies, and breeds the next from the winners of small tournaments.

    A child takes each state's action from either of two parents, and then mutates. The first generation is random.
    The fittest of each later one's parents joins it unchanged, and is scored anew.
    """

    example = "genetic_algorithm(population = 50, trials = 5)"

    population: int = parameter(30, at_least=2, help="The policies in a generation.")
    tournament: int = parameter(3, at_least=1, help="How many are drawn, with replacement, to choose one parent.")
    crossover: float = parameter(0.9, at_least=0, at_most=1, help="The chance that a child has a second parent.")
    # Two generations, which are parents and children by turns.
    genes: Floats = state()
    scores: Floats = state()
    generation: int = state(0)
    member: int = state(0)

    def __attrs_post_init__(self) -> None:
        if self.tournament > self.population:
            message = f"`tournament` is {self.tournament}, which is more than the `population` of {self.population}"
            raise ParameterError("tournament", message)

    def memory(self, task: Task) -> int:
        return super().memory(task) + 16 * self.population * (task.states.n + 1)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.genes, self.scores = np.zeros((2, self.population, task.states.n)), np.zeros((2, self.population))

    def judge(self, genes: Floats, score: float) -> None:
        children = self.generation % 2
        copy_into(self.genes[children, self.member], genes)
        self.scores[children, self.member] = score
        self.member += 1
        if self.member == self.population:
            self.generation, self.member = self.generation + 1, 0

    def propose(self, genes: Floats) -> None:
        parents, scores = self.genes[1 - self.generation % 2], self.scores[1 - self.generation % 2]
        if self.generation == 0:
            for i in range(genes.size):
                genes[i] = self.rng.random()
        elif self.member == 0:
            copy_into(genes, parents[scores.argmax()])
        else:
            first = self.select(scores)
            second = self.select(scores) if self.rng.random() < self.crossover else first
            for i in range(genes.size):
                genes[i] = parents[first if self.rng.random() < 0.5 else second, i]
            self.mutate(genes)

    def select(self, scores: Floats) -> int:
        winner = pick(self.rng, self.population)
        for _ in range(self.tournament - 1):
            rival = pick(self.rng, self.population)
            if scores[rival] > scores[winner]:
                winner = rival
        return winner
