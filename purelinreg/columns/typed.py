"""The typed columns: exact values, with a name, line numbers and missing values."""

__lazy_modules__ = [f"{__package__}.comparison", f"{__name__.rsplit('.', 2)[0]}.render.document"]

import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Self

from ..errors import DataError
from ..render.document import escape_control_characters
from .coercion import MissingValueError, is_sequence
from .comparison import Operation, compare_labels, compare_numbers
from .exact import RationalColumn, take_items
from .selection import to_index, to_indices, to_mask


class ColumnType(StrEnum):
    """What the values of a column are."""

    NUMBER = "number"
    DATE = "date"  # stored as days since 1970-01-01
    TEXT = "text"
    BOOLEAN = "boolean"  # stored as 0 and 1


class Dialect(NamedTuple):
    """How a file is written. New rows for a model of that file are read the same way."""

    delimiter: str = ","
    decimal: str | None = None
    day_first: bool | None = None
    date_format: str | None = None
    missing: tuple[str, ...] = ()  # the user's codes for a missing value
    is_decimal_explicit: bool = False  # whether the user gave `decimal`, which then always applies


class ColumnMetadata(NamedTuple):
    """What is known about a column apart from its values."""

    name: str = ""
    lines: Sequence[int] | None = None  # each row's line number, if the column is from a file
    missing_indices: Sequence[int] = ()
    unit: str = ""  # the currency or percent sign of the cells
    decimal_count: int = 0  # the digits after the decimal separator, if all the cells agree
    dialect: Dialect | None = None  # of the file, if the column is from one
    displayed_units: frozenset[str] = frozenset()  # "%" or "", if a workbook shows 0.13 as 13%

    def format_location(self, index: int, name: str = "") -> str:
        """Return the location of a value, for a message."""
        if self.lines is None:
            return f"{self.name or name} at index {index}"
        return f"{self.name or name} on line {self.lines[index]}"

    def take(self, indices: Sequence[int]) -> ColumnMetadata:
        lines = None if self.lines is None else take_items(self.lines, indices)
        missing = set(self.missing_indices)
        renumbered = [i for i, index in enumerate(indices) if index in missing] if missing else ()
        return self._replace(lines=lines, missing_indices=renumbered)

    def validate_no_missing(self) -> None:
        """Raise DataError, with its location, for the first missing value."""
        if self.missing_indices:
            location = self.format_location(self.missing_indices[0])
            raise MissingValueError(f"{location} is missing. Fill it in, or drop its row.")


NO_METADATA = ColumnMetadata()


class _Comparable:
    """Each comparison gives a *mask*: a BooleanColumn with the result for each row."""

    def _compare_rows(self, operation: Operation, other: Any) -> list[bool]:
        raise NotImplementedError

    def _build_mask(self, operation: Operation, other: Any) -> BooleanColumn:
        return BooleanColumn(list(map(int, self._compare_rows(operation, other))))

    def __eq__(self, other: object) -> BooleanColumn:  # type: ignore[override]
        return self._build_mask(operator.eq, other)

    def __ne__(self, other: object) -> BooleanColumn:  # type: ignore[override]
        return self._build_mask(operator.ne, other)

    def __lt__(self, other: object) -> BooleanColumn:
        return self._build_mask(operator.lt, other)

    def __le__(self, other: object) -> BooleanColumn:
        return self._build_mask(operator.le, other)

    def __gt__(self, other: object) -> BooleanColumn:
        return self._build_mask(operator.gt, other)

    def __ge__(self, other: object) -> BooleanColumn:
        return self._build_mask(operator.ge, other)


class NumericColumn(_Comparable, RationalColumn):
    """A column of numbers. A missing value reads as nan, and is an error in arithmetic."""

    column_type = ColumnType.NUMBER

    def __init__(
        self,
        numerators: Sequence[int],
        denominator: int = 1,
        rounding_error: float = 0,
        metadata: ColumnMetadata = NO_METADATA,
    ):
        super().__init__(numerators, denominator, rounding_error)
        self.metadata = metadata

    @classmethod
    def from_column(cls, column: RationalColumn, metadata: ColumnMetadata = NO_METADATA) -> Self:
        """Return the values of `column` as this type, with `metadata`."""
        typed = cls([])
        vars(typed).update(vars(column), metadata=metadata)  # keeps the cached range
        return typed

    @property
    def name(self) -> str:
        """The name in the table, or "" for a column that has none."""
        return self.metadata.name

    @property
    def numerators(self) -> Sequence[int]:
        """Reading them raises DataError if a value is missing, so no arithmetic takes it for 0."""
        self.metadata.validate_no_missing()
        return self._numerators

    def __repr__(self) -> str:
        values = super().__repr__()
        return f"{escape_control_characters(self.name)}: {values}" if self.name else values

    def __getitem__(self, key: Any) -> Any:
        if is_sequence(key):
            return self.take(key)
        return super().__getitem__(key if isinstance(key, slice) else to_index(key, len(self)))

    def take(self, indices: Iterable[int]) -> Self:
        """Return the rows that `indices`, or a Boolean mask, select. See to_indices."""
        indices = to_indices(indices, len(self))
        column = super().take(indices)
        column.metadata = self.metadata.take(indices)
        return column

    def format_location(self, index: int) -> str:
        return self.metadata.format_location(index, "the value")

    def to_floats(self, description: str = "a value") -> list[float]:
        """Return the nearest floats, with nan for each missing value."""
        values = super().to_floats(self.name or description)
        for index in self.metadata.missing_indices:
            values[index] = math.nan
        return values

    def _compare_rows(self, operation: Operation, other: Any) -> list[bool]:
        is_date = self.column_type == ColumnType.DATE
        dialect = self.metadata.dialect
        if isinstance(other, str) and not is_date and dialect and dialect.decimal == ",":
            raise DataError(
                f"{self.name} has decimal commas, so the text {other!r:.60} is ambiguous. Compare "
                "it with a number."
            )
        return compare_numbers(operation, self, other, self.name or "the column", is_date)

    def _build_result(
        self, numerators: Sequence[int], denominator: int, error: float
    ) -> NumericColumn:
        """The result of arithmetic is a plain number column, whatever its operands were."""
        return NumericColumn(numerators, denominator, error)


class DateColumn(NumericColumn):
    """A column of dates, as days since 1970-01-01."""

    column_type = ColumnType.DATE


class BooleanColumn(NumericColumn):
    """A column of 0 and 1 whose elements read as bools. A missing value reads as nan."""

    column_type = ColumnType.BOOLEAN

    def __iter__(self) -> Iterator[float]:
        return (value if math.isnan(value) else bool(value) for value in self.to_floats())

    def __getitem__(self, key: Any) -> Any:
        item = super().__getitem__(key)
        return bool(item) if isinstance(item, float) and not math.isnan(item) else item

    def __bool__(self) -> bool:
        raise DataError(
            "A mask has one Boolean per row, and no single truth value. Combine masks with &, | "
            "and ~, as in (x > 1) & (x < 5); or use all(mask), any(mask) or list(column) == values."
        )

    def __invert__(self) -> BooleanColumn:
        return self._combine_masks(operator.xor, [True] * len(self))

    def __and__(self, other: Any) -> BooleanColumn:
        return self._combine_masks(operator.and_, other)

    def __or__(self, other: Any) -> BooleanColumn:
        return self._combine_masks(operator.or_, other)

    __rand__, __ror__ = __and__, __or__

    def _compare_rows(self, operation: Operation, other: Any) -> list[bool]:
        if isinstance(other, str):
            other = {"true": True, "false": False}.get(other.lower(), other)
        return super()._compare_rows(operation, other)

    def _combine_masks(self, operation: Operation, other: Any) -> BooleanColumn:
        self.metadata.validate_no_missing()
        mask = to_mask(other, len(self))
        return BooleanColumn(list(map(int, map(operation, self, mask))))


class CategoricalColumn(_Comparable, Sequence[Any]):
    """The *level*, or category, of each row as text. A missing value is None."""

    column_type = ColumnType.TEXT

    def __init__(
        self,
        labels: Iterable[str | None] = (),
        metadata: ColumnMetadata = NO_METADATA,
        level_order: Iterable[str] = (),
    ):
        self._labels = tuple(labels)
        self.metadata = metadata
        self.level_order = tuple(level_order)  # if the source declares one

    @property
    def name(self) -> str:
        """The name in the table, or "" for a column that has none."""
        return self.metadata.name

    def __len__(self) -> int:
        return len(self._labels)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._labels)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self.take(range(len(self))[key])
        return self.take(key) if is_sequence(key) else self._labels[to_index(key, len(self))]

    def __repr__(self) -> str:
        return repr(list(self))

    def take(self, indices: Iterable[int]) -> CategoricalColumn:
        """Return the rows that `indices`, or a Boolean mask, select. See to_indices."""
        indices = to_indices(indices, len(self))
        labels = take_items(self._labels, indices)
        return CategoricalColumn(labels, self.metadata.take(indices), self.level_order)

    def _compare_rows(self, operation: Operation, other: Any) -> list[bool]:
        return compare_labels(operation, self._labels, other, self.name or "the column")


type Column = NumericColumn | CategoricalColumn


def get_metadata(column: RationalColumn | CategoricalColumn) -> ColumnMetadata:
    """Return the metadata of `column`. The result of arithmetic has none."""
    return getattr(column, "metadata", NO_METADATA)
