"""The mean square, the variance and R² of exact columns, as metrics.py defines them for lists."""

from fractions import Fraction

from ..columns.exact import RationalColumn, dot


def compute_mean_square(e: RationalColumn) -> Fraction:
    """Return Σe² / n."""
    return dot(e, e) / len(e)


def compute_variance(y: RationalColumn) -> Fraction:
    """Return Σ(y − ȳ)² / n, the MSE of always predicting the mean. Expanded, it is Σy²/n − ȳ²."""
    return compute_mean_square(y) - y.compute_mean() ** 2


def compute_r_squared(rss: Fraction, tss: Fraction) -> Fraction | None:
    """Return R² from the residual and total sums of squares (or their means); None if undefined."""
    return 1 - rss / tss if tss else None
