"""Inputs that have no unique solution or exceed a limit, and similar inputs that must fit."""

import io
from datetime import date
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIVE_CSV, PLANE, ROOT, X, Y, assert_raises, contains_terms, parse_csv

import purelinreg as plr
from purelinreg import limits

A = [0.1, 0.2, 0.4, 0.7, 0.9]


@pytest.mark.parametrize(
    ("x", "options", "names", "is_approximate"),
    [
        ({"u": X, "v": [2, 4, 6, 8, 10]}, {}, "uv", False),
        ({"u": A, "v": [0.3, 0.6, 1.2, 2.1, 2.7]}, {}, "uv", True),
        ({"u": A, "z": [3, 1, 4, 1, 5], "v": [1.8 * a + 32 for a in A]}, {}, "uv", True),
        ({"u": A, "v": [3 * a for a in A]}, {"intercept": False}, "uv", True),
        ({"u": X, "v": [1, 0, 0, 2, 2], "w": [2, 2, 3, 6, 7]}, {}, "uvw", False),
        ({"g": list("uuvvv"), "h": list("ppqqq")}, {}, "gh", False),
    ],
)
def test_the_error_names_exactly_the_collinear_features(x, options, names, is_approximate):
    with assert_raises(plr.NoUniqueAnswerError, "collinear") as exception_info:
        plr.fit(x, Y, **options)
    message = str(exception_info.value)
    assert [name for name in x if contains_terms(message, name)] == list(names)
    assert contains_terms(message, "rounding") == is_approximate


@pytest.mark.parametrize(
    ("x", "options", "terms"),
    [
        ({"a": A, "b": [a * a for a in A]}, {"weights": [1, 1, 0, 0, 0]}, ["weight", 2, 3]),
        ({"a": X, "dose": [7] * 5}, {}, ["dose", "constant"]),
        ({"zeros": [0] * 5}, {"intercept": False}, ["zeros", "constant"]),
        ({"a": X, "g": ["u"] * 5}, {}, ["g", "'u'", "constant"]),
        ({"u": [1, 1, 2, 2, 3]}, {"degree": 3}, ["u", "degree", 3, 2]),
        (X, {"degree": 5}, [5, 6]),
        ({"who": list("abcde")}, {}, ["who", 5, "IDs"]),
        (X, {"weights": [0] * 5}, ["weight", 0, 2]),
    ],
)
def test_no_unique_answer(x, options, terms):
    with assert_raises(plr.NoUniqueAnswerError, *terms):
        plr.fit(x, Y, **options)


@given(
    st.floats(0.01, 100),
    st.floats(-100, 100),
    st.floats(1e-30, 1e30),
    st.randoms(use_true_random=True),
)
def test_a_total_computed_in_floats_is_collinear_with_its_parts(coefficient, shift, scale, random):
    a, b = ([random.uniform(1, 2) * scale for _ in range(9)] for _ in range(2))
    total = [coefficient * u + v + shift * scale for u, v in zip(a, b, strict=True)]
    with assert_raises(plr.NoUniqueAnswerError, "a", "b", "total", "collinear"):
        plr.fit({"a": a, "b": b, "total": total}, range(9), weights=[0.25] * 9)


def test_a_square_computed_in_floats_is_collinear_with_the_power():
    a = [0.1 * i + 0.05 for i in range(1, 10)]
    with assert_raises(plr.NoUniqueAnswerError, "a", "b", "collinear"):
        plr.fit({"a": a, "b": [v * v for v in a]}, range(9), degree=2)


def test_the_rounding_error_bound_of_a_power_is_proportional_to_its_exponent():
    """A float may have a relative error of ε = 2⁻⁵⁰, so its 8th power may have one of 8ε."""
    a, epsilon = [1 + i / 100 for i in range(1, 13)], Fraction(1, 2**50)

    def fit_with_perturbed_power(error):
        b = [(Fraction(value) * (1 + error * (-1) ** i)) ** 8 for i, value in enumerate(a)]
        return plr.fit({"a": a, "b": b}, range(12), formula="y ~ a^8 + b")

    with assert_raises(plr.NoUniqueAnswerError, "collinear"):
        fit_with_perturbed_power(epsilon / 2)
    assert list(fit_with_perturbed_power(2 * epsilon).coefficients) == ["a^8", "b"]


@pytest.mark.parametrize("digits", [15, 17])
def test_a_column_that_a_spreadsheet_computed_is_collinear(digits):
    table = parse_csv("a,b\n" + "".join(f"{a},{a / 7:.{digits}g}\n" for a in X))
    with assert_raises(plr.NoUniqueAnswerError, "a", "b", "collinear"):
        plr.fit(table, Y)


@pytest.mark.parametrize("offset", [1.7e9 + 0.1, 1e14 + 0.5, 2.0**53 - 10, 17 * 10**17])
@pytest.mark.parametrize("degree", [1, 3])
def test_an_offset_alone_is_never_collinearity(offset, degree):
    columns, y = PLANE
    shifted = {**columns, "a": [offset + value for value in columns["a"]]}
    assert (
        plr.fit(shifted, y, degree=degree).r_squared == plr.fit(columns, y, degree=degree).r_squared
    )


@pytest.mark.parametrize(
    ("start", "difference"),
    [(Fraction(1, 3), Fraction(1, 10**40)), (0.1, 1e-9), (1e15, 1.0), (0.5, 2e-11)],
)
def test_features_that_differ_by_more_than_their_rounding_are_fitted(start, difference):
    a = [start + 1000 * value for value in PLANE[0]["a"]]
    b = [u + difference * v for u, v in zip(a, PLANE[0]["b"], strict=True)]
    expected = plr.fit(*PLANE).coefficients["b"] / difference
    assert plr.fit({"a": a, "b": b}, PLANE[1]).coefficients["b"] == pytest.approx(
        expected, rel=0.02
    )


def test_many_levels_in_few_rows_are_identifiers_but_pairs_are_categories():
    assert len(plr.fit([f"id{i // 2}" for i in range(24)], range(24)).coefficients) == 11
    assert len(plr.fit([f"id{i % 10}" for i in range(11)], range(11)).coefficients) == 9
    assert plr.fit(["a", "b"], [1, 3]).slope == 2
    for row_count, level_count in (3, 3), (21, 11), (1000, 400):
        with assert_raises(plr.NoUniqueAnswerError, "x", level_count, row_count, "IDs"):
            plr.fit([f"id{i % level_count}" for i in range(row_count)], range(row_count))


@pytest.mark.parametrize(
    ("x", "y", "options", "terms"),
    [
        ({}, Y, {}, ["x", "columns"]),
        ([[1, 2], [3]], [1, 2], {}, ["x", "index 1", "values"]),
        ([{"a": 1}, {"b": 2}], [1, 2], {}, ["x", "index 1", "names"]),
        ({1: X, "1": X}, Y, {}, [1]),
        ({"x": X, "x^2": Y}, Y, {"degree": 2}, ["x^2"]),
        (X, {"u": Y, "v": Y}, {}, ["y", 2]),
        (X, Y, {"weights": [1, 1, -1, 1, 1]}, ["weights", "index 2"]),
        (X, Y, {"weights": [1, 1]}, ["weights", 2, 5]),
        ([1, 2], [date(2024, 1, 1), date(2024, 1, 2)], {}, ["y", "dates"]),
        ([date(2024, 1, 1), 2], [1, 2], {}, ["x", "index 1", 2, "date"]),
        (["1", "2", "about 3"], [1, 2, 3], {}, ["x", "index 2", "'about 3'"]),
        (["a", "", "b"], [1, 2, 3], {}, ["x", "index 1", "missing"]),
        (["a", None, "b"], [1, 2, 3], {}, ["x", "index 1", "None"]),
    ],
)
def test_malformed_input(x, y, options, terms):
    with assert_raises(plr.DataError, *terms):
        plr.fit(x, y, **options)


def generate_random_columns(column_count, row_count):
    rng = Random(0)
    return {f"x{i}": [rng.random() for _ in range(row_count)] for i in range(column_count)}


@pytest.mark.parametrize(
    ("x", "degree", "terms"),
    [
        *((X, k, ["degree", repr(k), 1, 20]) for k in (0, -1, 21, 10**9, 1.0, 1.5, "2")),
        (generate_random_columns(301, 5), 1, [301, 300]),
        (generate_random_columns(200, 5), 1, [200, "digits"]),
        ({"a": [1e-300, 1, 2, 3, 4]}, 5, ["a^5", "digits"]),
        ({f"x{i}": [10**3000 + i, 1, 2, 3, 4] for i in range(4)}, 1, [12_000, "digits"]),
        ([1, 2, 3, 4, Decimal("1e999999999")], 1, ["x", "index 4", 10_000]),
        ([1, 2, 3, 4, 10**20_000], 1, ["x", 10_000, "digits"]),
        ([Fraction(1, 10**3000 + i) for i in range(5)], 1, ["x", 10_000, "digits"]),
    ],
)
def test_limits(x, degree, terms):
    with assert_raises(plr.LimitError, *terms):
        plr.fit(x, Y, degree=degree)


def test_models_at_the_limits_are_fitted():
    x = [i / 7 for i in range(40)]
    assert plr.fit(x, x, degree=limits.MAX_DEGREE).coefficients["x"] == 1
    shops = [f"shop{i % limits.MAX_TERMS}" for i in range(900)]
    assert len(plr.Sums.of(shops, range(900)).terms) == limits.MAX_TERMS + 2


def test_two_values_allow_no_square():
    with assert_raises(plr.NoUniqueAnswerError, "x", "degree", 2, 1):
        plr.fit([1, 1, 2, 2, 2], Y, degree=2)


def test_one_features_rounding_is_not_attributed_to_another():
    exact = [10**15 + 1000 * value for value in PLANE[0]["a"]]
    nearly_collinear = [a + b for a, b in zip(exact, PLANE[0]["b"], strict=True)]
    x = {
        "a": exact,
        "g": list("uuvv") * 2,
        "c": [0.1 * v * v for v in range(8)],
        "b": nearly_collinear,
    }
    assert len(plr.fit(x, PLANE[1]).coefficients) == 4


def test_powers_of_one_feature_are_never_collinear_with_each_other():
    a = [2.0**50 + value / 4 for value in range(8)]  # consecutive floats
    model = plr.fit({"a": a, "b": PLANE[0]["b"]}, PLANE[1], degree=2)
    assert model.r_squared == plr.fit(*PLANE, degree=2).r_squared


def test_a_category_has_no_rounding():
    nearly_collinear = [i % 2 + Fraction(value, 10**20) for i, value in enumerate(PLANE[0]["b"])]
    assert len(plr.fit({"g": list("uv") * 4, "near": nearly_collinear}, PLANE[1]).coefficients) == 2


def test_features_that_are_only_partly_correlated_are_never_collinear():
    a = [2.0**50 + value / 4 for value in PLANE[0]["a"]]
    assert plr.fit({"b": PLANE[0]["b"], "a": a}, PLANE[1]).r_squared == plr.fit(*PLANE).r_squared


def test_one_row_of_text_is_not_a_model():
    with assert_raises(plr.NoUniqueAnswerError, "x", "'a'", "constant"):
        plr.fit(["a"], [3])


SHOP = [f"shop {i % 12}" for i in range(48)]
COLLINEAR_WITH_MANY_LEVELS = {
    "one value for each level": (
        {"shop": SHOP, "size": [i % 12 for i in range(48)]},
        ["shop", "size", "collinear"],
    ),
    "the same, rounded": (
        {"size": [i % 12 * 0.1 + i * 0.1 - i / 10 for i in range(48)], "shop": SHOP},
        ["shop", "size", "collinear", "rounding"],
    ),
    "a constant": ({"shop": SHOP, "dose": [7] * 48}, ["dose", "constant"]),
    "a full set of dummies": (
        {name: [int(s == name) for s in SHOP] for name in SHOP[:12]},
        ["collinear", "drop_first=True"],
    ),
}


@pytest.mark.parametrize("name", COLLINEAR_WITH_MANY_LEVELS)
def test_collinearity_with_many_levels(name):
    x, terms = COLLINEAR_WITH_MANY_LEVELS[name]
    with assert_raises(plr.NoUniqueAnswerError, *terms):
        plr.fit(x, range(48))


HOMES = plr.read_csv(ROOT / "examples" / "homes.csv")


@pytest.mark.parametrize(
    "function", [plr.fit, plr.Sums.of, plr.cross_validate, plr.explain, plr.LinearRegression().fit]
)
def test_the_target_cannot_be_a_feature(function):
    with assert_raises(plr.DataError, "target", "Price"):
        function(HOMES, HOMES["Price"])


def test_a_feature_may_share_only_the_name_or_only_the_values_of_the_target():
    assert plr.fit(HOMES["Price"][:-1], HOMES["Price"][1:]).n == len(HOMES) - 1
    assert plr.fit({"y": X}, X).slope == 1


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("degree", lambda: plr.fit(X, Y, degree=True)),
        ("intercept", lambda: plr.fit(X, Y, intercept="False")),
        ("test_size", lambda: plr.train_test_split(X, test_size=True)),
        ("random_state", lambda: plr.train_test_split(X, random_state=True)),
        ("max_steps", lambda: plr.gradient_descent(X, Y, max_steps=True)),
        ("learning_rate", lambda: plr.gradient_descent(X, Y, learning_rate=True)),
        ("header", lambda: parse_csv(FIVE_CSV, header=True)),
        ("rows", lambda: list(plr.read_csv_chunks(io.StringIO(FIVE_CSV), rows=True))),
    ],
)
def test_a_flag_and_a_number_are_not_interchangeable(name, call):
    with assert_raises(plr.RegressionError, name):
        call()


def test_the_coefficients_are_counted_correctly_when_rows_are_too_few():
    with assert_raises(plr.NoUniqueAnswerError, "1 coefficient", "0 rows"):
        plr.fit([1], [2], weights=[0], intercept=False)


@pytest.mark.parametrize("empty", ["ap", "aq", "bp", "bq"])
def test_an_empty_combination_of_levels_is_named(empty):
    g, h = zip(*[cell for cell in ("ap", "aq", "bp", "bq") if cell != empty] * 2, strict=True)
    with assert_raises(plr.NoUniqueAnswerError, *map(repr, empty)) as exception_info:
        plr.fit({"g": g, "h": h, "y": [3, 1, 4, 1, 5, 9]}, formula="y ~ g * h")
    assert "g * h" not in str(exception_info.value)
