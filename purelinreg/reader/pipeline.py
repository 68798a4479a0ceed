"""Read a file in five stages.

1. Classify each cell by its digit pattern (cells.py).
2. Detect the delimiter, the column types and the header from a sample (layout.py, header.py).
3. Split the body into batches, and exclude the rows that are not data (body.py, row_filter.py).
4. Parse each column in the one format that fits it (profiles.py, then parsing.py with
   number_columns.py and date_columns.py).
5. Exclude the summary rows (summaries.py, labelled_rows.py).

A column's format is chosen on its first use, so an unused column raises no error.
"""

__lazy_modules__ = [f"{__package__}.chunks", f"{__package__}.workbook"]

import sys
from collections.abc import Iterable, Iterator
from typing import TextIO

from ..errors import DataError
from .body import Batch, split_body, split_lines
from .cells import NUL
from .chunks import FileProfile
from .layout import detect_layout
from .options import PYTHON, ReadOptions, validate_options
from .raw_table import RawTable
from .row_filter import RowFilter
from .rows import Layout
from .sources import XLSX_SUFFIXES, Source, get_name, open_source, open_text
from .summaries import SummaryDetector
from .table import Table
from .workbook import convert_workbook

type Lines = str | int | Iterable[int] | None
type Codes = str | float | Iterable[str | float] | None

SAMPLE_LINE_COUNT = 200  # comments and skipped lines are not counted
PROGRESS_INTERVAL = 100_000  # rows


def read_csv(
    source: Source,
    *,
    encoding: str = "utf-8",
    delimiter: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    header: int | None = None,
    skip: Lines = None,
    keep: Lines = None,
    missing: Codes = None,
) -> Table:
    """Return the Table in `source`, a path or an open file. Decimal numbers are read exactly.

    The options override detection, and an error names the one that it needs. `encoding` is the
    text encoding, `delimiter` separates the cells, `decimal` is the decimal separator, and
    `date_format` is a strptime format. `header` is the header's line number, or False for none.
    `skip` and `keep` are lines, such as "7,9-12", to exclude and to read as data. `missing` lists
    the codes for a missing value.

    Raise DataError if the file is unreadable, malformed or ambiguous, and LimitError if a line
    exceeds MAX_COLUMNS cells.

    >>> from io import StringIO
    >>> read_csv(StringIO("Prices\\nx;y\\n1,5;3 €\\n2,5;5 €\\n"))["x"]
    x: [1.5, 2.5]
    """
    options = validate_options(
        PYTHON, encoding=encoding, delimiter=delimiter, decimal=decimal, date_format=date_format,
        header=header, skip=skip, keep=keep, missing=missing,
    )  # fmt: skip
    return Table(_read_text(source, options))


def read_excel(
    source: Source,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    header: int | None = None,
    skip: Lines = None,
    keep: Lines = None,
    missing: Codes = None,
) -> Table:
    """Return the Table in the .xlsx workbook `source`, a path or an open binary file.

    `sheet` is the name of a sheet, by default the first that has data. The other options are
    those of read_csv, with row numbers as lines. This requires openpyxl.

    Raise DataError as read_csv does, and LimitError if the workbook exceeds MAX_WORKBOOK_BYTES.

    >>> import io, openpyxl
    >>> workbook, file = openpyxl.Workbook(), io.BytesIO()
    >>> for row in ["x", "y"], [1, 2.5], [2, 4]:
    ...     workbook.active.append(row)
    >>> workbook.save(file)
    >>> read_excel(io.BytesIO(file.getvalue()))["y"]
    y: [2.5, 4.0]
    """
    options = validate_options(
        PYTHON, sheet=sheet, decimal=decimal, date_format=date_format, header=header, skip=skip,
        keep=keep, missing=missing,
    )  # fmt: skip
    return Table(_read_workbook(source, options))


def read_csv_chunks(
    source: Source,
    *,
    rows: int = 10_000,
    encoding: str = "utf-8",
    delimiter: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    header: int | None = None,
    skip: Lines = None,
    keep: Lines = None,
    missing: Codes = None,
) -> Iterator[Table]:
    """Yield the table in `source` as Tables of at most `rows` rows, in memory that does not grow.

    The other parameters and the exceptions are those of read_csv. The file is read twice, because
    its last line may determine the format of its first.

    >>> from io import StringIO
    >>> [chunk["x"] for chunk in read_csv_chunks(StringIO("x;y\\n1,200;1\\n2,5;2\\n"), rows=1)]
    [x: [1.2], x: [2.5]]
    """
    if type(rows) is not int or rows < 1:
        raise DataError(f"rows must be an integer of at least 1; got {rows!r}.")
    options = validate_options(
        PYTHON, encoding=encoding, delimiter=delimiter, decimal=decimal, date_format=date_format,
        header=header, skip=skip, keep=keep, missing=missing,
    )  # fmt: skip
    with open_text(source, options, is_reread=True) as file:
        start = file.tell()

        def reread_batches() -> Iterator[Batch]:
            file.seek(start)
            return _start_pass(file, options)[2]

        layout, row_filter, batches = _start_pass(file, options)
        detector = SummaryDetector(layout, options)
        profile = FileProfile(options, layout.decimal)
        deferred = []  # the rows that may be summaries, and so must not decide a format yet
        for batch in _show_progress(batches):
            if indices := detector.add_batch(batch):
                deferred.append(batch.take(indices)._replace(ragged_rows={}, excluded_rows={}))
                batch = batch.take(sorted(set(range(len(batch.lines))) - set(indices)))
            profile.add_blocks(batch.blocks)
        summaries = row_filter.resolve_rows(*detector.classify_rows(reread_batches))
        for batch in deferred:
            profile.add_blocks(batch.exclude_rows(summaries).blocks)

        for batch in reread_batches():
            table = Table(RawTable(layout, options, [batch.exclude_rows(summaries)], profile))
            yield from (table[first : first + rows] for first in range(0, len(table), rows))


def read_table(source: Source, options: ReadOptions) -> RawTable:
    """Return the cells of `source`, a text file or the path of a workbook, read with `options`.

    Raise DataError and LimitError as read_csv and read_excel do.
    """
    if get_name(source).lower().endswith(XLSX_SUFFIXES):
        return _read_workbook(source, options)
    if options.sheet is not None:
        option = options.format_option("sheet", options.sheet)
        raise DataError(f"{option} requires a file whose name ends in .xlsx.")
    return _read_text(source, options)


def _read_workbook(source: Source, options: ReadOptions) -> RawTable:
    with open_source(source) as file:
        text, notes = convert_workbook(file, get_name(source), options)
    raw_table = _read_text(text, options._replace(delimiter=","))
    raw_table.source_notes = notes
    return raw_table


def _read_text(source: Source, options: ReadOptions) -> RawTable:
    with open_text(source, options) as file:
        layout, row_filter, stream = _start_pass(file, options)
        detector, batches = SummaryDetector(layout, options), []
        for batch in _show_progress(stream):
            detector.add_batch(batch)
            batches.append(batch)
    reasons = row_filter.resolve_rows(*detector.classify_rows(lambda: batches))
    return RawTable(layout, options, [batch.exclude_rows(reasons) for batch in batches])


def _start_pass(file: TextIO, options: ReadOptions) -> tuple[Layout, RowFilter, Iterator[Batch]]:
    """Run stage 2, and return the layout, the filter of stage 3, and the batches that pass it."""
    sample: list[str] = []
    remaining_count = SAMPLE_LINE_COUNT + (options.header or 0)
    while remaining_count and (text := file.readline()):
        sample += split_lines(text)  # a file that the caller opened may not end a line at CR
        remaining_count -= not (text.startswith("#") or len(sample) in options.skip)
    if sample and NUL in sample[0]:  # UTF-16 or binary data that decoded by chance
        start = sample[0][:4].encode("latin-1", "replace")
        raise UnicodeDecodeError(options.encoding, start, 0, 1, "")
    has_byte_order_mark = bool(sample) and sample[0].startswith("\ufeff")
    sample[:1] = [text.removeprefix("\ufeff") for text in sample[:1]]
    layout = detect_layout(sample, options)._replace(has_byte_order_mark=has_byte_order_mark)
    row_filter = RowFilter(layout, options)
    batches = split_body("".join(sample[layout.first_line - 1 :]), file, layout, options)
    return layout, row_filter, row_filter.filter_batches(batches)


def _show_progress(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Yield the batches, and count a long file's rows on standard error if it is a terminal."""
    is_terminal = sys.stderr is not None and sys.stderr.isatty()
    row_count, status = 0, ""
    try:
        for batch in batches:
            previous_count, row_count = row_count, row_count + len(batch.lines)
            if is_terminal and row_count // PROGRESS_INTERVAL > previous_count // PROGRESS_INTERVAL:
                status = f"Reading: {row_count - row_count % PROGRESS_INTERVAL:,} rows"
                print(f"\r{status}", end="", file=sys.stderr, flush=True)
            yield batch
    finally:
        if status:
            print(f"\r{' ' * len(status)}\r", end="", file=sys.stderr, flush=True)
