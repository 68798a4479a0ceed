"""Wald tests of linear hypotheses."""

import math

import pytest
from support import (
    PLANE,
    X,
    Y,
    assert_raises,
    contains_terms,
)

import purelinreg as plr


def test_the_classical_joint_test_equals_the_comparison_of_two_fits():
    table = {**PLANE[0], "y": PLANE[1]}
    smaller, larger = (plr.fit(table, formula=formula) for formula in ("y ~ a", "y ~ a * b"))
    test, (expected, _) = (
        plr.run_wald_test(larger, [{"b": 1}, {"a:b": 1}]),
        plr.anova(smaller, larger).rows,
    )
    assert (test.f, test.p, test.df, test.residual_df) == (expected.f, expected.p, 2, 4)


def test_one_sided_p_values_split_the_two_sided_one():
    model = plr.fit(X, Y)
    p = {
        a: plr.run_wald_test(model, {"x": 2}, 3, alternative=a).p
        for a in ("less", "greater", "two-sided")
    }
    assert p["less"] == p["two-sided"] / 2 == pytest.approx(1 - p["greater"])
    assert p["less"] == pytest.approx(0.11164, abs=1e-5)  # t = −1.5309 on 3 degrees of freedom


@pytest.mark.parametrize(
    "contrasts",
    [
        {"a": 0},
        [{"a": 0.1, "b": 0.7}, {"a": 0.3, "b": 2.1}],
        [{"a": 1, "b": 3}, {"a": 1}, {"b": 0.1}],
    ],
)
def test_a_singular_contrast_is_explained(contrasts):
    test = plr.run_wald_test(plr.fit(*PLANE), contrasts)
    assert math.isnan(test.p) and contains_terms(str(test), "singular")


@pytest.mark.parametrize(
    ("call", "terms"),
    [
        (lambda m: plr.run_wald_test(m, {"z": 1}), ["'z'", "'intercept'"]),
        (lambda m: plr.run_wald_test(m, "x = 0"), ["contrasts"]),
        (lambda m: plr.run_wald_test(m, {"x": 1}, [1, 2]), ["value"]),
        (lambda m: plr.run_wald_test(m, {"x": 1}, alternative="up"), ["alternative", "'up'"]),
        (lambda m: plr.run_wald_test(m, [{"x": 1}] * 2, alternative="less"), ["alternative"]),
    ],
)
def test_invalid_arguments_raise(call, terms):
    with assert_raises(plr.RegressionError, *terms):
        call(plr.fit(X, Y))
