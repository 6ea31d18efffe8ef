"""The speed of learning in the case studies, on one core and after compiling."""

import time
from pathlib import Path

from rlframe.language import checker
from rlframe.registry.discovery import Registry
from rlframe.scheduler.jobs import advance, choose_program
from rlframe.scheduler.runs import Run

SPECS = Path(__file__).parents[2] / "specs" / "case_studies"
CASES = {
    "td_gammon_0": ("", ["episodes=20_000", "games=1"]),
    "elevator": ("RL1", ["hours=6_000"]),
    "channels": ("TD", ["(rate, erlang)=[(200, 0)]"]),
}

for name, (method, overrides) in CASES.items():
    text = "\n".join(line for line in (SPECS / f"{name}.rl").read_text().splitlines() if not line.startswith("expect"))
    points = checker.check(SPECS / f"{name}.rl", Registry.discover(), overrides, text=text).points
    point = next(point for point in points if point.entry.labels.get("method", "") == method)
    program, run, started = choose_program(point), Run.build(point, 0), time.perf_counter()
    while not advance(program, run.loop, 10_000):
        pass
    seconds, clock = time.perf_counter() - started, run.task.clock
    print(f"{name} {method}: {clock.episodes / seconds:,.0f} episodes and {clock.steps / seconds:,.0f} steps a second")
