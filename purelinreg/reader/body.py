"""Stage 3, first step: split the body into batches of rows, each stored as columns."""

import csv
import io
from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple, TextIO

from ..errors import DataError
from .cells import NUL, CellBlock, is_value
from .numbers import clear_missing_codes
from .options import SPACE, ReadOptions
from .rows import ALIGNED, Layout, Row, split_records, validate_widths

BATCH_CHARACTER_COUNT = 60_000
SKIPPED = "skipped"  # the reason to exclude the lines of the option skip


class Batch(NamedTuple):
    """Consecutive rows of a file, as one block per column."""

    blocks: list[CellBlock]
    lines: Sequence[int]
    ragged_rows: Mapping[int, Row]  # by line, the rows that were padded or truncated
    excluded_rows: Mapping[int, tuple[Row, str]]  # by line, with the reason

    def get_rows(self, indices: Sequence[int]) -> Iterator[tuple[int, Row]]:
        """Yield the line number and the original cells of each row at `indices`."""
        columns = [block.original_text.split(NUL) for block in self.blocks if indices]
        for index in indices:
            line = self.lines[index]
            yield line, self.ragged_rows.get(line, [column[index] for column in columns])

    def take(self, indices: Sequence[int]) -> Batch:
        """Return a batch whose data rows are those at the ascending `indices`."""
        if len(indices) == len(self.lines):
            return self
        lines = array("q", map(self.lines.__getitem__, indices))
        return self._replace(blocks=[b.take(indices, lines) for b in self.blocks], lines=lines)

    def exclude_rows(self, reasons: Mapping[int, str]) -> Batch:
        """Return the batch without the rows whose line numbers are the keys of `reasons`."""
        excluded = [i for i, line in enumerate(self.lines) if line in reasons] if reasons else []
        if not excluded:
            return self
        rows = {line: (row, reasons[line]) for line, row in self.get_rows(excluded)}
        batch = self.take([i for i, line in enumerate(self.lines) if line not in reasons])
        return batch._replace(excluded_rows={**self.excluded_rows, **rows})


def split_body(text: str, file: TextIO, layout: Layout, options: ReadOptions) -> Iterator[Batch]:
    """Yield the rows of `text`, which starts the body, and then those of the rest of `file`.

    Raise DataError if a line has a NUL character or an unclosed quote.
    """
    line = layout.first_line
    while text := text + file.read(BATCH_CHARACTER_COUNT) + file.readline():
        if NUL in text:
            line += len(split_lines(text[: text.index(NUL) + 1])) - 1
            raise _build_split_error(line, "it contains a NUL character")
        columns = _split_regular_text(text, layout)
        lines = range(line, line + len(columns[0]) if columns else line)
        if columns and not options.skip.overlaps_range(line, lines[-1]):
            batch, line = Batch([CellBlock(c, lines) for c in columns], lines, {}, {}), lines.stop
        else:
            batch, line = _split_irregular_text(split_lines(text), line, file, layout, options)
        blocks = [clear_missing_codes(b, options.missing, layout.decimal) for b in batch.blocks]
        yield batch._replace(blocks=blocks)
        text = ""


def split_lines(text: str) -> list[str]:
    """Return the lines of `text`. Unlike str.splitlines, only CR and LF end a line."""
    return io.StringIO(text, newline="").readlines()


def _split_regular_text(text: str, layout: Layout) -> list[list[str]]:
    """Return the columns without a loop over rows, or none if a row is quoted or ragged."""
    delimiter, stride = layout.delimiter, len(layout.types) + 1
    if '"' in text or delimiter == ALIGNED:
        return []
    if delimiter == SPACE and ("#" in text or not text.isascii()):
        return []
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text if text.endswith("\n") else text + "\n"
    if stride == 2 and "\n\n" in "\n" + text:  # an empty line is a ragged row, with no cells
        return []
    # Each line break becomes a NUL cell, whose indices show whether every row is complete.
    if delimiter == SPACE:
        cells = text.replace("\n", f" {NUL} ").split()
    else:
        cells = text.replace("\n", delimiter + NUL + delimiter).split(delimiter)
        cells.pop()
    row_count = text.count("\n")
    if len(cells) != row_count * stride or cells[stride - 1 :: stride].count(NUL) != row_count:
        return []
    return [cells[index::stride] for index in range(stride - 1)]


def _split_irregular_text(
    texts: list[str], first_line: int, file: TextIO, layout: Layout, options: ReadOptions
) -> tuple[Batch, int]:
    """Return the batch and the next line number. A quoted cell may continue into `file`."""
    width, delimiter, end_line = len(layout.types), layout.delimiter, first_line + len(texts)
    skipped = {}
    if options.skip.overlaps_range(
        first_line, end_line
    ):  # a skipped line's quotes must have no effect
        for line in filter(options.skip.__contains__, range(first_line, end_line)):
            text = texts[line - first_line][: csv.field_size_limit()].rstrip("\r\n")
            [record] = split_records([text], delimiter, line)
            skipped[line], texts[line - first_line] = (record.cells, SKIPPED), ""
    validate_widths(texts, [delimiter], first_line)
    rows, lines, ragged_rows, next_line = [], [], {}, first_line

    def read_continuation() -> Iterator[str]:
        for text in iter(file.readline, ""):
            if NUL in text:
                raise csv.Error("it contains a NUL character")
            yield text
        raise _build_quote_error(next_line)

    try:
        records = split_records(chain(texts, read_continuation()), delimiter, first_line, width)
        for row, line, next_line in records:
            if next_line - line > 1 and _has_quoted_rows(row, layout):
                raise _build_quote_error(line)
            if line not in skipped:
                if len(row) != width:
                    ragged_rows[line], row = row, [*row, *[""] * width][:width]
                rows.append(row)
                lines.append(line)
            if next_line >= end_line:
                break
    except csv.Error as error:
        raise _build_split_error(next_line, error) from None
    all_lines = range(first_line, next_line)
    numbers = all_lines if len(lines) == len(all_lines) else array("q", lines)
    columns = zip(*rows, strict=True) if rows else [()] * width
    return Batch([CellBlock(c, numbers) for c in columns], numbers, ragged_rows, skipped), next_line


def _has_quoted_rows(row: Row, layout: Layout) -> bool:
    """Return whether a multiline cell is several data rows between two stray quotes."""
    inner_rows = [text.split(layout.delimiter) for text in split_lines(layout.delimiter.join(row))]
    complete_rows = [inner for inner in inner_rows if len(inner) == len(layout.types)]
    indices = layout.types.value_columns
    return bool(indices) and sum(all(is_value(r[i]) for i in indices) for r in complete_rows) > 1


def _build_quote_error(line: int) -> DataError:
    return DataError(
        f"A quote on line {line} is not closed, so its cell includes the rows below. "
        'Close or remove it; inside a quoted cell, write a quote as "".'
    )


def _build_split_error(line: int, cause: object) -> DataError:
    return DataError(
        f"Cannot split line {line} into cells: {cause}. Check it for an unclosed quote. If the "
        "file is not text, save it as CSV."
    )
