"""Match new rows to the schema of a fitted model: by name, wherever there are names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..columns.coercion import get_single_column, validate_equal_indexes, validate_equal_lengths
from ..columns.names import find_matching_names, find_name
from ..columns.typed import CategoricalColumn, Column, DateColumn, Dialect, NumericColumn
from ..errors import DataError
from ..regression.terms import Levels
from ..render.text import format_list
from .containers import Frame
from .conversion import format_level, match_boolean_level, to_numeric_column
from .dataset import Dataset, build_dataset
from .missing import advise_on_missing_values
from .schema import Feature, Schema
from .validation import format_levels

MAX_EXACT_FLOAT_INTEGER = 2**53


class MatchedPoints(NamedTuple):
    """The features of the rows to predict."""

    features: Mapping[str, Column]
    n: int
    is_single: bool = False  # if so, the caller expects one result and not a list


def match_points(
    x: Any, schema: Schema, levels: Levels, *, by_position: bool = False
) -> MatchedPoints:
    """Return the points in x. With `by_position`, unnamed features ignore the names in x."""
    frame = _build_frame(x, schema)
    if by_position and not any(feature.is_named for feature in schema.features):
        frame.has_keys = False
    validate_equal_indexes(frame.container)
    names = _match_names(frame, schema)
    with advise_on_missing_values(frame, names):
        features = _match_columns(frame, names, schema, levels)
    validate_known_levels(features, levels)
    lengths = {name: len(column) for name, column in features.items()}
    validate_equal_lengths(lengths)
    n = max(lengths.values()) if lengths else len(frame.get_values(frame.names[0]))
    return MatchedPoints(features, n, frame.is_single_point)


def match_dataset(x: Any, y: Any, weights: Any, schema: Schema, levels: Levels) -> Dataset:
    """Return rows with their target. y may be None if x has a column of the target's name."""
    frame, target = _build_frame(x, schema), schema.target
    if y is None:
        if not frame.is_named:
            raise DataError(f"y is missing. Pass it, or add a column named {target.name} to x.")
        y = frame.get_values(frame.names[find_name(target.name, frame.names)])
    validate_equal_indexes(frame.container, y, weights)
    names = _match_names(frame, schema)
    with advise_on_missing_values(frame, names, y, weights):
        y = to_numeric_column(get_single_column(y, "y"), target.name, schema.dialect)
        features = _match_columns(frame, names, schema, levels)
        dataset = build_dataset(features, y, target.name, weights)
    validate_known_levels(dataset.drop_zero_weight_rows().features, levels)
    dataset = dataset._replace(y=target.convert_unit(dataset.y))
    _validate_no_missing_codes(dataset.y, target.name, schema.dialect)
    if not len(dataset.y):
        raise DataError("x and y are empty; they must have at least one row.")
    return dataset


def validate_known_levels(features: Mapping[str, Column], levels: Levels) -> None:
    """Raise DataError for a level that was not fitted, since it has no coefficient."""
    for name, known in levels.items():
        column = features[name]
        if unknown := set(column) - set(known):
            index = min(map(column.index, unknown))
            location = column.metadata.format_location(index, name) if len(column) > 1 else name
            raise DataError(
                f"{location} is {column[index]!r}, a level that is in none of the fitted rows. "
                f"The known levels are {format_levels(known)}."
            )


def find_unfitted_rows(dataset: Dataset, levels: Levels) -> set[int]:
    """Return the rows of any level whose weights are all 0, which the model cannot predict."""
    rows: set[int] = set()
    for name, known in levels.items() if dataset.weights is not None else ():
        unknown = set(column := dataset.features[name]).difference(known)
        rows.update(i for i, level in enumerate(column) if level in unknown)
    return rows


def drop_unfitted_levels(dataset: Dataset, levels: Levels) -> Dataset:
    """Return the rows of `dataset` that the model can predict."""
    if unfitted := find_unfitted_rows(dataset, levels):
        return dataset.take([i for i in range(len(dataset.y)) if i not in unfitted])
    return dataset


def _build_frame(x: Any, schema: Schema) -> Frame:
    return Frame(x, schema.feature_names, is_named=any(f.is_named for f in schema.features))


def _match_columns(
    frame: Frame, names: Sequence[str], schema: Schema, levels: Levels
) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for feature, name in zip(schema.features, names, strict=True):
        if feature.name in levels:
            columns[feature.name] = _match_levels(frame, name, levels[feature.name])
        elif feature.is_categorical:  # the formula does not use it
            columns[feature.name] = frame.get_column(name)
        else:
            columns[feature.name] = _match_numbers(frame.get_values(name), feature, schema.dialect)
    return columns


def _match_names(frame: Frame, schema: Schema) -> list[str]:
    """Return the name in `frame` of each feature."""
    names = schema.feature_names
    has_common_name = frame.has_keys and any(find_matching_names(n, frame.names) for n in names)
    if has_common_name or not names or (frame.is_named and schema.features[0].is_named):
        return [frame.names[find_name(name, frame.names)] for name in names]
    if len(frame.names) != len(names):
        raise DataError(
            f"The model requires a value for each of {format_list(names)}, but x has "
            f"{len(frame.names)} per point. Pass them in that order, or by name."
        )
    return frame.names


def _match_numbers(values: Any, feature: Feature, dialect: Dialect) -> NumericColumn:
    column = to_numeric_column(values, feature.name, dialect)
    if len(column) and isinstance(column, DateColumn) != feature.is_date:
        expected = "a date, such as 2024-03-14" if feature.is_date else "a number"
        fitted, actual = ("dates", "numbers") if feature.is_date else ("numbers", "dates")
        raise DataError(
            f"{feature.name} was fitted on {fitted}; expected {expected}, got {actual}."
        )
    column = feature.convert_unit(column)
    _validate_no_missing_codes(column, feature.name, dialect)
    return column


def _validate_no_missing_codes(column: NumericColumn, name: str, dialect: Dialect) -> None:
    """Raise DataError for a number, such as -999, that meant a missing value in the fitted file."""
    for code in dialect.missing if not isinstance(column, DateColumn) else ():
        try:
            index = column.to_floats().index(float(code.replace(dialect.decimal or ".", ".")))
        except ValueError:  # the code is not a number, or does not occur
            continue
        raise DataError(
            f"{column.metadata.format_location(index, name)} is {code}, which meant a missing "
            "value in the fitted file. Fill it in, or drop its row."
        )


def _match_levels(frame: Frame, name: str, known: Sequence[str]) -> CategoricalColumn:
    """Return the column as categories, spelled as the fitted levels are."""
    column = frame.get_categories(name, verbatim=True)
    if set(column) <= set(known):
        return column
    column = frame.get_categories(name)
    spellings = {
        text: text if text in known else match_boolean_level(_normalize_level(text), known)
        for text in set(column)
    }
    return CategoricalColumn(map(spellings.__getitem__, column), column.metadata)


def _normalize_level(text: str) -> str:
    """Return the level that "2.0" denotes when the categories are coded as numbers: "2"."""
    with suppress(ValueError, OverflowError):
        if abs(value := float(text)) < MAX_EXACT_FLOAT_INTEGER:
            return format_level(value)
    return text
