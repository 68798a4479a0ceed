"""The algebra of sums of products."""

import math
from fractions import Fraction

import pytest
from support import X, Y

from purelinreg.columns.exact import RationalColumn
from purelinreg.regression.expressions import Expression
from purelinreg.regression.sums import SumsOfProducts, compute_sums
from purelinreg.regression.terms import CONSTANT, TARGET, Term

U = Term(Expression.from_feature("u"))


def build_sums(columns, y, weights=None):
    terms, X = [CONSTANT, *columns], [[1] * len(y), *columns.values()]
    w = weights and RationalColumn.from_fractions(list(map(Fraction, weights)))
    return compute_sums(terms, list(map(RationalColumn, X)), RationalColumn(y), w)


def test_the_indicator_of_an_absent_level_sums_to_zero():
    sums, absent = build_sums({U: X}, Y), Term(Expression.from_level("g", "b"))
    assert sums.get_sum(absent, TARGET) == sums.get_sum(U, absent) == 0


@pytest.mark.parametrize(
    "weights", [[2, 0, 5, 1, 7], [2, 3, 5, 1, 2**1024 - 1], [2, 3, 5, 1, 5e-324]]
)
def test_log_weights_add_and_subtract_with_the_rows(weights):
    whole, part = build_sums({U: X}, Y, weights), build_sums({U: X[:2]}, Y[:2], weights[:2])
    remainder = whole - part
    assert remainder.log_weight_sum == pytest.approx(math.fsum(map(math.log, weights[2:])))
    assert (remainder + part).log_weight_sum == whole.log_weight_sum


def test_log_weights_are_zero_without_weights_and_stay_unknown_once_unknown():
    sums = build_sums({U: X}, Y)
    unknown = SumsOfProducts(sums.n, sums.terms, sums.gram, None)
    assert sums.log_weight_sum == SumsOfProducts(sums.n, sums.terms, sums.gram).log_weight_sum == 0
    for result in sums + unknown, unknown + sums, sums - unknown:
        assert result.log_weight_sum is None


def test_sums_differ_from_other_types_and_from_a_submatrix():
    sums = build_sums({U: X}, Y)
    assert sums != sums.gram and sums.gram != sums
    assert sums.gram != sums.select_terms([CONSTANT, U])
