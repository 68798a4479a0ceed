"""Tail probabilities and quantiles, against closed forms and numerical integration."""

import math
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import importorskip

from purelinreg.inference.distributions import (
    compute_chi_squared_p_value,
    compute_f_p_value,
    compute_t_critical_value,
    compute_t_p_value,
)


def build_approx(expected):
    return pytest.approx(expected, rel=1e-10, abs=0)


@given(st.floats(1e-8, 1e140))
def test_tails_that_have_a_closed_form(t):
    assert compute_t_p_value(t, 1) == build_approx(2 / math.pi * math.atan(1 / t))
    assert compute_f_p_value(t, 2, 4) == build_approx((1 + t / 2) ** -2)
    assert compute_chi_squared_p_value(t % 1300, 2) == build_approx(math.exp(-(t % 1300) / 2))
    assert compute_chi_squared_p_value(t % 1300, 1) == build_approx(
        math.erfc(math.sqrt(t % 1300 / 2))
    )


@given(st.floats(1e-3, 600), st.integers(1, 10**7))
def test_the_f_tail_at_any_number_of_rows(f, df):
    assert compute_f_p_value(f, 2, df) == build_approx(math.exp(-df / 2 * math.log1p(2 * f / df)))


@given(st.floats(-300, -1e-9), st.integers(1, 10**7))
def test_the_quantile_is_the_inverse_of_the_tail_probability(exponent, df):
    assert compute_t_p_value(compute_t_critical_value(10**exponent, df), df) == build_approx(
        10**exponent
    )


@pytest.mark.parametrize("statistic", [1, 2, 4, 7, 60])
@pytest.mark.parametrize("half_df", [1, 3, 30])
def test_the_chi_squared_tail_of_even_df_is_a_poisson_sum_to_every_digit(half_df, statistic):
    mean = Decimal(statistic) / 2
    expected = (-mean).exp() * sum(mean**k / math.factorial(k) for k in range(half_df))
    p = compute_chi_squared_p_value(statistic, 2 * half_df)
    assert p == pytest.approx(float(expected), rel=1e-15, abs=0)


def test_tail_probabilities_at_zero_and_infinity():
    assert (
        compute_t_p_value(0, 5),
        compute_f_p_value(0, 2, 5),
        compute_chi_squared_p_value(0, 5),
        compute_t_critical_value(1, 5),
    ) == (
        1,
        1,
        1,
        0,
    )
    assert (
        compute_t_p_value(math.inf, 5),
        compute_f_p_value(math.inf, 2, 5),
        compute_chi_squared_p_value(math.inf, 5),
    ) == (
        0,
        0,
        0,
    )


@pytest.mark.parametrize("df", [1, 2, 3, 10, 101, 10**4, 10**6, 10**7])
@pytest.mark.parametrize("z", [0.01, 1, 1.8, 6, 37])
def test_tail_probabilities_are_the_integrals_of_their_densities(df, z):
    mp = importorskip("mpmath").mp.clone()
    mp.dps = 22  # the logarithms reach 10⁸, which leaves 14 digits

    def integrate_density(log_density, start, scale):
        breakpoints = [start + scale * step for step in (0, 0.01, 0.1, 1, 3, 10, 30, 100, mp.inf)]
        log_scale = log_density(mp.mpf(start))
        integral = mp.quad(lambda u: mp.exp(log_density(u) - log_scale), breakpoints) * mp.exp(
            log_scale
        )
        return pytest.approx(float(integral), rel=1e-11, abs=1e-305)

    def build_f_log_density(numerator_df):
        a, b = mp.mpf(numerator_df) / 2, mp.mpf(df) / 2
        constant = a * mp.log(a / b) - mp.log(mp.beta(a, b))
        return lambda u: constant + (a - 1) * mp.log(u) - (a + b) * mp.log1p(a * u / b)

    half_df, x = mp.mpf(df) / 2, df + z * (2 * df) ** 0.5
    chi_squared = integrate_density(
        lambda u: (half_df - 1) * mp.log(u / 2) - u / 2 - mp.loggamma(half_df) - mp.log(2),
        x,
        df**0.5,
    )
    assert compute_chi_squared_p_value(x, df) == chi_squared
    assert compute_t_p_value(z, df) == integrate_density(build_f_log_density(1), z * z, 1)
    assert compute_f_p_value(z, 7, df) == integrate_density(build_f_log_density(7), z, 1)
