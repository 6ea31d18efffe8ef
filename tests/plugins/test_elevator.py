import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate

from helpers import dense_features, errors, make, run
from rlframe_elevator.building import STOPPING, Building
from rlframe_elevator.halls import discounted_integral
from rlframe_elevator.layout import CONTINUE, STOP, Layout
from rlframe_elevator.traffic import Traffic

BUSY = "elevator(floors = 6, cars = 3, capacity = 4, profile = [8, 3], up = 2, between_floors = 0.5)"


def play(env, choose):
    """Each step's start, duration and reward."""
    now, steps = env.describe().situation(), []
    env.reset(now)
    while not (now.terminal or env.cut_off()):
        start = env.building.now
        reward = env.step(choose(now), now)
        steps.append((start, env.duration(), reward))
    return steps


def at_random(seed=0):
    rng = np.random.default_rng(seed)
    return lambda now: int(rng.integers(now.n))


def with_trips(text, *trips):
    """A trip is a time, an origin and a destination. Passing a door takes a second."""
    env = make(text)
    traffic = env.building.traffic
    traffic.count, traffic.entering[:], traffic.leaving[:] = len(trips), 1, 1
    for column, values in zip(
        (traffic.arrival, traffic.origin, traffic.destination), zip(*trips, strict=True), strict=True
    ):
        column[: len(trips)] = values
    with mock.patch.object(Traffic, "draw"):
        return env, play(env, lambda now: now.n - 1)


@pytest.mark.parametrize("floor", [1, 5, 8])
def test_a_trip_down_takes_the_derived_time(floor):
    env, _ = with_trips("elevator(cars = 1)", (100, floor, 0))
    wait = 1 + (9 - floor) * 1.45 + 7.19
    assert [env.signal(i) for i in range(4)] == pytest.approx([wait, wait**2, wait + 1 + floor * 1.45 + 7.19 + 1, 0])


def test_a_trip_up_and_one_from_the_top_take_the_derived_times():
    up, top = (with_trips("elevator(cars = 1)", trip)[0] for trip in ((5, 0, 3), (5, 9, 0)))
    wait = 1 + 9 * 1.45 + 7.19 + 1
    assert (up.signal(0), up.signal(2)) == pytest.approx((wait, wait + 1 + 3 * 1.45 + 7.19 + 1))
    assert (top.signal(0), top.signal(2)) == pytest.approx((1, 1 + 1 + 9 * 1.45 + 7.19 + 1))


@pytest.mark.parametrize("seed", range(3))
def test_passengers_are_conserved_and_the_cars_keep_the_constraints(seed):
    env, commit, choose, stops = make(BUSY, seed=seed), Building.commit, at_random(seed), []

    def watched(building, car, stop):
        floor, riders = building.floor[car], building.riders[car, : building.load[car]]
        bound_for = building.traffic.destination[riders]
        assert building.arrived == building.halls.waiting + building.load.sum() + building.finished
        assert np.all((bound_for - floor) * building.direction[car] >= 0)
        assert stop or floor not in bound_for
        if stop and floor not in (0, 5, *bound_for):
            assert building.halls.is_lit(0, floor) or building.halls.is_lit(1, floor)
            assert not np.any((building.floor == floor) & (building.phase == STOPPING))
            assert riders.size < 4
        stops.append(stop)
        commit(building, car, stop)

    with mock.patch.object(Building, "commit", watched):
        play(env, choose)
    building, count = env.building, env.building.traffic.count
    assert building.finished == count > 50 < sum(stops)
    assert np.all(building.traffic.arrival[:count] <= building.boarded[:count])
    assert np.all(building.boarded[:count] + 1.45 + 7.19 < building.delivered[:count])


def test_the_cost_is_the_integral_of_the_squared_waits():
    env = make(BUSY)
    steps, count = play(env, at_random()), env.building.traffic.count
    arrival, boarded = env.building.traffic.arrival[:count], env.building.boarded[:count]
    for start, duration, reward in steps[::4]:

        def rate(t, start=start):
            return math.exp(-0.01 * (t - start)) * np.sum((t - arrival) ** 2 * ((arrival <= t) & (t < boarded))) / 1e6

        bends = [t for t in (*arrival, *boarded) if start < t < start + duration]
        assert -reward == pytest.approx(
            integrate.quad(rate, start, start + duration, points=bends, limit=200)[0], rel=1e-7
        )


def test_the_on_line_cost_follows_the_papers_formula():
    _, steps = with_trips('elevator(cars = 1, cost = "on_line")', (50, 4, 0), (51, 4, 0))
    beta, rate, age = 0.01, 1 / 50, steps[0][1] - 50

    def f(w):
        imagined = w**3 / (3 * beta) + w**2 / beta**2 + 2 * w / beta**3 + 2 / beta**4
        return w**2 / beta + 2 * w / beta**2 + 2 / beta**3 + rate * imagined

    assert -1e6 * steps[0][2] == pytest.approx(math.exp(-beta * 50) * (f(0) - math.exp(-beta * age) * f(age)), rel=1e-7)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.tuples(*[st.floats(0, 100)] * 4), st.floats(0, 100), st.sampled_from([0, 1e-12, 0.01, 0.3, 2]))
def test_the_integral_holds_for_any_discount(c, span, beta):
    wanted = integrate.quad(lambda t: math.exp(-beta * t) * np.polyval(c[::-1], t), 0, span)[0]
    assert discounted_integral(*c, span, beta) == pytest.approx(wanted, rel=1e-7)


def test_the_traffic_has_the_published_rates():
    traffic, drawn = make("elevator(up = 2, between_floors = 0.1)").building.traffic, []
    for _ in range(15):
        traffic.draw()
        drawn.append(
            np.array([traffic.arrival, traffic.origin, traffic.destination, traffic.entering])[:, : traffic.count]
        )
    time, origin, destination, entering = np.concatenate(drawn, axis=1)
    down = np.histogram(time[destination == 0], np.arange(13) * 300)[0] / 15 / 9
    assert down == pytest.approx([1, 2, 4, 4, 18, 12, 8, 7, 18, 5, 3, 2], rel=0.08, abs=0.4)
    assert np.array([np.sum(origin == 0), np.sum(origin * destination > 0)]) / 15 == pytest.approx([120, 75.6], rel=0.1)
    assert np.all(origin != destination)
    assert (entering.mean(), entering.min() >= 0.6) == (pytest.approx(1.01, abs=0.006), True)


def test_a_car_that_never_stops_is_cut_off_and_its_passengers_count():
    env = make("elevator(floors = 3, cars = 1, profile = [20])")
    play(env, lambda now: CONTINUE)
    assert (env.cut_off(), env.signal(0) > 1000) == (True, True)


def scene(calls, *cars):
    """The first car decides. A car is a floor, a direction, and optionally whether it is stopping and its load."""
    task = make(f"elevator(cars = {len(cars)})").describe()
    now, layout = task.situation(), Layout.of(task)
    now.obs[1:21] = [calls.get(floor, -1) for floor in range(20)]
    for number, car in enumerate(cars):
        now.obs[layout.car(number) : layout.car(number) + len(car)] = car
    now.allow_all()
    return task, now


@pytest.mark.parametrize(
    ("policy", "calls", "cars", "wanted"),
    [
        ("huff()", {3: 50, 7: 5}, [(3, 1), (1, 1)], CONTINUE),
        ("huff()", {3: 50, 7: 5}, [(3, 1), (5, 1)], STOP),
        ("huff()", {3: 50, 7: 5}, [(3, 1), (7, -1, 1)], STOP),
        ("huff()", {3: 5}, [(3, -1), (2, 1)], STOP),
        ("huff(take_any = false)", {3: 5}, [(3, -1), (2, 1)], CONTINUE),
        ("lqf()", {3: 50, 7: 5}, [(3, 1), (1, 1)], STOP),
        ("sector()", {3: 5, 7: 5}, [(3, 1), (1, 1)], STOP),
        ("sector()", {3: 5, 5: 5}, [(3, 1), (1, 1)], CONTINUE),
        ("sector()", {7: 5}, [(7, -1), (1, 1)], CONTINUE),
        ("dlb()", {1: 5, 2: 5, 3: 5, 4: 5, 5: 5}, [(3, 1), (1, 1)], STOP),
        ("nearest_car()", {3: 5, 7: 5}, [(3, 1), (8, -1)], STOP),
        ("nearest_car()", {3: 5, 7: 5}, [(3, 1), (6, -1)], CONTINUE),
    ],
)
def test_a_dispatcher_follows_its_rule(policy, calls, cars, wanted):
    task, now = scene(calls, *cars)
    assert make(policy, task).choose(None, now) == wanted


def test_the_net_has_47_inputs():
    task, now = scene({3: 75, 7: 15}, (3, 1), (5, -1), (5, 1, 1))
    x = dense_features("elevator_inputs()", task, now.obs)
    assert x.size == 47
    assert x[:18].reshape(9, 2).T.tolist() == [[0, 0, 0.5, 0, 0, 0, 0.1, 0, 0], [1, 1, 0, 1, 1, 1, 0, 1, 1]]
    assert (np.flatnonzero(x[18:34]).tolist(), x[34:].tolist()) == ([5], [0, 0, 0, 0.4, 0.7, 2, 0, 0, 0, 0, 0, 1, 1])


def test_the_baselines_are_near_the_published_ones():
    spec = "env = elevator()\nepisodes = 3\nagent sector = play(policy = sector())\nagent lqf = play(policy = lqf())"
    results = run(spec)
    waits = [results.metric(name, agent).mean() for agent in ("sector", "lqf") for name in ("wait", "system_time")]
    assert waits == pytest.approx([21.4, 47.7, 19.1, 46.6], rel=0.15)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("env = elevator(profile = [0])\nagent a = play()", "needs some passengers"),
        ("env = elevator(profile = [1e9])\nagent a = play()", "at most 1,000,000"),
        ("env = elevator()\nagent a = q_learning(values = linear(elevator_states()))", "over 100,000,000 states"),
        ("env = cliff_walking()\nagent a = play(policy = huff())", "a building with elevators"),
    ],
)
def test_what_does_not_fit_is_refused(text, message):
    assert message in errors(f"episodes = 1\n{text}")
