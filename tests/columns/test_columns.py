"""A column reads as floats, and calculates as Fractions would."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import finite_floats, parse_csv, points, small_fractions

import purelinreg as plr
from purelinreg.columns.coercion import to_rational_column


@given(
    st.lists(finite_floats)
    | st.lists(st.floats(1e-3, 1e3))
    | st.lists(st.integers() | finite_floats)
)
def test_a_column_holds_its_values_exactly(values):
    assert to_rational_column(values, "x").to_fractions() == [Fraction(value) for value in values]


@given(points(), small_fractions)
def test_arithmetic_works_row_by_row(data, k):
    u, v = (to_rational_column(values, "x") for values in data)
    result = abs(k + (u + v) * u - 2 * v * k) ** 2 - (1 - u)
    assert result.to_fractions() == [
        abs(k + (a + b) * a - 2 * b * k) ** 2 - (1 - a) for a, b in zip(*data, strict=True)
    ]
    assert result.get_range() == (min(result.to_fractions()), max(result.to_fractions()))


def test_a_column_from_a_file_reads_as_floats_with_nan_for_missing_values():
    column = parse_csv("x,y\n1.5,0\n?,0\n2.25,0\n")["x"]
    assert (column.name, len(column), column[0], column[-1]) == ("x", 3, 1.5, 2.25)
    assert math.isnan(column[1]) and math.isnan(list(column[::-1])[1])
    assert list(column[::2]) == [1.5, 2.25]
    assert repr(to_rational_column(range(11), "x")).endswith("9.0, ...]")
    with pytest.raises(IndexError):
        column[3]


def test_arithmetic_never_takes_a_missing_value_for_zero_or_pairs_unequal_columns():
    table = parse_csv("x,y\n1.5,0\n?,0\n2.25,0\n")
    with pytest.raises(plr.DataError, match="x on line 3 is missing"):
        table["x"].compute_mean()
    for combine in (lambda a, b: a + b), (lambda a, b: a * b):
        with pytest.raises(plr.DataError, match="lengths; got 3 and 2"):
            combine(table["y"], table["y"][1:])
    for power in 0.5, -1:
        with pytest.raises(TypeError):
            table["y"] ** power


def test_a_quotient_of_columns_is_rounded_once_and_a_zero_divisor_names_its_line():
    table = parse_csv("a,b,c\n0.1,0.3,1\n0.7,0.9,0\n")
    assert list(table["a"] / table["b"]) == [1 / 3, 7 / 9]
    assert list(-1 / table["b"]) == list(-(1 / table["b"])) == [-10 / 3, -10 / 9]
    assert (table["a"] / 3).to_fractions() == [Fraction(1, 30), Fraction(7, 30)]
    with pytest.raises(plr.DataError, match="c on line 3 is 0"):
        table["a"] / table["c"]


def test_a_computed_column_keeps_the_rounding_error_of_its_operands():
    table = parse_csv("a,b,y\n1,3,2\n2,7,4\n3,11,5\n4,13,4\n5,17,7\n")
    features = {"u": table["a"] / table["b"] * 2, "v": (3 * table["a"]) / table["b"] * 2}
    with pytest.raises(plr.NoUniqueAnswerError, match="collinear"):
        plr.fit(features, table["y"])


def test_a_mask_selects_rows_of_a_computed_column():
    doubled = parse_csv("x\n1\n2\n3\n")["x"] * 2
    assert list(doubled.take([True, False, True])) == list(doubled[[True, False, True]]) == [2, 6]
    with pytest.raises(plr.DataError, match="2 for 3"):
        doubled.take([True, False])


def test_a_numpy_scalar_does_not_overflow():
    numpy = pytest.importorskip("numpy")
    column, large = parse_csv("x,y\n0.1,1\n3000000000,2\n")["x"], numpy.int64(10**15)
    assert (column * large / large + large - large).to_fractions() == column.to_fractions()
    assert plr.fit([Fraction(large), Fraction(0)], [10**15, 0]).slope == 1


@pytest.mark.parametrize("operand", [0, math.nan, math.inf, [1, 2], "2"])
def test_an_invalid_divisor_raises(operand):
    with pytest.raises(plr.DataError):
        parse_csv("x,y\n1,1\n3,2\n")["x"] / operand
