"""Time the work that grows fastest with folds, contrasts, levels, features and targets.

Each job has a target against the last release, and runs beside its closest peer.
"""

import random
import warnings
from functools import partial

import numpy
import pandas
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn import datasets, linear_model, metrics, model_selection, preprocessing
from statsmodels.stats import diagnostic

import purelinreg as plr

from .inputs import generate_features, generate_groups, get_salary_path
from .release import RELEASE_NAME, compare_command, compare_jobs
from .targets import PANDAS_NAME, PANDAS_SCRIPT
from .timing import Job, format_duration, format_speedup, time_processes

HEADER = ["Work", "purelinreg", RELEASE_NAME, "Result", "Target", "Met", "Peer", "Peer's time"]


def generate_rows(directory):
    for comparison in compare_jobs(directory, generate_jobs, time_peers=True):
        yield _format_row(*comparison)
    arguments = [get_salary_path(directory), "--test-size", "0.2"]
    times = compare_command(directory, ["fit", *arguments], rounds=20)
    [peer_result] = time_processes(["-c", PANDAS_SCRIPT, *arguments], rounds=2)
    work = "`purelinreg fit` with a split, 30 rows, whole process"
    yield _format_row(work, 1.2, PANDAS_NAME, *times, peer_result.seconds)


def generate_jobs(directory):
    yield _build_leave_one_out_job()
    yield _build_wald_job()
    yield _build_robust_summary_job()
    yield from _generate_estimator_jobs()
    yield from _generate_many_feature_jobs()


def _build_leave_one_out_job():
    rows, y = generate_features(2000, 3)

    def run_peer():
        estimator, folds = linear_model.LinearRegression(), model_selection.LeaveOneOut()
        predictions = model_selection.cross_val_predict(estimator, numpy.array(rows), y, cv=folds)
        return metrics.mean_squared_error(y, predictions)

    return Job(
        "Leave-one-out, 2,000 rows of 3 floats",
        lambda: plr.cross_validate(rows, y, folds=len(y)).mse,
        "scikit-learn", run_peer, min_speedup=5,
    )  # fmt: skip


def _build_wald_job():
    (rows, y), generator = generate_features(1000, 15), random.Random(14)
    model, ols = plr.fit(rows, y), sm.OLS(y, sm.add_constant(rows)).fit()
    contrasts = [{name: generator.gauss(0, 1) for name in model.coefficients} for _ in range(14)]
    matrix = [[0, *contrast.values()] for contrast in contrasts]
    return Job(
        "A joint Wald test, 14 dense contrasts of 15 floats",
        lambda: plr.run_wald_test(model, contrasts).f,
        "statsmodels", lambda: ols.f_test(numpy.array(matrix)).fvalue, min_speedup=10,
    )  # fmt: skip


def _build_robust_summary_job():
    data, formula = generate_groups(3000, 150), "y ~ x + g"

    def run():
        model = plr.fit(data, formula=formula)
        return plr.summary(model, covariance=plr.compute_covariance(model, data, kind="HC3")).f

    return Job(
        "`fit`, HC3 and `summary`, 3,000 rows with 150 levels", run, "statsmodels",
        lambda: smf.ols(formula, pandas.DataFrame(data)).fit(cov_type="HC3").fvalue,
        min_speedup=1.5,
    )  # fmt: skip


def _generate_estimator_jobs():
    warnings.filterwarnings("ignore", "X has rank")
    diabetes, progression = datasets.load_diabetes(return_X_y=True)
    cases = {
        f"diabetes after `{name}`": (transformer.fit_transform(diabetes), progression)
        for name, transformer in [
            ("PolynomialFeatures(2)", preprocessing.PolynomialFeatures(2)),
            ("SplineTransformer()", preprocessing.SplineTransformer()),
        ]
    }
    rows, y = generate_features(500, 45)
    targets = [[value, value**2, row[0] - value] for row, value in zip(rows, y, strict=True)]
    cases["3 targets on 45 floats"] = rows, targets

    def predict_first_row(library, X, y):
        return float(numpy.sum(library.LinearRegression().fit(X, y).predict(X[:1])))

    for name, data in cases.items():
        run, run_peer = (partial(predict_first_row, each, *data) for each in (plr, linear_model))
        yield Job(f"`LinearRegression`, {name}", run, "scikit-learn", run_peer, min_speedup=2)


def _generate_many_feature_jobs():
    rows, y = generate_features(1000, 50)
    yield Job(
        "`fit` and `summary`, 1,000 rows of 50 floats", lambda: plr.summary(plr.fit(rows, y)).f,
        "statsmodels", lambda: sm.OLS(y, sm.add_constant(rows)).fit().fvalue,
    )  # fmt: skip

    rows, y = generate_features(500, 15)

    def run_peer():
        X = sm.add_constant(numpy.hstack([rows, numpy.square(rows)]))
        return diagnostic.het_breuschpagan(sm.OLS(y, X).fit().resid, X)[0]

    yield Job(
        "`fit` and `diagnose`, 500 rows of 15 floats and their squares",
        lambda: plr.diagnose(plr.fit(rows, y, degree=2), rows, y).breusch_pagan.statistic,
        "statsmodels, Breusch-Pagan only", run_peer,
    )  # fmt: skip


def _format_row(work, min_speedup, peer_name, seconds, release_seconds, peer_seconds):
    _, _, *cells = format_speedup(work, RELEASE_NAME, seconds, release_seconds, min_speedup)
    return [work, *cells, peer_name, format_duration(peer_seconds)]
