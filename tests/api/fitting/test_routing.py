"""With scikit-learn's metadata routing enabled, the weights reach LinearRegression."""

import pickle

import pytest
from support import assert_raises

import purelinreg as plr

sklearn = pytest.importorskip("sklearn")
linear_model, model_selection, pipeline, preprocessing = (
    pytest.importorskip(f"sklearn.{name}")
    for name in ("linear_model", "model_selection", "pipeline", "preprocessing")
)

ROWS, Y, WEIGHTS = [[v] for v in range(1, 7)], [1, 2, 3, 4, 5, 60], [1, 1, 1, 1, 1, 0]


@pytest.fixture
def routing():
    with sklearn.config_context(enable_metadata_routing=True):
        yield


def predict_at_seven(regressor, **metadata):
    steps = pipeline.make_pipeline(preprocessing.StandardScaler(), regressor)
    return sklearn.clone(steps).fit(ROWS, Y, **metadata).predict([[7]])[0]


def test_a_pipeline_passes_the_weights_by_default(routing):
    assert predict_at_seven(plr.LinearRegression(), sample_weight=WEIGHTS) == pytest.approx(7)


@pytest.mark.parametrize(
    ("request_value", "name", "expected"),
    [(True, "sample_weight", 7), (False, "sample_weight", 43), ("w", "w", 7)],
)
def test_a_request_survives_cloning_and_pickling(routing, request_value, name, expected):
    regressor = plr.LinearRegression().set_fit_request(sample_weight=request_value)
    regressor = pickle.loads(pickle.dumps(regressor.set_fit_request()))
    assert predict_at_seven(regressor, **{name: WEIGHTS}) == pytest.approx(expected)


@pytest.mark.parametrize("is_scored_with_weights", [True, False])
def test_cross_validation_scores_as_requested(routing, is_scored_with_weights):
    actual, expected = (
        model_selection.cross_val_score(
            regressor_type().set_score_request(sample_weight=is_scored_with_weights),
            ROWS, Y, cv=2, params={"sample_weight": [1, 2, 3, 4, 5, 6]},
        )
        for regressor_type in (plr.LinearRegression, linear_model.LinearRegression)
    )  # fmt: skip
    assert actual == pytest.approx(expected)


def test_without_automatic_requests_the_weights_are_not_dropped(routing):
    steps = pipeline.make_pipeline(plr.LinearRegression())
    with (
        sklearn.config_context(enable_metadata_auto_requests=False),
        assert_raises(sklearn.exceptions.UnsetMetadataPassedError, "sample_weight"),
    ):
        steps.fit(ROWS, Y, sample_weight=WEIGHTS)


@pytest.mark.parametrize("value", [1, "two words", WEIGHTS])
def test_an_invalid_request_raises(routing, value):
    with assert_raises(plr.RegressionError, "sample_weight"):
        plr.LinearRegression().set_score_request(sample_weight=value)


def test_a_request_requires_routing():
    with assert_raises(plr.RegressionError, "set_fit_request", "enable_metadata_routing=True"):
        plr.LinearRegression().set_fit_request(sample_weight=True)
