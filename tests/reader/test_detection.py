"""Each condition that detects a header, a row that is not data or a summary, from both sides.

A case maps to the column names and data lines that are read, or to the first suggested option.
The synthetic files in detection.json combine such features. Each one fails if some condition of the
reader is always true or always false.
"""

import ast
import re

import pytest
from support import FIVE_CSV, SHOPS_CSV, load_cases, parse_csv

import purelinreg as plr


def describe_result(text):
    try:
        table = parse_csv(text)
    except plr.DataError as error:
        return re.search(r"Pass (\S+)", str(error))[1]
    return f"{' '.join(table.columns)}: {' '.join(map(str, table.lines))}"


HEADER_CASES = {
    "names above blank lines are a title": (
        "Site,North,Field\n\n\n\nx,,y\n1,5,2\n2,6,4\n3,1,5\n",
        "x y: 6 7 8",
    ),
    "adjacent candidates compete": (
        "Site,North,Field\nx,,y\n1,5,2\n2,6,4\n",
        "Site North Field: 3 4",
    ),
    "the header is the wide row": ("a,b,c\nx,,,y\n1,5,3,2\n2,6,1,4\n3,1,8,5\n", "x y: 3 4 5"),
    "a mistyped first row": ("1,2O\n2,4\n3,5\n4,4\n", "header=1"),
    "years in steps of ten": (
        "land,2000,2010,2020\nA,1,2,4\nB,3,5,9\n",
        "land 2000 2010 2020: 2 3",
    ),
    "years in uneven steps": ("land,2000,2010,2017\nA,1,2,4\nB,3,5,9\n", "header=1"),
    "outlying numbers": ("dose,100,200,400\nA,1,2,4\nB,3,5,9\nC,2,7,8\n", "header=1"),
    "numbers like those below": (
        "D,1,4,6\nA,1,2,4\nB,3,5,9\nC,2,7,8\n",
        "column1 column2 column3 column4: 1 2 3 4",
    ),
}
ROW_CASES = {
    "a comment starts a second table": (FIVE_CSV + "\n# u,v\n9,9\n8,1\n", 'skip="8-"'),
    "a comment without a blank line": (FIVE_CSV + "# u,v\n9,9\n8,1\n", "x y: 2 3 4 5 6 8 9"),
    "a second header without a blank line": (FIVE_CSV + "u,v\n9,9\n8,1\n", 'skip="7-"'),
    "a detached remark": (SHOPS_CSV + "\nPreliminary,,\n", "shop x y: 2 3 4 5 6"),
    "a long remark": (SHOPS_CSV + "These figures are not yet final,,\n", "shop x y: 2 3 4 5 6"),
    "a label without values": (SHOPS_CSV + "Preliminary,,\n", "shop x y: 2 3 4 5 6 7"),
    "a repeated numeric header": (
        "2019,2020,2021\n1,2,3\n4,5,7\n2019,2020,2021\n6,1,9\n",
        'skip="4"',
    ),
}
SUMMARY_CASES = {
    "columns of 0 and 1": ("a,b\n0,0\n1,1\n0,0\n0,0\n0,0\n1,1\n", "a b: 2 3 4 5 6 7"),
    "one column with runs that add up": ("x\n10\n20\n30\n15\n25\n40\n7\n", "x: 2 3 4 5 6 7 8"),
    "a minority of columns add up": (
        "a,b,c,d,e\n1,2,7,3,4\n2,4,9,8,1\n3,1,2,6,9\n6,7,1,9,11\n",
        "a b c d e: 2 3 4 5",
    ),
    "a majority of columns add up": (
        "a,b,c,d,e\n1,2,7,3,4\n2,4,9,8,1\n3,1,2,6,9\n6,7,18,9,11\n",
        'skip="5"',
    ),
    "a rounded subtotal": (
        "shop,x,y\na,100.1,200.2\nb,200.2,400.1\nEast total,300.4,600.4\nc,3,5\nd,4,4\n",
        'skip="4"',
    ),
    "a subtotal in one column": (
        "shop,x,y\na,1,2\nb,2,4\nTotal Tools,3,3\nc,7,5\nd,4,4\n",
        'skip="4"',
    ),
    "a subtotal in two columns": (
        "shop,x,y\na,1,2\nb,2,4\nTotal Tools,3,6\nc,7,5\nd,4,4\n",
        "shop x y: 2 3 5 6",
    ),
    "integer means": ("rating,x,y\nPoor,1,2\nGood,5,8\nFair,3,5\nAverage,3,5\n", 'skip="5"'),
    "fractional means": (
        "rating,x,y\nPoor,1,2\nGood,5,8\nFair,4.5,5\nAverage,3.5,5\n",
        "rating x y: 2 3 4",
    ),
}
CASES = HEADER_CASES | ROW_CASES | SUMMARY_CASES


@pytest.mark.parametrize("name", CASES)
def test_each_condition_decides_the_result(name):
    text, expected = CASES[name]
    assert describe_result(text) == expected


@pytest.mark.parametrize("case", load_cases("detection.json"), ids=lambda case: case["name"])
def test_a_file_gives_its_data_lines_directly_or_by_a_suggested_option(case):
    options = case.get("options", {})
    if "suggestions" in case:
        with pytest.raises(plr.DataError) as exception_info:
            parse_csv(case["csv"], **options)
        pattern = r'\b(?:skip|keep|header)=(?:"[^"]*"|\w+)'
        assert re.findall(pattern, str(exception_info.value)) == case["suggestions"]
        name, literal = case["suggestions"][case["resolution"]].split("=")
        options = options | {name: ast.literal_eval(literal)}
    table = parse_csv(case["csv"], **options)
    assert list(table.lines) == case["lines"]
    assert "columns" not in case or table.columns == case["columns"]
