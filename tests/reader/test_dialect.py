"""New rows are read as the fitted file was, and no result depends on global state."""

import decimal
import io
import math
import pickle
from pathlib import Path

import pytest
from support import FIVE_CSV, assert_raises, parse_csv, run_python

import purelinreg as plr
from purelinreg.columns.typed import Dialect
from purelinreg.reader import (
    COMMAND_LINE,
    ReadOptions,
    parse_strings,
    read_table,
    validate_options,
)


@pytest.mark.parametrize(
    ("new_rows", "expected"),
    [
        ('x\n1.0\n""\n3.0\n4.0\n', [2.4, None, 4.4, 5.4]),
        ("x\r\n1\r\n\r\n\r\n3\r\n\r\n\r\n", [2.4, None, None, 4.4]),
        ('x\n""\n1\n""\n\n', [None, 2.4, None]),
        ("x,z\n1,0\n\n3,0\n", [2.4, 4.4]),
    ],
)
def test_an_empty_line_in_one_column_of_new_rows_is_a_missing_value(cli, new_rows, expected):
    Path("new.csv").write_bytes(new_rows.encode())
    result = cli.get_json("fit", FIVE_CSV, "--predict-file", "new.csv")
    assert [prediction["value"] for prediction in result["predictions"]] == expected


@pytest.mark.parametrize("traps", [[], [decimal.Inexact], [decimal.FloatOperation]])
def test_the_decimal_context_has_no_effect(traps):
    text = "x,y\n11.5,2.125e2\n14.25,357\n19,381\n23,529\n"
    with decimal.localcontext(prec=2, traps=traps):
        assert list(parse_csv(text)["y"]) == [212.5, 357, 381, 529]
        with assert_raises(plr.DataError, "line 6", 'skip="6"'):
            parse_csv(text + "16.9375,369.875\n")


@pytest.mark.parametrize(
    ("cell", "date_format", "days"),
    [
        ("02MAR1970", "%d%b%Y", 60),
        ("Monday, March 2 1970 06.00 PM", "%A, %B %d %Y %I.%M %p", 60.75),
        ("Mon Mar  2 12:00:00 1970 GMT", "%c %Z", 60.5),
    ],
)
def test_a_date_format_has_english_names_in_any_locale(cell, date_format, days):
    # A machine may have no other locale, so this replaces the names that strptime gets from one.
    code = f"""
import calendar, io, purelinreg
calendar.month_abbr = calendar.month_name = ["", *"abcdefghijkl"]
table = purelinreg.read_csv(io.StringIO('d;y\\n{cell};1'), date_format={date_format!r})
print(table["d"][0])
"""
    assert float(run_python("-c", code).stdout) == days


def test_every_column_of_a_file_has_its_dialect_and_can_be_pickled():
    text = "g;day;x\na;13.01.1970;0,5\nb;14.01.1970;-999\n"
    table = parse_csv(text, missing=-999, date_format="%d.%m.%Y")
    expected = Dialect(";", ",", True, "%d.%m.%Y", ("-999",))
    for column in *map(table.__getitem__, table), table.labels("x"), table[1:]["day"]:
        assert pickle.loads(pickle.dumps(column)).metadata.dialect == expected


def test_a_dropped_row_has_no_effect_on_the_dialect():
    assert parse_csv("x;y\n1;2\n2,5;\n").drop_missing()["x"].metadata.dialect.decimal is None


@pytest.mark.parametrize(
    ("text", "options", "cell", "expected"),
    [
        ("x;y\n0,5;2\n", {}, "1.200", 1200),
        ("x,y\n0.5,2\n", {}, "1.200", 1.2),
        ("x,y\n1.500,2\n", {"decimal": ","}, "1.200", 1200),
        ("x,y\n13/01/1970,2\n", {}, "03/02/1970", 33),
        ("x,y\n01/02/1970,2\n", {"date_format": "%m/%d/%Y"}, "03/02/1970", 60),
        ("x,y\n19700102,2\n", {"date_format": "%Y%m%d"}, "19700203", 33),
        ("x:y\n1:2\n", {"missing": -999, "delimiter": ":"}, "-999.0", math.nan),
    ],
)
def test_new_values_are_read_alike_with_the_options_of_the_fit_or_with_none(
    text, options, cell, expected
):
    fit_options = validate_options(COMMAND_LINE, **options)
    dialect = read_table(io.StringIO(text), fit_options).detect_dialect()
    columns = [parse_strings([cell], "x", ReadOptions(fitted=dialect))]
    for command_options in fit_options, validate_options(COMMAND_LINE):
        new_options = command_options.adapt_to_new_rows(dialect)
        new_rows = io.StringIO(f"x{dialect.delimiter}z\n{cell}{dialect.delimiter}1\n")
        columns += [parse_strings([cell], "x", new_options)]
        columns += [read_table(new_rows, new_options).get_column(0)]
    assert [column[0] for column in columns] == pytest.approx([expected] * 5, nan_ok=True)


@pytest.mark.parametrize("separator", [",", None])
def test_new_rows_that_show_their_own_separator_keep_it(separator):
    options = validate_options(COMMAND_LINE, decimal=separator).adapt_to_new_rows(Dialect(";", ","))
    assert list(read_table(io.StringIO("x,z\n1.200,2.25\n"), options).get_column(0)) == [1.2]


@pytest.mark.parametrize("new_rows", ["x\n1.500\n", "x,z\n1.500,2\n", "x\tz\n1.500\t2\n"])
def test_an_explicit_separator_applies_to_new_rows_with_any_delimiter(new_rows):
    fit_options = validate_options(COMMAND_LINE, decimal=",")
    dialect = read_table(io.StringIO("x;y\n0,5;2\n"), fit_options).detect_dialect()
    for options in fit_options, validate_options(COMMAND_LINE):
        raw_table = read_table(io.StringIO(new_rows), options.adapt_to_new_rows(dialect))
        assert list(raw_table.get_column(0)) == [1500]


def test_options_override_the_date_format_and_add_to_the_missing_value_codes():
    dialect = Dialect(date_format="%Y%m%d", missing=("-999",))
    options = validate_options(COMMAND_LINE, date_format="%d%m%Y", missing=[0, -999])
    new_options = options.adapt_to_new_rows(dialect)
    assert (new_options.date_format, new_options.missing) == ("%d%m%Y", ("-999", "0"))
