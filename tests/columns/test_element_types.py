"""A result depends on the values, and not on the type that stores them or on global state."""

import decimal
from array import array
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import pytest
from support import X, Y, assert_raises, parse_csv

import purelinreg as plr

A = [0.1, 0.2, 0.4, 0.7, 0.9]


def build_containers():
    """Yield functions that store a list of floats in another precision."""
    yield partial(array, "f")
    yield lambda values: memoryview(array("f", values))
    yield lambda values: [type("FloatSubclass", (float,), {})(value) for value in values]
    if find_spec("numpy") and find_spec("pandas") and find_spec("polars") and find_spec("pyarrow"):
        numpy, pandas, polars, pyarrow = map(
            import_module, ("numpy", "pandas", "polars", "pyarrow")
        )
        yield from (partial(numpy.array, dtype=dtype) for dtype in (">f4", "<f4", ">f2", "g"))
        for dtype in "Float32", "Sparse[float32]", "float32[pyarrow]":
            yield partial(pandas.Series, dtype=dtype)
        yield lambda values: polars.Series(values, dtype=polars.Float32)
        yield partial(pyarrow.array, type=pyarrow.float32())


@pytest.mark.parametrize("store", list(build_containers()))
def test_collinearity_is_judged_at_the_precision_of_the_container(store):
    with assert_raises(plr.NoUniqueAnswerError, "a", "b", "collinear"):
        plr.fit({"a": store(A), "b": store([3 * value for value in A])}, Y)
    assert plr.fit({"a": store(A), "b": store([value**2 for value in A])}, Y).residual_df == 2


def test_rows_that_are_arrays_keep_their_precision():
    with assert_raises(plr.NoUniqueAnswerError, "collinear"):
        plr.fit([array("f", [value, 3 * value]) for value in A], Y)


@pytest.mark.parametrize("start", ["12000-01-01", "-0005-01-01", "600000-01-01"])
def test_a_date_beyond_the_calendar_is_not_read_as_a_number(start):
    numpy = pytest.importorskip("numpy")
    days = numpy.datetime64(start) + numpy.arange(5).astype("m8[D]")
    for x in days, list(days):
        with assert_raises(plr.DataError, 9999):
            plr.fit(x, Y)


def test_times_with_and_without_a_zone_do_not_mix():
    times = [datetime(2024, 3, day, tzinfo=UTC if day == 3 else None) for day in X]
    with assert_raises(plr.DataError, "index 2", "zone"):
        plr.fit(times, Y)


@pytest.mark.parametrize(
    "settings",
    [
        {"prec": 2, "rounding": decimal.ROUND_UP, "Emax": 3},
        {"traps": [decimal.Inexact, decimal.Rounded, decimal.FloatOperation]},
    ],
)
def test_no_result_depends_on_the_decimal_context(settings, tmp_path):
    def compute_results():
        table = parse_csv("x,y\n0.123,2.5\n1.456,4.25\n2.789,5.125\n4.5,4\n5.25,7.75\n")
        x, y = [*table["x"]], [decimal.Decimal(str(value)) for value in table["y"]]
        model = plr.fit(x, y)
        model.save(tmp_path / "model.json")
        with assert_raises(plr.DataError, "nan"):
            plr.fit([1.5, float("nan")], [1, 2])
        results = [
            plr.load(tmp_path / "model.json"),
            plr.summary(model, level=0.9123),
            plr.explain(table["x"], table["y"]),
            plr.report(model, x, y, predict=9.5).html,
            plr.fit({"g": [0.5, 0.5, 1.5, 1.5, 1.5], "y": y}, formula="y ~ factor(g)"),
        ]
        return list(map(str, results))

    with decimal.localcontext(**settings):
        actual = compute_results()
    assert actual == compute_results()
