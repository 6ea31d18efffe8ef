"""Tailored code takes lengths and booleans for granted, and must never take one that no longer holds."""

from unittest import mock

import attrs
import numpy as np
import pytest

from helpers import assert_same_numbers, run, run_native
from rlframe.engine import tailoring
from rlframe.engine.native import entries
from rlframe.engine.program import Program
from rlframe.registry.frames import describe_failure
from small_loop import Loop, Part, Twice, place_of


@pytest.fixture
def made(monkeypatch):
    """Tailors at once, into an empty cache, and counts."""
    monkeypatch.setattr(tailoring, "PATIENCE", 0.0)
    monkeypatch.setenv("RLFRAME_CACHE", "cache")
    entries.tailor.cache_clear()
    with mock.patch.object(entries, "remade", wraps=entries.remade) as remade:
        yield remade
    entries.tailor.cache_clear()


@attrs.frozen
class Scale:
    factor: int


@attrs.define
class Summing(Part):
    numbers: np.ndarray
    scale: Scale
    squared: bool = False
    late: bool = False
    index: int = -1

    def work(self, step):
        total = self.numbers[self.index]
        for number in self.numbers:
            total += number * number if self.squared else number
        return total * self.scale.factor + (0.5 if self.late else 0.0)


@attrs.define
class Switching(Twice):
    def work(self, step):
        if step == 7:
            self.left.late = True
        return super().work(step)


def build():
    return Loop(Switching(Summing(np.arange(3.0), Scale(2)), Summing(np.arange(5.0), Scale(-1), squared=True)))


def test_it_follows_what_native_code_or_python_changes(made):
    changes = [
        lambda part: None,
        lambda part: setattr(part, "squared", True),
        lambda part: setattr(part, "numbers", np.arange(100.0)),
        lambda part: setattr(part, "numbers", np.arange(200.0)),
        lambda part: setattr(part, "scale", Scale(3)),
    ]
    native, plain, program = build(), build(), Program()
    for change in changes:
        for loop, runner in ((native, program), (plain, Program(native=False))):
            change(loop.part.left)
            runner.advance(loop, 10)
        assert native.total == plain.total
    # The two long arrays share their code.
    assert (made.call_count, program.notes) == (4, [])


def test_it_is_loaded_from_the_cache_and_still_says_where_an_index_is_wrong(made):
    Program().advance(build(), 1)
    entries.tailor.cache_clear()
    loop = build()
    loop.part.right.index = 5
    with pytest.raises(IndexError) as caught:
        Program().advance(loop, 1)
    assert place_of(Summing, "self.index") in describe_failure(caught.value, [Summing])
    assert made.call_count == 1


def test_a_short_run_does_not_wait_for_it(made, monkeypatch):
    monkeypatch.setattr(tailoring, "PATIENCE", 4.0)
    with mock.patch.object(tailoring.time, "monotonic", return_value=0.0):
        Program().advance(build(), 1)
    assert made.call_count == 0


def test_a_spec_gives_the_interpreted_numbers(made):
    spec = "env = cliff_walking()\nepisodes = 20\nruns = 2\nagent q = q_learning()"
    assert_same_numbers(run_native(spec), run(spec))
    assert made.call_count == 1
