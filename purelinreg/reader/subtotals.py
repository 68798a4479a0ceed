"""Stage 5, for rows without a label: find those that are the sum of the rows next to them.

A *run* is the rows since the start of the table, or since a subtotal. It ends when its first or
last row is the sum of its others. That also happens by chance, as in 1, 2, 3, so the run stays
open as well, and a few readings of the table compete. The least likely to be chance is chosen.

A sum lies outside the range of its terms. So most rows are ruled out in bulk, from the aggregate
of a whole batch, and splitting it recursively finds the few that must be tested.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from .labeled_rows import LOOSE_TOLERANCE, TIGHT_TOLERANCE, Group, count_rows, merge_groups
from .numbers import Aggregate, aggregate_values

MAX_COLUMN_COUNT = 6  # more would add time, but little evidence
MAX_RUN_COUNT = 4
PART_COUNT = 4
MAX_CHANCE_PROBABILITY = 1e-4  # a match that is less probable by chance is ambiguous
MAX_EXPECTED_RUN_LENGTH = 1000
MISMATCH_FACTOR = 30  # on the probability, for each column that does not add up, or a lone one
LONG_SUM_FACTOR = 10  # data seldom jumps to the sum of four or more rows in several columns
PROPORTIONAL_PROBABILITY = 0.01  # of a few rows such as (10, 1.5), (20, 3.0), (30, 4.5)

# A line number, and the value in each numeric column.
type NumberedRow = tuple[int, Sequence[float]]


class _Run:
    """The rows after the `subtotal` of the run `previous`, in one reading of the table.

    `probability` estimates how often data has all the subtotals of that reading by chance.
    """

    def __init__(self, previous: _Run | None, subtotal: NumberedRow, probability: float):
        self.previous, self.subtotal, self.probability = previous, subtotal, probability
        self.term_count = count_rows(previous.rows) if previous else 0  # of the subtotal
        self.first: NumberedRow | None = None
        self.rows: Group = []
        self.rows_after_first: Group = []

    @property
    def expects_subtotal(self) -> bool:
        """Whether earlier subtotals make any sum count, even one within the range of its terms."""
        is_short = count_rows(self.rows) < MAX_EXPECTED_RUN_LENGTH
        return self.probability <= MAX_CHANCE_PROBABILITY and is_short


class SubtotalFinder:
    """Takes the rows of `column_count` numeric columns in order, in constant memory."""

    def __init__(self, column_count: int):
        self._columns = slice(None, None, max(1, math.ceil(column_count / MAX_COLUMN_COUNT)))
        self._runs = [_Run(None, (0, ()), 1)]

    def add_rows(
        self, lines: Sequence[int], group: Group, get_values: Callable[[], list[list[float]]]
    ) -> None:
        """Add the rows on `lines`, with the aggregate `group` and the columns of `get_values`."""
        if count_rows(group) and not self._skip_rows(group[self._columns]):
            self._scan_rows(lines, get_values(), range(len(lines)))

    def get_subtotals(self, is_expected: bool) -> list[NumberedRow]:
        """Return the subtotals in order. Unless `is_expected`, chance must not explain them."""
        run = min(self._runs, key=lambda run: (run.probability, count_rows(run.rows) > 1))
        subtotals = []
        if is_expected or run.probability <= MAX_CHANCE_PROBABILITY:
            while run.previous:
                subtotals.append(run.subtotal)
                run = run.previous
        return subtotals[::-1]

    def _scan_rows(self, lines: Sequence[int], columns: list[list[float]], indices: range) -> None:
        if len(indices) == 1:
            self._add_row((lines[indices[0]], [column[indices[0]] for column in columns]))
            return
        size = math.ceil(len(indices) / PART_COUNT)
        for start in range(0, len(indices), size):
            part = indices[start : start + size]
            group = [aggregate_values(c[part.start : part.stop]) for c in columns[self._columns]]
            if count_rows(group) and not self._skip_rows(group):
                self._scan_rows(lines, columns, part)

    def _skip_rows(self, group: Group) -> bool:
        """Add the rows of `group` in bulk and return True, unless one of them may end a run."""
        for run in self._runs:
            if not run.first or run.expects_subtotal:
                return False
            columns = run.first[1][self._columns], run.rows, run.rows_after_first, group
            if any(map(_may_end_run, *columns)):
                return False
        for run in self._runs:
            run.rows = merge_groups(run.rows, group)
            run.rows_after_first = merge_groups(run.rows_after_first, group)
        return True

    def _add_row(self, row: NumberedRow) -> None:
        group, new_runs = [aggregate_values([value]) for value in row[1][self._columns]], []
        for run in self._runs:
            if not run.first:
                if _is_mean_row(row[1], run.subtotal[1], run.term_count):
                    run.probability *= MAX_CHANCE_PROBABILITY
                run.first, run.rows, run.rows_after_first = row, group, [Aggregate()] * len(group)
                continue
            run.rows_after_first = merge_groups(run.rows_after_first, group)
            for total, terms in (row, run.rows), (run.first, run.rows_after_first):
                probability = _estimate_probability(
                    total[1][self._columns], terms, run.expects_subtotal
                )
                if probability is not None:
                    if total[1] == run.subtotal[1]:  # as in 1, 2, 3, 1, 2, 3
                        probability = 1
                    new_runs.append(_Run(run, total, run.probability * probability))
                    break
            run.rows = merge_groups(run.rows, group)
        if new_runs:
            best = min(new_runs, key=lambda run: run.probability)
            others = sorted([*self._runs[1:], best], key=lambda run: run.probability)
            self._runs[1:] = others[: MAX_RUN_COUNT - 1]


def _is_mean_row(values: Sequence[float], totals: Sequence[float], count: int) -> bool:
    """Return whether most `values` are `totals` over `count`, which confirms even a short sum."""
    pairs = zip(values, totals, strict=False)
    matches = (t and math.isclose(v * count, t, rel_tol=LOOSE_TOLERANCE) for v, t in pairs)
    return count > 2 and sum(map(bool, matches)) > max(1, len(values) // 2)


def _may_end_run(first: float, rows: Aggregate, after_first: Aggregate, new: Aggregate) -> bool:
    """Return whether one of the `new` values, or else `first`, could be the sum of the others."""

    def can_reach(total: float, low: float, high: float) -> bool:
        margin = 2 * TIGHT_TOLERANCE * max(-low, high)
        least, greatest = total + new.size * min(new.low, 0), total + new.size * max(new.high, 0)
        return least <= high + margin and greatest >= low - margin

    has_extreme = new.low < rows.low or new.high > rows.high
    is_first_extreme = first < after_first.low or first > after_first.high
    return (has_extreme and can_reach(rows.total, new.low, new.high)) or (
        is_first_extreme and can_reach(after_first.total, first, first)
    )


def _estimate_probability(values: Sequence[float], terms: Group, is_expected: bool) -> float | None:
    """Return about how often data matches as `values` match the sums of `terms`, or else None."""
    pairs = [
        (v, rows) for v, rows in zip(values, terms, strict=True) if rows.size and math.isfinite(v)
    ]
    if count_rows(terms) == 1:  # a group of one row, or a duplicate
        return 1 if pairs and all(value == rows.total for value, rows in pairs) else None
    matches = [(value, rows) for value, rows in pairs if rows.has_sum(value, TIGHT_TOLERANCE)]
    is_outside = any(not rows.low <= value <= rows.high for value, rows in matches)
    if not matches or 2 * len(matches) < len(pairs) or not (is_outside or is_expected):
        return None
    ratios, term_count = [_compute_ratio(*match) for match in matches], count_rows(terms)
    if term_count > 2 and all(math.isclose(ratio, 2, rel_tol=LOOSE_TOLERANCE) for ratio in ratios):
        return 1  # each of 1, 1, 2, 4, 8 is a sum by construction
    probabilities = [_estimate_column_probability(*match) for match in matches]
    probability = math.prod(probabilities) * MISMATCH_FACTOR ** (max(len(pairs), 2) - len(matches))
    if term_count > 3 and len(matches) > 1:
        probability /= LONG_SUM_FACTOR
    elif (term_count == 2 or max(probabilities) > 0.05) and max(ratios) < 1.05 * min(ratios):
        probability = max(probability, PROPORTIONAL_PROBABILITY)
    return min(probability, 1)


def _compute_ratio(value: float, terms: Aggregate) -> float:
    return abs(value) / max(-terms.low, terms.high)


def _estimate_column_probability(value: float, terms: Aggregate) -> float:
    """A match is less probable if it is precise, and if `value` is many times its largest term."""
    ratio = min(max(_compute_ratio(value, terms), 1), 4)
    decimals = [Fraction(repr(number)) for number in (terms.low, terms.high, value)]
    scale = math.lcm(*(decimal.denominator for decimal in decimals))
    integers = [int(decimal * scale) for decimal in decimals]
    resolution = math.gcd(*integers) / (max(integers) - min(integers) or math.gcd(*integers))
    return float(max(resolution, TIGHT_TOLERANCE) / ratio**ratio)
