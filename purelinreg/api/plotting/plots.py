"""Plots of a fit: the line through the points, each feature, and the loss of a gradient descent."""

import math
from collections.abc import Sequence
from typing import Any

from ...columns.coercion import get_column_keys
from ...columns.exact import RationalColumn, to_float
from ...columns.typed import NumericColumn
from ...errors import DataError, RegressionError
from ...formulas import Line
from ...inference.estimates import ColumnEstimates
from ...inputs.captions import validate_title
from ...inputs.dataset import Dataset, ModelInput, build_model_input
from ...inputs.schema import Feature
from ...inputs.validation import to_exact_number, validate_flag, validate_level
from ...regression.expressions import Expression
from ...regression.inversion import invert_interval
from ...regression.terms import Term
from ...regression.variance import compute_mean_square, compute_r_squared, compute_variance
from ...render.charts.chart import Chart, Figure, render_figure
from ...render.charts.marks import DASHES, INNER_BAND, LINE, OPEN_DIAMONDS, OUTER_BAND, Mark
from ...render.charts.svg import TEXT_COLOR
from ...render.text import (
    format_count,
    format_list,
    format_number,
    format_percent,
    format_r_squared,
)
from ..fitting.descent import Descent, LinearPredictor, get_least_squares_model, get_predictor
from ..fitting.model import Model, get_dataset, unwrap_model
from ..fitting.solving import FittedModel, fit_model
from .chart_marks import (
    build_curve,
    build_group_marks,
    build_point_marks,
    build_strip_chart,
    get_overall_range,
    to_coordinates,
)

MAX_TERMS_IN_CAPTION = 8
MAX_LOSS_POINTS = 2000


def plot_fit(
    model: Model | Line | Descent,
    x: Any = None,
    y: Any = None,
    test: Any = None,
    *,
    bands: bool = False,
    level: float = 0.95,
    title: str | None = None,
) -> Figure:
    """Plot the points and the fitted line or curve of `model`: a Model, a Line or a Descent.

    One numeric and one categorical feature get a line for each level. Any other features get a plot
    of actual against predicted. x and y default to the fitted rows, which a Line does not keep.
    `test` is (x_test, y_test). `bands` shades the confidence and prediction intervals at `level`.
    `title` replaces the default title.

    >>> from purelinreg import fit
    >>> plot_fit(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), bands=True)
    <Figure: y against x>

    Raises DataError if the rows do not match the model, and RegressionError if an option is invalid
    or `bands` is set for anything but the least-squares fit of one numeric feature.
    """
    validate_flag(bands, "bands")
    level, title = validate_level(level), validate_title(title)
    if isinstance(model, Line):
        predictor, training_set = _match_line(model, x, y)
    elif isinstance(model, Descent):
        predictor = get_predictor(model)
        training_set = get_dataset(get_least_squares_model(model), x, y)
    else:
        predictor = LinearPredictor.from_model(unwrap_model(model))
        training_set = get_dataset(model, x, y).drop_zero_weight_rows()
    test_set = match_test_set(predictor.fitted, test)
    return draw_fit(predictor, training_set, test_set, level if bands else None, title)


def plot_features(
    model: Model, x: Any = None, y: Any = None, test: Any = None, *, title: str | None = None
) -> Figure:
    """Plot the target against each feature, with a fit that ignores the other features.

    `model`, x, y, `test`, `title` and DataError are as for `plot_fit`. Raises RegressionError if
    the model has no features.

    >>> from purelinreg import fit
    >>> x, y = {"a": [1, 2, 3, 4], "b": [1, 0, 2, 5]}, [12, 4, 26, 58]
    >>> plot_features(fit(x, y))
    <Figure: y against a and y against b>
    """
    fitted = unwrap_model(model)
    training_set = get_dataset(model, x, y).drop_zero_weight_rows()
    datasets = list(filter(None, [training_set, match_test_set(fitted, test)]))
    if not fitted.features:
        raise RegressionError("The model has no features to plot. Use plot_fit.")
    charts = []
    for feature in fitted.features:
        marginal = LinearPredictor.from_model(_fit_marginal_model(fitted, feature, training_set))
        if feature.is_categorical:
            captions = _write_captions(marginal, datasets)
            chart = build_strip_chart(marginal, feature.name, datasets, {}, captions)
        else:
            chart = _build_line_chart(marginal, datasets, None)
        captions = [*chart.captions, *_describe_marginal_model(fitted, feature)]
        charts.append(chart._replace(captions=captions))
    return render_figure(charts, validate_title(title))


def plot_loss(descent: Descent, *, title: str | None = None) -> Figure:
    """Plot the loss at each step of `descent`, the result of `gradient_descent`.

    `title` replaces the default title. Raises RegressionError if an argument has the wrong type.

    >>> from purelinreg import gradient_descent
    >>> plot_loss(gradient_descent([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))
    <Figure: Loss at a learning rate of 0.1>
    """
    if not isinstance(descent, Descent):
        raise RegressionError(
            f"descent must be the result of gradient_descent; got {type(descent).__name__}."
        )
    sampled = range(0, len(descent.losses), 1 + descent.steps // MAX_LOSS_POINTS)
    steps = [step for step in sampled if math.isfinite(descent.losses[step])]
    curve = Mark(LINE, to_coordinates(steps), to_coordinates([descent.losses[s] for s in steps]))
    title = (
        validate_title(title)
        or f"Loss at a learning rate of {format_number(descent.learning_rate)}"
    )
    return render_figure([Chart(title, [descent.verdict], "step", "mean squared error", [curve])])


# Parts that the report and the other plots use too


def match_test_set(fitted: FittedModel, test: Any) -> Dataset | None:
    if test is None:
        return None
    if get_column_keys(test) is not None:  # a table that holds the target too
        return fitted.match_dataset(test, None)
    if not (isinstance(test, (tuple, list)) and len(test) == 2):
        raise DataError("test must be a table or a pair, as in test=(x_test, y_test).")
    return fitted.match_dataset(*test)


def has_one_numeric_feature(fitted: FittedModel) -> bool:
    return [feature.is_categorical for feature in fitted.features] == [False]


def find_x_feature(fitted: FittedModel) -> Feature | None:
    """Return the feature on the x axis of `draw_fit`: the only number, beside at most one other."""
    numeric = [feature for feature in fitted.features if not feature.is_categorical]
    return numeric[0] if len(numeric) == 1 and len(fitted.features) <= 2 else None


def draw_fit(
    predictor: LinearPredictor,
    training_set: Dataset,
    test_set: Dataset | None,
    band_level: float | None,
    title: str = "",
) -> Figure:
    fitted, datasets = predictor.fitted, list(filter(None, [training_set, test_set]))
    has_intervals = has_one_numeric_feature(fitted) and predictor.is_least_squares
    if band_level is not None and not has_intervals:
        raise RegressionError(
            "Bands require the least-squares fit of one numeric feature. Omit bands here."
        )
    if has_one_numeric_feature(fitted):
        chart = _build_line_chart(predictor, datasets, band_level)
    elif feature := find_x_feature(fitted):
        chart = _build_group_chart(predictor, feature, datasets)
    else:
        chart = _build_parity_chart(predictor, datasets)
    return render_figure([chart], title)


def _match_line(line: Line, x: Any, y: Any) -> tuple[LinearPredictor, Dataset]:
    """A Line has no names, so the least-squares fit of the same rows describes its columns."""
    if x is None or y is None:
        raise DataError("A Line does not keep its rows. Pass x and y, as in plot_fit(line, x, y).")
    model_input = build_model_input(x, y, degree=1, formula=None, weights=None)
    fitted = fit_model(model_input)
    if not has_one_numeric_feature(fitted):
        raise DataError("x must be one column of numbers, because a Line has one feature.")
    b = [to_exact_number(line.intercept, "intercept"), to_exact_number(line.slope, "slope")]
    return LinearPredictor(fitted, b), model_input.dataset


def _fit_marginal_model(fitted: FittedModel, feature: Feature, dataset: Dataset) -> FittedModel:
    """Return the unweighted fit of one feature, with each transformation that the model uses."""
    variables = (v for e in fitted.formula.effects for v in e if set(v.features) == {feature.name})
    formula = fitted.formula._replace(
        effects=tuple(
            map(Term, dict.fromkeys(variables) or [Expression.from_feature(feature.name)])
        ),
        has_intercept=True,
    )
    rows = Dataset({feature.name: dataset.features[feature.name]}, dataset.y)
    # A constant feature is a user's own column of ones, which replaces the intercept.
    is_constant = not feature.is_categorical and feature.low == feature.high
    return fit_model(ModelInput(formula, rows), intercept=not is_constant)


def _describe_marginal_model(fitted: FittedModel, feature: Feature) -> list[str]:
    """Return a caption that says how the fit of one feature differs from the model, if it does."""
    ignored = ["the other features"] if len(fitted.features) > 1 else []
    ignored += ["the weights"] if fitted.sums.is_weighted else []
    if not ignored:
        return []
    caption, solution = f"This fit ignores {format_list(ignored)}.", fitted.solution
    terms = [term for term in solution.terms if feature.name in term.features]
    if terms == [Term(Expression.from_feature(feature.name))]:
        slope = format_number(solution.b[solution.terms.index(terms[0])])
        caption += f" In the model, the slope is {slope}."
    return [caption]


def _build_line_chart(
    predictor: LinearPredictor, datasets: Sequence[Dataset], level: float | None
) -> Chart:
    fitted = predictor.fitted
    [feature], y = fitted.features, fitted.schema.target.name
    xs = [to_coordinates(dataset.features[feature.name]) for dataset in datasets]
    grid, curve = build_curve(predictor, feature.name, xs, {}, has_bands=level is not None)
    label = "fitted line" if fitted.is_straight_line else "fitted curve"
    marks = [
        *([] if level is None else _build_band_marks(fitted, feature, grid, level)),
        *build_point_marks(xs, [dataset.y for dataset in datasets]),
        Mark(LINE, grid, curve, label if predictor.is_least_squares else "line"),
    ]
    title, captions = f"{y} against {feature.name}", _write_captions(predictor, datasets)
    return Chart(title, captions, feature.name, y, marks, feature.is_date)


def _build_band_marks(
    fitted: FittedModel, feature: Feature, grid: RationalColumn, level: float
) -> list[Mark]:
    """Each band is a polygon: along the lower bounds, and back along the upper bounds."""
    X = fitted.build_design_matrix({feature.name: NumericColumn.from_column(grid)}, len(grid))
    estimates, target = ColumnEstimates(fitted.solution, X), fitted.formula.target
    bands = [(INNER_BAND, "confidence interval", 0)]
    if not fitted.sums.is_weighted:  # or the error variance of a new row is unknown
        bands.insert(0, (OUTER_BAND, "prediction interval", 1))
    x = grid.take([*range(len(grid)), *reversed(range(len(grid)))])
    marks = []
    for style, name, error_variance in bands:
        bounds = estimates.compute_intervals(level, error_variance)
        if not target.is_feature:
            bounds = [invert_interval(target, *interval) for interval in bounds]
        lows, highs = zip(*bounds, strict=True)
        if all(map(math.isfinite, y := [*lows, *reversed(highs)])):
            marks.append(Mark(style, x, to_coordinates(y), f"{format_percent(level)} {name}"))
    return marks


def _build_group_chart(
    predictor: LinearPredictor, feature: Feature, datasets: Sequence[Dataset]
) -> Chart:
    fitted = predictor.fitted
    [factor] = [other.name for other in fitted.features if other.is_categorical]
    groups = [{factor: level} for level in fitted.levels[factor]]
    marks = build_group_marks(predictor, feature.name, datasets, groups, {})
    if len(datasets) > 1:  # the test rows have the color of their group, and one legend entry
        nothing = RationalColumn([])
        marks.append(Mark(OPEN_DIAMONDS._replace(color=TEXT_COLOR), nothing, nothing, "test rows"))
    y = fitted.schema.target.name
    title, captions = (
        f"{y} against {feature.name}, by {factor}",
        _write_captions(predictor, datasets),
    )
    return Chart(title, captions, feature.name, y, marks, feature.is_date)


def _build_parity_chart(predictor: LinearPredictor, datasets: Sequence[Dataset]) -> Chart:
    predictions = [predictor.compute_predictions(d.features, len(d.y)) for d in datasets]
    actual, y = [dataset.y for dataset in datasets], predictor.fitted.schema.target.name
    diagonal = get_overall_range([*predictions, *actual])
    marks = [
        *build_point_marks(predictions, actual),
        Mark(DASHES, diagonal, diagonal, "perfect prediction"),
    ]
    title, captions = f"{y}: actual against predicted", _write_captions(predictor, datasets)
    return Chart(title, captions, f"predicted {y}", f"actual {y}", marks)


def _write_captions(predictor: LinearPredictor, datasets: Sequence[Dataset]) -> list[str]:
    fitted, (training_set, *test_sets) = predictor.fitted, datasets
    if predictor.is_least_squares:
        r_squared = format_r_squared(to_float(fitted.solution.r_squared, "R²"))
        n, score = fitted.sums.n_counted, f"{fitted.r_squared_name} {r_squared}"
    else:
        n, score = len(training_set.y), _format_r_squared(predictor, training_set)
    is_only_set = not test_sets and n == len(training_set.y)
    scores = [f"{score} on {format_count(n, 'row' if is_only_set else 'training row')}"]
    for test_set in test_sets:
        rows = format_count(len(test_set.y), "test row")
        scores.append(f"{_format_r_squared(predictor, test_set)} on {rows}")
    # With an interaction, a coefficient describes rows where the other feature is 0.
    terms = fitted.solution.terms
    if len(terms) > MAX_TERMS_IN_CAPTION or any(len(term) > 1 for term in terms):
        return [", ".join(scores)]
    return [predictor.equation, *fitted.schema.format_date_notes(), ", ".join(scores)]


def _format_r_squared(predictor: LinearPredictor, dataset: Dataset) -> str:
    """Return the R² of the predictions for `dataset`, in the units of y."""
    fitted, y = predictor.fitted, dataset.y
    e = y - predictor.compute_predictions(dataset.features, len(y))
    r_squared = to_float(compute_r_squared(compute_mean_square(e), compute_variance(y)), "R²")
    name = "R²" if fitted.formula.target.is_feature else f"R² of {fitted.schema.target.name}"
    return f"{name} {format_r_squared(r_squared)}"
