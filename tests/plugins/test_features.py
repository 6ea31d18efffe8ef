import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import describe, errors, finite_task, make
from rlframe.api import Box, Discrete, Sparse, Task


def box(low, high):
    return Task(observations=Box(low, high), actions=Discrete(2))


LINE, SQUARE = box([0], [1]), box([0, 0], [1, 1])


def coder(text, task):
    features = make(text, task)

    def encode(*obs):
        out, dense = Sparse.of(features.max_active(task)), np.zeros(features.size(task))
        features.encode(np.array(obs, task.observations.blank().dtype), out)
        assert out.indices[: out.n].min(initial=0) >= 0
        out.add_to(dense, 1.0)
        return dense

    return encode


@pytest.mark.parametrize("scale", [1, 1e-9])
def test_the_edges_of_the_range_fall_in_the_end_bins(scale):
    encode = coder("aggregation(4)", box([0], [scale]))
    assert [encode(x * scale).argmax() for x in (-0.1, 0, 0.3, 1, 1.1)] == [0, 0, 1, 3, 3]
    with pytest.raises(ValueError, match="nan in dimension 0"):
        encode(math.nan)


@pytest.mark.parametrize("bounds", ["", ", low = 0, high = 1", ", low = [0.0], high = [1.0]"])
def test_tilings_are_evenly_offset(bounds):
    encode = coder(f"tile_coding(4, tiles = 4{bounds})", LINE)
    assert [encode(0.51) @ encode(0.51 + k / 16) for k in range(5)] == [4, 3, 2, 1, 0]


def test_asymmetric_offsets_are_even_along_every_axis_and_off_the_diagonal():
    shifts = make("tile_coding(10)", box([0] * 4, [1] * 4)).shifts
    assert all(sorted(column) == pytest.approx(np.arange(10) / 10) for column in shifts.T)
    assert len({tuple(column) for column in shifts.T}) == 4


def test_the_books_counts_of_tiles():
    encode = coder("tile_coding(10, tiles = 8)", SQUARE)
    assert (encode(1, 1).size, encode(1, 1).sum()) == (810, 10)
    text = 'tile_coding({4: 12, 3: 3, 2: 2, 1: 3}, tiles = 6, offsets = "random", wrap = [true, true, false, false])'
    dense = coder(text, describe("acrobot()"))(3, -3, 1, 20)
    assert (dense.size, dense.sum(), dense.max()) == (25_028, 48, 1)


@given(st.lists(st.floats(-2, 2), min_size=3, max_size=3), st.sampled_from(["asymmetric", "random", "diagonal"]))
def test_every_tiling_has_exactly_one_tile_of_its_own(point, offsets):
    text = f'tile_coding({{3: 5, 1: 2}}, tiles = [3, 1, 4], wrap = [true, false, false], offsets = "{offsets}")'
    dense = coder(text, box([-1] * 3, [1] * 3))(*point)
    assert (dense.sum(), dense.max()) == (11, 1)


def test_wrapping_stripes_and_subsets():
    circle = coder("tile_coding(8, tiles = 4, wrap = true)", LINE)
    assert circle(0.99) @ circle(0.01) == 7 == circle(0.49) @ circle(0.51)
    assert circle(1.3).tolist() == circle(0.3).tolist()
    for options in ("tiles = [4, 1]", "tiles = 4, dimensions = [0]"):
        stripes = coder(f"tile_coding(4, {options})", SQUARE)
        assert (stripes(0.3, 0) @ stripes(0.3, 1), stripes(0.3, 0) @ stripes(0.6, 0)) == (4, 0)
    slanted = coder("tile_coding(4, tiles = 4, directions = [[1, -1]])", SQUARE)
    assert (slanted(0.11, 0.2) @ slanted(0.71, 0.8), slanted(0, 1) @ slanted(1, 0)) == (4, 0)


def test_hashing_is_consistent_and_spreads_the_tiles():
    encode = coder("tile_coding(1, tiles = 1000, hashing = 64)", box([0] * 6, [1] * 6))
    points = np.random.default_rng(0).random((3200, 6))
    counts = sum(encode(*point) for point in points)
    assert encode(*points[0]).tolist() == encode(*points[0]).tolist()
    assert 25 < counts.min() <= counts.max() < 80


def test_coarse_coding_has_a_size_and_a_shape():
    ellipse, square = (
        coder(f'coarse_coding([1, 1], width = [0.8, 0.2], shape = "{shape}")', SQUARE) for shape in ("ellipse", "box")
    )
    points = [(0.89, 0.5), (0.91, 0.5), (0.5, 0.61), (0.85, 0.58)]
    assert [(ellipse(*point)[0], square(*point)[0]) for point in points] == [(1, 1), (0, 0), (0, 0), (0, 1)]


def test_smooth_bases_are_their_formulas():
    task, x, y = box([0, -2], [10, 2]), 0.3, 0.75
    grid = np.array(list(itertools.product([0, 1, 2], repeat=2)))
    gaussians = np.exp(-(((x, y) - grid / 2) ** 2).sum(axis=1) / (2 * 0.4**2))
    expected = {
        "rbf(3, sigma = 0.4)": gaussians,
        "rbf(3, sigma = 0.4, normalized = true)": gaussians / gaussians.sum(),
        "fourier(2)": np.cos(np.pi * grid @ (x, y)),
        "polynomial(2)": x ** grid[:, 0] * y ** grid[:, 1],
        "inputs(bias = true)": [-0.4, 0.5, 1],
        "inputs(scaled = false)": [3, 1],
    }
    for text, levels in expected.items():
        assert coder(text, task)(3, 1) == pytest.approx(levels), text


def test_kanerva_features_are_within_a_hamming_distance():
    task = box([0] * 12, [1] * 12)
    prototypes, bits = make("kanerva(300, bits = 1, radius = 4)", task).prototypes, np.arange(12) % 3 == 0
    near = (prototypes != bits).sum(axis=1) <= 4
    assert coder("kanerva(300, bits = 1, radius = 4)", task)(*bits).tolist() == near.tolist()
    assert 0.05 < coder("kanerva(3000)", SQUARE)(0.3, 0.3).mean() < 0.2


def test_concatenation_and_conjunction():
    texts = ["fourier(1)", "aggregation(3, dimensions = [1])", "rbf(2)"]
    a, b, c = (coder(text, SQUARE)(0.2, 0.7) for text in texts)
    assert coder(f"concatenation([{', '.join(texts)}])", SQUARE)(0.2, 0.7) == pytest.approx(np.r_[a, b, c])
    assert coder(f"conjunction([{', '.join(texts)}])", SQUARE)(0.2, 0.7) == pytest.approx(np.kron(c, np.kron(b, a)))


def test_finite_states_are_placed_by_their_labels():
    walk = coder("aggregation(10)", describe("random_walk(1000)"))
    assert [walk(code).argmax() for code in (1, 100, 101, 1000)] == [0, 0, 1, 9]
    rows = coder("aggregation([4, 1])", describe("cliff_walking()"))
    assert [rows(code).argmax() for code in range(48)] == [code // 12 for code in range(48)]
    assert coder("aggregation(2)", finite_task(4))(2).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("env", "features", "words"),
    [
        ('gymnasium("CartPole-v1")', "tile_coding()", "unbounded in the dimensions 1, 3"),
        ("cart_pole()", "rbf(low = [-1, -3.4e38, -1, -1], high = 1)", "unbounded in the dimensions 1 "),
        ("cart_pole()", "fourier(low = [0, 0], high = 1)", "one item for each of the 4 inputs, not 2"),
        ("mountain_car()", "kanerva(dimensions = [2])", "some of the inputs 0 to 1"),
        ("mountain_car()", "tile_coding(low = 1, high = 1)", "`high` must be above `low`"),
        ("mountain_car()", "tile_coding({3: 1})", "subsets of 1 to 2 axes"),
        ("mountain_car()", "tile_coding(1e9)", "limit of 100,000 tilings"),
        ("acrobot()", "tile_coding(tiles = 1e6)", "GB of memory"),
        ("acrobot()", "fourier(1000)", "GB of memory"),
        ("mountain_car()", "one_hot()", "a finite set of states"),
    ],
)
def test_features_that_cannot_be_are_refused(env, features, words):
    assert words in errors(f"env = {env}\nsteps = 1\nagent a = sarsa(values = linear({features}))")
