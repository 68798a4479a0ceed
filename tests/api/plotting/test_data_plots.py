"""Scatter plots and histograms show the values that they are given."""

from datetime import date

import pytest
from figure_reader import read_panel, read_panels
from support import PLANE, X, Y, assert_raises, parse_csv

import purelinreg as plr


def test_a_scatter_plot_has_the_points_and_the_names_of_the_columns_and_no_line():
    table = parse_csv("dose,effect\n1,2\n2,4.5\n4,-1\n")
    panel = read_panel(plr.plot_scatter(table["dose"], table["effect"]))
    assert [(shape, mark[:2]) for shape, mark in panel.marks] == [
        ("circles", ([1, 2, 4], [2, 4.5, -1]))
    ]
    assert (panel.x_label, panel.y_label) == ("dose", "effect")


def test_a_scatter_plot_has_a_panel_for_each_column_and_a_strip_for_each_level():
    x, y = {"a": PLANE[0]["a"], "g": [*"vuuvwuvw"]}, PLANE[1]
    numbers, levels = read_panels(plr.plot_scatter(x, y))
    assert numbers.get_mark("circles")[:2] == (x["a"], y)
    points = levels.get_mark("circles")
    assert points.x == y and ["uvw"[round(i)] for i in points.y_values] == x["g"]
    assert levels.y_scale.labels == [*"uvw"]


def test_data_that_cannot_be_fitted_can_be_plotted():
    panel = read_panel(plr.plot_scatter([2016], [0.5]))
    assert panel.get_mark("circles")[:2] == ([2016], [0.5])
    assert panel.x_scale.labels == ["2015", "2016", "2017"]


def test_dates_get_a_date_axis():
    dates = [date(2000 + 2 * i, 6, 1) for i in X]
    for figure in plr.plot_scatter(dates, Y), plr.plot_histogram(dates):
        assert "2006" in read_panel(figure).x_scale.labels


HISTOGRAMS = {  # the values, and the left edge, the right edge and the count of each bar
    "round edges": ([1, 9, 10, 12, 19, 31], [(0, 10, 2), (10, 20, 3), (30, 40, 1)]),
    "floats on edges": ([0.3, 0.6, 0.6, 0.7], [(0.3, 0.4, 1), (0.6, 0.7, 2), (0.7, 0.8, 1)]),
    "negative values": ([-2.5, -2, -0.1, 0], [(-3, -2, 1), (-2, -1, 1), (-1, 0, 1), (0, 1, 1)]),
    "few integers": ([1, 2, 2, 3, 3, 3], [(0.5, 1.5, 1), (1.5, 2.5, 2), (2.5, 3.5, 3)]),
    "constant": ([0.25] * 3, [(0.2, 0.3, 3)]),
}


@pytest.mark.parametrize("name", HISTOGRAMS)
def test_a_histogram_counts_the_values_in_each_bin(name):
    values, expected = HISTOGRAMS[name]
    panel = read_panel(plr.plot_histogram(values))
    bars = panel.get_mark("bars")
    assert list(zip(bars.x[::2], bars.x[1::2], bars.y[::2], strict=True)) == expected
    assert all(map(str.isdigit, panel.y_scale.labels))


def test_a_histogram_of_integers_has_integer_ticks_and_the_name_of_its_column():
    panel = read_panel(plr.plot_histogram({"rooms": [1, 2, 2]}))
    assert (panel.x_label, panel.x_scale.labels) == ("rooms", ["1", "2"])


@pytest.mark.parametrize(
    ("plot", "arguments", "terms"),
    [
        (plr.plot_histogram, [[]], ["values", "empty"]),
        (plr.plot_histogram, [[1, None]], ["values", "index 1", "missing"]),
        (plr.plot_histogram, [["a", "b"]], ["values", "number"]),
        (plr.plot_histogram, [PLANE[0]], ["values", "one column"]),
        (plr.plot_scatter, [[], []], ["x", "y", "empty"]),
        (plr.plot_scatter, [X, Y[:4]], ["lengths", 5, 4]),
        (plr.plot_scatter, [[f"id{i}" for i in range(301)], range(301)], ["x", 301, "levels"]),
    ],
)
def test_invalid_values_raise(plot, arguments, terms):
    with assert_raises(plr.RegressionError, *terms):
        plot(*arguments)
