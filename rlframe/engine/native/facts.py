"""Words that tailored code may take for granted: lengths, frozen integers, and booleans that it never assigns.

Every read of such a word passes through `FACT`, along with its place in the graph's table of links. Ordinarily that
function hands the word back. Tailoring links another table and another `FACT` over them, and optimises again.
"""

from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils

from rlframe.engine.native.memory import WORD
from rlframe.engine.shapes import Array, Group, Kind, Links, Shape, is_frozen, width

FACT, TABLE = "rlframe_fact", "rlframe_links"
UNKNOWN = -1
# The shape's key and the field, for every assignment that this process has compiled.
assigned: set[tuple[str, str]] = set()


def fact(builder: Any, word: Any, place: Any) -> Any:
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(WORD, [WORD, place.type]), FACT)
    if function.is_declaration:
        function.linkage = "linkonce_odr"
        function.attributes.add("alwaysinline")
        ir.IRBuilder(function.append_basic_block()).ret(function.args[0])
    return builder.call(function, [word, place])


def items_of(kind: Kind, word: int) -> Iterator[tuple[Kind, int]]:
    if isinstance(kind, Group):
        for item in kind.kinds:
            yield from items_of(item, word)
            word += width(item)
    else:
        yield kind, word


def fields_of(shape: Shape, first: int, links: dict[int, int]) -> Iterator[tuple[Shape, str, Kind, int]]:
    """Every field of a graph with its word, counted from the root's first. A tuple's items come one by one."""
    for name, field in shape.fields.items():
        for kind, word in items_of(field, first + shape.offsets[name]):
            yield shape, name, kind, word
            if isinstance(kind, Shape):
                yield from fields_of(kind, first + links[word] // 8, links)


def candidates(root: Shape, links: Links) -> tuple[int, ...]:
    """The words that a call cannot change. Ask once the graph is compiled."""
    words: set[int] = set()
    for shape, name, kind, word in fields_of(root, 0, dict(links)):
        if isinstance(kind, Array):
            words.update(range(word + 2, word + width(kind)))
        elif (shape.key, name) not in assigned and (kind == "bool" or (kind == "int" and is_frozen(shape.cls))):
            words.add(word)
    return tuple(sorted(words))


def span(root: Shape, links: Links) -> range:
    ends = [end for _, _, kind, word in fields_of(root, 0, dict(links)) for end in (word, word + width(kind))]
    return range(min(0, *ends), max(ends))


def table(root: Shape, links: Links, facts: dict[int, int]) -> Any:
    known, words = dict(links) | facts, span(root, links)
    return ir.ArrayType(WORD, len(words))([known.get(word, UNKNOWN) for word in words])


def constant_links(builder: Any, root: Shape, links: Links) -> Any:
    """Told where every part lies, LLVM reaches each field at a fixed distance from one register."""
    variable = cgutils.global_constant(builder.module, TABLE, table(root, links, {}), linkage="weak")
    return builder.bitcast(builder.gep(variable, [WORD(0), WORD(-span(root, links).start)]), cgutils.voidptr_t)


def overriding(root: Shape, links: Links, facts: dict[int, int]) -> Any:
    """A module whose definitions take the place of the ordinary ones."""
    return llvm.parse_assembly(f"""
        @{TABLE} = constant {table(root, links, facts)}
        define i64 @{FACT}(i64 %word, ptr %place) alwaysinline {{
            %known = load i64, ptr %place, !invariant.load !{{}}
            %unknown = icmp eq i64 %known, {UNKNOWN}
            %result = select i1 %unknown, i64 %word, i64 %known
            ret i64 %result
        }}
    """)
