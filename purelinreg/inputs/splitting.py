"""Validate the arguments of a split, and take rows from the containers of any library."""

import math
import sys
from collections.abc import Mapping
from typing import Any

from ..columns.coercion import is_sequence, to_list, validate_equal_lengths, validate_not_grouped
from ..errors import RegressionError
from ..shuffle import WORD_MODULUS
from ..split import compute_set_sizes, to_row_count, train_test_split
from .validation import is_integer, is_proportion


def split_indices(
    n: int, train_size: Any, test_size: Any, random_state: Any, shuffle: bool
) -> list[list[int]]:
    """Validate the arguments, and return the lesson's split of the indices 0 to n − 1."""
    n_train, n_test = _to_set_sizes(n, train_size, test_size)
    return train_test_split(
        list(range(n)),
        train_size=n_train,
        test_size=n_test,
        random_state=to_random_state(random_state) if shuffle else None,
        shuffle=shuffle,
    )


def _to_set_sizes(n: int, train_size: Any, test_size: Any) -> tuple[int, int]:
    """Return the row counts of the two sets. Raise RegressionError unless n rows can fill both."""
    train, test = _convert_size(train_size, "train_size"), _convert_size(test_size, "test_size")
    if train and test and to_row_count(train, n) + to_row_count(test, n) > n:
        raise RegressionError(
            f"train_size={train_size!r} and test_size={test_size!r} add up to over {n} rows."
        )
    n_train, n_test = compute_set_sizes(n, train, test)
    if n_train < 1 or n_test < 1:
        raise RegressionError(
            f"Cannot split {n} rows into {max(n_train, 0)} training rows and {max(n_test, 0)} test "
            f"rows. train_size and test_size must each give at least 1 row."
        )
    return n_train, n_test


def to_random_state(random_state: Any) -> Any:
    """Return a valid seed or generator. With neither, return NumPy's generator if it is loaded."""
    if random_state is None:
        numpy = sys.modules.get("numpy")
        return numpy.random if numpy else None
    if hasattr(random_state, "permutation"):
        return random_state
    if not is_integer(random_state, 0, WORD_MODULUS - 1):
        raise RegressionError(
            f"The seed (random_state) must be an integer from 0 to {WORD_MODULUS - 1}; "
            f"got {random_state!r}."
        )
    return int(random_state)


def make_indexable(container: Any, name: str) -> Any:
    """Return a table, data frame or array unchanged, and any other iterable as a list."""
    if isinstance(container, Mapping):
        return {key: make_indexable(column, str(key)) for key, column in container.items()}
    validate_not_grouped(container, name)
    if hasattr(type(container), "tocsr"):  # a sparse matrix
        container = container.tocsr()
    has_take = hasattr(container, "take") and is_sequence(container)
    has_shape = isinstance(shape := getattr(container, "shape", ()), tuple) and shape
    return container if has_take or has_shape else to_list(container, name)


def count_rows(container: Any) -> int:
    """Return the length of a container, or the common length of the columns of a mapping."""
    if not isinstance(container, Mapping):
        return int(container.shape[0]) if hasattr(container, "shape") else len(container)
    lengths = {str(name): count_rows(column) for name, column in container.items()}
    validate_equal_lengths(lengths)
    return max(lengths.values(), default=0)


def take_rows(container: Any, indices: list[int]) -> Any:
    """Return the rows at `indices` in a container of the same type, which keeps names and units."""
    if isinstance(container, Mapping):
        return {name: take_rows(column, indices) for name, column in container.items()}
    if isinstance(container, list):
        return [container[index] for index in indices]
    if hasattr(container, "iloc"):  # pandas
        return container.iloc[indices]
    if hasattr(container, "take") and not hasattr(container, "dtype"):  # purelinreg or pyarrow
        return container.take(indices)
    return container[indices]  # NumPy or polars


def _convert_size(size: Any, name: str) -> float | None:
    """Return a row count as an int, a proportion as a float, and None unchanged."""
    if size is None:
        return None
    if is_integer(size, -math.inf):
        return int(size)
    if is_proportion(size):
        return float(size)
    raise RegressionError(
        f"{name} must be a proportion between 0 and 1, such as 0.2, or an integer row count; "
        f"got {size!r}."
    )
