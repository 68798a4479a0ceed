"""Choose the feature values at which the plots and the report evaluate a model."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from ...columns.exact import RationalColumn
from ...columns.typed import CategoricalColumn, Column, NumericColumn
from ...errors import RegressionError
from ...inputs.dataset import Dataset
from ...regression.expressions import Expression
from ...render.text import format_list, get_exponent, round_significant
from ..fitting.solving import FittedModel

type Value = Fraction | str
type Point = Mapping[str, Value]

MAX_CONDITIONS = 6
CURVE_SAMPLE_SIZE = 200


def to_columns(points: Sequence[Point]) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for name, first in points[0].items():
        if isinstance(first, str):
            columns[name] = CategoricalColumn(str(point[name]) for point in points)
        else:
            values = RationalColumn.from_fractions([Fraction(point[name]) for point in points])
            columns[name] = NumericColumn.from_column(values)
    return columns


def find_typical_point(dataset: Dataset) -> Point:
    """Return the median of each numeric feature, and the mode of each categorical one."""
    return {
        name: compute_quantile(c, 0.5)
        if isinstance(c, NumericColumn)
        else Counter(c).most_common(1)[0][0]
        for name, c in dataset.features.items()
    }


def compute_quantile(column: RationalColumn, proportion: float) -> Fraction:
    """Return the quantile, rounded to three digits if that moves it by under 1% of the range."""
    order = sorted(range(len(column)), key=column.to_floats().__getitem__)
    [value] = column.take([order[round(proportion * (len(order) - 1))]]).to_fractions()
    low, high = column.get_range()
    rounded = Fraction(round_significant(value, 3))
    return rounded if low <= rounded <= high and 100 * abs(rounded - value) <= high - low else value


def choose_conditions(
    fitted: FittedModel, name: str, dataset: Dataset, typical: Point
) -> list[Point]:
    """Return values of the features that interact with `name`, at each of which to describe it.

    A categorical or binary feature takes each of its values. Any other takes its quartiles or, if
    `name` is categorical, its median. If that makes too many combinations, all take typical values.
    """
    effects = [effect.features for effect in fitted.formula.effects]
    interacting = dict.fromkeys(
        f for effect in effects if name in effect for f in effect if f != name
    )
    choices: list[Sequence[Value]] = []
    for other in interacting:
        column = dataset.features[other]
        if isinstance(column, CategoricalColumn):
            most_common = dict(Counter(column).most_common(MAX_CONDITIONS))
            choices.append([level for level in fitted.levels[other] if level in most_common])
        elif len(set(column)) == 2:
            choices.append(column.get_range())
        elif name in fitted.levels:
            choices.append([typical[other]])
        else:
            choices.append(sorted({compute_quantile(column, 0.25), compute_quantile(column, 0.75)}))
    if math.prod(map(len, choices)) > MAX_CONDITIONS:
        choices = [[typical[other]] for other in interacting]
    return [dict(zip(interacting, values, strict=True)) for values in product(*choices)]


def find_variables(fitted: FittedModel, name: str) -> set[Expression]:
    """Return the variables of the model that depend on the feature `name`."""
    return {v for effect in fitted.formula.effects for v in effect if name in v.features}


def sample_range(fitted: FittedModel, name: str, column: RationalColumn) -> list[Fraction]:
    """Return ascending values of a feature that span `column` closely enough to trace its curve."""
    low, high = column.get_range()
    variables = find_variables(fitted, name)
    if low == high or all(variable.is_feature for variable in variables):
        return [low, high]
    step = Fraction(10) ** (get_exponent(high - low) - 2)
    values = {i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)}
    if any(v.is_rounded for v in variables):  # log and 1/x curve most where the rows may cluster
        observed = set(column[:: len(column) // CURVE_SAMPLE_SIZE + 1].to_fractions())
        nodes = [node for variable in variables for node in variable.iterate_nodes()]
        divisors = [n.children[-1] for n in nodes if n.operator == "/" or n.exponent < 0]
        has_pole = any(
            name in d.features and (not d.is_feature or low < 0 < high) for d in divisors
        )
        values = observed if has_pole else values | observed
    return sorted({low, *values, high})


def select_in_domain(
    fitted: FittedModel, point: Point, name: str, values: Sequence[Value]
) -> list[Any]:
    """Return the `values` of one feature at which the model is defined, the others at `point`."""
    try:
        fitted.compute_predictions(vary_feature(point, name, values), len(values))
    except RegressionError:
        middle = len(values) // 2
        halves = (values[:middle], values[middle:]) if middle else ()
        return [value for half in halves for value in select_in_domain(fitted, point, name, half)]
    return list(values)


def vary_feature(point: Point, name: str, values: Sequence[Value]) -> dict[str, Column]:
    return to_columns([{**point, name: value} for value in values])


def format_value(fitted: FittedModel, name: str, value: Value) -> str:
    [feature] = [feature for feature in fitted.schema.features if feature.name == name]
    return f"“{value}”" if isinstance(value, str) else feature.format_value(value)


def format_point(fitted: FittedModel, point: Point) -> str:
    return format_list([f"{name} is {format_value(fitted, name, v)}" for name, v in point.items()])
