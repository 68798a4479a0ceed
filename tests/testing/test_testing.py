"""purelinreg.testing and purelinreg.strategies, which test third-party regression code."""

import math
import pickle
import re
import statistics
from ast import literal_eval
from contextlib import contextmanager
from copy import deepcopy
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import chain, product
from statistics import fmean, median
from types import SimpleNamespace

import pytest
from hypothesis import Phase, example, find, given, settings
from hypothesis import strategies as st
from support import PLANE, ROOT, X, Y, assert_raises, contains_terms, run_python

import purelinreg as plr
from purelinreg import strategies
from purelinreg.testing import assert_least_squares, check_solver
from purelinreg.testing.cases import generate_standard_cases, generate_unit_scale_cases

# Typical solvers, correct and incorrect


def solve_two_pass(x, y, mean=fmean, divide=lambda sxy, sxx, n: sxy / sxx):
    x_bar, y_bar = mean(x), mean(y)
    sxy = sum((a - x_bar) * (b - y_bar) for a, b in zip(x, y, strict=True))
    slope = divide(sxy, sum((a - x_bar) ** 2 for a in x), len(x))
    return slope, y_bar - slope * x_bar


def solve_one_pass(x, y):
    return plr.sum_formula(x, y, number=float)


def solve_welford(x, y):
    x_bar = y_bar = sxy = sxx = 0
    for n, (a, b) in enumerate(zip(x, y, strict=True), start=1):
        delta = a - x_bar
        x_bar, y_bar = x_bar + delta / n, y_bar + (b - y_bar) / n
        sxy, sxx = sxy + delta * (b - y_bar), sxx + delta * (a - x_bar)
    return SimpleNamespace(slope=sxy / sxx, intercept=y_bar - sxy / sxx * x_bar)


def solve_normal_equations(rows, y):
    columns = [*zip(*([1.0] + row for row in rows), strict=True), y]  # noqa: RUF005
    table = [[sum(a * b for a, b in zip(u, v, strict=True)) for v in columns] for u in columns[:-1]]
    for i in range(len(table)):
        pivot = [value / table[i][i] for value in table[i]]
        table = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in table]
        table[i] = pivot
    return [row[-1] for row in table[1:]], table[0][-1]


def replace_division(divide):
    return lambda x, y: solve_two_pass(x, y, divide=divide)


def replace_mean(mean):
    return lambda x, y: solve_two_pass(x, y, mean)


def transform_points(transform):
    return lambda x, y: solve_two_pass(*zip(*transform(list(zip(x, y, strict=True))), strict=True))


def transform_result(transform):
    return lambda x, y: transform(*solve_two_pass(x, y))


def solve_and_sort_input(x, y):
    result = solve_two_pass(x, y)
    x.sort()
    return result


def solve_with_stale_state(x, y, previous_points=[]):  # noqa: B006, which is the bug
    previous_points += zip(x, y, strict=True)
    return solve_two_pass(*zip(*previous_points, strict=True))


def drop_outliers(points):
    median_magnitude = median(abs(b) for _, b in points)
    return [(a, b) for a, b in points if abs(b) <= 50 * median_magnitude]


# The terms by which the last line of a failure message suggests each cause.
CAUSE_TERMS = {
    "swapped results": ["swapped", "slope", "intercept"],
    "swapped arguments": ["swapped", "x", "y"],
    "no intercept": ["no intercept"],
    "n versus n − 1": ["n − 1"],
    "floor division": ["floor division"],
    "rounding": ["rounding"],
    "threshold": ["threshold"],
    "lost digits": ["lost digits"],
}
SOLVERS_BY_CAUSE = {
    "swapped results": [transform_result(lambda m, c: (c, m))],
    "swapped arguments": [lambda x, y: solve_two_pass(y, x)],
    "no intercept": [replace_mean(lambda v: 0), transform_result(lambda m, c: (m, 0))],
    "n versus n − 1": [
        replace_division(lambda t, v, n: (t / n) / (v / (n - 1))),
        replace_division(lambda t, v, n: (t / (n - 1)) / (v / n)),
        replace_mean(lambda v: sum(v) / (len(v) - 1)),
    ],
    "floor division": [
        replace_division(lambda t, v, n: t // v),
        replace_mean(lambda v: sum(v) // len(v)),
        transform_result(lambda m, c: (int(m), int(c))),
    ],
    "rounding": [
        *(
            transform_result(lambda m, c, k=k: (round(m, k), round(c, k)))
            for k in (0, 2, 6, 10, 14)
        ),
        transform_result(lambda m, c: (m, round(c, 4))),
        replace_division(lambda t, v, n: round(t / v, 3)),
    ],
    "threshold": [
        replace_division(lambda t, v, n: 0 if v < 1e-9 else t / v),
        replace_division(lambda t, v, n: 0 if n * v < 1e-12 else t / v),
        replace_division(lambda t, v, n: 0 if abs(t / v) < 1e-15 else t / v),
    ],
    "lost digits": [replace_division(lambda t, v, n: t / (v + 1e-6))],
}
INCORRECT_SOLVERS = {
    "sorts x in place": solve_and_sort_input,
    "sorts x but not y": lambda x, y: solve_two_pass(sorted(x), y),
    "takes x for 0, 1, 2": lambda x, y: solve_two_pass(range(len(y)), y),
    "keeps state between calls": solve_with_stale_state,
    "medians for means": replace_mean(median),
    "doubles the slope": replace_division(lambda t, v, n: 2 * t / v),
    "loses the sign": replace_division(lambda t, v, n: abs(t) / v),
    "adds a tiny constant": replace_division(lambda t, v, n: t / (v + 1e-15)),
    "rejects a slope of zero": replace_division(lambda t, v, n: t / v or None),
    "needs three points": replace_division(lambda t, v, n: t * (n - 2) / v / (n - 2)),
    "clips the slope": replace_division(lambda t, v, n: min(t / v, 1e9)),
    "loses the intercept's sign": transform_result(lambda m, c: (m, abs(c))),
    "returns None": transform_result(lambda m, c: None),
    "returns only the slope": transform_result(lambda m, c: m),
    "returns text": transform_result(lambda m, c: (str(m), str(c))),
    "returns nan": transform_result(lambda m, c: (math.nan, math.inf)),
    "overflows a float": transform_result(lambda m, c: (10**400, c)),
    "joins the end points": transform_points(lambda p: [p[0], p[-1]]),
    "skips the first point": transform_points(lambda p: p[1:]),
    "keeps one y for each x": transform_points(lambda p: dict(p).items()),
    "drops repeated points": transform_points(set),
    "drops x of zero": transform_points(lambda p: [(a, b) for a, b in p if a]),
    "drops y of zero": transform_points(lambda p: [(a, b) for a, b in p if b] or p),
    "drops the origin": transform_points(lambda p: filter(any, p)),
    "drops negative x": transform_points(lambda p: [(a, b) for a, b in p if a >= 0]),
    "drops outliers": transform_points(drop_outliers),
    "truncates x to integers": transform_points(lambda p: [(int(a), b) for a, b in p]),
    "rounds its input": transform_points(lambda p: [(a, round(b, 9)) for a, b in p]),
    "drops a partial block": transform_points(lambda p: p[: len(p) // 128 * 128] or p),
    "reads 1,000 rows": transform_points(lambda p: p[:1000]),
}


def get_failure_message(solver, **options):
    with pytest.raises(AssertionError) as exception_info:
        check_solver(solver, **options)
    return str(exception_info.value)


def find_suggested_causes(solver, **options):
    last_line = get_failure_message(solver, **options).splitlines()[-1]
    return [cause for cause, terms in CAUSE_TERMS.items() if contains_terms(last_line, *terms)]


@contextmanager
def assert_mismatch(*terms):
    """Assert that the block raises AssertionError, with every term on one line of its message."""
    with pytest.raises(AssertionError) as exception_info:
        yield
    assert any(contains_terms(line, *terms) for line in str(exception_info.value).splitlines())


# check_solver


@pytest.mark.parametrize("name", INCORRECT_SOLVERS)
def test_an_incorrect_solver_is_detected(name):
    inputs = []

    def record_and_solve(x, y):
        inputs.append(deepcopy((x, y)))
        return INCORRECT_SOLVERS[name](x, y)

    message = get_failure_message(record_and_solve)
    models = (plr.fit(x, y) for x, y in reversed(inputs))
    assert any(contains_terms(message, model.n, model.slope, model.intercept) for model in models)


@pytest.mark.parametrize(
    ("cause", "solver"), [(s, f) for s in SOLVERS_BY_CAUSE for f in SOLVERS_BY_CAUSE[s]]
)
def test_a_common_bug_is_named(cause, solver):
    assert cause in find_suggested_causes(solver)


@pytest.mark.parametrize("name", ["doubles the slope", "medians for means", "sorts x in place"])
def test_no_cause_is_suggested_that_the_numbers_do_not_show(name):
    assert find_suggested_causes(INCORRECT_SOLVERS[name]) == []


@pytest.mark.parametrize(
    "solver",
    [
        solve_two_pass,
        solve_welford,
        plr.fit,
        plr.sum_formula,
        lambda x, y: vars(solve_welford(x, y)),
    ],
)
def test_a_stable_solver_passes_even_the_hard_cases(solver):
    check_solver(solver, hard=True)


def test_the_sum_formula_in_floats_fails_only_the_hard_cases():
    check_solver(solve_one_pass)
    assert "lost digits" in find_suggested_causes(solve_one_pass, hard=True)


def test_a_failure_is_shrunk_to_the_fewest_rows():
    assert contains_terms(get_failure_message(INCORRECT_SOLVERS["reads 1,000 rows"]), 1001)
    assert contains_terms(
        get_failure_message(INCORRECT_SOLVERS["doubles the slope"]), "x = [1, 4]", "y = [3, 8]"
    )


def test_a_crash_keeps_its_traceback():
    with assert_raises(AssertionError, "ZeroDivisionError") as exception_info:
        check_solver(INCORRECT_SOLVERS["needs three points"])
    assert isinstance(exception_info.value.__cause__, ZeroDivisionError)


def test_a_larger_tolerance_accepts_a_less_accurate_solver():
    inexact_solver = transform_result(lambda m, c: (m * (1 + 1e-7), c))
    check_solver(inexact_solver, tolerance=1e-6)
    assert "lost digits" in find_suggested_causes(inexact_solver)


@pytest.mark.parametrize("features", [1, 2, 6])
def test_stable_solvers_of_several_features_pass(features):
    check_solver(solve_normal_equations, features=features)
    check_solver(plr.fit, features=features, hard=True)
    check_solver(lambda x, y: plr.LinearRegression().fit(x, y), features=features)


def solve_each_feature_separately(rows, y):
    slopes = [solve_two_pass(column, y)[0] for column in zip(*rows, strict=True)]
    return slopes, solve_normal_equations(rows, y)[1]


def solve_and_insert_ones(rows, y):
    result = solve_normal_equations(rows, y)
    for row in rows:
        row.insert(0, 1)
    return result


@pytest.mark.parametrize(
    ("solver", "term"),
    [
        (solve_each_feature_separately, "x1"),
        (solve_and_insert_ones, "in place"),
        (lambda x, y: solve_normal_equations([row[::-1] for row in x], y), "swapped"),
        (lambda x, y: solve_normal_equations(x, y)[::-1], "(coefficients, intercept)"),
        (lambda x, y: plr.fit(x, y, intercept=False), "no intercept"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"unit_scale": True, "tolerance": 1e-3}])
def test_incorrect_solvers_of_several_features_are_detected(solver, term, options):
    assert contains_terms(get_failure_message(solver, features=3, **options), term)


@pytest.mark.parametrize(
    "options",
    [
        {"solver": (1, 2)},
        *({"features": value} for value in (0, 301, True, 2.0, "2")),
        *({"degree": value} for value in (0, 21, None, 2.5, "2")),
        *({"tolerance": value} for value in (-1, 1, None, "0.1", [0.1], 1j, Decimal("nan"))),
        *({name: "no"} for name in ("hard", "fit_intercept", "unit_scale")),
    ],
)
def test_invalid_arguments_to_check_solver_raise(options):
    [(name, value)] = options.items()
    with assert_raises(plr.RegressionError, name, repr(value)):
        check_solver(**{"solver": solve_two_pass, **options})


def solve_by_gradient_descent(rows, y, start=0.0, rate=0.01, step_count=5000):
    """Take steps of batch descent on half the MSE, and round the result to four decimals."""
    columns = [[1] * len(y), *zip(*rows, strict=True)]
    # A step subtracts rate·(XᵀX·b − Xᵀy)/n from b. That multiplies the vector (b, −1) by a matrix,
    # so repeated squaring takes thousands of steps quickly.
    step = [
        [(1 if u is v else 0) - rate * math.sumprod(u, v) / len(y) for v in [*columns, y]]
        for u in columns
    ] + [[0] * len(columns) + [1]]
    b = [start] * len(columns) + [-1]
    while step_count:
        step_count, is_odd = divmod(step_count, 2)
        if is_odd:
            b = [math.sumprod(row, b) for row in step]
        step_columns = list(zip(*step, strict=True))
        step = [[math.sumprod(row, column) for column in step_columns] for row in step]
    return [round(value, 4) for value in b[1:-1]], round(b[0], 4)


@pytest.mark.parametrize("features", [1, 2, 3, 5, 10, 20])
@pytest.mark.parametrize("options", [{}, {"start": 1.0, "rate": 0.02}])
def test_gradient_descent_passes_at_unit_scale(features, options):
    solver = partial(solve_by_gradient_descent, **options)
    check_solver(solver, features=features, unit_scale=True, tolerance=1e-3)


def test_unit_scale_data_are_of_order_1():
    def check_and_solve(rows, y):
        assert max(map(abs, chain(y, *rows))) < 20
        return plr.fit(rows, y)

    check_solver(check_and_solve, features=4, unit_scale=True)


# On data of order 1, each of these is within 0.001 of the solution.
ACCURATE_AT_UNIT_SCALE = [
    *map(INCORRECT_SOLVERS.get, ["adds a tiny constant", "clips the slope", "rounds its input"]),
    *SOLVERS_BY_CAUSE["rounding"][2:],
    *SOLVERS_BY_CAUSE["threshold"],
    *SOLVERS_BY_CAUSE["lost digits"],
]


@pytest.mark.parametrize(
    "solver", [*INCORRECT_SOLVERS.values(), *chain(*SOLVERS_BY_CAUSE.values())]
)
def test_unit_scale_detects_every_solver_that_is_incorrect_at_that_scale(solver):
    if solver in ACCURATE_AT_UNIT_SCALE:
        check_solver(solver, unit_scale=True, tolerance=1e-3)
    else:
        assert "unit_scale" not in get_failure_message(solver, unit_scale=True, tolerance=1e-3)


def test_descent_that_stops_too_early_fails_at_unit_scale():
    solver = partial(solve_by_gradient_descent, rate=0.0005)
    with assert_mismatch("error", "allowed"):
        check_solver(solver, features=2, unit_scale=True, tolerance=1e-3)


def test_only_a_failure_that_depends_on_the_scale_suggests_unit_scale():
    for solver, features in [
        (solve_by_gradient_descent, 2),
        (transform_result(lambda m, c: (round(m, 4), round(c, 4))), None),
    ]:
        assert "unit_scale=True" in get_failure_message(solver, features=features, tolerance=1e-3)
    for name in ("doubles the slope", "drops outliers"):
        assert "unit_scale" not in get_failure_message(INCORRECT_SOLVERS[name], tolerance=1e-3)


# check_solver: fit_intercept and degree


def solve_through_origin(x, y):
    return math.sumprod(x, y) / math.sumprod(x, x)


def solve_polynomial(x, y, degree=2, solve=solve_normal_equations):
    rows = [row if isinstance(row, list) else [row] for row in x]
    return solve([[v**k for v in row for k in range(1, degree + 1)] for row in rows], y)


@pytest.mark.parametrize(
    ("solver", "options"),
    [
        (solve_through_origin, {"hard": True}),
        (partial(statistics.linear_regression, proportional=True), {"hard": True}),
        (partial(plr.fit, intercept=False), {"features": 3, "unit_scale": True}),
        (lambda x, y: [*plr.fit(x, y, intercept=False).coefficients.values()], {"features": 2}),
        (partial(plr.fit, intercept=False, degree=2), {"degree": 2, "hard": True}),
    ],
)
def test_a_fit_through_the_origin_passes_only_without_an_intercept(solver, options):
    check_solver(solver, fit_intercept=False, **options)
    assert "fails" in get_failure_message(solver, **options)


@pytest.mark.parametrize(
    ("solver", "terms"),
    [
        (solve_two_pass, ["intercept", "means were subtracted"]),
        (lambda x, y: solve_two_pass(x, y)[0], ["means were subtracted"]),
        (lambda x, y: sum(y) / sum(x), ["slope", "35/17"]),  # x = 1, 4 and y = 3, 8
        (lambda x, y: (solve_through_origin(x, y), 1e-9), ["intercept", 1e-9]),
    ],
)
def test_incorrect_fits_through_the_origin_are_detected(solver, terms):
    assert contains_terms(get_failure_message(solver, fit_intercept=False), *terms)


@pytest.mark.parametrize(("degree", "features"), [(2, None), (3, None), (2, 2)])
def test_the_normal_equations_of_a_polynomial_fail_only_the_hard_cases(degree, features):
    solver, options = partial(solve_polynomial, degree=degree), {"features": features}
    check_solver(solver, degree=degree, **options)
    assert "lost digits" in find_suggested_causes(solver, degree=degree, hard=True, **options)


@pytest.mark.parametrize("options", [{"hard": True}, {"unit_scale": True}])
def test_every_case_has_a_unique_polynomial_of_high_degree(options):
    check_solver(partial(plr.fit, degree=7), degree=7, **options)


@pytest.mark.parametrize("degree", [2, 5])
def test_polyfit_passes_for_a_polynomial(degree):
    numpy = pytest.importorskip("numpy")

    def solve_with_polyfit(x, y):
        intercept, *coefficients = numpy.polyfit(x, y, degree)[::-1]
        return coefficients, intercept

    check_solver(solve_with_polyfit, degree=degree, hard=True)


@pytest.mark.parametrize(
    ("transform", "terms"),
    [
        (lambda b, c: (b[::-1], c), ["swapped", "lowest power first"]),
        (lambda b, c: [c, *b], ["(coefficients, intercept)", "x", "x^2"]),
        (lambda b, c: ([b[0], 0], c), ["x^2", 0]),
    ],
)
def test_incorrect_polynomials_are_detected(transform, terms):
    message = get_failure_message(lambda x, y: transform(*solve_polynomial(x, y)), degree=2)
    assert contains_terms(message, *terms)


@pytest.mark.parametrize("features", [None, 3])
def test_gradient_descent_on_a_parabola_passes_at_unit_scale(features):
    solver = partial(solve_polynomial, solve=solve_by_gradient_descent)
    check_solver(solver, features=features, degree=2, unit_scale=True, tolerance=1e-3)


# check_solver: advice


def parse_suggested_options(message):
    arguments = re.findall(
        r"(hard|fit_intercept|unit_scale|tolerance)=(True|False|[\d.]*\d)", message
    )
    return {name: literal_eval(value) for name, value in arguments}


def solve_and_round(x, y):
    return [round(value, 4) for value in solve_two_pass(x, y)]


@pytest.mark.parametrize(
    ("solver", "options", "expected"),
    [
        (solve_one_pass, {"hard": True}, {"hard": False}),
        (solve_through_origin, {}, {"fit_intercept": False}),
        (solve_and_round, {"tolerance": 0.01}, {"unit_scale": True}),
        (solve_and_round, {"unit_scale": True}, {"tolerance": 1e-3}),
        (solve_and_round, {}, {"unit_scale": True, "tolerance": 1e-3}),
        (solve_and_round, {"hard": True}, {"hard": False, "unit_scale": True, "tolerance": 1e-3}),
        (SOLVERS_BY_CAUSE["threshold"][0], {"hard": True}, {"hard": False, "unit_scale": True}),
    ],
)
def test_a_solver_passes_with_the_suggested_options(solver, options, expected):
    assert parse_suggested_options(get_failure_message(solver, **options)) == expected
    check_solver(solver, **options | expected)


# check_solver: convergence


@pytest.mark.parametrize("start", [0.0, 1.0])
@pytest.mark.parametrize(
    "options",
    [
        {"features": 1, "hard": True},
        {"features": 3},
        {"features": 2, "unit_scale": True, "tolerance": 1e-3},
    ],
)
def test_descent_that_is_short_of_convergence_passes_after_the_advice(options, start):
    solver = partial(solve_by_gradient_descent, start=start, rate=0.002)
    message = get_failure_message(partial(solver, step_count=100), **options)
    assert contains_terms(message, "convergence", "iterations")
    check_solver(partial(solver, step_count=10_000), **options | parse_suggested_options(message))


def test_descent_that_stops_at_a_threshold_is_short_of_convergence():
    def solve_to_threshold(x, y):
        slope = 0
        while abs(gradient := (math.sumprod(x, y) - slope * math.sumprod(x, x)) / len(x)) > 0.1:
            slope += 0.05 * gradient
        return slope

    message = get_failure_message(solve_to_threshold, fit_intercept=False, unit_scale=True)
    assert "convergence" in message


def solve_by_descent_on_distinct_rows(rows, y):
    points = dict.fromkeys(zip(map(tuple, rows), y, strict=True))
    return solve_by_gradient_descent(*zip(*points, strict=True), rate=0.1, step_count=300)


@pytest.mark.parametrize(
    ("solver", "features"),
    [
        *product(INCORRECT_SOLVERS.values(), [None]),
        *product(chain(*SOLVERS_BY_CAUSE.values()), [None]),
        (transform_result(lambda m, c: (m - 0.1, c - 0.1)), None),
        (transform_result(lambda m, c: (0.9 * m, c)), None),
        (transform_result(lambda m, c: (m, 0.9 * c)), None),
        (transform_result(lambda m, c: (1.1 * m, 1.1 * c)), None),
        (partial(solve_by_gradient_descent, rate=1, step_count=20), 1),  # it diverges
    ],
)
def test_an_incorrect_solver_is_not_short_of_convergence(solver, features):
    assert "convergence" not in get_failure_message(solver, features=features)


def test_descent_with_a_bug_is_not_short_of_convergence():
    options = {"features": 1, "unit_scale": True, "tolerance": 1e-3}
    assert "convergence" not in get_failure_message(solve_by_descent_on_distinct_rows, **options)


@pytest.mark.parametrize("degree", [5, 6, 7])
def test_the_rounding_error_of_a_matrix_inverse_is_not_short_of_convergence(degree):
    numpy = pytest.importorskip("numpy")

    def solve_with_inverse(x, y):
        X = numpy.vander(numpy.array(x, float), degree + 1, increasing=True)
        intercept, *coefficients = numpy.linalg.inv(X.T @ X) @ X.T @ y
        return coefficients, intercept

    assert "convergence" not in get_failure_message(solve_with_inverse, degree=degree, hard=True)


# check_solver: other properties


@pytest.mark.parametrize("generate_cases", [generate_standard_cases, generate_unit_scale_cases])
def test_each_case_has_the_property_that_names_it(generate_cases):
    cases = {name: tuple(zip(*rows, strict=True)) for name, rows in generate_cases(1, 1)}
    assert plr.fit(*cases["a negative slope"]).slope < 0 < plr.fit(*cases["decimals"]).slope
    assert list(map(sum, cases["means of zero"])) == [0, 0]
    assert plr.fit(*cases["a perfect fit"]).r_squared == 1
    assert plr.fit(*cases["no correlation"]).slope == 0


@pytest.mark.parametrize(("row_count", "is_truncated"), [(12, False), (13, True)])
def test_a_message_shows_at_most_12_rows(row_count, is_truncated):
    message = get_failure_message(transform_points(lambda points: points[: row_count - 1]))
    assert contains_terms(message, f"{row_count} points")
    assert ("and more" in message) == is_truncated


def test_hard_and_unit_scale_are_mutually_exclusive():
    with assert_raises(plr.RegressionError, "hard=True", "unit_scale=True"):
        check_solver(solve_two_pass, hard=True, unit_scale=True)


def test_the_testing_module_is_an_attribute_that_needs_only_the_standard_library():
    code = "import purelinreg as plr; plr.testing.check_solver(plr.sum_formula)"
    assert run_python("-S", "-c", code).stderr == ""


# assert_least_squares


@given(strategies.datasets() | strategies.large_offsets() | strategies.exact_lines())
def test_a_stable_solver_passes_and_a_slightly_incorrect_one_fails(data):
    slope, intercept = solve_two_pass(data.x, data.y)
    assert_least_squares(data.x, data.y, slope=slope, intercept=intercept)
    if max(data.x) < 1000:
        with assert_mismatch("slope"):
            assert_least_squares(data.x, data.y, slope=slope + 1e-4)


def test_the_sum_formula_in_floats_fails_on_timestamps():
    x = [1_700_000_000 + i for i in range(5)]
    with assert_mismatch("slope", -0.006103515625, 1, 0, "digits"):
        assert_least_squares(x, Y, **plr.sum_formula(x, Y, number=float)._asdict())


def test_errors_that_are_each_within_tolerance_must_cancel():
    x = [1_700_000_000 + i for i in range(5)]
    assert_least_squares(x, Y, slope=1.000001, intercept=4.4 - 1.000001 * x[2])
    assert_least_squares(x, Y, intercept=4.4 - 1.000001 * x[2])  # the omitted slope may cancel it
    with assert_mismatch("fitted values", 2.2):
        assert_least_squares(x, Y, slope=1, intercept=4.4 - x[2] + 1)


@pytest.mark.parametrize("offset", [0, 1.7e9, 1.7e12, 1.7e15, 10**30])
@pytest.mark.parametrize("factor", [0.9, 1.1, -100])
def test_a_significant_coefficient_with_a_10_percent_error_fails_at_any_offset(offset, factor):
    shifted_x = [offset + value for value in X]
    for x, y in [(shifted_x, Y), (X, [offset + value for value in Y])]:
        model = plr.fit(x, y)
        for name in ("slope", "intercept"):
            with assert_mismatch(name):
                assert_least_squares(x, y, **{name: factor * getattr(model, name)})
    # The second feature explains a thousandth as much as the first, but there is no noise.
    rows, y = (
        list(zip(shifted_x, Y, strict=True)),
        [1000 * a + b for a, b in zip(X, Y, strict=True)],
    )
    with assert_mismatch("x2", factor):
        assert_least_squares(rows, y, coefficients=[1000, factor])


def test_a_high_power_is_checked_far_from_zero():
    x, y = [17 * 10**14 + i for i in range(30)], [i**5 for i in range(30)]
    *lower, highest = plr.fit(x, y, degree=5).coefficients.values()
    with assert_mismatch("x^5", 1.1):
        assert_least_squares(x, y, degree=5, coefficients=[*lower, 1.1 * highest])


def test_the_perturbation_bound_is_the_stricter_on_timestamps_in_seconds():
    with assert_mismatch("slope"):
        assert_least_squares([1_700_000_000 + value for value in X], Y, slope=1.001)


def test_a_slope_of_zero_is_still_checked_far_from_zero():
    with assert_mismatch("slope", 0.1, 0):
        assert_least_squares([1.7e15 + i for i in range(3)], [1, 2, 1], slope=0.1)


@pytest.mark.parametrize("y", [range(21), [i * i % 17 for i in range(21)]])
@pytest.mark.parametrize("intercept", [0, ...])
def test_zeros_are_not_a_polynomial_in_the_year(y, intercept):
    with assert_mismatch("x^5", 0):
        assert_least_squares(
            range(2000, 2021), y, degree=5, coefficients=[0] * 5, intercept=intercept
        )


@pytest.mark.parametrize("tolerance", [1e-13, 0])
@pytest.mark.parametrize(
    ("x", "y", "degree"),
    [
        (range(2000, 2021), [i * i % 17 for i in range(21)], 12),
        ([10**30 + value for value in X], Y, 2),
        ([value * 1e200 for value in X], [value * 1e-200 for value in Y], 1),  # the slope is 1e-400
    ],
)
def test_the_correctly_rounded_solution_always_passes(x, y, degree, tolerance):
    model = plr.fit(x, y, degree=degree)
    result = {"coefficients": model.coefficients, "intercept": model.intercept}
    assert_least_squares(x, y, degree=degree, tolerance=tolerance, **result)


def test_with_no_tolerance_the_next_float_fails():
    with assert_mismatch("intercept", 0, 1.3e-16):
        assert_least_squares(X, Y, intercept=math.nextafter(1.4, 2), tolerance=0)


def test_rounding_error_passes_where_the_exact_value_is_zero():
    assert_least_squares([0.1, 0.2, 0.3], [1, 2, 1], slope=3e-16)
    assert_least_squares([1, 2, 3], [3, 6, 9], slope=3, intercept=-2e-15)
    with assert_mismatch("intercept", 1e-8, 0):
        assert_least_squares([1, 2, 3], [3, 6, 9], slope=3, intercept=1e-8)


@pytest.mark.parametrize("incorrect_slope", [math.nan, math.inf, "1", [1.0, 1.0], 1 + 1e-9])
def test_incorrect_slopes_fail(incorrect_slope):
    with assert_mismatch("slope", repr(incorrect_slope)):
        assert_least_squares(X, Y, slope=incorrect_slope, intercept=1.4)


def test_several_coefficients_in_order_or_by_name():
    exact = plr.fit(*PLANE).coefficients
    assert_least_squares(*PLANE, coefficients=dict(reversed(exact.items())))
    assert_least_squares(*PLANE, coefficients=exact.values())
    assert_least_squares(*PLANE, coefficients=[list(exact.values())])  # a matrix of one row
    with assert_raises(AssertionError, "a", "b", exact["a"], exact["b"]):
        assert_least_squares(*PLANE, coefficients=[exact["b"], exact["a"]])


def test_a_formula_with_a_logarithm_and_no_intercept():
    table, formula = {"x": X, "y": Y}, "log(y) ~ 0 + x"
    slope = sum(a * math.log(b) for a, b in zip(X, Y, strict=True)) / 55
    assert_least_squares(table, formula=formula, slope=slope)
    with assert_mismatch("slope"):
        assert_least_squares(table, formula=formula, slope=76 / 55)


def test_options():
    assert_least_squares(
        X, Y, slope=Fraction(76, 55), intercept=0, fit_intercept=False, tolerance=0
    )
    assert_least_squares(X, Y, intercept=1.4001, tolerance=1e-4)
    with assert_mismatch("intercept", 0.1):
        assert_least_squares(X, Y, slope=76 / 55, intercept=0.1, fit_intercept=False)


@pytest.mark.parametrize(
    ("arguments", "terms"),
    [
        ({}, ["slope", "coefficients", "intercept"]),
        ({"slope": 1}, ["coefficients", "slope"]),
        ({"intercept": False}, ["intercept", "fit_intercept=False"]),
        ({"coefficients": [1]}, ["coefficients", "a", "b"]),
        ({"coefficients": {"a": 1, "c": 1}}, ["coefficients", "a", "b"]),
        ({"intercept": 1, "tolerance": -1}, ["tolerance", -1]),
        ({"intercept": 1, "tolerance": None}, ["tolerance", None]),
        ({"intercept": 1, "fit_intercept": "no"}, ["fit_intercept", "no"]),
        ({"coefficients": 5}, ["coefficients", "int"]),
    ],
)
def test_invalid_arguments_to_assert_least_squares_raise(arguments, terms):
    with assert_raises(plr.RegressionError, *terms):
        assert_least_squares(*PLANE, **arguments)


def test_a_slope_of_none_never_passes():
    with assert_mismatch("slope", None):
        assert_least_squares(X, Y, slope=None, intercept=1.4)
    with assert_mismatch("b", None):
        assert_least_squares(*PLANE, coefficients=None)


# Strategies


@given(strategies.moderate_scales(features=2) | strategies.datasets(features=2, min_rows=30))
def test_the_normal_equations_pass_at_moderate_scales(data):
    coefficients, intercept = solve_normal_equations(*data)
    assert_least_squares(*data, coefficients=coefficients, intercept=intercept, tolerance=1e-11)


@pytest.mark.parametrize(
    ("strategy", "solver"),
    [
        (strategies.datasets(max_rows=1000), INCORRECT_SOLVERS["drops a partial block"]),
        (strategies.moderate_scales(), SOLVERS_BY_CAUSE["threshold"][0]),
    ],
)
def test_strategies_reach_many_rows_and_small_units(strategy, solver):
    @settings(phases=[Phase.generate])
    @given(strategy)
    def check_slope(data):
        assert_least_squares(*data, slope=solver(*data)[0])

    with assert_mismatch("slope"):
        check_slope()


@settings(max_examples=10)
@given(strategies.hard_datasets(features=3, min_rows=500, max_rows=510, weights=True))
def test_strategies_respect_the_row_limits_and_weights(data):
    assert 500 <= len(data.x) == len(data.y) == len(data.weights) <= 510
    assert 0.1 <= min(data.weights) < max(data.weights) <= 10
    model = plr.fit(data.x, data.y, weights=data.weights)
    assert_least_squares(data.x, data.y, weights=data.weights, coefficients=model.coefficients)


def test_a_solver_cannot_mutate_the_data_but_can_change_a_copy():
    x, y = find(strategies.datasets(features=1), bool)
    for mutate in (x.sort, y.pop, lambda: x[0].insert(0, 1), lambda: y.__setitem__(0, 1)):
        with assert_raises(TypeError, "input", "copy"):
            mutate()
    for rows in (deepcopy(x), pickle.loads(pickle.dumps(x))):
        rows[0].append(5)
        assert (rows, x) == ([[0, 5], [1]], [[0], [1]])


@given(st.sampled_from([None, 1, 2, 5]).flatmap(lambda k: strategies.hard_datasets(features=k)))
def test_every_hard_data_set_has_a_unique_solution(data):
    model = plr.fit(*data)
    assert_least_squares(*data, coefficients=model.coefficients, intercept=model.intercept)


@given(strategies.exact_lines())
def test_exact_lines_are_exact(known):
    assert plr.sum_formula(known.x, known.y) == (known.slope, known.intercept)


def test_examples_shrink_to_ones_that_can_be_checked_by_hand():
    assert find(strategies.datasets(), lambda data: plr.fit(*data).slope > 0) == ([0, 1], [0, 1])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *product(
            ["datasets", "exact_planes", "moderate_scales", "extreme_scales", "hard_datasets"],
            [{"features": 0}, {"features": "2"}, {"features": 2.5}],
        ),
        ("nearly_collinear", {"features": 1}),
        ("nearly_collinear", {"features": None}),
        ("exact_lines", {"min_rows": None}),
        ("datasets", {"min_rows": 9, "max_rows": 8}),
        ("datasets", {"features": 3, "max_rows": 3}),
        ("datasets", {"max_rows": 10.0}),
        ("large_offsets", {"weights": "no"}),
    ],
)
def test_an_invalid_option_of_a_strategy_raises(name, options):
    with assert_raises(plr.RegressionError, *options, *options.values()):
        find(getattr(strategies, name)(**options), bool)


def test_a_plane_has_no_slope():
    with assert_raises(plr.RegressionError, "slope", "coefficients"):
        _ = strategies.Known([[0, 0], [1, 0], [0, 1]], [1, 3, 4], 1, [2, 3]).slope


def test_without_hypothesis_the_import_says_what_to_install():
    result = run_python("-S", "-c", "import purelinreg.testing, purelinreg.strategies")
    message = result.stderr.splitlines()[-1]
    assert contains_terms(message, "purelinreg.strategies", "Hypothesis", "pip install")


# Well-known libraries


def test_statistics_passes():
    check_solver(statistics.linear_regression, hard=True)


def test_scipy_and_polyfit_pass():
    numpy, stats = pytest.importorskip("numpy"), pytest.importorskip("scipy.stats")
    check_solver(stats.linregress, hard=True)
    check_solver(lambda x, y: numpy.polyfit(x, y, 1), hard=True)


def solve_with_lstsq(rows, y):
    linalg = pytest.importorskip("numpy").linalg
    intercept, *coefficients = linalg.lstsq([[1, *row] for row in rows], y, rcond=None)[0]
    return {"coefficients": coefficients, "intercept": intercept}


def test_lstsq_passes():
    pytest.importorskip("numpy")
    check_solver(solve_with_lstsq, features=3)


@given(strategies.nearly_collinear() | strategies.moderate_scales(features=2))
@example(([[24, 24], [29, 29], [24, 24.002]], [0.01, 0, 0.01]))
def test_the_rounding_error_of_lstsq_is_within_tolerance(data):
    assert_least_squares(*data, **solve_with_lstsq(*data))


def test_the_bug_in_scikit_learn_that_the_manual_shows():
    estimator = pytest.importorskip("sklearn.linear_model").LinearRegression
    page = (ROOT / "docs" / "testing-your-code.md").read_text(encoding="utf-8")
    call = re.search(r"^check_solver\(.*LinearRegression.*", page, re.MULTILINE)[0]
    with assert_raises(
        AssertionError, 3, "x = [[4700000.0, 0.47], [15800000.0, 0.47], [4700000.0, 1.58]]"
    ):
        exec(call, {"check_solver": check_solver, "LinearRegression": estimator})
    x, y = [[0, 0], [1e7, 0], [0, 1]], [0, 0, 1]
    assert estimator().fit(x, y).coef_ == pytest.approx([-5e-8, 2.5e-15], rel=1e-6, abs=1e-20)
    assert_least_squares(x, y, coefficients=estimator(tol=1e-15).fit(x, y).coef_)
