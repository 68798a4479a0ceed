"""Wald tests: any linear hypothesis about the coefficients, with any covariance matrix V.

One hypothesis, v·b = value, is tested by the t statistic of estimates.py:

    t = (v·b − value) / √(vᵀVv)

To test that two coefficients are equal, v is 1 for one and −1 for the other, and the value is 0.

For q hypotheses jointly, let their vectors v be the rows of a matrix R. The deviations
d = R·b − values have the covariance matrix S = R·V·Rᵀ, and the *Wald statistic*

    W = dᵀS⁻¹d

is the sum of the squares of q uncorrelated t statistics. With the classical V, F = W/q has the F
distribution, and equals the F that anova.py gets by comparing two fits. With a robust V, that
distribution is an approximation. If V is known and not estimated, W has the χ² distribution.
"""

__lazy_modules__ = [f"{__package__}.decimal_matrices"]

import math
from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction

from ..columns.exact import compute_square_root, dot
from .covariance import WORKING_DIGITS, Contrast, CovarianceMatrix
from .decimal_matrices import generate_pivots, to_decimal, to_vector, transform_matrix
from .distributions import CONTEXT, compute_chi_squared_p_value, compute_f_p_value, to_statistic
from .estimates import LinearEstimate


def estimate_coefficients(V: CovarianceMatrix) -> list[LinearEstimate]:
    """Return the rows of the coefficient table, for each of which v is a unit vector."""
    pairs = zip(V.solution.b, V.compute_diagonal(), strict=True)
    return [LinearEstimate(b, compute_square_root(variance), V.df) for b, variance in pairs]


def estimate_contrast(V: CovarianceMatrix, v: Contrast) -> LinearEstimate:
    standard_error = compute_square_root(V.compute_variance(v))
    return LinearEstimate(evaluate_contrast(v, V.solution.b), standard_error, V.df)


def evaluate_contrast(v: Contrast, b: Sequence[Fraction]) -> Fraction:
    return dot(list(v.values()), [b[j] for j in v])


def run_joint_test(
    V: CovarianceMatrix, R: Sequence[Contrast], values: Sequence[Fraction]
) -> tuple[float, float]:
    """Return F and its p-value, or nan if S is singular.

    Gaussian elimination on S removes from each deviation its regression on the previous ones. What
    is left of the deviations is uncorrelated, and the pivots are their variances. With d as one
    more column, and 0 at its end, the last pivot is 0 − dᵀS⁻¹d, which is −W.
    """
    q = len(R)
    with localcontext(CONTEXT, prec=V.working_digits):
        rows = dict(enumerate(map(to_vector, R)))
        S = transform_matrix(V.approximate_submatrix(set().union(*R)), rows)
        for i, (v, value) in enumerate(zip(R, values, strict=True)):
            S[i][q] = to_decimal(evaluate_contrast(v, V.solution.b) - value)
        pivots = generate_pivots({**S, q: {q: Decimal(0)}})
        if any(next(pivots) <= V.compute_tolerance(v) for v in rows.values()):
            return math.nan, math.nan
        W = -Fraction(next(pivots))
    f = to_statistic(W / q)
    if V.df is None:
        return f, compute_chi_squared_p_value(to_statistic(W), q)
    return f, compute_f_p_value(f, q, V.df)


def are_nearly_dependent(R: Sequence[Contrast], relative_error: float) -> bool:
    """Return whether a contrast is a combination of the others, to within `relative_error`.

    Each term's multipliers are first scaled to at most 1, so that its units do not matter. Pivot k
    of their Gram matrix is the squared distance of contrast k from the span of those before it.
    """
    with localcontext(CONTEXT, prec=WORKING_DIGITS):
        rows = dict(enumerate(map(to_vector, R)))
        scaling = {
            j: {j: 1 / max(v[j] ** 2 for v in rows.values() if j in v)}
            for j in set().union(*rows.values())
        }
        gram, tolerance = transform_matrix(scaling, rows), Decimal(len(R) * relative_error) ** 2
        return any(d <= tolerance * gram[k][k] for k, d in enumerate(generate_pivots(gram)))
