"""Booleans are one type, whatever their source."""

from importlib import import_module
from importlib.util import find_spec

import pytest
from support import FIVE_CSV, assert_raises, parse_csv

import purelinreg as plr

X8, Y8, FLAGS = range(1, 9), [2, 9, 5, 14, 8, 25, 9, 31], [True, False] * 4


def build_tables():
    """Yield the same rows with the Booleans from each source."""
    yield {"x": X8, "f": FLAGS, "y": Y8}
    yield {"x": X8, "f": ["TRUE", "false"] * 4, "y": Y8}
    for true, false in ("TRUE", "FALSE"), ("True", "False"), ("true", "FALSE"):
        rows = zip(X8, [true, false] * 4, Y8, strict=True)
        yield parse_csv("x,f,y\n" + "".join(f"{x},{f},{y}\n" for x, f, y in rows))
    if find_spec("pandas"):
        pandas = import_module("pandas")
        frame = pandas.DataFrame({"x": X8, "f": FLAGS, "y": Y8})
        yield from (frame, frame.convert_dtypes(), {name: frame[name].to_numpy() for name in frame})


TABLES = list(build_tables())


@pytest.mark.parametrize("table", TABLES)
def test_a_boolean_in_a_formula_is_categorical_as_in_r(table):
    model = plr.fit(table, formula="y ~ x:f")
    assert round(model.r_squared, 4) == 0.9892
    assert list(model.coefficients) == ["x:f[False]", "x:f[True]"]
    assert list(plr.fit(table, formula="y ~ factor(f, 'TRUE')").coefficients) == ["f[False]"]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("formula", ["y ~ x * f", "y ~ x + factor(f)", "y ~ x + I(f)"])
def test_a_model_from_one_source_predicts_from_any_other(table, formula):
    model = plr.fit(table, formula=formula)
    expected = plr.fit(TABLES[0], formula=formula).predict(TABLES[0])
    assert all(model.predict(other) == expected for other in TABLES)
    assert {model.predict({"x": 1, "f": f}) for f in (True, "TRUE", 1)} == {expected[0]}


@pytest.mark.parametrize("table", TABLES)
def test_without_a_formula_and_as_a_target_a_boolean_is_0_or_1(table):
    model = plr.fit({"f": table["f"]}, Y8)
    assert model.coefficients == {"f": 6 - 19.75}
    assert plr.fit(table, formula=model.formula) == model
    assert plr.fit(table, formula="f ~ x") == plr.fit(X8, [1, 0] * 4)


def test_a_model_saved_with_the_levels_in_capitals_takes_booleans(tmp_path):
    """Version 1 of the format stored the levels as the file spelled them."""
    path, model = tmp_path / "model.json", plr.fit(TABLES[0], formula="y ~ x + f")
    model.save(path)
    path.write_text(path.read_text().replace("True", "TRUE").replace("False", "FALSE"))
    loaded = plr.load(path)
    assert all(loaded.predict(table) == model.predict(table) for table in TABLES)
    doubled = plr.solve(loaded.sums + model.sums)
    assert list(doubled.coefficients.values()) == list(model.coefficients.values())


def test_models_that_encode_a_boolean_differently_can_be_nested():
    table, numeric = TABLES[0], {"x": X8, "f": FLAGS}
    smaller = [plr.fit(table, formula="y ~ f"), plr.fit({"f": FLAGS}, Y8)]
    larger = [plr.fit(table, formula="y ~ x + f"), plr.fit(numeric, Y8)]
    assert len({plr.anova(a, b).rows[0].f for a in smaller for b in larger}) == 1


def test_a_boolean_is_not_a_value_of_any_other_feature(cli):
    for value in True, "true":
        with assert_raises(plr.DataError, "x", "Booleans"):
            plr.fit(X8, Y8).predict(value)
    assert "number" in cli.get_error("fit", FIVE_CSV, "--inverse", "true")


def test_categorical_booleans_are_accepted_for_a_numeric_one():
    pandas, model = pytest.importorskip("pandas"), plr.fit({"f": FLAGS}, Y8)
    assert model.predict({"f": pandas.Categorical([True, False])}) == [6, 19.75]
