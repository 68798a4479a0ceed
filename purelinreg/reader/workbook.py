"""Convert a sheet of an .xlsx workbook to CSV text, so that it takes the same five stages.

openpyxl, which is optional, parses the workbook. Row n of the sheet becomes line n.
"""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from typing import Any, BinaryIO, TextIO
from zipfile import ZipFile

from ..columns.names import find_matching_names
from ..errors import DataError, LimitError, RegressionError
from ..limits import MAX_WORKBOOK_BYTES
from ..render.text import format_list
from .options import ReadOptions
from .rows import Row

MAX_SHEET_ROW_COUNT = 1_048_576  # in the file format


def convert_workbook(file: BinaryIO, name: str, options: ReadOptions) -> tuple[TextIO, list[str]]:
    """Return the sheet of `file` that `options` select as a CSV file, and notes on that choice.

    `name` identifies the workbook in messages. Raise DataError if openpyxl, the workbook or the
    sheet is unavailable, and LimitError if the workbook exceeds MAX_WORKBOOK_BYTES.
    """
    try:
        import openpyxl
    except ImportError:
        raise DataError(
            f"Reading the workbook {name} requires openpyxl. Run `pip install openpyxl`, or save "
            "the sheet as CSV."
        ) from None
    if isinstance(file, io.TextIOBase):
        raise DataError('source must be a path or a binary file; got a text file. Open it as "rb".')
    try:
        with ZipFile(file) as archive:  # which never reads past the sizes that it declares
            _validate_size(sum(member.file_size for member in archive.infolist()), name)
        # openpyxl warns of styles and extensions that it would not save, but nothing is saved.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheet, notes = _select_sheet(workbook.worksheets, name, options)
            rows, width, filled_count = [], 0, 0
            for row in _iterate_rows(sheet):
                rows.append(row)
                width, filled_count = max(width, len(row)), filled_count + bool(row)
                _validate_size(8 * width * filled_count, name)  # a sparse sheet expands to this
    except RegressionError:
        raise
    except Exception as error:  # the zip, zlib and XML layers each raise their own types
        raise DataError(
            f"Cannot read {name} as an .xlsx workbook ({error!r:.100}). It is corrupt, encrypted "
            "or in another format. Save it as .xlsx or CSV."
        ) from None
    text = io.StringIO(newline="")
    csv.writer(text).writerows(row and row + [""] * (width - len(row)) for row in rows)
    text.seek(0)
    return text, notes


def _validate_size(byte_count: int, name: str) -> None:
    if byte_count > MAX_WORKBOOK_BYTES:
        raise LimitError(
            f"The uncompressed size of {name} exceeds the limit of {MAX_WORKBOOK_BYTES:,} bytes. "
            "Save the sheet as CSV."
        )


def _select_sheet(sheets: list[Any], name: str, options: ReadOptions) -> tuple[Any, list[str]]:
    """Return the sheet that the options name, or else the first that has data, and any note."""
    sheets = [sheet for sheet in sheets if any(_iterate_rows(sheet))]
    if not sheets:
        raise DataError(f"No sheet of {name} has any data.")
    titles = [sheet.title for sheet in sheets]
    if options.sheet is not None:
        if not (indices := find_matching_names(options.sheet, titles)):
            raise DataError(
                f"{name} has no sheet {options.sheet!r} with data. The sheets with data are "
                f"{format_list(list(map(repr, titles)))}."
            )
        return sheets[indices[0]], []
    if len(sheets) == 1:
        return sheets[0], []
    others = format_list(list(map(repr, titles[1:])))
    note = f"Read the sheet {titles[0]!r}, and not {others}."
    if options.has_file_options:
        note += f" To select another, pass its name: {options.format_option('sheet', titles[1])}."
    return sheets[0], [note]


def _iterate_rows(sheet: Any) -> Iterator[Row]:
    """Yield each row as text, without its trailing empty cells."""
    sheet.reset_dimensions()  # some programs declare a wrong size, which would truncate the rows
    for index, values in enumerate(sheet.iter_rows(values_only=True)):
        if index >= MAX_SHEET_ROW_COUNT:
            raise ValueError("a row number is out of range")
        last = max((i for i, value in enumerate(values) if value is not None), default=-1)
        row = list(map(_format_value, values[: last + 1]))
        yield row if any(row) else []


def _format_value(value: object) -> str:
    """Return a stored value as text on one line, which the later stages read back as that value."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            text = repr(value).removesuffix(".0")
            # A fourth decimal shows that the point of 1.234 does not separate thousands.
            return text + "0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
    return " ".join(str(value).split())
