"""The figures under "At the limits" in docs/performance.md. It needs a Unix.

Usage: python tests/benchmarks/limits.py [commands] [runs] [interrupt] [billion] [million]
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "specs" / "cliff.rl"
Q_LEARNING = "env = cliff_walking()\nepisodes = 1\nagent q = q_learning(alpha = 0.5, policy = epsilon_greedy(0.1))\n"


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
    for arguments in (("check", EXAMPLE), ("list",)):
        print(f"{arguments[0]}: {min(command(*arguments, cache=folder)[0] for _ in range(7)):.2f} s")


def runs(folder):
    (spec := folder / "q.rl").write_text(Q_LEARNING)
    for count in (1, 10_000, 100_000):
        out, changes = folder / f"out{count}", ("--set", "steps=10", "--set", f"runs={count}")
        seconds, peak = command("run", spec, *changes, "--out", out, cache=folder / "cache")
        files = sum(path.is_file() for path in out.rglob("*"))
        print(f"{count:,} runs of 10 steps: {seconds:.1f} s, {peak / 1e6:.0f} MB, {files} files")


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


def million(folder):
    for method in ("value_iteration", "modified_policy_iteration", "policy_iteration"):
        spec = f"gamma = 0.99\nagent a = {method}(tolerance = 1e-6)\n"
        spec += "env = random_mdp(states, actions = 4, successors = 5)\n"
        for states in (10, 10**6):
            (path := folder / "mdp.rl").write_text(spec.replace("states", str(states)))
            seconds, peak = command("run", path, "--out", folder / f"{method}{states}", cache=folder / "cache")
        print(f"a million states, {method}: {seconds:.1f} s, {peak / 1e6:.0f} MB at most")


if __name__ == "__main__":
    benchmarks = {function.__name__: function for function in (commands, runs, interrupt, billion, million)}
    for name in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks[name](Path(scratch))
