"""`Sums`: the sufficient statistics of some rows, with the formula and schema that they are for."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ...columns.coercion import to_list
from ...columns.names import find_matching_names
from ...columns.typed import CategoricalColumn
from ...errors import DataError
from ...inputs.conversion import match_boolean_level
from ...inputs.dataset import ModelInput, build_model_input
from ...inputs.notation import format_expression, format_formula, format_term
from ...inputs.schema import Feature, Schema, merge_dialects
from ...inputs.validation import (
    format_levels,
    validate_design_size,
    validate_flag,
    validate_numeric_operands,
    validate_term_count,
)
from ...regression.expressions import Expression
from ...regression.gram import GramMatrix
from ...regression.sums import SumsOfProducts, compute_sums
from ...regression.terms import CONSTANT, TARGET, Formula, Term, expand_effect
from ...render.document import escape_control_characters
from ...render.records import Record
from ...render.text import format_count, format_list
from .evaluation import evaluate_target, evaluate_terms


class Sums(Record):
    """All that a fit needs to know about some rows. `+` joins sets of rows, and `-` removes some.

    >>> Sums.of([1, 2], [2, 4]) + Sums.of([3], [5]) == Sums.of([1, 2, 3], [2, 4, 5])
    True
    """

    n: int
    is_weighted: bool
    _formula: Formula
    _schema: Schema
    _products: SumsOfProducts

    @staticmethod
    def of(
        x: Any, y: Any = None, *, degree: int = 1, formula: str | None = None, weights: Any = None
    ) -> Sums:
        """Return the sums of these rows. The parameters and exceptions are those of `fit`."""
        return build_sums(build_model_input(x, y, degree, formula, weights))

    @property
    def n_counted(self) -> int:
        """The number of rows whose weight is not 0."""
        return self._products.n

    @property
    def formula(self) -> str:
        return format_formula(self._formula)

    @property
    def features(self) -> tuple[Feature, ...]:
        return self._schema.features

    @property
    def target(self) -> Feature:
        return self._schema.target

    @property
    def terms(self) -> tuple[Term, ...]:
        """The rows and columns of `products`: the constant first, and the target last."""
        return self._products.terms

    @property
    def products(self) -> GramMatrix:
        return self._products.gram

    def total(self, a: Term | str, b: Term | str = CONSTANT) -> Fraction:
        """Return Σw·a·b, where a and b are each one of `terms`, or the name of one.

        >>> Sums.of([1, 2, 3], [2, 4, 7]).total("x", "y")
        Fraction(31, 1)

        Like `variation` and `table`, it raises DataError for a term that the sums do not have.
        """
        return self._products.get_sum(self._find_term(a), self._find_term(b))

    def variation(self, term: Term | str, *, about_mean: bool = True) -> Fraction:
        """Return the sum of squares of `term`, about its mean or else about 0."""
        validate_flag(about_mean, "about_mean")
        if about_mean and not self.total(CONSTANT):
            raise DataError("The sums have no rows, so they have no mean. Pass about_mean=False.")
        return self._products.compute_sum_of_squares(self._find_term(term), centered=about_mean)

    def table(self, terms: Sequence[Term | str]) -> GramMatrix:
        """Return the Gram matrix of `terms`."""
        return self._products.select_terms(list(map(self._find_term, to_list(terms, "terms"))))

    def __add__(self, other: object) -> Sums:
        if not isinstance(other, Sums):
            return NotImplemented
        if not self.n or not other.n:
            return other if other.n else self
        return self._merge_with(other, self.n + other.n, self._products + self._align_levels(other))

    def __radd__(self, other: int) -> Sums:
        return self if other == 0 else NotImplemented  # the built-in `sum` starts from 0

    def __sub__(self, other: object) -> Sums:
        if not isinstance(other, Sums):
            return NotImplemented
        if not other.n:
            return self
        difference = self._merge_with(
            other, self.n - other.n, self._products - self._align_levels(other)
        )
        if other.n > self.n:
            raise DataError(
                f"Cannot remove {other.n} rows from {self.n}. Subtract only added rows."
            )
        return difference

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Sums)
            and (self.n, self._products) == (other.n, other._products)
            and self._formula.target.has_same_operators(other._formula.target)
        )

    def __hash__(self) -> int:
        return hash(self._products)

    def __repr__(self) -> str:
        names = format_list(self._formula.features) or "a constant"
        target = format_expression(self._formula.target)
        return escape_control_characters(
            f"<Sums of {format_count(self.n, 'row')}: {target} against {names}>"
        )

    def _find_term(self, key: object) -> Term:
        """Return the one of `terms` that `key` is, or is the name of."""
        if isinstance(key, Term) and key in self.terms:
            return key
        names = [*map(format_term, self.terms[:-1]), format_expression(self._formula.target)]
        matches = find_matching_names(key, names) if isinstance(key, str) else []
        if len(matches) != 1:
            raise DataError(
                f"A term must be one of sums.terms, or the name of exactly one; got {key!r:.60}. "
                f"The names are {format_levels(names)}."
            )
        return self.terms[matches[0]]

    def _merge_with(self, other: Sums, n: int, products: SumsOfProducts) -> Sums:
        models = [(s._formula.target, set(s._formula.effects)) for s in (self, other)]
        if models[0] != models[1] or self._get_feature_types() != other._get_feature_types():
            types = [
                format_list([f"{n} ({t})" for n, t in s._get_feature_types().items()])
                for s in (self, other)
            ]
            raise DataError(
                f"Sums of {self.formula}, with {types[0]}, cannot be combined with sums of "
                f"{other.formula}, with {types[1]}. Both must have the same columns, and the same "
                "degree or formula."
            )
        validate_term_count(self._formula, _collect_levels(products.terms), self.n + other.n)
        # Rows of weight 0 have no range to contribute.
        left, right = ({f.name: f for f in s.features if s.n_counted} for s in (self, other))
        features = [left.get(f.name, right.get(f.name, f)) for f in self.features]
        combine = Feature.merge_with if n > self.n else Feature.remove_rows
        merged = tuple(combine(f, right[f.name]) if f.name in right else f for f in features)
        dialect = merge_dialects([self._schema.dialect, other._schema.dialect])
        schema = Schema(merged, self.target.merge_with(other.target), dialect)
        return Sums(n, self.is_weighted or other.is_weighted, self._formula, schema, products)

    def _align_levels(self, other: Sums) -> SumsOfProducts:
        """Return the sums of `other` with its Booleans spelled as here. A saved TRUE is True."""
        if not any(feature.is_categorical for feature in self.features):
            return other._products
        known = _collect_levels(self.terms)

        def align_variable(variable: Expression) -> Expression:
            if variable.level is None:
                return variable
            name, level = variable.operands
            return Expression.from_level(name, match_boolean_level(level, known.get(name, ())))

        terms = tuple(Term(*map(align_variable, term)) for term in other.terms)
        return SumsOfProducts(
            other.n_counted, terms, other.products, other._products.log_weight_sum
        )

    def _get_feature_types(self) -> dict[str, str]:
        used = self._formula.features
        return {f.name: f.column_type for f in self.features if f.name in used}


def build_sums(model_input: ModelInput) -> Sums:
    """Check the limits, build the design matrix with an indicator for every level, and sum it."""
    formula, (features, y, weights) = model_input.formula, model_input.dataset
    levels = {
        name: sorted(set(c)) for name, c in features.items() if isinstance(c, CategoricalColumn)
    }
    validate_numeric_operands(formula, levels)
    validate_term_count(formula, levels, len(y))
    terms = [term for effect in formula.effects for term in expand_effect(effect, levels)]
    if len(terms) > 1:  # one term is quick at any size that an expression can have
        validate_design_size(terms, features)
    terms.insert(0, CONSTANT)
    X = evaluate_terms(terms, features, len(y))
    products = compute_sums(terms, X, evaluate_target(formula.target, y), weights)
    return Sums(len(y), weights is not None, formula, model_input.build_schema(), products)


def unpack_sums(sums: Sums) -> tuple[Formula, Schema, SumsOfProducts]:
    """Return the private parts of `sums`, for the rest of the package."""
    return sums._formula, sums._schema, sums._products


def select_effects(sums: Sums, formula: Formula) -> Sums:
    """Return the sums of the same rows for `formula`, whose effects are among those of `sums`."""
    _, schema, products = unpack_sums(sums)
    terms = tuple(
        t for t in products.terms if t in (CONSTANT, TARGET) or t.effect in formula.effects
    )
    selected = SumsOfProducts(
        products.n, terms, products.select_terms(terms), products.log_weight_sum
    )
    return Sums(sums.n, sums.is_weighted, formula, schema, selected)


def find_levels(sums: Sums) -> dict[str, list[str]]:
    """Return the levels of each categorical feature that occur in the rows, baseline first."""
    formula, schema, products = unpack_sums(sums)
    categorical = [f for f in schema.features if f.is_categorical and f.name in formula.features]
    if not categorical:
        return {}
    levels = _collect_levels([term for term in products.terms if products.get_sum(term, term)])
    baselines = dict(formula.factors)
    return {
        f.name: sorted(
            f.sort_levels(levels.get(f.name, ())), key=lambda v: v != baselines.get(f.name)
        )
        for f in categorical
    }


def _collect_levels(terms: Sequence[Term]) -> dict[str, list[str]]:
    """Return the levels that have an indicator in `terms`, by feature."""
    levels: dict[str, list[str]] = {}
    for name, level in dict.fromkeys(item for term in terms for item in term.levels.items()):
        levels.setdefault(name, []).append(level)
    return levels
