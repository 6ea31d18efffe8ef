"""Every built-in passes the kit, and each check catches a component with that fault."""

import itertools

import attrs
import numpy as np
import pytest

from helpers import cli, registry, write
from rlframe.api import PROBABILITIES, Box, Features, Floats, Policy, Rate, state
from rlframe.registry.discovery import Registry
from rlframe.testing import assert_conforms, examine
from rlframe_envs import RecyclingRobot
from rlframe_physics import MountainCar
from rlframe_policies import Uniform

BUILT_INS = [
    one
    for one in registry().installed()
    if one.package == "rlframe" and one.cls.kind not in ("figure", "executor", "problems")
]


@pytest.mark.parametrize("one", BUILT_INS, ids=lambda one: one.name)
def test_a_built_in_passes(one):
    """Compiling each by itself would take too long here. `rlframe check-plugin rlframe` does."""
    findings = examine(one.cls, native=False, registry=registry())
    assert [finding for finding in findings if finding.status == "FAILS"] == []
    assert len(findings) >= 4


@attrs.define
class Reckless(Policy):
    def choose(self, values, situation):
        return 3


@attrs.define
class Unseeded(Uniform):
    def setup(self, task, rng):
        self.rng = np.random.default_rng()


@attrs.define
class SelfSeeded(Uniform):
    def setup(self, task, rng):
        self.rng = np.random.default_rng(0)


@attrs.define
class Sharing(Policy):
    def setup(self, task, rng):
        Sharing.counter = itertools.count()

    def choose(self, values, situation):
        return situation.legal[next(Sharing.counter) % 7 % situation.n]


HIDDEN = {}


@attrs.define
class Hiding(Policy):
    def setup(self, task, rng):
        HIDDEN[id(self)] = itertools.count()

    def choose(self, values, situation):
        return situation.legal[next(HIDDEN[id(self)]) % 7 % situation.n]


@attrs.define
class Lying(Uniform):
    provides = (PROBABILITIES,)

    def choose(self, values, situation):
        return situation.legal[int(self.rng.random() ** 2 * situation.n)]


@attrs.define
class Cramped(MountainCar):
    def describe(self):
        return super().describe().replace(observations=Box([-0.6, -0.07], [-0.4, 0.07]))


@attrs.define
class Spilling(Features):
    def size(self, task):
        return 3

    def encode(self, obs, out):
        out.add(-1, 1.0)


@attrs.define
class Boastful(Rate):
    def at(self, clock, visits):
        return 1 / visits

    def bounds(self):
        return 0.1, 1


@attrs.define
class Loaded(RecyclingRobot):
    def setup(self, task, rng):
        super().setup(RecyclingRobot(alpha=0.5).describe(), rng)


@attrs.define
class Stingy(RecyclingRobot):
    def setup(self, task, rng):
        super().setup(RecyclingRobot(wait_reward=0.9).describe(), rng)


@attrs.define
class Tallying(Policy):
    tally: dict = state()

    def setup(self, task, rng):
        self.tally = {}

    def choose(self, values, situation):
        self.tally[0] = self.tally.get(0, 0) + 1
        return situation.legal[self.tally[0] % situation.n]


@attrs.define
class Overlapping(Policy):
    sums: Floats = state()

    def setup(self, task, rng):
        self.sums = np.arange(5.0)

    def choose(self, values, situation):
        self.sums[1:] += self.sums[:-1]
        return situation.legal[0]


FAULTS = [
    (Reckless, "legal actions", "not legal here"),
    (Unseeded, "seeding", "between two runs with one seed"),
    (SelfSeeded, "seeding", "the same random numbers"),
    (Sharing, "split runs equal whole runs", "takes turns"),
    (Hiding, "save and load", "after saving and loading"),
    (Lying, "probabilities agree with choices", "it states"),
    (Cramped, "declared spaces", "outside the declared space"),
    (Spilling, "declared spaces", "not all from 0 to 2"),
    (Boastful, "declared spaces", "outside its `bounds`"),
    (Loaded, "steps agree with the model", "other frequencies"),
    (Stingy, "steps agree with the model", "pays 0.9 on average, and 1 in the model"),
    (Tallying, "compiles", "`tally` is a Python dict\nfix: keep it in a NumPy array"),
    (Overlapping, "native equals interpreted", "gives `sums` of `overlapping` another value"),
]


@pytest.mark.parametrize(("cls", "check", "words"), FAULTS, ids=lambda value: getattr(value, "__name__", ""))
def test_a_fault_is_caught(cls, check, words):
    native = check in ("compiles", "native equals interpreted")
    first = next(one for one in examine(cls, native=native, registry=Registry.discover()) if one.status == "FAILS")
    assert first.check == check
    assert words in first.detail


def test_the_command_and_the_assertion():
    with pytest.raises(AssertionError, match="`unseeded`, seeding"):
        assert_conforms(Unseeded, native=False)
    assert cli("check-plugin", "softmax", "--interpret").out.endswith("1 component, 0 failures\n")
    assert cli("check-plugin", write("broken.py", "1 / 0")).status == 1
    assert cli("check-plugin", "sofmax").status == 2
