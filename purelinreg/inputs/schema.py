"""The schema: what a model remembers of its columns once the rows are gone."""

__lazy_modules__ = [f"{__name__.rsplit('.', 2)[0]}.columns.dates"]

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..columns.dates import format_date
from ..columns.typed import (
    BooleanColumn,
    CategoricalColumn,
    Column,
    ColumnType,
    DateColumn,
    Dialect,
    NumericColumn,
)
from ..errors import DataError
from ..regression.collinearity import Precision
from ..render.text import format_number

NO_DIALECT = Dialect()


class Extrapolation(NamedTuple):
    """Rows that are, or may be, outside a feature's fitted range, and the note that says so."""

    indices: list[int]
    is_certain: bool
    note: str


class Feature(NamedTuple):
    """The name, type, unit and range of one fitted column. The target has one too."""

    name: str
    column_type: ColumnType
    is_named: bool = True  # if not, the name was generated, and new rows are matched by order
    unit: str = ""
    rounding_error: float = 0.0
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(0)
    level_order: tuple[str, ...] = ()  # if the source declares one
    # No fitted value is outside low to high. But subtracting rows may remove the one at a bound, so
    # these are the least and greatest values that are known to remain, if there are any.
    known_range: tuple[Fraction, ...] = ()

    @staticmethod
    def from_column(name: str, column: Column, is_named: bool) -> Feature:
        """Describe `column`, which is called `name`."""
        if isinstance(column, CategoricalColumn):
            return Feature(name, column.column_type, is_named, level_order=column.level_order)
        unit, error = column.metadata.unit, column.rounding_error
        column_type = ColumnType.DATE if isinstance(column, DateColumn) else ColumnType.NUMBER
        bounds = column.get_range()
        return Feature(name, column_type, is_named, unit, error, *bounds, known_range=bounds)

    @property
    def is_categorical(self) -> bool:
        """Whether the values are levels, which get indicators."""
        return self.column_type == ColumnType.TEXT

    @property
    def is_date(self) -> bool:
        return self.column_type == ColumnType.DATE

    @property
    def precision(self) -> Precision:
        """How far the values may have been rounded, for the collinearity check."""
        return Precision(self.rounding_error, self.low <= 0 <= self.high)

    def merge_with(self, other: Feature) -> Feature:
        """Return the description of the same feature in the union of two sets of rows."""
        self._validate_same_unit(other)
        return self._replace(
            unit=self.unit or other.unit,
            rounding_error=max(self.rounding_error, other.rounding_error),
            low=min(self.low, other.low),
            high=max(self.high, other.high),
            level_order=tuple(dict.fromkeys(self.level_order + other.level_order)),
            known_range=_get_bounds(self.known_range + other.known_range),
        )

    def remove_rows(self, removed: Feature) -> Feature:
        """Return the description of the feature without the rows that `removed` describes."""
        self._validate_same_unit(removed)
        remaining = [v for v in self.known_range if not removed.low <= v <= removed.high]
        return self._replace(known_range=_get_bounds(remaining))

    def sort_levels(self, levels: Iterable[str]) -> list[str]:
        """Return the levels in their declared order, or else numerically or alphabetically."""
        levels = sorted(levels, key=lambda level: (level.casefold(), level.swapcase()))
        if all(re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", level) for level in levels):
            levels.sort(key=float)
        ranks = {level: rank for rank, level in enumerate(self.level_order)}
        return sorted(levels, key=lambda level: ranks.get(level, len(ranks)))

    def convert_unit(self, column: NumericColumn) -> NumericColumn:
        """Return `column` in the fitted unit, or raise DataError.

        A text file's 13% is read as 13, but a workbook stores 0.13 in a cell that displays it.
        """
        if self.unit == "%" and column.metadata.displayed_units == {"%"}:
            metadata = column.metadata._replace(unit="%", displayed_units=frozenset())
            column = NumericColumn.from_column(column * 100, metadata)
        self.validate_unit(column)
        return column

    def validate_unit(self, column: NumericColumn) -> None:
        if isinstance(column, BooleanColumn) and not 0 <= self.low <= self.high <= 1:
            raise DataError(f"{self.name} was fitted on numbers; got Booleans.")
        if self.unit == "%" and "%" in column.metadata.displayed_units:
            raise DataError(
                f"{self.name} was fitted on percentages, but only some of its cells are displayed "
                "as percentages. Give every cell that format."
            )
        unit = column.metadata.unit
        if unit not in ("", self.unit) and (self.unit or unit == "%"):
            expected = self.unit or "plain numbers"
            raise DataError(f"{self.name} is in {unit}, but the model was fitted on {expected}.")

    def find_extrapolations(self, column: Column) -> list[Extrapolation]:
        """Return the rows of `column` that are outside the fitted range, and those that may be."""
        if isinstance(column, CategoricalColumn):
            return []
        # The float 0.1 is not outside data that end at the decimal 0.1.
        tolerance = Fraction(max(column.rounding_error, self.rounding_error))
        outside = column.find_indices_outside(*_widen_range(self.low, self.high, tolerance))
        unknown = set(range(len(column)) if not self.known_range else ())
        if self.known_range and self.known_range != (self.low, self.high):
            unknown = set(
                column.find_indices_outside(
                    *_widen_range(self.known_range[0], self.known_range[1], tolerance)
                )
            )
        if not outside and not unknown:
            return []
        low, high = (
            self.format_value(b) if b in self.known_range else "unknown"
            for b in (self.low, self.high)
        )
        fitted_range = f"the range of the fitted rows ({low} to {high})"
        results = [
            Extrapolation(
                outside,
                True,
                f"{self.name} is outside {fitted_range}, so this is an extrapolation: the model "
                "may not hold there.",
            ),
            Extrapolation(
                sorted(unknown.difference(outside)),
                False,
                f"{self.name} may be outside {fitted_range}: subtracting rows made a bound "
                "unknown, so this may be an extrapolation.",
            ),
        ]
        return [result for result in results if result.indices]

    def format_value(self, value: Fraction) -> str:
        return format_date(value) if self.is_date else format_number(value, decimals=2)

    def _validate_same_unit(self, other: Feature) -> None:
        units = {self.unit, other.unit}
        if len(units - {""}) > 1 or units == {"", "%"}:
            both = " and ".join(unit or "plain numbers" for unit in sorted(units))
            raise DataError(f"{self.name} mixes units: {both}. Convert it to one unit.")


class Schema(NamedTuple):
    """The columns of a model, which new rows must match."""

    features: tuple[Feature, ...]  # of unnamed columns, also those that the formula does not use
    target: Feature
    dialect: Dialect = NO_DIALECT  # how the fitted file was written

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def format_date_notes(self) -> list[str]:
        return [
            f"{feature.name} counts days since 1970-01-01, so its slope is per day."
            for feature in self.features
            if feature.is_date
        ]


def merge_dialects(dialects: Iterable[Dialect | None]) -> Dialect:
    """Return each setting on which the dialects do not conflict, and all their missing codes."""
    known = [dialect for dialect in dialects if dialect and dialect != NO_DIALECT]
    if not known:
        return NO_DIALECT

    def get_setting(name: str) -> Any:
        values = {getattr(dialect, name) for dialect in known} - {None}
        return values.pop() if len(values) == 1 else None

    missing = tuple(dict.fromkeys(code for dialect in known for code in dialect.missing))
    settings = {name: get_setting(name) for name in ("decimal", "day_first", "date_format")}
    return known[0]._replace(**settings, missing=missing)


def _get_bounds(values: Sequence[Fraction]) -> tuple[Fraction, ...]:
    return (min(values), max(values)) if values else ()


def _widen_range(low: Fraction, high: Fraction, tolerance: Fraction) -> tuple[Fraction, Fraction]:
    return low - tolerance * abs(low), high + tolerance * abs(high)
