"""Stage 5: find the rows that are sums or means of other rows, which would distort a fit.

The file is scanned once. labeled_rows.py scores the rows with a label such as Total. Any other
row is at most ambiguous. subtotals.py finds the sums among those, and to find a rounded grand
total or a footer of means it suffices to keep the first and the last rows.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from operator import gt

from .body import Batch
from .cells import NUMBER, TEXT, CellBlock, is_value
from .labeled_rows import (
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
from .subtotals import MAX_CHANCE_PROBABILITY, NumberedRow, SubtotalFinder

EDGE_ROW_COUNT = 150  # the rows kept from each end
FOOTER_ROW_COUNT = 5
MAX_CALCULATION_ROW_COUNT = 30  # below a total; more rows are data
# The least sum that is evidence in a single column. A ranking often starts with a dominant row.
MIN_LONE_SUM, MIN_LONE_TOP_SUM = 15, 100
STATISTIC_WORD_PROBABILITY = 0.002  # that a data row ends with a word such as Mean


class NumericRow:
    """A row's `line`, its numeric `cells` and their `values`, and its `last_cell`."""

    def __init__(self, line: int, cells: Sequence[str], values: Sequence[float], last_cell: str):
        self.line, self.cells, self.values, self.last_cell = line, cells, values, last_cell


class Summaries:
    """The lines of the `verified` summary rows, and those of the `ambiguous` ones.

    `final_total` is the line of a total that may end the data although other rows follow it, or
    0. `has_calculations` is whether those rows look like calculations.
    """

    def __init__(self, verified: set[int], ambiguous: set[int]):
        self.verified, self.ambiguous = verified, ambiguous
        self.final_total, self.has_calculations = 0, False


class SummaryDetector:
    """Scans the rows of a file with `layout` and `options`, one batch at a time."""

    def __init__(self, layout: Layout, options: ReadOptions):
        self._types, self._separator, self._options = layout.types, layout.decimal, options
        self._numeric_columns = [i for i in layout.scope.used if self._types[i] == NUMBER]
        self._label_columns = layout.scope.labels
        self._scorer = CandidateScorer(len(self._numeric_columns))
        self._finder = SubtotalFinder(len(self._numeric_columns))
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
            group = [block.aggregate for block in numbers]
            self._scorer.add_rows(group)
            self._finder.add_rows(batch.lines, group, lambda: [n.to_floats() for n in numbers])
            return []
        columns = [block.to_floats() for block in numbers]
        cells = {column: batch.blocks[column].get_cells() for column in self._label_columns}
        indices, start = [], 0
        for index, column in sorted(labels.items()):
            values, label = [c[index] for c in columns], cells[column][index].strip()
            if any(map(math.isfinite, values)) and not self._scorer.is_category(label):
                has_key = is_value(cells[self._label_columns[0]][index])
                key_count = bisect_left(self._numeric_columns, column) if has_key else None
                self._add_rows(batch.lines, columns, slice(start, index))
                self._scorer.add_candidate(Candidate(batch.lines[index], values, label, key_count))
                if not label:
                    self._add_rows(batch.lines, columns, slice(index, index + 1), is_candidate=True)
                indices.append(index)
                start = index + 1
        self._add_rows(batch.lines, columns, slice(start, None))
        return indices

    def classify_rows(self) -> Summaries:
        """Return the summary rows of the batches, apart from those that the options keep."""
        scorer, keep = self._scorer, self._options.keep
        scorer.add_candidate(None)
        verified, ambiguous = scorer.classify_candidates()
        if not self._options.is_training_data:
            return Summaries(verified, set())

        head = list(self._iterate_rows(self._head, slice(EDGE_ROW_COUNT)))[:EDGE_ROW_COUNT]
        tail = list(self._iterate_rows(self._tail, slice(-EDGE_ROW_COUNT, None)))[-EDGE_ROW_COUNT:]
        # A grand total that is half of the column sum shows that the rows include subtotals.
        is_expected = any(
            c.line in ambiguous and c.line not in keep and _is_half_of_total(c.values, scorer.body)
            for c in scorer.top + scorer.footer
        )
        subtotals = self._finder.get_subtotals(is_expected)
        ambiguous.update(line for line, _ in subtotals)
        ambiguous.update(self._find_grand_totals(head, tail, subtotals))
        others = [row for row in tail if row.line not in verified and row.line not in ambiguous]
        ambiguous.update(self._find_footer_of_means(others))
        summaries = Summaries(*({n for n in s if n not in keep} for s in (verified, ambiguous)))

        totals = dict([*subtotals, *((c.line, c.values) for c in scorer.find_plain_totals())])
        if len(totals) == 1 and (line := min(totals)) not in keep and line != head[0].line:
            below = [r.values for r in others if r.line > line and r.line not in ambiguous]
            if len(below) <= MAX_CALCULATION_ROW_COUNT and any(map(_is_point, below)):
                summaries.final_total = line
                summaries.has_calculations = _has_calculations(below, totals[line])
        return summaries

    def _add_rows(
        self,
        lines: Sequence[int],
        columns: list[list[float]],
        rows: slice,
        is_candidate: bool = False,
    ) -> None:
        """Add the `rows` of `columns`, which have no summary word in their label."""
        group = [aggregate_values(column[rows]) for column in columns]
        if not is_candidate:
            self._scorer.add_rows(group)
        self._finder.add_rows(lines[rows], group, lambda: [column[rows] for column in columns])

    def _find_grand_totals(
        self, head: list[NumericRow], tail: list[NumericRow], subtotals: list[NumberedRow]
    ) -> Iterator[int]:
        """Yield the first or last unlabeled line, if it sums all the rows but the `subtotals`."""
        labeled = {candidate.line for rows in self._scorer.by_label.values() for candidate in rows}
        for rows in head, reversed(tail):
            others = (
                r for r in rows if r.line not in labeled and any(map(math.isfinite, r.values))
            )
            if end := next(others, None):
                body = self._scorer.body
                for line, values in subtotals:
                    if line not in labeled:
                        body = list(map(Aggregate.remove_value, body, values, strict=True))
                if _is_half_of_total(
                    end.values, body, MIN_LONE_TOP_SUM if rows is head else MIN_LONE_SUM
                ):
                    yield end.line

    def _find_labels(self, batch: Batch) -> dict[int, int]:
        """Return the column of each row's label, if it has a summary word or is blank."""
        blocks = {column: batch.blocks[column] for column in self._label_columns}
        labels = {i: c for c, block in blocks.items() for i in block.find_indices(classify_label)}
        if self._types[self._label_columns[0]] == TEXT:
            blanks = [set(b.find_indices(lambda p: not p.strip())) for b in blocks.values()]
            labels |= dict.fromkeys(set.intersection(*blanks), self._label_columns[0])
        return labels

    def _iterate_rows(self, batches: Iterable[Batch], rows: slice) -> Iterator[NumericRow]:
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
        group, decimals = self._scorer.data, dict[NumericRow, list[int]]()
        for start in reversed(range(len(rows))[-MAX_CALCULATION_ROW_COUNT:]):
            if len(decimals) == FOOTER_ROW_COUNT:
                break
            group = list(map(Aggregate.remove_value, group, rows[start].values, strict=True))
            if not _is_point(rows[start].values):
                continue
            decimals[rows[start]] = self._count_decimals([rows[start]])
            if rows[start].values == rows[start - 1].values:  # constant rows are their own mean
                continue
            for row, counts in decimals.items():
                if not (probabilities := _estimate_mean_probabilities(row, counts, group)):
                    continue
                # The columns may be correlated, so only the most precise one counts.
                probability = min(probabilities)
                if classify_label(row.last_cell) is STATISTIC_WORDS:
                    probability *= STATISTIC_WORD_PROBABILITY
                is_longer = any(map(gt, counts, self._count_decimals(rows[:start]), strict=False))
                is_improbable = probability <= MAX_CHANCE_PROBABILITY
                # One column may match by chance in some row, so it counts only in the first.
                is_supported = len(probabilities) > 1 or (is_longer and row is rows[start])
                if is_supported and (is_improbable or is_longer):
                    return [other.line for other in rows[start:]]
        return []

    def _count_decimals(self, rows: list[NumericRow]) -> list[int]:
        """Return the most decimals that `rows` are written with, in each numeric column."""
        columns = zip(*(row.cells for row in rows), strict=True)
        return [parse_numbers(CellBlock(cells), self._separator).scale for cells in columns]


def _is_half_of_total(
    values: Sequence[float], body: Group, min_lone_sum: int = MIN_LONE_SUM
) -> bool:
    """Return whether the row is half of the column sums, and so the sum of the other rows.

    If only one column adds up, its sum must be at least `min_lone_sum`.
    """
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
        r.has_sum(v, TIGHT_TOLERANCE) and r.size > 3 and r.low >= 0 and v >= min_lone_sum
        for v, r in pairs
    )
    columns = zip(values, body, strict=True)
    extreme_count = sum(v in (r.low, r.high) and r.low < r.high for v, r in columns)
    return has_sum and extreme_count - count <= 1


def _is_point(values: Sequence[float]) -> bool:
    """Return whether a row has enough `values` to be fitted, and so to distort a fit."""
    return sum(map(math.isfinite, values)) >= min(2, len(values))


def _has_calculations(rows: list[Sequence[float]], totals: Sequence[float]) -> bool:
    """Return whether `rows` are under three, or one is incomplete or `totals` over a count."""
    for row in rows:
        counts = [
            total / value for total, value in zip(totals, row, strict=True) if total and value
        ]
        is_mean = any(
            a > 2 and math.isclose(a, b, rel_tol=LOOSE_TOLERANCE) for a, b in pairwise(counts)
        )
        if is_mean or not all(map(math.isfinite, row)):
            return True
    return len(rows) < 3


def _estimate_mean_probabilities(row: NumericRow, decimals: list[int], group: Group) -> list[float]:
    """Return about how often a data row has each mean to its last digit; none if `row` does not.

    A column such as one of 0 and 1, in which most rows do, is omitted.
    """
    probabilities = []
    for value, count, rows in zip(row.values, decimals, group, strict=True):
        if math.isfinite(value) and rows.size > 2 and rows.low < rows.high:
            step = max(10.0**-count, FLOAT_TOLERANCE * max(-rows.low, rows.high))
            if not abs(value - rows.total / rows.size) <= 0.51 * step:
                return []
            probabilities.append(step / (rows.high - rows.low))
    return [probability for probability in probabilities if probability < 0.5]
