import numpy as np
import pytest

from helpers import finite_task, make, run, situation, transition

CORRIDOR = 'env = gridworld("S..G")\nmax_steps = 60\n'


def test_off_policy_control_updates_the_last_exploring_action_and_nothing_before_it():
    task = finite_task(2, 2)
    learner = make("off_policy_mc_control(policy = fixed({0: 0, 1: {0: 1e-12, 1: 0.999999999999}}))", task)
    learner.values.weights[:] = 10, 0
    assert learner.act(situation(task, 0)) == 0
    assert learner.learn(transition(task, 0, 0, 0, 1)) == 1
    learner.learn(transition(task, 1, 1, 5))
    assert learner.values.weights.tolist() == [[10, 0], [10, 5]]


def test_exploring_starts_try_every_pair_even_where_the_task_never_goes():
    env = """env = mdp(terminal = ["end"], transitions = [
        ("a", "x", "end", 1, 1), ("a", "y", "end", 1, 2), ("far", "y", "end", 1, 3), ("far", "z", "a", 1, 0)])"""
    results = run(f"{env}\nepisodes = 400\nagent a = mc_exploring_starts(values = table(initial = -9))")
    assert results.action_values()[0, [0, 2]] == pytest.approx(np.array([[1, 2, -np.inf], [-np.inf, 3, 2]]), abs=0.1)
    assert results.metric("length").mean() == pytest.approx(1.25, abs=0.08)


@pytest.mark.parametrize("agent", ["mc_exploring_starts()", "mc_policy_iteration(episodes = 60)"])
def test_a_policy_that_circles_is_cut_off_and_then_unlearned(agent):
    # Bumping into a wall keeps its initial 0, and so looks best, until an episode that does it is completed.
    results = run(f"{CORRIDOR}episodes = 1000\nruns = 4\nagent a = {agent}")
    q, right = results.action_values()[:, :3], results.actions().index("right")
    assert (q.argmax(axis=2) == right).all()
    assert q[:, :, right] == pytest.approx(np.tile([-3, -2, -1], (4, 1)), abs=0.7)
    assert 0 < results.reported("dropped").sum() < 100
    assert results.metric("length")[:, -200:].max() <= 4


def test_coming_back_to_a_state_by_chance_is_no_loop():
    env = """env = mdp(terminal = ["end"], transitions = [
        ("s", "wait", "s", 0.8, 1), ("s", "wait", "end", 0.2, 1), ("s", "quit", "end", 1, 0)])"""
    results = run(f"{env}\nepisodes = 3000\nagent a = mc_exploring_starts()")
    assert results.action_values()[0, 0] == pytest.approx([5, 0], abs=0.5)


def test_policy_iteration_holds_its_policy_and_then_averages_afresh():
    env = """env = mdp(terminal = ["end"], transitions = [
        ("a", "x", "b", 1, 0), ("b", "x", "end", 1, 0), ("b", "y", "end", 1, 1)])
        runs = 12
        agent a = mc_policy_iteration(episodes = 50)
    """
    assert set(run(env + "episodes = 50").action_values()[:, 0, 0]) == {0, 1}
    assert set(run(env + "episodes = 100").action_values()[:, 0, 0]) == {1}


def test_an_evaluation_goes_on_until_its_errors_are_within_the_bound():
    """The returns of (b, y) have a deviation of 1, so it needs 400. A policy that shuns it meets it once in 4."""
    env = """env = mdp(terminal = ["end"], transitions = [
        ("a", "x", "b", 1, 0), ("b", "x", "end", 1, 0), ("b", "y", "end", 0.5, 0), ("b", "y", "end", 0.5, 2)])
        runs = 12
        agent a = mc_policy_iteration(episodes = 20, error = 0.05)
    """
    assert run(env + "episodes = 600").action_values()[:, 0, 0].min() == 0
    assert run(env + "episodes = 2_200").action_values()[:, 0, 0] == pytest.approx(np.ones(12), abs=0.5)


def random_task(seed, states=4, actions=2):
    """A spec's environment, with its chances [s, a, s'] of going on and its rewards [s, a]."""
    rng = np.random.default_rng(seed)
    # Going on with a chance of 1/2 or more would give the importance weights an infinite variance.
    chances, rewards = 0.4 * rng.dirichlet(np.ones(states), (states, actions)), rng.normal(size=(states, actions))
    rows = [
        (s, a, following, float(chance), float(rewards[s, a]))
        for s, a in np.ndindex(states, actions)
        for following, chance in enumerate([*chances[s, a], 0.6])
    ]
    start = dict.fromkeys(range(states), 1 / states)
    return f"env = mdp({rows}, terminal = [{states}], start = {start}, gamma = 0.9)\n", chances, rewards


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("agent", "epsilon"),
    [
        ("mc_exploring_starts()", 0),
        ("mc_policy_iteration(episodes = 2500)", 0),
        ("off_policy_mc_control(policy = uniform())", 0),
        ("mc_control(policy = epsilon_greedy(0.5))", 0.5),
    ],
)
def test_control_reaches_the_best_policy_of_its_kind(seed, agent, epsilon):
    env, chances, rewards = random_task(seed)
    best = np.zeros_like(rewards)
    for _ in range(100):
        best = rewards + 0.9 * chances @ ((1 - epsilon) * best.max(axis=1) + epsilon * best.mean(axis=1))
    runs = 4 if agent.startswith("off_policy") else 1
    found = run(f"{env}episodes = 7500\nruns = {runs}\nagent a = {agent}").action_values()[:, :4].mean(axis=0)
    assert found == pytest.approx(best, abs=0.2)
