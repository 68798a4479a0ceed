"""The F test, and the analysis of variance (ANOVA).

Adding terms to a model never raises its RSS. The reduction is their *extra sum of squares*. Even a
useless term lowers the RSS, by σ² on average, so for k terms the ratio

    F = (extra sum of squares / k) / s²

is near 1 under the null hypothesis that all their true coefficients are 0. s² is that of the larger
model. For the five points, adding x to the constant gives F = (13.2 − 3.2) / (3.2/3) = 9.375. With
one term, F is the square of its t.

least_squares.py showed that RSS = yᵀy − b·Xᵀy. Since b = (XᵀX)⁻¹Xᵀy, the terms explain

    (Xᵀy)ᵀ(XᵀX)⁻¹(Xᵀy).

Compute that for the constant alone, then with the first effect, the first two, and so on. Each
increase is one effect's *sequential* (type I) sum of squares: what it explains that the effects
before it did not. So the order matters, and the increases add up, with the RSS, to the TSS.
"""

import math
from fractions import Fraction
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from ..regression.least_squares import Solution
from ..regression.terms import CONSTANT, Term
from .distributions import compute_f_p_value, to_statistic


class ExtraSumOfSquares(NamedTuple):
    """The reduction in the RSS from adding terms to a model."""

    value: Fraction
    df: int  # the number of terms that were added

    def run_f_test(self, rss: Fraction, residual_df: int) -> tuple[float, float]:
        """Return F and its p-value, or nan if undefined. `rss` is that of the larger model."""
        if not (self.df and rss and residual_df):
            return math.nan, math.nan
        f = to_statistic((self.value / self.df) / (rss / residual_df))
        return f, compute_f_p_value(f, self.df, residual_df)


def compare_nested_models(smaller: Solution, larger: Solution) -> ExtraSumOfSquares:
    return ExtraSumOfSquares(smaller.rss - larger.rss, smaller.df - larger.df)


def run_overall_f_test(solution: Solution) -> tuple[float, float]:
    """Test the null hypothesis that every coefficient except the intercept is 0."""
    explained = ExtraSumOfSquares(solution.tss - solution.rss, solution.model_df)
    return explained.run_f_test(solution.rss, solution.df)


def compute_sequential_sums_of_squares(solution: Solution) -> dict[Term, ExtraSumOfSquares]:
    """Return what each effect adds to the effects before it."""
    groups = groupby(solution.terms, key=lambda term: term.effect)
    term_counts = {effect: len(list(terms)) for effect, terms in groups}
    sizes = [0, *accumulate(term_counts.values())]
    explained = solution.XtX.compute_leading_forms(solution.Xty, sizes)
    return {
        effect: ExtraSumOfSquares(after - before, term_counts[effect])
        for effect, (before, after) in zip(term_counts, pairwise(explained), strict=True)
        if effect != CONSTANT
    }
