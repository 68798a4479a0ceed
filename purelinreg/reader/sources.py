"""Open a path or a file object and translate the errors of reading it."""

__lazy_modules__ = ["tempfile"]

import io
import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryFile
from typing import Any, BinaryIO, TextIO

from ..errors import DataError
from .options import ReadOptions

type Source = str | os.PathLike[str] | TextIO | BinaryIO

XLSX_SUFFIXES = (".xlsx", ".xlsm")
WORKBOOK_SUFFIXES = (*XLSX_SUFFIXES, ".xls", ".xlsb", ".ods", ".numbers")
WORKBOOK_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


def get_name(source: Source) -> str:
    """Return the path in `source`, or a description of an open file."""
    return os.fsdecode(source) if isinstance(source, (str, os.PathLike)) else "the input"


@contextmanager
def open_source(source: Source) -> Iterator[Any]:
    """Yield `source`, opened as binary if it is a path. Raise DataError if it cannot be read."""
    name = get_name(source)
    try:
        if isinstance(source, (str, os.PathLike)):
            if "\0" in name:
                raise DataError(f"source must be a path without a NUL character; got {name!r:.60}.")
            with open(source, "rb") as file:
                yield file
        elif isinstance(source, type) or not hasattr(source, "read"):
            raise DataError(f"source must be a path or an open file; got {type(source).__name__}.")
        elif isinstance(source, io.IOBase) and (source.closed or not source.readable()):
            raise DataError("source must be open for reading; got a closed or write-only file.")
        else:
            yield source
    except OSError as error:
        raise DataError(f"Cannot read {name}: {error.strerror}. Check the path.") from None


@contextmanager
def open_text(source: Source, options: ReadOptions, is_reread: bool = False) -> Iterator[TextIO]:
    """Yield `source` as a text file, which is seekable if `is_reread`. An open file stays open.

    Raise DataError if it cannot be read, or is not in the encoding of `options`.
    """
    name = get_name(source)
    try:
        with open_source(source) as file, ExitStack() as stack:
            text_file = file
            if not isinstance(file.read(0), str):
                text_file = io.TextIOWrapper(file, options.encoding, newline="")
                stack.callback(text_file.detach)
            if is_reread and not file.seekable():  # a pipe can be read only once
                copy = stack.enter_context(TemporaryFile("w+", encoding="utf-8", newline=""))
                copy.writelines(text_file)
                copy.seek(0)
                text_file = copy
            yield text_file
    except UnicodeError as error:
        start = bytes(error.object[:4]) if isinstance(error, UnicodeDecodeError) else b""
        if name.lower().endswith(WORKBOOK_SUFFIXES) or start in WORKBOOK_SIGNATURES:
            problem = f"Cannot read {name} as text, because it is a workbook or an archive"
            edit = "save it as CSV, or as an .xlsx file for read_excel or a command"
            raise options.build_error(problem, edit) from None
        is_utf16 = start[:2] in (b"\xff\xfe", b"\xfe\xff") or b"\0" in start
        raise options.build_error(
            f"Cannot read {name} as {options.encoding} text",
            f"save it as CSV in {'UTF-8' if options.has_file_options else options.encoding}",
            ("encoding", "utf-16" if is_utf16 else "cp1252", "or whichever encoding it has"),
        ) from None


def validate_first_line(text: str, options: ReadOptions) -> None:
    """Raise if the first line `text` shows that the file is not in the encoding of `options`.

    That is UnicodeDecodeError, which open_text translates, or DataError.
    """
    if "\0" in text:  # UTF-16 or binary data that decoded by chance
        raise UnicodeDecodeError(options.encoding, text[:4].encode("latin-1", "replace"), 0, 1, "")
    misread_mark = BOM_UTF8.decode(options.encoding, "ignore").removeprefix("\ufeff")
    if misread_mark and text.startswith(misread_mark):
        raise options.build_error(
            f"The file has the byte-order mark of UTF-8, but is read as {options.encoding}",
            f"save it in {options.encoding}",
            ("encoding", "utf-8", "to read it"),
        )
