"""Position text labels beside points, inside the plot area and clear of each other."""

import math
from collections.abc import Iterator, Sequence

from .svg import (
    FONT_SIZE,
    LINE_HEIGHT,
    SECONDARY_COLOR,
    Box,
    Position,
    estimate_text_width,
    render_label,
    render_tag,
    truncate_text,
)

MAX_LABEL_WIDTH = 160
CLEARANCE = 7  # from the center of a point to a label, which clears the largest marker
GRID_STEP = 6  # between the positions that are tried when none beside the point is free


def render_annotations(
    annotations: Sequence[tuple[Position, str]], area: Box, obstacles: Sequence[Position]
) -> list[str]:
    """Return SVG elements that label each point of `annotations` with its text.

    A label goes beside its point, on the side where it covers the fewest `obstacles`. Failing that,
    it goes to the nearest free position in `area`, with a leader line. If `area` is full, it is
    omitted. A text that is wider than MAX_LABEL_WIDTH is truncated.
    """
    occupied = [
        Box(x - CLEARANCE, y - CLEARANCE, x + CLEARANCE, y + CLEARANCE) for (x, y), _ in annotations
    ]

    def is_free(box: Box) -> bool:
        return area.encloses_box(box) and not any(map(box.overlaps_box, occupied))

    elements = []
    for point, full_text in annotations:
        text = truncate_text(full_text, MAX_LABEL_WIDTH)
        width = estimate_text_width(text)
        if candidates := list(filter(is_free, _generate_adjacent_boxes(point, width))):
            box = min(candidates, key=lambda box: sum(map(box.contains_point, obstacles)))
        elif nearest := next(filter(is_free, _generate_grid_boxes(area, point, width)), None):
            box = nearest
            (x1, y1), (x2, y2) = point, box.clamp_point(point)
            elements.append(render_tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=SECONDARY_COLOR))
        else:
            continue
        occupied.append(box)
        elements.append(_render_text(text, box, point))
    return elements


def _generate_adjacent_boxes(point: Position, width: float) -> Iterator[Box]:
    """Yield the boxes to the right of `point`, to its left, above and below it, and diagonally."""
    x, y = point
    right, center, left = x + CLEARANCE + 1, x - width / 2, x - CLEARANCE - 1 - width
    above, middle, below = y - CLEARANCE - 1 - LINE_HEIGHT, y - LINE_HEIGHT / 2, y + CLEARANCE + 1
    for box_left, box_top in [
        (right, middle), (left, middle), (center, above), (center, below),
        (right, above), (left, above), (right, below), (left, below),
    ]:  # fmt: skip
        yield Box(box_left, box_top, box_left + width, box_top + LINE_HEIGHT)


def _generate_grid_boxes(area: Box, point: Position, width: float) -> Iterator[Box]:
    """Yield the boxes at each grid position in `area`, from the nearest to `point` outward."""
    x, y = point
    lefts = range(math.ceil(area.left), math.floor(area.right - width), GRID_STEP)
    tops = range(math.ceil(area.top), math.floor(area.bottom - LINE_HEIGHT), GRID_STEP)
    columns = [(max(left - x, 0, x - left - width), left) for left in lefts]
    rows = [(max(top - y, 0, y - top - LINE_HEIGHT), top) for top in tops]
    for _, left, top in sorted((math.hypot(dx, dy), a, b) for dx, a in columns for dy, b in rows):
        yield Box(left, top, left + width, top + LINE_HEIGHT)


def _render_text(text: str, box: Box, point: Position) -> str:
    # The box is wider than the text, so align the text with the side that faces the point.
    if box.left >= point[0]:
        x, anchor = box.left, "start"
    elif box.right <= point[0]:
        x, anchor = box.right, "end"
    else:
        x, anchor = (box.left + box.right) / 2, "middle"
    # A white outline keeps the text legible over points and grid lines.
    return render_label(
        text, x, box.top + FONT_SIZE, text_anchor=anchor,
        stroke="white", stroke_width=3, stroke_linejoin="round", paint_order="stroke",
    )  # fmt: skip
