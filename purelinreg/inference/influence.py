"""What each fitted row contributes: its residual, its leverage and its influence.

leverage h             vᵀ(XᵀX)⁻¹v for the row's own terms v, from 0 to 1. It measures how far the
                       row's features lie from the others', and equals ∂ŷ/∂y for that row.
standardized residual  r = e / (s·√(1 − h)). A row of high leverage pulls the fit toward itself,
                       so its residual has the variance σ²·(1 − h). Every r has variance 1.
studentized residual   t is the same, but with s from the *other* rows, which an outlier cannot
                       inflate. No new fit is needed: omitting a row lowers the RSS by e²/(1 − h).
Cook's distance        r²·h / (p·(1 − h)) with p terms: how far the fitted values would move if the
                       row were omitted. It is large only if both the residual and the leverage are.

The fourth of the five points has e = −1.4 and h = 0.3, so r = −1.62, t = −3.74, and its Cook's
distance is 0.5625. With weights, read w·e² for e², and w·vᵀ(XᵀWX)⁻¹v for h.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from operator import truediv
from typing import NamedTuple

from ..columns.exact import RationalColumn
from ..regression.factorization import QUADRATIC_FORM_BITS
from ..regression.gram import combine_columns
from ..regression.least_squares import Solution
from .distributions import compute_t_critical_value, compute_t_p_value

LEVERAGE_TOLERANCE = 1e-40  # a smaller 1 − h is taken as 0; well above h's error of 1e-57
MIN_UNIT_LEVERAGE = 1 - 1e-9  # above this, the other rows hardly affect the row's fitted value
MAX_COOKS_DISTANCE = 1  # the customary threshold
FAMILYWISE_ALPHA = 0.05  # the probability that any row is wrongly called an outlier


class Residuals:
    """The exact residuals and the leverage of the fitted rows. Every weight must be positive."""

    def __init__(
        self,
        solution: Solution,
        X: Sequence[RationalColumn],
        y: RationalColumn,
        w: RationalColumn | None,
    ):
        self.solution, self.X, self.y, self.w = solution, X, y, w
        self.y_hat = combine_columns(X, solution.b)
        self.e = y - self.y_hat
        self.squares = self.e * self.e
        self.h = solution.XtX.compute_row_forms(X)
        if w is not None:
            self.squares, self.h = self.squares * w, self.h * w

    @cached_property
    def one_minus_h(self) -> list[float]:
        """1 − h, subtracted before rounding to floats, because it can cancel most digits."""
        return list(1 - self.h)

    def find_interpolated_rows(self) -> list[int]:
        """Return the rows whose leverage is exactly 1, so that their residuals must be 0."""
        return [i for i, d in enumerate(self.one_minus_h) if d <= LEVERAGE_TOLERANCE]


class Influence(NamedTuple):
    """Each measure for each row. An undefined value is nan."""

    leverage: list[float]
    scaled: list[float]  # e / s, which is of order 1 whatever the units of y
    standardized: list[float]
    studentized: list[float]
    cooks_distance: list[float]


def compute_influence(residuals: Residuals) -> Influence:
    """Return the measures of influence. This requires df > 0 and RSS > 0.

    In terms of q = e² / RSS, a row's proportion of the residual sum of squares,

        (e/s)² = df·q        r² = df·q / (1 − h)        t² = (df − 1)·q / (1 − h − q)

    The subtractions are done before rounding to floats, because they can cancel most digits.
    """
    df, p = residuals.solution.df, len(residuals.solution.terms)
    q = residuals.squares.truncate_precision(QUADRATIC_FORM_BITS)  # exact squares are very long
    q /= q.compute_sum()
    one_minus_h = 1 - residuals.h
    h, signs = list(residuals.h), residuals.e.get_signs()
    # d is 1 − h. At h = 1 the residual must be 0, and the measures are 0/0.
    d = [value if value > LEVERAGE_TOLERANCE else math.nan for value in one_minus_h]
    z = [sign * math.sqrt(df * q_i) for sign, q_i in zip(signs, q, strict=True)]  # e / s
    r = list(map(truediv, z, map(math.sqrt, d)))
    cooks_distance = [r_i * r_i * h_i / (p * d_i) for r_i, h_i, d_i in zip(r, h, d, strict=True)]
    # The other rows have df − 1 degrees of freedom, so with df = 1 they cannot estimate s.
    df_ratio = (df - 1) / df if df > 1 else math.nan
    # 1 − h − q is 0 if the other rows fit perfectly. Then t is infinite, with the sign of r,
    # unless r or df_ratio is nan.
    t = [
        z_i * math.sqrt(df_ratio / rest) if rest > LEVERAGE_TOLERANCE else r_i * df_ratio * math.inf
        for z_i, r_i, rest in zip(z, r, one_minus_h - q, strict=True)
    ]
    return Influence(h, z, r, t, cooks_distance)


def find_unit_leverage_rows(influence: Influence) -> list[int]:
    """Return the rows that the fit must pass through: each alone determines a coefficient."""
    return [i for i, h in enumerate(influence.leverage) if h > MIN_UNIT_LEVERAGE]


def find_influential_rows(influence: Influence) -> list[int]:
    """Return the rows without which the coefficients would move by about a standard error."""
    return [i for i, d in enumerate(influence.cooks_distance) if d > MAX_COOKS_DISTANCE]


def find_outliers(influence: Influence, df: int) -> list[int]:
    """Return the rows that lie further from the fit of the other rows than chance explains.

    A studentized residual has the t distribution with df − 1 degrees of freedom. Each of the n
    rows is a separate test, so the *Bonferroni correction* gives each one 1/n of the error rate.
    """
    alpha = FAMILYWISE_ALPHA / len(influence.studentized)
    critical_value = compute_t_critical_value(alpha, max(1, df - 1))
    return [i for i, t in enumerate(influence.studentized) if abs(t) > critical_value]


def compute_bonferroni_p_value(t: float, n: int, df: int) -> float:
    """Return the p-value of the studentized residual t, corrected for the n tests."""
    return min(1.0, n * compute_t_p_value(t, df - 1))
