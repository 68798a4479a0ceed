"""Symmetric matrices in decimals, for the products that would be too long to compute exactly.

Every function rounds to the precision of the current decimal context. Vectors and matrices are
mappings by index, in which an absent entry is 0. So the products skip the zeros of a *sparse*
vector, such as the contrast of two coefficients among hundreds.
"""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import combinations_with_replacement, repeat

type Vector = dict[int, Decimal]
type Matrix = dict[int, Vector]  # by row


def to_decimal(value: Fraction) -> Decimal:
    numerator, denominator = value.as_integer_ratio()
    return Decimal(numerator) / denominator


def to_vector(entries: Mapping[int, Fraction]) -> Vector:
    return {j: to_decimal(entry) for j, entry in entries.items() if entry}


def build_symmetric_matrix(triangle: Mapping[tuple[int, int], Decimal]) -> Matrix:
    """Return the matrix that has each entry of `triangle` at both (i, j) and (j, i)."""
    A: Matrix = {i: {} for i, _ in triangle}
    for (i, j), entry in triangle.items():
        A[i][j] = A[j][i] = entry
    return A


def scale_matrix(A: Matrix, factor: Decimal) -> Matrix:
    return {i: {j: factor * entry for j, entry in row.items()} for i, row in A.items()}


def transform_matrix(A: Matrix, R: Matrix) -> Matrix:
    """Return R·A·Rᵀ, for a symmetric A. That is symmetric too, so only one triangle is computed.

    If A is the covariance matrix of b, the result is that of R·b.
    """
    columns = set().union(*R.values())
    RA = {i: {k: _compute_dot_product(row, A[k]) for k in columns} for i, row in R.items()}
    pairs = combinations_with_replacement(R, 2)
    return build_symmetric_matrix({(i, j): _compute_dot_product(RA[i], R[j]) for i, j in pairs})


def generate_pivots(A: Matrix) -> Iterator[Decimal]:
    """Yield the pivots of Gaussian elimination, which regression/factorization.py explains.

    A must have every entry of its upper triangle. The caller must stop at a pivot of 0.
    """
    indices = sorted(A)
    rows = [[A[i][j] for j in indices[k:]] for k, i in enumerate(indices)]
    for k in range(len(rows)):
        pivot, *entries = rows[k]
        yield pivot
        for i, entry in enumerate(entries, start=k + 1):
            if multiplier := entry / pivot:
                pairs = zip(rows[i], entries[i - k - 1 :], strict=True)
                rows[i] = [a - multiplier * b for a, b in pairs]


def _compute_dot_product(u: Vector, v: Vector) -> Decimal:
    if len(u) > len(v):
        u, v = v, u
    return Decimal(math.sumprod(u.values(), map(v.get, u, repeat(0))))  # type: ignore[arg-type]
