"""Text labels beside the points of a mark."""

import math
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LONG_NAME, MARKUP_NAMES

from purelinreg.columns.exact import RationalColumn
from purelinreg.render.charts.annotations import render_annotations
from purelinreg.render.charts.chart import Chart, render_figure
from purelinreg.render.charts.marks import CIRCLES, DIAMONDS, Mark
from purelinreg.render.charts.svg import Box, estimate_text_width

AREA = Box(50, 40, 460, 300)


def build_mark(style, x, y, annotations=()):
    return Mark(style, RationalColumn(x), RationalColumn(y), annotations=annotations)


def render_marks(*marks):
    return ElementTree.fromstring(render_figure([Chart("", [], "", "", marks)]).svg)


def find_annotations(root):
    return root.findall(".//{*}text[@paint-order]")


def render_elements(annotations, obstacles=()):
    return ElementTree.fromstring(
        f"<g>{''.join(render_annotations(annotations, AREA, obstacles))}</g>"
    )


def get_bounds(label):
    """Return the left, top, right and bottom of a text element."""
    width, baseline = estimate_text_width(label.text), float(label.get("y"))
    alignment = {"start": 0, "middle": 0.5, "end": 1}[label.get("text-anchor")]
    left = float(label.get("x")) - alignment * width
    return left, baseline - 13, left + width, baseline + 3


def test_each_text_is_beside_its_own_point():
    root = render_marks(build_mark(CIRCLES, [0, 5, 7, 9], [9, 0, 3, 5], ["a", "b", "", "c"]))
    first, second, _, fourth = root.findall(".//{*}circle")
    labels = find_annotations(root)
    assert [label.text for label in labels] == ["a", "b", "c"]
    for label, circle in zip(labels, [first, second, fourth], strict=True):
        position = [float(label.get(name)) for name in "xy"]
        assert math.dist(position, [float(circle.get(name)) for name in ("cx", "cy")]) < 25


points = st.tuples(st.sampled_from([50, 55, 250, 460]), st.sampled_from([40, 45, 170, 300]))


@given(st.lists(st.tuples(points, st.sampled_from(["7", "line 1234", LONG_NAME])), max_size=6))
def test_labels_are_inside_the_plot_and_do_not_overlap(annotations):
    bounds = [get_bounds(label) for label in find_annotations(render_elements(annotations))]
    assert len(bounds) == len(annotations)
    for left, top, right, bottom in bounds:
        assert 49.9 < left < right < 460.1 and 40 <= top < bottom <= 300
    for a, b in combinations(bounds, 2):
        assert min(a[2], b[2]) - max(a[0], b[0]) < 0.2 or min(a[3], b[3]) <= max(a[1], b[1])


def test_a_label_avoids_other_points():
    [default] = find_annotations(render_elements([((200, 100), "a")]))
    [moved] = find_annotations(render_elements([((200, 100), "a")], obstacles=[(212, 100)]))
    assert float(moved.get("x")) < 200 < float(default.get("x"))


def test_a_displaced_label_has_a_leader_line_and_a_full_plot_omits_labels():
    root = render_elements([((460, 40), LONG_NAME)] * 40)
    labels, lines = find_annotations(root), root.findall("line")
    assert 10 < len(labels) < 40 and len(lines) == len(labels) - 1
    assert all((line.get("x1"), line.get("y1")) == ("460", "40") for line in lines)
    assert labels[0].text.startswith("Mean weekly") and labels[0].text.endswith("…")


def test_an_annotated_mark_is_never_downsampled():
    generator = Random(0)
    x, y = ([generator.randrange(1000) for _ in range(4000)] for _ in range(2))
    root = render_marks(build_mark(DIAMONDS, x, y), build_mark(CIRCLES, x, y, ["a"] + [""] * 3999))
    assert len(root.findall(".//{*}path")) <= 3001 and len(root.findall(".//{*}circle")) == 4000


@pytest.mark.parametrize("text", MARKUP_NAMES)
def test_an_annotation_is_escaped(text):
    [label] = find_annotations(render_marks(build_mark(CIRCLES, [1], [1], [text])))
    assert label.text == text
