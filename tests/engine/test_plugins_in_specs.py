"""What a user sees of the engine."""

import os
from unittest import mock

import pytest

import rlframe
from helpers import Notes, assert_same_numbers, cli, command, run, run_native, write
from rlframe.engine import fingerprint
from rlframe.engine.native import entries

PLUGIN = """
    import attrs
    import numpy as np
    from rlframe.api import Floats, Policy, Rate, hookimpl, state

    @attrs.define
    class Counting(Policy):
        tried: dict = state()

        def setup(self, task, rng):
            self.tried = {}

        def choose(self, values, situation):
            key = int(situation.obs[0])
            self.tried[key] = self.tried.get(key, 0) + 1
            if self.tried[key] % 5 == 0:
                return situation.legal[np.random.randint(situation.n)]
            return max(situation.legal[: situation.n], key=lambda action: values.value(situation.obs, action))

    @attrs.define
    class Listed(Rate):
        rates: Floats = state()

        def setup(self, task, rng):
            self.rates = np.full(1000, 0.5)

        def bounds(self):
            return 0.5, 0.5

        def at(self, clock, visits):
            return self.rates[clock.steps]

    @hookimpl
    def rlframe_components():
        return [Counting, Listed]
"""
CLIFF = "env = cliff_walking()\nepisodes = 30\nruns = 4\n"


def test_a_part_that_cannot_compile_is_interpreted_alone_and_says_why():
    spec, plugins, notes = CLIFF + "agent q = q_learning(policy = counting())", [write("mine.py", PLUGIN)], Notes()
    mixed = run(spec, "mixed", plugins=plugins, interpret=False, observer=notes)
    (note,) = notes.lines
    assert note.startswith("note: `counting` runs interpreted: mine.py:16: it uses the global random state")
    assert {"Interaction", "Table"} <= {shape.cls.__name__ for shape, *_ in entries.loaded}
    assert_same_numbers(mixed, run(spec, plugins=plugins))
    assert_same_numbers(mixed, run(spec, "processes", plugins=plugins, interpret=False, jobs=2))


@pytest.mark.parametrize("mode", [[], ["--interpret"]])
def test_an_exception_names_the_component_and_its_line_and_other_agents_finish(mode):
    write("spec.rl", CLIFF + "agent bad = q_learning(alpha = listed())\nagent good = q_learning()")
    done = cli("run", "spec.rl", "--plugin", write("mine.py", PLUGIN), "--jobs", "1", *mode)
    assert done.status == 1
    assert "error: run 0 of `bad`, seed 0, failed: `listed` raised IndexError" in done.err
    assert "  --> mine.py:30\n   |  return self.rates[clock.steps]" in done.err
    assert "Traceback" not in done.err
    assert rlframe.load("results/spec").metric("return", agent="good").shape == (4, 30)


def test_sweeping_a_number_compiles_nothing_and_runs_take_no_new_fingerprint():
    run_native(CLIFF + "agent q = q_learning()", "first")
    with (
        mock.patch.object(entries, "remade", side_effect=AssertionError),
        mock.patch.object(entries, "compiled", side_effect=AssertionError),
        mock.patch.object(fingerprint, "Reader", side_effect=AssertionError),
    ):
        results = run_native("""
            env = cliff_walking()
            sweep (alpha, epsilon, initial) in [(1, 0, 5), (0.25, 0.5, -0.5)]
            sweep (gamma, episodes, max_steps, points, seed) in [(1, 1, 50, 1, 3), (0.5, 40, 1e6, 7, 4)]
            agent q = q_learning(alpha = alpha, policy = epsilon_greedy(epsilon), values = table(initial))
        """)
    assert results.passed


EDITING = """
    from pathlib import Path
    import attrs
    from rlframe.api import Learner, hookimpl

    @attrs.define
    class Editing(Learner):
        native = False
        reports = ("version",)

        @property
        def version(self):
            return 111

        def setup(self, task, rng):
            if "Main" in __import__("multiprocessing").current_process().name:
                Path(__file__).write_text(Path(__file__).read_text().replace("11" + "1", "2222"))

        def act(self, situation):
            return 0

        def learn(self, t):
            return 0

    @hookimpl
    def rlframe_components():
        return [Editing]
"""


@pytest.mark.parametrize("installed", [False, True])
def test_an_edit_during_a_run_does_not_reach_the_workers(installed):
    plugin = write("site/pkg_editing.py", EDITING)
    if installed:
        write("site/pkg_editing-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: pkg_editing\nVersion: 1\n")
        write("site/pkg_editing-1.dist-info/entry_points.txt", "[rlframe]\nediting = pkg_editing\n")
    write("spec.rl", "env = cliff_walking()\nsteps = 5\nruns = 4\nagent a = editing()")
    environment = os.environ | {"PYTHONPATH": "site" if installed else ""}
    done = command("run", "spec.rl", "--jobs", "2", *([] if installed else ["--plugin", plugin]), env=environment)
    assert "return 2222" in plugin.read_text()
    assert (done.status, "installed code has changed" in done.err) == (0, installed)
    assert rlframe.load("results/spec").reported("version").tolist() == [111] * 4
