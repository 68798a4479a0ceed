"""Tail probabilities: how often chance alone would give a statistic at least this large.

If Z₁, Z₂, ... are independent *standard normal* variables (mean 0, variance 1), then

    χ² with k degrees of freedom    is    Z₁² + ... + Zₖ²
    F with k and m                  is    (χ²ₖ / k) / (χ²ₘ / m)
    t with m                        is    Z / √(χ²ₘ / m),  so that t² is F with 1 and m.

With normal errors, RSS / σ² is χ² with df degrees of freedom, and is independent of b. That is why
the statistics of estimates.py and anova.py have these distributions.

Their tails are values of the *regularized incomplete gamma and beta functions*, which the second
half of this file computes. Its series and continued fractions are standard results, quoted without
proof. With millions of rows they subtract logarithms near 10⁸, and floats would keep only eight
digits of the difference. In 40-digit decimals we can use them as they stand.
"""

__lazy_modules__ = ["statistics"]

import math
from collections.abc import Iterator
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import count
from statistics import NormalDist

CONTEXT = Context(prec=40, rounding=ROUND_HALF_EVEN, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])
NEWTON_TOLERANCE = Decimal("1e-15")
SERIES_TOLERANCE = Decimal("1e-25")
STIRLING_DIVISORS = (12, -360, 1260, -1680, 1188)
MIN_STIRLING_ARGUMENT = 30  # from here, five terms of the series give all of a float's digits


def compute_normal_p_value(z: float) -> float:
    """Return P(Z ≥ z). Computing 1 − P(Z < z) would round a small tail to 0."""
    return math.erfc(z / math.sqrt(2)) / 2


def compute_chi_squared_p_value(statistic: float, df: int) -> float:
    """Return P(χ² ≥ statistic), which is the upper gamma function Q(df/2, statistic/2).

    >>> round(compute_chi_squared_p_value(3.841459, 1), 6)
    0.05
    """
    with localcontext(CONTEXT):
        return float(_compute_regularized_upper_gamma(Decimal(df) / 2, Decimal(statistic) / 2))


def compute_f_p_value(f: float, numerator_df: int, denominator_df: int) -> float:
    """Return P(F ≥ f).

    >>> compute_f_p_value(3, 2, 2)
    0.25
    """
    with localcontext(CONTEXT):
        return float(_compute_f_tail(Decimal(f), numerator_df, denominator_df))


def compute_t_p_value(t: float, df: int | None) -> float:
    """Return the two-sided p-value, P(|T| ≥ |t|). With df=None, T is normal.

    >>> compute_t_p_value(1, 1)
    0.5
    """
    if df is None:
        return 2 * compute_normal_p_value(abs(t))
    with localcontext(CONTEXT):
        return float(_compute_f_tail(Decimal(t) ** 2, 1, df))


@lru_cache(maxsize=64)
def compute_t_critical_value(alpha: float, df: int | None) -> float:
    """Return the t whose two-sided p-value is `alpha`: 0.05 gives the t of a 95% interval.

    *Newton's method* finds it, by repeatedly solving along the tangent of log p against log t.
    That curve is concave, so the steps converge from any start.

    >>> round(compute_t_critical_value(0.05, 3), 6)
    3.182446
    """
    if alpha >= 1:
        return 0.0
    if df is None:
        return -NormalDist().inv_cdf(alpha / 2)
    with localcontext(CONTEXT):
        t = Decimal(math.sqrt(-2 * math.log(alpha)))  # roughly the normal critical value
        while True:
            p = _compute_f_tail(t**2, 1, df)
            # d(log p)/d(log t), from dIₓ/dx = xᵃ⁻¹(1 − x)ᵇ⁻¹/B(a, b) and dx/d(log t) = −2x(1 − x)
            derivative = -2 * _compute_beta_factor(*_convert_f_to_beta(t**2, 1, df)) / p
            step = (Decimal(alpha) / p).ln() / derivative
            t *= step.exp()
            if abs(step) < NEWTON_TOLERANCE:
                return float(t)


def to_statistic(value: Fraction) -> float:
    """Return `value` as a float, or as infinity if it overflows; its p-value is then 0."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def _compute_f_tail(f: Decimal, k: int, m: int) -> Decimal:
    if f.is_infinite():
        return Decimal(0)
    return _compute_regularized_beta(*_convert_f_to_beta(f, k, m))


def _convert_f_to_beta(f: Decimal, k: int, m: int) -> tuple[Decimal, Decimal, Decimal, Decimal]:
    """Return x, 1 − x, a and b such that P(F ≥ f) = Iₓ(a, b).

    F ≥ f exactly when χ²ₘ / (χ²ₘ + χ²ₖ) ≤ m / (m + k·f), and that ratio has the beta distribution
    with a = m/2 and b = k/2. 1 − x is computed separately, so that it keeps all its digits.
    """
    return m / (m + k * f), k * f / (m + k * f), Decimal(m) / 2, Decimal(k) / 2


def _compute_regularized_beta(x: Decimal, complement: Decimal, a: Decimal, b: Decimal) -> Decimal:
    """Return Iₓ(a, b): the proportion of the integral of uᵃ⁻¹(1 − u)ᵇ⁻¹ that lies below x.

    It equals  beta factor / a / (1 + d₁/(1 + d₂/(1 + ...))),  which converges quickly for x below
    (a + 1)/(a + b + 2). Above that we use the symmetry  Iₓ(a, b) = 1 − I₁₋ₓ(b, a).
    """
    if x == 0:
        return Decimal(0)
    if x * (b + 1) > complement * (a + 1):
        return 1 - _compute_regularized_beta(complement, x, b, a)

    def generate_partial_terms() -> Iterator[tuple[Decimal, Decimal]]:
        for j in count():  # d₂ⱼ₊₁, and then d₂ⱼ₊₂
            yield -(a + j) * (a + b + j) * x / ((a + 2 * j) * (a + 2 * j + 1)), Decimal(1)
            yield (j + 1) * (b - j - 1) * x / ((a + 2 * j + 1) * (a + 2 * j + 2)), Decimal(1)

    fraction = _evaluate_continued_fraction(Decimal(1), generate_partial_terms())
    return _compute_beta_factor(x, complement, a, b) / a / fraction


def _compute_beta_factor(x: Decimal, complement: Decimal, a: Decimal, b: Decimal) -> Decimal:
    """Return xᵃ(1 − x)ᵇ / B(a, b), where B(a, b) = Γ(a)·Γ(b) / Γ(a + b).

    The *gamma function* Γ extends the factorial to real numbers: Γ(n + 1) = n!.
    """
    log_beta = _compute_log_gamma(a) + _compute_log_gamma(b) - _compute_log_gamma(a + b)
    return (a * x.ln() + b * complement.ln() - log_beta).exp()


def _compute_regularized_upper_gamma(a: Decimal, x: Decimal) -> Decimal:
    """Return Q(a, x): the proportion of the integral of uᵃ⁻¹e⁻ᵘ that lies above x."""
    if x == 0:
        return Decimal(1)
    if x.is_infinite():
        return Decimal(0)
    factor = (a * x.ln() - x - _compute_log_gamma(a)).exp()
    if x > a + 1:
        partial_terms = ((j * (a - j), x + 2 * j + 1 - a) for j in count(1))
        return factor / _evaluate_continued_fraction(x + 1 - a, partial_terms)
    # For smaller x, 1 − Q = factor · (1/a + x/(a(a+1)) + x²/(a(a+1)(a+2)) + ...)
    term = series = 1 / a
    while term > SERIES_TOLERANCE * series:
        a += 1
        term *= x / a
        series += term
    return 1 - factor * series


def _evaluate_continued_fraction(
    b_0: Decimal, partial_terms: Iterator[tuple[Decimal, Decimal]]
) -> Decimal:
    """Return b₀ + a₁/(b₁ + a₂/(b₂ + ...)), taking terms (a, b) until the convergents p/q agree."""
    p, previous_p = b_0, Decimal(1)
    q, previous_q = Decimal(1), Decimal(0)
    while True:
        a, b = next(partial_terms)
        p, previous_p = b * p + a * previous_p, p
        q, previous_q = b * q + a * previous_q, q
        if abs(p * previous_q - previous_p * q) <= SERIES_TOLERANCE * abs(p * previous_q):
            return p / q


@lru_cache(maxsize=64)
def _compute_log_gamma(z: Decimal) -> Decimal:
    """Return ln Γ(z) by Stirling's series. Γ(z) = Γ(z + 1) / z first makes z large enough.

    ln Γ(z) ≈ z·ln z − z + ½·ln(2π/z) + 1/(12z) − 1/(360z³) + ...      (math.tau is 2π)
    """
    divisor = Decimal(1)
    while z < MIN_STIRLING_ARGUMENT:
        divisor *= z
        z += 1
    correction = sum(1 / (d * z ** (2 * i + 1)) for i, d in enumerate(STIRLING_DIVISORS))
    return z * z.ln() - z + ((Decimal(math.tau) / z).sqrt() / divisor).ln() + correction
