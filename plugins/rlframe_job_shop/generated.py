"""Problems that are made up, or written in the spec."""

import functools
import pickle

import attrs
import numpy as np

from rlframe.api import ParameterError, parameter
from rlframe_job_shop.problem import Problem, ProblemError, Problems, Work

Span = tuple[int, int]
MAX_TASKS = 200_000


@attrs.define
class PayloadProblems(Problems):
    """Random problems in the style of shuttle payload processing. NASA's own data is not public.

    A job is a partly ordered set of tasks, each of which ends before the job's launch or starts after it. A pair of
    numbers is a range with both ends. The problems depend on `seed` alone, and not on the run.
    """

    example = "payload_problems(count = 50, seed = 1)"

    count: int = parameter(100, at_least=1, help="How many problems.")
    seed: int = parameter(0, at_least=0, help="Which ones. Another seed gives problems to hold out.")
    jobs: Span = parameter((3, 4), at_least=1, at_most=100, help="The jobs in a problem.")
    tasks: Span = parameter((6, 10), at_least=1, at_most=200, help="The tasks in a job.")
    durations: Span = parameter((1, 10), at_least=1, at_most=10**9, help="A task's duration.")
    amounts: Span = parameter((0, 6), at_least=0, at_most=10**9, help="A task's need of each resource.")
    pools: list[list[int]] = parameter(((6, 8), (6, 8)), at_least=1, help="For each resource, its pools' capacities.")
    order: float = parameter(0.6, at_least=0, at_most=1, help="The chance that two tasks of a job are ordered.")
    spacing: Span = parameter((8, 15), at_least=0, at_most=10**9, help="The time between two launches.")
    after_launch: float = parameter(0.2, at_least=0, at_most=1, help="The share of tasks that follow the launch.")
    launches: bool = parameter(True, help="If false, no task has a date, as in PSPLIB.")

    def __attrs_post_init__(self) -> None:
        for name in ("jobs", "tasks", "durations", "amounts", "spacing"):
            if getattr(self, name)[0] > getattr(self, name)[1]:
                raise ParameterError(name, f"`{name}` needs the lower end of its range first")
        if self.count * self.jobs[1] * self.tasks[1] > MAX_TASKS:
            raise ParameterError("count", f"the problems may have at most {MAX_TASKS:,} tasks in all")
        if not self.pools or any(max(sizes, default=-1) < self.amounts[1] for sizes in self.pools):
            raise ParameterError(
                "pools", f"every resource needs a pool that holds the largest need, {self.amounts[1]:,}"
            )

    def problem(self, number: int) -> Problem:
        rng, launch, tasks = np.random.default_rng([self.seed, number]), 0, []
        resources = {f"R{index}": list(sizes) for index, sizes in enumerate(self.pools, 1)}

        def draw(span: Span) -> int:
            return int(rng.integers(*span, endpoint=True))

        for job in range(1, draw(self.jobs) + 1):
            size, launch = draw(self.tasks), launch + draw(self.spacing)
            before = rng.binomial(size, 1 - self.after_launch) if self.launches else size
            ancestors: list[set[int]] = []
            for task in range(size):
                earlier = {other for other in range(0 if task < before else before, task) if rng.random() < self.order}
                implied = set().union(*(ancestors[other] for other in earlier))
                ancestors.append(earlier | implied)
                after = tuple(f"{job}.{other + 1}" for other in sorted(earlier - implied))
                dates = (None, None) if not self.launches else (None, launch) if task < before else (launch, None)
                needs = {resource: draw(self.amounts) for resource in resources}
                tasks.append(Work(f"{job}.{task + 1}", draw(self.durations), needs, after, *dates))
        return Problem.checked(f"problem {number + 1}", resources, tasks)

    def load(self) -> list[Problem]:
        try:
            return list(generated(pickle.dumps(self)))
        except ProblemError as error:
            raise ParameterError("pools", str(error), help=error.help) from None


@functools.lru_cache(maxsize=4)
def generated(recipe: bytes) -> list[Problem]:
    """Every run asks for the same ones, and making them takes seconds."""
    source: PayloadProblems = pickle.loads(recipe)
    return [source.problem(number) for number in range(source.count)]


@attrs.define
class Project(Problems):
    """One problem, written out."""

    example = 'project([("dig", 3, {"crew": 4}, []), ("pave", 2, {"crew": 5}, ["dig"])], resources = {"crew": [6]})'

    tasks: list[tuple[str, int, dict[str, int], list[str]]] = parameter(
        help="For each task: its name, its duration, what it needs, and the tasks that it comes after."
    )
    resources: dict[str, list[int]] = parameter(help="For each resource, its pools' capacities.")

    def load(self) -> list[Problem]:
        tasks = [Work(name, duration, dict(needs), tuple(after)) for name, duration, needs, after in self.tasks]
        try:
            return [
                Problem.checked("the project", {name: list(sizes) for name, sizes in self.resources.items()}, tasks)
            ]
        except ProblemError as error:
            raise ParameterError("tasks", str(error), help=error.help) from None
