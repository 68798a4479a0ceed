"""Pearson's correlation r: the slope of the line when both columns are standardized.

The deviation formula gives m = Sxy / Sxx. Measuring x and y in their standard deviations, sx and
sy, multiplies the slope by sx/sy = √(Sxx/Syy), where Syy = Σ(y − ȳ)²:

             Sxy                           sy
    r = ─────────────        so    m = r · ──        For the five points, r = 10 / √(10 · 13.2).
         √(Sxx·Syy)                        sx

r has no units, and is symmetric in x and y. The line has RSS = Syy − Sxy²/Sxx, so its R² is r²,
and r lies between −1 and 1. It measures only *linear* association.
"""

from collections.abc import Sequence
from fractions import Fraction

from ..columns.exact import RationalColumn, compute_square_root
from ..regression.gram import build_ones, compute_gram_matrix


def compute_correlation(sxy: Fraction, sxx: Fraction, syy: Fraction) -> Fraction | None:
    """Return r, or None if either column is constant. r² is exact, so r is rounded only once."""
    if sxx == 0 or syy == 0:
        return None
    magnitude = compute_square_root(sxy**2 / (sxx * syy))
    return -magnitude if sxy < 0 else magnitude


def compute_correlation_matrix(columns: Sequence[RationalColumn]) -> list[list[Fraction | None]]:
    n = len(columns[0])
    gram = compute_gram_matrix([build_ones(n), *columns])
    indices = range(1, len(gram))
    S = {(i, j): gram[i, j] - gram[0, i] * gram[0, j] / n for i in indices for j in indices}
    return [[compute_correlation(S[i, j], S[i, i], S[j, j]) for j in indices] for i in indices]
