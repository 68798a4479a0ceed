"""Standard errors, t tests and intervals, for any linear combination v·b of the coefficients.

Suppose that each y is the true model plus an independent *error* of mean 0 and variance σ². Since
Σ(x − x̄) = 0, the slope of a line is m = Σ(x − x̄)·y / Sxx: a linear combination of the ys, so it is
random too. A multiplier scales a variance by its square, and the variances of independent parts
add. So

    Var(m) = σ²·Σ(x − x̄)² / Sxx² = σ² / Sxx.

In general b = (XᵀX)⁻¹Xᵀy. So for any vector v, the *linear estimate* v·b is a·y, with the
multipliers a = X(XᵀX)⁻¹v. The same steps give

    Var(v·b) = σ²·h,      where h = Σa² = vᵀ(XᵀX)⁻¹v.

The choice of v gives each of the usual results:

    coefficient j      v is 1 at index j and 0 elsewhere, so h is on the diagonal of (XᵀX)⁻¹
    mean response      v holds the terms at a new point. For a line, h = 1/n + (x − x̄)² / Sxx.
    new observation    the same v, but the observation's own error makes the variance σ²·(h + 1)
    contrast           v is the difference between the terms at two points

An interval for the mean response is a *confidence interval*, and shrinks to a point as rows are
added. One for a new observation is a *prediction interval*, and does not.

σ² is unknown, and s² = RSS / df estimates it. If the errors are also *normal* (Gaussian), then
(estimate − true value) / standard error has *Student's t distribution* with df degrees of freedom;
see distributions.py. For the slope of the five points, df = 3:

    standard error   √(s²·h), the standard deviation of the estimate          √(3.2/3 · 1/10)
    t                the estimate, in standard errors                         1 / 0.3266
    p-value          the probability of so large a |t| under the *null
                     hypothesis* that the true value is 0                     0.0549
    critical value   the |t| whose p-value is 0.05                            3.18
    interval         estimate ± critical value × standard error, which
                     covers the true value in 95% of samples                  1 ± 3.18 × 0.3266
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ..columns.exact import RationalColumn, compute_square_root, dot, to_float
from ..regression.gram import combine_columns
from ..regression.least_squares import Solution
from .distributions import compute_t_critical_value, compute_t_p_value, to_statistic

ALTERNATIVES = ("two-sided", "less", "greater")

type Interval = tuple[float, float]


class LinearEstimate(NamedTuple):
    """An estimate, its standard error, and the degrees of freedom of that standard error."""

    value: Fraction
    standard_error: Fraction
    df: int | None  # None if the error variance is known, so that t is normal

    def compute_interval(self, level: float) -> tuple[Fraction, Fraction]:
        margin_of_error = compute_critical_value(level, self.df) * self.standard_error
        return self.value - margin_of_error, self.value + margin_of_error

    def run_t_test(
        self, null_value: Fraction = Fraction(0), alternative: str = "two-sided"
    ) -> tuple[float, float]:
        """Return t and its p-value. Both are nan if the standard error is 0."""
        if not self.standard_error:
            return math.nan, math.nan
        t = to_statistic((self.value - null_value) / self.standard_error)
        p = compute_t_p_value(t, self.df)
        if alternative != "two-sided":  # the distribution is symmetric, so each tail has half
            p = p / 2 if (t > 0) == (alternative == "greater") else 1 - p / 2
        return t, p


def estimate_combination(
    solution: Solution, v: list[Fraction], error_variance: Fraction = Fraction(0)
) -> LinearEstimate:
    """Return the classical estimate v·b. This requires df > 0.

    `error_variance` is added to h. It is the variance of a new observation's own error, in units
    of σ²: 1 for a prediction interval, and 0 for a confidence interval.
    """
    h = solution.XtX.compute_inverse_form(v)
    standard_error = compute_square_root(solution.residual_variance * (h + error_variance))
    return LinearEstimate(dot(v, solution.b), standard_error, solution.df)


class ColumnEstimates:
    """The linear estimates for many vectors at once: v is each row of the matrix X_new."""

    def __init__(self, solution: Solution, X_new: Sequence[RationalColumn]):
        self._solution = solution
        self.values = combine_columns(X_new, solution.b).to_floats("a prediction")
        self._h = solution.XtX.compute_row_forms(X_new).to_floats("an interval")

    def compute_intervals(self, level: float, error_variance: float = 0.0) -> list[Interval]:
        """Return value ± critical value·s·√(h + error_variance), or nan if df is 0."""
        if not self._solution.df:
            return [(math.nan, math.nan)] * len(self.values)
        s = compute_square_root(self._solution.residual_variance)
        scale = to_float(compute_critical_value(level, self._solution.df) * s, "an interval")
        margins = [scale * math.sqrt(h + error_variance) for h in self._h]
        return [(v - margin, v + margin) for v, margin in zip(self.values, margins, strict=True)]


def compute_critical_value(level: float, df: int | None) -> Fraction:
    """Return the half-width of an interval in standard errors: near 2 at 0.95, for large df."""
    return Fraction(compute_t_critical_value(1 - level, df))
