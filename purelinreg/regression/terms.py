"""The terms of a model, and its design matrix.

A *term* is a column that gets a coefficient:

    ŷ = b₀·1 + b₁·age + b₂·age² + b₃·log(income) + b₄·smoker[yes] + b₅·age:smoker[yes]

The model is "linear" because it is linear in the coefficients, however curved the terms are.
Every term is a product of *variables*, each of which is an expression of expressions.py. The
product of no variables is the constant 1, whose coefficient is the intercept. The product of two
is an *interaction*: b₅ above is how much steeper the slope of age is among smokers.

A *model formula* such as  y ~ age + smoker + age:smoker  gives the *target*, or response, y and
then the *effects*. An effect stands for one term at each level of its categorical features.

The *design matrix* X has one column for each term, and one row for each row of the data.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from operator import mul
from typing import Any, NamedTuple, Self

from ..columns.exact import RationalColumn
from .expressions import Expression
from .gram import build_ones

type Levels = Mapping[str, Sequence[str]]  # the levels of each categorical feature


class Term(frozenset[Expression]):
    """A product of variables. It keeps their order, but a:b equals b:a."""

    variables: tuple[Expression, ...]

    def __new__(cls, *variables: Expression) -> Self:
        term = super().__new__(cls, variables)
        term.variables = variables
        return term

    def __iter__(self) -> Iterator[Expression]:
        return iter(self.variables)

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, self.variables

    @property
    def features(self) -> list[str]:
        """The names of the features, once for each occurrence."""
        return [name for variable in self for name in variable.features]

    @property
    def levels(self) -> dict[str, str]:
        """The level that each indicator in the term selects, by feature."""
        return dict(variable.operands for variable in self if variable.level is not None)

    @property
    def effect(self) -> Term:
        """The effect that the term belongs to: age:smoker for age:smoker[yes]."""
        return Term(*(v if v.level is None else Expression.from_feature(*v.features) for v in self))


CONSTANT = Term()
TARGET = Term(Expression("target", ()))  # y is not a term, but it is summed like one


class Formula(NamedTuple):
    """The specification of a model: its target and its effects."""

    target: Expression
    effects: tuple[Term, ...]
    has_intercept: bool = True
    # factor(x) in a formula makes x categorical. These are the features, each with any baseline.
    factors: tuple[tuple[str, str | None], ...] = ()
    numeric_booleans: tuple[str, ...] = ()  # used as 0 and 1; other Booleans are categorical
    # The WrittenEffects of inputs/encoding.py, if R might encode them otherwise.
    written: Any = None

    @property
    def features(self) -> list[str]:
        """The names of the features in the effects, each once."""
        return list(dict.fromkeys(name for effect in self.effects for name in effect.features))


def expand_effect(effect: Term, levels: Levels) -> list[Term]:
    """Return one term for each combination of `levels`, with the first feature varying fastest."""
    choices = [
        [Expression.from_level(name, level) for level in levels[name]]
        if variable.is_feature and (name := variable.features[0]) in levels
        else [variable]
        for variable in reversed(effect.variables)
    ]
    return [Term(*reversed(combination)) for combination in product(*choices)]


def encode_terms(formula: Formula, levels: Levels) -> list[Term]:
    """Return the terms of the model, by *treatment coding* as in R.

    The indicators of a categorical feature sum to 1. So the terms of age:smoker sum to age, and
    those of smoker alone sum to the constant. If that sum is already in the model, one indicator
    is redundant. We drop that of the first level, the *baseline*, and the coefficients of the
    other levels then measure differences from it.

    In  y ~ g + x:g,  g drops level a because the constant is there. x is not, so x:g keeps both:

    >>> g, x, y = map(Expression.from_feature, "gxy")
    >>> terms = encode_terms(Formula(y, (Term(g), Term(x, g))), {"g": ["a", "b"]})
    >>> [(term.features, term.levels) for term in terms]
    [([], {}), (['g'], {'g': 'b'}), (['x', 'g'], {'g': 'a'}), (['x', 'g'], {'g': 'b'})]
    """
    terms = [CONSTANT] if formula.has_intercept else []
    spans_constant = formula.has_intercept
    for i, effect in enumerate(formula.effects):
        kept_levels = {}
        for name in (name for name in effect.features if name in levels):
            margin = effect - {Expression.from_feature(name)}  # what the indicators sum to
            # As in R, the margin counts as present if an earlier effect contains it.
            has_margin = not margin or any(margin <= earlier for earlier in formula.effects[:i])
            if not spans_constant:  # the first categorical feature replaces the intercept
                has_margin, spans_constant = False, True
            kept_levels[name] = levels[name][1:] if has_margin else levels[name]
        terms += expand_effect(effect, kept_levels) if kept_levels else [effect]
    return terms


def build_design_matrix(
    terms: Sequence[Term], features: Mapping[str, Any], n: int
) -> list[RationalColumn]:
    """Return X as a list of columns: the value of each term in each of the `n` rows.

    >>> age = Expression.from_feature("age")
    >>> terms = [CONSTANT, Term(age), Term(age.raise_to_power(2))]
    >>> build_design_matrix(terms, {"age": RationalColumn([2, 3])}, 2)
    [[1.0, 1.0], [2.0, 3.0], [4.0, 9.0]]
    """
    values: dict[Expression, RationalColumn] = {}
    indicators: dict[str, Mapping[str, bytearray]] = {}
    for variable in dict.fromkeys(variable for term in terms for variable in term):
        if variable.level is None:
            values[variable] = variable.evaluate(features)
        else:
            name, level = variable.operands
            indicators[name] = indicators.get(name) or _encode_one_hot(features[name], n)
            values[variable] = RationalColumn(indicators[name][level])
    return [reduce(mul, [values[v] for v in term]) if term else build_ones(n) for term in terms]


def _encode_one_hot(labels: Iterable[str], n: int) -> Mapping[str, bytearray]:
    """Return the indicator of each level. That of a level that never occurs is all zeros."""
    indicators: dict[str, bytearray] = defaultdict(lambda: bytearray(n))
    for i, label in enumerate(labels):
        indicators[label][i] = 1
    return indicators
