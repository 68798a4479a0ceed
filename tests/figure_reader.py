"""Read a plot as a person would: convert its SVG back to data values, using the tick labels."""

import re
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree

import pytest

PIXEL_TOLERANCE = 0.3  # the SVG rounds each coordinate to 0.1 pixels


class Scale(NamedTuple):
    """The linear map from pixels to values that an axis's first and last ticks define."""

    ticks: list[tuple[float, str]]

    @property
    def labels(self):
        return [label for _, label in self.ticks]

    def to_value(self, pixel):
        (start, first), (end, last) = self.ticks[0], self.ticks[-1]
        try:
            low, high = (float(label.replace(",", "")) for label in (first, last))
        except ValueError:  # the ticks are levels, whose value is their index
            low, high = 0, len(self.ticks) - 1
        return low + (high - low) * (pixel - start) / (end - start)

    def approximate_pixel(self, pixel):
        tolerance = abs(self.to_value(PIXEL_TOLERANCE) - self.to_value(0))
        return pytest.approx(self.to_value(pixel), abs=tolerance)


class PlottedMark(NamedTuple):
    """`x` and `y` compare equal to any values that are within the resolution of the plot."""

    x: list
    y: list
    color: str

    @property
    def x_values(self):
        return [approximation.expected for approximation in self.x]

    @property
    def y_values(self):
        return [approximation.expected for approximation in self.y]


class PlottedPanel:
    """One panel: its text, its axes, and its marks by shape in the order that they are drawn."""

    def __init__(self, group):
        elements = list(group)
        self.labels = [element.text for element in elements if element.tag == "text"]
        self.text = " ".join(self.labels)
        self.title = " ".join(e.text for e in elements if e.get("font-weight"))
        frame_index = next(i for i, element in enumerate(elements) if element.tag == "path")
        self.y_label, self.x_label = (
            " ".join(element.text for element in part if element.get("font-style"))
            for part in (elements[:frame_index], elements[frame_index:])
        )
        ticks = [(a, b.text) for a, b in pairwise(elements[:frame_index]) if a.tag == "line"]
        self.x_scale, self.y_scale = (
            Scale([(float(a.get(start)), text) for a, text in ticks if a.get(start) == a.get(end)])
            for start, end in (("x1", "x2"), ("y1", "y2"))
        )
        self.top, self.bottom = map(
            float, re.search(r" (\S+)V(\S+)H", elements[frame_index].get("d")).groups()
        )
        self.marks = [
            (shape, self._convert_pixels(pixels, element))
            for element in elements[frame_index + 1 :]
            for shape, pixels in _read_pixels(element)
        ]
        self.annotations = [e.text for e in elements if e.get("paint-order")]

    def get_marks(self, shape):
        return [mark for mark_shape, mark in self.marks if mark_shape == shape]

    def get_mark(self, shape):
        [mark] = self.get_marks(shape)
        return mark

    def _convert_pixels(self, pixels, element):
        return PlottedMark(
            [self.x_scale.approximate_pixel(float(x)) for x, _ in pixels],
            [self.y_scale.approximate_pixel(float(y)) for _, y in pixels],
            element.get("stroke") or element.get("fill"),
        )


def read_panels(source):
    """Return every panel of a Figure, or of the HTML of a report."""
    documents = re.findall(r"(?s)<svg.*?</svg>", getattr(source, "svg", source))
    roots = [ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", svg)) for svg in documents]
    return [PlottedPanel(group) for root in roots for group in root.findall("g")]


def read_panel(figure):
    [panel] = read_panels(figure)
    return panel


def _read_pixels(element):
    """Yield the shape and the pixels of `element`, if it is a visible mark."""
    if element.tag in ("polyline", "polygon"):
        shapes = {None: "band", "none": "line"}
        vertices = [vertex.split(",") for vertex in element.get("points").split()]
        yield shapes.get(element.get("stroke-dasharray"), "dashes"), vertices
    elif element.tag == "g" and len(element) and element.get("fill-opacity") != "0":
        if element[0].tag == "circle":
            yield "circles", [(circle.get("cx"), circle.get("cy")) for circle in element]
        elif element[0].tag == "rect":  # the top left and the top right corner of each bar
            boxes = [[float(bar.get(key)) for key in ("x", "y", "width")] for bar in element]
            yield "bars", [(x + dx, y) for x, y, width in boxes for dx in (0, width)]
        else:  # the path of a diamond starts one radius above its center
            starts = [re.match(r"M(\S+) (\S+)l(\S+)", path.get("d")).groups() for path in element]
            yield "diamonds", [(x, float(y) + float(radius)) for x, y, radius in starts]
