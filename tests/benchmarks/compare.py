"""Times rlframe beside its peers, checks that they all learn the same, and writes the tables in docs/performance.md.

Usage: python tests/benchmarks/compare.py [--venvs DIR] [--rounds N]. It needs Linux and a C compiler.
"""

import argparse
import functools
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import own
from contenders import Bench, install

ROOT = Path(__file__).parents[2]
PAGE, MARKS = ROOT / "docs" / "performance.md", ("<!-- measured -->", "<!-- end of measured -->")
TITLES = {"cliff": "Cliff", "mountain_car": "Mountain car", "testbed": "Testbed"}
# Runs and steps, for a second or more of work. Only with sparse traces does the cost depend on the length of a run.
LONG = {"cliff": (10, 10**7), "mountain_car": (4, 10**6)}
STEPS = {
    "rlframe, tailored": LONG,
    "rlframe, general": LONG,
    "C loop": LONG,
    "JAX scan": {"cliff": (1_000, 10**4), "mountain_car": (100, 10**4)},
    "NumPy loop": {"cliff": (1, 10**5), "mountain_car": (1, 30_000)},
    "MushroomRL": {"cliff": (1, 30_000), "mountain_car": (1, 5_000)},
}
COMPILED = "rlframe", "C loop", "JAX scan"
EXPERIMENTS = {
    ("cliff", 50, 10**4): (*COMPILED, "NumPy loop", "MushroomRL"),
    ("mountain_car", 10, 10**4): (*COMPILED, "NumPy loop", "MushroomRL"),
    ("testbed", 2_000, 1_000): (*COMPILED, "NumPy loop"),
    ("cliff", 1_000, 10**5): COMPILED,
    ("mountain_car", 100, 10**5): COMPILED,
}
PLANNERS = "rlframe", "QuantEcon", "mdpsolver"
METHODS = {"Value iteration": 0, "Modified policy iteration": 5}
# In standard errors of the difference, and in units of value.
MOST_APART, MOST_ERROR = 4.0, 2e-6


def number(value):
    return f"{float(f'{value:.3g}'):,g}"


def table(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def apart(one, other):
    """The largest gap between two contenders' mean scores for an agent, in standard errors."""
    error = np.sqrt(sum(scores.var(axis=1, ddof=1) / scores.shape[1] for scores in (one, other)))
    return float((abs(one.mean(axis=1) - other.mean(axis=1)) / error).max())


def require(holds, message):
    if not holds:
        sys.exit(f"error: {message}, so the tables are not written")


def step_costs(bench, rounds):
    """Nanoseconds. The contenders take turns, so that a slow spell of the machine falls on all."""
    costs = {}
    for _ in range(rounds):
        for task in LONG:
            for title, sizes in STEPS.items():
                (name, *mode), (runs, steps) = title.split(", "), sizes[task]
                (own_bench := Bench(bench.venvs, bench.scratch / title)).scratch.mkdir(exist_ok=True)
                seconds = own_bench.contender(name, *mode, task, runs, steps, one_core=True).work
                costs[title, task] = min(costs.get((title, task), np.inf), 1e9 * seconds / (runs * steps))
    return costs


def cold_and_warm(bench, rounds, measure):
    bench.forget()
    return measure(), [measure() for _ in range(rounds)]


def both(cold, warm):
    return f"{number(min(one.process for one in warm))} ({number(cold.process)})" if warm else number(cold.process)


def experiment(bench, rounds, task, runs, steps):
    """Each contender's cold and warm timings, and how far the farthest one's scores are from rlframe's."""
    timings = {}
    for name in EXPERIMENTS[task, runs, steps]:
        measure = functools.partial(bench.contender, name, task, runs, steps)
        if name == "rlframe":
            measure = functools.partial(bench.command, own.learning_spec(task, runs, steps), task)
        timings[name] = cold_and_warm(bench, rounds * (name in COMPILED), measure)
    gaps = {name: apart(cold.scores, timings["rlframe"][0].scores) for name, (cold, _) in timings.items()}
    for name, gap in gaps.items():
        require(gap < MOST_APART, f"on {task}, {name} scores {gap:.1f} standard errors from rlframe")
    return timings, max(gaps.values())


def planning(bench, rounds):
    """For each method and planner: the seconds of solving, and the whole process."""
    model = own.point_of(own.planning_spec(0)).task.model
    arrays = {name: getattr(model, name).reshape(model.n_states, 4, 5) for name in ("successor", "probability")}
    np.savez(path := bench.scratch / "model.npz", **arrays, reward=model.reward[::5].reshape(-1, 4))
    found, reference = {}, None
    for method, evaluations in METHODS.items():
        for name in PLANNERS:
            if name == "rlframe":
                command = functools.partial(bench.command, own.planning_spec(evaluations), "mdp")
                cold, warm = cold_and_warm(bench, rounds, command)
                solving = [bench.contender(name, "plan", evaluations) for _ in range(rounds)]
            else:
                cold, warm = cold_and_warm(bench, rounds, functools.partial(bench.contender, name, path, evaluations))
                solving = warm
            reference = cold.scores if reference is None else reference
            error = max(abs(one.scores - reference).max() for one in (cold, *solving))
            require(error < MOST_ERROR, f"the values of {name} differ from rlframe's by {error:.1e}")
            found[method, name] = min(one.work for one in solving), both(cold, warm)
    return found


def two_cores(bench, rounds):
    seconds = [
        [bench.contender("rlframe", "tailored", "cliff", 16, 2 * 10**7, jobs).work for jobs in (1, 2)]
        for _ in range(rounds)
    ]
    one, two = np.min(seconds, axis=0)
    return one / two


def targets(costs, experiments, plans, example, scaling):
    def lead(peer, task):
        return costs[peer, task] / costs["rlframe, tailored", task]

    def best(*names):
        return min(plans[method, name][0] for method in METHODS for name in names)

    testbed, iteration = experiments["testbed", 2_000, 1_000][0]["rlframe"][1], "Value iteration"
    most = {
        "A cliff step, times C's": (1 / lead("C loop", "cliff"), 2),
        "A mountain-car step, times C's": (1 / lead("C loop", "mountain_car"), 1.5),
        "The testbed, warm, in seconds": (min(one.process for one in testbed), 3),
        "The README's example, warm, in seconds": (min(one.process for one in example[1]), 3),
        "The same, cold": (example[0].process, 10),
    }
    least = {
        "Cliff: speed over MushroomRL's": (lead("MushroomRL", "cliff"), 1_000),
        "Cliff: speed over JAX's": (lead("JAX scan", "cliff"), 5),
        "Mountain car: speed over MushroomRL's": (lead("MushroomRL", "mountain_car"), 200),
        "Value iteration: speed over QuantEcon's": (
            plans[iteration, "QuantEcon"][0] / plans[iteration, "rlframe"][0],
            5,
        ),
        "The best planner: speed over the peers' best": (best(*PLANNERS[1:]) / best("rlframe"), 2),
        "Two cores: speed over one's": (scaling, 1.9),
    }
    rows = [(title, value, f"at most {aim:,}", value <= aim) for title, (value, aim) in most.items()]
    rows += [(title, value, f"at least {aim:,}", value >= aim) for title, (value, aim) in least.items()]
    cells = [[title, number(value), aim, "yes" if met else "no"] for title, value, aim, met in rows]
    return table(["What", "Measured", "Aim", "Met"], cells)


def tables(bench, rounds):
    costs = step_costs(bench, rounds + 2)
    experiments = {size: experiment(bench, rounds, *size) for size in EXPERIMENTS}
    plans, spec = planning(bench, rounds), (ROOT / "specs" / "cliff.rl").read_text()
    example = cold_and_warm(bench, rounds + 2, functools.partial(bench.command, spec))
    names = next(iter(EXPERIMENTS.values()))
    return {
        "A step, in nanoseconds": table(
            ["Contender", *(TITLES[task] for task in LONG)],
            [[name, *(number(costs[name, task]) for task in LONG)] for name in STEPS],
        ),
        "A whole experiment, in seconds: warm (cold)": table(
            ["Runs x steps", *names, "Scores apart"],
            [
                [f"{TITLES[task]}, {runs:,} x {steps:,}"]
                + [both(*timings[name]) if name in timings else "" for name in names]
                + [f"{gap:.1f}"]
                for (task, runs, steps), (timings, gap) in experiments.items()
            ],
        ),
        "Planning, in seconds": table(
            ["Method", "Contender", "Solving", "Whole process: warm (cold)"],
            [[method, name, number(solving), whole] for (method, name), (solving, whole) in plans.items()],
        ),
        "Aims": targets(costs, experiments, plans, example, two_cores(bench, rounds)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--venvs", type=Path, default=ROOT / ".venv" / "peers", help="where the peers are installed")
    parser.add_argument("--rounds", type=int, default=3, help="how often each warm timing is taken")
    options = parser.parse_args()
    install(options.venvs)
    with tempfile.TemporaryDirectory() as scratch:
        found = tables(Bench(options.venvs.resolve(), Path(scratch)), options.rounds)
    print(text := "\n\n".join(f"### {title}\n\n{body}" for title, body in found.items()))
    before, _, after = re.split("|".join(MARKS), PAGE.read_text())
    PAGE.write_text(f"{before}{MARKS[0]}\n\n{text}\n\n{MARKS[1]}{after}")


if __name__ == "__main__":
    main()
