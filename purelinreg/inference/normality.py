"""Two tests of the null hypothesis that values come from a normal distribution.

Each returns None if its statistic is undefined.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean

from .assumptions import HypothesisTestResult
from .distributions import compute_chi_squared_p_value, compute_normal_p_value

SHAPIRO_WILK_SAMPLE_SIZES = range(3, 5001)  # where Royston's approximations hold
MAX_SMALL_SAMPLE_SIZE = 11

# Polynomials that Royston fitted (Applied Statistics, algorithm R94), lowest power first.
EXTREME_WEIGHT_CORRECTIONS = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)
SMALL_SAMPLE_BOUND = (-2.273, 0.459)
SMALL_SAMPLE_MEAN = (0.5440, -0.39978, 0.025054, -0.0006714)
SMALL_SAMPLE_LOG_DEVIATION = (1.3822, -0.77857, 0.062767, -0.0020322)
LARGE_SAMPLE_MEAN = (-1.5861, -0.31082, -0.083751, 0.0038915)
LARGE_SAMPLE_LOG_DEVIATION = (-0.4803, -0.082676, 0.0030302)


def run_jarque_bera_test(values: Sequence[float]) -> HypothesisTestResult | None:
    """A normal distribution has no *skewness* (asymmetry) and no *excess kurtosis* (heavy tails).

    Both come from the *central moments* mₖ = Σ(value − mean)ᵏ / n. In large normal samples they
    have the variances 6/n and 24/n, so  n·(skewness²/6 + excess kurtosis²/24)  is χ² with 2 degrees
    of freedom.

    >>> round(run_jarque_bera_test([-0.4, 0.6, 0.6, -1.4, 0.6]).statistic, 4)
    0.7703
    """
    n, mean = len(values), fmean(values)
    d = [value - mean for value in values]
    d2 = [d_i * d_i for d_i in d]
    m2, m3, m4 = math.sumprod(d, d) / n, math.sumprod(d2, d) / n, math.sumprod(d2, d2) / n
    if m2**2 == 0:
        return None
    skewness, excess_kurtosis = m3 / m2**1.5, m4 / m2**2 - 3
    effect_size = (skewness**2 + excess_kurtosis**2 / 4) / 6
    statistic = n * effect_size
    return HypothesisTestResult(statistic, compute_chi_squared_p_value(statistic, 2), effect_size)


def run_shapiro_wilk_test(values: Sequence[float]) -> HypothesisTestResult | None:
    """W is the squared correlation of the sorted values with weights close to the normal scores.

    The *normal scores* are what n sorted standard normal draws are on average. The *Q-Q plot* shows
    the sorted values against them. W measures how straight it is, and is near 1 for normal values.

    >>> round(run_shapiro_wilk_test([-0.4, 0.6, 0.6, -1.4, 0.6]).statistic, 4)
    0.7709
    """
    n = len(values)
    if n not in SHAPIRO_WILK_SAMPLE_SIZES:
        return None
    mean = fmean(values)
    d = sorted(value - mean for value in values)
    if not (sum_of_squares := math.sumprod(d, d)):
        return None
    W = min(1.0, math.sumprod(_compute_weights(n), d) ** 2 / sum_of_squares)
    return HypothesisTestResult(W, _compute_shapiro_wilk_p_value(W, n), 1 - W)


def compute_normal_scores(n: int) -> list[float]:
    """Return the n normal scores, by Blom's approximation."""
    normal = NormalDist()
    return [normal.inv_cdf((rank - 3 / 8) / (n + 1 / 4)) for rank in range(1, n + 1)]


def _compute_weights(n: int) -> list[float]:
    """Return normal scores whose squares sum to 1, with the extreme one or two pairs corrected."""
    scores = compute_normal_scores(n)
    corrections = EXTREME_WEIGHT_CORRECTIONS[: 0 if n == 3 else 1 if n <= 5 else 2]
    extreme = [
        scores[-rank] / math.hypot(*scores) + _evaluate_polynomial(correction, n**-0.5)
        for rank, correction in enumerate(corrections, start=1)
    ]
    central = scores[len(extreme) : n - len(extreme)]
    scale = math.sqrt(1 - 2 * math.sumprod(extreme, extreme)) / math.hypot(*central)
    return [*(-a for a in extreme), *(scale * score for score in central), *reversed(extreme)]


def _compute_shapiro_wilk_p_value(W: float, n: int) -> float:
    """Transform W to a nearly normal variable, and return its tail. n = 3 has an exact formula."""
    if n == 3:
        return max(0.0, 6 / math.pi * math.asin(math.sqrt(W)) - 2)
    if W == 1:
        return 1.0
    z = math.log(1 - W)
    if n <= MAX_SMALL_SAMPLE_SIZE:
        z = -math.log(_evaluate_polynomial(SMALL_SAMPLE_BOUND, n) - z)
        mean = _evaluate_polynomial(SMALL_SAMPLE_MEAN, n)
        log_deviation = _evaluate_polynomial(SMALL_SAMPLE_LOG_DEVIATION, n)
    else:
        mean = _evaluate_polynomial(LARGE_SAMPLE_MEAN, math.log(n))
        log_deviation = _evaluate_polynomial(LARGE_SAMPLE_LOG_DEVIATION, math.log(n))
    return compute_normal_p_value((z - mean) / math.exp(log_deviation))


def _evaluate_polynomial(coefficients: Sequence[float], x: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))
