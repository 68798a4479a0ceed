"""`gradient_descent`. regression/descent.py has the mathematics."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple, cast

from ...columns.exact import RationalColumn, to_float
from ...columns.typed import Column
from ...errors import LimitError, RegressionError
from ...inputs.dataset import build_model_input
from ...inputs.matching import MatchedPoints
from ...inputs.validation import is_integer, validate_flag
from ...limits import MAX_DESCENT_WORK
from ...regression.descent import (
    compute_curvature_bound,
    compute_distance,
    minimize_raw_loss,
    minimize_standardized_loss,
)
from ...regression.gram import combine_columns
from ...regression.variance import compute_mean_square
from ...render.document import Block, Verbatim, escape_control_characters
from ...render.records import Result
from ...render.text import format_count, format_number
from .equation import format_equation
from .evaluation import back_transform
from .model import Model, build_model, get_dataset, unwrap_model
from .solving import FittedModel

CONVERGENCE_TOLERANCE = 1e-6  # the distance to the exact coefficients, in standard deviations
DEFAULT_MAX_STEPS = 10_000
MIN_ROWS_PER_STEP = 100  # a step costs about this many rows, however few there are
MAX_DEFAULT_RATE = 0.1
RATE_SAFETY_FACTOR = 0.9
MAX_MAGNITUDE = 10**100  # of a learning rate or a raw column's mean square; more could overflow
LOSS_TOLERANCE = 1e-9  # a smaller relative increase of the loss is rounding, not divergence


def gradient_descent(
    x: Any,
    y: Any,
    *,
    learning_rate: float | None = None,
    max_steps: int | None = None,
    standardize: bool = True,
) -> Descent:
    """Fit y to x by at most `max_steps` steps of gradient descent, and return where it stopped.

    The default `learning_rate` is 0.1, or less if that could diverge, and the default `max_steps`
    is 10,000. With `standardize=False` the columns are used as they are, and every coefficient
    starts from 0, the intercept too.

    >>> descent = gradient_descent([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
    >>> descent.converged, round(descent.coefficients["x"], 6), round(descent.losses[-1], 6)
    (True, 1.0, 0.64)
    >>> gradient_descent([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], learning_rate=1.5).converged
    False

    Raises RegressionError if it does not converge, unless `learning_rate` or `max_steps` is given.
    Raises LimitError if it has not stopped within MAX_DESCENT_WORK. x, y and the other exceptions
    are as for `fit`.
    """
    has_defaults = learning_rate is None and max_steps is None
    max_steps = DEFAULT_MAX_STEPS if max_steps is None else max_steps
    _validate_options(learning_rate, max_steps)
    validate_flag(standardize, "standardize")
    model_input = build_model_input(x, y, degree=1, formula=None, weights=None)
    least_squares = build_model(model_input)
    fitted, (features, y, _) = unwrap_model(least_squares), model_input.dataset
    X = fitted.build_design_matrix(features, len(y))
    if not standardize and max(map(compute_mean_square, [*X, y])) > MAX_MAGNITUDE:
        raise RegressionError("x or y is too large for gradient descent. Pass standardize=True.")
    curvature = float(compute_curvature_bound(X, standardize))
    safe_rate = min(MAX_DEFAULT_RATE, RATE_SAFETY_FACTOR / curvature)
    rate = safe_rate if learning_rate is None else float(learning_rate)

    step_limit = MAX_DESCENT_WORK // (max(len(y), MIN_ROWS_PER_STEP) * len(X))
    minimize = minimize_standardized_loss if standardize else minimize_raw_loss
    b, losses = minimize(X, y, rate, min(max_steps, step_limit))
    distance = to_float(
        compute_distance(X, y, b, fitted.solution.b), "the distance to the solution"
    )
    if step_limit == len(losses) - 1 < max_steps and distance >= CONVERGENCE_TOLERANCE:
        raise LimitError(
            f"Gradient descent has not converged in {format_count(step_limit, 'step')}, which is "
            f"the limit for {format_count(len(y), 'row')} and {len(X)} coefficients. Pass "
            f"max_steps={step_limit} or less for the result so far, or use fit."
        )
    verdict = _describe_outcome(losses, distance, rate, safe_rate, standardize)
    if has_defaults and distance >= CONVERGENCE_TOLERANCE:
        raise RegressionError(f"{verdict} With max_steps given, the result is where it stopped.")
    equation = LinearPredictor(fitted, b).equation
    intercept, *slopes = (to_float(b_j, "a coefficient") for b_j in b)
    return Descent(
        converged=distance < CONVERGENCE_TOLERANCE,
        intercept=intercept,
        coefficients=dict(zip(fitted.term_names[1:], slopes, strict=True)),
        losses=tuple(losses),
        learning_rate=rate,
        distance=distance,
        equation=equation,
        verdict=verdict,
        _least_squares=least_squares,
        _b=tuple(b),
    )


class Descent(Result):
    """Where gradient descent stopped. Unless `converged`, that is not the least-squares fit."""

    converged: bool
    intercept: float
    coefficients: dict[str, float]
    losses: tuple[float, ...]  # the mean squared error at the start and after each step
    learning_rate: float
    distance: float  # the largest error of a coefficient, in standard deviations
    equation: str
    verdict: str
    _least_squares: Model  # which describes the features, and keeps the rows
    _b: tuple[Fraction, ...]

    @property
    def steps(self) -> int:
        return len(self.losses) - 1

    def predict(self, x: Any = ...) -> Any:
        """Return predictions from these coefficients. x and the result are as for `Model.predict`.

        >>> gradient_descent([1, 2, 3], [2, 4, 6], learning_rate=0.25, max_steps=1).predict(4)
        6.0
        """
        predictor = get_predictor(self)
        if x is ...:
            features, y, _ = get_dataset(self._least_squares)
            points = MatchedPoints(features, len(y))
        else:
            points = predictor.fitted.match_points(x)
        predictions = predictor.compute_predictions(points.features, points.n).to_floats(
            "a prediction"
        )
        return predictions[0] if points.is_single else predictions

    def _get_blocks(self) -> list[Block]:
        return [Verbatim(self.equation), self.verdict]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Descent) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self._b)

    def __repr__(self) -> str:
        outcome = "" if self.converged else ", not converged"
        return escape_control_characters(
            f"<Descent of {format_count(self.steps, 'step')}{outcome}: {self.equation}>"
        )


class LinearPredictor(NamedTuple):
    """The terms of `fitted` with the coefficients b, which need not be its least-squares ones."""

    fitted: FittedModel
    b: list[Fraction]

    @staticmethod
    def from_model(fitted: FittedModel) -> LinearPredictor:
        return LinearPredictor(fitted, fitted.solution.b)

    @property
    def is_least_squares(self) -> bool:
        return self.b == self.fitted.solution.b

    @property
    def equation(self) -> str:
        return format_equation(self.fitted, self.b)

    def compute_predictions(self, features: Mapping[str, Column], n: int) -> RationalColumn:
        y_hat = combine_columns(self.fitted.build_design_matrix(features, n), self.b)
        return back_transform(self.fitted.formula.target, y_hat)


def get_predictor(descent: Descent) -> LinearPredictor:
    return LinearPredictor(unwrap_model(descent._least_squares), list(descent._b))


def _validate_options(rate: object, max_steps: object) -> None:
    if not is_integer(max_steps, 1):
        raise RegressionError(f"max_steps must be an integer of 1 or more; got {max_steps!r:.60}.")
    is_valid = (
        rate is not True and isinstance(rate, Real) and 0 < cast("float", rate) < MAX_MAGNITUDE
    )
    if rate is not None and not is_valid:
        raise RegressionError(
            f"learning_rate must be a positive number below {MAX_MAGNITUDE:.0e}, such as 0.1; "
            f"got {rate!r:.60}."
        )


def _describe_outcome(
    losses: Sequence[float], distance: float, rate: float, safe_rate: float, standardize: bool
) -> str:
    steps = format_count(len(losses) - 1, "step")
    error = f"{format_number(distance, 2)} standard deviations from the exact solution"
    if distance < CONVERGENCE_TOLERANCE:
        return f"Converged in {steps}, and ended {error}."
    has_increased = losses[-1] > min(losses) * (1 + LOSS_TOLERANCE)
    if has_increased or (rate > safe_rate and losses[-1] >= losses[0]):
        return (
            f"Did not converge: it diverged. At a learning rate of {format_number(rate)}, each "
            f"step overshoots the minimum. After {steps} it was {error}. Use a smaller learning "
            f"rate; {format_number(safe_rate, 2)} is safe here."
        )
    advice = "Raise max_steps" if standardize else "Raise max_steps, pass standardize=True"
    return (
        f"Did not converge: after {steps} it was still {error}. The learning rate is small, or the "
        f"problem is ill-conditioned. {advice}, or use fit."
    )


def get_least_squares_model(descent: Descent) -> Model:
    return descent._least_squares
