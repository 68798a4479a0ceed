"""Least squares, as theorems. Everything here is exact, so it is compared with ==."""

import math
import pickle
import re
from datetime import date, datetime, timedelta, timezone
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    PLANE,
    X,
    Y,
    assert_raises,
    compute_exact_residuals,
    contains_terms,
    get_estimates,
    parse_csv,
    points,
    small_fractions,
)

import purelinreg as plr
from purelinreg import strategies

datasets = st.integers(1, 4).flatmap(
    lambda feature_count: strategies.datasets(features=feature_count)
)


@given(
    st.integers(1, 4).flatmap(lambda feature_count: strategies.exact_planes(features=feature_count))
)
def test_a_known_plane_is_recovered(known):
    model = plr.fit(known.x, known.y)
    assert model.exact.intercept == known.intercept
    assert list(model.exact.coefficients.values()) == known.coefficients


@given(st.lists(small_fractions, min_size=2, max_size=7), small_fractions)
def test_a_known_polynomial_is_recovered(coefficients, start):
    x = [start + Fraction(i, 3) for i in range(9)]
    y = [sum(b * value**power for power, b in enumerate(coefficients)) for value in x]
    assert list(get_estimates(plr.fit(x, y, degree=len(coefficients) - 1))) == coefficients


@given(datasets, st.booleans(), st.data())
def test_weighted_residuals_are_orthogonal_to_every_term(data, intercept, draws):
    weights = [draws.draw(st.fractions(Fraction(1, 9), 9, max_denominator=9)) for _ in data.y]
    model = plr.fit(*data, intercept=intercept, weights=weights)
    residuals = compute_exact_residuals(model, *data)
    terms = [*zip(*data.x, strict=True), *([[1] * len(data.y)] if intercept else [])]
    for term in terms:
        assert (
            sum(w * Fraction(t) * e for w, t, e in zip(weights, term, residuals, strict=True)) == 0
        )
    assert model.residual_sum_of_squares == sum(
        w * e * e for w, e in zip(weights, residuals, strict=True)
    )


@given(datasets, st.data())
def test_no_perturbation_lowers_the_squared_error(data, draws):
    model = plr.fit(*data)
    perturbations = [draws.draw(small_fractions) / 1000 for _ in get_estimates(model)]
    residuals = compute_exact_residuals(model, *data)
    shifts = [
        perturbations[0] + sum(d * Fraction(v) for d, v in zip(perturbations[1:], row, strict=True))
        for row in data.x
    ]
    perturbed_residuals = [e - shift for e, shift in zip(residuals, shifts, strict=True)]
    assert sum(e * e for e in residuals) < sum(e * e for e in perturbed_residuals) or not any(
        perturbations
    )


@given(datasets, st.randoms())
def test_the_order_of_the_rows_does_not_matter(data, random):
    rows = list(zip(*data, strict=True))
    random.shuffle(rows)
    assert get_estimates(plr.fit(*zip(*rows, strict=True))) == get_estimates(plr.fit(*data))


@given(points(), st.data())
def test_an_integer_weight_is_that_many_copies_of_the_row(data, draws):
    copies = [draws.draw(st.integers(int(i < 2), 3)) for i in range(len(data[0]))]
    repeated = [
        [v for v, k in zip(column, copies, strict=True) for _ in range(k)] for column in data
    ]
    weighted, unweighted = plr.fit(*data, weights=copies), plr.fit(*repeated)
    assert (get_estimates(weighted), weighted.exact.r_squared) == (
        get_estimates(unweighted),
        unweighted.exact.r_squared,
    )
    assert weighted.residual_df == sum(map(bool, copies)) - 2


def test_the_five_points():
    model = plr.fit(X, Y)
    assert (model.slope, model.intercept, model.r_squared) == (1, 1.4, 25 / 33)
    assert (model.exact.intercept, model.exact.r_squared) == (Fraction(7, 5), Fraction(25, 33))
    assert (model.n, model.residual_df, model.residual_sum_of_squares) == (5, 3, Fraction(16, 5))
    assert "Fraction(7, 5)" in repr(model.exact)


@pytest.mark.parametrize("number_type", [int, float])
def test_timestamps(number_type):
    model = plr.fit([number_type(1_700_000_000 + i) for i in range(5)], Y)
    assert (model.slope, model.intercept, model.r_squared) == (1, -1699999997.6, 25 / 33)
    assert model.predict(1_700_000_005) == 7.4


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_extreme_scales(scale):
    model = plr.fit([scale, 2 * scale, 3 * scale], [1, 2, 4])
    assert (model.slope * scale, model.r_squared) == pytest.approx((1.5, 27 / 28), rel=1e-14)
    assert plr.summary(model).terms[1].standard_error * scale == pytest.approx(math.sqrt(1 / 12))


def test_features_on_very_different_scales():
    x = {"budget": [2e6, 9e6, 4e6, 15e6, 7e6, 12e6], "rate": [0.02, 0.05, 0.09, 0.03, 0.07, 0.04]}
    model = plr.fit(x, [5, 15, 14, 19, 15, 17])
    assert (model.intercept, *model.coefficients.values()) == pytest.approx(
        (1, 1e-6, 100), rel=1e-13
    )


def test_a_constant_target_has_no_r_squared():
    model = plr.fit([1, 2, 4], [0.1, 0.1, 0.1])
    assert (model.slope, model.intercept, model.exact.r_squared) == (0, 0.1, None)
    assert math.isnan(model.r_squared)


def test_without_an_intercept_r_squared_is_uncentered_but_r2_score_is_not():
    x, y = [1, 2, 3, 4], [10, 11, 10, 12]
    model = plr.fit(x, y, intercept=False)
    assert (model.exact.slope, model.intercept) == (Fraction(11, 3), 0)
    assert model.r_squared == pytest.approx(0.8674, abs=5e-5)
    assert model.evaluate(x, y).r_squared == -707 / 33
    assert re.search("uncent(red|ered)", model._repr_html_())


def test_one_point_determines_a_line_through_the_origin():
    assert plr.fit([2], [3], intercept=False).slope == 1.5


def test_a_result_too_large_for_a_float_is_still_exact():
    model = plr.fit([0, Fraction(1, 10**200)], [0, 10**200])
    assert model.exact.slope == 10**400
    with assert_raises(plr.LimitError, "slope", "float"):
        _ = model.slope
    with assert_raises(plr.LimitError, "prediction", "float"):
        model.predict(1)


def test_several_terms_have_no_single_slope():
    for model in plr.fit(*PLANE), plr.fit(*PLANE, intercept=False), plr.fit(X, Y, degree=2):
        with assert_raises(plr.RegressionError, "model.coefficients"):
            _ = model.slope


def test_a_model_is_small_frozen_and_picklable():
    model = plr.fit(range(10_000), [value % 7 for value in range(10_000)])
    pickled = pickle.dumps(model)
    assert len(pickled) < 1000
    assert pickle.loads(pickled) == model
    assert len({model, pickle.loads(pickled)}) == 1
    assert model != plr.fit(X, Y) != plr.fit(X, Y, intercept=False)
    with pytest.raises(AttributeError):
        model.slope = 0


def test_every_shape_of_x_gives_the_same_fit():
    columns, y = PLANE
    rows = list(zip(*columns.values(), strict=True))
    table = parse_csv("a,b\n" + "".join(f"{a},{b}\n" for a, b in rows))
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    shapes = [rows, iter(rows), [iter(row) for row in rows], records, table]
    assert {get_estimates(plr.fit(x, y)) for x in shapes} == {get_estimates(plr.fit(columns, y))}
    assert list(plr.fit(rows, y).coefficients) == ["x1", "x2"]
    assert str(plr.fit([[v] for v in X], {"height": [[v] for v in Y]})) == "height = 1 * x + 1.4"


def test_text_becomes_indicators_measured_from_the_first_level():
    region, y = ["north", "north", "south", "south"], [1, 3, 6, 8]
    model = plr.fit({"region": region}, y)
    assert (model.intercept, model.coefficients) == (2, {"region[south]": 5})
    assert plr.fit(region, y, intercept=False).coefficients == {"x[north]": 2, "x[south]": 7}
    assert list(plr.fit(["Zoo", "ant"] * 2, y).coefficients) == ["x[Zoo]"]


@given(st.lists(st.integers(-9, 9), min_size=12, max_size=12), st.booleans())
def test_text_features_equal_indicators_built_manually(y, intercept):
    first, second, z = list("abc") * 4, list("uuvv") * 3, [i * i / 4 for i in range(12)]
    weights = [1, 2, 3, 0.5] * 3
    levels = [(first, level) for level in "abc"[intercept:]]
    indicator_columns = [
        *([int(v == level) for v in c] for c, level in levels),
        z,
        [v == "v" for v in second],
    ]
    options = {"intercept": intercept, "weights": weights}
    model = plr.fit({"first": first, "z": z, "second": second}, y, **options)
    assert get_estimates(model) == get_estimates(
        plr.fit(list(zip(*indicator_columns, strict=True)), y, **options)
    )


def test_dates_are_days_since_1970():
    days = [date(2024, 2, 28), date(2024, 3, 1), date(2024, 3, 5)]
    model = plr.fit({"day": days}, [10, 14, 22])
    assert (model.slope, model.intercept) == (2, 10 - 2 * 19781)
    assert model.predict(date(2024, 3, 2)) == model.predict("2024-03-02") == 16
    assert model.predict(datetime(2024, 3, 2, 14, tzinfo=timezone(timedelta(hours=2)))) == 17
    assert contains_terms(str(model), "day", "1970-01-01")
    assert get_estimates(plr.fit([str(day) for day in days], [10, 14, 22])) == get_estimates(model)


def test_numbers_given_as_strings_are_exact_decimals():
    assert get_estimates(plr.fit(["0.1", "0.2", "0.3"], ["0.3", "0.6", "0.9"])) == (0, 3)
