"""`predict` reads new values as `fit` read the file, also from a saved model."""

from pathlib import Path

import pytest
from support import FIVE_CSV, assert_raises, contains_terms, parse_csv

import purelinreg as plr


def assert_commands_agree(cli, source, fit_options, prediction_options):
    """Return the predictions of `fit`, which `predict` must reproduce from the saved model."""
    options = *fit_options, *prediction_options, "--save-model", "model.json"
    expected = cli.get_json("fit", source, *options)["predictions"]
    assert (
        cli.get_json("predict", Path("model.json"), *prediction_options)["predictions"] == expected
    )
    return [prediction["value"] for prediction in expected]


def test_a_saved_model_remembers_the_decimal_separator(cli):
    source = "x;y\n0,5;2\n1,25;3\n2,5;5,5\n1500,5;3000\n"
    [value] = assert_commands_agree(cli, source, [], ["--predict", "1.200"])
    assert round(value, 2) == 2399.33 and plr.load("model.json").predict("1.200") == value
    assert plr.fit(parse_csv(source), formula="y ~ x").predict("1.200") == value


@pytest.mark.parametrize(
    ("cells", "options", "new"),
    [
        (["11/03/2024", "12/03/2024", "13/03/2024"], [], "02/04/2024"),
        (["20240311", "20240312", "20240313"], ["--date-format", "%Y%m%d"], "20240402"),
    ],
)
def test_a_saved_model_remembers_the_date_format(cli, cells, options, new):
    source = "day,y\n" + "".join(f"{cell},{y}\n" for y, cell in enumerate(cells, start=11))
    assert assert_commands_agree(cli, source, options, ["--predict", new]) == [33]


def test_a_saved_model_remembers_the_missing_value_codes(cli):
    Path("new.csv").write_text("x,z\n6,0\n-999,0\n7,0\n")
    options = ["--missing", "-999"], ["--predict-file", "new.csv"]
    assert assert_commands_agree(cli, FIVE_CSV, *options) == [7.4, None, 8.4]
    with assert_raises(plr.DataError, "index 1", "-999", "missing"):
        plr.load("model.json").predict([6, -999])


@pytest.mark.parametrize("rows", ['x\n1.0\n""\n3.0\n4.0\n', "x,z\n1,0\n,\n3,0\n4,0\n"])
def test_predictions_stay_aligned_with_the_new_rows(cli, rows):
    Path("new.csv").write_text(rows)
    actual = assert_commands_agree(cli, FIVE_CSV, [], ["--predict-file", "new.csv"])
    assert actual == [2.4, None, 4.4, 5.4]


def test_only_empty_rows_at_the_end_of_the_new_rows_are_dropped(cli):
    Path("new.csv").write_text("x,z\n1,0\n-999,-999\n,\n,\n")
    options = ["--missing", "-999"], ["--predict-file", "new.csv"]
    assert assert_commands_agree(cli, FIVE_CSV, *options) == [2.4, None]


def test_a_saved_model_applies_an_explicit_separator_to_a_file_with_another_delimiter(cli):
    Path("new.csv").write_text("x,z\n1.500,0\n")
    options = ["--decimal", ","], ["--predict-file", "new.csv"]
    assert assert_commands_agree(cli, "x;y\n0,5;1\n2;4\n3;6\n", *options) == [3000]


@pytest.mark.parametrize(
    ("source", "values", "terms"),
    [
        (
            "d,y\n13/04/2024,1\n14/04/2024,2\n",
            ["03/04/2024", "05/13/2024"],
            ["03/04/2024", "05/13/2024"],
        ),
        (
            "d,y\n13/04/2024,1\n14/04/2024,2\n",
            ["03/04/2024", "--predict", "05/13/2024"],
            ["05/13/2024"],
        ),
        ("x,y\n10%,1\n12%,2\n", ["13%", "0.14"], ["units"]),
        (FIVE_CSV, ["$1", "€2"], ["units"]),
    ],
)
def test_values_given_together_share_one_format_and_unit(cli, source, values, terms):
    assert contains_terms(cli.get_error("fit", source, "--predict", *values), *terms)
