"""Show on a terminal that a long command is still running, and how far the factorization is."""

__lazy_modules__ = ["threading"]

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..api.progress import observe_factorizations

DELAY_SECONDS = 1.5
REFRESH_SECONDS = 0.25


class _ProgressLine:
    """One line on standard error, which a thread redraws."""

    def __init__(self) -> None:
        self.stage = self.text = ""
        self.is_paused = False

    def record_pivot(self, done_count: int, total_count: int) -> None:
        is_finished = done_count == total_count
        self.stage = "" if is_finished else f", solving for term {done_count + 1} of {total_count}"

    def refresh_until(self, finished: threading.Event) -> None:
        start, timeout = time.monotonic(), DELAY_SECONDS
        while not finished.wait(timeout):
            seconds, timeout = time.monotonic() - start, REFRESH_SECONDS
            self.draw_text("" if self.is_paused else f"Computing: {seconds:.0f} s{self.stage}")
        self.draw_text("")

    def draw_text(self, text: str) -> None:
        if text or self.text:
            print(f"\r{text.ljust(len(self.text))}\r", end="", file=sys.stderr, flush=True)
        self.text = text


_line = _ProgressLine()


@contextmanager
def show_progress() -> Iterator[None]:
    """Draw the line while the block runs, if standard error is a terminal, and then erase it."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    finished = threading.Event()
    thread = threading.Thread(target=_line.refresh_until, args=[finished], daemon=True)
    thread.start()
    try:
        with observe_factorizations(_line.record_pivot):
            yield
    finally:
        finished.set()
        thread.join()


@contextmanager
def pause_progress() -> Iterator[None]:
    """Leave the terminal to the reader, which counts its own rows."""
    _line.is_paused = True
    try:
        yield
    finally:
        _line.is_paused = False
