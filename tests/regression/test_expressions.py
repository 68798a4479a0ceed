"""Expressions, and the back-transformation that inverts them."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
from pytest import approx

from purelinreg.columns.exact import RationalColumn
from purelinreg.regression.expressions import FUNCTIONS, DomainError, Expression
from purelinreg.regression.inversion import apply_inverse, invert_interval

Y, Z = map(Expression.from_feature, "yz")


def combine(left, operator, right):
    """Return the expression `left operator right`. A number becomes a constant."""
    operands = [
        value if isinstance(value, Expression) else Expression("constant", (Fraction(value),))
        for value in (left, right)
    ]
    return Expression(operator, tuple(operands))


def evaluate_at(expression, y):
    [value] = expression.evaluate({"y": RationalColumn.from_fractions([Fraction(y)])})
    return value


INVERTIBLE = [
    *map(Y.apply_function, [*FUNCTIONS, "negate"]),
    *map(Y.raise_to_power, [-2, -1, 2, 3]),
    *(combine(Y, operator, c) for operator in ["+", "-", "*", "/", "pow"] for c in (-2.5, 0.5)),
    *(combine(3, operator, Y) for operator in ["+", "-", "*", "/", "pow"]),
    combine(combine(Y, "+", 1).apply_function("log"), "*", -3),
]


@pytest.mark.parametrize("expression", INVERTIBLE)
def test_back_transformation_recovers_a_value_and_an_interval(expression):
    # Between these values of y, the logarithms and the differences pass through 0.
    bounds = [evaluate_at(expression, y) for y in (0.25, 4)]
    assert [apply_inverse(expression, bound) for bound in bounds] == approx([0.25, 4])
    assert invert_interval(expression, min(bounds), max(bounds)) == approx((0.25, 4))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (Y.apply_function("negate"), (-8, 1)),
        (Y.raise_to_power(3), (-1, 2)),
        (combine(Y, "pow", 5), (-1, 8**0.2)),
        (combine(Y, "*", -2), (-4, 0.5)),
        # These are never negative, so the interval starts at 0.
        (Y.raise_to_power(2), (0, math.sqrt(8))),
        (Y.apply_function("sqrt"), (0, 64)),
        (combine(Y, "pow", 0.5), (0, 64)),
    ],
)
def test_an_interval_may_contain_zero(expression, expected):
    assert invert_interval(expression, -1, 8) == approx(expected)


@pytest.mark.parametrize(
    "expression",
    [Y.raise_to_power(-1), combine(2, "/", Y), combine(Y, "pow", -1), Y.apply_function("exp")],
)
@pytest.mark.parametrize("interval", [(-1, 8), (0, 8), (-1, 0)])
def test_an_interval_with_a_pole_or_a_bound_outside_the_range_has_no_inverse(expression, interval):
    assert all(map(math.isnan, invert_interval(expression, *interval)))


@pytest.mark.parametrize(("function", "base"), [("log", math.e), ("log2", 2), ("log10", 10)])
@pytest.mark.parametrize("y", ["1.000000000000000000001", "0.9999999", "1.5", "1e-30"])
def test_a_logarithm_is_accurate_near_one_and_near_zero(function, base, y):
    expected = float(Decimal(y).ln()) / math.log(base)
    assert evaluate_at(Y.apply_function(function), y) == approx(expected, rel=1e-15, abs=0)


@pytest.mark.parametrize(
    ("expression", "y", "is_overflow"),
    [
        (Y.raise_to_power(-1), 5e-324, True),
        (Y.apply_function("exp"), 710, True),
        (Y.raise_to_power(-1), 0, False),
        (Y.apply_function("log"), -1, False),
    ],
)
def test_an_overflow_is_distinguished_from_an_undefined_value(expression, y, is_overflow):
    with pytest.raises(DomainError) as exception_info:
        evaluate_at(expression, y)
    assert exception_info.value.is_overflow == is_overflow


def test_expressions_have_the_same_operators_only_if_they_differ_in_a_name():
    def build_expressions(y):
        sums = [combine(y, "+", 1), combine(y, "+", 2), combine(y, "-", 1), combine(1, "+", y)]
        return [y, y.apply_function("log"), y.raise_to_power(2), y.raise_to_power(3), *sums]

    for i, left in enumerate(build_expressions(Y)):
        for j, right in enumerate(build_expressions(Z)):
            assert left.has_same_operators(right) == (i == j)
