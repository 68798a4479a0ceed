"""Let a caller follow the factorization, which is the slow step of a wide model."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from ..regression.factorization import PIVOT_OBSERVER


def observe_factorizations(observer: Callable[[int, int], None]) -> AbstractContextManager[object]:
    """Within the context, call observer(done_count, total_count) after each pivot."""
    return PIVOT_OBSERVER.set(observer)
