"""The figures of docs/performance.md.

Usage: python tests/benchmarks/speed.py [step] [traces] [commands] [scaling] [interrupt] [billion]
`step` needs a C compiler, and the last four a Unix.
"""

import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import rlframe
from rlframe.scheduler.dispatch import Observer

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "specs" / "cliff.rl"
Q_LEARNING = "env = cliff_walking()\nepisodes = 1\nagent q = q_learning(alpha = 0.5, policy = epsilon_greedy(0.1))\n"
SARSA_LAMBDA = """
env = mountain_car()
steps = 1
let tiles = 8
agent a = sarsa_lambda(0.5 / 8, traces = "replacing", values = linear(tile_coding(8, tiles = tiles)), policy = greedy())
"""
REPEATS = 7


class Stopwatch(Observer):
    """Times a run from after its code is loaded until its metrics are stored."""

    def progress(self, runs):
        self.stopped = time.perf_counter()

    def preparing(self, title):
        self.started = time.perf_counter()


def summary(times, unit):
    return f"{statistics.median(times):.2f} {unit} (median of {len(times)}; {min(times):.2f} to {max(times):.2f})"


def step(folder):
    episodes, binary, spec = 3_000_000, folder / "cliff", folder / "q.rl"
    subprocess.run(["cc", "-O3", "-march=native", HERE / "cliff.c", "-o", binary], check=True)
    spec.write_text(Q_LEARNING)
    rlframe.run(spec, folder / "warm")
    ours, theirs = [], []
    for _ in range(REPEATS):
        watch = Stopwatch()
        results = rlframe.run(spec, folder / "out", set={"episodes": episodes}, jobs=1, rerun=True, observer=watch)
        row = results.table().to_pylist()[0]
        ours.append(1e9 * (watch.stopped - watch.started) / row["total_steps"])
        nanoseconds, mean_return = map(float, subprocess.check_output([binary, str(episodes)]).split())
        theirs.append(nanoseconds)
    print(f"a Q-learning step, rlframe: {summary(ours, 'ns')}; mean return {row['return_mean']:.1f}")
    print(f"a Q-learning step, C:       {summary(theirs, 'ns')}; mean return {mean_return:.1f}")
    print(f"ratio of the medians:       {statistics.median(ours) / statistics.median(theirs):.2f}")


def traces(folder):
    (spec := folder / "car.rl").write_text(SARSA_LAMBDA)
    rlframe.run(spec, folder / "warm")
    for tiles in ("8", "27"):
        times = []
        for _ in range(REPEATS):
            watch, changes = Stopwatch(), ["steps=3e6", f"tiles={tiles}"]
            results = rlframe.run(spec, folder / "out", set=changes, jobs=1, rerun=True, observer=watch)
            times.append(1e9 * (watch.stopped - watch.started) / 3e6)
        length = results.table().to_pylist()[0]["length_mean"]
        print(f"a Sarsa(0.9) step, {24 * (int(tiles) + 1) ** 2:,} weights: {summary(times, 'ns')}; {length:.0f} steps")


def command(*arguments, cache):
    """Seconds, and the peak memory in bytes."""
    started = time.perf_counter()
    environment = os.environ | {"RLFRAME_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": ""}
    process = subprocess.Popen(
        [sys.executable, "-m", "rlframe", *arguments], env=environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"rlframe {arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def commands(folder):
    example = "run", EXAMPLE, "--out", folder / "out", "--rerun"
    cold = [command(*example, cache=folder / f"cache{number}")[0] for number in range(3)]
    print(f"the example, cold: {summary(cold, 's')}")
    for name, arguments in {"the example, warm": example, "check": ("check", EXAMPLE), "list": ("list",)}.items():
        print(f"{name}: {summary([command(*arguments, cache=folder / 'cache0')[0] for _ in range(REPEATS)], 's')}")


def scaling(folder):
    (spec := folder / "q.rl").write_text(Q_LEARNING)

    def timed(*changes, jobs=2):
        shutil.rmtree(folder / "out", ignore_errors=True)
        changes = [word for change in changes for word in ("--set", change)]
        seconds, peak = command(
            "run", spec, *changes, "--jobs", str(jobs), "--out", folder / "out", cache=folder / "cache"
        )
        return seconds, peak, sum(path.is_file() for path in (folder / "out").rglob("*"))

    timed("steps=1000")
    fixed = timed("steps=1000")[0]
    one, two = (timed("steps=2e8", "runs=8", jobs=jobs)[0] for jobs in (1, 2))
    print(
        f"8 runs of 2e8 steps: {one:.1f} s on one core, {two:.1f} s on two; {fixed:.1f} s of each is start and report"
    )
    for runs in (10_000, 100_000):
        seconds, peak, files = timed("steps=10", f"runs={runs}")
        print(f"{runs:,} runs of 10 steps: {seconds:.1f} s, {peak / 1e6:.0f} MB, {files} files")


def interrupt(folder):
    (spec := folder / "q.rl").write_text(Q_LEARNING)
    arguments = [sys.executable, "-m", "rlframe", "run", spec, "--set", "steps=1e12", "--set", "runs=2", "--rerun"]
    cases = {"compiling": (2, []), "compiling, later": (3.5, []), "native": (8, []), "processes": (4, ["--interpret"])}
    for name, (wait, more) in cases.items():
        environment = os.environ | {"RLFRAME_CACHE": str(folder / name)}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*arguments, "--out", folder / "out", *more], env=environment, **quiet) as process:
            time.sleep(wait)
            started = time.perf_counter()
            process.send_signal(signal.SIGINT)
        print(f"Ctrl-C, {name}: {time.perf_counter() - started:.2f} s, status {process.returncode}")


def billion(folder):
    (spec := folder / "q.rl").write_text(Q_LEARNING)
    seconds, peak = command("run", spec, "--set", "steps=1e9", "--out", folder / "out", cache=folder / "cache")
    print(f"a billion steps, cold: {seconds:.0f} s, {peak / 1e6:.0f} MB at most")


if __name__ == "__main__":
    benchmarks = {
        "step": step,
        "traces": traces,
        "commands": commands,
        "scaling": scaling,
        "interrupt": interrupt,
        "billion": billion,
    }
    for name in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks[name](Path(scratch))
