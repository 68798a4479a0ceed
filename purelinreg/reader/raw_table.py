"""The cells of a file as they were written. A column is parsed on its first use."""

__lazy_modules__ = [f"{__name__.rsplit('.', 2)[0]}.render.files", f"{__package__}.chunks"]

import csv
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from itertools import chain, pairwise
from typing import Any, cast

from ..columns.typed import CategoricalColumn, Column, ColumnMetadata, Dialect
from ..render.files import open_atomically
from ..render.text import format_lines
from .body import SKIPPED, Batch
from .cells import NUMBER, TEXT, CellBlock, CellType, classify_cell, find_all_indices
from .chunks import FileProfile
from .header import find_column, make_unique_names, parse_name
from .options import ReadOptions
from .parsing import parse_column, parse_labels
from .profiles import ColumnProfile
from .row_filter import BLANK
from .rows import Layout, Row

ROW_NUMBER_NAMES = {
    "#", "no", "nr", "n°", "num", "number", "index", "idx", "row", "rownames", "obs",
    "observation", "case", "record", "serial", "subject", "sample", "student",
}  # fmt: skip
# A formula can start a cell, or follow any delimiter at which a spreadsheet may split it.
FORMULA_START = r"""(^|[,;\t\r\n])(?=([ "]*[-=+@＝＋－＠][^;\t\r\n]*))"""

type ColumnSet = frozenset[int]
NO_COLUMNS: ColumnSet = frozenset()


def cache_results[Method: Callable[..., Any]](method: Method) -> Method:
    """Cache in the instance. An entry is stored only when complete, so threads can share it."""

    @wraps(method)
    def get_result(self: RawTable, *arguments: object) -> Any:
        """Return the cached result of `method` for `arguments`, computing it the first time."""
        if (key := (method.__name__, arguments)) not in self._cache:
            self._cache[key] = method(self, *arguments)
        return self._cache[key]

    return cast(Method, get_result)


class RawTable:
    """The `batches` of a file with `layout`. A column is identified by its index, from 0.

    `file_profile` describes the whole file, if the batches are only a chunk of it.
    """

    def __init__(
        self,
        layout: Layout,
        batches: list[Batch],
        options: ReadOptions,
        file_profile: FileProfile | None = None,
    ):
        self._layout, self._options, self._batches = layout, options, batches
        self._file_profile = file_profile
        self._cache: dict[object, Any] = {}
        self.header_names = list(map(parse_name, layout.header_cells))  # "" if unnamed
        self.names = make_unique_names(self.header_names)
        self.lines = _concatenate_lines([batch.lines for batch in batches if batch.lines])

    def annotate_errors(self) -> AbstractContextManager[None]:
        """Return a context in which an error says which part of the file was read."""
        return nullcontext()

    def find_column(self, key: str) -> int:
        """Return the index of the column that `key` names or, failing that, numbers from 1.

        Raise DataError if there is no such column, or several.
        """
        with self.annotate_errors():
            return find_column(key, self.header_names)

    def find_default_columns(self) -> list[int]:
        """Return the columns that the options name, or else all of `get_table_columns`.

        Raise DataError if a name is unknown or ambiguous.
        """
        return list(map(self.find_column, self._options.columns)) or self.get_table_columns()

    def get_table_columns(self) -> list[int]:
        """Return the columns that have a name, unless they are in a side table, or hidden."""
        scope = self._layout.scope
        hidden = set(self._options.hidden_columns).difference(scope.used)
        return [i for i in scope.table if self.header_names[i] and i not in hidden]

    def get_type(self, index: int) -> CellType:
        """Return the ColumnType of column `index`, or "empty" if it has no values."""
        return self._get_profile(index, NO_COLUMNS).cell_type

    def get_column(self, index: int, required_columns: ColumnSet = NO_COLUMNS) -> Column:
        """Return column `index`. Raise DataError if it is ambiguous or has an invalid cell.

        A row that lacks a value in one of `required_columns` is about to be dropped. So it is
        read as missing, and has no effect on the format.
        """
        with self.annotate_errors():
            return self._parse_column(index, self._find_incomplete_columns(required_columns))

    def get_labels(self, index: int) -> CategoricalColumn:
        """Return column `index` as text, whatever its type."""
        blocks = self._get_blocks(index, NO_COLUMNS)
        missing_indices = find_all_indices(
            blocks, self._get_profile(index, NO_COLUMNS).is_missing_label
        )
        metadata = ColumnMetadata(self.names[index], self.lines, missing_indices)
        return parse_labels(blocks, metadata._replace(dialect=self.detect_dialect()))

    @cache_results
    def find_missing_indices(self, index: int) -> Sequence[int]:
        """Return the rows that lack a value in column `index`, even if it cannot be parsed."""
        is_missing = self._get_profile(index, NO_COLUMNS).is_missing
        return find_all_indices(self._get_blocks(index, NO_COLUMNS), is_missing)

    def is_row_number(self, index: int) -> bool:
        """Return whether column `index` is named like an identifier and has increasing integers."""
        name = self.names[index]
        last_word = name.replace("_", " ").replace(".", " ").lower().split()[-1:]
        is_id = last_word == ["id"] or name.endswith(("Id", "ID"))
        if (
            not (is_id or ROW_NUMBER_NAMES.intersection(last_word))
            or self.get_type(index) != NUMBER
        ):
            return False
        cells = [
            cell.strip(". ")
            for block in self._get_blocks(index, NO_COLUMNS)
            for cell in block.get_cells()
        ]
        if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
            return False
        numbers = list(map(int, cells))
        return all(a < b for a, b in pairwise(numbers)) and (is_id or numbers[-1] <= len(numbers))

    def detect_dialect(self) -> Dialect:
        """Return how the file is written."""
        return self._get_dialect(NO_COLUMNS)[0]

    def get_notes(self) -> list[str]:
        """Return a sentence for each decision about the file's lines, for the user to check."""
        notes, header = list[str](), self._layout.header
        if self._options.header is None and header is None:
            notes.append(f"The file has no header: line {self._layout.first_line} is read as data.")
        elif self._options.header is None and header and header.line > 1:
            notes.append(f"The header is on line {header.line}; the lines above it are not read.")
        lines_by_reason: dict[str, list[int]] = {}
        for batch in self._batches:
            for line, (_, reason) in sorted(batch.excluded_rows.items()):
                if reason not in (BLANK, SKIPPED):
                    lines_by_reason.setdefault(reason, []).append(line)
        return notes + [
            f"Excluded {format_lines(lines)}: {reason}."
            for reason, lines in lines_by_reason.items()
        ]

    def iterate_rows(self) -> Iterator[tuple[int, Row]]:
        """Yield the line number and cells of each row below the header, excluded or not."""
        for batch in self._batches:
            excluded = [
                (n, row) for n, (row, _) in batch.excluded_rows.items() if any(row) or row[1:]
            ]
            yield from sorted([*batch.get_rows(range(len(batch.lines))), *excluded])

    def save_with_column(
        self, path: str, name: str, values: Mapping[int, float], used_columns: Iterable[int] = ()
    ) -> None:
        """Write the rows verbatim to the CSV file `path`, adding `values`, by line, as `name`.

        A hidden column is omitted, unless it is one of `used_columns`.
        """
        while name in self.header_names:
            name += "_new"
        width, separator = len(self.names), self._get_written_separator()
        hidden = set(self._options.hidden_columns).difference(used_columns)

        def format_row(row: Row, added_cell: str) -> Row:
            cells = [*map(_escape_formula, row), *[""] * (width - len(row))]
            visible = [cell for index, cell in enumerate(cells[:width]) if index not in hidden]
            extra = cells[width:] if any(cells[width:]) else []  # the rest of a long remark
            return [*visible, added_cell, *extra]

        # Excel recognizes UTF-8 only by its byte-order mark.
        encoding = "utf-8-sig" if self._layout.has_byte_order_mark else "utf-8"
        with open_atomically(path, encoding) as file:
            writer = csv.writer(file, delimiter=self.detect_dialect().delimiter)
            writer.writerow(format_row(self._layout.header_cells, _escape_formula(name)))
            for line, row in self.iterate_rows():
                value = repr(values[line]).replace(".", separator) if line in values else ""
                writer.writerow(format_row(row, value))

    @cache_results
    def _find_incomplete_columns(self, columns: ColumnSet) -> ColumnSet:
        """Without the `columns` that exclude no row, equal results share a cache entry."""
        return frozenset(i for i in columns if self._file_profile or self.find_missing_indices(i))

    def _get_written_separator(self) -> str:
        return self.detect_dialect().decimal or "."

    @cache_results
    def _parse_column(self, index: int, required: ColumnSet) -> Column:
        dialect, separators = self._get_dialect(required)
        metadata = ColumnMetadata(self.names[index], self.lines, dialect=dialect)
        return self._parse_blocks(index, required, metadata, separators)

    def _parse_blocks(
        self, index: int, required: ColumnSet, metadata: ColumnMetadata, separators: set[str]
    ) -> Column:
        blocks, profile = self._get_blocks(index, required), self._get_profile(index, required)
        return parse_column(blocks, profile, metadata, separators, self._layout.delimiter)

    @cache_results
    def _get_dialect(self, required: ColumnSet) -> tuple[Dialect, set[str]]:
        """Return the dialect of the rows that have all `required`, and every decimal separator.

        The options take precedence, and the fitted file supplies what this one does not show.
        """
        layout, options = self._layout, self._options
        profiles = [self._get_text_profile(i, required) for i in layout.types.value_columns]
        separators = {s for p in profiles if p.cell_type == NUMBER for s in p.separators}
        orders = {order for profile in profiles for order in profile.day_orders}
        day_first = min(orders) if len(orders) == 1 else None
        decimal = options.decimal or (min(separators) if len(separators) == 1 else None)
        delimiter = layout.delimiter if len(self.names) > 1 else options.fitted.delimiter
        if delimiter == options.fitted.delimiter:
            decimal = decimal or options.fitted.decimal
        if layout.is_whitespace_delimited:  # whitespace cannot delimit an empty cell
            delimiter = ";" if decimal == "," else ","
        dialect = Dialect(delimiter, decimal, day_first, options.date_format, options.missing)
        return dialect._replace(is_decimal_explicit=bool(options.decimal)), separators

    @cache_results
    def _get_dropped_rows(self, required: ColumnSet) -> list[Sequence[int]]:
        """Return the indices, in each batch, of the rows that lack a required value."""
        predicates = [(i, self._get_profile(i, NO_COLUMNS).is_missing) for i in required]
        return [
            array("q", {row for i, test in predicates for row in blocks[i].find_indices(test)})
            for blocks, *_ in self._batches
        ]

    @cache_results
    def _get_blocks(self, index: int, required: ColumnSet) -> list[CellBlock]:
        """Return the column's blocks, emptied in each row that lacks a required value."""
        pairs = zip(self._batches, self._get_dropped_rows(required), strict=True)
        return [batch.blocks[index].clear_cells(rows) for batch, rows in pairs if batch.lines]

    @cache_results
    def _get_profile(self, index: int, required: ColumnSet) -> ColumnProfile:
        if self._file_profile:
            profiles = {i: self._get_profile(i, NO_COLUMNS) for i in required}
            return self._file_profile.get_profile(self.names[index], index, profiles)
        return self._build_profile(index, self._get_blocks(index, required))

    def _get_text_profile(self, index: int, required: ColumnSet) -> ColumnProfile:
        """Return the profile of the cells that are evidence for a locale: in a text file, all."""
        return self._get_profile(index, required)

    def _build_profile(self, index: int, blocks: list[CellBlock]) -> ColumnProfile:
        return ColumnProfile(self.names[index], blocks, self._options, self._layout.decimal)


def _concatenate_lines(parts: list[Sequence[int]]) -> Sequence[int]:
    count = sum(map(len, parts))
    if parts and parts[-1][-1] - parts[0][0] == count - 1:
        return range(parts[0][0], parts[0][0] + count)  # consecutive lines need no storage
    return array("q", chain.from_iterable(parts))


def _escape_formula(cell: str) -> str:
    """Return the cell with ' before any text that a spreadsheet would run as a formula.

    >>> [_escape_formula(cell) for cell in ["=1+1", "-5", "--", "-A1", "a;=1+1"]]
    ["'=1+1", '-5', '--', "'-A1", "a;'=1+1"]
    """
    escaped = re.sub(
        FORMULA_START, lambda m: m[1] + "'" if classify_cell(m[2]) == TEXT else m[1], cell
    )
    return "'" + escaped if escaped != cell and cell[0].isspace() and escaped[0] != "'" else escaped
