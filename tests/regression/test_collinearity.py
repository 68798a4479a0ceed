"""A term is dependent if rounding can explain its difference from the others, and only then."""

from fractions import Fraction

import pytest
from support import assert_raises

import purelinreg as plr

Y = [3, 1, 4, 1, 5, 9, 2, 6]
A = [171.3, 168.7, 174.9, 170.1, 172.7, 169.3, 175.1, 173.9]
B = [160.1, 161.3, 159.7, 163.3, 158.9, 162.1, 160.7, 164.3]
CENTERED_A = [a - 171.9 for a in A]
# Both are orthogonal to the constant, and to each other.
TREND, NOISE = [-7, -5, -3, -1, 1, 3, 5, 7], [1, -1, -1, 1, 1, -1, -1, 1]


def fit_columns(formula, **columns):
    return plr.fit({**columns, "y": Y}, formula=formula)


def test_an_exact_dependence_names_a_term_however_small_its_part():
    small = [Fraction(value, 10**9) for value in NOISE]
    total = [t + s for t, s in zip(TREND, small, strict=True)]
    with assert_raises(plr.NoUniqueAnswerError, "trend", "small", "total"):
        plr.fit({"trend": TREND, "small": small, "total": total}, Y)


def fit_timestamps(step):
    """b = a ± 0.25, which is a unit in the last place. 1 − R² is about 1 / (336·step²)."""
    a = [1.7e15 + 0.25 + step * t for t in TREND]
    return fit_columns("y ~ a + b", a=a, b=[v + e / 4 for v, e in zip(a, NOISE, strict=True)])


def test_rounding_explains_at_most_one_ten_thousandth_of_the_variance():
    assert fit_timestamps(step=5).residual_df == 5  # 1 − R² is 0.00012
    with assert_raises(plr.NoUniqueAnswerError, "a", "b"):
        fit_timestamps(step=6)  # 0.00008


@pytest.mark.parametrize("pair", [[0.3, 0.1 + 0.2], [1.125, 1.125 + 4 * 2**-52]])
def test_values_a_few_units_in_the_last_place_apart_are_constant(pair):
    with assert_raises(plr.NoUniqueAnswerError, "a", "constant"):
        fit_columns("y ~ a + b", a=pair * 4, b=B)


@pytest.mark.parametrize("intercept", ["", "0 + c +"])
@pytest.mark.parametrize(
    ("term", "b"), [("a:b", [0.7 / a for a in A]), ("a:I(b^-1)", [a * 0.7 for a in A])]
)
def test_a_product_whose_factors_cancel_is_constant(term, b, intercept):
    with assert_raises(plr.NoUniqueAnswerError, "a", "b"):
        fit_columns(f"y ~ {intercept} {term}", a=A, b=b, c=[1] * 8)


def test_a_difference_keeps_the_rounding_error_of_its_operands():
    difference = [round(a - b, 1) for a, b in zip(A, B, strict=True)]
    with assert_raises(plr.NoUniqueAnswerError, "a", "b", "d"):
        fit_columns("y ~ d + I(a - b)", a=A, b=B, d=difference)


def test_a_product_keeps_the_rounding_error_of_a_centered_factor():
    product = [round(b * c, 2) + 1000 for b, c in zip(B, CENTERED_A, strict=True)]
    with assert_raises(plr.NoUniqueAnswerError, "p", "b", "c"):
        fit_columns("y ~ p + I(b * c)", p=product, b=B, c=CENTERED_A)


def test_a_real_difference_between_terms_that_nearly_cancel_is_fitted():
    # c is (b − a)·10⁶ plus 10⁻⁷ of noise. The rounding of a and b explains only about 10⁻⁹.
    b = [a + 1e-6 * t for a, t in zip(CENTERED_A, TREND, strict=True)]
    c = [t + 1e-7 * e for t, e in zip(TREND, NOISE, strict=True)]
    assert fit_columns("y ~ a + b + c", a=CENTERED_A, b=b, c=c).residual_df == 4
