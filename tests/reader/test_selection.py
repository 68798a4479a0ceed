"""The columns that the user names locate the table, and other cells then change nothing."""

import io
import random
from itertools import zip_longest
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FIVE_CSV, SHOPS_CSV, X, Y, assert_raises, contains_terms, parse_csv

import purelinreg as plr

ROWS = FIVE_CSV.partition("\n")[2]


def join_tables(left, right, empty_column_count=1):
    """Return two CSV texts side by side, separated by `empty_column_count` empty columns."""
    tables = [[line.split(",") for line in text.splitlines()] for text in (left, right)]
    widths = [max(map(len, table)) for table in tables]
    lines = []
    for rows in zip_longest(*tables, fillvalue=[]):
        a, b = (row + [""] * (width - len(row)) for row, width in zip(rows, widths, strict=True))
        lines.append(",".join([*a, *[""] * empty_column_count, *b]) + "\n")
    return "".join(lines)


def read_chunks(text, **options):
    [table] = plr.read_csv_chunks(io.StringIO(text), **options)
    return table


SIDE_TABLES = {
    "a total": "item,cost\nprobe,10\ncable,20\nTotal,30\n",
    "an unlabeled sum": ",\n,40\n,50\n,50\n,20\nSpan,160\n",
    "statistics": ",\nslope,1\nintercept,1.4\nR²,0.76\nsq_error_total,3.2\n",
    "more rows": "t,signal\n" + "1,1.5\n2,4.5\n" * 6,
    "two tables": "a,b\n1,2\n\nResults\nc,d\n3,4\n5,6\n7,8\n",
    "remarks": "notes\n# checked\nSource: a survey\n\n\n\n\nsee above\n",
}
FILES = {
    **{f"{name} on the left": join_tables(text, FIVE_CSV) for name, text in SIDE_TABLES.items()},
    **{f"{name} on the right": join_tables(FIVE_CSV, text) for name, text in SIDE_TABLES.items()},
    "adjacent statistics": join_tables(FIVE_CSV, SIDE_TABLES["statistics"], empty_column_count=0),
    "adjacent remarks": join_tables(FIVE_CSV, SIDE_TABLES["remarks"], empty_column_count=0),
    "text below, beside a longer table": join_tables(
        SIDE_TABLES["more rows"], FIVE_CSV + "\nItem,Result\n" + "item a,result a\n" * 6
    ),
    "units beside a side table": join_tables(SIDE_TABLES["more rows"], "x,y\n(m),(s)\n" + ROWS),
    "a total beside a side table": join_tables(SIDE_TABLES["more rows"], SHOPS_CSV + "Total,15,22"),
    "a sum in an unused column": "x,y,z\n1,2,40\n2,4,50\n3,5,50\n4,4,20\n5,7,160\n",
    "numbers above the header": "Errors,\n0.01,0.05\n" + FIVE_CSV,
    "a table above": "a,b,c\n" + "1,2,3\n" * 9 + "\n" + FIVE_CSV,
    "more names below the header": "x,y\nFirst rating,Second rating\n" + ROWS,
    "a title that lists the names": "Variables: shop, y, x\n" + SHOPS_CSV,
    "a title with a word for each column": "y on x\n" + SHOPS_CSV.replace(",", " "),
    "a header that is repeated": FIVE_CSV.replace("2,4", "x,y\n2,4"),
    "labels beyond an empty column": (SHOPS_CSV + "Mean,3,4.4\n").replace(",", ",,"),
    "row names": SHOPS_CSV.replace("shop,", ""),
}


@pytest.mark.parametrize("read", [parse_csv, read_chunks])
@pytest.mark.parametrize("name", FILES)
def test_the_table_has_only_the_named_columns_and_their_rows(read, name):
    table = read(FILES[name], columns=["Y", "x"])
    assert (table.columns, list(table["x"]), list(table["y"])) == (["y", "x"], X, Y)


@settings(max_examples=200)
@given(st.integers(0, 10**9))
def test_no_side_table_changes_the_result(seed):
    draw = random.Random(seed)
    cells = ["", "", "Total", "Mean", "# a", "3", "6", "15", "22", "note: b", "----"]
    rows = [",".join(draw.choices(cells, k=2)) for _ in range(draw.choice([2, 3, 9, 12]))]
    tables = [SHOPS_CSV + draw.choice(["", "Total,15,22\n", "\nSource: a survey\n"])]
    tables.insert(draw.randrange(2), "\n".join(["a,b", *rows]))
    table = parse_csv(join_tables(*tables), columns=["x", "y"])
    assert (list(table["x"]), list(table["y"])) == (X, Y)


def test_years_locate_a_header_and_small_numbers_are_positions():
    text = "Code,Name,count,\n,,2013,2014\n,,[unit],[unit]\n0010,North,2,4\n0110,South,3,7\n"
    assert list(parse_csv(text, columns=[2013, "2014"])["2014"]) == [4, 7]
    table = parse_csv(ROWS, columns=[2, "column1"])
    assert (list(table["column1"]), list(table["column2"])) == (X, Y)
    assert parse_csv(SHOPS_CSV, columns="y").columns == parse_csv(SHOPS_CSV, columns=3).columns
    with assert_raises(plr.DataError, "column number", 2, 3):
        parse_csv(FIVE_CSV, columns=[1, 3])  # a row has the cell 3


def test_an_unknown_name_raises_with_the_names_of_the_detected_header():
    with assert_raises(plr.DataError, "'shpo'", "'shop'?", "'x'"):
        parse_csv(SHOPS_CSV, columns=["shpo", "y"])
    for columns in [], [""], [None]:
        with assert_raises(plr.DataError, "columns"):
            parse_csv(SHOPS_CSV, columns=columns)


@pytest.mark.parametrize(
    ("text", "option"),
    [
        (join_tables(SIDE_TABLES["more rows"], FIVE_CSV + "\nRun 2\nx,y\n9,9"), 'skip="8-"'),
        (join_tables(SIDE_TABLES["more rows"], SHOPS_CSV + "Median,3,4"), 'skip="7"'),
        ("x,z,y\n1,1,2\n2,1,200,4\n3,1,5\n", 'skip="3"'),
        ("shop,z,x,y\n(1),(2),(3),(4)\na,7,1,2\nb,8,2,4\n", 'skip="2"'),
    ],
)
def test_an_ambiguous_row_of_the_named_columns_still_raises(text, option):
    with assert_raises(plr.DataError, option):
        parse_csv(text, columns=["x", "y"])


def test_a_word_in_the_only_named_column_is_no_remark():
    with assert_raises(plr.DataError, "line 4", "'about 3'"):
        parse_csv(FIVE_CSV.replace("3,5", "about 3,5"), columns="x")["x"]


def test_a_row_that_lacks_only_the_named_values_has_missing_values():
    table = parse_csv("x,y,z\n1,2,3\n,,4\n,,\n3,5,6\n", columns=["x", "y"])
    assert (list(table.lines), list(table.drop_missing().lines)) == ([2, 3, 5], [2, 5])


@pytest.mark.parametrize(
    "arguments",
    [
        ["--x", "x", "--y", "y"],
        ["--formula", "`y` ~ poly(x, degree = 1, raw = TRUE)"],
        ["--x", "x", "--y", "y", "--weights", "x"],
    ],
)
def test_a_command_passes_the_names_in_its_options(cli, arguments):
    text = FILES["a total on the left"]
    expected = cli.get_json("fit", FIVE_CSV, *arguments)["coefficients"]
    assert cli.get_json("fit", text, *arguments)["coefficients"] == expected


def test_a_command_passes_no_names_if_a_default_selects_a_column(cli):
    text = "x,y,z\n1,2,40\n2,4,50\n3,5,50\n5,7,20\n4,4,160\n"
    assert cli.get_json("fit", text, "--x", "x", "--y", "y")["n"] == 5
    for arguments in ["--y", "y"], ["--formula", "y ~ ."]:
        assert contains_terms(cli.get_error("fit", text, *arguments), "line 6", "--skip")


def test_saved_predictions_have_every_column(cli):
    text = FILES["a total on the left"]
    cli.get_output("fit", text, "--x", "x", "--y", "y", "--save-predictions", "out.csv")
    assert Path("out.csv").read_text().splitlines()[3] == "Total,30,,3,5,4.4"


def test_the_features_locate_the_rows_to_predict(cli):
    Path("new.csv").write_text("a,b\n1,2\n3,4\n\nx,note\n6,new\n")
    [prediction] = cli.get_json("fit", FIVE_CSV, "--predict-file", "new.csv")["predictions"]
    assert prediction["value"] == 7.4


SPACED_ROWS = "".join(f"{x},,{x},{y}\n" for x, y in zip(X, Y, strict=True))


@pytest.mark.parametrize(
    ("text", "option"),
    [
        (f"id,,x,y\n{SPACED_ROWS}SD,,1.58,1.82\n", 'skip="7"'),
        (f"id,,x,y\n{SPACED_ROWS}Total,,16,25\n", 'skip="7"'),
        (f"id,,x,y\n{SPACED_ROWS},,6,8\nSD,,1.58,1.82\n", 'skip="8"'),
        (f"id,,x,y\n{SPACED_ROWS}\nSecond run,,\n1,,100,3\n2,,200,4\n", 'skip="8-"'),
        (
            join_tables(",\n" * 6 + "Min\nMax\nSD", FIVE_CSV + "1,2\n5,7\n1.58,1.82", 0),
            'skip="7-9"',
        ),
        (join_tables("id,n\n" + "1,2\n" * 5 + "SD,1", FIVE_CSV + "1.58,1.82"), 'skip="7"'),
        ("x,y,z\n1,2,3\n2,4,1\n3,5,9\n\n,,cost\n100,3,4\n200,4,8\n", 'skip="6-"'),
    ],
)
def test_labels_and_titles_of_the_same_table_count(text, option):
    with assert_raises(plr.DataError, option):
        parse_csv(text, columns=["x", "y"])


def test_rows_with_only_other_text_are_excluded_with_a_note():
    table = parse_csv("x,y,school\n1,2,a\n,,b\n,,c\n2,4,d\n", columns=["x", "y"])
    assert list(table.lines) == [2, 5] and contains_terms(*table.notes, "lines 3 and 4", "empty")


def test_a_total_beyond_an_empty_column_is_verified():
    assert len(parse_csv(f"id,,x,y\n{SPACED_ROWS}Total,,15,22\n", columns=["x", "y"])) == 5


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("smoker,age\nnonsmoker,30\nsmoker,41\nnonsmoker,52\n", "smoker"),
        ("treatment,site\ncontrol,north\ntreatment,south\ncontrol,south\n", "treatment"),
        ("sex,M,F\nM,3,4\nF,5,1\nM,2,2\n", "M"),
    ],
)
def test_a_level_that_equals_a_name_is_not_the_header(text, name):
    assert list(parse_csv(text, columns=[name]).lines) == [2, 3, 4]


def test_the_same_names_above_a_longer_table_are_ambiguous():
    statistics = ",x,y\nmean,3,4.4\nsd,1.58,1.82\nn,5,5\n"
    text = join_tables("\n\n" + FIVE_CSV, statistics)
    with assert_raises(plr.DataError, "header=3", "header=1"):
        parse_csv(text, columns=["x", "y"])
    assert list(parse_csv(text, columns=["x", "y"], header=3)["y"]) == Y
    assert list(parse_csv(join_tables(FIVE_CSV, "\n" + statistics), columns=["x", "y"])["y"]) == Y


@pytest.mark.parametrize(("value", "is_ambiguous"), [("24.3", True), ("24.8", False)])
def test_a_group_mean_is_ambiguous_even_in_one_numeric_column(value, is_ambiguous):
    text = f"shop,g,y\na,p,12\nb,q,25\nc,p,36\nEast mean,p,{value}\nd,q,41\ne,p,17\nf,q,29\n"
    if is_ambiguous:
        with assert_raises(plr.DataError, "line 5", "summary"):
            parse_csv(text, columns=["g", "y"])
    else:
        assert len(parse_csv(text, columns=["g", "y"])) == 7
