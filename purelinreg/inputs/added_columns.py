"""Convert the values that a user adds to a Table into one of its columns."""

import math
from collections.abc import Sequence
from itertools import compress
from operator import not_
from typing import Any

from ..columns.coercion import (
    compute_rounding_error,
    get_declared_levels,
    get_float_precision,
    has_element_type,
    is_infinite,
    is_missing,
    to_builtin,
    to_list,
    validate_equal_lengths,
)
from ..columns.dates import format_date
from ..columns.exact import RationalColumn
from ..columns.typed import (
    CategoricalColumn,
    Column,
    ColumnMetadata,
    DateColumn,
    NumericColumn,
    get_metadata,
)
from ..reader import parse_strings
from .conversion import format_level, to_column, to_numeric_column


def build_column(name: str, values: Any, lines: Sequence[int]) -> Column:
    """Return `values` as a column called `name`, whose rows are on `lines` of a file.

    Raise DataError unless there is one value per line, and all are of one type or missing.
    """
    if not isinstance(values, (RationalColumn, CategoricalColumn)):
        values = _convert_container(values, name)
    validate_equal_lengths({"the table": len(lines), name: len(values)})
    metadata = get_metadata(values)._replace(name=name, lines=lines)
    if isinstance(values, CategoricalColumn):
        return CategoricalColumn(values, metadata, values.level_order)
    column_class = type(values) if isinstance(values, NumericColumn) else NumericColumn
    return column_class.from_column(values, metadata)


def convert_to_labels(column: Column) -> CategoricalColumn:
    """Return the values of `column` as categories."""
    if isinstance(column, CategoricalColumn):
        return column
    values = NumericColumn.from_column(column).to_fractions()  # with 0 for a missing value
    labels: list[str | None] = []
    for value, element in zip(values, column, strict=True):
        if math.isnan(element):
            labels.append(None)
        elif isinstance(column, DateColumn):
            labels.append(format_date(value))
        else:
            is_integer = value.is_integer() and not isinstance(element, bool)
            labels.append(str(value if is_integer else element))
    return CategoricalColumn(labels, column.metadata)


def _convert_container(values: Any, name: str) -> Column:
    """Convert as `fit` does, except that missing values are allowed."""
    items = to_list(values, name)
    missing_mask = [is_missing(v) and not is_infinite(v) for v in map(to_builtin, items)]
    missing = list(compress(range(len(items)), missing_mask))
    present = list(compress(items, map(not_, missing_mask)))
    if (levels := get_declared_levels(values)) is not None:
        labels = (None if is_missing(item) else format_level(item) for item in items)
        metadata = ColumnMetadata(missing_indices=missing)
        return CategoricalColumn(labels, metadata, map(format_level, levels))
    is_text = bool(present) and all(isinstance(item, str) for item in present)
    if not missing and not is_text:
        return to_column(values if has_element_type(values) else items, name)
    placeholder = "" if is_text else next(iter(present), 0)
    items = [placeholder if flag else item for item, flag in zip(items, missing_mask, strict=True)]
    if is_text:
        return parse_strings(items, name)
    column = to_numeric_column(items, name)
    column.metadata = ColumnMetadata(missing_indices=missing)
    if column.rounding_error:  # the items have lost the precision of their container
        error = compute_rounding_error(get_float_precision(values))
        column.rounding_error = max(column.rounding_error, error)
    return column
