"""Describe a Table for display: its first and last rows, with each cell as it was parsed."""

from collections.abc import Sequence
from typing import Any

from ..columns.dates import format_date
from ..columns.typed import BooleanColumn, CategoricalColumn, Column, DateColumn
from ..errors import RegressionError
from ..render.document import Block, TableBlock
from ..render.text import format_count, format_list

MAX_ROWS_SHOWN, MAX_COLUMNS_SHOWN, MAX_TEXT_LENGTH = 10, 12, 30
ELLIPSIS, MISSING = "...", "NA"


def build_preview(table: Any) -> list[Block]:
    """Return the blocks that show `table`. A column that cannot be parsed shows its text."""
    indices = _select_ends(range(len(table)), MAX_ROWS_SHOWN)
    names = _select_ends(table.columns, MAX_COLUMNS_SHOWN)
    sample = table.take(indices)
    columns, unparsed = [["line", *map(str, sample.lines)]], []
    for name in names:
        try:
            cells = _format_cells(sample[name])
        except RegressionError:
            cells = _format_cells(sample.labels(name))
            unparsed.append(name)
        columns.append([name, *cells])
    if len(names) < len(table.columns):
        columns.insert(1 + len(names) // 2, [ELLIPSIS] * len(columns[0]))
    header, *rows = zip(*columns, strict=True)
    if len(indices) < len(table):
        rows.insert(len(rows) // 2, (ELLIPSIS,) * len(header))
    size = f"{format_count(len(table), 'row')} of {format_count(len(table.columns), 'column')}."
    notes = [f"Shown as written, since parsing fails: {format_list(unparsed)}."] if unparsed else []
    return [TableBlock(header, rows), " ".join([size, *notes])]


def _select_ends[T](items: Sequence[T], max_count: int) -> Sequence[T]:
    half = max_count // 2
    return items if len(items) <= max_count else [*items[:half], *items[-half:]]


def _format_cells(column: Column) -> list[str]:
    missing = set(column.metadata.missing_indices)
    return [MISSING if i in missing else _format_cell(column, i) for i in range(len(column))]


def _format_cell(column: Column, index: int) -> str:
    if isinstance(column, (CategoricalColumn, BooleanColumn)):
        text = str(column[index])
        return text if len(text) <= MAX_TEXT_LENGTH else text[:MAX_TEXT_LENGTH] + ELLIPSIS
    [value] = column.take([index]).to_fractions()
    if isinstance(column, DateColumn):
        return format_date(value)
    return str(value) if value.is_integer() and abs(value) < 10**20 else repr(column[index])
