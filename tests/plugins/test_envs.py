import gymnasium
import numpy as np
import pytest
import scipy.stats

from helpers import describe, errors, evaluate, make, outcomes, run


def assert_same_as_gymnasium(task, table, actions):
    for state in np.unique(task.model.pair_states()).tolist():
        for number, action in enumerate(actions):
            expected = {}
            for chance, successor, reward, ended in table[state][number]:
                key = task.states.label(successor), reward
                expected[key] = expected.get(key, 0) + chance
                assert ended == (successor not in task.model.pair_states())
            assert outcomes(task, state, action) == pytest.approx(expected)


def test_cliff_walking_is_gymnasiums():
    task = describe("cliff_walking()")
    assert_same_as_gymnasium(task, gymnasium.make("CliffWalking-v1").unwrapped.P, ["up", "right", "down", "left"])
    assert outcomes(task, (3, 0), "right") == {((3, 0), -100): 1}


def test_a_slippery_gridworld_is_gymnasiums_frozen_lake():
    task = describe(
        'gridworld("S...\\n.H.H\\n...H\\nH..G", slip = 2 / 3, step_reward = 0, rewards = {"G": 1}, terminal = ["H"])'
    )
    assert_same_as_gymnasium(task, gymnasium.make("FrozenLake-v1").unwrapped.P, ["left", "down", "right", "up"])


@pytest.mark.parametrize(
    ("env", "gamma", "start", "value"),
    [
        ("cliff_walking()", 1, "(3, 0)", -13),
        ("cliff_walking()", 0.9, "(3, 0)", -7.458134),
        ("windy_gridworld()", 1, "(3, 0)", -15),
        ("windy_gridworld(moves = 8)", 1, "(3, 0)", -7),
        ('gridworld("S#G\\n...")', 1, "(0, 0)", -4),
        ("random_walk()", 1, '"A"', 1 / 6),
        ("random_walk(19, left_reward = -1)", 1, "3", -0.7),
    ],
)
def test_optimal_values(env, gamma, start, value):
    assert run(
        f"env = {env}\ngamma = {gamma}\nagent v = sweeps()\nexpect value(v, {start}) == {value} within 1e-6"
    ).passed


def test_wind_blows_from_the_column_that_is_left_and_gusts_vary_it():
    assert outcomes(describe("windy_gridworld()"), (3, 8), "left") == {((2, 7), -1): 1}
    assert outcomes(describe("windy_gridworld(gusts = true)"), (4, 6), "right") == pytest.approx(
        {((row, 7), -1): 1 / 3 for row in (1, 2, 3)}
    )


def test_steps_and_starts_are_drawn_from_the_model():
    env = make("""mdp(start = {"a": 0.25, "b": 0.75}, transitions = [
        ("a", "go", "b", 0.7, 1), ("a", "go", "b", 0.2, 2), ("a", "go", "a", 0.1, 3), ("b", "go", "a", 1, 0),
    ])""")
    now, rewards = env.describe().situation(), []
    for _ in range(4_000):
        env.reset(now)
        rewards.append(int(env.step(0, now)))
    assert scipy.stats.chisquare(np.bincount(rewards), 1_000 * np.array([3, 0.7, 0.2, 0.1])).pvalue > 1e-4


def test_an_mdp_numbers_states_and_actions_by_first_appearance():
    task = describe('mdp([("b", "y", "c", 1, 0), ("a", "x", "b", 1, 0), ("b", "x", "a", 1, 0)], terminal = ["c"])')
    assert (task.states.labels, task.actions.labels) == (("b", "c", "a"), ("y", "x"))
    assert task.model.legal(2).tolist() == [[True, True], [False, False], [False, True]]


@pytest.mark.parametrize(
    ("chances", "cause"), [([0.5, 0.6], "sum to 1.1"), ([1.2, -0.2], "1.2 is not between 0 and 1")]
)
def test_wrong_probabilities_name_the_state_and_action(chances, cause):
    rows = ", ".join(f'("s", "go", "s", {chance}, 0)' for chance in chances)
    report = errors(f"env = mdp([{rows}])\nagent v = sweeps()")
    assert "state `s`, action `go`" in report
    assert cause in report


def test_a_probability_that_is_not_a_number_is_refused():
    env = evaluate("mdp([])").build()
    env.transitions = [("s", "go", "s", float("nan"), 0.0)]
    with pytest.raises(ValueError, match="state `s`, action `go`: the probability nan"):
        env.describe()


def test_a_grid_with_too_many_transitions_is_refused():
    assert "limit of 10,000,000" in errors(f'env = gridworld("{"SC" * 2_000}")\nagent v = sweeps()')
