"""How large an error can rounding explain? Bounds on each coefficient and on the fitted values.

A floating-point solver cannot guarantee a number of correct digits in each coefficient: a true
slope of 0 has no digits. A good solver is *backward stable*: it returns the exact solution for data
that differ from the input by a small relative error, the `tolerance`. So the *perturbation bound*
is the largest change in the solution that such a change in the data could cause.

That bound grows with the condition number. Far from zero it would accept any result, because a
tiny fraction of a timestamp can exceed the range of the data. So there is also an *accuracy
requirement*, which no offset in x changes: each well-determined coefficient must be correct to 5%,
and the fitted values to 1% of y's standard deviation. The smaller of the two bounds applies.

Notation: ‖v‖ = √Σv² is the norm of a column, e is the residuals, and C = (XᵀX)⁻¹. A change in the
fitted values of norm d changes coefficient j by at most d·√Cⱼⱼ, so one bound on the fitted values
gives a bound on every coefficient.
"""

import math
from fractions import Fraction
from typing import NamedTuple

from ..columns.exact import compute_square_root, dot
from .reference import Reference, to_finite_float

# These constants are policy and not theorems. test_testing.py constrains them from both
# sides: NumPy, SciPy and the two-pass formula must pass, and an error of 10% must fail.

# The most that the normwise error of an SVD may add, relative to ‖y‖. Beyond this, an SVD that
# discards a small-scale feature would pass.
MAX_NORMWISE_ERROR = Fraction(1, 10**9)
# The accuracy requirement. An error of 1% of y's standard deviation is visible on a plot.
MAX_FITTED_ERROR = Fraction(1, 100)
COEFFICIENT_ERROR_FACTOR = 5  # a coefficient is more sensitive than the fitted values: 5 × 1% = 5%
# The requirement becomes this multiple of `tolerance` when that is larger, above 0.001.
LOOSE_TOLERANCE_FACTOR = 10
# A constant y has no standard deviation, so this multiple of tolerance·‖y‖ is allowed as well.
CONSTANT_TARGET_FACTOR = 100
# Where large terms cancel, a solver may lose this fraction of their total size...
CANCELLATION_ERROR = Fraction(1, 10**6)
# ...but at most this fraction of √tss, or the huge terms of a polynomial would excuse any error.
MAX_CANCELLATION_ERROR = Fraction(1, 10**4)


class ErrorBounds(NamedTuple):
    """How far rounding alone can move a floating-point solver's results."""

    coefficients: list[Fraction]  # the largest absolute error in each
    fitted_values: Fraction  # the largest norm of the error in X·b


def compute_error_bounds(reference: Reference, tolerance: Fraction) -> ErrorBounds:
    """Return the errors that a solver may make, if its relative backward error is `tolerance`."""
    column_norms = [compute_square_root(row[j]) for j, row in enumerate(reference.XtX)]
    sensitivities = [compute_square_root(c) for c in reference.inverse_diagonal]  # each √Cⱼⱼ
    perturbation_bound = _compute_perturbation_bound(
        reference, tolerance, column_norms, sensitivities
    )

    relative_error = max(MAX_FITTED_ERROR, LOOSE_TOLERANCE_FACTOR * tolerance)
    accuracy_bound = relative_error * compute_square_root(reference.tss)
    accuracy_bound += CONSTANT_TARGET_FACTOR * tolerance * compute_square_root(reference.yty)

    threshold = _compute_signal_threshold(reference)
    coefficient_bounds = []
    for b, sensitivity in zip(reference.b, sensitivities, strict=True):
        if abs(b) / sensitivity > threshold:  # well determined, so a relative error is meaningful
            requirement = COEFFICIENT_ERROR_FACTOR * relative_error * abs(b)
        else:
            requirement = accuracy_bound * sensitivity
        coefficient_bounds.append(min(perturbation_bound * sensitivity, requirement))

    # Even the nearest floats change the fitted values, so allow 2 units in the last place of each.
    ulps = [Fraction(math.ulp(to_finite_float(b))) for b in reference.b]
    fitted_bound = min(perturbation_bound, accuracy_bound) + 2 * dot(column_norms, ulps)
    return ErrorBounds(coefficient_bounds, fitted_bound)


def _compute_perturbation_bound(
    reference: Reference,
    tolerance: Fraction,
    column_norms: list[Fraction],
    sensitivities: list[Fraction],
) -> Fraction:
    """Return the most that a relative error of `tolerance` in each column can change X·b.

    Differentiate the normal equations. To first order, changes dX and dy in the data give

        db = C·Xᵀ(dy − dX·b) + C·dXᵀe

    Multiply by X. X·C·Xᵀ is a projection, which increases no norm, and column k of X·C has the norm
    √Cₖₖ. With ‖dy‖ ≤ tolerance·‖y‖ and ‖dxₖ‖ ≤ tolerance·‖xₖ‖, the triangle inequality gives

        ‖X·db‖ ≤ tolerance·(‖y‖ + Σ ‖xₖ‖·(|bₖ| + ‖e‖·√Cₖₖ))
    """
    y_norm, residual_norm = compute_square_root(reference.yty), compute_square_root(reference.rss)
    amplifications = [
        abs(b) + residual_norm * sensitivity
        for b, sensitivity in zip(reference.b, sensitivities, strict=True)
    ]
    columnwise_bound = tolerance * (y_norm + dot(column_norms, amplifications))
    # An SVD is only normwise stable: its error in any column is relative to the largest column.
    normwise_bound = tolerance * max(column_norms) * sum(amplifications)
    return columnwise_bound + min(normwise_bound, MAX_NORMWISE_ERROR * y_norm)


def _compute_signal_threshold(reference: Reference) -> Fraction:
    """Return the value that |bⱼ|/√Cⱼⱼ must exceed for coefficient j to be well determined.

    |bⱼ|/√Cⱼⱼ is the root of term j's extra sum of squares: the norm of the part of y that no other
    term explains. That part must be 1% of √tss, or else exceed both the residuals and the error
    from cancellation. In either case it must also exceed the rounding error of y itself.
    """
    y_deviation = compute_square_root(reference.tss)
    term_deviations = [compute_square_root(sxx) for sxx in reference.sxx]
    cancellation_error = min(
        CANCELLATION_ERROR * dot(term_deviations, [abs(b) for b in reference.b]),
        MAX_CANCELLATION_ERROR * y_deviation,
    )
    noise_level = compute_square_root(reference.rss) + cancellation_error
    input_error = reference.y_rounding_error / 2 * compute_square_root(reference.yty)
    return min(MAX_FITTED_ERROR * y_deviation, noise_level) + input_error
