"""Recognize an iterative solver that stopped before it converged, from its results alone.

Gradient descent from zero returns a = (I − M)·b, where b is the solution. M depends on x and on
the number of steps, but not on y. At a stable learning rate the fitted values X·a lie between 0 and
X·b, so they fall short of *every* y, even a constant or a perfect fit.

A wrong formula behaves differently. One that subtracts the means is exact for a constant y, one
that uses the wrong rows is exact for a perfect fit, and an added constant overshoots y or −y.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import isfinite

from .answers import multiply_fitted_values
from .cases import Rows
from .reference import build_reference
from .runner import Failure, SolverRunner

# The factors on x and on the largest |y|. A slight change in x gives rounding errors a random sign,
# and a large y makes a start other than zero negligible.
PROBE_FACTORS = [(1 - k / 300, 50 * (-1) ** k) for k in range(16)]
# The error grows with y, or stays about the same if the solver stops at a threshold.
MIN_SQUARED_ERROR_RATIO = Fraction(1, 100)


def is_unconverged(runner: SolverRunner, failure: Failure) -> bool:
    """Return whether the solver falls short on the x of `failure`, by enough to explain it."""
    if not _has_finite_result(failure):
        return False
    _, failure_error = _compute_shortfall(failure)
    exact_runner = runner._replace(tolerance=0)
    for rows in _generate_probes(failure.rows):
        probe = exact_runner.run_case(rows)
        if probe is None or not _has_finite_result(probe):
            return False
        shortfall, error = _compute_shortfall(probe)
        if shortfall <= 0 or error < MIN_SQUARED_ERROR_RATIO * failure_error:
            return False
    return True


def _generate_probes(rows: Rows) -> Iterator[Rows]:
    """Yield data sets with nearly the x of `rows`, and a y that is constant or a perfect fit."""
    max_x = max(abs(value) for row in rows for value in row[:-1])
    max_y = max(abs(row[-1]) for row in rows) or 1
    for x_factor, y_factor in PROBE_FACTORS:
        x_rows = [[x_factor * value for value in row[:-1]] for row in rows]
        yield [[*x, y_factor * max_y] for x in x_rows]
        yield [[*x, y_factor * max_y * sum(x) / max_x] for x in x_rows]


def _has_finite_result(failure: Failure) -> bool:
    return sum(map(isfinite, failure.actual)) == len(failure.model.coefficients) + 1


def _compute_shortfall(failure: Failure) -> tuple[Fraction, Fraction]:
    """Return (X·a)ᵀ(X·d), which is positive if a falls short, and ‖X·d‖². Here d = b − a."""
    reference = build_reference(failure.model)
    a = [Fraction(value) for value in failure.actual[-len(reference.b) :]]
    d = [b_j - a_j for b_j, a_j in zip(reference.b, a, strict=True)]
    return multiply_fitted_values(a, d, reference.XtX), multiply_fitted_values(d, d, reference.XtX)
