"""Public data sets, against the results of NIST, R and scikit-learn."""

import nist
import pytest
from support import contains_terms, get_estimates, load_cases

import purelinreg as plr

FIRST_ROWS_ONLY = ".leverage", ".cooks_distance", ".studentized_residuals"


@pytest.mark.parametrize("name", nist.NAMES)
def test_nist_to_14_digits(data, name):
    case = nist.load(data, name)
    table = plr.summary(plr.fit(case.rows, case.y, **case.options))
    actual = [t.estimate for t in table.terms] + [t.standard_error for t in table.terms]
    actual += [table.residual_standard_error, table.r_squared]
    certified = [
        *case.estimates,
        *case.standard_errors,
        case.residual_standard_error,
        case.r_squared,
    ]
    assert nist.count_correct_digits(actual, certified) >= 14


def test_filip_fits_even_when_its_powers_were_rounded_to_floats(data):
    case = nist.load(data, "Filip")
    rows = [[float(x) ** power for power in range(1, 11)] for [x] in case.rows]
    results = [float(b) for b in get_estimates(plr.fit(rows, case.y))]
    assert nist.count_correct_digits(results, case.estimates) >= 7


def assert_matches(actual, expected, path=""):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_matches(actual[key], value, f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected) or path in FIRST_ROWS_ONLY
        for a, b in zip(actual, expected, strict=False):
            assert_matches(a, b, path)
    else:
        assert actual == pytest.approx(expected, rel=1e-5 if "shapiro" in path else 1e-8, abs=0), (
            path
        )


@pytest.mark.parametrize(
    "case", load_cases("r-results.json"), ids=lambda case: " ".join(case["args"])
)
def test_every_statistic_equals_r(data, cli, case):
    arguments = [data / case["file"], *case["args"]]
    assert_matches(cli.get_json("fit", *arguments, "--predict", *case["predict"]), case["fit"])
    assert_matches(cli.get_json("check", *arguments), case.get("check", {}))


@pytest.mark.parametrize("case", load_cases("r-formulas.json"), ids=lambda case: case["formula"])
def test_every_statistic_of_a_formula_equals_r(data, cli, case):
    arguments = [data / case["file"], "--formula", case["formula"]]
    assert_matches(
        cli.get_json("fit", *arguments, "--anova", "--predict", *case["predict"]), case["fit"]
    )
    assert_matches(cli.get_json("check", *arguments), case["check"])


def test_the_salary_lesson_gives_scikit_learns_results(data, cli):
    arguments = [data / "Salary_dataset.csv", "--predict", 10]
    text = cli.get_output("fit", *arguments, "--test-size", 0.2, "--seed", 42)
    assert text.startswith("Salary = 9423.82 * YearsExperience + 24380.2\n")
    assert contains_terms(text, 6286.45, 7059.04, 0.9024, 118618.35)  # MAE, RMSE, R², prediction
    text = cli.get_output("fit", *arguments)
    assert "9449.96 * YearsExperience + 24848.2\n" in text and "119347.83" in text


def test_every_public_file_fits_with_no_options(data, cli):
    sizes = {path.stem: cli.get_json("fit", path)["n"] for path in data.glob("*.csv")}
    assert sizes == {
        "50_Startups": 50, "Advertising": 200, "Auto": 392, "Salary_dataset": 30,
        "anscombe": 44, "insurance": 1338,
    }  # fmt: skip
    message = cli.get_error("fit", data / "Auto.csv", "--y", "mpg", "--x", "name")
    assert contains_terms(message, "name", 304, 397)


def test_the_checks_distinguish_anscombes_four_sets(data):
    table, results = plr.read_csv(data / "anscombe.csv"), []
    for start in range(0, 44, 11):
        x, y = (table[name][start : start + 11] for name in "xy")
        results.append(plr.diagnose(plr.fit(x, y), x, y))
    assert [diagnosis.concerns for diagnosis in results] == [
        [], ["Linearity"], ["Normal residuals", "Influence"], ["Influence"],
    ]  # fmt: skip
    assert contains_terms(results[2].findings[-1].seen, "line 26", "outlier")
    assert contains_terms(results[3].findings[-1].seen, "line 42", "leverage", 1)


@pytest.mark.parametrize("name", ["Salary_dataset", "Advertising"])
def test_gradient_descent_converges_with_its_defaults(data, name):
    table = plr.read_csv(data / f"{name}.csv")
    x, y = table[table.columns[:-1]], table[table.columns[-1]]
    descent = plr.gradient_descent(x, y)
    assert descent.converged
    assert descent.coefficients == pytest.approx(plr.fit(x, y).coefficients, rel=1e-7)
