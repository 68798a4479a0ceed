"""Format a model as an equation, with enough digits to reproduce its predictions.

Six digits are usually enough. But if x is a timestamp, slope·x and the intercept are huge and
nearly cancel, so rounding either would ruin the result. Each coefficient therefore gets digits
until its rounding error, at the term's largest value, is small relative to the deviation of y.
"""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from ...columns.exact import compute_square_root
from ...inputs.notation import format_term, parenthesize_name
from ...regression.terms import CONSTANT, TARGET, Term
from ...render.text import (
    DEFAULT_DIGITS,
    format_decimal,
    format_sum,
    get_exponent,
    round_significant,
)
from .solving import FittedModel

PREDICTION_TOLERANCE = Fraction(1, 10**4)  # relative to the standard deviation of y
RELATIVE_ROUNDING_TOLERANCE = Fraction(1, 10**14)  # of y's size: what float inputs can cause


def format_equation(fitted: FittedModel, b: Sequence[Fraction] | None = None) -> str:
    """Return text such as "y = 3 * x - 1". The intercept is last, and is omitted if it is 0.

    `b` replaces the least-squares coefficients.
    """
    coefficients = _round_coefficients(fitted, fitted.solution.b if b is None else b)
    intercept = coefficients.pop(CONSTANT, Decimal(0))
    products = [(value, f" * {_format_factor(t)}") for t, value in coefficients.items()]
    products += [(intercept, "")] if intercept or not products else []
    text = format_sum((v < 0, format_decimal(v.copy_abs()) + factor) for v, factor in products)
    return f"{fitted.fitted_target_name} = {text}"


def _format_factor(term: Term) -> str:
    is_delimited = not any(variable.is_feature or variable.level for variable in term)
    return format_term(term) if is_delimited else parenthesize_name(format_term(term))


def _round_coefficients(fitted: FittedModel, values: Sequence[Fraction]) -> dict[Term, Decimal]:
    sums, terms = fitted.solution.sums, fitted.solution.terms
    y_size = compute_square_root(sums.get_sum(TARGET, TARGET) / sums.get_sum(CONSTANT))
    y_deviation = compute_square_root(sums.compute_sum_of_squares(TARGET) / sums.get_sum(CONSTANT))
    tolerance = PREDICTION_TOLERANCE * (y_deviation or y_size) / len(terms)
    zero_tolerance = min(RELATIVE_ROUNDING_TOLERANCE * y_size, tolerance)
    coefficients = {}
    for term, b in zip(terms, values, strict=True):
        bound = _compute_term_bound(fitted, term)
        is_zero = abs(b) * bound <= zero_tolerance
        coefficients[term] = Decimal(0) if is_zero else _round_within(b, tolerance / bound)
    return coefficients


def _compute_term_bound(fitted: FittedModel, term: Term) -> Fraction:
    """Return a bound on the absolute value of `term` in the fitted rows."""
    numbers = [variable for variable in term if variable.level is None]
    if all(variable.base.is_feature and variable.exponent > 0 for variable in numbers):
        bounds = {f.name: max(-f.low, f.high) for f in fitted.schema.features}
        return Fraction(math.prod(bounds[v.features[0]] ** v.exponent for v in numbers))
    sums = fitted.solution.sums  # no value's square exceeds the sum of the squares
    return compute_square_root(sums.get_sum(term, term) * fitted.sums.n / sums.get_sum(CONSTANT))


def _round_within(value: Fraction, tolerance: Fraction) -> Decimal:
    """Return `value` to the fewest digits, from six, that keep it within `tolerance`."""
    digits = max(DEFAULT_DIGITS, get_exponent(value) - get_exponent(tolerance))
    while abs(Fraction(round_significant(value, digits)) - value) > tolerance:
        digits += 1
    return round_significant(value, digits)
