"""Confidence and prediction intervals."""

import math
from functools import partial

import pytest
from support import (
    X,
    Y,
    assert_raises,
    contains_terms,
    parse_csv,
)

import purelinreg as plr

build_approx = partial(pytest.approx, rel=1e-10, abs=0)


def test_intervals_at_six():
    prediction = plr.intervals(plr.fit(X, Y), 6)
    assert (prediction.value, *prediction.confidence, *prediction.prediction) == pytest.approx(
        (7.4, 3.95276, 10.84724, 2.63695, 12.16305), rel=1e-5, abs=0
    )
    assert contains_terms(prediction._repr_html_(), "extrapolation", "x", 1, 5)
    assert contains_terms(str(prediction), 7.4, "95%", 3.95276, 10.8472, 2.63695, 12.163)


def test_the_bounds_of_the_data_are_not_extrapolation():
    table = parse_csv("x,y\n0.1,1\n0.2,3\n0.3,2\n")
    prediction = plr.intervals(plr.fit(table["x"], table["y"]), [0.09, 0.1, 0.3, 0.31])
    assert [result.is_extrapolation for result in prediction] == [True, False, False, True]


def test_two_points_give_no_interval():
    prediction = plr.intervals(plr.fit([1, 3], [2, 8]), 2)
    assert prediction.value == 5 and all(
        map(math.isnan, prediction.confidence + prediction.prediction)
    )
    assert "degrees of freedom" in prediction.notes[0]


def test_a_new_row_of_a_weighted_model_needs_a_weight():
    model = plr.fit(X, Y, weights=[4] * 5)
    assert math.isnan(plr.intervals(model, 6).prediction[0])
    assert plr.intervals(model, 6, weight=4).prediction == build_approx(
        plr.intervals(plr.fit(X, Y), 6).prediction
    )
    with assert_raises(plr.RegressionError, "weight", 0):
        plr.intervals(model, 6, weight=0)


@pytest.mark.parametrize(("level", "weight"), [(0.5, None), (0.8, 4), (0.99, 0.25)])
def test_the_level_and_the_weight_set_the_widths(level, weight):
    """The first four points have y = 2 + 0.7x, s² = 1.15, x̄ = 2.5 and Sxx = 5."""
    critical_value = level * math.sqrt(2 / (1 - level**2))  # the closed form for t(2)
    predictions = plr.intervals(plr.fit(X[:4], Y[:4]), [1, 6], level=level, weight=weight)
    for x, result in zip([1, 6], predictions, strict=True):
        value, h = 2 + 0.7 * x, 1 / 4 + (x - 2.5) ** 2 / 5
        for interval, factor in (result.confidence, h), (result.prediction, h + 1 / (weight or 1)):
            margin = critical_value * math.sqrt(1.15 * factor)
            assert interval == build_approx((value - margin, value + margin))
        assert result.level == level and contains_terms(str(result), f"{level:.0%}")
