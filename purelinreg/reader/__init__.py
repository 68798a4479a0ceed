"""Read a file into typed cells. pipeline.py lists the stages.

Other packages import only the names here.
"""

# A fit of Python strings needs only the parsers, so each module loads on first use.
__lazy_modules__ = [
    f"{__name__}.{name}"
    for name in ("options", "parsing", "pipeline", "quantities", "raw_table", "sources")
]

from .options import (
    COMMAND_LINE,
    OPTION_NAMES,
    PYTHON,
    ReadOptions,
    quote_argument,
    validate_options,
)
from .parsing import parse_strings
from .pipeline import ROW_OBSERVER, read_batches, read_table, read_text, read_workbook
from .quantities import explain_quantities
from .raw_table import NO_COLUMNS, RawTable
from .sources import Source

__all__ = [
    "COMMAND_LINE", "NO_COLUMNS", "OPTION_NAMES", "PYTHON", "ROW_OBSERVER", "RawTable",
    "ReadOptions", "Source", "explain_quantities", "parse_strings", "quote_argument",
    "read_batches", "read_table", "read_text", "read_workbook", "validate_options",
]  # fmt: skip
