"""Teaches Numba the methods of a shape, and compiles an entry point into them."""

import dis
import functools
import inspect
import math
import random
import warnings
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic, overload_attribute, overload_method

from rlframe.engine.faults import NotNative
from rlframe.engine.fingerprint import code_objects, digest, library_version, names_in, own_packages
from rlframe.engine.native.address import ADDRESS
from rlframe.engine.native.callbacks import forwarder
from rlframe.engine.native.facts import constant_links, fields_of
from rlframe.engine.native.parts import numba_type, part_type, part_value
from rlframe.engine.native.pipeline import OPTIONS, OWNER
from rlframe.engine.native.rewriting import rewritten, super_name
from rlframe.engine.native.vectors import LOOPS
from rlframe.engine.shapes import Group, Kind, Links, Shape, members
from rlframe.registry.frames import Frame, class_id

INLINED = {**OPTIONS, "forceinline": True}
CONSTANTS = (bool, int, float, str, tuple, np.ndarray)


def may_recur(thing: Any, callers: tuple[FunctionType, ...]) -> bool:
    """Whether a helper may lead to a recursive call, and so cannot be inlined."""
    function = thing.py_func if isinstance(thing, numba.core.dispatcher.Dispatcher) else thing
    if not isinstance(function, FunctionType):
        return isinstance(thing, ModuleType) and thing not in (math, np)
    named = (function.__globals__.get(name) for name in names_in(function.__code__))
    return (
        function in callers
        or bool(function.__closure__)
        or any(may_recur(other, (*callers, function)) for other in named)
    )


class Copier:
    """Copies functions for one shape, with the plain helpers that they call made compilable too."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.helpers: dict[FunctionType, Any] = {}

    def copy(self, function: FunctionType, owner: type | None) -> FunctionType:
        """`owner` is the class in which a method is written, and None for a helper."""
        code = rewritten(function, owner, self.shape.fields)
        scope = {**function.__globals__, OWNER: class_id(self.shape.cls)}
        if code is not None and function.__closure__:
            scope |= inspect.getclosurevars(function).nonlocals
        closure = function.__closure__ if code is None else None
        code = code or function.__code__
        self.refuse_global_random(code, scope)
        self.refuse_handlers(code, scope)
        copied = FunctionType(code, scope, function.__name__, function.__defaults__, closure)
        copied.__kwdefaults__ = function.__kwdefaults__
        # Symbols are named after this, and cached libraries from different processes must not clash.
        copied.__qualname__ = f"{function.__name__}_{self.shape.key}"
        if owner is None:
            options = OPTIONS if may_recur(function, ()) else INLINED
            self.helpers[function] = numba.njit(no_cpython_wrapper=True, **options)(copied)
        names = names_in(code)
        scope |= {name: self.adapt(scope[name], names) for name in names if name in scope}
        return copied

    def adapt(self, thing: Any, names: tuple[str, ...], within: tuple[ModuleType, ...] = ()) -> Any:
        # A helper that is already jitted is compiled again, with bounds checks.
        function = thing.py_func if isinstance(thing, numba.core.dispatcher.Dispatcher) else thing
        own = own_packages(self.shape.cls)
        if isinstance(function, FunctionType) and library_version(function.__globals__.get("__name__"), own) is None:
            function = LOOPS.get(function, function)
            if function not in self.helpers:
                self.copy(function, None)
            return self.helpers[function]
        if isinstance(thing, ModuleType) and thing not in within and library_version(thing.__name__, own) is None:
            module, used = ModuleType(thing.__name__), vars(thing).keys() & set(names)
            vars(module).update({name: self.adapt(vars(thing)[name], names, (*within, thing)) for name in used})
            return module
        return thing

    def refuse_handlers(self, code: CodeType, scope: dict[str, Any]) -> None:
        """Native code raises in fewer places than Python, so a handler might not run."""
        for inner in code_objects(code):
            line = inner.co_firstlineno
            for step in dis.get_instructions(inner):
                line = (step.positions and step.positions.lineno) or line
                if step.opname == "PUSH_EXC_INFO":
                    raise NotNative(Frame(scope[OWNER], code.co_filename, line), "`try` and `with` have no native form")

    def refuse_global_random(self, code: CodeType, scope: dict[str, Any]) -> None:
        """Numba would draw from a hidden state of its own, which no seed reaches."""
        for inner in code_objects(code):
            thing = None
            for step in dis.get_instructions(inner):
                if step.opname == "LOAD_GLOBAL":
                    thing = scope.get(step.argval)
                elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(thing, ModuleType):
                    thing = vars(thing).get(step.argval)
                else:
                    thing = None
                drawn_from = getattr(thing, "__self__", None)
                if (
                    thing is np.random
                    or thing is random
                    or isinstance(drawn_from, random.Random | np.random.RandomState)
                ):
                    frame = Frame(scope[OWNER], code.co_filename, (step.positions and step.positions.lineno) or 0)
                    raise NotNative(frame, "it uses the global random state; use the `rng` that `setup` is given")


def definitions(cls: type) -> Iterator[tuple[str, type, Any]]:
    """Each name that compiled code may look up on a part, the class that defines it, and the definition."""
    for name, member in members(cls).items():
        owners = [base for base in cls.__mro__ if name in vars(base)]
        yield name, owners[0], member
        for index, caller in enumerate(cls.__mro__):
            if inherited := [base for base in cls.__mro__[index + 1 :] if base in owners]:
                yield super_name(caller, name), inherited[0], vars(inherited[0])[name]


def overload(shape: Shape, name: str, like: Callable[..., Any] | None, make: Callable[[], Any]) -> None:
    """Register a method with the signature of `like`, or else an attribute. It is only made if it is used."""

    def typer(*args: Any, **named: Any) -> Any:
        return make()

    subclass = type(part_type(shape))
    if like is None:
        overload_attribute(subclass, name, strict=False, jit_options=INLINED)(typer)
    else:
        overload_method(subclass, name, strict=False, jit_options=INLINED)(functools.wraps(like)(typer))


def constant(value: object) -> Callable[[Any], object]:
    return lambda self: value


@functools.cache
def register(kind: Kind) -> None:
    if isinstance(kind, Group):
        for item in kind.kinds:
            register(item)
    if not isinstance(kind, Shape):
        return
    for field in kind.fields.values():
        register(field)
    copier, partial = Copier(kind), functools.partial
    for name, owner, member in definitions(kind.cls):
        is_property = isinstance(member, property)
        function = member.fget if is_property else member
        if isinstance(member, CONSTANTS):
            overload(kind, name, None, partial(constant, member))
        elif isinstance(member, staticmethod) and not kind.interpreted:
            overload(kind, name, None, partial(lambda f: constant(copier.adapt(f, ())), member.__func__))
        elif inspect.isfunction(function) and kind.interpreted:
            like = None if is_property else lambda self, *args: None
            overload(kind, name, like, partial(forwarder, kind, name, is_property))
        elif inspect.isfunction(function):
            overload(kind, name, None if is_property else function, partial(copier.copy, function, owner))


def pointer_to(shape: Shape, links: Links) -> Any:
    @intrinsic  # type: ignore[untyped-decorator]
    def cast(typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            block = args[0]
            if links and not any(part.interpreted for part, *_ in fields_of(shape, 0, dict(links))):
                # No array lies in the block, and no Python touches it. LLVM then keeps far more fields in registers.
                builder.function.args[2].add_attribute("noalias")
            return part_value(builder, block, constant_links(builder, shape, links) if links else block)

        return part_type(shape)(ADDRESS), generate

    return cast


def compile_entry(shape: Shape, method: str, kinds: tuple[Kind, ...], links: Links) -> Any:
    """Parts are passed as addresses, so the signature holds none of our types and can be cached."""
    given = (shape, *kinds)
    for kind in given:
        register(kind)
    scope = {
        f"part{i}": pointer_to(kind, () if i else links) for i, kind in enumerate(given) if isinstance(kind, Shape)
    }
    names = [f"arg{i}" for i in range(len(given))]
    receiver, *args = (f"part{i}({name})" if f"part{i}" in scope else name for i, name in enumerate(names))
    # Loading cached code imports its module, which therefore must not be this one.
    scope |= {"__name__": __package__}
    exec(f"def entry({', '.join(names)}): return {receiver}.{method}({', '.join(args)})", scope)
    scope["entry"].__qualname__ = f"{method}_{digest(given, links)}"
    signature = tuple(ADDRESS if isinstance(kind, Shape) else numba_type(kind) for kind in given)
    dispatcher = numba.njit(nogil=True, **OPTIONS)(scope["entry"])
    try:
        with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
            dispatcher.compile(signature)
    except NotNative:
        raise
    except Exception as error:
        code = members(shape.cls)[method].__code__
        frame = Frame(class_id(shape.cls), code.co_filename, code.co_firstlineno)
        raise NotNative(frame, f"`{method}` cannot be called natively with these arguments") from error
    result = dispatcher.overloads[signature]
    for environment in result._find_referenced_environments():
        result.library.codegen.set_env(environment.env_name, environment)
    return result
