"""Stage 3, second step: exclude the rows that are not data.

Every row is data unless the file shows otherwise. A blank, a comment or a remark is excluded
with a note. An ambiguous row, or a second table, raises DataError.
"""

import re
from collections.abc import Iterable, Iterator

from ..errors import DataError
from ..render.text import format_lines
from .body import SKIPPED, Batch
from .cells import DIGITS_TO_ZERO, TEXT, classify_cell, classify_pattern, is_value
from .options import LAST_LINE, ReadOptions, Suggestion
from .rows import Layout, Row, count_filled_cells, has_comment_prefix, is_rule
from .summaries import Summaries

MAX_AMBIGUOUS_ROWS = 200  # reading stops here, so that a malformed file is rejected quickly
MAX_SUGGESTED_RANGES = 1000  # a longer option would not fit on a command line

# The reasons to exclude a row, as a note states them. Any other finding makes a row ambiguous.
EXCLUSIONS = BLANK, OTHER_COLUMNS, COMMENT, REMARK, RULE, REPEATED_HEADER, SUBHEADER, SUMMARY = (
    "blank",
    "empty in the columns that are read",
    "a comment",
    "a remark",
    "a horizontal rule",
    "a repeated header",
    "units or a continuation of the header",
    "a total or other summary",
)
REPEATED_NUMERIC_HEADER = "repeats the header"
FOOTNOTE_PREFIXES = "source:", "sources:", "note:", "notes:"
OTHER_DELIMITER = "has another delimiter between its cells"


class RowFilter:
    """One pass over the body of a file with `layout`, which is read with `options`."""

    def __init__(self, layout: Layout, options: ReadOptions):
        self._layout, self._options = layout, options
        self._projection = layout.project()
        self._problems: dict[int, str] = {}  # by line, why a row is ambiguous
        self._row_count = 0
        self._prefixed_lines: list[int] = []  # the first data rows that start with #
        self._prefixed_count = 0
        self._trailing_lines: list[int] = []  # empty rows that are data only if another follows
        self._last_empty_line = -1
        self._hidden_lines: list[int] = []
        self._boundary = _TableBoundary(self._projection)

    def filter_batches(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Yield `batches` with only their data rows, up to the end of the first table."""
        for batch in batches:
            reasons = {}
            for line, row in batch.get_rows(_find_candidate_rows(batch, self._projection)):
                if reason := self._filter_row(row, line):
                    reasons[line] = reason
                if title_lines := self._boundary.title_lines:
                    reasons |= {n: SKIPPED for n in batch.lines if n >= title_lines.start}
                    break
            batch = self._record_hidden_rows(batch.exclude_rows(reasons))
            self._row_count += len(batch.lines)
            yield batch
            if self._boundary.title_lines or len(self._problems) > MAX_AMBIGUOUS_ROWS:
                return

    def resolve_rows(self, summaries: Summaries) -> dict[int, str]:
        """Return, by line, the reasons to exclude the rows that only the whole file decides.

        Stage 5 supplies the `summaries`. Raise one DataError for all the ambiguous rows, so that
        one option resolves them.
        """
        self._validate_no_hidden_rows(summaries.verified)
        row_count = self._row_count - len(summaries.verified - summaries.ambiguous)
        problems = dict.fromkeys(summaries.ambiguous, f"may be {SUMMARY}")
        if self._prefixed_count < row_count:
            problems |= dict.fromkeys(self._prefixed_lines, "starts with #, and may be a comment")
        has_other_rows = row_count > len(problems)
        problems |= self._problems
        if summaries.final_total:
            raise self._build_final_total_error(summaries, problems)
        if title_lines := self._boundary.title_lines:
            lines = sorted(line for line in problems if line < title_lines.start)
            raise self._build_second_table_error(title_lines, lines)
        if problems:
            raise self._build_row_error(problems, has_other_rows)
        blanks = dict.fromkeys(self._trailing_lines, BLANK)
        return dict.fromkeys(summaries.verified, SUMMARY) | blanks

    def _filter_row(self, row: Row, line: int) -> str | None:
        """Return the reason to exclude the row, or None if it is data."""
        layout, width = self._layout, len(self._layout.types)
        cells, count_problem = layout.scope.project_row(row), _classify_cell_count(row, layout)
        if line in self._options.keep:  # but no option makes a long row fit the columns
            finding = count_problem if len(row) > width else None
        else:
            is_interrupted = self._boundary.is_interrupted
            finding = _classify_row(cells, line, self._projection, is_interrupted, count_problem)
        if finding == BLANK and self._options.is_new_rows and width in (1, len(row)):
            finding = None  # a missing value, whose prediction keeps the others aligned
        finding = self._apply_unused_cells(row, cells, line, finding)
        if finding:
            if finding not in EXCLUSIONS:
                self._problems[line] = finding
            return finding
        if count_filled_cells(row) or len(row) == 1:
            self._trailing_lines.clear()
        else:
            self._trailing_lines.append(line)
        if cells and has_comment_prefix(cells[0]):
            self._prefixed_count += 1
            if line not in self._options.keep and len(self._prefixed_lines) < MAX_AMBIGUOUS_ROWS:
                self._prefixed_lines.append(line)
        return None

    def _apply_unused_cells(
        self, row: Row, cells: Row, line: int, finding: str | None
    ) -> str | None:
        """Add the projected `cells` to the boundary, and return the `finding` for the whole `row`.

        It changes only if the used cells are empty, and others of the same table are not.
        """
        scope = self._layout.scope
        table_cells = row[scope.table.start : scope.table.stop]
        if not count_filled_cells(table_cells):
            self._last_empty_line = line
        if finding in (BLANK, REMARK) and scope.lacks_only_used_cells(row):
            self._boundary.add_row(cells, line, BLANK if finding == BLANK else None)
            return None  # a row with missing values
        has_other_text = finding == BLANK and TEXT in map(classify_cell, table_cells)
        if has_other_text and line == self._last_empty_line + 1:  # a title in another column
            finding = REMARK
        self._boundary.add_row(cells, line, finding)
        return OTHER_COLUMNS if has_other_text and finding == BLANK else finding

    def _record_hidden_rows(self, batch: Batch) -> Batch:
        """Return `batch` without the hidden rows that lack a named value, and record the others."""
        options, reasons = self._options, {}
        if not (options.hidden_rows and options.is_training_data):
            return batch
        indices = [i for i, line in enumerate(batch.lines) if line in options.hidden_rows]
        for line, row in batch.get_rows(indices):
            if options.columns and not all(row[i] for i in self._layout.scope.used):
                reasons[line] = "hidden, with an empty cell"
            else:
                self._hidden_lines.append(line)
        return batch.exclude_rows(reasons)

    def _validate_no_hidden_rows(self, summaries: set[int]) -> None:
        """A spreadsheet's functions include hidden rows, and its charts do not."""
        options = self._options
        lines = [n for n in self._hidden_lines if n not in summaries and n not in options.keep]
        if not lines:
            return
        skip, keep = options.skip.include_lines(lines), options.keep.include_lines(lines)
        suggestions: list[Suggestion] = [
            ("skip", skip, "to read the visible rows"),
            ("keep", keep, "to read them all"),
        ]
        raise options.build_error(
            f"The sheet has hidden or filtered rows of data on {format_lines(lines)}",
            "unhide those rows, or copy the visible ones to a new sheet",
            *(suggestions if len(skip.ranges) <= MAX_SUGGESTED_RANGES else []),
        )

    def _build_row_error(self, problems: dict[int, str], has_other_rows: bool) -> DataError:
        options, lines = self._options, sorted(problems)
        problem = f"The row on line {lines[0]} {problems[lines[0]]}"
        if lines[1:]:
            problem += f", and {format_lines(lines[1:])} may not be data either"
        suggestions: list[Suggestion] = []
        if has_other_rows:
            suggestions.append(
                ("skip", options.skip.include_lines(lines), "to exclude what is not data")
            )
        if "cells" in problems[lines[0]]:
            edit = "give each row one cell per column name, with quotes around any cell that "
            edit += "contains the delimiter, and NA for a missing value"
            return options.build_error(problem, edit, *suggestions)
        suggestions.append(("keep", options.keep.include_lines(lines), "if it is all data"))
        return options.build_error(problem, "delete what is not data", *suggestions)

    def _build_final_total_error(self, summaries: Summaries, others: Iterable[int]) -> DataError:
        options, line = self._options, summaries.final_total
        skip = options.skip.include_lines([line, *others])
        suggestions: list[Suggestion] = [
            ("skip", skip, "if the rows below it are data"),
            ("skip", skip.include_lines([], (line, LAST_LINE)), "if the data ends above it"),
        ]
        if summaries.has_calculations:
            suggestions.reverse()
        suggestions.append(
            ("keep", options.keep.include_lines([line, *others]), "if it is all data")
        )
        problem = f"The row on line {line} may be a total, and those below it further calculations"
        return options.build_error(problem, "delete what is not data", *suggestions)

    def _build_second_table_error(self, title_lines: range, lines: list[int]) -> DataError:
        start, skip = title_lines.start, self._options.skip.include_lines(lines)
        suggestions: list[Suggestion] = [
            ("skip", skip.include_lines([], (start, LAST_LINE)), "to read the first table"),
            (
                "skip",
                self._options.skip.include_lines([], (1, start - 1)),
                "to read the second table",
            ),
        ]
        if self._boundary.data_row_count == 1:  # a single row is probably metadata
            suggestions.reverse()
        suggestions.append(("skip", skip.include_lines(title_lines), "if they are one table"))
        problem = f"A second table may start on line {start}"
        if lines:
            problem += f", and {format_lines(lines)} may not be data"
        return self._options.build_error(problem, "save each table separately", *suggestions)


class _TableBoundary:
    """Finds the start of a second table: a title or a header that is followed by more data."""

    def __init__(self, layout: Layout):
        self._types = layout.types
        self.title_lines: range | None = None  # of the second table, including its header
        self.data_row_count = 0  # of the rows that were added, which are not all of the file's
        self._interruption: dict[int, str] = {}  # by line, the findings since the last data row
        self._is_table_ended = False  # whether those lines look like the start of another table
        self._last_blank_line = 0

    @property
    def is_interrupted(self) -> bool:
        return bool(self._interruption)

    def add_row(self, row: Row, line: int, finding: str | None) -> None:
        """Record `row` on `line`, which is data unless it has a `finding`."""
        # A row of the second table may be ambiguous only because it has other columns.
        is_value_row = finding not in (*EXCLUSIONS, REPEATED_NUMERIC_HEADER) and any(
            map(is_value, row)
        )
        if self._is_table_ended and is_value_row:
            start = min(self._interruption)
            start = self._last_blank_line + 1 if self._is_after_blank(start) else start
            self.title_lines = range(start, line)
        elif finding:
            if self.data_row_count:
                self._is_table_ended |= self._may_start_table(row, line, finding)
                self._last_blank_line = line if finding == BLANK else self._last_blank_line
            self._interruption[line] = finding
        elif not self._is_table_ended:
            self.data_row_count += 1
            self._interruption = {}

    def _may_start_table(self, row: Row, line: int, finding: str) -> bool:
        has_blank_line = self._last_blank_line in self._interruption
        if finding in (REPEATED_HEADER, REPEATED_NUMERIC_HEADER):
            return self.is_interrupted or self._is_after_blank(line)
        if finding == COMMENT:
            return has_blank_line and len(_split_words(row)) == len(self._types) > 1
        is_text = finding in (REMARK, OTHER_DELIMITER)
        return is_text and (has_blank_line or not self._types.is_lone_cell(row))

    def _is_after_blank(self, line: int) -> bool:
        """A title such as "Table 2", which parses as data, may lie between the two lines."""
        return self._last_blank_line > 0 and line - self._last_blank_line <= 2


def _find_candidate_rows(batch: Batch, layout: Layout) -> list[int]:
    """Return the first row, the rows that may not be data, and their neighbors."""
    blocks = [batch.blocks[column] for column in layout.scope.columns]
    types, lines, header = layout.types, batch.lines, layout.header
    first_column = types.first_column
    name = header and header.cells[first_column].strip().translate(DIGITS_TO_ZERO)
    indices = {0, *blocks[first_column].find_indices(lambda p: p.strip() == name)}
    for column, block in enumerate(blocks):
        if column <= first_column or ":" in block.text:
            indices.update(block.find_indices(_has_unusual_start))

    def find_unexpected_cells(column: int) -> set[int]:
        block, expected = blocks[column], types[column]
        return set(block.find_indices(lambda p: classify_pattern(p) != expected or not p.strip()))

    # Any other row with a value is data. Three columns show that for nearly every such row.
    indices |= set.intersection(
        *map(find_unexpected_cells, types.value_columns[:3] or [first_column])
    )
    if batch.ragged_rows or (lines and lines[0] <= max(layout.subheaders, default=0)):
        marked = batch.ragged_rows.keys() | layout.subheaders.keys()
        indices.update(index for index, line in enumerate(lines) if line in marked)
    return sorted({j for i in indices for j in (i - 1, i, i + 1) if 0 <= j < len(lines)})


def _has_unusual_start(pattern: str) -> bool:
    return pattern.lstrip().startswith(("#", "\ufeff")) or ":" in pattern.partition("0")[0]


def _classify_row(
    row: Row, line: int, layout: Layout, is_interrupted: bool, count_problem: str | None
) -> str | None:
    """Return why the projected row is not data or is ambiguous, or None if it is data."""
    if is_rule(row):
        return RULE if count_filled_cells(row) else BLANK
    if line in layout.subheaders:
        return SUBHEADER if layout.subheaders[line] else "may be part of the header"
    if layout.header and _split_words(row) == _split_words(layout.header.cells):
        return REPEATED_NUMERIC_HEADER if all(map(is_value, row)) else REPEATED_HEADER
    if layout.types.is_comment(row):
        return COMMENT
    is_text = len(layout.types) > 1 and not any(map(is_value, row))
    if is_text and (finding := _classify_text_row(row, layout, is_interrupted)):
        return finding
    is_footnote = "".join(row).lstrip().lower().startswith(FOOTNOTE_PREFIXES)
    return "may be a footnote" if is_footnote and not count_problem else count_problem


def _classify_text_row(row: Row, layout: Layout, is_interrupted: bool) -> str | None:
    """A row without values is a remark, a title or a header, or a label with missing values."""
    types, first_cell = layout.types, next(cell for cell in row if cell.strip())
    is_detached = is_interrupted or len(row) != len(types) or _is_prose(first_cell)
    words = set(types.find_words(row).values())
    if types.is_lone_cell(row) and classify_cell(first_cell) == TEXT and (is_detached or words):
        parts = re.split(r"[\s;,|]+", first_cell.strip())
        has_values = len(parts) > 1 and all(map(is_value, [parts[-2], *parts[1:]]))
        return OTHER_DELIMITER if has_values else REMARK
    return REMARK if words and (is_detached or len(words) == len(types.value_columns) > 1) else None


def _classify_cell_count(row: Row, layout: Layout) -> str | None:
    """A row is ambiguous if its cells may have shifted into the wrong columns."""
    named_width = width = len(layout.types)
    while layout.header and named_width and not layout.header.cells[named_width - 1].strip():
        named_width -= 1  # an empty last column must not absorb an extra cell
    if len(row) > width and count_filled_cells(row[named_width:]):
        return f"has {len(row)} cells for {named_width} columns"
    if len(row) < width and layout.is_whitespace_delimited:
        return f"has {len(row)} of the {width} expected cells"
    return None


def _split_words(row: Row) -> Row:
    return [word for cell in row for word in cell.lstrip("\ufeff# ").split()]


def _is_prose(cell: str) -> bool:
    return ": " in cell or len(cell.split()) > 4 or cell.startswith(("*", "(", "[", "©"))
