"""Select independent terms from a design of any rank, with one factorization.

collinearity.py stops at the first dependent term. Here the elimination omits each such term, and
goes on. Its auxiliary regression gives a *null vector*: a combination of the terms that is 0.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .collinearity import (
    CollinearityError,
    NullVector,
    Precision,
    compute_source_precisions,
    find_near_dependence,
    is_nearly_constant,
    to_null_vector,
)
from .factorization import AuxiliaryRegression, Factorization
from .sums import SumsOfProducts
from .terms import CONSTANT, Term

type NullVectors = dict[Term, Callable[[], NullVector]]  # by dependent term, computed on demand


class Selection(NamedTuple):
    """Independent terms that span all the others."""

    independent: list[Term]
    null_vectors: NullVectors  # those of the terms that were examined
    columns: list[Term]  # of XtX, which omits the dependent ones
    XtX: Factorization


def find_constant_terms(
    sums: SumsOfProducts, terms: list[Term], precisions: Mapping[str, Precision]
) -> list[Term]:
    """Return the terms that vary only by rounding, so that no rounding errors are fitted.

    If nothing is rounded, the selection finds a constant term like any other dependent one.
    """
    if not (source_precisions := compute_source_precisions(terms, precisions)):
        return []
    return [term for term in terms if is_nearly_constant(sums, term, source_precisions)]


def select_independent_terms(
    sums: SumsOfProducts, terms: list[Term], precisions: Mapping[str, Precision]
) -> Selection:
    """Return a selection that has the constant and every indicator, or raise CollinearityError."""
    if len(terms) > sums.n:
        # The rank is at most n. If the first n terms reach it, the others need no examination.
        required = [term for term in terms if _is_required(term)]
        leading = list(dict.fromkeys(required + terms))[: max(sums.n, len(required))]
        selection = _select_from_all_terms(sums, leading, precisions)
        if len(selection.independent) == sums.n:
            return selection
    return _select_from_all_terms(sums, terms, precisions)


def _select_from_all_terms(
    sums: SumsOfProducts, terms: list[Term], precisions: Mapping[str, Precision]
) -> Selection:
    """Examine every term. If a required one is dependent, omit another in its place."""
    source_precisions = compute_source_precisions(terms, precisions)
    null_vectors: NullVectors = {}

    def should_omit(regression: AuxiliaryRegression) -> bool:
        term, is_exact = terms[regression.column], not regression.rss
        related = []
        if source_precisions and not is_exact:
            related = find_near_dependence(sums, terms, regression, source_precisions)
        if not is_exact and not related:
            return False
        null_vectors[term] = lambda: to_null_vector(terms, regression.compute_combination())
        if _is_required(term):
            raise CollinearityError(list(null_vectors[term]()) if is_exact else related, is_exact)
        return True

    try:
        XtX = Factorization(sums.select_terms(terms), should_omit)
    except CollinearityError as error:  # as when the constant follows a full set of dummies
        if not (optional := [t for t in terms if t in error.terms and not _is_required(t)]):
            raise
        null_vectors[optional[-1]] = null_vectors.pop(error.terms[-1])
        # The terms omitted so far stay out. Otherwise one of them would fill the vacancy.
        remaining = [term for term in terms if term not in null_vectors]
        selection = _select_from_all_terms(sums, remaining, precisions)
        return selection._replace(null_vectors=null_vectors | selection.null_vectors)
    return Selection([term for term in terms if term not in null_vectors], null_vectors, terms, XtX)


def _is_required(term: Term) -> bool:
    """A model keeps its intercept, and a formula cannot omit one level of a categorical feature."""
    return term == CONSTANT or bool(term.levels)
