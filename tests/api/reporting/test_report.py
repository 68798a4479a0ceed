"""The figures that the HTML report must contain, whatever the sentences around them."""

import math
import re
from datetime import date
from html.parser import HTMLParser

import pytest
from figure_reader import read_panels
from hypothesis import given, settings
from support import (
    FORMULA_KINDS,
    MARKUP_NAMES,
    MIXED_TABLE,
    NOISE,
    PLANE,
    SYNTHETIC,
    X,
    Y,
    contains_terms,
    parse_csv,
)

import purelinreg as plr
from purelinreg import strategies


class Page(HTMLParser):
    """The tags of an HTML page, and its text with one line for each paragraph or table row."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.text += "\n" if tag in ("p", "li", "tr") else " "

    def handle_data(self, data):
        self.text += data


def render_report(table, formula, **options):
    return plr.report(plr.fit(table, formula=formula), table, **options).html


def get_contrast_text(html):
    """Return the text between the title and the first plot, which is where the contrasts are."""
    return Page(html[html.index("</h1>") : html.index("<svg")]).text


def parse_figures(text):
    """Return the numbers in `text` to 3 significant digits, as strings such as "-17.4%"."""
    pattern = r"([-−]?)\$?(\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?)(%?)( less)?"
    figures = set()
    for minus, digits, percent, less in re.findall(pattern, text):
        value = float(digits.replace(",", "")) * (-1 if minus or less else 1)
        figures.add(f"{float(f'{value:.3g}'):g}{percent}")
    return figures


def assert_has_contrast(html, figures, *terms):
    """Assert that exactly one contrast has every space-separated figure, and every term.

    If there is a table of contrasts, the lead sentence repeats one of its rows and is ignored.
    """
    lines = get_contrast_text(
        re.sub(r"<p class=.lead.>.*(?=(\n<p>.*)*\n<div[^>]*><table)", "", html)
    ).splitlines()
    matches = [line for line in lines if set(figures.split()) <= parse_figures(line)]
    assert sum(contains_terms(line, *terms) for line in matches) == 1, lines


def generate_table(compute_y):
    """Return 40 rows in two groups, with y = compute_y(x, g) and a relative noise of 2e-5."""
    x, g = range(11, 51), ["a", "b"] * 20
    y = [compute_y(x_i, g_i) * (1 + e / 1000) for x_i, g_i, e in zip(x, g, NOISE, strict=True)]
    return {"x": x, "g": g, "y": y}


def test_the_report_is_self_contained_and_starts_with_the_contrasts():
    x, y = range(12), [10 + 2 * v + v % 3 for v in range(12)]
    html = plr.report(plr.fit(x, y), x, y).html
    assert not re.search(r"<script|https?:|src=|href=|url\(|@import", html)
    assert_has_contrast(html, "2.06 1.89 2.22", "x")
    # The first plot, the MAE, the slope's standard error, the checks and the worked solution.
    markers = ["association", "<svg", "0.685315", "0.0726735", "Linearity", "Σxy"]
    assert sorted(markers, key=html.index) == markers


def get_section(html, heading):
    """Return the text from the heading that starts with `heading` to the next heading."""
    return Page(html.partition(f"<h2>{heading}")[2].partition("<h2>")[0]).text


def test_the_accuracy_is_that_of_the_test_rows_if_there_are_any():
    model = plr.fit(X, Y)
    held_out = get_section(plr.report(model, X, Y, test=([6, 7], [7, 9])).html, "How accurate")
    assert contains_terms(held_out, "2 rows held out", "MAE 0.5", "RMSE 0.509902", "74%")
    training = get_section(plr.report(model, X, Y).html, "How accurate")
    assert contains_terms(training, "5 rows", "MAE 0.72", "RMSE 0.8", "76%")
    assert "held out" not in training


def test_every_interval_is_at_the_level():
    html = plr.report(plr.fit(X, Y), X, Y, level=0.8, predict=6).html
    t, s = 1.63774435, math.sqrt(3.2 / 3)  # t is the 90th percentile for 3 degrees of freedom
    margin = t * s / math.sqrt(10)
    assert_has_contrast(html, f"80% {1 - margin:.3g} {1 + margin:.3g}", "x")
    assert contains_terms(get_section(html, "The model"), f"{1 - margin:.6g} {1 + margin:.6g}")
    for h in 1.1, 2.1:  # at x = 6, for the mean and for a new row
        interval = f"{7.4 - t * s * math.sqrt(h):.6g} to {7.4 + t * s * math.sqrt(h):.6g}"
        assert contains_terms(get_section(html, "Predictions"), interval, "80%")
    _, confidence_band = read_panels(html)[0].get_marks("band")
    assert confidence_band.y[0] == 2.4 - t * s * math.sqrt(0.6)
    assert "95%" not in Page(html.partition("<body>")[2]).text


@pytest.mark.parametrize(("level", "verdict"), [(0.95, "are not shown to differ"), (0.8, "differ")])
def test_the_level_decides_whether_groups_differ(level, verdict):
    # The mean squares are 8 between the groups and 2 within them, and p = (1 + 2·4/3)^(−3/2).
    html = render_report({"g": [*"aabbcc"], "y": [0, 2, 2, 4, 4, 6]}, "y ~ g", level=level)
    assert contains_terms(get_contrast_text(html), f"groups of g {verdict}", "F = 4", "p = 0.142")


def test_the_plots_of_the_report_are_those_of_the_plot_functions():
    model, test = plr.fit(X, Y), ([6, 7], [7, 9])
    figures = plr.plot_fit(model, X, Y, test, bands=True), plr.plot_residuals(model, X, Y)
    panels = read_panels(plr.report(model, X, Y, test).html)
    expected = [panel for figure in figures for panel in read_panels(figure)]
    assert [panel.marks for panel in panels] == [panel.marks for panel in expected]


# Contrasts of one unit of a feature, or of two of its levels: the estimate, then its interval.
TWO_LEVELS = parse_csv("x,y\na,1\na,2\nb,11\nb,12\n")
TWO_SLOPES = generate_table(lambda x, g: x * (5 if g == "b" else 2))
UNIT_CONTRASTS = {
    "a percentage and a currency": (parse_csv("x,y\n1%,$9\n2%,$7\n3%,$5\n"), "y ~ x", "-2"),
    "an interval that contains 0": (parse_csv("x,y\n1,2\n2,5\n3,1\n4,4\n"), "y ~ x", "-4.06 4.46"),
    "two levels": (TWO_LEVELS, "y ~ x", "10 6.96 13", "a", "b"),
    "two levels and no intercept": (TWO_LEVELS, "y ~ 0 + x", "10 6.96 13", "a", "b"),
    "two similar levels": (parse_csv("x,y\na,1\na,9\nb,2\nb,9\n"), "y ~ x", "-22.4 23.4", "a", "b"),
    "Booleans": ({"x": [True, False] * 3, "y": [10, 1, 11, 2, 12, 1]}, "y ~ x", "9.67 7.82 11.5"),
    "a log target": (generate_table(lambda x, g: 1.05**x), "log(y) ~ x", "5%"),
    "the slope of group a": (TWO_SLOPES, "y ~ x * g", "2", "g", "a"),
    "the slope of group b": (TWO_SLOPES, "y ~ x * g", "5", "g", "b"),
}


@pytest.mark.parametrize("name", UNIT_CONTRASTS)
def test_a_contrast_is_reported_with_its_interval(name):
    table, formula, figures, *terms = UNIT_CONTRASTS[name]
    assert_has_contrast(render_report(table, formula), figures, "x", *terms)


# Contrasts whose figures depend on the values of x that the report chooses to compare.
MONTHLY = {"x": [date(2020 + i // 12, i % 12 + 1, 1) for i in range(40)], "y": range(0, 400, 10)}
STEP_CONTRASTS = {
    "per quarter": (
        parse_csv("x,y\n2024-01-01,1 kr\n2024-07-19,201 kr\n"), "y ~ x", "91.3", "quarter",
    ),
    "per month": (MONTHLY, "y ~ x", "10", "month"),
    "per year": (MONTHLY, "y ~ x", "120", "year"),
    "per 0.1": ({"x": [0, 0.1, 0.3, 0.2], "y": [1, 3, 7, 5.1]}, "y ~ x", "0.1 2.01"),
    "a log feature": (generate_table(lambda x, g: 100 * math.log(x)), "y ~ log(x)", "10% 9.53"),
    "log-log": (generate_table(lambda x, g: 9 / x**2), "log10(y) ~ log(x)", "10% -17.4%"),
    "a log feature of narrow range": (
        {"x": range(1000, 1005), "y": [1, 2, 3.1, 4, 5]}, "y ~ log(x)", "2 1.9 2.1", 1000, 1002,
    ),
    "levels at the median of x": (
        generate_table(lambda x, g: (x - 11) * 3 * (g == "b")), "y ~ x * g", "31 60", "a", "b",
    ),
    "a parabola": (parse_csv("x,y\n0,0\n1,1\n2,4\n4,16\n"), "y ~ x + x^2", "0 2 4"),
    "a turning point": (generate_table(lambda x, g: (x - 41) ** 2), "y ~ x + x^2", "11 41 -900"),
    "an insignificant turning point": (
        {"x": range(8), "y": [5, 5.2, 4.9, 5.3, 5.1, 4.8, 5.2, 5]}, "y ~ x + x^2", "0 2.79",
    ),
    "five turning points": (
        generate_table(lambda x, g: math.sin(x / 2.9)),
        "y ~ x + x^2 + x^3 + x^4 + x^5 + x^6 + x^7",
        "11 31 -0.322",
    ),
    "a square-root target": (generate_table(lambda x, g: x * x), "sqrt(y) ~ x + g", "1"),
}  # fmt: skip


@pytest.mark.parametrize("name", STEP_CONTRASTS)
def test_a_contrast_is_reported_with_its_step(name):
    table, formula, figures, *terms = STEP_CONTRASTS[name]
    assert_has_contrast(render_report(table, formula), figures, "x", *terms)


def test_a_contrast_is_in_the_unit_of_the_target():
    for suffix, prefix in (" kr", ""), ("", "$"):
        table = parse_csv("x,y\n" + "".join(f"{x},{prefix}{7 * x}{suffix}\n" for x in X))
        assert f"{prefix}7{suffix}" in get_contrast_text(render_report(table, "y ~ x"))


def test_a_constant_target_has_no_nonzero_contrast():
    text = get_contrast_text(render_report(parse_csv("x,y\n3,2\n4,2\n5,2\n"), "y ~ x"))
    assert contains_terms(text, "x", "y") and parse_figures(text) <= {"0", "1", "95%"}


def test_an_insignificant_turning_point_is_given_no_direction():
    table, formula, _ = STEP_CONTRASTS["an insignificant turning point"]
    assert not re.search("rises|falls", get_contrast_text(render_report(table, formula)))


def test_only_the_eight_most_significant_of_many_levels_get_a_contrast():
    table = {"g": [f"shop {i % 40}" for i in range(120)], "y": [i % 40 + i % 3 for i in range(120)]}
    text = get_contrast_text(render_report(table, "y ~ g"))
    assert set(map(int, re.findall(r"shop (\d+)", text))) == {0, *range(32, 40)}
    assert "31" in parse_figures(text)  # the number of omitted levels


def test_a_negative_r_squared_is_reported():
    text = Page(render_report(parse_csv("x,y\n1,10\n2,11\n3,10\n"), "y ~ 0 + x")).text
    assert "-68.6" in parse_figures(text)  # 1 − (321 − 62²/14) / (2/3)


def test_the_report_has_the_unused_columns_the_predictions_and_the_title():
    table = plr.read_csv(SYNTHETIC)
    html = render_report(table, "y ~ dose", predict=[3, 30], title="<b>Trial</b>", test=table[:5])
    text = Page(html).text
    assert text.count("<b>Trial</b>") == 2 and text.count("extrapolation") == 1
    for prediction in plr.fit(table, formula="y ~ dose").predict([3, 30]):
        assert contains_terms(text, f"{prediction:.6g}")
    [note] = [line for line in text.splitlines() if contains_terms(line, "age", "site", "w")]
    assert note.partition("age")[0] not in render_report(table, "y ~ .")


def test_the_worked_solution_is_included_only_for_a_line_on_few_rows():
    table = plr.read_csv(SYNTHETIC)
    assert "Σ" in render_report(table, "y ~ dose")
    assert "Σ" not in render_report(table, "y ~ dose + age")
    assert "Σ" not in render_report({"x": range(99), "y": Y * 19 + Y[:4]}, "y ~ x")


@pytest.mark.parametrize("formula", FORMULA_KINDS)
def test_every_kind_of_formula_can_be_reported(formula):
    for covariance in None, "HC3":
        text = Page(render_report(MIXED_TABLE, formula, covariance=covariance)).text
        assert not re.search(r"\b(nan|inf)\b", text)


@pytest.mark.parametrize("name", MARKUP_NAMES)
def test_names_and_levels_are_escaped_in_every_page(name):
    x, y = {name: PLANE[0]["a"], "g": ["1st", name] * 4}, {f"{name}!": PLANE[1]}
    model = plr.fit(x, y)
    report = plr.report(model, x, y, notes=[name])
    results = model, plr.summary(model), plr.explain(x, y)
    for html in report.html, *(result._repr_html_() for result in results):
        assert name in Page(html).text and not Page(html).tags & {"script", "img"}
    assert Page(report._repr_html_()).tags == {"iframe"}


@settings(max_examples=25)
@given(strategies.hard_datasets() | strategies.hard_datasets(features=2))
def test_any_fit_can_be_reported(data):
    text = Page(plr.report(plr.fit(*data), *data).html).text
    assert "association" in text and not re.search(r"\bnan\b", text)


def test_a_report_shows_one_equation_even_when_floats_are_far_from_their_decimals():
    x = [1.7e9 + 1e-6 * i for i in X]
    model = plr.fit(x, Y)
    equations = re.findall(r"<code>(.*?)</code>", plr.report(model, x, Y).html)
    assert equations == [model.equation] * 2 and model.equation in plr.explain(x, Y).text


def test_rows_of_weight_zero_are_excluded_from_the_report_and_the_fitted_range():
    x, y, w = {"x": [*X, 100], "g": list("ababac")}, [*Y, 999], [1] * 5 + [0]
    model = plr.fit(x, y, weights=w)
    text = Page(plr.report(model, x, y, weights=w).html).text
    mae = model.evaluate({name: column[:5] for name, column in x.items()}, Y).mae
    assert contains_terms(text, "5 rows", "MAE", f"{mae:.6g}")
    assert plr.intervals(model, {"x": 90, "g": "a"}).is_extrapolation
    joined = plr.Sums.of([100], [9], weights=[0]) + plr.Sums.of(X, Y)
    assert [p.is_extrapolation for p in plr.intervals(plr.solve(joined), [0.5, 3, 90])] == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize("formula", ["y ~ g", "y ~ 0 + g"])
def test_groups_that_differ_are_reported_even_if_the_baseline_has_one_row(formula):
    y = [1 + e * 50 for e in NOISE[:30]]
    table = {"g": ["a", *"b" * 30, *"c" * 30], "y": [2, *y, *(value + 2 for value in y)]}
    html, f = render_report(table, formula), plr.summary(plr.fit(table, formula="y ~ g")).f
    assert contains_terms(get_contrast_text(html), "groups of g differ", f"{f:.4g}")
    assert_has_contrast(html, "2 1.63 2.37", "b", "c")


@pytest.mark.parametrize(("count", "ending"), [(5, "c, d and e"), (6, "d and 2 other features")])
def test_the_title_names_the_features_or_counts_the_others(count, ending):
    x = {name: [i**j % 11 for i in range(9)] for j, name in enumerate("abcdef"[:count], start=1)}
    assert plr.report(plr.fit(x, range(9)), x, range(9)).title.endswith(ending)


def test_the_verb_agrees_with_the_number_of_concerns():
    x = range(1, 21)
    parabola = {"x": x, "y": [value**2 + 3 * (7 * value % 11) for value in x]}
    assert "2 of the 6 checks below indicate a" in render_report(parabola, "y ~ x")
    drift = {"x": [(-1) ** i * (i % 7) for i in x], "y": x}
    assert "1 of the 6 checks below indicates a" in render_report(drift, "y ~ x")


def test_a_model_is_reported_with_its_own_rows_weights_and_unused_columns():
    table = plr.read_csv(SYNTHETIC)
    model = plr.fit(table, formula="y ~ dose", weights=table["w"])
    html = plr.report(model).html
    assert html == plr.report(model, table, weights=table["w"]).html
    assert "Not in the model: age and site." in html


@pytest.mark.parametrize(
    ("notes", "expected"), [(None, []), ("One.", ["One."]), (iter(["A.", "B."]), ["A.", "B."])]
)
def test_notes_are_none_one_sentence_or_several(notes, expected):
    html = plr.report(plr.fit(X, Y), notes=notes).html
    assert re.findall("<li>(.*?)</li>", html) == expected
    assert ("About the data" in html) == bool(expected)


def test_groups_that_share_a_line_are_not_reported_to_differ():
    table = {"x": X * 3, "g": [*"aaaaabbbbbccccc"], "y": Y * 3}
    assert "are not shown to differ" in render_report(table, "y ~ g * x")
    assert "groups of g differ" not in render_report(table, "y ~ g + g:x")


def test_the_contrasts_and_the_coefficient_table_use_the_covariance():
    model = plr.fit(X, Y)
    html = plr.report(model, covariance="HC0").html
    error = math.sqrt(4.4 / 100)  # Σ(x − x̄)²·e² / Sxx²
    assert_has_contrast(html, f"{1 - 3.182446 * error:.3g} {1 + 3.182446 * error:.3g}", "x")
    assert contains_terms(get_section(html, "The model"), "HC0", f"{error:.6g}")
    assert contains_terms(get_contrast_text(html), "HC0", "bands", "classical")
    assert "HC0" not in plr.report(model).html
    assert html == plr.report(model, covariance=plr.compute_covariance(model, kind="HC0")).html
    assert html == plr.report(plr.solve(model.sums), X, Y, covariance="HC0").html


@pytest.mark.parametrize("formula", ["y ~ g", "y ~ 0 + g"])
def test_the_group_test_uses_the_covariance(formula):
    # The means 1, 4 and 7 have the HC0 variances 1/2, 2 and 2, and so the weighted mean 2.5.
    table = {"g": [*"aabbcc"], "y": [0, 2, 2, 6, 5, 9]}
    f = (1.5**2 / 0.5 + 1.5**2 / 2 + 4.5**2 / 2) / 2
    text = get_contrast_text(render_report(table, formula, covariance="HC0"))
    assert contains_terms(text, f"F = {f} on 2 and 3", f"p = {(1 + 2 * f / 3) ** -1.5:.3g}")


def test_an_undefined_covariance_gives_no_intervals_and_says_why():
    table = {"g": [*"abbcc"], "y": Y}
    text = get_contrast_text(render_report(table, "y ~ g", covariance="HC3"))
    assert contains_terms(text, "HC3 covariance is undefined", "leverage is 1")
    assert "Taken together" not in text and not re.search(r"\d to [+−]", text)


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        (None, {"explains 76%", "larger errors"}),
        (([6, 7], [7, 9]), {"explains 74%"}),
        (([6, 7], [1, 2]), {"worse than"}),
        (([6, 7], [7, 7]), set()),
    ],
)
def test_the_accuracy_is_described_by_its_r_squared_and_its_rows(test, expected):
    text = Page(plr.report(plr.fit(X, Y), test=test).html).text
    [paragraph] = [line for line in text.splitlines() if "mean absolute error of" in line]
    phrases = {"explains 76%", "explains 74%", "worse than", "larger errors"}
    assert {phrase for phrase in phrases if phrase in paragraph} == expected


@pytest.mark.parametrize(("step", "percent"), [(50, 10), (1, 1)])
def test_the_step_of_a_logarithm_fits_in_the_range_of_the_data(step, percent):
    model = plr.fit({"x": [100 + step * x for x in X], "y": Y}, formula="y ~ log(x)")
    assert f"Increasing x by {percent}%" in Page(plr.report(model).html).text
