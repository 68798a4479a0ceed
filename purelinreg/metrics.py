"""Four metrics that score predictions. Read this file second.

Each starts from the residuals, e = y − ŷ: the observed values (y) minus the predictions (ŷ).
The examples score the line y = x + 1.4 on the five points of formulas.py:

    y    2     4     5     4     7
    ŷ    2.4   3.4   4.4   5.4   6.4
    e   −0.4   0.6   0.6  −1.4   0.6

Each metric takes the observed values `y_true` and the predictions `y_pred`, and raises DataError
if a value is invalid or the lengths differ. With `sample_weight`, every mean is a weighted mean.
The arithmetic is exact; only the result is rounded.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from .coercion import to_column_pair
from .errors import DataError
from .exact import RationalColumn, compute_square_root, dot, to_float


def mean_absolute_error(
    y_true: Iterable[Any], y_pred: Iterable[Any], *, sample_weight: Any = None
) -> float:
    """Return MAE = Σ|e| / n, the mean size of a residual, in the units of y.

    >>> round(mean_absolute_error([2, 4, 5, 4, 7], [2.4, 3.4, 4.4, 5.4, 6.4]), 9)
    0.72
    """
    y, y_hat, w = _convert_arguments(y_true, y_pred, sample_weight)
    return to_float(compute_mean(abs(y - y_hat), w), "the MAE")


def mean_squared_error(
    y_true: Iterable[Any], y_pred: Iterable[Any], *, sample_weight: Any = None
) -> float:
    """Return MSE = Σe² / n, which least squares minimizes. Its units are those of y, squared.

    >>> round(mean_squared_error([2, 4, 5, 4, 7], [2.4, 3.4, 4.4, 5.4, 6.4]), 9)
    0.64
    """
    y, y_hat, w = _convert_arguments(y_true, y_pred, sample_weight)
    return to_float(compute_mean_square(y - y_hat, w), "the MSE")


def root_mean_squared_error(
    y_true: Iterable[Any], y_pred: Iterable[Any], *, sample_weight: Any = None
) -> float:
    """Return RMSE = √MSE, in the units of y. Large residuals count for more, so RMSE ≥ MAE.

    >>> round(root_mean_squared_error([2, 4, 5, 4, 7], [2.4, 3.4, 4.4, 5.4, 6.4]), 9)
    0.8
    """
    y, y_hat, w = _convert_arguments(y_true, y_pred, sample_weight)
    return to_float(compute_square_root(compute_mean_square(y - y_hat, w)), "the RMSE")


def r2_score(y_true: Iterable[Any], y_pred: Iterable[Any], *, sample_weight: Any = None) -> float:
    """Return the coefficient of determination, R² = 1 − Σe² / Σ(y − ȳ)².

    The denominator is the *total sum of squares* (TSS): the RSS of always predicting the mean ȳ.
    So 1 is perfect, and 0 is no better than the mean. Here R² is 1 − 3.2/13.2:

    >>> round(r2_score([2, 4, 5, 4, 7], [2.4, 3.4, 4.4, 5.4, 6.4]), 4)
    0.7576

    Despite its name, R² is negative for predictions that are worse than the mean. If y is
    constant, there is no variance to explain, and R² is undefined:

    >>> r2_score([10, 11], [12, 13]), r2_score([3, 3], [3, 4])
    (-15.0, nan)
    """
    y, y_hat, w = _convert_arguments(y_true, y_pred, sample_weight)
    mse, variance = compute_mean_square(y - y_hat, w), compute_variance(y, w)  # RSS/n and TSS/n
    return to_float(compute_r_squared(mse, variance), "R²")


def compute_mean(v: RationalColumn, w: RationalColumn | None = None) -> Fraction:
    """Return Σv / n or, with weights, Σw·v / Σw."""
    return v.compute_mean() if w is None else dot(w, v) / w.compute_sum()


def compute_mean_square(e: RationalColumn, w: RationalColumn | None = None) -> Fraction:
    """Return Σe² / n or, with weights, Σw·e² / Σw."""
    return dot(e, e) / len(e) if w is None else compute_mean(e * e, w)


def compute_variance(y: RationalColumn, w: RationalColumn | None = None) -> Fraction:
    """Return Σ(y − ȳ)² / n, the MSE of always predicting the mean. Expanded, it is Σy²/n − ȳ²."""
    return compute_mean_square(y, w) - compute_mean(y, w) ** 2


def compute_r_squared(rss: Fraction, tss: Fraction) -> Fraction | None:
    """Return R² from the residual and total sums of squares (or their means); None if undefined."""
    return 1 - rss / tss if tss else None


def _convert_arguments(
    y_true: Any, y_pred: Any, sample_weight: Any
) -> tuple[RationalColumn, RationalColumn, RationalColumn | None]:
    y, y_hat = to_column_pair(y_true=y_true, y_pred=y_pred)
    if sample_weight is None:
        return y, y_hat, None
    _, w = to_column_pair(y_true=y, sample_weight=sample_weight)
    low, high = w.get_range()
    if low < 0 or high == 0:
        raise DataError("Each sample_weight must be 0 or more, and at least one must be positive.")
    return y, y_hat, w
