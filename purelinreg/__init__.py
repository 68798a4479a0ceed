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
        errors inputs.table render.charts.chart running api.lesson api.reading
        api.fitting.cross_validation api.fitting.descent api.fitting.estimator api.fitting.model
        api.fitting.scores api.fitting.sums api.analysis.anova api.analysis.calibration
        api.analysis.correlation api.analysis.covariance api.analysis.intervals
        api.analysis.summary api.analysis.wald api.diagnostics.diagnosis api.plotting.plots
        api.plotting.data_plots api.plotting.residual_plots api.reporting.report
        api.reporting.worked_solution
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
from .api.analysis.anova import Anova, anova
from .api.analysis.calibration import InversePrediction, inverse_predict
from .api.analysis.correlation import correlation, line_from_summary
from .api.analysis.covariance import Covariance, compute_covariance
from .api.analysis.intervals import Prediction, intervals
from .api.analysis.summary import Summary, summary
from .api.analysis.wald import WaldTest, run_wald_test
from .api.diagnostics.diagnosis import Diagnosis, diagnose
from .api.fitting.cross_validation import CrossValidation, cross_validate
from .api.fitting.descent import Descent, gradient_descent
from .api.fitting.estimator import LinearRegression
from .api.fitting.model import Model, fit, load, solve
from .api.fitting.scores import Scores
from .api.fitting.sums import Sums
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
from .api.plotting.data_plots import plot_histogram, plot_scatter, plot_scatter_matrix
from .api.plotting.plots import plot_features, plot_fit, plot_loss
from .api.plotting.residual_plots import plot_residuals
from .api.reading import read_csv, read_csv_chunks, read_excel
from .api.reporting.report import Report, report
from .api.reporting.worked_solution import Working, explain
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
    "plot_histogram",
    "plot_loss",
    "plot_residuals",
    "plot_scatter",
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
