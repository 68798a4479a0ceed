"""Run a solver on one data set, and describe the failure if its result is wrong."""

from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from numbers import Real
from typing import Any, NamedTuple

from ..api.fitting.model import Model, fit
from ..columns.coercion import to_builtin
from ..render.text import format_list
from .answers import Estimates, find_mismatches, label_estimates
from .cases import (
    Case,
    Rows,
    generate_hard_cases,
    generate_standard_cases,
    generate_unit_scale_cases,
)
from .causes import suggest_causes
from .reference import to_finite_float

type Solver = Callable[[Any, Any], Any]


class Failure(NamedTuple):
    """A wrong result, or an exception, on one data set."""

    rows: Rows
    model: Model  # the exact solution
    actual: list[float]  # the numbers that the solver returned, the intercept first
    details: list[str]  # lines of the message
    causes: list[str]  # the likeliest first
    exception: Exception | None = None  # what the solver raised


class SolverRunner(NamedTuple):
    """A solver, with the validated options of `check_solver`."""

    solver: Solver
    hard: bool
    features: int | None
    fit_intercept: bool
    degree: int
    unit_scale: bool
    tolerance: float

    @property
    def result_name(self) -> str:
        return "coefficients" if self.features or self.degree > 1 else "slope"

    def generate_cases(self) -> Iterator[Case]:
        generate = generate_unit_scale_cases if self.unit_scale else generate_standard_cases
        yield from generate(self.features or 1, self.degree)
        if self.hard:
            yield from generate_hard_cases(self.features or 1, self.degree)

    def split_rows(self, rows: Rows) -> tuple[list[Any], list[float]]:
        """Return the x and y that the solver takes."""
        return [row[:-1] if self.features else row[0] for row in rows], [row[-1] for row in rows]

    def run_case(self, rows: Rows) -> Failure | None:
        """Return the failure of the solver on `rows`, or None if it passes."""
        x, y = self.split_rows(rows)
        model = fit(x, y, intercept=self.fit_intercept, degree=self.degree)
        intercept, *slopes = expected = [model.intercept, *model.coefficients.values()]
        expected_pair = slopes[0] if self.result_name == "slope" else slopes, intercept
        expected_line = f"Expected {expected_pair}"

        def build_failure(actual: list[float], details: list[str]) -> Failure:
            causes = suggest_causes(actual, expected, rows, self.degree, self.fit_intercept)
            return Failure(rows, model, actual, details, list(causes))

        arguments = deepcopy((x, y))
        try:
            result = self.solver(*arguments)
        except Exception as exception:  # any exception of the solver is a failure
            failure = build_failure([], [f"It raised {exception!r}", expected_line])
            return failure._replace(exception=exception)

        estimates = self._parse_result(result, model)
        if repr(arguments) != repr((x, y)):
            estimates, mismatches = [], ["It modified x or y in place. It must use a copy."]
        elif not estimates:
            mismatches = [self._describe_result(model)]
        elif not (mismatches := find_mismatches(estimates, model, self.tolerance)):
            return None
        actual = [to_finite_float(value) for _, value in estimates if isinstance(value, Real)]
        return build_failure(actual, [f"It returned {result!r:.300}", expected_line, *mismatches])

    def _parse_result(self, result: Any, model: Model) -> Estimates:
        """Return the estimates in a pair, a mapping or an object, or [] for any other shape."""
        for names in ((self.result_name, "intercept"), ("coef_", "intercept_")):  # scikit-learn's
            if isinstance(result, Mapping) and set(names) <= result.keys():
                result = [result[name] for name in names]
            elif all(hasattr(result, name) for name in names):
                result = [getattr(result, name) for name in names]
        # An intercept of 0 may be omitted.
        for pair in [result] if self.fit_intercept else [result, (result, 0)]:
            try:
                slopes, intercept = to_builtin(pair)
                return label_estimates(model, intercept, **{self.result_name: slopes})
            except TypeError, ValueError:
                continue
        return []

    def _describe_result(self, model: Model) -> str:
        text = f"It must return a pair: ({self.result_name}, intercept)"
        if not self.fit_intercept:
            text += f", or only the {self.result_name}"
        if self.result_name == "coefficients":
            text += f". The coefficients are those of {format_list(list(model.coefficients))}"
        return f"{text}."
