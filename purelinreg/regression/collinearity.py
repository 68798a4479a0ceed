"""Collinearity: a term that is a linear combination of the others.

If t₂ = 3·t₁ in every row, then 3·t₁ + 0·t₂ and 0·t₁ + 1·t₂ fit equally well, and the coefficients
are not *identifiable*. To detect this, *regress* each term on the terms before it: fit it as if it
were the target. If the RSS of that *auxiliary regression* is 0, the term is dependent on them.
factorization.py has already run all these regressions: their RSS are its *pivots*. If no pivot is
0, X has *full rank*.

But in floats 3 × 0.1 is not exactly 0.3, and an exact solver would fit the difference, with
coefficients near 10¹⁶. So a term also counts as dependent if its auxiliary RSS is no more than
the rounding errors of the inputs could cause. Those errors arise in the *sources*: the rounded
values, such as x or log(x), of which the terms are exact powers and products.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ..columns.exact import FLOAT_ROUNDING_ERROR
from .expressions import LOGARITHMS, Expression
from .factorization import AuxiliaryRegression, Factorization
from .sums import SumsOfProducts
from .terms import CONSTANT, Term

# A term is never dependent if its auxiliary regression has 1 − R² above this. That protects
# timestamps, whose rounding error can be large in comparison with their standard deviation.
MAX_UNEXPLAINED_PROPORTION = Fraction(1, 10_000)
# Standardizing heights of 171 ± 3 cm leaves the rounding error of 171 in values near 1. The mean
# that was subtracted is unknown, so we allow for one of up to this many standard deviations.
MAX_CANCELLATION_FACTOR = 4096

# The coefficients of a combination of terms that is (nearly) 0. The dependent term is last.
type NullVector = dict[Term, Fraction]


class Precision(NamedTuple):
    """What is known about the rounding of one feature."""

    relative_error: float
    spans_zero: bool  # if so, the feature may have been centered after it was rounded


class CollinearityError(ArithmeticError):
    """The last of `terms` is a linear combination of the others, exactly or to within rounding."""

    def __init__(self, terms: list[Term], is_exact: bool):
        self.terms, self.is_exact = terms, is_exact

    @property
    def variables(self) -> list[Expression]:
        """The sources of `terms`, each once."""
        return _collect_sources(self.terms)


class InconsistentSumsError(ArithmeticError):
    """A sum of squares is negative, because rows were subtracted that had never been added."""


def validate_full_rank(sums: SumsOfProducts, terms: Sequence[Term], XtX: Factorization) -> None:
    """Raise CollinearityError if a term is exactly dependent on the others."""
    if not XtX.is_invertible:
        *_, (j, auxiliary_rss) = XtX.get_pivots().items()  # the elimination stopped at the last
        if auxiliary_rss < 0:
            raise InconsistentSumsError
        null_vector = to_null_vector(terms, XtX.compute_residual_combination(j))
        raise CollinearityError(_find_related_terms(sums, null_vector, Fraction(0)), is_exact=True)


def validate_numerical_rank(
    sums: SumsOfProducts,
    terms: Sequence[Term],
    XtX: Factorization,
    precisions: Mapping[str, Precision],
) -> None:
    """Raise CollinearityError if a term differs from a dependent one only by rounding errors."""
    if source_precisions := compute_source_precisions(terms, precisions):
        for j, rss in XtX.get_pivots().items():
            regression = AuxiliaryRegression(j, rss, partial(XtX.compute_residual_combination, j))
            if related := find_near_dependence(sums, terms, regression, source_precisions):
                raise CollinearityError(related, is_exact=False)


def compute_source_precisions(
    terms: Sequence[Term], precisions: Mapping[str, Precision]
) -> dict[Expression, Precision]:
    """Return the precision of each source of `terms`, or {} if rounding can hide no dependence."""
    sources = _collect_sources(terms)
    if len(sources) < 2 and all(source.is_feature for source in sources):
        return {}  # the powers of one feature are computed exactly, and nothing else is fitted
    result = {source: _propagate_precision(source, precisions) for source in sources}
    return result if any(precision.relative_error for precision in result.values()) else {}


def find_near_dependence(
    sums: SumsOfProducts,
    terms: Sequence[Term],
    regression: AuxiliaryRegression,
    precisions: Mapping[Expression, Precision],
) -> list[Term]:
    """If the RSS of `regression` is rounding error, return its terms, with its target last."""
    term = terms[regression.column]
    is_constant = is_nearly_constant(sums, term, precisions)
    if is_constant and term and CONSTANT in terms:
        return [term]
    # A constant has nothing left once it is centered. An interaction such as x:1/x may be one.
    auxiliary_tss = sums.compute_sum_of_squares(term, centered=len(term) < 2 and not is_constant)
    if regression.rss >= MAX_UNEXPLAINED_PROPORTION * auxiliary_tss:
        return []
    null_vector = to_null_vector(terms, regression.compute_combination())
    bound = _compute_rounding_bound(sums, null_vector, precisions)
    related = _find_related_terms(sums, null_vector, bound)
    return related if regression.rss <= bound and len(_collect_sources(related)) > 1 else []


def is_nearly_constant(
    sums: SumsOfProducts, term: Term, precisions: Mapping[Expression, Precision]
) -> bool:
    """Return whether `term` varies by no more than its rounding error, as 0.3 and 0.1 + 0.2 do."""
    error = sum(abs(v.exponent) * precisions[_get_source(v)].relative_error for v in term)
    typical_error = Fraction(error) / 2  # `relative_error` is a bound
    return sums.compute_sum_of_squares(term) <= typical_error**2 * sums.get_sum(term, term)


def to_null_vector(terms: Sequence[Term], combination: Mapping[int, Fraction]) -> NullVector:
    """Return the nonzero coefficients of a `combination` of columns, by term."""
    return {terms[i]: a for i, a in combination.items() if a}


def _collect_sources(terms: Sequence[Term]) -> list[Expression]:
    """Return the sources of `terms`, each once."""
    return list(dict.fromkeys(_get_source(variable) for term in terms for variable in term))


def _get_source(variable: Expression) -> Expression:
    """Return the rounded value of which `variable` is an exact power: x for x³, 1/x for 1/x²."""
    if variable.level is not None:
        return Expression.from_feature(*variable.features)
    return variable.base if variable.exponent > 0 else variable.base.raise_to_power(-1)


def _propagate_precision(source: Expression, precisions: Mapping[str, Precision]) -> Precision:
    """Return the precision of `source`, from its features' and from its own rounding."""
    inputs = [precisions[name] for name in source.features]
    own_error = FLOAT_ROUNDING_ERROR if source.is_rounded else 0.0
    errors = [own_error, *(p.relative_error for p in inputs)]
    # A difference, or log(x) where x is near 1, is near 0 but keeps the absolute error of x.
    can_cancel = any(node.operator in ("+", "-", *LOGARITHMS) for node in source.iterate_nodes())
    return Precision(max(errors), can_cancel or any(p.spans_zero for p in inputs))


def _compute_rounding_bound(
    sums: SumsOfProducts, null_vector: NullVector, precisions: Mapping[Expression, Precision]
) -> Fraction:
    """Return the auxiliary RSS that rounding errors alone could cause, to first order.

    The auxiliary residual is Σaₜ·t over the terms t, where a is `null_vector`. If a source x has
    the relative error ε, a term that contains xᵏ has the relative error k·ε. So the residual
    changes by ε·Σcₜ·t, where cₜ = k·aₜ. Squared and summed over the rows, that is ε²·cᵀXᵀXc. The
    errors of different sources are independent, so their sums of squares add.
    """
    *_, dependent_term = null_vector
    bound = Fraction(0)
    for source, (relative_error, spans_zero) in precisions.items():
        epsilon = Fraction(relative_error)
        c = {
            t: v.exponent * a for t, a in null_vector.items() for v in t if _get_source(v) == source
        }
        if not epsilon or not c:
            continue
        sensitivity = sum(c[t] * c[u] * sums.get_sum(t, u) for t in c for u in c)  # cᵀXᵀXc
        bound += epsilon**2 * sensitivity
        if spans_zero:
            # The caps keep this allowance small for float32, and for terms that nearly cancel.
            amplified = min(MAX_CANCELLATION_FACTOR * epsilon, MAX_UNEXPLAINED_PROPORTION)
            bound += amplified**2 * min(sensitivity, sums.compute_sum_of_squares(dependent_term))
    return bound


def _find_related_terms(
    sums: SumsOfProducts, null_vector: NullVector, bound: Fraction
) -> list[Term]:
    """Return the terms that contribute more than `bound` to the combination, and the last one."""
    *others, dependent_term = null_vector
    contributions = {t: null_vector[t] ** 2 * sums.compute_sum_of_squares(t) for t in others}
    return [*(term for term in others if contributions[term] > bound), dependent_term]
