"""The marks that several plots share: the rows as points, and a model's predictions as lines."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import cycle
from typing import Any

from ...columns.coercion import to_rational_column
from ...columns.exact import RationalColumn
from ...errors import RegressionError
from ...inputs.dataset import Dataset
from ...render.charts.chart import Chart
from ...render.charts.marks import CIRCLES, FAINT_CIRCLES, GROUP_STYLES, LINE, OPEN_DIAMONDS, Mark
from ..fitting.descent import LinearPredictor
from .grid import Point, find_variables, format_point, sample_range, select_in_domain, vary_feature

CURVE_SEGMENT_COUNT = 80
MAX_SPARSE_ROW_COUNT = 300


def build_point_marks(xs: Sequence[RationalColumn], ys: Sequence[RationalColumn]) -> list[Mark]:
    labels = ["observed"] if len(xs) == 1 else ["training rows", "test rows"]
    styles = (CIRCLES, OPEN_DIAMONDS)[: len(xs)]
    return [
        Mark(style, x, y, label) for style, x, y, label in zip(styles, xs, ys, labels, strict=True)
    ]


def build_curve(
    predictor: LinearPredictor,
    name: str,
    xs: Sequence[RationalColumn],
    other_features: Point,
    has_bands: bool = False,
) -> tuple[RationalColumn, RationalColumn]:
    """Return values of the feature `name` that span `xs`, and the predictions at them.

    A straight line needs only two. Values at which the model is undefined are omitted.
    """
    fitted = predictor.fitted
    values = sorted({value for x in xs if len(x) for value in sample_range(fitted, name, x)})
    if all(variable.is_feature for variable in find_variables(fitted, name)):
        low, high = values[0], values[-1]
        count = CURVE_SEGMENT_COUNT if has_bands or not fitted.formula.target.is_feature else 1
        values = [low + (high - low) * Fraction(i, count) for i in range(count + 1)]

    def evaluate(values: list[Fraction]) -> tuple[RationalColumn, RationalColumn]:
        if not values:
            return RationalColumn([]), RationalColumn([])
        y = predictor.compute_predictions(vary_feature(other_features, name, values), len(values))
        return RationalColumn.from_fractions(values), y

    try:
        return evaluate(values)
    except RegressionError:
        return evaluate(select_in_domain(fitted, other_features, name, values))


def build_group_marks(
    predictor: LinearPredictor,
    name: str,
    datasets: Sequence[Dataset],
    groups: Sequence[Point],
    other_features: Point,
) -> list[Mark]:
    """Return the points of each group, and its line over its own range of the feature `name`.

    A group is a level of each of the same categorical features. Rows in no group are gray.
    """
    indices = [_group_rows(dataset, list(groups[0])) for dataset in datasets]
    xs = [to_coordinates(dataset.features[name]) for dataset in datasets]
    points, lines = [], []
    for group, (point_style, line_style) in zip(groups, cycle(GROUP_STYLES)):
        rows = [each.pop(tuple(group.values()), []) for each in indices]
        group_xs = [x.take(each) for x, each in zip(xs, rows, strict=True)]
        if len(xs[0]) > MAX_SPARSE_ROW_COUNT:  # or the points would hide the lines
            point_style = point_style._replace(opacity=point_style.opacity / 2)
        styles = point_style, OPEN_DIAMONDS._replace(color=point_style.color)
        for style, x, dataset, each in zip(styles, group_xs, datasets, rows, strict=False):
            points.append(Mark(style, x, dataset.y.take(each)))
        if any(rows):
            x, y = build_curve(predictor, name, group_xs, {**other_features, **group})
            label = (
                format_point(predictor.fitted, group) if len(groups) <= len(GROUP_STYLES) else ""
            )
            lines.append(Mark(line_style, x, y, label))
    others = [index for each in indices[0].values() for index in each]
    return [Mark(FAINT_CIRCLES, xs[0].take(others), datasets[0].y.take(others)), *points, *lines]


def _group_rows(dataset: Dataset, names: Sequence[str]) -> dict[tuple[Any, ...], list[int]]:
    """Return the indices of the rows that have each combination of the features `names`."""
    indices = defaultdict(list)
    for index, key in enumerate(zip(*(dataset.features[name] for name in names), strict=True)):
        indices[key].append(index)
    return indices


def build_strip_chart(
    predictor: LinearPredictor,
    name: str,
    datasets: Sequence[Dataset],
    other_features: Point,
    captions: list[str],
) -> Chart:
    """Return a strip of points for each level, crossed by a line at the prediction for it."""
    y, levels = predictor.fitted.schema.target.name, predictor.fitted.levels[name]
    columns = vary_feature(other_features, name, levels)
    predictions = predictor.compute_predictions(columns, len(levels))
    strips = [jitter_levels(dataset.features[name], levels) for dataset in datasets]
    marks = build_point_marks([dataset.y for dataset in datasets], strips)
    for i in range(len(levels)):
        across = to_coordinates([-i - 0.4, -i + 0.4])
        marks.append(Mark(LINE, predictions.take([i, i]), across, "" if i else "predicted"))
    return Chart(f"{y} by {name}", captions, y, name, marks, y_levels=levels)


def jitter_levels(labels: Sequence[Any], levels: Sequence[str]) -> RationalColumn:
    """Return −i for level i, plus a repeatable offset of up to 0.3 that separates the points."""
    hundredths = {level: -100 * i for i, level in enumerate(levels)}
    return RationalColumn([hundredths[v] + i * 37 % 61 - 30 for i, v in enumerate(labels)], 100)


def get_overall_range(columns: Sequence[RationalColumn]) -> RationalColumn:
    bounds = [bound for column in columns for bound in column.get_range()]
    return RationalColumn.from_fractions([min(bounds), max(bounds)])


def to_coordinates(values: Sequence[Any]) -> RationalColumn:
    return to_rational_column(values, "a plotted value")
