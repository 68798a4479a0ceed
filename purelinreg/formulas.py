"""Simple linear regression, by the two formulas that every textbook gives. Read this file first.

The problem
-----------
We have n points (x, y), and seek the line  y = m·x + c  that passes closest to them.
At each point, the *residual* is the observed value minus the fitted value:

    e = y − (m·x + c)

Positive and negative residuals must not cancel, so we square them before adding them. The result
is the *residual sum of squares*, which later files call RSS:

    S(m, c) = Σe² = Σ(y − m·x − c)²            (Σ means "sum over all the points")

The *least-squares line* minimizes S. Adding a small h to c changes S by −2h·Σe + n·h², so unless
Σe = 0, some h makes S smaller. The factor −2·Σe is the *partial derivative* ∂S/∂c. The same holds
for m, so at the minimum both derivatives are zero:

    ∂S/∂c = −2·Σe   = 0     so    Σy  = m·Σx  + n·c        (1)
    ∂S/∂m = −2·Σx·e = 0     so    Σxy = m·Σx² + c·Σx       (2)

These are the *normal equations*. In words: (1) the residuals sum to zero, and (2) so do the
products x·e. Each formula below solves the pair in its own way.

One example throughout
----------------------
     x    y  |  xy   x²  |  x − x̄   y − ȳ   (x − x̄)(y − ȳ)   (x − x̄)²
     1    2  |   2    1  |    −2     −2.4          4.8            4
     2    4  |   8    4  |    −1     −0.4          0.4            1
     3    5  |  15    9  |     0      0.6          0              0
     4    4  |  16   16  |     1     −0.4         −0.4            1
     5    7  |  35   25  |     2      2.6          5.2            4
  Σ 15   22  |  76   55  |     0      0           10             10

x̄ = 15/5 = 3 and ȳ = 22/5 = 4.4 are the means.

Reading the code
----------------
x and y are lists, `total` is Σ, and `zip(x, y, strict=True)` yields each point `x_i, y_i`, or
raises if the lengths differ. Values become `Fraction`s, such as Fraction(7, 5) for 7/5, whose
arithmetic never rounds, so the two formulas agree exactly. `float(result)` shows one as a decimal.
The float 0.1 is already rounded to binary; the text "0.1" is exactly 1/10.

`>>>` marks an example. You can skip the type hints after `:` and `->`. Parameters after `*` are
passed by name.
"""

from collections.abc import Iterable
from fractions import Fraction
from statistics import mean
from typing import Any, NamedTuple


class Line(NamedTuple):
    """The line  y = slope·x + intercept. It is a tuple with named fields:  m, c = line."""

    slope: Fraction
    intercept: Fraction

    def predict(self, x: Any) -> Any:
        """Return the fitted value at one number. For a list, call this for each value."""
        return x * self.slope + self.intercept

    def __str__(self) -> str:
        """Return the equation that `print` shows, with up to 15 significant digits."""
        m, c = float(self.slope), float(self.intercept)
        sign = "-" if c < 0 else "+"
        return f"y = {m:.15g} * x {sign} {abs(c):.15g}"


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

    `number` is the type to calculate in, such as float. In floats, this formula suffers
    *catastrophic cancellation*: far from zero, nΣx² and (Σx)² agree in the 16 digits that a float
    keeps, so their difference is mostly rounding error.

    >>> seconds = [1_700_000_000 + i for i in range(5)]
    >>> sum_formula(seconds, [2, 4, 5, 4, 7]).slope
    Fraction(1, 1)
    >>> round(sum_formula(seconds, [2, 4, 5, 4, 7], number=float).slope, 4)
    -0.0061

    Raises ValueError if x is constant: the points then lie on a vertical line, which has no slope.
    """
    x = [number(x_i) for x_i in x]
    y = [number(y_i) for y_i in y]
    n = len(x)
    sum_x = total(x)
    sum_y = total(y)
    sum_xy = total(x_i * y_i for x_i, y_i in zip(x, y, strict=True))
    sum_xx = total(x_i * x_i for x_i in x)
    denominator = n * sum_xx - sum_x * sum_x
    if denominator == 0:
        raise ValueError("x is constant; a slope needs two different values of x.")
    m = (n * sum_xy - sum_x * sum_y) / denominator
    c = (sum_y - m * sum_x) / n
    return Line(m, c)


def deviation_formula(x: Iterable[Any], y: Iterable[Any], *, number: type = Fraction) -> Line:
    """Return the least-squares line through the points (x, y), from deviations about the means.

    Divide (1) by n:  ȳ = m·x̄ + c.  So the line passes through the point of means (x̄, ȳ), and
    a residual is  e = (y − ȳ) − m·(x − x̄).  By (2) and (1), Σ(x − x̄)·e = Σx·e − x̄·Σe = 0, so:

        0 = Σ(x − x̄)·e = Σ(x − x̄)(y − ȳ) − m·Σ(x − x̄)²

             Σ(x − x̄)(y − ȳ)      Sxy
        m = ───────────────── = ─────      c = ȳ − m·x̄
                Σ(x − x̄)²         Sxx

    Sxy is the *sum of cross-products*, and Sxx is the *centered sum of squares* of x.
    In the example, m = 10/10 and c = 4.4 − 1·3.

    >>> deviation_formula([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    Line(slope=Fraction(1, 1), intercept=Fraction(7, 5))

    `number` and the ValueError are as for `sum_formula`.
    """
    x = [number(x_i) for x_i in x]
    y = [number(y_i) for y_i in y]
    x_bar = mean(x)
    y_bar = mean(y)
    dx = [x_i - x_bar for x_i in x]
    dy = [y_i - y_bar for y_i in y]
    sxy = total(dx_i * dy_i for dx_i, dy_i in zip(dx, dy, strict=True))
    sxx = total(dx_i * dx_i for dx_i in dx)
    if sxx == 0:
        raise ValueError("x is constant; a slope needs two different values of x.")
    m = sxy / sxx
    c = y_bar - m * x_bar
    return Line(m, c)


def total(values: Iterable[Any]) -> Any:
    """Return Σ values, added in order as a calculator would.

    The built-in `sum` corrects some rounding of floats, which would hide the error shown above.
    """
    result = 0
    for value in values:
        result += value
    if isinstance(result, int):  # dividing two ints would round to a float
        return Fraction(result)
    return result
