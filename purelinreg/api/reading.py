"""`read_csv`, `read_excel` and `read_csv_chunks`: validate the options, and return Tables."""

from collections.abc import Iterable, Iterator

from ..errors import DataError
from ..inputs.table import Table
from ..reader import (
    PYTHON,
    RawTable,
    Source,
    read_batches,
    read_text,
    read_workbook,
    validate_options,
)

type Lines = str | int | Iterable[int] | None
type Keys = str | int | Iterable[str | int] | None
type Codes = str | float | Iterable[str | float] | None


def read_csv(
    source: Source,
    *,
    columns: Keys = None,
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

    `columns` are the names, or numbers from 1, of the only columns to return. The names locate
    the header, and other cells beside the table then have no effect on which rows are data.

    The other options override detection, and an error names the one that it needs. `encoding` is
    the text encoding, `delimiter` separates the cells, `decimal` is the decimal separator, and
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
        header=header, skip=skip, keep=keep, missing=missing, columns=columns,
    )  # fmt: skip
    return _build_table(read_text(source, options))


def read_excel(
    source: Source,
    *,
    columns: Keys = None,
    sheet: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    header: int | None = None,
    skip: Lines = None,
    keep: Lines = None,
    missing: Codes = None,
) -> Table:
    """Return the Table in the .xlsx workbook `source`, a path or an open binary file.

    `sheet` is the name of a sheet, by default the first visible one that has the names in
    `columns`, or else any data. `columns`, `decimal`, `date_format`, `header`, `skip`, `keep` and
    `missing` are as in read_csv, with row numbers as lines. A hidden column is read only if
    `columns` names it. This requires openpyxl.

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
        keep=keep, missing=missing, columns=columns,
    )  # fmt: skip
    return _build_table(read_workbook(source, options))


def read_csv_chunks(
    source: Source,
    *,
    rows: int = 10_000,
    columns: Keys = None,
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

    `columns`, `encoding`, `delimiter`, `decimal`, `date_format`, `header`, `skip`, `keep` and
    `missing` are as in read_csv, and so are DataError and LimitError. The file is read twice,
    because its last line may determine the format of its first.

    >>> from io import StringIO
    >>> [chunk["x"] for chunk in read_csv_chunks(StringIO("x;y\\n1,200;1\\n2,5;2\\n"), rows=1)]
    [x: [1.2], x: [2.5]]
    """
    if type(rows) is not int or rows < 1:
        raise DataError(f"rows must be an integer of at least 1; got {rows!r}.")
    options = validate_options(
        PYTHON, encoding=encoding, delimiter=delimiter, decimal=decimal, date_format=date_format,
        header=header, skip=skip, keep=keep, missing=missing, columns=columns,
    )  # fmt: skip
    tables = map(_build_table, read_batches(source, options))
    return (table[first : first + rows] for table in tables for first in range(0, len(table), rows))


def _build_table(raw_table: RawTable) -> Table:
    return Table(raw_table, raw_table.find_default_columns())
