"""Sums of products: all that least squares needs to know about the rows.

For a line, these *sufficient statistics* are n, Σx, Σy, Σx², Σxy and Σy². They are the dot products
of every pair of the columns 1, x and y, and so they form the *Gram matrix* of those columns:

           1     x     y                  For the five points:
      1    n     Σx    Σy                      5    15    22
      x    Σx    Σx²   Σxy                    15    55    76
      y    Σy    Σxy   Σy²                    22    76   110

More terms only make the matrix larger: the entry for terms t and u is Σt·u. *Weighted least
squares* gives each row a weight w and minimizes Σw·e². Each entry is then Σw·t·u, and nothing else
changes. The Gram matrix of X is the product XᵀX, or XᵀWX if the diagonal matrix W holds weights.

The entries are exact, so the matrices of two sets of rows add up to the matrix of their union.
Streams, chunks, cross-validation and saved models all follow from that. Every level has an
indicator here, the baseline too, because rows that are added later may change the baseline.
"""

import math
import sys
from collections.abc import Sequence
from fractions import Fraction

from ..columns.exact import RationalColumn, compute_logarithm
from .gram import GramMatrix, compute_gram_matrix
from .terms import CONSTANT, TARGET, Term


def compute_sums(
    terms: Sequence[Term],
    X: Sequence[RationalColumn],
    y: RationalColumn,
    w: RationalColumn | None,
    XtX: GramMatrix | None = None,
) -> SumsOfProducts:
    """Return the sums of the rows. X has a column for each of `terms`, starting with CONSTANT.

    `XtX` may be given, if it was already computed for another target.
    """
    logs = [] if w is None else _compute_positive_logs(w)
    n = len(y) if w is None else len(logs)
    log_weight_sum = RationalColumn.from_floats(logs).compute_sum() if logs else Fraction(0)
    return SumsOfProducts(n, (*terms, TARGET), compute_gram_matrix([*X, y], w, XtX), log_weight_sum)


class SumsOfProducts:
    """A Gram matrix, indexed by term. `+` joins two sets of rows, and `-` removes a subset."""

    def __init__(
        self,
        n: int,
        terms: tuple[Term, ...],
        gram: GramMatrix,
        log_weight_sum: Fraction | None = Fraction(0),
    ):
        self.n = n  # rows of weight 0 carry no information, and are not counted
        self.terms = terms  # CONSTANT is first, and TARGET is last
        self.gram = gram
        self.log_weight_sum = log_weight_sum  # Σ log w, for the likelihood; None if unknown
        self._term_indices = {term: i for i, term in enumerate(terms)}
        self._centered_squares: dict[Term, Fraction] = {}  # a cache: each rank check needs them

    def get_sum(self, t: Term, u: Term = CONSTANT) -> Fraction:
        """Return Σw·t·u. The indicator of a level that these rows lack is 0 throughout."""
        i, j = self._term_indices.get(t), self._term_indices.get(u)
        return Fraction(0) if i is None or j is None else self.gram[i, j]

    def compute_sum_of_squares(self, t: Term, *, centered: bool = True) -> Fraction:
        """Return Σw·(t − t̄)², which is Σw·t² − (Σw·t)² / Σw; or if not `centered`, Σw·t²."""
        if not centered:
            return self.get_sum(t, t)
        if t not in self._centered_squares:
            correction = self.get_sum(t) ** 2 / self.get_sum(CONSTANT)
            self._centered_squares[t] = self.get_sum(t, t) - correction
        return self._centered_squares[t]

    def select_terms(self, terms: Sequence[Term]) -> GramMatrix:
        """Return the Gram matrix of `terms`."""
        return self.gram.select_submatrix([self._term_indices.get(term) for term in terms])

    def __add__(self, other: SumsOfProducts) -> SumsOfProducts:
        terms = (*dict.fromkeys(self.terms[:-1] + other.terms[:-1]), TARGET)
        gram = self.select_terms(terms) + other.select_terms(terms)
        left, right = self.log_weight_sum, other.log_weight_sum
        log_weight_sum = None if left is None or right is None else left + right
        return SumsOfProducts(self.n + other.n, terms, gram, log_weight_sum)

    def __sub__(self, other: SumsOfProducts) -> SumsOfProducts:
        log_weight_sum = None if other.log_weight_sum is None else -other.log_weight_sum
        return self + SumsOfProducts(-other.n, other.terms, -other.gram, log_weight_sum)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SumsOfProducts):
            return False
        terms = list({*self.terms, *other.terms})
        return self.n == other.n and self.select_terms(terms) == other.select_terms(terms)

    def __hash__(self) -> int:
        return hash((self.n, self.get_sum(TARGET)))


def _compute_positive_logs(w: RationalColumn) -> list[float]:
    """Return the logarithm of each weight that is not 0."""
    if max(w.max_bit_length, w.denominator_bit_length) < sys.float_info.max_exp - 1:
        return list(map(math.log, filter(None, w)))
    return list(map(compute_logarithm, filter(None, w.to_fractions())))  # beyond a float's range
