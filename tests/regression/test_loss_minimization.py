"""Gradient descent on columns whose means and standard deviations are small integers."""

from fractions import Fraction

import pytest

from purelinreg.columns.exact import RationalColumn
from purelinreg.regression.descent import compute_curvature_bound, compute_distance, minimize_loss

# The constant; a term of mean 0 and standard deviation 3; and one of mean 5 and deviation 2.
X = [RationalColumn(values) for values in ([1, 1, 1, 1], [-3, -3, 3, 3], [3, 7, 3, 7])]


def test_the_curvature_bound_is_the_trace():
    assert compute_curvature_bound(X, standardize=False) == 1 + 3**2 + (5**2 + 2**2)
    assert compute_curvature_bound(X, standardize=True) == 2


@pytest.mark.parametrize(("y", "y_scale"), [([0, 8, 8, 0], 4), ([6, 6, 6, 6], 1)])
@pytest.mark.parametrize(
    ("errors", "distance"), [((-2, 0, 0), 2), ((0, -1, 0), 3), ((0, 0, 1), 5), ((-5, 0, 1), 2)]
)
def test_the_distance_is_in_standard_deviations(errors, distance, y, y_scale):
    b = [Fraction(7 + error) for error in errors]
    assert compute_distance(X, RationalColumn(y), b, [7] * 3) == Fraction(distance, y_scale)


def test_descent_stops_when_the_gradient_is_zero():
    # On the constant, a rate of 1/2 reaches the mean in one step.
    assert minimize_loss([[1, 1]], [2, 4], 0.5, max_steps=9, tolerance=0) == ([3], [10, 1])
