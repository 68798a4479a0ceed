"""Convert a Python container to a column of numbers, dates, Booleans or categories."""

__lazy_modules__ = [  # only strings need them
    f"{__name__.rsplit('.', 2)[0]}.columns.dates",
    f"{__name__.rsplit('.', 2)[0]}.reader",
]

from collections.abc import Collection
from datetime import date
from typing import Any

from ..columns.coercion import (
    build_value_error,
    get_declared_levels,
    get_single_column,
    has_element_type,
    is_missing,
    is_sequence,
    to_list,
    to_rational_column,
    unwrap_scalar,
)
from ..columns.dates import format_date, parse_attoseconds, to_days
from ..columns.exact import RationalColumn
from ..columns.names import normalize_text
from ..columns.typed import (
    BooleanColumn,
    CategoricalColumn,
    Column,
    DateColumn,
    Dialect,
    NumericColumn,
)
from ..errors import DataError
from ..reader import ReadOptions, explain_quantities, parse_strings

BOOLEAN_LEVELS = {"false": "0", "true": "1"}  # and the level of the equivalent number


def to_column(values: Any, name: str, dialect: Dialect | None = None) -> Column:
    """Return numbers, dates or text as a column with no missing values.

    `name` is for messages. Strings are read as the cells of a file in `dialect` would be.
    """
    if isinstance(values, (NumericColumn, CategoricalColumn)):
        values.metadata.validate_no_missing()
        return values
    if isinstance(values, RationalColumn):
        return NumericColumn.from_column(values)
    if get_declared_levels(values) is not None:
        return to_categorical_column(values, name)
    items = to_list(values, name)
    source = values if has_element_type(values) else items
    first = unwrap_scalar(items[0]) if items else 0
    if isinstance(first, date):
        return _to_date_column(items, source, name)
    if isinstance(first, str):
        texts = [unwrap_scalar(item) for item in items]
        for index, text in enumerate(texts):
            if not isinstance(text, str):
                raise build_value_error(text, "text, like the first value", name, index)
        options = ReadOptions(fitted=dialect or Dialect())
        return to_column(parse_strings(texts, name, options), name)
    is_boolean = isinstance(first, bool) and all(isinstance(unwrap_scalar(v), bool) for v in items)
    column_class = BooleanColumn if is_boolean else NumericColumn
    return column_class.from_column(to_rational_column(source, name))


def to_numeric_column(values: Any, name: str, dialect: Dialect | None = None) -> NumericColumn:
    """Return a column that must hold numbers or dates."""
    column = to_column(get_single_column(values, name), name, dialect)
    if isinstance(column, NumericColumn):
        return column
    if column and set(column) <= {"False", "True"}:  # Booleans that their source made categorical
        return BooleanColumn([int(label == "True") for label in column], metadata=column.metadata)
    if column:
        location = column.metadata.format_location(0, name)
        explanation = explain_quantities(column.name or name, list(column))
        raise DataError(explanation or f"{location} is the text {column[0]!r}; expected a number.")
    return NumericColumn([])


def to_categorical_column(values: Any, name: str) -> CategoricalColumn:
    """Return any values as categories. Booleans have the levels False and True, in any source."""
    column = _convert_labels(values, name)
    if not set(map(str.casefold, set(column))) <= BOOLEAN_LEVELS.keys():
        return column
    return CategoricalColumn(
        map(str.capitalize, column), column.metadata, map(str.capitalize, column.level_order)
    )


def format_level(value: Any) -> str:
    """Return a value as the name of a level. Equal numbers get one name, whatever their types.

    >>> format_level(2), format_level(2.0), format_level(2.5), format_level(" north ")
    ('2', '2', '2.5', 'north')
    """
    if isinstance(value, date):
        return format_date(to_days(value))
    if isinstance(value, bool) or not hasattr(value, "as_integer_ratio"):
        return normalize_text(str(value))
    return str(int(value)) if value == int(value) else repr(float(value))


def match_boolean_level(level: str, known: Collection[Any]) -> str:
    """Return the `known` level that denotes the same Boolean as `level`, or else `level` itself."""
    numbers = {BOOLEAN_LEVELS.get(other.casefold(), other): other for other in known}
    if level in known or not numbers.keys() <= {"0", "1"}:
        return level
    matched: str = numbers.get(BOOLEAN_LEVELS.get(level.casefold(), level), level)
    return matched


def _to_date_column(items: list[Any], source: Any, name: str) -> DateColumn:
    """`items` may have lost the nanoseconds of their `source`, whose text still shows them."""
    texts = source.cast(str) if hasattr(source, "to_arrow") else map(str, source)  # polars, or not
    days, has_zone = [], set()
    for index, (item, text) in enumerate(zip(map(unwrap_scalar, items), texts, strict=True)):
        if not isinstance(item, date) or is_missing(item):
            raise build_value_error(item, "a date", name, index)
        has_zone.add(getattr(item, "tzinfo", None) is not None)
        if len(has_zone) > 1:
            raise DataError(
                f"{name} at index {index} is {item}, so {name} mixes times with and without a "
                "zone. Give every time a zone, or none."
            )
        days.append(to_days(item, parse_attoseconds(text)))
    return DateColumn.from_column(to_rational_column(days, name))


def _convert_labels(values: Any, name: str) -> CategoricalColumn:
    if isinstance(values, (RationalColumn, CategoricalColumn)):
        column = to_column(values, name)
        if isinstance(column, CategoricalColumn):
            return column
        if isinstance(column, BooleanColumn):
            return CategoricalColumn(map(str, column), column.metadata)
        format_value = format_date if isinstance(column, DateColumn) else format_level
        return CategoricalColumn(map(format_value, column.to_fractions()), column.metadata)
    items = [unwrap_scalar(item) for item in to_list(values, name)]
    for index, item in enumerate(items):
        if is_missing(item) or is_sequence(item):
            raise build_value_error(item, "a category", name, index)
    level_order = map(format_level, get_declared_levels(values) or ())
    return CategoricalColumn(map(format_level, items), level_order=level_order)
