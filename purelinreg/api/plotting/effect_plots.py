"""Effect plots for the report: the prediction as one feature varies and the others are fixed."""

from collections.abc import Sequence

from ...inputs.dataset import Dataset
from ...inputs.schema import Feature
from ...render.charts.chart import Chart, Figure, render_figure
from ...render.charts.marks import FAINT_CIRCLES, GROUP_STYLES, LINE, Mark
from ..fitting.descent import LinearPredictor
from ..fitting.solving import FittedModel
from .chart_marks import build_curve, build_group_marks, build_strip_chart, to_coordinates
from .grid import Point, choose_conditions, find_typical_point, format_point, select_in_domain

MAX_PLOTTED_LEVELS = 30
MAX_FEATURES_IN_CAPTION = 5


def draw_effects(
    fitted: FittedModel, dataset: Dataset, features: Sequence[Feature]
) -> Figure | None:
    """Return a panel for each of `features` that can be drawn, or None if none can."""
    predictor, typical, charts = LinearPredictor.from_model(fitted), find_typical_point(dataset), []
    for feature in features:
        if not feature.is_categorical:
            charts.append(_build_effect_chart(predictor, feature, dataset, typical))
        elif len(levels := fitted.levels[feature.name]) <= MAX_PLOTTED_LEVELS:
            if len(select_in_domain(fitted, typical, feature.name, levels)) < len(levels):
                continue
            captions = _describe_fixed_features(fitted, typical, [feature.name])
            charts.append(build_strip_chart(predictor, feature.name, [dataset], typical, captions))
    return render_figure(charts) if charts else None


def _build_effect_chart(
    predictor: LinearPredictor, feature: Feature, dataset: Dataset, typical: Point
) -> Chart:
    """Return one line for each condition on the features that interact with `feature`."""
    fitted, name = predictor.fitted, feature.name
    conditions = choose_conditions(fitted, name, dataset, typical)
    if len(conditions) > 1 and conditions[0].keys() <= fitted.levels.keys():
        marks = build_group_marks(predictor, name, [dataset], conditions, typical)
    else:
        x = to_coordinates(dataset.features[name])
        marks = [Mark(FAINT_CIRCLES, x, dataset.y)]
        for condition, (_, style) in zip(conditions, GROUP_STYLES, strict=False):
            grid, curve = build_curve(predictor, name, [x], {**typical, **condition})
            label = format_point(fitted, condition) or "the model"
            if grid:
                marks.append(Mark(style if len(conditions) > 1 else LINE, grid, curve, label))
    y = fitted.schema.target.name
    captions = _describe_fixed_features(fitted, typical, [name, *conditions[0]])
    return Chart(f"{y} against {name}", captions, name, y, marks, feature.is_date)


def _describe_fixed_features(
    fitted: FittedModel, typical: Point, varied: Sequence[str]
) -> list[str]:
    fixed = {name: typical[name] for name in fitted.formula.features if name not in varied}
    is_listed = 0 < len(fixed) <= MAX_FEATURES_IN_CAPTION
    return [f"Predicted where {format_point(fitted, fixed)}."] if is_listed else []
