"""The advice for a missing value can be followed, and drops no usable row."""

import io
import math

import pytest
from support import assert_raises, parse_csv

import purelinreg as plr

SPARSE = "a,b c,g,unused,w,y\n1,3,p,,1,2\n2,,q,1,1,4\n3,4,p,,,5\n4,1,,,1,4\n"
SPARSE += "5,5,q,,2,\n6,9,p,,1,9\n7,2,q,,1,8\n8,6,p,,3,7\n"


@pytest.mark.parametrize("variable", ["table", "frame"])
@pytest.mark.parametrize(
    ("count_rows", "expected"),
    [
        (lambda t: plr.fit(t, formula="y ~ a").n, 7),
        (lambda t: plr.fit(t, formula="y ~ `b c` + g").n, 5),
        (lambda t: plr.fit(t, formula="y ~ a + a^2 + factor(g)", weights=t["w"]).n, 5),
        (lambda t: plr.fit(t[["a", "b c"]], t["y"]).n, 6),
        (lambda t: plr.fit(t["b c"], t["y"], weights=t["w"]).n, 5),
        (lambda t: plr.fit({"b c": [1, 2]}, {"y": [1, 3]}).evaluate(t).n, 6),
        (lambda t: len(plr.fit({"b c": [1, 2]}, [1, 3]).predict(t)), 7),
    ],
)
def test_following_the_advice_keeps_every_usable_row(variable, count_rows, expected):
    if variable == "table":
        table = parse_csv(SPARSE)
    else:
        table = pytest.importorskip("pandas").read_csv(io.StringIO(SPARSE))
    with pytest.raises(plr.DataError, match="missing") as exception_info:
        count_rows(table)
    call = str(exception_info.value).rpartition(": ")[2]
    assert count_rows(eval(call, {variable: table})) == expected


def test_dropping_is_not_suggested_for_infinity_which_it_would_keep():
    frame = pytest.importorskip("pandas").DataFrame({"x": [1, 2, math.inf], "y": [1, 2, 3]})
    with assert_raises(plr.DataError, "x", "inf") as exception_info:
        plr.fit(frame, formula="y ~ x")
    assert "dropna" not in str(exception_info.value)


@pytest.mark.parametrize("values", [[1, 2, math.inf], [None, 2, -math.inf]])
def test_infinity_in_an_added_column_is_not_a_missing_value(values):
    with assert_raises(plr.DataError, "z", "index 2", "inf"):
        parse_csv("x,y\n1,2\n2,4\n3,5\n").add_column("z", values)


def test_the_names_to_drop_by_may_be_a_list():
    assert len(parse_csv(SPARSE).drop_missing(["g", "y"])) == 6
