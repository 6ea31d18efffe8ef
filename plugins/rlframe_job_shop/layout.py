"""A problem and its schedule as one observation, so that what is learned carries over to any other problem.

After the header come columns: two for the pools, five for the tasks, three for the needs and two for the links.
"""

import numpy as np

from rlframe.api import Box, Capability, Floats
from rlframe_job_shop.problem import MAX_POOLS, Problem

SCHEDULES = Capability("a schedule to repair")
SMALL_SHOP = "job_shop(payload_problems(count = 3, jobs = (2, 2), tasks = (3, 3), spacing = (0, 2)), max_tasks = 8)"
USED, PROBLEM, POOLS, TASKS, NEEDS, LINKS, FIRST_TRUI, FIRST_LENGTH, REPAIRS, RDF, VIOLATIONS, HEADER = range(12)
NEVER = 2**50
# A task's columns, four needs and four links.
ROOM_PER_TASK = 5 + 4 * 3 + 4 * 2
# An action is a need and one of these, or a pool after them. `ACCEPT` is for a first schedule that has no violation.
EARLIER, LATER, TO_POOL = range(3)
OPTIONS, ACCEPT = TO_POOL + MAX_POOLS, 0


def action_of(need: int, option: int) -> int:
    return 1 + need * OPTIONS + option


def parts_of(action: int) -> tuple[int, int]:
    return (action - 1) // OPTIONS, (action - 1) % OPTIONS


def space(max_tasks: int, problems: int) -> Box:
    high = np.full(HEADER + 2 * MAX_POOLS + ROOM_PER_TASK * max_tasks, np.inf)
    low = -high
    low[PROBLEM], high[PROBLEM] = 0, problems - 1
    return Box(low, high)


def max_tasks_in(room: int) -> int:
    return (room - HEADER - 2 * MAX_POOLS) // ROOM_PER_TASK


def critical_path(problem: Problem) -> tuple[list[int], list[int], list[int]]:
    """Each task's first start, and the earliest and the latest that the dates allow.

    It starts as late as it can if it has a deadline, and otherwise as early.
    """
    tasks, early, bound = {task.name: task for task in problem.tasks}, {}, {}  # type: ignore[var-annotated]
    for task in problem.tasks:
        early[task.name] = max([task.release or 0, *(early[one] + tasks[one].duration for one in task.after)])
        bound[task.name] = -NEVER if task.release is None else early[task.name]
    late = {task.name: NEVER if task.deadline is None else task.deadline - task.duration for task in problem.tasks}
    for task in reversed(problem.tasks):
        for one in task.after if task.deadline is not None else ():
            late[one] = min(late[one], late[task.name] - tasks[one].duration)
    starts = [early[task.name] if task.deadline is None else late[task.name] for task in problem.tasks]
    return starts, list(bound.values()), list(late.values())


def needs_of(problem: Problem) -> list[tuple[int, str, int]]:
    """Each one's task, resource and amount."""
    return [
        (index, resource, amount)
        for index, task in enumerate(problem.tasks)
        for resource, amount in task.needs.items()
        if amount and task.duration
    ]


def packed(problem: Problem, number: int) -> Floats:
    """With every need in the first pool of its resource."""
    pools, needs, places = problem.pools(), needs_of(problem), {task.name: i for i, task in enumerate(problem.tasks)}
    kinds = [next(i for i, pool in enumerate(pools) if pool[0] == resource) for resource, _, _ in pools]
    first_pool = {pool[0]: kind for pool, kind in zip(pools, kinds, strict=True)}
    links = [(places[one], index) for index, task in enumerate(problem.tasks) for one in task.after]
    ends = np.cumsum(np.bincount([task for task, _, _ in needs], minlength=len(places)))
    columns = [
        *([size for _, _, size in pools], kinds),
        *(*critical_path(problem), [task.duration for task in problem.tasks], ends),
        *(
            [first_pool[name] for _, name, _ in needs],
            [task for task, _, _ in needs],
            [amount for _, _, amount in needs],
        ),
        *([before for before, _ in links], [after for _, after in links]),
    ]
    obs = np.concatenate([np.zeros(HEADER), *columns])
    obs[: LINKS + 1] = obs.size, number, len(pools), len(places), len(needs), len(links)
    return obs
