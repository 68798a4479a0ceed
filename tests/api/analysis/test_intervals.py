"""Confidence and prediction intervals."""

import math
import pickle
import re
from datetime import date
from functools import partial
from xml.etree import ElementTree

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


def get_cells(predictions):
    """Return the rows of the printed table, which must be those of the HTML table too."""
    lines = str(predictions).partition("\n\n")[0].splitlines()
    rows = [re.split(r"  +", line) for line in lines]
    html_rows = ElementTree.fromstring(predictions._repr_html_()).iter("tr")
    assert [[cell.text for cell in row if cell.text] for row in html_rows] == rows
    return rows


def test_several_predictions_are_a_list_that_prints_as_a_table():
    """At x̄ = 3, the margins are 3.182446·√(s²/5) and 3.182446·√(s²·6/5), where s² = 3.2/3."""
    model, x = plr.fit(X, Y), [3, 6]
    predictions = plr.intervals(model, x)
    x[0] = 99
    assert isinstance(predictions, list)
    assert predictions == [plr.intervals(model, 3), plr.intervals(model, 6)]
    assert get_cells(predictions) == [
        ["x", "predicted y", "95% confidence interval", "95% prediction interval", "notes"],
        ["3", "4.4", "2.93009 to 5.86991", "0.799473 to 8.00053"],
        ["6", "7.4", "3.95276 to 10.8472", "2.63695 to 12.163", "1"],
    ]
    assert "\n1. x is outside" in repr(predictions)


def test_the_table_shows_each_feature_that_the_model_uses():
    days = [date(2024, 3, day) for day in X]
    table = {"day": days, "<g>": list("ababa"), "unused": X, "sales": Y}
    model = plr.fit(table, formula="log(sales) ~ day + `<g>`")
    header, *rows = get_cells(plr.intervals(model, table, level=0.8))
    assert header[:4] == ["day", "<g>", "predicted sales", "80% confidence interval"]
    assert [row[:2] for row in rows[:2]] == [["2024-03-01", "a"], ["2024-03-02", "b"]]


def test_each_prediction_keeps_its_point_when_the_list_changes():
    predictions = plr.intervals(plr.fit(X, Y), [1, 2, 3])
    predictions.sort(key=lambda prediction: -prediction.value)
    for subset in predictions[1:], pickle.loads(pickle.dumps(predictions))[1:]:
        assert [row[:2] for row in get_cells(subset)[1:]] == [["2", "3.4"], ["1", "2.4"]]
    assert repr(predictions[:0]) == "[]"
    predictions.append(None)
    assert repr(predictions) == repr(list(predictions)) and predictions._repr_html_() is None
    with assert_raises(plr.RegressionError, "index", "True"):
        predictions[True]


@pytest.mark.parametrize(
    ("count", "expected"), [(60, range(60)), (61, [*range(5), "...", *range(56, 61)])]
)
def test_a_long_table_shows_its_first_and_last_rows(count, expected):
    predictions = plr.intervals(plr.fit(X, Y), range(count))
    assert [row[0] for row in get_cells(predictions)[1:]] == list(map(str, expected))
    assert ("61 predictions" in str(predictions)) == (count == 61)
