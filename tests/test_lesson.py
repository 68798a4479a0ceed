"""The lesson stands alone, and the rest of the package uses it."""

import pickle
import shutil
from fractions import Fraction

import pytest
from support import ROOT, X, Y, run_python

import purelinreg as plr

LESSON = ["formulas", "metrics", "split", "exact", "coercion", "shuffle", "errors"]
SALARY_LESSON = """
import csv, sys
sys.path.insert(0, ".")
from lesson.formulas import deviation_formula, sum_formula
from lesson.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from lesson.split import train_test_split

with open(sys.argv[1], newline="") as file:
    x, y = zip(*list(csv.reader(file))[1:])
x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.2, random_state=42)
line = sum_formula(x_train, y_train)
assert line == deviation_formula(x_train, y_train)
predicted = line.predict(x_test)
scores = mean_absolute_error, root_mean_squared_error, r2_score
print(*(round(float(v), 2) for v in (*line, *(score(y_test, predicted) for score in scores))))
"""


def test_the_salary_lesson_runs_in_an_empty_package(tmp_path):
    (tmp_path / "lesson").mkdir()
    (tmp_path / "lesson" / "__init__.py").touch()
    for name in LESSON:
        shutil.copy(ROOT / "purelinreg" / f"{name}.py", tmp_path / "lesson")
    process = run_python(
        "-I", "-S", "-c", SALARY_LESSON, ROOT / "examples" / "salaries.csv", cwd=tmp_path
    )
    assert (process.stderr, process.stdout) == ("", "4142.91 31014.39 6540.94 6943.06 0.83\n")


@pytest.mark.parametrize("name", ["sum_formula", "deviation_formula"])
def test_explain_takes_each_answer_from_that_formula(monkeypatch, name):
    monkeypatch.setattr(f"purelinreg.formulas.{name}", lambda x, y: plr.Line(Fraction(987), 0))
    text = plr.explain(X, Y).text
    assert "= 987" in text and "Both formulas give the same line" not in text


def test_a_line_predicts_and_prints_as_an_equation():
    line = plr.sum_formula(X, Y)
    assert (line.predict(6), line.predict(["0.1", "2"])) == (7.4, [1.5, 3.4])
    assert plr.sum_formula(X, Y, number=float).predict(6) == 7.4
    assert str(line) == "y = 1 * x + 1.4"
    assert str(plr.sum_formula([1_700_000_000 + i for i in X], Y)) == "y = 1 * x - 1699999998.6"


def test_the_lesson_leaves_currencies_to_fit():
    with pytest.raises(plr.DataError, match=r"x at index 0 .*'\$1'"):
        plr.sum_formula(["$1", "$2"], [1, 2])
    assert plr.fit(["$1", "$2"], [1, 2]).slope == 1


RESULTS = {
    "Model": plr.fit(X, Y),
    "exact": plr.fit(X, Y).exact,
    "Sums": plr.Sums.of(X, Y),
    "Scores": plr.fit(X, Y).evaluate(X, Y),
    "Summary": plr.summary(plr.fit(X, Y)),
    "Prediction": plr.intervals(plr.fit(X, Y), 6),
    "Diagnosis": plr.diagnose(plr.fit(X, Y), X, Y),
    "a test of an assumption": plr.diagnose(plr.fit(X, Y), X, Y).reset,
    "Anova": plr.anova(plr.fit(X, Y)),
    "InversePrediction": plr.inverse_predict(plr.fit(X, Y), 4),
    "CrossValidation": plr.cross_validate(X, Y, folds=2),
    "Descent": plr.gradient_descent(X, Y),
    "Working": plr.explain(X, Y),
    "Figure": plr.plot_fit(plr.fit(X, Y), X, Y),
    "Report": plr.report(plr.fit(X, Y), X, Y),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_no_tuple_cannot_be_changed_and_shows_only_documented_names(name):
    result = RESULTS[name]
    public = [attribute for attribute in dir(result) if not attribute.startswith("_")]
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [a for a in public if f"`{a}`" not in manual and f"{a}(" not in manual] == []
    for misuse in len, iter, lambda r: r * 2:
        with pytest.raises(TypeError):
            misuse(result)
    for change in (lambda: setattr(result, public[0], 0)), (lambda: delattr(result, public[0])):
        with pytest.raises(AttributeError):
            change()


@pytest.mark.parametrize("name", RESULTS)
def test_a_copy_of_a_result_is_equal_and_hashes_alike_even_if_it_holds_nan(name):
    result = RESULTS[name]
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result and hash(copy) == hash(result)
    assert all(copy != other for other in RESULTS.values() if other is not result)
