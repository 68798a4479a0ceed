"""The measures of influence, against the fits that omit each row."""

import math

import pytest
from pytest import approx

import purelinreg as plr
from purelinreg.inference.influence import (
    Influence,
    compute_bonferroni_p_value,
    find_influential_rows,
    find_outliers,
)

X, Y = [1, 2, 4, 7, 8, 13], [3, 1, 4, 11, 5, 9]


def build_influence(**measures):
    return Influence(**dict.fromkeys(Influence._fields) | measures)


@pytest.mark.parametrize("n", [4, 6])
def test_influence_is_the_effect_of_omitting_the_row(n):
    x, y = X[:n], Y[:n]
    model = plr.fit(x, y)
    diagnosis, variance = plr.diagnose(model), model.residual_sum_of_squares / (n - 2)
    for i, (e, h) in enumerate(zip(model.residuals(), diagnosis.leverage, strict=True)):
        others = plr.fit(x[:i] + x[i + 1 :], y[:i] + y[i + 1 :])
        assert y[i] - others.predict(x[i]) == approx(e / (1 - h))
        s = math.sqrt(others.residual_sum_of_squares / (n - 3))
        assert diagnosis.studentized_residuals[i] == approx(e / (s * math.sqrt(1 - h)))
        shift = math.dist(model.predict(x), others.predict(x))
        assert diagnosis.cooks_distance[i] == approx(shift**2 / (2 * variance))


def test_with_one_degree_of_freedom_no_residual_can_be_studentized():
    assert all(map(math.isnan, plr.diagnose(plr.fit(X[:3], Y[:3])).studentized_residuals))


@pytest.mark.parametrize(
    ("df", "critical_value"),
    [
        # With 5 rows, α is 0.05/5. t has df − 1 degrees of freedom: these are its closed forms.
        (2, 1 / math.tan(math.pi * 0.01 / 2)),
        (3, 0.99 * math.sqrt(2 / (1 - 0.99**2))),
    ],
)
def test_an_outlier_of_either_sign_exceeds_the_bonferroni_critical_value(df, critical_value):
    t = [factor * critical_value for factor in (0.999, 1.001, -0.999, -1.001, math.nan)]
    assert find_outliers(build_influence(studentized=t), df) == [1, 3]


def test_the_bonferroni_p_value_is_n_times_the_p_value_and_at_most_one():
    # With 1 degree of freedom for the other rows, P(|T| ≥ t) = 2·atan(1/t) / π.
    assert compute_bonferroni_p_value(-50, n=4, df=2) == approx(4 * 2 * math.atan(1 / 50) / math.pi)
    assert compute_bonferroni_p_value(1, n=4, df=2) == 1


def test_an_influential_row_has_a_cooks_distance_above_one():
    influence = build_influence(cooks_distance=[0.999, 1, 1.001, math.nan])
    assert find_influential_rows(influence) == [2]
