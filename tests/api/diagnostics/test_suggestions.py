"""Each formula, option or call that a diagnosis suggests can be followed."""

import math
import re
import shlex
from random import Random

import pytest
from support import parse_csv

import purelinreg as plr

U, E, Z = ([rng.gauss(0, 1) for _ in range(200)] for rng in map(Random, (1, 2, 3)))
GROUPS = ["a", "b"] * 100


def get_example(model, assumption, name):
    """Return the code that the advice on `assumption` suggests for the option `name`, if any."""
    [finding] = [f for f in plr.diagnose(model).findings if f.assumption == assumption]
    assert finding.verdict == "worth a look"
    examples = finding.advice.split(" For example: ")[1:]
    return next((example for example in examples if f"{name}=" in example), None)


SUGGESTED_FORMULAS = {
    "nonlinearity": (
        {"u": U, "v": Z},
        [u * u + u + e / 9 for u, e in zip(U, E, strict=True)],
        "u^2",
    ),
    "two slopes": (
        {"u": U, "g": GROUPS},
        [u + 3 * (g == "a") * (u + 3) + e / 9 for u, g, e in zip(U, GROUPS, E, strict=True)],
        "u:g",
    ),
    "heteroscedasticity": (
        {"u": U},
        [math.exp(u / 2 + e / 2) for u, e in zip(U, E, strict=True)],
        "log(y)",
    ),
    "multicollinearity": (
        {"u": U, "v": [u + e / 10 for u, e in zip(U, Z, strict=True)]},
        E,
        "y ~ ",
    ),
}


@pytest.mark.parametrize("name", SUGGESTED_FORMULAS)
def test_advice_ends_in_a_formula_that_removes_the_violation(name):
    x, y, substring = SUGGESTED_FORMULAS[name]
    finding = next(f for f in plr.diagnose(plr.fit(x, y)).findings if substring in f.advice)
    formula = finding.advice.partition('formula="')[2].rstrip('"')
    assert finding.assumption not in plr.diagnose(plr.fit(x, y, formula=formula)).concerns


def test_the_logarithm_is_not_advised_for_a_target_that_has_none():
    diagnosis = plr.diagnose(plr.fit(U, [u + e * (3 + u) for u, e in zip(U, E, strict=True)]))
    assert "Constant variance" in diagnosis.concerns and "log(" not in str(diagnosis)


@pytest.mark.parametrize("is_increasing", [True, False])
def test_heteroscedasticity_suggests_robust_errors_and_a_logarithm_only_if_it_can_help(
    cli, is_increasing
):
    sizes = range(60) if is_increasing else range(60, 0, -1)
    source = "x,y\n" + "".join(f"{x},{99 + 5 * x + (-1) ** x * s}\n" for x, s in enumerate(sizes))
    advice = cli.get_json("check", source)["findings"][2]["advice"]
    assert "--covariance HC3" in advice
    assert advice.count("log(y)") == (2 if is_increasing else 0)  # in the advice and its formula


def test_the_advice_names_the_term_that_its_formula_adds():
    x = range(12)
    y = [value**2 for value in x]
    text, _, formula = plr.diagnose(plr.fit(x, y), x, y).findings[0].advice.partition("formula=")
    assert "x^2" in text and formula == '"y ~ x + x^2"'


@pytest.mark.parametrize("sign", [1, -1])
def test_the_logarithm_is_advised_only_for_residuals_that_are_skewed_to_the_right(sign):
    finding = plr.diagnose(plr.fit(U, [50 + sign * math.exp(e) for e in E])).findings[3]
    assert finding.verdict == "worth a look" and ("log(y)" in finding.advice) == (sign > 0)


@pytest.mark.parametrize("name", ["dose (mg)", 'a "b"', "a\\b", "a`b", "log", "2020"])
def test_a_suggested_formula_can_be_pasted_whatever_the_names(name):
    table = {name: range(12), "y": [x**2 for x in range(12)]}
    option = get_example(plr.fit({name: table[name]}, table["y"]), "Linearity", "formula")
    assert eval(f"fit(table, {option})", {"fit": plr.fit, "table": table}).r_squared == 1


@pytest.mark.parametrize(
    ("last_y", "intercept", "expected"),
    [(1, True, 'formula="log(y) ~ x"'), (0, True, None), (1, False, None)],
)
def test_the_logarithm_needs_an_intercept_and_a_positive_y_even_at_weight_0(
    last_y, intercept, expected
):
    y = [*map(math.exp, E[:-1]), last_y]
    model = plr.fit(U, y, weights=[1] * 199 + [0], intercept=intercept)
    assert get_example(model, "Normal residuals", "formula") == expected


@pytest.mark.parametrize(("last_level", "kind"), [("b", "HC3"), ("c", "HC1")])
def test_the_suggested_robust_covariance_is_defined(last_level, kind):
    x = {"u": U, "g": [*GROUPS[:-1], last_level]}
    model = plr.fit(x, [u + e * (3 + u) for u, e in zip(U, E, strict=True)])
    call = get_example(model, "Constant variance", "covariance")
    table = eval(call, {"summary": plr.summary, "model": model})
    assert table.covariance == kind and table.terms["u"].standard_error > 0


def test_skipping_the_suggested_lines_removes_the_outliers():
    rows = [f"{x},{x + (-1) ** x / 8 + {3: 9, 20: -9}.get(x, 0)}\n" for x in range(40)]
    text = "x,y\n\n" + "".join(rows)
    option = get_example(plr.fit(parse_csv(text), formula="y ~ x"), "Influence", "skip")
    table = eval(f"parse_csv(text, {option})", {"parse_csv": parse_csv, "text": text})
    assert list(table["x"]) == [x for x in range(40) if x not in (3, 20)]
    assert "Influence" not in plr.diagnose(plr.fit(table, formula="y ~ x")).concerns


def test_rows_that_alone_determine_a_coefficient_are_not_skipped():
    table = parse_csv("x,y\n1,0\n1,50\n" + "0,1\n0,2\n" * 9)
    assert get_example(plr.fit(table, formula="y ~ x"), "Influence", "skip") is None


@pytest.mark.parametrize("option", ["--formula", "--skip", "--covariance"])
def test_the_options_that_check_suggests_can_be_pasted(cli, option):
    y = [math.exp(u / 2 + e / 4) for u, e in zip(U, E, strict=True)]
    source = "dose (mg),y\n" + "".join(f"{u},{y_i}\n" for u, y_i in zip(U, y, strict=True))
    examples = re.findall(f"For example: .*?({option} .*)", cli.get_output("check", source))
    original = cli.get_json("fit", source)["inference"]
    assert examples
    for example in examples:
        assert cli.get_json("fit", source, *shlex.split(example))["inference"] != original
