"""Model formulas: the terms that they define, and the errors that invalid ones raise."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    PLANE,
    SYNTHETIC,
    X,
    Y,
    assert_raises,
    contains_terms,
    get_estimates,
    parse_csv,
    small_fractions,
)

import purelinreg as plr
from purelinreg.inputs import parser

DATA = {
    "a": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15],
    "b": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7],
    "g": list("uvwuvwuvwuvwuv"),
    "h": list("ppppppqqqqqqqq"),
    "k": [2, 4, 10, 10, 4, 2, 2, 4, 10, 2, 2, 4, 4, 10],
    "R&D `spend`": [2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5, 9, 0],
    "y": [5, 3, 8, 6, 9, 14, 7, 15, 16, 11, 19, 22, 18, 25],
}
TERMS = {
    "y ~ a * b": "a b a:b",
    "y ~ b:a + a": "a b:a",
    "y ~ (a + b):h": "a:h[p] a:h[q] b:h[p] b:h[q]",
    "y ~ a * h - a:h": "a h[q]",
    "y ~ g * h": "g[v] g[w] h[q] g[v]:h[q] g[w]:h[q]",
    "y ~ 0 + g + h": "g[u] g[v] g[w] h[q]",
    "y ~ g:h - 1": "g[u]:h[p] g[v]:h[p] g[w]:h[p] g[u]:h[q] g[v]:h[q] g[w]:h[q]",
    "y ~ a + a^2 + I(a**3) + 1/b + I(1/b^2)": "a a^2 a^3 1/b 1/b^2",
    "y ~ log(a) + log(a)^2 + sqrt(b) + exp(k) + log2(b)": "log(a) log(a)^2 sqrt(b) exp(k) log2(b)",
    "y ~ factor(k)": "k[4] k[10]",
    "y ~ C(k, 10) + factor(g, 'w')": "k[2] k[4] g[u] g[v]",
    r"y ~ . - g - h - k - `R&D \`spend\``": "a b",
    "Y ~ A": "a",
    "y ~ a * a - a^2": "a",
    "y ~ 1": "",
    "y ~ a + b - -b": "a b",
    "y ~ a + b + k - (b + k - k)": "a k",
    "y ~ (a + b + k)^3 - a:b": "a b k a:k b:k a:b:k",
    "y ~ (g + h) / a - g:h:a": "g[v] g[w] h[q]",
    "y ~ poly(a, degree = 4) + b**-2": "a a^2 a^3 a^4 1/b^2",
}


@pytest.mark.parametrize("formula", TERMS)
def test_the_terms_are_those_of_r_and_the_models_own_formula_repeats_them(formula):
    model = plr.fit(DATA, formula=formula)
    assert list(model.coefficients) == TERMS[formula].split()
    doubled = plr.solve(model.sums + plr.Sums.of(DATA, formula=model.formula))
    assert get_estimates(doubled) == get_estimates(model)
    assert model.residuals(DATA) == pytest.approx(
        [y - p for y, p in zip(DATA["y"], model.predict(DATA), strict=True)]
    )


@pytest.mark.parametrize(
    ("right_side", "has_intercept"),
    [("a - 1", False), ("a + -1", False), ("0 + a - -1", True), ("a - 0", True),
     ("a - (b + 1)", False), ("0 + a - (b - 1)", True), ("a - 1 + 1", True)],
)  # fmt: skip
def test_two_minus_signs_cancel_for_the_intercept(right_side, has_intercept):
    expected = plr.fit({"a": DATA["a"]}, DATA["y"], intercept=has_intercept)
    assert plr.fit(DATA, formula=f"y ~ {right_side}") == expected


def test_a_baseline_may_be_a_negative_number():
    table = {"k": [-2, -2, -1, -1, 1, 1], "y": [1, 3, 6, 8, 10, 14]}
    model = plr.fit(table, formula="y ~ factor(k, -1)")
    assert (model.intercept, model.coefficients) == (7, {"k[-2]": -5, "k[1]": 5})


def test_a_formula_of_powers_is_a_degree():
    assert plr.fit(X, Y, formula="y ~ x + x^2") == plr.fit(X, Y, degree=2)
    assert plr.fit(X, Y, formula="~ x - 1") == plr.fit(X, Y, intercept=False)
    assert plr.fit(X, Y, formula="log(height) ~ x").equation.startswith("log(height) = ")


@given(st.lists(small_fractions, min_size=14, max_size=14))
def test_an_interaction_with_a_category_is_a_separate_line_for_each_group(y):
    model = plr.fit({**DATA, "y": y}, formula="y ~ a * g")
    b = model.exact.coefficients
    for level in "uvw":
        rows = [i for i, g in enumerate(DATA["g"]) if g == level]
        group_line = plr.sum_formula([DATA["a"][i] for i in rows], [y[i] for i in rows])
        slope = b["a"] + b.get(f"a:g[{level}]", 0)
        assert group_line == (slope, model.exact.intercept + b.get(f"g[{level}]", 0))


def test_each_logarithm_is_rounded_and_the_fit_to_those_is_exact():
    reference_model = plr.fit([math.log(v) for v in DATA["a"]], [math.log10(v) for v in DATA["y"]])
    assert get_estimates(plr.fit(DATA, formula="log10(y) ~ log(a)")) == get_estimates(
        reference_model
    )


def test_a_logarithm_near_one_keeps_its_digits():
    x = [1 + Fraction(i, 10**14) for i in X]
    assert plr.fit(x, X, formula="y ~ log(x)").slope == pytest.approx(1e14, rel=1e-12)


@pytest.mark.parametrize(
    ("target", "inverse_transform"),
    [("log(y)", math.exp), ("log10(y)", lambda v: 10**v), ("log2(y)", lambda v: 2**v),
     ("sqrt(y)", lambda v: v * v), ("1/y", lambda v: 1 / v), ("y^2", math.sqrt),
     ("exp(y)", math.log)],
)  # fmt: skip
def test_predictions_and_scores_are_in_the_original_units_of_the_target(target, inverse_transform):
    y = [2.0, 2.2, 2.3, 2.6, 2.7]
    model = plr.fit(X, y, formula=f"{target} ~ x")
    expected = [inverse_transform(model.slope * x + model.intercept) for x in X]
    assert model.predict(X) == pytest.approx(expected, rel=1e-12)
    assert model.evaluate(X, y).mae == pytest.approx(plr.mean_absolute_error(y, expected))
    prediction = plr.intervals(model, 3)
    assert sorted([*prediction.prediction, *prediction.confidence, prediction.value])[1:4] == [
        prediction.confidence[0], model.predict(3), prediction.confidence[1],
    ]  # fmt: skip
    assert contains_terms(plr.summary(model).r_squared_name, "R²", target)


def test_a_reciprocal_near_zero_gets_no_false_interval():
    prediction = plr.intervals(plr.fit(X, Y, formula="1/y ~ x"), 5)
    assert all(map(math.isnan, prediction.prediction)) and "undefined" in prediction.notes[0]


def test_a_numeric_level_matches_any_representation_of_its_value():
    model = plr.fit(parse_csv("k,y\n1.0,1\n1.0,3\n2.5,6\n2.50,8\n"), formula="y ~ factor(k)")
    representations = [1, 1.0, "1", "1.00", Fraction(1)]
    assert [model.predict({"k": k}) for k in representations] == [2] * 5
    assert model.predict(parse_csv("k;z\n2,5;0\n")) == [7]


def test_folds_and_chunks_take_the_raw_columns():
    table, formula = plr.read_csv(SYNTHETIC), "log(y) ~ log(dose) * site"
    chunks = plr.read_csv_chunks(SYNTHETIC, rows=3)
    expected = plr.fit(table, formula=formula)
    assert plr.solve(sum(plr.Sums.of(chunk, formula=formula) for chunk in chunks)) == expected
    first, _ = plr.cross_validate(table, formula=formula, folds=2).folds
    assert first == plr.fit(table[20:], formula=formula).evaluate(table[:20])


# Each formula, the character at which it is invalid (counted from 1), and terms of the message.
SYNTAX_ERRORS = {
    "y = a": (1, "~"),
    "y ~": (4, "name"),
    "y ~ a +* b": (8, "y ~ a +>>>* b"),
    "y ~ a b": (7, "'b'"),
    "y ~ aa": (5, "'aa'", "'a'?"),
    "y ~ R&D": (5, "'R'", "backticks"),
    "y ~ ln(a)": (5, "ln", "log10"),
    "y ~ __import__('os')": (5, "__import__", "log10"),
    "y ~ log(a, 2)": (10, "log()"),
    "y ~ I(a, b)": (8, "I()"),
    "y ~ (a + b": (11, ")"),
    "y ~ (a)^2": (5, "I((a)^2)"),
    "y ~ a / b": (7, "I(a / b)"),
    "y ~ a^0.5": (7, "sqrt"),
    "y ~ a^21": (5, 20),
    "y + a ~ b": (1, "target", "add_column"),
    "factor(y) ~ a": (1, "target"),
    "y ~ a + log(y)": (9, "target"),
    "y ~ 0": (6, "term"),
    "y ~ a:1": (7, 0, 1),
    "y ~ k + factor(k)": (5, "factor()"),
    "y ~ factor(k)^2": (5,),
    "y ~ factor(g, w)": (15, "baseline"),
    "y ~ C(g, 'u') + a:C(g, 'v')": (24, "baseline"),
    "y ~ " + "(" * 999 + "a": (56, 50),
}


@pytest.mark.parametrize("formula", SYNTAX_ERRORS, ids=lambda formula: formula[:30])
def test_a_syntax_error_gives_its_location(formula):
    character, *terms = SYNTAX_ERRORS[formula]
    with assert_raises(plr.RegressionError, f"character {character}", *terms):
        plr.fit(DATA, formula=formula)


MODEL_ERRORS = {
    "y ~ log(g)": (plr.DataError, "log(g)"),
    "y ~ factor(g, 'z')": (plr.DataError, "g", "'z'", "'u'", "'v'", "'w'"),
    "y ~ log(a) + log10(a)": (plr.NoUniqueAnswerError, "collinear", "log(a)", "log10(a)"),
    "y ~ a:1/a": (plr.NoUniqueAnswerError, "collinear", "1/a"),
    "y ~ g:h": (plr.NoUniqueAnswerError, "collinear", "interaction", "g * h"),
    "y ~ " + "*".join(f"a^{k}" for k in range(1, 21)): (plr.LimitError, 300),
}


@pytest.mark.parametrize("formula", MODEL_ERRORS, ids=lambda formula: formula[:30])
def test_a_formula_that_cannot_be_fitted_raises(formula):
    with assert_raises(*MODEL_ERRORS[formula]):
        plr.fit(DATA, formula=formula)


@pytest.mark.parametrize(
    ("formula", "exception_type", "terms"),
    [
        ("y ~ log(x)", plr.DataError, ["line 3", 0, "log(x)", "undefined"]),
        ("y ~ 1/x", plr.DataError, ["line 3", 0, "1/x"]),
        ("sqrt(y) ~ x", plr.DataError, ["line 4", -2, "sqrt(y)"]),
        ("y^2 ~ x", plr.DataError, ["y^2", "negative"]),
        ("y ~ exp(x)", plr.LimitError, ["line 5", "exp(x)"]),
    ],
)
def test_a_value_outside_a_functions_domain_raises_with_its_line(formula, exception_type, terms):
    with assert_raises(exception_type, *terms):
        plr.fit(parse_csv("x,y\n1,1\n0,3\n2,-2\n800,5\n"), formula=formula)


def test_the_term_count_is_validated_before_the_terms_are_built():
    table = {name: [f"{name}{i % 90}" for i in range(900)] for name in "ghk"}
    with assert_raises(plr.LimitError, 753_570, 300):
        plr.fit(table, range(900), formula="y ~ g * h * k")


CONFLICTING_ARGUMENTS = {
    "a degree too": ((X, Y), {"formula": "y ~ x", "degree": 2}, ["degree", "formula"]),
    "no target": ((DATA,), {}, ["y", "formula"]),
    "another name": ((DATA, {"z": DATA["y"]}), {"formula": "y ~ a"}, ["y", "z"]),
    "other values": ((DATA, DATA["b"]), {"formula": "y ~ a"}, ["y", "column", "formula"]),
    "no terms": ((DATA,), {"formula": "y ~ 1", "intercept": False}, ["intercept"]),
    "a formula first": (("y ~ a", DATA), {}, ["str", "formula="]),
    "not a string": ((DATA,), {"formula": 3}, ["formula", 3]),
}


@pytest.mark.parametrize("name", CONFLICTING_ARGUMENTS)
def test_conflicting_arguments_raise(name):
    arguments, options, terms = CONFLICTING_ARGUMENTS[name]
    with assert_raises(plr.RegressionError, *terms):
        plr.fit(*arguments, **options)


@pytest.mark.parametrize(
    ("formula", "has_intercept"),
    [
        ("y ~ a - (1 + b)", False),
        ("y ~ a - (b - 1)", True),
        ("y ~ a - (0 + b)", True),
        ("y ~ a - (b - (1 + b))", True),
        ("y ~ a - (b) - 1", False),
    ],
)
def test_a_minus_sign_applies_to_an_intercept_in_parentheses(formula, has_intercept):
    assert plr.fit({**PLANE[0], "y": PLANE[1]}, formula=formula).has_intercept == has_intercept


def test_the_work_of_expanding_a_formula_is_limited(monkeypatch):
    monkeypatch.setattr(parser, "MAX_FORMULA_STEPS", 400)
    crossed = plr.fit(DATA, formula="y ~ a * b * k")
    assert plr.fit(DATA, formula="y ~ (a * b * k)^999") == crossed
    with assert_raises(plr.LimitError, 400, "terms"):
        plr.fit(DATA, formula="y ~ " + " * ".join(["(a * b * k)"] * 9))
