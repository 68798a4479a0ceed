"""Stage 4, for a column of dates: choose the order of the day and the month, and parse it."""

import re
from contextlib import suppress
from datetime import datetime

from ..columns.dates import (
    ATTOSECONDS_PER_MICROSECOND,
    MICROSECONDS_PER_DAY,
    parse_attoseconds,
    to_microseconds,
)
from ..columns.typed import ColumnMetadata, DateColumn
from ..errors import DataError
from .cells import Cell, CellBlock
from .dates import CENTURY_PIVOT, Fields, match_date, parse_date, split_time
from .numbers import Ratios, concatenate_ratios, reduce_ratios
from .options import Suggestion
from .profiles import ColumnProfile, is_missing_value

ISO_PATTERN = r"0000-00-00([T ]00:00(:00(\.000(000)?)?)?(Z|[-+]00:00)?)?"
WRITE_ISO_DATES = "write the dates as 2024-03-14"


def parse_date_column(
    blocks: list[CellBlock], profile: ColumnProfile, metadata: ColumnMetadata
) -> DateColumn:
    """Return the dates in `blocks`, which have `profile`.

    Raise DataError if they are ambiguous, or if a cell is invalid.
    """
    _validate_time_zones(profile)
    day_first = None if profile.options.date_format else _choose_day_order(profile)
    parts = [_parse_block(block, profile, day_first) for block in blocks]
    return DateColumn(*concatenate_ratios(parts), metadata=metadata)


def _parse_block(block: CellBlock, profile: ColumnProfile, day_first: bool | None) -> Ratios:
    """Return days since 1970-01-01, with 0 for a missing value."""
    cells, patterns, timestamps = block.get_cells(), block.get_patterns(), []
    for index in block.find_indices(is_missing_value):
        cells[index] = "1970-01-01"
    is_iso = all(is_missing_value(p) or re.fullmatch(ISO_PATTERN, p) for p in patterns)
    if is_iso and not profile.options.date_format:
        with suppress(ValueError):  # the loop below then finds the invalid cell
            naive = [cell.rstrip("Z") for cell in cells] if "Z" in block.text else cells
            timestamps = list(map(datetime.fromisoformat, naive))
    if not timestamps:
        parsed = {}
        for cell in dict.fromkeys(cells):
            try:
                parsed[cell] = parse_date(cell, day_first, profile.options.date_format)
            except ValueError:
                suggestion = "date_format", "%d/%m/%Y", "or whichever format the dates have"
                [invalid] = block.locate_cells([cells.index(cell)])
                raise profile.build_cell_error(invalid, "is not a valid date", suggestion) from None
        timestamps = [parsed[cell] for cell in cells]
    microseconds = to_microseconds(timestamps)
    if not any(re.search(r":00[.,]0{7}", pattern) for pattern in patterns):
        return reduce_ratios(microseconds, MICROSECONDS_PER_DAY)
    attoseconds = [
        count * ATTOSECONDS_PER_MICROSECOND + parse_attoseconds(cell)
        for count, cell in zip(microseconds, cells, strict=True)
    ]
    return reduce_ratios(attoseconds, MICROSECONDS_PER_DAY * ATTOSECONDS_PER_MICROSECOND)


def _validate_time_zones(profile: ColumnProfile) -> None:
    times = [(split_time(pattern)[1], cell) for pattern, cell in profile.patterns.items()]
    examples = {"zone" in time: cell for time, cell in reversed(times) if time}
    if len(examples) == 2:
        raise DataError(
            f"{profile.name} has times with a time zone ({examples[True]}) and without one "
            f"({examples[False]}). Write a zone on all of them, or on none."
        )


def _choose_day_order(profile: ColumnProfile) -> bool | None:
    """Return whether the day precedes the month, after validating the years."""
    options, orders = profile.options, profile.day_orders
    days = [(match_date(text), cell) for text, cell in profile.days.items()]
    numeric_days = [(fields, cell) for fields, cell in days if "first" in fields]

    def suggest_format(codes: str, condition: str) -> Suggestion:
        fields = numeric_days[0][0]
        codes = codes.replace("y", "Y") if len(fields["year"]) == 4 else codes
        return "date_format", fields["separator"].join(f"%{code}" for code in codes), condition

    if len(orders) == 2:
        both = f"both the day first ({orders[True]}) and the month first ({orders[False]})"
        raise options.build_error(f"{profile.name} has {both}", WRITE_ISO_DATES)
    if _is_year_first_possible([fields for fields, _ in numeric_days]):
        raise options.build_error(
            f"{profile.name} has {numeric_days[0][1]}, which could start or end with the year",
            WRITE_ISO_DATES,
            suggest_format("ymd", "if the year is first"),
            suggest_format("dmy", "if the day is first"),
        )
    _validate_years(profile, days)
    day_first = next(iter(orders), options.fitted.day_first)
    if options.fitted.day_first not in (None, day_first):
        # Typed values are in the fitted order. Only a file may have an order of its own.
        for fields, cell in numeric_days:
            first, middle = int(fields["first"]), int(fields["middle"])
            if not cell.line and first != middle and max(first, middle) <= 12:
                problem = (
                    f"{orders[bool(day_first)]}, whose day and month are not in the fitted order"
                )
                raise options.build_error(
                    f"{profile.name} has {cell} beside {problem}", WRITE_ISO_DATES
                )
    if numeric_days and day_first is None:
        raise options.build_error(
            f"{profile.name} has {numeric_days[0][1]}, which could start with the day or the month",
            WRITE_ISO_DATES,
            suggest_format("dmy", "if the day is first"),
            suggest_format("mdy", "if the month is first"),
        )
    return day_first


def _is_year_first_possible(days: list[Fields]) -> bool:
    """24-03-13 may, and so may 24/03/13 if that order makes the column more regular."""
    ymd = [(int(fields["first"]), int(fields["middle"]), int(fields["year"])) for fields in days]
    if not ymd or not all(month <= 12 and 1 <= day <= 31 for _, month, day in ymd):
        return False
    firsts, _, lasts = map(set, zip(*ymd, strict=True))
    is_ordered = _is_monotonic(ymd) and not _is_monotonic([fields[::-1] for fields in ymd])
    return days[0]["separator"] == "-" or len(firsts) < len(lasts) or lasts == {1} or is_ordered


def _is_monotonic(items: list[tuple[int, int, int]]) -> bool:
    return items in (sorted(items), sorted(items, reverse=True))


def _validate_years(profile: ColumnProfile, days: list[tuple[Fields, Cell]]) -> None:
    """Reject an unknown century, fiscal years such as 2007-08, and Jan-05 if 05 may be a day."""
    options = profile.options
    years = {int(fields["year"]): cell for fields, cell in days if len(fields["year"]) == 2}
    if recent := [year for year in years if year < CENTURY_PIVOT]:
        # 55 beside 70 is more likely 1955 than 2055, but 05 beside 95 is 2005.
        old = years.keys() - recent
        is_near_old = old and min(old) - max(recent) <= 100 + min(recent) - max(old)
        if max(recent) >= 50 or is_near_old:
            problem = f"{profile.name} has {years[max(recent)]}, whose century is ambiguous"
            raise options.build_error(problem, "write the years with four digits")
    months = [fields for fields, _ in days if not fields.keys() & {"day", "first"}]
    if len(months) < 2:
        return
    cell, month_names = days[0][1], {fields.get("name") for fields in months}
    if all(int(fields.get("month", -1)) == (int(fields["year"]) + 1) % 100 for fields in months):
        raise options.build_error(
            f"{profile.name} has {cell}, which may be a fiscal year",
            "write one year in each cell",
            ("date_format", f"%Y{cell.text.strip()[4]}%m", "if it is a month"),
        )
    if len(month_names) < min(len(years), 4) and max(years) <= 31:
        problem = f"{profile.name} has {cell}, which could end with a year or a day"
        suggestion = "date_format", "%b-%y", "if it is a year"
        raise options.build_error(problem, WRITE_ISO_DATES, suggestion)
