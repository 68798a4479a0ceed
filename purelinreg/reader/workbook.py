"""Convert a sheet of an .xlsx workbook to CSV text, so that it takes the same five stages.

openpyxl, which is optional, parses the workbook. sheets.py applies the facts that text would lose.
"""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import Any, BinaryIO, TextIO
from zipfile import ZipFile

from ..columns.names import find_matching_names
from ..errors import DataError, LimitError, RegressionError
from ..limits import MAX_WORKBOOK_BYTES
from ..render.text import format_list
from .layout import SAMPLE_LINE_COUNT
from .options import ReadOptions
from .rows import Row
from .selection import find_named_columns
from .sheets import Sheet
from .workbook_xml import SheetAttributes, WorkbookAttributes

MAX_SHEET_ROW_COUNT = 1_048_576  # in the file format
UNCALCULATED = "#N/A"  # the text of a formula that has no result


def load_sheet(file: BinaryIO, name: str, options: ReadOptions) -> tuple[TextIO, Sheet]:
    """Return the sheet of `file` that `options` select: its CSV text, and its other facts.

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
            attributes = WorkbookAttributes(archive)
        if attributes.is_strict:
            raise DataError(
                f"{name} is a Strict Open XML workbook, which openpyxl cannot read. Open it, and "
                'save it with the type "Excel Workbook (.xlsx)" or as CSV.'
            )
        # openpyxl warns of styles and extensions that it would not save, but nothing is saved.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            worksheets = [w for w in workbook.worksheets if any(_iterate_text_rows(w))]
            worksheet = _select_worksheet(worksheets, name, options)
            worksheets.sort(key=lambda other: other.sheet_state != "visible")
            others = [other.title for other in worksheets if other is not worksheet]
            sheet = Sheet(worksheet.title, others, options)
            text = _convert_worksheet(sheet, worksheet, attributes.needs_calculation, name)
    except RegressionError:
        raise
    except Exception as error:  # the zip, zlib and XML layers each raise their own types
        raise DataError(
            f"Cannot read {name} as an .xlsx workbook ({error!r:.100}). It is corrupt, encrypted "
            "or in another format. Save it as .xlsx or CSV."
        ) from None
    return text, sheet


def _validate_size(byte_count: int, name: str) -> None:
    if byte_count > MAX_WORKBOOK_BYTES:
        raise LimitError(
            f"The uncompressed size of {name} exceeds the limit of {MAX_WORKBOOK_BYTES:,} bytes. "
            "Save the sheet as CSV."
        )


def _select_worksheet(worksheets: list[Any], name: str, options: ReadOptions) -> Any:
    """Return the sheet that `options` name, or the first visible one, with their columns if any."""
    if not worksheets:
        raise DataError(f"No sheet of {name} has any data.")
    titles = [worksheet.title for worksheet in worksheets]
    available = f"The sheets with data are {format_list(list(map(repr, titles)))}"
    if options.sheet is not None:
        if not (indices := find_matching_names(options.sheet, titles)):
            raise DataError(f"{name} has no sheet {options.sheet!r} with data. {available}.")
        return worksheets[indices[0]]
    if not (visible := [w for w in worksheets if w.sheet_state == "visible"]):
        problem = f"{available}, but {name} has each of them hidden"
        raise options.build_error(problem, "unhide one", ("sheet", titles[0], "to read that one"))
    for worksheet in visible if options.columns and len(visible) > 1 else []:
        sample = islice(_iterate_text_rows(worksheet), SAMPLE_LINE_COUNT + (options.header or 0))
        if any(find_named_columns(row, options.columns) for row in sample):
            return worksheet
    return visible[0]


def _convert_worksheet(sheet: Sheet, worksheet: Any, needs_calculation: bool, name: str) -> TextIO:
    """Return `worksheet` as CSV text in which row n is line n, and record its facts in `sheet`."""
    attributes = SheetAttributes(worksheet, needs_calculation)
    sheet.hidden_rows, sheet.hidden_columns = attributes.hidden_rows, attributes.hidden_columns
    rows, width, filled_count = [], 0, 0
    for line, cells in enumerate(_iterate_rows(worksheet), start=1):
        row = [_format_value(cell.value) for cell in cells]
        for index, cell in enumerate(cells):
            if (line, index) in attributes.formulas and _lacks_result(cell, needs_calculation):
                row[index] = UNCALCULATED
                sheet.uncalculated_lines[index].add(line)
            elif cell.data_type == "s":
                sheet.text_lines[index].add(line)
            elif cell.data_type == "n" and cell.value is not None:
                sheet.has_stored_fractions |= "." in row[index]
                if cell.has_style and _is_percent_format(cell.number_format):
                    sheet.percent_lines[index].add(line)
        rows.append(_trim_row(row))
        width, filled_count = max(width, len(rows[-1])), filled_count + bool(rows[-1])
        _validate_size(8 * width * filled_count, name)  # a sparse sheet expands to this
    text = io.StringIO(newline="")
    csv.writer(text).writerows(row and row + [""] * (width - len(row)) for row in rows)
    text.seek(0)
    return text


def _lacks_result(cell: Any, needs_calculation: bool) -> bool:
    """A program that cannot calculate writes no result, or else 0 and a request to calculate."""
    if needs_calculation:
        return cell.value is None or (cell.value == 0 and cell.data_type == "n")
    return cell.value is None and cell.data_type != "str"  # that is the result ""


@lru_cache(maxsize=256)
def _is_percent_format(number_format: str) -> bool:
    """A quoted or escaped % is only a label, and does not multiply the value by 100."""
    return "%" in re.sub(r'"[^"]*"|\\.|_.', "", number_format)


def _iterate_rows(worksheet: Any) -> Iterator[tuple[Any, ...]]:
    worksheet.reset_dimensions()  # some programs declare a wrong size, which would truncate rows
    for index, cells in enumerate(worksheet.iter_rows()):
        if index >= MAX_SHEET_ROW_COUNT:
            raise ValueError("a row number is out of range")
        yield cells


def _iterate_text_rows(worksheet: Any) -> Iterator[Row]:
    return (_trim_row([_format_value(c.value) for c in row]) for row in _iterate_rows(worksheet))


def _trim_row(row: Row) -> Row:
    while row and not row[-1]:
        row.pop()
    return row


def _format_value(value: object) -> str:
    """Return a stored value as text on one line, which the later stages read back as that value."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return repr(value).removesuffix(".0")
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case str() if "_x" in value:
            from openpyxl.utils.escape import unescape

            # An escape such as _x000D_ is a UTF-16 code unit, which may be half of a character.
            value = unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return " ".join(str(value).split())
