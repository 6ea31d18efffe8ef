"""Advances a loop with as many of its parts native as can be."""

from collections.abc import Iterator
from typing import Any, Protocol

import attrs
import numpy as np

from rlframe.api import Clock
from rlframe.engine.faults import Inexact, NotNative
from rlframe.engine.image import Image
from rlframe.engine.mixing import Bridge, Entry, call_native, views
from rlframe.engine.packing import Advance, specialised
from rlframe.engine.shapes import Kind, Opaque, Shape
from rlframe.engine.tailoring import ADVANCE
from rlframe.registry.frames import Frame, class_id, display_name, frames_of


class Loop(Protocol):
    @property
    def clock(self) -> Clock: ...

    def advance(self, steps: int, /) -> bool: ...


class StartAgain(Exception):
    """Native code stopped in the middle of a step. The part at fault is interpreted from now on."""


def parts_of(thing: object, seen: dict[int, object] | None = None) -> Iterator[Any]:
    """Every attrs object in a graph, once."""
    seen = {} if seen is None else seen
    if isinstance(thing, tuple):
        for item in thing:
            yield from parts_of(item, seen)
    elif attrs.has(cls := type(thing)) and id(thing) not in seen:
        seen[id(thing)] = thing
        yield thing
        for field in attrs.fields(cls):
            yield from parts_of(getattr(thing, field.name, None), seen)


def classes_of(loop: object) -> dict[str, type]:
    return {class_id(type(part)): type(part) for part in parts_of(loop)}


@attrs.define
class Program:
    """How one graph runs. `interpreted` maps the id of each class that cannot be native to a line for the user."""

    native: bool = True
    interpreted: dict[str, str] = attrs.Factory(dict)
    remarks: list[str] = attrs.Factory(list)
    entries: dict[tuple[Shape, str, tuple[Kind, ...]], Entry | None] = attrs.field(factory=dict, init=False)
    shortcut: Advance | None = attrs.field(default=None, init=False)
    layouts: int = attrs.field(default=0, init=False)

    def __contains__(self, cls: object) -> bool:
        return bool(self.interpreted) and isinstance(cls, type) and class_id(cls) in self.interpreted

    @property
    def needs_python(self) -> bool:
        return not self.native or bool(self.interpreted)

    @property
    def notes(self) -> list[str]:
        return [*filter(None, self.interpreted.values()), *self.remarks]

    def copy(self) -> "Program":
        return Program(self.native, dict(self.interpreted), list(self.remarks))

    def interpret(self, cls: type, frame: Frame, reason: str) -> None:
        self.interpreted[class_id(cls)] = f"`{display_name(cls)}` runs interpreted: {frame}: {reason}"

    def advance(self, loop: Loop, steps: int) -> bool:
        """Before and after, the loop is plain Python objects. Raises `StartAgain`."""
        try:
            if self.shortcut and not self.interpreted and (done := self.shortcut(loop, steps)) is not None:
                return done
            # Overflow is for the learner to notice, as it is in native code.
            with np.errstate(all="ignore"):
                return self.advance_natively(loop, steps) if self.native else loop.advance(steps)
        except Inexact as error:
            classes = classes_of(loop)
            frame = frames_of(error, classes)[0]
            self.interpret(classes[frame.owner], frame, str(error))
            raise StartAgain from error

    def advance_natively(self, loop: Loop, steps: int) -> bool:
        image, root = self.lower(loop)
        try:
            if root and not self.interpreted:
                # Writing a shortcut takes as long as ten layouts.
                self.layouts += 1
                if self.layouts % 10 == 0:
                    self.shortcut = specialised(image, loop, root)
                return bool(call_native(root, image.address(loop), steps))
            with views(image, self.find_entry):
                return bool(call_native(root, image.address(loop), steps) if root else loop.advance(steps))
        finally:
            image.write_back()

    def lower(self, loop: Loop) -> tuple[Image, Entry | None]:
        from rlframe.engine.native.entries import entry, tailor

        while True:
            image = Image(loop, self, Bridge)
            try:
                if not self.interpreted:
                    return image, tailor(image.shape, image.links)
                return image, None if image.shape.interpreted else entry(image.shape, *ADVANCE, image.links)
            except NotNative as refusal:
                self.interpret(classes_of(loop)[refusal.frame.owner], refusal.frame, refusal.reason)

    def find_entry(self, shape: Shape, method: str, kinds: tuple[Kind, ...]) -> Entry | None:
        """For a call from an interpreted part, which cannot be foreseen. None if it has to be interpreted too."""
        try:
            return self.entries[shape, method, kinds]
        except KeyError:
            from rlframe.engine.native.entries import entry

            found = None
            try:
                if not any(isinstance(kind, Opaque) for kind in kinds):
                    found = entry(shape, method, kinds)
            except NotNative as refusal:
                name = display_name(shape.cls)
                self.remarks.append(f"`{method}` of `{name}` runs interpreted: {refusal.frame}: {refusal.reason}")
            self.entries[shape, method, kinds] = found
            return found
