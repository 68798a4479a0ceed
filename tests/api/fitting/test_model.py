"""Predictions, the printed equation, and scikit-learn's names."""

import re
from collections import namedtuple
from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from support import PLANE, X, Y, assert_raises, contains_terms, parse_csv

import purelinreg as plr
from purelinreg import strategies

Point = namedtuple("Point", "b a")
LINE = plr.fit(X, Y)
TWO = plr.fit({"a": [1, 2, 3, 4], "b": [1, 0, 2, 5]}, [12, 4, 26, 58])  # y = 2a + 10b
REGIONS = plr.fit({"region": ["north", "north", "south", "south"]}, [1, 3, 6, 8])


@pytest.mark.parametrize(
    ("model", "x", "expected"),
    [
        (LINE, 6, 7.4),
        (LINE, [6], [7.4]),
        (LINE, [[6], [0]], [7.4, 1.4]),
        (LINE, iter([6, 0]), [7.4, 1.4]),
        (LINE, [], []),
        (LINE, {"anything": 6}, 7.4),
        (TWO, {"b": 1, "a": 5}, 20),
        (TWO, {"B": [1, 0], "A": [5, 1], "unused": ["p", "q"]}, [20, 2]),
        (TWO, [{"b": 1, "a": 5}], [20]),
        (TWO, Point(b=1, a=5), 20),
        (TWO, [Point(b=1, a=5)], [20]),
        (TWO, [5, 1], 20),
        (TWO, [(5, 1), (1, 0)], [20, 2]),
        (TWO, parse_csv("note,b,a\n,1,5\n"), [20]),
        (REGIONS, "south", 7),
        (REGIONS, ["south", " north "], [7, 2]),
        (REGIONS, parse_csv("Region,z\nsouth,1\n"), [7]),
    ],
)
def test_one_point_gives_a_float_and_many_give_a_list(model, x, expected):
    assert model.predict(x) == expected


@pytest.mark.parametrize(
    ("model", "x", "terms"),
    [
        (TWO, {"a": 5}, ["'b'"]),
        (TWO, {"a": 5, "c": 1}, ["'b'"]),
        (TWO, 5, ["a", "b", "x", 1]),
        (TWO, {"a": [1, 2], "b": [1]}, ["a", 2, "b", 1]),
        (LINE, None, ["x", "None"]),
        (LINE, "six", ["x", "'six'"]),
        (LINE, date(2024, 1, 1), ["x", "dates"]),
        (REGIONS, "west", ["region", "'west'", "'north'", "'south'"]),
        (REGIONS, ["south", None], ["index 1", "None"]),
        (REGIONS, parse_csv("region,z\nsouth,1\neast,2\nwest,3\n"), ["region", "line 3", "'east'"]),
        (REGIONS, parse_csv("region,z\nsouth,1\n,2\n"), ["region", "line 3", "missing"]),
    ],
)
def test_points_that_do_not_match_the_model(model, x, terms):
    with assert_raises(plr.DataError, *terms):
        model.predict(x)


def test_a_level_that_looks_like_a_number_is_still_a_level():
    model = plr.fit({"grade": ["A", "A", "B", "B", "1"]}, Y)
    assert model.predict(parse_csv("grade,z\n1,0\n")) == [7]


@pytest.mark.parametrize(
    ("x", "y", "options", "expected"),
    [
        ([0.1, 0.2, 0.3], [0.3, 0.6, 0.9], {}, "y = 3 * x"),
        ([1000, 2000, 3000, 4000], [5, 9, 13, 17], {}, "y = 0.004 * x + 1"),
        ([1, 3], [2, 8], {}, "y = 3 * x - 1"),
        ([1, 3], [-2, -8], {}, "y = -3 * x + 1"),
        ([1, 2, 4], [0.1, 0.1, 0.1], {}, "y = 0 * x + 0.1"),
        ([1, 2, 4], [0, 0, 0], {}, "y = 0 * x"),
        ([0, 3], [0, 1], {}, "y = 0.333333 * x"),
        ([1, 2, 3], [10**6 + 1, 2 * 10**6 + 1, 3 * 10**6 + 1], {}, "y = 1000000 * x + 1"),
        ([1_700_000_000 + i for i in range(5)], Y, {}, "y = 1 * x - 1699999997.6"),
        ([1e200, 2e200, 3e200], [1, 2, 4], {}, "y = 1.5e-200 * x - 0.666667"),
        ([0, 1, 2], [1, 0, -3], {"degree": 2}, "y = 0 * x - 1 * x^2 + 1"),
        (X, Y, {"intercept": False}, "y = 1.38182 * x"),
    ],
)
def test_the_printed_equation(x, y, options, expected):
    model = plr.fit(x, y, **options)
    assert str(model) == expected
    assert repr(model) == f"<Model: {expected}>"


@given(strategies.hard_datasets(features=2) | strategies.datasets(features=2))
def test_the_printed_equation_reproduces_the_predictions(data):
    model = plr.fit(*data)
    matches = re.findall(r"([-+]? ?[\d.]+(?:e-?\d+)?)(?: \* x(\d))?", model.equation)
    y_range = max(data.y) - min(data.y) or abs(data.y[0])
    for row in data.x:
        terms = [
            Fraction(b.replace(" ", "")) * Fraction(row[int(j) - 1] if j else 1) for b, j in matches
        ]
        assert abs(sum(terms) - model.predict(row)) <= y_range / 10_000


def test_a_scikit_learn_tutorial_runs_with_only_the_imports_changed():
    x_train, x_test, y_train, y_test = plr.train_test_split([[v] for v in X], Y, random_state=42)
    regressor = plr.LinearRegression()
    assert regressor.fit(x_train, y_train) is regressor
    assert (regressor.coef_, regressor.intercept_) == ([11 / 14], 11 / 7)
    assert regressor.n_features_in_ == 1
    assert regressor.predict(x_test) == [22 / 7, 5.5]
    assert regressor.score(x_test, y_test) == pytest.approx(plr.r2_score(y_test, [22 / 7, 5.5]))


def test_linear_regression_options_and_shapes():
    weights = range(1, 9)
    regressor = plr.LinearRegression(fit_intercept=False).fit(*PLANE, sample_weight=weights)
    assert regressor.model_ == plr.fit(*PLANE, intercept=False, weights=weights)
    assert repr(regressor) == "LinearRegression(fit_intercept=False)"
    for y in [[v] for v in Y], {"y": Y}:
        nested = plr.LinearRegression().fit(X, y)
        assert (nested.coef_, nested.intercept_, nested.predict(6)) == ([[1]], [1.4], [[7.4]])
    with assert_raises(plr.RegressionError, "LinearRegression", "fit"):
        plr.LinearRegression().predict(X)


def test_a_name_that_reads_as_a_formula_is_parenthesized():
    assert (
        str(plr.fit({"t - 3": X}, [v * v for v in X], degree=2))
        == "y = 0 * (t - 3) + 1 * (t - 3)^2"
    )


def test_a_weighted_r_squared_is_labeled():
    names = [plr.summary(model).r_squared_name for model in (LINE, plr.fit(X, Y, weights=X))]
    assert names[0] == "R²" and contains_terms(names[1], "weighted", "R²")


@pytest.mark.parametrize(
    ("options", "has_r", "is_transformed"),
    [
        ({"formula": "y ~ x"}, True, False),
        ({"formula": "log(y) ~ x"}, False, True),
        ({"formula": "y ~ log(x)"}, False, False),
        ({"formula": "y ~ x - 1"}, False, False),
        ({"formula": "y ~ x + x^2"}, False, False),
        ({"formula": "y ~ x", "weights": X}, False, False),
    ],
)
def test_only_an_unweighted_line_has_a_correlation(options, has_r, is_transformed):
    model = plr.fit({"x": X[::-1], "y": Y}, **options)
    assert model.r == (pytest.approx(-10 / 132**0.5, rel=1e-15) if has_r else None)
    assert model.has_transformed_target == is_transformed


def test_a_printed_polynomial_reproduces_its_predictions_far_from_zero():
    model = plr.fit([1000 + x for x in X], Y, degree=3)
    printed = model.equation.removeprefix("y = ").replace("^", "**")
    assert eval(printed, {"x": 1003}) == pytest.approx(model.predict(1003), abs=2e-4)


def test_a_formula_with_no_target_takes_the_name_of_y():
    targets = [plr.fit({"x": X}, y, formula="~ x").target for y in (Y, {"height": Y})]
    assert targets == ["y", "height"]
