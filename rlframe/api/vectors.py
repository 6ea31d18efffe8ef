"""Vector arithmetic that is fast both native and interpreted, and gives the same bits either way.

The engine compiles loops in place of these, with the same order of operations.
"""

import numpy as np

from rlframe.api.arrays import Floats, Ints, Observation


def copy_into(target: Observation, source: Observation) -> None:
    """target[:] = source, for two vectors of one length that do not overlap. It compiles much faster."""
    if source.size != target.size:
        raise ValueError("the vectors differ in length")
    target[:] = source


def add_scaled(target: Floats, factor: float, source: Floats) -> None:
    """target += factor * source, for two vectors of one length that do not overlap."""
    if source.size != target.size:
        raise ValueError("the vectors differ in length")
    target += factor * source


def add_rows(target: Floats, rows: Floats, levels: Floats, indices: Ints | None) -> None:
    """target += levels[i] * row indices[i], or row i with no indices, for each i in turn.

    `rows` is a flattened matrix whose rows are as long as the target, which it does not overlap.
    """
    matrix = rows.reshape(-1, target.size)
    chosen = np.arange(levels.size) if indices is None else indices
    if chosen.size != levels.size or not np.all((chosen >= -len(matrix)) & (chosen < len(matrix))):
        raise IndexError("there is not a row for each level")
    target[:] = np.add.accumulate(np.vstack([target, levels[:, None] * matrix[chosen]]))[-1]


def dot(left: Floats, right: Floats) -> float:
    """Summed in four lanes, and then the remainder."""
    if left.size != right.size:
        raise ValueError("the vectors differ in length")
    products, whole = left * right, left.size - left.size % 4
    a, b, c, d = np.add.accumulate(products[:whole].reshape(-1, 4))[-1].tolist() if whole else (0.0,) * 4
    total: float = (a + b) + (c + d)
    for product in products[whole:].tolist():
        total += product
    return total
