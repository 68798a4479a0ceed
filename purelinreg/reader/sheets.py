"""The facts of a workbook's sheet that its conversion to CSV text would lose.

A stored number or date has no locale, unlike the text cells around it. A row or a column may be
hidden, a formula may lack its result, and 0.13 may be displayed as 13%.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from ..columns.typed import CategoricalColumn, Column, ColumnMetadata
from ..errors import DataError, RegressionError
from ..render.text import format_lines, format_list
from .body import Batch
from .cells import DATE, EMPTY, NUMBER, CellBlock, CellType, find_all_indices, is_value
from .dates import match_date
from .number_columns import NO_DELIMITER, choose_separator, parse_number_column
from .options import ReadOptions
from .profiles import ColumnProfile
from .raw_table import ColumnSet, RawTable, cache_results
from .rows import Layout

type LinesByColumn = defaultdict[int, set[int]]


class Sheet:
    """The sheet `title`, of a workbook in which the sheets `other_titles` have data too."""

    def __init__(self, title: str, other_titles: list[str], options: ReadOptions):
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.text_lines: LinesByColumn = defaultdict(set)
        self.percent_lines: LinesByColumn = defaultdict(set)
        self.uncalculated_lines: LinesByColumn = defaultdict(set)
        self.has_stored_fractions = False
        self.is_one_of_several = bool(other_titles)
        self.description = f"Read the sheet {title!r}."
        if other_titles:
            others = format_list(list(map(repr, other_titles)))
            self.description = f"Read the sheet {title!r}, and not {others}."
        if other_titles and options.has_file_options and options.sheet is None:
            option = options.format_option("sheet", other_titles[0])
            self.description += f" To select another, pass its name: {option}."

    @contextmanager
    def annotate_errors(self) -> Iterator[None]:
        """Add the name of this sheet to an error, since the table may be on another."""
        try:
            yield
        except RegressionError as error:
            if self.description in str(error):
                raise
            raise type(error)(f"{error} {self.description}") from None


class SheetTable(RawTable):
    """A RawTable that follows the facts of its `sheet`."""

    def __init__(self, layout: Layout, batches: list[Batch], options: ReadOptions, sheet: Sheet):
        super().__init__(layout._replace(has_byte_order_mark=True), batches, options)
        self._sheet = sheet
        for index in layout.scope.used:
            if layout.header and layout.header.line in sheet.uncalculated_lines[index]:
                raise self._build_formula_error("The header", [layout.header.line])

    def annotate_errors(self) -> AbstractContextManager[None]:
        return self._sheet.annotate_errors()

    def get_notes(self) -> list[str]:
        sheet, options = self._sheet, self._options
        notes = [sheet.description] if sheet.is_one_of_several and options.sheet is None else []
        hidden = [n for i, n in enumerate(self.header_names) if n and i in sheet.hidden_columns]
        if hidden and not options.columns:
            notes.append(f"Hidden, and so read only if named: {format_list(hidden)}.")
        return notes + super().get_notes()

    def get_type(self, index: int) -> CellType:
        # Formulas without results must raise, and not leave the default to another column.
        cell_type = super().get_type(index)
        return NUMBER if cell_type == EMPTY and self._find_uncalculated_lines(index) else cell_type

    def get_labels(self, index: int) -> CategoricalColumn:
        self._validate_calculated(index)
        return super().get_labels(index)

    def find_missing_indices(self, index: int) -> Sequence[int]:
        self._validate_calculated(index)
        return super().find_missing_indices(index)

    def _get_written_separator(self) -> str:
        return "." if self._sheet.has_stored_fractions else super()._get_written_separator()

    def _parse_blocks(
        self, index: int, required: ColumnSet, metadata: ColumnMetadata, separators: set[str]
    ) -> Column:
        self._validate_calculated(index)
        profile, text = self._get_profile(index, required), self._get_text_profile(index, required)
        if profile.cell_type == DATE and text.type_counts[DATE] < profile.type_counts[DATE]:
            _validate_no_swapped_dates(profile, text, self._sheet.text_lines[index])
        if profile.cell_type != NUMBER:
            return super()._parse_blocks(index, required, metadata, separators)
        is_mixed = text.type_counts[NUMBER] < profile.type_counts[NUMBER]
        separator = choose_separator(text, separators, NO_DELIMITER if is_mixed else ",")
        blocks = profile.blocks
        if separator == ",":
            blocks = [_write_decimal_commas(b, self._sheet.text_lines[index]) for b in blocks]
        metadata = metadata._replace(
            missing_indices=find_all_indices(blocks, profile.is_missing),
            displayed_units=self._find_displayed_units(index, blocks),
        )
        return parse_number_column(blocks, profile, metadata, separator)

    def _build_profile(self, index: int, blocks: list[CellBlock]) -> ColumnProfile:
        profile = super()._build_profile(index, blocks)
        if profile.type_counts[DATE] and self._sheet.text_lines[index].isdisjoint(self.lines):
            profile.options = self._options._replace(date_format=None)  # it describes text
        return profile

    @cache_results
    def _get_text_profile(self, index: int, required: ColumnSet) -> ColumnProfile:
        lines = self._sheet.text_lines[index]
        blocks = [
            block.clear_cells([i for i, line in enumerate(block.lines) if line not in lines])
            for block in (self._get_blocks(index, required) if lines else [])
        ]
        return self._build_profile(index, blocks)

    def _find_displayed_units(self, index: int, blocks: list[CellBlock]) -> frozenset[str]:
        if not (lines := self._sheet.percent_lines[index]):
            return frozenset()
        indices = ((block, i) for block in blocks for i in block.find_indices(is_value))
        return frozenset("%" if block.lines[i] in lines else "" for block, i in indices)

    def _find_uncalculated_lines(self, index: int) -> list[int]:
        lines = self._sheet.uncalculated_lines[index]
        return sorted(lines.intersection(self.lines)) if lines else []

    def _validate_calculated(self, index: int) -> None:
        if lines := self._find_uncalculated_lines(index):
            with self.annotate_errors():
                raise self._build_formula_error(self.names[index], lines)

    def _build_formula_error(self, name: str, lines: list[int]) -> DataError:
        suggestion = "skip", self._options.skip.include_lines(lines), "if it is a total"
        return self._options.build_error(
            f"{name} on {format_lines(lines)} has a formula that was never calculated, so the file "
            "lacks its value",
            "open the file in a spreadsheet program, recalculate it, and save it",
            *([suggestion] if lines == list(self.lines[-1:]) else []),
        )


def _write_decimal_commas(block: CellBlock, text_lines: set[int]) -> CellBlock:
    """Return `block` with its stored numbers written as its text cells are."""
    pairs = zip(block.lines, block.get_cells(), strict=True)
    cells = [cell if line in text_lines else cell.replace(".", ",") for line, cell in pairs]
    return CellBlock(cells, block.lines)


def _validate_no_swapped_dates(
    profile: ColumnProfile, text: ColumnProfile, text_lines: set[int]
) -> None:
    """Raise DataError if stored dates are mixed with text such as 13/01/2024.

    A spreadsheet that expects the month first stores 10/01/2024 as 1 October, and leaves as text
    only the dates that it cannot misread.
    """
    if not (cells := [cell for day, cell in text.days.items() if "first" in match_date(day)]):
        return
    could_be_swapped = all(
        int(match_date(cell).get("day", 1)) <= 12
        for block in profile.blocks
        for line, cell in zip(block.lines, block.get_cells(), strict=True)
        if line not in text_lines
    )
    if could_be_swapped or not profile.options.date_format:
        suggestion = "date_format", "%d/%m/%Y", "or whichever format the text has"
        raise profile.options.build_error(
            f"{profile.name} mixes date cells with the text {cells[0]}, which is the usual sign "
            "that the spreadsheet swapped the days and months of the others",
            "import or type the whole column again, as dates such as 2024-03-14",
            *([] if could_be_swapped else [suggestion]),
        )
