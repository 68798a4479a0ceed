"""The factorization of matrices whose pivots, determinant or inverse are known in closed form."""

from fractions import Fraction
from itertools import combinations_with_replacement

import pytest

from purelinreg.columns.exact import RationalColumn
from purelinreg.regression.factorization import QUADRATIC_FORM_BITS, Factorization
from purelinreg.regression.gram import compute_gram_matrix


def to_columns(columns):
    return [RationalColumn.from_fractions(list(map(Fraction, column))) for column in columns]


def factor_columns(*columns):
    return Factorization(compute_gram_matrix(to_columns(columns)))


def test_the_pivots_of_triangular_columns_are_the_squares_of_their_diagonal():
    A = factor_columns([1, 0, 0], [4, "1/3", 0], [5, 2, "2/7"])
    assert A.get_pivots() == {0: 1, 1: Fraction(1, 9), 2: Fraction(4, 49)}
    assert A.compute_determinant() == Fraction(2, 21) ** 2
    assert A.compute_residual_combination(1) == {0: -4, 1: 1}


def test_the_elimination_stops_at_the_first_dependent_column():
    A = factor_columns([1, 2, 0], [2, 4, 0], [0, 0, 1])
    assert (A.is_invertible, A.get_pivots()) == (False, {0: 5, 1: 0})


def test_the_leading_forms_do_not_depend_on_the_order_of_elimination():
    # The indicators are sparse, so they are eliminated before the dense column at index 1.
    indicators = [[1 if i == j else 0 for i in range(11)] for j in range(10)]
    A = factor_columns(indicators[0], [1] * 11, *indicators[1:])
    # v is Xᵀy for y = 1, 2, ..., 11, so each form is the sum of the squared fitted values.
    v, y = [1, 66, *range(2, 11)], range(1, 12)
    # An indicator fits its own row, and the constant fits the mean of the other rows.
    fitted = [sum(a * a for a in y[:k]) + Fraction(sum(y[k:]) ** 2, 11 - k) for k in range(1, 11)]
    assert A.compute_leading_forms(v, range(12)) == [0, 1, *fitted]


ILL_CONDITIONED = {
    "mixed scales": [[1, 2, 4], [3 * 10**40, 10**40, 10**40 + 1], [1, 0, 5]],
    "large offset": [[1, 1, 1], [10**40 + k for k in (0, 1, 3)], [2, 7, 3]],
    "powers": [[(10**9 + k) ** power for k in (0, 1, 3, 7)] for power in range(4)],
}


@pytest.mark.parametrize("name", ILL_CONDITIONED)
def test_every_row_of_a_square_matrix_has_a_leverage_of_one(name):
    columns = ILL_CONDITIONED[name]
    leverages = factor_columns(*columns).compute_row_forms(to_columns(columns)).to_fractions()
    assert max(abs(h - 1) for h in leverages) < Fraction(1, 2**QUADRATIC_FORM_BITS)


@pytest.mark.parametrize("name", ILL_CONDITIONED)
def test_the_approximate_inverse_is_within_its_bound_of_the_exact_one(name):
    gram = compute_gram_matrix(to_columns(ILL_CONDITIONED[name]))
    A, indices = Factorization(gram), range(len(gram))
    inverse = [A.solve([1 if i == j else 0 for j in indices]) for i in indices]
    approximation = A.approximate_inverse(indices, bit_count=20)
    for i, j in combinations_with_replacement(indices, 2):
        error = approximation[i, j] - inverse[i][j]
        assert error**2 * gram[i, i] * gram[j, j] <= Fraction(1, 2**20) ** 2
