"""Whether one model is nested in another, determined from their sums alone.

An F test of two models is valid only if they were fitted to the same rows, and the larger one can
reproduce every fit of the smaller: each smaller term must lie in the *span* of the larger model's
terms, the set of their linear combinations. A model keeps its sums but not its rows, so we proceed
in three steps.

1. Write each smaller term as a linear combination of the terms that the larger model has summed.
   Usually it is one of them. Otherwise it may be a sum over levels. For g in {a, b}, x in {2, 5}:

       u = 1·u:g[a] + 1·u:g[b]                   a common slope, within a slope for each group
       x = 2·factor(x)[2] + 5·factor(x)[5]       a line, within a mean for each x (lack of fit)

2. Compute the smaller model's sums from those combinations. If they differ from the sums that it
   has, the rows were different.
3. Regress each combination on the larger model's terms. It is in their span if the RSS is 0.
"""

from collections.abc import Mapping
from fractions import Fraction

from ..columns.exact import RationalColumn
from ..regression.expressions import DomainError
from ..regression.least_squares import Solution
from ..regression.sums import SumsOfProducts
from ..regression.terms import TARGET, Term

type Combination = dict[Term, Fraction]  # the coefficient of each term
type LevelValues = Mapping[tuple[str, str], Fraction]  # the number that (feature, level) denotes


class DifferentRowsError(ArithmeticError):
    """The sums show that the two models were fitted to different rows."""


def find_unnested_terms(smaller: Solution, larger: Solution, values: LevelValues) -> list[Term]:
    """Return the terms of `smaller` that are not shown to lie in the span of `larger`."""
    sums = larger.sums
    combinations = {t: _express_term(t, sums, values) for t in (*smaller.terms, TARGET)}

    # Step 2 compares Σt² and Σt·y, for each term t that step 1 could express.
    pairs = [(t, u) for t in combinations if combinations[t] for u in (t, TARGET)]
    if smaller.sums.n != sums.n or any(
        smaller.sums.get_sum(t, u) != _compute_dot_product(sums, combinations[t], combinations[u])
        for t, u in pairs
    ):
        raise DifferentRowsError

    def is_in_span(z: Combination) -> bool:
        """Step 3. With z as the target, RSS = zᵀz − (Xᵀz)ᵀ(XᵀX)⁻¹(Xᵀz), as in anova.py."""
        Xtz = [_compute_dot_product(sums, {term: Fraction(1)}, z) for term in larger.terms]
        return bool(z) and larger.XtX.compute_inverse_form(Xtz) == _compute_dot_product(sums, z, z)

    return [t for t in smaller.terms if t not in larger.terms and not is_in_span(combinations[t])]


def _compute_dot_product(sums: SumsOfProducts, u: Combination, v: Combination) -> Fraction:
    products = (a * b * sums.get_sum(s, t) for s, a in u.items() for t, b in v.items())
    return sum(products, Fraction(0))


def _express_term(term: Term, sums: SumsOfProducts, values: LevelValues) -> Combination:
    """Return `term` as a combination of the terms of one effect in `sums`, or {} if none fits.

    A *cell* is one term of an effect, such as u:g[a] of u:g.
    """
    if term in sums.terms:
        return {term: Fraction(1)}
    cells_by_effect: dict[Term, list[Term]] = {}
    for cell in sums.terms[1:-1]:
        cells_by_effect.setdefault(cell.effect, []).append(cell)
    for cells in cells_by_effect.values():
        ratios = {cell: _compute_ratio(term, cell, values) for cell in cells}
        if None not in ratios.values():
            return {cell: ratio for cell, ratio in ratios.items() if ratio}
    return {}


def _compute_ratio(term: Term, cell: Term, values: LevelValues) -> Fraction | None:
    """Return term / cell in the rows that have the cell's levels, or None if it is not constant.

    In those rows, the cell's indicators are 1 and its categorical features are fixed. So the ratio
    is constant if the variables that are not fixed cancel, and it is then the product of the term's
    fixed variables. In the examples above, u / u:g[a] is 1, and x / factor(x)[5] is 5.
    """
    levels = cell.levels
    fixed = {variable for variable in term if set(variable.features) <= levels.keys()}
    if term - fixed != {variable for variable in cell if variable.level is None}:
        return None
    ratio = Fraction(1)
    for variable in fixed:
        if variable.level is not None:  # an indicator is 1 at its own level, and 0 at the others
            ratio *= 1 if variable.level == levels[variable.features[0]] else 0
            continue
        try:
            point = {name: [values[name, levels[name]]] for name in variable.features}
            columns = {name: RationalColumn.from_fractions(value) for name, value in point.items()}
            ratio *= variable.evaluate(columns).compute_sum()
        except KeyError, DomainError:  # the level is not a number, or not in the domain
            return None
    return ratio
