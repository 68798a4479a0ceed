"""Wald tests of linear hypotheses."""

import math
from functools import partial
from random import Random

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


@pytest.mark.parametrize("level", [0.5, 0.8, 0.99])
def test_the_level_sets_the_interval_and_the_value_sets_t(level):
    """The first four points have the slope 0.7, with the variance s²/Sxx = 1.15/5."""
    standard_error = 3 * math.sqrt(1.15 / 5)
    margin = level * math.sqrt(2 / (1 - level**2)) * standard_error  # the closed form for t(2)
    test = plr.run_wald_test(plr.fit(X[:4], Y[:4]), {"x": -3}, value=1.5, level=level)
    t = (-2.1 - 1.5) / standard_error
    assert (test.estimate, test.standard_error, test.low, test.high) == pytest.approx(
        (-2.1, standard_error, -2.1 - margin, -2.1 + margin), rel=1e-12
    )
    assert (test.t, test.f, test.p) == pytest.approx(
        (t, t * t, 1 + t / math.sqrt(2 + t * t)), rel=1e-12
    )
    text = " ".join(str(test).split())
    assert "-3 * x = 1.5" in text and f"t = {t:.4g} on 2 degrees" in text
    assert f"{level:.0%} confidence interval {test.low:.6g} to {test.high:.6g}" in text


@pytest.mark.parametrize(
    ("value", "deviations"), [(0, (1, 2)), (3, (-2, -1)), ([3, 0.5], (-2, 1.5))]
)
def test_each_contrast_of_a_joint_test_has_its_value(value, deviations):
    """The means 1, 2 and 3 are independent. Each has the variance σ²/2, and s² is 2."""
    model = plr.fit({"g": list("aabbcc"), "y": [0, 2, 1, 3, 2, 4]}, formula="y ~ 0 + g")
    contrasts, sum_of_squares = [{"g[a]": 1}, {"g[b]": 1}], sum(d * d for d in deviations)
    test, f = plr.run_wald_test(model, contrasts, value), sum_of_squares / 2
    assert (test.f, test.p) == pytest.approx((f, (1 + 2 * f / 3) ** -1.5), rel=1e-12)
    assert f"F = {f:.4g} on 2 and 3 degrees" in str(test)

    covariance = plr.compute_covariance(model, kind="unscaled")
    test = plr.run_wald_test(model, contrasts, value, covariance=covariance)
    assert test.p == pytest.approx(math.exp(-sum_of_squares), rel=1e-12)
    assert f"χ² = {2 * sum_of_squares:.4g} on 2 degrees" in str(test)


@pytest.mark.parametrize("kind", ["classical", "HC3"])
def test_a_joint_test_depends_only_on_the_span_of_its_contrasts(kind):
    """Any 12 independent combinations of 12 slopes are 0 only if every slope is 0."""
    generator = Random(1)
    rows = [[generator.gauss(0, 1) for _ in range(12)] for _ in range(40)]
    y = [row[0] + generator.gauss(0, 1) for row in rows]
    model = plr.fit(rows, y)
    covariance = plr.compute_covariance(model, rows, y, kind=kind)
    contrasts = [{name: generator.gauss(0, 1) for name in model.coefficients} for _ in range(12)]
    run_test = partial(plr.run_wald_test, model, covariance=covariance)
    assert run_test(contrasts).f == plr.summary(model, covariance=covariance).f

    contrasts[-1] = {name: 0.3 * a + contrasts[5][name] for name, a in contrasts[2].items()}
    assert math.isnan(run_test(contrasts).f)
