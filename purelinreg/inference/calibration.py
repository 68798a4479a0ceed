"""Inverse prediction: estimate an unknown x from a calibration line and measurements of its y.

The line y = m·x + c was fitted to *standards*, whose x is known. A new specimen is measured k
times, and the mean of those *replicates* is ȳ₀. So we estimate its x as

    x₀ = (ȳ₀ − c) / m.

Two quantities are uncertain: ȳ₀, with variance σ²/k, and the mean response at x₀, with the variance
σ²·h of estimates.py. Dividing by the slope converts an error in y to an error in x:

    standard error = (s / |m|) · √(1/k + h)

This is the *delta method*, which treats the divisor m as exact. *Fieller's g* measures how far that
holds, from the *margin of error* of m, which is the half-width of its confidence interval:

    g = (margin of error / m)²

If g ≥ 1, that interval includes 0, and no finite interval for x₀ is valid.

Replicates differ only by their errors, so their sample variance estimates σ², as s² does. The ratio
of the two has the F distribution with k − 1 and df degrees of freedom. If it is far above 1, the
measurements are of different specimens, and their mean estimates nothing.
"""

from fractions import Fraction

from ..regression.least_squares import Solution
from .distributions import to_statistic
from .estimates import LinearEstimate, compute_critical_value, estimate_combination

MAX_FIELLER_G = Fraction(1, 10)  # above this, the delta method's interval is too narrow


def invert_line(solution: Solution, y0_bar: Fraction) -> Fraction:
    """Return x₀. The model must have one slope, which is not 0."""
    c, m = solution.b if solution.has_intercept else (Fraction(0), *solution.b)
    return (y0_bar - c) / m


def estimate_inverse(solution: Solution, x0: Fraction, error_variance: Fraction) -> LinearEstimate:
    """Return x₀ with its standard error. `error_variance` is that of ȳ₀ in units of σ²: 1/k."""
    v = [Fraction(1), x0] if solution.has_intercept else [x0]
    response = estimate_combination(solution, v, error_variance)
    return LinearEstimate(x0, response.standard_error / abs(solution.b[-1]), solution.df)


def compute_fieller_g(solution: Solution, level: float) -> Fraction:
    slope_variance = solution.residual_variance * solution.XtX.compute_inverse_diagonal()[-1]
    return compute_critical_value(level, solution.df) ** 2 * slope_variance / solution.b[-1] ** 2


def compute_replicate_f(solution: Solution, variance: Fraction, error_variance: Fraction) -> float:
    """Return the F of replicates with this sample variance. It requires df > 0 and RSS > 0.

    `error_variance` is that of one measurement, in units of σ².
    """
    return to_statistic(variance / error_variance / solution.residual_variance)
