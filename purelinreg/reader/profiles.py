"""Stage 4, first step: find the cells that are the evidence for a column's format.

Alone, 1,200 and 01/02/2024 each have two meanings, and the cell that decides may be the last in
the file. Each kind of evidence is searched for when a format first depends on it.
"""

__lazy_modules__ = [f"{__package__}.dates", f"{__package__}.quantities"]

import re
from collections import Counter
from functools import cached_property

from ..columns.names import normalize_text
from ..errors import DataError
from .cells import (
    BOOLEAN,
    DATE,
    DIGITS_TO_ZERO,
    EMPTY,
    MISSING_MARKERS,
    NUL,
    NUMBER,
    TEXT,
    VALUE_TYPES,
    Cell,
    CellBlock,
    CellType,
    NumberPattern,
    classify_cell,
    classify_pattern,
    match_number,
)
from .dates import match_date, parse_formatted_date, split_time
from .numbers import aggregate_values, parse_numbers
from .options import STRINGS, ReadOptions, Suggestion
from .quantities import explain_quantities

DATE_SAMPLE_SIZE = 20  # the cells that are tried against the option date_format
MAX_DISTINCT_CELLS = 1000  # that validate a text column; a model has fewer levels
MAX_DISTINCT_VALUES = 50  # kept from rows without text, in case most other rows have text

# How a code for a missing value is written: -99, -999.9, 9999, or -9.99e+02 from NumPy.
SENTINEL = r"(-99|999)9{0,6}([.,]9*0*)?|-?9\.99+0*[eE]\+0*[2-9]"
# The formats of dates that are also valid numbers, by digit pattern.
NUMERIC_DATE_FORMATS = {
    "00000000": ("%Y%m%d", "%d%m%Y", "%m%d%Y"),
    "000000": ("%Y%m",),
    "00.0000": ("%m.%Y",),
    "0000.00": ("%Y.%m",),
}
DATE_FIELDS = {"%Y": r"(?:19|20)\d\d", "%m": r"(?:0[1-9]|1[0-2])", "%d": r"(?:0[1-9]|[12]\d|3[01])"}


class ColumnProfile:
    """The evidence in the `blocks` of the column `name`. A dict maps a finding to its first cell.

    `separator` is the provisional decimal separator, which only the search for sentinels uses.
    """

    def __init__(self, name: str, blocks: list[CellBlock], options: ReadOptions, separator: str):
        self.name, self.blocks, self.options, self._separator = name, blocks, options, separator
        self.type_counts = Counter[CellType]()
        self.patterns: dict[str, Cell] = {}  # the digit patterns of numbers and dates
        for block in blocks:
            types = {p: _classify_with_booleans(p) for p in block.get_patterns()}
            if len(set(types.values())) == 1:
                self.type_counts[types[min(types)]] += block.size
            else:
                self.type_counts.update(map(types.__getitem__, block.get_cell_patterns()))
            if new := {p for p in types.keys() - self.patterns.keys() if types[p] in VALUE_TYPES}:
                for cell in block.locate_cells(sorted(map(block.get_cell_patterns().index, new))):
                    self.patterns[cell.text.translate(DIGITS_TO_ZERO)] = cell

    def find_evidence_lines(self) -> set[int]:
        """Return the lines of every finding. Those rows alone have the same findings."""
        cells = [*self.patterns.values(), *self.separators.values(), *self.days.values()]
        cells += self.find_distinct_cells(
            MAX_DISTINCT_CELLS if self.type_counts[TEXT] else MAX_DISTINCT_VALUES
        )
        if self.numbers:
            cells += [*self.sentinels.values(), *self.find_extremes().values()]
            cells += filter(None, [self.find_trailing_zero(), *self.find_non_dates().values()])
        return {cell.line for cell in cells}

    @cached_property
    def cell_type(self) -> CellType:
        """The most frequent type. Numbers win a tie, so that a stray word is reported."""
        if self.options.date_format:
            cells = [cell.text.strip() for cell in self.find_distinct_cells(DATE_SAMPLE_SIZE)]
            cells = [cell for cell in cells if classify_cell(cell) != EMPTY]
            if 2 * sum(_has_date_format(c, self.options.date_format) for c in cells) > len(cells):
                return DATE
        counts = self.type_counts
        if counts.keys() <= {BOOLEAN, EMPTY}:
            return BOOLEAN if counts[BOOLEAN] else EMPTY
        totals = {NUMBER: counts[NUMBER], DATE: counts[DATE], TEXT: counts[TEXT] + counts[BOOLEAN]}
        return max(totals, key=totals.__getitem__)

    def is_missing(self, pattern: str) -> bool:
        """Return whether the digit pattern `pattern` is a missing value in this column."""
        predicate = self.is_missing_label if self.cell_type == TEXT else is_missing_value
        return predicate(pattern)

    def build_cell_error(self, cell: Cell, problem: str, *suggestions: Suggestion) -> DataError:
        """Return the error for an invalid `cell`, with its `problem` and any more `suggestions`."""
        options, text, usual = self.options, cell.text.strip(), list[Suggestion]()
        if cell.line and self.type_counts.total() > 1:
            usual.append(("skip", options.skip.include_lines([cell.line]), "to exclude its row"))
        if cell.line and classify_cell(text) == TEXT and len(text) < 20:
            usual.append(("missing", [text, *options.missing], "if it is a missing value"))
        message = f"{cell.format_with_location(self.name)}, which {problem}"
        return options.build_error(message, "correct the cell", *usual, *suggestions)

    def validate_not_quantity(self, cell: Cell) -> None:
        """Raise DataError if `cell` is a value such as 10.8k, whose row no option should drop."""
        location = f"{self.name} on line {cell.line}" if cell.line else self.name
        if explanation := explain_quantities(location, [cell.text]):
            raise DataError(explanation)

    # Text

    def find_distinct_cells(self, max_count: int) -> list[Cell]:
        """Return the first cell with each text, for the first `max_count` texts."""
        cells: dict[str, Cell] = {}
        for block in self.blocks:
            for index, text in enumerate(block.get_cells()):
                if text not in cells:
                    cells[text] = Cell(text, block.lines[index] if block.lines else 0, index)
                    if len(cells) == max_count:
                        return list(cells.values())
        return list(cells.values())

    @cached_property
    def levels(self) -> dict[str, Cell]:
        """The first levels of a text column."""
        levels: dict[str, Cell] = {}
        for cell in self.find_distinct_cells(MAX_DISTINCT_CELLS):
            if not _is_missing_marker(cell.text.translate(DIGITS_TO_ZERO)):
                levels.setdefault(normalize_text(cell.text), cell)
        return levels

    def is_missing_label(self, pattern: str) -> bool:
        """NA is a missing value, except among codes such as EU, or among Python strings."""
        if pattern.strip() == "NA":
            return self.options.origin != STRINGS and any(map(_is_word, self.levels))
        return _is_missing_marker(pattern)

    # Numbers

    @cached_property
    def numbers(self) -> dict[NumberPattern, Cell]:
        """Each pattern of a number, with a cell that has it."""
        return {n: cell for pattern, cell in self.patterns.items() if (n := match_number(pattern))}

    @cached_property
    def separators(self) -> dict[str, Cell]:
        """The decimal separators that some cell requires."""
        separators = {n.required_separator: cell for n, cell in reversed(self.numbers.items())}
        separators.pop("", None)
        for separator in {n.ambiguous_separator for n in self.numbers} - {"", *separators}:
            # 0,125 has a decimal comma, because no number with thousands starts with 0.
            if cell := self._find_match(rf"0[{separator}](?<![\d.,]0.)\d"):
                separators[separator] = cell
        return separators

    def find_trailing_zero(self) -> Cell | None:
        """Return a cell such as 1.250."""
        is_possible = any(number.ambiguous_separator for number in self.numbers)
        return self._find_match(r"\.\d\d0") if is_possible else None

    def find_non_dates(self) -> dict[str, Cell | None]:
        """Return the date formats that have the numbers' only pattern, each with any exception."""
        patterns = {pattern.strip() for pattern in self.patterns}
        formats = NUMERIC_DATE_FORMATS.get(min(patterns), ()) if len(patterns) == 1 else ()
        regexes = {f: re.sub("%.", lambda code: DATE_FIELDS[code[0]], f) for f in formats}
        return {f: self._find_match(rf"(?<![\d.])(?!{regexes[f]})[\d.]{{6}}") for f in formats}

    @cached_property
    def sentinels(self) -> dict[float, Cell]:
        """The values such as -999, unless they lie between two ordinary values."""
        sentinels: dict[float, Cell] = {}
        for block in self.blocks:
            numbers = parse_numbers(block, self._separator)
            bounds = numbers.aggregate.low, numbers.aggregate.high
            if any(f"{bound:.15g}".startswith(("-99", "999")) for bound in bounds):
                values = numbers.to_floats()
                indices = [
                    i for i, c in enumerate(block.get_cells()) if re.fullmatch(SENTINEL, c.strip())
                ]
                for cell in block.locate_cells(indices):
                    sentinels.setdefault(values[cell.row_index], cell)
        return sentinels

    def find_extremes(self) -> dict[float, Cell]:
        """Return the lowest and the highest value of each block, apart from sentinels."""
        extremes: dict[float, Cell] = {}
        for block in self.blocks:
            numbers = parse_numbers(block, self._separator)
            if numbers.aggregate.size:
                values, ordinary = numbers.to_floats(), numbers.aggregate
                if self.sentinels:
                    ordinary = aggregate_values(set(values).difference(self.sentinels))
                bounds = [ordinary.low, ordinary.high] if ordinary.size else []
                cells = block.locate_cells(list(map(values.index, bounds)))
                extremes.update(zip(bounds, cells, strict=True))
        return extremes

    # Dates

    @cached_property
    def days(self) -> dict[str, Cell]:
        """The distinct dates whose form is ambiguous, without their times."""
        days: dict[str, Cell] = {}
        for block in self.blocks if self.type_counts[DATE] else []:
            for cell in block.locate_cells(block.find_indices(_is_ambiguous_date)):
                days.setdefault(split_time(cell.text)[0], cell)
        return days

    @cached_property
    def day_orders(self) -> dict[bool, Cell]:
        """Each value of day_first that a field above 12 requires."""
        return {
            name == "first": cell
            for text, cell in reversed(self.days.items())
            for name, field in match_date(text).items()
            if name in ("first", "middle") and int(field) > 12
        }

    def _find_match(self, regex: str) -> Cell | None:
        """Return the first cell that contains a match."""
        for block in self.blocks:
            if match := re.search(regex, block.text):
                return block.locate_cells([block.text.count(NUL, 0, match.end())])[0]
        return None


def is_missing_value(pattern: str) -> bool:
    """Return whether the digit pattern `pattern` is a missing value among numbers or dates."""
    return classify_pattern(pattern) == EMPTY


def _classify_with_booleans(pattern: str) -> CellType:
    return BOOLEAN if pattern.strip().lower() in ("true", "false") else classify_pattern(pattern)


def _is_missing_marker(pattern: str) -> bool:
    """Na is sodium, and Nan is a name."""
    word = pattern.strip()
    return word.lower() in MISSING_MARKERS and not (word.isalpha() and word.istitle())


def _is_word(level: str) -> bool:
    return level.lower() not in MISSING_MARKERS and not (level.isupper() and 2 <= len(level) <= 5)


def _has_date_format(cell: str, date_format: str) -> bool:
    """A number must round-trip, because strptime accepts 52011 in the format %Y%m%d."""
    if not (timestamp := parse_formatted_date(cell, date_format)):
        return False
    return classify_cell(cell) != NUMBER or timestamp.strftime(date_format) == cell


def _is_ambiguous_date(pattern: str) -> bool:
    fields, may_be_fiscal_year = match_date(pattern), pattern.strip() in ("0000-00", "0000/00")
    return "first" in fields or fields.get("year") == "00" or may_be_fiscal_year
