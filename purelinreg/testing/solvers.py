"""Run a solver on a series of test cases, and shrink and report its first failure."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

from ..api.fitting.model import Model, fit
from ..columns.coercion import to_builtin
from ..errors import NoUniqueAnswerError, RegressionError
from .answers import Estimates, find_mismatches, label_estimates
from .cases import Rows, generate_hard_cases, generate_standard_cases, generate_unit_scale_cases
from .causes import suggest_causes
from .reference import to_finite_float

type Solver = Callable[[Any, Any], Any]

MAX_ROWS_IN_MESSAGE = 12
UNIT_SCALE_HINT = (
    "It passes on well-conditioned data of order 1. To test only those, as for gradient descent, "
    "pass unit_scale=True."
)


def check_solver(
    solver: Solver,
    hard: bool = False,
    *,
    features: int | None = None,
    unit_scale: bool = False,
    tolerance: float = 1e-11,
) -> None:
    """Raise AssertionError unless solver(x, y) returns the least-squares solution in every case.

    `solver` takes two lists, and returns (slope, intercept) or an object that has both by name.
    With `features`, x is a list of rows of that length, and it returns (coefficients, intercept).
    `hard` adds ill-conditioned data, on which the sum formula fails in floating point.
    `unit_scale` uses only well-conditioned data of order 1, as an iterative solver needs.
    `tolerance` is as for `assert_least_squares`. Raise RegressionError if an argument is invalid.

    >>> from purelinreg import sum_formula
    >>> check_solver(sum_formula, hard=True)
    >>> check_solver(lambda x, y: sum_formula(y, x))
    Traceback (most recent call last):
    AssertionError: The solver fails on 2 points (integers).
      x = [1, 4]
      y = [3, 8]
      It returned Line(slope=Fraction(3, 5), intercept=Fraction(-4, 5))
      Expected (1.6666666666666667, 1.3333333333333333)
      ...
      Likely cause: x and y are swapped...
    """
    __tracebackhide__ = True  # pytest then points at the caller
    if not callable(solver):
        raise RegressionError(f"solver must be a function, and not its result; got {solver!r:.60}.")
    if features is not None and (type(features) is not int or features < 1):
        raise RegressionError(f"features must be a positive integer or None; got {features!r}.")
    if hard and unit_scale:
        raise RegressionError("hard=True and unit_scale=True are mutually exclusive. Pass one.")
    feature_count = features or 1
    unit_scale_cases = generate_unit_scale_cases(feature_count)
    cases = list(unit_scale_cases if unit_scale else generate_standard_cases(feature_count))
    if hard:
        cases += generate_hard_cases(feature_count)
    run_case = partial(_run_case, solver, features, tolerance)
    for case_name, rows in cases:
        if failure := run_case(rows):
            failure = _shrink_failure(failure, rows, run_case)
            if not unit_scale and not any(run_case(case) for _, case in unit_scale_cases):
                failure = failure._replace(details=[*failure.details, UNIT_SCALE_HINT])
            raise AssertionError(failure.format_message(case_name)) from failure.exception


class Failure(NamedTuple):
    x: list[Any]
    y: list[float]
    details: list[str]  # lines of the message
    causes: list[str]  # the likeliest first
    exception: Exception | None = None  # what the solver raised

    def format_message(self, case_name: str) -> str:
        suffix = " and more" if len(self.y) > MAX_ROWS_IN_MESSAGE else ""
        lines = [
            f"The solver fails on {len(self.y)} points ({case_name}).",
            f"x = {self.x[:MAX_ROWS_IN_MESSAGE]}{suffix}",
            f"y = {self.y[:MAX_ROWS_IN_MESSAGE]}{suffix}",
            *self.details,
            *(f"Likely cause: {cause}." for cause in self.causes[:1]),
        ]
        return "\n  ".join(lines)


def _run_case(solver: Solver, features: int | None, tolerance: float, rows: Rows) -> Failure | None:
    """Return the failure of `solver` on `rows`, or None if it passes."""
    x, y = [row[:-1] if features else row[0] for row in rows], [row[-1] for row in rows]
    model, arguments = fit(x, y), deepcopy((x, y))
    intercept, *slopes = expected = [model.intercept, *model.coefficients.values()]
    expected_line = f"Expected {slopes if features else slopes[0], intercept}"
    try:
        result = solver(*arguments)
    except Exception as exception:
        causes = list(suggest_causes([], expected, rows))
        return Failure(x, y, [f"It raised {exception!r}", expected_line], causes, exception)

    result_name = "coefficients" if features else "slope"
    estimates = _parse_result(result, result_name, model)
    if repr(arguments) != repr((x, y)):
        estimates, mismatches = [], ["It modified x or y in place. It must use a copy."]
    elif not estimates:
        mismatches = [f"It must return a pair: ({result_name}, intercept)."]
    elif not (mismatches := find_mismatches(estimates, model, tolerance)):
        return None
    actual = [to_finite_float(value) for _, value in estimates if isinstance(value, Real)]
    details = [f"It returned {result!r:.300}", expected_line, *mismatches]
    return Failure(x, y, details, list(suggest_causes(actual, expected, rows)))


def _parse_result(result: Any, result_name: str, model: Model) -> Estimates:
    """Return the estimates in a pair, a mapping or an object, or [] if it has the wrong shape."""
    for names in ((result_name, "intercept"), ("coef_", "intercept_")):  # ours and scikit-learn's
        if isinstance(result, Mapping) and set(names) <= result.keys():
            result = [result[name] for name in names]
        elif all(hasattr(result, name) for name in names):
            result = [getattr(result, name) for name in names]
    try:
        slopes, intercept = to_builtin(result)
        return label_estimates(model, intercept, **{result_name: slopes})
    except TypeError, ValueError:
        return []


def _shrink_failure(
    failure: Failure, rows: Rows, run_case: Callable[[Rows], Failure | None]
) -> Failure:
    """Return the failure on the shortest prefix of `rows` that a binary search finds."""
    passing_count = 1
    while (row_count := (passing_count + len(failure.y)) // 2) > passing_count:
        try:
            shorter = run_case(rows[:row_count])
        except NoUniqueAnswerError:
            shorter = None
        if shorter:  # a cause can match a few points by chance, so it must explain both failures
            failure = shorter._replace(causes=[c for c in shorter.causes if c in failure.causes])
        else:
            passing_count = row_count
    return failure
