"""Plots of the data alone, before any model is fitted."""

from typing import Any

from ...columns.typed import DateColumn
from ...errors import LimitError
from ...limits import MAX_SCATTER_COLUMNS
from ...render.charts.chart import Figure
from ...render.charts.scatter_matrix import render_scatter_matrix
from ..analysis.correlation import select_numeric_columns


def plot_scatter_matrix(table: Any) -> Figure:
    """Plot each pair of the numeric columns of `table`, with a histogram of each on the diagonal.

    >>> plot_scatter_matrix({"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 7]})
    <Figure: Scatter matrix>

    Raises DataError if a value is missing or fewer than two columns are numeric, and LimitError if
    more than MAX_SCATTER_COLUMNS are.
    """
    columns = select_numeric_columns(table)
    if len(columns) > MAX_SCATTER_COLUMNS:
        raise LimitError(
            f"The table has {len(columns)} numeric columns, which exceeds the limit of "
            f"{MAX_SCATTER_COLUMNS} for a scatter matrix. Select fewer, as in table[['a', 'b']]."
        )
    return render_scatter_matrix(
        columns, [n for n, c in columns.items() if isinstance(c, DateColumn)]
    )
