"""A block's address, which Python passes as an integer and LLVM sees as a pointer. Cached code refers to it."""

from typing import Any

from numba import types
from numba.core.datamodel import models, register_default
from numba.core.pythonapi import NativeValue, unbox


class Address(types.Opaque):  # type: ignore[misc]
    pass


ADDRESS = Address("address")
register_default(Address)(models.OpaqueModel)


@unbox(Address)  # type: ignore[untyped-decorator]
def pointer(typ: Address, number: Any, c: Any) -> Any:
    return NativeValue(c.pyapi.long_as_voidptr(number), is_error=c.pyapi.c_api_error())
