"""Stage 4, second step: parse a column as the type that its profile shows."""

__lazy_modules__ = [f"{__package__}.date_columns"]

from collections.abc import Sequence
from functools import cache

from ..columns.names import casefold_name, normalize_text
from ..columns.typed import BooleanColumn, CategoricalColumn, Column, ColumnMetadata
from ..errors import DataError
from .cells import (
    BOOLEAN,
    DATE,
    NUL,
    NUMBER,
    TEXT,
    Cell,
    CellBlock,
    classify_cell,
    find_all_indices,
)
from .date_columns import parse_date_column
from .number_columns import choose_separator, parse_number_column
from .numbers import clear_missing_codes
from .options import ReadOptions
from .profiles import ColumnProfile

DEFAULT_OPTIONS = ReadOptions()


def parse_strings(
    cells: Sequence[str], name: str, options: ReadOptions = DEFAULT_OPTIONS
) -> Column:
    """Return the strings `cells` as a column called `name`, read as a file's column would be.

    Raise DataError if a cell is invalid, or if `options` leave the format ambiguous.

    >>> parse_strings(["1,5", "2,25"], "x")
    x: [1.5, 2.25]
    """
    options, block = options.apply_dialect(), CellBlock([cell.replace(NUL, " ") for cell in cells])
    separator = options.decimal or options.fitted.decimal or "."
    blocks = [clear_missing_codes(block, options.missing, separator)]
    profile = ColumnProfile(name, blocks, options, separator)
    return parse_column(blocks, profile, ColumnMetadata(name), set(), options.fitted.delimiter)


def parse_column(
    blocks: list[CellBlock],
    profile: ColumnProfile,
    metadata: ColumnMetadata,
    separators: set[str],
    delimiter: str,
) -> Column:
    """Return the cells of `blocks`, which have `profile`, as a column with `metadata` completed.

    The file's decimal `separators` and `delimiter` decide what `profile` leaves open. Raise
    DataError if the format is ambiguous or a cell is invalid, and LimitError if it is too large.
    """
    metadata = metadata._replace(missing_indices=find_all_indices(blocks, profile.is_missing))
    if profile.cell_type == TEXT:
        _validate_levels(profile)
        return parse_labels(blocks, metadata)
    if profile.cell_type == BOOLEAN:
        cells = (cell for block in blocks for cell in block.get_cells())
        return BooleanColumn([int(c.strip().lower() == "true") for c in cells], metadata=metadata)
    if profile.cell_type == DATE:
        return parse_date_column(blocks, profile, metadata)
    separator = choose_separator(profile, separators, delimiter)
    return parse_number_column(blocks, profile, metadata, separator)


def parse_labels(blocks: list[CellBlock], metadata: ColumnMetadata) -> CategoricalColumn:
    """Return the cells of `blocks` as levels, with None at the missing indices of `metadata`."""
    normalize = cache(normalize_text)  # equal labels then share one string
    labels: list[str | None] = [normalize(cell) for block in blocks for cell in block.get_cells()]
    for index in metadata.missing_indices:
        labels[index] = None
    return CategoricalColumn(labels, metadata)


def _validate_levels(profile: ColumnProfile) -> None:
    """Reject levels that are mostly numbers, or that differ only in case or a final period."""
    levels, options = profile.levels, profile.options
    words = [cell for cell in levels.values() if classify_cell(cell.text) != NUMBER]
    if words and len(levels) > 2 * len(words):  # such as measurements, most of them "below limit"
        profile.validate_not_quantity(words[0])
        raise options.build_error(
            f"{profile.name} has {words[0]}, which is not a number, among mostly numeric levels",
            "correct the cell, or use factor() in a formula if the column holds categories",
            ("missing", [words[0].text.strip(), *options.missing], "if it is a missing value"),
        )
    spellings: dict[str, Cell] = {}
    for level, cell in levels.items():
        earlier = spellings.setdefault(casefold_name(level).rstrip("."), cell)
        if earlier is not cell and cell.line:  # a program's strings have no typos
            raise DataError(
                f"{profile.name} has {cell} and {earlier}. Use one spelling if they are one "
                "category, or rename one."
            )
