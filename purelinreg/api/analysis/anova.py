"""`anova`: the analysis of variance table. inference/anova.py has the mathematics."""

import math
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from ...columns.exact import FLOAT_ROUNDING_ERROR
from ...errors import RegressionError
from ...inference.anova import compare_nested_models, compute_sequential_sums_of_squares
from ...inference.distributions import to_statistic
from ...inference.nesting import DifferentRowsError, find_unnested_terms
from ...inputs.conversion import BOOLEAN_LEVELS
from ...inputs.notation import format_term
from ...inputs.validation import to_exact_number
from ...regression.expressions import Expression
from ...regression.least_squares import Solution
from ...regression.sums import SumsOfProducts
from ...regression.terms import Term
from ...render.document import Block, TableBlock
from ...render.records import Record, Result
from ...render.text import format_list, format_number, format_p_value
from ..fitting.model import Model, unwrap_model
from ..fitting.solving import FittedModel
from .notes import NO_DEGREES_OF_FREEDOM, describe_perfect_fit, describe_scale


def anova(model: Model, larger: Model | None = None) -> Anova:
    """Return the sequential table of `model`, as in R, or the F test of what `larger` adds.

    >>> from purelinreg import fit
    >>> x, residuals = anova(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])).rows
    >>> x.sum_of_squares, residuals.sum_of_squares, x.f
    (10.0, 3.2, 9.375)

    Raises RegressionError if an argument is not a model, or if two models are not nested or were
    fitted to different rows.
    """
    fitted = unwrap_model(model)
    if larger is None:
        by_effect = compute_sequential_sums_of_squares(fitted.solution)
        sources = {format_term(effect): extra for effect, extra in by_effect.items()}
    else:
        try:
            pair = [fitted, unwrap_model(larger)]
        except RegressionError as error:
            raise type(error)(f"In larger: {error}") from None
        smaller, fitted = sorted(pair, key=lambda m: len(m.solution.terms))
        _validate_nested(smaller, fitted)
        added = [format_term(e) for e in fitted.formula.effects if e not in smaller.formula.effects]
        extra = compare_nested_models(smaller.solution, fitted.solution)
        sources = {" + ".join(added) or "the added terms": extra}
    rss, df = fitted.solution.rss, fitted.solution.df
    rows = [
        AnovaRow(name, extra.df, to_statistic(extra.value), *extra.run_f_test(rss, df))
        for name, extra in sources.items()
    ]
    rows.append(AnovaRow("residuals", df, to_statistic(rss), math.nan, math.nan))
    notes = describe_scale(fitted) + describe_perfect_fit(fitted)
    if not df:
        notes.append(f"F and p are undefined because {NO_DEGREES_OF_FREEDOM}.")
    return Anova(tuple(rows), tuple(notes))


class AnovaRow(Record):
    """One source of variation, and its F test. An undefined value is nan."""

    name: str
    df: int
    sum_of_squares: float
    f: float
    p: float


class Anova(Result):
    """An analysis of variance table. `notes` has the reason for each undefined value."""

    rows: tuple[AnovaRow, ...]  # the residuals last
    notes: tuple[str, ...]

    def _get_blocks(self) -> list[Block]:
        cells = list(map(_format_row, self.rows))
        cells[-1][-2:] = "", ""
        header = ["source", "df", "sum of squares", "mean square", "F", "p"]
        return [TableBlock(header, cells), *self.notes]


def _format_row(row: AnovaRow) -> list[str]:
    mean_square = row.sum_of_squares / row.df if row.df else math.nan
    squares = map(format_number, (row.sum_of_squares, mean_square))
    return [row.name, str(row.df), *squares, format_number(row.f, 4), format_p_value(row.p)]


def _validate_nested(smaller: FittedModel, larger: FittedModel) -> None:
    if not smaller.formula.target.has_same_operators(larger.formula.target):
        raise RegressionError(
            f"One model is of {smaller.fitted_target_name} and the other of "
            f"{larger.fitted_target_name}, so they are not nested. Compare them by cross_validate."
        )
    is_named = all(f.is_named for model in (smaller, larger) for f in model.schema.features)
    hint = "" if is_named else " Terms are matched by name, so both models need named columns."
    try:
        terms = find_unnested_terms(
            _encode_booleans(smaller, larger), larger.solution, _parse_levels(smaller, larger)
        )
    except DifferentRowsError:
        raise RegressionError(
            "The two models were not fitted to the same rows. Fit both to one table, with the same "
            f"target and weights, after dropping the rows with a missing value in either. "
            f"Or test a restriction of the larger model with run_wald_test.{hint}"
        ) from None
    if terms:
        raise RegressionError(
            f"The models are not nested: one has {format_list(sorted(map(format_term, terms)))}, "
            "which the other lacks. Add that to the larger model, or compare the two by "
            "cross_validate. If the smaller model restricts the larger one's coefficients, test "
            f"that restriction with run_wald_test.{hint}"
        )
    if smaller.solution.df == larger.solution.df:
        raise RegressionError("The two models are the same, so neither is nested in the other.")


def _parse_levels(smaller: FittedModel, larger: FittedModel) -> dict[tuple[str, str], Fraction]:
    """Return the value of each numeric level of `larger`, as a float if `smaller` had floats."""
    floats = {f.name for f in smaller.schema.features if f.rounding_error == FLOAT_ROUNDING_ERROR}
    values = {}
    for name, level in (item for term in larger.sums.terms for item in term.levels.items()):
        with suppress(ValueError):
            number = float(level) if name in floats else BOOLEAN_LEVELS.get(level.casefold(), level)
            values[name, level] = to_exact_number(number, name)
    return values


def _encode_booleans(smaller: FittedModel, larger: FittedModel) -> Solution:
    """Return the smaller solution with f[True] renamed to f, if the larger has f as 0 or 1."""
    numeric = {
        Expression.from_level(name, "True"): Expression.from_feature(name)
        for name in larger.formula.numeric_booleans
    }

    def rename_terms(terms: Iterable[Term]) -> list[Term]:
        return [Term(*(numeric.get(variable, variable) for variable in term)) for term in terms]

    solution, sums = smaller.solution, smaller.solution.sums
    renamed = SumsOfProducts(sums.n, tuple(rename_terms(sums.terms)), sums.gram)
    return solution._replace(sums=renamed, terms=rename_terms(solution.terms))
