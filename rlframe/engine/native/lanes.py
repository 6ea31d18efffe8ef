"""Unchecked vector arithmetic, written out for the processor's wide registers. LLVM would not always find it."""

import contextlib
from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rlframe.engine.native.memory import WORD, distinguish


def is_vector(typ: Any, dtype: Any = types.float64) -> bool:
    return isinstance(typ, types.Array) and (typ.dtype, typ.ndim, typ.layout) == (dtype, 1, "C")


class Lanes:
    """Emits operations on several neighbouring numbers at once."""

    def __init__(self, builder: Any, count: int) -> None:
        self.builder, self.count, self.type = builder, count, ir.VectorType(ir.DoubleType(), count)

    def place(self, array: Any, index: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(array.data, [index]), self.type.as_pointer())

    def load(self, array: Any, index: Any) -> Any:
        return distinguish(self.builder, self.builder.load(self.place(array, index), align=8), "arrays")

    def store(self, array: Any, index: Any, vector: Any) -> None:
        distinguish(self.builder, self.builder.store(vector, self.place(array, index), align=8), "arrays")

    def add_scaled(self, total: Any, factor: Any, vector: Any) -> Any:
        first = self.builder.insert_element(self.type(ir.Undefined), factor, WORD(0))
        spread = self.builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), self.count)([0] * self.count))
        return self.builder.fadd(total, self.builder.fmul(spread, vector))

    @contextlib.contextmanager
    def across(self, size: Any, wider: tuple[int, ...]) -> Iterator[Any]:
        """A loop over the columns that the `wider` lanes before these have left."""
        builder, left = self.builder, size
        for count in wider:
            left = builder.urem(left, WORD(count))
        start, stop = builder.sub(size, left), builder.sub(size, WORD(self.count - 1))
        with cgutils.for_range_slice(builder, start, stop, WORD(self.count)) as (column, _):
            yield column


def arrays(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    return [
        context.make_array(typ)(context, builder, arg) if isinstance(typ, types.Array) else None
        for typ, arg in zip(signature.args, args, strict=True)
    ]


def add_each(target: Any, factor: float, source: Any) -> None:
    for i in range(target.size):
        target[i] += factor * source[i]


@intrinsic  # type: ignore[untyped-decorator]
def add_vector(typing_context: Any, target: Any, factor: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (sums, _, added), counts = arrays(context, builder, signature, args), (8, 1)
        for place, count in enumerate(counts):
            lanes = Lanes(builder, count)
            with lanes.across(sums.nitems, counts[:place]) as i:
                lanes.store(sums, i, lanes.add_scaled(lanes.load(sums, i), args[1], lanes.load(added, i)))
        return context.get_dummy_value()

    def one_by_one(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.compile_internal(builder, add_each, signature, args)

    if not (isinstance(target, types.Array) and target.mutable and (target.dtype, target.ndim) == (types.float64, 1)):
        return None
    return types.none(target, types.float64, source), generate if is_vector(target) and is_vector(
        source
    ) else one_by_one


@intrinsic  # type: ignore[untyped-decorator]
def add_matrix_rows(typing_context: Any, target: Any, rows: Any, levels: Any, indices: Any) -> Any:
    """The sums stay in registers. Adding a row at a time would wait for each row's stores."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (sums, matrix, factors, chosen), counts = arrays(context, builder, signature, args), (20, 4, 3, 2, 1)
        for place, count in enumerate(counts):
            lanes = Lanes(builder, count)
            total = cgutils.alloca_once(builder, lanes.type)
            with lanes.across(sums.nitems, counts[:place]) as column:
                builder.store(lanes.load(sums, column), total)
                with cgutils.for_range(builder, factors.nitems) as loop:
                    row = loop.index if chosen is None else builder.load(builder.gep(chosen.data, [loop.index]))
                    first = builder.mul(row, sums.nitems)
                    # As in Python, a negative index counts from the end.
                    first = builder.add(first, builder.and_(builder.ashr(first, WORD(63)), matrix.nitems))
                    added = lanes.load(matrix, builder.add(first, column))
                    level = builder.load(builder.gep(factors.data, [loop.index]))
                    builder.store(lanes.add_scaled(builder.load(total), level, added), total)
                lanes.store(sums, column, builder.load(total))
        return context.get_dummy_value()

    fits = all(map(is_vector, (target, rows, levels))) and (indices == types.none or is_vector(indices, types.int64))
    return (types.none(target, rows, levels, indices), generate) if fits and target.mutable else None
