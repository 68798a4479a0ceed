"""Marks are the data of a chart: sets of points, lines, bands and bars. Render them as SVG."""

from collections.abc import Sequence
from itertools import batched
from typing import Literal, NamedTuple

from ...columns.exact import RationalColumn
from .svg import TEXT_COLOR, Position, format_pixels, render_tag

# Okabe and Ito's palette, which color-blind readers can distinguish. The shapes differ as well.
BLUE, ORANGE, SKY_BLUE = "#0072B2", "#D55E00", "#56B4E9"
GREEN, PINK, GOLD = "#009E73", "#CC79A7", "#E69F00"
SWATCH_WIDTH = 20


class MarkStyle(NamedTuple):
    """How a mark is drawn."""

    shape: Literal["circle", "diamond", "open diamond", "line", "dashes", "band", "bars"]
    color: str
    opacity: float = 1.0

    @property
    def is_scatter(self) -> bool:
        """Whether each point is drawn separately, and not as a vertex of a line or a band."""
        return self.shape in ("circle", "diamond", "open diamond")

    @property
    def layer(self) -> int:
        """The order of drawing. Bands and test points go below, so that they hide nothing."""
        return {"band": 0, "open diamond": 1}.get(self.shape, 2)


CIRCLES, DIAMONDS = MarkStyle("circle", BLUE, 0.7), MarkStyle("diamond", ORANGE, 0.9)
OPEN_DIAMONDS = MarkStyle("open diamond", ORANGE)
BARS = MarkStyle("bars", SKY_BLUE)
FAINT_CIRCLES = MarkStyle("circle", "#888888", 0.4)
LINE, DASHES = MarkStyle("line", TEXT_COLOR), MarkStyle("dashes", TEXT_COLOR)
INNER_BAND, OUTER_BAND = MarkStyle("band", SKY_BLUE, 0.5), MarkStyle("band", SKY_BLUE, 0.2)
GROUP_STYLES = [  # for each group, the style of its points and the style of its line
    (
        MarkStyle("diamond" if (index + cycle) % 2 else "circle", color, 0.55),
        MarkStyle("dashes" if (index + cycle) % 2 else "line", color),
    )
    for cycle in range(2)
    for index, color in enumerate([BLUE, ORANGE, GREEN, PINK, GOLD, SKY_BLUE])
]


class Mark(NamedTuple):
    """The points (x, y) in data units.

    For a band, they are the vertices of its outline. For bars, they are the bottom left and the top
    right corner of each bar in turn.
    """

    style: MarkStyle
    x: RationalColumn
    y: RationalColumn
    label: str = ""  # the legend entry, if any
    annotations: Sequence[str] = ()  # if not empty, the text to draw beside each point, or ""


def render_mark(style: MarkStyle, points: Sequence[Position], point_count: int = 1) -> str:
    """Return one SVG element that draws `points`, smaller if the plot's `point_count` is large."""
    if style.is_scatter:
        radius = 4 if point_count <= 100 else 3 if point_count <= 500 else 2
        markers = "".join(_render_marker(style.shape, x, y, radius) for x, y in points)
        if style.shape == "open diamond":
            return render_tag(
                "g", markers, fill="none", stroke=style.color, stroke_width=radius / 2
            )
        return render_tag("g", markers, fill=style.color, fill_opacity=str(style.opacity))
    if style.shape == "bars":
        bars = "".join(
            render_tag("rect", x=left, y=top, width=right - left, height=bottom - top)
            for (left, bottom), (right, top) in batched(points, 2, strict=True)
        )
        return render_tag("g", bars, fill=style.color, stroke=BLUE)
    vertices = " ".join(f"{format_pixels(x)},{format_pixels(y)}" for x, y in points)
    if style.shape == "band":
        return render_tag(
            "polygon", points=vertices, fill=style.color, fill_opacity=str(style.opacity)
        )
    return render_tag(
        "polyline", points=vertices, fill="none", stroke=style.color, stroke_width=2,
        stroke_dasharray="6 4" if style.shape == "dashes" else "none",
    )  # fmt: skip


def render_swatch(style: MarkStyle, left: float, y: float) -> str:
    """Return a sample of `style` for the legend, starting at `left` and centered on `y`."""
    right = left + SWATCH_WIDTH
    if style.is_scatter:
        return render_mark(style, [((left + right) / 2, y)])
    if style.shape == "band":
        return render_mark(style, [(left, y - 6), (right, y - 6), (right, y + 6), (left, y + 6)])
    return render_mark(style, [(left, y), (right, y)])


def downsample_points(points: Sequence[Position], max_count: int) -> Sequence[Position]:
    """Return at most `max_count` of `points`: one from each cell of a fine enough grid.

    Unlike a random sample, this removes points only from dense regions, and keeps every outlier.
    """
    cell_size = 2.0
    while len(points) > max_count:
        points = list({(x // cell_size, y // cell_size): (x, y) for x, y in points}.values())
        cell_size *= 1.25
    return points


def _render_marker(shape: str, x: float, y: float, radius: int) -> str:
    if shape == "circle":
        return f'<circle cx="{format_pixels(x)}" cy="{format_pixels(y)}" r="{radius}"/>'
    r = radius + 2  # a diamond looks smaller than a circle of the same radius
    return f'<path d="M{format_pixels(x)} {format_pixels(y - r)}l{r} {r}-{r} {r}-{r}-{r}z"/>'
