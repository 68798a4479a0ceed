"""An argument of the wrong type raises RegressionError, which names the parameter."""

from decimal import Decimal

import pytest
from support import FIVE_CSV, X, Y, assert_raises, parse_csv

import purelinreg as plr

MODEL, TABLE = plr.fit(X, Y), parse_csv(FIVE_CSV)
CALLS = [
    ("sums", plr.solve),
    ("path", plr.load),
    ("path", MODEL.save),
    ("path", plr.plot_fit(MODEL).save),
    ("x", lambda value: plr.fit(value, Y)),
    ("x", MODEL.predict),
    ("y", lambda value: plr.fit(X, value)),
    ("weights", lambda value: plr.fit(X, Y, weights=value)),
    ("intercept", lambda value: plr.fit(X, Y, intercept=value)),
    ("degree", lambda value: plr.fit(TABLE, formula="y ~ x", degree=value)),
    ("level", lambda value: plr.summary(MODEL, level=value)),
    ("weight", lambda value: plr.intervals(MODEL, 1, weight=value)),
    ("number", lambda value: plr.sum_formula(X, Y, number=value)),
    ("y_pred", lambda value: plr.r2_score(X, value)),
    ("shuffle", lambda value: plr.train_test_split(X, shuffle=value)),
    ("argument 1", plr.train_test_split),
    ("name", TABLE.labels),
]
each_call = pytest.mark.parametrize(("name", "call"), CALLS)


@each_call
@pytest.mark.parametrize("value", [MODEL, dict, Decimal("sNaN"), b"ab"], ids=repr)
def test_a_builtin_value_of_the_wrong_type(name, call, value):
    with assert_raises(plr.RegressionError, name):
        call(value)


@each_call
def test_a_pandas_object_that_is_not_data(name, call):
    pandas = pytest.importorskip("pandas")
    groups = pandas.DataFrame({"g": list("aabbb"), "x": X}).groupby("g")
    for value in groups, groups["x"], pandas.DataFrame, pandas.NA:
        with assert_raises(plr.RegressionError, name):
            call(value)


def test_no_rows_have_no_mean():
    for call in TABLE["x"][:0].compute_mean, lambda: (MODEL.sums - MODEL.sums).variation("x"):
        with assert_raises(plr.DataError, "rows", "mean"):
            call()
