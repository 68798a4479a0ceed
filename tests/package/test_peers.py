"""Optional comparisons with other libraries. Each is skipped if its library is not installed."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import importorskip
from support import PLANE, X, Y, assert_raises, get_estimates, parse_csv

import purelinreg as plr
from purelinreg import strategies
from purelinreg.testing import assert_least_squares

seeds = st.integers(0, 2**32 - 1)


@given(
    st.integers(5, 3000),
    seeds,
    st.sampled_from(
        [{}, {"test_size": 0.25}, {"train_size": 3}, {"train_size": 0.5, "test_size": 2}]
    ),
)
def test_splits_are_scikit_learns(n, seed, sizes):
    expected = importorskip("sklearn.model_selection").train_test_split
    rows = list(range(n))
    assert plr.train_test_split(rows, random_state=seed, **sizes) == expected(
        rows, random_state=seed, **sizes
    )


@pytest.mark.parametrize("options", [{}, {"shuffle": True, "random_state": 7}])
def test_folds_are_scikit_learns(options):
    selection, linear = (
        importorskip("sklearn.model_selection"),
        importorskip("sklearn.linear_model"),
    )
    rows, y = list(zip(*PLANE[0].values(), strict=True)), PLANE[1]
    expected = selection.cross_val_score(
        linear.LinearRegression(), rows, y, cv=selection.KFold(3, **options)
    )
    actual = plr.cross_validate(rows, y, folds=3, **options)
    assert [fold.r_squared for fold in actual.folds] == pytest.approx(list(expected))


def test_pandas_objects():
    pandas = importorskip("pandas")
    frame = pandas.DataFrame(
        {**PLANE[0], "g": pandas.Categorical(list("uv") * 4), "y": PLANE[1]}, index=range(8, 0, -1)
    )
    x_train, x_test, y_train, y_test = plr.train_test_split(
        frame[["a", "b", "g"]], frame["y"], random_state=0
    )
    assert list(x_test.index) == list(y_test.index) == [2, 6]
    model = plr.LinearRegression().fit(x_train, y_train).model_
    assert model == plr.fit(x_train.to_dict("list"), list(y_train))
    assert model.predict(frame[["g", "b", "a"]])[0] == model.predict(frame.iloc[0])
    assert plr.LinearRegression().fit(frame[["a"]], frame[["y"]]).coef_ == [
        [plr.fit(frame.a, frame.y).slope]
    ]
    days = pandas.Series(pandas.date_range("2024-01-01", periods=5), name="day")
    assert plr.fit(days, Y).coefficients == {"day": 1}
    for with_missing_value in (
        days.shift(),
        pandas.Series([None, *X[1:]], dtype="Int64"),
        pandas.Series([None, *"aabb"]),
    ):
        with assert_raises(plr.DataError, "index 0"):
            plr.fit(with_missing_value, Y)


def test_the_dtype_of_an_array_is_respected():
    numpy, pandas = importorskip("numpy"), importorskip("pandas")
    a = numpy.array([0.1, 0.2, 0.4, 0.7, 0.9], "float32")
    for x in {"a": a, "b": 3 * a}, numpy.column_stack([a, 3 * a]):
        with assert_raises(plr.NoUniqueAnswerError, "collinear", "rounding"):
            plr.fit(x, Y)
    model = plr.fit(pandas.Series([1, 1, 2, 2, 3], dtype="category"), Y)
    assert (model.coefficients, model.predict(3)) == ({"x[2]": 1.5, "x[3]": 4}, 7)
    assert numpy.mean(parse_csv("x\n1\n2\n")["x"]) == 1.5
    named = pandas.Series(plr.fit(*PLANE).coefficients)
    assert_least_squares(*PLANE, coefficients=named[::-1])
    assert_least_squares(X, Y, coefficients=numpy.array([[1.0]]), intercept=numpy.array([1.4]))


def test_numpy_objects():
    numpy = importorskip("numpy")
    days = numpy.array(X, dtype="datetime64[D]").astype("datetime64[ns]")
    records = numpy.array([(v,) for v in X], dtype=[("x", "f4")])
    for x in (
        numpy.array(X, dtype="u1"),
        numpy.array(X).reshape(-1, 1),
        list(numpy.array(X)),
        days,
        list(days),
        records,
    ):
        assert get_estimates(plr.fit(x, numpy.array(Y, dtype=float))) == get_estimates(
            plr.fit(X, Y)
        )
    assert plr.fit(numpy.array(X) * 10**18, Y, degree=numpy.int64(2)) == plr.fit(
        [v * 10**18 for v in X], Y, degree=2
    )
    assert plr.fit(X, Y).predict(numpy.float64(6)) == 7.4
    assert plr.train_test_split(numpy.eye(4), shuffle=False)[1].tolist() == [[0, 0, 0, 1]]


@given(st.integers(1, 4).flatmap(lambda k: strategies.datasets(features=k)))
def test_numpys_solver_passes_on_general_data(data):
    intercept, *slopes = importorskip("numpy").linalg.lstsq(
        [[1, *row] for row in data.x], data.y, rcond=None
    )[0]
    assert_least_squares(*data, coefficients=slopes, intercept=intercept)


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 500, 5000])
def test_shapiro_wilk_is_scipys(n):
    rng = Random(n)
    values = [rng.gammavariate(30, 1) for _ in range(n)]
    expected = importorskip("scipy.stats").shapiro(values)
    table = {"y": values}  # the residuals of y ~ 1 are the centered values, which have the same W
    actual = plr.diagnose(plr.fit(table, formula="y ~ 1"), table).shapiro_wilk
    assert (actual.statistic, actual.p) == pytest.approx(tuple(expected), rel=1e-5, abs=0)


def test_ransac_accepts_the_estimator_if_it_is_given_min_samples():
    ransac = importorskip("sklearn.linear_model").RANSACRegressor
    rows, y = [[v] for v in range(10)], [*range(9), 50]
    with assert_raises(ValueError, "min_samples"):
        ransac(plr.LinearRegression()).fit(rows, y)
    fitted = ransac(plr.LinearRegression(), min_samples=2, random_state=0).fit(rows, y)
    assert fitted.predict([[20]]) == [20]


def test_the_anova_of_statsmodels_puts_categorical_terms_first():
    pandas, api = importorskip("pandas"), importorskip("statsmodels.api")
    frame = pandas.DataFrame({**PLANE[0], "g": list("aaBaBBaB"), "y": PLANE[1]})
    result = api.formula.ols("y ~ a + g", frame).fit()
    model = plr.fit(frame, formula="y ~ g + a")
    assert [row.f for row in plr.anova(model).rows[:2]] == pytest.approx(
        list(api.stats.anova_lm(result)["F"][:2])
    )
    assert model.coefficients["g[B]"] == pytest.approx(-result.params["g[T.a]"])
