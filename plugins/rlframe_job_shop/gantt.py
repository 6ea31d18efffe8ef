"""The best schedule that an agent has found."""

import functools
from typing import TYPE_CHECKING, Any

import attrs

from rlframe.api import Agents, Figure, ParameterError, parameter, printable
from rlframe_job_shop.environment import JobShop
from rlframe_job_shop.layout import SCHEDULES, needs_of
from rlframe_job_shop.problem import Problem

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas


@attrs.frozen
class Timetable:
    """`pools` has, for each task, the number of the pool that each of its resources comes from."""

    problem: Problem
    starts: list[int]
    pools: list[dict[str, int]]
    length: int

    @classmethod
    def best_of(cls, env: JobShop, problem: Problem, number: int) -> "Timetable":
        plan, names = env.laws.plan, problem.pools()
        plan.read(env.best[number])
        pools: list[dict[str, int]] = [{} for _ in problem.tasks]
        for (task, resource, _), pool in zip(needs_of(problem), plan.pool, strict=False):
            pools[task][resource] = names[pool][1]
        # With no dates, time counts from the first start.
        dated = any(task.release is not None or task.deadline is not None for task in problem.tasks)
        return cls(problem, (plan.start[: plan.tasks] - (0 if dated else plan.times[0])).tolist(), pools, plan.length())


@attrs.define
class Gantt(Figure):
    """The shortest schedule that any run has found for a problem, over the use of the pools.

    Its CSV has the shortest schedule of every problem, with a row for each need of each task.
    """

    example = "gantt(a, problem = 1)"
    needs = (SCHEDULES,)

    agent: Agents = parameter(help="An agent, or a list of them.")
    problem: int = parameter(1, at_least=1, help="The problem that is drawn, counted from 1.")

    @functools.cached_property
    def shortest(self) -> dict[int, tuple[str, Timetable]]:
        found: dict[int, tuple[str, Timetable]] = {}
        problems = None
        for agent, run in ((item, run) for item in self.agent.items for run in range(item.runs)):
            if (one := agent.load(run)) and isinstance(env := one.env, JobShop):
                names = printable("".join(map(chr, env.names)).replace("\n", " ").replace("\0", "\n")).split("\n")
                own = [
                    attrs.evolve(problem, name=name) for problem, name in zip(env.problems.load(), names, strict=True)
                ]
                if own != (problems := problems or own):
                    raise ParameterError("agent", "these agents have different problems, so select one sweep point")
                for number, length in enumerate(env.best_lengths):
                    if length < (found[number][1].length if number in found else float("inf")):
                        found[number] = f"{agent.label}, run {run}", Timetable.best_of(env, own[number], number)
        return dict(sorted(found.items()))

    def csv_rows(self) -> list[dict[str, Any]]:
        return [
            {"problem": number + 1, "name": best.problem.name, "task": task.name, "start": start}
            | {"end": start + task.duration, "resource": resource, "pool": pools.get(resource)}
            | {"amount": task.needs.get(resource)}
            for number, (_, best) in self.shortest.items()
            for task, start, pools in zip(best.problem.tasks, best.starts, best.pools, strict=True)
            for resource in pools or [""]
        ]

    def draw(self, canvas: "Canvas") -> None:
        if self.problem - 1 not in self.shortest:
            raise ParameterError("problem", f"no run has found a schedule for problem {self.problem}")
        finder, best = self.shortest[self.problem - 1]
        rows = sorted(zip(best.starts, best.problem.tasks, best.pools, strict=True), key=lambda row: row[0])
        height = min(0.16 * len(rows) + 0.5, 30)
        canvas.set_size_inches(8, height + 2.8)
        canvas.suptitle(f"{best.problem.name}: length {best.length:,}, by {finder}")
        chart, usage = canvas.subplots(2, sharex=True, height_ratios=[height, 1.8])
        bars = [(task.duration, start) for start, task, _ in rows]
        chart.barh(range(len(rows)), [bar[0] for bar in bars], left=[bar[1] for bar in bars], color="#0072B2")
        for date in {date for _, task, _ in rows for date in (task.release, task.deadline) if date is not None}:
            chart.axvline(date, color="#999999", linestyle=":", zorder=0)
        chart.set_yticks(range(len(rows)), [task.name[:30] for _, task, _ in rows], fontsize="x-small")
        chart.set(ylim=(len(rows), -1), ylabel="task")
        times = sorted({time for start, task, _ in rows for time in (start, start + task.duration)})
        pools = best.problem.pools()
        shares = [
            [
                sum(t.needs[name] for s, t, p in rows if p.get(name) == number and s <= time < s + t.duration) / size
                for time in times[:-1]
            ]
            for name, number, size in pools
        ]
        mesh = usage.pcolormesh(times, range(len(pools) + 1), shares, cmap="Blues", vmin=0, vmax=1)
        labels = [name[:30] + f", pool {number}" * (len(best.problem.resources[name]) > 1) for name, number, _ in pools]
        usage.set_yticks([row + 0.5 for row in range(len(pools))], labels, fontsize="x-small")
        usage.set(xlabel="time", ylim=(len(pools), 0))
        canvas.colorbar(mesh, ax=usage, label="share in use")
