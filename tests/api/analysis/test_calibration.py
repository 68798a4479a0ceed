"""Inverse prediction from a calibration line."""

import math
from functools import partial

import pytest
from hypothesis import assume, given
from support import (
    X,
    Y,
    assert_raises,
    contains_terms,
    points,
    small_fractions,
)

import purelinreg as plr

build_approx = partial(pytest.approx, rel=1e-9, abs=0)


STANDARDS = [0, 0.1, 0.2, 0.3, 0.4, 0.5], [0, 12.36, 24.83, 35.91, 48.79, 60.42]


@given(points(), small_fractions)
def test_inverse_prediction_is_the_inverse_of_prediction(data, x):
    line = plr.sum_formula(*data)
    assume(line.slope)
    assert plr.inverse_predict(plr.fit(*data), line.slope * x + line.intercept).value == float(x)


def test_a_calibration_with_three_replicates():
    model = plr.fit(*STANDARDS)
    result = plr.inverse_predict(model, [29.32, 29.16, 29.51])
    s, m, Sxx = plr.summary(model).residual_standard_error, model.slope, 0.175
    expected_standard_error = (
        s / m * math.sqrt(1 / 3 + 1 / 6 + (29.33 - 30.385) ** 2 / (m * m * Sxx))
    )
    assert (round(result.value, 3), result.standard_error) == (
        0.241,
        build_approx(expected_standard_error),
    )
    assert result.interval == build_approx(
        [result.value + t * expected_standard_error for t in (-2.776445105, 2.776445105)]
    )
    assert result.notes == () and contains_terms(str(result), f"{expected_standard_error:.6g}")
    assert "extrapolation" in plr.inverse_predict(model, 70).notes[0]


NO_INTERVAL = {
    "a slope that may be zero": (plr.fit(X, Y), "slope"),
    "two standards": (plr.fit([1, 5], [2, 7]), "degrees of freedom"),
    "an unknown weight": (plr.fit(*STANDARDS, weights=[1, 2] * 3), "weight"),
}


@pytest.mark.parametrize("name", NO_INTERVAL)
def test_an_undefined_calibration_interval_has_a_reason(name):
    model, reason = NO_INTERVAL[name]
    result = plr.inverse_predict(model, 4)
    assert all(map(math.isnan, result.interval)) and reason in result.notes[-1]


def test_equal_weights_and_a_line_through_the_origin():
    weighted = plr.inverse_predict(plr.fit(*STANDARDS, weights=[4] * 6), 30, weight=4)
    assert str(weighted) == str(plr.inverse_predict(plr.fit(*STANDARDS), 30))
    assert plr.inverse_predict(plr.fit(X, [2, 4, 6, 8, 10], intercept=False), 7).value == 3.5


@pytest.mark.parametrize(
    ("model", "responses", "exception_type", "term"),
    [
        (plr.fit(X, Y, degree=2), 4, plr.RegressionError, "y ~ x + x^2"),
        (plr.fit(X, Y, formula="log(y) ~ x"), 4, plr.RegressionError, "log(y) ~ x"),
        (plr.fit(X, [1, 2, 3, 2, 1]), 4, plr.NoUniqueAnswerError, "x"),
        (plr.fit(X, Y), [], plr.DataError, "y"),
    ],
    ids=["a curve", "a logarithm", "a slope of zero", "no responses"],
)
def test_an_invalid_inverse_prediction_raises(model, responses, exception_type, term):
    with assert_raises(exception_type, term):
        plr.inverse_predict(model, responses)


def test_the_last_standard_is_not_an_extrapolation():
    assert plr.inverse_predict(plr.fit([0.1, 0.2, 0.3], [1, 2, 3]), 3).notes == ()


@pytest.mark.parametrize("sign", [1, -1], ids=["rising", "falling"])
@pytest.mark.parametrize(("level", "weight"), [(0.5, None), (0.8, 4), (0.99, 0.25)])
def test_the_standard_error_and_the_interval_of_a_calibration(sign, level, weight):
    """The line is y = ±10x, with the residuals ±0.1. So s² = 0.02, x̄ = 2.5 and Sxx = 5."""
    model = plr.fit([1, 2, 3, 4], [sign * y for y in (10.1, 19.9, 29.9, 40.1)])
    result = plr.inverse_predict(model, [sign * 34.9, sign * 35.1], level=level, weight=weight)
    standard_error = math.sqrt(0.02 * (1 / (2 * (weight or 1)) + 1 / 4 + 1 / 5)) / 10
    margin = level * math.sqrt(2 / (1 - level**2)) * standard_error  # the closed form for t(2)
    assert (result.value, result.standard_error, *result.interval) == build_approx(
        (3.5, standard_error, 3.5 - margin, 3.5 + margin)
    )
    assert contains_terms(str(result), f"{level:.0%}", f"{3.5 - margin:.6g}")


@pytest.mark.parametrize(
    ("level", "note"),
    [(0.30, None), (0.32, "too narrow"), (0.71, "too narrow"), (0.72, "undefined")],
)
def test_fiellers_g_depends_on_the_level(level, note):
    """With these rows, g = t²·0.23/0.49. That is 0.1 at the level 0.310, and 1 at 0.718."""
    notes = plr.inverse_predict(plr.fit(X[:4], Y[:4]), 4, level=level).notes
    assert [note in text for text in notes] == ([True] if note else [])
