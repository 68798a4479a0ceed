"""Compare a column with a value, or with another column, row by row.

A missing value is nan here, so it compares false, except with !=.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime
from fractions import Fraction
from typing import Any, NamedTuple

from ..errors import DataError
from .coercion import is_sequence, to_builtin, to_list, to_rational_column, validate_equal_lengths
from .dates import parse_attoseconds, to_days
from .exact import RationalColumn, to_float
from .names import normalize_text

type Operation = Callable[[Any, Any], bool]


class Operand(NamedTuple):
    """A number that one row is compared with."""

    nearest_float: float
    exact: Fraction | None = None  # None for a float, which is compared with the nearest float


def compare_numbers(
    operation: Operation, column: RationalColumn, other: Any, name: str, is_date: bool
) -> list[bool]:
    """Return `operation` of each value of `column`, called `name`, and that row's `other`."""
    if isinstance(other, RationalColumn):
        validate_equal_lengths({name: len(column), "the other column": len(other)})
        operands = _list_operands(
            other, is_exact=not (column.rounding_error or other.rounding_error)
        )
    else:
        operands = _broadcast_operand(
            other, len(column), name, _convert_date if is_date else _convert_number
        )
    floats, nearest = column.to_floats(), [operand.nearest_float for operand in operands]
    results = list(map(operation, floats, nearest))
    # Rounding never reverses the order of two numbers, so only equal floats need the exact values.
    ties = [i for i, v in enumerate(floats) if v == nearest[i] and operands[i].exact is not None]
    for i, value in zip(ties, column.take(ties).to_fractions(), strict=True):
        results[i] = operation(value, operands[i].exact)
    return results


def compare_labels(
    operation: Operation, labels: Sequence[str | None], other: Any, name: str
) -> list[bool]:
    """Return `operation` of each of `labels`, called `name`, and that row's `other`."""
    pairs = zip(labels, _broadcast_operand(other, len(labels), name, _convert_label), strict=True)
    if_missing = operation(math.nan, math.nan)
    return [if_missing if a is None or b is None else operation(a, b) for a, b in pairs]


def _broadcast_operand[T](
    other: Any, n: int, name: str, convert: Callable[[Any, str], T]
) -> list[T]:
    """Return one converted operand for each of n rows. A single value is repeated."""
    if not is_sequence(other):
        return [convert(to_builtin(other), name)] * n
    items = to_list(other, "the other column")
    validate_equal_lengths({name: n, "the other column": len(items)})
    return [convert(to_builtin(item), name) for item in items]


def _list_operands(column: RationalColumn, is_exact: bool) -> list[Operand]:
    operands = list(map(Operand, column.to_floats()))
    present = [
        i for i, each in enumerate(operands) if is_exact and not math.isnan(each.nearest_float)
    ]
    for i, value in zip(present, column.take(present).to_fractions(), strict=True):
        operands[i] = Operand(operands[i].nearest_float, value)
    return operands


def _convert_number(value: Any, name: str) -> Operand:
    if value is None or isinstance(value, float):
        return Operand(math.nan if value is None else value)
    try:
        [exact] = to_rational_column([value], name).to_fractions()
    except DataError:
        raise _build_operand_error(name, "numbers", value, "a number") from None
    return Operand(to_float(exact, "the operand"), exact)


def _convert_date(value: Any, name: str) -> Operand:
    if value is None:
        return Operand(math.nan)
    with suppress(TypeError, ValueError):
        timestamp = value if isinstance(value, date) else datetime.fromisoformat(value)
        days = to_days(timestamp, parse_attoseconds(str(value)))
        return Operand(float(days), days)
    raise _build_operand_error(name, "dates", value, 'a date, or text such as "2024-03-14"')


def _convert_label(value: Any, name: str) -> str | None:
    if value is None or isinstance(value, str):
        return value and normalize_text(value)
    raise _build_operand_error(name, "text", value, "text in quotes")


def _build_operand_error(name: str, contents: str, value: object, expected: str) -> DataError:
    return DataError(f"{name} holds {contents}, so compare it with {expected}; got {value!r:.60}.")
