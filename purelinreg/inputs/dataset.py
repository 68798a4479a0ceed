"""The arguments of `fit` become a formula, a dataset of exact columns, and its schema."""

__lazy_modules__ = [f"{__package__}.parser"]

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..columns.coercion import get_single_column, validate_equal_indexes, validate_equal_lengths
from ..columns.names import find_matching_names, find_name
from ..columns.typed import (
    BooleanColumn,
    CategoricalColumn,
    Column,
    ColumnType,
    DateColumn,
    NumericColumn,
)
from ..errors import DataError, RegressionError
from ..regression.expressions import Expression
from ..regression.terms import Formula, Term
from .containers import Frame, get_column_name
from .conversion import match_boolean_level, to_numeric_column
from .missing import advise_on_missing_values
from .parser import parse_formula
from .schema import Feature, Schema, merge_dialects
from .validation import validate_degree


class Dataset(NamedTuple):
    """Columns of equal length, with no missing values."""

    features: dict[str, Column]
    y: NumericColumn
    weights: NumericColumn | None = None

    def take(self, indices: Sequence[int]) -> Dataset:
        features = {name: column.take(indices) for name, column in self.features.items()}
        weights = None if self.weights is None else self.weights.take(indices)
        return Dataset(features, self.y.take(indices), weights)

    def find_positive_weight_rows(self) -> Sequence[int]:
        """Return the indices of the rows that affect the fit."""
        if self.weights is None or self.weights.get_range()[0] > 0:
            return range(len(self.y))
        return self.weights.find_indices_outside(0, 0)

    def drop_zero_weight_rows(self) -> Dataset:
        """Return only the rows that affect the fit."""
        indices = self.find_positive_weight_rows()
        return self if len(indices) == len(self.y) else self.take(indices)


class ModelInput(NamedTuple):
    """What is to be fitted, and to which rows."""

    formula: Formula
    dataset: Dataset
    is_named: bool = True  # whether the features came with names
    source_columns: Sequence[str] = ()  # the names in x, used or not

    def build_schema(self) -> Schema:
        """Describe the columns. Rows of weight 0 are not part of the fitted range."""
        columns, y = self.dataset.drop_zero_weight_rows().features, self.dataset.y
        features = [Feature.from_column(name, c, self.is_named) for name, c in columns.items()]
        [name] = self.formula.target.features
        target = Feature(name, ColumnType.NUMBER, True, y.metadata.unit, y.rounding_error)
        dialect = merge_dialects(column.metadata.dialect for column in (*columns.values(), y))
        return Schema(tuple(features), target, dialect)


def build_model_input(x: Any, y: Any, degree: int, formula: str | None, weights: Any) -> ModelInput:
    """Validate the arguments of `fit`, and convert them to a formula and exact columns."""
    frame = Frame(x)
    validate_equal_indexes(frame.container, y, weights)
    if formula is None:
        if y is None:
            raise DataError('y is missing. Pass it, or name the target in formula="y ~ a + b".')
        return build_polynomial_input(frame, y, degree, weights)
    validate_degree(degree)
    if degree != 1:
        raise RegressionError("Pass degree or formula, not both. A formula can contain x + x^2.")
    parsed = parse_formula(
        formula, frame.names, None if y is None else get_column_name(y), frame.can_be_categorical
    )
    return _build_formula_input(frame, y, parsed, weights)


def build_polynomial_input(frame: Frame, y: Any, degree: int, weights: Any) -> ModelInput:
    """Return the input for a model of every feature, and of each number's powers to `degree`."""
    validate_degree(degree)
    y_name = get_column_name(y)
    target_name = y_name or "y"
    with advise_on_missing_values(frame, frame.names, y, weights):
        features = {name: frame.get_column(name) for name in frame.names}
        dataset = build_dataset(features, y, target_name, weights)
    if y_name in features and list(features[target_name]) == list(dataset.y):
        raise DataError(
            f"The target {target_name} is also a feature of x, and would predict itself. Remove it "
            "from x."
        )
    effects = [
        Term(Expression.from_feature(name).raise_to_power(exponent))
        for name, column in features.items()
        for exponent in range(1, 2 if isinstance(column, CategoricalColumn) else degree + 1)
    ]
    booleans = tuple(name for name, column in features.items() if isinstance(column, BooleanColumn))
    formula = Formula(
        Expression.from_feature(target_name), tuple(effects), numeric_booleans=booleans
    )
    return ModelInput(formula, dataset, frame.is_named, frame.names)


def build_dataset(features: dict[str, Column], y: Any, target_name: str, weights: Any) -> Dataset:
    """Convert y and `weights`, and check that they have one value for each row of `features`."""
    y = to_numeric_column(get_single_column(y, "y"), target_name)
    if isinstance(y, DateColumn):
        raise DataError(f"The target {target_name} holds dates; it must hold numbers.")
    for name, column in features.items():
        if len(column) != len(y):
            validate_equal_lengths({name: len(column), f"the target {target_name}": len(y)})
    return Dataset(features, y, None if weights is None else _convert_weights(weights, len(y)))


def _build_formula_input(frame: Frame, y: Any, formula: Formula, weights: Any) -> ModelInput:
    """Return the input for a parsed `formula`, converting only the columns that it needs."""
    factors, [target_name] = dict(formula.factors), formula.target.features
    # Unnamed columns can be matched only by their order, so every one is kept.
    names = formula.features if frame.is_named else [n for n in frame.names if n != target_name]
    with advise_on_missing_values(frame, [*names, target_name] if y is None else names, y, weights):
        features = {
            n: frame.get_categories(n) if n in factors else frame.get_column(n) for n in names
        }
        formula = _encode_booleans(formula, features)
        target = frame.get_values(target_name) if y is None else y
        dataset = build_dataset(features, target, target_name, weights)
    if y is not None and find_matching_names(target_name, frame.names):
        name = frame.names[find_name(target_name, frame.names)]
        if list(dataset.y) != list(frame.get_column(name)):
            raise DataError(f"y differs from the column {name}, which the formula names. Omit y.")
    return ModelInput(formula, dataset, frame.is_named, frame.names)


def _encode_booleans(formula: Formula, features: dict[str, Column]) -> Formula:
    """Make each Boolean in `features` categorical, as in R, unless it is used as a number."""
    bare = {v.features[0] for effect in formula.effects for v in effect if v.is_feature}
    booleans = [name for name, column in features.items() if isinstance(column, BooleanColumn)]
    for name in bare.intersection(booleans).difference(formula.numeric_booleans):
        features[name] = CategoricalColumn(map(str, features[name]), features[name].metadata)
    factors = tuple(
        (name, level and match_boolean_level(level, set(features[name])))
        for name, level in formula.factors
    )
    numeric = tuple(name for name in formula.numeric_booleans if name in booleans)
    return formula._replace(factors=factors, numeric_booleans=numeric)


def _convert_weights(values: Any, row_count: int) -> NumericColumn:
    """Return one nonnegative weight for each of `row_count` rows, or raise DataError."""
    weights = to_numeric_column(values, "weights")
    validate_equal_lengths({"weights": len(weights), "the target": row_count})
    low, high = weights.get_range()
    if low < 0:
        location = weights.metadata.format_location(
            weights.find_indices_outside(0, high)[0], "weights"
        )
        raise DataError(f"{location} is negative; weights must be 0 or more.")
    return weights
