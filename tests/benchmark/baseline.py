"""Compare this checkout with release 0.2.0, which is extracted from the Git history."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

from .timing import assert_close, format_speedup

RELEASE_NAME, RELEASE_COMMIT = "release 0.2.0", "146edd4"
ROOT = Path(__file__).resolve().parents[2]
HEADER = ["Work", "Compared with", "purelinreg", "Baseline", "Result", "Target", "Met"]

SMALL, LARGE = "x, y = generate_points(30)", "x, y = generate_points(100_000)"
FITTED = f"{LARGE}; model = plr.fit(x, y)"
# The description, the setup code, an expression whose value must agree, and the target speedup.
JOBS = [
    ("`sum_formula`, 100,000 floats", LARGE, "plr.sum_formula(x, y).slope", 10),
    ("`deviation_formula`, 100,000 floats", LARGE, "plr.deviation_formula(x, y).slope", 10),
    ("`sum_formula`, 30 floats", SMALL, "plr.sum_formula(x, y).slope", 4),
    ("`deviation_formula`, 30 floats", SMALL, "plr.deviation_formula(x, y).slope", 4),
    ("`explain`, 100,000 rows", LARGE, "bool(plr.explain(x, y).text)", 8),
    ("`intervals`, 100,000 rows", FITTED, "plr.intervals(model, x)[-1].prediction[1]", 2),
    ("`diagnose`, 100,000 rows", FITTED, "plr.diagnose(model, x, y).breusch_pagan.statistic", 1.5),
    ("`fit`, 30 floats", SMALL, "plr.fit(x, y).slope", 1.5),
    (
        "`fit` and `summary`, 1,000 rows of 50 floats", "x, y = generate_features(1000, 50)",
        "plr.summary(plr.fit(x, y)).terms[1].t", 1,
    ),
    (
        "`fit` and `summary`, 10,000 rows with 200 levels", "data = generate_groups(10_000, 200)",
        "plr.summary(plr.fit(data, formula='y ~ x + g')).terms[1].t", 1,
    ),
]  # fmt: skip

# One process cannot import two versions of a package. `-c` imports from the working directory.
SCRIPT = """
import sys
sys.path.append({benchmark_directory!r})
from inputs import generate_features, generate_groups, generate_points
from timing import time_functions
import purelinreg as plr
{setup}
results = [None]
def run():
    results[0] = {expression}
print(*time_functions(run, max_rounds=30), float(results[0]))
"""


def generate_rows(directory):
    release_directory = directory / "release"
    command = ["git", "archive", RELEASE_COMMIT, "purelinreg"]
    archive = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as file:
        file.extractall(release_directory)
    for work, setup, expression, target in JOBS:
        seconds, value = _time_expression(ROOT, setup, expression)
        release_seconds, release_value = _time_expression(release_directory, setup, expression)
        assert_close(value, release_value, tolerance=1e-12)
        yield format_speedup(work, RELEASE_NAME, seconds, release_seconds, target)


def _time_expression(package_parent, setup, expression):
    """Return the minimum time and the value of `expression`, with the package in that directory."""
    benchmark_directory = str(Path(__file__).resolve().parent)
    script = SCRIPT.format(
        benchmark_directory=benchmark_directory, setup=setup, expression=expression
    )
    command = [sys.executable, "-c", script]
    stdout = subprocess.run(command, cwd=package_parent, check=True, stdout=subprocess.PIPE).stdout
    return map(float, stdout.split())
