"""The lesson stands alone, and the rest of the package uses it."""

import inspect
import os
import pickle
import pydoc
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest
from support import ROOT, X, Y, contains_terms

import purelinreg as plr
from purelinreg import formulas, metrics

COPIES = [["formulas"], ["metrics"], ["split", "shuffle"], ["running"]]
LESSON_FUNCTIONS = [
    formulas.sum_formula,
    formulas.deviation_formula,
    metrics.mean_absolute_error,
    metrics.mean_squared_error,
    metrics.root_mean_squared_error,
    metrics.r2_score,
]


@pytest.fixture(params=["this Python", "the oldest Python"])
def interpreter(request):
    if request.param == "this Python":
        return sys.executable
    return os.environ.get("PURELINREG_OLDEST_PYTHON") or pytest.skip(
        "PURELINREG_OLDEST_PYTHON does not name Python 3.11; .ci/run sets it"
    )


def run_isolated(interpreter, directory, *arguments):
    command = [interpreter, "-E", "-S", "-X", "utf8", *map(str, arguments)]
    return subprocess.run(command, cwd=directory, capture_output=True, encoding="utf-8")


def copy_files(names, directory):
    directory.mkdir(exist_ok=True)
    for name in names:
        shutil.copy(ROOT / "purelinreg" / f"{name}.py", directory)


@pytest.mark.parametrize("names", COPIES, ids=" and ".join)
@pytest.mark.parametrize("package", ["", "host"])
def test_a_file_that_is_copied_alone_passes_its_doctests(interpreter, tmp_path, names, package):
    copy_files(names, tmp_path / package)
    module = f"{package}.{names[0]}".lstrip(".")
    code = f"import doctest, {module}; print(*doctest.testmod({module}))"
    process = run_isolated(interpreter, tmp_path, "-c", code)
    failed_count, attempted_count = map(int, process.stdout.split()[-2:])
    assert (process.stderr, failed_count) == ("", 0) and attempted_count > 0


def test_the_salary_job_runs_beside_copies_of_the_lesson(interpreter, tmp_path, data):
    copy_files(["formulas", "metrics", "split", "shuffle"], tmp_path / "job")
    script = shutil.copy(ROOT / "examples" / "standalone_lesson.py", tmp_path / "job")
    process = run_isolated(interpreter, tmp_path, script, data / "Salary_dataset.csv")
    assert process.stdout.startswith("Salary = 9423.82 * Years + 24380.20\n")


@pytest.mark.parametrize("interpreter", ["the oldest Python"], indirect=True)
def test_on_an_older_python_the_package_names_the_files_to_copy(interpreter):
    message = run_isolated(interpreter, ROOT, "-c", "import purelinreg").stderr.splitlines()[-1]
    files = [f"{name}.py" for names in COPIES for name in names]
    assert contains_terms(message, "ImportError", "3.14", *files) and "Python 3.11." in message


@pytest.mark.parametrize("lesson", LESSON_FUNCTIONS, ids=lambda function: function.__name__)
def test_a_public_function_shows_the_lesson_under_its_own_signature(lesson):
    public = getattr(plr, lesson.__name__)
    assert inspect.getsource(public) == inspect.getsource(lesson)
    assert inspect.getdoc(public).startswith(inspect.getdoc(lesson))
    assert "DataError" in pydoc.render_doc(public)
    signature = inspect.signature(public)
    assert list(signature.parameters) == list(inspect.signature(lesson).parameters)
    assert signature.return_annotation in (float, plr.Line)
    assert pickle.loads(pickle.dumps(public)) is public


@pytest.mark.parametrize("name", ["sum_formula", "deviation_formula"])
def test_explain_takes_each_answer_from_that_formula(monkeypatch, name):
    monkeypatch.setattr(
        f"purelinreg.formulas.{name}", lambda x, y, number: plr.Line(Fraction(987), 0)
    )
    text = plr.explain(X, Y).text
    assert "= 987" in text and "Both formulas give the same line" not in text


def test_a_line_predicts_and_prints_as_an_equation():
    line = plr.sum_formula(X, Y)
    assert (line.predict(6), line.predict(["0.1", "2"])) == (7.4, [1.5, 3.4])
    assert plr.sum_formula(X, Y, number=float).predict(6) == 7.4
    assert str(line) == "y = 1 * x + 1.4" and str(line) in line._repr_html_()
    assert str(plr.sum_formula([1_700_000_000 + i for i in X], Y)) == "y = 1 * x - 1699999998.6"


def test_the_lesson_leaves_currencies_to_fit():
    with pytest.raises(plr.DataError, match=r"x at index 0 .*'\$1'"):
        plr.sum_formula(["$1", "$2"], [1, 2])
    assert plr.fit(["$1", "$2"], [1, 2]).slope == 1
