"""The native forms of `rlframe.api.vectors`."""

from typing import Any

from rlframe.api import Floats, Ints, Observation, vectors
from rlframe.engine.native.lanes import add_matrix_rows, add_vector


def copy_into(target: Observation, source: Observation) -> None:
    if source.size != target.size:
        raise ValueError("the vectors differ in length")
    for i in range(target.size):
        target[i] = source[i]


def add_scaled(target: Floats, factor: float, source: Floats) -> None:
    if source.size != target.size:
        raise ValueError("the vectors differ in length")
    add_vector(target, factor, source)


def has_rows(rows: int, levels: int, indices: Ints | None) -> bool:
    if indices is None:
        return levels <= rows
    inside = indices.size == levels
    for index in indices:
        inside &= -rows <= index < rows
    return inside


def add_rows(target: Floats, rows: Floats, levels: Floats, indices: Ints | None) -> None:
    if rows.size % target.size:
        raise ValueError("the rows are not as long as the target")
    if not has_rows(rows.size // target.size, levels.size, indices):
        raise IndexError("there is not a row for each level")
    add_matrix_rows(target, rows, levels, indices)


def dot(left: Floats, right: Floats) -> float:
    if left.size != right.size:
        raise ValueError("the vectors differ in length")
    a, b, c, d, whole = 0.0, 0.0, 0.0, 0.0, left.size - left.size % 4
    for i in range(0, whole, 4):
        a += left[i] * right[i]
        b += left[i + 1] * right[i + 1]
        c += left[i + 2] * right[i + 2]
        d += left[i + 3] * right[i + 3]
    total = (a + b) + (c + d)
    for i in range(whole, left.size):
        total += left[i] * right[i]
    return total


LOOPS: dict[object, Any] = {getattr(vectors, loop.__name__): loop for loop in (add_rows, add_scaled, copy_into, dot)}
