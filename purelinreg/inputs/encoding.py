"""Expand a formula's variables to columns, and check that R would fit the same model.

R identifies a variable by its text. So poly(a, 2) is one variable of two columns, and a and I(a)
are two variables, although they have the same values. parser.py does the same, and then expands
each variable to its expressions. That usually leaves the *span* of the design matrix unchanged: the
set of its linear combinations, which determines the fitted values. The exceptions are:

    poly(a, 2):b      R subtracts a constant from each power, which matters unless b is a term too
    0 + I(f)          R keeps a Boolean categorical inside I(), and so fits both of its levels
    I(a):b + a:g      a is not in an earlier effect, so R keeps the baseline level of g

To compare two spans, note that all the indicators of g span the same as the constant and the
indicators other than the baseline. So write a:g[baseline] as a, and a:g[any other level] as a:g.
Two design matrices have the same span if they then have the same set of these *components*.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

from ..errors import RegressionError
from ..regression.expressions import Expression
from ..regression.terms import Formula, Levels, Term, encode_terms
from .notation import format_term

BASELINE, OTHER_LEVEL = "baseline", "other"


class WrittenVariable(NamedTuple):
    """What the text of one variable, such as poly(a, 2), stands for."""

    columns: tuple[Expression, ...]
    is_centered: bool = False  # R's poly(), unless raw = TRUE
    is_numeric: bool = False  # even if its feature is a Boolean, as with I(+f)


class WrittenEffects(NamedTuple):
    """The effects of a formula before expansion. Each variable is a feature named by its text."""

    effects: tuple[Term, ...]
    variables: tuple[tuple[Expression, WrittenVariable], ...]


type Variables = Mapping[Expression, WrittenVariable]


def expand_variables(effects: Iterable[Term], variables: Variables) -> Iterator[Term]:
    """Yield the effects with each variable replaced by each of its columns."""
    for effect in effects:
        for columns in product(*(variables[v].columns for v in effect)):
            yield Term(*columns)


def is_one_to_one(variables: Variables) -> bool:
    """Return whether expansion only renames the variables, and so cannot change the span."""
    columns = [column for variable in variables.values() for column in variable.columns]
    is_centered = any(variable.is_centered for variable in variables.values())
    return len(variables) == len(columns) == len(set(columns)) and not is_centered


def validate_encoding(formula: Formula, levels: Levels) -> None:
    """Raise RegressionError unless `formula` has the span that R gives to `formula.written`."""
    variables: Variables = dict(formula.written.variables)
    categorical = [
        text.features[0]
        for text, (columns, _, is_numeric) in variables.items()
        if columns[0].is_feature and not is_numeric
        if columns[0].features[0] in (*levels, *formula.numeric_booleans)
    ]
    components = _find_components(formula._replace(effects=formula.written.effects), categorical)
    expected = list(expand_variables(components, variables))
    actual = _find_components(formula, levels)
    if differences := set(expected) ^ set(actual):
        term = next(term for term in expected + actual if term in differences)
        raise _build_encoding_error(term, formula)
    for component in components:
        for text in (v for v in component if variables[v].is_centered):
            margin = Term(*(v for v in component if v != text))
            if not set(expand_variables([margin], variables)) <= set(actual):
                polynomial = text.features[0].removesuffix(")").partition(", raw")[0]
                raise RegressionError(
                    f"R centers the columns of {polynomial}), which changes the predictions of a "
                    f"model that lacks the term {format_term(margin)}. Add that term or, to fit "
                    f"the powers themselves, write {polynomial}, raw = TRUE)."
                )


def _find_components(formula: Formula, categorical: Iterable[str]) -> list[Term]:
    """Return the components of the design matrix, if the features in `categorical` have levels."""
    terms = encode_terms(formula, dict.fromkeys(categorical, (BASELINE, OTHER_LEVEL)))
    return [Term(*(v for v in term if v.level != BASELINE)).effect for term in terms]


def _build_encoding_error(term: Term, formula: Formula) -> RegressionError:
    """Return the error for a component, `term`, that only one of the two models has."""
    problem = f"R would fit another model to this formula, differing in {format_term(term)}."
    if formula.numeric_booleans:
        name = formula.numeric_booleans[0]
        return RegressionError(
            f"{problem} R treats the Boolean {name} as categorical, even in I({name}). Write "
            f"I(+{name}) at each occurrence to use it as 0 and 1, or {name} to use its levels."
        )
    return RegressionError(
        f"{problem} R counts each spelling of a column, such as a, I(a) and poly(a, 2), as a "
        "separate variable. Use one spelling, and write a polynomial as a + I(a^2)."
    )
