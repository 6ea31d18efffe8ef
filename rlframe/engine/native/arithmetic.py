"""Python's `math` and `int`, where Numba's differ: they return NaN, infinity or any number in place of raising."""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload_method

from rlframe.engine.faults import Inexact

DOUBLE = ir.DoubleType()
OVERFLOWING = (math.exp, math.expm1, math.sinh, math.cosh, math.pow, math.gamma, math.lgamma)
RESTRICTED = (math.log, math.log2, math.log10, math.log1p, math.sqrt, math.asin, math.acos, math.acosh, math.atanh)
WHOLE = (int, round, math.floor, math.ceil, math.trunc)


def may_fail(function: object, signature: Any) -> bool:
    if any(function is known for known in WHOLE):
        return tuple(signature.args) == (types.float64,) and signature.return_type == types.int64
    return any(function is known for known in OVERFLOWING + RESTRICTED) and signature.return_type == types.float64


def below(builder: Any, value: Any, limit: float) -> Any:
    """|value| < limit, which is false for NaN."""
    size = builder.call(builder.module.declare_intrinsic("llvm.fabs", [DOUBLE]), [value])
    return builder.fcmp_ordered("<", size, DOUBLE(limit))


def raise_if(context: Any, builder: Any, condition: Any, error: type, message: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, error, (message,))


def check_whole(context: Any, builder: Any, value: Any) -> None:
    with cgutils.if_unlikely(builder, builder.not_(below(builder, value, 2.0**63))):
        raise_if(context, builder, below(builder, value, math.inf), Inexact, "an integer outgrows 64 bits")
        is_nan = builder.fcmp_unordered("uno", value, value)
        raise_if(context, builder, is_nan, ValueError, "cannot convert float NaN to integer")
        context.call_conv.return_user_exc(builder, OverflowError, ("cannot convert float infinity to integer",))


def check_math(context: Any, builder: Any, function: object, inputs: list[Any], output: Any) -> None:
    with cgutils.if_unlikely(builder, builder.not_(below(builder, output, math.inf))):
        first, last = inputs[0], inputs[-1]
        is_new_nan = builder.and_(
            builder.fcmp_unordered("uno", output, output), builder.fcmp_ordered("ord", first, last)
        )
        raise_if(context, builder, is_new_nan, ValueError, "math domain error")
        finite = builder.and_(below(builder, first, math.inf), below(builder, last, math.inf))
        if function in OVERFLOWING:
            overflowed = builder.and_(finite, builder.fcmp_ordered("!=", first, DOUBLE(0.0)))
            raise_if(context, builder, overflowed, OverflowError, "math range error")
        raise_if(context, builder, finite, ValueError, "math domain error")


@intrinsic  # type: ignore[untyped-decorator]
def set_bits(typing_context: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@overload_method(types.Integer, "bit_count", strict=False, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
def bit_count(number: Any) -> Any:
    return None if number == types.uint64 else lambda number: set_bits(abs(number))
