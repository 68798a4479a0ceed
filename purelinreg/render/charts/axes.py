"""Choose the range and the ticks of an axis, and map values to pixels.

The arithmetic is exact, so an axis works at any magnitude and at any offset from zero.
"""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from fractions import Fraction
from itertools import count, pairwise
from typing import NamedTuple

from ...columns.dates import to_datetime, to_days
from ...columns.exact import RationalColumn
from ..text import format_decimal, get_exponent, round_significant
from .svg import estimate_text_width

RELATIVE_MARGIN = Fraction(1, 25)  # the proportion of the data's range that is added at each end
MAX_TICK_COUNT = 8
MAX_TICK_LABEL_LENGTH = 14
MIN_TICK_LABEL_SPACING = 6  # pixels

SECOND = Fraction(1, 86400)  # dates are measured in days
TIME_STEPS = [n * SECOND for n in (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 21600)]
DAY_STEPS = [Fraction(1, 2), *map(Fraction, (1, 2, 4, 7, 14))]
MONTH_STEPS = [1, 2, 3, 6, *(12 * digit * 10**power for power in range(4) for digit in (1, 2, 5))]
MONTH_NAMES = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


class Axis(NamedTuple):
    """The range, ticks and labels of one axis."""

    label: str
    low: Fraction
    high: Fraction
    ticks: list[tuple[Fraction, str]]  # the value and the label of each

    def to_pixels(self, values: RationalColumn, start: float, end: float) -> list[float]:
        """Return the coordinates of `values`, if the axis runs from pixel `start` to `end`."""
        scale = Fraction(end - start) / (self.high - self.low)
        return list(values * scale + (Fraction(start) - self.low * scale))

    def locate_ticks(self, start: float, end: float) -> Iterator[tuple[float, str]]:
        """Yield the coordinate and label of each tick, if the axis runs from `start` to `end`."""
        for value, label in self.ticks:
            yield start + (end - start) * float((value - self.low) / (self.high - self.low)), label


def build_axis(
    label: str,
    columns: Sequence[RationalColumn],
    *,
    is_date: bool = False,
    is_integer: bool = False,
    width: float | None = None,
    max_ticks: int = MAX_TICK_COUNT,
) -> Axis:
    """Return an axis that covers `columns`, with up to `max_ticks` round-numbered ticks.

    `width` is the length in pixels of a horizontal axis, whose tick labels must not overlap.
    If `is_date`, the values are days since 1970. If `is_integer`, every tick is an integer.
    """
    bounds = [bound for column in columns if len(column) for bound in column.get_range()]
    low, high = min(bounds), max(bounds)
    margin = (high - low) * RELATIVE_MARGIN
    if not margin:  # the values are constant
        margin = Fraction(1) if is_date or is_integer or not low else abs(low) / 10
    low, high = low - margin, high + margin

    if is_date and to_days(date.min) < low and high < to_days(date.max) and high - low > 3 * SECOND:
        candidates = _generate_date_axes(label, low, high)
    else:
        unit = " (days since 1970)" if is_date else ""
        candidates = _generate_numeric_axes(label + unit, low, high, is_integer)
    return next(
        axis
        for axis in candidates
        if len(axis.ticks) <= max_ticks and not (width and _has_overlap(axis, width))
    )


def build_categorical_axis(label: str, levels: Sequence[str]) -> Axis:
    """Return a vertical axis with `levels[i]` at −i, so that the first level is at the top."""
    ticks = [(Fraction(-index), level) for index, level in enumerate(levels)]
    return Axis(label, Fraction(1, 2) - len(levels), Fraction(1, 2), ticks)


def _has_overlap(axis: Axis, width: float) -> bool:
    extents = [(x, estimate_text_width(label) / 2) for x, label in axis.locate_ticks(0, width)]
    return any(
        right - left <= left_half_width + right_half_width + MIN_TICK_LABEL_SPACING
        for (left, left_half_width), (right, right_half_width) in pairwise(extents)
    )


def _generate_numeric_axes(
    label: str, low: Fraction, high: Fraction, is_integer: bool
) -> Iterator[Axis]:
    """Yield axes with increasing tick steps, each 1, 2 or 5 times a power of ten."""
    first_power = get_exponent(high - low) - 1
    for power in count(max(first_power, 0) if is_integer else first_power):
        for step in (digit * Fraction(10) ** power for digit in (1, 2, 5)):
            values = _list_multiples(step, low, high)
            ticks = [(value, _format_tick(value, step)) for value in values]
            if all(len(text) <= MAX_TICK_LABEL_LENGTH for _, text in ticks):
                yield Axis(label, low, high, ticks)
            else:  # the ticks have common leading digits, which move to the axis label
                offset = values[0]
                suffix = f" {'+' if offset < 0 else '−'} {_format_tick(abs(offset), step)}"
                ticks = [(value, _format_tick(value - offset, step)) for value in values]
                yield Axis(label + suffix, low, high, ticks)


def _format_tick(value: Fraction, step: Fraction) -> str:
    """Return every digit of `value`, which is a multiple of `step`."""
    decimal = round_significant(value, max(1, get_exponent(value) - get_exponent(step) + 2))
    if value and not -5 < get_exponent(step) < 9 and len(decimal.as_tuple().digits) < 4:
        return format(decimal, "e").replace("e+", "e")
    return format_decimal(decimal, "," if step >= 1000 or abs(value) >= 10_000 else "")


def _generate_date_axes(label: str, low: Fraction, high: Fraction) -> Iterator[Axis]:
    """Yield axes with increasing tick steps, from a second to millennia."""
    for step in (*TIME_STEPS, *DAY_STEPS):
        if (high - low) / step <= MAX_TICK_COUNT:
            pattern = "%H:%M:%S" if step < 60 * SECOND else "%H:%M" if step < 1 else "%d %b"
            if step < 1 <= high - low:
                pattern = f"%d %b {pattern}"
            values = _list_multiples(step, low, high)
            ticks = [(value, _format_date(to_datetime(value), pattern)) for value in values]
            first_date = to_datetime(values[0] if values else low).date()
            yield Axis(f"{label} (from {first_date})", low, high, ticks)

    # Months differ in length, so they are counted from January of the year 0.
    first, last = to_datetime(low), to_datetime(high)
    month_indices = range(first.year * 12 + first.month, last.year * 12 + last.month)
    for month_count in MONTH_STEPS:
        dates = [date(i // 12, i % 12 + 1, 1) for i in month_indices if i % month_count == 0]
        pattern = "%b %Y" if month_count < 12 else "%Y"
        yield Axis(label, low, high, [(to_days(day), _format_date(day, pattern)) for day in dates])


def _format_date(value: date, pattern: str) -> str:
    """Return `value.strftime(pattern)`, but with English month names in every locale."""
    return value.strftime(pattern.replace("%b", MONTH_NAMES[value.month - 1]))


def _list_multiples(step: Fraction, low: Fraction, high: Fraction) -> list[Fraction]:
    return [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]
