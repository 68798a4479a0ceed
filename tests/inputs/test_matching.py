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


def test_a_row_label_that_is_a_feature_name_does_not_make_a_column_one_point():
    pandas = pytest.importorskip("pandas")
    for name in None, "x", "X":
        series = pandas.Series([1, 2, 3, 4], index=["F", "G", "T", "X"], name=name)
        assert plr.fit(series, [3, 5, 7, 9]).predict(series) == [3, 5, 7, 9]
    frame = pandas.DataFrame({"z": [0], "x": [6]})
    for model in plr.fit(X, Y), plr.fit({"x": X}, Y):
        assert model.predict(frame.iloc[0]) == model.predict(pandas.Series({"x": 6})) == 7.4


@pytest.mark.parametrize("labels", [(2023, 2024), (0, 1), (1, 0), (0.5, 1.5)])
def test_numeric_labels_match_by_name_in_a_frame_and_in_its_rows(labels):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(dict(zip(labels, [[1, 2, 3, 4], [1, 0, 2, 5]], strict=True)))
    model, reordered = plr.fit(frame, [12, 4, 26, 58]), frame[list(labels[::-1])]
    assert model.predict(reordered)[1] == model.predict(reordered.iloc[1]) == 4
    assert model.predict([reordered.iloc[1], reordered.iloc[2]]) == [4, 26]


def test_values_given_together_cannot_change_the_fitted_date_order():
    model = plr.fit(parse_csv("d,y\n13/04/2024,13\n14/04/2024,14\n"), formula="y ~ d")
    assert model.predict(["03/04/2024", "13/05/2024"]) == [3, 43]
    assert model.predict(["05/13/2024", "05/05/2024"]) == [43, 35]
    with assert_raises(plr.DataError, "'03/04/2024'", "'05/13/2024'"):
        model.predict(["03/04/2024", "05/13/2024"])
