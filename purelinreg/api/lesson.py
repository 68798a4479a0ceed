"""The lesson's functions for any container: validate, convert, call the lesson, and round.

The lesson is slow on Fractions, because each addition computes a common denominator. But a change
of units changes its results to match. So this file passes it integers, each column's numerators,
and converts the result back to the units of the data.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from numbers import Number
from typing import Any

from .. import formulas, metrics
from ..columns.coercion import (
    is_sequence,
    to_column_pair,
    to_rational_column,
    validate_equal_indexes,
    validate_equal_lengths,
)
from ..columns.exact import (
    RationalColumn,
    build_overflow_error,
    compute_square_root,
    scale_values,
    to_float,
)
from ..errors import DataError, NoUniqueAnswerError, RegressionError
from ..inputs.containers import get_column_name, split_targets
from ..inputs.splitting import (
    count_rows,
    make_indexable,
    split_indices,
    take_rows,
)
from ..inputs.validation import validate_flag
from ..render.document import Verbatim, render_html

FORMULA_NOTE = """
    As a function of `purelinreg`, it takes x and y in any container. It raises DataError if a
    value or length is invalid, and its ValueError is a NoUniqueAnswerError.
"""
METRIC_NOTE = """
    As a function of `purelinreg`, it takes the observed values `y_true`, the predictions `y_pred`
    and the weights `sample_weight` in any container, and returns the nearest float. For
    several columns, it returns the mean of their scores. It raises DataError if a value or length
    is invalid, and LimitError if the result overflows a float.
"""


def _show_lesson[F: Callable[..., Any]](lesson: Callable[..., Any], note: str) -> Callable[[F], F]:
    """Make `help` and `inspect.getsource` show the function `lesson` for the decorated one."""

    def decorate(function: F) -> F:
        function.__doc__ = (lesson.__doc__ or "") + note.replace("\n    ", "\n")
        # `inspect` follows __wrapped__ to the source. For the signature, __signature__ stops it.
        vars(function).update(__wrapped__=lesson, __signature__=None)
        return function

    return decorate


class Line(formulas.Line):
    """The line  y = slope·x + intercept."""

    __slots__ = ()

    def predict(self, x: Any) -> Any:
        """Return the fitted value at `x` as the nearest float, or a list if `x` is a sequence."""
        column = to_rational_column(x if is_sequence(x) else [x], "x")
        predictions = super().predict(column).to_floats("a prediction")
        return predictions if is_sequence(x) else predictions[0]

    def __str__(self) -> str:
        try:
            return super().__str__()
        except OverflowError:
            raise build_overflow_error("the slope or the intercept") from None

    def _repr_html_(self) -> str:
        return render_html([Verbatim(self)])


@_show_lesson(formulas.sum_formula, FORMULA_NOTE)
def sum_formula(x: Iterable[Any], y: Iterable[Any], *, number: type = Fraction) -> Line:
    return _run_formula(formulas.sum_formula, x, y, number)


@_show_lesson(formulas.deviation_formula, FORMULA_NOTE)
def deviation_formula(x: Iterable[Any], y: Iterable[Any], *, number: type = Fraction) -> Line:
    return _run_formula(formulas.deviation_formula, x, y, number)


@_show_lesson(metrics.mean_absolute_error, METRIC_NOTE)
def mean_absolute_error(
    y_true: Iterable[Any], y_pred: Iterable[Any], *, sample_weight: Any = None
) -> float:
    maes = _run_metric(metrics.mean_absolute_error, y_true, y_pred, sample_weight, unit_power=1)
    return _round_mean(maes, "the MAE")


@_show_lesson(metrics.mean_squared_error, METRIC_NOTE)
def mean_squared_error(
    y_true: Iterable[Any], y_pred: Iterable[Any], *, sample_weight: Any = None
) -> float:
    mses = _run_metric(metrics.mean_squared_error, y_true, y_pred, sample_weight, unit_power=2)
    return _round_mean(mses, "the MSE")


@_show_lesson(metrics.root_mean_squared_error, METRIC_NOTE)
def root_mean_squared_error(
    y_true: Iterable[Any], y_pred: Iterable[Any], *, sample_weight: Any = None
) -> float:
    # The lesson's math.sqrt would round the MSE first, and then round its root.
    mses = _run_metric(metrics.mean_squared_error, y_true, y_pred, sample_weight, unit_power=2)
    return _round_mean(list(map(compute_square_root, mses)), "the RMSE")


@_show_lesson(metrics.r2_score, METRIC_NOTE)
def r2_score(y_true: Iterable[Any], y_pred: Iterable[Any], *, sample_weight: Any = None) -> float:
    scores = _run_metric(metrics.r2_score, y_true, y_pred, sample_weight, unit_power=0)
    return _round_mean(scores, "R²")


def train_test_split(
    *columns: Any,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: Any = None,
    shuffle: bool = True,
) -> list[Any]:
    """Return the training set and the test set of each of `columns`, split at the same rows.

    `test_size` and `train_size` are each a proportion (0.2) or a row count (6).
    `random_state`, a seed or a NumPy RandomState, selects the same rows as in scikit-learn. With
    `shuffle=False`, the first rows train and the next rows test, which suits a time series.

    >>> train_test_split([1, 2, 3, 4, 5], [2, 4, 5, 4, 7], test_size=0.4, random_state=42)
    [[3, 1, 4], [2, 5], [5, 2, 4], [4, 7]]

    Raises DataError if the lengths differ, and RegressionError if a size or the seed is invalid.
    """
    if not columns:
        raise DataError("train_test_split requires at least one column, such as x and y.")
    validate_flag(shuffle, "shuffle")
    containers = make_indexable({f"argument {i}": c for i, c in enumerate(columns, start=1)}, "")
    index_sets = split_indices(count_rows(containers), train_size, test_size, random_state, shuffle)
    return [take_rows(column, indices) for column in containers.values() for indices in index_sets]


def _run_formula(formula: Callable[..., formulas.Line], x: Any, y: Any, number: type) -> Line:
    """Validate x and y, and return their line by `formula`, calculated in the type `number`."""
    if (
        not isinstance(number, type)
        or issubclass(number, (bool, complex))
        or not issubclass(number, Number)
    ):
        raise RegressionError(
            f"number must be a type such as Fraction or float; got {number!r:.60}."
        )
    validate_equal_indexes(x, y)
    x, y = to_column_pair(x=x, y=y)
    n = len(x)
    if n == 1:
        raise NoUniqueAnswerError("x and y have one point; a line requires at least two.")
    if number is not Fraction:
        return _call_formula(formula, _round_values(x, number), _round_values(y, number))
    x_scale, y_scale = n * x.denominator, n * y.denominator  # n makes the means integers too
    m, c = _call_formula(formula, _to_integers(x, x_scale), _to_integers(y, y_scale))
    return Line(m * Fraction(x_scale, y_scale), c * Fraction(1, y_scale))


def _call_formula(formula: Callable[..., formulas.Line], x: list[Any], y: list[Any]) -> Line:
    try:
        return Line(*formula(x, y, number=type(x[0])))
    except ValueError:
        raise NoUniqueAnswerError(
            "x is constant, or floats have rounded its sum of squares to 0, so the slope is "
            "undefined. x must have at least two different values."
        ) from None


def _run_metric(
    metric: Callable[..., Any], y_true: Any, y_pred: Any, sample_weight: Any, unit_power: int
) -> list[Any]:
    """Validate the arguments, and return each target's exact `metric`, in y's unit^`unit_power`."""
    w = None if sample_weight is None else _convert_weights(sample_weight)
    scores = []
    for observed, predicted in _pair_targets(y_true, y_pred):
        y, y_hat = to_column_pair(y_true=observed, y_pred=predicted)
        if w is not None:
            validate_equal_lengths({"y_true": len(y), "sample_weight": len(w)})
        scale = math.lcm(y.denominator, y_hat.denominator)
        score = metric(_to_integers(y, scale), _to_integers(y_hat, scale), sample_weight=w)
        scores.append(score / scale**unit_power)
    return scores


def _pair_targets(y_true: Any, y_pred: Any) -> Iterable[tuple[Any, Any]]:
    """Pair the columns by position, as scikit-learn does."""
    (observed, _), (predicted, _) = split_targets(y_true, "y_true"), split_targets(y_pred, "y_pred")
    if len(observed) != len(predicted):
        raise DataError(
            f"y_true and y_pred must have the same number of columns; got {len(observed)} and "
            f"{len(predicted)}."
        )
    if len(observed) > 1:
        names, others = list(map(get_column_name, observed)), list(map(get_column_name, predicted))
        if names != others and set(names) == set(others):
            raise DataError("y_true and y_pred order their columns differently. Reorder one.")
    return zip(observed, predicted, strict=True)


def _round_mean(scores: list[Any], description: str) -> float:
    return to_float(sum(scores, Fraction(0)) / len(scores), description)


def _convert_weights(sample_weight: Any) -> list[int]:
    """Return integers in proportion to the weights, since only their ratios matter."""
    w = to_rational_column(sample_weight, "sample_weight")
    low, high = w.get_range()
    if low < 0 or high == 0:
        raise DataError("Each sample_weight must be 0 or more, and at least one must be positive.")
    return _to_integers(w, w.denominator)


def _to_integers(column: RationalColumn, scale: int) -> list[int]:
    """Return the values of `column` times `scale`, which is a multiple of its denominator."""
    return list(scale_values(column.numerators, scale // column.denominator))


def _round_values(column: RationalColumn, number: type) -> list[Any]:
    """Return the values of `column` in a type that rounds, such as float or Decimal."""
    if number is float:
        return column.to_floats()
    return [number(value.numerator) / value.denominator for value in column.to_fractions()]
