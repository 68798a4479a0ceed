"""`inverse_predict`. inference/calibration.py has the mathematics."""

import math
from fractions import Fraction
from typing import Any

from ...columns.coercion import is_sequence
from ...columns.dates import is_in_calendar
from ...columns.exact import RationalColumn, compute_square_root, to_float
from ...columns.typed import BooleanColumn, DateColumn, NumericColumn
from ...errors import DataError, NoUniqueAnswerError, RegressionError
from ...inference.calibration import (
    MAX_FIELLER_G,
    compute_fieller_g,
    compute_replicate_f,
    estimate_inverse,
    invert_line,
)
from ...inference.distributions import compute_f_p_value
from ...inference.estimates import Interval
from ...inputs.conversion import to_numeric_column
from ...inputs.notation import format_formula
from ...inputs.schema import Feature
from ...inputs.validation import validate_level
from ...regression.variance import compute_variance
from ...render.document import Block
from ...render.records import Result
from ...render.text import UNDEFINED, format_number, format_percent
from ..fitting.model import Model, unwrap_model
from ..fitting.solving import FittedModel
from .intervals import UNDEFINED_INTERVAL, get_error_variance
from .notes import NO_DEGREES_OF_FREEDOM

# Responses are not replicates if they vary far more than the residuals, and either significantly
# or over a large part of the fitted range. The latter decides if few standards leave F weak.
MAX_REPLICATE_F = 16
MAX_ORDINARY_F = 4  # above this, a significant F gets a warning
SIGNIFICANCE_LEVEL = 0.001
MAX_RELATIVE_DEVIATION = Fraction(1, 20)  # their standard deviation, over the line's range of y


def inverse_predict(
    model: Model, y: Any, *, level: float = 0.95, weight: float | None = None
) -> InversePrediction:
    """Estimate the x of one sample from its response y, or from a list of replicate responses.

    `model` is the calibration line, and `level` is the confidence level. A weighted model requires
    the `weight` of one response.

    >>> from purelinreg import fit
    >>> line = fit([0, 0.1, 0.2, 0.3, 0.4, 0.5], [0, 12.36, 24.83, 35.91, 48.79, 60.42])
    >>> sample = inverse_predict(line, [29.32, 29.16, 29.51])
    >>> round(sample.value, 3), round(sample.standard_error, 4)
    (0.241, 0.0024)

    Raises RegressionError if the model is not a straight line or an option is invalid,
    NoUniqueAnswerError if its slope is 0, and DataError if y is invalid or is not replicates.
    """
    fitted = unwrap_model(model)
    responses = _validate_calibration(fitted, y)
    level, error_variance = validate_level(level), get_error_variance(fitted, weight)
    solution, [feature] = fitted.solution, fitted.features
    count, notes = len(responses), []
    variance = compute_variance(responses) * count / (count - 1) if count > 1 else Fraction(0)
    cause = _explain_undefined(fitted, variance, error_variance)
    if variance:
        notes += _check_replicates(fitted, count, variance, None if cause else error_variance)

    x = invert_line(solution, responses.compute_mean())
    if feature.is_date and not is_in_calendar(x):
        raise DataError(f"The line reaches that y at a {feature.name} outside the years 1 to 9999.")
    point = NumericColumn.from_column(RationalColumn.from_fractions([x]))
    notes += [extrapolation.note for extrapolation in feature.find_extrapolations(point)]
    standard_error, interval = None, UNDEFINED_INTERVAL
    if cause or error_variance is None:
        notes.append(f"The standard error and the interval are undefined because {cause}.")
    else:
        estimate = estimate_inverse(solution, x, error_variance / count)
        standard_error, g = estimate.standard_error, compute_fieller_g(solution, level)
        if g >= 1:
            notes.append(
                "The interval is undefined because the slope is not significantly different from 0."
            )
        else:
            low, high = estimate.compute_interval(level)
            interval = to_float(low, "the interval"), to_float(high, "the interval")
            if g > MAX_FIELLER_G:
                notes.append("The slope is imprecise, so the interval is too narrow.")
    error = to_float(standard_error, "the standard error")
    return InversePrediction(
        to_float(x, feature.name), error, interval, level, tuple(notes), feature, count
    )


class InversePrediction(Result):
    """The estimated x of one sample, and its uncertainty. An undefined value is nan."""

    value: float
    standard_error: float
    interval: Interval
    level: float
    notes: tuple[str, ...]
    _feature: Feature
    _replicate_count: int

    def _get_blocks(self) -> list[Block]:
        x, error = self._feature, format_number(self.standard_error)
        bounds = [x.format_value(Fraction(b)) for b in self.interval if not math.isnan(b)]
        count = self._replicate_count
        source = f"From the mean of {count:,} replicates, " if count > 1 else ""
        return [
            f"{source}{x.name} is {x.format_value(Fraction(self.value))}, with a standard error "
            f"of {error}{' days' if x.is_date else ''}. {format_percent(self.level)} confidence "
            f"interval: {' to '.join(bounds) or UNDEFINED}.",
            *self.notes,
        ]


def _validate_calibration(fitted: FittedModel, y: Any) -> NumericColumn:
    """Return the responses, if the model is a line that can be inverted."""
    if not fitted.is_straight_line:
        raise RegressionError(
            "Inverse prediction requires a straight line in one numeric feature; got "
            f"{format_formula(fitted.formula)}. To calibrate on a transformed scale, compute the "
            "transformed values as new columns."
        )
    responses = to_numeric_column(y if is_sequence(y) else [y], "y", fitted.schema.dialect)
    responses = fitted.schema.target.convert_unit(responses)
    if not len(responses) or isinstance(responses, (BooleanColumn, DateColumn)):
        raise DataError("y must be one number, or a list of replicates that is not empty.")
    if fitted.solution.b[-1] == 0:
        raise NoUniqueAnswerError("The slope is 0, so a response y does not determine x.")
    return responses


def _check_replicates(
    fitted: FittedModel, count: int, variance: Fraction, error_variance: Fraction | None
) -> list[str]:
    """Return any warning about the responses' `variance`. Raise DataError if it is too large.

    `error_variance` is None if the residuals cannot estimate the variance of a response.
    """
    solution, [feature] = fitted.solution, fitted.features
    f, is_significant = math.inf, False
    if error_variance is not None:
        f = compute_replicate_f(solution, variance, error_variance)
        if f <= MAX_ORDINARY_F:
            return []
        is_significant = compute_f_p_value(f, count - 1, solution.df) < SIGNIFICANCE_LEVEL
    x_bounds = [feature.low, feature.high, *([] if solution.has_intercept else [Fraction(0)])]
    y_range = abs(solution.b[-1]) * (max(x_bounds) - min(x_bounds))
    deviation = compute_square_root(variance)
    if f > MAX_REPLICATE_F and (is_significant or deviation > MAX_RELATIVE_DEVIATION * y_range):
        raise DataError(
            f"The {count:,} values of y are not replicates of one sample: their standard "
            f"deviation, {format_number(deviation, 3)}, is far more than the line's residuals can "
            "explain. Run the inverse prediction once for each sample."
        )
    if is_significant:
        return ["The replicates vary more than the residuals do, so the interval is too narrow."]
    return []


def _explain_undefined(
    fitted: FittedModel, variance: Fraction, error_variance: Fraction | None
) -> str:
    """Return the reason that the standard error is undefined, or "" if it is defined."""
    if not fitted.solution.df:
        return NO_DEGREES_OF_FREEDOM
    if error_variance is None:
        return "the weight of a response is unknown"
    if variance and fitted.is_perfect:
        return "the line fits perfectly, so its residuals cannot estimate the replicates' error"
    return ""
