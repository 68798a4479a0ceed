"""Read a file into a Table of exact columns. pipeline.py lists the stages."""

# A fit of Python strings needs only the parsers, so each module loads on first use.
__lazy_modules__ = [
    f"{__name__}.{name}"
    for name in ("options", "parsing", "pipeline", "raw_table", "table")
]

from .options import COMMAND_LINE, OPTION_NAMES, ReadOptions, validate_options
from .parsing import parse_strings
from .pipeline import read_csv, read_csv_chunks, read_excel, read_table
from .raw_table import RawTable
from .table import Table

__all__ = [
    "COMMAND_LINE", "OPTION_NAMES", "RawTable", "ReadOptions", "Table", "parse_strings",
    "read_csv", "read_csv_chunks", "read_excel", "read_table", "validate_options",
]  # fmt: skip
