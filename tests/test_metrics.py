"""The four metrics, each computed exactly and rounded once."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import X, Y, assert_raises, contains_terms, finite_floats, parse_csv, points

import purelinreg as plr
from purelinreg import metrics
from purelinreg.columns import exact

METRICS = [
    plr.mean_absolute_error,
    plr.mean_squared_error,
    plr.root_mean_squared_error,
    plr.r2_score,
]


each_implementation = pytest.mark.parametrize("module", [metrics, plr], ids=["lesson", "public"])


@each_implementation
@given(points(st.floats(-1e100, 1e100)))
def test_each_score_is_its_definition_rounded_once(module, data):
    y, n = [Fraction(value) for value in data[0]], len(data[0])
    e = [a - Fraction(b) for a, b in zip(y, data[1], strict=True)]
    assert float(module.mean_absolute_error(*data)) == float(sum(map(abs, e)) / n)
    assert float(module.mean_squared_error(*data)) == float(sum(v * v for v in e) / n)
    assert plr.mean_absolute_error(*data) <= plr.root_mean_squared_error(*data)


@each_implementation
@given(points())
def test_r_squared_compares_the_predictions_with_the_mean(module, data):
    y, y_hat = data
    y_bar = sum(y) / len(y)
    rss = sum((a - b) ** 2 for a, b in zip(y, y_hat, strict=True))
    assert float(module.r2_score(y, y_hat)) == float(1 - rss / sum((a - y_bar) ** 2 for a in y))
    assert (module.r2_score(y, y), module.r2_score(y, [y_bar] * len(y))) == (1, 0)
    assert module.root_mean_squared_error(y, y_hat) == pytest.approx(math.sqrt(rss / len(y)))


@each_implementation
@pytest.mark.parametrize("name", [metric.__name__ for metric in METRICS])
@given(points(), st.data())
def test_an_integer_weight_repeats_its_point_and_only_ratios_matter(module, name, data, draws):
    metric, counts = getattr(module, name), [draws.draw(st.integers(1, 3)) for _ in data[0]]
    y, y_hat = ([v for v, k in zip(c, counts, strict=True) for _ in range(k)] for c in data)
    assert metric(*data, sample_weight=[k / 4 for k in counts]) == metric(y, y_hat)


@given(points())
def test_evaluate_agrees_with_the_four_functions(data):
    y, x = data
    m, c = plr.sum_formula(X, Y)
    scores = plr.fit(X, Y).evaluate(x, y)
    expected = [metric(y, [m * value + c for value in x]) for metric in METRICS]
    assert [scores.mae, scores.mse, scores.rmse, scores.r_squared] == expected


def test_evaluate_counts_every_row_of_a_long_column():
    scores = plr.fit([0, 1], [0, 0]).evaluate(range(10_001), range(10_001))
    assert (scores.n, scores.mae, scores.mse) == (
        10_001,
        5000,
        sum(v * v for v in range(10_001)) / 10_001,
    )


def test_the_five_points():
    scores = plr.fit(X, Y).evaluate(X, Y)
    assert (scores.mae, scores.mse, scores.rmse, scores.r_squared) == (0.72, 0.64, 0.8, 25 / 33)
    assert contains_terms(str(scores), "MAE", 0.72, "RMSE", 0.8, "R²", 0.7576)
    assert str(scores) in repr(scores) and str(scores) in scores._repr_html_()


def test_a_negative_or_undefined_r_squared_is_explained():
    model = plr.fit([0, 1], [12, 13])
    for y, r_squared, term in ([10, 11], -15, "negative"), ([10, 10], "undefined", "undefined"):
        scores = model.evaluate([0, 1], y)
        [note] = scores.notes
        assert contains_terms(str(scores).splitlines()[0], "R²", r_squared)
        assert contains_terms(note, "R²", term) and note in str(scores)
    assert plr.fit([0, 1], [1, 1]).evaluate([0, 1], [0, 2]).notes == []  # R² is exactly 0


def test_the_rmse_is_finite_where_the_mse_overflows():
    assert plr.root_mean_squared_error([1e200, -1e200], [0, 0]) == 1e200
    with assert_raises(plr.LimitError, "MSE", "float"):
        plr.mean_squared_error([1e200, -1e200], [0, 0])


@pytest.mark.parametrize("metric", METRICS)
def test_invalid_input_raises(metric):
    for y_true, y_pred, terms in [
        ([], [], ["y_true", "y_pred", "empty"]),
        ([1, 2], [1], ["y_true", 2, "y_pred", 1]),
        ([1, 2], [1, math.nan], ["y_pred", "index 1"]),
        (parse_csv("y,z\n1,0\n,0\n")["y"], [1, 2], ["y", "line 3", "missing"]),
    ]:
        with assert_raises(plr.DataError, *terms):
            metric(y_true, y_pred)


def test_evaluating_no_rows_raises():
    with assert_raises(plr.DataError, "empty"):
        plr.fit(X, Y).evaluate([], [])


@given(st.lists(finite_floats, min_size=1, max_size=4))
def test_the_rmse_is_the_float_nearest_to_the_exact_square_root(e):
    mse = sum(Fraction(value) ** 2 for value in e) / len(e)
    rmse = plr.root_mean_squared_error(e, [0] * len(e))
    lower_midpoint = (Fraction(rmse) + Fraction(math.nextafter(rmse, 0))) / 2
    upper_midpoint = Fraction(rmse) + Fraction(math.ulp(rmse)) / 2
    assert lower_midpoint**2 <= mse <= upper_midpoint**2


@pytest.mark.parametrize("exponent", [-600, 0, 600])
def test_a_square_root_near_the_midpoint_of_two_floats_is_correctly_rounded(exponent):
    midpoint, scale = 1 + Fraction(1, 2**53), Fraction(2) ** exponent
    for offset, expected in (1, math.nextafter(1, 2)), (-1, 1):
        e = [midpoint * scale, (midpoint + Fraction(offset, 10**60)) * scale]
        assert plr.root_mean_squared_error(e, [0, 0]) == expected * scale


def test_a_rational_root_is_exact():
    assert exact.compute_square_root(Fraction(16, 25)) == Fraction(4, 5)


def test_large_errors_are_printed_to_two_decimal_places():
    assert str(plr.fit(X, X).evaluate([0], [12345.6789])).count("12345.68") == 2  # MAE and RMSE


@pytest.mark.parametrize("metric", METRICS)
def test_several_targets_score_the_mean_of_their_scores(metric):
    y_true, y_pred, w = [[1, 2], [2, 4], [3, 6]], [[1, 2], [2, 7], [4, 6]], [1, 2, 3]
    each = (
        metric([1, 2, 3], [1, 2, 4], sample_weight=w),
        metric([2, 4, 6], [2, 7, 6], sample_weight=w),
    )
    assert metric(y_true, y_pred, sample_weight=iter(w)) == pytest.approx(sum(each) / 2, rel=1e-15)
    assert plr.r2_score(y_true, [[1, 2], [2, 4], [4, 6]]) == 0.75
    with assert_raises(plr.DataError, "columns", 2, 1):
        metric(y_true, [1, 2, 3])
    with assert_raises(plr.DataError, "columns", "order"):
        metric({"a": X, "b": Y}, {"b": Y, "a": X})


@each_implementation
def test_r_squared_is_undefined_only_if_y_is_constant(module):
    assert module.r2_score([0, 0, 1, 1], [0, 0, 1, 2]) == 0
    assert math.isnan(module.r2_score([1, 1], [0, 2]))
