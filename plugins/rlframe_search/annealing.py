"""Search by a random walk that grows ever less willing to go downhill."""

import math

import attrs
import numpy as np

from rlframe.api import Floats, Rate, Task, copy_into, parameter, state
from rlframe_search.search import PolicySearch


@attrs.define
class SimulatedAnnealing(PolicySearch):
    """Tries a mutation of its current policy, and moves there if it scores no less, or else by chance.

    P(move) = min(1, exp((new score - current score) / temperature))
    """

    example = 'simulated_annealing(temperature = exponential_decay(start = 1, factor = 0.999, per = "episode"))'

    temperature: Rate = parameter(
        'inverse_time(start = 1, scale = 100, per = "episode")',
        at_least=0,
        help="In units of return. At 0 the search is hill climbing.",
    )
    patience: int = parameter(
        10, at_least=1, help="The refusals in a row after which the current policy, perhaps lucky, is scored anew."
    )
    current: Floats = state()
    current_score: float = state(-math.inf)
    refusals: int = state(0)

    def memory(self, task: Task) -> int:
        return super().memory(task) + 8 * task.states.n

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        super().setup(task, rng)
        self.current = self.candidate.genes.copy()

    def accepts(self, gain: float) -> bool:
        temperature = self.temperature.at(self.clock, 0)
        return gain >= 0.0 or (temperature > 0.0 and self.rng.random() < math.exp(gain / temperature))

    def judge(self, genes: Floats, score: float) -> None:
        if self.refusals == self.patience or self.accepts(score - self.current_score):
            copy_into(self.current, genes)
            self.current_score, self.refusals = score, 0
        else:
            self.refusals += 1

    def propose(self, genes: Floats) -> None:
        copy_into(genes, self.current)
        if self.refusals < self.patience:
            self.mutate(genes)
