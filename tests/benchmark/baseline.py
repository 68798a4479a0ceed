"""Time every function and command beside the last release: none may take 1.25 times as long."""

from . import functions
from .inputs import LINE_FORMATS, write_csv
from .release import RELEASE_NAME, compare_command, compare_jobs
from .timing import MIN_SPEEDUP, format_speedup

HEADER = ["Work", "Rows", "purelinreg", RELEASE_NAME, "Result", "Target", "Met"]


def generate_rows(directory):
    for row_count in functions.ROW_COUNTS:
        rows = f"{row_count:,}"
        results = compare_jobs(directory, functions.generate_released_jobs, row_count)
        for result in {result.name: result for result in results}.values():  # `fit` has two peers
            times = result.seconds, result.release_seconds
            yield format_speedup(f"`{result.name}`", rows, *times, result.min_speedup)
        commands = functions.build_commands(directory, row_count) + [
            (f"fit, {name}", ["fit", write_csv(directory, row_count, name)])
            for name in list(LINE_FORMATS)[1:]
        ]
        for name, argv in commands:
            times = compare_command(directory, argv, rounds=3)
            yield format_speedup(f"`purelinreg {name}`", rows, *times, MIN_SPEEDUP)
