"""Decides how a new graph runs: compiles it, then steps it beside its interpreted twin."""

import contextlib
import inspect
import json
import math
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from rlframe.engine.image import Image, follows_a_contract
from rlframe.engine.mixing import Bridge
from rlframe.engine.program import Loop, Program, StartAgain, classes_of, parts_of
from rlframe.registry.frames import Frame, class_id, display_name, frames_of

STEPS = 200
SECONDS = 2.0
ROUND_OFF = 1e-9
SIMPLE = (int, float, np.int64, np.float64)


@attrs.frozen
class Difference:
    what: str
    cls: type | None = None
    frame: Frame | None = None


def agree(left: Any, right: Any, tolerance: float) -> bool:
    if left is right or (type(left) is type(right) and type(left) in SIMPLE and left == right):
        return True
    if isinstance(left, np.random.Generator):
        return str(left.bit_generator.state) == str(right.bit_generator.state)
    if (
        not isinstance(left, int | float | np.number | np.bool_ | np.ndarray)
        or np.asarray(left).dtype.kind not in "biuf"
    ):
        return True
    if np.shape(left) != np.shape(right) or np.asarray(right).dtype.kind not in "biuf":
        return False
    if np.array_equal(left, right) or np.array_equal(left, right, equal_nan=True):
        return True
    is_float = np.asarray(left).dtype.kind == "f"
    return is_float and bool(tolerance) and np.allclose(left, right, tolerance, tolerance * 1e-3, equal_nan=True)


def compare(subject: Loop, twin: Loop, program: Program) -> Difference | None:
    """The innermost field that differs. Round-off is copied into the twin, so that it cannot grow or flip a tie."""
    pairs = list(zip(parts_of(subject), parts_of(twin), strict=False))
    for part, other in reversed(pairs):
        for field in attrs.fields(type(part)):
            left, right = getattr(part, field.name, None), getattr(other, field.name, None)
            if agree(left, right, 0.0):
                continue
            where = f"`{field.name}` of `{display_name(type(part))}`"
            if not agree(left, right, ROUND_OFF):
                return Difference(f"compiled, it gives {where} another value", type(part))
            if not program.remarks:
                program.remarks.append(f"native and interpreted runs differ in the last digits of {where}")
            if isinstance(right, np.ndarray):
                right[...] = left
            else:
                object.__setattr__(other, field.name, left)
    return None


def attempt(program: Program, loop: Loop, seed: int, step: Callable[[Program, Loop, int], bool]) -> bool | Exception:
    try:
        return step(program, loop, seed)
    except StartAgain:
        raise
    except Exception as error:
        return error


class TimeIsUp(BaseException):
    pass


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """One step may hold a whole evaluation or a deep search, which would take hours in Python."""
    deadline, before = time.monotonic() + seconds, sys.getprofile()

    def watch(frame: object, event: str, argument: object) -> None:
        if event == "call" and time.monotonic() > deadline:
            raise TimeIsUp

    sys.setprofile(watch if before is None else before)
    try:
        yield
    finally:
        sys.setprofile(before)


@attrs.define
class Trial:
    """`build` makes a loop at its start, always the same. `step` advances one by a step, given the step's number.

    A run may end before the trial would. The verdict then holds only for runs of the same `length`.
    """

    build: Callable[[], Loop]
    step: Callable[[Program, Loop, int], bool]
    length: str = ""
    complete: bool = True

    def run(self, program: Program) -> Difference | None:
        while True:
            try:
                return self.lockstep(program)
            except StartAgain:
                continue

    def lockstep(self, program: Program) -> Difference | None:
        subject, twin, spent = self.build(), self.build(), 0.0
        for number in range(STEPS):
            found = attempt(program, subject, number, self.step)
            # Only the twin is timed, as the subject may have been compiling.
            started = time.monotonic()
            try:
                with time_limit(2 * SECONDS):
                    expected = attempt(Program(native=False), twin, number, self.step)
            except TimeIsUp:
                break
            if isinstance(expected, Exception) and not isinstance(found, Exception):
                classes = classes_of(twin)
                frame = frames_of(expected, classes)[0]
                return Difference(f"compiled, it misses {type(expected).__name__}", classes[frame.owner], frame)
            if isinstance(found, Exception):
                # If both raise, it is for the real run to report.
                self.complete = not isinstance(expected, Exception)
                raised = f"compiled, it raises {type(found).__name__}: {found}"
                return None if isinstance(expected, Exception) else Difference(raised)
            if difference := compare(subject, twin, program):
                return difference
            spent += time.monotonic() - started
            self.complete = not found
            if found or spent > SECONDS:
                break
        return None

    def settle(self) -> Program:
        classes = classes_of(self.build())
        program = Program(interpreted={name: "" for name, cls in classes.items() if not getattr(cls, "native", True)})
        difference = self.run(program)
        # If two interpreted runs differ too, the comparison says nothing about native code.
        if difference is None or self.run(Program(native=False)):
            return program
        suspects = [cls for cls in reversed(classes.values()) if cls not in program]
        # Nothing but its own methods is likely to change a helper's field, unlike the weights of an approximator.
        likeliest = difference.cls if difference.frame or not follows_a_contract(difference.cls) else None
        suspects.sort(key=lambda cls: (cls is not likeliest, -last_edited(cls)))
        for cls in suspects:
            candidate = program.copy()
            candidate.interpret(cls, difference.frame or definition_of(cls), difference.what)
            if self.run(candidate) is None:
                return candidate
        return Program(native=False, remarks=[f"this agent runs interpreted: {difference.what}"])


def definition_of(cls: type) -> Frame:
    try:
        return Frame(class_id(cls), inspect.getfile(cls), inspect.getsourcelines(cls)[1])
    except (OSError, TypeError):
        return Frame(class_id(cls), cls.__module__, 0)


def last_edited(cls: type) -> float:
    """Each suspect costs a compilation, and the newest code is the likeliest to be at fault."""
    if cls.__module__.startswith("rlframe."):
        return 0.0
    path = Path(definition_of(cls).file)
    return path.stat().st_mtime if path.is_file() else math.inf


def program_for(trial: Trial) -> Program:
    """The verdict is cached beside the code, so a graph is tried once."""
    from rlframe.engine import cache

    general = f"verdict {Image(trial.build(), (), Bridge).shape.key}"
    keys = general, f"{general} {trial.length}"
    for key in keys:
        if key not in verdicts and (stored := cache.read(key)):
            verdicts[key] = Program(*json.loads(stored))
        if key in verdicts:
            return verdicts[key].copy()
    program = trial.settle()
    key = keys[not trial.complete]
    verdicts[key] = program
    cache.write(key, json.dumps([program.native, program.interpreted, program.remarks]).encode())
    return program.copy()


verdicts: dict[str, Program] = {}
