"""A formula gives the predictions of R, or raises an error whose advice can be followed."""

import re

import pytest
from support import assert_raises

import purelinreg as plr

DATA = {
    "a": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15],
    "b": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7],
    "g": list("uvwuvwuvwuvwuv"),
    "h": list("ppppppqqqqqqqq"),
    "k": [2, 4, 10, 10, 4, 2, 2, 4, 10, 2, 2, 4, 4, 10],
    "f": [False] * 6 + [True] * 8,
    "y": [5, 3, 8, 6, 9, 14, 7, 15, 16, 11, 19, 22, 18, 25],
}
POINT = {"a": 10, "b": 2, "g": "v", "h": "p", "k": 4, "f": False}
# predict(lm(y ~ ..., DATA), POINT) in R 4.6.1
R_PREDICTIONS = {
    "(poly(a, 2, raw = TRUE) + b)^2": 13.66463463,
    "(poly(a, 2) + b)^2": 13.66463463,
    "poly(a, 2) * poly(b, 2)": 6.807860065,
    "b + poly(a, 2):b": 9.397912502,
    "h / poly(a, 2)": 37.79285714,
    "0 + g + poly(a, 2)": 15.95377345,
    "0 + poly(a, 2, raw = TRUE)": 16.40136585,
    "poly(a, 2, raw = TRUE):b": 8.792240216,
    "poly(a, 2) + a:h": 20.46675236,
    "poly(a, 2) * h - poly(a, 2):h": 19.10795869,
    "a * I(f)": 18.82857143,
    "0 + a:I(+f) + b": 3.221952591,
    ". - g - h - f + factor(k)": 11.72902831,
    ". - g - h - f - k + a:factor(k)": 11.33192677,
}


def fit_formula(right_side, **options):
    return plr.fit(DATA, formula=f"y ~ {right_side}", **options)


@pytest.mark.parametrize("right_side", R_PREDICTIONS)
def test_the_prediction_is_that_of_r(right_side, tmp_path):
    model = fit_formula(right_side)
    assert model.predict(POINT) == pytest.approx(R_PREDICTIONS[right_side], rel=1e-9)
    model.save(tmp_path / "model.json")
    assert plr.load(tmp_path / "model.json") == model == plr.fit(DATA, formula=model.formula)


def test_a_polynomial_is_not_crossed_with_itself():
    table = {"a": range(1, 9), "b": DATA["b"][:8], "y": [2, 4, 5, 4, 7, 9, 8, 12]}
    model = plr.fit(table, formula="y ~ (poly(a, 2, raw = TRUE) + b)^2")
    assert list(model.coefficients) == ["a", "a^2", "b", "a:b", "a^2:b"]
    assert round(model.predict({"a": 10, "b": 2}), 2) == 12.14


@pytest.mark.parametrize(
    ("right_side", "missing_term", "raw_right_side"),
    [
        ("0 + poly(a, 2)", "intercept", "0 + a + a^2"),
        ("poly(a, 2):b", "b", "a:b + a^2:b"),
        ("poly(a, degree=2, raw=F):h", "h", "a:h + a^2:h"),
        ("poly(a, 1) * b - b", "b", "a + a:b"),
    ],
)
def test_a_centered_polynomial_requires_its_margin(right_side, missing_term, raw_right_side):
    with assert_raises(plr.RegressionError, "raw = TRUE", missing_term) as error:
        fit_formula(right_side)
    *_, suggestion = re.findall(r"poly\(.*?\)", str(error.value))
    model = fit_formula(re.sub(r"poly\(.*?\)", suggestion, right_side))
    assert model.predict(DATA) == fit_formula(raw_right_side).predict(DATA)
    assert fit_formula(f"{right_side} + {missing_term.replace('intercept', '1')}").n == 14


def test_the_intercept_option_is_checked_like_a_zero_in_the_formula():
    with assert_raises(plr.RegressionError, "raw = TRUE", "intercept"):
        fit_formula("poly(a, 2)", intercept=False)
    assert fit_formula("g + poly(a, 2)", intercept=False) == fit_formula("0 + g + poly(a, 2)")


@pytest.mark.parametrize("right_side", ["0 + I(f)", "a:I(f)", "I(f):g"])
def test_a_boolean_that_r_would_encode_by_level_must_be_converted_explicitly(right_side):
    with assert_raises(plr.RegressionError, "Boolean", "I(+f)"):
        fit_formula(right_side)


def test_the_formula_of_a_model_keeps_a_boolean_numeric():
    model = plr.fit({"f": DATA["f"]}, DATA["y"], intercept=False)
    assert (model.formula, model.coefficients) == ("y ~ I(+f) - 1", {"f": 133 / 8})
    assert plr.fit(DATA, formula=model.formula) == model


# Each right side, terms of its message, and the right side that follows the advice.
AMBIGUOUS_FORMULAS = {
    "a:I(a)": (["I(a^2)"], "I(a^2)"),
    "a * poly(a, 2, raw = TRUE)": (["I(a^2)"], "a + I(a^2) + I(a^3)"),
    "a + b - I(b)": (["remove", "b"], "a + b - b"),
    "poly(a, 3) - I(a^2)": (["remove", "a^2"], "a + I(a^3)"),
    ". - g - h - f - factor(k)": (["remove", "k"], ". - g - h - f - k"),
    ". - g - h - f + a:factor(k)": (["(. - k)"], "(. - k) - g - h - f + a:factor(k)"),
    "I(a):b + a:g": (["spelling"], "a:b + a:g"),
    "poly(a, 2, raw = TRUE):b + a:g": (["a + I(a^2)"], "(a + I(a^2)):b + a:g"),
    "a - -b": (["signs"], "a + b"),
    "a + b + -b": (["signs"], "a + b - b"),
    "(a - a) * b": (["no terms"], "b"),
    "poly(a, 2, raw)": (["raw = TRUE"], "poly(a, 2, raw = TRUE)"),
    "(a:b)^2": (["I((a * b)^2)"], "I((a * b)^2)"),
}


@pytest.mark.parametrize("right_side", AMBIGUOUS_FORMULAS)
def test_a_formula_that_r_reads_differently_raises(right_side):
    terms, corrected = AMBIGUOUS_FORMULAS[right_side]
    with assert_raises(plr.RegressionError, *terms):
        fit_formula(right_side)
    assert fit_formula(corrected).n == 14


@pytest.mark.parametrize("right_side", ["a + a^2 - I(a**2)", "a + I(1/b) - 1 / b", "a + B - b"])
def test_equivalent_notation_is_one_spelling(right_side):
    assert fit_formula(right_side) == fit_formula("a")


@pytest.mark.parametrize("right_side", ["scale(b)", "I(b - mean(b))", "I(b / np.std(b))"])
def test_a_statistic_of_a_column_raises_with_an_equivalent_term(right_side):
    with assert_raises(plr.RegressionError, "add_column") as error:
        fit_formula(right_side)
    [suggestion] = re.findall(r"as in (I\(.*\)) for", str(error.value))
    assert fit_formula(suggestion).slope == pytest.approx(12 * fit_formula("b").slope)


def test_an_incomplete_call_of_a_statistic_raises():
    with assert_raises(plr.RegressionError, "I((x - 40) / 12)"):
        fit_formula("scale(")
