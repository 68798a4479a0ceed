"""Linear estimates and their tests, against closed forms."""

import math
from fractions import Fraction

import pytest
from pytest import approx
from support import X, Y

import purelinreg as plr
from purelinreg.api.fitting.model import unwrap_model
from purelinreg.inference.estimates import LinearEstimate, estimate_combination


@pytest.mark.parametrize("x", [0, 3, 10])
def test_the_variance_of_a_mean_response_grows_with_the_distance_from_the_mean(x):
    estimate = estimate_combination(unwrap_model(plr.fit(X, Y)).solution, [1, x])
    assert estimate.value == x + Fraction(7, 5)
    assert float(estimate.standard_error) ** 2 == approx(3.2 / 3 * (1 / 5 + (x - 3) ** 2 / 10))


@pytest.mark.parametrize("t", [-2, -0.5, 0, 0.5, 2])
@pytest.mark.parametrize(
    ("df", "cdf"),
    [(1, lambda t: 0.5 + math.atan(t) / math.pi), (None, lambda t: math.erfc(-t / 2**0.5) / 2)],
)
def test_each_alternative_has_its_own_tail(t, df, cdf):
    estimate = LinearEstimate(5 + 3 * Fraction(t), Fraction(3), df)
    for alternative, p in {
        "less": cdf(t),
        "greater": cdf(-t),
        "two-sided": 2 * cdf(-abs(t)),
    }.items():
        assert estimate.run_t_test(Fraction(5), alternative) == approx((t, p))


@pytest.mark.parametrize(("sign", "p"), [(1, 0), (-1, 1)])
def test_a_t_that_overflows_keeps_its_sign(sign, p):
    estimate = LinearEstimate(Fraction(sign * 10**400), Fraction(1), 3)
    assert estimate.run_t_test(alternative="greater") == (sign * math.inf, p)
