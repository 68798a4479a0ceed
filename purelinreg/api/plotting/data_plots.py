"""Plots of the data alone, before any model is fitted."""

from typing import Any

from ...columns.coercion import get_single_column, validate_equal_indexes
from ...columns.typed import Column, DateColumn, NumericColumn
from ...errors import DataError, LimitError
from ...inputs.captions import validate_title
from ...inputs.containers import Frame, get_column_name
from ...inputs.conversion import to_numeric_column
from ...inputs.dataset import build_dataset
from ...inputs.schema import Feature
from ...limits import MAX_SCATTER_COLUMNS, MAX_TERMS
from ...render.charts.chart import Chart, Figure, render_figure
from ...render.charts.histogram import build_histogram
from ...render.charts.marks import CIRCLES, Mark
from ...render.charts.scatter_matrix import render_scatter_matrix
from ...render.text import format_count
from ..analysis.correlation import select_numeric_columns
from .chart_marks import jitter_levels


def plot_scatter(x: Any, y: Any, *, title: str | None = None) -> Figure:
    """Plot y against x, with no fit. For the residuals against x, pass them as y.

    x and y are as for `fit`: a table gets a panel for each column, and text gets a strip of points
    for each level. `title` replaces the default title.

    >>> plot_scatter([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    <Figure: y against x>

    Raises DataError if a value or length is invalid, and LimitError if x has more than MAX_TERMS
    columns or levels.
    """
    frame, y_name = Frame(x), get_column_name(y) or "y"
    _validate_count(len(frame.names), "x", "column")
    validate_equal_indexes(frame.container, y)
    features, y, _ = build_dataset({n: frame.get_column(n) for n in frame.names}, y, y_name, None)
    if not len(y):
        raise DataError("x and y are empty; they must have at least one row.")
    charts = [_build_scatter_chart(name, column, y_name, y) for name, column in features.items()]
    return render_figure(charts, validate_title(title))


def plot_histogram(values: Any, *, title: str | None = None) -> Figure:
    """Plot the distribution of `values`, which is one column of numbers or dates.

    `title` replaces the default title. Raises DataError if a value is invalid, or there is none.

    >>> plot_histogram({"height": [162, 170, 171, 175, 183]})
    <Figure: Histogram of height>
    """
    name = get_column_name(values) or "values"
    column = to_numeric_column(get_single_column(values, "values"), name)
    if not len(column):
        raise DataError("values is empty; it must have at least one row.")
    chart = build_histogram(name, column, isinstance(column, DateColumn))
    return render_figure([chart], validate_title(title))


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


def _build_scatter_chart(x_name: str, x: Column, y_name: str, y: NumericColumn) -> Chart:
    captions = [format_count(len(y), "row")]
    if isinstance(x, NumericColumn):
        title, is_date = f"{y_name} against {x_name}", isinstance(x, DateColumn)
        return Chart(title, captions, x_name, y_name, [Mark(CIRCLES, x, y)], is_date)
    levels = Feature.from_column(x_name, x, is_named=True).sort_levels(set(x))
    _validate_count(len(levels), x_name, "level")
    marks = [Mark(CIRCLES, y, jitter_levels(x, levels))]
    return Chart(f"{y_name} by {x_name}", captions, y_name, x_name, marks, y_levels=levels)


def _validate_count(count: int, name: str, noun: str) -> None:
    if count > MAX_TERMS:
        raise LimitError(
            f"{name} has {format_count(count, noun)}, which exceeds the limit of {MAX_TERMS} for a "
            "plot. Select fewer."
        )
