"""Optimises a graph's methods once, together. Numba would optimise each again inside every caller, and emit it too."""

import time
from types import SimpleNamespace
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core.codegen import JITCodeLibrary

from rlframe.engine.native.facts import FACT, TABLE

# Past so many instructions, with its callees', a call costs little beside the work, and a copy in every caller costs
# seconds of compiling. LLVM still inlines such a method if it has only one caller.
LARGE = 8000
inlined_sizes: dict[str, int] = {}

# By default LLVM gives up after 100 uses, and assumes that the block's address has leaked.
llvm.set_option("rlframe", "-capture-tracking-max-uses-to-explore=100000")


def inlined_size(function: Any) -> int:
    return sum(
        inlined_sizes.get(getattr(step.callee, "name", ""), 1) if isinstance(step, ir.CallInstr) else 1
        for block in function.blocks
        for step in block.instructions
    )


class Fragment(JITCodeLibrary):  # type: ignore[misc]
    """The plain IR of a method, which is optimised only as a part of a `Whole`."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.blocks and "alwaysinline" in function.attributes and function.name != FACT:
                if (size := inlined_size(function)) > LARGE:
                    function.attributes.discard("alwaysinline")
                inlined_sizes[function.name] = 1 if size > LARGE else size
        super().add_ir_module(module)

    def add_llvm_module(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        """Its environment has no address until a `Whole` holds it."""
        return SimpleNamespace(set_env=lambda name, env: None)


class Whole(JITCodeLibrary):  # type: ignore[misc]
    """`source` is its bitcode before optimising, which took `seconds`."""

    def finalize(self) -> None:
        # The linker takes only what is already called, so callers go first.
        callees_first: dict[Any, None] = {}

        def visit(library: Any) -> None:
            if library not in callees_first:
                for inner in library._linking_libraries if library is self or isinstance(library, Fragment) else ():
                    visit(inner)
                callees_first[library] = None

        visit(self)
        self._linking_libraries = [library for library in reversed(callees_first) if library is not self]
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.name in inlined_sizes and not function.is_declaration:
                function.linkage = "internal"
        self.source, started = self._final_module.as_bitcode(), time.monotonic()
        # Numba's two rounds, with the second at level 3, take up to twice as long and give no faster loops.
        optimise(self, 2)
        self.seconds = time.monotonic() - started


class Tailored(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        # Only when one round has folded the facts can the next keep fields in registers.
        optimise(self, 2, 2)


def optimise(library: Any, *levels: int) -> None:
    module = library._final_module
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name in (FACT, TABLE):
            symbol.linkage = "internal"
    for level in levels:
        passes, builder = library.codegen._module_pass_manager(opt=level)
        passes.run(module, builder)


def library_for(state: Any) -> Any:
    library = (Fragment if state.flags.forceinline else Whole)(state.targetctx.codegen(), state.func_id.func_qualname)
    library.enable_object_caching()
    return library
