"""Pearson's r, against the standard library."""

import statistics
from fractions import Fraction

import pytest
from support import X, Y

import purelinreg as plr


@pytest.mark.parametrize("scale", [1000, 1, Fraction(1, 1000), -Fraction(1, 1000), -1000])
def test_the_scale_of_a_column_changes_only_the_sign_of_r(scale):
    expected = statistics.correlation(X, Y) * (1 if scale > 0 else -1)
    assert plr.correlation(X, [scale * y for y in Y]) == pytest.approx(expected)
