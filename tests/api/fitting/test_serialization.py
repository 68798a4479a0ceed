"""A saved model round-trips exactly, and an invalid file is rejected."""

import json
from datetime import date, timedelta
from random import Random

import pytest
from hypothesis import given
from support import ROOT, X, Y, assert_raises, get_estimates

import purelinreg as plr
from purelinreg import strategies

FORMULA = "log(sales) ~ day + price + price^2 + sqrt(stock) * factor(shop, 'west')"
SHOPS = {
    "day": [date(2024, 1, 1) + timedelta(days=i * i) for i in range(16)],
    "price": [f"${1 + i * 7 % 5}.25" for i in range(16)],
    "stock": [0.5 + i * 5 % 11 for i in range(16)],
    "shop": ["east", "west", "nörth", "west"] * 4,
    "sales": [20 + i * 13 % 17 for i in range(16)],
}
POINT = {"day": date(2024, 3, 1), "price": 2, "stock": 4, "shop": "east"}
# Files that earlier releases wrote. They must never change, and must always load.
SAMPLES = ROOT / "tests" / "cases" / "saved"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "model.json"


def save_and_load(model, path):
    model.save(path)
    return plr.load(path)


@pytest.mark.parametrize("options", [{}, {"weights": [3, 0.1, 2, 0] * 4}, {"intercept": False}])
def test_a_model_with_a_formula_categories_and_dates_round_trips_exactly(path, options):
    model = plr.fit(SHOPS, formula=FORMULA, **options)
    loaded = save_and_load(model, path)
    assert (loaded, get_estimates(loaded), str(loaded)) == (model, get_estimates(model), str(model))
    assert (loaded.formula, loaded.sums.features) == (model.formula, model.sums.features)
    assert plr.summary(loaded) == plr.summary(model)
    assert plr.intervals(loaded, POINT, weight=1) == plr.intervals(model, POINT, weight=1)


@given(data=strategies.hard_datasets(features=2))
def test_any_model_round_trips(path, data):
    model = plr.fit(*data)
    assert get_estimates(save_and_load(model, path)) == get_estimates(model)


def test_sums_of_more_than_4300_digits_round_trip(path):
    model = plr.fit(X, [v * 10**-2 for v in Y], weights=[10**4500] * 5)
    assert save_and_load(model, path) == model


def test_a_loaded_model_takes_more_rows(path):
    first, rest = (
        {name: c[row_slice] for name, c in SHOPS.items()}
        for row_slice in (slice(12), slice(12, 16))
    )
    loaded = save_and_load(plr.fit(first, formula=FORMULA), path)
    updated = plr.solve(loaded.sums + plr.Sums.of(rest, formula=loaded.formula))
    assert updated == plr.fit(SHOPS, formula=FORMULA)


def test_the_top_level_keys_are_enough_for_another_program(path):
    model = plr.fit(SHOPS, formula="sales ~ day + stock * shop")
    model.save(path)
    saved = json.loads(path.read_text(encoding="utf-8"))
    b, days = (
        saved["coefficients"],
        (date(2024, 3, 1) - date.fromisoformat(saved["date_origin"])).days,
    )
    partial_prediction = (
        saved["intercept"] + b["day"] * days + (b["stock"] + b["stock:shop[west]"]) * 4
    )
    assert partial_prediction + b["shop[west]"] == pytest.approx(
        model.predict({**POINT, "shop": "west"})
    )
    assert (saved["baselines"], saved["dates"]) == ({"shop": "east"}, ["day"])
    assert saved["ranges"]["stock"] == [0.5, 10.5] and saved["equation"] == model.equation


def test_the_file_does_not_grow_with_the_rows(path):
    plr.fit(range(20_000), [i % 7 for i in range(20_000)]).save(path)
    assert path.stat().st_size < 2000


def test_version_1_of_a_line_loads():
    model = plr.load(SAMPLES / "version-1-line.json")
    assert model == plr.fit(X, Y) and model.predict({"anything": 6}) == 7.4


def test_version_1_of_a_weighted_formula_loads():
    model = plr.load(SAMPLES / "version-1-shops.json")
    expected = plr.fit(SHOPS, formula=FORMULA, weights=[0, 0.1, 2, 3][::-1] * 4)
    assert model.coefficients == pytest.approx(expected.coefficients, rel=1e-9)
    assert (model.n, model.residual_df, model.formula) == (
        16,
        expected.residual_df,
        expected.formula,
    )
    with assert_raises(plr.DataError, "price", "€"):
        model.predict({**POINT, "price": "2 €"})


# Each entry has a substring of a valid file, its replacement, and terms of the message.
CORRUPTIONS = {
    "newer": ('"version": 1', '"version": 3', ["version", 3, 2, "purelinreg"]),
    "no version": ('"version": 1', '"version": "1"', ["version"]),
    "a changed sum": ("55 76", "55 77", ["intercept", "sums"]),
    "a changed coefficient": ('"x": 1.0', '"x": 2.0', ["coefficients"]),
    "a changed count": ('"rows": 5', '"rows": 6', ["rows"]),
    "a missing key": ('"exact"', '"other"', ["'exact'", "missing"]),
    "code": ('"function": null', '"function": "eval"', ["function", "eval"]),
    "a huge power": ('"power": 1', '"power": 999999', ["power", 20]),
    "an exponent": ("55 76", "55 1e999999999", ["1e999999999"]),
    "a huge sum": ("55 76", "55 " + "7" * 200_000, [100_000, "digits"]),
}
LINE_JSON = (SAMPLES / "version-1-line.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", CORRUPTIONS)
def test_a_corrupt_file_raises_and_names_the_invalid_entry(path, name):
    old, new, terms = CORRUPTIONS[name]
    path.write_text(LINE_JSON.replace(old, new))
    with assert_raises(plr.RegressionError, *terms):
        plr.load(path)


@pytest.mark.parametrize(
    "text",
    [LINE_JSON[:200], "[1, 2]", "[" * 100_000],
    ids=["truncated", "another program's", "deeply nested"],
)
def test_a_file_that_is_not_a_model_raises(path, text):
    path.write_text(text)
    with assert_raises(plr.DataError, path, "model.save"):
        plr.load(path)


def test_any_value_replaced_by_another_type_is_rejected_or_harmless(path):
    text = (SAMPLES / "version-1-shops.json").read_text(encoding="utf-8")
    original, rng, error_count = plr.load(SAMPLES / "version-1-shops.json"), Random(0), 0
    for _ in range(300):
        container = contents = json.loads(text)
        key = "exact"
        while container[key] and isinstance(container[key], (dict, list)) and rng.random() < 0.9:
            container = container[key]
            key = rng.choice(
                list(container) if isinstance(container, dict) else range(len(container))
            )
        container[key] = rng.choice([None, True, -1, 0.5, "", "0", [], {}, [[]]])
        path.write_text(json.dumps(contents))
        try:
            loaded = plr.load(path)
        except plr.RegressionError:
            error_count += 1
        else:
            assert loaded.predict(POINT) == original.predict(POINT) and str(loaded)
    assert error_count > 200


def test_a_nonexistent_file_raises(tmp_path):
    with assert_raises(plr.DataError, "absent.json"):
        plr.load(tmp_path / "absent.json")
