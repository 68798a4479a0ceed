"""Fit a design of any rank, as scikit-learn does: find independent terms, and minimize the norm."""

from fractions import Fraction
from typing import NamedTuple

from ...errors import NoUniqueAnswerError
from ...inputs.dataset import ModelInput
from ...inputs.schema import Schema
from ...inputs.validation import validate_levels, validate_minimum_norm_size
from ...regression.collinearity import (
    CollinearityError,
    validate_full_rank,
    validate_numerical_rank,
)
from ...regression.factorization import Factorization
from ...regression.minimum_norm import solve_minimum_norm
from ...regression.noise import find_noise_terms
from ...regression.terms import CONSTANT, Levels, Term, encode_terms
from .solving import solve_sums
from .sums import Sums, build_sums, find_levels, select_effects, unpack_sums

BATCH_TERM_COUNT = 8  # how many terms to try adding at once, after one has proved dependent


class MinimumNormFit(NamedTuple):
    """The minimum-norm solution for one target, and what is needed to apply it to new rows."""

    schema: Schema
    levels: Levels
    terms: list[Term]  # without the constant
    dependent_terms: list[Term]
    intercept: Fraction
    b: list[Fraction]
    independent_sums: Sums | None  # None if there is neither a term nor an intercept to fit


def fit_minimum_norm(model_input: ModelInput, intercept: bool) -> MinimumNormFit:
    """Return the least-squares solution whose coefficients have the least norm."""
    sums = build_sums(model_input)
    formula, schema, products = unpack_sums(sums)
    formula, levels = formula._replace(has_intercept=intercept), find_levels(sums)
    validate_levels(formula, levels, sums.n)
    terms = [term for term in encode_terms(formula, levels) if term]
    precisions = {feature.name: feature.precision for feature in schema.features}
    negligible = find_noise_terms(products, terms, precisions) if sums.n_counted else []
    candidates = [term for term in terms if term not in negligible]
    kept = formula._replace(effects=tuple(e for e in formula.effects if e not in negligible))
    try:
        fitted = solve_sums(select_effects(sums, kept), intercept)
    except NoUniqueAnswerError:
        independent = _select_independent_terms(sums, candidates, intercept)
        dependent = [term for term in terms if term not in independent]
        if not sums.n_counted or not dependent or any(term.levels for term in dependent):
            raise  # a formula cannot omit one level of a categorical feature
        validate_minimum_norm_size(candidates, len(independent), products)
        c, b = solve_minimum_norm(products, candidates, independent, centered=intercept)
    else:
        independent, dependent = candidates, negligible
        c, *b = fitted.solution.b if intercept else [Fraction(0), *fitted.solution.b]

    coefficients = dict(zip(candidates, b, strict=True))
    b = [coefficients.get(term, Fraction(0)) for term in terms]
    reduced = formula._replace(effects=tuple(e for e in formula.effects if e not in dependent))
    independent_sums = select_effects(sums, reduced) if independent or intercept else None
    return MinimumNormFit(schema, levels, terms, dependent, c, b, independent_sums)


def _select_independent_terms(sums: Sums, terms: list[Term], intercept: bool) -> list[Term]:
    """Return the terms that do not depend, even to within rounding, on those before them."""
    _, schema, products = unpack_sums(sums)
    precisions = {feature.name: feature.precision for feature in schema.features}
    selected = [CONSTANT] if intercept else []
    remaining = sorted(terms, key=lambda term: not term.levels)
    while remaining and len(selected) < products.n:
        batch = remaining[: min(BATCH_TERM_COUNT, products.n - len(selected))]
        candidates = selected + batch
        try:
            XtX = Factorization(products.select_terms(candidates))
            validate_full_rank(products, candidates, XtX)
            validate_numerical_rank(products, candidates, XtX, precisions)
        except CollinearityError as error:
            related = [term for term in batch if term in error.terms]
            remaining.remove((related or batch)[-1])
        else:
            selected, remaining = candidates, remaining[len(batch) :]
    return [term for term in selected if term]
