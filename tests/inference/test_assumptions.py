"""The tests of assumptions, against the auxiliary regressions that define them."""

import math
from fractions import Fraction
from statistics import fmean, pvariance

import pytest
from pytest import approx
from support import PLANE, X, Y

import purelinreg as plr
from purelinreg.api.fitting.model import unwrap_model
from purelinreg.inference.assumptions import compute_gvif

WEIGHTS = [1, 3, 2, 1, 5, 2, 4, 1]
GROUPS = {"a": PLANE[0]["a"], "g": list("pqrpqrpq")}


@pytest.mark.parametrize(
    ("x", "y", "power_count"),
    [
        (PLANE[0]["a"], PLANE[1], 2),
        (X, Y, 2),  # one degree of freedom is left
        (X[:4], Y[:4], 1),  # ŷ³ would leave none
        ([1, 1, 2, 2, 4, 4, 4, 1], PLANE[1], 1),  # ŷ³ is collinear on three distinct values
    ],
)
def test_reset_is_the_f_test_of_adding_powers_of_the_fitted_values(x, y, power_count):
    line = plr.fit(x, y)
    # The powers of ŷ span the same columns as those of x.
    polynomial = plr.fit(x, y, degree=1 + power_count)
    rss, df = polynomial.residual_sum_of_squares, len(x) - 2 - power_count
    extra = line.residual_sum_of_squares - rss
    reset = plr.diagnose(line).reset
    assert reset.statistic == approx(float((extra / power_count) / (rss / df)))
    assert reset.size == approx(float(extra / line.residual_sum_of_squares))


def test_reset_is_undefined_if_a_parabola_interpolates_the_rows():
    assert math.isnan(plr.diagnose(plr.fit([1, 2, 3], [1, 5, 4])).reset.statistic)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("x", [PLANE[0], GROUPS])
def test_breusch_pagan_is_n_r_squared_of_the_squared_residuals(x, weights, intercept):
    model = plr.fit(x, PLANE[1], intercept=intercept, weights=weights)
    u = [w * e**2 for w, e in zip(weights or [1] * 8, model.residuals(), strict=True)]
    auxiliary = plr.fit(x, u)  # it always has an intercept, and never has weights
    test = plr.diagnose(model).breusch_pagan
    assert test.statistic == approx(8 * auxiliary.r_squared)
    assert test.size == approx(pvariance(auxiliary.predict(x)) / fmean(u) ** 2)


@pytest.mark.parametrize("unit", [1, Fraction(1, 7), 0.1])
def test_the_vif_of_a_group_does_not_depend_on_its_units(unit):
    a, b = PLANE[0].values()
    # With only two groups, the GVIF of either is the VIF of b on a and a².
    gvif = 1 / (1 - plr.fit(a, b, degree=2).r_squared)
    table = {"a": [unit * value for value in a], "b": b, "y": PLANE[1]}
    solution = unwrap_model(plr.fit(table, formula="y ~ a + a^2 + b")).solution
    terms = solution.terms[1:]
    groups = [[term for term in terms if name in term.features] for name in "ab"]
    assert compute_gvif(solution, groups) == approx([math.sqrt(gvif), gvif])
