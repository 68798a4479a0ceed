"""Each check detects a simulated violation of its assumption, or reports why it cannot."""

import math
import re
from fractions import Fraction
from itertools import pairwise, product
from random import Random

import pytest
from hypothesis import given
from support import FIVE_CSV, PLANE, ROOT, X, Y, assert_raises, contains_terms, parse_csv

import purelinreg as plr
from purelinreg import strategies


def fit_and_diagnose(x, y, weights=None, **options):
    return plr.diagnose(plr.fit(x, y, weights=weights, **options))


def generate_noise(n, seed=2):
    rng = Random(seed)
    return [rng.gauss(0, 1) for _ in range(n)]


U, E = generate_noise(200, seed=1), generate_noise(200)


@pytest.mark.parametrize(
    ("x", "y", "concern"),
    [
        (U, [u * u + e for u, e in zip(U, E, strict=True)], "Linearity"),
        (
            {"u": U, "v": [u + e / 10 for u, e in zip(U, generate_noise(200, 3), strict=True)]},
            E,
            "Multicollinearity",
        ),
        (U, [u + e * (3 + u) for u, e in zip(U, E, strict=True)], "Constant variance"),
        (U, [math.exp(e) for e in E], "Normal residuals"),
        (U, sorted(E), "Independence"),
        (U, [abs(e) * (-1) ** i for i, e in enumerate(E)], "Independence"),
        (U, [*E[:-1], 8], "Influence"),
    ],
)
def test_a_simulated_violation_is_detected(x, y, concern):
    diagnosis = fit_and_diagnose(x, y)
    [finding] = [finding for finding in diagnosis.findings if finding.assumption == concern]
    assert finding.verdict == "worth a look" and finding.advice
    assert " ".join(finding.advice.split()[:4]) in " ".join(repr(diagnosis).split())


def test_data_that_meet_the_assumptions_raise_no_concern_and_prove_nothing():
    diagnosis = fit_and_diagnose(U, [u + e for u, e in zip(U, E, strict=True)])
    assert {finding.verdict for finding in diagnosis.findings} == {"no sign of trouble"}
    assert contains_terms(diagnosis._repr_html_(), "prove")


def test_checks_on_few_rows_are_inconclusive():
    diagnosis = fit_and_diagnose(X, Y)
    assert [finding.verdict for finding in diagnosis.findings].count("too few rows to tell") >= 3
    assert contains_terms(diagnosis.overview, 5)


def test_with_many_rows_a_slight_departure_is_reported_as_slight():
    u = generate_noise(6000, seed=1)
    diagnosis = fit_and_diagnose(
        u, [v + 0.05 * v * v + e for v, e in zip(u, generate_noise(6000), strict=True)]
    )
    assert diagnosis.reset.p < 0.01 and diagnosis.findings[0].verdict == "detectable but slight"
    assert contains_terms(diagnosis.overview, 6000)
    assert math.isnan(diagnosis.shapiro_wilk.p) and "Jarque-Bera" in diagnosis.findings[3].seen


@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        ([1, 3], [2, 8], "degrees of freedom"),
        (X, X, "perfect"),
        ([0.1, 0.2, 0.3, 0.7], [0.3, 0.6, 0.9, 2.1], "perfect"),
        (list("aabb"), [1, 3, 6, 8], "fitted values"),
    ],
)
def test_an_undefined_check_has_a_reason(x, y, reason):
    diagnosis = fit_and_diagnose(x, y)
    assert math.isnan(diagnosis.reset.p)
    assert diagnosis.findings[0].verdict == "undefined" and reason in diagnosis.findings[0].seen


@given(strategies.hard_datasets(features=2))
def test_leverages_sum_to_the_number_of_terms(data):
    diagnosis = fit_and_diagnose(*data)
    assert math.fsum(diagnosis.leverage) == pytest.approx(3, rel=1e-14)
    assert all(0 <= h <= 1 for h in diagnosis.leverage)


def test_cooks_distance_is_the_change_in_fitted_values_without_the_row():
    rows, y, weights = (
        list(zip(*PLANE[0].values(), strict=True)),
        PLANE[1],
        [1, 2, 0, 3, 1, 2, 1, 4],
    )
    model, diagnosis = plr.fit(rows, y, weights=weights), fit_and_diagnose(rows, y, weights)
    assert list(diagnosis.places) == [0, 1, 3, 4, 5, 6, 7]
    for row, distance in zip(diagnosis.places, diagnosis.cooks_distance, strict=True):
        reduced_model = plr.fit(rows, y, weights=[w * (i != row) for i, w in enumerate(weights)])
        predictions = zip(weights, model.predict(rows), reduced_model.predict(rows), strict=True)
        scale = 3 * plr.summary(model).residual_standard_error ** 2
        assert distance == pytest.approx(sum(w * (a - b) ** 2 for w, a, b in predictions) / scale)


def test_a_studentized_residual_is_the_scaled_prediction_error_of_the_fit_without_its_row():
    rows, y = list(zip(*PLANE[0].values(), strict=True)), PLANE[1]
    result = plr.diagnose(plr.fit(rows, y), rows, y).studentized_residuals
    for i, t in enumerate(result):
        reduced_model = plr.fit(rows[:i] + rows[i + 1 :], y[:i] + y[i + 1 :])
        prediction, slope = (
            plr.intervals(reduced_model, rows[i]),
            plr.summary(reduced_model).terms[1],
        )
        critical_value = (slope.high - slope.estimate) / slope.standard_error
        assert t == pytest.approx(
            (y[i] - prediction.value)
            * critical_value
            / (prediction.prediction[1] - prediction.value),
            rel=1e-9,
        )


def test_the_only_row_off_a_perfect_line_has_an_infinite_studentized_residual():
    y = [1, 2, 3, 4, 9]
    assert plr.diagnose(plr.fit(X, y), X, y).studentized_residuals[-1] == math.inf


def test_units_and_offsets_change_no_statistic():
    x, y = [round(100 * u) for u in U], [round(100 * e) for e in E]
    original, transformed = (
        fit_and_diagnose(x, y),
        fit_and_diagnose([v + 10**15 for v in x], [(v + 10**15) * 10**200 for v in y]),
    )
    for name in "reset", "breusch_pagan", "shapiro_wilk", "jarque_bera", "durbin_watson":
        assert getattr(transformed, name).statistic == pytest.approx(
            getattr(original, name).statistic, rel=1e-12
        )


def test_powers_of_one_feature_are_not_reported_as_multicollinear():
    diagnosis = fit_and_diagnose([u + 50 for u in U], E, degree=2)
    assert diagnosis.vif["x^2"] > 100 and "Multicollinearity" not in diagnosis.concerns


def test_multicollinearity_does_not_depend_on_which_level_sorts_first():
    for rare_level in "az":
        x = {"g": [rare_level] * 4 + ["m", "n"] * 98, "u": U}
        assert "Multicollinearity" not in fit_and_diagnose(x, E).concerns
    collinear_x = {"g": ["a", "m", "n", "m"] * 50, "u": [i % 2 + u / 100 for i, u in enumerate(U)]}
    vif = fit_and_diagnose(collinear_x, E).vif["u"]  # with two features, both have the same GVIF
    assert contains_terms(
        fit_and_diagnose(collinear_x, E).findings[1].seen, "g", f"{math.sqrt(vif):.3g}"
    )


def test_a_slight_autocorrelation_is_detected():
    e = generate_noise(3001)
    diagnosis = fit_and_diagnose(
        generate_noise(3000, seed=1),
        [current + 0.2 * previous for previous, current in pairwise(e)],
    )
    assert diagnosis.findings[4].verdict == "detectable but slight"


def test_durbin_watson_uses_the_line_order_of_the_file_after_a_shuffle():
    def compute_durbin_watson(e):
        return float(sum((b - a) ** 2 for a, b in pairwise(e)) / sum(value**2 for value in e))

    e = [y - (x + Fraction(7, 5)) for x, y in zip(X, Y, strict=True)]
    indices = [2, 0, 4, 1, 3]
    in_line_order = compute_durbin_watson(e)
    in_shuffled_order = compute_durbin_watson([e[i] for i in indices])
    assert (in_line_order, in_shuffled_order) == (9 / 3.2, 6 / 3.2)

    table = parse_csv(FIVE_CSV).take(indices)
    assert fit_and_diagnose(table["x"], table["y"]).durbin_watson.statistic == pytest.approx(
        in_line_order
    )
    # Lists have no line numbers, so their own order applies.
    x, y = list(table["x"]), list(table["y"])
    assert fit_and_diagnose(x, y).durbin_watson.statistic == pytest.approx(in_shuffled_order)


def diagnose_sign_changes(sign_changes):
    """Return the diagnosis of 100 residuals of ±1 with this odd number of changes of sign."""
    pair_count = sign_changes // 2
    run_length = 50 - pair_count
    e = [1] * run_length + [-1] * run_length + [1, -1] * pair_count
    return fit_and_diagnose({"y": e}, None, formula="y ~ 1")


@pytest.mark.parametrize(
    ("sign_changes", "verdict"),
    [
        (37, "worth a look"),
        (39, "detectable but slight"),
        (41, "no sign of trouble"),
        (59, "no sign of trouble"),
        (61, "detectable but slight"),
        (63, "worth a look"),
    ],
)
def test_durbin_watson_is_significant_beyond_two_standard_deviations(sign_changes, verdict):
    """For 100 residuals of ±1, d = 4·sign_changes / 100, and 2 ± 2·(2/√100) is 1.6 to 2.4."""
    diagnosis = diagnose_sign_changes(sign_changes)
    assert diagnosis.durbin_watson.statistic == pytest.approx(4 * sign_changes / 100)
    assert diagnosis.findings[4].verdict == verdict


@pytest.mark.parametrize(("last_y", "is_outlier"), [(10.2, False), (10.3, True)])
def test_the_outlier_test_uses_t_with_one_degree_of_freedom_fewer(last_y, is_outlier):
    """The mean of 4 rows has df = 3, so a studentized residual follows t(2).

    The Bonferroni critical value is 8.860 for t(2), which has a closed form, and 5.392 for t(3).
    """
    alpha = 0.05 / 4
    critical_value = (1 - alpha) * math.sqrt(2 / (alpha * (2 - alpha)))
    t = last_y / math.sqrt(1 + 1 / 3)  # the other three rows have mean 0 and variance 1
    assert (t > critical_value) == is_outlier

    diagnosis = fit_and_diagnose({"y": [-1, 0, 1, last_y]}, None, formula="y ~ 1")
    assert diagnosis.studentized_residuals[-1] == pytest.approx(t)
    assert max(diagnosis.cooks_distance) < 1  # so only the outlier test can raise the concern
    assert ("Influence" in diagnosis.concerns) == is_outlier


def test_models_without_an_intercept():
    assert fit_and_diagnose(U, E, intercept=False).vif == {"x": 1}
    explicit_constant = fit_and_diagnose({"one": [1] * 200, "u": U}, E, intercept=False)
    assert explicit_constant.reset.p == pytest.approx(fit_and_diagnose(U, E).reset.p)
    assert explicit_constant.findings[2].verdict == "undefined"


def test_a_model_without_rows_is_diagnosed_from_its_arguments():
    weights = [1, 2, 0, 3, 1, 2, 1, 4]
    model = plr.solve(plr.Sums.of(*PLANE, weights=weights))
    assert plr.diagnose(model, *PLANE, weights=weights) == fit_and_diagnose(*PLANE, weights)
    with assert_raises(plr.DataError, "x", "y"):
        plr.diagnose(model)


def test_only_the_fitted_rows_can_be_diagnosed():
    for x, y in (X[:4], Y[:4]), (X, Y[::-1]):
        with assert_raises(plr.DataError, "x", "y", 5):
            plr.diagnose(plr.fit(X, Y), x, y)
    with assert_raises(plr.DataError, "weights"):
        plr.diagnose(plr.fit(X, Y, weights=X), X, Y)


def test_a_standard_deviation_that_grows_fourfold_is_never_slight_however_skewed_the_errors():
    x = [i / 5000 for i in range(5000)]
    diagnosis = fit_and_diagnose(
        x,
        [
            v + (1 + 3 * v) * (math.exp(e) - 1.65)
            for v, e in zip(x, generate_noise(5000), strict=True)
        ],
    )
    assert "Constant variance" in diagnosis.concerns


def test_a_standard_deviation_that_grows_by_a_tenth_is_slight():
    x = [i / 30_000 for i in range(30_000)]
    diagnosis = fit_and_diagnose(
        x, [v + (1 + v / 10) * e for v, e in zip(x, generate_noise(30_000), strict=True)]
    )
    assert diagnosis.findings[2].verdict == "detectable but slight"


@pytest.mark.parametrize(("y", "cause"), [([2, 4, 5, 4, 6], "too few"), (X, "perfect")])
def test_the_overview_does_not_reassure_when_most_checks_are_inconclusive(y, cause):
    overview = fit_and_diagnose(X, y).overview
    healthy_overview = fit_and_diagnose(U, [u + e for u, e in zip(U, E, strict=True)]).overview
    reassurance = healthy_overview.partition(". ")[0]
    assert reassurance not in overview and cause in overview


def test_an_interaction_is_not_reported_as_multicollinear_with_its_main_effects():
    x = {"u": [u + 50 for u in U], "g": ["a", "b"] * 100}
    diagnosis = fit_and_diagnose(x, E, formula="y ~ u * g")
    assert diagnosis.vif["u:g[b]"] > 100 and "Multicollinearity" not in diagnosis.concerns


def test_check_prints_one_table_and_details_only_for_concerns(cli):
    lines = cli.get_output("check", ROOT / "examples" / "salaries.csv").splitlines()
    assert lines[2].split() == ["assumption", "test", "statistic", "p", "verdict"]
    assert all(line.endswith("no sign of trouble") for line in lines[3:9]) and len(lines) < 16


@pytest.mark.parametrize(("sign_changes", "sign"), [(21, "positive"), (79, "negative")])
def test_the_sign_of_an_autocorrelation(sign_changes, sign):
    """Residuals that seldom change sign are alike, which is a positive correlation."""
    finding = diagnose_sign_changes(sign_changes).findings[4]
    assert finding.seen.startswith(f"{sign} autocorrelation")
    assert contains_terms(finding.seen, 4 * sign_changes / 100)


@pytest.mark.parametrize(("slope", "is_concern"), [(Fraction(199, 100), False), (2, True)])
def test_multicollinearity_is_a_concern_from_a_vif_of_5(slope, is_concern):
    """u and z are orthogonal, so v = slope·u + z has the VIF 1 + slope²."""
    u, z = [1, 1, -1, -1] * 5, [1, -1] * 10
    x = {"u": u, "v": [slope * u_i + z_i for u_i, z_i in zip(u, z, strict=True)]}
    diagnosis = fit_and_diagnose(x, E[:20])
    assert diagnosis.vif == dict.fromkeys("uv", float(1 + slope**2))
    assert ("Multicollinearity" in diagnosis.concerns) == is_concern


@pytest.mark.parametrize(("a", "b", "is_concern"), [(4, 10, True), (6, 12, False)])
def test_a_test_is_significant_below_a_p_of_5_percent(a, b, is_concern):
    """Of 20 residuals in each group, a and b are ±2 and the rest ±1.

    Breusch-Pagan is then Pearson's χ² of that 2 × 2 table: p is 0.047 and 0.057.
    """
    e = [(-1) ** i * (2 if i < count else 1) for count in (a, b) for i in range(20)]
    diagnosis = fit_and_diagnose([0] * 20 + [1] * 20, e)
    chi_squared = 40 * (a - b) ** 2 / ((a + b) * (40 - a - b))
    assert diagnosis.breusch_pagan.p == pytest.approx(math.erfc(math.sqrt(chi_squared / 2)))
    assert ("Constant variance" in diagnosis.concerns) == is_concern


@pytest.mark.parametrize(("index", "min_row_count"), [(0, 10), (2, 10), (3, 10), (4, 15), (5, 10)])
def test_each_check_has_a_minimum_row_count(index, min_row_count):
    y = generate_noise(15, seed=4)
    verdicts = [
        fit_and_diagnose(range(n), y[:n]).findings[index].verdict
        for n in (min_row_count - 1, min_row_count)
    ]
    assert verdicts == ["too few rows to tell", "no sign of trouble"]


@pytest.mark.parametrize(("last_y", "distance"), [(7.5, 12 / 13), (8, 75 / 64)])
def test_a_row_is_influential_above_a_cooks_distance_of_1(last_y, distance):
    diagnosis = fit_and_diagnose(X, [*Y[:4], last_y])
    assert diagnosis.cooks_distance[-1] == pytest.approx(distance)
    assert ("Influence" in diagnosis.concerns) == (distance > 1)


@pytest.mark.parametrize("offset", [0, 17 * 10**17])
@pytest.mark.parametrize("others", ["v", "v + w + z", "v + w + z + v:w"])
def test_a_group_shares_the_vif_of_the_one_term_that_it_predicts(others, offset):
    """Only v correlates with u and u², so their GVIF is 1 / (1 − R²) of v on them."""
    rows = [(u, e, w, z) for u in range(4) for e, w, z in product([-1, 1], repeat=3)]
    table = [{"u": offset + u, "v": 9 * u * u + e, "w": w, "z": z} for u, e, w, z in rows]
    seen = fit_and_diagnose(table, E[:32], formula=f"y ~ u + u^2 + {others}").findings[1].seen
    vif = 1 + 81 * 49 / 4  # u² has the variance 49/4, and e the variance 1
    assert f"u ({math.sqrt(vif):.3g}) and v ({vif:.3g})" in seen


@pytest.mark.parametrize(
    ("x", "y", "formula", "cells"),
    [
        (X, Y, None, ["largest Cook's D", "0.6328", "too few rows to tell"]),
        (X, [*Y[:4], 8], None, ["largest Cook's D", "1.172", "worth a look"]),
        (X, [1, 2, 3, 4, 9], None, ["largest Cook's D", "2.25", "worth a look"]),
        # t = -12 / √(1 + 1/3), and p is 4 times the tail of t(2), 1 − |t| / √(2 + t²).
        (
            X[:4], [-1, 0, 1, -12], "y ~ 1",
            ["Bonferroni outlier t", "-10.39", "0.0365", "worth a look"],
        ),
        (list("aaaab"), Y, None, ["largest leverage", "1", "worth a look"]),
        ([1, 3], [2, 8], None, ["largest Cook's D", "undefined", "undefined"]),
    ],
)  # fmt: skip
def test_the_influence_row_shows_the_statistic_behind_its_verdict(x, y, formula, cells):
    row = str(fit_and_diagnose(x, y, formula=formula)).splitlines()[6]
    assert re.split(r"  +", row) == ["Influence", *cells]
