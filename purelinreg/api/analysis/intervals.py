"""`intervals`: confidence and prediction intervals. inference/estimates.py has the mathematics."""

import math
from fractions import Fraction
from typing import Any

from ...columns.exact import RationalColumn, to_float
from ...inference.estimates import ColumnEstimates, Interval
from ...inputs.matching import Points
from ...inputs.validation import validate_level, validate_weight
from ...regression.inversion import invert_interval
from ...render.document import Block
from ...render.records import Result
from ...render.text import format_interval, format_number, format_percent
from ..fitting.evaluation import back_transform
from ..fitting.model import Model, unwrap_model
from ..fitting.solving import FittedModel
from .notes import NO_DEGREES_OF_FREEDOM

UNDEFINED_INTERVAL = (math.nan, math.nan)


def intervals(model: Model, x: Any, *, level: float = 0.95, weight: float | None = None) -> Any:
    """Return a Prediction if x is one point, or a list of them if it is many.

    x is as for `model.predict`, and `level` is the confidence level. In a weighted model the
    error variance of a new observation depends on its `weight`.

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
    return results[0] if points.is_single else results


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
        return f"<Prediction: {self._get_blocks()[0]}>"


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
    fitted: FittedModel, points: Points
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
