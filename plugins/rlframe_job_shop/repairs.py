"""The two repairs: MOVE and REASSIGN-POOL."""

import attrs
import numpy as np

from rlframe.api import Afterstate, Bools, Floats, Ints, Observation, Rules, Situation, Task
from rlframe_job_shop.layout import (
    ACCEPT,
    EARLIER,
    FIRST_TRUI,
    LATER,
    RDF,
    REPAIRS,
    TO_POOL,
    USED,
    VIOLATIONS,
    action_of,
    parts_of,
)
from rlframe_job_shop.schedule import Schedule

REPAIR_COST, NO_POOL = 0.001, -1


def copy_schedule(source: Floats, target: Floats) -> None:
    used = int(source[USED])
    for i in range(used, int(target[USED])):
        target[i] = 0.0
    for i in range(used):
        target[i] = source[i]


@attrs.define
class RepairRules(Rules):
    """The methods other than `after` and `resolve` work on the schedule that `plan` has last read."""

    plan: Schedule
    gamma: float
    # The tasks that a move takes out of its own way, and the room in each block without them.
    moving: Bools
    room: Ints

    @classmethod
    def for_task(cls, task: Task) -> "RepairRules":
        plan = Schedule.for_task(task)
        return cls(plan, task.gamma, np.zeros(plan.start.size, np.bool_), np.zeros(plan.times.size, np.int64))

    def mark_dependents(self, task: int, later: bool) -> int:
        """Return how many there are."""
        plan, moving, count = self.plan, self.moving, 0
        for other in range(plan.tasks):
            moving[other] = other == task
        for i in range(plan.links):
            link = i if later else plan.links - 1 - i
            cause, effect = (plan.before[link], plan.after[link]) if later else (plan.after[link], plan.before[link])
            if moving[cause] and not moving[effect]:
                moving[effect], count = True, count + 1
        return count

    def first_fit(self, need: int, pool: int, later: bool) -> int:
        """The nearest start, from the present one on, at which a pool has room for a need."""
        plan, room, task, freed = self.plan, self.room, self.plan.owner[need], 0
        for block in range(plan.blocks + 1):
            room[block] = 0
        for other in range(plan.needs):
            if plan.pool[other] == pool and self.moving[plan.owner[other]]:
                room[plan.block_of[2 * plan.owner[other]]] += plan.amount[other]
                room[plan.block_of[2 * plan.owner[other] + 1]] -= plan.amount[other]
        for block in range(plan.blocks):
            freed += room[block]
            room[block] = freed - plan.excess(block, pool)
        start, duration = plan.start[task], plan.duration[task]
        for i in range(plan.blocks):
            block = i if later else plan.blocks - 1 - i
            overlaps = plan.times[block] < start + duration and start < plan.times[block + 1]
            if overlaps and room[block] < plan.amount[need]:
                start = plan.times[block + 1] if later else plan.times[block] - duration
        return int(start)

    def suits(self, need: int, pool: int) -> bool:
        plan = self.plan
        return bool(plan.kind[pool] == plan.kind[plan.pool[need]] and plan.capacity[pool] >= plan.amount[need])

    def destination(self, need: int, later: bool) -> tuple[int, int, int]:
        """MOVE's start and pool, which is `NO_POOL` if the dates forbid it; and the count of dependents."""
        plan, task = self.plan, self.plan.owner[need]
        dependents, now = self.mark_dependents(task, later), plan.start[task]
        nearest, chosen = now, NO_POOL
        for pool in range(plan.pools):
            if self.suits(need, pool):
                start = self.first_fit(need, pool, later)
                allowed = start != now and plan.earliest[task] <= start <= plan.latest[task]
                if allowed and (chosen == NO_POOL or abs(start - now) < abs(nearest - now)):
                    nearest, chosen = start, pool
        return int(nearest), chosen, dependents

    def has_room(self, need: int, pool: int) -> bool:
        plan, task = self.plan, self.plan.owner[need]
        for block in range(plan.block_of[2 * task], plan.block_of[2 * task + 1]):
            if plan.excess(block, pool) + plan.amount[need] > 0:
                return False
        return True

    def move(self, need: int, later: bool) -> None:
        plan = self.plan
        plan.start[plan.owner[need]], plan.pool[need], _ = self.destination(need, later)
        for i in range(plan.links):
            link = i if later else plan.links - 1 - i
            before, after = plan.before[link], plan.after[link]
            if later:
                plan.start[after] = max(plan.start[after], plan.end(before))
            else:
                plan.start[before] = min(plan.start[before], plan.start[after] - plan.duration[before])

    def first_violation(self) -> int:
        block = 0
        while block < self.plan.blocks and not self.plan.violations_in(block):
            block += 1
        return block

    def allow_repairs(self, out: Situation) -> None:
        """Those of the needs that share in the earliest violation."""
        plan, block = self.plan, self.first_violation()
        out.allow_none()
        if block == plan.blocks:
            out.allow(ACCEPT)
        for need in range(plan.needs if block < plan.blocks else 0):
            task = plan.owner[need]
            is_there = plan.block_of[2 * task] <= block < plan.block_of[2 * task + 1]
            if is_there and plan.excess(block, plan.pool[need]) > 0 and out.n + TO_POOL + plan.pools <= out.legal.size:
                for option in (EARLIER, LATER):
                    if self.destination(need, option == LATER)[1] != NO_POOL:
                        out.allow(action_of(need, option))
                for pool in range(plan.pools):
                    if self.suits(need, pool) and self.has_room(need, pool):
                        out.allow(action_of(need, TO_POOL + pool))

    def record(self, obs: Floats) -> None:
        self.plan.cut_into_blocks()
        self.plan.write(obs)
        trui, obs[VIOLATIONS] = self.plan.measure()
        obs[FIRST_TRUI] = obs[FIRST_TRUI] or trui
        obs[RDF] = trui / obs[FIRST_TRUI]

    def after(self, obs: Observation, action: int, out: Afterstate) -> float:
        copy_schedule(obs, out.obs)
        self.plan.read(obs)
        if action != ACCEPT:
            need, option = parts_of(action)
            if option >= TO_POOL:
                self.plan.pool[need] = option - TO_POOL
            else:
                self.move(need, option == LATER)
        self.record(out.obs)
        out.obs[REPAIRS] += 1.0
        out.terminal = bool(out.obs[VIOLATIONS] == 0.0)
        return float(-out.obs[RDF]) if out.terminal else -REPAIR_COST

    def resolve(self, after: Afterstate, outcome: int, out: Situation) -> tuple[float, float]:
        copy_schedule(after.obs, out.obs)
        if after.terminal:
            out.allow_none()
            return 0.0, 0.0
        self.plan.read(out.obs)
        self.allow_repairs(out)
        return 0.0, self.gamma
