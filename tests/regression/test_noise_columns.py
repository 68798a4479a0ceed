"""Which small columns are rounding errors, on both sides of each condition."""

from fractions import Fraction

import pytest

from purelinreg.columns.exact import FLOAT_ROUNDING_ERROR, RationalColumn
from purelinreg.regression.collinearity import Precision
from purelinreg.regression.expressions import Expression
from purelinreg.regression.noise import find_noise_terms
from purelinreg.regression.sums import compute_sums
from purelinreg.regression.terms import CONSTANT, Term

# These have equal lengths, and are orthogonal to each other.
ONES, A, B, C = [1, 1, 1, 1], [9, 9, -9, -9], [9, -9, 9, -9], [9, -9, -9, 9]
EXACT, DOUBLE, SINGLE = 0, FLOAT_ROUNDING_ERROR, 2**29 * FLOAT_ROUNDING_ERROR


def combine(*pairs):
    """Return the sum of factor × column."""
    return [sum(Fraction(factor) * column[i] for factor, column in pairs) for i in range(4)]


def is_last_noise(columns, relative_errors):
    names = [f"x{j}" for j in range(len(columns))]
    terms = [Term(Expression.from_feature(name)) for name in names]
    X = [RationalColumn.from_fractions(list(map(Fraction, values))) for values in (ONES, *columns)]
    precisions = {
        name: Precision(error, min(values) <= 0 <= max(values))
        for name, error, values in zip(names, relative_errors, columns, strict=True)
    }
    noise_terms = find_noise_terms(
        compute_sums([CONSTANT, *terms], X, X[0], None), terms, precisions
    )
    assert noise_terms in ([], terms[-1:])
    return bool(noise_terms)


@pytest.mark.parametrize(("relative_error", "limit"), [(DOUBLE, "1e-12"), (SINGLE, "1e-6")])
@pytest.mark.parametrize(("factor", "is_noise"), [("0.99", True), ("1", False)])
def test_noise_is_below_a_limit_that_depends_on_the_precision(
    relative_error, limit, factor, is_noise
):
    small = combine((Fraction(factor) * Fraction(limit), C))
    assert is_last_noise([A, small], [relative_error] * 2) == is_noise


def test_a_small_column_that_is_exact_or_far_from_zero_is_data():
    assert not is_last_noise([A, combine(("1e-20", C))], [DOUBLE, EXACT])
    assert not is_last_noise([A, combine(("1e-20", C), ("1e-18", ONES))], [DOUBLE, DOUBLE])


@pytest.mark.parametrize(
    ("large_columns", "relative_errors", "are_components"),
    [
        ([A, B], [DOUBLE, DOUBLE], True),
        ([A, combine((1, B), ("0.00099", A))], [DOUBLE, DOUBLE], True),
        ([A, combine((1, B), ("-0.00101", A))], [DOUBLE, DOUBLE], False),
        ([combine((2, A)), combine((1, B), (1, ONES))], [DOUBLE, DOUBLE], False),
        ([A, combine((1, B), (1, ONES))], [DOUBLE, DOUBLE], True),  # the first is not centered
        ([A, B], [DOUBLE, EXACT], False),
        ([A], [DOUBLE], False),
    ],
)
def test_beside_principal_components_a_small_column_is_noise_unless_it_is_one_too(
    large_columns, relative_errors, are_components
):
    relative_errors = [*relative_errors, DOUBLE]
    offset = combine(("1e-7", C), ("1e-6", ONES))
    assert is_last_noise([*large_columns, offset], relative_errors) == are_components
    assert not is_last_noise([*large_columns, combine(("1e-7", C))], relative_errors)


def test_a_column_above_the_limit_is_data_even_beside_principal_components():
    assert not is_last_noise([A, B, combine(("1e-5", C), ("1e-5", ONES))], [DOUBLE] * 3)


@pytest.mark.parametrize(("trace", "expected"), [("0.0009", True), ("0.0011", False)])
def test_noise_may_hold_a_trace_of_the_components(trace, expected):
    column = combine(("1e-7", C), (trace, A))
    assert is_last_noise([A, B, column], [DOUBLE] * 3) == expected


@pytest.mark.parametrize(("cosine", "expected"), [("0.019", True), ("0.021", False)])
def test_components_in_single_precision_are_less_orthogonal(cosine, expected):
    columns = [A, combine((1, B), (cosine, A)), combine(("1e-7", C), ("1e-4", A))]
    assert is_last_noise(columns, [SINGLE] * 3) == expected


@pytest.mark.parametrize(("residual", "expected"), [("1e-13", True), ("1e-11", False)])
def test_beside_one_component_only_the_residual_of_a_trace_must_be_noise(residual, expected):
    assert is_last_noise([A, combine((residual, C), ("1e-9", A))], [DOUBLE] * 2) == expected
