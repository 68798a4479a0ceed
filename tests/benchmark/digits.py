"""python -m tests.benchmark.digits DIRECTORY: print the correct digits on NIST's data sets.

DIRECTORY contains nist/*.dat. Every library runs with its default settings.
"""

import math
import sys
import warnings
from pathlib import Path

import numpy
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

import purelinreg as plr

from .. import nist
from ..support import get_estimates


def solve_with_each_library(case):
    """Return a list of coefficients, the intercept first, for each column of the table."""
    has_intercept, degree = case.options["intercept"], case.options["degree"]
    rows, y = numpy.array(case.rows, dtype=float), numpy.array(case.y, dtype=float)
    terms = numpy.hstack([rows**power for power in range(1, degree + 1)])
    design_matrix = sm.add_constant(terms) if has_intercept else terms
    estimator = LinearRegression(fit_intercept=has_intercept).fit(terms, y)
    return [
        [float(b) for b in get_estimates(plr.fit(case.rows, case.y, **case.options))],
        [float(b) for b in get_estimates(plr.fit(rows, y, **case.options))],
        [*([estimator.intercept_] if has_intercept else []), *estimator.coef_],
        sm.OLS(y, design_matrix).fit().params,
        numpy.linalg.lstsq(design_matrix, y)[0],
    ]


warnings.simplefilter("ignore")
print("| Set | purelinreg | purelinreg, given floats | scikit-learn | statsmodels | NumPy |")
print("| --- |" + " --: |" * 5)
for name in nist.NAMES:
    case = nist.load(Path(sys.argv[1]), name)
    digit_counts = [
        nist.count_correct_digits(b, case.estimates) for b in solve_with_each_library(case)
    ]
    print(f"| {name} | {' | '.join(str(math.floor(count)) for count in digit_counts)} |")
