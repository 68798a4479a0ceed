"""Edge cases of the detection of a header, a row that is not data, and a summary.

A case is the text, the expected result and, optionally, the options of read_csv. The result is the
column names and the data lines, or the first suggested option. The cases detect a condition of the
reader that is always true or always false, where those of test_detection.py do not.
"""

import io
import re
from pathlib import Path

import openpyxl
import pytest
from support import FIVE_CSV, SHOPS_CSV, parse_csv

import purelinreg as plr

XY = {"columns": ["x", "y"]}
WIDE_TABLE = "p,q,r,s,t\n1,5,3,8,2\n2,6,1,4,9\n3,1,8,5,7\n4,9,2,6,3\n"


def find_suggestions(error):
    return re.findall(r'\b(?:skip|keep|header)=(?:"[^"]*"|\w+)', str(error))


def describe_result(text, options):
    try:
        table = parse_csv(text, **options)
    except plr.DataError as error:
        return [*find_suggestions(error), str(error)][0]
    return f"{'|'.join(table.columns)}: {' '.join(map(str, table.lines))}"


def build_workbook(rows, hidden_rows=(), hidden_columns=()):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    for line in hidden_rows:
        workbook.active.row_dimensions[line].hidden = True
    for letter in hidden_columns:
        workbook.active.column_dimensions[letter].hidden = True
    workbook.save(file)
    return file


DELIMITER_CASES = {
    "a trailing comment on every row": (
        "x y\n1 2 # first\n2 4 # second\n4 5 # third\n",
        "x|y: 2 3 4",
    ),
    "two spaces separate adjacent phrases": (
        "city region x\nRome South 1\nOslo North 7\nNew York  North East  2\nBern West 4\n",
        "city|region|x: 2 3 4 5",
    ),
    "two spaces follow a date with spaces": (
        "day x\n2024-03-01 1\n2024-03-02 7\n14 Mar 2024  3\n",
        "day|x: 2 3 4",
    ),
    "the delimiter space allows aligned phrases": (
        "city  region  x\nNew York  North East  1\n"
        "Rio de Janeiro  South East  7\nLe Mans  West  3\n",
        "city|region|x: 2 3 4",
        {"delimiter": "space"},
    ),
    "more lines of prose than of data": (
        "x y\n1 2\n2 5\nMeasured by hand\nand checked twice\nin the laboratory\n",
        "x|y: 2 3",
    ),
    "aligned dates stay in one cell": (
        "14 Mar 2024  1\n15 Mar 2024  7\n16 Mar 2024  3\n",
        "column1|column2: 1 2 3",
    ),
    "a numeric name beside a name with a comma": (
        "shop;2020;area, ha\na;3;1,5\nb;4;2,5\nc;9;7,5\n",
        "shop|2020|area, ha: 2 3 4",
    ),
    "a comma and a space below a two-word title": (
        "Test run\n1, 2\n2, 4\n4, 5\n",
        "column1|column2: 2 3 4",
    ),
    "decimal commas between spaces": ("1,5 2,5\n2,5 4,1\n3,7 5,2\n", "column1|column2: 1 2 3"),
    "a total with decimal commas between tabs": (
        "shop\tx\na\t1,250\nb\t2,5\nc\t3,125\nTotal\t6,875\n",
        "shop|x: 2 3 4",
    ),
    "a total with thousands separators": (
        'shop,x\na,"1,200"\nb,800\nc,950\nTotal,"2,950"\n',
        "shop|x: 2 3 4",
    ),
    "a two-word name without rows": ("unit price\n", "unit price: "),
}
HEADER_CASES = {
    "a word in a first row of numbers": ("1,2,high\n2,4,7\n3,5,1\n4,4,8\n", "header=1"),
    "comments above a table of text": (
        "# Ann, Bo, Cy\n# red, tan, blue\n# north, south, east\nname,city\nAnn,Rome\n",
        "name|city: 5",
    ),
    "an empty comment above commented names": ("#\n# x y\n1 2\n2 4\n4 5\n", "x|y: 3 4 5"),
    "prose follows commented names with commas": (
        "# x,y\n# measured,by,hand\n1,2\n2,4\n4,5\n",
        "x|y: 3 4 5",
    ),
    "a commented row above data without a header": (
        "# 1,2\n3,4\n5,7\n4,9\n",
        "column1|column2: 2 3 4",
    ),
    "identical rows without a header": ("1,2\n1,2\n", "column1|column2: 1 2"),
    "postal codes are not years": ("01850\n90210\n94105\n98101\n", "column1: 1 2 3 4"),
    "an outlying first row with a trailing delimiter": (
        "shop,x,y\na,100,200,\nb,1,2,\nc,2,4,\nd,4,3,\n",
        "shop|x|y: 2 3 4 5",
    ),
    "years below an explicit header": ("x,y\n2019,2020,\n1,2,\n3,5,\n", 'skip="2"', {"header": 1}),
    "names like units, after a title and a blank line": (
        "Site,North\n\ncount,days\n1,2\n2,4\n4,5\n",
        "count|days: 4 5 6",
    ),
    "an unnamed index with a missing value": (
        "Site,North,Field\n,x,y\n0,1,2\n1,2,4\n,4,5\n",
        "x|y: 3 4 5",
    ),
    "several rows of limits below the names": (
        "t,x\nlow,0\nhigh,9\nstep,1\n1,5\n2,7\n3,4\n4,8\n",
        'skip="2-4"',
    ),
    "an explicit header without rows": ("x,y\n", "x|y: ", {"header": 1}),
    "metadata with two numbers on each line": (
        "Station,North,Field\n\nlatitude,51,30\nlongitude,0,7\n\n" + WIDE_TABLE,
        "p|q|r|s|t: 7 8 9 10",
    ),
    "commented names without rows": ("# x,y\n", "x|y: "),
    "explicit numeric names above text": (
        "pupil,2019,2020\nAnn,high,low\nBo,low,fair\n",
        "pupil|2019|2020: 2 3",
        {"header": 1},
    ),
    "every row lacks half of its values": ("p,q,r,s\n1,2,,\n,,3,4\n5,,6,\n", "p|q|r|s: 2 3 4"),
}
ROW_CASES = {
    "a comment with a number and a word": (
        SHOPS_CSV + "# was,2,wrong\nf,9,3\n",
        "shop|x|y: 2 3 4 5 6 8",
    ),
    "a comment with a number below a remark": (
        FIVE_CSV + "\nPreliminary,\n# checked,2024\n",
        "x|y: 2 3 4 5 6",
    ),
    "a mistyped row after a blank line": (FIVE_CSV + "\n6,high\n", "x|y: 2 3 4 5 6 8"),
    "a lone missing value after a blank line": (FIVE_CSV + "\nNA,\n9,3\n", "x|y: 2 3 4 5 6 8 9"),
    "a small table above a wider one": ("x,y\n1,2\n3,4\n\n" + WIDE_TABLE, 'skip="5-"'),
    "a small padded table above a wider one": (
        "x,y,,,\n1,2,,,\n3,4,,,\n,,,,\n" + WIDE_TABLE,
        'skip="5-"',
    ),
    "a wide row whose columns have names": (
        "x,y,u,v\n1,2\n2,4\n4,5\n\n4,4,7,9\n5,7\n",
        "x|y|u|v: 2 3 4 6 7",
    ),
}
NAMED_COLUMN_CASES = {
    "column numbers with an explicit header": (
        "dose,100,200,400\nA,1,2,4\nB,3,5,9\nC,2,7,8\n",
        "100|200: 2 3 4",
        {"columns": ["2", "3"], "header": 1},
    ),
    "names below a longer, narrower table": (
        "a,b\n1,2\n3,4\n5,6\n7,8\n9,1\n\nx,y,z\n1,2,3\n4,6,5\n",
        "x|y: 9 10",
        XY,
    ),
    "a second row of names without a label": (
        "shop,x,y\n,before,after\na,1,2\nb,2,4\nc,4,5\n",
        "x|y: 3 4 5",
        XY,
    ),
    "one row of negative numbers in parentheses": ("x,y\n(1),(2)\n", "x|y: 2", XY),
    "a title after a row with only an unused value": (
        "x,y,z\n1,2,9\n2,4,8\n,,7\nRun 2,,\n5,6,\n",
        'skip="5-"',
        XY,
    ),
    "a long label with only an unused value": (
        "shop,x,y,z\na,1,2,9\nb,2,4,8\nc (closed for all of May),,,7\nd,,,\ne,5,6,1\n",
        "x|y: 2 3 4 5 6",
        XY,
    ),
    "an unused missing value is not a title": (
        "x,y,z\n1,2,3\n2,4,5\n\n,,NA\n4,5,1\n",
        "x|y: 2 3 6",
        XY,
    ),
    "a missing value without a header": (
        "1,2\n,4\n3,5\n7,1\n",
        "column1: 1 2 3 4",
        {"columns": ["1"]},
    ),
    "years in the first row, declared as data": (
        "2019,2020\n1,2\n3,5\n",
        "column1|column2: 1 2 3",
        {"columns": ["1", "2"], "header": False},
    ),
    "a side table starts with a short row": (
        "item,cost,,x,y\nprobe,10\ncable,20,,1,2\n,,,2,4\n,,,4,5\n",
        "x|y: 3 4 5",
        XY,
    ),
    "a side table starts above a row of years": (
        "item,cost,,x,y\nprobe,10,,,\ncable,20,,1990,1991\n,,,1,2\n,,,2,4\n,,,4,5\n",
        'skip="3"',
        XY,
    ),
    "a side table without rows": ("item,cost,,x,y\n", "x|y: ", XY),
    "detached labels after a margin, above a footnote": (
        ",shop,staff,,x,y\n,a,3,,1,2\n,b,5,,2,4\n,c,4,,4,5\n,Total,12,,7,11\n"
        ",Source: a survey,,,,\n",
        "x|y: 2 3 4",
        XY,
    ),
    "detached labels before a text column": (
        "shop,,kind,x,y\na,,p,1,2\nb,,q,2,4\nc,,p,4,5\nTotal,,,7,11\n",
        "x|y: 2 3 4",
        XY,
    ),
    "two columns of detached labels": (
        "region,shop,,x,y\nEast,a,,1,2\n,b,,2,4\nWest,c,,4,5\nTotal,,,7,11\n",
        "x|y: 2 3 4",
        XY,
    ),
    "detached labels without a header": (
        "a,,1,2\nb,,2,4\nc,,4,5\nTotal,,7,11\n",
        "column3|column4: 1 2 3",
        {"columns": ["3", "4"]},
    ),
    "two titles list the names above fuller columns": (
        "y,x\nx,y\nid,x,y\n1,1,2\n2,7,\n3,4,5\n",
        "x|y: 4 5 6",
        XY,
    ),
    "years below the names, and in the metadata above them": (
        "Year,2024,2025\nshop,x,y\n,1990,1991\na,1,2\nb,2,4\nc,4,5\n",
        'skip="3"',
        XY,
    ),
    "an unnamed column selected by its number": (
        ",x\n7,1\n9,5\n",
        "column1: 2 3",
        {"columns": ["1"]},
    ),
    "an empty column beside a side table": (
        "item,cost,,y\nprobe,10,,\ncable,20,,\npin,5,,\nbox,4,,\n",
        "y: ",
        {"columns": ["y"]},
    ),
}
LABELED_SUMMARY_CASES = {
    "a total in a numeric column after a margin": (
        ",year,x,y\n,2021,1,2\n,2022,2,4\n,2023,4,5\n,Total,7,11\n",
        "year|x|y: 2 3 4",
    ),
    "a summary word outside the label": (
        "shop,x,kind,y\na,1,Item,2\nb,2,Subtotal,4\nc,4,Item,5\n",
        "shop|x|kind|y: 2 3 4",
    ),
    "a total of a column with mostly missing codes": (
        "shop,x,y\na,3,5\nb,2,nd\nc,4,nd\nd,9,nd\ne,3,nd\nf,1,nd\ng,6,8\nh,2,4\nTotal,30,17\n",
        "y: 2 3 4 5 6 7 8 9",
        {"columns": ["y"], "missing": ["nd"]},
    ),
    "a total labeled All": (SHOPS_CSV + "All shops,15,22\n", "shop|x|y: 2 3 4 5 6"),
    "a wrong total on top and a correct one below": (
        "shop,x,y\nTotal,99,98\na,1,2\nb,2,4\nc,4,5\nSum,7,11\n",
        'skip="2"',
    ),
    "a grand total directly above a subtotal": (
        "shop,x\nTotal,100\nEast total,60\na,10\nb,27\nc,23\nWest total,40\nd,12\ne,9\nf,19\n",
        'skip="2-3,7"',
    ),
    "a subtotal in half of the columns": (
        "shop,p,q,r,s\na,1,2,3,4\nb,2,4,5,1\nEast total,3,6,20,30\nc,7,5,1,2\n",
        "shop|p|q|r|s: 2 3 5",
    ),
    "a subtotal of mixed signs beside rates": (
        "shop,p,q,r,s,t\na,5,7,1,1,1\nb,-2,-3,3,5,7\nEast total,3,4,2,3,4\nc,9,1,6,2,5\n",
        "shop|p|q|r|s|t: 2 3 5",
    ),
    "a firm called Total repeats a row of zeros": (
        "firm,x,y\nBP,0,0\nTotal,0,0\nEni,4,5\nShell,2,9\n",
        "firm|x|y: 2 3 4 5",
    ),
    "a firm called Total repeats a row after its year": (
        "year,firm,x,y\n2019,BP,5,7\n2019,Total,5,7\n2020,Eni,4,1\n2020,Shell,2,9\n",
        "year|firm|x|y: 2 3 4 5",
    ),
    "a mean with a value in an empty column": (
        "shop,x,y\na,1,\nb,2,\nc,6,\nMean,3,5\nd,9,4\n",
        'skip="5"',
    ),
    "a mean with a longer label": (
        "pupil,x,y\na,1,2\nb,2,4\nc,4,5\nd,7,6\nClass mean,3.5,4.25\n",
        "pupil|x|y: 2 3 4 5",
    ),
    "a rounded mean of one column": ("shop,x\na,10\nb,20\nc,41\nMean,24\nd,35\ne,12\n", 'skip="5"'),
    "a level Average differs in a constant column": (
        "rating,x,y\nPoor,1,0.05\nGood,5,0.05\nAverage,3,0.06\nFair,9,0.08\n",
        "rating|x|y: 2 3 4 5",
    ),
    "a missing label at the mean of one column": (
        "shop,x,y\na,1,5\nb,3,5\n,2,5\nc,9,5\n",
        "shop|x|y: 2 3 4 5",
    ),
}
LARGE_ROWS = "a,120,310\nb,250,170\nc,330,420\nd,410,260\n"  # the sums are 1110 and 1160
UNLABELED_SUMMARY_CASES = {
    "a rounded total above a row without values": (
        f"shop,x,y\n{LARGE_ROWS}World,1115,1165\nOther,,\n",
        'skip="6"',
    ),
    "a rounded total with missing values": (
        "shop,p,q,r,s\na,120,310,1,5\nb,250,170,4,2\nc,330,420,2,8\n"
        "d,410,260,7,3\nWorld,1115,1165,,\n",
        'skip="6"',
    ),
    "a rounded total below unlabeled subtotals": (
        f"shop,x,y\n{LARGE_ROWS},1110,1160\ne,210,130\nf,340,290\ng,150,470\n"
        ",700,890\nWorld,1818,2059\n",
        'skip="6,10-11"',
    ),
    "a small sum of one column in the last row": ("x\n3\n5\n4\n6\n2\n20\n", 'skip="7"'),
    "a ranking starts with a small sum by chance": ("x\n20\n6\n5\n4\n3\n2\n", "x: 2 3 4 5 6 7"),
    "a sum beside two constant columns": (
        "year,batch,x\n2024,7,3\n2024,7,5\n2024,7,4\n2024,7,6\n2024,7,2\n2024,7,20\n",
        'skip="7"',
    ),
    "data with a zero below a total": (
        f"shop,x,y\n{LARGE_ROWS},1110,1160\ne,0,130\nf,340,90\ng,150,470\n",
        'skip="6"',
    ),
    "data near a total below it": (
        f"shop,x,y\n{LARGE_ROWS},1110,1160\ne,740,773\nf,340,90\ng,150,470\n",
        'skip="6"',
    ),
    "means below a total with a zero": (
        "shop,x,net,y\na,120,5,310\nb,250,-3,170\nc,330,2,420\nd,410,-4,260\n"
        ",1110,0,1160\np,277.5,1,290\nq,340,2,90\nr,150,3,470\n",
        'skip="6-"',
    ),
    "a subtotal with mostly missing values": (
        "p,q,r,s,t\n121,317,1,5,2\n253,171,4,2,6\n332,428,2,8,3\n706,916,,,\n215,134,7,3,9\n",
        'skip="5-"',
    ),
    "a subtotal of one row": (
        f"shop,x,y\n{LARGE_ROWS}East,1110,1160\ne,217,133\nNorth,217,133\n"
        "f,341,292\ng,153,477\nh,266,118\nWest,760,887\n",
        'skip="6,8,12"',
    ),
    "disjoint columns below a subtotal": (
        f"shop,x,y\n{LARGE_ROWS}East,1110,1160\ne,217,\nf,341,\ng,,477\n",
        'skip="6"',
    ),
    "subtotals of nearly equal pairs": (
        "x,y\n1234,2345\n1236,2349\n2470,4694\n3117,1522\n3121,1526\n6238,3048\n"
        "811,4403\n813,4409\n1624,8812\n",
        'skip="4,7,10"',
    ),
    "a subtotal with zeros for empty columns": (
        "p,q,r,s,t\n17,23,1,5,2\n31,19,4,2,6\n48,42,5,7,8\n121,317,,,\n"
        "253,171,,,\n332,428,,,\n706,916,0,0,0\n",
        'skip="4,8"',
    ),
    "a last subtotal of one row": (
        "shop,x,y\na,21.4,32\nb,80.1,34\nc,58.4,23\nEast,159.9,89\nd,16.9,4\nWest,16.9,4\n",
        'skip="5,7"',
    ),
    "subtotals of one row, one with a missing value": (
        "shop,x,y\na,65,79\nb,74,94\nEast,139,173\nc,96,\nWest,96,0\nd,1,31\n"
        "North,1,31\nTotal,236,204\n",
        'skip="4,6,8-9"',
    ),
    "a first subtotal of one row with a missing value": (
        "shop,x,y\na,201,\nEast,201,0\nb,51,78\nc,237,383\nWest,288,461\n"
        "d,411,118\ne,173,156\nNorth,584,274\n",
        'skip="3,6,9"',
    ),
    "a subtotal of one value in one column": (
        "x,y\n422,844\n288,576\n710,1420\n498,\n95,190\n593,190\n",
        'skip="4,7"',
    ),
    "a subtotal above a kept total": (
        "shop,x,y\na,6,5\nb,4,8\nc,2,3\nEast,12,16\nTotal,12,16\n",
        'skip="5"',
        {"keep": "6"},
    ),
    "two disjoint rows below a subtotal": (
        f"shop,x,y\n{LARGE_ROWS}East,1110,1160\ne,217,\nf,,477\n",
        'skip="6"',
    ),
    "proportional columns add up by chance": (
        "count,cost,mass,volume\n1,3,20,7\n2,6,40,14\n5,15,100,35\n8,24,160,56\n12,36,240,84\n",
        "count|cost|mass|volume: 2 3 4 5 6",
    ),
    "zeros do not confirm a small sum": ("x,y\n0,1\n0,2\n0,3\n0,6\n0,2\n1,9\n", "x|y: 2 3 4 5 6 7"),
}
CASES = (
    DELIMITER_CASES
    | HEADER_CASES
    | ROW_CASES
    | NAMED_COLUMN_CASES
    | LABELED_SUMMARY_CASES
    | UNLABELED_SUMMARY_CASES
)


@pytest.mark.parametrize("name", CASES)
def test_an_edge_case_gives_its_data_lines_or_a_suggested_option(name):
    text, expected, *options = CASES[name]
    assert describe_result(text, dict(*options)) == expected


# The selection of one column


def test_a_name_takes_precedence_over_the_generated_name_of_an_unnamed_column():
    assert list(parse_csv(",column1\n7,1\n9,5\n", columns=["column1"])["column1"]) == [1, 5]


def test_a_trailing_delimiter_is_no_evidence_of_row_names():
    assert list(parse_csv("shop,x\na,1,\nb,7,\nc,3,\n")["x"]) == [1, 7, 3]


@pytest.mark.parametrize(
    ("header", "key"),
    [
        pytest.param(",x,y", "", id="an empty name"),
        pytest.param("2,2,y", "2", id="a repeated numeric name"),
        pytest.param("x,y,z", "9" * 5000, id="a number beyond the digit limit of int"),
    ],
)
def test_a_key_that_identifies_no_single_column_raises(header, key):
    with pytest.raises(plr.DataError):
        parse_csv(f"{header}\n7,1,3\n9,5,4\n", header=1, columns=[key])


# Notes and error messages


@pytest.mark.parametrize(
    ("text", "options"),
    [
        pytest.param("x,y\n1,\n,2\nNote: incomplete,\n", {}, id="no complete row"),
        pytest.param("x,y\n1,\n,2\nNote: incomplete,\n", XY, id="no complete row of named columns"),
        pytest.param("x,y,z\n1,2,3\n\n,,Preliminary\n", XY, id="a title in an unused column"),
    ],
)
def test_a_last_line_of_text_is_noted_as_a_remark(text, options):
    assert list(parse_csv(text, **options).notes) == ["Excluded line 4: a remark."]


def test_the_notes_distinguish_a_rule_from_text_in_other_columns():
    text = "x,y,z\n1,2,3\n,,checked\n2,4,5\n\n4,5,1\n---,---,---\n7,3,2\n"
    assert set(parse_csv(text, **XY).notes) == {
        "Excluded line 3: empty in the columns that are read.",
        "Excluded line 7: a horizontal rule.",
    }


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param("6,1,3\n", "line 7 has 3 cells for 2 columns. ", id="one row"),
        pytest.param(
            "6,1,3\n7,2,9\n", "columns, and line 8 may not be data either. ", id="two rows"
        ),
        pytest.param("\nu,v\n9,9\n", "may start on line 8. ", id="a second table"),
        pytest.param(
            "6,1,3\n7,2\n\nu,v\n9,9\n",
            "line 10, and line 7 may not be data. ",
            id="a row and a second table",
        ),
    ],
)
def test_an_error_lists_the_other_ambiguous_lines_if_there_are_any(rows, expected):
    with pytest.raises(plr.DataError, match=re.escape(expected)):
        parse_csv(FIVE_CSV + rows)


def test_the_suggestions_for_a_second_table_do_not_depend_on_its_length():
    with pytest.raises(plr.DataError) as exception_info:
        parse_csv(FIVE_CSV + "\nu,v\n" + "123456.789,987654.321\n" * 4000)  # several batches
    assert find_suggestions(exception_info.value) == ['skip="8-"', 'skip="1-7"', 'skip="8"']


# Rows to predict, and hidden cells


def test_a_comment_among_the_rows_to_predict_is_excluded(cli):
    Path("new.csv").write_text("x\n6\n# extrapolated\n7\n")
    result = cli.get_json("fit", FIVE_CSV, "--predict-file", "new.csv")
    assert [prediction["value"] for prediction in result["predictions"]] == [7.4, 8.4]


def test_a_hidden_row_with_an_empty_cell_is_ambiguous_if_no_column_is_named():
    workbook = build_workbook([["x", "y"], [1, 2], [2, None], [4, 5]], hidden_rows=[3])
    with pytest.raises(plr.DataError) as exception_info:
        plr.read_excel(workbook)
    assert find_suggestions(exception_info.value) == ['skip="3"', 'keep="3"']


def test_no_option_is_suggested_for_over_a_thousand_ranges_of_hidden_rows():
    rows = [["x"], *([index % 7 + 10] for index in range(2004))]
    with pytest.raises(plr.DataError, match="hidden") as exception_info:
        plr.read_excel(build_workbook(rows, hidden_rows=range(2, 2005, 2)))
    assert find_suggestions(exception_info.value) == []


def test_a_total_is_excluded_if_every_column_is_hidden():
    rows = [["shop", "x"], ["a", 1], ["b", 2], ["c", 4], ["Total", 7]]
    assert list(plr.read_excel(build_workbook(rows, hidden_columns="AB"))["x"]) == [1, 2, 4]
