"""The two formulas, as theorems."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import X, Y, assert_raises, finite_floats, parse_csv, points, small_fractions

import purelinreg as plr
from purelinreg import formulas

LESSON_FORMULAS = [formulas.sum_formula, formulas.deviation_formula]
PUBLIC_FORMULAS = [plr.sum_formula, plr.deviation_formula]
FORMULAS = [*LESSON_FORMULAS, *PUBLIC_FORMULAS]


def compute_line_with_fit(x, y):
    model = plr.fit(x, y)
    return plr.Line(model.exact.slope, model.exact.intercept)


each_formula = pytest.mark.parametrize("formula", FORMULAS)
each_method = pytest.mark.parametrize("method", [*FORMULAS, compute_line_with_fit])
each_public_method = pytest.mark.parametrize("method", [*PUBLIC_FORMULAS, compute_line_with_fit])
nonzero = small_fractions.filter(bool)


@each_method
def test_the_five_points(method):
    assert method(X, Y) == plr.Line(slope=1, intercept=Fraction(7, 5))


@given(points(finite_floats) | points(st.integers()) | points(finite_floats | small_fractions))
def test_both_formulas_and_fit_agree_exactly_on_any_finite_input(data):
    assert {formula(*data) for formula in FORMULAS} == {compute_line_with_fit(*data)}


@each_method
@given(points(), small_fractions, small_fractions)
def test_a_known_line_is_recovered(method, data, m, c):
    x, _ = data
    assert method(x, [m * value + c for value in x]) == (m, c)


@each_formula
@given(points())
def test_residuals_sum_to_zero_and_are_orthogonal_to_x(formula, data):
    m, c = formula(*data)
    residuals = [y - (m * x + c) for x, y in zip(*data, strict=True)]
    assert sum(residuals) == 0
    assert sum(x * e for x, e in zip(data[0], residuals, strict=True)) == 0


@each_method
@given(points(), nonzero, small_fractions, small_fractions, small_fractions)
def test_changing_the_units_changes_the_line_to_match(method, data, a, b, p, q):
    x, y = data
    m, c = method(x, y)
    transformed = method([a * value + b for value in x], [p * value + q for value in y])
    assert transformed == (p * m / a, p * (c - m * b / a) + q)


@each_method
@pytest.mark.parametrize("number_type", [Decimal, Fraction, float])
def test_any_numeric_type_in_any_iterable(method, number_type):
    assert method(map(number_type, [1, 2, 4]), map(number_type, [1, 2, 3])) == (
        Fraction(9, 14),
        Fraction(1, 2),
    )


@each_public_method
def test_a_float_is_its_binary_value_and_text_is_its_decimal_value(method):
    table = parse_csv("x,y\n0.1,0.3\n0.2,0.6\n0.3,0.9\n")
    assert method(table["x"], table["y"]) == (3, 0)
    assert method([0, 1], [0, 0.1]).slope == Fraction(0.1) != Fraction(1, 10)


def test_in_floats_only_the_sum_formula_fails_on_timestamps():
    seconds = [1_700_000_000 + i for i in range(5)]
    assert plr.sum_formula(seconds, Y, number=float).slope == pytest.approx(-0.0061, abs=5e-5)
    assert plr.deviation_formula(seconds, Y, number=float).slope == pytest.approx(1)


@each_formula
@pytest.mark.parametrize("number", [float, Decimal])
def test_the_same_code_runs_in_another_type_of_number(formula, number):
    line = formula([0.5, 1, 2], [1.25, 2, 3.5], number=number)
    assert [type(value) for value in line] == [number, number]
    assert [float(value) for value in line] == pytest.approx([1.5, 0.5])


@pytest.mark.parametrize("formula", LESSON_FORMULAS)
def test_the_lesson_takes_text_and_raises_for_a_constant_x(formula):
    assert formula(["0.1", "0.2", "0.3"], ["0.3", "0.6", "0.9"]) == (3, 0)
    with assert_raises(ValueError, "x", "constant"):
        formula([0.1, 0.1, 0.1], [1, 2, 4])


@each_public_method
@pytest.mark.parametrize(
    ("x", "y", "exception_type", "terms"),
    [
        ([], [], plr.DataError, ["x", "y", "empty"]),
        ([1, 2, 3], [1, 2], plr.DataError, ["x", 3, "y", 2]),
        ([1], [2], plr.NoUniqueAnswerError, ["x", "y"]),
        ([0.1, 0.1, 0.1], [1, 2, 4], plr.NoUniqueAnswerError, ["x", "constant"]),
        ([1, 2, 3, 4], [3, math.nan, 7, 9], plr.DataError, ["y", "index 1", "nan"]),
        ([1.0, math.inf], [1, 2], plr.DataError, ["x", "index 1", "inf"]),
        ([1, None], [1, 2], plr.DataError, ["x", "index 1", "None"]),
        ([1, Decimal("NaN")], [1, 2], plr.DataError, ["x", "index 1", "NaN"]),
        ([1, 2, "three"], [1, 2, 3], plr.DataError, ["x", "index 2", "'three'"]),
        ([1, 2j], [1, 2], plr.DataError, ["x", "index 1", "2j"]),
        ([1, 2], ["low", "high"], plr.DataError, ["y", "index 0", "'low'"]),
        ({1, 2}, [1, 2], plr.DataError, ["x", "set"]),
        ([1, 2], "12", plr.DataError, ["y", "str"]),
        (3, [1], plr.DataError, ["x", "int"]),
    ],
)
def test_invalid_input_raises_with_its_index_and_value(method, x, y, exception_type, terms):
    with assert_raises(exception_type, *terms):
        method(x, y)


def test_in_floats_the_deviation_formula_keeps_its_digits_far_from_zero():
    x, y = [1e9 + value / 7 for value in (1, 2, 4)], [1e9 + value / 3 for value in (5, 1, 8)]
    exact = plr.deviation_formula(x, y).slope
    assert plr.deviation_formula(x, y, number=float).slope == pytest.approx(exact, rel=1e-11)


@pytest.mark.parametrize("line_type", [formulas.Line, plr.Line])
def test_a_line_predicts_and_prints(line_type):
    assert line_type(Fraction(2), Fraction(3)).predict(5) == 13
    equations = [str(line_type(Fraction(2), Fraction(c, 2))) for c in (0, 1, -1)]
    assert equations == ["y = 2 * x + 0", "y = 2 * x + 0.5", "y = 2 * x - 0.5"]
