"""Every learner, with every approximator, policy and task, either runs or is refused with a reason."""

import itertools

import pytest

from helpers import assert_native_equals_interpreted, check, registry
from rlframe import RlframeError
from rlframe.api import Learner
from rlframe.engine.program import Program
from rlframe.registry.parameters import parameters
from rlframe.scheduler.jobs import advance
from rlframe.scheduler.runs import Run

LEARNERS = {
    one.name: parameters(one.cls)
    for one in registry().installed(Learner)
    if one.package == "rlframe" and {"values", "policy"} <= parameters(one.cls).keys()
}
APPROXIMATORS = [
    "table()",
    "linear(tile_coding(2, tiles = 2))",
    "linear(fourier(1))",
    "mlp(2)",
    "nearest_neighbour(capacity = 200)",
    "afterstates(linear(one_hot()))",
]
POLICIES = ["epsilon_greedy(0.5)", "softmax()", "uniform()"]
TASKS = ['gridworld("S.G")', "mountain_car()", "nim(4)", "timed()", "binary_bandit()"]
# One more approximator, policy and task for the learners that need their own.
OWN = {
    "td_gammon": ("afterstates(tiers(mlp(2)))", "lookahead()", "nim(5)"),
    "samuel_generalization": ("afterstates()", "alpha_beta()", "nim(5)"),
    "samuel_rote": ("afterstates()", "alpha_beta()", "nim(5)"),
    "repair_td": ("afterstates(feature_net(2))", "sampled_greedy()", "job_shop(payload_problems(1), max_tasks = 40)"),
}
BRIEF = {"alpha": "0.05", "every": "5", "planning_steps": "2", "capacity": "9"}


def agent(name, values, policy):
    given = BRIEF | {"values": values, "preferences": values, "policy": policy}
    return f"{name}({', '.join(f'{key} = {value}' for key, value in given.items() if key in LEARNERS[name])})"


def outcome(text):
    """The word "ran", or the reason for a refusal."""
    try:
        (point,) = check(text).points
    except RlframeError as error:
        return error.render()
    run = Run.build(point, 0)
    while not advance(Program(native=False), run.loop, 12):
        pass
    assert not run.record(diverged=False).state["diverged"]
    return "ran"


@pytest.mark.parametrize("name", LEARNERS)
def test_a_combination_runs_or_is_refused(name):
    # Without a model, only a run can show that a task ends, which R-learning cannot have.
    tasks = ["recycling_robot()", *TASKS[: 3 if name == "r_learning" else None]]
    choices = [APPROXIMATORS, POLICIES, tasks]
    if name in OWN:
        choices = [[*usual[:2], own] for usual, own in zip(choices, OWN[name], strict=True)]
    outcomes = {
        outcome(f"env = {env}\nsteps = 12\nmax_steps = 7\nagent a = {agent(name, values, policy)}")
        for values, policy, env in itertools.product(*choices)
    }
    assert "ran" in outcomes
    assert [text for text in outcomes if " raised " in text] == []


@pytest.mark.parametrize(
    ("env", "name", "values", "policy"),
    [
        ("mountain_car()", "lspi", "linear(fourier(1))", "softmax()"),
        ("puddle_world()", "q_learning", "locally_weighted(degree = 1)", "epsilon_greedy(0.5)"),
        ("acrobot()", "lambda_return", "nearest_neighbour(2)", "uniform()"),
        ("nim(7)", "q_lambda", 'afterstates(mlp(3, nets = "per_action"))', "softmax()"),
        ("timed()", "lstd", "table()", "uniform()"),
    ],
)
def test_a_sample_is_the_same_native_and_interpreted(env, name, values, policy):
    """The shipped specs compile the other learners."""
    assert_native_equals_interpreted(
        f"env = {env}\nsteps = 300\nmax_steps = 280\nagent a = {agent(name, values, policy)}"
    )
