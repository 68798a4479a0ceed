"""New rows must match the fitted ones: in their names, units and missing-value codes."""

import pytest
from support import FIVE_CSV, ROOT, X, Y, assert_raises, parse_csv

import purelinreg as plr


@pytest.mark.parametrize(("fitted_unit", "unit"), [("€", "$"), ("", "%"), ("%", "$")])
def test_a_target_in_another_unit_cannot_be_scored(fitted_unit, unit):
    model = plr.fit(X, [f"{y}{fitted_unit}" for y in Y])
    assert model.evaluate([6], [f"7.4{fitted_unit}"]).mae == 0
    with assert_raises(plr.DataError, "y", unit):
        model.evaluate([6], [f"7.4{unit}"])


def test_a_missing_value_code_in_the_target_cannot_be_scored():
    model = plr.fit(parse_csv(FIVE_CSV, missing=[-999]), formula="y ~ x")
    assert model.evaluate([6, 7], [7, -998]).mae == (0.4 + 1006.4) / 2
    with assert_raises(plr.DataError, "y", "index 1", "-999", "missing"):
        model.evaluate([6, 7], [7, -999])


HOMES = plr.read_csv(ROOT / "examples" / "homes.csv")


def test_a_column_is_never_one_point():
    model = plr.fit(HOMES[["Area", "Age"]], HOMES["Price"])
    for predict in model.predict, lambda x: plr.intervals(model, x):
        with assert_raises(plr.DataError, "Age"):
            predict(HOMES[:2]["Area"])
    with assert_raises(plr.DataError, "Area", "Age"):
        model.predict(HOMES[:2]["Area"] * 2)


def test_only_the_estimator_ignores_names_that_look_generated():
    rows, y = [[1, 1], [2, 0], [3, 2], [4, 5]], [12, 4, 26, 58]  # y = 2·x1 + 10·x2
    swapped = {"x2": [5], "x1": [1]}
    assert plr.LinearRegression().fit(rows, y).predict(swapped) == [20]
    assert plr.fit(rows, y).predict(swapped) == [52]
