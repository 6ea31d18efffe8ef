import numpy as np
import pytest

from helpers import assert_native_equals_interpreted, finite_task, make, run, situation, transition
from rlframe.api import Box, Discrete, Task
from rlframe_approx import solve

CUBE = Task(observations=Box([-1] * 3, [1] * 3), actions=Discrete(2))
LINE = Task(observations=Box([0], [1]), actions=Discrete(1))


@pytest.mark.parametrize("nets", ["shared", "per_action"])
@pytest.mark.parametrize("hidden", ["[]", "5", "[6, 3]"])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize(("output", "first"), [("linear", 0), ("sigmoid", 0.5), ("tanh", 0)])
def test_backpropagation_agrees_with_finite_differences(output, first, activation, hidden, nets):
    net = make(f'mlp({hidden}, activation = "{activation}", nets = "{nets}", output = "{output}")', CUBE)
    rng = np.random.default_rng(0)
    weights, obs = net.flat_weights(), np.array([0.3, 0.0, -0.8])
    assert (weights.size, net.value(obs, 1)) == (net.size(CUBE), first)
    weights[:] = start = rng.normal(size=weights.size)
    expected = []
    for nudge in 1e-6 * np.eye(weights.size):
        sides = []
        for weights[:] in (start + nudge, start - nudge):
            sides.append(net.value(obs, 1))
        expected.append((sides[0] - sides[1]) / 2e-6)
    trace = net.trace()
    for move in (
        lambda: net.move(obs, 1, 0.5),
        lambda: (trace.decay(0.5), trace.accumulate(obs, 1, 2), trace.move(0.25)),
    ):
        weights[:] = start
        move()
        assert 2 * (weights - start) == pytest.approx(expected, abs=1e-7)


def test_a_net_is_its_matrices():
    net = make('mlp(4, activation = "tanh")', CUBE)
    net.weights[:] = np.random.default_rng(0).normal(size=net.weights.shape)
    first, second, now = net.weights[0, :16].reshape(4, 4), net.weights[0, 16:].reshape(5, 2), CUBE.situation()
    now.obs[:] = 0.1, -0.5, 0.9
    now.allow_all()
    net.values(now, out := np.zeros(2))
    assert out == pytest.approx(np.r_[np.tanh(np.r_[now.obs, 1] @ first), 1] @ second)


def test_a_net_learns_exclusive_or():
    net, square = make('mlp(8, activation = "tanh")', CUBE), np.array([[x, y, 0.0] for x in (-1, 1) for y in (-1, 1)])
    for obs in np.tile(square, (300, 1)):
        net.move(obs, 0, 0.1 * (obs[0] * obs[1] - net.value(obs, 0)))
    assert [net.value(obs, 0) for obs in square] == pytest.approx([1, -1, -1, 1], abs=0.01)


def test_a_step_can_be_limited():
    free, limited, obs = make("mlp(3)", CUBE), make("mlp(3, max_step = 0.1)", CUBE), np.array([0.3, 0.0, -0.8])
    for step, taken in ((5, 0.1), (-0.05, -0.05), (-7, -0.1)):
        limited.move(obs, 1, step)
        free.move(obs, 1, taken)
    assert limited.weights.tolist() == free.weights.tolist()


def test_elimination_pivots():
    matrix, vector = np.random.default_rng(0).normal(size=(6, 6)), np.arange(6.0)
    matrix[0, 0] = 0
    expected = np.linalg.solve(matrix, vector)
    solve(matrix, vector)
    assert vector == pytest.approx(expected)


def test_a_terminal_is_worth_0_whatever_the_tiles_start_at():
    task = finite_task(5)
    learner = make("sarsa_lambda(1 / 4, values = linear(tile_coding(4, tiles = 2), initial = 5))", task)
    learner.learn(transition(task, 0, 1, 1))
    assert learner.values.value(situation(task, 0).obs, 1) == 1


def taught(text, examples):
    values = make(text, LINE)
    for x, y in examples:
        values.move(np.array([x]), 0, y - values.value(np.array([x]), 0))
    return lambda x: values.value(np.array([x]), 0)


def test_averagers_are_their_formulas():
    xs, ys = np.array([0.1, 0.3, 0.4, 0.9]), np.array([1.0, 5.0, 2.0, 8.0])
    examples, kernel = list(zip(xs, ys, strict=True)), np.exp(-((xs - 0.33) ** 2) / (2 * 0.2**2))
    assert taught("nearest_neighbour(initial = 7)", [])(0.5) == 7
    assert taught("nearest_neighbour()", [*examples, (0.31, 6)])(0.25) == 6
    assert taught("nearest_neighbour(3)", examples)(0.6) == pytest.approx(5)
    assert taught("locally_weighted(0.2)", examples)(0.33) == pytest.approx(np.average(ys, weights=kernel))
    line = np.polyval(np.polyfit(xs, ys, 1, w=np.sqrt(kernel)), 0.33)
    assert taught("locally_weighted(0.2, degree = 1)", examples)(0.33) == pytest.approx(line, abs=1e-5)
    assert taught("locally_weighted(0.2, degree = 1)", examples[:2])(1.0) == pytest.approx(5)
    with pytest.raises(ValueError, match="more examples than the `capacity`"):
        taught("nearest_neighbour(capacity = 3)", examples)


def test_a_least_squares_fit_grows_by_the_derived_factor():
    results = run("""
        env = mdp([(1, "a", 2, 1, 0), (2, "a", 2, 0.95, 0), (2, "a", 3, 0.05, 0)], gamma = 0.9, terminal = [3])
        agent a = fitted_value_iteration(linear(feature_table({1: [1], 2: [2]}), weights = [1]), sweeps = 3)
    """)
    assert results.state_values()[0, 0] == pytest.approx(((6 - 4 * 0.05) / 5 * 0.9) ** 3)


@pytest.mark.parametrize("values", ["table()", "linear(one_hot())", "nearest_neighbour(resolution = 0)"])
def test_fitting_something_that_can_hold_any_values_is_value_iteration(values):
    results = run(f"env = random_mdp(6)\nagent a = fitted_value_iteration({values})\nagent b = policy_iteration()")
    assert results.state_values("a") == pytest.approx(results.state_values("b"), abs=1e-7)


def test_the_least_error_of_aggregation_is_the_variance_within_its_groups():
    results = run("""
        env = random_walk(6)
        episodes = 1
        agent a = td(values = linear(aggregation(2), initial = 3))
        measure least = least_mse("uniform")
    """)
    assert results.metric("least") == pytest.approx(np.var([1 / 7, 2 / 7, 3 / 7]))


def test_every_kind_of_feature_is_the_same_native_and_interpreted():
    assert_native_equals_interpreted("""
        env = history(cart_pole())
        steps = 40
        let cut = [0, 2]
        let features = concatenation([
          tile_coding(2, hashing = 50, directions = [[1, -1]], wrap = true, dimensions = cut),
          conjunction([coarse_coding(9, dimensions = cut), rbf(2, normalized = true, dimensions = cut)]),
          kanerva(9, dimensions = cut), fourier(1, dimensions = cut), polynomial(1, dimensions = cut), inputs(),
        ])
        let net = mlp([5, 5], activation = "relu", features = features)
        agent a = replay_q_learning(0.01, batch = 2, refresh = 7, values = net)
    """)
