"""An invalid argument of a reader is named, and a suggested option works as it is printed."""

import ast
import io
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support import FIVE_CSV, X, Y, assert_raises, contains_terms, parse_csv

import purelinreg as plr

CODES = [
    "$(echo no)",
    "`echo no`",
    "it's",
    'say "no"',
    "<LOD",
    "n.d. *",
    "-inf",
    "a\\b",
    "~x",
    "!!x",
]


@pytest.mark.parametrize("code", CODES)
def test_a_suggested_argument_is_a_python_literal(code):
    text = FIVE_CSV + '6,"' + code.replace('"', '""') + '"\n'
    with pytest.raises(plr.DataError) as exception_info:
        parse_csv(text)["y"]
    literal = re.search(r"missing=(.*) if it", str(exception_info.value))[1]
    assert list(parse_csv(text, missing=ast.literal_eval(literal)).drop_missing()["y"]) == Y


@pytest.mark.skipif(not shutil.which("sh"), reason="requires a POSIX shell")
@pytest.mark.parametrize("code", CODES)
def test_a_suggested_option_passes_through_a_shell_unchanged(cli, code):
    text = FIVE_CSV + '6,"' + code.replace('"', '""') + '"\n'
    option = re.search(r"(--missing.*) if it", cli.get_error("fit", text))[1]
    shell = subprocess.run(["sh", "-c", f"printf '%s\\n' {option}"], capture_output=True, text=True)
    assert cli.get_json("fit", text, *shell.stdout.splitlines())["coefficients"] == {"x": 1}


@pytest.mark.parametrize(
    ("cells", "slopes"),
    [
        (["01/02/2024", "01/03/2024"], [1 / 29, 1]),
        (["24-03-01", "24-03-02"], [1, 1 / 365]),
        (["20240131", "20240201"], [1, 1 / 70]),
        (['"1,250"', '"1,750"'], [1 / 500, 2]),
        (["Jan-05", "Jan-06"], [1 / 365]),
        (["2007-08", "2008-09"], [1 / 397]),
    ],
)
def test_each_suggested_format_gives_the_reading_that_it_describes(cli, cells, slopes):
    arguments = "fit", f"x,y\n{cells[0]},1\n{cells[1]},2\n", "--x", "x", "--y", "y"
    options = re.findall(r"(--\S+ \S+) if", cli.get_error(*arguments))
    results = [cli.get_json(*arguments, *shlex.split(option)) for option in options]
    assert [result["coefficients"]["x"] for result in results] == pytest.approx(slopes)


def test_a_byte_order_mark_that_contradicts_the_encoding_raises(cli):
    Path("old.csv").write_text(FIVE_CSV.replace("y", "t °C"), encoding="cp1252")
    Path("new.csv").write_text("name,x\nMüller,6\n", encoding="utf-8-sig")
    arguments = "fit", Path("old.csv"), "--encoding", "cp1252", "--predict-file", "new.csv"
    message = cli.get_error(*arguments)
    assert contains_terms(message, "new.csv", "byte-order mark", "cp1252")
    assert "--encoding" not in message  # it would apply to the fitted file too
    with assert_raises(plr.DataError, 'encoding="utf-8"'):
        plr.read_csv("new.csv", encoding="latin-1")
    assert list(plr.read_csv("new.csv", encoding="utf-8-sig")["name"]) == ["Müller"]


def test_an_encoding_is_not_suggested_for_only_one_of_two_files(cli):
    Path("new.csv").write_text("name,x\nMüller,6\n", encoding="cp1252")
    message = cli.get_error("fit", FIVE_CSV, "--predict-file", "new.csv")
    assert contains_terms(message, "new.csv", "UTF-8") and "--encoding" not in message


@pytest.mark.parametrize("value", [object(), b"1", {"a": 1}, [[1]], [None], True])
@pytest.mark.parametrize(
    ("read", "names"),
    [
        (plr.read_csv, "encoding delimiter decimal date_format header skip keep missing"),
        (plr.read_csv_chunks, "rows encoding delimiter header missing"),
        (plr.read_excel, "sheet decimal skip"),
    ],
)
def test_an_option_of_the_wrong_type_is_named(read, names, value):
    for name in names.split():
        with assert_raises(plr.DataError, name):
            read(io.StringIO(FIVE_CSV), **{name: value})


@pytest.mark.parametrize("read", [plr.read_csv, lambda source: list(plr.read_csv_chunks(source))])
def test_a_source_that_cannot_be_read_is_named(read, tmp_path):
    with (tmp_path / "out.csv").open("w") as file:
        for source in None, 3, b"x,y", X, "a\0b", io.StringIO, file:
            with assert_raises(plr.DataError, "source"):
                read(source)
    with assert_raises(plr.DataError, "source", "closed"):
        read(file)


def test_a_code_with_a_nul_character_is_named():
    with assert_raises(plr.DataError, "missing", "NUL"):
        parse_csv(FIVE_CSV, missing="a\0b")
