"""Least squares for any number of terms: multiple regression.

With terms t₀, t₁, t₂, ... the model is  ŷ = b₀t₀ + b₁t₁ + b₂t₂ + ...  As in formulas.py, Σe² is
minimal where its derivative by every coefficient is zero, that is, where Σtᵢ·e = 0 for every term.
Substituting e = y − ŷ gives one *normal equation* for each term:

    b₀·Σtᵢt₀ + b₁·Σtᵢt₁ + b₂·Σtᵢt₂ + ... = Σtᵢy

The terms are the columns of the design matrix X. So the sums Σtᵢtⱼ are the Gram matrix XᵀX, the
sums Σtᵢy are the vector Xᵀy, and the equations are

    XᵀX·b = Xᵀy            For the five points, b₀ = c and b₁ = m:     5·b₀ + 15·b₁ = 22
                                                                      15·b₀ + 55·b₁ = 76

Σtᵢ·e = 0 says that the residuals are *orthogonal* to every term. ŷ is a combination of the terms,
so Σŷ·e = 0 too, and the residual sum of squares is

    RSS = Σ(y − ŷ)·e = Σy·e = Σy² − Σy·ŷ = yᵀy − b·Xᵀy          110 − (1.4·22 + 1·76) = 3.2

The *condition number* of a matrix is how much solving with it can amplify a relative error. That of
XᵀX is the square of that of X, so numerical libraries avoid the normal equations: they would lose
twice as many digits. We do not round, so the simplest method is exact.
"""

from fractions import Fraction
from typing import NamedTuple

from ..columns.exact import dot
from .collinearity import InconsistentSumsError, validate_full_rank
from .factorization import Factorization
from .sums import SumsOfProducts
from .terms import CONSTANT, TARGET, Term
from .variance import compute_r_squared


def solve_normal_equations(
    sums: SumsOfProducts, terms: list[Term], XtX: Factorization | None = None
) -> Solution:
    """Return the least-squares fit of the target on `terms`, or raise CollinearityError.

    `XtX` may be given, if it was already factored for another target.

    >>> from .gram import GramMatrix
    >>> from .expressions import Expression
    >>> x = Term(Expression.from_feature("x"))
    >>> gram = GramMatrix([[5, 15, 22], [15, 55, 76], [22, 76, 110]], [1, 1, 1], 1)
    >>> sums = SumsOfProducts(5, (CONSTANT, x, TARGET), gram)
    >>> solution = solve_normal_equations(sums, [CONSTANT, x])
    >>> solution.b, solution.rss
    ([Fraction(7, 5), Fraction(1, 1)], Fraction(16, 5))
    """
    if XtX is None:
        XtX = Factorization(sums.select_terms(terms))
    Xty = [sums.get_sum(term, TARGET) for term in terms]
    yty = sums.get_sum(TARGET, TARGET)
    validate_full_rank(sums, terms, XtX)
    b = XtX.solve(Xty)
    rss = yty - dot(b, Xty)
    if rss < 0:
        raise InconsistentSumsError
    return Solution(sums, terms, XtX, Xty, b, rss)


class Solution(NamedTuple):
    """An exact least-squares fit. Everything in inference/ starts from one."""

    sums: SumsOfProducts
    terms: list[Term]
    XtX: Factorization
    Xty: list[Fraction]
    b: list[Fraction]  # the coefficient of each term
    rss: Fraction

    @property
    def has_intercept(self) -> bool:
        """Whether the constant is among the terms."""
        return self.terms[0] == CONSTANT

    @property
    def df(self) -> int:
        """The residual degrees of freedom: the rows, less one for each coefficient."""
        return self.sums.n - len(self.terms)

    @property
    def model_df(self) -> int:
        """The number of coefficients other than the intercept."""
        return len(self.terms) - 1 if self.has_intercept else len(self.terms)

    @property
    def tss(self) -> Fraction:
        """The total sum of squares: the RSS with the intercept alone or, if none, with no terms."""
        return self.sums.compute_sum_of_squares(TARGET, centered=self.has_intercept)

    @property
    def r_squared(self) -> Fraction | None:
        """1 − RSS / TSS, or None if TSS is 0."""
        return compute_r_squared(self.rss, self.tss)

    @property
    def residual_variance(self) -> Fraction:
        """s² = RSS / df, which estimates σ², the variance of y about the true model.

        Dividing by n would underestimate σ², since b was chosen to make these residuals small.
        It requires df > 0.
        """
        return self.rss / self.df

    @property
    def adjusted_r_squared(self) -> Fraction | None:
        """1 − s² / (TSS / (n − 1)), or with n if there is no intercept.

        Unlike R², it can fall when a useless term is added.
        """
        if not self.df:
            return None
        return compute_r_squared(self.residual_variance, self.tss / (self.df + self.model_df))
