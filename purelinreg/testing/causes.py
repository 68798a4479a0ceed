"""Suggest the cause of a wrong result, by finding the common bugs that would reproduce it."""

from collections.abc import Iterator
from math import isclose, nan

from .cases import Rows

SMALL = 1e-4  # the threshold for a small value, and for a small relative difference
LOST_DIGITS = "lost digits, as from single precision, early stopping or a small added constant"


def suggest_causes(
    actual: list[float], expected: list[float], rows: Rows, degree: int, fit_intercept: bool
) -> Iterator[str]:
    """Yield each bug that would give `actual` in place of `expected` on `rows`, likeliest first.

    Both lists start with the intercept. `actual` is shorter if the solver did not return numbers.
    """
    x, y, n = [row[0] for row in rows], [row[-1] for row in rows], len(rows)
    if max(x) - min(x) < SMALL ** (1 / degree) * min(x):
        yield (
            "lost digits (catastrophic cancellation), since x is far from zero. "
            "Subtract the means before multiplying"
        )
    if len(actual) != len(expected):
        return
    pairs = zip(actual, expected, strict=True)
    mismatches = [(a, b) for a, b in pairs if not isclose(a, b, rel_tol=1e-12)]
    if not mismatches:
        return
    # A wrong slope makes the intercept wrong too, so the last mismatch is the most informative.
    value, exact = mismatches[-1]

    if not isclose(value, exact) and _are_close(sorted(actual), sorted(expected)):
        order = "the slope first" if degree == 1 else "the lowest power first"
        yield f"the correct values are swapped. Return {order} and the intercept last"
    if _matches_line(actual, y, x, sum(y) / n, sum(x) / n):
        yield "x and y are swapped, so this line predicts x from y"
    if actual[0] == 0 and abs(expected[0]) > SMALL and any(actual):
        yield "no intercept was fitted"
    if not fit_intercept and isclose(actual[1], _fit_line(x, y, sum(x) / n, sum(y) / n)[1]):
        yield "the means were subtracted, which is correct only with an intercept"
    has_biased_means = _matches_line(actual, x, y, sum(x) / (n - 1), sum(y) / (n - 1))
    if has_biased_means or any(isclose(value, exact * k) for k in (n / (n - 1), (n - 1) / n)):
        yield "n versus n − 1. Use n for the means, and one divisor for covariance and variance"
    if value == 0 and abs(exact) < SMALL:
        yield "rounding, or a threshold that treats a small number as zero"
    if value in (exact // 1, int(exact)) or _matches_line(actual, x, y, sum(x) // n, sum(y) // n):
        yield "floor division (//) or int() has truncated a value"
    if any(value == round(exact, decimals) for decimals in range(16)):
        yield "rounding. Return every digit, and round only to print"
    if isclose(value, exact, rel_tol=SMALL):
        yield LOST_DIGITS


def _matches_line(
    actual: list[float], x: list[float], y: list[float], x_bar: float, y_bar: float
) -> bool:
    """Return whether `actual` is the deviation formula's result, with these values as the means."""
    return _are_close(actual[:2], _fit_line(x, y, x_bar, y_bar))


def _fit_line(x: list[float], y: list[float], x_bar: float, y_bar: float) -> list[float]:
    """Return the intercept and the slope, by the deviation formula."""
    sxy = sum((x_i - x_bar) * (y_i - y_bar) for x_i, y_i in zip(x, y, strict=True))
    slope = sxy / (sum((x_i - x_bar) ** 2 for x_i in x) or nan)
    return [y_bar - slope * x_bar, slope]


def _are_close(left: list[float], right: list[float]) -> bool:
    return all(map(isclose, left, right, strict=True))
