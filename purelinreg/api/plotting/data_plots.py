"""Plots of the data alone, before any model is fitted."""

from typing import Any

from ...columns.typed import DateColumn
from ...errors import LimitError
from ...inputs.captions import validate_title
from ...limits import MAX_SCATTER_COLUMNS
from ...render.charts.chart import Figure
from ...render.charts.scatter_matrix import render_scatter_matrix
from ..analysis.correlation import select_numeric_columns


def plot_scatter_matrix(table: Any, *, title: str | None = None) -> Figure:
    """Plot each pair of the numeric columns of `table`, with a histogram of each on the diagonal.

    `title` replaces the default title.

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
    date_names = [name for name, column in columns.items() if isinstance(column, DateColumn)]
    return render_scatter_matrix(columns, date_names, validate_title(title))
