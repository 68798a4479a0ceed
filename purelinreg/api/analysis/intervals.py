"""`intervals`: confidence and prediction intervals. inference/estimates.py has the mathematics."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from ...columns.exact import RationalColumn, to_float
from ...columns.typed import CategoricalColumn, Column
from ...errors import RegressionError
from ...inference.estimates import ColumnEstimates, Interval
from ...inputs.matching import MatchedPoints
from ...inputs.schema import Feature
from ...inputs.validation import validate_level, validate_weight
from ...regression.inversion import invert_interval
from ...render.document import (
    Block,
    TableBlock,
    escape_control_characters,
    render_html,
    render_text,
)
from ...render.records import Result
from ...render.text import format_interval, format_number, format_percent
from ..fitting.evaluation import back_transform
from ..fitting.model import Model, unwrap_model
from ..fitting.solving import FittedModel
from .notes import NO_DEGREES_OF_FREEDOM

UNDEFINED_INTERVAL = (math.nan, math.nan)
MAX_ROWS_LISTED = 60  # a longer table shows only END_ROW_COUNT rows at each end
END_ROW_COUNT = 5


def intervals(model: Model, x: Any, *, level: float = 0.95, weight: float | None = None) -> Any:
    """Return a Prediction if x is one point, or a list of them if it is many.

    The list prints as a table. x is as for `model.predict`, and `level` is the confidence level.
    In a weighted model, the error variance of a new observation depends on its `weight`.

    >>> from purelinreg import fit
    >>> at_six = intervals(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]), 6)
    >>> at_six.value, [round(bound, 2) for bound in at_six.confidence + at_six.prediction]
    (7.4, [3.95, 10.85, 2.64, 12.16])

    Raises DataError if x does not match the features, and RegressionError for an invalid option.
    """
    fitted = unwrap_model(model)
    points = fitted.match_points(x)
    level, target = validate_level(level), fitted.formula.target
    error_variance = get_error_variance(fitted, weight)

    X = fitted.build_design_matrix(points.features, points.n)
    estimates = ColumnEstimates(fitted.solution, X)
    values, confidence = estimates.values, estimates.compute_intervals(level)
    prediction = [UNDEFINED_INTERVAL] * points.n
    if error_variance is not None:
        prediction = estimates.compute_intervals(level, to_float(error_variance, "1 / weight"))
    if not target.is_feature:
        values = list(back_transform(target, RationalColumn.from_floats(values)))
        confidence = [invert_interval(target, *interval) for interval in confidence]
        prediction = [invert_interval(target, *interval) for interval in prediction]

    is_extrapolation, notes = _flag_extrapolation(fitted, points)
    if reason := _explain_undefined(fitted, error_variance is not None):
        for i in (i for i, (low, _) in enumerate(prediction) if math.isnan(low)):
            notes[i] += (reason,)
    levels = [level] * points.n
    results = list(map(Prediction, values, confidence, prediction, levels, is_extrapolation, notes))
    if points.is_single:
        return results[0]
    columns = [(feature, points.features[feature.name]) for feature in fitted.features]
    return _PredictionSource(tuple(results), columns, fitted.schema.target.name).build_list(results)


class Prediction(Result):
    """The prediction at one point, and its two intervals. An undefined bound is nan."""

    value: float
    confidence: Interval  # for the mean response
    prediction: Interval  # for one new observation
    level: float
    is_extrapolation: bool | None  # whether the point is outside the fitted range; None if unknown
    notes: tuple[str, ...]

    def _get_blocks(self) -> list[Block]:
        sentences = [format_number(self.value, decimals=2), *format_intervals(self)]
        return [". ".join(sentences) + ".", *self.notes]

    def __repr__(self) -> str:
        return escape_control_characters(f"<Prediction: {self._get_blocks()[0]}>")


class PredictionList(list[Prediction]):
    """A list of Predictions that prints as a table, with the point that each one is for."""

    _source: _PredictionSource

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, bool):
            raise RegressionError(f"The index of a prediction must be an integer; got {index}.")
        item = super().__getitem__(index)
        return self._source.build_list(item) if isinstance(item, list) else item

    def __repr__(self) -> str:
        blocks = self._source.tabulate_predictions(self)
        return render_text(blocks) if blocks else super().__repr__()

    def _repr_html_(self) -> str | None:
        blocks = self._source.tabulate_predictions(self)
        return render_html(blocks) if blocks else None


class _PredictionSource(NamedTuple):
    """The result of one call, in its original order. The caller may sort or shorten its list."""

    predictions: tuple[Prediction, ...]
    columns: list[tuple[Feature, Column]]
    target_name: str

    def build_list(self, predictions: Iterable[Prediction]) -> PredictionList:
        result = PredictionList(predictions)
        result._source = self
        return result

    def tabulate_predictions(self, predictions: list[Prediction]) -> list[Block]:
        """Return a table and its notes, or [] unless there are predictions, all from this call."""
        indices = {id(prediction): i for i, prediction in enumerate(self.predictions)}
        if not predictions or not all(id(prediction) in indices for prediction in predictions):
            return []
        notes = list(dict.fromkeys(note for prediction in predictions for note in prediction.notes))

        def format_row(prediction: Prediction) -> list[str]:
            point = [_format_cell(*pair, indices[id(prediction)]) for pair in self.columns]
            numbers = ", ".join(str(notes.index(note) + 1) for note in prediction.notes)
            return [*point, *format_cells(prediction), *([numbers] if notes else [])]

        header = [feature.name for feature, _ in self.columns]
        header += format_header(f"predicted {self.target_name}", predictions[0].level)
        header += ["notes"] if notes else []
        footer = [f"{number}. {note}" for number, note in enumerate(notes, start=1)]
        if len(predictions) <= MAX_ROWS_LISTED:
            return [TableBlock(header, list(map(format_row, predictions))), *footer]
        first, last = predictions[:END_ROW_COUNT], predictions[-END_ROW_COUNT:]
        rows = [*map(format_row, first), ["..."] * len(header), *map(format_row, last)]
        return [TableBlock(header, rows), f"{len(predictions):,} predictions.", *footer]


def _format_cell(feature: Feature, column: Column, index: int) -> str:
    if isinstance(column, CategoricalColumn):
        return str(column[index])
    return feature.format_value(column.take([index]).to_fractions()[0])


def format_header(name: str, level: float) -> list[str]:
    """Return the headings of `format_cells`, with `name` over the value."""
    percent = format_percent(level)
    return [name, f"{percent} confidence interval", f"{percent} prediction interval"]


def format_cells(prediction: Prediction) -> list[str]:
    bounds = map(format_interval, (prediction.confidence, prediction.prediction))
    return [format_number(prediction.value, decimals=2), *bounds]


def format_intervals(prediction: Prediction) -> list[str]:
    level = format_percent(prediction.level)
    return [
        f"{level} confidence interval (mean): {format_interval(prediction.confidence)}",
        f"{level} prediction interval (new observation): {format_interval(prediction.prediction)}",
    ]


def get_error_variance(fitted: FittedModel, weight: float | None) -> Fraction | None:
    """Return the error variance of a new observation in units of σ², or None if it is unknown."""
    if weight is None:
        return None if fitted.sums.is_weighted else Fraction(1)
    return 1 / validate_weight(weight)


def _flag_extrapolation(
    fitted: FittedModel, points: MatchedPoints
) -> tuple[list[bool | None], list[tuple[str, ...]]]:
    """Return whether each point is outside the fitted range (None if unknown), and its notes."""
    flags: list[bool | None] = [False] * points.n
    notes: list[tuple[str, ...]] = [()] * points.n
    for feature in fitted.features:
        for indices, is_certain, note in feature.find_extrapolations(points.features[feature.name]):
            for i in indices:
                notes[i] += (note,)
                if is_certain:
                    flags[i] = True
                elif flags[i] is False:
                    flags[i] = None
    return flags, notes


def _explain_undefined(fitted: FittedModel, is_weight_known: bool) -> str:
    """Return the reason that would make a prediction interval undefined, or "" if none can."""
    if not fitted.solution.df:
        return f"The intervals are undefined because {NO_DEGREES_OF_FREEDOM}."
    if not is_weight_known:
        return "The prediction interval is undefined because the new row's weight is unknown."
    if not fitted.formula.target.is_feature:
        name = fitted.fitted_target_name
        return f"An interval is undefined because it includes an impossible value of {name}."
    return ""
