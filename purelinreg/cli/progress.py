"""Show on a terminal how far a long read or solve is. It needs no thread, which Pyodide lacks."""

__lazy_modules__ = [f"{__name__.rsplit('.', 2)[0]}.api.progress"]

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..api.progress import observe_progress

DELAY_SECONDS = 1.0  # a quick command shows nothing


class _ProgressLine:
    """One line on standard error, which each step of the work redraws."""

    def __init__(self) -> None:
        self.start_time, self.text = time.monotonic(), ""

    def show_rows(self, row_count: int) -> None:
        self.draw_text(f"Reading: {row_count:,} rows")

    def show_pivots(self, done_count: int, total_count: int) -> None:
        is_finished = done_count == total_count
        self.draw_text(
            "Computing" if is_finished else f"Solving: term {done_count + 1} of {total_count}"
        )

    def draw_text(self, text: str) -> None:
        if text != self.text and time.monotonic() - self.start_time >= DELAY_SECONDS:
            print(f"\r{text.ljust(len(self.text))}\r", end="", file=sys.stderr, flush=True)
            self.text = text


@contextmanager
def show_progress() -> Iterator[None]:
    """Draw the line while the block runs, if standard error is a terminal, and then erase it."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    line = _ProgressLine()
    try:
        with observe_progress(line.show_rows, line.show_pivots):
            yield
    finally:
        line.draw_text("")
