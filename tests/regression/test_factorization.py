"""The Gram matrix and its factorization give what the textbook methods give in Fractions."""

import math
from fractions import Fraction

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import small_fractions

from purelinreg.columns.coercion import to_rational_column
from purelinreg.regression.factorization import QUADRATIC_FORM_BITS, Factorization
from purelinreg.regression.gram import build_ones, combine_columns, compute_gram_matrix

VALUES = [small_fractions, st.floats(-1e9, 1e9), st.sampled_from([0, 0, 1]), st.integers(-3, 3)]


@st.composite
def designs(draw):
    """Some columns, and a weight for each row."""
    k = draw(st.integers(1, 4))
    n = draw(st.integers(k, k + 4))
    kinds = [draw(st.sampled_from(VALUES)) for _ in range(k)]
    columns = [[Fraction(draw(kind)) for _ in range(n)] for kind in kinds]
    return columns, [draw(st.fractions(Fraction(1, 4), 9, max_denominator=4)) for _ in range(n)]


def compute_reference(columns, w):
    return [[sum(map(math.prod, zip(u, v, w, strict=True))) for v in columns] for u in columns]


def build_gram(columns, w):
    return compute_gram_matrix(
        [to_rational_column(c, "x") for c in columns], to_rational_column(w, "w")
    )


def run_gauss_jordan(A):
    """The pivots, as far as the first zero, and the inverse if there is one."""
    rows = [[*row, *(Fraction(i == j) for j in range(len(A)))] for i, row in enumerate(A)]
    pivots = []
    for k in range(len(A)):
        pivots.append(rows[k][k])
        if not pivots[-1]:
            return pivots, None
        rows[k] = [a / pivots[-1] for a in rows[k]]
        for i in set(range(len(A))) - {k}:
            rows[i] = [a - rows[i][k] * b for a, b in zip(rows[i], rows[k], strict=True)]
    return pivots, [row[len(A) :] for row in rows]


def multiply_vector(A, v):
    return [sum(a * b for a, b in zip(row, v, strict=True)) for row in A]


def compute_form(A, v):
    return sum(a * b for a, b in zip(v, multiply_vector(run_gauss_jordan(A)[1], v), strict=True))


@given(designs())
def test_entries_and_pivots(design):
    A, matrix = compute_reference(*design), build_gram(*design)
    pivots, inverse = run_gauss_jordan(A)
    assert [[matrix[i, j] for j in range(len(A))] for i in range(len(A))] == A
    assert (
        list(Factorization(matrix).get_pivots().values()),
        Factorization(matrix).is_invertible,
    ) == (
        pivots,
        inverse is not None,
    )
    k = len(pivots) - 1
    leading = [row[:k] for row in A[:k]]
    *combination, last = Factorization(matrix).compute_residual_combination(k).values()
    assert (multiply_vector(leading, [-a for a in combination]), last) == (A[k][:k], 1)


@given(designs(), st.data())
def test_solving_and_the_inverse(design, draws):
    A, matrix = compute_reference(*design), build_gram(*design)
    pivots, inverse = run_gauss_jordan(A)
    assume(inverse)
    v, sizes = [draws.draw(small_fractions) for _ in A], range(len(A) + 1)
    assert Factorization(matrix).solve(v) == multiply_vector(inverse, v)
    assert Factorization(matrix).compute_inverse_diagonal() == [
        row[i] for i, row in enumerate(inverse)
    ]
    assert Factorization(matrix).compute_determinant() == math.prod(pivots)
    assert Factorization(matrix).compute_inverse_form(v) == compute_form(A, v)
    leading_forms = [compute_form([row[:k] for row in A[:k]], v[:k]) for k in sizes]
    assert Factorization(matrix).compute_leading_forms(v, sizes) == leading_forms


@given(designs(), st.integers(-100, 100))
def test_the_form_of_each_row_is_as_close_as_promised(design, power):
    columns, w = design
    columns[0] = [(value + 10**12) * Fraction(10) ** power for value in columns[0]]
    A = compute_reference(columns, w)
    assume(run_gauss_jordan(A)[1])
    new = [[*column, column[0] / 7] for column in columns]
    actual = Factorization(build_gram(columns, w)).compute_row_forms(
        [to_rational_column(column, "x") for column in new]
    )
    for h, v in zip(actual.to_fractions(), zip(*new, strict=True), strict=False):
        assert abs(h - compute_form(A, v)) <= compute_form(A, v) / 2**QUADRATIC_FORM_BITS


@given(designs(), st.data())
def test_the_sums_of_two_sets_of_rows_add_up(design, draws):
    (columns, w), cut = design, draws.draw(st.integers(0, len(design[1])))
    first, rest = (
        build_gram([c[part] for c in columns], w[part]) for part in (slice(cut), slice(cut, None))
    )
    assert first + rest == build_gram(columns, w) and build_gram(columns, w) + -rest == first


@given(st.lists(st.integers(0, 9), min_size=80, max_size=80), st.data())
def test_columns_that_are_mostly_zeros_give_the_same(groups, draws):
    x = [Fraction(i * i, 7) for i in range(80)]
    columns = [
        [1] * 80,
        x,
        *(
            [v * (g == level) for v, g in zip(c, groups, strict=True)]
            for c in ([1] * 80, x)
            for level in (1, 2)
        ),
    ]
    X, w = (
        [build_ones(80), *(to_rational_column(c, "x") for c in columns[1:])],
        [1 + i % 3 for i in range(80)],
    )
    matrix, b = (
        compute_gram_matrix(X, to_rational_column(w, "w")),
        [draws.draw(small_fractions) for _ in X],
    )
    assert [[matrix[i, j] for j in range(6)] for i in range(6)] == compute_reference(columns, w)
    assert combine_columns(X, b).to_fractions() == multiply_vector(
        list(zip(*columns, strict=True)), b
    )


@settings(max_examples=10)
@given(st.permutations(range(40)), st.data())
def test_many_indicators_are_taken_first_and_give_the_same(rows, draws):
    x = [Fraction(row * row, 7) for row in rows]
    indicators = [[Fraction(i % 11 == level) for i in range(40)] for level in range(1, 11)]
    columns, w = [[Fraction(1)] * 40, x, *indicators], [1 + row % 3 for row in rows]
    A, matrix = compute_reference(columns, w), build_gram(columns, w)
    (pivots, inverse), v = run_gauss_jordan(A), [draws.draw(small_fractions) for _ in A]
    assert list(Factorization(matrix).get_pivots())[-2:] == [0, 1] and Factorization(
        matrix
    ).compute_determinant() == math.prod(pivots)
    assert Factorization(matrix).solve(v) == multiply_vector(inverse, v)
    assert Factorization(matrix).compute_inverse_diagonal() == [
        row[i] for i, row in enumerate(inverse)
    ]
    leading_forms = [compute_form([row[:k] for row in A[:k]], v[:k]) for k in (0, 2, 11, 12)]
    assert Factorization(matrix).compute_leading_forms(v, (0, 2, 11, 12)) == leading_forms
    assert list(
        Factorization(matrix).compute_row_forms([to_rational_column([a], "v") for a in v])
    ) == [float(leading_forms[-1])]


@given(designs(), st.data())
def test_omitting_columns_gives_the_factors_of_the_others(design, draws):
    (columns, w), regressions = design, []
    columns.insert(1, [3 * value for value in columns[0]])
    A = compute_reference(columns, w)

    def should_omit(regression):
        regressions.append(regression)
        return regression.rss == 0

    v = [draws.draw(small_fractions) for _ in A]
    b = Factorization(build_gram(columns, w), should_omit).solve(v)
    kept = [regression.column for regression in regressions if regression.rss]
    pivots, inverse = run_gauss_jordan([[A[i][j] for j in kept] for i in kept])
    assert 1 not in kept and [r.rss for r in regressions if r.rss] == pivots
    expected = dict(zip(kept, multiply_vector(inverse, [v[j] for j in kept]), strict=True))
    assert b == [expected.get(j, 0) for j in range(len(A))]
    for regression in regressions:  # each combination remains valid after the elimination
        a = [regression.compute_combination().get(j, 0) for j in range(len(A))]
        assert a[regression.column] == 1
        assert multiply_vector([a], multiply_vector(A, a)) == [regression.rss]
