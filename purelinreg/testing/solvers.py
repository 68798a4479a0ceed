"""Run a solver on a series of test cases, and shrink and report its first failure."""

from ..errors import NoUniqueAnswerError, RegressionError
from ..inputs.validation import is_integer, validate_degree, validate_flag
from ..limits import MAX_TERMS
from ..render.text import format_list
from .answers import validate_tolerance
from .causes import LOST_DIGITS
from .convergence import is_unconverged
from .runner import Failure, Solver, SolverRunner

MAX_ROWS_IN_MESSAGE = 12
ITERATIVE_TOLERANCE = 1e-3


def check_solver(
    solver: Solver,
    hard: bool = False,
    *,
    features: int | None = None,
    fit_intercept: bool = True,
    degree: int = 1,
    unit_scale: bool = False,
    tolerance: float = 1e-11,
) -> None:
    """Raise AssertionError unless solver(x, y) returns the least-squares solution in every case.

    `solver` takes two lists, and returns (slope, intercept) or an object that has both by name.
    With `features`, x is a list of rows of that length, and it returns (coefficients, intercept).
    With a `degree` above 1, it also returns (coefficients, intercept), the lowest power first.
    With `fit_intercept=False`, it fits through the origin, and may omit the intercept of 0.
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
    runner = SolverRunner(solver, hard, features, fit_intercept, degree, unit_scale, tolerance)
    _validate_options(runner)
    for case_name, rows in runner.generate_cases():
        if failure := runner.run_case(rows):
            failure = _shrink_failure(runner, failure)
            raise AssertionError(_format_failure(runner, failure, case_name)) from failure.exception


def _validate_options(runner: SolverRunner) -> None:
    if not callable(runner.solver):
        raise RegressionError(
            f"solver must be a function, and not its result; got {runner.solver!r:.60}."
        )
    for name in "hard", "fit_intercept", "unit_scale":
        validate_flag(getattr(runner, name), name)
    if runner.hard and runner.unit_scale:
        raise RegressionError("hard=True and unit_scale=True are mutually exclusive. Pass one.")
    validate_degree(runner.degree)
    max_features = MAX_TERMS // runner.degree
    if runner.features is not None and not is_integer(runner.features, 1, max_features):
        raise RegressionError(
            f"features must be None or an integer from 1 to {max_features}; "
            f"got {runner.features!r:.60}."
        )
    validate_tolerance(runner.tolerance)


def _shrink_failure(runner: SolverRunner, failure: Failure) -> Failure:
    """Return the failure on the shortest prefix of its rows that a binary search finds."""
    passing_count = 1
    while (row_count := (passing_count + len(failure.rows)) // 2) > passing_count:
        try:
            shorter = runner.run_case(failure.rows[:row_count])
        except NoUniqueAnswerError:
            shorter = None
        if shorter:  # a cause can match a few points by chance, so it must explain both failures
            failure = shorter._replace(causes=[c for c in shorter.causes if c in failure.causes])
        else:
            passing_count = row_count
    return failure


def _format_failure(runner: SolverRunner, failure: Failure, case_name: str) -> str:
    x, y = runner.split_rows(failure.rows[:MAX_ROWS_IN_MESSAGE])
    suffix = " and more" if len(failure.rows) > MAX_ROWS_IN_MESSAGE else ""
    lines = [
        f"The solver fails on {len(failure.rows)} points ({case_name}).",
        f"x = {x}{suffix}",
        f"y = {y}{suffix}",
        *failure.details,
    ]
    if option_advice := _suggest_options(runner):
        lines.append(option_advice)
    causes = failure.causes
    if set(causes) <= {LOST_DIGITS} and is_unconverged(runner, failure):
        advice = "Increase its number of iterations"
        if not option_advice and (options := _format_changes(runner, _relax_for_iteration(runner))):
            advice += f", and pass {options}"
        causes = [f"the solver is iterative, and stops short of convergence. {advice}"]
    return "\n  ".join(lines + [f"Likely cause: {cause}." for cause in causes[:1]])


def _suggest_options(runner: SolverRunner) -> str | None:
    """Return advice on the first change of options with which the solver passes every case."""
    unit_scale = "on well-conditioned data of order 1. To test only those, as for gradient descent"
    alternatives = [
        (runner._replace(hard=False), "on the standard cases. To omit the ill-conditioned ones"),
        (runner._replace(fit_intercept=False), "as a fit through the origin. If that is intended"),
        (runner._replace(hard=False, unit_scale=True), unit_scale),
        (_relax_for_iteration(runner), f"to a few digits {unit_scale}"),
    ]
    for alternative, description in alternatives:
        cases = (rows for _, rows in alternative.generate_cases())
        if alternative != runner and not any(map(alternative.run_case, cases)):
            return f"It passes {description}, pass {_format_changes(runner, alternative)}."
    return None


def _relax_for_iteration(runner: SolverRunner) -> SolverRunner:
    tolerance = max(runner.tolerance, ITERATIVE_TOLERANCE)
    return runner._replace(hard=False, unit_scale=True, tolerance=tolerance)


def _format_changes(runner: SolverRunner, alternative: SolverRunner) -> str:
    """Return the options of `alternative` that differ from those of `runner`, as arguments."""
    options = alternative._asdict()
    return format_list([f"{k}={v}" for k, v in options.items() if v != getattr(runner, k)])
