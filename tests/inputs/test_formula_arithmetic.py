"""Arithmetic in formulas, and the rest of R's notation."""

import math
from fractions import Fraction

import pytest
from support import assert_raises, load_cases, parse_csv

import purelinreg as plr

TABLE = {
    "a": [Fraction(v, 10) for v in (13, 27, 31, 44, 52, 69, 71, 88, 93, 105, 118, 129)],
    "b": [Fraction(v, 10) for v in (7, 3, 29, 11, 47, 17, 5, 61, 23, 19, 83, 37)],
    "c": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8],
    "g": list("uvw" * 4),
    "y": [2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5],
}
# Each expression, its name, and the same arithmetic in Python.
EXPRESSIONS = {
    "I(a+b)": ("I(a + b)", lambda a, b: a + b),
    "I(a/b)": ("I(a / b)", lambda a, b: float(a / b)),
    "I(a-(b-2*a))": ("I(a - (b - 2 * a))", lambda a, b: 3 * a - b),
    "I(-a^2 + b)": ("I(-a^2 + b)", lambda a, b: b - a**2),
    "I((-a)**3*.1e-1)": ("I((-a)^3 * 0.01)", lambda a, b: -(a**3) / 100),
    "I((a - 4)^2)": ("I((a - 4)^2)", lambda a, b: (a - 4) ** 2),
    "I(a^0.5)": ("I(a^0.5)", lambda a, b: float(a) ** 0.5),
    "I(2^-b)": ("I(2^(-b))", lambda a, b: 2 ** -float(b)),
    "I(2^3 * a)": ("I(2^3 * a)", lambda a, b: 8 * a),
    "I(a * 10^-3)": ("I(a * (10^-3))", lambda a, b: a / 1000),
    "I(1/(a + b))": ("I(1 / (a + b))", lambda a, b: float(1 / (a + b))),
    "I((a + b)^-1)": ("I((a + b)^-1)", lambda a, b: 1 / float(a + b)),
    "I(b * (1/a))": ("I(b * (1/a))", lambda a, b: b * Fraction(1 / float(a))),
    "np.log(a + 1)": ("log(a + 1)", lambda a, b: math.log(a + 1)),
    "log1p(b)": ("log1p(b)", lambda a, b: math.log1p(b)),
    "sqrt(log(a * b + 1))^3": (
        "sqrt(log(a * b + 1))^3",
        lambda a, b: Fraction(math.sqrt(math.log(a * b + 1))) ** 3,
    ),
}


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_an_expression_fits_predicts_prints_and_saves_as_its_computed_column(text, tmp_path):
    name, compute = EXPRESSIONS[text]
    model = plr.fit(TABLE, formula=f"y ~ {text}")
    expected = plr.fit(list(map(compute, TABLE["a"], TABLE["b"])), TABLE["y"])
    assert model.exact.coefficients == {name: expected.exact.slope}
    assert model.predict({"a": 2, "b": 3}) == expected.predict(compute(Fraction(2), Fraction(3)))
    model.save(tmp_path / "model.json")
    assert plr.load(tmp_path / "model.json") == model == plr.fit(TABLE, formula=model.formula)


@pytest.mark.parametrize(
    ("shorthand", "expanded"),
    [
        ("(a + b + c)^2", "a + b + c + a:b + a:c + b:c"),
        ("(a + b + c)^99", "a * b * c"),
        ("(. - g)^2", "a + b + c + a:b + a:c + b:c"),
        ("g / a", "g + g:a"),
        ("g / (a + b)", "g + g:a + g:b"),
        ("poly(a, 3)", "a + a^2 + a^3"),
        ("poly(log(a), degree = 2, raw = TRUE)", "log(a) + log(a)^2"),
        ("as.factor(g)", "g"),
        ("a + -1", "a - 1"),
    ],
)
def test_the_notation_of_r(shorthand, expanded):
    assert plr.fit(TABLE, formula=f"y ~ {shorthand}") == plr.fit(TABLE, formula=f"y ~ {expanded}")


@pytest.mark.parametrize(
    "target",
    ["log(y + 1)", "I(100 / y)", "I(y / 1000)", "I(9 - 2 * y)", "I(-y)", "I(2^y)", "I(y^0.3)",
     "I(y^-0.5)", "log1p(y)", "sqrt(y - 1)", "I((y - 9)^3)", "y / 10"],
)  # fmt: skip
def test_a_target_is_back_transformed(target):
    assert plr.fit({"g": ["u", "v"], "y": [2, 5]}, formula=f"{target} ~ g").predict(
        ["u", "v"]
    ) == pytest.approx([2, 5])
    prediction = plr.intervals(plr.fit(TABLE, formula=f"{target} ~ c"), 4, level=0.3)
    assert (
        prediction.prediction[0]
        < prediction.confidence[0]
        < prediction.value
        < prediction.confidence[1]
    )


@pytest.mark.parametrize(
    ("formula", "exception_type", "terms"),
    [
        ("y ~ I(a / (b - 3))", plr.DataError, ["b", "line 3", "I(a / (b - 3))"]),
        ("y ~ log(a - 2)", plr.DataError, ["a", "line 2", "log(a - 2)"]),
        ("y ~ I((a - 2)^0.5)", plr.DataError, ["a", "line 2"]),
        ("I((y - 4)^2) ~ a", plr.DataError, ["negative"]),
        ("I(y / a) ~ b", plr.RegressionError, ["add_column"]),
        ("I(y * y + y) ~ b", plr.RegressionError, ["add_column"]),
        ("y ~ I(a * y)", plr.RegressionError, ["y", "target"]),
        ("y ~ I(3)", plr.RegressionError, ["column"]),
        ("y ~ I(a + g)", plr.DataError, ["g", "categorical"]),
        ("y ~ a + b + I(a + b)", plr.NoUniqueAnswerError, ["collinear"]),
        ("y ~ a + I(a / 3)", plr.NoUniqueAnswerError, ["collinear", "rounding"]),
        ("y ~ log(a) + log(b) + log(a * b)", plr.NoUniqueAnswerError, ["collinear", "rounding"]),
        ("y ~ I(" + "-" * 60 + "a)", plr.LimitError, [50]),
        ("y ~ " + "log(" * 60 + "a" + ")" * 60, plr.LimitError, [50]),
        ("y ~ I(" + "a + " * 300 + "a)", plr.LimitError, [200]),
        ("y ~ I(a * 1e999999)", plr.LimitError, [400]),
        ("y ~ poly(a, 21)", plr.LimitError, [20]),
        ("y ~ log(((((a + 1)^20 + 1)^20 + 1)^20 + 1)^20)", plr.LimitError, [10_000]),
        ("I(((((y + 0.1)^19 + 1)^19 + 1)^19 + 1)^19) ~ a", plr.LimitError, [10_000]),
        ("y ~ I(__import__('os'))", plr.RegressionError, ["function", "__import__"]),
    ],
)
def test_invalid_arithmetic_raises(formula, exception_type, terms):
    table = parse_csv("a,b,g,y\n1,2,u,2\n2,3,v,4\n3,7,u,5\n4,5,v,4\n5,11,u,7\n7,13,v,9\n")
    with assert_raises(exception_type, *terms):
        plr.fit(table, formula=formula)


def test_the_longest_expression_saves_and_loads(tmp_path):
    model = plr.fit(TABLE, formula="y ~ I(" + "a + " * 200 + "b)")
    model.save(tmp_path / "model.json")
    assert plr.load(tmp_path / "model.json") == model == plr.fit(TABLE, formula=model.formula)


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ log(a - b) + g",
        "y ~ I(a / b) + I(a + b) * g",
        "log(y + 1) ~ I(1 / (a - 5))",
        "y ~ sqrt(a * c - b)",
    ],
)
def test_a_model_of_expressions_can_be_checked_plotted_and_reported(formula):
    model = plr.fit(TABLE, formula=formula)
    assert (
        "Σ" not in plr.report(model, TABLE).html and "<svg" in plr.plot_features(model, TABLE).svg
    )


@pytest.mark.parametrize(
    "case", load_cases("r-inference.json")["formulas"], ids=lambda c: c["formula"]
)
def test_every_figure_equals_r(cli, data, case):
    actual = cli.get_json(
        "fit", data / case["file"], "--formula", case["formula"], "--predict", *case["predict"]
    )
    expected, [prediction] = case["fit"], actual["predictions"]
    estimates = sorted(term["estimate"] for term in actual["inference"]["terms"])
    assert estimates == pytest.approx(case["sorted_estimates"], rel=1e-9)
    assert (actual["n"], actual["r_squared"]) == pytest.approx(
        (expected["n"], expected["r_squared"]), rel=1e-9
    )
    for key, value in expected["predictions"][0].items():
        assert prediction[key] == pytest.approx(value, rel=1e-9)
