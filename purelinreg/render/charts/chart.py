"""A `Chart` specifies what to draw. A `Figure` holds one or more charts, rendered as SVG panels.

A panel is laid out from top to bottom. Each part takes the height that it needs, so none overlap.
"""

import os
from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

from ..document import escape_control_characters, render_element
from ..files import write_text
from ..records import Record
from ..text import format_list
from .annotations import render_annotations
from .axes import Axis, build_axis, build_categorical_axis
from .marks import SWATCH_WIDTH, Mark, downsample_points, render_mark, render_swatch
from .svg import (
    FONT_FAMILY,
    FONT_SIZE,
    GRID_COLOR,
    LINE_HEIGHT,
    SECONDARY_COLOR,
    TEXT_COLOR,
    Box,
    Position,
    estimate_text_width,
    render_label,
    render_tag,
    truncate_text,
    wrap_text,
)

PANEL_WIDTH, PLOT_HEIGHT, PADDING = 480, 260, 12
MAX_Y_TICK_LABEL_WIDTH = 150
BOLD_WIDTH_RATIO = 6 / 7  # the width of a regular font relative to its bold form
PANELS_PER_ROW = 2
# These limits keep a file under 1 MB. Each applies to one mark; more than two share twice that.
MAX_POINTS_PER_PANEL, MAX_POINTS_PER_FIGURE = 3000, 8000
SVG_NAMESPACE = "http://www.w3.org/2000/svg"


class Chart(NamedTuple):
    """One panel of a figure: its titles and its marks."""

    title: str
    captions: Sequence[str]
    x_label: str
    y_label: str
    marks: Sequence[Mark]
    x_is_date: bool = False
    y_levels: Sequence[str] = ()  # if not empty, the y axis is categorical, with level i at y = −i
    x_is_integer: bool = False  # for marks whose own x values do not show it


class Panel(NamedTuple):
    """A rendered chart. `body` is its SVG elements."""

    title: str
    body: str
    width: int
    height: float


class Figure(Record):
    """A plot. A notebook displays it, `svg` is its source, and `save` writes it to a file."""

    _panels: tuple[Panel, ...]
    _title: str = ""  # above all the panels

    @property
    def svg(self) -> str:
        """The figure as a standalone SVG document."""
        return _render_svg(self._panels, self._title, xmlns=SVG_NAMESPACE)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the SVG document to `path`, replacing any existing file atomically.

        Raise RegressionError if the suffix of `path` names another format, or if writing fails.
        """
        write_text(path, self.svg + "\n", ".svg")

    def __repr__(self) -> str:
        titles = self._title or format_list([panel.title for panel in self._panels])
        return f"<Figure: {escape_control_characters(titles)}>"

    def _repr_svg_(self) -> str:
        return self.svg


def render_figure(charts: Sequence[Chart], title: str = "") -> Figure:
    """Return a panel for each of `charts`. `title` goes above several, or replaces that of one."""
    if title and len(charts) == 1:
        return render_figure([charts[0]._replace(title=title)])
    max_points = min(MAX_POINTS_PER_PANEL, MAX_POINTS_PER_FIGURE // len(charts))
    panels = []
    for row in batched(charts, PANELS_PER_ROW, strict=False):
        builders = list(map(_start_panel, row))
        plot_top = max(builder.y for builder in builders)  # aligns the plots of a row
        for chart, builder in zip(row, builders, strict=True):
            builder.y = plot_top
            panels.append(_finish_panel(builder, chart, max_points))
    return Figure(tuple(panels), title)


def render_panels(figure: Figure) -> list[str]:
    """Return each panel of `figure` as its own svg element, which an HTML page can reflow."""
    return [_render_svg([panel]) for panel in figure._panels]


def _render_svg(panels: Sequence[Panel], title: str = "", **attributes: str) -> str:
    """Arrange `panels` in rows, on a white background so that they are legible on a dark page."""
    groups: list[str] = []
    height = 0.0
    panel_width = max(panel.width for panel in panels)
    width = panel_width * min(PANELS_PER_ROW, len(panels))
    if title:
        heading = PanelBuilder(width)
        heading.add_title(title, FONT_SIZE + 3)
        groups, height = heading.elements, heading.y
    for row in batched(panels, PANELS_PER_ROW, strict=False):
        for index, panel in enumerate(row):
            translation = f"translate({index * panel_width} {height:g})"
            groups.append(render_tag("g", panel.body, transform=translation))
        height += max(panel.height for panel in row)
    name = render_element("title", title or format_list([panel.title for panel in panels]))
    background = render_tag("rect", width=width, height=height, fill="white")
    return render_tag(
        "svg", "\n".join([name, background, *groups]), **attributes, role="img",
        viewBox=f"0 0 {width} {height:g}", width=width, height=height,
        font_family=FONT_FAMILY, font_size=FONT_SIZE, fill=TEXT_COLOR,
    )  # fmt: skip


def _start_panel(chart: Chart) -> PanelBuilder:
    """Return a builder that holds everything above the plot."""
    builder = PanelBuilder(PANEL_WIDTH)
    builder.add_title(chart.title)
    for caption in chart.captions:
        builder.add_text(caption, fill=SECONDARY_COLOR)
    builder.add_legend([mark for mark in chart.marks if mark.label])
    return builder


def _finish_panel(builder: PanelBuilder, chart: Chart, max_points: int) -> Panel:
    if omitted_count := builder.add_plot(chart, max_points):
        total = sum(len(m.x) for m in chart.marks if m.style.is_scatter and m.style.opacity)
        note = f"Downsampled to {total - omitted_count:,} of {total:,} points; outliers are kept."
        builder.add_text(note, fill=SECONDARY_COLOR)
    return builder.build_panel(chart.title)


class PanelBuilder:
    """The SVG elements of a panel so far, and the coordinate `y` at which the next part starts."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.text_width = width - 2 * PADDING
        self.elements: list[str] = []
        self.y: float = PADDING

    def build_panel(self, title: str) -> Panel:
        return Panel(title, "\n".join(self.elements), self.width, self.y + PADDING)

    def add_title(self, title: str, font_size: int = FONT_SIZE + 1) -> None:
        max_width = BOLD_WIDTH_RATIO * FONT_SIZE / font_size * self.text_width
        self.add_text(title, PADDING, max_width, font_weight="bold", font_size=font_size)

    def add_text(
        self, text: str, x: float = PADDING, max_width: float | None = None, **style: str | float
    ) -> None:
        for line in wrap_text(text, max_width or self.text_width):
            self.elements.append(render_label(line, x, self.y + FONT_SIZE, **style))
            self.y += LINE_HEIGHT

    def add_legend(self, marks: Sequence[Mark]) -> None:
        label_offset = SWATCH_WIDTH + 6
        x: float = self.width  # so that the first entry starts a line
        for mark in marks:
            label = truncate_text(mark.label, self.text_width - label_offset)
            width = label_offset + estimate_text_width(label)
            if x + width > self.width - PADDING:
                x, self.y = PADDING, self.y + LINE_HEIGHT + 3
            self.elements.append(render_swatch(mark.style, x, self.y - 8))
            self.elements.append(render_label(label, x + label_offset, self.y - 3))
            x += width + 8
        self.y += 8

    def add_plot(self, chart: Chart, max_points: int) -> int:
        """Add the axes and the marks. Return the number of points that downsampling omitted."""
        # A fitted line does not make an axis of integer data fractional.
        data = [mark for mark in chart.marks if mark.style.is_scatter] or chart.marks
        x_is_integer = chart.x_is_integer or all(mark.x.has_integer_values() for mark in data)
        y_is_integer = all(mark.y.has_integer_values() for mark in data)
        if chart.y_levels:
            y_axis = build_categorical_axis(chart.y_label, chart.y_levels)
        else:
            y_axis = build_axis(
                chart.y_label, [mark.y for mark in chart.marks], is_integer=y_is_integer
            )
        self.add_text(y_axis.label, font_style="italic")

        # The labels of the y ticks determine the plot area, whose width determines the x ticks.
        labels = [wrap_text(label, MAX_Y_TICK_LABEL_WIDTH) for _, label in y_axis.ticks]
        label_width = max(estimate_text_width(line) for lines in labels for line in lines)
        label_height = LINE_HEIGHT * max(map(len, labels)) + 4
        top, height = self.y + 8, max(PLOT_HEIGHT, len(labels) * label_height)
        area = Box(PADDING + 8 + label_width, top, self.width - PADDING - 8, top + height)
        x_columns = [mark.x for mark in chart.marks]
        x_axis = build_axis(
            chart.x_label,
            x_columns,
            is_date=chart.x_is_date,
            is_integer=x_is_integer,
            width=area.width,
        )
        self.add_y_ticks(y_axis, labels, area)
        self.add_x_ticks(x_axis, area)
        omitted_count = self.add_marks(chart.marks, x_axis, y_axis, area, max_points)

        self.y = area.bottom + LINE_HEIGHT + 10
        center = (area.left + area.right) / 2
        self.add_text(x_axis.label, center, area.width, text_anchor="middle", font_style="italic")
        return omitted_count

    def add_y_ticks(self, axis: Axis, labels: list[list[str]], area: Box) -> None:
        for (y, _), lines in zip(axis.locate_ticks(area.bottom, area.top), labels, strict=True):
            self.elements.append(
                render_tag("line", x1=area.left, x2=area.right, y1=y, y2=y, stroke=GRID_COLOR)
            )
            for index, line in enumerate(lines):
                baseline = y + 5 + LINE_HEIGHT * (index - (len(lines) - 1) / 2)
                self.add_tick_label(line, area.left - 6, baseline, "end")

    def add_x_ticks(self, axis: Axis, area: Box) -> None:
        for x, label in axis.locate_ticks(area.left, area.right):
            self.elements.append(
                render_tag("line", x1=x, x2=x, y1=area.top, y2=area.bottom + 4, stroke=GRID_COLOR)
            )
            if estimate_text_width(label) / 2 <= min(x, self.width - x):  # or it would be clipped
                self.add_tick_label(label, x, area.bottom + 22, "middle")
        frame = f"M{area.left:.1f} {area.top:.1f}V{area.bottom:.1f}H{area.right:.1f}"
        self.elements.append(render_tag("path", d=frame, fill="none", stroke=SECONDARY_COLOR))

    def add_tick_label(self, text: str, x: float, y: float, anchor: str) -> None:
        self.elements.append(render_label(text, x, y, text_anchor=anchor, fill=SECONDARY_COLOR))

    def add_marks(
        self, marks: Sequence[Mark], x_axis: Axis, y_axis: Axis, area: Box, max_points: int
    ) -> int:
        omitted_count = 0
        markers: list[Position] = []
        annotations: list[tuple[Position, str]] = []
        counts = [len(m.x) for m in marks if len(m.x) and m.style.is_scatter and not m.annotations]
        point_count = sum(counts)
        if point_count > 2 * max_points:
            max_points = max(1, 2 * max_points // max(2, len(counts)))
        for mark in sorted(marks, key=lambda mark: mark.style.layer):
            x_pixels = x_axis.to_pixels(mark.x, area.left, area.right)
            y_pixels = y_axis.to_pixels(mark.y, area.bottom, area.top)
            points = list(zip(x_pixels, y_pixels, strict=True))
            visible: Sequence[Position] = points
            if mark.annotations:
                pairs = zip(points, mark.annotations, strict=True)
                annotations += [(point, text) for point, text in pairs if text]
            elif mark.style.is_scatter:
                visible = downsample_points(points, max_points)
            if mark.style.is_scatter:
                markers += visible
            self.elements.append(render_mark(mark.style, visible, point_count))
            omitted_count += len(points) - len(visible)
        self.elements += render_annotations(annotations, area, markers)
        return omitted_count
