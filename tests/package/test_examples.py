"""The scripts and the notebook in examples/ run in a fresh clone, and print correct results."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import ROOT, contains_terms

import purelinreg as plr

EXAMPLES = ROOT / "examples"
NOTEBOOK = "first_lesson.ipynb"


@pytest.fixture
def clone(tmp_path):
    for directory in ("purelinreg", "examples"):
        shutil.copytree(ROOT / directory, tmp_path / directory)
    return tmp_path


def run_example(clone, name, *, with_packages=False):
    """Return the standard output of the script `name`. -S hides every installed package."""
    result = subprocess.run(
        [sys.executable, *([] if with_packages else ["-S"]), "-m", f"examples.{name}"],
        cwd=clone,
        env={**os.environ, "PYTHONPATH": "", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def read_svg_text(svg_path):
    return " ".join(ElementTree.parse(svg_path).getroot().itertext())


def test_every_script_has_a_test_and_a_line_in_the_readme():
    readme = (EXAMPLES / "README.md").read_text(encoding="utf-8")
    for script in EXAMPLES.glob("*.py"):
        assert f"test_{script.stem}" in globals()
        assert script.name in readme


def test_salary_lesson(clone):
    """The estimator and the formulas each print the equation, a prediction and the scores."""
    lines = run_example(clone, "salary_lesson").splitlines()
    for terms in (
        ["Salary = 4142.91 * Years + 31014.39"],
        [10, 72443.51],
        ["MAE 6540.94", "RMSE 6943.06", "R² 0.8288"],
    ):
        assert sum(contains_terms(line, *terms) for line in lines) == 2
    assert contains_terms(read_svg_text(clone / "salary_lesson.svg"), "test", 8, 0.8288)


def test_standalone_lesson(clone):
    stdout = run_example(clone, "standalone_lesson")
    assert "Salary = 4142.91 * Years + 31014.39" in stdout
    assert contains_terms(stdout, "True", "MAE 6540.94", "RMSE 6943.06", "R² 0.8288", 72443.51)


def test_each_feature(clone):
    stdout = run_example(clone, "each_feature")
    with open(EXAMPLES / "homes.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for name in ("Area", "Rooms", "Age"):
        line = plr.sum_formula([int(r[name]) for r in rows], [int(r["Price"]) for r in rows])
        slope = re.search(rf"Price = (\S+) \* {name}", stdout)[1]
        assert float(slope) == pytest.approx(float(line.slope), rel=1e-5)
        assert f"Price = {slope} * {name}" in read_svg_text(clone / "each_feature.svg")
    assert re.search(r"\* Area - 1\.73323 \* Rooms", stdout)  # in the joint model


def test_floats_going_wrong(clone):
    rows = [line.split() for line in run_example(clone, "floats_going_wrong").splitlines()[2:]]
    offsets, sum_formula_slopes, deviation_formula_slopes, exact = zip(*rows, strict=True)
    assert set(deviation_formula_slopes) == set(exact) == {"1"}
    slopes = dict(zip(offsets, sum_formula_slopes, strict=True))
    assert slopes["0"] == "1"
    assert slopes["100,000,000"] == "0.78125"
    assert slopes["1,000,000,000"].isalpha()  # a word, since the denominator rounds to 0
    assert float(slopes["10,000,000,000"]) < 0


def test_parallel_chunks(clone):
    table = plr.read_csv(EXAMPLES / "homes.csv")
    model = plr.fit(table[["Area", "Age", "District"]], table["Price"])
    result, comparison = run_example(clone, "parallel_chunks").splitlines()
    assert contains_terms(result, 48, 5, model.equation) and comparison.endswith("True")


def test_rolling_trend(clone):
    trends = [line.split()[3] for line in run_example(clone, "rolling_trend").splitlines()]
    assert trends == ["-0.60", "-0.60", "+0.60", "+0.60", "+0.60"]


def test_find_a_float_bug(clone):
    passed, failed = run_example(clone, "find_a_float_bug", with_packages=True).split("\n", 1)
    assert contains_terms(passed, "two-pass", "passes")
    assert contains_terms(failed.splitlines()[0], "sum formula", "fails")
    x, y = (json.loads(re.search(rf"{name}=(\[.*?\])", failed, re.DOTALL)[1]) for name in "xy")
    assert len(x) == len(y) <= 3  # small enough to check by hand
    assert min(x) > 1e5 and len(set(x)) > 1  # far from zero, but with a unique solution


def run_autograder(clone):
    command = [sys.executable, "-m", "pytest", "-q", "examples/autograder.py"]
    return subprocess.run(command, cwd=clone, capture_output=True, encoding="utf-8", timeout=120)


def test_homework(clone):
    pytest.importorskip("numpy")
    result = run_autograder(clone)
    assert (result.returncode, "2 passed" in result.stdout) == (0, True)


def test_autograder(clone):
    """It fails a submission that forgets the column of ones, and names the likely cause."""
    pytest.importorskip("numpy")
    path = clone / "examples" / "homework.py"
    path.write_text(path.read_text(encoding="utf-8").replace("ones(", "zeros("), encoding="utf-8")
    assert contains_terms(run_autograder(clone).stdout, "2 failed", "no intercept")


def test_the_notebook_stores_no_outputs():
    cells = json.loads((EXAMPLES / NOTEBOOK).read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


def test_results_display_themselves_in_the_notebook(clone):
    reason = "running a notebook needs nbclient and ipykernel"
    nbclient, nbformat, _ = (
        pytest.importorskip(name, reason=reason) for name in ("nbclient", "nbformat", "ipykernel")
    )
    directory = clone / "examples"
    notebook = nbformat.read(directory / NOTEBOOK, as_version=4)
    nbclient.NotebookClient(notebook, timeout=120).execute(cwd=str(directory))
    outputs = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    html = "".join(data.get("text/html", "") for data in outputs)
    assert "Salary = 4142.91 * Years + 31014.4" in html  # the model
    assert "<td>intercept</td>" in html  # the summary
    assert "Σxy" in html  # the worked solution
    assert any("4142.91 * Years" in data.get("image/svg+xml", "") for data in outputs)
