"""An argument of the wrong type raises RegressionError, and a lookup never has a default."""

from datetime import date

import pytest
from support import X, Y, assert_raises

import purelinreg as plr

MODEL = plr.fit(X, Y)
ROWS = {"x": X, "y": Y, "weights": None}
VALID_ARGUMENTS = {
    plr.summary: {"model": MODEL, "level": 0.9, "covariance": "HC3"},
    plr.compute_covariance: {"model": MODEL, "kind": "HC3", **ROWS},
    plr.run_wald_test: {
        "model": MODEL, "contrasts": {"x": 1}, "value": 0, "alternative": "less",
        "covariance": None, "level": 0.9,
    },
    plr.anova: {"model": MODEL, "larger": plr.fit(X, Y, degree=2)},
    plr.intervals: {"model": MODEL, "x": X, "level": 0.9, "weight": 1},
    plr.inverse_predict: {"model": MODEL, "y": 4, "level": 0.9, "weight": 1},
    plr.correlation: {"x": X, "y": Y},
    plr.line_from_summary: {"mean_x": 1, "sd_x": 1, "mean_y": 1, "sd_y": 1, "r": 0.5},
    plr.diagnose: {"model": MODEL, **ROWS},
    plr.cross_validate: {
        "folds": 2, "shuffle": True, "random_state": 1, "intercept": True, "degree": 1,
        "formula": None, **ROWS,
    },
}  # fmt: skip
INVALID_VALUES = [object(), dict, len, 1j, b"a", {1, 2}, [None], [[1, 2], [3]], date(2024, 1, 1)]


@pytest.mark.parametrize("function", VALID_ARGUMENTS, ids=lambda function: function.__name__)
def test_an_argument_of_the_wrong_type_is_named(function):
    arguments = VALID_ARGUMENTS[function]
    function(**arguments)
    for name in arguments:
        for value in INVALID_VALUES:
            with assert_raises(plr.RegressionError, name):
                function(**arguments | {name: value})


def test_an_invalid_multiplier_and_other_weights_are_named():
    with assert_raises(plr.DataError, "contrasts['x']", "None"):
        plr.run_wald_test(MODEL, {"x": None})
    with assert_raises(plr.DataError, "weights"):
        plr.diagnose(MODEL, X, Y, weights=X)


@pytest.mark.parametrize("key", ["z", 0, True, None, ["x"]])
@pytest.mark.parametrize(
    "matrix", [plr.compute_covariance(MODEL), plr.correlation({"x": X, "y": Y})], ids=type
)
def test_a_matrix_has_only_its_own_names(matrix, key):
    assert key not in matrix and "x" in matrix
    with pytest.raises(KeyError):
        matrix[key]
