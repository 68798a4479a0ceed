"""Pearson's r, and the line from summary statistics."""

import math
from decimal import Context
from fractions import Fraction
from functools import partial

import pytest
from hypothesis import assume, given
from support import (
    SYNTHETIC,
    X,
    Y,
    assert_raises,
    parse_csv,
    points,
)

import purelinreg as plr

build_approx = partial(pytest.approx, rel=1e-9, abs=0)


TABLE = plr.read_csv(SYNTHETIC)


@given(points())
def test_r_squared_is_the_square_of_r_which_has_the_slopes_sign(data):
    model, r = plr.fit(*data), plr.correlation(*data)
    assume(model.exact.r_squared is not None)
    context = Context(prec=100)
    r_squared = context.divide(*model.exact.r_squared.as_integer_ratio())
    assert abs(r) == float(context.sqrt(r_squared))
    assert (r < 0) == (model.slope < 0) and r == plr.correlation(*data[::-1])


def test_the_correlations_of_a_table_exclude_its_categorical_columns():
    result = plr.correlation(TABLE)
    assert list(result) == ["dose", "age", "w", "y"]
    assert (result["dose"]["y"], result["age"]["age"]) == (build_approx(0.905421486274908), 1)
    assert str(result).splitlines()[1].split()[:2] == ["dose", "1.0000"]
    assert list(plr.correlation(parse_csv("a,note,b\n1,,2\n2,late,1\n"))) == ["a", "b"]


def test_r_is_invariant_to_an_offset_and_undefined_for_a_constant():
    assert plr.correlation([1.7e15 + v for v in X], Y) == plr.correlation(X, Y)
    assert math.isnan(plr.correlation(X, [0.1] * 5))
    with assert_raises(plr.DataError, "x", "y"):
        plr.correlation(X)


def test_the_line_from_a_summary_is_the_line_from_the_rows():
    x, y = [-1, -1, 1, 1], [Fraction(v, 5) for v in (-7, 1, -1, 7)]  # both SDs are 1
    assert plr.line_from_summary(mean_x=0, sd_x=1, mean_y=0, sd_y=1, r=0.6) == plr.sum_formula(x, y)


@pytest.mark.parametrize(
    ("overrides", "exception_type", "terms"),
    [
        ({"r": 1.2}, plr.RegressionError, ["r", 1.2, -1, 1]),
        ({"sd_y": -1}, plr.RegressionError, ["sd_y"]),
        ({"sd_x": 0}, plr.NoUniqueAnswerError, ["sd_x", "constant"]),
    ],
)
def test_an_impossible_summary(overrides, exception_type, terms):
    valid_summary = {"mean_x": 3, "sd_x": 2, "mean_y": 5, "sd_y": 4, "r": 0.5}
    with assert_raises(exception_type, *terms):
        plr.line_from_summary(**valid_summary | overrides)
