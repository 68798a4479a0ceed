"""The rows and the layout of a file, which stage 2 detects and the later stages follow."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from ..errors import LimitError
from ..limits import MAX_COLUMNS
from .cells import DATE, EMPTY, NUMBER, TEXT, VALUE_TYPES, CellType, classify_cell, is_value
from .options import SPACE, ReadOptions

ALIGNED = "aligned"  # separated by a tab or several spaces, so a cell may contain single spaces
WHITESPACE_CELL = {
    SPACE: r'"[^"]*"|#(?: .*|$)|[^ \t]+',
    ALIGNED: r'"[^"]*"|#(?: .*|$)|[^ \t]+(?:(?!(?<=\d) -\d) [^ \t#][^ \t]*)*',
}

type Row = list[str]


class LocatedRow(NamedTuple):
    """A row with its location. A quoted cell may span several lines."""

    cells: Row
    line: int
    next_line: int


class ColumnTypes(list[CellType]):
    """The type of each column, with which a row can be compared."""

    @cached_property
    def value_columns(self) -> list[int]:
        """The indices of the number and date columns."""
        return [index for index, cell_type in enumerate(self) if cell_type in VALUE_TYPES]

    @cached_property
    def first_column(self) -> int:
        """The index of the first column that is not empty; a sheet may have a left margin."""
        return next((index for index, cell_type in enumerate(self) if cell_type != EMPTY), 0)

    def find_words(self, row: Row) -> dict[int, str]:
        """Return, by index, the cells of `row` that are text or a date in place of a value."""
        return {
            index: row[index]
            for index in self.value_columns
            if index < len(row) and classify_cell(row[index]) not in (self[index], NUMBER, EMPTY)
        }

    def is_lone_cell(self, row: Row) -> bool:
        """Return whether `row` has one cell, at the left of the columns, as a title does."""
        return count_filled_cells(row) == 1 == count_filled_cells(row[: self.first_column + 1])

    def is_comment(self, row: Row) -> bool:
        """Return whether `row` starts with #, unless it is a complete row with a label like #1."""
        if not has_comment_prefix(row[0]):
            return False
        is_complete = len(row) == len(self) and not self.find_words(row)
        return not (self[0] in (TEXT, EMPTY) and is_complete and any(map(is_value, row)))

    def is_data_row(self, row: Row) -> bool:
        """Return whether `row` has a value in most value columns, and is not prose or metadata."""
        indices = self.value_columns
        value_count = sum(classify_cell(row[i]) == self[i] for i in indices if i < len(row))
        is_irregular = len(row) != len(self) or not row[self.first_column].strip()
        is_annotation = is_irregular and bool(self.find_words(row))
        return 2 * value_count > len(indices) and not is_annotation and not self.is_comment(row)


class ColumnScope:
    """The columns that decide whether a row is data: the `used` ones, and the row's label.

    They lie in the range `table`, of a file whose columns have `types`.
    """

    def __init__(self, types: ColumnTypes, used: Sequence[int], table: range):
        self.used, self.table, self._width = used, table, len(types)
        # A row's label is in the first column, or in the first run of text columns.
        first_column = next((i for i in table if types[i] != EMPTY), table.start)
        last_column = max((i for i in table if types[i] == NUMBER), default=0)
        text_columns = [i for i in range(first_column, last_column) if types[i] == TEXT]
        run = [column for n, column in enumerate(text_columns) if column == text_columns[0] + n]
        self.labels = sorted({first_column, *run})
        is_one_column = len({*self.labels, *used}) == 1  # in which a remark looks like a typo
        self.columns = sorted({*table} if is_one_column else {table.start, *self.labels, *used})

    def project_row(self, row: Row) -> Row:
        """Return the cells of `row` in the scope, and any beyond the file's last column."""
        return [row[i] for i in self.columns if i < len(row)] + row[self._width :]

    def lacks_only_used_cells(self, row: Row) -> bool:
        """Return whether `row` is empty in the used columns, but has other values of the table."""
        is_empty = not any(row[i].strip() for i in self.used if i < len(row))
        return is_empty and any(map(is_value, row[self.table.start : self.table.stop]))


class Layout(NamedTuple):
    """The structure of a file."""

    delimiter: str
    types: ColumnTypes  # the most frequent in each column of the sample
    header: LocatedRow | None
    first_line: int  # of the body, which is everything below the header
    subheaders: dict[int, bool]  # lines that may continue the header, and whether that is verified
    scope: ColumnScope = ColumnScope(ColumnTypes(), (), range(0))  # set once the header is known
    decimal: str = "."  # the likelier separator, for use until stage 4 has seen a whole column
    has_byte_order_mark: bool = False

    @property
    def is_whitespace_delimited(self) -> bool:
        return self.delimiter in WHITESPACE_CELL

    @property
    def header_cells(self) -> Row:
        """The cells of the header, or else column1, column2 and so on."""
        if self.header:
            return self.header.cells
        return [f"column{index + 1}" for index in range(len(self.types))]

    def project(self) -> Layout:
        """Return the layout of the rows that `scope.project_row` returns."""
        types = ColumnTypes(self.types[i] for i in self.scope.columns)
        header = self.header and self.header._replace(
            cells=self.scope.project_row(self.header.cells)
        )
        return self._replace(types=types, header=header)

    def apply_header(self, header: LocatedRow) -> Layout:
        """Return the layout of the rows below `header`, with one type for each of its names."""
        width = len(header.cells)
        types = ColumnTypes([*self.types, *[TEXT] * width][:width])
        return self._replace(types=types, header=header, first_line=header.next_line)


def infer_types(sample: list[Row], options: ReadOptions) -> ColumnTypes:
    """Return each column's most frequent type, in the rows of the width that has most values."""
    all_rows, uncommented = [], []
    for cells in sample:
        row = [EMPTY if cell.strip() in options.missing else classify_cell(cell) for cell in cells]
        all_rows.append(ColumnTypes(row))
        if not cells[0].lstrip().startswith("#"):
            uncommented.append(all_rows[-1])
    rows = (
        [row for row in uncommented if row.value_columns]
        or [row for row in all_rows if row.value_columns]
        or uncommented
        or all_rows
    )
    value_counts = Counter[int]()
    for row_types in reversed(rows):
        value_counts[len(row_types)] += max(1, len(row_types.value_columns))
    width = max(value_counts, key=value_counts.__getitem__)
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    return ColumnTypes(
        EMPTY if {*c} == {EMPTY} else max((NUMBER, DATE, TEXT), key=c.count) for c in columns
    )


def split_records(
    lines: Iterable[str], delimiter: str, first_line: int, width: int = 0
) -> Iterator[LocatedRow]:
    """Yield the rows of `lines`, numbered from `first_line`. Raise csv.Error if one is malformed.

    The expected `width` decides a line that a whitespace `delimiter` could split in several ways.
    """
    if delimiter in WHITESPACE_CELL:
        for line, text in enumerate(lines, first_line):
            cells = split_whitespace(text, delimiter)
            if 0 < width != len(cells):
                cells = next((row for row in _regroup_cells(text) if len(row) == width), cells)
            yield LocatedRow(cells, line, line + 1)
        return
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), first_line
    for cells in reader:
        yield LocatedRow(cells, line, line := first_line + reader.line_num)


def validate_widths(lines: Iterable[str], delimiters: list[str], first_line: int) -> None:
    """Raise LimitError if one of `lines`, numbered from `first_line`, exceeds MAX_COLUMNS cells.

    This only counts `delimiters`, so it is quick. Whitespace counts if no other one occurs.
    """
    for line, text in enumerate(lines, first_line):
        if len(text) >= MAX_COLUMNS:
            text = re.sub(r'"[^"]*"?', "_", text)
            count = 1 + max(text.count(d) if len(d) == 1 else 0 for d in delimiters)
            if count == 1 and WHITESPACE_CELL.keys() & delimiters:
                count = len(text.split())
            if count > MAX_COLUMNS:
                raise LimitError(
                    f"Line {line} has {count:,} cells, which exceeds the limit of {MAX_COLUMNS:,}. "
                    "Write one row per line, and remove the unused columns."
                )


def split_whitespace(text: str, delimiter: str) -> Row:
    """Return the cells of `text`. A comment is one cell if alone, and is dropped after others."""
    cells = re.findall(WHITESPACE_CELL[delimiter], text.strip())
    if len(cells) > 1 and cells[-1][:2] in ("#", "# "):
        cells.pop()
    return [cell[1:-1] if cell[0] == cell[-1] == '"' else cell for cell in cells]


def count_filled_cells(row: Row) -> int:
    """Return the number of cells in `row` that are not blank."""
    return sum(map(bool, map(str.strip, row)))


def is_rule(row: Row) -> bool:
    """Return whether every filled cell of `row` is a horizontal rule, such as -----."""
    return all(len(cell) > 2 and not cell.strip("-=_+:| ") for cell in row if cell.strip())


def has_comment_prefix(cell: str) -> bool:
    """Return whether `cell` starts with #, and is not a missing value such as #N/A."""
    text = cell.strip()
    return text.startswith("#") and not (classify_cell(text) == EMPTY and text.strip("#"))


def _regroup_cells(text: str) -> Iterator[Row]:
    """Yield ways to split a line into fewer cells, none of which joins two numbers."""
    cells, aligned = split_whitespace(text, SPACE), split_whitespace(text, ALIGNED)
    if len(aligned) < len(cells) and not any(map(_has_several_numbers, aligned)):
        yield aligned
    if "#" in text.lstrip()[1:]:  # a comment with no space after its #
        yield split_whitespace(text.partition(" #")[0], SPACE)
    groups = groupby(cells, lambda cell: classify_cell(cell) == TEXT)  # such as New York
    yield [cell for is_text, group in groups for cell in ([" ".join(group)] if is_text else group)]


def _has_several_numbers(cell: str) -> bool:
    return list(map(classify_cell, cell.split())).count(NUMBER) > 1 and classify_cell(cell) != DATE
