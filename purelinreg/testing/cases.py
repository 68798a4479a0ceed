"""The data sets on which `check_solver` runs a solver. They are the same on every run."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import isqrt
from random import Random

type Rows = list[list[float]]  # each row holds its features, and then its y
type Case = tuple[str, Rows]  # a name, for the failure message, and the data

# A multiple of the usual block sizes; and a prime, which leaves a partial block of any size.
LARGE_ROW_COUNTS = (256, 1031)


def generate_standard_cases(feature_count: int, degree: int) -> Iterator[Case]:
    """Yield cases that any textbook formula passes in floating point, the simplest first."""
    rows, decimals = _build_base_rows(feature_count, degree)
    minimal_rows = rows[: feature_count * degree + 1]
    yield "integers", minimal_rows + sorted(rows[len(minimal_rows) :])
    yield "few points", minimal_rows
    yield "unsorted x", [rows[1], rows[0], *rows[2:]]
    yield "decimals", decimals
    yield "a negative slope", _transform_rows(decimals, y=lambda y: 9 - y)
    yield "negative numbers", _scale_rows(decimals, -1, -1)
    yield "repeated x", [[*rows[0][:-1], 5], *rows, [*rows[0][:-1], 2]]
    yield "repeated points", [*rows, rows[1], rows[1]]
    origin: list[float] = [0] * (feature_count + 1)
    yield "zeros", [*_transform_rows(rows, lambda x: x - 4, lambda y: y - 3), origin]
    yield "means of zero", [*rows, *_scale_rows(rows, -1, -1)]
    yield "a perfect fit", [[*row[:-1], 2 * sum(row[:-1])] for row in rows]
    yield "no correlation", [*rows, *_transform_rows(rows, y=lambda y: 9 - y)]
    yield "constant y", _transform_rows(decimals, y=lambda y: 2.5)
    yield "constant y", _transform_rows(rows, y=lambda y: 0)
    outlier = [*rows[1][:-1], 5000]
    yield "an outlier", [*_build_integer_rows(feature_count, degree, len(rows) + 25), outlier]
    root = partial(_compute_root, degree)
    yield "large values", _scale_rows(decimals, root(1e5), 1e12)
    yield "small values", _scale_rows(minimal_rows, root(3e-7), 1e-12)
    yield "a large slope", _scale_rows(decimals, root(1e-4), 1e9)
    yield "a small slope", _scale_rows(decimals, root(1e4), 1e-12)
    yield "mixed scales", [[root(1e3) * first, *rest] for first, *rest in decimals]
    for row_count in LARGE_ROW_COUNTS:
        many_rows = _build_integer_rows(feature_count, degree, row_count)
        yield "many rows", _scale_rows(many_rows, 0.1, 0.1)


def generate_hard_cases(feature_count: int, degree: int) -> Iterator[Case]:
    """Yield ill-conditioned cases, which need a numerically stable algorithm."""
    rows, decimals = _build_base_rows(feature_count, degree)
    root = partial(_compute_root, degree)
    yield "very small x", _scale_rows(decimals, root(1e-12), 1)
    yield "widely mixed scales", [[root(1e7) * first, *rest] for first, *rest in decimals]
    yield "large integers", _scale_rows(rows, round(root(1e9)), 10**9)
    yield "x far from zero", _transform_rows(decimals, lambda x: x + root(1e8))
    name = "timestamps" if degree == 1 else "x far from zero"
    yield name, _transform_rows(rows, lambda x: x + round(root(1.7e9)))
    yield name, _transform_rows(decimals, lambda x: root(100) * x + root(1.7e12))
    yield "y far from zero", _transform_rows(decimals, y=lambda y: y + 1e12)


def generate_unit_scale_cases(feature_count: int, degree: int) -> Iterator[Case]:
    """Yield well-conditioned cases of order 1, on which gradient descent converges quickly.

    Each step of descent multiplies the error by 1 − rate·λ, for each eigenvalue λ of XᵀX/n. Here
    every λ is between 0.4 and 5, for up to 20 features. So at a rate of 0.01 descent is stable,
    and 5,000 steps reduce the error by a factor of at least e²⁰. With degree 2, λ is between 0.18
    and 21, for up to 3 features.
    """
    rows = _build_unit_scale_rows(feature_count, degree, 4 * feature_count * degree + 8)
    decimals = _transform_rows(rows, lambda x: 0.93 * x + 0.01, lambda y: 0.83 * y + 0.2)
    yield "integers" if degree == 1 else "small numbers", rows
    if degree == 1:  # a polynomial on so few points is ill-conditioned
        yield "few points", rows[: feature_count + 1]
    yield "unsorted x", [rows[1], rows[0], *rows[2:]]
    yield "decimals", decimals
    yield "a negative slope", _transform_rows(decimals, y=lambda y: 1 - y)
    yield "a negative intercept", _transform_rows(decimals, y=lambda y: y - 4)
    yield "repeated x", [*rows, [*rows[0][:-1], 3]]
    yield "repeated points", [*rows, rows[1], rows[1]]
    yield "zeros", [*rows, [0] * (feature_count + 1), [*rows[1][:-1], 0]]
    yield "means of zero", [*rows, *_scale_rows(rows, -1, -1)]
    yield "a perfect fit", [[*row[:-1], 1 + sum(row[:-1]) / 2] for row in rows]
    yield "no correlation", [*rows, *_transform_rows(rows, y=lambda y: 3 - y)]
    yield "constant y", _transform_rows(decimals, y=lambda y: 2.5)
    yield "an outlier", [*_scale_rows(rows, 1, 0.02), [*rows[1][:-1], 9]]
    for row_count in LARGE_ROW_COUNTS:
        # y drifts upward, so that omitting the last rows causes more than a rounding error.
        many_rows = enumerate(_build_unit_scale_rows(feature_count, degree, row_count))
        yield "many rows", [[*x, y + 4 * index / row_count] for index, (*x, y) in many_rows]


def _compute_root(degree: int, magnitude: float) -> float:
    """Return the x, to two digits, whose highest power has `magnitude`.

    With it, a case is about as ill-conditioned for a polynomial as for a line.
    """
    return float(f"{magnitude ** (1 / degree):.2g}")


def _build_base_rows(feature_count: int, degree: int) -> tuple[Rows, Rows]:
    """Return a few rows of integers, and the same rows mapped to decimals."""
    rows = _build_integer_rows(feature_count, degree, 2 * feature_count * degree + 5)
    return rows, _transform_rows(rows, lambda x: 0.37 * x + 0.1, lambda y: 0.83 * y + 0.2)


def _build_integer_rows(feature_count: int, degree: int, row_count: int) -> Rows:
    """Return small integers. For full rank, a point and `degree` steps on each axis come first."""
    random = Random(0).random  # the only method whose sequence is the same in every Python version
    rows: Rows = [[*[1] * feature_count, 3]]
    for k, i in product(range(1, degree + 1), range(feature_count)):
        x = [1 + 3 * k if i == j else 1 for j in range(feature_count)]
        rows.append([*x, 7 + k**3 + 2 * i])
    while len(rows) < row_count:
        x = [int(15 * random()) + 5 for _ in range(feature_count)]
        rows.append([*x, sum(x) + x[0] + int(10 * random())])
    return rows


def _build_unit_scale_rows(feature_count: int, degree: int, row_count: int) -> Rows:
    """Return small numbers around zero. The vertices of a centered simplex come first."""
    random = Random(0).random
    step = isqrt(feature_count) + 1  # keeps the variance of each feature near 1
    rows: Rows = [[*[-1] * feature_count, 0]]
    for i in range(feature_count):
        rows.append([*(step if i == j else 0 for j in range(feature_count)), 4 - i % 3])
    for k, i in product(range(1, degree), range(feature_count)):
        # For full rank, each further power needs another value of each feature.
        rows.append([*(k / degree if i == j else 0 for j in range(feature_count)), 1 + k % 2])
    while len(rows) < row_count:
        x = [int(5 * random()) - 2 for _ in range(feature_count)]
        x[0] += len(rows) % 2  # with a mean of 0, the intercept would not depend on the slope
        rows.append([*x, x[0] + sum(x[1:]) // step + int(4 * random())])
    return rows


def _transform_rows(
    rows: Rows, x: Callable[[float], float] = lambda x: x, y: Callable[[float], float] = lambda y: y
) -> Rows:
    return [[*map(x, row[:-1]), y(row[-1])] for row in rows]


def _scale_rows(rows: Rows, x_factor: float, y_factor: float) -> Rows:
    return _transform_rows(rows, lambda x: x * x_factor, lambda y: y * y_factor)
