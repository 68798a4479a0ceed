"""A pytest autograder for homework.py, whose function takes arrays and returns [b0, b1, ...].

It needs pytest and NumPy. Run it with:  python -m pytest examples/autograder.py
"""

import numpy
import pytest
from homework import fit_regression

from purelinreg.testing import check_solver


def run_homework(rows, y):
    """Adapt the homework's arguments and result to those of check_solver."""
    intercept, *coefficients = fit_regression(numpy.array(rows, float), numpy.array(y, float))
    return coefficients, intercept


@pytest.mark.parametrize("feature_count", [1, 3])
def test_fit_regression(feature_count):
    check_solver(run_homework, features=feature_count, unit_scale=True, tolerance=1e-3)
