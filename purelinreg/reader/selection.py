"""Stage 2, if the user names the columns: those names locate the table.

They identify the header, wherever it is. And since a sheet often has other cells beside the
table, only those columns and the rows' label decide whether a row is data.
"""

from collections.abc import Sequence
from operator import and_

from ..columns.names import find_matching_names
from ..errors import DataError
from .cells import EMPTY, TEXT, VALUE_TYPES, is_value
from .header import find_column, find_numeric_subheader, find_subheaders, parse_name
from .options import ReadOptions
from .rows import ColumnScope, ColumnTypes, Layout, LocatedRow, Row, count_filled_cells, infer_types

MIN_NUMERIC_NAME = 100  # a smaller number is a column number, even if it is out of range


def find_named_columns(row: Row, keys: Sequence[str]) -> list[int]:
    """Return the columns of `row` that `keys` name, or none unless it has every name.

    >>> find_named_columns(["", "X", "2024"], ["x", "2024", "1"]), find_named_columns(["1"], ["1"])
    ([1, 2], [])
    """
    names, columns = list(map(parse_name, row)), []
    for key in keys:
        if key.isdecimal() and float(key) < max(MIN_NUMERIC_NAME, len(row) + 1):
            continue
        if not (indices := find_matching_names(key, names)):
            return []
        columns += indices
    return columns


def find_named_header(records: list[LocatedRow], options: ReadOptions) -> LocatedRow | None:
    """Return the first of `records` that has the names in `options`.

    Raise DataError if a later row has them in other columns, above more rows of values.
    """
    matches: dict[tuple[int, ...], int] = {}  # by the columns of the names, the first row's index
    for index, record in enumerate(records):
        if columns := find_named_columns(record.cells, options.columns):
            matches.setdefault(tuple(columns), index)
    if not matches:
        return None

    def count_value_rows(columns: tuple[int, ...]) -> int:
        rows = (record.cells for record in records[matches[columns] + 1 :])
        return sum(all(i < len(row) and is_value(row[i]) for i in columns) for row in rows)

    first, *others = matches
    # A title may list the names too, in another order than the header before the data.
    data_start = next(
        (i for i in range(matches[first], len(records)) if any(map(is_value, records[i].cells))), 0
    )
    first = next((columns for columns in reversed(others) if matches[columns] < data_start), first)
    longest = max([first, *others], key=count_value_rows)
    if matches[longest] > matches[first]:
        lines = [records[matches[columns]].line for columns in (longest, first)]
        raise options.build_error(
            f"Lines {lines[1]} and {lines[0]} both have the names, in different columns",
            "rename the columns that are not data",
            *(("header", line, "if that line is above the data") for line in lines),
        )
    return records[matches[first]]


def restrict_layout(layout: Layout, records: list[LocatedRow], options: ReadOptions) -> Layout:
    """Return `layout`, detected again from the table of `records` that has the used columns.

    Those are the columns that `options` name, or else the visible ones. If a name is absent, the
    layout stays as it is, and the error is left to the caller who asks for that column.
    """
    names = list(map(parse_name, layout.header_cells))
    try:
        used = sorted({find_column(key, names) for key in options.columns})
    except DataError:
        return layout
    used = used or [i for i in range(len(names)) if i not in options.hidden_columns]
    if not used:
        return layout
    body, width = [r for r in records if r.line >= layout.first_line], len(layout.types)
    rows = [[*record.cells, *[""] * width][:width] for record in body]
    table = _find_table_columns(layout, rows, used)
    types = ColumnTypes(layout.types)
    if rows and len(table) < width:
        types[table.start : table.stop] = infer_types([_crop_row(r, table) for r in rows], options)
    layout = layout._replace(types=types, scope=ColumnScope(types, used, table))
    return layout._replace(subheaders=_find_own_subheaders(layout, body, options))


def _find_table_columns(layout: Layout, rows: list[Row], used: list[int]) -> range:
    """Return the adjacent columns that include the `used` ones, without any side table."""
    types, width = layout.types, len(layout.types)
    names = layout.header.cells if layout.header else [""] * width
    unnamed = [i for i, name in enumerate(names) if not name.strip()]
    empty_columns = [i for i in unnamed if types[i] == EMPTY or (layout.header and i > used[-1])]
    # The nth empty column is in the left margin if it is the nth column.
    start = max((i + 1 for n, i in enumerate(empty_columns) if n < i < used[0]), default=0)
    table = range(start, min((i for i in empty_columns if i > used[-1]), default=width))
    left = [i for i in range(start) if i not in empty_columns]
    return range(table.stop) if left and _has_labels(layout, rows, left, table) else table


def _has_labels(layout: Layout, rows: list[Row], left: list[int], table: range) -> bool:
    """Return whether the columns `left` hold the labels of `table`, which an empty one spaces out.

    Otherwise they are a side table, which has values of its own and another length.
    """
    types, rows = layout.types, [row for row in rows if any(map(is_value, row))]
    is_labeled = [bool(row[left[0]].strip()) for row in rows]
    is_filled = [bool(count_filled_cells(_crop_row(row, table))) for row in rows]
    if len(left) > 1 and types[table.start] == TEXT:  # it has labels of its own
        return False
    if any(types[i] in VALUE_TYPES for i in left[1:]):
        return is_labeled == is_filled
    is_unnamed = not (layout.header and layout.header.cells[left[0]].strip())
    return is_unnamed or 2 * sum(map(and_, is_labeled, is_filled)) > sum(is_filled)


def _find_own_subheaders(
    layout: Layout, body: list[LocatedRow], options: ReadOptions
) -> dict[int, bool]:
    """Return the lines that may continue the header, without regard to any side table."""
    scope, types = layout.scope, layout.project().types
    rows = [record._replace(cells=scope.project_row(record.cells)) for record in body]
    start = next((i for i, r in enumerate(rows) if types.is_data_row(r.cells)), None)
    if layout.header is None or start is None:
        return layout.subheaders
    subheaders = find_subheaders(rows[:start], types)
    table_rows = [
        record._replace(cells=_crop_row(record.cells, scope.table))
        for record, row in zip(body, rows, strict=True)
        if record.line not in subheaders and count_filled_cells(row.cells)
    ]
    table_types = ColumnTypes(layout.types[scope.table.start : scope.table.stop])
    return subheaders | find_numeric_subheader(table_rows, table_types)


def _crop_row(row: Row, columns: range) -> Row:
    return row[columns.start : columns.stop]
