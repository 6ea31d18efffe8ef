import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from helpers import errors, evaluate, finite_task, make, situation
from rlframe.api import Clock


def policy_on(text, q, legal=None):
    task = finite_task(1, len(q))
    values = make("table()", task)
    values.weights[0] = q
    return make(text, task), values, situation(task, 0, legal)


def probabilities(policy, values, now):
    by_position, by_action = np.zeros(now.legal.size), np.zeros(now.legal.size)
    policy.probabilities(values, now, by_position)
    by_action[now.legal[: now.n]] = by_position[: now.n]
    return by_action


@pytest.mark.parametrize(
    ("text", "q", "legal", "expected"),
    [
        ("greedy()", [0, 0, 0, 0], None, [0.25] * 4),
        ("epsilon_greedy(0)", [0, 0, 0, 0], None, [0.25] * 4),
        ("greedy()", [-1, -2, -1, 5], [2, 1, 0], [0.5, 0, 0.5, 0]),
        ("epsilon_greedy(0.2)", [1, 0, 0, 0], None, [0.85, 0.05, 0.05, 0.05]),
        ("epsilon_greedy(0.2)", [5, 3, 1], [1, 2], [0, 0.9, 0.1]),
        ("softmax(1)", [1000, 1001], None, [0.268941, 0.731059]),
        ("softmax(1)", [-1001, -1000], None, [0.268941, 0.731059]),
        ("softmax(1)", [0, 10], None, [4.5398e-5, 0.999955]),
        ("softmax(1)", [0, 0, 0], [0, 2], [0.5, 0, 0.5]),
        ("softmax(0)", [1, 2, 2], None, [0, 0.5, 0.5]),
        ("softmax(1e-30)", [1e10, -1e10], None, [1, 0]),
        ("uniform()", [9, 0, 0], [2, 1], [0, 0.5, 0.5]),
        ("fixed({0: {0: 0.3, 2: 0.7}})", [0, 9, 0], None, [0.3, 0, 0.7]),
        ("fixed(otherwise = 1)", [9, 0], None, [0, 1]),
    ],
)
def test_probabilities_and_samples(text, q, legal, expected):
    policy, values, now = policy_on(text, q, legal)
    found = probabilities(policy, values, now)
    assert found == pytest.approx(expected, rel=2e-5)
    counts = np.bincount([policy.choose(values, now) for _ in range(3_000)], minlength=len(q))
    for count, chance in zip(counts, found, strict=True):
        assert scipy.stats.binomtest(int(count), 3_000, chance).pvalue > 1e-4


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=6), st.floats(1e-3, 1e3))
def test_softmax_agrees_with_scipy(q, temperature):
    found = probabilities(*policy_on(f"softmax({temperature})", q))
    np.testing.assert_allclose(found, scipy.special.softmax(np.array(q) / temperature), rtol=1e-6, atol=1e-300)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("constant(0.3)", 0.3),
        ("sample_average()", 1 / 4),
        ("inverse_time()", 1 / 100),
        ('inverse_time(0.5, per = "episode", scale = 3)', 0.5 / 4),
        ('inverse_time(per = "visit")', 1 / 4),
        ("polynomial_decay(power = 0.5)", 1 / 10),
        ('exponential_decay(0.5, start = 3, end = 1, per = "visit")', 1.25),
        ("linear_decay(start = 1, end = 0.5, steps = 990)", 0.95),
        ("linear_decay(start = 1, end = 0.05, episodes = 5)", 0.05),
    ],
)
def test_a_schedule_is_a_pure_function_of_clock_and_visits(text, expected):
    rate = evaluate(text).build()
    assert [rate.at(Clock(steps=99, episodes=9), 4) for _ in range(2)] == pytest.approx([expected] * 2)
    assert rate.bounds()[0] <= expected <= rate.bounds()[1]


def test_a_policys_schedule_counts_the_visits_to_the_state():
    policy, values, now = policy_on('epsilon_greedy(inverse_time(per = "visit"))', [1, 0])
    values.counts[0] = [2, 1]
    assert probabilities(policy, values, now).tolist() == [7 / 8, 1 / 8]


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ('{"a": "x"}', "no action is given for the state `b`"),
        ('{"a": "y", "b": "y"}', "`y` is not legal in the state `a`"),
        ('{"b": {"x": 0.5, "y": 0.4}}', "sum to 0.9"),
        ('{"c": "x"}', "no state `c`"),
    ],
)
def test_a_fixed_policy_is_checked_against_the_model(actions, message):
    env = 'env = mdp([("a", "x", "b", 1, 0), ("b", "x", "a", 1, 0), ("b", "y", "a", 1, 0)])'
    assert message in errors(f"{env}\nsteps = 1\nagent p = td(policy = fixed({actions}))")


def test_the_best_of_a_sample_is_chosen_as_often_as_it_is_the_best_of_a_pair():
    task = finite_task(1, 4)
    values, policy = make("table()", task), make("sampled_greedy(sample = 2, epsilon = 0.2)", task)
    values.weights[0] = [3, 0, 2, 1]
    counts = np.bincount([policy.choose(values, situation(task, 0)) for _ in range(4000)])
    assert counts / 4000 == pytest.approx(0.05 + 0.8 * np.array([3, 0, 2, 1]) / 6, abs=0.025)
