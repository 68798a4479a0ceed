"""Stage 2, for the header: find the row that names the columns, and any rows that continue it.

A header has words where the rows below it have numbers or dates, or else numbers such as years.
"""

import re
from collections import Counter
from itertools import pairwise

from ..columns.names import find_matching_names, find_name, normalize_text
from ..errors import DataError
from .cells import EMPTY, NUMBER, TEXT, classify_cell, is_value
from .numbers import estimate_number
from .options import SPACE, ReadOptions
from .rows import (
    ALIGNED,
    WHITESPACE_CELL,
    ColumnTypes,
    Layout,
    LocatedRow,
    Row,
    count_filled_cells,
    split_whitespace,
)

UNIT_NAME = (
    r".*[°²³µΩ^/].*|[(\[].*[)\]]|[%$€£¥]|usd|eur|gbp|dollars|euros|percent|pct|count|units?"
    r"|[kcmun]?[mgslvawjn]|[km]?(hz|pa|wh|mol)|[cfkhd]|deg ?[cf]?|sq ?ft|m[23]|in|ft|lbs?|mph|ppm"
    r"|bar|psi|rpm|yrs?|hrs?|(sec|second|min|minute|hour|day|week|month|year|metre|meter|mile)s?"
    r"|celsius|fahrenheit|kelvin|(volt|amp|ampere|watt|gram|kilogram|litre|liter|degree)s?"
)


def parse_name(cell: str) -> str:
    """Return a header cell as a name, or "" for an unnamed column such as the index of pandas."""
    name = normalize_text(cell)
    name = name if name.startswith("# of ") else name.removeprefix("# ")
    return "" if name.lower().partition(".")[0] == "unnamed: 0" else name


def make_unique_names(names: list[str]) -> list[str]:
    """Return `names`, with its column number in each one that is empty or repeated."""
    counts = Counter(names)
    return [
        f"column{i}" if not name else f"{name} (column {i})" if counts[name] > 1 else name
        for i, name in enumerate(names, start=1)
    ]


def find_column(key: str, names: list[str]) -> int:
    """Return the index among `names` that `key` names or, failing that, numbers from 1.

    Raise DataError if there is no such column, or several.
    """
    if not key.strip():
        raise DataError("A column name cannot be empty. Select an unnamed column by its number.")
    if names.count(key) == 1:
        return names.index(key)
    if key.isdecimal() and not find_matching_names(key, names):
        if len(key) > 9 or not 1 <= int(key) <= len(names):
            raise DataError(f"A column number must be from 1 to {len(names)}; got {key}.")
        return int(key) - 1
    unique_names = make_unique_names(names)
    return unique_names.index(key) if key in unique_names else find_name(key, names)


def split_names(
    record: LocatedRow, lines: list[str], delimiter: str, types: ColumnTypes, data: list[LocatedRow]
) -> LocatedRow:
    """Return `record` split into one name per column of `types`, if some split gives that.

    The file has `lines`, `delimiter`, and the rows `data` below the record.
    """
    text, names, width = lines[record.line - 1], record.cells, len(types)
    is_whitespace = delimiter in WHITESPACE_CELL
    if is_whitespace:
        bare = text.lstrip().lstrip("#%")
        words = split_whitespace(bare, SPACE)
        with_units = re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", bare)  # Time (s)
        without_label = words[1:] if words and words[0].endswith(":") else words  # Data: y x
        splits = words, split_whitespace(bare, ALIGNED), with_units, without_label
        names = next((split for split in splits if len(split) == width), words)
    if data and len(names) == width - 1:
        # R and pandas start each row with a distinct name or number, and give that column no name.
        labels = [row.cells[0] for row in data if len(row.cells) == width]
        first_text = lines[data[0].line - 1]
        is_distinct = types[-1] != EMPTY and len(set(labels)) == len(labels) > 0
        # One unquoted name may instead be a title, or a whole header with another delimiter.
        is_named = types[0] == TEXT and (len(names) > 1 or is_whitespace)
        is_quoted = text[:1] == first_text[:1] == '"'
        is_indexed = text[:1] == " " and first_text[:2] in ("0 ", "1 ")
        if is_indexed or (is_distinct and (is_named or is_quoted)):
            names = ["", *names]
    return record._replace(cells=names)


def choose_header(
    candidates: list[LocatedRow], types: ColumnTypes, records: list[LocatedRow], is_whitespace: bool
) -> LocatedRow | None:
    """Return the best of `candidates`, in the block of text rows that is nearest to the data.

    `records` is the whole sample, which has `types` and, if `is_whitespace`, that delimiter.
    """
    comments = {r.line for r in records if r.cells[0].lstrip()[:2] in ("# ", "##")}
    block: list[LocatedRow] = []
    for record in candidates:
        if len(record.cells) != len(types) and (is_whitespace or record.line in comments):
            if is_whitespace and any(map(str.isalpha, record.cells)):
                # A comment that is followed by prose has one word per column only by chance.
                block = [other for other in block if other.line not in comments]
        elif _has_names(record.cells, types):
            is_adjacent = block and record.line <= block[-1].next_line + 1
            block = [*block, record] if is_adjacent else [record]

    def score_header(record: LocatedRow) -> tuple[int, ...]:
        row, line, _ = record
        is_wide = len(row) > types.value_columns[-1]
        is_primary = not _is_secondary_row(record, block, records, types)
        name_count = len({word for index, word in types.find_words(row).items() if index})
        has_values = any(map(is_value, row))
        return is_wide, is_primary, name_count, line not in comments, not has_values, line

    return max(block, key=score_header, default=None)


def find_subheaders(records: list[LocatedRow], types: ColumnTypes) -> dict[int, bool]:
    """Return the lines of the `records` between a header and data that may continue the header.

    Each maps to whether that is verified: that it is not a data row with invalid cells for `types`.
    """
    text_rows = [record for record in records if types.find_words(record.cells)]
    return {
        line: _is_verified_subheader(row, types)
        for row, line, _ in text_rows
        if not types.is_comment(row)
        if not any(map(is_value, row)) or (len(text_rows) > 1 and 0 in types.find_words(row))
    }


def find_numeric_subheader(body: list[LocatedRow], types: ColumnTypes) -> dict[int, bool]:
    """Return the first line of `body`, as unverified, if it has years or numbers the columns."""
    if len(body) < 2:
        return {}
    top, below = body[0].cells, _get_rows_below(body)
    has_years = _is_only_year_row(top, below) and len(_get_numbers(top)) > 1
    is_subheader = _is_column_numbering(top, types) or (has_years and _is_outlying_row(top, below))
    return {body[0].line: False} if is_subheader else {}


def resolve_numeric_header(
    layout: Layout, records: list[LocatedRow], options: ReadOptions
) -> Layout:
    """Return `layout`, corrected if its first data row among `records` is or continues the header.

    Raise DataError if that row may be either names or data, and `options` do not decide it.
    """
    body = [r for r in records if r.line >= layout.first_line and r.line not in layout.subheaders]
    if len(body) < 2 or options.header == 0 or body[0].line in options.keep:
        return layout
    top, header, types = body[0], layout.header, layout.types
    below = _get_rows_below(body)
    is_years = _is_only_year_row(top.cells, below)
    is_title = is_years and header and not options.header and len(header.cells) < len(top.cells)
    if header and not is_title:
        subheaders = layout.subheaders | find_numeric_subheader(body, types)
        return layout._replace(subheaders=subheaders)
    if (is_header := _is_numeric_header(top.cells, below, types, is_years)) is None:
        raise options.build_error(
            f"The row on line {top.line} could be data or a header",
            "give each column a name that is not a number",
            ("header", top.line, "if it is the header"),
            ("header", False, "if it is data"),
        )
    return layout._replace(subheaders={}).apply_header(top) if is_header else layout


def _get_rows_below(body: list[LocatedRow]) -> list[Row]:
    """Return the rows that differ from the first, or else that row."""
    return [record.cells for record in body if record.cells != body[0].cells] or [body[0].cells]


def _has_names(row: Row, types: ColumnTypes) -> bool:
    words = types.find_words(row).values()
    is_title = types.is_lone_cell(row) and len(types) - types.count(EMPTY) > 1
    is_mistyped = NUMBER in map(classify_cell, row) and all(re.search(r"\d", w) for w in words)
    return bool(words) and not is_title and not is_mistyped


def _is_secondary_row(
    record: LocatedRow, block: list[LocatedRow], records: list[LocatedRow], types: ColumnTypes
) -> bool:
    """Return whether the record is units or invalid data, below names in the `block`."""
    row, line, _ = record
    max_distance = 1 if row[-1].endswith((")", "]")) else 0  # units may follow a blank line
    above = [other.cells for other in block if 0 <= line - other.next_line <= max_distance]
    if not any(count_filled_cells(names) >= count_filled_cells(row) for names in above):
        return False
    later = [other.cells for other in records if other.line > line]
    has_data_label = types[0] == TEXT and row not in later and row[0] in [r[0] for r in later]
    return len(set(row)) == 1 < len(row) or has_data_label or _is_unit_row(row, types)


def _is_unit_row(row: Row, types: ColumnTypes) -> bool:
    """Return whether most words are units. One unit, such as Years, is often a name."""
    words = [word.strip().lower() for word in types.find_words(row).values()]
    return 2 * sum(bool(re.fullmatch(UNIT_NAME, word)) for word in words) > len(words)


def _is_verified_subheader(row: Row, types: ColumnTypes) -> bool:
    label = "".join(row[: types.first_column + 1])
    is_labeled_column = types[types.first_column] == TEXT
    has_own_label = not label.strip() or (not is_labeled_column and row.count(label) == 1)
    has_numbers = any(re.search(r"(?<![\w^-])\d", cell) for cell in row)
    is_title = types.is_lone_cell(row) and len(types) > 1
    return _is_unit_row(row, types) or is_title or (has_own_label and not has_numbers)


def _is_numeric_header(
    top: Row, below: list[Row], types: ColumnTypes, is_years: bool
) -> bool | None:
    """Return whether a row such as 2019, 2020 or 0, 1, 2 names the columns; None if ambiguous."""
    if len(types.find_words(below[0])) > 1:  # stage 3 reports the header below
        return False
    numbers, has_words = _get_numbers(top), bool(types.find_words(top))
    is_outlying = _is_outlying_row(top, below)
    steps = {int(b) - int(a) for a, b in pairwise(numbers)} if is_years else set()
    is_series = steps in ({1}, {5}, {10}, {-1}) and (is_outlying or len(numbers) > 2)
    is_range = len(top) > 2 <= len(numbers) and numbers == [*map(str, range(len(numbers)))]
    has_decimals = all("." in "".join(row) for row in below)
    if is_series or (is_years and has_words) or (is_range and (has_decimals or not top[0].strip())):
        return True
    values = list(map(estimate_number, numbers))
    is_axis = types[0] == TEXT and len(below) > 2 and len(values) > 1 and values == sorted(values)
    is_year_axis = is_years and (len(values) > 1 or is_outlying)
    return None if has_words or is_range or is_year_axis or (is_axis and is_outlying) else False


def _is_column_numbering(row: Row, types: ColumnTypes) -> bool:
    """Return whether the row numbers the columns, as in (1), (2), or has a unit such as £000."""
    is_sequence = [cell.strip("() ") for cell in row] == [str(i + 1) for i in range(len(row))]
    has_thousands = any(cell.strip("'£$€( )") == "000" != cell.strip() for cell in row)
    return has_thousands or (is_sequence and (types[0] == TEXT or "(" in row[0]))


def _get_numbers(row: Row) -> Row:
    return [cell.strip() for cell in row if classify_cell(cell) == NUMBER]


def _is_only_year_row(row: Row, below: list[Row]) -> bool:
    return _is_year_row(row) and not any(map(_is_year_row, below))


def _is_year_row(row: Row) -> bool:
    numbers = _get_numbers(row)
    is_monotonic = numbers in (sorted(set(numbers)), sorted(set(numbers), reverse=True))
    is_years = all(len(n) == 4 and n.isdecimal() and 1800 <= int(n) < 2100 for n in numbers)
    return bool(numbers) and is_monotonic and is_years


def _is_outlying_row(row: Row, below: list[Row]) -> bool:
    """Return whether each number is farther from its column than the width of its range."""
    for index, cell in enumerate(row):
        column = _get_numbers([other[index] for other in below if index < len(other)])
        if classify_cell(cell) == NUMBER and (values := list(map(estimate_number, column))):
            low, high = min(values), max(values)
            if 2 * low - high <= estimate_number(cell) <= 2 * high - low:
                return False
    return True
