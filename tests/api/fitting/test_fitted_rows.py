"""A model from `fit` keeps its rows in memory, and never writes them."""

import copy
import math
import pickle

import pytest
from support import X, Y, assert_raises

import purelinreg as plr

ROW_METHODS = [
    plr.Model.predict,
    plr.Model.residuals,
    plr.Model.evaluate,
    plr.Model.fitted_values.fget,
]


def test_the_fitted_rows_are_the_default():
    model = plr.fit(X, Y)
    assert model.predict() == model.fitted_values == [2.4, 3.4, 4.4, 5.4, 6.4]
    assert (model.residuals(), model.evaluate().mae) == ([-0.4, 0.6, 0.6, -1.4, 0.6], 0.72)
    assert copy.copy(model).predict() == copy.deepcopy([model])[0].predict() == model.predict()


def test_fitted_values_are_on_the_scale_of_the_fit_and_predictions_in_the_units_of_y():
    model = plr.fit({"x": X, "y": Y}, formula="log(y) ~ x", weights=[1, 0, 2, 3, 1])
    observed = [a + b for a, b in zip(model.fitted_values, model.residuals(), strict=True)]
    assert observed == pytest.approx([math.log(y) for y in Y])
    assert model.predict() == model.predict(X) == [math.exp(v) for v in model.fitted_values]
    assert model.evaluate() == model.evaluate(X, Y)


def test_later_changes_to_the_lists_have_no_effect():
    x, y, g = list(X), list(Y), list("aabbb")
    model = plr.fit({"x": x, "g": g}, y)
    expected = model.residuals()
    x[0], y[1], g[2] = 100, 100, "a"
    assert model.residuals() == expected


@pytest.mark.parametrize("method", ROW_METHODS)
def test_a_solved_loaded_or_pickled_model_is_equal_but_has_no_rows(method, tmp_path):
    model = plr.fit(X, Y)
    model.save(tmp_path / "model.json")
    pickled = pickle.loads(pickle.dumps(model))
    for other in plr.solve(model.sums), plr.load(tmp_path / "model.json"), pickled:
        assert other == model and hash(other) == hash(model)
        with assert_raises(plr.DataError, "x", "y", "rows"):
            method(other)


def test_a_pickle_does_not_grow_with_the_rows():
    model = plr.fit(range(10_000), [i % 7 for i in range(10_000)])
    for result in model, model.exact, plr.compute_covariance(model):
        assert len(pickle.dumps(result)) < 3000


def test_none_is_a_missing_value_and_y_needs_x():
    with assert_raises(plr.DataError, "x", "missing"):
        plr.fit(X, Y).predict(None)
    with assert_raises(plr.DataError, "x", "missing"):
        plr.fit(X, Y).residuals(y=Y)


def test_a_level_of_weight_zero_is_never_predicted_as_the_baseline():
    model = plr.fit({"g": list("aabbc")}, Y, weights=[1, 1, 1, 0, 0])
    assert (model.evaluate().n, model.evaluate().mae) == (4, 0.75)
    assert model.predict()[:4] == model.fitted_values[:4] == [3, 3, 5, 5]
    for values in model.predict(), model.fitted_values, model.residuals():
        assert list(map(math.isnan, values)) == [False, False, False, False, True]
