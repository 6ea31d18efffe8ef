"""The baseline."""

import math
from typing import Literal

import attrs
import numpy as np

from rlframe.api import Afterstate, Approximator, Floats, Policy, Situation, Task, parameter, pick, sample, state
from rlframe_job_shop.layout import ACCEPT, LATER, RDF, REPAIRS, SCHEDULES, SMALL_SHOP, TO_POOL, VIOLATIONS, parts_of
from rlframe_job_shop.repairs import RepairRules


@attrs.define
class IterativeRepair(Policy):
    """Changes a pool if that mends the earliest violation, and otherwise draws moves until annealing accepts one.

    P(accept) = exp(-rise in cost / T),  T = temperature cooling ^ repairs so far

    The draw favours short moves, few dependents, and a need that is close to the excess. Each refusal warms T by a
    tenth until a move is made, and is not counted as a repair.
    """

    example = 'iterative_repair(cost = "violations", temperature = 1)'
    example_env = SMALL_SHOP
    needs = (SCHEDULES,)

    cost: Literal["rdf", "violations"] = parameter("rdf", help="What annealing judges a schedule by.")
    temperature: float = parameter(0.002, at_least=1e-9, help="The first T, in the units of the cost.")
    cooling: float = parameter(0.99, above=0, at_most=1, help="What is left of T after each repair.")
    greed: float = parameter(2.0, at_least=0, at_most=10, help="The power to which the draw's weights are raised.")
    laws: RepairRules = state()
    after: Afterstate = state()
    chances: Floats = state()
    rng: np.random.Generator = state()

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        self.laws, self.after = RepairRules.for_task(task), task.afterstate()
        self.chances, self.rng = np.zeros(task.max_legal), rng

    def weight(self, action: int, block: int) -> float:
        plan, (need, option) = self.laws.plan, parts_of(action)
        start, _, dependents = self.laws.destination(need, option == LATER)
        pool, distance = plan.pool[need], abs(start - plan.start[plan.owner[need]]) / plan.length()
        mismatch = abs(plan.amount[need] - plan.excess(block, pool)) / plan.capacity[pool]
        return math.pow((1.0 + 20.0 * distance) * (1.0 + 5.0 * dependents / plan.tasks) * (1.0 + mismatch), -self.greed)

    def choose(self, values: Approximator, situation: Situation) -> int:
        obs, legal, chosen, changes = situation.obs, situation.legal[: situation.n], ACCEPT, 0
        for action in legal:
            if action != ACCEPT and parts_of(action)[1] >= TO_POOL:
                changes += 1
                chosen = action if pick(self.rng, changes) == 0 else chosen
        if changes or legal[0] == ACCEPT:
            return int(chosen)
        self.laws.plan.read(obs)
        block, total = self.laws.first_violation(), 0.0
        for i in range(legal.size):
            self.chances[i] = self.weight(legal[i], block)
            total += self.chances[i]
        for i in range(legal.size):
            self.chances[i] /= total
        cost = RDF if self.cost == "rdf" else VIOLATIONS
        temperature = max(self.temperature * math.pow(self.cooling, obs[REPAIRS]), 1e-9)
        while True:
            chosen = legal[sample(self.rng, self.chances, legal.size)]
            self.laws.after(obs, chosen, self.after)
            if self.after.obs[cost] - obs[cost] <= -temperature * math.log(1.0 - self.rng.random()):
                return int(chosen)
            temperature *= 1.1
