"""Render SVG elements, and measure and wrap their text, which SVG does not do itself."""

import re
from itertools import accumulate
from typing import NamedTuple

from ..document import escape_control_characters, escape_html, measure_display_width

FONT_FAMILY = "Helvetica, Arial, sans-serif"
FONT_SIZE = 14
LINE_HEIGHT = 18
TEXT_COLOR, SECONDARY_COLOR, GRID_COLOR = "#1a1a1a", "#555555", "#e3e3e3"

type Position = tuple[float, float]  # in pixels, from the top left corner


class Box(NamedTuple):
    """A rectangle, in pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    def contains_point(self, point: Position) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def encloses_box(self, other: Box) -> bool:
        return self.contains_point((other.left, other.top)) and self.contains_point(
            (other.right, other.bottom)
        )

    def overlaps_box(self, other: Box) -> bool:
        overlaps_in_x = self.left < other.right and other.left < self.right
        return overlaps_in_x and self.top < other.bottom and other.top < self.bottom

    def clamp_point(self, point: Position) -> Position:
        """Return the point of the box that is nearest to `point`."""
        x, y = point
        return max(self.left, min(x, self.right)), max(self.top, min(y, self.bottom))


def render_tag(name: str, content: str | None = None, **attributes: str | float) -> str:
    """Return the element `name`. `content` is not escaped, so use `render_label` for text.

    >>> render_tag("circle", r=2.345, fill_opacity="0.5")
    '<circle r="2.3" fill-opacity="0.5"/>'
    """
    opening = name
    for key, value in attributes.items():
        text = escape_html(value) if isinstance(value, str) else format_pixels(value)
        opening += f' {key.replace("_", "-")}="{text}"'
    return f"<{opening}/>" if content is None else f"<{opening}>{content}</{name}>"


def render_label(text: str, x: float, y: float, **attributes: str | float) -> str:
    """Return a text element that shows `text`, with its baseline at `y`."""
    return render_tag("text", escape_html(text), x=x, y=y, **attributes)


def format_pixels(pixels: float) -> str:
    """Return a coordinate to a tenth of a pixel, which keeps the file small."""
    return f"{pixels:.1f}".removesuffix(".0")


def estimate_text_width(text: str) -> float:
    """Return the width of `text` in pixels, overestimated because the viewer's font is unknown."""
    return FONT_SIZE * sum(map(_estimate_character_width, text))


def wrap_text(text: str, max_width: float) -> list[str]:
    """Return `text` as lines of at most `max_width` pixels. A longer word is split across lines."""
    lines = [""]
    # "3 * x" counts as one word, so that an equation breaks between its terms.
    for word in re.findall(r"\S+(?: \* \S+)?", escape_control_characters(text)):
        if estimate_text_width(extended := f"{lines[-1]} {word}".lstrip()) <= max_width:
            lines[-1] = extended
            continue
        if lines[-1]:
            lines.append("")
        for character in word:
            can_break = lines[-1] and measure_display_width(character)  # not before an accent
            if can_break and estimate_text_width(lines[-1] + character) > max_width:
                lines.append("")
            lines[-1] += character
    return lines if lines[0] else []


def truncate_text(text: str, max_width: float) -> str:
    """Return `text` as one line of at most `max_width` pixels, ending in … if it is truncated."""
    line = escape_control_characters(text)
    if estimate_text_width(line) <= max_width:
        return line
    widths = accumulate(map(estimate_text_width, line), initial=estimate_text_width("…"))
    length = sum(width <= max_width for width in widths) - 1
    return line[:length].rstrip() + "…"


def _estimate_character_width(character: str) -> float:
    """Return the width as a multiple of the font size."""
    if character in " .,:;'|!()[]-fijlrtI":
        return 0.4
    if character in "mwMW@%" or not character.isascii():
        return 1.0 if measure_display_width(character) < 2 else 1.25
    return 0.64 if character.islower() or character.isdigit() else 0.82
