"""Time each public function and command on a small and a large input, with its closest peer.

Both sides start from the same Python lists or file, and return one number that must agree.
"""

import statistics
from functools import partial

import numpy
import pandas
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn import linear_model, metrics, model_selection
from statsmodels.stats import diagnostic, stattools

import purelinreg as plr
from purelinreg.testing import assert_least_squares

from .inputs import (
    generate_features,
    generate_groups,
    generate_points,
    write_csv,
    write_wide_csv,
    write_workbook,
)
from .timing import (
    COMMAND,
    MIN_SPEEDUP,
    Job,
    assert_close,
    format_duration,
    time_functions,
    time_processes,
)

ROW_COUNTS = (30, 100_000)
HEADER = [
    "Work",
    "Peer",
    *(f"{library}, {n:,} rows" for n in ROW_COUNTS for library in ("purelinreg", "Peer")),
]
METRICS = ["mean_absolute_error", "mean_squared_error", "root_mean_squared_error", "r2_score"]
MIN_LESSON_SPEEDUP = 0.5  # the plain code of the lesson may take twice as long on the large input
FORMULA = "log(y) ~ log(x) * g"


def generate_rows(directory):
    for generate_jobs in generate_released_jobs, _generate_new_jobs:
        for small, large in zip(*(generate_jobs(directory, n) for n in ROW_COUNTS), strict=True):
            yield [f"`{small.name}`", small.peer_name, *_time_job(small), *_time_job(large)]
    for commands in zip(*(build_commands(directory, n) for n in ROW_COUNTS), strict=True):
        results = time_processes(*([*COMMAND, *argv] for _, argv in commands), rounds=2)
        small, large = (format_duration(result.seconds) for result in results)
        yield [f"`purelinreg {commands[0][0]}`", "", small, "", large, ""]


def generate_released_jobs(directory, row_count):
    """Yield the jobs that the last release can run too."""
    for generate_jobs in (
        _generate_lesson_jobs,
        _generate_fit_jobs,
        _generate_reader_jobs,
        _generate_inference_jobs,
        _generate_formula_jobs,
        _generate_output_jobs,
    ):
        yield from generate_jobs(directory, row_count)


def _time_job(job):
    if job.run_peer is None:
        return [format_duration(*time_functions(job.run)), ""]
    results = {}  # from the timed calls, since some jobs are too slow to run again
    times = time_functions(
        lambda: results.update(actual=job.run()), lambda: results.update(expected=job.run_peer())
    )
    assert_close(**results)
    return map(format_duration, times)


def _generate_lesson_jobs(directory, row_count):
    x, y = generate_points(row_count)
    predictions = plr.fit(x, y).predict(x)
    min_speedup = MIN_LESSON_SPEEDUP if row_count == ROW_COUNTS[-1] else MIN_SPEEDUP

    for function in plr.sum_formula, plr.deviation_formula:
        yield Job(
            function.__name__, lambda function=function: float(function(x, y).slope),
            "`statistics`", lambda: statistics.linear_regression(x, y).slope, min_speedup,
        )  # fmt: skip
    yield Job(
        "train_test_split", lambda: plr.train_test_split(x, y, random_state=1)[1][0],
        "scikit-learn", lambda: model_selection.train_test_split(x, y, random_state=1)[1][0],
        min_speedup,
    )  # fmt: skip
    for name in METRICS:
        run, run_peer = (partial(getattr(m, name), y, predictions) for m in (plr, metrics))
        yield Job(name, run, "scikit-learn", run_peer, min_speedup)


def _generate_fit_jobs(directory, row_count):
    x, y = generate_points(row_count)
    rows = [[value] for value in x]
    model, estimator = plr.fit(x, y), linear_model.LinearRegression().fit(rows, y)

    yield Job(
        "fit", lambda: plr.fit(x, y).slope,
        "`statistics`", lambda: statistics.linear_regression(x, y).slope,
    )  # fmt: skip
    yield Job("fit", lambda: plr.fit(x, y).slope, "NumPy", lambda: numpy.polyfit(x, y, 1)[0])
    yield Job(
        "LinearRegression", lambda: plr.LinearRegression().fit(rows, y).coef_[0],
        "scikit-learn", lambda: linear_model.LinearRegression().fit(rows, y).coef_[0],
    )  # fmt: skip
    yield Job(
        "predict", lambda: model.predict(x)[0],
        "scikit-learn", lambda: estimator.predict(rows)[0],
    )  # fmt: skip
    yield Job(
        "evaluate", lambda: model.evaluate(x, y).r_squared,
        "scikit-learn", lambda: estimator.score(rows, y),
    )  # fmt: skip
    yield Job(
        "cross_validate", lambda: plr.cross_validate(x, y).folds[0].r_squared,
        "scikit-learn", lambda: model_selection.cross_val_score(estimator, rows, y)[0],
    )  # fmt: skip
    yield Job("solve(Sums + Sums)", lambda: plr.solve(model.sums + model.sums))
    yield Job("gradient_descent", lambda: plr.gradient_descent(x, y))
    yield Job("assert_least_squares", lambda: assert_least_squares(x, y, slope=model.slope))


def _generate_reader_jobs(directory, row_count):
    path = write_csv(directory, row_count)
    spaced_path = write_csv(directory, row_count, "space-delimited")
    yield Job(
        "read_csv", lambda: plr.read_csv(path)["y"][-1],
        "pandas", lambda: pandas.read_csv(path)["y"].iloc[-1],
    )  # fmt: skip
    yield Job(
        "read_csv, space-delimited", lambda: plr.read_csv(spaced_path)["y"][-1],
        "pandas", lambda: pandas.read_csv(spaced_path, sep=r"\s+")["y"].iloc[-1],
    )  # fmt: skip
    yield Job(
        "read_csv_chunks", lambda: [c["y"][-1] for c in plr.read_csv_chunks(path)][-1],
        "pandas", lambda: [c["y"].iloc[-1] for c in pandas.read_csv(path, chunksize=10_000)][-1],
    )  # fmt: skip
    workbook_path = write_workbook(directory, min(row_count, 10_000))
    yield Job(
        "read_excel, 10,000 rows at most", lambda: plr.read_excel(workbook_path)["y"][-1],
        "pandas", lambda: pandas.read_excel(workbook_path)["y"].iloc[-1],
    )  # fmt: skip


def _generate_inference_jobs(directory, row_count):
    x, y = generate_points(row_count)

    def fit_ols():
        return sm.OLS(y, sm.add_constant(x)).fit()

    def run_peer_diagnostics():
        result = fit_ols()
        _ = result.get_influence().cooks_distance
        diagnostic.linear_reset(result, use_f=True)
        stattools.jarque_bera(result.resid)
        stattools.durbin_watson(result.resid)
        stats.shapiro(result.resid[:5000])
        return diagnostic.het_breuschpagan(result.resid, result.model.exog)[0]

    model, ols = plr.fit(x, y), fit_ols()
    yield Job(
        "summary(fit(...))", lambda: plr.summary(plr.fit(x, y)).terms[1].low,
        "statsmodels", lambda: fit_ols().conf_int()[1, 0],
    )  # fmt: skip
    yield Job(
        "compute_covariance(fit(...), HC3)",
        lambda: plr.compute_covariance(plr.fit(x, y), x, y, kind="HC3")["x"]["x"],
        "statsmodels", lambda: fit_ols().cov_HC3[1, 1],
    )  # fmt: skip
    yield Job(
        "run_wald_test", lambda: plr.run_wald_test(model, {"x": 1}, value=2).t,
        "statsmodels", lambda: ols.t_test(([0, 1], 2)).tvalue.item(),
    )  # fmt: skip
    yield Job(
        "intervals", lambda: plr.intervals(model, x)[0].prediction[1],
        "statsmodels", lambda: ols.get_prediction(sm.add_constant(x)).conf_int(obs=True)[0, 1],
    )  # fmt: skip
    yield Job(
        "diagnose", lambda: plr.diagnose(model, x, y).breusch_pagan.statistic,
        "statsmodels", run_peer_diagnostics,
    )  # fmt: skip
    yield Job(
        "correlation", lambda: plr.correlation(x, y),
        "`statistics`", lambda: statistics.correlation(x, y),
    )  # fmt: skip
    yield Job("inverse_predict", lambda: plr.inverse_predict(model, [50, 51]))


def _generate_formula_jobs(directory, row_count):
    data, many_levels = generate_groups(row_count, 3), generate_groups(max(row_count, 1000), 280)
    model, model_path = plr.fit(data, formula=FORMULA), directory / "saved.json"

    def fit_peer(formula, columns):
        return smf.ols(formula.replace("log", "numpy.log"), pandas.DataFrame(columns)).fit()

    def save_and_load():
        model.save(model_path)
        return plr.load(model_path)

    yield Job(
        "fit with a formula", lambda: plr.fit(data, formula=FORMULA).r_squared,
        "statsmodels", lambda: fit_peer(FORMULA, data).rsquared,
    )  # fmt: skip
    yield Job(
        "anova(fit(...))", lambda: plr.anova(plr.fit(data, formula=FORMULA)).rows[2].f,
        "statsmodels", lambda: sm.stats.anova_lm(fit_peer(FORMULA, data))["F"].iloc[2],
    )  # fmt: skip
    yield Job(
        "summary(fit(...)), 280 levels, 1,000 rows or more",
        lambda: plr.summary(plr.fit(many_levels, formula="y ~ x + g")).terms[1].t,
        "statsmodels", lambda: fit_peer("y ~ x + g", many_levels).tvalues["x"],
    )  # fmt: skip
    yield Job("save, then load", save_and_load)


def _generate_output_jobs(directory, row_count):
    x, y = generate_points(row_count)
    model, descent = plr.fit(x, y), plr.gradient_descent(*generate_points(30))
    yield Job("explain", lambda: plr.explain(x, y).text)
    yield Job("plot_fit", lambda: plr.plot_fit(model, x, y).svg)
    yield Job("plot_features", lambda: plr.plot_features(model, x, y).svg)
    yield Job("plot_residuals", lambda: plr.plot_residuals(model, x, y).svg)
    rows, _ = generate_features(row_count, 4)
    columns = dict(zip("abcd", map(list, zip(*rows, strict=True)), strict=True))
    yield Job("plot_scatter_matrix, 4 columns", lambda: plr.plot_scatter_matrix(columns).svg)
    yield Job("plot_loss", lambda: plr.plot_loss(descent).svg)
    yield Job("report", lambda: plr.report(model, x, y))


def _generate_new_jobs(directory, row_count):
    x, y = generate_points(row_count)
    yield Job("plot_scatter", lambda: plr.plot_scatter(x, y).svg)
    yield Job("plot_histogram", lambda: plr.plot_histogram(y).svg)

    path = write_csv(directory, row_count)
    table, frame = plr.read_csv(path), pandas.read_csv(path)

    def select_last_y(rows):
        return list(rows[(rows["x"] > 20) & ~(rows["y"] < 50)]["y"][-1:]).pop()

    yield Job(
        "table[mask]", lambda: select_last_y(table), "pandas", lambda: select_last_y(frame)
    )  # fmt: skip
    yield Job("str(table)", lambda: str(table))
    wide_path, names = write_wide_csv(directory, row_count, 9), ["x3", "y"]
    yield Job(
        "read_csv(columns=...), 2 of 10", lambda: plr.read_csv(wide_path, columns=names)["y"][-1],
        "pandas", lambda: pandas.read_csv(wide_path, usecols=names)["y"].iloc[-1],
    )  # fmt: skip


def build_commands(directory, row_count):
    """Return the name and the arguments of each command. `predict` reads the saved model."""
    path = write_csv(directory, row_count)
    model_path, csv_path, html_path = (
        str(directory / f"output-{row_count}.{suffix}") for suffix in ("json", "csv", "html")
    )
    formula_options = ["--formula", "y~sqrt(x)+x^2", "--anova", "--save-model", model_path]
    predict_options = ["--predict-file", path, "--save-predictions", csv_path]
    return [
        ("fit", ["fit", path]),
        ("fit --formula", ["fit", path, *formula_options]),
        ("predict", ["predict", model_path, *predict_options]),
        ("check", ["check", path]),
        ("explain", ["explain", path]),
        ("report", ["report", path, "--output", html_path]),
    ]
