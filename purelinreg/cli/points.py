"""Parse the values that --predict and --inverse give on the command line."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import Model
from ..columns.dates import to_datetime
from ..columns.names import find_matching_names, find_name, normalize_text
from ..columns.typed import BooleanColumn, CategoricalColumn, Column, DateColumn
from ..errors import DataError
from ..inputs.schema import Feature
from ..reader import ReadOptions, parse_strings
from ..render.text import format_list


class PointArgument(NamedTuple):
    """One point of --predict, as it was typed and as it was parsed."""

    description: str  # such as "TV = 100, radio = 20"
    columns: dict[str, Column]  # of one row

    def to_scalars(self) -> dict[str, Any]:
        return {name: to_scalar(column) for name, column in self.columns.items()}


def parse_points(
    model: Model, groups: Sequence[Sequence[str]], options: ReadOptions
) -> list[PointArgument]:
    """Return the points of each --predict option. `groups` has the arguments of each."""
    features = model.sums.features
    names = [feature.name for feature in features]
    rows = [texts for arguments in groups for texts in _assign_arguments(arguments, names)]
    if not rows:
        return []
    columns = {
        f.name: parse_values([r[f.name] for r in rows], f, options, "--predict") for f in features
    }
    return [
        PointArgument(
            ", ".join(f"{name} = {texts[name]}" for name in names),
            {name: column.take([i]) for name, column in columns.items()},
        )
        for i, texts in enumerate(rows)
    ]


def parse_values(
    texts: Sequence[str], feature: Feature, options: ReadOptions, option_name: str
) -> Column:
    """Return `texts` as one column, so that values given together share a format and a unit."""
    if feature.is_categorical:
        return CategoricalColumn(map(normalize_text, texts))
    for text in texts:
        _validate_value(text, feature, options, option_name)
    return parse_strings(texts, f"{option_name} {feature.name}", options)


def _validate_value(text: str, feature: Feature, options: ReadOptions, option_name: str) -> None:
    """Raise DataError unless `text` could be a cell of this feature in the fitted file."""
    column = parse_strings([text], f"{option_name} {feature.name}", options)
    expected = "a date such as 2024-03-14" if feature.is_date else "a number"
    if column.metadata.missing_indices:
        problem = f"{option_name} has {text!r} for {feature.name}, which denotes a missing value"
        raise DataError(f"{problem}; expected {expected}.")
    if isinstance(column, CategoricalColumn) or isinstance(column, DateColumn) != feature.is_date:
        raise DataError(f"{option_name} has {text!r} for {feature.name}; expected {expected}.")
    separators = options.fitted.decimal, options.decimal
    uses_decimal_points = options.fitted.delimiter == "," and "," not in separators
    if uses_decimal_points and column.metadata.decimal_count and "." not in text:
        raise DataError(
            f"{option_name} has {text!r}, which could be one value or two. Use a decimal point, "
            "and spaces between values."
        )
    feature.validate_unit(column)


def to_scalar(column: Column) -> Any:
    """Return the level, Boolean, exact number or date in a column of one row."""
    if isinstance(column, (CategoricalColumn, BooleanColumn)):
        return column[0]
    value = column.compute_sum()
    return to_datetime(value) if isinstance(column, DateColumn) else value


def _assign_arguments(arguments: Sequence[str], names: list[str]) -> list[dict[str, str]]:
    """
    >>> _assign_arguments(["10", "20"], ["x"]), _assign_arguments(["B=1", "a=2"], ["a", "b"])
    ([{'x': '10'}, {'x': '20'}], [{'b': '1', 'a': '2'}])
    """
    if not names:
        raise DataError(
            "The model has no features for --predict to set. It predicts its intercept."
        )
    pairs = [_split_assignment(argument.strip(), names) for argument in arguments]
    if len(names) == 1:
        return [{names[0]: value} for _, value in pairs]
    if sorted(name for name, _ in pairs) != sorted(names):
        absent = [name for name in names if name not in dict(pairs)]
        problem = f"has no value for {format_list(absent)}" if absent else "has too many values"
        example = " ".join(f"{name}=..." for name in names)
        raise DataError(f"--predict {problem}. Name each feature once: --predict {example}")
    return [dict(pairs)]


def _split_assignment(argument: str, names: list[str]) -> tuple[str, str]:
    """Split at the = that follows a feature's name, since names and levels can contain one too."""
    indices = [i for i, character in enumerate(argument) if character == "="]
    if not indices:
        return "", argument
    index = next((i for i in indices if find_matching_names(argument[:i], names)), indices[0])
    return names[find_name(argument[:index], names)], argument[index + 1 :]
