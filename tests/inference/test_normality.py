"""The tests of normality, against closed forms and SciPy."""

import math

import pytest
from pytest import approx

from purelinreg.inference.normality import (
    _compute_weights,
    compute_normal_scores,
    run_jarque_bera_test,
    run_shapiro_wilk_test,
)

VALUES = [k**2 % 23 + k / 4 for k in range(1, 41)]


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1000, -7), (0, 1e-20)])
@pytest.mark.parametrize(("one_count", "n"), [(1, 5), (3, 10), (6, 12)])
def test_jarque_bera_of_two_values_has_the_moments_of_a_bernoulli_variable(
    one_count, n, offset, scale
):
    p, q = one_count / n, 1 - one_count / n
    skewness, excess_kurtosis = (q - p) / math.sqrt(p * q), (1 - 6 * p * q) / (p * q)
    statistic = n * (skewness**2 / 6 + excess_kurtosis**2 / 24)
    values = [offset + scale] * one_count + [offset] * (n - one_count)
    # With 2 degrees of freedom, P(χ² ≥ x) = exp(−x/2).
    expected = statistic, math.exp(-statistic / 2), statistic / n
    assert run_jarque_bera_test(values) == approx(expected)


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize(
    ("n", "W", "p"),
    [  # from scipy.stats.shapiro, on both sides of each size at which the approximation changes
        (3, 0.98187995, 0.74212966),
        (4, 0.96490567, 0.80972812),
        (5, 0.90089951, 0.41487711),
        (6, 0.91822702, 0.49268388),
        (7, 0.89812136, 0.31975685),
        (11, 0.95824645, 0.74963671),
        (12, 0.96405365, 0.83973959),
        (40, 0.97772603, 0.60563715),
    ],
)
def test_shapiro_wilk_agrees_with_scipy(n, W, p, offset):
    result = run_shapiro_wilk_test([value + offset for value in VALUES[:n]])
    assert result == approx((W, p, 1 - W), abs=1e-6)


def test_shapiro_wilk_of_equally_spaced_three_values_is_one():
    assert run_shapiro_wilk_test([1, 2, 3]) == approx((1, 1, 0), abs=1e-7)


@pytest.mark.parametrize("n", range(4, 14))
def test_shapiro_wilk_of_its_own_weights_is_one_and_never_more(n):
    W, p, _ = run_shapiro_wilk_test([3 * weight for weight in _compute_weights(n)])
    assert 1 - 1e-14 < W <= 1
    assert p == approx(1)


def test_shapiro_wilk_is_defined_for_3_to_5000_values():
    results = [run_shapiro_wilk_test(compute_normal_scores(n)) for n in (2, 3, 5000, 5001)]
    assert [result is not None for result in results] == [False, True, True, False]


@pytest.mark.parametrize("run_test", [run_jarque_bera_test, run_shapiro_wilk_test])
def test_normality_is_undefined_for_equal_values(run_test):
    assert run_test([2.5] * 6) is None
