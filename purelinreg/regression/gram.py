"""The matrix products of least squares: the Gram matrix XᵀX, X·b, and quadratic forms.

To read the other files, you need only the contract: a matrix X is a list of its columns, and each
function returns exactly the Fractions that the textbook definition gives.

The rest is speed. The sums are taken over integer numerators, and they skip the zeros of *sparse*
columns, such as the indicator of one level among many.
"""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import compress, repeat
from typing import NamedTuple

from ..columns.exact import RationalColumn, scale_values, sum_products

type IntegerMatrix = list[list[int]]
type RowSelector = Callable[[Sequence[int]], Sequence[int]]

SPARSITY_SAMPLE_SIZE = 64
MIN_SPARSE_ROW_COUNT = 34  # on fewer rows, finding the zeros costs more than it saves
MIN_SPARSE_PROPORTION = 0.75


def compute_gram_matrix(
    X: Sequence[RationalColumn], w: RationalColumn | None = None, leading: GramMatrix | None = None
) -> GramMatrix:
    """Return XᵀX, whose entry (i, j) is Σ Xᵢ·Xⱼ; or with weights, XᵀWX, from Σ w·Xᵢ·Xⱼ.

    `leading` is an earlier result for the first columns of X, whose entries are then reused.

    >>> compute_gram_matrix([build_ones(3), RationalColumn([1, 2, 3])]).get_row(1)
    [Fraction(6, 1), Fraction(14, 1)]
    """
    columns = [column.numerators for column in X]
    weighted = columns if w is None else [(column * w).numerators for column in X]
    sparse = _compress_sparse_columns(columns)
    is_ones = list(map(_is_all_ones, columns))
    known = [] if leading is None else leading.numerators
    entries = [[*row, *repeat(0, len(X) - len(known))] for row in known]
    entries += [[0] * len(X) for _ in X[len(known) :]]
    pairs = [(i, j) for j in range(len(known), len(X)) for i in range(j + 1)]
    for i, j in pairs:
        if j in sparse and i not in sparse:
            i, j = j, i
        if i in sparse:
            entry = sum_products(sparse[i].values, sparse[i].select_rows(weighted[j]))
        else:
            entry = sum(weighted[j]) if is_ones[i] else sum_products(columns[i], weighted[j])
        entries[i][j] = entries[j][i] = entry
    scales = [column.denominator for column in X]
    return GramMatrix(entries, scales, 1 if w is None else w.denominator)


def combine_columns(X: Sequence[RationalColumn], b: Sequence[Fraction]) -> RationalColumn:
    """Return X·b, the linear combination b₀·X₀ + b₁·X₁ + ... of the columns."""
    factors = RationalColumn.from_fractions(
        [b_j / column.denominator for b_j, column in zip(b, X, strict=True)]
    )
    columns = [column.numerators for column in X]
    sparse = _compress_sparse_columns(columns)
    dense = {j: factor for j, factor in enumerate(factors.numerators) if j not in sparse}
    sums = list(_combine_integers([columns[j] for j in dense], dense.values(), len(X[0])))
    for j, (select_rows, values) in sparse.items():
        _add_at_rows(sums, select_rows, scale_values(values, factors.numerators[j]))
    return RationalColumn(sums, factors.denominator)


def compute_quadratic_forms(triangle: IntegerMatrix, columns: Sequence[Sequence[int]]) -> list[int]:
    """Return vᵀTv = Σᵢ vᵢ·(Σⱼ Tᵢⱼ·vⱼ) for each row v of `columns`, where T is upper triangular."""
    n, sparse = len(columns[0]), _compress_sparse_columns(columns)
    forms = [0] * n
    for i, (column, row) in enumerate(zip(columns, triangle, strict=True)):
        if i in sparse:
            select_rows, values = sparse[i]
            inner = _combine_integers(list(map(select_rows, columns[i:])), row, len(values))
            _add_at_rows(forms, select_rows, map(operator.mul, values, inner))
        else:
            inner = _combine_integers(columns[i:], row, n)
            products = inner if _is_all_ones(column) else map(operator.mul, column, inner)
            forms = list(map(operator.add, forms, products))
    return forms


def build_ones(n: int) -> RationalColumn:
    """Return the column of the constant term, for `n` rows."""
    return RationalColumn(bytes([1]) * n)  # bytes are a compact sequence of small integers


class GramMatrix:
    """A symmetric matrix of Fractions: the dot products of every pair of some columns.

    Entry (i, j) is  numerators[i][j] / (scales[i] · scales[j] · weight_scale).
    """

    def __init__(self, numerators: IntegerMatrix, scales: list[int], weight_scale: int):
        self.numerators, self.scales, self.weight_scale = numerators, scales, weight_scale

    def __len__(self) -> int:
        return len(self.scales)

    def __getitem__(self, indices: tuple[int, int]) -> Fraction:
        i, j = indices
        return Fraction(self.numerators[i][j], self.scales[i] * self.scales[j] * self.weight_scale)

    def get_row(self, i: int) -> list[Fraction]:
        """Return the entries of row i."""
        return [self[i, j] for j in range(len(self))]

    def get_components(self) -> tuple[IntegerMatrix, list[int], int]:
        """Return the arguments that construct this matrix, for serialization."""
        return self.numerators, self.scales, self.weight_scale

    def get_bit_lengths(self) -> list[int]:
        """Return the size of each diagonal entry, which determines the cost of its column."""
        return [row[i].bit_length() for i, row in enumerate(self.numerators)]

    def select_submatrix(self, indices: Sequence[int | None]) -> GramMatrix:
        """Return these rows and columns. An index of None gives zeros."""
        old = self.numerators
        entries = [[0 if i is None or j is None else old[i][j] for j in indices] for i in indices]
        scales = [1 if i is None else self.scales[i] for i in indices]
        return GramMatrix(entries, scales, self.weight_scale)

    def __add__(self, other: GramMatrix) -> GramMatrix:
        scales = list(map(math.lcm, self.scales, other.scales))
        weight_scale = math.lcm(self.weight_scale, other.weight_scale)
        left, right = (each._rescale_numerators(scales, weight_scale) for each in (self, other))
        entries = [list(map(operator.add, a, b)) for a, b in zip(left, right, strict=True)]
        return GramMatrix(entries, scales, weight_scale)

    def __neg__(self) -> GramMatrix:
        entries = [[-entry for entry in row] for row in self.numerators]
        return GramMatrix(entries, self.scales, self.weight_scale)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GramMatrix) or len(other) != len(self):
            return False
        return not any(map(any, (self + -other).numerators))

    def _rescale_numerators(self, scales: list[int], weight_scale: int) -> IntegerMatrix:
        """Return the numerators over these scales, which are multiples of the matrix's own."""
        factors = list(map(operator.floordiv, scales, self.scales))
        weight_factor = weight_scale // self.weight_scale
        return [
            list(scale_values(map(operator.mul, row, factors), factor * weight_factor))
            for row, factor in zip(self.numerators, factors, strict=True)
        ]


class _SparseColumn(NamedTuple):
    """A column without its zeros."""

    select_rows: RowSelector  # takes the nonzero rows of any column
    values: Sequence[int]


def _compress_sparse_columns(columns: Sequence[Sequence[int]]) -> dict[int, _SparseColumn]:
    """Return the columns that are mostly zeros, by index."""
    sparse: dict[int, _SparseColumn] = {}
    if len(columns[0]) < MIN_SPARSE_ROW_COUNT:
        return sparse
    all_indices: list[int] = []
    for j, column in enumerate(columns):
        sample = column[:: len(column) // SPARSITY_SAMPLE_SIZE + 1]
        if sample.count(0) > MIN_SPARSE_PROPORTION * len(sample):
            all_indices = all_indices or list(range(len(column)))
            if len(indices := list(compress(all_indices, column))) > 1:  # itemgetter needs two
                select_rows = operator.itemgetter(*indices)
                sparse[j] = _SparseColumn(select_rows, select_rows(column))
    return sparse


def _combine_integers(
    columns: Sequence[Sequence[int]], factors: Iterable[int], n: int
) -> Iterable[int]:
    """Return Σ factor·column in each row. `map` loops in C, and stores no intermediate column."""
    pairs = list(zip(columns, factors, strict=True))
    constant = sum(factor for column, factor in pairs if _is_all_ones(column))
    sums: Iterable[int] = repeat(constant, n)
    for column, factor in pairs:
        if not _is_all_ones(column) and any(column):
            sums = map(operator.add, sums, scale_values(column, factor))
    return sums


def _add_at_rows(sums: list[int], select_rows: RowSelector, values: Iterable[int]) -> None:
    """Add `values` to the selected rows of `sums`, in place."""
    for i, value in zip(select_rows(range(len(sums))), values, strict=True):
        sums[i] += value


def _is_all_ones(column: Sequence[int]) -> bool:
    """Return whether `column` is from `build_ones`, so that multiplying by it can be skipped."""
    return isinstance(column, bytes) and column.count(1) == len(column)
