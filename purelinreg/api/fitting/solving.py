"""From sums to a fitted model: validate, solve, and describe a failure in the user's terms."""

__lazy_modules__ = [f"{__name__.rsplit('.', 3)[0]}.inputs.encoding"]

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from ...columns.exact import RationalColumn
from ...columns.typed import Column
from ...errors import DataError, NoUniqueAnswerError
from ...inputs.dataset import Dataset, ModelInput
from ...inputs.encoding import validate_encoding
from ...inputs.matching import MatchedPoints, match_dataset, match_points
from ...inputs.notation import format_expression, format_term
from ...inputs.schema import Feature, Schema
from ...inputs.validation import (
    build_constant_error,
    validate_flag,
    validate_gram_size,
    validate_levels,
    validate_row_count,
    validate_unique_names,
)
from ...regression.collinearity import (
    CollinearityError,
    InconsistentSumsError,
    validate_numerical_rank,
)
from ...regression.gram import combine_columns
from ...regression.least_squares import Solution, solve_normal_equations
from ...regression.terms import TARGET, Formula, Levels, Term, encode_terms, expand_effect
from ...render.text import format_list
from .evaluation import back_transform, evaluate_target, evaluate_terms
from .sums import Sums, build_sums, find_levels, unpack_sums

# Three times the unit roundoff, 2⁻⁵³: the relative error of a float after an operation or two.
PERFECT_FIT_TOLERANCE = Fraction(1, 3 * 10**15)


def fit_model(model_input: ModelInput, intercept: bool = True) -> FittedModel:
    """Sum the rows of `model_input`, and solve."""
    return solve_sums(build_sums(model_input), intercept)


def solve_sums(sums: Sums, intercept: bool = True) -> FittedModel:
    """Return the least-squares fit of `sums`, or raise an error that says why none is unique."""
    validate_flag(intercept, "intercept")
    formula, schema, products = unpack_sums(sums)
    if sums.n == 0:
        raise DataError("x and y are empty; they must have at least one row.")
    formula = formula if intercept else formula._replace(has_intercept=False)
    levels = find_levels(sums)
    validate_levels(formula, levels, sums.n)
    if formula.written:
        validate_encoding(formula, levels)
        formula = formula._replace(written=None)  # it would not apply to a derived formula
    terms = encode_terms(formula, levels)
    validate_row_count(sums.n, sums.n - sums.n_counted, len(terms))
    if len(terms) > 2:
        validate_unique_names(terms)
        validate_gram_size(terms, products)
    try:
        solution = solve_normal_equations(products, terms)
        if solution.model_df > 1 or any(not v.is_feature or len(t) > 1 for t in terms for v in t):
            precisions = {feature.name: feature.precision for feature in schema.features}
            validate_numerical_rank(products, terms, solution.XtX, precisions)
    except CollinearityError as error:
        raise _describe_collinearity(error, sums) from None
    except InconsistentSumsError:
        raise DataError(
            "These sums contain a negative sum of squares, so they belong to no set of rows. "
            "Subtract only rows that were added."
        ) from None
    return FittedModel(solution, formula, levels, schema, sums)


class FittedModel(NamedTuple):
    """A solution, and what is needed to apply it to a user's columns. `Model` wraps one."""

    solution: Solution
    formula: Formula
    levels: Levels
    schema: Schema
    sums: Sums

    @property
    def features(self) -> list[Feature]:
        """The features that the formula uses."""
        names = self.formula.features
        return [feature for feature in self.schema.features if feature.name in names]

    @property
    def term_names(self) -> list[str]:
        return list(map(format_term, self.solution.terms))

    @property
    def fitted_target_name(self) -> str:
        """The name of the target on the scale of the fit, such as log(y)."""
        return format_expression(self.formula.target)

    @property
    def r_squared_name(self) -> str:
        name = "R²" if self.formula.target.is_feature else f"R² of {self.fitted_target_name}"
        name += "" if self.formula.has_intercept else " about zero (uncentered)"
        return f"weighted {name}" if self.sums.is_weighted else name

    @property
    def is_straight_line(self) -> bool:
        """Whether the model is linear in one untransformed number, with or without an intercept."""
        variables = [self.formula.target, *(v for term in self.solution.terms for v in term)]
        return len(variables) == 2 and all(variable.is_feature for variable in variables)

    @property
    def is_simple_ols(self) -> bool:
        """Whether the model is the line of formulas.py."""
        return self.is_straight_line and self.formula.has_intercept and not self.sums.is_weighted

    @property
    def is_perfect(self) -> bool:
        """Whether the residuals are 0, or no more than the rounding errors of the inputs."""
        solution = self.solution
        is_rounded = any(f.rounding_error for f in (*self.schema.features, self.schema.target))
        if is_rounded or any(variable.is_rounded for term in solution.terms for variable in term):
            return solution.rss <= PERFECT_FIT_TOLERANCE**2 * solution.sums.get_sum(TARGET, TARGET)
        return solution.rss == 0

    def match_points(self, x: Any) -> MatchedPoints:
        return match_points(x, self.schema, self.levels)

    def match_dataset(self, x: Any, y: Any, weights: Any = None) -> Dataset:
        return match_dataset(x, y, weights, self.schema, self.levels)

    def build_design_matrix(self, features: Mapping[str, Column], n: int) -> list[RationalColumn]:
        return evaluate_terms(self.solution.terms, features, n)

    def compute_fitted_values(self, features: Mapping[str, Column], n: int) -> RationalColumn:
        """Return ŷ = X·b, on the scale of the fit."""
        return combine_columns(self.build_design_matrix(features, n), self.solution.b)

    def compute_predictions(self, features: Mapping[str, Column], n: int) -> RationalColumn:
        """Return ŷ in the units of y."""
        return back_transform(self.formula.target, self.compute_fitted_values(features, n))

    def compute_residuals(self, dataset: Dataset) -> RationalColumn:
        """Return e = y − ŷ, on the scale of the fit."""
        y = evaluate_target(self.formula.target, dataset.y)
        return y - self.compute_fitted_values(dataset.features, len(y))


def _describe_collinearity(error: CollinearityError, sums: Sums) -> NoUniqueAnswerError:
    term, names = error.terms[-1], list(map(format_expression, error.variables))
    if len(term) > 1 and error.is_exact:
        return NoUniqueAnswerError(_describe_dependent_interaction(term, sums))
    if len(names) > 1:
        dummies = {
            feature.name for feature in sums.features if feature.low == 0 and feature.high == 1
        }
        hint = (
            " If they are a full set of dummies, create them with drop_first=True "
            '(for OneHotEncoder, drop="first").'
        )
        return NoUniqueAnswerError(
            f"{format_list(names)} are collinear: {format_term(term)} is a linear combination of "
            f"the other terms{'' if error.is_exact else ', to within rounding'}, so their "
            "coefficients are not identifiable. Remove one of them."
            + (hint if dummies.issuperset(names) else "")
        )
    if not error.is_exact:
        return build_constant_error(f"{format_term(term)} varies only by rounding errors")
    degree = max((variable.exponent for variable in term), default=0)
    if degree > 1 and unpack_sums(sums)[2].compute_sum_of_squares(term):
        return NoUniqueAnswerError(
            f"{names[0]} has too few distinct values for degree {degree}. "
            f"Use degree {degree - 1} or less, or remove it."
        )
    return build_constant_error(f"{format_term(term)} has the same value in every fitted row")


def _describe_dependent_interaction(term: Term, sums: Sums) -> str:
    formula, _, products = unpack_sums(sums)
    name, effect = format_term(term.effect), term.effect
    for cell in expand_effect(effect, find_levels(sums)):
        if cell.levels and not products.get_sum(cell, cell):
            levels = format_list([f"{feature} is {v!r}" for feature, v in cell.levels.items()])
            rows = "no fitted row" if len(cell.levels) == len(cell) else "no nonzero value"
            return (
                f"The interaction {name} is not identifiable: it has {rows} where {levels}. "
                "Add rows with that combination, merge levels, or remove the interaction."
            )
    advice = "Merge rare levels, add rows, or remove the interaction."
    if not all(Term(variable) in formula.effects for variable in effect):
        crossed = " * ".join(map(format_expression, effect))
        advice = f"Write {crossed} to include its main effects, or remove it."
    return f"The interaction {format_term(term)} is collinear with the terms before it. {advice}"
