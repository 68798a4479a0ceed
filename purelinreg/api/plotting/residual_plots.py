"""`plot_residuals`: the four standard diagnostic plots."""

import math
from collections.abc import Sequence
from heapq import nlargest
from typing import Any

from ...columns.exact import RationalColumn
from ...inference.influence import find_influential_rows, find_outliers, find_unit_leverage_rows
from ...inference.normality import compute_normal_scores
from ...inputs.captions import validate_title
from ...inputs.dataset import Dataset
from ...render.charts.chart import Chart, Figure, render_figure
from ...render.charts.marks import CIRCLES, DASHES, DIAMONDS, Mark
from ..analysis.residuals import ResidualAnalysis, analyze_residuals
from ..fitting.model import Model, get_dataset, unwrap_model
from .chart_marks import build_point_marks, get_overall_range, to_coordinates
from .plots import match_test_set

LABELED_ROW_COUNT = 3  # as in R
STANDARDIZED_LABEL = "standardized residual"


def plot_residuals(
    model: Model,
    x: Any = None,
    y: Any = None,
    test: Any = None,
    *,
    weights: Any = None,
    title: str | None = None,
) -> Figure:
    """Plot residuals against fitted values, normal Q-Q, scale-location, and leverage.

    x, y and `weights` are the fitted rows, which are needed only if `model` has not kept them.
    `test`, as in `plot_fit`, is added to the first panel. Each panel labels its three most extreme
    rows, by line number or else by index. `title` goes above the panels.

    >>> from purelinreg import fit
    >>> plot_residuals(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))
    <Figure: Residuals against fitted values, Normal Q-Q, Scale-location and Leverage>

    Raises DataError if the rows are not the fitted ones.
    """
    fitted = unwrap_model(model)
    analysis = analyze_residuals(fitted, get_dataset(model, x, y, weights))
    return draw_residuals(analysis, match_test_set(fitted, test), validate_title(title))


def draw_residuals(
    analysis: ResidualAnalysis, test_set: Dataset | None = None, title: str = ""
) -> Figure:
    charts = [_build_residual_chart(analysis, test_set)]
    # A perfect fit has no standardized residuals, and nor has a row of leverage 1.
    if indices := [i for i, r in enumerate(analysis.influence.standardized) if math.isfinite(r)]:
        builders = _build_qq_chart, _build_scale_location_chart, _build_leverage_chart
        charts += [build_chart(analysis, indices) for build_chart in builders]
    return render_figure(charts, title)


def _build_residual_chart(analysis: ResidualAnalysis, test_set: Dataset | None) -> Chart:
    fitted, y_hats, es = analysis.fitted, [analysis.residuals.y_hat], [analysis.residuals.e]
    if test_set:
        y_hats.append(fitted.compute_fitted_values(test_set.features, len(test_set.y)))
        es.append(fitted.compute_residuals(test_set))
    marks = build_point_marks(y_hats, es) if test_set else [Mark(CIRCLES, y_hats[0], es[0])]
    caption = "Expected: an even band around 0, with no curvature."
    if analysis.why_undefined:
        caption = f"The other plots are undefined because {analysis.why_undefined}."
    labels = f"fitted {fitted.fitted_target_name}", "residual (observed − fitted)"
    extremes = _find_extreme_rows(analysis.influence.scaled)
    marks += [_build_zero_line(y_hats), _label_rows(analysis, extremes, y_hats[0], es[0])]
    return Chart("Residuals against fitted values", [caption], *labels, marks)


def _build_qq_chart(analysis: ResidualAnalysis, indices: list[int]) -> Chart:
    expected = to_coordinates(compute_normal_scores(len(indices)))
    r = analysis.influence.standardized
    order = sorted(indices, key=r.__getitem__)
    observed = to_coordinates([r[i] for i in order])
    diagonal = get_overall_range([expected])
    marks = [Mark(CIRCLES, expected, observed), Mark(DASHES, diagonal, diagonal)]
    marks.append(_label_rows(analysis, _find_extreme_rows(r), expected, observed, order))
    caption = "Expected: points along the dashed line."
    return Chart("Normal Q-Q", [caption], "theoretical quantiles", STANDARDIZED_LABEL, marks)


def _build_scale_location_chart(analysis: ResidualAnalysis, indices: list[int]) -> Chart:
    y = to_coordinates([math.sqrt(abs(analysis.influence.standardized[i])) for i in indices])
    x, extremes = (
        analysis.residuals.y_hat.take(indices),
        _find_extreme_rows(analysis.influence.standardized),
    )
    marks = [Mark(CIRCLES, x, y), _label_rows(analysis, extremes, x, y, indices)]
    labels = f"fitted {analysis.fitted.fitted_target_name}", f"√|{STANDARDIZED_LABEL}|"
    return Chart("Scale-location", ["Expected: no trend from left to right."], *labels, marks)


def _build_leverage_chart(analysis: ResidualAnalysis, indices: list[int]) -> Chart:
    influence, df = analysis.influence, analysis.fitted.solution.df
    h = to_coordinates(influence.leverage)
    r = to_coordinates([value if math.isfinite(value) else 0.0 for value in influence.standardized])
    marks = [Mark(CIRCLES, h.take(indices), r.take(indices)), _build_zero_line([h])]
    captions = ["Expected: no point both far right and far from 0."]
    flagged = sorted(
        {
            *find_unit_leverage_rows(influence),
            *find_outliers(influence, df),
            *find_influential_rows(influence),
        }
    )
    if flagged:
        marks.append(Mark(DIAMONDS, h.take(flagged), r.take(flagged), "worth a look"))
        captions.append(f"Marked: {analysis.format_rows(flagged)}.")
    marks.append(_label_rows(analysis, _find_extreme_rows(influence.cooks_distance), h, r))
    return Chart("Leverage", captions, "leverage", STANDARDIZED_LABEL, marks)


def _find_extreme_rows(values: Sequence[float]) -> list[int]:
    defined = (i for i, value in enumerate(values) if math.isfinite(value))
    return nlargest(LABELED_ROW_COUNT, defined, key=lambda i: abs(values[i]))


def _label_rows(
    analysis: ResidualAnalysis,
    rows: list[int],
    x: RationalColumn,
    y: RationalColumn,
    plotted_rows: Sequence[int] | None = None,
) -> Mark:
    """Return the labels of `rows`. `plotted_rows` is the row of each point, if that differs."""
    indices = rows if plotted_rows is None else list(map(plotted_rows.index, rows))
    labels = [analysis.format_rows([row]) for row in rows]
    return Mark(CIRCLES._replace(opacity=0), x.take(indices), y.take(indices), annotations=labels)


def _build_zero_line(xs: Sequence[RationalColumn]) -> Mark:
    return Mark(DASHES, get_overall_range(xs), RationalColumn([0, 0]))
