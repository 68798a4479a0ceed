"""Least-squares linear regression in pure Python, computed exactly and rounded once.

>>> import purelinreg as plr
>>> model = plr.fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7])
>>> print(model)
y = 1 * x + 1.4

To learn how it works, read formulas.py, then metrics.py, then split.py.
"""

# Each module loads on first use, so a fit does not wait for the plots and the report.
__lazy_modules__ = [__name__] + [
    f"{__name__}.{module}"
    for module in """
        errors inputs.table api.reading render.charts.chart running api.lesson
        api.anova api.calibration api.correlation api.covariance api.cross_validation api.descent
        api.diagnosis api.estimator api.intervals api.model api.plots api.report api.residual_plots
        api.scores api.summary api.sums api.wald api.worked_solution
    """.split()
]

import sys
from importlib import import_module
from types import ModuleType

if sys.version_info < (3, 14):  # before an import below can raise SyntaxError
    raise ImportError(
        f"purelinreg requires Python 3.14 or later; this is Python {sys.version.split()[0]}. "
        "On Python 3.11 or later, copy formulas.py, metrics.py, split.py (with shuffle.py) or "
        "running.py from the package: each works alone."
    )

from . import testing
from .api.anova import Anova, anova
from .api.calibration import InversePrediction, inverse_predict
from .api.correlation import correlation, line_from_summary
from .api.covariance import Covariance, compute_covariance
from .api.cross_validation import CrossValidation, cross_validate
from .api.descent import Descent, gradient_descent
from .api.diagnosis import Diagnosis, diagnose
from .api.estimator import LinearRegression
from .api.intervals import Prediction, intervals
from .api.lesson import (
    Line,
    deviation_formula,
    mean_absolute_error,
    mean_squared_error,
    r2_score,
    root_mean_squared_error,
    sum_formula,
    train_test_split,
)
from .api.model import Model, fit, load, solve
from .api.plots import plot_features, plot_fit, plot_loss, plot_scatter_matrix
from .api.reading import read_csv, read_csv_chunks, read_excel
from .api.report import Report, report
from .api.residual_plots import plot_residuals
from .api.scores import Scores
from .api.summary import Summary, summary
from .api.sums import Sums
from .api.wald import WaldTest, run_wald_test
from .api.worked_solution import Working, explain
from .errors import DataError, LimitError, NoUniqueAnswerError, RegressionError
from .inputs.table import Table
from .render.charts.chart import Figure
from .running import RunningLine

__version__ = "0.4.0"
__all__ = [
    "Anova",
    "Covariance",
    "CrossValidation",
    "DataError",
    "Descent",
    "Diagnosis",
    "Figure",
    "InversePrediction",
    "LimitError",
    "Line",
    "LinearRegression",
    "Model",
    "NoUniqueAnswerError",
    "Prediction",
    "RegressionError",
    "Report",
    "RunningLine",
    "Scores",
    "Summary",
    "Sums",
    "Table",
    "WaldTest",
    "Working",
    "anova",
    "compute_covariance",
    "correlation",
    "cross_validate",
    "deviation_formula",
    "diagnose",
    "explain",
    "fit",
    "gradient_descent",
    "intervals",
    "inverse_predict",
    "line_from_summary",
    "load",
    "mean_absolute_error",
    "mean_squared_error",
    "plot_features",
    "plot_fit",
    "plot_loss",
    "plot_residuals",
    "plot_scatter_matrix",
    "r2_score",
    "read_csv",
    "read_csv_chunks",
    "read_excel",
    "report",
    "root_mean_squared_error",
    "run_wald_test",
    "solve",
    "sum_formula",
    "summary",
    "testing",
    "train_test_split",
]


def __getattr__(name: str) -> ModuleType:
    """Import `strategies` on first use: it needs Hypothesis, and 3.14 has no lazy imports."""
    if name == "strategies":
        return import_module(".strategies", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
