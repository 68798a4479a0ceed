"""The train-test split: evaluate a model on rows that it has not seen. Read this file third.

A line is fitted to its own rows, so its score on them is optimistic. For an unbiased score,
shuffle the rows, fit on most of them (the *training set*) and score on the rest (the *test set*).

`shuffle_indices(n, seed)` returns the list 0, 1, ..., n − 1 in a random order. The same *seed*,
an integer, always gives the same order, so that a result can be reproduced.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

if __package__:  # Python sets this if the file is inside a package
    from .shuffle import shuffle_indices
else:  # this file and shuffle.py were copied next to a script
    from shuffle import shuffle_indices


def train_test_split(
    *columns: Sequence[Any],
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: Any = None,
    shuffle: bool = True,
) -> list[list[Any]]:
    """Return the training set and the test set of each of `columns`, split at the same rows.

    `*columns` collects the lists, such as x and y. `test_size` and `train_size` are each a
    proportion (0.2) or a row count (6). `random_state` is the seed, and selects the same rows as
    in the scikit-learn library; without it, each call differs. With `shuffle=False`, the first
    rows train and the next rows test, which suits a time series.

    >>> x_train, x_test, y_train, y_test = train_test_split(
    ...     [1, 2, 3, 4, 5], [2, 4, 5, 4, 7], test_size=0.4, random_state=42)
    >>> x_train, y_train
    ([3, 1, 4], [5, 2, 4])
    >>> x_test, y_test
    ([2, 5], [4, 7])
    """
    n = len(columns[0])
    if any(len(column) != n for column in columns):
        raise ValueError("The columns must have equal lengths.")
    n_train, n_test = compute_set_sizes(n, train_size, test_size)
    if n_train < 1 or n_test < 1 or n_train + n_test > n:
        raise ValueError(f"Cannot split {n} rows into sets of {n_train} and {n_test}.")
    indices = shuffle_indices(n, random_state) if shuffle else range(n)
    if shuffle:  # scikit-learn takes the test set first
        test_indices = indices[:n_test]
        train_indices = indices[n_test : n_test + n_train]
    else:
        train_indices = indices[:n_train]
        test_indices = indices[n_train : n_train + n_test]
    sets = []
    for column in columns:
        sets.append([column[i] for i in train_indices])
        sets.append([column[i] for i in test_indices])
    return sets


def compute_set_sizes(n: int, train_size: float | None, test_size: float | None) -> tuple[int, int]:
    """Return how many of n rows are in the training set, and how many in the test set.

    As in scikit-learn, the training set is rounded down and the test set up, a size of None gets
    the remaining rows, and the default test set is a quarter.

    >>> compute_set_sizes(10, train_size=None, test_size=0.21)
    (7, 3)
    """
    if train_size is None:
        n_test = math.ceil(to_row_count(0.25 if test_size is None else test_size, n))
        return n - n_test, n_test
    n_train = math.floor(to_row_count(train_size, n))
    if test_size is None:
        return n_train, n - n_train
    return n_train, math.ceil(to_row_count(test_size, n))


def to_row_count(size: float, n: int) -> Fraction | int:
    """Return `size`, a row count or a proportion of n rows, as an unrounded number of rows."""
    if isinstance(size, int):
        return size
    # The float 0.07 is slightly above 7/100, so scikit-learn rounds 0.07 of 100 rows up to 8.
    # `limit_denominator` finds the nearest fraction with a denominator of at most 10⁹: 7/100.
    return Fraction(size).limit_denominator(10**9) * n
