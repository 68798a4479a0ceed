"""Effect plots for the report: the prediction as one feature varies and the others are fixed."""

from collections.abc import Sequence

from ...inputs.dataset import Dataset
from ...inputs.schema import Feature
from ...render.charts.chart import Chart, Figure, render_figure
from ...render.charts.marks import FAINT_CIRCLES, GROUP_STYLES, LINE, Mark
from ..fitting.descent import LinearPredictor
from ..fitting.solving import FittedModel
from .chart_marks import build_curve, build_strip_chart, to_coordinates
from .grid import Point, choose_conditions, find_typical_point, format_point, select_in_domain

MAX_PLOTTED_LEVELS = 30
MAX_FEATURES_IN_CAPTION = 5


def draw_effects(fitted: FittedModel, dataset: Dataset) -> Figure | None:
    typical, charts = find_typical_point(dataset), []
    for feature in fitted.features:
        if not feature.is_categorical:
            charts.append(_build_effect_chart(fitted, feature, dataset, typical))
        elif len(levels := fitted.levels[feature.name]) <= MAX_PLOTTED_LEVELS:
            if len(select_in_domain(fitted, typical, feature.name, levels)) < len(levels):
                continue
            captions = _describe_fixed_features(fitted, typical, [feature.name])
            charts.append(
                build_strip_chart(
                    LinearPredictor.from_model(fitted), feature.name, [dataset], typical, captions
                )
            )
    return render_figure(charts) if charts else None


def _build_effect_chart(
    fitted: FittedModel, feature: Feature, dataset: Dataset, typical: Point
) -> Chart:
    """Return one line for each condition on the features that interact with `feature`."""
    name, y = feature.name, fitted.schema.target.name
    x = to_coordinates(dataset.features[name])
    conditions = choose_conditions(fitted, name, dataset, typical)
    lines, groups, grouped_indices = [], [], set()
    for condition, (point_style, line_style) in zip(conditions, GROUP_STYLES, strict=False):
        grid, curve = build_curve(
            LinearPredictor.from_model(fitted), name, [x], {**typical, **condition}
        )
        if not grid:
            continue
        label = format_point(fitted, condition) or "the model"
        style = line_style if len(conditions) > 1 else LINE
        lines.append(Mark(style, grid, curve, label))
        if len(conditions) > 1 and condition.keys() <= fitted.levels.keys():
            rows = zip(*(dataset.features[other] for other in condition), strict=True)
            indices = [i for i, row in enumerate(rows) if row == tuple(condition.values())]
            groups.append(Mark(point_style, x.take(indices), dataset.y.take(indices)))
            grouped_indices.update(indices)
    others = [i for i in range(len(x)) if i not in grouped_indices]
    marks = [Mark(FAINT_CIRCLES, x.take(others), dataset.y.take(others)), *groups, *lines]
    captions = _describe_fixed_features(fitted, typical, [name, *conditions[0]])
    return Chart(f"{y} against {name}", captions, name, y, marks, feature.is_date)


def _describe_fixed_features(
    fitted: FittedModel, typical: Point, varied: Sequence[str]
) -> list[str]:
    fixed = {name: typical[name] for name in fitted.formula.features if name not in varied}
    is_listed = 0 < len(fixed) <= MAX_FEATURES_IN_CAPTION
    return [f"Predicted where {format_point(fitted, fixed)}."] if is_listed else []
