"""The options that override detection, and the errors that suggest them."""

__lazy_modules__ = ["json", "shlex", f"{__package__}.dates"]

import json
import re
import shlex
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Set
from numbers import Number
from typing import Any, NamedTuple

from ..columns.typed import Dialect
from ..errors import DataError
from .dates import validate_date_format

# The origin of the cells determines which options an error can suggest, and in which syntax.
PYTHON, COMMAND_LINE, STRINGS = "Python", "command line", "strings"
# Beside a fit, these describe the fitted file, so an error in the rows to predict suggests none.
FILE_OPTIONS = ("sheet", "header", "skip", "keep", "encoding")
SPACE = "space"
LAST_LINE = sys.maxsize  # the end of the range "40-"

type Suggestion = tuple[str, object, str]  # an option, its value, and the condition for using it


class LineSet:
    """A set of line numbers, stored as inclusive ranges.

    >>> lines = LineSet([(40, LAST_LINE), (7, 7), (9, 11), (12, 12)])
    >>> str(lines), 10 in lines, 13 in lines
    ('7,9-12,40-', True, False)
    """

    def __init__(self, ranges: Iterable[tuple[int, int]] = ()):
        self.ranges: list[tuple[int, int]] = []
        for first, last in sorted(ranges):
            if self.ranges and first <= self.ranges[-1][1] + 1:
                first, previous_last = self.ranges.pop()
                last = max(last, previous_last)
            self.ranges.append((first, last))

    def __contains__(self, line: int) -> bool:
        return self.overlaps_range(line, line)

    def __str__(self) -> str:
        return ",".join(
            str(first) if first == last else f"{first}-{'' if last == LAST_LINE else last}"
            for first, last in self.ranges
        )

    def overlaps_range(self, first: int, last: int) -> bool:
        """Return whether the set has any line from `first` to `last`."""
        count = bisect_right(self.ranges, (last, LAST_LINE))
        return count > 0 and self.ranges[count - 1][1] >= first

    def include_lines(self, lines: Iterable[int], *ranges: tuple[int, int]) -> LineSet:
        """Return a set that also has `lines` and `ranges`."""
        return LineSet([*self.ranges, *ranges, *((line, line) for line in lines)])


class ReadOptions(NamedTuple):
    """The validated options of read_csv, with the context in which the cells are read."""

    origin: str = STRINGS
    encoding: str = "utf-8"
    delimiter: str | None = None
    decimal: str | None = None
    date_format: str | None = None
    header: int | None = None  # its line number, or 0 for no header
    skip: LineSet = LineSet()
    keep: LineSet = LineSet()
    missing: tuple[str, ...] = ()
    sheet: str | None = None
    columns: tuple[str, ...] = ()  # the names or numbers of the used columns, if they are known
    fitted: Dialect = Dialect()  # of the file that a model was fitted to
    hidden_rows: Set[int] = frozenset()  # these three are facts of a workbook's sheet
    hidden_columns: Set[int] = frozenset()
    has_stored_fractions: bool = False  # which are written with a point, whatever `decimal` is
    is_new_rows: bool = False  # rows to predict
    has_file_options: bool = True  # whether the user can pass FILE_OPTIONS for this file

    @property
    def is_training_data(self) -> bool:
        """Whether the cells are a file in which one misread row could distort a model."""
        return self.origin != STRINGS and not self.is_new_rows

    def adapt_to_new_rows(self, dialect: Dialect, *, has_file_options: bool = False) -> ReadOptions:
        """Return the options for rows to predict, given the `dialect` of the fitted file.

        Unless `has_file_options`, sheet, header, skip and keep apply only to the fitted file.
        """
        options = self._replace(fitted=dialect, is_new_rows=True, has_file_options=has_file_options)
        if not has_file_options:
            options = options._replace(sheet=None, header=None, skip=LineSet(), keep=LineSet())
        return options.apply_dialect()

    def apply_dialect(self) -> ReadOptions:
        """Return the options, completed by those that the user gave for the `fitted` file."""
        fitted = self.fitted
        return self._replace(
            decimal=self.decimal or (fitted.decimal if fitted.is_decimal_explicit else None),
            date_format=self.date_format or fitted.date_format,
            missing=tuple(dict.fromkeys([*fitted.missing, *self.missing])),
        )

    def build_error(self, problem: str, edit: str, *suggestions: Suggestion) -> DataError:
        """Return an error that states `problem`, the usable `suggestions`, and an `edit`."""
        usable = [
            f"{self.format_option(name, value)} {condition}"
            for name, value, condition in suggestions
            if self.origin != STRINGS and (self.has_file_options or name not in FILE_OPTIONS)
        ]
        if not usable:
            return DataError(f"{problem}. {edit[0].upper()}{edit[1:]}.")
        return DataError(f"{problem}. Pass {', or '.join(usable)}. Alternatively, {edit}.")

    def format_option(self, name: str, value: object) -> str:
        """Return the option `name` with `value`, in the syntax that the user would type."""
        value = str(value) if isinstance(value, LineSet) else value
        if self.origin == PYTHON:
            return f"{name}={_format_literal(value)}"
        values = value if isinstance(value, list) else ["none" if value is False else value]
        option = "--" + name.replace("_", "-")
        return " ".join(_format_shell_option(option, str(item)) for item in values)


def quote_argument(text: str) -> str:
    """Return `text` in double quotes, which every shell accepts, unless one would expand it.

    >>> print(quote_argument("not done"), quote_argument("$(date)"))
    "not done" '$(date)'
    """
    return shlex.quote(text) if set(text) & set('"`$\\!') else f'"{text}"'


def _format_shell_option(option: str, text: str) -> str:
    is_like_option = re.match(r"-[^\d.]", text)  # argparse accepts such a value only after =
    argument = text if re.fullmatch(r"[\w%+:,./-]+", text) else quote_argument(text)
    return f"{option}={argument}" if is_like_option else f"{option} {argument}"


def _format_literal(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_format_literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else f"{value!r:.60}"


def validate_options(origin: str, **options: Any) -> ReadOptions:
    """Return the `options` of a user of `origin`, which is PYTHON or COMMAND_LINE.

    None selects an option's default. Raise DataError if a value is invalid.
    """
    values = {}
    for name, value in options.items():
        if value is not None:
            parse, example = OPTION_PARSERS[name]
            try:
                values[name] = parse(value)
            except (ValueError, TypeError, LookupError) as error:
                format_option = ReadOptions(origin).format_option
                raise DataError(
                    f"{format_option(name, value)} is invalid: {error}. "
                    f"A valid example is {format_option(name, example)}."
                ) from None
    return ReadOptions(origin, **values)


def _parse_text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("it must be a string")
    return value


def _parse_encoding(name: str) -> str:
    "".encode(_parse_text(name))
    return name


def _parse_delimiter(text: str) -> str:
    text = {"\\t": "\t", "tab": "\t", " ": SPACE}.get(_parse_text(text), text)
    if text != SPACE and (len(text) != 1 or text in '"\r\n\0'):
        raise ValueError("it must be one character, tab or space")
    return text


def _parse_decimal(separator: str) -> str:
    if _parse_text(separator) not in (".", ","):
        raise ValueError("it must be a point or a comma")
    return separator


def _parse_date_format(date_format: str) -> str:
    return validate_date_format(_parse_text(date_format))


def _parse_header(line: object) -> int:
    if line is False or str(line).lower() == "none":
        return 0
    if not str(line).isdecimal() or int(str(line)) < 1:
        raise ValueError("it must be a line number from 1, or --header none or header=False")
    return int(str(line))


def _parse_lines(lines: Any) -> LineSet:
    ranges = []
    for part in ",".join(_parse_items(lines)).replace(",", " ").split():
        first, hyphen, last = part.partition("-")
        is_valid = re.fullmatch(r"\d+(-\d*)?", part)
        bounds = (int(first), int(last or (LAST_LINE if hyphen else first))) if is_valid else (0, 0)
        if not 1 <= bounds[0] <= bounds[1] <= LAST_LINE:
            raise ValueError("it must be line numbers from 1, or ranges of them")
        ranges.append(bounds)
    return LineSet(ranges)


def _parse_items(value: Any) -> tuple[str, ...]:
    """Return a string or a number, or each one in an iterable, as text."""
    is_scalar = isinstance(value, (str, bytes, bytearray, Mapping)) or not isinstance(
        value, Iterable
    )
    items = [value] if is_scalar else list(value)
    if not all(type(item) is not bool and isinstance(item, (str, Number)) for item in items):
        raise TypeError("it must be a string or a number, or a list of them")
    if any("\0" in str(item) for item in items):
        raise ValueError("it must not contain a NUL character")
    return tuple(str(item).strip() for item in items)


def _parse_columns(keys: object) -> tuple[str, ...]:
    if not (items := _parse_items(keys)) or not all(items):
        raise ValueError("it must have at least one name, and no empty one")
    return items


def _parse_sheet(name: object) -> str:
    return str(name) if type(name) is int else _parse_text(name)  # such as the sheet 2024


# Each option's parser, and a valid value for the error message.
OPTION_PARSERS: dict[str, tuple[Callable[[Any], Any], object]] = {
    "encoding": (_parse_encoding, "cp1252"),
    "delimiter": (_parse_delimiter, ";"),
    "decimal": (_parse_decimal, ","),
    "date_format": (_parse_date_format, "%d/%m/%Y"),
    "header": (_parse_header, 4),
    "skip": (_parse_lines, "7,9-12,40-"),
    "keep": (_parse_lines, "7,9-12,40-"),
    "missing": (_parse_items, [-999]),
    "sheet": (_parse_sheet, "2024"),
    "columns": (_parse_columns, ["x", "y"]),
}
OPTION_NAMES = tuple(OPTION_PARSERS)
