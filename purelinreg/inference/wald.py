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

import math
from collections.abc import Sequence
from decimal import localcontext
from fractions import Fraction

from ..columns.exact import RationalColumn, compute_square_root
from ..regression.factorization import Factorization
from ..regression.gram import compute_gram_matrix
from .covariance import Contrast, CovarianceMatrix, to_decimal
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
    return sum((v[j] * b[j] for j in v), Fraction(0))


def run_joint_test(
    V: CovarianceMatrix, R: Sequence[Contrast], values: Sequence[Fraction]
) -> tuple[float, float]:
    """Return F and its p-value, or nan if S is singular.

    Gaussian elimination on S removes from each deviation its regression on the previous ones. What
    is left of the deviations is uncorrelated, and the pivots are their variances.
    """
    b, q = V.solution.b, len(R)
    with localcontext(CONTEXT, prec=V.working_digits):
        d = [
            to_decimal(evaluate_contrast(v, b) - value) for v, value in zip(R, values, strict=True)
        ]
        S = [[to_decimal(V.compute_covariance(u, v)) for v in R[: i + 1]] for i, u in enumerate(R)]
        for k in range(q):  # S is symmetric, so only its lower triangle is stored and updated
            if S[k][k] <= to_decimal(V.compute_tolerance(R[k])):
                return math.nan, math.nan
            for i in range(k + 1, q):
                multiplier = S[i][k] / S[k][k]
                d[i] -= multiplier * d[k]
                for j in range(k + 1, i + 1):
                    S[i][j] -= multiplier * S[j][k]
        W = Fraction(sum(d[k] ** 2 / S[k][k] for k in range(q)))
    f = to_statistic(W / q)
    if V.df is None:
        return f, compute_chi_squared_p_value(to_statistic(W), q)
    return f, compute_f_p_value(f, q, V.df)


def are_nearly_dependent(R: Sequence[Contrast], relative_error: float) -> bool:
    """Return whether a contrast is a combination of the others, to within `relative_error`.

    Each term's multipliers are first scaled to at most 1, so that its units do not matter.
    """
    scales = {j: max(abs(v.get(j, Fraction(0))) for v in R) or 1 for j in set().union(*R)}
    columns = [
        RationalColumn.from_fractions([v.get(j, Fraction(0)) / s for j, s in scales.items()])
        for v in R
    ]
    gram = compute_gram_matrix(columns)
    tolerance = (len(R) * Fraction(relative_error)) ** 2
    return any(d <= tolerance * gram[k, k] for k, d in Factorization(gram).get_pivots().items())
