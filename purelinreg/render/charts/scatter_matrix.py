"""A scatter matrix: a scatter plot of each pair of columns, with histograms on the diagonal.

The cell in row i and column j has column j on its x axis and column i on its y axis. All cells
in a row or a column have the same axis, so ticks and names appear only at the left and the bottom.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from ...columns.exact import RationalColumn
from .axes import Axis, build_axis
from .chart import PADDING, Figure, PanelBuilder
from .histogram import choose_bin_count
from .marks import BLUE, SKY_BLUE
from .svg import (
    FONT_SIZE,
    GRID_COLOR,
    SECONDARY_COLOR,
    estimate_text_width,
    format_pixels,
    render_label,
    render_tag,
    truncate_text,
    wrap_text,
)

TITLE = "Scatter matrix"
PREFERRED_GRID_SIZE = 840  # pixels, as are the next sizes
MIN_CELL_SIZE, MAX_CELL_SIZE, CELL_SPACING = 72, 190, 12
LABEL_FONT_SIZE, LABEL_LINE_HEIGHT = 11, 14
LABEL_SCALE = LABEL_FONT_SIZE / FONT_SIZE
TICK_LENGTH = 4
MAX_TICK_COUNT = 5
MAX_NAME_LINES = 3

# A point or a bin takes at most 10 bytes, so these limits keep a file under 1 MB.
MAX_POINTS_PER_CELL, MAX_POINTS_PER_FIGURE = 1000, 80_000
MIN_BIN_SIZE = 3  # pixels; a smaller outlier would be hard to see
OPACITIES = ("0.45", "0.6", "0.8", "1")  # from one row to the most rows at any position in the cell
MIN_OPAQUE_COUNT = 8  # or two coincident points would look like a dense region
MIN_BAR_WIDTH = 4


class Variable(NamedTuple):
    """A column, mapped to one side of a cell."""

    axis: Axis
    pixels: list[float]  # the distance of each value from the low end of the axis


def render_scatter_matrix(
    columns: Mapping[str, RationalColumn], date_names: Collection[str] = (), title: str = ""
) -> Figure:
    """Return the scatter matrix of `columns`, which is legible for 2 to 12 of them.

    The columns must have the same, nonzero length, which the caller validates. Those named in
    `date_names` hold days since 1970, and get date axes.
    """
    count, row_count = len(columns), len(next(iter(columns.values())))
    cell_size = max(MIN_CELL_SIZE, min(MAX_CELL_SIZE, PREFERRED_GRID_SIZE // count - CELL_SPACING))
    bin_size = _choose_bin_size(row_count, cell_size, cell_count=count**2)
    variables = []
    for name, column in columns.items():
        axis = build_axis(
            name,
            [column],
            is_date=name in date_names,
            is_integer=column.has_integer_values(),
            max_ticks=MAX_TICK_COUNT,
        )
        variables.append(Variable(axis, axis.to_pixels(column, 0, cell_size)))

    # The left margin and the bottom margin both hold the names, and then the tick labels.
    names, footnotes = _fit_names([variable.axis.label for variable in variables], cell_size)
    tick_labels = [label for variable in variables for _, label in variable.axis.ticks]
    tick_margin = LABEL_SCALE * max(map(estimate_text_width, tick_labels), default=0) + 12
    margin = math.ceil(tick_margin + LABEL_LINE_HEIGHT * max(map(len, names)))
    pitch = cell_size + CELL_SPACING
    grid_size = count * pitch - CELL_SPACING
    left, width = PADDING + margin, PADDING + margin + grid_size + PADDING

    builder = PanelBuilder(width)
    builder.add_title(title or TITLE)
    caption = f"n = {row_count:,}. The diagonal shows histograms, scaled to their tallest bars."
    if bin_size > 1:
        caption += " Points are binned, and darker bins hold more rows; outliers are kept."
    builder.add_text(caption, fill=SECONDARY_COLOR)
    top = math.ceil(builder.y) + PADDING
    bottom = top + grid_size

    for (i, j), cell in _render_cells(variables, cell_size, bin_size).items():
        translation = f"translate({left + j * pitch} {top + i * pitch})"
        builder.elements.append(render_tag("g", cell, transform=translation))
    for index, (variable, name_lines) in enumerate(zip(variables, names, strict=True)):
        for is_vertical, transform in [
            (True, f"translate({left} {top + index * pitch})"),
            (False, f"translate({left + index * pitch} {bottom}) rotate(-90)"),
        ]:
            body = _render_axis(variable.axis, name_lines, cell_size, tick_margin, is_vertical)
            group = render_tag("g", body, transform=transform, font_size=LABEL_FONT_SIZE)
            builder.elements.append(group)

    builder.y = bottom + margin + 4
    for footnote in footnotes:
        builder.add_text(footnote, fill=SECONDARY_COLOR)
    return Figure((builder.build_panel(title or TITLE),))


def _choose_bin_size(row_count: int, cell_size: int, cell_count: int) -> int:
    """Return the side in pixels of the squares into which points are merged. 1 means no merging."""
    max_points = MAX_POINTS_PER_FIGURE // cell_count
    if row_count <= min(MAX_POINTS_PER_CELL, max_points):
        return 1
    return max(MIN_BIN_SIZE, math.ceil(cell_size / math.sqrt(max_points)))


def _fit_names(names: Sequence[str], cell_size: int) -> tuple[list[list[str]], list[str]]:
    """Return the lines of each name, and a footnote for each name that had to be truncated."""
    max_width = (cell_size + CELL_SPACING / 2) / LABEL_SCALE
    wrapped_names = []
    footnotes: list[str] = []
    for name in names:
        lines = wrap_text(name, max_width)
        if len(lines) > MAX_NAME_LINES:
            footnotes.append(f"[{len(footnotes) + 1}] {name}")
            lines = [truncate_text(footnotes[-1], max_width)]
        wrapped_names.append(lines)
    return wrapped_names, footnotes


def _render_cells(
    variables: Sequence[Variable], cell_size: int, bin_size: int
) -> dict[tuple[int, int], str]:
    """Return the SVG of each cell by row and column index, with the origin at its top left."""
    frame = render_tag("rect", width=cell_size, height=cell_size, fill="none", stroke=GRID_COLOR)
    bins = [[int(pixel / bin_size) for pixel in variable.pixels] for variable in variables]
    cells = {}
    for i, j in product(range(len(variables)), repeat=2):
        if i == j:
            cells[i, j] = frame + _render_histogram(variables[i].pixels, cell_size)
        else:
            counts = Counter(zip(bins[j], bins[i], strict=True))
            cells[i, j] = frame + _render_scatter(counts, cell_size, bin_size)
    return cells


def _render_scatter(counts: Counter[tuple[int, int]], cell_size: int, bin_size: int) -> str:
    """Draw each occupied bin, with an opacity that increases with the logarithm of its count.

    All bins of one opacity are segments of one path, which is far shorter than an element for each.
    """
    # A dot is a segment of length 0 with round ends; a square is a segment as long as it is wide.
    diameter = 5 if cell_size > 120 else 3
    length, width, cap = (0, diameter, "round") if bin_size == 1 else (bin_size, bin_size, "butt")
    max_count, segments = max(MIN_OPAQUE_COUNT, *counts.values()), defaultdict(list)
    for (x_bin, y_bin), count in counts.items():
        level = round((len(OPACITIES) - 1) * math.log(count, max_count))
        x, y = x_bin * bin_size, cell_size - y_bin * bin_size - bin_size // 2
        segments[OPACITIES[level]].append(f"M{x} {y}h{length}")
    paths = "".join(
        render_tag("path", d="".join(segments[opacity]), stroke_opacity=opacity)
        for opacity in sorted(segments)
    )
    return render_tag("g", paths, stroke=BLUE, stroke_width=width, stroke_linecap=cap)


def _render_histogram(pixels: Sequence[float], cell_size: int) -> str:
    counts, max_bar_count = Counter(pixels), cell_size // MIN_BAR_WIDTH
    bar_width: float
    if len(counts) <= max_bar_count and len(counts) <= len(pixels) / 2:
        # Discrete values get a bar each, because bins would hold unequal numbers of them.
        bar_width = MIN_BAR_WIDTH
    else:
        bar_count = min(max_bar_count, choose_bin_count(len(pixels)))
        low, high = min(pixels), max(pixels)
        bar_width = (high - low) / bar_count or MIN_BAR_WIDTH
        indices = Counter(min(int((pixel - low) / bar_width), bar_count - 1) for pixel in pixels)
        counts = Counter({low + (index + 0.5) * bar_width: n for index, n in indices.items()})
    bars, max_count = [], max(counts.values())
    for center, count in sorted(counts.items()):
        height = max(1, 0.9 * cell_size * count / max_count)
        x, y = center - bar_width / 2, cell_size - height
        bars.append(render_tag("rect", x=x, y=y, width=bar_width, height=height))
    return render_tag("g", "".join(bars), fill=SKY_BLUE, stroke=BLUE, stroke_width="0.5")


def _render_axis(
    axis: Axis, name_lines: Sequence[str], cell_size: int, tick_margin: float, is_vertical: bool
) -> str:
    """Return the ticks and the name of `axis`, to the left of the line from (0, 0) downward.

    The caller rotates a horizontal axis into position. Its tick labels then read upward, and so
    need no more of the cell's width than those of a vertical axis need of its height.
    """
    start, end = (cell_size, 0) if is_vertical else (0, cell_size)
    elements = []
    for y, label in axis.locate_ticks(start, end):
        elements += [
            render_tag("line", x1=-TICK_LENGTH, x2=0, y1=y, y2=y, stroke=SECONDARY_COLOR),
            render_label(label, -TICK_LENGTH - 2, y + 4, text_anchor="end", fill=SECONDARY_COLOR),
        ]
    # The name is parallel to the axis. Its first line is the leftmost, or the topmost.
    if is_vertical:
        angle, x = -90, -tick_margin - LABEL_LINE_HEIGHT * (len(name_lines) - 1) - 3
    else:
        angle, x = 90, -tick_margin - LABEL_FONT_SIZE
    lines = [render_label(line, 0, i * LABEL_LINE_HEIGHT) for i, line in enumerate(name_lines)]
    transform = f"translate({format_pixels(x)} {cell_size / 2:g}) rotate({angle})"
    elements.append(render_tag("g", "".join(lines), transform=transform, text_anchor="middle"))
    return "".join(elements)
