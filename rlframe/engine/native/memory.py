"""What LLVM is told about memory, so that it can keep fields in registers."""

from typing import Any

from llvmlite import ir

WORD = ir.IntType(64)


def invariant(builder: Any, pointer: Any) -> Any:
    """Load a word that never changes during a call."""
    word = builder.load(pointer)
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


def distinguish(builder: Any, access: Any, region: str) -> Any:
    """Loads and stores in different regions never overlap."""
    node = builder.module.add_metadata
    tag = node([region, node(["rlframe"]), WORD(0)])
    access.set_metadata("tbaa", node([tag, tag, WORD(0)]))
    return access


def a_length(builder: Any, word: Any) -> Any:
    """A loaded word is not negative, so a loop up to it needs no bounds checks."""
    word.set_metadata("range", builder.module.add_metadata([WORD(0), WORD(2**56)]))
    return word
