"""Synthetic inputs, which are the same on every run."""

__lazy_modules__ = ["openpyxl"]  # most parts of the benchmark do not need it

import os
import random
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import openpyxl

LINE_FORMATS = {
    "fixed decimals": "{:.3f},{:.2f}\n".format,
    "17-digit floats": "{!r},{!r}\n".format,  # as pandas writes them
    "floats with exponents": "{:.18e},{:.18e}\n".format,  # as NumPy writes them
    "ISO timestamps": lambda x, y: f"{_format_timestamp(x)},{y:.2f}\n",
    "space-delimited": "{:10.3f} {:10.2f}\n".format,
}


@cache
def generate_points(row_count):
    """Return the lists x and y of a line with normal errors. Callers must not mutate them."""
    generator = random.Random(row_count)
    x = [generator.uniform(0, 100) for _ in range(row_count)]
    return x, [3 * value - 20 + generator.gauss(0, 25) for value in x]


def generate_features(row_count, feature_count):
    """Return rows of standard normal features, and y."""
    generator = random.Random(feature_count)
    rows = [[generator.gauss(0, 1) for _ in range(feature_count)] for _ in range(row_count)]
    return rows, [sum(row) + generator.gauss(0, 1) for row in rows]


def generate_groups(row_count, level_count):
    """Return the columns for a formula: the positive numbers x and y, and the categorical g."""
    generator = random.Random(level_count)
    x = [generator.uniform(1, 100) for _ in range(row_count)]
    levels = [index % level_count for index in range(row_count)]
    y = [
        value * (1 + level % 3) * generator.lognormvariate(0, 0.3)
        for value, level in zip(x, levels, strict=True)
    ]
    return {"x": x, "g": [f"g{level:03}" for level in levels], "y": y}


def write_csv(directory, row_count, line_format="fixed decimals"):
    """Write `generate_points` to a file in `directory`, unless it exists. Return its path."""
    path = directory / f"{row_count} {line_format}.csv"
    if not path.exists():
        header = "x y\n" if line_format == "space-delimited" else "x,y\n"
        lines = map(LINE_FORMATS[line_format], *generate_points(row_count), strict=True)
        path.write_text(header + "".join(lines))
    return str(path)


def get_salary_path(directory):
    """Return the path of the salary data or, without PURELINREG_DATA, of 30 synthetic rows."""
    path = Path(os.environ.get("PURELINREG_DATA", directory), "Salary_dataset.csv").resolve()
    return str(path) if path.exists() else write_csv(directory, 30)


def write_wide_csv(directory, row_count, feature_count):
    """Write `generate_features` to a file in `directory`, as x0, x1, ... and y. Return its path."""
    path = directory / f"{row_count} by {feature_count}.csv"
    rows, y = generate_features(row_count, feature_count)
    header = [*(f"x{j}" for j in range(feature_count)), "y"]
    lines = [header, *([*row, value] for row, value in zip(rows, y, strict=True))]
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return str(path)


def write_workbook(directory, row_count):
    """Write `generate_points` to an Excel workbook in `directory`. Return its path."""
    path, workbook = directory / f"{row_count}.xlsx", openpyxl.Workbook()
    for row in [("x", "y"), *zip(*generate_points(row_count), strict=True)]:
        workbook.active.append(row)
    workbook.save(path)
    return str(path)


def _format_timestamp(x):
    return (datetime(2024, 1, 1) + timedelta(seconds=round(x * 300_000))).isoformat(" ")
