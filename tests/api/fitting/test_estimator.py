"""LinearRegression does what scikit-learn's does, on designs of any rank."""

import pickle
import re
import warnings
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, X, Y, assert_raises, parse_csv

import purelinreg as plr
from purelinreg.api.fitting import rank


def test_a_repeated_column_shares_its_coefficient_and_is_named():
    with pytest.warns(UserWarning, match=r"rank 1.*: b\."):
        regressor = plr.LinearRegression().fit({"a": X, "b": X}, Y)
    assert (regressor.coef_, regressor.intercept_, regressor.rank_) == ([0.5, 0.5], 1.4, 1)
    assert regressor.predict({"a": [2], "b": [0]}) == [2.4]
    assert regressor.model_.coefficients == {"a": 1}


def test_columns_that_are_dependent_but_for_rounding_count_as_dependent():
    a = [0.1, 0.2, 0.4, 0.7, 0.9]
    regressor, slope = plr.LinearRegression().fit([[v, 3 * v] for v in a], Y), plr.fit(a, Y).slope
    assert regressor.coef_ == pytest.approx([slope / 10, 3 * slope / 10], rel=1e-14)


@pytest.mark.parametrize("fit_intercept", [True, False])
@given(st.lists(st.lists(st.integers(-2, 2), min_size=5, max_size=5), min_size=1, max_size=7))
def test_the_solution_is_the_limit_of_ridge_regression(fit_intercept, table):
    """As its penalty tends to 0, the ridge solution tends to the minimum-norm solution."""
    rows, y = [[*row[:3], row[0] - row[1]] for row in table], [row[4] for row in table]
    means = [Fraction(sum(c), len(c)) * fit_intercept for c in (*zip(*rows, strict=True), y)]
    centered = [
        [v - m for v, m in zip([*r, y_i], means, strict=True)]
        for r, y_i in zip(rows, y, strict=True)
    ]
    centered += [[Fraction(i == j, 10**12) for j in range(5)] for i in range(4)]
    ridge = plr.fit([row[:4] for row in centered], [row[4] for row in centered], intercept=False)
    regressor = plr.LinearRegression(fit_intercept=fit_intercept).fit(rows, y)
    assert regressor.coef_ == pytest.approx(list(ridge.coefficients.values()), abs=1e-14)


def test_several_targets_are_fitted_one_by_one():
    regressor = plr.LinearRegression().fit(X, [[y, 2 * y + 1] for y in Y])
    assert (regressor.coef_, regressor.intercept_) == ([[1], [2]], [1.4, 3.8])
    assert regressor.predict([6]) == [[7.4, 15.8]]
    assert regressor.score(X, [[y, 2 * y + 1] for y in Y]) == 25 / 33
    assert [model.slope for model in regressor.model_] == [1, 2]


def test_weights_apply_to_every_target_and_to_the_score():
    """With weights 2, 0, 1 the points are (1, 2), (1, 2) and (3, 5)."""
    x, y = [1, 2, 3], [[2, 1], [9, 9], [5, 0]]
    regressor = plr.LinearRegression().fit(x, y, sample_weight=[2, 0, 1])
    assert (regressor.coef_, regressor.intercept_) == ([[1.5], [-0.5]], [0.5, 1.5])
    # The residuals are 0, 5.5 and 0, 8.5. The weighted sums of squares are 147/4 and 48.
    expected = (1 - 3 * 5.5**2 / (147 / 4) + 1 - 3 * 8.5**2 / 48) / 2
    assert regressor.score(x, y, sample_weight=[1, 3, 0]) == pytest.approx(expected)


def test_weights_apply_to_the_minimum_norm_solution():
    regressor = plr.LinearRegression().fit([[1, 2], [2, 4], [3, 6]], [2, 9, 5], [2, 0, 1])
    assert (regressor.coef_, regressor.intercept_) == ([0.3, 0.6], 0.5)


def test_without_an_intercept_the_line_passes_through_the_origin():
    x, y = [1, 2, 3, 4], [10, 11, 10, 12]
    regressor = plr.LinearRegression().set_params(fit_intercept=False).fit(x, y)
    assert regressor.get_params() == {"fit_intercept": False}
    assert (regressor.coef_, regressor.intercept_, regressor.predict([3])) == ([11 / 3], 0, [11])
    assert regressor.score(x, y) == -707 / 33


def test_a_scalar_weight_is_the_same_for_every_row():
    regressor = plr.LinearRegression().fit(X, Y, sample_weight=2.5)
    assert (regressor.coef_, regressor.score(X, Y, sample_weight=3)) == ([1], 25 / 33)


@pytest.mark.parametrize(
    "metric",
    [plr.mean_absolute_error, plr.mean_squared_error, plr.root_mean_squared_error, plr.r2_score],
)
def test_an_integer_weight_repeats_a_row_in_a_metric(metric):
    assert metric(Y, X, sample_weight=[2, 0, 1, 1, 1]) == metric([2, 2, 5, 4, 7], [1, 1, 3, 4, 5])
    for weights in [0] * 5, [1, -1, 1, 1, 1], [1]:
        with assert_raises(plr.DataError, "sample_weight"):
            metric(Y, X, sample_weight=weights)


def test_the_estimator_checks_of_scikit_learn_pass_but_for_the_documented_differences():
    checks = pytest.importorskip("sklearn.utils.estimator_checks")
    with warnings.catch_warnings(action="ignore"):
        results = checks.check_estimator(plr.LinearRegression(), on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    page = (ROOT / "docs" / "coming-from.md").read_text(encoding="utf-8")
    assert failed == set(re.findall(r"^\| `(check_\w+)`", page, re.MULTILINE))
    assert len(failed) <= 6 and len(results) > 50


@pytest.mark.parametrize("name", ["PolynomialFeatures", "SplineTransformer"])
def test_a_rank_deficient_pipeline_agrees_with_the_pseudoinverse(name):
    numpy, datasets, preprocessing = map(
        pytest.importorskip, ("numpy", "sklearn.datasets", "sklearn.preprocessing")
    )
    x, y = datasets.load_diabetes(return_X_y=True)
    x = getattr(preprocessing, name)().fit_transform(x[:, :4])
    expected, _, expected_rank, _ = numpy.linalg.lstsq(
        x - x.mean(axis=0), y - y.mean(), rcond=1e-10
    )
    regressor = plr.LinearRegression().fit(x, y)
    assert regressor.rank_ == expected_rank < x.shape[1]
    assert regressor.coef_ == pytest.approx(expected, rel=1e-6, abs=1e-6)


def test_an_object_that_has_only_the_array_interface_is_accepted():
    numpy = pytest.importorskip("numpy")

    class Opaque:
        def __init__(self, values):
            self.values = values

        def __array__(self, dtype=None, copy=None):
            return numpy.array(self.values)

    x, y = Opaque([[value] for value in X]), Opaque(Y)
    assert plr.LinearRegression().fit(x, y, Opaque([1] * 5)).score(x, y) == plr.fit(x, y).r_squared


def test_a_column_that_is_constant_but_for_rounding_counts_as_dependent():
    rows, y = [[1, 0.3], [2, 0.1 + 0.2], [3, 0.3], [5, 0.3]], [1, 2, 4, 4]
    assert plr.LinearRegression().fit(rows, y).coef_ == pytest.approx([27 / 35, 0])
    with assert_raises(plr.NoUniqueAnswerError, "x2", "constant", "rounding"):
        plr.fit(rows, y)
    with assert_raises(plr.NoUniqueAnswerError, "constant", "rounding"):
        plr.fit({"a": [0.1, 0.3] * 2, "y": y}, formula="y ~ I((a - 0.2)^2)")


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_dependence_on_a_column_of_ones_is_found_in_any_order(order):
    rows = [[(a, 1 + 0.1 * a, 1)[j] for j in order] for a in (0.11, 0.27, 0.43, 0.79, 0.93)]
    assert plr.LinearRegression(fit_intercept=False).fit(rows, Y).rank_ == 2


def test_a_categorical_column_of_numbers_has_one_slope():
    pandas = pytest.importorskip("pandas")
    x, y = (pandas.Series(v, dtype="category", name=name) for name, v in (("k", X), ("t", Y)))
    for features in x, x.to_frame(), x.cat.reorder_categories(X[::-1]).to_frame():
        regressor = plr.LinearRegression().fit(features, y)
        assert (regressor.coef_.tolist(), list(regressor.feature_names_in_)) == ([1], ["k"])
        assert regressor.predict({"k": pandas.Categorical([6])}) == [7.4]
        assert regressor.score(features, y) == 25 / 33


def test_with_a_text_column_the_coefficients_are_given_by_name():
    regressor = plr.LinearRegression().fit({"g": list("uuvvww")}, [1, 3, 6, 8, 2, 4])
    with assert_raises(plr.RegressionError, "coef_", "g", "model_.coefficients"):
        _ = regressor.coef_
    assert regressor.model_.coefficients == {"g[v]": 5, "g[w]": 1}
    assert regressor.predict({"g": ["v"]}) == [7] and not hasattr(regressor, "coef_")


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_a_null_principal_component_is_not_fitted(dtype, fit_intercept):
    numpy, decomposition = map(pytest.importorskip, ("numpy", "sklearn.decomposition"))
    rng = numpy.random.RandomState(0)
    x, y = rng.randn(40, 3), rng.randn(40)
    components = decomposition.PCA().fit_transform(numpy.c_[x, x.sum(axis=1)].astype(dtype))
    regressor = plr.LinearRegression(fit_intercept=fit_intercept).fit(components, y)
    expected = plr.fit(components[:, :3], y, intercept=fit_intercept)
    assert list(regressor.coef_) == [*expected.coefficients.values(), 0] and regressor.rank_ == 3


@pytest.mark.parametrize(
    ("scale", "offset", "is_fitted"),
    [(1e-13, 0, False), (1e-11, 0, True), (1e-13, 9, True), (Fraction(1, 10**13), 0, True)],
)
def test_a_small_column_is_constant_only_if_it_holds_floats_around_zero(scale, offset, is_fitted):
    z = [1, -2, 0, 2, -1]  # its standard deviation is that of X
    rows = [[x, (v + offset) * scale] for x, v in zip(X, z, strict=True)]
    y = [x + v for x, v in zip(X, z, strict=True)]
    expected = [1, 1 / scale] if is_fitted else [1, 0]
    assert plr.LinearRegression().fit(rows, y).coef_ == pytest.approx(expected)
    assert plr.fit(rows, y).coefficients == pytest.approx({"x1": 1, "x2": 1 / scale})


def test_the_estimator_keeps_its_rows_but_a_pickle_does_not():
    x, y, weights = [1, 2, 3, 7, 4, 9], [2, 4, 31337, 5, 99999, 1], [1, 2, 1, 3, 1, 1]
    regressor, model = plr.LinearRegression().fit(x, y, weights), plr.fit(x, y, weights=weights)
    assert regressor.model_.residuals() == model.residuals()
    assert plr.diagnose(regressor).leverage == plr.diagnose(model, x, y, weights=weights).leverage
    content = pickle.dumps(regressor, protocol=0)  # which writes integers as text
    assert b"I31337\n" not in content and b"I31337\n" in pickle.dumps(y, protocol=0)
    with assert_raises(plr.DataError, "pickle", "x", "y"):
        plr.diagnose(pickle.loads(content))
    assert pickle.loads(content).predict(x) == regressor.predict(x)


def test_the_model_of_each_target_has_that_targets_rows():
    regressor = plr.LinearRegression().fit(X, [[y, 2 * y] for y in Y])
    assert [model.residuals()[0] for model in regressor.model_] == [-0.4, -0.8]


@pytest.mark.parametrize(
    "function",
    [plr.summary, plr.anova, plr.diagnose, plr.report, lambda model: plr.intervals(model, [2, 0])],
)
def test_a_function_of_a_model_rejects_coefficients_that_are_not_identifiable(function):
    regressor = plr.LinearRegression().fit({"a": X, "b": X}, Y)
    with assert_raises(plr.RegressionError, "rank 1", "b", "regressor.model_"):
        function(regressor)
    assert function(regressor.model_) is not None


def test_a_constant_column_does_not_prevent_inference():
    regressor = plr.LinearRegression().fit([[1, x] for x in X], Y)
    assert [plr.intervals(regressor, [5, 6]).value] == regressor.predict([[5, 6]]) == [7.4]


def test_a_function_of_a_model_requires_one_target_and_one_term():
    regressor = plr.LinearRegression().fit(X, [[y, 2 * y] for y in Y])
    with assert_raises(plr.RegressionError, "2 targets", "regressor.model_[0]"):
        plr.summary(regressor)
    assert plr.summary(regressor.model_[0]).f == 9.375
    with assert_raises(plr.RegressionError, "model", "intercept"):
        plr.summary(plr.LinearRegression(fit_intercept=False).fit([0, 0], [1, 2]))


@pytest.mark.parametrize("method", ["fit", "score"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("X", value) for value in (None, "abc", object(), [1, 2])),
        *(("y", value) for value in (None, 5, {}, [[]], [[1], [1, 2], [3], [4], [5]], [1, 2])),
        *(("sample_weight", value) for value in ("abc", object(), [1, 2], -1, 0, {1, 2})),
    ],
)
def test_an_invalid_argument_is_named(method, name, value):
    regressor = plr.LinearRegression().fit(X, Y)
    with assert_raises(plr.RegressionError, name):
        getattr(regressor, method)(**{"X": X, "y": Y, name: value})


def test_weights_from_an_iterator_apply_to_every_target():
    y = [[v, 2 * v] for v in Y]
    regressor = plr.LinearRegression().fit(X, y, iter([1, 1, 0, 0, 0]))
    assert regressor.coef_ == [[2], [4]] and regressor.score(X, y, iter([1, 1, 0, 0, 0])) == 1


@pytest.mark.parametrize(
    ("small_column", "is_fitted"),
    [
        ([1e-9, -1e-9, -1e-9, 1e-9], True),  # a small principal component
        ([3e-15, 1e-15, 1e-15, 2e-15], False),  # not centered
        ([3e-9, -1e-9, -2e-9, 0], False),  # correlated with a component
    ],
)
def test_beside_principal_components_a_small_column_must_be_one(small_column, is_fitted):
    table = {"u": [0.5, 0.5, -0.5, -0.5], "v": [0.1, -0.1, 0.1, -0.1], "w": small_column}
    regressor = plr.LinearRegression().fit(table, [1, 2, 4, 8])
    assert regressor.rank_ == (3 if is_fitted else 2)
    assert regressor.coef_[:2] == pytest.approx([-4.5, -12.5])


def test_beside_principal_components_a_constant_can_be_the_intercept():
    table = {"u": [0.5, 0.5, -0.5, -0.5], "v": [0.1, -0.1, 0.1, -0.1], "w": [0.25] * 4}
    assert plr.LinearRegression(fit_intercept=False).fit(table, [1, 2, 4, 8]).coef_[2] == 15


def generate_rank_deficient_designs(numpy):
    rng = numpy.random.RandomState(0)
    x, dummies = rng.randn(60, 6), numpy.eye(12)[numpy.arange(60) % 12]
    integers = rng.randint(-99, 99, (60, 25))
    yield "a rounded sum", numpy.c_[x, x.sum(axis=1)]
    yield "many rounded sums", numpy.c_[x, x @ rng.randn(6, 9)]
    yield "dummies, which precede the constant", numpy.c_[x, dummies]
    yield "two sets of dummies", numpy.c_[dummies, x, dummies[rng.permutation(60)]]
    yield "scaled dummies", numpy.c_[x, dummies * 0.1, numpy.ones(60)]
    yield (
        "a long exact null vector",
        numpy.c_[integers, rng.randint(-99, 99, (60, 2))][[*range(26)] * 2],
    )
    yield "more columns than rows", x[:4]
    yield "repeated rows", x[[0, 1, 2, 0, 1]]


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_every_kind_of_rank_deficiency_gives_the_pseudoinverse_solution(fit_intercept):
    numpy = pytest.importorskip("numpy")
    for name, x in generate_rank_deficient_designs(numpy):
        y = numpy.random.RandomState(1).randn(len(x), 2)
        x_mean, y_mean = (x.mean(axis=0), y.mean(axis=0)) if fit_intercept else (0 * x[0], 0)
        expected, _, expected_rank, _ = numpy.linalg.lstsq(x - x_mean, y - y_mean, rcond=1e-10)
        regressor = plr.LinearRegression(fit_intercept=fit_intercept).fit(x, y)
        assert regressor.rank_ == expected_rank == len(regressor.model_[0].coefficients), name
        assert regressor.coef_ == pytest.approx(expected.T, abs=1e-10), name
        assert regressor.intercept_ == pytest.approx(y_mean - x_mean @ expected, abs=1e-10), name
        assert regressor.model_[1].predict() == pytest.approx(regressor.predict(x)[:, 1]), name


@pytest.mark.parametrize(
    ("column", "fit_intercept"), [([0, 0, 1, 1], True), ([0, 0, 1, 1], False), ([1] * 4, False)]
)
def test_a_number_is_omitted_in_place_of_a_level(column, fit_intercept):
    table = {"a": column, "g": list("uuvv")}
    with pytest.warns(UserWarning, match=r": a\."):
        regressor = plr.LinearRegression(fit_intercept=fit_intercept).fit(table, [1, 3, 6, 8])
    assert regressor.predict(table) == [2, 2, 7, 7]


def test_collinear_text_columns_raise():
    with assert_raises(plr.NoUniqueAnswerError, "g", "h", "collinear"):
        plr.LinearRegression().fit({"g": list("uuvv"), "h": list("ppqq")}, [1, 3, 6, 8])


def test_a_minimum_norm_solution_beyond_the_limit_raises(monkeypatch):
    monkeypatch.setattr(rank, "MAX_WORK", 1)
    with assert_raises(plr.LimitError, "minimum-norm", "2 columns"):
        plr.LinearRegression().fit({"a": X, "b": X}, Y)


def test_each_target_has_the_model_of_its_own_fit():
    table = {"a": [0.5, 1.5, 2, 7, 3, 1], "g": list("uvuvuv")}
    targets, weights = (
        {"s": [1, 4, 2, 8, 5, 7], "t": [0.1, 0.9, 0.2, 0, 0.5, 3]},
        [1, 0.5, 0, 2, 1, 1],
    )
    expected = [plr.fit(table, {name: y}, weights=weights) for name, y in targets.items()]
    models = plr.LinearRegression().fit(table, targets, weights).model_
    assert models == expected and [model.target for model in models] == ["s", "t"]


def test_too_many_targets_raise(monkeypatch):
    monkeypatch.setattr(rank, "MAX_WORK", 1000)
    assert plr.LinearRegression().fit(X, [[y] * 2 for y in Y]).coef_ == [[1]] * 2
    with assert_raises(plr.LimitError, "y", 900, "targets"):
        plr.LinearRegression().fit(X, [[y] * 900 for y in Y])


def test_the_score_converts_a_target_that_a_workbook_displays_in_percent(tmp_path):
    workbook = pytest.importorskip("openpyxl").Workbook()
    for row in ["x", "y"], [4, 0.16], [5, 0.18]:
        workbook.active.append(row)
    workbook.active["B2"].number_format = workbook.active["B3"].number_format = "0%"
    workbook.save(tmp_path / "new.xlsx")
    fitted, new = parse_csv("x,y\n1,10%\n2,12%\n3,14%\n"), plr.read_excel(tmp_path / "new.xlsx")
    assert plr.LinearRegression().fit(fitted["x"], fitted["y"]).score(new["x"], new["y"]) == 1


@pytest.mark.parametrize("decomposition", ["PCA", "TruncatedSVD"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_null_component_of_columns_with_large_means_is_not_fitted(decomposition, dtype):
    numpy, module = pytest.importorskip("numpy"), pytest.importorskip("sklearn.decomposition")
    for seed in range(10):
        generator = numpy.random.default_rng(seed)
        parts = generator.normal(100, 10, (40, 3))
        X = numpy.c_[parts, parts.sum(axis=1)].astype(dtype)
        Z = getattr(module, decomposition)(4, random_state=0).fit_transform(X)
        y = parts[:, 0] + generator.normal(size=40)
        regressor = plr.LinearRegression().fit(Z, y)
        assert regressor.rank_ == 3
        assert regressor.predict(Z) == pytest.approx(plr.fit(Z[:, :3], y).predict(), abs=1e-4)
