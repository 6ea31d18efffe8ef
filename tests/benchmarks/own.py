"""rlframe as a contender: its specs, and the timing of the work alone. See `peers/protocol.py`."""

import math
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from peers.protocol import serve

import rlframe
from rlframe.engine import tailoring
from rlframe.language import checker
from rlframe.registry.discovery import Registry
from rlframe.scheduler.jobs import advance, choose_program
from rlframe.scheduler.runs import Run

SPECS = {
    "cliff": "env = cliff_walking()\nagent a = q_learning(alpha = 0.5, policy = epsilon_greedy(0.1))",
    "mountain_car": """env = mountain_car()
        agent a = sarsa_lambda(0.1 / 8, lambda = 0.9, values = linear(tile_coding(8, tiles = 8)), policy = greedy())""",
    "testbed": """env = bandit(arms = 10)
        sweep epsilon in [0, 0.01, 0.1]
        agent a = action_value(policy = epsilon_greedy(epsilon))""",
}
MDP = "env = random_mdp(100_000, actions = 4, successors = 5)\ngamma = 0.99"


def learning_spec(task, runs, steps):
    return f"{SPECS[task]}\nruns = {runs}\nsteps = {steps}\n"


def planning_spec(evaluations):
    method = f"modified_policy_iteration(evaluations = {evaluations}, " if evaluations else "value_iteration("
    return f"{MDP}\nagent a = {method}tolerance = 1e-6)\n"


def scores(task, results):
    """As the peers give them."""
    if task == "mdp":
        return results.state_values()
    if task == "mountain_car":
        return [point.state("episodes") for point in results.stored]
    return [np.divide(*point.totals("reward")) for point in results.stored]


def point_of(spec):
    return checker.check(Path("spec.rl"), Registry.discover(), text=spec).points[0]


def learn(task, runs, steps, jobs=1):
    """From reading the spec until the runs are stored and summarised."""
    folder = tempfile.TemporaryDirectory()

    def work(runs=runs, steps=steps):
        (spec := Path(folder.name, "spec.rl")).write_text(learning_spec(task, runs, steps))
        with mock.patch("rlframe.workflow.report", return_value=[]):
            return scores(task, rlframe.run(spec, Path(folder.name, "out"), jobs=jobs))

    work(2, 10)
    return work


def general(*arguments):
    tailoring.PATIENCE = math.inf
    return learn(*arguments)


def tailored(task, runs, steps, jobs=1):
    tailoring.PATIENCE = 0.0
    learn(task, 1, steps)()
    return learn(task, runs, steps, jobs)


def plan(evaluations):
    point = point_of(planning_spec(evaluations))
    program = choose_program(point)

    def work():
        run = Run.build(point, 0, all_native=True)
        while not advance(program, run.loop, 10**9):
            pass
        run.finish()
        return run.lead.values

    work()
    return work


if __name__ == "__main__":
    serve(general, tailored, plan)
