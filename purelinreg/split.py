"""The train-test split: evaluate a model on rows that it has not seen. Read this file third.

A line is fitted to its own rows, so its score on them is optimistic. For an unbiased score,
shuffle the rows, fit on most of them (the *training set*) and score on the rest (the *test set*).
"""

import math
import sys
from collections.abc import Mapping, Sequence
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from .coercion import is_sequence, to_list, validate_equal_lengths
from .errors import DataError, RegressionError
from .shuffle import shuffle_indices

DEFAULT_TEST_SIZE = 0.25


def train_test_split(
    *columns: Any,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: Any = None,
    shuffle: bool = True,
) -> list[Any]:
    """Return the training set and the test set of each of `columns`, split at the same rows.

    `test_size` and `train_size` are each a proportion (0.2) or a row count (6).
    `random_state`, a seed or a NumPy RandomState, selects the same rows as in scikit-learn. With
    `shuffle=False`, the first rows train and the next rows test, which suits a time series.

    >>> x_train, x_test, y_train, y_test = train_test_split(
    ...     [1, 2, 3, 4, 5], [2, 4, 5, 4, 7], test_size=0.4, random_state=42)
    >>> x_train, y_train
    ([3, 1, 4], [5, 2, 4])
    >>> x_test, y_test
    ([2, 5], [4, 7])

    Raises DataError if the lengths differ, and RegressionError if a size or the seed is invalid.
    """
    if not columns:
        raise DataError("train_test_split requires at least one column, such as x and y.")
    containers = _make_indexable({f"argument {i}": c for i, c in enumerate(columns, start=1)}, "")
    n = _count_rows(containers)
    n_train, n_test = _compute_set_sizes(n, train_size, test_size)
    if shuffle:
        indices = generate_permutation(n, random_state)
        test, train = indices[:n_test], indices[n_test : n_test + n_train]
    else:
        train, test = range(n_train), range(n_train, n_train + n_test)
    return [_take_rows(column, rows) for column in containers.values() for rows in (train, test)]


def generate_permutation(n: int, random_state: Any) -> Sequence[int]:
    """Return 0 to n − 1 in random order. With no seed, use the generator of NumPy if loaded."""
    if random_state is None and (numpy := sys.modules.get("numpy")):
        random_state = numpy.random
    if hasattr(random_state, "permutation"):
        return list(map(int, random_state.permutation(n)))
    return shuffle_indices(n, random_state)


def _compute_set_sizes(
    n: int, train_size: float | None, test_size: float | None
) -> tuple[int, int]:
    """Return the row counts of the training and test sets. A size of None gets the remainder."""
    if test_size is None and train_size is None:
        test_size = DEFAULT_TEST_SIZE
    train = _convert_size(train_size, n, "train_size")
    test = _convert_size(test_size, n, "test_size")
    if train and test and train + test > n:
        raise RegressionError(
            f"train_size={train_size!r} and test_size={test_size!r} add up to over {n} rows."
        )
    n_train, n_test = math.floor(train), math.ceil(test)
    n_train = n - n_test if train_size is None else n_train
    n_test = n - n_train if test_size is None else n_test
    if n_train < 1 or n_test < 1:
        raise RegressionError(
            f"Cannot split {n} rows into {max(n_train, 0)} training rows and {max(n_test, 0)} test "
            f"rows. train_size and test_size must each give at least 1 row."
        )
    return n_train, n_test


def _convert_size(size: object, n: int, name: str) -> Fraction:
    """Return a row count, or a proportion of `n` rows, as a number of rows."""
    if size is None or (isinstance(size, Integral) and not isinstance(size, bool)):
        return Fraction(int(size or 0))
    if isinstance(size, Real) and 0 < float(size) < 1:
        # The float 0.07 is slightly above 7/100, so scikit-learn rounds it up to 8 rows of 100.
        # Recovering the fraction 7/100 first gives 7 rows.
        return Fraction(float(size)).limit_denominator(10**9) * n
    raise RegressionError(
        f"{name} must be a proportion between 0 and 1, such as 0.2, or an integer row count; "
        f"got {size!r}."
    )


def _make_indexable(container: Any, name: str) -> Any:
    """Return a table, data frame or array unchanged, and any other iterable as a list."""
    if isinstance(container, Mapping):
        return {key: _make_indexable(column, str(key)) for key, column in container.items()}
    container = container.tocsr() if hasattr(container, "tocsr") else container  # a sparse matrix
    has_take = hasattr(container, "take") and is_sequence(container)
    return container if has_take or getattr(container, "shape", None) else to_list(container, name)


def _count_rows(container: Any) -> int:
    if not isinstance(container, Mapping):
        return int(container.shape[0]) if hasattr(container, "shape") else len(container)
    lengths = {str(name): _count_rows(column) for name, column in container.items()}
    validate_equal_lengths(lengths)
    return max(lengths.values(), default=0)


def _take_rows(container: Any, indices: Sequence[int]) -> Any:
    """Return the rows at `indices` in a container of the same type, which keeps names and units."""
    if isinstance(container, Mapping):
        return {name: _take_rows(column, indices) for name, column in container.items()}
    if isinstance(container, list):
        return [container[index] for index in indices]
    if hasattr(container, "iloc"):  # pandas
        return container.iloc[list(indices)]
    if hasattr(container, "take") and not hasattr(container, "dtype"):  # purelinreg or pyarrow
        return container.take(list(indices))
    return container[list(indices)]  # NumPy or polars
