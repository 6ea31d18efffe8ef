"""Native entry points: from memory, else from the cache, else from the compiler."""

import copy
import functools
import pickle
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from rlframe.engine import cache
from rlframe.engine.fingerprint import digest
from rlframe.engine.mixing import Entry
from rlframe.engine.native import facts
from rlframe.engine.native.linking import Tailored
from rlframe.engine.shapes import Kind, Links, Shape
from rlframe.engine.tailoring import ADVANCE, Facts, Tailor


class Pattern(NamedTuple):
    """What tailoring needs: the bitcode before optimising, the words that may be facts, and the time to optimise."""

    source: bytes
    words: tuple[int, ...]
    seconds: float


class Compiled(NamedTuple):
    result: Any
    pattern: Pattern | None = None


loaded: dict[tuple[Shape, str, tuple[Kind, ...], Links], Compiled] = {}


def compiled(shape: Shape, method: str, kinds: tuple[Kind, ...], links: Links) -> Compiled:
    signature = shape, method, kinds, links
    if signature not in loaded:
        with global_compiler_lock:
            if signature not in loaded:
                loaded[signature] = load(repr(signature)) or build(*signature)
    return loaded[signature]


def entry(shape: Shape, method: str, kinds: tuple[Kind, ...], links: Links = ()) -> Entry:
    """A method as a function of the part's address and its arguments. It releases the GIL. Raises `NotNative`."""
    function: Entry = compiled(shape, method, kinds, links).result.entry_point
    return function


@functools.cache
def tailor(shape: Shape, links: Links) -> Entry:
    """The `advance` of a graph in which every part is native, so that no Python can change a fact during a call."""
    general, pattern = compiled(shape, *ADVANCE, links)
    if pattern is None:
        return entry(shape, *ADVANCE, links)

    def key(known: Facts) -> str:
        return digest(shape, links, known)

    def find(known: Facts) -> Any:
        found = load(key(known))
        return found and found.result.entry_point

    def make(known: Facts) -> Any:
        with global_compiler_lock:
            module = llvm.parse_bitcode(pattern.source)
            module.link_in(facts.overriding(shape, links, dict(known)))
            result = remade(general, module, key(known))
            store(key(known), Compiled(result))
        return result.entry_point

    return Tailor(general.entry_point, pattern.words, pattern.seconds, find, make)


def remade(general: Any, module: Any, mark: str) -> Any:
    """Like `general`, from another module. Its two public symbols get names of their own."""
    old, new = general.fndesc, copy.copy(general.fndesc)
    new.mangled_name += mark
    module.get_function(old.mangled_name).name = new.mangled_name
    module.get_function(old.llvm_cpython_wrapper_name).name = new.llvm_cpython_wrapper_name
    library = Tailored(general.codegen, mark)
    library.enable_object_caching()
    library._final_module.link_in(module)
    library.finalize()
    function = general.target_context.get_executable(library, new, general.environment)
    return general._replace(library=library, fndesc=new, entry_point=function)


def load(key: str) -> Compiled | None:
    if (stored := cache.read(key)) is None:
        return None
    with global_compiler_lock:
        # Numba's own loader first imports every typing rule, which takes most of a second and is not needed here.
        context = cpu_target.target_context
        rtsys.initialize(context)
        reduced, pattern = pickle.loads(stored)
        return Compiled(CompileResult._rebuild(context, *reduced), pattern)


def store(key: str, made: Compiled) -> None:
    cache.write(key, serialize.dumps((made.result._reduce(), made.pattern)))


def build(shape: Shape, method: str, kinds: tuple[Kind, ...], links: Links) -> Compiled:
    from rlframe.engine.native.compiler import compile_entry

    result = compile_entry(shape, method, kinds, links)
    library = result.library
    # Recursive calls go through addresses that hold for this process only.
    recursive = any(".numba.unresolved" in variable.name for variable in library._final_module.global_variables)
    if recursive or library.has_dynamic_globals:
        return Compiled(result)
    words = facts.candidates(shape, links) if links else ()
    made = Compiled(result, Pattern(library.source, words, library.seconds) if words else None)
    store(repr((shape, method, kinds, links)), made)
    return made
