"""A histogram: the number of values in each of a few intervals of equal width, its *bins*."""

import math
from collections import Counter
from fractions import Fraction

from ...columns.exact import RationalColumn
from ..text import format_count, format_number, get_exponent
from .chart import Chart
from .marks import BARS, Mark


def build_histogram(name: str, column: RationalColumn, is_date: bool) -> Chart:
    """Return the histogram of `column`, which is not empty. The edges of its bins are round."""
    low, high = column.get_range()
    is_integer = column.has_integer_values()
    width = _choose_bin_width(high - low, len(column))
    if low == high or (is_integer and width <= 1):  # each value gets a bar that is centered on it
        width = Fraction(1) if is_integer else Fraction(10) ** get_exponent(low)
        start, bins = low - width / 2, ""
    else:
        # The float 0.3 is slightly less than 3/10, but belongs in the bin that starts there.
        tolerance = min(Fraction(column.rounding_error) * max(-low, high), width / 1000)
        start, column = (low + tolerance) // width * width, column + tolerance
        unit = " days" if is_date else ""
        bins = f"; each bin of {format_number(width)}{unit} includes its left edge"
    counts = sorted(Counter(map(math.floor, (column - start) / width)).items())
    x = [start + (index + side) * width for index, _ in counts for side in (0, 1)]
    y = [height for _, count in counts for height in (0, count)]
    bars = Mark(BARS, RationalColumn.from_fractions(x), RationalColumn(y))
    caption = f"{format_count(len(column), 'value')}{bins}."
    title = f"Histogram of {name}"
    return Chart(title, [caption], name, "count", [bars], is_date, x_is_integer=is_integer)


def choose_bin_count(row_count: int) -> int:
    """Sturges' rule."""
    return math.ceil(math.log2(row_count)) + 1


def _choose_bin_width(extent: Fraction, row_count: int) -> Fraction:
    """Return the width of 1, 2 or 5 times a power of ten that comes nearest to Sturges' rule."""
    ideal = extent / choose_bin_count(row_count) or Fraction(1)
    widths = (digit * Fraction(10) ** get_exponent(ideal) for digit in (1, 2, 5, 10))
    return min(widths, key=lambda width: max(width / ideal, ideal / width))
