"""A sheet of a workbook is read as the same cells would be from a CSV file."""

import copy
import io
import pickle
import re
import sys
import zipfile
from datetime import date, datetime
from fractions import Fraction
from pathlib import Path

import pytest
from support import FIVE_CSV, X, Y, assert_raises, contains_terms, parse_csv, run_python

import purelinreg as plr

openpyxl = pytest.importorskip("openpyxl")

POINTS = [["x", "y"], *zip(X, Y, strict=True)]


def build_workbook(edit=None, **sheets):
    """Return a workbook of `sheets`, after calling `edit` on the first of them."""
    workbook, file = openpyxl.Workbook(), io.BytesIO()  # its first sheet stays empty
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(workbook.worksheets[1])
    workbook.save(file)
    return file


def save_workbook(name, edit=None, **sheets):
    Path(name).write_bytes(build_workbook(edit, **sheets).getvalue())
    return Path(name)


def replace_in_sheet(file, old, new, part="xl/worksheets/sheet2.xml"):
    result = io.BytesIO()
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(result, "w") as target:
        assert old in source.read(part)
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, content.replace(old, new) if name == part else content)
    return result


@pytest.mark.parametrize("margin", [[], [None, None]])
def test_titles_totals_and_missing_values_are_read_as_in_a_csv_file(margin):
    shops = [[f'shop "{x}",\nBath', x, y] for x, y in zip(X, Y, strict=True)]
    rows = [["Sales"], [], ["shop", "x", "y"], *shops, ["new", 5, "#DIV/0!"], ["Total", 20, 22]]
    rows += [[], ["Source: a survey"]]
    table = plr.read_excel(build_workbook(Data=[margin + row for row in rows]))
    complete = table.drop_missing()
    assert (list(complete["x"]), list(complete["y"]), list(table.lines)) == (
        X,
        Y,
        [4, 5, 6, 7, 8, 9],
    )
    assert contains_terms(" ".join(table.notes), "line 3", "line 10", "total", "line 12")


def test_stored_values_keep_their_types():
    rows = [
        ["number", "mixed", "day", "flag"],
        [1.255, "2,5", date(1970, 1, 2), True],
        [875, "1,25", datetime(1970, 1, 3, 6), False],
        [0.1, "7", date(1970, 1, 9), True],
        [-1e-20, "8", date(1970, 1, 5), True],
    ]
    table = plr.read_excel(build_workbook(Data=rows))
    assert table["number"].to_fractions() == list(map(Fraction, ["1.255", "875", ".1", "-1e-20"]))
    assert (list(table["mixed"]), list(table["day"])) == ([2.5, 1.25, 7, 8], [1, 2.25, 8, 4])
    assert (table["day"].column_type, repr(table["flag"][:2])) == ("date", "flag: [True, False]")


def test_the_first_sheet_with_data_is_the_default_and_a_note_names_the_others():
    file = build_workbook(First=POINTS, Blank=[[None, " "]], Second=[["z"], [9]])
    [note] = plr.read_excel(file).notes
    assert contains_terms(note, "'First'", 'sheet="Second"') and "Blank" not in note
    table = plr.read_excel(file, sheet="second")
    assert (list(table["z"]), table.notes) == ([9], [])
    with assert_raises(plr.DataError, "'Third'", "'First'", "'Second'"):
        plr.read_excel(file, sheet="Third")
    with assert_raises(plr.DataError, "sheet", "data"):
        plr.read_excel(build_workbook())


def test_an_ambiguous_row_is_identified_by_its_row_number():
    file = build_workbook(Data=[[], [], *POINTS, [6, -999]])
    with assert_raises(plr.DataError, "line 9", "missing=[-999]"):
        plr.read_excel(file)["y"]
    assert list(plr.read_excel(file, missing=-999).drop_missing()["y"]) == Y


def hide(rows=(), columns=""):
    """Return an edit that hides `rows`, and the range of `columns` such as "CD"."""

    def edit(sheet):
        for row in rows:
            sheet.row_dimensions[row].hidden = True
        if columns:
            sheet.column_dimensions.group(columns[0], columns[-1], hidden=True)

    return edit


def read_y(cells, **options):
    rows = [["x", "y"], *([x + 0.5, cell] for x, cell in enumerate(cells))]
    return list(plr.read_excel(build_workbook(Data=rows), **options)["y"])


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        ([4.1, "5,3", 1.125, 0.125, 1.5e-20], {}, [4.1, 5.3, 1.125, 0.125, 1.5e-20]),
        ([1.125, "2,250", 4.5], {"decimal": ","}, [1.125, 2.25, 4.5]),
        ([1.125, "2,250", 4.5], {"decimal": "."}, [1.125, 2250, 4.5]),
        ([1.125, "2.250", 875], {"decimal": ","}, [1.125, 2250, 875]),
        ([1.125, 2.25, 875], {"decimal": ","}, [1.125, 2.25, 875]),
        (["1.125", "2.250"], {}, [1.125, 2.25]),
        ([date(1970, 1, 2), "1970-01-13"], {}, [1, 12]),
        ([date(1970, 1, 2), date(1970, 1, 3)], {"date_format": "%Y-%d-%m"}, [1, 2]),
        ([date(1970, 1, 20), "02/01/1970"], {"date_format": "%d/%m/%Y"}, [19, 1]),
    ],
)
def test_a_stored_value_has_no_locale(cells, options, expected):
    assert read_y(cells, **options) == expected


@pytest.mark.parametrize("cells", [[1.125, "2,250"], [1500, "2.250"], ["1,125", "2,250"]])
def test_a_stored_number_is_no_evidence_for_a_text_cell(cells):
    with assert_raises(plr.DataError, 'decimal=","', 'decimal="."'):
        read_y(cells)


def test_a_stored_number_keeps_its_digits_as_a_name_or_a_label():
    rows = [["dose", 1.125], [1.125, 2], [0.125, 4]]
    table = plr.read_excel(build_workbook(Data=rows), header=1)
    assert (table.columns, list(table.labels("dose"))) == (["dose", "1.125"], ["1.125", "0.125"])


def test_a_total_of_stored_numbers_is_verified_under_any_decimal_option():
    rows = [["shop", "x", "y"], ["a", 1.125, 2], ["b", 2.5, 4], ["c", 7, 5], ["Total", 10.625, 11]]
    assert len(plr.read_excel(build_workbook(Data=rows), decimal=",")) == 3


@pytest.mark.parametrize("text", ["13/01/2024", "1/13/24", "13.01.2024"])
@pytest.mark.parametrize("options", [{}, {"date_format": "%d/%m/%Y"}])
def test_date_cells_beside_text_dates_may_be_swapped(text, options):
    with assert_raises(plr.DataError, "y", "text", "line 4", "swapped") as exception_info:
        read_y([date(2024, 11, 1), date(2024, 12, 1), text], **options)
    assert "date_format" not in str(exception_info.value)


def test_a_date_cell_that_cannot_be_swapped_allows_a_format():
    with assert_raises(plr.DataError, "text", 'date_format="%d/%m/%Y"'):
        read_y([date(2024, 1, 20), "13/01/2024"])


def test_the_named_columns_select_the_first_visible_sheet_that_has_them():
    def hide_sheet(sheet):
        sheet.sheet_state = "hidden"

    notes = [["x", "the dose"], ["y", "the response"]]
    file = build_workbook(hide_sheet, Old=[["x", "y"], [9, 9]], Notes=notes, Data=[[], *POINTS])
    assert list(plr.read_excel(file, columns=["x", "y"])["y"]) == Y
    assert list(plr.read_excel(file, sheet="Old")["y"]) == [9]
    with assert_raises(plr.DataError, "'z'", "sheet 'Notes'", "'Old'", 'sheet="Data"'):
        plr.read_excel(file)["z"]
    with assert_raises(plr.DataError, "hidden", 'sheet="Old"'):
        plr.read_excel(build_workbook(hide_sheet, Old=POINTS))


@pytest.mark.parametrize(
    ("rows", "arguments"),
    [
        ([*POINTS, [15, 22]], []),
        ([*POINTS, [6, "?!"]], []),
        (POINTS, ["--x", "z"]),
        (POINTS[:2], []),
    ],
)
def test_an_error_names_the_sheet_that_was_read_once(cli, rows, arguments):
    message = cli.get_error("fit", save_workbook("in.xlsx", A=rows, B=POINTS), *arguments)
    assert contains_terms(message, "'B'", "--sheet B") and message.count("'A'") == 1


def test_hidden_rows_of_data_are_ambiguous():
    file = build_workbook(hide([1, 8, 9]), Data=[["Title"], *POINTS, [6, 50], []])
    with assert_raises(plr.DataError, "hidden", 'skip="8"', 'keep="8"'):
        plr.read_excel(file)
    assert list(plr.read_excel(file, skip=8)["y"]) == Y
    rows = [
        ["shop", "x", "y"],
        *(["a", x, y] for x, y in zip(X, Y, strict=True)),
        ["Total", 15, 22],
    ]
    file = build_workbook(hide([3, 7]), Data=rows)
    with assert_raises(plr.DataError, "hidden", 'skip="3"', 'keep="3"'):
        plr.read_excel(file)
    assert list(plr.read_excel(file, keep=3)["y"]) == Y


def test_a_hidden_row_that_lacks_a_named_value_is_excluded():
    file = build_workbook(hide([2]), Data=[POINTS[0], [9, None], *POINTS[1:]])
    table = plr.read_excel(file, columns=["x", "y"])
    assert list(table["x"]) == X and contains_terms(table.notes[0], "line 2", "hidden")
    with assert_raises(plr.DataError, "hidden"):
        plr.read_excel(file, columns="x")


def test_hidden_rows_to_predict_are_predicted(cli):
    new_rows = save_workbook("new.xlsx", hide([2]), New=[["x"], [6], [7]])
    assert len(cli.get_json("fit", FIVE_CSV, "--predict-file", new_rows)["predictions"]) == 2


def test_a_hidden_column_is_read_and_saved_only_if_it_is_named(cli):
    costs = zip(X, [40, 50, 50, 20, 160], Y, strict=True)
    rows = [["x", "y", "cost", "double"], *([x, y, cost, 2 * y] for x, cost, y in costs)]
    source = save_workbook("in.xlsx", hide(columns="CD"), Data=rows)
    table = plr.read_excel(source)
    assert table.columns == ["x", "y"] and contains_terms(table.notes[0], "hidden", "cost")
    assert plr.read_excel(source, columns=["double"]).columns == ["double"]
    for arguments, header in [
        ([], "x,y,Predicted_y"),
        (["--formula", "y ~ ."], "x,y,Predicted_y"),
        (["--formula", "double ~ x"], "x,y,double,Predicted_double"),
        (["--y", "double", "--x", "x"], "x,y,double,Predicted_double"),
    ]:
        result = cli.get_json("fit", source, *arguments, "--save-predictions", "out.csv")
        assert list(result["coefficients"]) == ["x"]
        assert Path("out.csv").read_text(encoding="utf-8").splitlines()[0] == "\ufeff" + header


def test_saved_predictions_have_the_decimal_point_of_the_stored_numbers(cli):
    source = save_workbook("in.xlsx", Data=[["x", "y"], [1.5, "2,5"], [2.5, 4.5], [3.5, 6.5]])
    cli.get_output("fit", source, "--decimal", ",", "--save-predictions", "out.csv")
    assert Path("out.csv").read_text(encoding="utf-8").splitlines()[2] == "2.5,4.5,4.5"


def build_formula_workbook(result, needs_calculation, cell_type=""):
    """Return a workbook whose last y is a formula, with the XML `result`."""
    file = build_workbook(Data=[*POINTS[:-1], [5, "=B5+3"]])
    cell = f'<c r="B6"{cell_type}><f>B5+3</f>{result}</c>'
    old = re.search(rb'<c r="B6".*?</c>', zipfile.ZipFile(file).read("xl/worksheets/sheet2.xml"))
    file = replace_in_sheet(file, old[0], cell.encode())
    flag = b' fullCalcOnLoad="1"'
    return file if needs_calculation else replace_in_sheet(file, flag, b"", "xl/workbook.xml")


@pytest.mark.parametrize(
    "arguments", [("<v/>", True), ("", False), ("<v>0</v>", True), ("<v/>", True, ' t="str"')]
)
def test_a_formula_that_was_never_calculated_raises_in_a_used_column(arguments):
    file = build_formula_workbook(*arguments)
    table = plr.read_excel(file)
    assert list(table["x"]) == X
    for use in table.__getitem__, table.drop_missing, table.labels:
        with assert_raises(plr.DataError, "y", "line 6", "formula", "open", "save", 'skip="6"'):
            use("y")
    assert list(plr.read_excel(file, skip=6)["y"]) == Y[:-1]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [(("<v>7</v>", True), [7]), (("<v>0</v>", False), [0]), (("<v/>", False, ' t="str"'), [])],
)
def test_a_calculated_formula_is_its_result(arguments, expected):
    table = plr.read_excel(build_formula_workbook(*arguments))
    assert list(table.drop_missing()["y"]) == Y[:-1] + expected


def test_a_column_of_uncalculated_formulas_leaves_no_other_column_as_the_default(cli):
    rows = [["x", "y", "z"], *([x, y, "=1"] for x, y in zip(X, Y, strict=True))]
    message = cli.get_error("fit", save_workbook("in.xlsx", Data=rows))
    assert contains_terms(message, "z", "formula") and "--skip" not in message


def test_an_uncalculated_header_raises_unless_other_columns_are_named():
    file = build_workbook(Data=[["x", "y", '="z"'], [1, 2, 3], [2, 4, 5]])
    for columns in None, ["x", "z"]:
        with assert_raises(plr.DataError, "header", "formula", "open", "save"):
            plr.read_excel(file, columns=columns)
    assert len(plr.read_excel(file, columns=["x", "y"])) == 2


def test_a_table_of_a_workbook_can_be_copied_and_pickled():
    table = plr.read_excel(build_workbook(Data=POINTS))
    assert list(table["x"]) == X
    for clone in copy.deepcopy(table), pickle.loads(pickle.dumps(table)):
        assert list(clone["y"]) == Y


def test_escaped_characters_are_decoded():
    rows = [["Floor_x000D_\narea", "_xD83D__xDE00_ _xD83D_"], [1, 2], [2, 4]]
    assert plr.read_excel(build_workbook(Data=rows)).columns == ["Floor area", "😀 \ufffd"]


def test_a_strict_workbook_is_named():
    old = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
    new = b"purl.oclc.org/ooxml/spreadsheetml/main"
    with assert_raises(plr.DataError, "Strict Open XML", "save"):
        plr.read_excel(replace_in_sheet(build_workbook(Data=POINTS), old, new, "xl/workbook.xml"))


def test_a_huge_merged_range_costs_nothing():
    merged = b'</sheetData><mergeCells><mergeCell ref="D1:XFD1048576"/></mergeCells>'
    file = replace_in_sheet(build_workbook(hide([9]), Data=POINTS), b"</sheetData>", merged)
    assert list(plr.read_excel(file)["y"]) == Y


def format_cells(*number_formats):
    def edit(sheet):
        for row, number_format in enumerate(number_formats, start=2):
            sheet.cell(row, 1).number_format = number_format

    return edit


def test_a_model_of_percentages_converts_cells_that_display_them(cli):
    text, rows = "x,y\n10%,1\n12%,2\n16%,4\n", [["x", "y"], [0.13, 2.5], [0.14, 3]]
    source = save_workbook("new.xlsx", format_cells("0%", "0.0%"), New=rows)
    result = cli.get_json("fit", text, "--predict-file", source)
    assert [prediction["value"] for prediction in result["predictions"]] == [2.5, 3]
    assert not any("extrapolation" in note for note in result["notes"])
    table, new_rows = parse_csv(text), plr.read_excel(source)
    assert list(new_rows["x"]) == [0.13, 0.14]
    assert plr.fit(table["y"], table["x"]).evaluate(new_rows).rmse == 0
    assert plr.fit(new_rows["x"], new_rows["y"]).predict(new_rows) == [2.5, 3]

    model = plr.fit(table["x"], table["y"])
    labeled = build_workbook(format_cells('0"%"', "0\\%"), New=[["x"], [13], [14]])
    assert model.predict(plr.read_excel(labeled)) == [2.5, 3]
    with assert_raises(plr.DataError, "x", "percentages"):
        model.predict(plr.read_excel(build_workbook(format_cells("0%"), New=rows)))


def test_a_wrong_declared_size_loses_no_rows():
    file = replace_in_sheet(build_workbook(Data=POINTS), b'ref="A1:B6"', b'ref="A1:A2"')
    assert list(plr.read_excel(file)["y"]) == Y


def test_commands_take_workbooks(cli):
    source = save_workbook("in.XLSX", Notes=[["Synthetic data"]], Data=POINTS)
    new_rows = save_workbook("new.xlsx", New=[["x"], [6], [7]])
    result = cli.get_json("fit", source, "--sheet", "Data", "--predict-file", new_rows)
    assert [prediction["value"] for prediction in result["predictions"]] == [7.4, 8.4]
    assert contains_terms(cli.get_error("fit", FIVE_CSV, "--sheet", "Data"), "--sheet", ".xlsx")


@pytest.mark.parametrize("name", ["in.xls", "in.ods", "in.xlsx"])
def test_another_format_raises_with_the_formats_to_save_it_in(cli, name):
    Path(name).write_bytes(b"\xd0\xcf\x11\xe0\0")
    assert contains_terms(cli.get_error("fit", Path(name)), name, ".xlsx", "CSV")


def test_a_corrupt_or_absent_workbook_raises(tmp_path):
    file = build_workbook(Data=POINTS)
    for source in (
        io.BytesIO(file.getvalue()[:-100]),
        replace_in_sheet(file, b"</sheetData>", b""),
        replace_in_sheet(file, b'<row r="6"', b'<row r="6000000000"'),
    ):
        with assert_raises(plr.DataError, "corrupt"):
            plr.read_excel(source)
    with assert_raises(plr.DataError, "absent.xlsx", "path"):
        plr.read_excel(tmp_path / "absent.xlsx")


def test_a_workbook_that_exceeds_the_limit_raises_before_it_is_parsed(monkeypatch):
    file = build_workbook(Data=POINTS)
    monkeypatch.setattr("purelinreg.reader.workbook.MAX_WORKBOOK_BYTES", 1000)
    monkeypatch.delattr(openpyxl, "load_workbook")
    with assert_raises(plr.LimitError, "uncompressed", 1000):
        plr.read_excel(file)


def test_a_sparse_sheet_that_would_exceed_the_limit_raises(monkeypatch):
    file = build_workbook(Data=[{"XFD": 1}] * 10)
    monkeypatch.setattr("purelinreg.reader.workbook.MAX_WORKBOOK_BYTES", 10**6)
    with assert_raises(plr.LimitError, 10**6):
        plr.read_excel(file)


def test_without_openpyxl_the_error_gives_the_install_command(monkeypatch):
    file = build_workbook(Data=POINTS)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with assert_raises(plr.DataError, "pip install openpyxl"):
        plr.read_excel(file)


def test_reading_a_csv_file_does_not_import_openpyxl():
    code = "import purelinreg, sys; purelinreg.read_csv('examples/homes.csv'); print(*sys.modules)"
    modules = run_python("-c", code).stdout.split()
    assert "purelinreg.reader.pipeline" in modules and "openpyxl" not in modules


@pytest.mark.parametrize(
    ("name", "x", "y", "row_count", "slope"),
    [
        ("consumption.xlsx", "X", "Y", 12, 0.7194334726580583),
        ("vehicles.xlsx", "Population", "Registrations", 20, 0.5921161653347005),
    ],
)
def test_public_workbooks(data, name, x, y, row_count, slope):
    table = plr.read_excel(data / "workbooks" / name)
    assert (len(table), table.notes) == (row_count, [])
    assert plr.fit(table[x], table[y]).slope == pytest.approx(slope, rel=1e-15)
