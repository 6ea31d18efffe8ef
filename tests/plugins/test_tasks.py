"""The book's finite tasks, against derivations and plain simulations of their rules."""

import functools
import math

import numpy as np
import pytest
from scipy import stats

from helpers import assert_native_equals_interpreted, describe, errors, make, outcomes, run
from rlframe_envs.blackjack import with_card


def values(env, agent="policy_iteration()"):
    results = run(f"env = {env}\nagent a = {agent}")
    return dict(zip(results.states(), results.state_values()[0], strict=True)), results.reported("start_value")[0]


def test_the_5_by_5_grid_has_the_closed_form_optimum():
    assert values("jump_gridworld()")[0][0, 1] == pytest.approx(10 / (1 - 0.9**5))
    assert outcomes(describe("jump_gridworld()"), (0, 0), "up") == {((0, 0), -1): 1}


def test_the_cliffs_start_is_worth_minus_13():
    assert values("cliff_walking()")[1] == pytest.approx(-13)


@pytest.mark.parametrize(("env", "steps"), [("dyna_maze()", 14), ("dyna_maze(2)", 27)])
def test_a_mazes_shortest_path(env, steps):
    assert values(env)[1] == pytest.approx(0.95 ** (steps - 1))


@pytest.mark.parametrize(("name", "before", "after"), [("blocking_maze", 10, 16), ("shortcut_maze", 16, 10)])
def test_a_changing_mazes_shortest_paths(name, before, after):
    for change_at, steps in ((10**9, before), (0, after)):
        results = run(
            f"env = {name}({change_at})\nepisodes = 150\nagent a = q_learning(1, values = table(1), policy = greedy())"
        )
        assert results.metric("length").min() == steps


def test_car_rental_loses_no_probability_and_agrees_with_a_simulation():
    task = describe("car_rental()")
    assert np.add.reduceat(task.model.probability, task.model.first_outcome[:-1]) == pytest.approx(1, abs=1e-12)
    rng, n = np.random.default_rng(0), 400_000
    morning = np.array([7 - 3, min(20, 19 + 3)])
    rented = np.minimum(morning, rng.poisson([3, 4], (n, 2)))
    night = np.minimum(morning - rented + rng.poisson([3, 2], (n, 2)), 20)
    found = outcomes(task, (7, 19), 3)
    assert sum(p * r for (_, r), p in found.items()) == pytest.approx(10 * rented.sum(axis=1).mean() - 6, abs=0.15)
    assert sum(p * np.array(s) for (s, _), p in found.items()) == pytest.approx(night.mean(axis=0), abs=0.015)
    with pytest.raises(ValueError, match="not legal"):
        outcomes(task, (2, 0), 3)


def test_blackjack_counts_aces_and_naturals():
    assert with_card((21, True), 1) == (12, False)
    assert with_card((13, True), 1) == (14, True)
    # Only the dealer's own natural, not a later 21, draws with one.
    assert outcomes(describe("blackjack()"), "natural", "stick") == pytest.approx(
        {("end", 0): 8 / 169, ("end", 1): 161 / 169}
    )


def test_blackjack_agrees_with_dealing_cards():
    cards = iter(np.minimum(np.random.default_rng(1).integers(1, 14, 3_000_000), 10).tolist())

    def total(hand):
        return sum(hand) + 10 * (1 in hand and sum(hand) <= 11)

    def game():
        player, dealer = [next(cards), next(cards)], [next(cards), next(cards)]
        if total(player) == 21:
            return total(dealer) != 21
        for hand, limit in ((player, 17), (dealer, 17)):
            while total(hand) < limit:
                hand.append(next(cards))
        return -1 if total(player) > 21 else 1 if total(dealer) > 21 else np.sign(total(player) - total(dealer))

    played = np.mean([game() for _ in range(200_000)])
    assert values("blackjack()", 'policy_evaluation(stick_at(17), method = "direct")')[1] == pytest.approx(
        played, abs=0.008
    )


def test_access_control_frees_each_busy_server_on_its_own():
    found = outcomes(describe("access_control()"), (3, 4), "accept")
    expected = {((2 + k, kind), 4): stats.binom.pmf(k, 8, 0.06) / 4 for k in range(9) for kind in (1, 2, 4, 8)}
    assert found == pytest.approx(expected)


def test_a_racing_car_finishes_crashes_and_skids():
    task = describe('racetrack("..G\\n.#.\\n..#\\nSS#", top_speed = 2)')
    assert outcomes(task, (3, 0, 0, 0), (1, 0)) == pytest.approx({((2, 0, 1, 0), -1): 0.9, ((3, 0, 0, 0), -1): 0.1})
    # Through the wall to a free cell is a crash; through the finish and off the map is not.
    assert outcomes(task, (2, 1, 2, 0), (0, 0)) == pytest.approx({((3, 0, 0, 0), -1): 0.5, ((3, 1, 0, 0), -1): 0.5})
    assert outcomes(task, (0, 1, 0, 2), (0, 0)) == pytest.approx({("finish", -1): 1})
    for illegal in ((0, 1), (-1, 0)):
        with pytest.raises(ValueError, match="not legal"):
            outcomes(task, (0, 1, 0, 2), illegal)
    assert values('racetrack("G\\n.\\n.\\n.\\n.\\n.\\nS", noise = 0)')[1] == pytest.approx(-3)
    assert "no finish" in errors('env = racetrack("S.")\nagent a = value_iteration()')


@functools.cache
def expectimax(board, mark, me):
    """Against random moves."""
    rows = [board[i : i + 3] for i in (0, 3, 6)] + [board[i::3] for i in range(3)] + [board[::4], board[2:7:2]]
    if "xxx" in rows or "ooo" in rows or "." not in board:
        return 1 if me * 3 in rows else -("xxx" in rows or "ooo" in rows)
    after = [expectimax(board[:i] + mark + board[i + 1 :], "xo"[mark == "x"], me) for i in range(9) if board[i] == "."]
    return max(after) if mark == me else np.mean(after)


def test_tic_tac_toe_has_5478_boards_and_the_values_of_a_search():
    assert describe("tic_tac_toe()").states.n == 5478
    assert values("tic_tac_toe()")[1] == pytest.approx(191 / 192) == expectimax("." * 9, "x", "x")
    assert values("tic_tac_toe(first = false)")[1] == pytest.approx(expectimax("." * 9, "x", "o"))
    assert values('tic_tac_toe("perfect")')[1] == 0


@pytest.mark.parametrize("arguments", ['"self"', '"random"', '"perfect", mistakes = 0.5, first = false'])
def test_tic_tac_toes_rules_and_signals_agree_with_its_steps(arguments):
    env, task, rng = make(f"tic_tac_toe({arguments})"), describe(f"tic_tac_toe({arguments})"), np.random.default_rng(0)
    rules, now, foreseen, after, chances = (
        env.rules(task),
        task.situation(),
        task.situation(),
        task.afterstate(),
        np.zeros(9),
    )
    for _ in range(200):
        env.reset(now)
        while not now.terminal:
            seat, action = now.seat, rng.choice(now.legal[: now.n])
            known, possible = rules.after(now.obs, action, after), []
            for outcome in np.flatnonzero(chances[: rules.chances(after, chances)]):
                reward, discount = rules.resolve(after, outcome, foreseen)
                possible.append((known + reward, discount, foreseen.obs[0], foreseen.n, foreseen.seat))
            reward = env.step(action, now)
            assert (reward, 0 if now.terminal else -1 if task.zero_sum else 1, now.obs[0], now.n, now.seat) in possible
        assert env.signal(0) - env.signal(1) == (-reward if seat else reward)


def test_the_aliased_corridor_takes_the_derived_time():
    p = 2 - math.sqrt(2)
    policy = f'fixed(otherwise = {{"right": {p}, "left": {1 - p}}})'
    assert values("aliased_corridor(true)", f"policy_evaluation({policy})")[1] == pytest.approx(-6 - 4 * math.sqrt(2))
    results = run(f"env = aliased_corridor()\nepisodes = 3000\nagent a = play(policy = {policy})")
    assert results.metric("length").mean() == pytest.approx(11.66, abs=0.6)
    assert results.states() == ["corridor", "goal"]


def test_a_history_is_one_number_for_each_last_few_steps_of_the_episode():
    text = 'history(gridworld("S.\\n.G"), length = 2)'
    env, now, rng, codes = make(text), describe(text).situation(), np.random.default_rng(0), set()
    for _ in range(300):
        env.reset(now)
        steps = ()
        while not now.terminal:
            cell, action = int(now.obs[0]) % 4, int(rng.integers(4))
            codes.add((int(now.obs[0]), (cell, steps[-2:])))
            steps += ((cell, action),)
            env.step(action, now)
    assert len(codes) == len(dict(codes)) == len({past for _, past in codes}) > 20
    assert "more than the limit" in errors("env = history(cliff_walking(), length = 99)\nsteps = 1\nagent a = play()")


def test_a_history_of_a_box():
    text = "history(lottery(), length = 2)"
    env, task = make(text), describe(text)
    env.reset(now := task.situation())
    x = now.obs[0]
    assert now.obs.tolist() == [x, -1, x, -1, x]
    env.step(1, now)
    assert now.obs.tolist() == [x, 1, x, -1, x]
    assert task.observations.low.tolist() == [0, -1, 0, -1, 0]


def test_native_equals_interpreted():
    assert_native_equals_interpreted("""
        sweep env in {"game": tic_tac_toe("self")}
        steps = 300
        agent a = q_learning(values = afterstates())
    """)
