"""Stage 1: classify a cell by its digit pattern.

The *digit pattern* of a cell is its text with every digit replaced by 0. A column has few:

    12.50, 99.95, 7.25, NA    have the patterns    00.00, 0.00, NA

So a regular expression runs once per distinct pattern, and not once per cell.
"""

__lazy_modules__ = [f"{__package__}.dates"]

import re
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Final, Literal, NamedTuple

from ..columns.typed import ColumnType
from ..limits import MAX_CELL_LENGTH
from .dates import match_date

type CellType = ColumnType | Literal["empty"]

NUMBER, DATE, TEXT = ColumnType.NUMBER, ColumnType.DATE, ColumnType.TEXT
BOOLEAN = ColumnType.BOOLEAN  # only of a column: a cell such as "true" may be a name
EMPTY: Final = "empty"
VALUE_TYPES = (NUMBER, DATE)

NUL = "\0"  # joins the cells of a block, so no cell may contain it
DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
MAX_CACHED_PATTERNS = 100  # in a block; free text has as many patterns as cells

# Patterns that are missing values in any column. The last three lines are spreadsheet errors.
MISSING_MARKERS = {
    "", "?", "na", "n/a", "<na>", "nan", "null", "nat", "\\n",
    "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "#spill!", "#calc!",
    "#error!", "#nv", "#wert!",
    "err:000",
}  # fmt: skip
# These could name a category, so they are not missing values in a text column.
NUMERIC_MISSING_MARKERS = {"none", "missing", "n.a.", "#na", "-nan"}
FILLER_CHARACTERS = "-–—.*?_…:# "

UNIT = r"%|[A-Z]{0,2}[$¢-¥֏؋৳฿៛₠-⃀﷼＄￠￡￥￦]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|kr|zł|Kč"
NUMBER_PARTS = r"([^0.,]*)([0.,](?:[0., ]*[0.,])?)([eE][-+]?0+)?([^0]*)"
# With a decimal point: 1234.5, 1,234.5, 1 234.5, or India's 1,23,456.5
GROUPED_MANTISSA = r"(0*|0{1,3}(,000)+|0{1,3}( 000)+|00?(,00)+,000)(\.0*)?"
NORMALIZE_PUNCTUATION = str.maketrans("−–—‐‑\xa0\u202f\u2009'’", "-----     ")
SWAP_SEPARATORS = str.maketrans(".,", ",.")


def classify_cell(cell: str) -> CellType:
    """Return the type of `cell`, which is EMPTY for a missing value.

    >>> print(*map(classify_cell, ["$1,200", "14 Mar 2024", "about 3", " N/A ", "***"]))
    number date text empty empty
    """
    return classify_pattern(cell.translate(DIGITS_TO_ZERO))


def is_value(cell: str) -> bool:
    """Return whether `cell` is a number or a date."""
    return classify_cell(cell) in VALUE_TYPES


@lru_cache(maxsize=4096)
def classify_pattern(pattern: str) -> CellType:
    """Return the type of the cells that have the digit pattern `pattern`."""
    word = pattern.strip().lower()
    if word in MISSING_MARKERS or word in NUMERIC_MISSING_MARKERS:
        return EMPTY
    if not word.strip(FILLER_CHARACTERS):
        return EMPTY
    if match_number(pattern):
        return NUMBER
    return DATE if "00" in pattern and match_date(pattern) else TEXT


class NumberPattern(NamedTuple):
    """The parts of a number's digit pattern, before its decimal separator is known."""

    sign: int
    mantissa: str
    exponent: str
    unit: str
    separators: str  # the decimal separators with which the mantissa is valid

    @property
    def required_separator(self) -> str:
        """The only valid decimal separator, or "". A final one may mark an ordinal, as in 1."""
        return self.separators if len(self.separators) == 1 and self.mantissa[-1] == "0" else ""

    @property
    def ambiguous_separator(self) -> str:
        """The comma of 1,200 or the point of 1.200, which may separate thousands; or else ""."""
        return self.mantissa.strip("0 ") if len(self.separators) == 2 else ""

    def count_decimals(self, separator: str) -> int:
        """Return the number of digits after `separator` or, if that is invalid, the other one."""
        separator = separator if separator in self.separators else self.separators
        return len(self.mantissa.partition(separator)[2])


@lru_cache(maxsize=4096)
def match_number(pattern: str) -> NumberPattern | None:
    """Return the parts of the digit pattern `pattern`, or None if it is not a number.

    >>> match_number("($0,000.00)")
    NumberPattern(sign=-1, mantissa='0,000.00', exponent='', unit='$', separators='.')
    """
    text = pattern.strip().translate(NORMALIZE_PUNCTUATION)
    if "0" not in text:  # in accounting format, "$ -" is zero
        is_zero = text.count("-") == 1 and re.fullmatch(UNIT, text.strip("- "))
        return NumberPattern(0, "0", "", text.strip("- "), ".,") if is_zero else None
    if len(text) > MAX_CELL_LENGTH or not (match := re.fullmatch(NUMBER_PARTS, text)):
        return None
    prefix, mantissa, exponent, suffix = match.groups("")
    signs = "".join(character for character in f"{prefix}0{suffix}" if character in "-+()0")
    unit = "".join(character for character in prefix + suffix if character not in "-+() ")
    if signs not in ("0", "+0", "-0", "0-", "(0)") or (unit and not re.fullmatch(UNIT, unit)):
        return None
    grammar = r"0*\.?0*" if exponent else GROUPED_MANTISSA
    spellings = {".": mantissa, ",": mantissa.translate(SWAP_SEPARATORS)}
    separators = "".join(key for key in spellings if re.fullmatch(grammar, spellings[key]))
    if not separators or "0" not in mantissa:
        return None
    is_positive = signs in ("0", "+0") or (signs == "0-" and mantissa[-1] in ".,")  # 100,- is 100
    return NumberPattern(1 if is_positive else -1, mantissa, exponent, unit, separators)


class Cell(NamedTuple):
    """A cell that a message quotes. `line` is 0 if it is not from a file."""

    text: str
    line: int
    row_index: int  # in its block

    def format_with_location(self, name: str) -> str:
        """Return the location and the text of the cell, in the column `name`."""
        location = f"on line {self.line}" if self.line else f"at index {self.row_index}"
        return f"{name} {location} is {self.text.strip()!r:.60}"

    def __str__(self) -> str:
        return f"{self.text.strip()!r:.60}" + (f" on line {self.line}" if self.line else "")


class CellBlock:
    """Consecutive cells of one column in one string, which takes a fifth of a list's memory."""

    def __init__(self, cells: Sequence[str], lines: Sequence[int] = ()):
        self.text = NUL.join(cells)
        self.original_text = self.text  # before any cell was cleared
        self.size = len(cells)
        self.lines = lines
        self.parse_cache: dict[str, Any] = {}  # see numbers.parse_numbers
        self._patterns: set[str] = set()

    def get_cells(self) -> list[str]:
        return self.text.split(NUL) if self.size else []

    def get_cell_patterns(self) -> Sequence[str]:
        """Return the digit pattern of each cell."""
        return _split_patterns(self.text) if self.size else []

    def get_patterns(self) -> set[str]:
        """Return the distinct digit patterns."""
        patterns = self._patterns or set(self.get_cell_patterns())
        if len(patterns) <= MAX_CACHED_PATTERNS:
            self._patterns = patterns
        return patterns

    def find_indices(self, predicate: Callable[[str], object]) -> list[int]:
        """Return the indices of the cells whose digit patterns satisfy `predicate`."""
        matches = set(filter(predicate, self.get_patterns()))
        patterns = self.get_cell_patterns() if matches else []
        return [index for index, pattern in enumerate(patterns) if pattern in matches]

    def locate_cells(self, indices: Sequence[int]) -> list[Cell]:
        """Return the cells at `indices`, with their line numbers."""
        cells = self.text.split(NUL, max(indices) + 1) if indices else []
        return [Cell(cells[i], self.lines[i] if self.lines else 0, i) for i in indices]

    def clear_cells(self, indices: Sequence[int]) -> CellBlock:
        """Return a block in which the cells at `indices` are empty."""
        if not indices:
            return self
        cells = self.get_cells()
        for index in indices:
            cells[index] = ""
        block = CellBlock(cells, self.lines)
        block.original_text = self.original_text
        return block

    def take(self, indices: Sequence[int], lines: Sequence[int]) -> CellBlock:
        """Return a block of the cells at `indices`, whose line numbers are `lines`."""
        block = CellBlock(list(map(self.get_cells().__getitem__, indices)), lines)
        if self.original_text is not self.text:
            block.original_text = NUL.join(map(self.original_text.split(NUL).__getitem__, indices))
        return block


def find_all_indices(blocks: list[CellBlock], predicate: Callable[[str], object]) -> Sequence[int]:
    """Return the indices, through all `blocks`, of the cells whose patterns satisfy `predicate`."""
    indices, offset = array("q"), 0
    for block in blocks:
        indices.extend([offset + index for index in block.find_indices(predicate)])
        offset += block.size
    return indices or ()


@lru_cache(maxsize=2)  # several stages ask in turn, but a list is too large to keep in the block
def _split_patterns(text: str) -> Sequence[str]:
    return text.translate(DIGITS_TO_ZERO).split(NUL)
