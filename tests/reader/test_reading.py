"""Files as people save them give the clean file's values, or a message that names the cause."""

import csv
import io
import json
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    FIVE_CSV,
    SHOPS_CSV,
    X,
    Y,
    assert_raises,
    contains_terms,
    get_estimates,
    parse_csv,
)

import purelinreg as plr
from purelinreg.reader import ReadOptions, parse_strings, read_table

ROWS = FIVE_CSV.partition("\n")[2]
SPACED = FIVE_CSV.replace(",", " ")


@pytest.mark.parametrize(
    "text",
    [
        *(FIVE_CSV.replace(",", delimiter) for delimiter in [";", "\t", "|", " , ", "; "]),
        *(
            FIVE_CSV.replace("\n", end)
            for end in ["\r\n", "\r", "\r\r\n", "\n\n", ",,\n", "\n,\n", "\n  \n"]
        ),
        FIVE_CSV.strip(),
        "\ufeffsep=:\n" + FIVE_CSV.replace(",", ":"),
        "X , Y\n" + ROWS,
        '"x" ,"y"\n' + ROWS,
        "# x,y\n" + ROWS,
        "x,y\n" + ROWS.replace("\n", ",\n"),
        *(
            top + FIVE_CSV
            for top in ["Report\n", "Report,\n,\n", "Sales, by month, 2024\n", "2024\n"]
        ),
        *(
            top + FIVE_CSV
            for top in ["Source,ACME\n", "Station,42\nDate,2024-01-01\n\n", "# a,b\n" * 300]
        ),
        *(f"x,y\n{units}\n{ROWS}" for units in ["(cm),(kg)", "years,USD", "[s],", "m/s,°C"]),
        *(
            FIVE_CSV + end
            for end in ["Source: a survey\n", "Notes,\n", "# end, at last\n", "Total,22\n"]
        ),
        FIVE_CSV.replace("3,5", "# recalibrated\n3,5"),
        FIVE_CSV.replace("3,5", "\ufeffx,y\n3,5"),
        f"```csv\n{FIVE_CSV}```\n",
        "Unnamed: 0,x,y\n"
        + "".join(f"{i},{x},{y}\n" for i, (x, y) in enumerate(zip(X, Y, strict=True))),
        "#,x,y\n" + "".join(f"#{x},{x},{y}\n" for x, y in zip(X, Y, strict=True)),
        "x,y,tags\n" + ROWS.replace("\n", ",10;20;30;40\n"),
        "x,y,note\n" + ROWS.replace("\n", ',"12 High St\nBath, UK"\n'),
        "x,y,\n" + ROWS.replace("\n", ",\n").replace("3,5,", "3,5,check this"),
        *(SHOPS_CSV + end for end in ["TOTAL:,15,22\n", "Total,3,22\n", "All shops total,15,22\n"]),
        SHOPS_CSV + "Sum,15,22\nAverage,3,4.4\nSource: a survey\n",
        SHOPS_CSV.replace("a,1", "Total,15,22\na,1"),
        SHOPS_CSV.replace("c,3", "East total,3,6\nc,3") + "West total,12,16\nGrand total,15,22\n",
        *(SHOPS_CSV.replace("c,3", f"{name},3") for name in ["Total", "Average", "Total Tools"]),
        SHOPS_CSV.replace("e,5", ",5"),
        SHOPS_CSV.replace("e,5", "Max,5"),
        SHOPS_CSV.replace("a,1", "Sum,1").replace("e,5", "Sum,5"),
        "sex,x,y\n" + "".join(f"Total,{row}" for row in ROWS.splitlines(keepends=True)),
        SHOPS_CSV.replace("a,1", "Total,3,6\na,1").replace("c,3", "Total,12,16\nc,3"),
        '"x"\t"y"\n' + "".join(f'"{x}"\t{x}\t{y}\n' for x, y in zip(X, Y, strict=True)),
        SHOPS_CSV + "\nMean,3,4.4\n",
        SPACED,
        "x,note,y\n1,,2\n2,,4\n3,mean,5\n4,max,4\n5,total,7\n",
        "t,sex,x,y\n8,m,1,2\n8,f,2,4\n8,Total,3,6\n9,m,3,5\n9,f,4,4\n9,x,5,7\n9,Total,12,16\n",
        FIVE_CSV.replace("y\n", "y\n(m),(s)\n").replace("\n", "\r\r\n"),
        SPACED.replace(" ", " \t ").replace("\n", " \r\n"),
        "Hooke's law, run 2\n\n" + SPACED.replace("y\n", "y\n(m) (N)\n--- ---\n") + "=======\n",
        "% " + SPACED.replace("3 5", "3 5 # reset").replace("4 4", "4 4 #again"),
        "Data: " + SPACED,
        "   x  y\n" + "".join(f"{x - 1}  {x}  {y}\n" for x, y in zip(X, Y, strict=True)),
        SHOPS_CSV.replace(",", " ").replace("shop ", ""),
        SHOPS_CSV.replace(",", " ").replace("c 3", "New York 3"),
        SHOPS_CSV.replace(",", "   ").replace("c   3", "Site 3   3"),
        "x,y\nSeconds,Celsius\n" + ROWS,
        "x,y,rating\n" + ROWS.replace("\n", ",good\n").replace("7,good", "7,Average"),
    ],
    ids=lambda text: repr(text[:24] + text[-16:]),
)
def test_the_shape_of_a_file_does_not_change_its_values(text):
    table = parse_csv(text)
    assert (list(table["x"]), list(table["y"])) == (X, Y)


def test_an_unlabeled_row_that_is_a_sum_by_likely_chance_is_data():
    def count_rows(values):
        return len(parse_csv("x,y\n" + "".join(f"{v},{3 * v}\n" for v in values)))

    assert count_rows([1, 2, 3]) == 3
    assert count_rows([2**power for power in range(20)]) == 20  # the last is nearly the sum


def test_every_excluded_line_is_in_a_note():
    header, units, total = parse_csv(f"Title\nx,y\n(cm),(kg)\n{ROWS}\nTotal,22\n").notes
    assert contains_terms(header, "header", "line 2")
    assert contains_terms(units, "units", "line 3")
    assert contains_terms(total, "total", "line 10")


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        (ROWS, ["column1", "column2"], 5),
        ("Title\nNA,1\n" + ROWS, ["column1", "column2"], 6),
        ("1,5;2\n2,5;4\n", ["column1", "column2"], 2),
        ("land,2019,2020\nA,1,2\nB,3,5\n", ["land", "2019", "2020"], 2),
        ("A,1990,1991\nB,1994,1995\n", ["column1", "column2", "column3"], 2),
        (",0,1\n0,5,6\n1,7,9\n", ["0", "1"], 2),
        ("0,1,2\n0.5,6,7\n", ["0", "1", "2"], 1),
        ("0,1\n0.5,6\n", ["column1", "column2"], 2),
        ("n,x\na,1\nb,2\n,3\n", ["n", "x"], 3),
        ("dose,2020\n" + ROWS, ["dose", "2020"], 5),
        ("# of rooms,y\n" + ROWS, ["# of rooms", "y"], 5),
        ('"two\nlines",y\n' + ROWS, ["two lines", "y"], 5),
        ("Weight, kg;Height, cm\n1,5;2,5\n", ["Weight, kg", "Height, cm"], 1),
        ("a,a\n" + ROWS, ["a (column 1)", "a (column 2)"], 5),
        ("Details,Values\nYears,Salary\n" + ROWS, ["Years", "Salary"], 5),
        ("x\n1\n2\n", ["x"], 2),
        (
            "land,2019,2020\n" + ("A,1,2\n" * 4 + "land,2019,2020\n") * 2,
            ["land", "2019", "2020"],
            8,
        ),
        ("x,y\n", ["x", "y"], 0),
        ("land,2019,2020,2021\nA,1,2,3\nB,9000,9100,9300\n", ["land", "2019", "2020", "2021"], 2),
        ("x  y  z\nb c  3  1,250\n", ["x", "y", "z"], 1),
        ("city\nNew York\nLos Angeles\nNew York\n", ["city"], 3),
        ("car\nford granada l\ndodge charger 2.2\nvw pickup\nford ranger\n", ["car"], 4),
        (
            "18,ford torino\n15,amc rebel sst\n24,datsun 510\n26,vw beetle\n25,audi fox\n",
            ["column1", "column2"],
            5,
        ),
        ('sep="\n' + FIVE_CSV, ["x", "y"], 5),
        ("x,y\nAsh,1,2\nElm,2,4\n", ["x", "y"], 2),
        ("x,y\nAsh,red,tall\nElm,red,short\n", ["x", "y"], 2),
        ("Trees\nname,color\nAsh,red\nElm,red\n", ["name", "color"], 2),
        ("name,x\nAsh,1,\nElm,2,\n", ["name", "x"], 2),
        ("# Two words\n# and then some more\n1 2\n3 5\n", ["column1", "column2"], 2),
        (
            ",site,N,S,E\n,code,18,22,7\n,zip,301,303,9\nt,d,a,b,c\n" + "1,7,2,5,3\n" * 3,
            list("tdabc"),
            3,
        ),
        (",Sales,\n,,\n,x,y\n,1,2\n,2,4\n,Source: a survey,\n", ["x", "y"], 2),
    ],
)
def test_finding_the_header(text, columns, rows):
    table = parse_csv(text)
    assert (table.columns, len(table)) == (columns, rows)


def read_column(cells, delimiter=",", beside="1", **options):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(
        [["z", "v"], *([beside, cell] for cell in cells)]
    )
    return parse_csv(file.getvalue(), **options)["v"]


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1,234.5", "12,34,567", "1 000", "1'000.25", "7"], {}, "1234.5 1234567 1000 1000.25 7"),
        (["1.234,5", "1\u202f000", "1.200"], {}, "1234.5 1000 1200"),
        (
            ["(5)", "−6", "7-", "+8", "-$9", "$-1", "$ (2.50)", " $ -  "],
            {},
            "-5 -6 -7 8 -9 -1 -2.5 0",
        ),
        (["12,50 €", "100,- €", " -   € "], {}, "12.5 100 0"),
        (["R$ 5", "6"], {}, "5 6"),
        (["12%", "7.5 %"], {}, "12 7.5"),
        (["1e3", "2.5E-2", ".5", "5.", "1e-300"], {}, "1000 0.025 0.5 5 1e-300"),
        (["E£1E3", "2.5 E£"], {}, "1000 2.5"),
        (["−2e−1", "1E-2"], {}, "-0.2 0.01"),
        (["1,5e2"], {}, "150"),
        (["0.1000000000000000055511", "3"], {}, "0.1000000000000000055511 3"),
        (["1.250", "2.500"], {}, "1.25 2.5"),
        (["0", "2.001", "100", "101.010"], {"beside": "15.8"}, "0 2.001 100 101.01"),
        (["1", "1.125"], {}, "1 1.125"),
        (["1,250", "0,500"], {}, "1.25 0.5"),
        (["1.250", "0.500"], {"delimiter": ";"}, "1.25 0.5"),
        (["$1,250"], {}, "1250"),
        (["1,250"], {"beside": "0.5"}, "1250"),
        (["1,250"], {"beside": "0,5"}, "1.25"),
        (["1.250"], {"beside": "0,5", "delimiter": ";"}, "1250"),
        (["1,250"], {"decimal": "."}, "1250"),
        (["1.250"], {"decimal": ","}, "1250"),
        (["27,3"], {"decimal": "."}, "27.3"),
    ],
)
def test_numbers(cells, options, expected):
    assert read_column(cells, **options).to_fractions() == [
        Fraction(word) for word in expected.split()
    ]


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["2024-03-01", "2024/3/14"], {}),
        (["1.3.2024", "14.3.2024"], {}),
        (["3/1/24", "3/14/24"], {}),
        (["01-Mar-24", "March 14, 2024"], {}),
        (["03/2024", "14/03/24"], {}),
        (["Mar 2024", "14 March 2024"], {}),
        (["2024-03", "2024-03-14T00:00:00.000Z"], {}),
        (["2024-02-29T18:30-05:30", "3/14/2024 12:00 AM UTC"], {}),
        (["01/03/2024 0:00", "14/03/2024 12:00 am"], {"date_format": "%d/%m/%Y"}),
        (["Mar-24", "14-Mar-24"], {}),
        (["20240301", "20240314"], {"date_format": "%Y%m%d"}),
        (["24-03-01", "24-03-14"], {"date_format": "%y-%m-%d"}),
    ],
)
def test_dates(cells, options):
    first = (date(2024, 3, 1) - date(1970, 1, 1)).days
    assert list(read_column(cells, **options)) == [first, first + 13]


@pytest.mark.parametrize(
    ("cells", "options", "terms"),
    [
        (["1.5", "2,5"], {}, ["'1.5'", "line 2", "'2,5'", "line 3"]),
        (["1.250"], {"delimiter": ";"}, ["'1.250'", "line 2", 'decimal=","']),
        (["1.250 €"], {}, ["'1.250 €'", 'decimal=","']),
        (["950", "1.000", "12.500"], {"delimiter": "\t"}, ["line 3", 'decimal=","']),
        (["100", "2.001"], {}, ["line 3", 'decimal="."']),
        (["100", "2.001"], {"beside": "15.8", "delimiter": "\t"}, ["line 3", 'decimal="."']),
        (["23-01-15", "24-01-15"], {}, ["line 2", 'date_format="%y-%m-%d"']),
        (["24/03/13", "24/03/14"], {}, ["line 2", 'date_format="%y/%m/%d"']),
        (["1.250", "1,250"], {}, ['decimal=","', 'decimal="."']),
        (["1,250", "1,5"], {"decimal": "."}, ["line 3", "'1,5'", 'decimal=","']),
        (["0.125", "1.250", "0,125"], {}, ["'0.125'", "line 2", "'0,125'", "line 4"]),
        (["3/14/55", "1/30/70"], {}, ["'3/14/55'", "line 2", "century"]),
        (["Jan-05", "Jan-12"], {}, ["'Jan-05'", 'date_format="%b-%y"']),
        (["2024.01", "2024.02", "2024.03"], {}, ['date_format="%Y.%m"', 'decimal="."']),
        (["20240130", "NA", "20240131"], {}, ['date_format="%Y%m%d"', 'decimal="."']),
        (["30012024", "31012024"], {}, ['date_format="%d%m%Y"', 'decimal="."']),
        (["202312", "202401"], {}, ['date_format="%Y%m"', 'decimal="."']),
        (["2024-02-29T18:30-05:30", "3/14/2024 12:00 AM"], {}, ["zone", "line 2", "line 3"]),
        (["$5", "€6"], {}, ["units", "'$5'", "'€6'", "line 3"]),
        (["5%", "0.06"], {}, ["units", "'5%'", "'0.06'", "line 3"]),
        *(
            (["1", "2", word], {}, ["line 4", repr(word), 'skip="4"'])
            for word in ["3+", "inf", "1_0", "10²", "<5", "1,2,3"]
        ),
        (["1", "2", "3", *["low"] * 5], {}, ["line 5", "'low'", 'missing=["low"]']),
        (["13/01/2024", "01/13/2024"], {}, ["'13/01/2024'", "line 2", "'01/13/2024'", "line 3"]),
        (["24-03-01", "24-03-14"], {}, ["line 2", 'date_format="%y-%m-%d"']),
        (["2024-02-28", "2024-02-30"], {}, ["line 3", "'2024-02-30'", "date"]),
        (["2024-02-28", "soon", "2024-02-29"], {}, ["line 3", "'soon'"]),
        (["01/02/2024"], {"date_format": "%d.%m.%Y"}, ["'01/02/2024'", "date_format"]),
        (["north", "south", "North."], {}, ["line 4", "'North.'", "'north'"]),
    ],
)
def test_an_ambiguous_or_invalid_column_raises(cells, options, terms):
    with assert_raises(plr.DataError, "v", *terms):
        read_column(cells, **options)


@pytest.mark.parametrize(
    ("cells", "line"),
    [(["1", "1e400"], 3), (["1", "1e-999999999"], 3), (["1", "2", "9" * 5000], 4)],
)
def test_a_number_that_exceeds_a_limit_raises(cells, line):
    with assert_raises(plr.LimitError, "v", f"line {line}", 400):
        read_column(cells)


def test_a_symbol_or_a_name_is_not_a_missing_value():
    assert list(read_column(["Fe", "Na", "Nan", "nan"])) == ["Fe", "Na", "Nan", None]
    assert plr.fit(["Fe", "Na", "Fe", "Na"], [1, 6, 3, 8]).coefficients == {"x[Na]": 5}


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1),
    st.sampled_from(["{!r}", "{:.18e}", "{:G}"]),
)
def test_floats_are_read_as_the_decimals_that_were_written(values, style):
    cells = [style.format(value) for value in values if abs(value) < 1e308] or ["1"]
    assert read_column(cells, keep="2-", decimal=".").to_fractions() == list(map(Fraction, cells))


def test_strings_are_parsed_alike_in_any_container():
    x, y = list(map(float, range(32_768))), ["1.200"] * 16_384 + ["1.200,5"] * 16_384
    assert (
        plr.fit(x, tuple(y)).slope
        == plr.fit(iter(x), iter(y)).slope
        == pytest.approx(2.29e-5, rel=0.01)
    )
    assert plr.fit(x, y).slope == plr.fit(x, tuple(y)).slope


def test_threads_can_read_the_columns_of_one_table():
    table = parse_csv("a;b;c\n" + "1.200;2.400;5\n" * 30_000 + "1,5;2,5;6\n")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda name: table[name][0], "aaaabbbb")) == [1200] * 4 + [2400] * 4


def test_a_table_cannot_be_changed_and_shows_only_what_is_documented():
    table = parse_csv("Title\n" + SHOPS_CSV.replace("c,3", "\nc,3"))
    for values in table.columns, table.notes, table.lines, table["shop"], table["x"]:
        with suppress(TypeError):
            values[0] = values[-1] * 2
    with pytest.raises(AttributeError):
        table.columns = []
    assert (table.columns[0], table.lines[0], table["shop"][0], table["x"][0]) == (
        "shop",
        3,
        "a",
        1,
    )
    public = {name for name in dir(table) if not name.startswith("_")}
    assert public == {
        "columns",
        "lines",
        "notes",
        "take",
        "drop_missing",
        "labels",
        "add_column",
        "keys",
    }


def test_true_and_false_in_any_letter_case_are_booleans():
    column = read_column(["TRUE", "false", "NA", " True"])
    assert (repr(column), column[1] is False) == ("v: [True, False, nan, True]", True)
    assert column.take([0, 1, 3]).compute_mean() == Fraction(2, 3)
    assert repr(parse_strings(["False", "TRUE"], "f")) == "f: [False, True]"
    assert list(read_column(["TRUE", "FALSE", "maybe"])) == ["TRUE", "FALSE", "maybe"]
    assert parse_csv("true,false\n" + ROWS).columns == ["true", "false"]


def test_missing_values_among_labels():
    assert list(read_column(["Basic", "None", "NA", "", "caf\u0065\u0301 "])) == [
        "Basic",
        "None",
        None,
        None,
        "café",
    ]
    assert list(read_column(["EU", "NA", "APAC", ""])) == ["EU", "NA", "APAC", None]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("", ["table"]),
        ("\n \n", ["table"]),
        ("x,y\n1,1,200\n2,2,400\n", ["line 2", "3 cells"]),
        ("x,y,\n1,900,\n2,1,200,\n3,950,\n", ["line 3", "cells", 'skip="3"']),
        ('x,y,note\n1,2,ok\n2,4,"5 inch\n3,5,ok\n', ["quote", "line 3"]),
        ('x,y,note\n1,2,ok\n2,4,"\n3,5,"\n4,4,ok\n', ["quote", "line 3"]),
        ('x,y\n1,2\n2,"' + "3\n" * 70_000, ["quote", "line 3"]),
        ("x,y\n1,2\n2,\x004\n", ["line 3", "NUL"]),
        ("x\0,\0y\0\n\0", ['encoding="utf-16"']),
        ('n,x,y\na,1,2\n",2,4\n",3,5\nd,4,4\n', ["quote", "line 3"]),
        ("x,y\npending,pending\n" + ROWS, ["line 2", "header", 'skip="2"']),
        ("x,y\nabout 3,NA\n" + ROWS, ["line 2", "header", 'skip="2"']),
        ("g,x\na,many\na,1\nb,2\n", ["line 2", "header", 'skip="2"']),
        (FIVE_CSV.replace("3,5", "3;5"), ["line 4", "delimiter", 'skip="4"']),
        ("x y z\n1 2 3\n2   5\n3 5 7\n", ["line 3", "cells", 'skip="3"']),
        ("x y\n1 2\n2 400  5\n3 5\n", ["line 3", "cells", 'skip="3"']),
        ('x,note\n1,"a\r\nb"\n2,c\noops,d\n', ["line 5", "'oops'"]),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_malformed_file_raises(text, terms):
    with assert_raises(plr.DataError, *terms):
        parse_csv(text)["x"]


@pytest.mark.parametrize("delimiter", ", ")
@pytest.mark.parametrize("line", [1, 301])
def test_a_line_of_too_many_cells_raises(delimiter, line):
    text = f"1{delimiter}2\n" * (line - 1) + delimiter.join("1" * 1_000_000)
    with assert_raises(plr.LimitError, f"line {line}", 1_000_000, 20_000):
        parse_csv(text)


def test_the_widest_spreadsheet_and_a_long_cell_are_within_the_limit():
    assert (
        len(parse_csv(",".join(f"c{i}" for i in range(16_384)) + "\n" + "1," * 16_383 + "1")) == 1
    )
    assert list(parse_csv('x,note\n1,"' + "a, " * 30_000 + '"\n2,' + "b " * 30_000)["x"]) == [1, 2]


def test_only_the_columns_in_use_matter():
    table = parse_csv('x,mixed,y\n1,1.5,2\n2,"2,5",4\n3,,5\n4,oops,\n')
    assert plr.fit(*(table.drop_missing("x", "y")[name] for name in "xy")).n == 3
    assert list(table.drop_missing().lines) == [2, 3]
    assert "X" in table and "z" not in table
    with assert_raises(plr.DataError, "y", "line 5", "missing", "Table.drop_missing"):
        plr.fit(table["x"], table["y"])
    with assert_raises(plr.DataError, "'mixde'", "'mixed'?"):
        table["mixde"]
    with assert_raises(plr.DataError, 0, "column", "mixed"):
        table[0]


def test_opening_files(tmp_path):
    path = tmp_path / "saved.csv"
    path.write_text("x,t °C\n" + ROWS, encoding="utf-16")
    assert list(plr.read_csv(path, encoding="utf-16")["T °c"]) == Y
    with path.open("rb") as file:
        assert list(plr.read_csv(file, encoding="utf-16")["x"]) == X and not file.closed
    for source, options, terms in [
        (path, {}, ['encoding="utf-16"']),
        (path, {"encoding": "nonsense"}, ['encoding="nonsense"']),
        (tmp_path / "absent.csv", {}, ["absent.csv"]),
        (["x,y"], {}, ["path", "list"]),
        (io.StringIO(FIVE_CSV), {"delimiter": "ab"}, ['delimiter="ab"', "character"]),
        (io.StringIO(FIVE_CSV), {"date_format": "%Y %Q"}, ['date_format="%Y %Q"', "strptime"]),
        (io.StringIO(FIVE_CSV), {"date_format": "%Y %Y"}, ['date_format="%Y %Y"', "strptime"]),
        (io.StringIO(FIVE_CSV), {"date_format": "%d/%m"}, ['date_format="%d/%m"', "no year"]),
        (io.StringIO(FIVE_CSV), {"date_format": "%b %e"}, ['date_format="%b %e"', "no year"]),
        *((io.StringIO(FIVE_CSV), {"skip": lines}, ["skip", lines]) for lines in [0, "5-3", "x"]),
        (io.StringIO(FIVE_CSV), {"header": True}, ["header=True", 1]),
        (io.StringIO(FIVE_CSV), {"header": 9}, ["table"]),
        (io.StringIO(FIVE_CSV), {"header": 1, "skip": 1}, ["line 1", "header=2"]),
        (io.BytesIO(b"PK\3\4\0\xff"), {}, ["workbook", "CSV"]),
        (io.BytesIO(b"\xd0\xcf\x11\xe0\0"), {"encoding": "latin-1"}, ["workbook"]),
        (io.StringIO(FIVE_CSV), {"decimal": ";"}, ['decimal=";"', 'decimal=","']),
    ]:
        with assert_raises(plr.DataError, *terms):
            plr.read_csv(source, **options)


@pytest.mark.parametrize(
    ("early", "late", "value"),
    [
        ("1,200", "2,5", 1.2),
        ("1,200", "2.5", 1200),
        ("1.200", "2,5", 1200),
        ("02/01/1970", "13/01/1970", 1),
    ],
)
def test_evidence_in_the_last_row_decides_the_first_chunk_too(early, late, value):
    text = "v;y\n" + f"{early};1\n" * 20_000 + f"{late};2\n"
    chunks = list(plr.read_csv_chunks(io.StringIO(text)))
    assert parse_csv(text)["v"][0] == chunks[0]["v"][0] == value
    assert sum(map(len, chunks)) == 20_001


@pytest.mark.parametrize("size", range(1, 14))
def test_nothing_is_lost_or_added_where_batches_meet(size, monkeypatch):
    monkeypatch.setattr("purelinreg.reader.body.BATCH_CHARACTER_COUNT", size)
    monkeypatch.setattr("purelinreg.reader.pipeline.SAMPLE_LINE_COUNT", 4)
    rows = [
        f'"a\r\nb",{i},{i % 7}.{"5" * (i // 9)}' if i % 8 == 7 else f"c,{i},1" for i in range(30)
    ]
    y = [Decimal(row.rpartition(",")[2]) for row in rows]
    text = "\r\n".join(["g,x,y", *rows, f"Total,435,{sum(y)}", ""])
    chunks = list(plr.read_csv_chunks(io.StringIO(text, newline="")))
    assert (
        list(parse_csv(text)["x"]) == [x for chunk in chunks for x in chunk["x"]] == list(range(30))
    )
    assert (parse_csv(text)["y"].to_fractions(), parse_csv(text).lines[-1]) == (y, 34)


def test_a_subtotal_is_recognized_when_its_rows_began_in_an_earlier_batch():
    rows = "shop,1,2\n" * 3000
    assert len(parse_csv(f"name,x,y\n{rows}East total,3000,6000\nTotal Tools,1,2\n{rows}")) == 6001


def test_chunks_give_the_model_of_the_whole_even_from_a_pipe():
    text = "x,g,y\n" + "".join(f"{i / 4},{'abc'[i // 20]},{i % 7 or ''}\n" for i in range(60))
    reading, writing = os.pipe()
    with open(writing, "w") as pipe:
        pipe.write(text)
    with open(reading) as pipe:
        chunks = [chunk.drop_missing() for chunk in plr.read_csv_chunks(pipe, rows=7)]
    table = parse_csv(text).drop_missing()
    total = sum(plr.Sums.of(chunk[["x", "g"]], chunk["y"]) for chunk in chunks)
    assert get_estimates(plr.solve(total)) == get_estimates(plr.fit(table[["x", "g"]], table["y"]))
    with assert_raises(plr.DataError, "rows", 0, 1):
        next(plr.read_csv_chunks(io.StringIO(text), rows=0))


def test_the_memory_for_chunks_does_not_grow_with_the_file(tmp_path):
    def measure_peak(rows):
        path = tmp_path / "long.csv"
        path.write_text("x,y\n" + "1.5,2.25\n2.5,3.75\n" * (rows // 2))
        tracemalloc.start()
        total = sum(plr.Sums.of(chunk["x"], chunk["y"]) for chunk in plr.read_csv_chunks(path))
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert total.n == rows
        return used

    assert measure_peak(100_000) < 1.2 * measure_peak(20_000)


@given(
    table=st.lists(
        st.lists(st.decimals(-(10**9), 10**9, places=6), min_size=3, max_size=3), max_size=8
    ),
    delimiter=st.sampled_from(",;\t|"),
    separators=st.sampled_from(
        [(".", ""), (".", ","), (",", ""), (",", "."), (",", "\xa0"), (".", "'")]
    ),
    template=st.sampled_from(["{}", " {} ", "${}", "{} €", "{}%"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    top=st.sampled_from(["", "\ufeff", "A title\n\n", "# a comment, or two\n"]),
)
def test_any_table_in_any_dialect_reads_back_exactly(
    table, delimiter, separators, template, quoting, line_end, top
):
    table = [*table, [Decimal("0.5")] * 3]  # shows which separator is the decimal one
    spelling = str.maketrans({".": separators[0], ",": separators[1]})
    cells = [
        [template.format(f"{v.normalize():,f}".translate(spelling)) for v in row] for row in table
    ]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    writer.writerows([list("abc"), *cells])
    actual = parse_csv(top + file.getvalue(), keep="1-")  # a row may happen to be the others' sum
    assert [actual[name].to_fractions() for name in "abc"] == [
        list(column) for column in zip(*table, strict=True)
    ]


PIECES = [
    *',,,;\t|"\n\n\n\r #.-/%$e',
    "1",
    "23",
    "456",
    "2024",
    "x",
    "Total",
    "NA",
    "sep=",
    "Mar",
    "(m)",
]


@settings(max_examples=1500)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_a_table_or_a_regression_error(text):
    try:
        table = parse_csv(text)
        lengths = {len(table[name]) for name in table}
    except plr.RegressionError as error:
        assert str(error).endswith(".")
    else:
        assert lengths <= {len(table)}


def test_public_data_is_not_ambiguous(data):
    for path in [*data.glob("*.csv"), *data.glob("nist/*.dat")]:
        table = plr.read_csv(path)
        lines = path.read_text().strip().splitlines()[60 if path.suffix == ".dat" else 1 :]
        assert {len(table[name]) for name in table} == {len(lines)}
    for options in {"header": 60}, {"skip": "1-59"}, {"skip": range(1, 61), "header": False}:
        table = plr.read_csv(data / "nist" / "Longley.dat", **options)
        assert (len(table), len(table.columns), table.notes[1:]) == (16, 7, [])


def test_csv_spectrum(data):
    paths = sorted((data / "csv-spectrum" / "csvs").glob("*.csv"))
    assert len(paths) == 12
    for path in paths:
        expected = json.loads((path.parent.parent / "json" / f"{path.stem}.json").read_bytes())
        if path.stem == "location_coordinates":  # its JSON has another shape and phone number
            expected = [{**expected, "Contact Phone Number": "2095257564"}]
        raw_table = read_table(path, ReadOptions())
        assert [
            dict(zip(raw_table.names, row, strict=True)) for _, row in raw_table.iterate_rows()
        ] == expected


@pytest.mark.parametrize(
    ("cell", "date_format", "hours"),
    [("06 PM", "%I %p", 18), ("06 AM", "%I %p", 6), ("18 PM", "%H %p", 18)],
)
def test_pm_adds_twelve_hours_only_to_a_twelve_hour_clock(cell, date_format, hours):
    column = read_column([f"1970|01|01 {cell}"], date_format=f"%Y|%m|%d {date_format}")
    assert list(column) == [hours / 24]


def test_only_one_dash_with_a_unit_is_zero():
    assert list(read_column(["$5", "$6", "$ -"])) == [5, 6, 0]
    for cell in "$", "$ --":
        with assert_raises(plr.DataError, "line 4"):
            read_column(["$5", "$6", cell])


def test_the_century_is_ambiguous_from_the_year_50():
    assert list(read_column(["1/13/49"])) == [(date(2049, 1, 13) - date(1970, 1, 1)).days]
    with assert_raises(plr.DataError, "century"):
        read_column(["1/13/50"])


@pytest.mark.parametrize(("ids", "features"), [("12345", ["x"]), ("12245", ["id", "x"])])
def test_an_identifier_is_a_row_number_only_if_it_strictly_increases(cli, ids, features):
    rows = zip(ids, [3, 1, 5, 2, 4], Y, strict=True)
    text = "id,x,y\n" + "".join(f"{i},{x},{y}\n" for i, x, y in rows)
    assert list(cli.get_json("fit", text)["coefficients"]) == features


def test_a_note_locates_the_header_only_if_it_was_detected_below_the_first_line():
    assert parse_csv(FIVE_CSV).notes == parse_csv("Title\n" + FIVE_CSV, header=2).notes == []
    assert parse_csv(ROWS, header=False).notes == []
    assert contains_terms(*parse_csv(ROWS).notes, "no header", "line 1")


@pytest.mark.parametrize("columns", [None, ["y"]])
def test_a_missing_value_code_in_the_first_row_is_not_a_name(columns):
    table = parse_csv("shop,y\na,nd\nc,5\nd,8\ne,4\n", missing=["nd"], columns=columns)
    assert (list(table.lines), list(table.drop_missing()["y"])) == ([2, 3, 4, 5], [5, 8, 4])


def test_without_a_header_an_incomplete_first_row_is_data():
    assert list(parse_csv(",4\n1,2\n3,5\n7,1\n")["column2"]) == [4, 2, 5, 1]


def test_without_a_header_a_first_table_is_not_dropped_for_a_larger_one():
    text = "1,2\n3,4\n5,7\n\n" + "".join(f"{i},{i * i},3,{i % 3},5\n" for i in range(11, 19))
    with pytest.raises(plr.DataError, match="line"):
        parse_csv(text, header=False)
    assert list(parse_csv(text, header=False, skip="5-")["column2"]) == [2, 4, 7]


def test_an_empty_name_selects_no_column(cli):
    assert "empty" in cli.get_error("fit", ",x,y\n0,1,2\n1,2,4\n2,3,5\n", "--y", "")
