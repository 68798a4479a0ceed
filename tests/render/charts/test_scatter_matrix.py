"""The scatter matrix, parsed as XML. test_render_layout.py checks its layout in a browser."""

import re
from random import Random
from xml.etree import ElementTree

import pytest
from support import LONG_NAME, MARKUP_NAMES, X, Y, get_labels

import purelinreg as plr
from purelinreg.columns.exact import RationalColumn
from purelinreg.render.charts.scatter_matrix import render_scatter_matrix


def render_columns(columns, date_names=()):
    exact_columns = {name: RationalColumn(values) for name, values in columns.items()}
    return render_scatter_matrix(exact_columns, date_names)


def find_cells(figure):
    """Return the cells in reading order, according to their positions."""
    cells = ElementTree.fromstring(figure.svg).findall(".//{*}rect[@fill='none']/..")
    return sorted(cells, key=lambda g: [*map(int, re.findall(r"\d+", g.get("transform")))][::-1])


def get_points(cell):
    path_data = "".join(path.get("d") for path in cell.findall(".//{*}path"))
    return [(int(x), int(y)) for x, y in re.findall(r"M(\d+) (\d+)", path_data)]


def get_bar_heights(cell):
    heights = [float(bar.get("height")) for bar in cell.findall("./{*}g/{*}rect")]
    return [round(height / min(heights), 1) for height in heights]


def test_a_cell_has_its_column_on_x_and_its_row_on_y():
    columns = {"a": X, "b": Y, "c": [9, 1, 8, 2, 0]}
    values = list(columns.values())
    cells = find_cells(render_columns(columns))
    assert len(cells) == 9
    for index, cell in enumerate(cells):
        row, column = divmod(index, 3)
        if row != column:
            x_pixels, y_pixels = zip(*get_points(cell), strict=True)
            assert plr.correlation(x_pixels, values[column]) > 0.9999
            assert plr.correlation(y_pixels, values[row]) < -0.9999


def test_the_ticks_of_both_axes_agree_with_the_points():
    figure = render_columns({"a": [0, 10, 20], "b": [100, 300, 200]})
    axes = ElementTree.fromstring(figure.svg).findall(".//{*}line/..")
    _, a_horizontal, b_vertical, _ = (
        {
            label.text: float(tick.get("y1"))
            for tick, label in zip(axis.findall("{*}line"), axis.findall("{*}text"), strict=True)
        }
        for axis in axes
    )
    x, y = get_points(find_cells(figure)[2])[1]
    assert (x, y) == pytest.approx((a_horizontal["10"], b_vertical["300"]), abs=1)


def test_the_diagonal_has_histograms():
    columns = {"continuous": [0, 1, 2, 3, 30, 31, 60, 100], "discrete": [1] * 6 + [9] * 2}
    continuous, _, _, discrete = find_cells(render_columns(columns))
    assert (get_bar_heights(continuous), get_bar_heights(discrete)) == ([4, 2, 1, 1], [3, 1])


@pytest.mark.parametrize("row_count", [1, 2, 50])
def test_a_constant_column_is_centered(row_count):
    cells = find_cells(render_columns({"a": [7] * row_count, "b": [0] * row_count}))
    size = int(cells[1].find("{*}rect").get("width"))
    assert get_points(cells[1]) == [(size // 2, size // 2)] and get_bar_heights(cells[0]) == [1]


def test_only_a_date_column_has_a_date_axis():
    days = [19_000 + 400 * value for value in X]
    labels = get_labels(render_columns({"when": days, "count": days}, date_names=["when"]))
    assert labels.count("2025") == labels.count("20,000") == 2


def test_a_long_name_is_given_in_full_in_a_footnote():
    labels = get_labels(render_columns({LONG_NAME + "A": X, LONG_NAME + "B": Y}))
    assert [label[:3] for label in labels if label.endswith("…")] == ["[1]", "[1]", "[2]", "[2]"]
    assert f"[1] {LONG_NAME}A [2] {LONG_NAME}B" in " ".join(labels)


@pytest.mark.parametrize("name", MARKUP_NAMES)
def test_a_name_is_escaped(name):
    assert get_labels(render_columns({name: X, "y": Y})).count(name) == 2


@pytest.mark.parametrize(("column_count", "row_count"), [(2, 100_000), (6, 30_000), (12, 10_000)])
def test_many_rows_make_a_small_file_that_keeps_an_outlier(column_count, row_count):
    generator = Random(0)
    columns = {
        f"x{j}": [*(generator.randrange(1000) for _ in range(row_count)), 1200]
        for j in range(column_count)
    }
    figure = render_columns(columns)
    assert len(figure.svg.encode()) < 1_000_000 and "binned" in " ".join(get_labels(figure))
    *_, (second_x, _), (last_x, _) = sorted(get_points(find_cells(figure)[1]))
    assert last_x > 1.1 * second_x


def test_a_denser_bin_is_darker():
    cell = find_cells(render_columns({"a": [0] * 2000 + [1], "b": [0] * 2000 + [1]}))[1]
    dense, sparse = sorted(cell.findall(".//{*}path"), key=lambda p: int(p.get("d").split()[0][1:]))
    assert float(dense.get("stroke-opacity")) > float(sparse.get("stroke-opacity"))
