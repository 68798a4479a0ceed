"""Run one command, and convert every way in which it can end to an exit status, not a traceback."""

# Loaded inside `main`, so that an early Ctrl-C is caught too.
__lazy_modules__ = [f"{__package__}.arguments", f"{__package__}.commands", "unicodedata"]

import codecs
import gc
import io
import os
import sys
import unicodedata
from collections.abc import Sequence

from ..errors import RegressionError
from ..render.document import escape_control_characters
from .arguments import parse_arguments
from .commands import execute_command

EXIT_BAD_INPUT, EXIT_INTERRUPTED, EXIT_BROKEN_PIPE = 2, 130, 141
ASCII_REPLACEMENTS = {
    "²": "^2", "Σ": "Sum ", "−": "-", "·": "*", "√": "sqrt", "≈": "~", "…": "...",
    "\u0304": "bar", "ȳ": "ybar", "ŷ": "yhat",
}  # fmt: skip


def run() -> None:
    """The entry point: `main`, in a process of its own."""
    gc.disable()  # we create millions of small lists and no cycles, so collection is wasted time
    codecs.register_error("transliterate", _transliterate_error)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="transliterate")
    status = main(sys.argv[1:])
    gc.freeze()  # or CPython would collect once more at exit
    sys.exit(status)


def main(argv: Sequence[str]) -> int:
    """Run the command in `argv`, and return the exit status."""
    try:
        options = parse_arguments(argv)
        is_document = vars(options).get("format", "text") != "text"  # JSON is ASCII already
        if is_document and isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")
        print(execute_command(options), flush=True)
    except RegressionError as error:
        return _report_error(str(error))
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except MemoryError:
        return _report_error("The file does not fit in memory. From Python, use read_csv_chunks.")
    except OSError as error:  # only printing can raise this
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting flushes again
        if isinstance(error, BrokenPipeError):
            return EXIT_BROKEN_PIPE
        return _report_error(f"Cannot write the output: {error.strerror}. Redirect it elsewhere.")
    return 0


def _report_error(message: str) -> int:
    print(f"purelinreg: {escape_control_characters(message)}", file=sys.stderr)
    return EXIT_BAD_INPUT


def _transliterate_error(error: UnicodeError) -> tuple[str, int]:
    """Return ASCII text for the characters that the terminal cannot encode."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_to_ascii, error.object[error.start : error.end])), error.end


def _to_ascii(character: str) -> str:
    unaccented = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return ASCII_REPLACEMENTS.get(character) or unaccented or ascii(character)[1:-1]
