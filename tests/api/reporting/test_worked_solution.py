"""The worked solution shows every intermediate value of a manual calculation."""

import re
import shutil
import subprocess

import pytest
from support import PLANE, X, Y, contains_terms, parse_csv

import purelinreg as plr


def get_lines(solution):
    return [" ".join(line.split()) for line in solution.text.splitlines()]


def get_totals(get_lines):
    """Return the values of each table row whose label is a word, as a row of totals has."""
    return [values for label, _, values in (s.partition(" ") for s in get_lines) if label.isalpha()]


@pytest.mark.parametrize("totals", ["15 22 76 55 110", "0 0.0 10.0 10", "0.0 3.6 3.20"])
def test_the_column_totals_for_the_five_points(totals):
    assert totals in get_totals(get_lines(plr.explain(X, Y)))


@pytest.mark.parametrize(
    "line",
    [
        "3 3 5 15 9 25", "= (5·76 − 15·22) / (5·55 − 15²)",
        "= (380 − 330) / (275 − 225)", "= (22 − 1·15) / 5", "= 7 / 5", "1 -2 -2.4 4.8 4",
        "= 4.4 − 1·3", "4 4 5.4 -1.4 1.4 1.96", "= 0.72",
        "= 0.8", "= 1 − 3.2 / 13.2", "= 25 / 33", "≈ 0.7575757576",
        "= 50 / √(50·66)", "≈ 0.8703882798", "= 3.2 / (5 − 2)", "= 16 / 15", "s = √(16/15)",
        "= 1.032795559 / √(10)", "≈ 0.3265986324", "= 1 / 0.3265986324", "≈ 3.061862178",
    ],
)  # fmt: skip
def test_every_step_for_the_five_points(line):
    assert line in get_lines(plr.explain(X, Y))


def test_a_falling_line_has_a_negative_r_and_t_and_a_positive_standard_error():
    solution = plr.explain(X, Y[::-1])
    assert {"≈ -0.8703882798", "≈ 0.3265986324", "≈ -3.061862178"} <= set(get_lines(solution))
    assert contains_terms(solution.text, "3 degrees", "p = 0.0549", "divides by n", "by n − 2")


@pytest.mark.parametrize(
    ("x", "y", "statement"),
    [([1, 3], [2, 8], "It is undefined"), (X, X, "t is undefined"), (X, [3] * 5, "r is undefined")],
)
def test_an_undefined_statistic_is_explained(x, y, statement):
    assert contains_terms(plr.explain(x, y).text, f"{statement} because")


def test_floats_are_shown_as_the_decimals_that_they_stand_for():
    assert "1 0.1 0.3 0.03 0.01 0.09" in get_lines(plr.explain([0.1, 0.2, 0.3], [0.3, 0.7, 0.9]))
    table = parse_csv("x,y\n1.50,-2\n2.25,1.2000000000000002\n")
    lines = get_lines(plr.explain(table["x"], table["y"]))
    assert "1 1.50 -2.0 -3.0 2.2500 4.00" in lines and "2 2.25 1.2 2.7 5.0625 1.44" in lines


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x + x^2", "log(y) ~ x"])
@pytest.mark.parametrize("scale", [1, 1e-3, 1e6])
def test_each_column_of_a_table_has_decimals_of_one_precision(formula, scale):
    solution = plr.explain([3, 7, 12, 20, 31, 8], [v * scale for v in [*Y, 3]], formula=formula)
    tables = re.findall(r"(?m)(?:^\|.*\n)+", solution.markdown)
    assert len(tables) == 3
    for table in tables:
        for cells in list(zip(*(row.split("|") for row in table.splitlines()[2:]), strict=True))[
            2:
        ]:
            numbers = [cell.strip() for cell in cells if re.search(r"[0-9]", cell)]
            assert not any("/" in number for number in numbers)
            assert len({len(re.sub(r"^[^.]*|e.*", "", number)) for number in numbers}) <= 1


def test_rounded_cells_are_correct_and_extreme_ones_are_in_scientific_notation():
    # The line is 9x/14 + 1/2, so the first residual is −1/7.
    assert "1 1 1.14286 -0.142857 0.142857 0.0204082" in get_lines(
        plr.explain([1, 2, 4], [1, 2, 3])
    )
    lines = get_lines(plr.explain(["1e-40", "2.5e-40"], ["1e40", "3e40"]))
    assert "2 2.5e-40 3e40 7.5 6.25e-80 9e80" in lines


def test_a_coefficient_is_also_given_as_a_fraction():
    lines = get_lines(plr.explain([1, 2, 4], [1, 2, 3], intercept=False))
    assert {"x b₀ 0.8095238095", "b₀ = 17 / 21"} <= set(lines)


def test_short_fractions_stay_exact_and_negatives_are_parenthesized():
    lines = get_lines(plr.explain([-1, -2, -4], [1, 2, 3]))
    assert "= (3·(-17) − (-7)·6) / (3·21 − (-7)²)" in lines and "= (6 − (-9/14)·(-7)) / 3" in lines


def test_large_totals_keep_every_digit():
    assert "14450000034000000030" in plr.explain([1_700_000_000 + i for i in range(5)], Y).text


def test_a_long_table_is_abridged_but_its_totals_cover_every_row():
    lines = get_lines(plr.explain(range(1000), [1] * 999 + [2]))
    assert len(lines) < 150 and "… … … … … …" in lines
    assert "499500 1001 500499 332833500 1003" in get_totals(lines)


def test_several_features_show_the_normal_equations():
    lines = get_lines(plr.explain({"a": [1, 2, 3, 4], "b": [1, 0, 2, 5]}, [12, 4, 26, 58]))
    assert {"intercept 4 10 8 100", "a 10 30 27 330", "b 8 27 30 354", "b b₂ 10"} <= set(lines)


@pytest.mark.parametrize(
    ("x", "y", "options", "terms"),
    [
        (X, Y, {"intercept": False}, [0.9547]),  # the uncentered R²
        (*PLANE, {"weights": range(8)}, ["weight", "intercept 28 168 128 131"]),
        (range(20), range(20), {"degree": 11}, ["b₁₁"]),
        (list("aabbb"), Y, {}, ["x[b]"]),
        (X, [3] * 5, {}, ["R²", "undefined"]),
    ],
)
def test_other_models(x, y, options, terms):
    assert contains_terms(plr.explain(x, y, **options).text, *terms)


def test_each_format_typesets_the_formulas():
    solution = plr.explain(X, Y)
    formula = r"\frac{5 \cdot 76 - 15 \cdot 22}{5 \cdot 55 - 15^2}"
    assert formula in solution.latex and formula in solution.markdown
    assert solution.latex.isascii() and plr.explain(range(30), range(30), degree=11).latex.isascii()
    assert "5·76 − 15·22" in solution._repr_html_() and repr(solution) == solution.text


@pytest.mark.parametrize(
    ("name", "markdown", "latex"),
    [
        ("<script>", "&lt;script&gt;", r"\textless{}script\textgreater{}"),
        ("a|b", r"a\|b", r"a\textbar{}b"),
        ("50% & $x_1", r"50% &amp; \$x\_1", r"50\% \& \$x\_1"),
        (r"\input{x}", r"\\input{x}", r"\textbackslash{}input\{x\}"),
        ("[a](b)", r"\[a\](b)", "{[}a{]}(b)"),
    ],
)
def test_a_column_name_is_escaped(name, markdown, latex):
    solution = plr.explain({name: PLANE[0]["a"], "b": PLANE[0]["b"]}, PLANE[1])
    assert (
        solution.text.count(name)
        == solution.markdown.count(markdown)
        == solution.latex.count(latex)
        == 3
    )


def test_a_name_cannot_send_commands_to_the_terminal():
    assert "\x1b" not in plr.explain({"\x1b[2Jx": X}, Y).text


def test_every_row_is_shown_on_request():
    lines = get_lines(plr.explain(range(100), [1] * 99 + [2], all_rows=True))
    assert "50 49 1 49 2401 1" in lines and not any("…" in line for line in lines)


def test_decimal_data_get_decimals_and_not_fractions():
    text = plr.explain(["0.1", "0.2", "0.4"], ["1.5", "2.5", "3"]).text
    assert "4.642857143" in text and not re.search(r"\d/\d|= 65 / 14", text)


def test_a_transformed_target_is_solved_on_the_transformed_scale_and_labeled():
    text = plr.explain(X, Y, formula="log(y) ~ x").text
    assert contains_terms(text.partition("Σ")[0], "log(y)")  # named before the first formula
    assert contains_terms(text, 0.1913757801, 0.74709)  # the MAE of log(y), and of y


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_wide_and_long_tables_fit_the_page(tmp_path):
    x = {f"a long name {j}": [(i * j * j) % 97 * 1234.5678 for i in range(90)] for j in range(1, 9)}
    for solution in (
        plr.explain(x, range(90), all_rows=True),
        plr.explain([10**25 + v for v in X], Y),
    ):
        (tmp_path / "solution.tex").write_text(solution.latex, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "solution.tex"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert result.returncode == 0 and "Overfull" not in result.stdout
