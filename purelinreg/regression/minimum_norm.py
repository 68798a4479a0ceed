"""The minimum-norm solution, for terms that are collinear or that outnumber the rows.

Then many coefficient vectors b give the same fitted values. scikit-learn returns the shortest,
leaving the intercept out of the length. To find it, first center the columns, which removes the
intercept. The normal equations of the dependent terms repeat the others, so only those of the
independent terms constrain b:

    A·b = v,      where A and v are those terms' rows of the centered XᵀX and Xᵀy.

Split any solution into a combination Aᵀz of the rows of A, and a part orthogonal to them. The
second part does not change A·b, and only adds length. So the shortest solution is

    b = Aᵀz,      where  AAᵀ·z = v.

For the five points with x given twice, A = (10 10) and v = 10, so z = 10/200 and b = (½, ½).

The part that only adds length is a combination of the null vectors, which are the rows of a matrix
N. So we may instead subtract it from any solution b₀, such as that of the independent terms alone:

    b = b₀ − Nᵀz,      where  NNᵀ·z = N·b₀.

There, N = (−1 1) and b₀ = (1, 0), so z = −½ and b is the same. A has a row for each independent
term and N for each dependent one, so we use whichever is less work.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

from ..columns.exact import FLOAT_BITS, RationalColumn, dot, round_to_bits
from .collinearity import NullVector
from .factorization import Factorization
from .gram import combine_columns, compute_gram_matrix
from .independence import Selection
from .sums import SumsOfProducts
from .terms import CONSTANT, TARGET, Term

# A dependence that holds only to within rounding has a null vector of thousands of digits. Rounding
# it to this precision is like changing the data in their 58th digit.
NULL_VECTOR_BITS = 192
SOLVE_COST = 5  # measured: one solution costs as much as this many rows of the factorization


class MinimumNormSolver:
    """Solves for any number of targets that have the same XᵀX, which is factored once."""

    def __init__(self, sums: SumsOfProducts, terms: Sequence[Term], selection: Selection):
        """`terms` excludes the constant. There is an intercept if `selection` includes it."""
        self._sums, self._terms, self._selection = sums, terms, selection
        self._independent = [term for term in selection.independent if term]
        self._has_intercept = CONSTANT in selection.independent
        null_count = len(selection.null_vectors)
        self._row_bits = [NULL_VECTOR_BITS + FLOAT_BITS] * null_count  # of N
        self._uses_null_vectors = null_count == len(terms) - len(self._independent)
        if len(self._independent) < len(terms):
            A_bits = self._estimate_A_bits()
            if not self._uses_null_vectors or _estimate_work(A_bits) < _estimate_work(
                self._row_bits
            ):
                self._uses_null_vectors, self._row_bits = False, A_bits

    def estimate_work(self, target_count: int) -> int:
        """Return the approximate number of bit operations that `target_count` solutions need."""
        further_rows = SOLVE_COST * (target_count - 1)
        work = _estimate_work(self._row_bits, len(self._row_bits) + further_rows)
        if self._uses_null_vectors and further_rows:  # b₀, whose XᵀX is already factored
            square_bits = self._sums.select_terms(self._selection.independent).get_bit_lengths()
            work += _estimate_work([bits // 2 for bits in square_bits], further_rows)
        return work

    def solve(self, sums: SumsOfProducts) -> tuple[Fraction, list[Fraction]]:
        """Return the intercept and the coefficients of `terms`, for the target of `sums`."""
        if self._uses_null_vectors:
            columns, XtX = self._selection.columns, self._selection.XtX
            Xty = [sums.get_sum(term, TARGET) for term in columns]
            coefficients = dict(zip(columns, XtX.solve(Xty), strict=True))
            b = [coefficients.get(term, Fraction(0)) for term in self._terms]
            if not self._rows:  # the solution is unique
                return coefficients.get(CONSTANT, Fraction(0)), b
            b0 = RationalColumn.from_fractions(b)
            b = (b0 - self._combine_rows([dot(row, b0) for row in self._rows])).to_fractions()
        else:
            v = [self._compute_cross_product(sums, t) for t in self._independent]
            b = self._combine_rows(v).to_fractions() if v else [Fraction(0)] * len(self._terms)
        return self._compute_mean(sums, TARGET) - dot(b, self._means), b

    def _compute_cross_product(self, sums: SumsOfProducts, t: Term) -> Fraction:
        """Return Σ(t − t̄)(y − ȳ)."""
        return sums.get_sum(t, TARGET) - sums.get_sum(t) * self._compute_mean(sums, TARGET)

    def _combine_rows(self, products: list[Fraction]) -> RationalColumn:
        """Return the combination of the rows whose dot products with them are `products`."""
        return combine_columns(self._rows, self._row_factorization.solve(products))

    @cached_property
    def _means(self) -> list[Fraction]:
        """The value on which each term is centered."""
        return [self._compute_mean(self._sums, term) for term in self._terms]

    @cached_property
    def _row_factorization(self) -> Factorization:
        """NNᵀ or AAᵀ. gram.py reads a list as columns, so to it the rows are Nᵀ or Aᵀ."""
        return Factorization(compute_gram_matrix(self._rows))

    @cached_property
    def _rows(self) -> list[RationalColumn]:
        """N or A."""
        if self._uses_null_vectors:
            return [self._build_N_row(f()) for f in self._selection.null_vectors.values()]
        return list(map(self._build_A_row, self._independent))

    def _build_A_row(self, t: Term) -> RationalColumn:
        """Return Σ(t − t̄)(u − ū) for each term u."""
        total, pairs = self._sums.get_sum(t), zip(self._terms, self._means, strict=True)
        return RationalColumn.from_fractions(
            [self._sums.get_sum(t, u) - total * m for u, m in pairs]
        )

    def _build_N_row(self, null_vector: NullVector) -> RationalColumn:
        """Return the coefficient of each term in `null_vector`: exactly, if they are short."""
        values = [null_vector.get(term, Fraction(0)) for term in self._terms]
        row = RationalColumn.from_fractions(values)
        if row.max_bit_length <= NULL_VECTOR_BITS:
            return row
        return RationalColumn.from_fractions([round_to_bits(v, NULL_VECTOR_BITS) for v in values])

    def _estimate_A_bits(self) -> list[int]:
        """A row of A is over one denominator, so the longest term lengthens its entries too."""
        square_bits = self._sums.select_terms(self._terms).get_bit_lengths()
        longest, bits = max(square_bits), dict(zip(self._terms, square_bits, strict=True))
        return [(2 * bits[term] + longest) // 3 for term in self._independent]  # as measured

    def _compute_mean(self, sums: SumsOfProducts, term: Term) -> Fraction:
        """Return the value on which `term` is centered: its mean or, with no intercept, 0."""
        return sums.get_sum(term) / sums.get_sum(CONSTANT) if self._has_intercept else Fraction(0)


def _estimate_work(bit_lengths: Sequence[int], row_count: int | None = None) -> int:
    """Return the cost of eliminating `row_count` rows of a Gram matrix, by default all of them.

    `bit_lengths` has the size of the entries in each of the vectors whose products it holds.
    """
    size = len(bit_lengths)
    return size**2 * sum(bit_lengths) ** 2 * (size if row_count is None else row_count)
