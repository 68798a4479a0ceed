"""Fit a design of any rank, as scikit-learn does: find independent terms, and minimize the norm."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...columns.coercion import DIGITS_PER_BIT
from ...errors import DataError, LimitError, NoUniqueAnswerError
from ...inputs.dataset import ModelInput
from ...inputs.notation import format_expression
from ...inputs.schema import Schema
from ...inputs.validation import validate_gram_size, validate_levels
from ...limits import MAX_WORK
from ...regression.collinearity import CollinearityError, Precision
from ...regression.independence import Selection, find_constant_terms, select_independent_terms
from ...regression.least_squares import solve_normal_equations
from ...regression.minimum_norm import MinimumNormSolver
from ...regression.noise import find_noise_terms
from ...regression.sums import SumsOfProducts, compute_sums
from ...regression.terms import CONSTANT, Levels, Term, encode_terms
from ...render.text import format_list
from .evaluation import evaluate_terms
from .solving import FittedModel, solve_sums
from .sums import Sums, build_sums, find_levels, select_effects, unpack_sums


class MinimumNormFit(NamedTuple):
    """The minimum-norm solution for one target, and what is needed to apply it to new rows."""

    schema: Schema
    levels: Levels
    terms: list[Term]  # without the constant
    dependent_terms: list[Term]
    intercept: Fraction
    b: list[Fraction]
    sums: Sums
    has_intercept: bool

    @property
    def rank(self) -> int:
        """The number of independent terms, not counting the constant."""
        return len(self.terms) - len(self.dependent_terms)

    def select_independent_sums(self) -> Sums:
        """Return `sums` without the dependent terms."""
        formula, _, _ = unpack_sums(self.sums)
        effects = tuple(effect for effect in formula.effects if effect not in self.dependent_terms)
        reduced = formula._replace(effects=effects, has_intercept=self.has_intercept)
        return select_effects(self.sums, reduced)


def fit_minimum_norm(inputs: Sequence[ModelInput], intercept: bool) -> list[MinimumNormFit]:
    """Return the least-squares solution of least norm for `inputs`, which differ only in y."""
    first_sums = build_sums(inputs[0])
    formula, schema, products = unpack_sums(first_sums)
    if not first_sums.n:
        raise DataError("X and y are empty; they must have at least one row.")
    formula, levels = formula._replace(has_intercept=intercept), find_levels(first_sums)
    validate_levels(formula, levels, first_sums.n)
    terms = [term for term in encode_terms(formula, levels) if term]
    if len(terms) > 1:
        validate_gram_size(terms, products)

    precisions = {feature.name: feature.precision for feature in schema.features}
    candidates, selection = _select_terms(products, terms, precisions, intercept)
    solver = MinimumNormSolver(products, candidates, selection)
    _validate_work(solver, len(terms), len(inputs))
    dependent = [term for term in terms if term not in selection.independent]

    fits = []
    for sums in _sum_each_target(first_sums, inputs[1:]):
        _, schema, products = unpack_sums(sums)
        c, solution = solver.solve(products)
        coefficients = dict(zip(candidates, solution, strict=True))
        b = [coefficients.get(term, Fraction(0)) for term in terms]
        fits.append(MinimumNormFit(schema, levels, terms, dependent, c, b, sums, intercept))
    return fits


def solve_independent_terms(fits: Sequence[MinimumNormFit]) -> Iterator[FittedModel]:
    """Yield each target's model of the independent terms. They share one factorization."""
    first_sums, *other_sums = (fit.select_independent_sums() for fit in fits)
    yield (first := solve_sums(first_sums))
    for sums in other_sums:
        formula, schema, products = unpack_sums(sums)
        solution = solve_normal_equations(products, first.solution.terms, first.solution.XtX)
        yield first._replace(solution=solution, formula=formula, schema=schema, sums=sums)


def _sum_each_target(first_sums: Sums, other_inputs: Sequence[ModelInput]) -> Iterator[Sums]:
    """Yield `first_sums`, and then the sums of each other target, with the same X and XᵀX."""
    yield first_sums
    if not other_inputs:
        return
    terms, (features, y, weights) = first_sums.terms[:-1], other_inputs[0].dataset
    X, XtX = evaluate_terms(terms, features, len(y)), first_sums.table(terms)
    for each in other_inputs:
        y = each.dataset.y
        products = compute_sums(terms, X, y, weights, XtX)
        yield Sums(len(y), first_sums.is_weighted, each.formula, each.build_schema(), products)


def _validate_work(solver: MinimumNormSolver, term_count: int, target_count: int) -> None:
    """Raise LimitError, before they are computed, if the solutions would take too long."""
    if solver.estimate_work(1) * DIGITS_PER_BIT**2 > MAX_WORK:
        raise LimitError(
            f"The minimum-norm solution for the {term_count} columns of X exceeds the limit for "
            "exact arithmetic. Remove the dependent columns, or round the values."
        )
    if solver.estimate_work(target_count) * DIGITS_PER_BIT**2 > MAX_WORK:
        raise LimitError(
            f"The {target_count:,} columns of y exceed the limit for exact arithmetic with this X. "
            "Fit fewer targets at a time, or round the values of X."
        )


def _select_terms(
    sums: SumsOfProducts, terms: list[Term], precisions: dict[str, Precision], intercept: bool
) -> tuple[list[Term], Selection]:
    """Return the terms that may have a nonzero coefficient, and the independent ones among them."""
    ignored = find_noise_terms(sums, terms, precisions)
    if intercept:
        ignored += find_constant_terms(sums, terms, precisions)
    candidates = [term for term in terms if term not in ignored]
    try:
        columns = [CONSTANT, *candidates] if intercept else candidates
        return candidates, select_independent_terms(sums, columns, precisions)
    except CollinearityError as error:
        raise NoUniqueAnswerError(
            f"The text columns {format_list(list(map(format_expression, error.variables)))} are "
            "collinear, so their coefficients are not identifiable. Remove one of them."
        ) from None
