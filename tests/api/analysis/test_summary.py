"""The coefficient table."""

import math
import pickle
from decimal import Context, localcontext
from fractions import Fraction
from functools import partial
from statistics import NormalDist

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    PLANE,
    X,
    Y,
    assert_raises,
    contains_terms,
    parse_csv,
)

import purelinreg as plr
from purelinreg import strategies

build_approx = partial(pytest.approx, rel=1e-10, abs=0)


def test_the_five_points():
    table = plr.summary(plr.fit(X, Y))
    assert [term.name for term in table.terms] == ["intercept", "x"]
    assert (table.residual_standard_error, table.terms[1].standard_error) == pytest.approx(
        (1.0327955590, 0.3265986324), rel=1e-9, abs=0
    )
    assert (table.f, table.adjusted_r_squared, table.residual_df) == (9.375, 67 / 99, 3)
    assert table.f_p == build_approx(table.terms[1].p)
    assert any(contains_terms(line, 1.0328, 3) for line in repr(table).splitlines())
    assert "<td>0.326599</td>" in table._repr_html_()


def test_adjusted_r_squared_does_not_count_rows_of_weight_zero():
    model = plr.fit([*X, 9, 12], [*Y, 50, -3], weights=[1] * 5 + [0] * 2)
    rss, tss, row_count = Fraction(16, 5), Fraction(66, 5), 5  # those of the five points
    expected = 1 - (rss / (row_count - 2)) / (tss / (row_count - 1))
    assert plr.summary(model).adjusted_r_squared == float(expected)


def test_without_an_intercept_adjusted_r_squared_divides_the_total_by_n():
    """No mean is estimated, so the total sum of squares Σy² has n degrees of freedom."""
    sum_xx, sum_xy, sum_yy, row_count = 55, 76, 110, 5
    rss = sum_yy - Fraction(sum_xy**2, sum_xx)
    expected = 1 - (rss / (row_count - 1)) / Fraction(sum_yy, row_count)
    assert plr.summary(plr.fit(X, Y, intercept=False)).adjusted_r_squared == float(expected)


def test_a_tiny_p_is_never_printed_as_zero():
    x = range(1, 11)
    table = plr.summary(plr.fit(x, [10 * v + (0.1 if v % 2 else -0.1) for v in x]))
    assert table.terms[1].p == pytest.approx(5.24414080e-21, rel=1e-8, abs=0)
    assert "5.24e-21" in str(table)
    assert "< 1e-300" in str(plr.summary(plr.fit([0, 1, 2, 3], [1e-300, 1, 2, 3])))


@pytest.mark.parametrize(
    ("x", "y", "terms"),
    [
        ([1, 3], [2, 8], ["degrees of freedom"]),
        ([1, 2, 3], [2, 4, 6], ["perfect"]),
        ([1, 2, 3], [5, 5, 5], ["R²", "y"]),
    ],
)
def test_an_undefined_statistic_is_nan_and_has_a_reason(x, y, terms):
    table = plr.summary(plr.fit(x, y))
    assert all(map(math.isnan, [table.terms[1].t, table.terms[1].p, table.f, table.f_p]))
    assert any(contains_terms(note, "undefined", *terms) for note in table.notes)
    assert "undefined" in str(table)


def test_a_fit_that_is_perfect_within_rounding_error_has_a_note():
    x = [0.1 * i for i in range(1, 13)]
    assert "rounding" in str(plr.summary(plr.fit(x, [3 * v + 0.7 for v in x])))


@given(strategies.datasets(features=2), st.integers(-(10**15), 10**15))
def test_an_offset_in_x_changes_no_slopes_error_and_no_interval(data, offset):
    integer_rows = [[round(100 * value) for value in row] for row in data.x]
    shifted = [[a + offset, b] for a, b in integer_rows]
    before, after = plr.fit(integer_rows, data.y), plr.fit(shifted, data.y)
    assert repr(plr.summary(before).terms[1:]) == repr(plr.summary(after).terms[1:])
    assert plr.intervals(before, integer_rows) == plr.intervals(after, shifted)


@pytest.mark.parametrize("level", [0, 1, 95, math.nan, "0.9"])
def test_level_must_be_between_0_and_1(level):
    with assert_raises(plr.RegressionError, "level", repr(level), 0, 1):
        plr.summary(plr.fit(X, Y), level=level)


def test_the_users_decimal_settings_change_nothing():
    expected = str(plr.summary(plr.fit(*PLANE), level=0.8))
    with localcontext(Context(prec=2)):
        assert str(plr.summary(plr.fit(*PLANE), level=0.8)) == expected
        assert list(parse_csv("x,y\n1.2345e3,0\n")["x"]) == [1234.5]


def test_the_log_likelihood_is_the_sum_of_normal_log_densities(tmp_path):
    x, y, weights = PLANE[0]["b"], PLANE[1], [1, 2, 0.5, 3, 0, 1, 4, 2]
    parts = [plr.Sums.of(x[s], y[s], weights=weights[s]) for s in (slice(3), slice(3, 8))]
    plr.solve(parts[0] + parts[1] + parts[0] - parts[0]).save(tmp_path / "model.json")
    model = plr.load(tmp_path / "model.json")
    variance = float(model.residual_sum_of_squares) / 7
    rows = zip(model.residuals(x, y), weights, strict=True)
    expected = sum(math.log(NormalDist(0, math.sqrt(variance / w)).pdf(e)) for e, w in rows if w)
    table = plr.summary(model)
    assert (table.log_likelihood, table.aic, table.bic) == pytest.approx(
        (expected, 6 - 2 * expected, 3 * math.log(7) - 2 * expected), rel=1e-13
    )


def test_the_log_likelihood_is_defined_for_weights_beyond_the_range_of_a_float():
    tables = [
        plr.summary(plr.fit(X, [y * k for y in Y], weights=[w / k**2 for w in X]))
        for k in (Fraction(1), Fraction(10**200))
    ]
    assert tables[1].log_likelihood == pytest.approx(tables[0].log_likelihood - 5 * math.log(1e200))


@pytest.mark.parametrize("level", [0.5, 0.8, 0.99])
def test_the_level_sets_the_width_of_each_interval(level):
    """The first four points have y = 2 + 0.7x, s² = 2.3/2 and Sxx = 5."""
    critical_value = level * math.sqrt(2 / (1 - level**2))  # the closed form for t(2)
    table = plr.summary(plr.fit(X[:4], Y[:4]), level=level)
    variances = 1.15 * (1 / 4 + 2.5**2 / 5), 1.15 / 5
    for term, estimate, variance in zip(table.terms, (2, 0.7), variances, strict=True):
        margin = critical_value * math.sqrt(variance)
        assert (term.low, term.high) == build_approx((estimate - margin, estimate + margin))
    header, _, slope_row = map(str.split, str(table).splitlines()[:3])
    assert header[-4:] == [f"{level:.0%}", "low", f"{level:.0%}", "high"]
    assert slope_row == [
        "x", "0.7", "0.479583", "1.46", "0.282", f"{0.7 - margin:.6g}", f"{0.7 + margin:.6g}"
    ]  # fmt: skip


def test_the_printed_summary_has_each_statistic_after_its_name():
    text = " ".join(str(plr.summary(plr.fit(X, Y))).split())
    assert "R² 0.7576, adjusted 0.6768. F = 9.375 on 1 and 3 degrees of freedom, p = 0.0549" in text
    assert "Log-likelihood -5.97897, AIC 17.9579, BIC 16.7863" in text


@pytest.mark.parametrize("formula", ["y ~ 0 + g", "y ~ 0 + u + v"])
def test_without_an_intercept_the_robust_f_tests_every_coefficient(formula):
    """The coefficients are the independent means 2 and 7, each with the HC0 variance Σe² / 3²."""
    table = {"g": list("aaabbb"), "u": [1, 1, 1, 0, 0, 0], "v": [0, 0, 0, 1, 1, 1]}
    table["y"] = [1, 2, 3, 4, 7, 10]
    model = plr.fit(table, formula=formula)
    result = plr.summary(model, covariance=plr.compute_covariance(model, table, kind="HC0"))
    f = (2**2 / (2 / 9) + 7**2 / (18 / 9)) / 2
    assert (result.f, result.f_p) == build_approx((f, (1 + f / 2) ** -2))  # the tail of F(2, 4)


def test_with_known_errors_the_overall_test_prints_as_chi_squared():
    """Each σ is 1, so χ² is the explained sum of squares: 2·(1 − 2)² + 2·(3 − 2)² = 4."""
    model = plr.fit(list("aabbcc"), [0, 2, 1, 3, 2, 4])
    table = plr.summary(model, covariance=plr.compute_covariance(model, kind="unscaled"))
    assert (table.f, table.f_p) == build_approx((2, math.exp(-4 / 2)))  # the tail of χ²(2)
    assert "χ² = 4 on 2 degrees of freedom, p = 0.135" in " ".join(str(table).split())
    assert str(table).split()[:6] == ["term", "estimate", "std.", "error", "(unscaled)", "z"]


def test_the_terms_are_a_tuple_that_also_takes_a_name():
    terms = plr.summary(plr.fit({"a": [1, 2, 3, 4], "B": [1, 0, 2, 5]}, [13, 5, 27, 59])).terms
    assert [terms[name].estimate for name in ("intercept", "a", "B", "b")] == [1, 2, 10, 10]
    intercept, a, b = terms
    assert isinstance(terms, tuple) and terms == (intercept, a, b) and terms[1:] == (a, terms[-1])
    assert "a" in terms and a in terms and "c" not in terms
    assert pickle.loads(pickle.dumps(terms))["a"] == a


@pytest.mark.parametrize(
    ("key", "exception_type", "terms"),
    [
        ("z", plr.DataError, ["'z'", "'intercept'", "'x'"]),
        (True, plr.RegressionError, ["terms", "True"]),
        (1.0, plr.RegressionError, ["terms", 1.0]),
        (2, IndexError, []),
    ],
)
def test_a_term_that_does_not_exist_raises(key, exception_type, terms):
    with assert_raises(exception_type, *terms):
        plr.summary(plr.fit(X, Y)).terms[key]


def test_a_feature_named_intercept_has_only_an_index():
    terms = plr.summary(plr.fit({"intercept": X}, Y)).terms
    with assert_raises(plr.DataError, "'intercept'"):
        terms["intercept"]
    assert terms[1].estimate == 1
