"""Scatter matrices and annotations in a browser: no label overlaps another or is clipped."""

from itertools import cycle, islice

import pytest
from support import LONG_NAME, X
from test_browser import FIND_LAYOUT_ERRORS_SCRIPT, browser  # noqa: F401, which is a fixture

import purelinreg as plr
from purelinreg.columns.exact import RationalColumn
from purelinreg.render.charts.chart import Chart, render_figure
from purelinreg.render.charts.marks import DIAMONDS, Mark
from purelinreg.render.charts.scatter_matrix import render_scatter_matrix

COLUMNS = {
    LONG_NAME: RationalColumn([0, 1, 2, 3, 400_000]),
    "date": RationalColumn([480_000 + 11 * value for value in X], 24),
    "W" * 12: RationalColumn([7] * 5),
    "nanoseconds": RationalColumn([17 * 10**17 + value for value in X]),
    "Средний расход": RationalColumn([-value for value in X], 10**300),
    "price per room": RationalColumn([98_765_432 * value for value in X]),
}


@pytest.fixture
def find_layout_errors(browser):  # noqa: F811
    def find_errors(figure):
        page = browser.new_page()
        page.set_content(figure.svg)
        errors = page.evaluate(FIND_LAYOUT_ERRORS_SCRIPT)
        page.add_style_tag(content="svg { font-family: 'DejaVu Sans' }")  # among the widest in use
        errors += page.evaluate(FIND_LAYOUT_ERRORS_SCRIPT)
        page.close()
        return errors

    return find_errors


@pytest.mark.parametrize("column_count", [2, 6, 12])
def test_a_scatter_matrix(find_layout_errors, column_count):
    items = islice(cycle(COLUMNS.items()), column_count)
    columns = {f"{name}{index}": column for index, (name, column) in enumerate(items)}
    assert find_layout_errors(render_scatter_matrix(columns, ["date1", "date7"])) == []


def test_annotations_of_coincident_points_in_the_corners(find_layout_errors):
    values = RationalColumn([0, 0, 0, 9, 9, 9])
    mark = Mark(DIAMONDS, values, values, annotations=["line 123456", "W" * 30, LONG_NAME] * 2)
    assert find_layout_errors(render_figure([Chart("title", [], "x", "y", [mark])])) == []


def test_long_titles_and_the_long_legend_of_many_groups(find_layout_errors):
    groups = [f"{LONG_NAME[: 8 * (i % 12)]}{i % 12}!" for i in range(36)]
    model, title = (
        plr.fit({"x": range(36), "g": groups}, [i * i for i in range(36)]),
        "W" * 70 + LONG_NAME,
    )
    for plot in plr.plot_fit, plr.plot_features, plr.plot_residuals:
        assert find_layout_errors(plot(model, title=title)) == []
    assert find_layout_errors(plr.plot_histogram({LONG_NAME: model.residuals()})) == []
