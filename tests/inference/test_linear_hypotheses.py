"""Wald tests: when hypotheses are redundant, and that units and conditioning do not matter."""

import math
from fractions import Fraction

import pytest
from pytest import approx
from support import PLANE

import purelinreg as plr
from purelinreg.inference.wald import are_nearly_dependent

EPSILON = 2**-52


def build_contrasts(rows, scales):
    return [{j: Fraction(a) * scales[j] for j, a in enumerate(row) if a} for row in rows]


@pytest.mark.parametrize("scales", [(1, 1, 1), (-(10**30), 1, Fraction(1, 10**30))])
@pytest.mark.parametrize(
    ("rows", "is_dependent"),
    [
        ([[0.1, 0.3, 0], [1, 3, 0]], True),  # in floats, 3 × 0.1 is not 0.3
        ([[0.1, 0.7, 0], [0, 0.2, 0.3], [0.1, 0.9, 0.3]], True),
        ([[0.1, 0.3, 0], [1, 3 + 1e-13, 0]], False),
        ([[0.1, 0, 0], [0.1, 0, 1e-40]], False),
        ([[0.5, 0.5, 0], [0.5, -0.5, 0]], False),
        ([[1, 1, 0], [1e-30, 2e-30, 0]], False),
        ([[1, 1, 0], [1e-30, 1e-30, 0]], True),
        ([[1, 1e-30, 0], [1, 1, 0], [0, 1, 1]], False),
    ],
)
def test_dependence_allows_for_rounding_in_any_units(rows, scales, is_dependent):
    assert are_nearly_dependent(build_contrasts(rows, scales), EPSILON) == is_dependent


@pytest.mark.parametrize("kind", ["classical", "HC3"])
@pytest.mark.parametrize(
    ("offset", "scale"), [(10**70, 1), (0, 10**70), (0, Fraction(1, 10**70)), (10**140, 10**70)]
)
def test_an_offset_and_a_unit_change_no_wald_test(kind, offset, scale):
    def run_tests(offset, scale):
        columns, y = PLANE
        model = plr.fit({**columns, "a": [offset + scale * a for a in columns["a"]]}, y)
        mean_response = {"Intercept": 1, "a": offset + 4 * scale, "b": -3}
        hypotheses = [[mean_response], [mean_response, {"a": -1}, {"b": 1}]]
        return [plr.run_wald_test(model, R, covariance=kind).p for R in hypotheses]

    assert run_tests(offset, scale) == approx(run_tests(0, 1), rel=1e-12)


@pytest.mark.parametrize("kind", ["classical", "HC3"])
def test_a_joint_test_depends_only_on_the_span_of_the_terms(kind):
    (a, b), y = PLANE[0].values(), PLANE[1]
    nearly_collinear = [[10**70 * u, 10**70 * u + v] for u, v in zip(a, b, strict=True)]
    actual, expected = (
        plr.run_wald_test(plr.fit(x, y, intercept=False), [{"x1": 1}, {"x2": 1}], covariance=kind)
        for x in (nearly_collinear, list(zip(a, b, strict=True)))
    )
    assert actual.p == approx(expected.p, rel=1e-12)


@pytest.mark.parametrize("multiplier", [1, -1, -3, 7])
def test_the_mean_of_a_group_without_residuals_has_a_robust_variance_of_zero(multiplier):
    model = plr.fit({"g": list("aaabbbbbbb")}, [1, 2, 6, *[5] * 7])
    contrast = dict.fromkeys(["Intercept", *model.coefficients], multiplier)
    assert plr.run_wald_test(model, contrast, covariance="HC0").standard_error == 0


def test_a_repeated_hypothesis_has_no_joint_test():
    model = plr.fit(*PLANE)
    assert math.isnan(plr.run_wald_test(model, [{"a": 0.1, "b": 0.3}, {"a": 1, "b": 3}]).p)
