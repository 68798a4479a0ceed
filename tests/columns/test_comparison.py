"""Comparisons work row by row, and give masks."""

import math
import operator
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_raises, parse_csv

import purelinreg as plr

OPERATIONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
TABLE = parse_csv(
    "g,x,y,day,f\nq,1,2,2024-01-31,TRUE\np,2,4,2024-02-01,FALSE\np,3,5,2024-02-02,TRUE\n"
)
decimals = st.builds(
    lambda a, b: Fraction(a, 10) + Fraction(b, 10**25), st.integers(-2, 2), st.integers(0, 1)
)


def test_a_mask_selects_rows_and_multiplies_as_zero_and_one():
    t = TABLE
    assert list(t["y"][t["g"] == "p"]) == [4, 5] and list(t["g"][t["x"] < 2]) == ["q"]
    assert list(t["x"] * (t["g"] == "p")) == [0, 2, 3]
    assert list(t[(t["g"] == "p") & ~(t["x"] > 2)].lines) == [3]
    assert list(t[(t["x"] == 1) | (t["y"] - t["x"] >= 2) & t["f"]].lines) == [2, 4]
    assert list([True, False, False] | (t["x"] > 2)) == [True, False, True]
    empty = t[t["x"] > 9]
    assert (len(empty), empty[empty["x"] > 0].columns) == (0, t.columns)


@pytest.mark.parametrize("operation", OPERATIONS)
@given(st.lists(st.tuples(decimals, decimals), min_size=3, max_size=3))
def test_exact_numbers_compare_exactly_and_floats_as_in_a_comprehension(operation, pairs):
    a, b = map(list, zip(*pairs, strict=True))
    table = TABLE.add_column("a", a).add_column("b", b)
    assert list(operation(table["a"], table["b"])) == list(map(operation, a, b))
    assert list(operation(table["a"], b)) == list(map(operation, a, b))
    assert list(operation(b[0], table["a"])) == [operation(b[0], value) for value in a]
    assert list(operation(table["a"], 0.1)) == [operation(value, 0.1) for value in table["a"]]


def test_a_decimal_equals_its_float_and_its_text():
    table = parse_csv("x\n0.1\n0.3\n").add_column("floats", [0.1, 0.1 + 0.2])
    for operand in 0.1, "0.1", Decimal("0.1"), table["floats"]:
        assert list(table["x"] == operand) == [True, False]
    assert all(table["x"] < math.inf)


@pytest.mark.parametrize("day", [date(2024, 2, 1), datetime(2024, 2, 1), "2024-02-01"])
def test_dates_compare_with_dates(day):
    assert list(TABLE["day"] >= day) == [False, True, True]


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_missing_value_compares_false_except_as_unequal(operation):
    t = parse_csv("x,g,day,z\n0,a,2024-01-01,0\n,,,0\n")
    for column, operand in (t["x"], 0), (t["g"], "a"), (t["day"], "2024-01-01"), (t["z"], t["x"]):
        assert list(operation(column, operand)) == [operation(0, 0), operation is operator.ne]


@pytest.mark.parametrize(
    ("call", "terms"),
    [
        (lambda t: t["x"] == "p", ["x", "number", "'p'"]),
        (lambda t: t["g"] == 1, ["g", "text", 1]),
        (lambda t: t["day"] > 2020, ["day", "date", 2020]),
        (lambda t: t["x"] > date(2024, 1, 1), ["x", "number"]),
        (lambda t: t["x"] == [1, 2], ["x", 3, 2]),
        (lambda t: t["x"] == t["x"][:2], ["x", 3, 2]),
        (lambda t: 1 < t["x"] < 3, ["&", "mask"]),
        (lambda t: t["f"] and t["x"] > 1, ["&", "mask"]),
        (lambda t: t["f"] & t["x"], ["Booleans"]),
        (lambda t: t["x"][False], ["index", "False"]),
        (lambda t: t["g"][True], ["index", "True"]),
        (lambda t: t["x"]["a"], ["index", "'a'"]),
        (lambda t: t["g"][3], ["index", 3]),
        (lambda t: t.take(range(10)), ["index", 3]),
        (lambda t: t["x"].take([-4]), ["index", -4]),
    ],
)
def test_a_comparison_or_index_with_no_meaning_raises(call, terms):
    with assert_raises(plr.DataError, *terms):
        call(TABLE)


def test_a_mask_is_a_boolean_column_wherever_one_is_taken():
    mask = TABLE["g"] == "p"
    assert plr.fit(TABLE["x"], mask).evaluate(TABLE["x"], mask).n == 3
    assert plr.fit({"p": mask}, TABLE["y"]).predict({"p": mask}) == [2, 4.5, 4.5]
    assert plr.fit(TABLE["x"], TABLE["y"], weights=mask).slope == 1
    assert plr.mean_absolute_error(mask, TABLE["f"], sample_weight=mask) == 0.5
    assert list(TABLE.add_column("p", mask)["p"]) == [False, True, True]


def test_booleans_compare_with_their_text():
    assert list(TABLE["f"] == "TRUE") == list(TABLE["f"] != "false") == [True, False, True]


def test_text_is_not_read_with_a_decimal_point_for_a_column_with_commas():
    column = parse_csv("x;y\n1.200,0;1\n2,5;2\n")["x"]
    assert list(column == 1200) == [True, False]
    with assert_raises(plr.DataError, "x", "'1.200'", "number"):
        list(column == "1.200")
