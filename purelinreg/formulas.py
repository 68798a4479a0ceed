"""Simple linear regression, by the two formulas that every textbook gives. Read this file first.

The problem
-----------
We have n points (x, y), and seek the line  y = m·x + c  that passes closest to them.
At each point, the *residual* is the observed value minus the fitted value:

    e = y − (m·x + c)

Positive and negative residuals must not cancel, so we square them before adding them. The result
is the *residual sum of squares*, which later files call RSS:

    S(m, c) = Σe² = Σ(y − m·x − c)²            (Σ means "sum over all the points")

The *least-squares line* minimizes S. The *partial derivative* ∂S/∂c is the rate at which S changes
as c alone changes, and likewise ∂S/∂m. S is a quadratic that is never negative, so its minimum
lies where both are zero:

    ∂S/∂c = −2·Σe   = 0     so    Σy  = m·Σx  + n·c        (1)
    ∂S/∂m = −2·Σx·e = 0     so    Σxy = m·Σx² + c·Σx       (2)

These are the *normal equations*. In words: (1) the residuals sum to zero, and (2) they are
uncorrelated with x. Each formula below solves the pair in its own way.

One example throughout
----------------------
     x    y  |  xy   x²  |  x − x̄   y − ȳ   (x − x̄)(y − ȳ)   (x − x̄)²
     1    2  |   2    1  |    −2     −2.4          4.8            4
     2    4  |   8    4  |    −1     −0.4          0.4            1
     3    5  |  15    9  |     0      0.6          0              0
     4    4  |  16   16  |     1     −0.4         −0.4            1
     5    7  |  35   25  |     2      2.6          5.2            4
  Σ 15   22  |  76   55  |     0      0           10             10

x̄ = 15/5 = 3 and ȳ = 22/5 = 4.4 are the means. Later files also use Σy² = 110 and
Σ(y − ȳ)² = 13.2.

In the code, x and y are columns: `x - x_bar` subtracts from every value, `total(x)` is Σx, and
`dot(x, y)` is the *dot product* Σxy. The arithmetic is in fractions, so nothing is rounded and the
two formulas agree exactly.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from operator import add
from statistics import mean
from typing import Any, NamedTuple

from .coercion import is_sequence, to_column_pair, to_rational_column, validate_equal_indexes
from .errors import NoUniqueAnswerError
from .exact import RationalColumn, dot, to_float


def sum_formula(x: Iterable[Any], y: Iterable[Any], *, number: type = Fraction) -> Line:
    """Return the least-squares line through the points (x, y), from n and four sums.

    Multiply (2) by n and (1) by Σx, and subtract. The terms in c cancel:

        nΣxy − ΣxΣy = m·(nΣx² − (Σx)²)

    That gives m, and then (1) gives c:

             nΣxy − ΣxΣy                Σy − mΣx
        m = ──────────────         c = ──────────
             nΣx² − (Σx)²                   n

    In the example, m = (5·76 − 15·22) / (5·55 − 15²) = 50/50 and c = (22 − 1·15) / 5.

    >>> sum_formula([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    Line(slope=Fraction(1, 1), intercept=Fraction(7, 5))

    `number` is the type to calculate in. In floats, this formula suffers *catastrophic
    cancellation*: far from zero, nΣx² and (Σx)² agree in the 16 digits that a float keeps.

    >>> seconds = [1_700_000_000 + i for i in range(5)]
    >>> sum_formula(seconds, [2, 4, 5, 4, 7]).slope
    Fraction(1, 1)
    >>> round(sum_formula(seconds, [2, 4, 5, 4, 7], number=float).slope, 4)
    -0.0061

    Raises NoUniqueAnswerError if x is constant, and DataError if a value or length is invalid.
    """
    x, y = _convert_points(x, y, number)
    n = len(x)
    sum_x, sum_y = total(x), total(y)
    sum_xy, sum_xx = dot(x, y), dot(x, x)
    m = _compute_slope(n * sum_xy - sum_x * sum_y, n * sum_xx - sum_x * sum_x)
    c = (sum_y - m * sum_x) / n
    return Line(m, c)


def deviation_formula(x: Iterable[Any], y: Iterable[Any], *, number: type = Fraction) -> Line:
    """Return the least-squares line through the points (x, y), from deviations about the means.

    Divide (1) by n:  ȳ = m·x̄ + c.  So the line passes through the point of means (x̄, ȳ), and
    a residual is  e = (y − ȳ) − m·(x − x̄).  Since Σe = 0, equation (2) still holds if we replace
    x by x − x̄:

        0 = Σ(x − x̄)·e = Σ(x − x̄)(y − ȳ) − m·Σ(x − x̄)²

             Σ(x − x̄)(y − ȳ)      Sxy
        m = ───────────────── = ─────      c = ȳ − m·x̄
                Σ(x − x̄)²         Sxx

    Sxy is the *sum of cross-products*, and Sxx is the *centered sum of squares* of x.
    In the example, m = 10/10 and c = 4.4 − 1·3.

    >>> deviation_formula([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    Line(slope=Fraction(1, 1), intercept=Fraction(7, 5))

    `number` and the exceptions are as for `sum_formula`.
    """
    x, y = _convert_points(x, y, number)
    x_bar, y_bar = x.compute_mean(), y.compute_mean()
    dx, dy = x - x_bar, y - y_bar
    sxy, sxx = dot(dx, dy), dot(dx, dx)
    m = _compute_slope(sxy, sxx)
    c = y_bar - m * x_bar
    return Line(m, c)


class Line(NamedTuple):
    """The line  y = slope·x + intercept."""

    slope: Fraction
    intercept: Fraction

    def predict(self, x: Any) -> Any:
        """Return the fitted value at `x` as the nearest float, or a list if `x` is a sequence."""
        column = to_rational_column(x if is_sequence(x) else [x], "x")
        predictions = (column * self.slope + self.intercept).to_floats("a prediction")
        return predictions if is_sequence(x) else predictions[0]

    def __str__(self) -> str:
        m, c = to_float(self.slope, "the slope"), to_float(self.intercept, "the intercept")
        return f"y = {m:.15g} * x {'-' if c < 0 else '+'} {abs(c):.15g}"


def total(values: Iterable[Any]) -> Any:
    """Return Σ values. Floats are added in order: the built-in `sum` would hide their errors."""
    return values.compute_sum() if isinstance(values, RationalColumn) else reduce(add, values)


def _compute_slope(sxy: Fraction, sxx: Fraction) -> Fraction:
    if sxx == 0:
        raise NoUniqueAnswerError(
            "x is constant, or floats have rounded its sum of squares to 0, so the slope is "
            "undefined. x must have at least two different values."
        )
    return sxy / sxx


def _convert_points(x: Any, y: Any, number: type) -> tuple[RationalColumn, RationalColumn]:
    """Validate x and y, and return them as columns that calculate in the type `number`."""
    validate_equal_indexes(x, y)
    x, y = to_column_pair(x=x, y=y)
    if len(x) == 1:
        raise NoUniqueAnswerError("x and y have one point; a line requires at least two.")
    if number is not Fraction:
        x, y = (_InexactColumn.from_column(column, number) for column in (x, y))
    return x, y


class _InexactColumn(tuple[Any, ...]):
    """The column operations that the formulas use, in a type that rounds, such as float."""

    @classmethod
    def from_column(cls, column: RationalColumn, number: type) -> _InexactColumn:
        if number is float:
            return cls(column)
        return cls(number(p) / q for p, q in map(Fraction.as_integer_ratio, column.to_fractions()))

    def compute_mean(self) -> Any:
        return mean(self)

    def __sub__(self, scalar: Any) -> _InexactColumn:
        return _InexactColumn(value - scalar for value in self)

    def __matmul__(self, other: _InexactColumn) -> Any:  # the @ operator, which `dot` calls
        return total(u * v for u, v in zip(self, other, strict=True))
