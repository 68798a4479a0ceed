"""Cross-validation equals refitting, and pools the held-out predictions."""

from fractions import Fraction
from functools import partial
from random import Random

import pytest
from support import PLANE, ROOT, X, Y, assert_raises, contains_terms

import purelinreg as plr

build_approx = partial(pytest.approx, rel=1e-10, abs=0)


@pytest.mark.parametrize("options", [{}, {"degree": 2}, {"intercept": False}])
def test_cross_validation_equals_refitting_without_each_fold(options):
    rows, y, weights = list(zip(*PLANE[0].values(), strict=True)), PLANE[1], [1, 2] * 4
    result = plr.cross_validate(rows, y, folds=3, weights=weights, **options)
    for scores, (start, end) in zip(result.folds, [(0, 3), (3, 6), (6, 8)], strict=True):
        *training_set, training_weights = (
            values[:start] + values[end:] for values in (rows, y, weights)
        )
        model = plr.fit(*training_set, weights=training_weights, **options)
        assert scores == model.evaluate(rows[start:end], y[start:end])
    assert result.mse == build_approx(sum(fold.n * fold.mse for fold in result.folds) / 8)
    for output in str(result), result._repr_html_():
        assert contains_terms(output, "mean", f"{result.mae:.6g}")


@pytest.mark.parametrize(
    ("x", "options", "exception_type", "terms"),
    [
        *((X, {"folds": k}, plr.RegressionError, ["folds", k, 2, 5]) for k in (1, 6, 2.5)),
        (X, {"random_state": 1}, plr.RegressionError, ["random_state", "shuffle=True"]),
        ([1, 1, 1, 1, 2], {}, plr.NoUniqueAnswerError, ["fold 5", "x", "constant"]),
        (list("aabbc"), {}, plr.DataError, ["fold 5", "x", "'c'"]),
    ],
)
def test_invalid_folds_raise(x, options, exception_type, terms):
    with assert_raises(exception_type, *terms):
        plr.cross_validate(x, Y, **options)


def test_leave_one_out_pools_the_held_out_predictions():
    x, y = [1, 2, 3, 4, 5, 6], [2, 5, 5, 9, 8, 15]
    result = plr.cross_validate(x, y, folds=6)
    held_out = [plr.fit(x[:i] + x[i + 1 :], y[:i] + y[i + 1 :]).predict(x[i]) for i in range(6)]
    assert result.rmse == pytest.approx(2.541371722093395, rel=1e-15)
    assert result.r_squared == pytest.approx(plr.r2_score(y, held_out))
    assert result.mae == pytest.approx(plr.mean_absolute_error(y, held_out))


def test_a_sorted_file_has_a_pooled_r_squared(cli):
    result = cli.get_json("fit", ROOT / "examples" / "salaries.csv", "--folds", 5)[
        "cross_validation"
    ]
    assert round(result["r_squared"], 4) == 0.8977
    assert round(sum(fold["r_squared"] for fold in result["folds"]) / 5, 4) == 0.1288


@pytest.mark.parametrize("random_state", [0, 7])
def test_shuffled_folds_are_those_of_the_permuted_rows(random_state):
    x, y = PLANE[0]["b"], PLANE[1]
    order = {0: [6, 2, 1, 7, 3, 0, 5, 4], 7: [2, 5, 0, 6, 3, 1, 4, 7]}[random_state]  # NumPy's
    expected = plr.cross_validate([x[i] for i in order], [y[i] for i in order], folds=4)
    assert plr.cross_validate(x, y, folds=4, shuffle=True, random_state=random_state) == expected


@pytest.mark.parametrize("scale", [1e-150, 1, 1e150])
def test_the_pooled_scores_of_many_folds_are_the_floats_nearest_the_exact_ones(scale):
    """Without row i, the line misses it by e / (1 − h), where h = 1/n + (x − x̄)² / Sxx."""
    generator, n = Random(1), 40
    x, y = ([Fraction(scale * generator.random()) for _ in range(n)] for _ in "xy")
    line, x_bar, y_bar = plr.sum_formula(x, y), sum(x) / n, sum(y) / n
    sxx, syy = sum((u - x_bar) ** 2 for u in x), sum((v - y_bar) ** 2 for v in y)
    errors = [
        (v - line.slope * u - line.intercept) / (1 - Fraction(1, n) - (u - x_bar) ** 2 / sxx)
        for u, v in zip(x, y, strict=True)
    ]
    press = sum(e * e for e in errors)
    expected = sum(map(abs, errors)) / n, press / n, 1 - press / syy
    result = plr.cross_validate(x, y, folds=n)
    assert (result.mae, result.mse, result.r_squared) == tuple(map(float, expected))


def test_shuffling_is_suggested_only_if_it_can_help():
    x, y = list("aaaabbbbcccc"), range(12)
    with assert_raises(plr.DataError, "'a'", "shuffling"):
        plr.cross_validate(x, y, folds=3)
    assert plr.cross_validate(x, y, folds=3, shuffle=True, random_state=0).n == 12
    for options in {"folds": 12}, {"shuffle": True, "random_state": 0}:
        with assert_raises(plr.DataError, "'d'") as exception_info:
            plr.cross_validate(["d", *x[1:]], y, **options)
        assert "Shuffling" not in str(exception_info.value)


def test_too_many_folds_of_a_large_model_raise_and_the_stated_limit_is_accepted(monkeypatch):
    generator = Random(1)
    rows = [[generator.random() for _ in range(40)] for _ in range(1000)]
    with assert_raises(plr.LimitError, "folds=1000"):
        plr.cross_validate(rows, range(1000), folds=1000)

    monkeypatch.setattr("purelinreg.api.fitting.cross_validation.MAX_WORK", 10**9)
    with assert_raises(plr.LimitError, "folds=6", "at most 5 folds"):
        plr.cross_validate(PLANE[0]["a"], PLANE[1], folds=6)
    assert len(plr.cross_validate(PLANE[0]["a"], PLANE[1], folds=5).folds) == 5
