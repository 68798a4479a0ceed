"""The exact quantities of a fit that a comparison needs, as plain Fractions and lists."""

import sys
from fractions import Fraction
from typing import Any, NamedTuple

from ..api.fitting.model import Model, unwrap_model
from ..regression.terms import TARGET


class Reference(NamedTuple):
    """An exact solution. Each list has one entry per term, starting with the intercept, if any."""

    has_intercept: bool
    b: list[Fraction]  # the coefficients
    XtX: list[list[Fraction]]  # the Gram matrix
    inverse_diagonal: list[Fraction]  # the diagonal of (XᵀX)⁻¹
    sxx: list[Fraction]  # each term's sum of squares, centered if there is an intercept
    yty: Fraction  # Σy²
    tss: Fraction  # the total sum of squares
    rss: Fraction  # the residual sum of squares
    y_rounding_error: Fraction  # the relative error that y may have had on input


def build_reference(model: Model) -> Reference:
    """Return the exact solution of `model`."""
    solution = unwrap_model(model).solution
    sums, terms = solution.sums, solution.terms
    return Reference(
        has_intercept=solution.has_intercept,
        b=solution.b,
        XtX=[[sums.get_sum(a, b) for b in terms] for a in terms],
        inverse_diagonal=solution.XtX.compute_inverse_diagonal(),
        sxx=[
            sums.compute_sum_of_squares(term, centered=solution.has_intercept)
            for term in solution.terms
        ],
        yty=sums.get_sum(TARGET, TARGET),
        tss=solution.tss,
        rss=solution.rss,
        y_rounding_error=Fraction(model.sums.target.rounding_error),
    )


def to_finite_float(value: Any) -> float:
    """Return the finite float nearest to the real number `value`, however large it is."""
    return float(max(-sys.float_info.max, min(value, sys.float_info.max)))
