"""Compare one solver's coefficients with the exact solution, within the bounds of bounds.py."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

from ..api.fitting.model import Model, fit
from ..columns.coercion import is_missing, to_builtin, to_list, unwrap_scalar
from ..columns.exact import compute_square_root, dot
from ..errors import RegressionError
from ..inputs.validation import validate_flag
from ..render.text import format_count, format_list, format_number, get_exponent
from .bounds import compute_error_bounds
from .reference import build_reference, to_finite_float

# The name and value of the intercept, and then of each coefficient. `...` means "do not check".
type Estimates = list[tuple[str, Any]]


def assert_least_squares(
    x: Any,
    y: Any = None,
    *,
    slope: Any = ...,
    coefficients: Any = ...,
    intercept: Any = ...,
    fit_intercept: bool = True,
    degree: int = 1,
    formula: str | None = None,
    weights: Any = None,
    tolerance: float = 1e-13,  # several hundred rounding errors of 1e-16
) -> None:
    """Raise AssertionError unless the values are the least-squares solution, to within rounding.

    Pass `slope` for one feature, or `coefficients` (in order, or by name) for several, and
    `intercept`. An omitted value is not checked; None, as from a missing `return`, fails.
    `x`, `y`, `degree`, `formula` and `weights` are as for `fit`, and `fit_intercept` is its
    `intercept`. `tolerance` is the relative error in the data that may explain an error.
    Raise RegressionError if an argument is invalid, or if the data have no unique solution.

    >>> x, y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
    >>> assert_least_squares(x, y, slope=1.0, intercept=1.4000000000000004)
    >>> assert_least_squares(x, y, slope=1.0, intercept=1.4002)
    Traceback (most recent call last):
    AssertionError: Not the least-squares solution.
      intercept: got 1.4002, exact 1.4 = 7/5 (3 digits correct; error 0.0002, allowed ...)
    """
    __tracebackhide__ = True  # pytest then points at the caller
    if isinstance(intercept, bool):
        raise RegressionError(
            f"intercept must be the value to check; got {intercept}. "
            "For a model without an intercept, pass fit_intercept=False."
        )
    validate_flag(fit_intercept, "fit_intercept")
    validate_tolerance(tolerance)
    model = fit(x, y, intercept=fit_intercept, degree=degree, formula=formula, weights=weights)
    estimates = label_estimates(model, intercept, slope=slope, coefficients=coefficients)
    if all(value is ... for _, value in estimates):
        raise RegressionError("At least one of slope, coefficients and intercept is required.")
    if mismatches := find_mismatches(estimates, model, tolerance):
        raise AssertionError("\n  ".join(["Not the least-squares solution.", *mismatches]))


def validate_tolerance(tolerance: Any) -> None:
    is_number = isinstance(tolerance, (Real, Decimal)) and not is_missing(tolerance)
    if not is_number or not 0 <= tolerance < 1:
        raise RegressionError(
            f"tolerance must be a number, at least 0 and less than 1; got {tolerance!r:.60}."
        )


def label_estimates(
    model: Model, intercept: Any, *, slope: Any = ..., coefficients: Any = ...
) -> Estimates:
    """Return the values paired with the terms of `model`. Raise RegressionError if they differ."""
    names = list(model.exact.coefficients)
    estimates = [("intercept", unwrap_scalar(intercept))]
    if slope is ... and (coefficients is ... or coefficients is None):
        return estimates + [(name, coefficients) for name in names]
    if coefficients is ... and len(names) == 1:
        return [*estimates, ("slope", unwrap_scalar(slope))]
    if slope is ...:
        if hasattr(coefficients, "keys") and set(coefficients.keys()) == set(names):
            return estimates + [(name, to_builtin(coefficients[name])) for name in names]
        values = [] if isinstance(coefficients, Mapping) else to_list(coefficients, "coefficients")
        if len(values) == 1 and isinstance(values[0], list):  # a matrix of one row
            values = values[0]
        if len(values) == len(names):
            return estimates + list(zip(names, map(unwrap_scalar, values), strict=True))
    raise RegressionError(
        f"coefficients must have one value for each of {format_list(names)}, without the "
        "intercept. For a single feature, pass either coefficients or slope."
    )


def find_mismatches(estimates: Estimates, model: Model, tolerance: float) -> list[str]:
    """Return the lines of a failure message, or none if `estimates` agree with `model`."""
    reference = build_reference(model)
    bounds = compute_error_bounds(reference, Fraction(tolerance))
    padding = [] if reference.has_intercept else [Fraction(0)]  # the intercept must be exactly 0
    comparisons = [
        CoefficientComparison(name, actual, expected, max_error)
        for (name, actual), expected, max_error in zip(
            estimates, padding + reference.b, padding + bounds.coefficients, strict=True
        )
    ]
    if mismatches := [str(comparison) for comparison in comparisons if comparison.is_mismatch]:
        return mismatches
    if comparisons[-1].actual is ...:  # the intercept alone does not determine the fitted values
        return []

    # Errors that are each within bounds must also cancel, as when a line rotates about its means.
    fitted_error = _compute_fitted_error(comparisons[len(padding) :], reference.XtX)
    if fitted_error <= bounds.fitted_values:
        return []
    return [
        f"Together, these give fitted values whose error has norm {format_number(fitted_error, 2)}"
        f", where {format_number(bounds.fitted_values, 2)} is allowed:",
        *(str(comparison) for comparison in comparisons if comparison.actual is not ...),
    ]


class CoefficientComparison(NamedTuple):
    """One value that a solver returned, with the exact value and the error allowed."""

    name: str
    actual: Any
    expected: Fraction
    max_error: Fraction

    @property
    def error(self) -> Fraction | None:
        """actual − expected, or None if `actual` is not a finite number."""
        try:
            return Fraction(*self.actual.as_integer_ratio()) - self.expected
        except AttributeError, OverflowError, ValueError:
            return None

    @property
    def is_mismatch(self) -> bool:
        if self.error is None:
            return self.actual is not ...
        # The correctly rounded value always passes.
        return abs(self.error) > self.max_error and self.actual != to_finite_float(self.expected)

    def __str__(self) -> str:
        expected, error = self.expected, self.error
        line = f"{self.name}: got {self.actual!r}, exact {format_number(expected, 17)}"
        if expected % 1 and expected.limit_denominator(10**6) == expected and abs(expected) < 1e12:
            line += f" = {expected}"  # a short fraction
        if not error:
            return line
        digit_count = get_exponent(expected / error) if abs(error) < abs(expected) else 0
        return (
            f"{line} ({format_count(digit_count, 'digit')} correct; "
            f"error {format_number(abs(error), 2)}, allowed {format_number(self.max_error, 2)})"
        )


def multiply_fitted_values(
    u: list[Fraction], v: list[Fraction], XtX: list[list[Fraction]]
) -> Fraction:
    """Return (X·u)ᵀ(X·v) = uᵀ·XᵀX·v, the dot product of the fitted values of u and of v."""
    return dot(u, [dot(row, v) for row in XtX])


def _compute_fitted_error(
    comparisons: list[CoefficientComparison], XtX: list[list[Fraction]]
) -> Fraction:
    """Return ‖X·d‖ = √(dᵀ·XᵀX·d), where d holds the errors of the coefficients."""
    d = [comparison.error or Fraction(0) for comparison in comparisons]
    if comparisons[0].actual is ...:  # the intercept was omitted, so use the one that minimizes it
        d[0] = -dot(XtX[0], d) / XtX[0][0]
    return compute_square_root(multiply_fitted_values(d, d, XtX))
