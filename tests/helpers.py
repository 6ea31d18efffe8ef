"""Shortcuts for tests. They work in the current folder, which is empty at the start of each test."""

import contextlib
import functools
import io
import signal
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import pytest

import rlframe
from rlframe.api import Discrete, Sparse, Task, Transition, set_up
from rlframe.cli import main
from rlframe.language import checker, standalone
from rlframe.registry.discovery import Registry
from rlframe.scheduler.dispatch import Observer

ROOT = Path(__file__).parents[1]
TINY = ROOT / "tests" / "tiny_plugin.py"


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


@functools.cache
def registry():
    """The built-ins and the tiny tasks of the tests."""
    return Registry.discover([TINY])


class Notes(Observer):
    def __init__(self):
        self.lines = []

    def warn(self, text):
        self.lines.append(text)

    def planned(self, missing, stored):
        self.missing, self.stored = missing, stored


def run(text, out="out", **options):
    """Interpreted and in this process, which suits a few thousand steps."""
    options = {"interpret": True, "jobs": 1, "plugins": [TINY]} | options
    if options["jobs"] == 1:
        options.setdefault("executor", "threads")
    with mock.patch("rlframe.workflow.write_report", return_value=[]):
        return rlframe.run(write("spec.rl", text), out, **options)


def run_native(text, out="native", **options):
    """Fails if any part is interpreted. A new combination of components takes some seconds to compile."""
    notes = Notes()
    results = run(text, out, interpret=False, observer=notes, **options)
    assert notes.lines == []
    return results


def assert_same_numbers(left, right):
    assert [entry.title for entry in left.manifest.entries] == [entry.title for entry in right.manifest.entries]
    for one, other in zip(left.stored, right.stored, strict=True):
        assert one.is_complete
        for name in one.entry.metrics:
            np.testing.assert_array_equal(one.series(name), other.series(name), err_msg=f"{one.entry.title}: {name}")
        for name in (*one.entry.tables, "steps", "cut_off", "diverged"):
            np.testing.assert_array_equal(one.state(name), other.state(name), err_msg=f"{one.entry.title}: {name}")
        if one.entry.algorithm == other.entry.algorithm:
            np.testing.assert_equal(one.of_run(0), other.of_run(0))


def assert_native_equals_interpreted(text):
    assert_same_numbers(run_native(text), run(text, "interpreted"))


def check(text, *overrides):
    return checker.check(write("spec.rl", text), registry(), overrides)


def errors(text, *overrides):
    """What the command line would print."""
    with pytest.raises(rlframe.RlframeError) as caught:
        check(text, *overrides)
    return caught.value.render()


def evaluate(text):
    """A value written as in a spec. A component is a description."""
    return standalone.value(text, registry())


def make(text, task=None, seed=0):
    """A component that is set up for a task. An environment describes its own."""
    component = evaluate(text).build()
    set_up([component], task or component.describe(), np.random.default_rng(seed))
    return component


def finite_task(states=2, actions=2, **facts):
    return Task(observations=Discrete(states), actions=Discrete(actions), **facts)


def situation(task, state, legal=None):
    """With every action legal, unless they are listed. `legal=[]` is terminal."""
    out = task.situation()
    out.obs[0] = state
    for action in range(task.max_legal) if legal is None else legal:
        out.allow(action)
    return out


def transition(task, state, action, reward, successor=None, legal=None, cut_off=False):
    """With no successor, it ends in a terminal that has the observation 0."""
    following = situation(task, 0, []) if successor is None else situation(task, successor, legal)
    discount = 0.0 if following.terminal else task.gamma
    ended = following.terminal or cut_off
    return Transition(situation(task, state), following, action, float(reward), discount, 1.0, ended)


class Finished(NamedTuple):
    status: int
    out: str
    err: str


def cli(*arguments):
    """The command line, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["rlframe", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as caught,
    ):
        main()
    return Finished(caught.value.code, out.getvalue(), err.getvalue())


def command(*arguments, **options):
    """The command line, in a new process."""
    done = subprocess.run(
        [sys.executable, "-m", "rlframe", *arguments], capture_output=True, encoding="utf-8", **options
    )
    return Finished(done.returncode, done.stdout, done.stderr)


def heed_ctrl_c():
    """For `preexec_fn`. A shell makes its background jobs ignore the signal, and their children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def outcomes(task, state, action):
    """{(successor, reward): probability}"""
    model, found = task.model, {}
    pair = model.pair(task.states.code(state), task.actions.code(action))
    for i in range(model.first_outcome[pair], model.first_outcome[pair + 1]):
        key = task.states.label(model.successor[i]), model.reward[i]
        found[key] = found.get(key, 0) + model.probability[i]
    return found


def random_play(env, count, seed=0):
    """The situations that random actions meet, from one episode into the next. It is one buffer."""
    now, rng = env.describe().situation(), np.random.default_rng(seed)
    for _ in range(count):
        if now.terminal:
            env.reset(now)
        yield now
        env.step(int(now.legal[rng.integers(now.n)]), now)


def describe(env):
    return evaluate(env).build().describe()


def dense_features(text, task, obs):
    features = make(text, task)
    features.encode(obs, out := Sparse.of(features.max_active(task)))
    return np.bincount(out.indices[: out.n], out.levels[: out.n], features.size(task))
