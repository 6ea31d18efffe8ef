"""A schedule, unpacked, with its use of the pools over time."""

import attrs
import numpy as np

from rlframe.api import Box, Floats, Ints, Task
from rlframe_job_shop.layout import HEADER, LINKS, NEEDS, POOLS, TASKS, max_tasks_in
from rlframe_job_shop.problem import MAX_POOLS


def unpack(obs: Floats, at: int, count: int, columns: tuple[Ints, ...]) -> int:
    for column in columns:
        for i in range(count):
            column[i] = obs[at + i]
        at += count
    return at


@attrs.define
class Schedule:
    """Room to work in. A resource goes by its first pool, which is each pool's `kind`.

    A task's needs end at `needs_end`. The links stand in the order of the tasks that they lead to. A block is a time in
    which no task starts or ends; block b runs from `times[b]` to `times[b + 1]`.
    """

    capacity: Ints
    kind: Ints
    start: Ints
    earliest: Ints
    latest: Ints
    duration: Ints
    needs_end: Ints
    pool: Ints
    owner: Ints
    amount: Ints
    before: Ints
    after: Ints
    # An event is a task's start, 2 task, or its end, 2 task + 1.
    moment: Ints
    events: Ints
    block_of: Ints
    times: Ints
    use: Ints
    pools: int = 0
    tasks: int = 0
    needs: int = 0
    links: int = 0
    blocks: int = 0

    @classmethod
    def for_task(cls, task: Task) -> "Schedule":
        assert isinstance(task.observations, Box)
        room = task.observations.low.size
        tasks = max_tasks_in(room)
        sizes = [*[MAX_POOLS] * 2, *[tasks] * 5, *[room // 3] * 3, *[room // 2] * 2, *[2 * tasks] * 4]
        columns = [np.zeros(size, np.int64) for size in sizes]
        return cls(*columns, np.zeros((2 * tasks, MAX_POOLS), np.int64))  # type: ignore[arg-type,call-arg]

    def read(self, obs: Floats) -> None:
        if self.tasks != obs[TASKS]:
            for event in range(2 * int(obs[TASKS])):
                self.events[event] = event
        self.pools, self.tasks, self.needs, self.links = (
            int(obs[POOLS]),
            int(obs[TASKS]),
            int(obs[NEEDS]),
            int(obs[LINKS]),
        )
        at = unpack(obs, HEADER, self.pools, (self.capacity, self.kind))
        at = unpack(obs, at, self.tasks, (self.start, self.earliest, self.latest, self.duration, self.needs_end))
        at = unpack(obs, at, self.needs, (self.pool, self.owner, self.amount))
        unpack(obs, at, self.links, (self.before, self.after))
        self.cut_into_blocks()

    def write(self, obs: Floats) -> None:
        """The starts and the pools, which are all that a repair changes."""
        at = HEADER + 2 * self.pools
        for task in range(self.tasks):
            obs[at + task] = self.start[task]
        for need in range(self.needs):
            obs[at + 5 * self.tasks + need] = self.pool[need]

    def end(self, task: int) -> int:
        return int(self.start[task] + self.duration[task])

    def sort_events(self) -> None:
        """By insertion, as they are nearly in order from the last schedule."""
        events, moment = self.events, self.moment
        for task in range(self.tasks):
            moment[2 * task], moment[2 * task + 1] = self.start[task], self.end(task)
        for i in range(1, 2 * self.tasks):
            event, place = events[i], i
            while place and moment[events[place - 1]] > moment[event]:
                events[place], place = events[place - 1], place - 1
            events[place] = event

    def cut_into_blocks(self) -> None:
        self.sort_events()
        use, times, block = self.use, self.times, -1
        for event in self.events[: 2 * self.tasks]:
            if block < 0 or self.moment[event] != times[block]:
                block += 1
                times[block] = self.moment[event]
                for pool in range(self.pools):
                    use[block, pool] = use[block - 1, pool] if block else 0
            task, self.block_of[event] = event >> 1, block
            for need in range(self.needs_end[task - 1] if task else 0, self.needs_end[task]):
                use[block, self.pool[need]] += -self.amount[need] if event & 1 else self.amount[need]
        self.blocks = block

    def length(self) -> int:
        return int(self.times[self.blocks] - self.times[0])

    def resources(self) -> int:
        count = 0
        for pool in range(self.pools):
            count += int(self.kind[pool] == pool)
        return count

    def span(self, block: int) -> int:
        return int(self.times[block + 1] - self.times[block])

    def excess(self, block: int, pool: int) -> int:
        return int(self.use[block, pool] - self.capacity[pool])

    def overuse(self, block: int) -> float:
        """The sum over the resources of RUI - 1, where RUI = max(1, use / the capacity of all its pools)."""
        total, excess, capacity = 0.0, 0, 0
        for pool in range(self.pools - 1, -1, -1):
            excess, capacity = excess + self.excess(block, pool), capacity + self.capacity[pool]
            if self.kind[pool] == pool:
                total += excess / capacity if excess > 0 else 0.0
                excess = capacity = 0
        return total

    def violations_in(self, block: int) -> int:
        count = 0
        for pool in range(self.pools):
            count += int(self.excess(block, pool) > 0)
        return count

    def measure(self) -> tuple[float, int]:
        """TRUI, which is the sum of RUI over the resources and the times; and the violations, by block and pool."""
        trui, violations = 1.0 * self.resources() * self.length(), 0
        for block in range(self.blocks):
            if count := self.violations_in(block):
                trui, violations = trui + self.span(block) * self.overuse(block), violations + count
        return trui, violations
