"""Sums add and subtract, so chunks and folds need no second algorithm."""

import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    PLANE,
    X,
    Y,
    assert_raises,
    contains_terms,
    get_estimates,
    small_fractions,
)

import purelinreg as plr

values = small_fractions | st.floats(-1e6, 1e6)
rows = st.lists(st.tuples(values, st.sampled_from("abc"), values, st.sampled_from([0, 1, 0.5, 3])))


def build_sums(rows, degree=2):
    x, group, y, weights = ([row[i] for row in rows] for i in range(4))
    return plr.Sums.of({"x": x, "group": group}, y, degree=degree, weights=weights)


@given(rows, rows)
def test_the_sums_of_chunks_are_the_sums_of_the_whole(first, second):
    whole = build_sums(first + second)
    assert build_sums(first) + build_sums(second) == whole
    assert whole - build_sums(second) == build_sums(first)
    assert hash(build_sums(second) + build_sums(first)) == hash(whole)


@pytest.mark.parametrize("index", range(9))
def test_chunks_give_the_same_model_even_when_one_lacks_a_level(index):
    data = list(
        zip([0.5, 2, 3, 1.25, 5, 9, -7, 8], "ccbbaaba", PLANE[1], [1, 2, 0.5, 1] * 2, strict=True)
    )
    whole = plr.solve(build_sums(data))
    joined = plr.solve(sum([build_sums(data[:index]), build_sums(data[index:])]))
    assert (joined, get_estimates(joined), str(joined)) == (whole, get_estimates(whole), str(whole))
    assert plr.summary(joined) == plr.summary(whole)
    assert [(f.low, f.high, f.rounding_error) for f in joined.sums.features] == [
        (f.low, f.high, f.rounding_error) for f in whole.sums.features
    ]


def test_a_level_whose_rows_are_all_removed_is_forgotten():
    rest = plr.Sums.of(list("aabbcc"), [9, 9, 1, 3, 6, 8]) - plr.Sums.of(list("aa"), [9, 9])
    assert plr.solve(rest).coefficients == {"x[c]": 5}


def test_features_are_matched_by_name_and_weights_are_remembered():
    (columns, y), swapped = PLANE, dict(reversed(PLANE[0].items()))
    doubled = plr.Sums.of(columns, y) + plr.Sums.of(swapped, y, weights=[1] * 8)
    assert get_estimates(plr.solve(doubled)) == get_estimates(plr.fit(columns, y))
    assert doubled.is_weighted
    assert repr(doubled) == "<Sums of 16 rows: y against a and b>"


def test_different_rows_have_different_sums():
    sums = plr.Sums.of(X, Y)
    assert sums != plr.Sums.of(X, Y[::-1])
    assert sums != plr.Sums.of([*X, 0], [*Y, 0], weights=[1] * 5 + [0])
    assert sums != "sums"


@pytest.mark.parametrize(
    "other", [plr.Sums.of({"z": X}, Y), plr.Sums.of(X, Y, degree=2), plr.Sums.of(list("aabba"), Y)]
)
def test_sums_of_different_models_do_not_mix(other):
    with pytest.raises(plr.DataError, match=r"^Sums of y ~ x, with x \(number\), cannot be"):
        plr.Sums.of(X, Y) + other


def test_only_sums_can_be_added():
    for misuse in (lambda sums: sums + 1), (lambda sums: 1 + sums), (lambda sums: sums - 1):
        with pytest.raises(TypeError):
            misuse(plr.Sums.of(X, Y))


def test_rows_that_were_never_added_cannot_be_removed():
    with pytest.raises(plr.DataError, match="Cannot remove 5 rows from 0"):
        plr.Sums.of([], []) - plr.Sums.of(X, Y)
    for x, y in ([100], [1]), ([3], [100]):
        with pytest.raises(plr.DataError, match="negative sum of squares"):
            plr.solve(plr.Sums.of(X, Y) - plr.Sums.of(x, y))


def test_the_range_of_joined_chunks_is_exact():
    low, high = Fraction(-1, 3), Fraction(1, 7)
    [feature] = (plr.Sums.of([low], [0]) + plr.Sums.of([high], [0])).features
    assert (feature.low, feature.high) == (low, high)


def test_long_lists_are_summed_whole_and_an_error_names_its_index():
    x, y = [i / 7 for i in range(40_000)], [i % 11 / 3 for i in range(40_000)]
    assert plr.Sums.of(x, y, degree=2) == plr.Sums.of(tuple(x), tuple(y), degree=2)
    with pytest.raises(plr.DataError, match="y at index 39999 "):
        plr.Sums.of(x, [*y[1:], None])


def test_levels_cannot_accumulate_beyond_the_limit_chunk_by_chunk():
    first, second = (plr.Sums.of([f"{tag}{i}" for i in range(200)], range(200)) for tag in "ab")
    with pytest.raises(plr.NoUniqueAnswerError, match="400 distinct values"):
        first + second


def test_a_bound_that_subtracted_rows_reached_is_unknown(tmp_path):
    x, last = [1, 2, 3, 4, 100], plr.Sums.of([100], [7])
    plr.solve(plr.Sums.of(x, Y) - last).save(tmp_path / "model.json")
    model = plr.load(tmp_path / "model.json")
    predictions = plr.intervals(model, [0, 1, 90, 101])
    assert [each.is_extrapolation for each in predictions] == [True, False, None, True]
    assert contains_terms(predictions[2].notes[0], "x", "unknown")
    assert json.loads((tmp_path / "model.json").read_text())["ranges"] == {"x": [1, None]}
    assert plr.intervals(plr.solve(model.sums + last), 90).is_extrapolation is False


def test_subtracting_interior_rows_keeps_the_range():
    model = plr.solve(plr.Sums.of([1, 2, 3, 4, 100], Y) - plr.Sums.of([3], [5]))
    assert plr.intervals(model, 90).is_extrapolation is False


def test_a_term_is_looked_up_by_its_name():
    sums = plr.Sums.of([1, 2, 3], [2, 4, 7])
    assert (sums.total("x", "y"), sums.total("y"), sums.total("intercept")) == (31, 13, 3)
    assert (sums.variation("x"), sums.variation("x", about_mean=False)) == (2, 14)
    assert sums.table(["x", sums.terms[-1]])[0, 1] == 31
    grouped = plr.Sums.of({"g": list("aab"), "y": [1, 2, 4]}, formula="I(2 * y) ~ g")
    assert grouped.total("g[b]") == 1


@pytest.mark.parametrize("term", ["z", "x^2", 1, None, plr.Sums.of({"z": X}, Y).terms[1]])
def test_an_unknown_term_raises(term):
    sums = plr.Sums.of(X, Y)
    for look_up in sums.total, sums.variation, lambda t: sums.table([t]):
        with assert_raises(plr.DataError, "term", "'x'", "'y'"):
            look_up(term)
