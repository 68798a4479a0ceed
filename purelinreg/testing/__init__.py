"""Test other regression code against the exact solution. This needs only the standard library.

answers.py compares one result with the exact solution of reference.py, within the error bounds of
bounds.py. runner.py does so for a solver on one data set, and solvers.py for each data set of
cases.py. causes.py and convergence.py diagnose a failure.
"""

from .answers import assert_least_squares
from .solvers import check_solver

__all__ = ["assert_least_squares", "check_solver"]
