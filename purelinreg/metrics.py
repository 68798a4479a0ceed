"""Four metrics that score predictions. Read this file second.

Each starts from the residuals, e = y − ŷ: the observed values (y) minus the predictions (ŷ).
The examples score the line y = x + 1.4 on the five points of formulas.py:

    y    2     4     5     4     7
    ŷ    2.4   3.4   4.4   5.4   6.4
    e   −0.4   0.6   0.6  −1.4   0.6

Each metric takes the observed values `y_true` and the predictions `y_pred`. The optional
`sample_weight` gives each point a *weight* w: a point of weight 2 counts as two points. By default
every w is 1, so you can ignore it, and read Σw as n, the number of points.

`Fraction(a, b)` is a / b with no rounding. Pass a result to `float` to see it as a decimal.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any


def mean_absolute_error(
    y_true: Sequence[Any], y_pred: Sequence[Any], *, sample_weight: Sequence[Any] | None = None
) -> Fraction:
    """Return MAE = Σw·|e| / Σw, the mean size of a residual, in the units of y.

    In the example, it is (0.4 + 0.6 + 0.6 + 1.4 + 0.6) / 5. Quotes keep a decimal exact.

    >>> float(mean_absolute_error([2, 4, 5, 4, 7], ["2.4", "3.4", "4.4", "5.4", "6.4"]))
    0.72
    """
    e = compute_residuals(y_true, y_pred)
    w = get_weights(sample_weight, len(e))
    return Fraction(sum(w_i * abs(e_i) for w_i, e_i in zip(w, e, strict=True)), sum(w))


def mean_squared_error(
    y_true: Sequence[Any], y_pred: Sequence[Any], *, sample_weight: Sequence[Any] | None = None
) -> Fraction:
    """Return MSE = Σw·e² / Σw, which least squares minimizes. Its units are those of y, squared.

    In the example, it is (0.16 + 0.36 + 0.36 + 1.96 + 0.36) / 5 = 3.2 / 5.

    >>> float(mean_squared_error([2, 4, 5, 4, 7], ["2.4", "3.4", "4.4", "5.4", "6.4"]))
    0.64
    """
    e = compute_residuals(y_true, y_pred)
    w = get_weights(sample_weight, len(e))
    return Fraction(sum(w_i * e_i * e_i for w_i, e_i in zip(w, e, strict=True)), sum(w))


def root_mean_squared_error(
    y_true: Sequence[Any], y_pred: Sequence[Any], *, sample_weight: Sequence[Any] | None = None
) -> float:
    """Return RMSE = √MSE, in the units of y. Large residuals count for more, so RMSE ≥ MAE.

    Most square roots are not fractions, so the result is a float.

    >>> root_mean_squared_error([2, 4, 5, 4, 7], ["2.4", "3.4", "4.4", "5.4", "6.4"])
    0.8
    """
    return math.sqrt(mean_squared_error(y_true, y_pred, sample_weight=sample_weight))


def r2_score(
    y_true: Sequence[Any], y_pred: Sequence[Any], *, sample_weight: Sequence[Any] | None = None
) -> Fraction | float:
    """Return the coefficient of determination, R² = 1 − RSS / TSS.

    RSS = Σw·e² is the *residual sum of squares*. TSS = Σw·(y − ȳ)² is the *total sum of squares*:
    the RSS of always predicting the mean, ȳ = Σw·y / Σw. So an R² of 1 is perfect, and 0 is no
    better than the mean. Expanding the square gives the same TSS from the values themselves:

        TSS = Σw·y² − 2ȳ·Σw·y + Σw·ȳ² = Σw·y² − Σw·ȳ²        because Σw·y = Σw·ȳ

    In the example, TSS = 110 − 5·4.4² = 13.2, and R² = 1 − 3.2/13.2.

    >>> float(r2_score([2, 4, 5, 4, 7], ["2.4", "3.4", "4.4", "5.4", "6.4"]))
    0.7575757575757576

    Despite its name, R² is negative for predictions that are worse than the mean. If y is
    constant, TSS is 0 and R² is undefined, so the result is nan ("not a number").

    >>> float(r2_score([10, 11], [12, 13])), r2_score([3, 3], [3, 4])
    (-15.0, nan)
    """
    e = compute_residuals(y_true, y_pred)
    w = get_weights(sample_weight, len(e))
    y = to_exact(y_true)
    y_bar = Fraction(sum(w_i * y_i for w_i, y_i in zip(w, y, strict=True)), sum(w))
    rss = sum(w_i * e_i * e_i for w_i, e_i in zip(w, e, strict=True))
    tss = sum(w_i * y_i * y_i for w_i, y_i in zip(w, y, strict=True)) - sum(w) * y_bar**2
    if tss == 0:
        return math.nan
    return 1 - Fraction(rss, tss)


def compute_residuals(y_true: Iterable[Any], y_pred: Iterable[Any]) -> list[Any]:
    """Return e = y − ŷ for each point."""
    y, y_hat = to_exact(y_true), to_exact(y_pred)
    return [y_i - y_hat_i for y_i, y_hat_i in zip(y, y_hat, strict=True)]


def get_weights(sample_weight: Iterable[Any] | None, n: int) -> list[Any]:
    """Return the weight of each of the n points."""
    if sample_weight is None:
        return [1] * n
    return to_exact(sample_weight)


def to_exact(values: Iterable[Any]) -> list[Any]:
    """Return numbers, or their text, as Fractions, which never round. An int is already exact."""
    return [value if isinstance(value, int) else Fraction(value) for value in values]
