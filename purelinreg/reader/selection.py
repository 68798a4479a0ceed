"""Stage 2, if the user names the columns: those names locate the table.

They identify the header, wherever it is. And since a sheet often has other cells beside the
table, only those columns and the rows' label decide whether a row is data.
"""

from collections.abc import Iterable, Sequence

from ..columns.names import find_matching_names
from ..errors import DataError
from .cells import EMPTY, TEXT, is_value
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


def find_named_header(candidates: Iterable[LocatedRow], keys: Sequence[str]) -> LocatedRow | None:
    """Return the first of `candidates` that has the names in `keys`.

    A title or a comment may list them too, so a different row before the data replaces it.
    """
    header = None
    columns: list[int] = []
    for record in candidates:
        if named_columns := find_named_columns(record.cells, keys):
            if header is None or record.cells != header.cells:
                header, columns = record, named_columns
        elif any(is_value(record.cells[i]) for i in columns if i < len(record.cells)):
            break
    return header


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
    gaps = [i for i in unnamed if types[i] == EMPTY or (layout.header and i > used[-1])]
    # The nth gap is in the left margin if it is the nth column.
    start = max((i + 1 for n, i in enumerate(gaps) if n < i < used[0]), default=0)
    table = range(start, min((i for i in gaps if i > used[-1]), default=width))
    # An empty column may only space out one table, whose labels are then beside all its rows.
    is_spacer = types[types.first_column] == TEXT != types[start] and all(
        bool(row[types.first_column].strip()) == bool(count_filled_cells(_crop_row(row, table)))
        for row in rows
        if any(map(is_value, row))
    )
    return range(table.stop) if is_spacer else table


def _find_own_subheaders(
    layout: Layout, body: list[LocatedRow], options: ReadOptions
) -> dict[int, bool]:
    """Return the lines that may continue the header, without regard to any side table."""
    scope, types = layout.scope, layout.project().types
    rows = [record._replace(cells=scope.project_row(record.cells)) for record in body]
    start = next((i for i, r in enumerate(rows) if r.cells and types.is_data_row(r.cells)), None)
    if layout.header is None or start is None:
        return layout.subheaders
    subheaders = find_subheaders(rows[:start], types)
    table_rows = [
        record._replace(cells=_crop_row(record.cells, scope.table))
        for record, row in zip(body, rows, strict=True)
        if record.line not in subheaders and count_filled_cells(row.cells)
    ]
    table_types = ColumnTypes(layout.types[scope.table.start : scope.table.stop])
    return subheaders | find_numeric_subheader(table_rows, table_types, options)


def _crop_row(row: Row, columns: range) -> Row:
    return row[columns.start : columns.stop]
