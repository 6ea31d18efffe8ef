"""A part as a Numba type: a borrowed pointer to its block, with loads and stores for its fields."""

import functools
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils, errors
from numba.core.typing.templates import AttributeTemplate
from numba.extending import box, infer_getattr, models, register_model
from numba.np.arrayobj import populate_array

from rlframe.engine.native import facts, pcg
from rlframe.engine.native.memory import WORD, a_length, distinguish, invariant
from rlframe.engine.shapes import GENERATORS, SCALARS, Array, Group, Kind, Opaque, Shape, Text, guarded_fields, width

PLAIN = {
    "bool": types.boolean,
    "int": types.int64,
    "float": types.float64,
    "none": types.none,
} | dict.fromkeys(GENERATORS, numba.typeof(np.random.default_rng(0)))


class Part(types.Type):  # type: ignore[misc]
    shape: Shape


class Refusal(errors.TypingError):  # type: ignore[misc]
    """A reason, in rlframe's words, why some code cannot be compiled."""

    def __init__(self, reason: str, loc: Any = None) -> None:
        super().__init__(reason, loc)
        self.reason = reason


class PartModel(models.StructModel):  # type: ignore[misc]
    """`links` is read for the distances to other parts. It is the block itself, or a constant copy that LLVM folds."""

    def __init__(self, manager: Any, part: Part) -> None:
        super().__init__(manager, part, [("block", types.voidptr), ("links", types.voidptr)])


def part_value(builder: Any, block: Any, links: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [block, links])


@functools.cache
def part_type(shape: Shape) -> Part:
    """Each shape has a subclass of its own, because Numba looks methods up by the type's class."""
    subclass = type(shape.cls.__name__, (Part,), {"shape": shape})
    register_model(subclass)(PartModel)
    instance: Part = subclass(f"{shape.cls.__name__}_{shape.key}")
    return instance


def numba_type(kind: Kind) -> Any:
    if isinstance(kind, Shape):
        return part_type(kind)
    if isinstance(kind, Array):
        return types.Array(numba.from_dtype(np.dtype(kind.dtype)), kind.ndim, "C", readonly=not kind.writeable)
    if isinstance(kind, Group):
        return types.BaseTuple.from_types([numba_type(item) for item in kind.kinds])
    if isinstance(kind, Text):
        return types.unicode_type
    assert isinstance(kind, str)
    return PLAIN[kind]


@infer_getattr
class Fields(AttributeTemplate):  # type: ignore[misc]
    key = Part

    def generic_resolve(self, part: Part, name: str) -> Any:
        kind = part.shape.fields.get(name)
        if isinstance(kind, Opaque):
            raise Refusal(f"`{name}` {kind.reason}")
        return None if kind is None else numba_type(kind)


class Block:
    """Emits the code that reads and writes one part."""

    def __init__(self, context: Any, builder: Any, part: Any) -> None:
        self.context, self.builder = context, builder
        self.pointer, self.links = cgutils.unpack_tuple(builder, part, 2)

    def slot(self, offset: int, llvm_type: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(self.pointer, [WORD(8 * offset)]), llvm_type.as_pointer())

    def fixed(self, offset: int, llvm_type: Any = WORD) -> Any:
        return invariant(self.builder, self.slot(offset, llvm_type))

    def link(self, offset: int) -> Any:
        return self.builder.bitcast(self.builder.gep(self.links, [WORD(8 * offset)]), WORD.as_pointer())

    def read(self, shape: Shape, name: str) -> Any:
        kind, offset = shape.fields[name], shape.offsets[name]
        if kind not in SCALARS or name in guarded_fields(shape.cls):
            return self.read_fixed(kind, offset)
        stored = self.builder.load(self.slot(offset, self.context.get_data_type(numba_type(kind))))
        return self.scalar(kind, distinguish(self.builder, stored, f"{shape.key}.{name}"), offset)

    def scalar(self, kind: Kind, stored: Any, offset: int) -> Any:
        if kind != "bool":
            return stored
        word = facts.fact(self.builder, self.builder.zext(stored, WORD), self.link(offset))
        return self.builder.icmp_unsigned("!=", word, WORD(0))

    def read_fixed(self, kind: Kind, offset: int) -> Any:
        context, builder, typ = self.context, self.builder, numba_type(kind)
        if isinstance(kind, Shape):
            distance = invariant(builder, self.link(offset))
            return part_value(builder, builder.gep(self.pointer, [distance]), builder.gep(self.links, [distance]))
        if isinstance(kind, Array):
            return self.read_array(typ, offset)
        if isinstance(kind, Group):
            starts = np.cumsum([offset, *map(width, kind.kinds)]).tolist()
            return context.make_tuple(builder, typ, list(map(self.read_fixed, kind.kinds, starts)))
        if isinstance(kind, Text):
            return context.get_constant_generic(builder, typ, kind.value)
        if kind in GENERATORS:
            return self.read_generator(typ, offset, inline=kind == "pcg64")
        if kind == "none":
            return context.get_dummy_value()
        stored = self.fixed(offset, context.get_data_type(typ))
        return facts.fact(builder, stored, self.link(offset)) if kind == "int" else self.scalar(kind, stored, offset)

    def read_array(self, typ: Any, offset: int) -> Any:
        array = self.context.make_array(typ)(self.context, self.builder)
        itemsize = WORD(self.context.get_abi_sizeof(self.context.get_data_type(typ.dtype)))
        words = range(offset + 2, offset + 2 + typ.ndim)
        extents = [facts.fact(self.builder, a_length(self.builder, self.fixed(at)), self.link(at)) for at in words]
        strides: list[Any] = []
        stride = itemsize
        for extent in reversed(extents):
            strides.insert(0, stride)
            stride = self.builder.mul(stride, extent)
        parent, data = self.fixed(offset, array.parent.type), self.fixed(offset + 1, array.data.type)
        # With no meminfo there is no reference counting: the image keeps the array alive.
        populate_array(array, data=data, shape=extents, strides=strides, itemsize=itemsize, meminfo=None, parent=parent)
        return array._getvalue()

    def read_generator(self, typ: Any, offset: int, inline: bool) -> Any:
        bits = cgutils.create_struct_proxy(types.NumPyRandomBitGeneratorType("bit_gen"))(self.context, self.builder)
        for index, name in enumerate(("state", "fnptr_next_uint64", "fnptr_next_uint32", "fnptr_next_double"), 1):
            setattr(bits, name, self.fixed(offset + index))
        if inline:
            bits.fnptr_next_double = self.builder.ptrtoint(pcg.next_double(self.builder.module), WORD)
        generator = cgutils.create_struct_proxy(typ)(self.context, self.builder)
        generator.bit_generator = bits._getvalue()
        generator.parent = self.fixed(offset, generator.parent.type)
        return generator._getvalue()

    def write(self, shape: Shape, name: str, value: Any, value_type: Any) -> None:
        kind, given = shape.fields.get(name), types.unliteral(value_type)
        if shape.interpreted:
            raise Refusal(f"it sets `{name}` of a part that is interpreted")
        if name in guarded_fields(shape.cls):
            raise Refusal(f"it sets `{name}`, which is frozen or has a validator or converter")
        if kind not in SCALARS:
            raise Refusal(f"it replaces `{name}`; only numbers and booleans can be assigned, and arrays written into")
        held = numba_type(kind)
        widens = given == types.boolean or (isinstance(given, types.Integer) and given != types.uint64)
        if not (given == held or (widens and kind != "bool")):
            raise Refusal(f"it stores {given} in `{name}`, which holds {held}")
        facts.assigned.add((shape.key, name))
        model = self.context.data_model_manager[held]
        data = model.as_data(self.builder, self.context.cast(self.builder, value, value_type, held))
        stored = self.builder.store(data, self.slot(shape.offsets[name], data.type))
        distinguish(self.builder, stored, f"{shape.key}.{name}")


@box(Part)  # type: ignore[untyped-decorator]
def python_object(part: Part, pointer: Any, c: Any) -> Any:
    original = Block(c.context, c.builder, pointer).fixed(0, c.pyapi.pyobj)
    c.pyapi.incref(original)
    return original
