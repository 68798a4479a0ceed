"""Profile a file that is not kept in memory, from the few rows that are evidence."""

from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property

from .cells import NUL, CellBlock, CellType
from .options import ReadOptions
from .profiles import ColumnProfile, is_missing_value

MAX_GROUP_COUNT = 256  # the rows with any further combination of missing columns count as complete
MIN_NEW_ROW_COUNT = 1000  # that a group collects before it is reduced to its evidence

type GroupKey = tuple[tuple[int, str], ...]  # each missing cell's column and digit pattern
type StoredRow = tuple[int, str]  # the line number, and the cells joined by NUL


class FileProfile:
    """The evidence in a file with `options` and a provisional decimal `separator`.

    A row that drop_missing excludes must not decide a format, but the columns that it will
    require are not known yet. So the rows are grouped by the columns in which they lack a value.
    """

    def __init__(self, options: ReadOptions, separator: str):
        self._options, self._separator = options, separator
        self._groups: dict[GroupKey, list[StoredRow]] = {(): []}
        self._reduced_sizes = Counter[GroupKey]()  # by group, its size after the last reduction
        # By group and column, the types of the cells that were discarded as no evidence.
        self._discarded_counts = defaultdict[tuple[GroupKey, int], Counter[CellType]](Counter)
        self._profiles: dict[tuple[int, frozenset[int]], ColumnProfile] = {}

    def add_blocks(self, blocks: list[CellBlock]) -> None:
        """Add the evidence in `blocks`, which hold the same rows of each column."""
        keys: list[GroupKey] = [()] * blocks[0].size
        for column, block in enumerate(blocks):
            if indices := block.find_indices(is_missing_value):
                patterns = block.get_cell_patterns()
                for index in indices:
                    keys[index] += ((column, patterns[index]),)
        if len(keys) >= MIN_NEW_ROW_COUNT and not any(keys):  # reduce them while they are columns
            self._groups[()] += _join_rows(self._select_evidence(blocks, ()))
        else:
            for key, row in zip(keys, _join_rows(blocks), strict=True):
                has_room = key in self._groups or len(self._groups) < MAX_GROUP_COUNT
                self._groups.setdefault(key if has_room else (), []).append(row)
        for key, rows in self._groups.items():
            if len(rows) >= 2 * self._reduced_sizes[key] + MIN_NEW_ROW_COUNT:
                rows[:] = _join_rows(self._select_evidence(_split_rows(rows), key))
                self._reduced_sizes[key] = len(rows)

    def get_profile(
        self, name: str, column: int, required: dict[int, ColumnProfile]
    ) -> ColumnProfile:
        """Return the profile of `column`, called `name`, in the rows that have all `required`.

        Only the profile of a required column shows whether a cell such as NA is missing in it.
        """
        if (cache_key := (column, frozenset(required))) not in self._profiles:
            keys = [
                key
                for key in self._groups
                if not any(i in required and required[i].is_missing(pattern) for i, pattern in key)
            ]
            lines = {line for key in keys for line, _ in self._groups[key]}
            profile = self._build_profile(_take_lines(self._all_evidence[column], lines), name)
            for key in keys:
                profile.type_counts += self._discarded_counts[key, column]
            self._profiles[cache_key] = profile
        return self._profiles[cache_key]

    @cached_property
    def _all_evidence(self) -> list[CellBlock]:
        """The rows of every group, once the whole file has been added."""
        return _split_rows([row for rows in self._groups.values() for row in rows])

    def _select_evidence(self, blocks: list[CellBlock], key: GroupKey) -> list[CellBlock]:
        """Return the rows that are evidence in any column, and count the others in group `key`."""
        profiles = [self._build_profile(block) for block in blocks]
        lines = set().union(*(profile.find_evidence_lines() for profile in profiles))
        evidence = [_take_lines(block, lines) for block in blocks]
        for column, profile in enumerate(profiles):
            kept_counts = self._build_profile(evidence[column]).type_counts
            self._discarded_counts[key, column] += profile.type_counts - kept_counts
        return evidence

    def _build_profile(self, block: CellBlock, name: str = "") -> ColumnProfile:
        return ColumnProfile(name, [block], self._options, self._separator)


def _take_lines(block: CellBlock, lines: set[int]) -> CellBlock:
    ordered = sorted(lines)
    return block.take([bisect_left(block.lines, line) for line in ordered], ordered)


def _join_rows(blocks: list[CellBlock]) -> list[StoredRow]:
    rows = zip(*(block.get_cells() for block in blocks), strict=True)
    return list(zip(blocks[0].lines, map(NUL.join, rows), strict=True))


def _split_rows(rows: list[StoredRow]) -> list[CellBlock]:
    lines, texts = zip(*sorted(rows), strict=True)
    return [CellBlock(c, lines) for c in zip(*(text.split(NUL) for text in texts), strict=True)]
