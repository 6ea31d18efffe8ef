import math

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from helpers import errors, make, random_play, run
from rlframe_channels.grid import ARRIVAL, CELL, DEPARTURE, ENDED, EVENT, SETS, Network


def in_use(network, obs):
    """[channels, cells]"""
    words = obs[SETS:].astype(np.int64).reshape(network.channels, -1, 1)
    return (words >> np.arange(52) & 1).reshape(network.channels, -1)[:, : network.cells]


def steps_apart(rows, columns):
    """By searching over the six neighbours of a hexagon."""
    cells = list(np.ndindex(rows, columns))
    sides = {(0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1)}
    return shortest_path(np.array([[float((a - c, b - d) in sides) for a, b in cells] for c, d in cells]))


@pytest.mark.parametrize(("rows", "columns", "reuse"), [(7, 7, 3), (8, 9, 2), (1, 20, 3), (5, 6, 4)])
def test_the_reuse_constraint_holds_and_every_free_channel_is_offered(rows, columns, reuse):
    env = make(
        f"channel_allocation(600, rows = {rows}, columns = {columns}, reuse = {reuse}, channels = 12, handoffs = 1)"
    )
    network, near, kinds = env.network(), 1 * (steps_apart(rows, columns) < reuse), []
    for now in random_play(env, 600):
        used, cell = in_use(network, now.obs), int(now.obs[CELL])
        assert np.all((used @ near)[used == 1] == 1)
        offered = (used @ near)[:, cell] == 0 if now.obs[EVENT] == ARRIVAL else used[:, cell]
        assert now.legal[: now.n].tolist() == np.flatnonzero(offered).tolist()
        assert used.sum() == env.ongoing + (now.obs[EVENT] == DEPARTURE)
        kinds.append(now.obs[EVENT])
    assert min(kinds.count(ARRIVAL), kinds.count(DEPARTURE)) > 100 < env.tally[1, 0]


@pytest.mark.parametrize(
    ("shape", "reuse", "groups"), [((7, 7), 3, 7), ((7, 7), 2, 3), ((9, 9), 4, 12), ((1, 20), 3, 3)]
)
def test_the_fixed_groups_are_valid_and_few(shape, reuse, groups):
    group = Network("", *shape, 70, reuse).groups()
    assert len(set(group)) == groups
    assert np.sum(np.equal.outer(group, group) & (steps_apart(*shape) < reuse)) == group.size


def test_uneven_fixed_assignment_blocks_as_erlang_b_says():
    def erlang_b(load):
        return load**2 / 2 / (1 + load + load**2 / 2)

    results = run("""
        env = channel_allocation([[20, 60]], rows = 1, columns = 2, channels = 4, reuse = 2,
                                 borrowing = false, period = 9000)
        episodes = 1
        gamma = 1
        agent a = play(policy = random_assignment())
    """)
    assert results.metric("blocked").item() == pytest.approx((erlang_b(1) + 3 * erlang_b(3)) / 4, abs=0.015)
    # Little's law gives the calls in progress.
    assert results.metric("return").item() / 9000 == pytest.approx(1 - erlang_b(1) + 3 * (1 - erlang_b(3)), rel=0.03)


def test_the_reward_is_the_discounted_time_of_the_calls():
    env = make("channel_allocation(reassign = false)")
    for now in random_play(env, 50):
        calls = in_use(env.network(), now.obs).sum() + (1 if now.obs[EVENT] == ARRIVAL else -1)
        assert now.obs[EVENT] == ARRIVAL or now.legal[: now.n].tolist() == [now.obs[ENDED]]
        assert env.step(int(now.legal[0]), now) == pytest.approx(calls * (1 - math.exp(-0.5 * env.duration())) / 0.5)


def test_the_incremental_features_are_those_counted_afresh():
    env = make("channel_allocation(900, rows = 6, columns = 10, channels = 5)")
    task, apart, rng = env.describe(), steps_apart(6, 10), np.random.default_rng(0)
    values, weights = make("channel_values(availability = 0.5)", task.without_actions()), np.zeros(361)
    for number, now in enumerate(random_play(env, 300)):
        used = in_use(env.network(), now.obs)
        x = np.array([*0.2 * (used @ (apart <= 4)).ravel(), *0.5 * np.sum(used @ (apart < 3) == 0, axis=0), 30])
        if number % 7 < 3:
            assert values.value(now.obs, 0) == pytest.approx(weights @ x)
            values.move(now.obs, 0, step := rng.normal())
            weights += step * x
    assert values.weights == pytest.approx(weights)


@pytest.mark.parametrize(
    ("event", "legal", "wanted"),
    [
        (ARRIVAL, [3, 7, 12], 3),
        (ARRIVAL, [12, 31, 35, 60], 35),
        (DEPARTURE, [2, 5, 31, 60], 31),
        (DEPARTURE, [2, 5], 5),
    ],
)
def test_bdcl_follows_its_rules(event, legal, wanted):
    """Cell 0 owns the channels from 0 to 9."""
    task = make("channel_allocation()").describe()
    now = task.situation()
    now.obs[EVENT] = event
    for channel in legal:
        now.allow(channel)
    assert make("bdcl()", task).choose(None, now) == wanted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("env = channel_allocation([[1, 2]])\nagent a = play()", "7 rows of 7"),
        ("env = channel_allocation(0)\nagent a = play()", "above 0 in some cell"),
        ("env = channel_allocation(rows = 1000)\nagent a = play()", "at most 2,500 cells"),
        ("env = channel_allocation(channels = 5, borrowing = false)\nagent a = play()", "each of 7 groups"),
        ("env = channel_allocation()\nagent a = sarsa(values = channel_values())", "put it in `afterstates(..)`"),
    ],
)
def test_what_does_not_fit_is_refused(text, message):
    assert message in errors(f"episodes = 1\n{text}")
