"""The log-likelihood, and two information criteria for choosing among models.

Suppose that the errors are independent and normal, with the variance σ²/w; without weights, w = 1.
The *likelihood* is the product of their probability densities, √(w/(2πσ²))·exp(−w·e²/(2σ²)).
Its logarithm is

    ℓ = ½·Σ log w − (n/2)·log(2πσ²) − RSS / (2σ²).

Least squares maximizes ℓ over the coefficients, and σ² = RSS/n maximizes it over σ². Then

    ℓ = ½·Σ log w − (n/2)·(log(2π·RSS/n) + 1).             For the five points, ℓ = −5.979.

An added term never lowers ℓ, so an *information criterion* adds a penalty for each of the k
parameters: the coefficients and σ². Among models of the same rows and target, the lowest value is
preferred. Akaike's criterion and the Bayesian one are

    AIC = −2ℓ + 2·k              BIC = −2ℓ + log(n)·k
"""

import math
from typing import NamedTuple

from ..columns.exact import compute_logarithm
from ..regression.least_squares import Solution


class InformationCriteria(NamedTuple):
    """ℓ, AIC and BIC."""

    log_likelihood: float
    aic: float
    bic: float


def compute_information_criteria(solution: Solution) -> InformationCriteria:
    """All three are nan if the RSS is 0, or if Σ log w is unknown."""
    n, k, log_weight_sum = solution.sums.n, len(solution.b) + 1, solution.sums.log_weight_sum
    if not solution.rss or log_weight_sum is None:
        return InformationCriteria(math.nan, math.nan, math.nan)
    log_variance = compute_logarithm(solution.rss / n)
    ell = float(log_weight_sum) / 2 - n / 2 * (math.log(math.tau) + log_variance + 1)
    return InformationCriteria(ell, -2 * ell + 2 * k, -2 * ell + math.log(n) * k)
