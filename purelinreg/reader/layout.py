"""Stage 2: detect the delimiter, the column types and the header from the first lines.

Each candidate delimiter gives a layout, and the one with the best score is used.
"""

__lazy_modules__ = [f"{__package__}.selection"]

import csv
import re
from collections import Counter
from contextlib import suppress
from itertools import groupby, takewhile

from ..errors import DataError
from ..render.text import format_lines
from .cells import (
    DIGITS_TO_ZERO,
    TEXT,
    classify_cell,
    is_value,
    match_number,
)
from .header import choose_header, find_subheaders, resolve_numeric_header, split_names
from .options import SPACE, ReadOptions, Suggestion
from .rows import (
    ALIGNED,
    WHITESPACE_CELL,
    ColumnScope,
    ColumnTypes,
    Layout,
    LocatedRow,
    Row,
    count_filled_cells,
    infer_types,
    is_rule,
    split_records,
    validate_widths,
)
from .selection import find_named_columns, find_named_header, restrict_layout

DELIMITERS = "\t;|,"  # the first wins a tie, because commas also occur inside numbers
MAX_NARROW_ROW_LENGTH = 3
SAMPLE_LINE_COUNT = 200  # comments and skipped lines are not counted


def detect_layout(lines: list[str], options: ReadOptions) -> Layout:
    """Return the layout of a file that starts with `lines`, subject to `options`.

    Raise DataError if there is no table, or if the first row could be either names or data.
    Raise LimitError if a line has too many cells.

    >>> layout = detect_layout(["Readings, March", "x;y", "1,5;3", "2,5;5"], ReadOptions())
    >>> layout.delimiter, layout.header.cells, layout.first_line
    (';', ['x', 'y'], 3)
    """
    lines = ["" if line in options.skip else text for line, text in enumerate(lines, 1)]
    delimiter = options.delimiter
    if lines and (match := re.match(r'"*sep=([^\r\n"\0]?)', lines[0], re.IGNORECASE)):
        delimiter, lines[0] = delimiter or match[1], ""
    delimiters = _list_delimiters("".join(lines), delimiter, options.fitted.delimiter)
    validate_widths(lines, delimiters, 1)
    candidates = []
    for candidate in delimiters:
        if records := _split_sample(lines, candidate, options.header or 1):
            records[1:] = [_clear_missing_words(record, options) for record in records[1:]]
            header = options.header
            if options.columns and header is None:
                header = _locate_header(records, lines, candidate, options)
            records = [record for record in records if record.line >= (header or 1)]
            layout = _infer_layout(records, lines, candidate, options._replace(header=header))
            candidates.append((_score_layout(layout, records, options), layout, records, header))
    if not candidates:
        problem = "The file has no table in the lines that are read"
        raise options.build_error(problem, "check that it has rows, and that its quotes are closed")
    _, layout, records, header = max(candidates, key=lambda candidate: candidate[0])
    if options.header and records[0].line != options.header:
        raise options.build_error(
            f"Line {options.header} is empty or skipped, so it cannot be the header",
            "count the lines from 1",
            ("header", records[0].line, "if that line is the header"),
        )
    _validate_no_wide_rows(layout, records, options)
    layout = resolve_numeric_header(layout, records, options._replace(header=header))
    all_columns = range(len(layout.types))
    layout = layout._replace(scope=ColumnScope(layout.types, all_columns, all_columns))
    if options.columns or options.hidden_columns:
        layout = restrict_layout(layout, records, options)
    if options.has_stored_fractions:
        return layout._replace(decimal=".")
    return layout._replace(decimal=options.decimal or _estimate_separator(layout, records))


# The delimiter


def _list_delimiters(text: str, delimiter: str | None, fitted_delimiter: str) -> list[str]:
    if delimiter:
        return [SPACE, ALIGNED] if delimiter == SPACE else [delimiter]
    # A delimiter that does not occur gives one column, as in the values 1,5 and 2,5 to predict at.
    explicit = list(dict.fromkeys([*(d for d in DELIMITERS if d in text), ",", fitted_delimiter]))
    return [*explicit, SPACE, ALIGNED] if " " in text or "\t" in text else explicit


def _split_sample(lines: list[str], delimiter: str, first_line: int) -> list[LocatedRow]:
    """Return the rows that are not blank, up to any malformed one, which stage 3 reports."""
    records = []
    with suppress(csv.Error):
        for record in split_records(lines[first_line - 1 :], delimiter, first_line):
            if not is_rule(record.cells):
                records.append(record)
    return records


def _clear_missing_words(record: LocatedRow, options: ReadOptions) -> LocatedRow:
    """Write each missing-value code that is a word as NA, or it would look like a column name."""
    is_code = (cell.strip() in options.missing and not is_value(cell) for cell in record.cells)
    cells = ["NA" if flag else cell for cell, flag in zip(record.cells, is_code, strict=True)]
    return record._replace(cells=cells)


def _score_layout(
    layout: Layout, records: list[LocatedRow], options: ReadOptions
) -> tuple[int, ...]:
    """The correct delimiter gives a header over rows of equal width, with one value per cell."""
    width, is_whitespace = len(layout.types), layout.is_whitespace_delimited
    if is_whitespace and (width == 1 or not layout.types.value_columns):
        return (-1,)
    body = [record.cells for record in records if record.line >= layout.first_line]
    rows = [row for row in body if len(row) == width and any(map(is_value, row))]
    phrases = [row for row in body if len(row) <= width and {*map(classify_cell, row)} == {TEXT}]
    if is_whitespace and sum(not layout.types.is_comment(row) for row in phrases) > len(rows):
        return (-1,)  # text with spaces, in which a word is sometimes a number
    clean_count = sum(not any(map(_is_badly_split, row)) for row in rows)
    value_length = sum(len(cell) for row in rows for cell in row if is_value(cell))
    header_cells = layout.header.cells if layout.header else []
    # Under the wrong delimiter, a first row such as "11 42" or "5;1" is text, but not a name.
    names = [re.split(r"[\s;|]+", name.strip()) for name in header_cells]
    has_header = bool(names) and not any(parts[1:] and all(map(is_value, parts)) for parts in names)
    has_names = bool(options.columns and find_named_columns(header_cells, options.columns))
    tie_breakers = width > 1, not is_whitespace, value_length
    return clean_count > 0, has_names, has_header, clean_count, *tie_breakers


def _is_badly_split(cell: str) -> bool:
    if is_value(cell):
        return cell.endswith(",")
    return len(cell.split()) > 1 and all(map(is_value, cell.split()))


def _estimate_separator(layout: Layout, records: list[LocatedRow]) -> str:
    patterns = (cell.translate(DIGITS_TO_ZERO) for record in records for cell in record.cells)
    counts = Counter(n.required_separator for n in map(match_number, patterns) if n)
    return "," if counts[","] + (layout.delimiter == ";") > counts["."] else "."


# The column types and the first data row


def _locate_header(
    records: list[LocatedRow], lines: list[str], delimiter: str, options: ReadOptions
) -> int | None:
    """Return the line of the header that has the names in `options`, if there is one."""
    if delimiter in WHITESPACE_CELL:  # prose splits into words too, so their count must fit
        types = infer_types([record.cells for record in records], options)
        splits = [split_names(record, lines, delimiter, types, []) for record in records]
        records = [record for record in splits if len(types) - len(record.cells) in (0, 1)]
    header = find_named_header(records, options)
    return header.line if header else None


def _infer_layout(
    records: list[LocatedRow], lines: list[str], delimiter: str, options: ReadOptions
) -> Layout:
    body = records[1:] if options.header else records
    types = infer_types([record.cells for record in body or records], options)
    start = next((records.index(r) for r in body if types.is_data_row(r.cells)), len(records))
    above, data = records[:start], records[start:]
    if data:  # the first table is read, even if another is larger
        earlier = _find_first_table(records[: start + 3], types.first_column)
        if earlier and (earlier[-1] in above or len(earlier[-1].cells) != len(types)):
            return _infer_layout(earlier, lines, delimiter, options)

    if data:
        candidates = [split_names(record, lines, delimiter, types, data) for record in above]
    else:  # in a table of text, any later row may show that the rows have names
        candidates = [split_names(above[0], lines, delimiter, types, above[1:]), *above[1:]]
    if options.header is not None:
        header = candidates[0] if options.header else None
    elif data:
        header = choose_header(candidates, types, records, delimiter in WHITESPACE_CELL)
    else:
        header = next((c for c in candidates if len(c.cells) == len(types)), candidates[0])
    if header is None:
        full_rows = [record for record in above if not data or _is_full_row(record.cells, types)]
        return Layout(delimiter, types, None, (full_rows or data)[0].line, {})
    subheaders = find_subheaders([r for r in above if r.line > header.line], types) if data else {}
    return Layout(delimiter, types, None, 0, subheaders).apply_header(header)


def _validate_no_wide_rows(layout: Layout, records: list[LocatedRow], options: ReadOptions) -> None:
    """Raise DataError if a block starts with rows of numbers that are much wider than the table.

    A sheet often has the same series twice: in rows, and in columns.
    """
    first_line = layout.header.line if layout.header else layout.first_line
    rows = [record for record in records if record.line >= first_line]
    name_count = count_filled_cells(layout.header.cells) if layout.header else 0
    starts = [
        i
        for i, row in enumerate(rows)
        if (row.line > rows[i - 1].next_line if i else not options.header)
        if _count_adjacent_values(row.cells) > max(MAX_NARROW_ROW_LENGTH, name_count if i else 0)
    ]
    widths = [_measure_width(row.cells) for row in rows] if starts else [0]
    median = sorted(widths)[(len(widths) - 1) // 2]
    for start in starts:
        wide = list(
            takewhile(lambda r: _count_adjacent_values(r.cells) >= 2 * median, rows[start:])
        )
        lines = [record.line for record in wide if record.line not in options.keep]
        end = start + len(wide)
        if lines and (end == len(rows) or widths[end] <= median):
            raise _build_wide_row_error(lines, start == 0, options)


def _build_wide_row_error(lines: list[int], is_on_top: bool, options: ReadOptions) -> DataError:
    skip = options.skip.include_lines([], (1 if is_on_top else lines[0], lines[-1]))
    suggestions: list[Suggestion] = [("skip", skip, "to read the table without them")]
    if is_on_top:
        suggestions.append(("header", lines[0], "if that line is its header"))
    return options.build_error(
        f"The numbers on {format_lines(lines)} span many more columns than the other rows",
        "save each table separately",
        *suggestions,
        ("keep", options.keep.include_lines(lines), "if it is all data"),
    )


def _count_adjacent_values(row: Row) -> int:
    return max((len(list(run)) for key, run in groupby(row, is_value) if key), default=0)


def _measure_width(row: Row) -> int:
    """Return the number of cells from the first filled one to the last."""
    filled = [index for index, cell in enumerate(row) if cell.strip()]
    return filled[-1] - filled[0] + 1


def _is_full_row(row: Row, types: ColumnTypes) -> bool:
    """Return whether `row` may be data with missing values, and is not a title or a comment."""
    has_content = count_filled_cells(row) > 1 or any(map(is_value, row))
    # pandas writes "," and 0 as the names of an unnamed index and column.
    is_remark = row == ["", "0"] or types.is_lone_cell(row) or types.is_comment(row)
    return len(row) == len(types) and has_content and not is_remark


def _find_first_table(records: list[LocatedRow], first_column: int) -> list[LocatedRow]:
    """Return the records up to the third row of the first table, or none if there is no table."""
    counts = [sum(map(is_value, record.cells)) for record in records]
    for i in range(len(records) - 2):
        top, upper, lower = records[i : i + 3]
        has_equal_widths = len(top.cells) == len(upper.cells) == len(lower.cells)
        has_values = counts[i] in (0, len(top.cells)) and min(counts[i + 1 : i + 3]) > 1
        # Metadata about the columns of a table is indented past its first column.
        label = "".join(upper.cells[: first_column + 1]).strip()
        is_data = has_values and bool(label) and not label.startswith("#")
        if has_equal_widths and is_data and top.next_line == upper.line:
            return records[: i + 3]
    return []
