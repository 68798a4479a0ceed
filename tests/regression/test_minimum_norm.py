"""The null vectors and the normal equations give the same minimum-norm solution."""

from fractions import Fraction
from random import Random

import pytest
from support import X, Y

from purelinreg.columns.exact import RationalColumn
from purelinreg.regression.collinearity import Precision
from purelinreg.regression.expressions import Expression
from purelinreg.regression.factorization import PIVOT_OBSERVER
from purelinreg.regression.independence import select_independent_terms
from purelinreg.regression.minimum_norm import NULL_VECTOR_BITS, MinimumNormSolver
from purelinreg.regression.sums import compute_sums
from purelinreg.regression.terms import CONSTANT, Term

U, V = (Term(Expression.from_feature(name)) for name in "uv")
EXACT = dict.fromkeys("uv", Precision(0, False))
SCALE = 2**400  # values this long make the null vectors less work than the normal equations


def solve_proportional_columns(u_factor, v_factor, has_intercept, has_null_vectors):
    columns = [[1] * 5, [u_factor * x for x in X], [v_factor * x for x in X]]
    sums = compute_sums([CONSTANT, U, V], [*map(RationalColumn, columns)], RationalColumn(Y), None)
    selection = select_independent_terms(sums, [CONSTANT, U, V] if has_intercept else [U, V], EXACT)
    assert [term for term in selection.independent if term] == [U]
    selection = selection if has_null_vectors else selection._replace(null_vectors={})
    return MinimumNormSolver(sums, [U, V], selection).solve(sums)


@pytest.mark.parametrize("has_null_vectors", [True, False])
@pytest.mark.parametrize(
    ("has_intercept", "intercept", "slope"),
    [(True, Fraction(7, 5), Fraction(1)), (False, 0, Fraction(76, 55))],
)
def test_a_slope_is_divided_in_proportion(has_intercept, intercept, slope, has_null_vectors):
    """With u = 3x and v = 2x, the shortest b with 3·b₁ + 2·b₂ = slope is parallel to (3, 2)."""
    actual = solve_proportional_columns(3 * SCALE, 2 * SCALE, has_intercept, has_null_vectors)
    assert actual == (intercept, [slope * 3 / 13 / SCALE, slope * 2 / 13 / SCALE])


@pytest.mark.parametrize("v_factor", [5**173, 5**130, 5**300])
def test_a_long_null_vector_is_rounded_relative_to_each_coefficient(v_factor):
    (_, rounded), (_, exact) = (
        solve_proportional_columns(3**253, v_factor, True, has_null_vectors)
        for has_null_vectors in (True, False)
    )
    for actual, expected in zip(rounded, exact, strict=True):
        assert 0 < abs(actual / expected - 1) < Fraction(4, 2**NULL_VECTOR_BITS)


def test_many_sets_of_dummies_need_only_two_factorizations():
    """Each set sums to the constant, which the sparse ordering eliminates after all of them."""
    random, groups = Random(0), [[i % 10 for i in range(90)] for _ in range(4)]
    for group in groups:
        random.shuffle(group)
    columns = [[int(v == level) for v in group] for group in groups for level in range(10)]
    precisions = {f"x{j}": Precision(0, False) for j in range(40)}
    terms = [CONSTANT, *(Term(Expression.from_feature(name)) for name in precisions)]
    design = list(map(RationalColumn, [[1] * 90, *columns]))
    sums, pivot_counts = compute_sums(terms, design, design[1], None), []
    with PIVOT_OBSERVER.set(lambda done_count, _: pivot_counts.append(done_count)):
        selection = select_independent_terms(sums, terms, precisions)
    assert set(selection.null_vectors) == set(terms[10::10]) and pivot_counts.count(1) == 2
