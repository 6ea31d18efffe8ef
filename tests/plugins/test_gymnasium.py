import copy
import os
import sys
from unittest import mock

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

import rlframe
from helpers import Notes, assert_same_numbers, command, describe, errors, make, run, write
from rlframe.engine.fingerprint import fingerprint
from rlframe_gymnasium import Gymnasium


class Scripted(gymnasium.Env):
    """Starts in 5. Action -1 pays 1 and stays; action 0 pays 10 and ends in 6. The arguments bend it."""

    def __init__(self, table=None, mask=None, truncates=False, starts=(5,), observations="discrete"):
        self.observation_space = {
            "discrete": spaces.Discrete(2, start=5),
            "dict": spaces.Dict(x=spaces.Discrete(2)),
            "huge": spaces.MultiDiscrete([1000] * 3),
        }[observations]
        self.action_space = spaces.Discrete(2, start=-1)
        self.info = {} if mask is None else {"action_mask": np.array(mask, np.int8)}
        self.truncates, self.starts = truncates, starts
        if table is not None:
            self.P = table

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.np_random.choice(self.starts), self.info

    def step(self, action):
        return {-1: (5, 1, False), 0: (6, 10, True)}[action] + (self.truncates, self.info)


TABLE = "{5: {-1: [(0.5, 5, 1, false), (0.5, 5, 1, false)], 0: [(1, 6, 10, true)]}}"


@pytest.fixture(autouse=True)
def scripted():
    with mock.patch.dict(gymnasium.registry):
        gymnasium.register("Scripted-v0", Scripted)
        yield


def task_of(arguments):
    return describe(f"gymnasium({arguments})")


def refusal(arguments):
    return errors(f"env = gymnasium({arguments})\nepisodes = 1\nagent p = play()")


def optimal_values(table, gamma):
    """Value iteration straight on Gymnasium's table and its flags."""
    values = np.zeros(len(table))
    for _ in range(300):
        before = values.copy()
        for state, actions in table.items():
            values[state] = max(
                sum(p * (r + gamma * values[s] * (not ended)) for p, s, r, ended in outcomes)
                for outcomes in actions.values()
            )
        if np.allclose(before, values, 0, 1e-12):
            break
    return values


@pytest.mark.parametrize(
    ("id", "options", "terminal"),
    [
        ("FrozenLake-v1", {}, []),
        ("FrozenLake-v1", {"is_slippery": False, "map_name": "8x8"}, []),
        ("CliffWalking-v1", {}, [47]),
        ("Taxi-v4", {}, []),
    ],
)
def test_planning_gives_the_values_of_the_table_under_its_state_numbers(id, options, terminal):
    expected = optimal_values(gymnasium.make(id, **options).unwrapped.P, 0.9)
    expected[terminal] = 0
    written = "".join(f", {name} = {value!r}".lower() for name, value in options.items())
    results = run(f'env = gymnasium("{id}"{written})\ngamma = 0.9\nagent v = sweeps()')
    assert results.state_values()[0, : expected.size] == pytest.approx(expected, abs=1e-9)


def test_a_goal_that_is_not_absorbing_ends_the_episode():
    spec = 'env = gymnasium("CliffWalking-v1")\ngamma = 0.9\nagent v = sweeps()\n'
    assert run(spec + "expect v.start_value == -7.458134 within 1e-6").passed


def test_a_successor_that_is_listed_twice_has_the_sum():
    model = task_of('"FrozenLake-v1"').model
    outcomes = slice(*model.first_outcome[:2])
    assert model.successor[outcomes].tolist() == [0, 4]
    assert model.probability[outcomes] == pytest.approx([2 / 3, 1 / 3])


def test_taxis_steps_and_masks_are_those_of_its_model():
    env, taxi = make('gymnasium("Taxi-v4")'), gymnasium.make("Taxi-v4").unwrapped
    task, rng = env.describe(), np.random.default_rng(0)
    model, now, ends = task.model, task.situation(), 0
    assert (model.legal(6)[:500] == [taxi.action_mask(state) for state in range(500)]).all()
    env.reset(now)
    while ends < 2:
        assert now.legal[: now.n].tolist() == np.flatnonzero(taxi.action_mask(now.obs[0])).tolist()
        action = rng.choice(now.legal[: now.n])
        outcome = model.first_outcome[model.pair(now.obs[0], action)]
        assert (env.step(action, now), now.obs[0]) == (model.reward[outcome], model.successor[outcome])
        if now.terminal:
            assert now.obs[0] == 500
            ends += 1
            env.reset(now)
    assert task_of('"Taxi-v4", use_mask = false').model.legal(6)[:500].all()


@pytest.mark.parametrize("table", ["", f", table = {TABLE}"])
def test_spaces_with_an_offset_keep_their_numbers(table):
    assert run(f"""
        env = gymnasium("Scripted-v0"{table})
        gamma = 0.5
        episodes = 30
        agent q = q_learning(alpha = 1, policy = epsilon_greedy(1))
        expect value(q, 5, 0) == 10
        expect value(q, 5, -1) == 6
    """).passed


def test_a_mask_holds_for_acting_and_in_the_target():
    assert run("""
        env = gymnasium("Scripted-v0", mask = [1, 0])
        gamma = 0.5
        steps = 100
        agent q = q_learning(alpha = 1, policy = epsilon_greedy(1), values = table(initial = 50))
        expect value(q, 5) == 2 within 1e-9
    """).passed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("mask = [0, 0]", "allows no action at 5"),
        ("mask = [1]", "there are 2 actions"),
        ("starts = [4]", "4 is outside the space"),
    ],
)
def test_a_task_that_breaks_its_contract_fails_the_run(arguments, message):
    with pytest.raises(rlframe.RunError, match=message):
        run(f'env = gymnasium("Scripted-v0", {arguments})\nepisodes = 1\nagent p = play()')


@pytest.mark.parametrize(("action", "value", "cut_off"), [(-1, 1 + 0.5 * 4, 1), (0, 10, 0)])
def test_truncation_bootstraps_unless_the_step_also_terminates(action, value, cut_off):
    results = run(f"""
        env = gymnasium("Scripted-v0", truncates = true)
        gamma = 0.5
        episodes = 1
        agent v = td(alpha = 1, policy = fixed({{5: {action}}}), values = table(initial = 4))
        expect value(v, 5) == {value}
    """)
    assert results.passed
    assert results.stored[0].state("cut_off").tolist() == [cut_off]


@pytest.mark.parametrize(
    ("argument", "setting", "length"),
    [("", "", 200), ("", "max_steps = 7", 7), ("", "max_steps = 230", 230), (", max_episode_steps = 9", "", 9)],
)
def test_the_time_limit_is_the_default_of_max_steps(argument, setting, length):
    spec = f'env = gymnasium("MountainCar-v0"{argument})\n{setting}\nepisodes = 2\nagent p = play()\n'
    assert run(spec + f"expect mean(p.length) == {length}").passed


@pytest.mark.parametrize("id", ["Blackjack-v1", "CartPole-v1"])
def test_tuples_and_boxes_arrive_as_gymnasium_gives_them(id):
    env, twin = make(f'gymnasium("{id}")'), gymnasium.make(id)
    task, seed = env.describe(), int(copy.deepcopy(env.env.rng).integers(2**32))
    now = task.situation()
    for _ in range(10):
        env.reset(now)
        obs, terminated, seed = twin.reset(seed=seed)[0], False, None
        while not terminated:
            assert tuple(obs) == (task.states.label(now.obs[0]) if isinstance(obs, tuple) else tuple(now.obs))
            obs, reward, terminated, *_ = twin.step(1)
            assert (env.step(1, now), now.terminal) == (reward, terminated)


def test_the_task_draws_from_a_stream_of_its_own():
    env = make('gymnasium("Scripted-v0")', seed=5)
    env.reset(env.describe().situation())
    assert env.env.env.np_random.random() not in np.random.default_rng(5).random(10)


def test_the_learner_stays_native_and_runs_differ_and_repeat():
    spec = 'env = gymnasium("FrozenLake-v1")\nepisodes = 30\nruns = 3\nagent q = q_learning()'
    notes, interpreted = Notes(), run(spec)
    assert_same_numbers(run(spec, "native", interpret=False, observer=notes), interpreted)
    assert all(line.startswith("note: `gymnasium` runs interpreted") for line in notes.lines)
    assert len({tuple(lengths) for lengths in interpreted.stored[0].series("length")}) == 3


def test_an_id_may_name_the_package_that_registers_it(monkeypatch):
    entry = "gymnasium.envs.toy_text:FrozenLakeEnv"
    write("pond.py", f"import gymnasium\ngymnasium.register('Pond-v0', '{entry}', kwargs=dict(desc=['SFG']))")
    monkeypatch.syspath_prepend(".")
    monkeypatch.setitem(sys.modules, "pond", None)
    del sys.modules["pond"]
    assert task_of('"pond:Pond-v0"').states.n == 3


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ('"Taxi-v3"', "Please use `Taxi-v4` instead"),
        ('"FrozenLak-v1"', "Did you mean: `FrozenLake`?"),
        ('"absent_package:Task-v0"', "No module named 'absent_package'"),
        ('"FrozenLake-v1", slippery = true', "unexpected keyword argument 'slippery'"),
        ('"Pendulum-v1"', "the actions must be `Discrete`, not `Box("),
        ('"Scripted-v0", observations = "dict"', "the observations must be"),
        ('"Scripted-v0", observations = "huge"', "more than the limit of 1,000,000"),
        ('"Taxi-v4", fickle_passenger = true', "leaves out the fickle passenger"),
        (
            f'"Scripted-v0", table = {TABLE.replace("10", "11")}',
            "action `0` ends in `6` and pays 10, which it does not",
        ),
        (f'"Scripted-v0", table = {TABLE.replace("0.5", "0.4")}', "action `-1`: the probabilities sum to 0.8"),
        (f'"Scripted-v0", table = {TABLE.replace("true", "false")}', "state `6` has no action"),
        (f'"Scripted-v0", table = {TABLE}, mask = [0, 1]', "other actions than `action_mask` allows"),
        (f'"Scripted-v0", table = {TABLE}, starts = [5, 6]', "has no `initial_state_distrib`"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(arguments, message):
    assert message in refusal(arguments)


def test_a_wrong_table_can_be_left_aside():
    assert "`use_table = false`" in refusal('"Taxi-v4", fickle_passenger = true')
    assert task_of('"Taxi-v4", fickle_passenger = true, use_table = false').model is None


def test_without_gymnasium_only_its_tasks_are_refused():
    write("hiding/gymnasium.py", "raise ModuleNotFoundError(\"No module named 'gymnasium'\")")
    write("lake.rl", 'env = gymnasium("FrozenLake-v1")\nepisodes = 1\nagent p = play()')
    write("walk.rl", "env = random_walk()\nepisodes = 1\nagent p = play()")
    path = os.pathsep.join(["hiding", *sys.path])
    done = command("check", "lake.rl", "walk.rl", env=os.environ | {"PYTHONPATH": path})
    assert done.status == 2
    assert "`rlframe[gymnasium]`" in done.err
    assert "play on random_walk" in done.out


def test_gymnasiums_version_is_part_of_the_fingerprint():
    assert Gymnasium.gymnasium_version == gymnasium.__version__
    before = fingerprint.__wrapped__(Gymnasium)
    with mock.patch.object(Gymnasium, "gymnasium_version", "0.1"):
        assert fingerprint.__wrapped__(Gymnasium) != before
    assert fingerprint.__wrapped__(Gymnasium) == before
