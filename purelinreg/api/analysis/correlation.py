"""`correlation` and `line_from_summary`. inference/correlation.py has the mathematics."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from ...columns.coercion import (
    to_column_pair,
    validate_equal_indexes,
    validate_equal_lengths,
)
from ...columns.exact import to_float
from ...columns.typed import NumericColumn
from ...errors import DataError, LimitError, NoUniqueAnswerError, RegressionError
from ...inference.correlation import compute_correlation_matrix
from ...inputs.containers import Frame
from ...inputs.conversion import to_numeric_column
from ...inputs.validation import to_exact_number
from ...limits import MAX_TERMS
from ...render.document import Block, TableBlock
from ...render.records import Result
from ...render.text import UNDEFINED
from ..lesson import Line


def correlation(x: Any, y: Any = None) -> Any:
    """Return Pearson's r for x and y or, if x is a table, for each pair of its numeric columns.

    r is nan if either column is constant. Raises DataError if a value or a length is invalid, and
    LimitError if the table has too many columns.

    >>> round(correlation([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 4)
    0.8704
    >>> correlation({"a": [1, 2, 3], "b": [6, 4, 2], "note": ["p", "q", "p"]})["a"]["b"]
    -1.0
    """
    if y is not None:
        validate_equal_indexes(x, y)
        pair = to_column_pair(x=to_numeric_column(x, "x"), y=to_numeric_column(y, "y"))
        return to_float(compute_correlation_matrix(pair)[0][1], "r")
    columns = select_numeric_columns(x)
    rows = compute_correlation_matrix(list(columns.values()))
    return Correlations(
        {
            name: {other: to_float(r, "r") for other, r in zip(columns, row, strict=True)}
            for name, row in zip(columns, rows, strict=True)
        }
    )


def line_from_summary(*, mean_x: Any, sd_x: Any, mean_y: Any, sd_y: Any, r: Any) -> Line:
    """Return the least-squares Line from the means, the standard deviations and the correlation.

    `mean_x` and `sd_x` describe x, and `mean_y` and `sd_y` describe y. A float counts as the
    decimal that was typed, so r=0.6 is exactly 3/5.

    >>> print(line_from_summary(mean_x=3, sd_x=2, mean_y=5, sd_y=4, r=0.5))
    y = 1 * x + 2

    Raises RegressionError if a value is out of range, and NoUniqueAnswerError if `sd_x` is 0.
    """
    arguments = {"mean_x": mean_x, "sd_x": sd_x, "mean_y": mean_y, "sd_y": sd_y, "r": r}
    x_bar, sx, y_bar, sy, r = (
        to_exact_number(repr(float(value)) if isinstance(value, float) else value, name)
        for name, value in arguments.items()
    )
    if sx < 0 or sy < 0:
        raise RegressionError(f"sd_x and sd_y must not be negative; got {sd_x!r} and {sd_y!r}.")
    if abs(r) > 1:
        raise RegressionError(f"r must be between -1 and 1; got {arguments['r']!r}.")
    if sx == 0:
        raise NoUniqueAnswerError("sd_x is 0, so x is constant and the slope is undefined.")
    m = r * sy / sx
    return Line(m, y_bar - m * x_bar)


class Correlations(Result, Mapping[str, Mapping[str, float]]):
    """The correlation matrix, indexed by two column names, as in matrix["TV"]["sales"]."""

    _rows: dict[str, dict[str, float]]

    def __getitem__(self, name: str) -> dict[str, float]:
        if not isinstance(name, str):
            raise KeyError(name)
        return dict(self._rows[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def _get_blocks(self) -> list[Block]:
        rows = [
            [name, *(UNDEFINED if math.isnan(r) else f"{r:.4f}" for r in row.values())]
            for name, row in self._rows.items()
        ]
        return [TableBlock(["r", *self._rows], rows)]


def select_numeric_columns(table: Any) -> dict[str, NumericColumn]:
    frame = Frame(table)
    if len(frame.names) > MAX_TERMS:
        raise LimitError(f"The table exceeds the limit of {MAX_TERMS} columns. Select fewer.")
    validate_equal_indexes(frame.container)
    columns = {
        name: frame.get_column(name) for name in frame.names if not frame.is_categorical(name)
    }
    numeric = {name: c for name, c in columns.items() if isinstance(c, NumericColumn)}
    validate_equal_lengths({name: len(column) for name, column in numeric.items()})
    if len(numeric) < 2 or not all(map(len, numeric.values())):
        raise DataError("The table must have rows, and at least two columns of numbers, x and y.")
    return numeric
