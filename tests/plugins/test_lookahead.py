import numpy as np
import pytest

from helpers import errors, make, random_play, run


def game(text):
    env = make(text)
    task = env.describe()
    return env, task.replace(rules=env.rules(task))


def noisy_values(task):
    values = make("afterstates(table())", task)
    values.inner.weights[:] = np.random.default_rng(0).uniform(-1, 1, values.inner.weights.shape)
    return values


def expectimax(task, values, now, depth):
    worth = []
    for action in now.legal[: now.n].tolist():
        after, child, chances = task.afterstate(), task.situation(), np.zeros(9)
        total = task.rules.after(now.obs, action, after) if depth > 1 else values.value(now.obs, action)
        for outcome in range(task.rules.chances(after, chances) if depth > 1 and not after.terminal else 0):
            if chances[outcome]:
                reward, discount = task.rules.resolve(after, outcome, child)
                total += chances[outcome] * (
                    reward + discount * max(expectimax(task, values, child, depth - 1), default=0)
                )
        worth.append(total)
    return worth


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("opponent", ["self", "random"])
def test_it_chooses_as_expectimax_does(opponent, depth):
    env, task = game(f'tic_tac_toe("{opponent}", first = {str(opponent == "self").lower()})')
    values, policy = noisy_values(task), make(f"lookahead({depth})", task)
    for now in random_play(env, 8):
        worth = expectimax(task, values, now, depth)
        assert worth[now.position(policy.choose(values, now))] == pytest.approx(max(worth))


@pytest.mark.parametrize(("limit", "most", "margin"), [("candidates = 3", 3, 9), ("margin = 0.4", 9, 0.4)])
def test_only_the_candidates_are_searched(limit, most, margin):
    env, task = game('tic_tac_toe("self")')
    values, policy = noisy_values(task), make(f"lookahead(2, {limit})", task)
    for now in random_play(env, 40):
        static, deep = (np.array(expectimax(task, values, now, depth)) for depth in (1, 2))
        kept = [i for i in np.argsort(-static, kind="stable")[:most] if static[i] >= static.max() - margin]
        assert now.position(policy.choose(values, now)) in [i for i in kept if deep[i] == deep[kept].max()]


def test_a_full_search_never_loses_at_tic_tac_toe():
    results = run("""
        env = against(tic_tac_toe("self"), opponent = uniform(), seat = "second")
        episodes = 12
        agent a = play(policy = alpha_beta(9))
    """)
    assert (results.metric("lost").sum(), results.metric("won").sum() > 5) == (0, True)


@pytest.mark.parametrize("policy", ["alpha_beta(1)", "lookahead(2)"])
def test_ties_are_broken_evenly(policy):
    env, task = game('tic_tac_toe("self")')
    values, policy, now = make("zeros()", task), make(policy, task), next(random_play(env, 1))
    assert np.bincount([policy.choose(values, now) for _ in range(450)]) == pytest.approx([50] * 9, abs=25)


def test_an_agent_that_searches_is_evaluated_with_its_search():
    spec = (
        'env = against(tic_tac_toe("self"))\nepisodes = 1\nagent a = q_learning(policy = alpha_beta(2))\nmeasure m = '
    )
    default, search, greedy = (
        run(f"{spec}evaluate({policy}episodes = 50)", f"out{len(policy)}").metric("m.return").item()
        for policy in ("", "alpha_beta(2), ", "greedy(), ")
    )
    assert default == search > greedy


def test_a_search_needs_rules_and_minimax_no_chance():
    assert "needs rules" in errors("env = cliff_walking()\nepisodes = 1\nagent a = q_learning(policy = lookahead())")
    with pytest.raises(Exception, match="cannot search a task with chance"):
        run("env = backgammon()\nepisodes = 1\nagent a = play(policy = alpha_beta(2))")


def test_with_one_reply_each_side_answers_greedily():
    env, task = game('tic_tac_toe("self")')
    values, policy = noisy_values(task), make("lookahead(3, replies = 1)", task)

    def line(now, action, depth):
        after, child = task.afterstate(), task.situation()
        if task.rules.after(now.obs, action, after) or after.terminal or depth == 1:
            return values.value(now.obs, action)
        task.rules.resolve(after, 0, child)
        return -line(child, child.legal[np.argmax(expectimax(task, values, child, 1))], depth - 1)

    for now in random_play(env, 30):
        assert line(now, policy.choose(values, now), 3) == max(line(now, action, 3) for action in now.legal[: now.n])
