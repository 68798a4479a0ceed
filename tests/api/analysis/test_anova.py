"""The analysis of variance, as theorems and against R."""

from functools import partial

import pytest
from hypothesis import given
from support import PLANE, SYNTHETIC, assert_raises, contains_terms

import purelinreg as plr
from purelinreg import strategies

build_approx = partial(pytest.approx, rel=1e-9, abs=0)


TABLE = plr.read_csv(SYNTHETIC)


def fit_formula(formula, table=TABLE, **options):
    return plr.fit(table, formula=formula, **options)


@given(strategies.datasets(features=3))
def test_each_anova_sum_of_squares_is_the_rss_difference_of_two_fits(data):
    rows = plr.anova(plr.fit(*data)).rows
    models = [plr.fit(*data, formula="y ~ 1")]
    models += [plr.fit([row[:k] for row in data.x], data.y) for k in (1, 2, 3)]
    rss = [model.residual_sum_of_squares for model in models]
    differences = [before - after for before, after in zip(rss, [*rss[1:], 0], strict=True)]
    assert [row.sum_of_squares for row in rows] == list(map(float, differences))
    assert sum(row.df for row in rows) == len(data.y) - 1


def test_the_f_test_of_one_more_term_is_its_t_test():
    larger = plr.fit(*PLANE)
    added, residuals = plr.anova(plr.fit({"a": PLANE[0]["a"]}, PLANE[1]), larger).rows
    b = plr.summary(larger).terms[-1]
    assert (added.name, added.df, residuals.df) == ("b", 1, 5)
    assert (added.f, added.p) == build_approx((b.t**2, b.p))
    assert contains_terms(str(plr.anova(larger)), "b", f"{added.sum_of_squares:.6g}")


@pytest.mark.parametrize(
    ("smaller", "larger", "f"),
    [("y ~ dose", "y ~ dose * site", 5.36426), ("y ~ w", "y ~ factor(w)", 0.38951)],
    ids=["added terms", "lack of fit"],
)
def test_nested_models_against_r(smaller, larger, f):
    assert plr.anova(fit_formula(smaller), fit_formula(larger)).rows[0].f == pytest.approx(
        f, rel=1e-5
    )
    assert (
        plr.anova(fit_formula(larger), fit_formula(smaller)).rows[0]
        == plr.anova(fit_formula(smaller), fit_formula(larger)).rows[0]
    )


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [("y ~ dose", "y ~ dose:site"), ("y ~ 1", "y ~ 0 + site"), ("y ~ 0 + dose", "y ~ dose"),
     ("y ~ C(site, 'west')", "y ~ site + age"), ("y ~ age:dose", "y ~ dose * age")],
)  # fmt: skip
def test_models_are_nested_however_their_terms_are_coded(smaller, larger):
    extra_sum_of_squares = (
        fit_formula(smaller).residual_sum_of_squares - fit_formula(larger).residual_sum_of_squares
    )
    assert plr.anova(fit_formula(smaller), fit_formula(larger)).rows[0].sum_of_squares == float(
        extra_sum_of_squares
    )


SHUFFLED = {"dose": TABLE["dose"][::-1], "age": TABLE["age"], "y": TABLE["y"]}
NOT_COMPARABLE = {
    "another feature": (fit_formula("y ~ w"), fit_formula("y ~ dose + age"), ["nested", "w"]),
    "no intercept in the larger model": (
        fit_formula("y ~ 1"),
        fit_formula("y ~ 0 + dose + age"),
        ["nested", "intercept"],
    ),
    "another scale": (
        fit_formula("log(y) ~ dose"),
        fit_formula("y ~ dose + age"),
        ["nested", "log(y)"],
    ),
    "the same model": (fit_formula("y ~ dose"), fit_formula("y ~ dose"), ["nested"]),
    "fewer rows": (fit_formula("y ~ dose", TABLE[1:]), fit_formula("y ~ dose + age"), ["rows"]),
    "other pairs": (fit_formula("y ~ dose", SHUFFLED), fit_formula("y ~ dose + age"), ["rows"]),
    "other weights": (
        fit_formula("y ~ dose", weights=TABLE["w"]),
        fit_formula("y ~ dose + age"),
        ["rows"],
    ),
}


@pytest.mark.parametrize("name", NOT_COMPARABLE)
def test_models_that_f_cannot_compare(name):
    *models, terms = NOT_COMPARABLE[name]
    with assert_raises(plr.RegressionError, *terms):
        plr.anova(*models)


def test_anova_reports_rounding_error_and_mismatched_names():
    assert "rounding" in str(plr.anova(plr.fit([0.1, 0.2, 0.3, 0.4], [0.3, 0.6, 0.9, 1.2])))
    with assert_raises(plr.RegressionError, "nested", "x", "name"):
        plr.anova(
            plr.fit(PLANE[0]["a"], PLANE[1]),
            plr.fit(list(zip(*PLANE[0].values(), strict=True)), PLANE[1]),
        )
    assert (
        plr.anova(fit_formula("y ~ age:dose"), fit_formula("y ~ dose * age")).rows[0].name
        == "dose + age"
    )


def test_the_printed_table():
    """The means 1, 2 and 6 explain 2·(4 + 1 + 9) = 28, and each residual is ±1."""
    lines = str(plr.anova(plr.fit({"g": list("aabbcc")}, [0, 2, 1, 3, 5, 7]))).splitlines()
    p = (1 + 2 * 7 / 3) ** -1.5  # the tail of F(2, 3)
    assert [line.split() for line in lines[1:]] == [
        ["g", "2", "28", "14", "7", f"{p:.3g}"],
        ["residuals", "3", "6", "2"],
    ]


def test_the_alternatives_that_an_error_suggests_compare_the_models():
    restricted, full = fit_formula("y ~ I(dose + age)"), fit_formula("y ~ dose + age")
    with assert_raises(plr.RegressionError, "run_wald_test"):
        plr.anova(restricted, full)
    ratio = restricted.residual_sum_of_squares / full.residual_sum_of_squares
    f = float((ratio - 1) * full.residual_df)
    assert plr.run_wald_test(full, {"dose": 1, "age": -1}).f == build_approx(f)

    with assert_raises(plr.RegressionError, "cross_validate"):
        plr.anova(fit_formula("log(y) ~ 1"), full)
    # The scores are in the units of y: each fold is predicted by the other's geometric mean.
    scores = plr.cross_validate({"y": [1, 4, 2, 8]}, formula="log(y) ~ 1", folds=2)
    assert scores.mae == build_approx((3 + 0 + 0 + 6) / 4)
