import numpy as np
import pytest
from quantecon.markov import DiscreteDP

import rlframe
from helpers import assert_native_equals_interpreted, describe, errors, run, run_native

CONTROL = {
    "vi": "value_iteration(@)",
    "in_place": 'value_iteration(method = "in_place", @)',
    "mpi": "modified_policy_iteration(@)",
    "backward": 'asynchronous_dp(order = "backward", @)',
    "shuffled": 'asynchronous_dp(order = "random", @)',
    "pi": "policy_iteration(@)",
    "lp": "linear_programming(@)",
    "root": "root_finding(@)",
}
EVALUATION = {method: f'policy_evaluation(method = "{method}", @)' for method in ("two_array", "in_place", "direct")}


def agents(table, arguments=""):
    return "".join(f"\nagent {name} = {text.replace('@', arguments)}" for name, text in table.items())


def dense(env):
    """Chances [s, a, s'] and rewards [s, a]. A terminal stays where it is."""
    task = describe(env)
    model, n = task.model, task.states.n
    chances, rewards = np.zeros((n, task.actions.n, n)), np.zeros((n, task.actions.n))
    pair = np.repeat(np.arange(model.action.size), np.diff(model.first_outcome))
    where = model.pair_states()[pair], model.action[pair]
    np.add.at(chances, (*where, model.successor), model.probability)
    np.add.at(rewards, where, model.probability * model.reward)
    for code in np.flatnonzero(~model.playable()):
        chances[code, :, code] = 1
    return chances, rewards


def mdp(rows, more=""):
    return f'env = mdp({rows}, terminal = ["end"]{more})\n'.replace("'", '"')


@pytest.mark.parametrize(("seed", "gamma", "ending"), [(0, 0.0, 0), (1, 0.5, 0), (2, 0.9, 0.1), (3, 0.95, 0)])
@pytest.mark.parametrize("tolerance", [1e-2, 1e-8])
def test_every_planner_is_within_its_tolerance_of_quantecon_by_its_own_work(seed, gamma, ending, tolerance):
    env = f"random_mdp(12, seed = {seed}, ending = {ending})"
    chances, rewards = dense(env)
    best = DiscreteDP(rewards, chances, gamma).solve("policy_iteration").v
    even = np.linalg.solve(np.eye(len(best)) - gamma * chances.mean(axis=1), rewards.mean(axis=1))
    table = CONTROL | {f"v_{name}": text for name, text in EVALUATION.items()}
    results = run(f"env = {env}\ngamma = {gamma}" + agents(table, f"tolerance = {tolerance}"))
    for name in table:
        expected = best if name in CONTROL else even
        assert results.state_values(name)[0] == pytest.approx(expected, abs=tolerance, rel=0), name
        assert results.action_values(name)[0] == pytest.approx(rewards + gamma * chances @ expected, abs=tolerance)
        assert name == "pi" or results.reported("solves", name) == (name == "v_direct")


@pytest.mark.parametrize("seed", range(3))
def test_with_gamma_1_they_agree_with_a_long_backward_induction(seed):
    env = f"random_mdp(8, seed = {seed}, ending = 0.2)"
    chances, rewards = dense(env)
    values = np.zeros(9)
    for _ in range(300):
        values = (rewards + chances @ values).max(axis=1)
    results = run(f"env = {env}\ngamma = 1" + agents(CONTROL))
    for name in CONTROL:
        assert results.state_values(name)[0] == pytest.approx(values, abs=1e-12), name


@pytest.mark.parametrize(
    ("rows", "gamma", "value"),
    [
        ([("s", "a", "end", 1, 0.3), ("s", "b", "end", 1, 0.1 + 0.2)], 1, 0.3),
        ([("s", "stay", "s", 1, -1), ("s", "exit", "end", 1, -1)], 1, -1),
        ([("s", "stay", "s", 1, 0), ("s", "exit", "end", 1, 1)], 1, 1),
        ([("s", "stay", "s", 1, 0), ("s", "exit", "end", 1, -1)], 1, 0),
        # An absorbing state in place of a terminal.
        ([("s", "go", "t", 1, 2), ("t", "stay", "t", 1, 0), ("u", "go", "end", 1, 0)], 1, 2),
        # Sweeps from 0 settle on 1, by putting off the cost for ever.
        ([("s", "stay", "s", 1, 0), ("s", "go", "t", 1, 1), ("t", "go", "end", 1, -3)], 1, 0),
        # The changes are tiny long before the values are near.
        ([("s", "go", "s", 0.999999, 1e-9), ("s", "go", "end", 1e-6, 1e-9)], 1, 1e-3),
        ([("s", "stay", "s", 1, 1), ("s", "exit", "end", 1, 0)], 0.5, 2),
        ([("s", "stay", "s", 1, 1), ("s", "exit", "end", 1, 0)], 0.9, 10),
        ([("s", "stay", "s", 1, 1e12), ("s", "exit", "end", 1, 0)], 0.5, 2e12),
    ],
)
def test_ties_loops_and_scales(rows, gamma, value):
    results = run(mdp(rows, f", gamma = {gamma}") + agents(CONTROL))
    for name in CONTROL:
        assert results.state_values(name)[0, 0] == pytest.approx(value, abs=1e-8, rel=1e-13), name
    assert results.reported("improvements", "pi") <= 1


def test_a_discount_too_near_1_for_sweeps_still_gives_the_answer():
    rows = [("s", "stay", "s", 1, 1), ("s", "exit", "end", 1, 0)]
    results = run(mdp(rows, ", gamma = 1 - 2^-30") + "agent a = value_iteration()")
    assert results.state_values()[0, 0] == pytest.approx(2**30, rel=1e-12)


STAY = mdp([("s", "stay", "s", 1, -1), ("s", "exit", "end", 1, -1)])


@pytest.mark.parametrize("agent", EVALUATION.values())
def test_a_policy_that_never_ends_is_refused_by_check(agent):
    message = errors(STAY + "agent a = " + agent.replace("@", 'policy = fixed(otherwise = "stay")'))
    assert "the state `s` has no value: it never terminates under this policy" in message


def test_policy_iteration_gets_away_from_a_policy_that_never_ends():
    assert run(STAY + 'agent a = policy_iteration(fixed(otherwise = "stay"))').state_values()[0, 0] == -1


@pytest.mark.parametrize("agent", CONTROL.values())
def test_a_state_with_no_value_is_named(agent):
    agent = "agent a = " + agent.replace("@", "")
    trap = mdp([("s", "go", "end", 1, 0), ("trap", "stay", "trap", 1, -1)])
    assert "`trap` has no value: it never terminates under any policy" in errors(trap + agent)
    with pytest.raises(rlframe.RunError, match="`pump` has no value: it never terminates under the best policy"):
        run(mdp([("pump", "go", "end", 1, 5), ("pump", "stay", "pump", 1, 1)]) + agent)


def test_sweeps_on_the_way_are_the_books():
    results = run("env = small_gridworld()\nsweep k in [0, 1, 2, 3]\nagent a = policy_evaluation(sweeps = k)")
    found = [results.state_values(where={"k": k})[0, 1] for k in range(4)]
    assert found == [0, -1, -1.75, -2.4375]
    in_place = run('env = small_gridworld()\nagent a = policy_evaluation(sweeps = 1, method = "in_place")')
    assert in_place.state_values()[0, :4].tolist() == [0, -1, -1.25, -1.3125]


def test_the_order_decides_how_far_one_sweep_carries():
    head = (
        'env = gridworld("S..G", step_reward = 0, rewards = {"G": 1})\nagent a = asynchronous_dp(sweeps = 1, order = '
    )
    orders = {'"forward"': [0, 0, 1], '"backward"': [1, 1, 1], "[2, 0, 1, 3]": [0, 1, 1], "[0, 2, 1, 0]": [1, 1, 1]}
    for order, values in orders.items():
        assert run(f"{head}{order})").state_values()[0, :3].tolist() == values
    assert "leaves out the state `(0, 1)`" in errors(f"{head}[0, 2])")


def test_the_gambler_has_two_best_stakes_at_51():
    results = run_native("env = gambler(p = 0.4)\nagent a = value_iteration()")
    assert results.state_values()[0, [25, 50, 75]] == pytest.approx([0.16, 0.4, 0.64], abs=1e-12)
    q = results.action_values()[0, 51]
    assert [results.actions()[i] for i in np.flatnonzero(q > q.max() - 1e-10)] == [1, 49]


@pytest.mark.parametrize("env", ["random_mdp(3000)", "random_walk(3000)"])
def test_the_direct_solution_of_a_large_chain_satisfies_its_equations(env):
    results = run(f'env = {env}\nagent a = policy_evaluation(method = "direct")')
    assert results.state_values()[0] == pytest.approx(results.action_values()[0].mean(axis=1), abs=1e-12)


def test_the_best_average_reward_is_that_of_the_best_deterministic_policy():
    env = "random_mdp(4, actions = 2, successors = 6, seed = 5)"
    chances, rewards = dense(env)
    gains = [
        np.linalg.matrix_power(chances[range(4), policy], 500)[0] @ rewards[range(4), policy]
        for policy in np.ndindex(2, 2, 2, 2)
    ]
    results = run(f"env = {env}\nagent a = average_reward()")
    assert results.reported("gain") == pytest.approx(max(gains), abs=1e-8)
    assert results.state_values()[0] == pytest.approx(results.action_values()[0].max(axis=1), abs=1e-7)
    assert results.state_values()[0, 0] == 0


def test_average_reward_on_a_cycle_with_an_end_and_with_two_gains(monkeypatch):
    agent = "\nagent a = average_reward()"
    assert run('env = mdp([("a", "x", "b", 1, 1), ("b", "x", "a", 1, 4)])' + agent).reported("gain") == 2.5
    assert "never ends, and `(3, 11)` is terminal" in errors("env = cliff_walking()" + agent)
    monkeypatch.setattr("rlframe_dp.average_reward.MOST_SWEEPS", 100)
    with pytest.raises(rlframe.RunError, match="it is 1 from `a` and 4 from `b`"):
        run('env = mdp([("a", "x", "a", 1, 1), ("b", "x", "b", 1, 4)])' + agent)


def test_real_time_dp_finds_the_shortest_path_and_leaves_states_unvisited():
    results = run('env = gridworld("..............................G.S..")\nepisodes = 30\nagent a = real_time_dp()')
    assert results.state_values()[0, 30:33].tolist() == [0, -1, -2]
    assert results.metric("length")[0, -1] == 2
    assert results.reported("states_visited") == 4


def test_errors_are_against_the_policys_values_or_the_optimal_ones():
    results = run("""
        env = random_walk()
        episodes = 1
        max_steps = 1
        agent td = td(alpha = 1e-300)
        measure even = rms_error()
        measure visited = rms_error(weighting = "on_policy")
        measure squared = mse()
    """)
    truth, visits = np.arange(1, 6) / 6, np.array([1, 2, 3, 2, 1]) / 9
    assert results.metric("even") == pytest.approx(np.sqrt(np.mean(truth**2)))
    assert results.metric("visited") ** 2 == pytest.approx(results.metric("squared"))
    assert results.metric("squared") == pytest.approx(visits @ truth**2)

    results = run("""
        env = mdp([("a", "x", "b", 1, 1), ("a", "y", "a", 1, 0), ("b", "x", "a", 1, 1)], gamma = 0.5)
        steps = 1
        agent even = td(alpha = 1e-300)
        agent other = td(alpha = 1e-300, target = fixed({"a": "y"}))
        agent q = q_learning(alpha = 1e-300)
        measure error = mse()
    """)
    # Acting at random, V = (1.2, 1.6), and two thirds of the time are spent in a.
    assert results.metric("error", "even") == pytest.approx((2 * 1.2**2 + 1.6**2) / 3, rel=1e-5)
    assert results.metric("error", "other") == pytest.approx(0)
    assert results.metric("error", "q") == pytest.approx(4, rel=1e-5)


def test_the_value_of_the_greedy_policy_shares_ties_and_bounds_a_loop():
    results = run(f"""
        {mdp([("s", "stay", "s", 1, -1), ("s", "exit", "end", 1, -3)])}
        episodes = 1
        max_steps = 50
        agent tied = play()
        agent looping = q_learning(alpha = 1, policy = fixed(otherwise = "exit"))
        agent leaving = q_learning(alpha = 1, policy = fixed(otherwise = "exit"), values = table(-9))
        measure greedy = greedy_value()
    """)
    assert [results.metric("greedy", name)[0, 0] for name in ("tied", "looping", "leaving")] == pytest.approx(
        [-4, -50, -3]
    )


def test_native_equals_interpreted():
    assert_native_equals_interpreted("""
        env = random_mdp(30)
        steps = 200
        agent mpi = modified_policy_iteration()
        agent shuffled = asynchronous_dp(order = "random")
        agent even = policy_evaluation()
        agent gain = average_reward()
        agent rtdp = real_time_dp(initial = 20)
        measure error = rms_error(every = 50)
    """)
