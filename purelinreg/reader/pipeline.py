"""Read a file in five stages.

1. Classify each cell by its digit pattern (cells.py).
2. Detect the delimiter, the column types and the header from a sample (layout.py, header.py), and
   restrict them to the table of any named columns (selection.py).
3. Split the body into batches, and exclude the rows that are not data (body.py, row_filter.py).
4. Parse each column in the one format that fits it (profiles.py, then parsing.py with
   number_columns.py and date_columns.py).
5. Exclude the summary rows (summaries.py, labeled_rows.py, subtotals.py).

A workbook is converted to text first (workbook.py, sheets.py). A column's format is chosen on
its first use, so an unused column raises no error.
"""

__lazy_modules__ = [f"{__package__}.{name}" for name in ("chunks", "sheets", "workbook")]

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TextIO

from ..errors import DataError
from .body import Batch, split_body, split_lines
from .chunks import FileProfile
from .layout import SAMPLE_LINE_COUNT, detect_layout
from .options import ReadOptions
from .raw_table import RawTable
from .row_filter import RowFilter
from .rows import Layout
from .sheets import SheetTable
from .sources import XLSX_SUFFIXES, Source, get_name, open_source, open_text, validate_first_line
from .summaries import SummaryDetector
from .workbook import load_sheet

ROW_OBSERVER: ContextVar[Callable[[int], None] | None] = ContextVar("observer", default=None)


def read_batches(source: Source, options: ReadOptions) -> Iterator[RawTable]:
    """Yield the text file `source` one batch at a time, each parsed as the whole file would be."""
    with open_text(source, options, is_reread=True) as file:
        start = file.tell()
        layout, row_filter, batches = _start_pass(file, options)
        detector = SummaryDetector(layout, options)
        profile = FileProfile(options, layout.decimal)
        deferred = []  # the rows that may be summaries, and so must not decide a format yet
        for batch in _report_progress(batches):
            if indices := detector.add_batch(batch):
                deferred.append(batch.take(indices)._replace(ragged_rows={}, excluded_rows={}))
                batch = batch.take(sorted(set(range(len(batch.lines))) - set(indices)))
            profile.add_blocks(batch.blocks)
        summaries = row_filter.resolve_rows(detector.classify_rows())
        for batch in deferred:
            profile.add_blocks(batch.exclude_rows(summaries).blocks)

        file.seek(start)
        for batch in _start_pass(file, options)[2]:
            yield RawTable(layout, [batch.exclude_rows(summaries)], options, profile)


def read_table(source: Source, options: ReadOptions) -> RawTable:
    """Return the cells of `source`, a text file or the path of a workbook, read with `options`.

    Raise DataError and LimitError as read_csv and read_excel do.
    """
    if get_name(source).lower().endswith(XLSX_SUFFIXES):
        return read_workbook(source, options)
    if options.sheet is not None:
        option = options.format_option("sheet", options.sheet)
        raise DataError(f"{option} requires a file whose name ends in .xlsx.")
    return read_text(source, options)


def read_workbook(source: Source, options: ReadOptions) -> RawTable:
    """Return the cells of one sheet of the workbook `source`."""
    with open_source(source) as file:
        text, sheet = load_sheet(file, get_name(source), options)
    options = options._replace(
        delimiter=",",
        hidden_rows=sheet.hidden_rows,
        hidden_columns=sheet.hidden_columns,
        has_stored_fractions=sheet.has_stored_fractions,
    )
    with sheet.annotate_errors():
        return SheetTable(*_read_rows(text, options), options, sheet)


def read_text(source: Source, options: ReadOptions) -> RawTable:
    """Return the cells of the delimited text in `source`."""
    return RawTable(*_read_rows(source, options), options)


def _read_rows(source: Source, options: ReadOptions) -> tuple[Layout, list[Batch]]:
    with open_text(source, options) as file:
        layout, row_filter, stream = _start_pass(file, options)
        detector, batches = SummaryDetector(layout, options), []
        for batch in _report_progress(stream):
            detector.add_batch(batch)
            batches.append(batch)
    reasons = row_filter.resolve_rows(detector.classify_rows())
    return layout, [batch.exclude_rows(reasons) for batch in batches]


def _start_pass(file: TextIO, options: ReadOptions) -> tuple[Layout, RowFilter, Iterator[Batch]]:
    """Run stage 2, and return the layout, the filter of stage 3, and the batches that pass it."""
    sample: list[str] = []
    remaining_count = SAMPLE_LINE_COUNT + (options.header or 0)
    while remaining_count and (text := file.readline()):
        sample += split_lines(text)  # a file that the caller opened may not end a line at CR
        remaining_count -= not (text.startswith("#") or len(sample) in options.skip)
    validate_first_line("".join(sample[:1]), options)
    has_byte_order_mark = bool(sample) and sample[0].startswith("\ufeff")
    sample[:1] = [text.removeprefix("\ufeff") for text in sample[:1]]
    layout = detect_layout(sample, options)._replace(has_byte_order_mark=has_byte_order_mark)
    row_filter = RowFilter(layout, options)
    batches = split_body("".join(sample[layout.first_line - 1 :]), file, layout, options)
    return layout, row_filter, row_filter.filter_batches(batches)


def _report_progress(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Yield the batches, and tell any observer how many rows have been read."""
    row_count = 0
    for batch in batches:
        row_count += len(batch.lines)
        if observer := ROW_OBSERVER.get():
            observer(row_count)
        yield batch
