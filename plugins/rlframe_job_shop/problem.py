"""A scheduling problem, and the component that supplies some."""

import graphlib
from typing import ClassVar

import attrs

from rlframe.api import Component, suggest

MAX_POOLS, MAX_NUMBER = 32, 10**9


class ProblemError(ValueError):
    def __init__(self, message: str, help: str = "") -> None:
        super().__init__(message)
        self.help = help


@attrs.frozen
class Work:
    """A task. Each of its `needs` comes from a single pool. It has a `release` date, a `deadline`, or neither."""

    name: str
    duration: int
    needs: dict[str, int]
    after: tuple[str, ...] = ()
    release: int | None = None
    deadline: int | None = None


@attrs.frozen
class Problem:
    """`resources` has the capacities of each one's pools. A task stands behind all those that it comes after."""

    name: str
    resources: dict[str, list[int]]
    tasks: list[Work]

    @classmethod
    def checked(cls, name: str, resources: dict[str, list[int]], tasks: list[Work]) -> "Problem":
        by_name: dict[str, Work] = {}
        for task in tasks:
            if by_name.setdefault(task.name, task) is not task:
                raise ProblemError(f"two tasks are named `{task.name}`")
        if not (resources and all(resources.values()) and any(task.duration for task in tasks)):
            raise ProblemError("a problem needs a resource, a pool of each resource, and a task that takes some time")
        if sum(map(len, resources.values())) > MAX_POOLS:
            raise ProblemError(f"a problem has at most {MAX_POOLS} pools")
        for resource, pools in resources.items():
            if not all(1 <= size <= MAX_NUMBER for size in pools):
                raise ProblemError(f"the capacities of `{resource}` must be from 1 to {MAX_NUMBER:,}")
        for task in tasks:
            check_task(task, resources, by_name)
        if too_large := [
            f"task `{task.name}` needs {amount:,} of `{resource}`, whose largest pool has {max(resources[resource]):,}"
            for task in tasks
            for resource, amount in task.needs.items()
            if task.duration and amount > max(resources[resource])
        ]:
            more = f"; and {len(too_large) - 5:,} more" * (len(too_large) > 5)
            raise ProblemError(f"no schedule exists: {'; '.join(too_large[:5])}{more}")
        try:
            order = graphlib.TopologicalSorter({task.name: task.after for task in tasks}).static_order()
            return cls(name, resources, [by_name[one] for one in order])
        except graphlib.CycleError as error:
            cycle = " before ".join(f"`{one}`" for one in error.args[1][:30])
            raise ProblemError(f"these tasks come before each other in a cycle: {cycle}") from None

    def pools(self) -> list[tuple[str, int, int]]:
        """Each one's resource, its number there from 1, and its capacity."""
        return [(name, number, size) for name, sizes in self.resources.items() for number, size in enumerate(sizes, 1)]


def check_task(task: Work, resources: dict[str, list[int]], by_name: dict[str, Work]) -> None:
    if not all(0 <= number <= MAX_NUMBER for number in (task.duration, *task.needs.values())):
        raise ProblemError(f"the duration and the needs of task `{task.name}` must be from 0 to {MAX_NUMBER:,}")
    for resource in task.needs:
        if resource not in resources:
            message = f"task `{task.name}` needs `{resource}`, which is not a resource"
            raise ProblemError(message, suggest(resource, resources, "resources"))
    for other in task.after:
        if other not in by_name:
            message = f"task `{task.name}` comes after `{other}`, which is not a task"
            raise ProblemError(message, suggest(other, by_name, "tasks"))


@attrs.define
class Problems(Component):
    """What `job_shop` schedules."""

    kind: ClassVar[str] = "problems"

    def load(self) -> list[Problem]:
        """Raises `ParameterError`."""
        raise NotImplementedError
