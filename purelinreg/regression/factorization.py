"""The LDLᵀ factorization of a Gram matrix A, which solves A·b = v and evaluates vᵀA⁻¹v.

A number of the shape vᵀA⁻¹v is a *quadratic form*; inference/ computes its variances from them.

*Gaussian elimination* solves equations by subtracting multiples of each from those below it. That
writes A = LDLᵀ, where L is lower triangular with ones on its diagonal, and D is diagonal. If
A = XᵀX, both have a statistical meaning. Regress column k of X on the columns before it. Then

    the *pivot* Dₖ is the residual sum of squares of that regression, and
    row k of L⁻¹ holds the combination of columns that gives its residuals.

For the columns 1, x and y of the five points, the pivots are n = 5, Sxx = 10 and RSS = 3.2.

The rest is speed. The elimination runs on integers, by Bareiss's method, and in an order that keeps
the zeros of a sparse matrix. tests/test_factorization.py compares it with the textbook algorithm.
"""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations_with_replacement
from typing import NamedTuple

from ..columns.exact import RationalColumn, scale_values, sum_products
from .gram import GramMatrix, IntegerMatrix, compute_quadratic_forms

type Vector = Sequence[Fraction]

MIN_SPARSE_ZERO_COUNT = 8  # in a row of A, as the indicator of one level among many has
QUADRATIC_FORM_BITS = 192  # the accuracy of `compute_row_forms`: nearly four times a float's

# For a progress display. It is called with the number of pivots done, and their total.
PIVOT_OBSERVER: ContextVar[Callable[[int, int], None] | None] = ContextVar("observer", default=None)


class AuxiliaryRegression(NamedTuple):
    """The regression of one column of X on the columns that were eliminated before it."""

    column: int
    rss: Fraction  # its pivot
    compute_combination: Callable[[], dict[int, Fraction]]  # its row of L⁻¹, which is costly


class Factorization:
    """The factors of a Gram matrix A. `solve` and the methods after it require `is_invertible`.

    >>> XtX = GramMatrix([[5, 15], [15, 55]], [1, 1], 1)  # the five points of formulas.py
    >>> Factorization(XtX).solve([22, 76])
    [Fraction(7, 5), Fraction(1, 1)]
    >>> Factorization(XtX).compute_inverse_diagonal()
    [Fraction(11, 10), Fraction(1, 10)]
    """

    def __init__(
        self, gram: GramMatrix, should_omit: Callable[[AuxiliaryRegression], bool] | None = None
    ):
        """Factor `gram`, without the columns whose regression `should_omit` is true of.

        If a column is omitted, `solve` gives it 0, and the methods after `solve` do not apply.
        """
        self._gram, entries = gram, gram.numerators
        # A fill-reducing ordering: sparse columns go first. The indicators of one feature are
        # orthogonal, so eliminating one leaves the others alone. Eliminating the constant first
        # would fill in all their zeros.
        order = sorted(range(len(gram)), key=lambda j: entries[j].count(0) < MIN_SPARSE_ZERO_COUNT)
        self._order: list[int] = []
        self._elimination = elimination = _BareissElimination()
        for position, j in enumerate(order):
            if should_omit and should_omit(self._regress_next_column(j)):
                elimination.remove_next_column()
            else:
                self._order.append(j)
                elimination.append_row([entries[j][i] for i in order[position:]])
            if observer := PIVOT_OBSERVER.get():
                observer(position + 1, len(order))
            if elimination.minors[-1] <= 0:
                break
        self._determinant = elimination.minors[-1]

    def __reduce__(self) -> tuple[object, ...]:
        return Factorization, (self._gram,)  # the factors are much larger than the matrix

    @property
    def is_invertible(self) -> bool:
        """Whether every pivot is positive, so that A·b = v has exactly one solution."""
        return self._determinant > 0

    def get_pivots(self) -> dict[int, Fraction]:
        """Return D by column, in elimination order, as far as the first pivot that is ≤ 0."""
        minors = self._elimination.minors
        return {
            j: self._scale_pivot(j, minors[k + 1], minors[k]) for k, j in enumerate(self._order)
        }

    def compute_residual_combination(self, j: int) -> dict[int, Fraction]:
        """Return column j's row of L⁻¹, by column. Its last entry, for column j itself, is 1."""
        return self._scale_inverse_row(
            j, self._elimination.compute_inverse_row(self._order.index(j))
        )

    def solve(self, v: Vector) -> list[Fraction]:
        """Return the b for which A·b = v."""
        integers, denominator = self._scale_vector(v)
        b = dict(zip(self._order, self._elimination.solve(integers), strict=True))
        return [
            Fraction(b.get(j, 0) * scale * self._gram.weight_scale, denominator * self._determinant)
            for j, scale in enumerate(self._gram.scales)
        ]

    def compute_determinant(self) -> Fraction:
        """Return the determinant of A, which is the product of the pivots."""
        gram = self._gram
        scale = math.prod(gram.scales) ** 2 * gram.weight_scale ** len(gram)
        return Fraction(self._determinant, scale)

    def compute_inverse_diagonal(self) -> list[Fraction]:
        """Return the diagonal of A⁻¹."""
        diagonal = dict(zip(self._order, self._elimination.inverse_diagonal, strict=True))
        return [
            Fraction(diagonal[j] * scale**2 * self._gram.weight_scale, self._determinant)
            for j, scale in enumerate(self._gram.scales)
        ]

    def compute_inverse_form(self, v: Vector) -> Fraction:
        """Return the quadratic form vᵀA⁻¹v."""
        return self.compute_leading_forms(v, [len(v)])[0]

    def compute_leading_forms(self, v: Vector, sizes: Iterable[int]) -> list[Fraction]:
        """Return vᵀA⁻¹v for the leading principal submatrix of each size, with as much of v."""
        integers, denominator = self._scale_vector(v)
        elimination, gram = self._elimination, self._gram
        forms = [0, *elimination.accumulate_forms(elimination.substitute_forward(integers))]
        return [
            Fraction(forms[k] * gram.weight_scale, elimination.minors[k] * denominator**2)
            if max(self._order[:k], default=-1) < k  # the elimination passed through this submatrix
            else Factorization(gram.select_submatrix(range(k))).compute_inverse_form(v[:k])
            for k in sizes
        ]

    def compute_row_forms(self, X: Sequence[RationalColumn]) -> RationalColumn:
        """Return vᵀA⁻¹v for each row v of X, with a relative error below 2^−QUADRATIC_FORM_BITS.

        Exact values would have thousands of digits in every row. So A⁻¹ is rounded, once.
        """
        triangle, fraction_bits = self._rounded_inverse
        scales = RationalColumn.from_fractions(
            [Fraction(self._gram.scales[j], X[j].denominator) for j in self._order]
        )
        s, weight_scale = scales.numerators, self._gram.weight_scale
        matrix = [
            [entry * s[i] * s[j] * weight_scale for j, entry in enumerate(row, start=i)]
            for i, row in enumerate(triangle)
        ]
        forms = compute_quadratic_forms(matrix, [X[j].numerators for j in self._order])
        return RationalColumn(forms, scales.denominator**2 << fraction_bits)

    def approximate_inverse(
        self, indices: Collection[int], bit_count: int
    ) -> dict[tuple[int, int], Fraction]:
        """Return entry (i, j) of A⁻¹ for each unordered pair of `indices`.

        Its error is at most 2^−bit_count / √(Aᵢᵢ·Aⱼⱼ).
        """
        gram, order = self._gram, self._order
        bits = bit_count + max(gram.get_bit_lengths()) + 1
        positions = [k for k, j in enumerate(order) if j in indices]
        entries = chain.from_iterable(self._elimination.approximate_inverse(bits, positions))
        pairs = combinations_with_replacement([order[k] for k in positions], 2)
        return {
            (i, j): Fraction(entry * gram.scales[i] * gram.scales[j] * gram.weight_scale, 1 << bits)
            for (i, j), entry in zip(pairs, entries, strict=True)
        }

    @cached_property
    def _rounded_inverse(self) -> tuple[IntegerMatrix, int]:
        """The upper triangle of the numerators' inverse in fixed point, and its fraction bits.

        Entries off the diagonal are doubled, to stand for the lower triangle too.

        vᵀA⁻¹v ≥ vⱼ²/Aⱼⱼ for every j, by the Cauchy-Schwarz inequality. So an error of ε/max(Aⱼⱼ)
        in each of the p² entries is a relative error of at most p²·ε in the form.
        """
        max_diagonal_bits = max(self._gram.get_bit_lengths())
        entry_count_bits = 2 * len(self._gram).bit_length()
        doubled_error_bits = 2  # each entry is within 2 units, and then doubled
        bits = QUADRATIC_FORM_BITS + max_diagonal_bits + entry_count_bits + doubled_error_bits
        inverse = self._elimination.approximate_inverse(bits, range(len(self._gram)))
        return [[row[0], *scale_values(row[1:], 2)] for row in inverse], bits

    def _regress_next_column(self, j: int) -> AuxiliaryRegression:
        """Return the regression of column j, which is next in order, on those eliminated so far."""
        elimination = self._elimination
        previous, entries = elimination.minors[-1], elimination.get_next_column()
        [minor] = elimination.reduce_row([self._gram.numerators[j][j]])

        def compute_combination() -> dict[int, Fraction]:
            row = elimination.substitute_back([-previous * entry for entry in entries])
            return self._scale_inverse_row(j, [*row, previous])

        return AuxiliaryRegression(j, self._scale_pivot(j, minor, previous), compute_combination)

    def _scale_pivot(self, j: int, minor: int, previous_minor: int) -> Fraction:
        """Return the pivot of column j on the scale of A, from two minors of the numerators."""
        return Fraction(minor, previous_minor * self._gram.scales[j] ** 2 * self._gram.weight_scale)

    def _scale_inverse_row(self, j: int, row: list[int]) -> dict[int, Fraction]:
        """Return column j's row of L⁻¹ on the scale of A, from an integer multiple of it."""
        columns, scales = [*self._order[: len(row) - 1], j], self._gram.scales
        return {
            i: Fraction(entry * scales[i], row[-1] * scales[j])
            for i, entry in zip(columns, row, strict=True)
        }

    def _scale_vector(self, v: Vector) -> tuple[list[int], int]:
        """Return v on the numerators' scale and in elimination order, over one denominator."""
        column = RationalColumn.from_fractions(v)
        integers = [column.numerators[j] * self._gram.scales[j] for j in self._order]
        divisor = math.gcd(column.denominator, *integers)
        return [integer // divisor for integer in integers], column.denominator // divisor


class _BareissElimination:
    """Gaussian elimination of a symmetric matrix of integers, without fractions.

    Ordinary elimination clears the entries below a pivot by subtracting a multiple of its row:

        row ← row − (entry / pivot) · pivot_row

    To stay in integers, multiply through by the pivot. The entries would then double in length at
    every step, but the previous pivot always divides them (Sylvester's identity), so we divide:

        row ← (pivot · row − entry · pivot_row) / previous_pivot

    Each entry is then a *minor*, the determinant of a submatrix. In particular, the diagonal holds
    the leading principal minors M₁, M₂, ..., and with M₀ = 1 the true pivot Dₖ is Mₖ₊₁ / Mₖ.

    >>> elimination = _BareissElimination()
    >>> for row in [5, 15, 22], [55, 76], [110]:  # the upper triangle
    ...     elimination.append_row(row)
    >>> elimination.rows
    [[5, 15, 22], [50, 50], [160]]

    For the five points, the middle row is the denominator and the numerator of the sum formula.
    """

    def __init__(self) -> None:
        self.rows: IntegerMatrix = []  # each from its pivot onward
        self.minors = [1]

    def append_row(self, row: list[int]) -> None:
        """Eliminate the next row of the matrix, which is given from its diagonal onward."""
        self.rows.append(self.reduce_row(row))
        self.minors.append(self.rows[-1][0])

    def reduce_row(self, row: list[int]) -> list[int]:
        """Return the next row, or its leading entries, after the step of every earlier pivot."""
        i, scale = len(self.rows), 1
        for k, pivot_row in enumerate(self.rows):
            # By symmetry, the entry below the pivot is also in its row. A step only rescales a row
            # whose entry is 0, so that is deferred.
            if entry := pivot_row[i - k]:
                previous, pivot = self.minors[k], pivot_row[0]
                pairs = zip(_rescale_row(row, scale, previous), pivot_row[i - k :], strict=False)
                row, scale = [(pivot * a - entry * b) // previous for a, b in pairs], pivot
        return _rescale_row(row, scale, self.minors[-1])

    def get_next_column(self) -> list[int]:
        """Return the entries above the next pivot."""
        return [row[len(self.rows) - k] for k, row in enumerate(self.rows)]

    def remove_next_column(self) -> None:
        """Continue as if the matrix had lacked the next row and column."""
        for k, row in enumerate(self.rows):
            del row[len(self.rows) - k]

    def substitute_forward(self, v: Sequence[int]) -> list[int]:
        """Return what the elimination would have made of v, as one more column of the matrix."""
        v = list(v)
        for k, (pivot, *entries) in enumerate(self.rows):
            pairs = zip(v[k + 1 :], entries, strict=True)
            v[k + 1 :] = [(pivot * a - v[k] * b) // self.minors[k] for a, b in pairs]
        return v

    def substitute_back(self, right_side: Sequence[int], known: Sequence[int] = ()) -> list[int]:
        """Solve the first len(right_side) rows, given the `known` unknowns that follow them."""
        unknowns = list(known)
        for k in reversed(range(len(right_side))):
            pivot, *entries = self.rows[k][: len(unknowns) + 1]
            unknowns.insert(0, (right_side[k] - sum_products(entries, unknowns)) // pivot)
        return unknowns

    def solve(self, v: Sequence[int]) -> list[int]:
        """Return the solution times the determinant, which is an integer by Cramer's rule."""
        determinant = self.minors[-1]
        return self.substitute_back([determinant * entry for entry in self.substitute_forward(v)])

    def compute_inverse_row(self, k: int) -> list[int]:
        """Return rₖ: row k of L⁻¹ as far as the diagonal, times Mₖ to make it integer."""
        return self.substitute_back([0] * k, known=[self.minors[k]])

    @cached_property
    def inverse_rows(self) -> IntegerMatrix:
        """rₖ for every k."""
        return [self.compute_inverse_row(k) for k in range(len(self.rows))]

    def accumulate_forms(self, z: Iterable[int], start: int = 0) -> list[int]:
        """Return Mₖ·vᵀA⁻¹v for each leading submatrix, from z = substitute_forward(v).

        A⁻¹ = L⁻ᵀD⁻¹L⁻¹, so vᵀA⁻¹v = Σ zₖ² / (Mₖ·Mₖ₊₁). The entries of z before `start` are 0.
        """
        forms = [0]
        for k, z_k in enumerate(z, start):
            forms.append((self.minors[k + 1] * forms[-1] + z_k * z_k) // self.minors[k])
        return forms[1:]

    @cached_property
    def inverse_diagonal(self) -> list[int]:
        """Times the determinant. Entry j is the form of the unit vector j, whose z is rₖ[j]."""
        return [
            self.accumulate_forms([r[j] for r in self.inverse_rows[j:]], start=j)[-1]
            for j in range(len(self.rows))
        ]

    def approximate_inverse(self, fraction_bits: int, indices: Sequence[int]) -> IntegerMatrix:
        """Return the upper triangle of A⁻¹·2^fraction_bits at ascending `indices`, to within 2.

        A⁻¹ = L⁻ᵀ·(D⁻¹L⁻¹), and row k of those two factors is rₖ/Mₖ and rₖ/Mₖ₊₁. We round both
        factors to fixed point, and multiply them.

        An entry of the product is a sum of at most p products. Rounding a factor by one unit
        changes a product by at most the other factor, so the sum is within 2·p·max|factor| units.
        The guard bits make that less than one unit of the result; the final shift adds one more.
        """
        r, M, size = self.inverse_rows, self.minors, len(self.rows)
        max_factor_bits = max(
            max(map(abs, r[k])).bit_length() - min(M[k], M[k + 1]).bit_length() + 1
            for k in range(size)
        )
        guard_bits = max(0, max_factor_bits) + (2 * size).bit_length() + 1
        working_bits = fraction_bits + guard_bits
        # Column j of each factor, from row j down. Above that, L⁻¹ is zero.
        left = [[(r[k][j] << working_bits) // M[k] for k in range(j, size)] for j in indices]
        right = {
            j: [(r[k][j] << working_bits) // M[k + 1] for k in range(j, size)] for j in indices
        }
        shift = 2 * working_bits - fraction_bits
        return [
            [sum_products(column[j - i :], right[j]) >> shift for j in indices if j >= i]
            for i, column in zip(indices, left, strict=True)
        ]


def _rescale_row(row: list[int], old_scale: int, new_scale: int) -> list[int]:
    """Return row · new_scale / old_scale, which must be integers."""
    return row if new_scale == old_scale else [a * new_scale // old_scale if a else 0 for a in row]
