"""Let a caller follow the two slow steps: reading a long file, and factoring a wide model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..reader import ROW_OBSERVER
from ..regression.factorization import PIVOT_OBSERVER


@contextmanager
def observe_progress(
    on_rows: Callable[[int], None], on_pivot: Callable[[int, int], None]
) -> Iterator[None]:
    """Call on_rows(row_count) after each batch, and on_pivot(done_count, total_count) likewise."""
    with ROW_OBSERVER.set(on_rows), PIVOT_OBSERVER.set(on_pivot):
        yield
