"""Classical, robust and unscaled covariance matrices."""

import math
from fractions import Fraction
from functools import partial

import pytest
from support import FIVE_CSV, PLANE, X, Y, assert_raises, contains_terms, load_cases

import purelinreg as plr

KINDS = "classical", "unscaled", "HC0", "HC1", "HC2", "HC3"
R_CASES = load_cases("r-inference.json")["inference"]
WEIGHTS = [1, 2, 0.5, 3, 0, 1, 4, 2]


def compute_slope_variance(x, y, w, kind):
    """Return the variance of a weighted line's slope, from the formulas for one feature."""
    rows = [tuple(map(Fraction, row)) for row in zip(x, y, w, strict=True) if row[2]]
    n, total = len(rows), sum(w for _, _, w in rows)
    x_bar, y_bar = (sum(row[j] * row[2] for row in rows) / total for j in (0, 1))
    rows = [(x - x_bar, y - y_bar, w) for x, y, w in rows]
    sxx = sum(w * x * x for x, _, w in rows)
    m = sum(w * x * y for x, y, w in rows) / sxx
    if kind in ("classical", "unscaled"):
        rss = sum(w * (y - m * x) ** 2 for x, y, w in rows)
        return (rss / (n - 2) if kind == "classical" else 1) / sxx
    k = {"HC2": 1, "HC3": 2}.get(kind, 0)
    meat = sum(
        (w * x * (y - m * x)) ** 2 / (1 - w / total - w * x * x / sxx) ** k for x, y, w in rows
    )
    return meat / sxx**2 * (Fraction(n, n - 2) if kind == "HC1" else 1)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("offset", [0, 1_700_000_000, 17 * 10**17, 10**200])
@pytest.mark.parametrize("weights", [None, WEIGHTS])
def test_the_variance_of_a_slope_is_accurate_at_any_offset(kind, offset, weights):
    x, y = [offset + value for value in PLANE[0]["b"]], PLANE[1]
    model = plr.fit(x, y, weights=weights)
    covariance = plr.compute_covariance(model, x, y, kind=kind, weights=weights)
    expected = float(compute_slope_variance(x, y, weights or [1] * 8, kind))
    table, test = (
        plr.summary(model, covariance=covariance),
        plr.run_wald_test(model, {"x": 1}, covariance=covariance),
    )
    assert table.terms[1].standard_error ** 2 == pytest.approx(expected, rel=1e-14)
    assert (test.t, test.p) == (table.terms[1].t, table.terms[1].p)
    assert (table.f, table.f_p) == pytest.approx((test.t**2, test.p), rel=1e-13)
    assert contains_terms(str(test), kind) and table.covariance == kind


@pytest.mark.parametrize("offset", [0, 17 * 10**17])
def test_a_robust_joint_test_of_a_polynomial_does_not_depend_on_the_offset(offset):
    def compute_f(x):
        model = plr.fit(x, PLANE[1], degree=3)
        return plr.summary(
            model, covariance=plr.compute_covariance(model, x, PLANE[1], kind="HC3")
        ).f

    assert compute_f(range(offset + 1, offset + 9)) == pytest.approx(compute_f(range(8)), rel=1e-13)


def test_known_errors_need_no_degrees_of_freedom():
    model = plr.fit([0, 2], [1, 5], weights=[4, 4])
    _, slope = plr.summary(model, covariance=plr.compute_covariance(model, kind="unscaled")).terms
    assert slope.standard_error == pytest.approx(math.sqrt(0.5) / 2)
    assert slope.high == pytest.approx(2 + 1.959963984540054 * slope.standard_error)


def test_a_leverage_of_1_is_explained():
    x = list("aabbc")
    model = plr.fit(x, Y)
    for kind, is_defined in ("HC1", True), ("HC3", False):
        table = plr.summary(model, covariance=plr.compute_covariance(model, x, Y, kind=kind))
        assert math.isfinite(table.terms[1].standard_error) == is_defined
        assert contains_terms(str(table), "leverage", "index 4")


def test_a_group_without_residuals_has_no_robust_test():
    x, y = list("aaabbb"), [0.5, 0.5, 0.5, 1, 2, 4]
    model = plr.fit(x, y)
    table = plr.summary(model, covariance=plr.compute_covariance(model, x, y, kind="HC0"))
    assert table.terms[0].standard_error == 0 and math.isnan(table.terms[0].p)


@pytest.mark.parametrize(
    ("call", "terms"),
    [
        (lambda m: plr.compute_covariance(m, kind="HC4"), ["kind", "'HC4'", "HC3"]),
        (lambda m: plr.compute_covariance(plr.solve(m.sums), kind="HC3"), ["x", "y"]),
        (lambda m: plr.compute_covariance(m, "HC3"), ["x", "'HC3'", "kind="]),
        (lambda m: plr.compute_covariance(m, X, Y[::-1], kind="HC3"), ["fitted"]),
        (lambda m: plr.summary(m, covariance="robust"), ["covariance", "'robust'", "HC3"]),
        (lambda m: plr.summary(m, covariance=plr.compute_covariance(plr.fit(Y, X))), ["model"]),
    ],
)
def test_invalid_arguments_raise(call, terms):
    with assert_raises(plr.RegressionError, *terms):
        call(plr.fit(X, Y))


def test_the_command_names_the_covariance(cli):
    inference = cli.get_json("fit", FIVE_CSV, "--covariance", "HC0")["inference"]
    assert inference["covariance"] == "HC0" and inference["aic"] == pytest.approx(
        17.95795, abs=1e-5
    )
    assert inference["terms"][1]["standard_error"] == pytest.approx(math.sqrt(0.044))
    assert "HC3" in cli.get_output("fit", FIVE_CSV, "--covariance", "hc3")
    assert contains_terms(
        cli.get_error("fit", FIVE_CSV, "--covariance", "x"), "--covariance", "HC3"
    )


@pytest.mark.parametrize("case", R_CASES, ids=lambda case: case["formula"])
def test_every_figure_equals_r(data, case):
    table = plr.read_csv(data / case["file"])
    weights = case["weights"] and table[case["weights"]]
    model = plr.fit(table, formula=case["formula"], weights=weights)

    def assert_fields(result, expected):
        assert {key: getattr(result, key) for key in expected} == pytest.approx(
            expected, rel=1e-9, abs=0
        )

    assert_fields(plr.summary(model), case["criteria"])
    for kind, expected in case["standard_errors"].items():
        covariance = plr.compute_covariance(model, table, kind=kind, weights=weights)
        errors = [math.sqrt(covariance[name][name]) for name in covariance]
        assert errors == pytest.approx(expected, rel=1e-9, abs=0)
        if tests := case["tests"].get(kind):
            run = partial(plr.run_wald_test, model, covariance=covariance)
            first, value = case["contrasts"][0], case["value"]
            assert_fields(run(first, value), tests["first_contrast"])
            assert_fields(run(first, value, alternative="greater"), {"p": tests["p_greater"]})
            assert_fields(run(case["contrasts"]), tests["joint"])


def test_a_leverage_just_below_1_is_not_called_1():
    x, y = [*X, 10**9], [*Y, 15]
    assert plr.compute_covariance(plr.fit(x, y), x, y, kind="HC3").notes == ()


def test_a_feature_named_intercept_cannot_index_the_covariance():
    with assert_raises(plr.DataError, "intercept"):
        plr.compute_covariance(plr.fit({"intercept": X}, Y))["intercept"]


def test_a_robust_covariance_of_0_has_no_rounding_error():
    """Group a has no residuals, and the means of b and c are independent."""
    x, y = list("aaabbbccc"), [0.5, 0.5, 0.5, 1, 2, 6, 3, 4, 5]
    covariance = plr.compute_covariance(plr.fit(x, y), x, y, kind="HC0")
    entries = [entry for row in covariance.values() for entry in row.values()]
    assert entries == pytest.approx([0, 0, 0, 0, 14 / 9, 0, 0, 0, 2 / 9], rel=1e-15, abs=0)


@pytest.mark.parametrize("kind", KINDS)
def test_the_name_of_a_kind_uses_the_rows_and_weights_of_the_model(kind):
    x, y = PLANE[0]["b"], PLANE[1]
    model = plr.fit(x, y, weights=WEIGHTS)
    variances = [
        plr.compute_covariance(model, kind=kind)["x"]["x"],
        plr.summary(model, covariance=kind).terms[1].standard_error ** 2,
        plr.run_wald_test(model, {"x": 1}, covariance=kind).standard_error ** 2,
    ]
    expected = float(compute_slope_variance(x, y, WEIGHTS, kind))
    assert variances == pytest.approx([expected] * 3, rel=1e-14)


def test_a_model_without_rows_suggests_a_call_that_takes_them():
    model = plr.solve(plr.Sums.of(X, Y))
    assert plr.summary(model, covariance="unscaled").covariance == "unscaled"
    with pytest.raises(plr.DataError) as exception_info:
        plr.summary(model, covariance="HC0")
    option = str(exception_info.value).rpartition("Pass ")[2].rstrip(".")
    table = eval(f"summary(model, {option})", {**vars(plr), "model": model, "x": X, "y": Y})
    assert table.terms[1].standard_error ** 2 == pytest.approx(0.044)
