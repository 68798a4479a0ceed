"""The containers of Python and of other libraries are converted correctly, or rejected."""

from datetime import date
from fractions import Fraction
from random import Random

import pytest
from pytest import importorskip
from support import X, Y, assert_raises, contains_terms, get_estimates

import purelinreg as plr

A, B = [1, 2, 3, 4], [1, 0, 2, 5]
TARGET = [2 * a + 10 * b for a, b in zip(A, B, strict=True)]
ROWS = list(zip(A, B, strict=True))
SIZES, SIZE_Y = ["hi", "lo", "mid"] * 2, [9, 1, 4, 11, 3, 6]


@pytest.mark.parametrize("x", [[[1, 5, 1]], [1, 2, 3, 4], [[1]], {"p": 1}], ids=str)
def test_rows_of_the_wrong_width_are_rejected(x):
    with assert_raises(plr.DataError, "x1", "x2"):
        plr.fit(ROWS, TARGET).predict(x)


def test_generated_names_never_match_explicit_names():
    assert plr.fit({"x2": A, "x1": B}, TARGET).predict([5, 1]) == 20
    assert plr.fit(ROWS, TARGET).predict({"x2": 1, "x1": 5}) == 20
    for x in {"x1": A, "x2": B}, ROWS:
        with assert_raises(plr.DataError, "'x1'"):
            plr.fit(x, TARGET).predict({"x2": 5, "x3": 1})
    with assert_raises(plr.DataError, "'x'"):
        plr.fit({"x": X}, Y).predict({"z": 5})


def test_a_model_of_dates_needs_a_date():
    model = plr.fit([date(2024, 1, day) for day in X], Y)
    for x in 2025, "2025", [19800.5]:
        with assert_raises(plr.DataError, "x", "date"):
            model.predict(x)


def standardize_values(values):
    mean = sum(values) / len(values)
    standard_deviation = (sum((v - mean) ** 2 for v in values) / len(values)) ** 0.5
    return [(v - mean) / standard_deviation for v in values]


def rescale_values(values):
    return [(v - min(values)) / (max(values) - min(values)) for v in values]


@pytest.mark.parametrize("scale_values", [standardize_values, rescale_values])
@pytest.mark.parametrize("offset", [170, 2020, 30_000])
def test_one_quantity_in_two_units_is_collinear_however_it_was_scaled(scale_values, offset):
    rng = Random(offset)
    for n in 5, 20, 200:
        cm = [offset + rng.randrange(-60, 60) / 10 for _ in range(n)]
        inches = scale_values([v / 2.54 for v in cm])
        for x in {"cm": scale_values(cm), "in": inches}, {"in": inches, "cm": cm}:
            with assert_raises(plr.NoUniqueAnswerError, "collinear"):
                plr.fit(x, range(n))


def test_sums_in_different_units_do_not_add():
    dollars = plr.Sums.of(["$1", "$2"], [1, 2])
    for other in ["3 €"], ["3%"]:
        with assert_raises(plr.DataError, "x", "$", other[0][-1]):
            dollars + plr.Sums.of(other, [3])
    with assert_raises(plr.DataError, "y", "%"):
        plr.Sums.of([1], ["5%"]) + plr.Sums.of([2], [0.1])
    assert plr.solve(dollars + plr.Sums.of([3], [3])).slope == 1


def test_the_repr_of_a_long_exact_result():
    rng = Random(0)
    rows = [[rng.random() for _ in range(6)] for _ in range(40)]
    assert len(repr(plr.fit(rows, range(40), degree=5).exact)) > 50_000


def test_pandas_objects_with_different_indexes_are_not_paired():
    pandas = importorskip("pandas")
    frame = pandas.DataFrame({"x": [1, None, 3, 4, 5], "y": [2, 4, None, 4, 7]})
    x, y = frame.x.dropna(), frame.y.dropna()
    model = plr.LinearRegression().fit(x.to_frame(), y)  # paired in order, as in scikit-learn
    assert model.score(x.to_frame(), y) == pytest.approx(plr.r2_score(y, model.predict(x)))
    calls = [plr.fit, plr.sum_formula, plr.correlation, plr.explain, model.model_.evaluate]
    calls += [lambda x, y: plr.fit({"x": x, "z": y}, A), lambda x, y: plr.fit(A, x, weights=y)]
    for call in calls:
        with assert_raises(plr.DataError, "pandas", "reset_index"):
            call(x, y)


def test_the_categories_of_each_library_keep_their_order():
    pandas, polars, arrow = map(importorskip, ["pandas", "polars", "pyarrow"])
    order = ["lo", "mid", "hi"]
    ordered = pandas.DataFrame({"size": pandas.Categorical(SIZES, [*order, "unused"]), "y": SIZE_Y})
    in_arrow = arrow.Table.from_pandas(ordered)
    frames = [
        ordered,
        in_arrow,
        in_arrow.to_batches()[0],
        in_arrow.to_pandas(types_mapper=pandas.ArrowDtype),
        polars.DataFrame({"size": polars.Series(SIZES, dtype=polars.Enum(order)), "y": SIZE_Y}),
    ]
    for frame in frames:
        model = plr.fit(frame, formula="y ~ size")
        assert model.coefficients == {"size[mid]": 3, "size[hi]": 8}
        assert model.predict(frame) == [10, 2, 5] * 2
    codes = ["10", "2", "4"] * 2
    for column in (
        pandas.Categorical(map(int, codes)),
        polars.Series(codes, dtype=polars.Categorical),
        arrow.array(["2", "4", *codes]).dictionary_encode()[2:],
    ):
        assert plr.fit(column, SIZE_Y).coefficients == {"x[4]": 3, "x[10]": 8}


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_a_frame_keeps_its_names_through_a_split_and_a_fit(library):
    module = importorskip(library)
    columns = {"day": [date(2024, 1, d) for d in range(1, 9)], "b": B * 2, "z": list(range(8))}
    build_frame = module.table if library == "pyarrow" else module.DataFrame
    frame = build_frame(columns)
    train, test, z_train, _ = plr.train_test_split(frame, frame["z"], random_state=0)
    assert (type(train), len(train), len(test), len(z_train)) == (type(frame), 6, 2, 6)
    model = plr.fit(train, formula="z ~ day + b")
    assert model.coefficients == {"day": 1, "b": 0} and model.evaluate(test).mae == 0
    assert plr.fit(frame["b"], frame["z"]).formula == "z ~ b"
    assert plr.correlation(frame)["day"]["z"] == 1
    with assert_raises(plr.DataError, "x", "index 1"):
        plr.fit(build_frame({"x": [1.5, None, 3.0]}), [1, 2, 3])


def test_a_lazy_frame_is_rejected():
    with assert_raises(plr.DataError, "LazyFrame"):
        plr.fit(importorskip("polars").LazyFrame({"x": X}), Y)


def test_low_precision_floats_are_detected_in_any_container():
    numpy, pandas, polars, arrow = map(importorskip, ["numpy", "pandas", "polars", "pyarrow"])
    containers = [
        ("float32", list),
        ("float16", list),
        ("float16", numpy.array),
        ("float32", lambda v: pandas.Series(v, dtype="float[pyarrow]")),
        ("float32", lambda v: pandas.Series(v, dtype="Float32")),
        ("float32", polars.Series),
        ("float32", arrow.array),
    ]
    for dtype, container in containers:
        a = numpy.array([0.1, 0.2, 0.4, 0.7, 0.9], dtype)
        for x in {"a": container(a), "b": container(3 * a)}, list(numpy.column_stack([a, 3 * a])):
            with assert_raises(plr.NoUniqueAnswerError, "collinear"):
                plr.fit(x, Y)


def test_columns_that_pandas_numbered_are_matched_by_number():
    frame = importorskip("pandas").DataFrame(ROWS)
    assert plr.fit(frame[[1, 0]], TARGET).predict(frame) == TARGET
    assert plr.fit({"a": A, "b": B}, TARGET).predict(frame) == TARGET


@pytest.fixture
def tutorial():
    numpy, sklearn = importorskip("numpy"), importorskip("sklearn.linear_model")
    rng = numpy.random.RandomState(0)
    x = rng.rand(40, 2)
    return x, 3 + x @ [2, -1] + rng.randn(40) / 9, sklearn.LinearRegression


@pytest.mark.parametrize("shape", [(-1,), (-1, 1)], ids=["a flat y", "a column of y"])
def test_results_for_arrays_have_scikit_learns_shapes(tutorial, shape):
    x, y, SklearnRegression = tutorial
    actual, expected = (
        regressor_type().fit(x, y.reshape(shape))
        for regressor_type in (plr.LinearRegression, SklearnRegression)
    )
    for get_result in (
        lambda m: m.coef_ * 100,
        lambda m: m.intercept_.round(3),
        lambda m: m.predict(x),
        lambda m: m.predict([[0.5, 0.5]]).flatten(),
    ):
        assert get_result(actual).shape == get_result(expected).shape and get_result(
            actual
        ) == pytest.approx(get_result(expected))
    w = range(40)
    assert actual.score(x, y, sample_weight=w) == pytest.approx(
        expected.score(x, y, sample_weight=w)
    )
    assert not hasattr(actual, "feature_names_in_") and not hasattr(plr.LinearRegression(), "coef_")


def test_scikit_learns_tools_accept_the_estimator(tutorial):
    from sklearn import base, model_selection, pipeline, preprocessing

    x, y, SklearnRegression = tutorial
    assert base.clone(plr.LinearRegression(fit_intercept=False)).fit_intercept is False
    for scalers in [], [preprocessing.StandardScaler()]:
        actual, expected = (
            pipeline.make_pipeline(
                preprocessing.PolynomialFeatures(2), *scalers, regressor_type()
            ).fit(x, y)
            for regressor_type in (plr.LinearRegression, SklearnRegression)
        )
        assert actual.predict(x) == pytest.approx(expected.predict(x)) and actual[-1].coef_[0] == 0
        assert actual[-1].coef_[1:] == pytest.approx(expected[-1].coef_[1:])
        scores = [
            model_selection.cross_val_score(estimator, x, y) for estimator in (actual, expected)
        ]
        assert scores[0] == pytest.approx(scores[1])
    search = model_selection.GridSearchCV(plr.LinearRegression(), {"fit_intercept": [False, True]})
    assert search.fit(x, y).best_params_ == {"fit_intercept": True}


def test_frames_and_dummies_in_a_tutorial():
    pandas, preprocessing = importorskip("pandas"), importorskip("sklearn.preprocessing")
    sizes = pandas.DataFrame({"size": SIZES})
    for all_dummies in (
        pandas.get_dummies(sizes),
        preprocessing.OneHotEncoder().fit_transform(sizes),
    ):
        with assert_raises(plr.NoUniqueAnswerError, "drop_first=True"):
            plr.fit(all_dummies, SIZE_Y)
        assert plr.LinearRegression().fit(all_dummies, SIZE_Y).rank_ == 2
    regressor = plr.LinearRegression().fit(pandas.get_dummies(sizes, drop_first=True), SIZE_Y)
    assert dict(zip(regressor.feature_names_in_, regressor.coef_, strict=True)) == {
        "size_lo": -8,
        "size_mid": -5,
    }


def test_the_inference_functions_accept_a_fitted_linear_regression():
    rows = [[1, x] for x in X]
    regressor = plr.LinearRegression().fit(rows, Y)
    assert (regressor.coef_, get_estimates(regressor.model_)) == (
        [0, 1],
        get_estimates(plr.fit(X, Y)),
    )
    assert plr.summary(regressor).f == plr.anova(regressor).rows[0].f == 9.375
    assert plr.intervals(regressor, [1, 6]).value == 7.4
    assert plr.inverse_predict(regressor, 7.4).value == pytest.approx(6)
    assert contains_terms(plr.report(regressor, rows, Y).title, "y", "x2")
    with assert_raises(plr.RegressionError, "model", "list"):
        plr.summary(X)
    with assert_raises(plr.RegressionError, "alpha", "fit_intercept"):
        regressor.set_params(alpha=1)


EVERY_700_NS = [f"2024-03-14T09:30:00.{700 * x:09}" for x in X]
SLOPE_PER_DAY = Fraction(86_400 * 10**9, 700)


def test_timestamp_strings_keep_their_nanoseconds():
    assert plr.fit(EVERY_700_NS, Y).exact.slope == SLOPE_PER_DAY


def test_the_times_of_arrays_and_frames_keep_their_nanoseconds():
    numpy, pandas, polars, arrow = map(importorskip, ["numpy", "pandas", "polars", "pyarrow"])
    times = numpy.array(EVERY_700_NS, dtype="datetime64[ns]")
    zoned = pandas.Series(times).dt.tz_localize("Asia/Tokyo")
    columns = [times, times.reshape(-1, 1), list(times), zoned, arrow.array(times)]
    frames = [f({"t": times}) for f in (pandas.DataFrame, polars.DataFrame, arrow.table)]
    for x in [*columns, *frames, polars.Series(times)]:
        assert plr.fit(x, Y).exact.slope == SLOPE_PER_DAY, type(x)
