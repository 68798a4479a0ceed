"""Tests of linearity, constant variance and independence, and a measure of multicollinearity.

If the model is correct, its errors are random, and nothing can predict them. So most of these
tests are *auxiliary regressions*, which look for something that predicts the residuals. A test
returns None if its statistic is undefined. Where it takes `e`, that is the residuals as floats, on
any scale.

*Multicollinearity* is a term that is nearly a linear combination of the others. Its coefficient is
then identifiable, but has a large variance.
"""

import math
from collections.abc import Sequence
from decimal import localcontext
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from ..columns.exact import RationalColumn, dot
from ..regression.factorization import Factorization
from ..regression.gram import build_ones, compute_gram_matrix
from ..regression.least_squares import Solution, solve_normal_equations
from ..regression.terms import CONSTANT, Term
from ..regression.variance import compute_variance
from .anova import ExtraSumOfSquares
from .covariance import estimate_unscaled_covariance
from .decimal_matrices import generate_pivots
from .distributions import CONTEXT, compute_chi_squared_p_value, to_statistic
from .influence import Residuals

RESET_PRECISION_BITS = 100  # of the fitted values, before cubing: nearly twice a float's


class HypothesisTestResult(NamedTuple):
    """The result of a test whose statistic is defined."""

    statistic: float
    p: float = math.nan  # the p-value, under the null hypothesis that the assumption holds
    effect_size: float = math.nan  # how large the violation is; 0.01 is small


def run_reset_test(residuals: Residuals) -> HypothesisTestResult | None:
    """Ramsey's RESET, for nonlinearity: an F test of adding ŷ² and ŷ³ to the model.

    The effect size is the proportion of the RSS that they would remove.
    """
    solution, y_hat = residuals.solution, residuals.y_hat
    # Neither centering nor scaling changes the test, since the model already spans 1 and ŷ.
    z = y_hat - y_hat.compute_mean() if solution.has_intercept else y_hat
    z = z.truncate_precision(RESET_PRECISION_BITS)
    gram = compute_gram_matrix([residuals.y, *residuals.X, z**2, z**3], residuals.w)
    yty, *Xty = gram.get_row(0)
    for power_count in 2, 1:  # with only three distinct fitted values, ŷ³ is collinear
        term_count, df = len(solution.terms) + power_count, solution.df - power_count
        XtX = Factorization(gram.select_submatrix(range(1, term_count + 1)))
        if df > 0 and XtX.is_invertible:
            rss = yty - XtX.compute_inverse_form(Xty[:term_count])
            extra = ExtraSumOfSquares(solution.rss - rss, power_count)
            f, p = extra.run_f_test(rss, df) if rss else (math.inf, 0.0)
            return HypothesisTestResult(f, p, float(extra.value / solution.rss))
    return None


def run_breusch_pagan_test(residuals: Residuals, e: Sequence[float]) -> HypothesisTestResult | None:
    """The Breusch-Pagan test, for *heteroscedasticity*: an error variance that is not constant.

    Regress the squared residuals u = e² on the terms. In Koenker's form, the statistic is n·R²,
    which is approximately χ² with one degree of freedom for each slope.

    That R² is small whenever u is noisy, however much the variance changes. So the effect size is
    the variance of the fitted u, relative to the square of its mean.
    """
    solution, n = residuals.solution, len(e)
    u = RationalColumn.from_floats([e_i * e_i for e_i in e])
    X = residuals.X if solution.has_intercept else _insert_constant(residuals)
    is_model_matrix = solution.has_intercept and residuals.w is None
    XtX = solution.XtX if is_model_matrix else Factorization(compute_gram_matrix(X))
    u_variance, u_bar = compute_variance(u), u.compute_mean()
    if len(X) == 1 or not XtX.is_invertible or not u_variance:
        return None
    Xtu = [dot(t, u) for t in X]
    fitted_variance = XtX.compute_inverse_form(Xtu) / n - u_bar**2  # the form is Σû²; see anova.py
    statistic = float(n * fitted_variance / u_variance)
    p = compute_chi_squared_p_value(statistic, len(X) - 1)
    return HypothesisTestResult(statistic, p, float(fitted_variance / u_bar**2))


def run_durbin_watson_test(e: Sequence[float]) -> HypothesisTestResult:
    """The Durbin-Watson statistic, for *autocorrelation*:  d = Σ(eᵢ − eᵢ₋₁)² / Σe².

    Expanding the square gives d ≈ 2·(1 − r), where r is the correlation of consecutive residuals.
    So d is near 2 if they are uncorrelated, near 0 if they are alike, and near 4 if they alternate.
    """
    differences = [current - previous for previous, current in pairwise(e)]
    return HypothesisTestResult(math.sumprod(differences, differences) / math.sumprod(e, e))


def compute_vif(solution: Solution) -> dict[Term, float]:
    """Return each term's *variance inflation factor*, 1 / (1 − R²) of the term on the others.

    No regression has to be run. Coefficient j has the variance σ²·hⱼ (see estimates.py), and
    without the other terms hⱼ would be 1 / Σ(t − t̄)². The VIF is the ratio of the two.
    """
    diagonal = solution.XtX.compute_inverse_diagonal()
    sums, centered = solution.sums, solution.has_intercept
    return {
        term: to_statistic(h * sums.compute_sum_of_squares(term, centered=centered))
        for term, h in zip(solution.terms, diagonal, strict=True)
        if term != CONSTANT
    }


def compute_gvif(solution: Solution, groups: Sequence[Sequence[Term]]) -> list[float]:
    """Return one VIF for each group of k terms, such as the indicators or powers of one feature.

    Correlation within a group is harmless, and depends on such choices as the baseline level. Fox
    and Monette's *generalized* VIF ignores it. With det the determinant of a centered Gram matrix,

        GVIF = det(group) · det(other terms) / det(all terms).

    Including the constant centers a Gram matrix, but multiplies its determinant by det(constant).
    We return the kth root of the GVIF, which is on the scale of an ordinary VIF.

    By *Jacobi's identity*, det(other terms) / det(all terms) is also the determinant of the group's
    rows and columns of (XᵀX)⁻¹. We use whichever matrix is smaller.
    """
    sums, constant = solution.sums, [CONSTANT] if solution.has_intercept else []
    grouped = {term for group in groups for term in group}
    terms = [term for term in solution.terms if term in grouped or term == CONSTANT]
    if terms != solution.terms:
        solution = solve_normal_equations(sums, terms)
    vif, inverse = compute_vif(solution), estimate_unscaled_covariance(solution)

    def compute_determinant(subset: Sequence[Term]) -> Fraction:
        return Factorization(sums.select_terms(subset)).compute_determinant()

    def compute_inverse_determinant(group: Sequence[Term]) -> Fraction:
        others = [term for term in terms if term not in group]
        if len(others) <= len(group):
            return compute_determinant(others) / solution.XtX.compute_determinant()
        with localcontext(CONTEXT, prec=inverse.working_digits):
            submatrix = inverse.approximate_submatrix(set(map(terms.index, group)))
            return Fraction(math.prod(generate_pivots(submatrix)))

    def compute_root(group: Sequence[Term]) -> float:
        centered = compute_determinant([*constant, *group]) / compute_determinant(constant)
        return math.pow(to_statistic(centered * compute_inverse_determinant(group)), 1 / len(group))

    return [vif[group[0]] if len(group) == 1 else compute_root(group) for group in groups]


def _insert_constant(residuals: Residuals) -> list[RationalColumn]:
    """Return X with a constant column. If indicators summed to the constant, one is dropped."""
    terms = residuals.solution.terms
    redundant = next((term for term in terms if len(term.levels) == len(term)), None)
    kept = [x for x, term in zip(residuals.X, terms, strict=True) if term != redundant]
    return [build_ones(len(residuals.e)), *kept]
