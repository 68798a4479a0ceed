"""Check that time and memory are linear: ten times the rows may cost at most twelve times each."""

import contextlib
import gc
import io
import time

import purelinreg as plr
from purelinreg.cli.main import main

from .inputs import generate_points, write_csv
from .timing import format_duration, format_verdict, measure_peak_memory, time_functions

ROW_COUNTS, MAX_RATIO = (4_000, 40_000), 12
HEADER = ["Work", *(f"{n:,} rows" for n in ROW_COUNTS), "Time", "Memory", f"Within {MAX_RATIO}×"]


def generate_rows(directory):
    small_jobs, large_jobs = (_build_jobs(directory, row_count) for row_count in ROW_COUNTS)
    for name, small_job in small_jobs.items():
        large_job = large_jobs[name]
        # Other processes interrupt a long job more often, so this compares processor time.
        small_seconds, large_seconds = time_functions(small_job, large_job, clock=time.process_time)
        ratios = [
            large_seconds / small_seconds,
            measure_peak_memory(large_job) / measure_peak_memory(small_job),
        ]
        yield [
            f"`{name}`",
            format_duration(small_seconds),
            format_duration(large_seconds),
            *(f"{ratio:.1f}×" for ratio in ratios),
            format_verdict(max(ratios) <= MAX_RATIO),
        ]


def _build_jobs(directory, row_count):
    x, y = generate_points(row_count)
    model, path = plr.fit(x, y), write_csv(directory, row_count)
    table = plr.read_csv(path)
    predictions, output_path = model.predict(x), str(directory / "predictions.csv")

    def run_command(*argv):
        gc.disable()  # as the program does
        with contextlib.redirect_stdout(io.StringIO()):
            assert main([*argv, path]) == 0
        gc.enable()

    return {
        "sum_formula": lambda: plr.sum_formula(x, y),
        "deviation_formula": lambda: plr.deviation_formula(x, y),
        "train_test_split": lambda: plr.train_test_split(x, y, random_state=0),
        "predict": lambda: model.predict(x),
        "mean_absolute_error": lambda: plr.mean_absolute_error(y, predictions),
        "root_mean_squared_error": lambda: plr.root_mean_squared_error(y, predictions),
        "r2_score": lambda: plr.r2_score(y, predictions),
        "purelinreg check": lambda: run_command("check"),
        "plot_fit": lambda: plr.plot_fit(model, x, y).svg,
        "plot_features": lambda: plr.plot_features(model, x, y).svg,
        "plot_residuals": lambda: plr.plot_residuals(model, x, y).svg,
        "plot_scatter": lambda: plr.plot_scatter(x, y).svg,
        "plot_histogram": lambda: plr.plot_histogram(y).svg,
        "table[mask]": lambda: table[table["x"] > 20]["y"],
        "cross_validate, leave-one-out on a tenth of the rows": lambda: plr.cross_validate(
            x[::10], y[::10], folds=row_count // 10
        ),
        "report": lambda: plr.report(model, x, y),
        "--save-predictions": lambda: run_command("fit", "--save-predictions", output_path),
    }
