"""The covariance matrix of the coefficients: classical, robust, or with known errors.

The *covariance matrix* V has the variance of each coefficient on its diagonal. Entry (i, j) is the
*covariance* of bᵢ and bⱼ: the mean, over samples, of the product of their deviations.

The coefficients are a linear function of y:  b = A⁻¹Xᵀy,  where A = XᵀX. If the errors are
independent, and that of row i has the variance σᵢ², then V is the *sandwich*

    V = A⁻¹·M·A⁻¹,      where M = Σ σᵢ²·xᵢxᵢᵀ and xᵢ is row i of X, as a column vector.

Any linear estimate v·b has the variance vᵀVv. Each *kind* of covariance estimates σᵢ² differently:

    classical   s², the same in every row. Then M = s²·A, and V = s²·A⁻¹, as in estimates.py.
    unscaled    1/wᵢ, for weights that come from known measurement errors. Then V = (XᵀWX)⁻¹.
    HC0         eᵢ², the row's own squared residual. One residual is a poor estimate of σᵢ², but M
                sums n of them. This is White's *robust* estimate. It is valid in large samples
                even if the σᵢ² differ, or *heteroscedasticity-consistent* (HC).
    HC1         eᵢ²·n/df, because residuals are smaller than errors on average.
    HC2         eᵢ²/(1 − hᵢ), because a residual has the variance σ²·(1 − hᵢ); see influence.py.
    HC3         eᵢ²/(1 − hᵢ)², the squared residual from the fit that omits the row.

For the slope of the five points, HC0 gives Σ(x − x̄)²·e² / Sxx² = 4.4/100, so its standard error is
0.2098, where the classical one is 0.3266. With weights, read XᵀWX for A, and w²·e² for e².
"""

__lazy_modules__ = [f"{__package__}.decimal_matrices", f"{__package__}.influence"]

import math
from collections.abc import Mapping, Set
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property

from ..columns.exact import RationalColumn
from ..regression.gram import GramMatrix, compute_gram_matrix
from ..regression.least_squares import Solution
from .decimal_matrices import (
    Matrix,
    Vector,
    build_symmetric_matrix,
    scale_matrix,
    to_decimal,
    to_vector,
    transform_matrix,
)
from .distributions import CONTEXT
from .influence import Residuals

type Contrast = Mapping[int, Fraction]  # any vector v, as its nonzero entries by index

LEVERAGE_EXPONENTS = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2}
ROBUST_KINDS = tuple(LEVERAGE_EXPONENTS)
KINDS = ("classical", "unscaled", *ROBUST_KINDS)
FLOAT_RANGE_BITS = 1100  # keeps every e² / RSS that a float can hold: the smallest is 2⁻¹⁰⁷⁴
# Products of exact inverses would have millions of digits, so they are computed in decimals.
WORKING_DIGITS = 100
RELIABLE_DIGITS = 80  # the other 20 absorb the rounding errors that the sums accumulate


def estimate_classical_covariance(solution: Solution) -> CovarianceMatrix | None:
    """Return s²·A⁻¹, or None if df is 0."""
    if not solution.df:
        return None
    return CovarianceMatrix(solution, solution.residual_variance, solution.df)


def estimate_unscaled_covariance(solution: Solution) -> CovarianceMatrix:
    return CovarianceMatrix(solution, Fraction(1), df=None)


def estimate_robust_covariance(residuals: Residuals, kind: str) -> CovarianceMatrix | None:
    """Return the sandwich, or None if df is 0 or if a leverage of 1 makes HC2 or HC3 0/0.

    Each σᵢ² is rounded to a float, and M is summed exactly. Every vᵀVv is a sum of the σᵢ² times
    squares, so it keeps a float's relative accuracy however ill-conditioned X is.
    """
    solution, k = residuals.solution, LEVERAGE_EXPONENTS[kind]
    if not solution.df or (k and residuals.find_interpolated_rows()):
        return None
    q = residuals.squares.truncate_precision(FLOAT_RANGE_BITS)
    q /= q.compute_sum() or 1  # e² / RSS, which cannot overflow
    # u is σᵢ² / RSS, so the scale of the sandwich multiplies by the RSS again.
    pairs = zip(q, residuals.one_minus_h, strict=True)
    u = RationalColumn.from_floats([q_i / d**k for q_i, d in pairs])
    M = compute_gram_matrix(residuals.X, u if residuals.w is None else u * residuals.w)
    correction = Fraction(solution.sums.n, solution.df) if kind == "HC1" else 1
    return SandwichMatrix(solution, solution.rss * correction, M)


class CovarianceMatrix:
    """V = scale·A⁻¹. `df` is that of the estimated scale, or None if the scale is known.

    The methods that return decimals require a decimal context of `working_digits`.
    """

    def __init__(self, solution: Solution, scale: Fraction, df: int | None):
        self.solution, self.scale, self.df = solution, scale, df

    def compute_row(self, i: int) -> list[Fraction]:
        """Row i of A⁻¹ solves A·z = the unit vector i."""
        unit_vector = [Fraction(1 if j == i else 0) for j in range(len(self.solution.b))]
        return [self.scale * entry for entry in self.solution.XtX.solve(unit_vector)]

    def compute_diagonal(self) -> list[Fraction]:
        return [self.scale * entry for entry in self._inverse_diagonal]

    def compute_variance(self, v: Contrast) -> Fraction:
        """Return vᵀVv, the variance of v·b."""
        dense_vector = [v.get(j, Fraction(0)) for j in range(len(self.solution.b))]
        return self.scale * self.solution.XtX.compute_inverse_form(dense_vector)

    def approximate_submatrix(self, indices: Set[int]) -> Matrix:
        """Return V in decimals, with at least these rows and columns."""
        return scale_matrix(self._approximate_inverse(indices), to_decimal(self.scale))

    def compute_tolerance(self, v: Vector) -> Decimal:
        """Return the variance of v·b below which rounding cannot distinguish it from 0."""
        return sum((v[i] ** 2 * self._tolerances[i] for i in v), Decimal(0))

    @property
    def working_digits(self) -> int:
        """Forming V, combining its entries and inverting can each lose `_condition_digits`."""
        return WORKING_DIGITS + 3 * self._condition_digits

    @cached_property
    def _tolerances(self) -> list[Decimal]:
        factor = to_decimal(self.scale).scaleb(-RELIABLE_DIGITS - self._condition_digits)
        return [factor * to_decimal(entry) for entry in self._inverse_diagonal]

    @cached_property
    def _condition_digits(self) -> int:
        """Roughly log₁₀ of the condition number of A, once its columns have equal lengths."""
        sums, terms = self.solution.sums, self.solution.terms
        ratios = (
            d * sums.get_sum(t, t) for t, d in zip(terms, self._inverse_diagonal, strict=True)
        )
        return math.ceil(math.log10(max(map(math.ceil, ratios))))

    @cached_property
    def _inverse_diagonal(self) -> list[Fraction]:
        return self.solution.XtX.compute_inverse_diagonal()

    def _approximate_inverse(self, indices: Set[int]) -> Matrix:
        bit_count = math.ceil(self.working_digits * math.log2(10))
        entries = self.solution.XtX.approximate_inverse(indices, bit_count)
        return build_symmetric_matrix({pair: to_decimal(a) for pair, a in entries.items()})


class SandwichMatrix(CovarianceMatrix):
    """V = scale·A⁻¹·M·A⁻¹, in decimals. An entry that rounding alone could explain is 0."""

    def __init__(self, solution: Solution, scale: Fraction, M: GramMatrix):
        super().__init__(solution, scale, solution.df)
        indices = range(len(M))
        with localcontext(CONTEXT, prec=self.working_digits):
            inverse = self._approximate_inverse(set(indices))
            middle = {i: to_vector(dict(enumerate(M.get_row(i)))) for i in indices}
            self._V = scale_matrix(transform_matrix(middle, inverse), to_decimal(scale))

    def compute_row(self, i: int) -> list[Fraction]:
        with localcontext(CONTEXT, prec=self.working_digits):
            return [
                Fraction(entry if entry**2 > self._tolerances[i] * self._tolerances[j] else 0)
                for j, entry in sorted(self._V[i].items())
            ]

    def compute_diagonal(self) -> list[Fraction]:
        return [self.compute_variance({i: Fraction(1)}) for i in range(len(self._V))]

    def compute_variance(self, v: Contrast) -> Fraction:
        with localcontext(CONTEXT, prec=self.working_digits):
            u = to_vector(v)
            variance = transform_matrix(self._V, {0: u})[0][0]
            return Fraction(variance if variance > self.compute_tolerance(u) else 0)

    def approximate_submatrix(self, indices: Set[int]) -> Matrix:
        return self._V
