"""Stage 4, for a column of numbers: choose its decimal separator and unit, and parse it."""

import math
import re

from ..columns.typed import ColumnMetadata, Dialect, NumericColumn
from ..errors import DataError, LimitError
from ..limits import MAX_CELL_LENGTH, MAX_EXPONENT
from .cells import DIGITS_TO_ZERO, NUMBER, Cell, CellBlock, match_number
from .numbers import (
    Ratios,
    concatenate_ratios,
    estimate_number,
    match_parsable_number,
    parse_numbers,
    reduce_ratios,
)
from .profiles import ColumnProfile, is_missing_value

COMMA_GROUPING_CURRENCIES = {"$", "£", "¥", "₹", "USD", "GBP"}
# A sentinel is ambiguous below this multiple of the minimum, or above this one of the maximum.
LOW_SENTINEL_RATIO, HIGH_SENTINEL_RATIO = 2, 4
NO_DELIMITER = ""  # for text among stored numbers, whose locale is not the spreadsheet's
ROUNDED_DIGIT_COUNT = 15  # spreadsheets and R round a float to this many digits


def parse_number_column(
    blocks: list[CellBlock], profile: ColumnProfile, metadata: ColumnMetadata, separator: str
) -> NumericColumn:
    """Return the numbers in `blocks`, which have `profile` and the decimal `separator`.

    Raise DataError if they are ambiguous or a cell is invalid, and LimitError if it is too large.
    """
    _validate_not_dates(profile, metadata.dialect or profile.options.fitted)
    if profile.options.is_training_data:
        _validate_no_sentinels(profile)
    counts = {0 if n.exponent else n.count_decimals(separator) for n in profile.numbers}
    decimal_count = counts.pop() if len(counts) == 1 else 0
    metadata = metadata._replace(unit=_choose_unit(profile), decimal_count=decimal_count)
    texts = [number.mantissa + number.exponent for number in profile.numbers]
    is_rounded = any(t.count("0") >= ROUNDED_DIGIT_COUNT and not t.isdigit() for t in texts)
    rounding_error = 10.0 ** (1 - ROUNDED_DIGIT_COUNT) if is_rounded else 0
    parts = [_parse_block(block, profile, separator) for block in blocks]
    return NumericColumn(*concatenate_ratios(parts), rounding_error, metadata)


def choose_separator(profile: ColumnProfile, context: set[str], delimiter: str) -> str:
    """Return the decimal separator of the column with `profile`, or raise DataError.

    `context` holds the separators that the file's numeric columns require. It and the file's
    `delimiter` count only if the column's own cells are valid both ways.
    """
    options, required, numbers = profile.options, profile.separators, profile.numbers
    ambiguous = {n.ambiguous_separator: cell for n, cell in reversed(numbers.items())}
    ambiguous.pop("", None)
    # The separator of the fitted file does not override a new file that shows its own.
    fitted = options.fitted
    is_override = ambiguous and options.decimal != fitted.decimal
    if options.decimal and (is_override or len(required) == 2):
        return options.decimal
    if len(required) == 2:
        raise DataError(
            f"{profile.name} has both a decimal point ({required['.']}) and a decimal comma "
            f"({required[',']}). Use one decimal separator in the column."
        )
    if required or not ambiguous:
        return next(iter(required), "." if all("." in n.separators for n in numbers) else ",")

    written, cell = min(ambiguous.items())
    if fitted.decimal and not context and delimiter == fitted.delimiter:
        return fitted.decimal
    context = context or set(fitted.decimal or "")
    if len(ambiguous) == 1 and len(context) < 2:
        units = {number.unit for number in numbers}
        if context == {","} and (written == "," or delimiter != ","):
            return ","
        if written == "," and (context or units & COMMA_GROUPING_CURRENCIES):
            return "."
        is_european = delimiter in (";", NO_DELIMITER) or "€" in units or "," in context
        is_likely = context == {"."} or not is_european
        # A program that delimits with commas and writes 15.8 does not write 2001 as 2.001.
        is_certain = context == {"."} and delimiter == ","
        if written == "." and (
            is_certain or (is_likely and not _has_inconsistent_decimals(profile))
        ):
            return "."
    if options.decimal:
        return options.decimal
    raise options.build_error(
        f"{profile.name} has {cell}, in which {written!r} could separate thousands or decimals",
        "write the numbers as 1200 or 1.2",
        ("decimal", "," if written == "." else ".", "if it separates thousands"),
        ("decimal", written, "if it separates decimals"),
    )


def _has_inconsistent_decimals(profile: ColumnProfile) -> bool:
    """Beside 950, 1.255 is probably 1255. So is 1.250 beside 9, which is not written 9.000."""
    integers = {
        number.mantissa
        for number, cell in profile.numbers.items()
        if number.mantissa.isdigit() and cell.text.strip("0 ")
    }
    return "000" in integers or bool(integers and profile.find_trailing_zero())


def _choose_unit(profile: ColumnProfile) -> str:
    units = {number.unit: cell for number, cell in reversed(profile.numbers.items())}
    if "%" not in units:
        units.pop("", None)  # 5 among $4 and $6 is $5, but 0.5 among 40% and 60% may be 50%
    if len(units) > 1:
        first, second, *_ = sorted(units.values(), key=lambda cell: cell.line)
        raise DataError(
            f"{profile.name} mixes units: {first} and {second}. Use one unit in the column."
        )
    return next(iter(units), "")


def _validate_not_dates(profile: ColumnProfile, dialect: Dialect) -> None:
    options = profile.options
    is_for_model = options.is_new_rows or options.fitted != Dialect()  # the fit has decided this
    if options.decimal or is_for_model or profile.type_counts[NUMBER] < 2:
        return
    if formats := [key for key, exception in profile.find_non_dates().items() if not exception]:
        separator = "," if dialect.delimiter == ";" and "." not in formats[0] else "."
        cell = next(iter(profile.patterns.values()))
        problem = f"{profile.name} has {cell}, and each of its numbers is also a valid date"
        if options.date_format:
            problem += f", but not with {options.format_option('date_format', options.date_format)}"
        raise options.build_error(
            problem,
            "write the dates as 2024-03-14",
            *(("date_format", key, "if they are dates in that format") for key in formats),
            ("decimal", separator, "if they are numbers"),
        )


def _validate_no_sentinels(profile: ColumnProfile) -> None:
    options, sentinels = profile.options, profile.sentinels
    if not (sentinels and (others := profile.find_extremes())):
        return
    low, high = LOW_SENTINEL_RATIO * min(others), HIGH_SENTINEL_RATIO * max(others)
    outliers = {
        int(value) if value.is_integer() else value: cell
        for value, cell in sentinels.items()
        if (value < low if value < 0 else value > high) and cell.line not in options.keep
    }
    if outliers:
        raise options.build_error(
            f"{profile.name} has {next(iter(outliers.values()))}, which is far from its "
            "other values and may be a missing-value code",
            "empty those cells",
            ("missing", [*outliers, *options.missing], "if it is a code"),
            (
                "keep",
                options.keep.include_lines(cell.line for cell in outliers.values()),
                "if it is data",
            ),
        )


def _parse_block(block: CellBlock, profile: ColumnProfile, separator: str) -> Ratios:
    def needs_validation(pattern: str) -> bool:
        if not (number := match_parsable_number(pattern)):
            return not is_missing_value(pattern)
        return separator not in number.separators or len(pattern) > 200 or "000" in number.exponent

    for cell in block.locate_cells(block.find_indices(needs_validation)):
        _validate_number(cell, profile, separator)
    numbers = parse_numbers(block, separator)
    block.parse_cache.clear()  # the column takes over the integers
    ratios = numbers.significands, 10**numbers.scale
    return reduce_ratios(*ratios) if any(n.exponent for n in profile.numbers) else ratios


def _validate_number(cell: Cell, profile: ColumnProfile, separator: str) -> None:
    def build_limit_error(limit: str) -> LimitError:
        problem = f"{cell.format_with_location(profile.name)}, which exceeds the limit of {limit}"
        return LimitError(f"{problem}. Correct it, or exclude its row.")

    if len(cell.text.strip()) > MAX_CELL_LENGTH:
        raise build_limit_error(f"{MAX_CELL_LENGTH} characters for a number")
    if not (number := match_number(cell.text.translate(DIGITS_TO_ZERO))):
        profile.validate_not_quantity(cell)
        raise profile.build_cell_error(cell, "is not a number, in a numeric column")
    if separator not in number.separators:
        problem = f"is not a number if the decimal separator is {separator!r}"
        suggestion = "decimal", number.separators, "if that is correct"
        raise profile.build_cell_error(cell, problem, suggestion)
    exponent = int(re.findall(r"\d+", cell.text)[-1]) if number.exponent else 0
    if exponent > MAX_EXPONENT or not math.isfinite(estimate_number(cell.text, separator)):
        raise build_limit_error(f"1.8e308, or of {MAX_EXPONENT} for a 3-digit exponent")
