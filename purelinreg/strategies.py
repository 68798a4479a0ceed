"""Hypothesis strategies that generate data sets for property-based testing of regression code.

Every data set has a unique least-squares solution by construction, so none is filtered out. Each
shrinks toward a few rows of small integers, which can be checked by hand.

A strategy generates x and y as read-only lists of floats. The `options` of every strategy are:

    features             x is a list of rows of this length; by default, x is a flat list
    min_rows, max_rows   the bounds on the number of rows
    weights=True         adds a weight from 0.1 to 10 for each row (not for the exact strategies)

Drawing from a strategy raises RegressionError if an option is invalid.
"""

from collections.abc import Callable
from operator import mul
from random import Random
from typing import Any, NamedTuple, NoReturn

try:
    from hypothesis import strategies as st
except ImportError:
    raise ImportError(
        "purelinreg.strategies needs Hypothesis. Install it with: pip install hypothesis"
    ) from None

from .errors import RegressionError
from .inputs.validation import is_integer, validate_flag

__all__ = [
    "Known", "Points", "Weighted", "datasets", "exact_lines", "exact_planes", "extreme_scales",
    "hard_datasets", "large_offsets", "moderate_scales", "nearly_collinear",
]  # fmt: skip

DEFAULT_MAX_ROWS = 20

type Row = list[float]


class Points(NamedTuple):
    """A data set."""

    x: list[Any]
    y: list[float]


class Weighted(NamedTuple):
    """A data set with a weight for each row."""

    x: list[Any]
    y: list[float]
    weights: list[float]


class Known(NamedTuple):
    """A data set that satisfies  y = intercept + Σ coefficient·x  exactly."""

    x: list[Any]
    y: list[float]
    intercept: float
    coefficients: list[float]

    @property
    def slope(self) -> float:
        """The only coefficient. Raises RegressionError if there are several."""
        if len(self.coefficients) > 1:
            raise RegressionError("A plane has no single slope. Use coefficients.")
        return self.coefficients[0]


def datasets(**options: Any) -> st.SearchStrategy[Any]:
    """Return a strategy for data of moderate magnitude, on which any stable solver should pass."""
    return _draw_points(lambda row: row, denominator=100, **options)


def exact_lines(**options: Any) -> st.SearchStrategy[Known]:
    """Return a strategy for points exactly on a line, with its slope and intercept."""
    return exact_planes(features=None, **options)


@st.composite
def exact_planes(draw: st.DrawFn, /, *, features: int | None = 2, **options: Any) -> Known:
    """Return a strategy for points exactly on a plane, with its coefficients and intercept."""
    # Products and sums of small multiples of 1/8 are exact in floating point.
    rows = [row[:-2] for row in draw(_draw_table(8, features, **options))]
    intercept, coefficients = draw(_draw_multiple(8)), [draw(_draw_multiple(8)) for _ in rows[0]]
    y = [intercept + sum(map(mul, coefficients, row, strict=True)) for row in rows]
    return Known(_freeze_x(rows, features), ReadOnlyList(y), intercept, ReadOnlyList(coefficients))


@st.composite
def moderate_scales(draw: st.DrawFn, /, *, features: int | None = None, **options: Any) -> Any:
    """Return a strategy for small or large units, on which any stable solver should pass."""
    # With several features, an SVD loses digits if their scale is far from the constant term's.
    exponents = st.sampled_from([0, -3, 1] if _count_features(features) > 1 else [0, -4, -7, 4])
    x_scale, y_scale = 10.0 ** draw(exponents), 10.0 ** draw(st.integers(-12, 12))
    data = draw(_draw_points(lambda row: [v * x_scale for v in row], features=features, **options))
    return data._replace(y=ReadOnlyList(value * y_scale for value in data.y))


@st.composite
def large_offsets(draw: st.DrawFn, /, **options: Any) -> Any:
    """Return a strategy for features whose mean is far larger than their range, like timestamps."""
    offset = 10.0 ** draw(st.integers(6, 12))
    return draw(_draw_points(lambda row: [value + offset for value in row], **options))


@st.composite
def extreme_scales(draw: st.DrawFn, /, *, features: int | None = None, **options: Any) -> Any:
    """Return a strategy that scales each feature, so far that its square may over- or underflow."""
    scales = [10.0 ** draw(st.integers(-200, 200)) for _ in range(_count_features(features))]

    def scale_features(row: Row) -> Row:
        return list(map(mul, row, scales, strict=True))

    return draw(_draw_points(scale_features, features=features, **options))


@st.composite
def nearly_collinear(draw: st.DrawFn, /, *, features: int = 2, **options: Any) -> Any:
    """Return a strategy for ill-conditioned data with at least two `features`.

    The last feature is the first plus a small perturbation, which is well above rounding error.
    """
    _validate_count(features, "features", 2)
    step = 10.0 ** -draw(st.integers(3, 8))

    def replace_last_feature(row: Row) -> Row:
        return [*row[:-1], row[0] + step * row[-1]]

    return draw(_draw_points(replace_last_feature, features=features, **options))


def hard_datasets(*, features: int | None = None, **options: Any) -> st.SearchStrategy[Any]:
    """Return the union of large_offsets, extreme_scales and, if features > 1, nearly_collinear."""
    choices = [build(features=features, **options) for build in (large_offsets, extreme_scales)]
    if is_integer(features, 2):
        choices.append(nearly_collinear(features=_count_features(features), **options))
    return st.one_of(choices)


class ReadOnlyList(list[Any]):
    """A list that a solver cannot mutate before its result is checked. Copies are plain lists."""

    def _reject_mutation(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError("A solver must not mutate its input. Use a copy, such as sorted(x).")

    append = clear = extend = insert = pop = remove = reverse = sort = _reject_mutation
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _reject_mutation

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


@st.composite
def _draw_points(
    draw: st.DrawFn,
    /,
    transform: Callable[[Row], Row],
    *,
    denominator: int = 1,
    features: int | None = None,
    weights: bool = False,
    **row_limits: Any,
) -> Points | Weighted:
    """Draw a table, and apply `transform` to the features of each row."""
    validate_flag(weights, "weights")
    table = draw(_draw_table(denominator, features, **row_limits))
    x = _freeze_x([transform(row[:-2]) for row in table], features)
    y = ReadOnlyList(row[-2] for row in table)
    if weights:
        return Weighted(x, y, ReadOnlyList(round(10 ** (row[-1] / 100), 2) for row in table))
    return Points(x, y)


@st.composite
def _draw_table(
    draw: st.DrawFn,
    denominator: int,
    features: int | None,
    min_rows: int = 0,
    max_rows: int | None = None,
) -> list[Row]:
    """Draw rows of full rank: one point, a step from it along each axis, and then any others.

    A row holds the features, in multiples of 1/denominator, then y, then 100·log₁₀ of its weight.
    """
    feature_count = _count_features(features)
    _validate_count(min_rows, "min_rows", 0)
    min_count = max(min_rows, feature_count + 1)
    max_count = max(DEFAULT_MAX_ROWS, 2 * min_rows, min_count) if max_rows is None else max_rows
    if not is_integer(max_count, min_count):
        raise RegressionError(
            "max_rows must be an integer that exceeds features and is at least min_rows; got "
            f"features={features}, min_rows={min_rows} and max_rows={max_rows!r:.60}."
        )
    denominators = [denominator] * feature_count + [100, 1]
    any_row = st.tuples(*map(_draw_multiple, denominators)).map(list)
    rows = [draw(any_row)]
    for j in range(feature_count):
        y_and_weight = [draw(_draw_multiple(d)) for d in denominators[feature_count:]]
        row = rows[0][:feature_count] + y_and_weight
        row[j] += draw(st.integers(1, 100)) + abs(row[j]) // 4  # a large step is well conditioned
        rows.append(row)
    rows += draw(st.lists(any_row, max_size=max(0, min(max_count, DEFAULT_MAX_ROWS) - len(rows))))
    rows = draw(st.permutations(rows))

    # Hypothesis limits the draws in one example, so a seeded generator supplies any further rows.
    row_count = max(min_count, len(rows))
    if max_count > DEFAULT_MAX_ROWS:
        row_count = draw(st.integers(row_count, max_count))
    generator = Random(draw(st.integers(0, 9999)) if row_count > len(rows) else 0)
    while len(rows) < row_count:
        rows.append([generator.randint(-100 * d, 100 * d) / d for d in denominators])
    return rows


def _count_features(features: int | None) -> int:
    return 1 if features is None else _validate_count(features, "features", 1)


def _validate_count(count: int, name: str, minimum: int) -> int:
    if not is_integer(count, minimum):
        raise RegressionError(
            f"{name} must be an integer of at least {minimum}; got {count!r:.60}."
        )
    return count


def _draw_multiple(denominator: int) -> st.SearchStrategy[float]:
    """Draw a multiple of 1/denominator from −100 to 100, which shrinks to an integer."""
    numerators = st.integers(-100 * denominator, 100 * denominator)
    return st.integers(-100, 100).map(float) | numerators.map(lambda n: n / denominator)


def _freeze_x(rows: list[Row], features: int | None) -> list[Any]:
    """Return `rows` as a read-only x, which is flat if `features` is None."""
    return ReadOnlyList(row[0] if features is None else ReadOnlyList(row) for row in rows)
