"""Validate options, levels and sizes. The mathematics assumes that these checks have passed."""

__lazy_modules__ = [f"{__name__.rsplit('.', 2)[0]}.reader"]  # only text needs it

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from ..columns.coercion import DIGITS_PER_BIT, to_builtin, to_rational_column
from ..columns.exact import FLOAT_BITS
from ..columns.typed import Column, NumericColumn
from ..errors import DataError, LimitError, NoUniqueAnswerError, RegressionError
from ..limits import MAX_DEGREE, MAX_POWER_DIGITS, MAX_ROW_DIGITS, MAX_TERMS, MAX_WORK
from ..reader import explain_quantities
from ..regression.expressions import ROUNDING_OPERATORS, Expression
from ..regression.sums import SumsOfProducts
from ..regression.terms import CONSTANT, Formula, Levels, Term
from ..render.text import format_count, format_list
from .notation import format_expression, format_term

MAX_LEVELS_LISTED = 60
MAX_RARE_LEVELS = 10  # so few levels are plausibly categories, even with one or two rows each
TYPICAL_WEIGHT_BITS = 250  # enough for the sum of any ordinary weights

# Options


def validate_level(level: Any) -> float:
    if not is_proportion(level):
        raise RegressionError(
            f"level must be between 0 and 1, exclusive; got {level!r:.60}. "
            "For a 95% interval, pass level=0.95."
        )
    return float(level)


def validate_degree(degree: object) -> None:
    """Raise LimitError unless `degree` is an integer from 1 to MAX_DEGREE."""
    if not is_integer(degree, 1, MAX_DEGREE):
        raise LimitError(
            f"degree must be an integer from 1 to the limit of {MAX_DEGREE}; got {degree!r}."
        )


def validate_flag(value: object, name: str) -> None:
    """Reject a value such as "False" or 2.5, which would otherwise count as true."""
    flag = to_builtin(value)  # such as a NumPy bool
    if not isinstance(flag, (int, float)) or flag not in (True, False):
        raise RegressionError(f"{name} must be True or False; got {value!r:.60}.")


def to_exact_number(value: object, name: str) -> Fraction:
    """Return one number exactly. Raise DataError, naming the parameter `name`, if it is invalid."""
    with suppress(DataError):  # its message has an index, as for a column
        [number] = to_rational_column([value], name).to_fractions()
        return number
    raise DataError(f"{name} must be a finite number; got {value!r:.60}.")


def validate_weight(weight: object) -> Fraction:
    """Return the weight of a new observation."""
    value = to_exact_number(weight, "weight")
    if value <= 0 or isinstance(weight, bool):
        raise RegressionError(f"weight must be a number above 0; got {weight!r}.")
    return value


def is_proportion(value: object) -> bool:
    """Return whether `value` is a number between 0 and 1, exclusive."""
    return isinstance(value, Real) and not isinstance(value, Integral) and 0 < float(value) < 1


def is_integer(value: object, minimum: float, maximum: float = math.inf) -> bool:
    """A bool is not accepted, since True for a count is a mistake."""
    if isinstance(value, bool) or not isinstance(value, (int, Integral)):
        return False
    return minimum <= int(value) <= maximum


# Identifiability


def validate_row_count(row_count: int, zero_weight_count: int, coefficient_count: int) -> None:
    """Raise NoUniqueAnswerError if there are more coefficients than rows of positive weight."""
    positive_weight_count = row_count - zero_weight_count
    if not coefficient_count and positive_weight_count:
        raise NoUniqueAnswerError("With no features and no intercept, there is nothing to fit.")
    if positive_weight_count < max(1, coefficient_count):
        required = max(1, coefficient_count)
        exclusion = f" (excluding {zero_weight_count} of weight 0)" if zero_weight_count else ""
        raise NoUniqueAnswerError(
            f"The model has {format_count(required, 'coefficient')} and requires at least as many "
            f"rows; x and y have too few: {format_count(positive_weight_count, 'row')}{exclusion}. "
            "Add rows, remove features or reduce degree."
        )


def validate_levels(formula: Formula, levels: Levels, row_count: int) -> None:
    """Reject a categorical feature that is constant, holds identifiers or lacks its baseline."""
    baselines = dict(formula.factors)
    for name, names in levels.items():
        if len(names) == 1:
            raise build_constant_error(f"{name} is {names[0]!r} in every row")
        is_distinct = len(names) == row_count > 2 or len(names) > max(3, row_count / 2)
        if is_distinct and name not in baselines and (cause := explain_quantities(name, names)):
            raise DataError(f"{cause} If they are categories, use factor() in a formula.")
        if len(names) == row_count > 2 or len(names) > max(MAX_RARE_LEVELS, row_count / 2):
            raise _build_identifier_error(name, len(names), row_count)
        if baselines.get(name) not in (None, *names):
            raise DataError(
                f"The baseline {baselines[name]!r} is not a level of {name}, whose levels are "
                f"{format_levels(names)}."
            )


def validate_numeric_operands(formula: Formula, levels: Levels) -> None:
    """Raise DataError if the formula does arithmetic on a categorical feature."""
    for variable in (v for effect in formula.effects for v in effect if not v.is_feature):
        for name in levels.keys() & variable.features:
            message = f"{name} is categorical, so {format_expression(variable)} is undefined."
            if set(levels[name]) <= {"False", "True"}:
                message += (
                    f" To use a Boolean as 0 and 1, write I(+{name}) for each bare occurrence."
                )
            raise DataError(message)


def validate_unique_names(terms: Sequence[Term]) -> None:
    """Raise DataError if two terms print alike, since coefficients are looked up by name."""
    [(name, count)] = Counter(format_term(term) for term in terms if term).most_common(1)
    if count > 1:
        raise DataError(f"Two terms would both be named {name}. Rename the column {name}.")


def build_constant_error(cause: str) -> NoUniqueAnswerError:
    return NoUniqueAnswerError(
        f"{cause}: it is constant, so its coefficient is not identifiable. Remove it, or add rows "
        "in which it differs. A column of ones is not needed: the intercept is built in."
    )


def format_levels(levels: Sequence[str]) -> str:
    return format_list([repr(level) for level in levels], MAX_LEVELS_LISTED)


# Limits


def validate_term_count(formula: Formula, levels: Levels, row_count: int) -> None:
    """Raise an error, before any term is computed, if there would be over MAX_TERMS."""
    counts = {name: len(names) for name, names in levels.items()}
    term_count = sum(math.prod(counts.get(n, 1) for n in e.features) for e in formula.effects)
    if term_count > MAX_TERMS:
        for name, level_count in counts.items():
            if level_count > MAX_TERMS // 2 and 2 * level_count > term_count:
                raise _build_identifier_error(name, level_count, row_count)
        raise build_term_count_error(term_count)


def build_term_count_error(term_count: int | str) -> LimitError:
    return LimitError(
        f"The model has {term_count} terms, which exceeds the limit of {MAX_TERMS}. Use fewer "
        "features, levels or interactions, or a lower degree."
    )


def validate_design_size(terms: Sequence[Term], features: Mapping[str, Column]) -> None:
    """Raise LimitError, before they are computed, if the terms would be too long to solve for."""
    bit_lengths = {term: sum(_estimate_bit_length(v, features) for v in term) for term in terms}
    has_powers = any(abs(variable.exponent) > 1 for term in terms for variable in term)
    _validate_bit_lengths(bit_lengths, has_powers)


def validate_gram_size(terms: Sequence[Term], sums: SumsOfProducts) -> None:
    """The same check for sums, which may have been added or loaded. Σw·t² shows the size of t."""
    terms = [term for term in terms if term]
    weight_bits, *square_bits = sums.select_terms([CONSTANT, *terms]).get_bit_lengths()
    offset = min(weight_bits, TYPICAL_WEIGHT_BITS)
    bit_lengths = [max(0, bits - offset) // 2 for bits in square_bits]
    _validate_bit_lengths(dict(zip(terms, bit_lengths, strict=True)), has_powers=False)


def validate_expression_size(expression: Expression, features: Mapping[str, Column]) -> None:
    """Raise LimitError, before it is computed, if any step of `expression` would be too long."""
    for node in expression.iterate_nodes():
        if (
            node.children
            and _estimate_bit_length(node, features, denominators=True) * DIGITS_PER_BIT
            > MAX_ROW_DIGITS
        ):
            raise LimitError(
                f"{format_expression(node)} exceeds the limit of {MAX_ROW_DIGITS:,} digits for "
                "exact arithmetic. Use lower powers, or round the values."
            )


def _estimate_bit_length(
    variable: Expression, features: Mapping[str, Column], *, denominators: bool = False
) -> int:
    """Return the approximate size of the numerators of `variable`, or also of its denominator."""
    if variable.operator in ROUNDING_OPERATORS or variable.exponent < 0:
        return FLOAT_BITS * abs(variable.exponent)
    if variable.operator == "constant":
        return int(max(variable.operands[0].as_integer_ratio())).bit_length()
    if not variable.children:
        column = features[variable.features[0]]
        if not isinstance(column, NumericColumn):
            return 1
        return max(column.max_bit_length, column.denominator_bit_length if denominators else 0)
    sizes = [
        _estimate_bit_length(c, features, denominators=denominators) for c in variable.children
    ]
    return (sum(sizes) if variable.operator == "*" else max(sizes)) * variable.exponent


def _validate_bit_lengths(bit_lengths: Mapping[Term, int], has_powers: bool) -> None:
    """Raise LimitError if terms of these `bit_lengths` would take too long to solve for."""
    digits = round(sum(bit_lengths.values()) * DIGITS_PER_BIT)
    longest = max(bit_lengths, key=bit_lengths.__getitem__)
    has_long_power = has_powers and bit_lengths[longest] * DIGITS_PER_BIT > MAX_POWER_DIGITS
    if has_long_power or digits > MAX_ROW_DIGITS or len(bit_lengths) ** 3 * digits**2 > MAX_WORK:
        raise LimitError(
            f"The model exceeds the limit for exact arithmetic: its {len(bit_lengths)} terms need "
            f"{digits:,} digits per row, and {format_term(longest)} needs the most. Use fewer "
            "features or a lower degree, or round the values (one extreme value is enough)."
        )


def _build_identifier_error(name: str, level_count: int, row_count: int) -> NoUniqueAnswerError:
    return NoUniqueAnswerError(
        f"{name} has {level_count:,} distinct values in {row_count:,} rows, so it appears to hold "
        f"names or IDs, not categories (the limit is {MAX_TERMS} terms). Remove it, or group its "
        "values into a few levels. If they are dates, give their format when reading the file."
    )
