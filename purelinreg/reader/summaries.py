"""Stage 5: find the rows that are sums or means of other rows, which would distort a fit.

The file is scanned once. labelled_rows.py scores the rows with a label such as Total. Any other
row is at most ambiguous, and to find those it suffices to keep the first and the last rows.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from operator import add, gt

from .body import Batch
from .cells import NUMBER, TEXT, CellBlock, is_value
from .labelled_rows import (
    LOOSE_TOLERANCE,
    STATISTIC_WORDS,
    TIGHT_TOLERANCE,
    Candidate,
    CandidateScorer,
    Group,
    classify_label,
)
from .numbers import FLOAT_TOLERANCE, Aggregate, aggregate_values, parse_numbers
from .options import ReadOptions
from .rows import Layout

EDGE_ROW_COUNT = 150  # the rows kept from each end
FOOTER_ROW_COUNT = 5
MAX_CHANCE_PROBABILITY = 1e-4  # a match that is less probable by chance is ambiguous
STATISTIC_WORD_PROBABILITY = 0.002  # that a data row ends with a word such as Mean
ALL_ROWS = slice(None)


class NumericRow:
    """A row's `line`, its numeric `cells` and their `values`, and its `last_cell`."""

    def __init__(self, line: int, cells: Sequence[str], values: Sequence[float], last_cell: str):
        self.line, self.cells, self.values, self.last_cell = line, cells, values, last_cell


class SummaryDetector:
    """Scans the rows of a file with `layout` and `options`, one batch at a time."""

    def __init__(self, layout: Layout, options: ReadOptions):
        self._types, self._separator, self._options = layout.types, layout.decimal, options
        self._numeric_columns = [i for i in layout.scope.used if self._types[i] == NUMBER]
        self._label_columns = layout.scope.labels
        self._scorer = CandidateScorer(len(self._numeric_columns))
        self._head: list[Batch] = []
        self._tail: deque[Batch] = deque()

    def add_batch(self, batch: Batch) -> list[int]:
        """Scan `batch`, and return the indices of its rows that may later be excluded."""
        if not (batch.lines and self._numeric_columns):
            return []
        if sum(len(other.lines) for other in self._head) < EDGE_ROW_COUNT:
            self._head.append(batch)
        self._tail.append(batch)
        while sum(len(other.lines) for other in islice(self._tail, 1, None)) >= EDGE_ROW_COUNT:
            self._tail.popleft()

        numbers = [parse_numbers(batch.blocks[c], self._separator) for c in self._numeric_columns]
        if not (labels := self._find_labels(batch)):
            self._scorer.add_rows([block.aggregate for block in numbers])
            return []
        columns = [block.to_floats() for block in numbers]
        cells = {column: batch.blocks[column].get_cells() for column in self._label_columns}
        indices, start = [], 0
        for index, column in sorted(labels.items()):
            values, label = [c[index] for c in columns], cells[column][index].strip()
            if any(map(math.isfinite, values)) and not self._scorer.is_category(label):
                has_key = is_value(cells[self._label_columns[0]][index])
                key_count = bisect_left(self._numeric_columns, column) if has_key else None
                self._scorer.add_rows([aggregate_values(c[start:index]) for c in columns])
                self._scorer.add_candidate(Candidate(batch.lines[index], values, label, key_count))
                indices.append(index)
                start = index + 1
        self._scorer.add_rows([aggregate_values(c[start:]) for c in columns])
        return indices

    def classify_rows(
        self, reread_batches: Callable[[], Iterable[Batch]]
    ) -> tuple[set[int], set[int]]:
        """Return the lines of the verified summary rows, and those of the ambiguous ones.

        `reread_batches` is called only to list the rows for an error.
        """
        scorer, keep = self._scorer, self._options.keep
        scorer.add_candidate(None)
        verified, ambiguous = scorer.classify_candidates()
        if not self._options.is_training_data:
            return verified, set()

        head = list(self._iterate_rows(self._head, slice(EDGE_ROW_COUNT)))[:EDGE_ROW_COUNT]
        tail = list(self._iterate_rows(self._tail, slice(-EDGE_ROW_COUNT, None)))[-EDGE_ROW_COUNT:]
        labelled = {candidate.line for rows in scorer.by_label.values() for candidate in rows}
        for rows in head, reversed(tail):
            others = (
                r for r in rows if r.line not in labelled and any(map(math.isfinite, r.values))
            )
            if (end := next(others, None)) and _is_half_of_total(end.values, scorer.body):
                ambiguous.add(end.line)

        known = verified | ambiguous
        # A grand total that is half of the column sum shows that the rows include subtotals.
        is_expected = any(
            c.line in ambiguous and c.line not in keep and _is_half_of_total(c.values, scorer.body)
            for c in scorer.top + scorer.footer
        )
        early_subtotals = _find_subtotals(row for row in head if row.line not in known)
        has_subtotals = sum(line not in keep for line in early_subtotals) > 1
        if is_expected or (has_subtotals and len(self._numeric_columns) > 1):
            all_rows = (
                row for row in self._iterate_rows(reread_batches()) if row.line not in known
            )
            ambiguous.update(_find_subtotals(all_rows, is_expected))
        ambiguous.update(self._find_footer_of_means([r for r in tail if r.line not in known]))
        return {n for n in verified if n not in keep}, {n for n in ambiguous if n not in keep}

    def _find_labels(self, batch: Batch) -> dict[int, int]:
        """Return the column of each row's label, if it has a summary word or is blank."""
        blocks = {column: batch.blocks[column] for column in self._label_columns}
        labels = {i: c for c, block in blocks.items() for i in block.find_indices(classify_label)}
        if self._types[self._label_columns[0]] == TEXT:
            blanks = [set(b.find_indices(lambda p: not p.strip())) for b in blocks.values()]
            labels |= dict.fromkeys(set.intersection(*blanks), self._label_columns[0])
        return labels

    def _iterate_rows(
        self, batches: Iterable[Batch], rows: slice = ALL_ROWS
    ) -> Iterator[NumericRow]:
        """Yield the `rows` of each batch."""
        for blocks, lines, *_ in batches:
            cells = [blocks[column].get_cells()[rows] for column in self._numeric_columns]
            values = [parse_numbers(CellBlock(c), self._separator).to_floats() for c in cells]
            row_cells, row_values = zip(*cells, strict=True), zip(*values, strict=True)
            yield from map(
                NumericRow, lines[rows], row_cells, row_values, blocks[-1].get_cells()[rows]
            )

    def _find_footer_of_means(self, rows: list[NumericRow]) -> list[int]:
        """Return the last lines, under any labels, if one has the means of the rows above them."""
        group, decimals = self._scorer.data, {}
        for start in reversed(range(len(rows))[-FOOTER_ROW_COUNT:]):
            group = list(map(Aggregate.remove_value, group, rows[start].values, strict=True))
            decimals[rows[start]] = self._count_decimals([rows[start]])
            for row, counts in decimals.items():
                if (probability := _compute_match_probability(row, counts, group)) is None:
                    continue
                is_improbable = probability <= MAX_CHANCE_PROBABILITY and len(group) > 1
                is_longer = any(map(gt, counts, self._count_decimals(rows[:start]), strict=False))
                # One column may match by chance in some row, so it counts only in the first.
                is_supported = row is rows[start] or sum(c.low < c.high for c in group) > 1
                if is_improbable or (is_longer and is_supported):
                    return [other.line for other in rows[start:]]
        return []

    def _count_decimals(self, rows: list[NumericRow]) -> list[int]:
        """Return the most decimals that `rows` are written with, in each numeric column."""
        columns = zip(*(row.cells for row in rows), strict=True)
        return [parse_numbers(CellBlock(cells), self._separator).scale for cells in columns]


def _is_half_of_total(values: Sequence[float], body: Group) -> bool:
    """Return whether the row is half of the column sums, and so the sum of the other rows."""
    pairs = [
        (value, rows.remove_value(value))
        for value, rows in zip(values, body, strict=True)
        if math.isfinite(value) and rows.size > 3
        # These are sums by construction: 0, 1, 2, 3; then 0, 1, 0, 0, 1; and nearly 1, 2, 4, 8.
        if rows.size > 4 or rows.low != 0
        if abs(value) > 1 or value % 1
        if value != rows.low * 2 ** min(rows.size - 1, 99)
    ]
    count = sum(r.has_sum(v, LOOSE_TOLERANCE if r.size > 3 else TIGHT_TOLERANCE) for v, r in pairs)
    if count > 1 and 2 * count > len(pairs):
        return True
    # One sum suffices if the rest may be an identifier and rates, which are inside their ranges.
    has_sum = any(
        r.has_sum(v, TIGHT_TOLERANCE) and r.size > 3 and r.low >= 0 and v >= 10 for v, r in pairs
    )
    columns = zip(values, body, strict=True)
    extreme_count = sum(v in (r.low, r.high) and r.low < r.high for v, r in columns)
    return has_sum and extreme_count - count <= 1


def _find_subtotals(rows: Iterable[NumericRow], is_expected: bool = False) -> Iterator[int]:
    """Yield the lines that are the sum of the rows directly above or below them.

    Such a row is the first or last of a run, and half of its sum. Unless subtotals are expected,
    short runs and small numbers are too weak as evidence.
    """
    min_length, min_value = (2, FLOAT_TOLERANCE) if is_expected else (3, 10)

    def is_subtotal(total: NumericRow, member: NumericRow) -> bool:
        # The error must be less than a member, because in 1, 2, 4, 8 it equals the first one.
        count = sum(
            abs(2 * value - s) <= min(TIGHT_TOLERANCE * abs(s), abs(other) / 2 + FLOAT_TOLERANCE)
            for value, other, s in zip(total.values, member.values, sums, strict=True)
            if abs(value) >= min_value
        )
        return count >= min(2, len(sums)) and 2 * count >= len(sums)

    first, length, sums = None, 0, [0.0]
    for last in rows:
        sums = list(map(add, sums, last.values, strict=True)) if first else list(last.values)
        first, length = first or last, length + 1
        ends = [(first, last), (last, first)] if length >= min_length else []
        if subtotal := next((total for total, member in ends if is_subtotal(total, member)), None):
            yield subtotal.line
            first, length = None, 0


def _compute_match_probability(row: NumericRow, decimals: list[int], group: Group) -> float | None:
    """Return about how often a data row has each mean to its last digit; None if `row` does not.

    The columns may be correlated, so only the most precise one counts.
    """
    probabilities = []
    for value, count, rows in zip(row.values, decimals, group, strict=True):
        if math.isfinite(value) and rows.size > 2 and rows.low < rows.high:
            step = max(10.0**-count, FLOAT_TOLERANCE * max(-rows.low, rows.high))
            if not abs(value - rows.total / rows.size) <= 0.51 * step:
                return None
            probabilities.append(min(1, step / (rows.high - rows.low)))
    factor = STATISTIC_WORD_PROBABILITY if classify_label(row.last_cell) is STATISTIC_WORDS else 1
    return factor * min(probabilities) if probabilities else None
