"""Compare purelinreg with its speed and memory targets."""

import re
import statistics
import time
from pathlib import Path

import sympy

import purelinreg as plr

from .inputs import generate_features, generate_points, get_salary_path, write_csv, write_wide_csv
from .timing import (
    COMMAND,
    assert_close,
    format_duration,
    format_speedup,
    format_verdict,
    time_functions,
    time_processes,
)

HEADER = ["Work", "Compared with", "purelinreg", "Peer", "Result", "Target", "Met"]
MILLION, LARGE_ROW_COUNT = 1_000_000, 500_000
FILE_SPEEDUP_TARGETS = {
    "fixed decimals": 2,
    "17-digit floats": 1.2,
    "floats with exponents": 1.2,
    "ISO timestamps": 1.5,
}

PANDAS_NAME = "pandas and scikit-learn"
PANDAS_SCRIPT = """
import sys, pandas
from sklearn import linear_model, metrics, model_selection
table = pandas.read_csv(sys.argv[1])
if table.iloc[:, -2].dtype.kind not in "if":
    days = (pandas.to_datetime(table.iloc[:, -2]) - pandas.Timestamp(0)) / pandas.Timedelta(days=1)
    table = table.assign(**{table.columns[-2]: days})
x = x_test = table.iloc[:, [-2]]
y = y_test = table.iloc[:, -1]
if len(sys.argv) > 2:
    x, x_test, y, y_test = model_selection.train_test_split(x, y, test_size=0.2, random_state=42)
model = linear_model.LinearRegression().fit(x, y)
predicted = model.predict(x_test)
scores = metrics.mean_absolute_error, metrics.mean_squared_error, metrics.r2_score
print(model.coef_[0], model.intercept_, *(score(y_test, predicted) for score in scores))
"""
CHUNKS_SCRIPT = """
import sys, purelinreg as plr
print(plr.solve(sum(plr.Sums.of(c["x"], c["y"]) for c in plr.read_csv_chunks(sys.argv[1]))).slope)
"""


def generate_rows(directory):
    yield _measure_small_file(directory)
    yield from _measure_large_files(directory)
    yield _measure_check_command(directory)
    yield _measure_sliding_window()
    yield _measure_against_sympy()
    yield _measure_many_features()
    yield _measure_chunked_reading(directory)
    yield _measure_plot_size()


def _measure_small_file(directory):
    result, peer_result = _time_fit_command(
        get_salary_path(directory), "--test-size", "0.2", rounds=4
    )
    work = "`purelinreg fit` with a split, 30 rows, whole process"
    return format_speedup(work, PANDAS_NAME, result.seconds, peer_result.seconds, 25)


def _measure_large_files(directory):
    for line_format, target in FILE_SPEEDUP_TARGETS.items():
        path = write_csv(directory, LARGE_ROW_COUNT, line_format)
        result, peer_result = _time_fit_command(path, rounds=2)
        work = f"`purelinreg fit`, {LARGE_ROW_COUNT:,} rows of {line_format}"
        yield format_speedup(work, PANDAS_NAME, result.seconds, peer_result.seconds, target)
        yield _format_memory_ratio(result.peak_bytes, peer_result.peak_bytes, max_ratio=1)


def _measure_check_command(directory):
    path = write_wide_csv(directory, 5000, 50)
    commands = ([*COMMAND, name, path] for name in ("check", "fit"))
    check, fit = time_processes(*commands, rounds=1)
    work = "`purelinreg check`, 5,000 rows of 50 floats"
    return _format_time_ratio(work, "`fit`", check.seconds, fit.seconds, 3)


def _measure_sliding_window():
    # The window wraps around the points, so each run leaves the line in its initial state.
    size, step_count = 60, 500
    x, y = (values * 2 for values in generate_points(step_count))
    windows = [(x[i : i + size], y[i : i + size]) for i in range(1, step_count + 1)]
    steps = [(x[i], y[i], x[i + size], y[i + size]) for i in range(step_count)]
    line = plr.RunningLine()
    for point in zip(x[:size], y[:size], strict=True):
        line.add(*point)

    def run():
        for old_x, old_y, new_x, new_y in steps:
            line.remove(old_x, old_y)
            line.add(new_x, new_y)
            slope = line.slope
        return slope

    def run_peer():
        return [statistics.linear_regression(*window).slope for window in windows][-1]

    assert_close(run(), run_peer())
    times = (seconds / step_count for seconds in time_functions(run, run_peer, max_rounds=40))
    work = f"`RunningLine`, one step of a {size}-point window"
    return format_speedup(work, "`statistics`", *times, 2)


def _measure_against_sympy():
    rows, y = generate_features(1000, 10)
    design_matrix = sympy.Matrix([[1, *map(sympy.Rational, row)] for row in rows])
    target = sympy.Matrix([sympy.Rational(value) for value in y])

    def run():
        return plr.fit(rows, y).exact.intercept

    def run_peer():
        return design_matrix.solve_least_squares(target)[0]

    assert_close(run(), run_peer(), tolerance=0)
    times = time_functions(run, run_peer)
    return format_speedup("`fit`, 1,000 rows of 10 floats", "SymPy, also exact", *times, 20)


def _measure_many_features():
    wide, narrow = generate_features(1000, 50), generate_features(1000, 10)
    times = time_functions(
        lambda: plr.summary(plr.fit(*wide)), lambda: plr.summary(plr.fit(*narrow))
    )
    work = "`fit` and `summary`, 1,000 rows of 50 floats"
    return _format_time_ratio(work, "the same with 10", *times, 100)


def _measure_chunked_reading(directory):
    source_path, path = write_csv(directory, MILLION), directory / "ten-million.csv"
    header, _, body = Path(source_path).read_text().partition("\n")
    path.write_text(f"{header}\n{body * 10}")  # repeating the rows leaves the exact slope unchanged
    [result] = time_processes(["-c", CHUNKS_SCRIPT, str(path)], rounds=1)
    table = plr.read_csv(source_path)
    assert_close(result.stdout, plr.fit(table["x"], table["y"]).slope, tolerance=0)
    work = "`read_csv_chunks` and `Sums`, 10,000,000 rows"
    return _format_size(work, result.seconds, result.peak_bytes, max_megabytes=30)


def _measure_plot_size():
    x, y = generate_points(MILLION)
    start = time.perf_counter()
    byte_count = len(plr.plot_residuals(plr.fit(x, y), x, y).svg.encode())
    seconds = time.perf_counter() - start
    return _format_size("`plot_residuals`, 1,000,000 points", seconds, byte_count, max_megabytes=1)


def _time_fit_command(path, *options, rounds):
    commands = [*COMMAND, "fit", path, *options], ["-c", PANDAS_SCRIPT, path, *options]
    result, peer_result = time_processes(*commands, rounds=rounds)
    slope = re.search(r"= (\S+)", result.stdout)[1]
    assert_close(slope, peer_result.stdout.split()[0], tolerance=1e-5)
    return result, peer_result


def _format_time_ratio(work, other_name, seconds, other_seconds, max_ratio):
    ratio = seconds / other_seconds
    return [
        work, other_name, format_duration(seconds), format_duration(other_seconds),
        f"{ratio:.3g}× the time", f"{max_ratio}× at most", format_verdict(ratio <= max_ratio),
    ]  # fmt: skip


def _format_memory_ratio(byte_count, peer_byte_count, max_ratio):
    ratio = byte_count / peer_byte_count
    return [
        "The same, peak memory", PANDAS_NAME,
        f"{byte_count / 1e6:.0f} MB", f"{peer_byte_count / 1e6:.0f} MB",
        f"{ratio:.2f}× the memory", f"under {max_ratio:.2g}×", format_verdict(ratio < max_ratio),
    ]  # fmt: skip


def _format_size(work, seconds, byte_count, max_megabytes):
    megabytes = byte_count / 1e6
    return [
        work, "", format_duration(seconds), "", f"{megabytes:.2g} MB", f"under {max_megabytes} MB",
        format_verdict(megabytes < max_megabytes),
    ]  # fmt: skip
