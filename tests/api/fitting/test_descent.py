"""Gradient descent converges to the exact solution, or reports that it has not."""

import re
from itertools import pairwise

import pytest
from support import PLANE, X, Y, assert_raises, contains_terms

import purelinreg as plr


@pytest.mark.parametrize(
    ("x", "y"),
    [
        PLANE,
        ([1_700_000_000 + i for i in range(5)], Y),
        ({"big": [v * 1e9 for v in X], "g": list("uvuvv")}, [v * 1e-9 for v in Y]),
    ],
)
def test_it_converges_without_any_scaling_by_the_user(x, y):
    descent, model = plr.gradient_descent(x, y), plr.fit(x, y)
    assert descent.converged and descent.distance < 1e-8
    assert descent.coefficients == pytest.approx(model.coefficients, rel=1e-7, abs=0)
    assert descent.intercept == pytest.approx(model.intercept, rel=1e-7, abs=0)
    assert descent.losses[-1] == pytest.approx(model.evaluate(x, y).mse, rel=1e-9, abs=0)
    assert all(
        next_loss <= previous_loss * (1 + 1e-12)
        for previous_loss, next_loss in pairwise(descent.losses)
    )


def test_one_step_equals_the_manual_calculation():
    descent = plr.gradient_descent(X, Y, learning_rate=0.25, max_steps=1)
    assert descent.coefficients["x"] == pytest.approx(0.5)
    assert descent.losses == pytest.approx((2.64, 1.14))


@pytest.mark.parametrize(
    ("options", "term"),
    [
        ({"learning_rate": 1.5}, "diverged"),
        ({"learning_rate": 1e99}, "diverged"),
        ({"learning_rate": 1.0, "max_steps": 50}, "diverged"),
        ({"max_steps": 3}, "max_steps"),
    ],
)
def test_a_run_that_has_not_converged_shows_its_equation_and_says_so(options, term):
    descent = plr.gradient_descent(X, Y, **options)
    assert not descent.converged and contains_terms(descent.verdict, term)
    for output in str(descent), repr(descent), descent._repr_html_():
        assert descent.equation in output and "not converge" in output


def test_it_prints_and_predicts_with_the_coefficients_at_which_it_stopped():
    descent = plr.gradient_descent(X, Y, standardize=False, learning_rate=0.005, max_steps=1)
    assert str(descent).startswith("y = 0.152 * x + 0.044\n")  # 0.01·Σxy/n and 0.01·ȳ
    assert descent.predict(10) == descent.predict({"x": 10}) == pytest.approx(1.564)
    assert descent.predict([0, 1]) == pytest.approx([0.044, 0.196])
    assert descent.predict() == descent.predict(X)


def test_it_predicts_by_name_with_several_features():
    x = {"a": X, "g": list("uvuvv")}
    descent = plr.gradient_descent(
        x, [2 * a + 10 * (g == "v") for a, g in zip(*x.values(), strict=True)]
    )
    assert descent.predict({"g": "v", "a": 7}) == pytest.approx(24)
    with assert_raises(plr.DataError, "g", "'w'"):
        descent.predict({"g": "w", "a": 7})


def test_a_constant_target_needs_no_steps():
    descent = plr.gradient_descent(X, [3] * 5)
    assert (descent.converged, descent.steps, descent.intercept) == (True, 0, 3)
    assert str(descent).startswith("y = 0 * x + 3")


@pytest.mark.parametrize(
    "options", [{"learning_rate": 0}, {"learning_rate": "1"}, {"max_steps": 0}]
)
def test_invalid_options_raise(options):
    [(name, value)] = options.items()
    with assert_raises(plr.RegressionError, name, repr(value)):
        plr.gradient_descent(X, Y, **options)


def test_on_raw_columns_it_takes_the_steps_of_a_course_that_halves_the_loss():
    m = c = 0.0
    for _ in range(1500):  # the usual loop, with a loss of Σe²/2n and a rate of 0.01
        errors = [m * x + c - y for x, y in zip(X, Y, strict=True)]
        m, c = (
            m - 0.01 * sum(e * x for e, x in zip(errors, X, strict=True)) / 5,
            c - 0.01 * sum(errors) / 5,
        )
    descent = plr.gradient_descent(X, Y, standardize=False, learning_rate=0.005, max_steps=1500)
    assert (descent.coefficients["x"], descent.intercept) == pytest.approx((m, c), rel=1e-12)
    assert (descent.steps, descent.losses[0], descent.converged) == (1500, 110 / 5, False)


def test_on_raw_columns_the_default_rate_is_safe_and_a_large_one_diverges():
    assert plr.gradient_descent(X, Y, standardize=False).converged
    slow_descent = plr.gradient_descent([1000 * x for x in X], Y, standardize=False, max_steps=50)
    assert (
        list(slow_descent.losses) == sorted(slow_descent.losses, reverse=True)
        and not slow_descent.converged
    )
    assert "diverged" in plr.gradient_descent(X, Y, standardize=False, learning_rate=1e99).verdict
    with assert_raises(plr.RegressionError, "standardize=True"):
        plr.gradient_descent([1e200 * x for x in X], Y, standardize=False)


def test_default_gradient_descent_converges_or_raises():
    x = {"a": range(8), "b": [i + (-1) ** i / 1000 for i in range(8)]}
    with assert_raises(plr.RegressionError, "converge", "max_steps"):
        plr.gradient_descent(x, PLANE[1])
    for options in {"max_steps": 10}, {"learning_rate": 0.1}:
        assert not plr.gradient_descent(x, PLANE[1], **options).converged


@pytest.mark.parametrize("standardize", [True, False])
def test_following_each_piece_of_advice_leads_to_convergence(standardize):
    diverged = plr.gradient_descent(*PLANE, learning_rate=5, standardize=standardize)
    rate = float(re.search(r"(\S+) is safe", diverged.verdict)[1])
    slow = plr.gradient_descent(*PLANE, learning_rate=rate, max_steps=9, standardize=standardize)
    assert contains_terms(slow.verdict, "max_steps")
    assert plr.gradient_descent(*PLANE, learning_rate=rate, standardize=standardize).converged


def test_an_ill_conditioned_descent_on_raw_columns_is_advised_to_standardize():
    x = [100 + value for value in X]
    with assert_raises(plr.RegressionError, "standardize=True"):
        plr.gradient_descent(x, Y, standardize=False)
    assert plr.gradient_descent(x, Y, standardize=True).converged


def test_only_a_descent_that_outlasts_the_limit_raises(monkeypatch):
    monkeypatch.setattr("purelinreg.api.fitting.descent.MAX_DESCENT_WORK", 200 * 100 * 2)
    assert plr.gradient_descent(X, Y, max_steps=10**12).steps == 106
    with assert_raises(plr.LimitError, "max_steps=200"):
        plr.gradient_descent(X, Y, learning_rate=1e-9, max_steps=201)
    assert plr.gradient_descent(X, Y, learning_rate=1e-9, max_steps=200).steps == 200
