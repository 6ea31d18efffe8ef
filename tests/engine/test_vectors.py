import attrs
import numpy as np
import pytest

from rlframe.api import Clock, Floats, Ints, add_rows, add_scaled, copy_into, dot
from rlframe.engine.program import Program


@attrs.define
class Sums:
    matrix: Floats
    levels: Floats
    indices: Ints
    out: Floats
    clock: Clock = attrs.Factory(Clock)
    product: float = 0.0
    bits: int = 0

    def advance(self, steps: int) -> bool:
        add_rows(self.out[0], self.matrix.reshape(-1), self.levels, self.indices)
        add_rows(self.out[1], self.matrix.reshape(-1), self.levels, None)
        add_scaled(self.out[2], 0.3, self.matrix[0])
        add_scaled(self.out[3, ::-1], 0.3, self.matrix[0])
        copy_into(self.out[4], self.matrix[self.indices[0]])
        self.product, self.bits = dot(self.matrix[0], self.matrix[1]), (-steps).bit_count()
        add_scaled(self.out[2, :0], 0.3, self.matrix[0, :0])
        self.product += dot(self.matrix[0, :0], self.matrix[1, :0])
        return True


def summed(width, native, indices=(4, 0, -2)):
    rng, program = np.random.default_rng(width), Program(native=native)
    sums = Sums(rng.normal(size=(5, width)), rng.normal(size=3), np.array(indices), np.ones((5, width)))
    program.advance(sums, width)
    assert program.notes == []
    return sums


def test_vector_arithmetic_has_the_same_bits_both_ways():
    for width in range(1, 50):
        native, python = summed(width, True), summed(width, False)
        m, levels = python.matrix, python.levels
        assert (native.out.tolist(), native.product, native.bits) == (python.out.tolist(), python.product, python.bits)
        assert native.out[2].tolist() == (1 + 0.3 * m[0]).tolist()
        wanted = [levels @ m[[4, 0, 3]], levels @ m[:3], 0.3 * m[0], 0.3 * m[0, ::-1], m[4] - 1]
        assert (native.out - 1, native.product) == (pytest.approx(np.array(wanted)), pytest.approx(m[0] @ m[1]))


@pytest.mark.parametrize("native", [True, False])
def test_a_row_that_is_not_there_is_refused(native):
    for indices in ((0, 5, 0), (0, -6, 0), (0, 1)):
        with pytest.raises(IndexError, match="not a row for each level"):
            summed(7, native, indices)
