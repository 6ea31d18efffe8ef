import math
import re
from pathlib import Path
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest

import rlframe
from helpers import errors, make, registry, run, write
from rlframe.scheduler.revival import revive
from rlframe_physics.acrobot import rates
from rlframe_physics.puddle_world import depth
from rlframe_reports.animation import episode, film


def test_the_acrobots_accelerations_are_gymnasiums():
    theirs = gymnasium.make("Acrobot-v1").unwrapped
    assert rates((1, -0.5, 2, -3), 1)[2:] == pytest.approx((-6.427724433887, 8.371800734652), abs=1e-11)
    for *motion, torque in np.random.default_rng(0).uniform(-9, 9, (200, 5)):
        assert rates(motion, torque) == pytest.approx(theirs._dsdt([*motion, torque])[:4], abs=1e-11)


@pytest.mark.parametrize(
    ("text", "name", "fields"),
    [
        ("mountain_car()", "MountainCar-v0", "position velocity"),
        ("cart_pole()", "CartPole-v1", "position velocity angle spin"),
        ("acrobot(substeps = 1)", "Acrobot-v1", "q1 q2 w1 w2"),
    ],
)
def test_steps_are_gymnasiums(text, name, fields):
    ours, theirs, rng, ends = make(text), gymnasium.make(name).unwrapped, np.random.default_rng(0), set()
    task = ours.describe()
    high = np.where(np.isfinite(task.observations.high), task.observations.high, 3)
    low, now = np.maximum(task.observations.low, -3 * abs(high)), task.situation()
    for start in rng.uniform(low, high, (2000, high.size)) * (0.6 if name == "CartPole-v1" else 1):
        if name == "MountainCar-v0" and start[0] >= 0.5:
            continue
        theirs.reset(seed=0)
        theirs.state, action = start.copy(), int(rng.integers(task.actions.n))
        for field, value in zip(fields.split(), start, strict=True):
            setattr(ours, field, value)
        ours.step(action, now)
        assert now.terminal == theirs.step(action)[2]
        assert now.obs == pytest.approx(np.asarray(theirs.state, float), abs=1e-9)
        ends.add(now.terminal)
    assert ends == {True, False}


def test_an_acrobot_without_torque_keeps_its_energy_and_its_centre_of_mass_moves_as_observed():
    env = make('acrobot("mass", substeps = 40)')
    now = env.describe().situation()

    def energy():
        q1, q2, w1, w2 = env.q1, env.q2, env.w1, env.w2
        moving = (3.5 + math.cos(q2)) * w1**2 / 2 + (1.25 + math.cos(q2) / 2) * w1 * w2 + 1.25 * w2**2 / 2
        return moving - 9.8 * (1.5 * math.cos(q1) + 0.5 * math.cos(q1 + q2))

    def bearing(time):
        q1, q2 = env.q1 + time * env.w1, env.q2 + time * env.w2
        return np.angle(1.5 * np.exp(1j * q1) + 0.5 * np.exp(1j * (q1 + q2)))

    env.q1, env.q2 = 1.0, -0.7
    before = energy()
    for _ in range(50):
        env.step(1, now)
        assert now.obs[[0, 2]] == pytest.approx([bearing(0), (bearing(1e-6) - bearing(-1e-6)) / 2e-6], abs=1e-6)
    assert energy() == pytest.approx(before, abs=1e-6)


def test_the_puddles():
    assert [depth(0.2, 0.7), depth(0.45, 0.75), depth(0.04, 0.83), depth(0.9, 0.1)] == pytest.approx([0.05, 0.2, 0, 0])
    env = make("puddle_world(noise = 0)")
    env.x, env.y = 0.2, 0.65
    assert env.step(0, env.describe().situation()) == pytest.approx(-21)


CAR = 'env = mountain_car()\nsteps = 400\nruns = 2\nagent a = sarsa(values = linear(tile_coding(offsets = "random")))\n'


def test_a_stored_agent_comes_back_with_the_values_that_it_had():
    results = run("env = random_walk()\nepisodes = 9\nruns = 2\nagent a = td(values = mlp(3, features = rbf()))")
    for number in range(2):
        values = revive(registry(), results.stored[0], number).learners[0].values
        assert [values.value(np.array([code]), 0) for code in range(1, 6)] == results.state_values()[
            number, 1:6
        ].tolist()


def test_a_film_has_a_frame_for_each_step_and_draws_the_scenery_once():
    frames = episode(revive(registry(), run(CAR).stored[0], 0), 30)
    svg = ElementTree.fromstring(film(frames, 10))
    assert [child.tag.partition("}")[2] for child in svg] == ["polygon", "polyline", "polygon", *["g"] * 31]
    assert [group[0].get("keyTimes") for group in svg[3:5]] == [f"0;{t / 41:.6f};{(t + 1) / 41:.6f}" for t in (0, 1)]


def test_the_figures_are_drawn_from_the_folder_alone():
    plots = "plot cost_to_go(a, resolution = 5)\nplot learned_function(a, dimensions = [1])\nplot animation(a, run = 1)"
    rlframe.run(write("spec.rl", CAR + plots), "out", interpret=True, jobs=1)
    assert len(re.findall("<img", Path("out/report.html").read_text())) == 3
    with pytest.raises(rlframe.RunError, match="has no stored run 2"):
        rlframe.run(write("spec.rl", CAR + "plot animation(a, run = 2)"), "out", interpret=True)


@pytest.mark.parametrize(
    ("plot", "words"),
    [
        ("cost_to_go(q)", "observations are a box"),
        ("animation(q)", "`animation` needs a picture of its state"),
        ("animation(p)", "not a planner"),
    ],
)
def test_a_figure_that_does_not_suit_is_refused(plot, words):
    assert words in errors(
        f"env = cliff_walking()\nsteps = 1\nagent q = sarsa()\nagent p = value_iteration()\nplot {plot}"
    )
