"""A sheet of a workbook is read as the same cells would be from a CSV file."""

import io
import sys
import zipfile
from datetime import date, datetime
from fractions import Fraction
from pathlib import Path

import pytest
from support import FIVE_CSV, X, Y, assert_raises, contains_terms, run_python

import purelinreg as plr

openpyxl = pytest.importorskip("openpyxl")

POINTS = [["x", "y"], *zip(X, Y, strict=True)]


def build_workbook(**sheets):
    workbook, file = openpyxl.Workbook(), io.BytesIO()  # its first sheet stays empty
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(file)
    return file


def save_workbook(name, **sheets):
    Path(name).write_bytes(build_workbook(**sheets).getvalue())
    return Path(name)


def replace_in_sheet(file, old, new):
    result = io.BytesIO()
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(result, "w") as target:
        assert old in source.read("xl/worksheets/sheet2.xml")
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, content.replace(old, new) if "sheet2" in name else content)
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
