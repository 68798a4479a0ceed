"""Stage 5, for rows with a label such as Total or Mean: score each against the rows around it.

A label alone verifies nothing, because a firm can be called Total. Nor do the numbers alone,
because 1 + 2 = 3 occurs by chance. Both together verify a summary row; either one, at an end of
the table, makes the row ambiguous.
"""

import math
from collections import Counter, defaultdict, deque
from functools import lru_cache
from itertools import accumulate, pairwise

from .numbers import FLOAT_TOLERANCE, Aggregate, aggregate_values

TOTAL_WORDS = frozenset({
    "total", "totals", "subtotal", "sum", "sums", "σ", "∑", "totaal", "totale", "totales", "summe",
    "suma", "somme", "gesamt", "gesamtsumme", "insgesamt", "ergebnis", "gesamtergebnis", "итого",
    "всего", "合计", "合計",
})  # fmt: skip
MEAN_WORDS = frozenset({
    "mean", "means", "average", "averages", "avg", "median", "mittelwert", "durchschnitt",
    "moyenne", "promedio",
})  # fmt: skip
STATISTIC_WORDS = MEAN_WORDS | {
    "count", "sd", "std", "stdev", "stddev", "se", "sem", "deviation", "error", "variance", "range",
    "minimum", "maximum", "slope", "intercept", "correlation", "covariance", "r²",
}  # fmt: skip
SHORT_WORDS = frozenset({"min", "max", "n"})  # statistics, but also names and categories
SUMMARY_WORDS = TOTAL_WORDS | STATISTIC_WORDS | SHORT_WORDS | {"all", "overall"}

# Relative tolerances. The rows may have been rounded after they were summed.
LOOSE_TOLERANCE, TIGHT_TOLERANCE = 0.01, 0.001
MAX_LABEL_MISMATCHES = 50  # a label on more rows that summarize nothing is a category

# The scores of a row. LIKELY is ambiguous, unless another row of the file is verified.
NO_EVIDENCE, AMBIGUOUS, LIKELY, VERIFIED = range(4)

type Group = list[Aggregate]  # some rows, with an aggregate for each numeric column
type Pairs = list[tuple[float, Aggregate]]  # a row's values, each with the rows it may summarize


class Candidate:
    """The row on `line`, whose `label` is blank or has a summary word.

    `values` has one float per numeric column, with nan for a missing value. If a value precedes
    the label, `key_count` is the number of numeric columns before it.
    """

    def __init__(self, line: int, values: list[float], label: str, key_count: int | None):
        self.line, self.values, self.label, self.key_count = line, values, label, key_count
        self.may_be_total = not label or classify_label(label) is TOTAL_WORDS
        self.score = self.edge_score = NO_EVIDENCE  # a row at an end needs less evidence


class CandidateScorer:
    """Takes the rows of `column_count` numeric columns in order, and keeps only the candidates."""

    def __init__(self, column_count: int):
        self._empty: Group = [Aggregate()] * column_count
        self.data = self._empty  # the data rows before the pending candidate, or at last all
        self.body = self._empty  # the same without the footer
        self.by_label: dict[str, list[Candidate]] = defaultdict(list)
        self.top: list[Candidate] = []  # a total above all the data
        self.footer: list[Candidate] = []  # the candidates below all the other rows
        self._pending: Candidate | None = None  # scored when the rows below it are known
        self._below = self._empty  # the other rows since then
        self._groups = deque([self._empty], maxlen=100)  # the data between summaries, latest first
        self._mismatch_counts = Counter[str]()  # by label pattern

    def add_rows(self, rows: Group) -> None:
        """Add `rows` that are not candidates."""
        self._below = merge_groups(self._below, rows)

    def is_category(self, label: str) -> bool:
        """Return whether `label` has been on too many data rows to make a row a candidate."""
        return self._mismatch_counts[_get_label_pattern(label)] > MAX_LABEL_MISMATCHES

    def add_candidate(self, candidate: Candidate | None) -> None:
        """Score the previous candidate, and add `candidate`. None marks the end of the file."""
        data = self._below
        if self._pending and not self._score_candidate(self._pending):
            data = merge_groups(data, [aggregate_values([v]) for v in self._pending.values])
        self._groups[0] = merge_groups(self._groups[0], data)
        self.data = merge_groups(self.data, data)
        if count_rows(self._below):
            self.footer, self.body = [], self.data
        self._pending, self._below = candidate, self._empty

    def classify_candidates(self) -> tuple[set[int], set[int]]:
        """Return the verified and the ambiguous lines, given all the rows that share each label."""
        edges = {*self.top, *self.footer}
        for candidate in edges:
            candidate.score = candidate.edge_score
        has_verified = any(c.score == VERIFIED for rows in self.by_label.values() for c in rows)
        threshold = LIKELY if has_verified else VERIFIED
        # Subtotals that sum nothing are ambiguous, unless a verified total counts them as data.
        subtotals = {
            label for label in self.by_label if label.lower().rstrip(":").endswith("total")
        }
        if len(subtotals) < 2 or any(candidate.score == VERIFIED for candidate in edges):
            subtotals = {label for label in subtotals if label.lower().startswith(("sub", "grand"))}
        verified, ambiguous = set(), set()
        for label, rows in self.by_label.items():
            is_category = 2 * sum(row.score > NO_EVIDENCE for row in rows) < len(rows)
            if _is_sorted_level(rows, is_category):
                continue
            is_name = classify_label(label) is SHORT_WORDS and len(edges) == 1
            is_distinctive = bool(label) and len(rows) == 1 and not is_name
            for row in rows:
                has_evidence = row.score or (is_distinctive and row.key_count is None)
                if row.score >= threshold and (row in edges or not is_category):
                    verified.add(row.line)
                elif not is_category or label in subtotals or (row in edges and has_evidence):
                    ambiguous.add(row.line)
        return verified, ambiguous | (self._find_statistics_blocks() - verified)

    def find_plain_totals(self) -> list[Candidate]:
        """Return the rows that add up or are on top, and whose label names no group."""
        return [
            row
            for label, rows in self.by_label.items()
            if _get_label_pattern(label.lower().removeprefix("grand")) in TOTAL_WORDS - {"subtotal"}
            for row in rows
            if row.score or row in self.top
        ]

    def _score_candidate(self, candidate: Candidate) -> bool:
        """Compare it with the group above, all rows above, and the group below; False if data."""
        is_total = candidate.may_be_total
        is_top = is_total and bool(candidate.label) and not (self.top or count_rows(self.data))
        groups = [self._groups[0], self.data, *([self._below] if is_total else [])]
        score = max(_score_row(candidate, group) for group in groups)
        if not score and is_total:  # it may be the total of several subtotals
            score = max(_score_row(candidate, g) for g in accumulate(self._groups, merge_groups))
        elif not score and self.footer and self.footer[-1].score:  # as SD follows Mean
            score = NO_EVIDENCE if self.footer[-1].label == candidate.label else AMBIGUOUS
        candidate.score = score
        if is_top or not count_rows(self._below):
            candidate.edge_score = max(
                score, *(_score_row(candidate, g, is_edge=True) for g in groups)
            )
            if candidate.edge_score == VERIFIED and is_total:
                self.footer.clear()  # this total counts those rows as data
        self.by_label[candidate.label].append(candidate)
        (self.top if is_top else self.footer).append(candidate)
        if not score and not is_top:
            self._mismatch_counts[_get_label_pattern(candidate.label)] += 1
        elif count_rows(self._groups[0]):
            self._groups.appendleft(self._empty)
        return bool(score) or is_top

    def _find_statistics_blocks(self) -> set[int]:
        """Return each run of up to six lines that has three different statistics as labels."""
        lines = sorted(
            rows[0].line
            for label, rows in self.by_label.items()
            if len(rows) == 1 and classify_label(label) in (STATISTIC_WORDS, SHORT_WORDS)
        )
        spans = zip(lines, lines[2:], strict=False)
        return {n for first, last in spans if last - first <= 5 for n in range(first, last + 1)}


def classify_label(label: str) -> frozenset[str] | None:
    """Return the set of summary words to which the label belongs, if any."""
    words = _get_label_pattern(label).split()
    if TOTAL_WORDS.intersection(words) or words[:1] in (["all"], ["overall"]):
        return TOTAL_WORDS
    if STATISTIC_WORDS.intersection(words[:1] + words[-1:]) and len(words) < 4:
        return STATISTIC_WORDS
    return SHORT_WORDS if len(words) == 1 and words[0] in SHORT_WORDS else None


@lru_cache(maxsize=4096)
def _get_label_pattern(label: str) -> str:
    """Return the label's summary words, with * for each other word.

    >>> _get_label_pattern("North-East Total:"), _get_label_pattern("Std. dev")
    ('* * total', 'std *')
    """
    text = label.lower().replace(".", "").replace("-", " ").replace("_", " ")
    words = [word.strip(":*()[],'") for word in text.split()]
    return " ".join(word if word in SUMMARY_WORDS else "*" for word in words)


def _is_sorted_level(rows: list[Candidate], is_category: bool) -> bool:
    """Return whether the `rows` of one label are a level, such as N among Y and N.

    A statistic seldom follows itself, as a level does in a sorted column.
    """
    is_repeated = any(upper.line + 1 == lower.line for upper, lower in pairwise(rows))
    is_short = classify_label(rows[0].label) is SHORT_WORDS
    return is_repeated and not rows[0].may_be_total and (is_category or is_short)


def _score_row(candidate: Candidate, group: Group, is_edge: bool = False) -> int:
    """Return the evidence that the candidate is the sum or the mean of the group."""
    columns = list(zip(candidate.values, group, strict=True))[candidate.key_count :]
    pairs = [(value, rows) for value, rows in columns if rows.size and math.isfinite(value)]
    row_count = count_rows(group)
    if not pairs or (not candidate.label and (len(pairs) < 2 or row_count + len(pairs) < 4)):
        return NO_EVIDENCE
    is_edge = is_edge and row_count > 2
    score = _score_sum(pairs, row_count, is_edge) if candidate.may_be_total else NO_EVIDENCE
    if candidate.key_count is not None:  # the word may be only a note, so the sum must be clear
        return score if score >= LIKELY and row_count > 1 else NO_EVIDENCE
    pattern = _get_label_pattern(candidate.label)
    if pattern in SHORT_WORDS:
        is_match = all(v == {"min": r.low, "max": r.high, "n": r.size}[pattern] for v, r in pairs)
        return AMBIGUOUS if is_match and row_count > 2 else NO_EVIDENCE
    if not score and (candidate.may_be_total or MEAN_WORDS.intersection(pattern.split())):
        score = _score_mean(pairs, is_edge, pattern)
    return score if candidate.label else min(score, AMBIGUOUS)


def _score_sum(pairs: Pairs, row_count: int, is_edge: bool) -> int:
    loose_count, tight_count, exact_count = (
        sum(rows.has_sum(value, tolerance) for value, rows in pairs)
        for tolerance in (LOOSE_TOLERANCE, TIGHT_TOLERANCE, FLOAT_TOLERANCE)
    )
    # A total row may also hold rates or means, which lie within the range of their rows.
    outside = [(value, rows) for value, rows in pairs if not rows.low <= value <= rows.high]
    if row_count == 1:
        return LIKELY if exact_count and not outside else NO_EVIDENCE
    is_consistent = all(rows.has_sum(value, LOOSE_TOLERANCE) for value, rows in outside)
    is_majority = 2 * loose_count >= max(len(pairs), 4) or loose_count == len(pairs)
    if not (is_majority or (is_consistent and (outside or loose_count > 1))):
        return NO_EVIDENCE
    if exact_count > 1 or (tight_count and is_edge):
        return VERIFIED
    return LIKELY if tight_count == len(pairs) else AMBIGUOUS


def _score_mean(pairs: Pairs, is_edge: bool, pattern: str) -> int:
    """Many rows are near the mean of one column, so there a longer label needs a close match."""
    if not (varying_count := sum(rows.low < rows.high for _, rows in pairs)):
        return NO_EVIDENCE
    error = max(abs(v - r.total / r.size) / (r.high - r.low or FLOAT_TOLERANCE) for v, r in pairs)
    if varying_count == 1 and pattern not in SUMMARY_WORDS:
        return AMBIGUOUS if pattern and error < 0.005 else NO_EVIDENCE
    if is_edge and error < 0.005 and len(pairs) > 1 and any(value % 1 for value, _ in pairs):
        return VERIFIED
    return AMBIGUOUS if error < 0.03 else NO_EVIDENCE


def merge_groups(upper: Group, lower: Group) -> Group:
    """Return the aggregates of the rows of both groups."""
    return list(map(Aggregate.merge_with, upper, lower, strict=True))


def count_rows(group: Group) -> int:
    """Return the number of values in the fullest column of `group`."""
    return max((column.size for column in group), default=0)
