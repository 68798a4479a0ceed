"""Inverse prediction from a calibration line."""

import io
import math
from functools import partial

import pytest
from hypothesis import assume, given
from support import (
    X,
    Y,
    assert_raises,
    contains_terms,
    parse_csv,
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


PRECISE_LINE = plr.fit([1, 2, 3, 4], [10.1, 19.9, 29.9, 40.1])  # s² = 0.02 on 2 degrees of freedom
MANY_STANDARDS = plr.fit(
    list(range(10)) * 4, [100 * (i % 10) + (-1) ** (i // 10) for i in range(40)]
)
LINES = {
    "six standards": plr.fit(range(6), [0.03, 0.46, 1.04, 1.47, 2.03, 2.47]),
    "three standards": plr.fit([0, 2, 5], [0.02, 0.97, 2.51]),
    "one standard": plr.fit([5], [2.5], intercept=False),
    "two standards": plr.fit([0, 5], [0, 2.5]),
    "a perfect fit": plr.fit([0, 2, 5], [0, 1, 2.5]),
    "perfect but for rounding": plr.fit([0.1, 2, 5], [0.03, 0.6, 1.5]),
    "an unknown weight": plr.fit([0, 2, 5], [0.02, 0.97, 2.51], weights=[1, 2, 3]),
}


@pytest.mark.parametrize("name", LINES)
def test_the_responses_of_different_samples_raise_and_each_can_be_predicted(name):
    line, responses = LINES[name], [0.623, 0.304, 2.312]
    with assert_raises(plr.DataError, "y", "replicates", "each", 3, 1.08):
        plr.inverse_predict(line, responses)
    estimates = [plr.inverse_predict(line, y).value for y in responses]
    assert line.predict(estimates) == pytest.approx(responses)
    assert "the mean of 3 replicates" in str(plr.inverse_predict(line, [0.623, 0.604, 0.612]))
    assert "replicates" not in str(plr.inverse_predict(line, [0.623]))


@pytest.mark.parametrize(
    ("model", "difference", "weight", "outcome"),
    [
        # s² = 40/38, so F = difference² · weight · 0.475. Its p is 0.001 at F = 12.71.
        (MANY_STANDARDS, 5.1, None, "valid"),
        (MANY_STANDARDS, 5.2, None, "note"),
        (MANY_STANDARDS, 5.8, None, "note"),  # F = 15.98
        (MANY_STANDARDS, 5.9, None, "error"),
        (MANY_STANDARDS, 5.9, 0.25, "valid"),
        # F is near 110, but p is 0.009. A standard deviation of 30/20 is a difference of 2.12.
        (PRECISE_LINE, 2.1, None, "valid"),
        (PRECISE_LINE, 2.2, None, "error"),
        (PRECISE_LINE, 2.2, 0.1, "valid"),  # F = 12.1
    ],
)
def test_how_far_two_replicates_may_differ(model, difference, weight, outcome):
    run = partial(plr.inverse_predict, model, [20, 20 + difference], weight=weight)
    if outcome == "error":
        with assert_raises(plr.DataError, "replicates"):
            run()
    else:
        assert ["too narrow" in note for note in run().notes] == (
            [True] if outcome == "note" else []
        )


def test_a_perfect_line_has_no_standard_error_for_replicates_that_differ():
    assert plr.inverse_predict(LINES["a perfect fit"], [1, 1]).standard_error == 0
    result = plr.inverse_predict(LINES["a perfect fit"], [0.99, 1.01])
    assert result.value == 2 and math.isnan(result.standard_error) and "perfect" in result.notes[0]


def test_a_transformed_scale_is_calibrated_with_new_columns_as_the_error_advises():
    table = parse_csv("x,y\n1,10\n2,100\n3,1000\n")
    with assert_raises(plr.RegressionError, "new columns"):
        plr.inverse_predict(plr.fit(table, formula="log10(y) ~ x"), 4)
    columns = {"x": table["x"], "log_y": [math.log10(y) for y in table["y"]]}
    assert plr.inverse_predict(plr.fit(columns, formula="log_y ~ x"), 4).value == 4


def test_a_response_that_displays_as_a_percentage_is_converted():
    workbook, file = pytest.importorskip("openpyxl").Workbook(), io.BytesIO()
    for row in ["y"], [0.13]:
        workbook.active.append(row)
    workbook.active["A2"].number_format = "0%"
    workbook.save(file)
    response = plr.read_excel(io.BytesIO(file.getvalue()))["y"]
    assert plr.inverse_predict(plr.fit([1, 2, 3], ["10%", "12%", "14%"]), response).value == 2.5
