"""Scheduling in plan space."""

import math

import attrs
import numpy as np

from rlframe.api import (
    Afterstate,
    Capability,
    Discrete,
    Environment,
    Floats,
    Ints,
    ParameterError,
    Signal,
    Situation,
    Task,
    parameter,
    pick,
    state,
)
from rlframe_job_shop.layout import FIRST_LENGTH, OPTIONS, RDF, SCHEDULES, SMALL_SHOP, max_tasks_in, packed, space
from rlframe_job_shop.problem import MAX_POOLS, Problems
from rlframe_job_shop.repairs import RepairRules, copy_schedule

ONE_ATTEMPT = Capability("episodes of one attempt at a schedule, which `job_shop` has without `repairs`")
PRIME = 2**31 - 1


@attrs.define
class JobShop(Environment):
    """Repairs a schedule until no pool is over-allocated. Episodes take the problems in turn.

    reward = -RDF on reaching a schedule with no violation, and else -0.001,  RDF(s) = TRUI(s) / TRUI(s0)

    An action moves a task of the earliest violation to the nearest time at which its need fits, or gives the need
    another pool. Back at a schedule that it has seen, an attempt must try another repair.

    The signals are the `rdf` and the `makespan` of the episode's best schedule, and whether it found one: `solved`.
    If not, they count the first length plus all the durations. A run keeps each problem's best for `gantt`.
    """

    example = SMALL_SHOP
    keeps = ("best", "best_lengths", "names")

    problems: Problems = parameter("payload_problems()", help="What to schedule.")
    repairs: int | None = parameter(
        None, at_least=1, help="A budget. An episode then starts again and again on its problem, until that is spent."
    )
    patience: int = parameter(1000, at_least=1, at_most=100_000, help="The repairs after which an attempt is given up.")
    max_tasks: int = parameter(
        128, at_least=1, at_most=5000, help="The room in an observation. A net suits only tasks with the same room."
    )
    laws: RepairRules = state()
    rng: np.random.Generator = state()
    # A row for each problem.
    bank: Floats = state()
    best: Floats = state()
    best_lengths: Floats = state()
    # The code points of their names, with a 0 between two. A results folder's copies of files have other names.
    names: Ints = state()
    current: Floats = state()
    after: Afterstate = state()
    # For each repair of this attempt: a hash of the schedule, and the action.
    history: Ints = state()
    untried: Ints = state()
    problem: int = state(-1)
    made: int = state(0)
    spent: int = state(0)
    rdf: float = state(0.0)
    makespan: float = state(0.0)
    solved: bool = state(False)

    def describe(self) -> Task:
        schedules = space(self.max_tasks, len(self.problems.load()))
        return Task(
            observations=schedules,
            actions=Discrete(1 + schedules.low.size * OPTIONS),
            max_legal=4 * self.max_tasks + 2 * MAX_POOLS,
            afterstates=schedules,
            max_steps=(self.repairs or 0) + self.patience,
            signals=tuple(Signal(name, "episode") for name in ("rdf", "makespan", "solved")),
            provides=frozenset({SCHEDULES} if self.repairs else {SCHEDULES, ONE_ATTEMPT}),
        )

    def check(self, task: Task) -> None:
        for problem in self.problems.load():
            needed = max(len(problem.tasks), max_tasks_in(packed(problem, 0).size - 1) + 1)
            if needed > self.max_tasks:
                message = f"`{problem.name}` needs the room of {needed:,} tasks, and `max_tasks` is {self.max_tasks:,}"
                raise ParameterError("max_tasks", message, help="raise it, also where the agent is trained")

    def rules(self, task: Task) -> RepairRules:
        return RepairRules.for_task(task)

    def setup(self, task: Task, rng: np.random.Generator) -> None:
        problems = self.problems.load()
        rows = [packed(problem, number) for number, problem in enumerate(problems)]
        self.names = np.array([ord(letter) for letter in "\0".join(problem.name for problem in problems)], np.int64)
        width = max(row.size for row in rows)
        self.bank = np.array([np.pad(row, (0, width - row.size)) for row in rows])
        self.best, self.best_lengths = np.zeros_like(self.bank), np.full(len(rows), math.inf)
        self.laws, self.rng, self.after, self.current = self.rules(task), rng, task.afterstate(), np.zeros(width)
        self.history, self.untried = np.zeros((self.patience, 2), np.int64), np.zeros(task.max_legal, np.int64)

    def reset(self, out: Situation) -> None:
        self.problem, self.spent, self.solved = (self.problem + 1) % len(self.bank), 0, False
        self.start_attempt(out)
        plan = self.laws.plan
        self.makespan = 1.0 * plan.length()
        for task in range(plan.tasks):
            self.makespan += plan.duration[task]
        self.rdf = self.makespan * plan.resources() / plan.measure()[0]

    def start_attempt(self, out: Situation) -> None:
        """The critical-path schedule, with pools at random."""
        laws, plan, first = self.laws, self.laws.plan, self.after
        copy_schedule(self.bank[self.problem], first.obs)
        plan.read(first.obs)
        for need in range(plan.needs):
            suitable = 0
            for pool in range(plan.pools):
                if laws.suits(need, pool):
                    suitable += 1
                    if suitable == 1 or pick(self.rng, suitable) == 0:
                        plan.pool[need] = pool
        laws.record(first.obs)
        first.obs[FIRST_LENGTH], first.terminal, self.made = plan.length(), False, 0
        self.show(out)

    def step(self, action: int, out: Situation) -> float:
        reward = self.laws.after(self.current, action, self.after)
        self.history[self.made, 1] = action
        self.made, self.spent = self.made + 1, self.spent + 1
        if self.after.terminal:
            self.keep(self.laws.plan.length())
        if self.repairs is not None and self.solved and self.spent >= self.repairs:
            self.after.terminal = True
        elif self.repairs is not None and (self.after.terminal or self.made == self.patience):
            self.start_attempt(out)
            return reward
        self.show(out)
        return reward

    def keep(self, length: int) -> None:
        if not self.solved or length < self.makespan:
            self.rdf, self.makespan, self.solved = self.after.obs[RDF], 1.0 * length, True
        if length < self.best_lengths[self.problem]:
            self.best_lengths[self.problem] = length
            copy_schedule(self.after.obs, self.best[self.problem])

    def show(self, out: Situation) -> None:
        self.laws.resolve(self.after, 0, out)
        copy_schedule(out.obs, self.current)
        if not out.terminal and self.made < self.patience:
            self.history[self.made, 0] = self.hash()
            self.avoid_loops(out)

    def hash(self) -> int:
        """The same for a schedule that is only shifted in time."""
        plan, code = self.laws.plan, 0
        for task in range(plan.tasks):
            code = (code * 1_000_003 + plan.start[task] - plan.times[0]) % PRIME
        for need in range(plan.needs):
            code = (code * MAX_POOLS + plan.pool[need]) % PRIME
        return int(code)

    def avoid_loops(self, out: Situation) -> None:
        untried, left = self.untried, out.n
        for i in range(left):
            untried[i] = out.legal[i]
        for earlier in range(self.made):
            if self.history[earlier, 0] == self.history[self.made, 0]:
                for i in range(left):
                    if untried[i] == self.history[earlier, 1]:
                        left -= 1
                        untried[i] = untried[left]
                        break
        if 0 < left < out.n:
            out.allow_none()
            for i in range(left):
                out.allow(untried[i])

    def cut_off(self) -> bool:
        return self.made >= self.patience

    def signal(self, index: int) -> float:
        return self.rdf if index == 0 else self.makespan if index == 1 else 1.0 * self.solved
