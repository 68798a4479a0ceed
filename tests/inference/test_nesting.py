"""A model is nested in another if its terms are combinations of the other's, however written."""

from fractions import Fraction

import pytest
from support import assert_raises

import purelinreg as plr
from purelinreg.api.fitting.model import unwrap_model
from purelinreg.inference.nesting import DifferentRowsError, find_unnested_terms

TABLE = {
    "g": list("aabb" * 4),
    "h": list("pq" * 8),
    "x": [2] * 8 + [5] * 4 + [7] * 4,
    "u": [k * k % 11 for k in range(16)],
    "y": [k**3 % 13 + k for k in range(16)],
}
LEVEL_VALUES = {("x", str(x)): Fraction(x) for x in TABLE["x"]}


def find_unnested_features(smaller, larger, larger_table=TABLE):
    solutions = [
        unwrap_model(plr.fit(table, formula=formula)).solution
        for table, formula in [(TABLE, smaller), (larger_table, larger)]
    ]
    return [term.features for term in find_unnested_terms(*solutions, LEVEL_VALUES)]


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [
        ("y ~ g", "y ~ 0 + g:h"),
        ("y ~ g + h", "y ~ 0 + g:h"),
        ("y ~ u", "y ~ u:g"),
        ("y ~ u:g", "y ~ u:g:h"),
        ("y ~ x + log(x)", "y ~ factor(x)"),
        ("y ~ x:g", "y ~ 0 + factor(x):g"),
    ],
)
def test_a_sum_over_levels_is_nested(smaller, larger):
    assert find_unnested_features(smaller, larger) == []
    with assert_raises(DifferentRowsError):
        find_unnested_features(smaller, larger, {**TABLE, "y": TABLE["y"][::-1]})


def test_only_the_terms_outside_the_span_are_not_nested():
    assert find_unnested_features("y ~ g + u + x", "y ~ 0 + g:h") == [["u"], ["x"]]
