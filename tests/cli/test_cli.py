"""The command line: its arguments, output, files and exit statuses."""

import csv
import errno
import math
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import (
    FIVE_CSV,
    ROOT,
    X,
    Y,
    contains_terms,
    run_python,
)

import purelinreg as plr
from purelinreg.cli.main import main

SHOPS = """a,region,b,y
1,north,1,12
2,south,0,9
3,north,2,26
4,south,5,63
5,north,1,20
6,south,1,27
"""
DAYS = "day,y\n2024-02-28,10\n2024-03-01,14\n2024-03-05,22\n"
THROUGH_ORIGIN = plr.fit(X, Y, intercept=False)
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and signals")


def read_output_lines(name="out.csv"):
    return Path(name).read_bytes().decode().split("\r\n")[:-1]


def has_line_with_terms(text, *terms):
    return any(contains_terms(line, *terms) for line in text.splitlines())


def assert_has_note(cli, arguments, *terms):
    """Assert that one note of the JSON output has every term, and that the text has them too."""
    notes = cli.get_json(*arguments)["notes"]
    assert any(contains_terms(note, *terms) for note in notes), notes
    assert contains_terms(cli.get_output(*arguments), *terms)


def test_the_json_of_a_fit(cli):
    result = cli.get_json("fit", FIVE_CSV, "--predict", 6, "--predict", "x=3")
    assert {key: result[key] for key in ["n", "dropped_rows", "target", "equation", "test"]} == {
        "n": 5, "dropped_rows": 0, "target": "y", "equation": "y = 1 * x + 1.4", "test": None,
    }  # fmt: skip
    assert [result[key] for key in ["intercept", "r_squared", "mae", "mse", "rmse"]] == [
        1.4,
        25 / 33,
        0.72,
        0.64,
        0.8,
    ]
    assert [term["name"] for term in result["inference"]["terms"]] == ["intercept", "x"]
    assert [(p["value"], p["is_extrapolation"]) for p in result["predictions"]] == [
        (7.4, True),
        (4.4, False),
    ]
    assert any(contains_terms(note, "y", "--y", "x", "--x") for note in result["notes"])


def test_undefined_statistics_are_null_and_explained(cli):
    result = cli.get_json("fit", "x,y\n1,2\n3,8\n", "--predict", 2)
    assert result["inference"]["terms"][1]["p"] is result["predictions"][0]["confidence"] is None
    assert any(contains_terms(note, "undefined", "degrees of freedom") for note in result["notes"])
    assert "undefined" in cli.get_output("fit", "x,y\n1,2\n3,8\n", "--predict", 2)
    overflow_result = cli.get_json("fit", "x,y\n1,1e200\n2,3e200\n3,2e200\n")
    assert (overflow_result["mse"], overflow_result["coefficients"]) == (None, {"x": 5e199})


@pytest.mark.parametrize(
    ("source", "arguments", "target", "features"),
    [
        (SHOPS, [], "y", ["a", "b"]),
        (SHOPS, ["--y", "A"], "a", ["b", "y"]),
        (SHOPS, ["--x", "y"], "b", ["y"]),
        (SHOPS, ["--x", "3", "--x", "2", "--y", "1"], "a", ["b", "region[south]"]),
        (SHOPS, ["--weights", "b"], "y", ["a"]),
        (DAYS, [], "y", ["day"]),
        ("No.,x,y,shop_id\n1,5,2,11\n2,3,5,14\n3,9,4,15\n", [], "y", ["x"]),
        ("Id,y\n1,2\n2,5\n", [], "y", ["Id"]),
        ("Price index,x,y\n100,5,2\n104,3,5\n109,9,4\n", [], "y", ["Price index", "x"]),
        ("t,t\n1,2\n2,5\n", ["--x", "1", "--y", "2"], "t (column 2)", ["t (column 1)"]),
        (",y\n0,2\n1,5\n", ["--x", "1"], "y", ["column1"]),
    ],
)
def test_choosing_columns(cli, source, arguments, target, features):
    result = cli.get_json("fit", source, *arguments)
    assert (result["target"], list(result["coefficients"])) == (target, features)


@pytest.mark.parametrize(
    ("source", "arguments", "terms"),
    [
        (SHOPS, [], ["region", "--x"]),
        (FIVE_CSV + "6,\nNA,1\n", [], [2, "missing", "x", "y", 7, 8]),
        (FIVE_CSV, ["--predict", 9], ["x", "extrapolation"]),
        (FIVE_CSV, ["--test-size", 2, "--seed", 3], ["negative", "R²"]),
        (FIVE_CSV, ["--folds", 5, "--shuffle"], ["R²", "undefined"]),
        (DAYS, ["--predict", "2025-01-01"], ["day", "2024-02-28", "2024-03-05"]),
        (DAYS, [], ["day", "1970-01-01"]),
        ("x,y\n10%,1\n20%,2\n", ["--predict", "15%"], ["x", "percent"]),
    ],
)
def test_notes_name_their_columns_and_values(cli, source, arguments, terms):
    assert_has_note(cli, ["fit", source, *arguments], *terms)


@pytest.mark.parametrize(
    ("source", "arguments", "terms"),
    [
        (SHOPS, ["--predict", "b=1", "A=5"], ["a", 5, "b", 1, 22.9113]),
        (FIVE_CSV, ["--predict", 3, "--level", 0.5], ["50%", 4.04671, 4.75329]),
        (FIVE_CSV, ["--no-intercept"], [plr.summary(THROUGH_ORIGIN).r_squared_name, 0.9547]),
        (FIVE_CSV, ["--weights", "x", "--x", "x"], ["weighted", "R²", 0.6679]),
        (FIVE_CSV, ["--test-size", 2], [2, "MAE", 1.17857]),
        (FIVE_CSV, ["--folds", 2], ["pooled", 4.16667]),
    ],
)
def test_a_result_is_printed_beside_its_label(cli, source, arguments, terms):
    assert has_line_with_terms(cli.get_output("fit", source, *arguments), *terms)


@pytest.mark.parametrize(
    ("source", "arguments", "expected"),
    [
        (SHOPS, ["--x", "region", "--predict", "south"], 33),
        (FIVE_CSV, ["--predict", "-1e1", "-.5"], 0.9),
        (DAYS, ["--predict", "2024-03-02"], 16),
        ("d,y\n13/01/2024,13\n14/01/2024,14\n", ["--predict", "01/02/2024"], 32),
        ("d,y\n01/13/2024,13\n01/14/2024,14\n", ["--predict", "01/02/2024"], 2),
        ("x;y\n1,5;3\n2,5;5\n", ["--predict", "1,500"], 3),
        ("x;y\n1,5;3\n2,5;5\n", ["--predict", "2,25"], 4.5),
        ("x,y\n10%,1\n20%,2\n", ["--predict", "15%"], 1.5),
    ],
)
def test_a_point_to_predict_is_parsed_in_the_format_of_the_file(cli, source, arguments, expected):
    assert cli.get_json("fit", source, *arguments)["predictions"][-1]["value"] == expected
    assert has_line_with_terms(cli.get_output("fit", source, *arguments), arguments[-1], expected)


@pytest.mark.parametrize(
    ("source", "arguments", "terms"),
    [
        (Path("absent.csv"), [], ["absent.csv", os.strerror(errno.ENOENT)]),
        (Path("."), [], ["directory"]),
        ("x,y\n", [], ["header", "rows"]),
        ("x,y\n1,\n,2\n", [], ["x", "y"]),
        ("x:y\n1:2\n", [], ["x:y", "--delimiter"]),
        ("g,y\nu,1\nv,2\n", [], ["g", "--x"]),
        (FIVE_CSV, ["--x", "y", "--y", "y"], ["column", "y"]),
        (FIVE_CSV, ["--y", "3"], [3, 1, 2]),
        (FIVE_CSV, ["--y", "Yy"], ["'Yy'", "'y'?"]),
        (FIVE_CSV, ["--frobnicate"], ["--frobnicate", "--help"]),
        (FIVE_CSV, ["--bands"], ["--bands", "--plot"]),
        (FIVE_CSV, ["--test-size", "20%"], ["--test-size", "20%", 0.2]),
        (FIVE_CSV, ["--plot", "fit.png"], ["fit.png", ".svg"]),
        (FIVE_CSV, ["--predict", "3%"], ["x", "%"]),
        ("x,y\n$1,2\n$2,3\n", ["--predict", "3€"], ["x", "€"]),
        (
            "d,y\n20190101,1\n20200101,2\n",
            ["--date-format", "YYYYMMDD"],
            ["--date-format", "YYYYMMDD"],
        ),
        (FIVE_CSV, ["--test-size", "1.5"], [1.5, 0, 1]),
        (FIVE_CSV, ["--level", "95"], ["level", 95.0, 0, 1]),
        (FIVE_CSV, ["--degree", "1000000000"], ["degree", 10**9, 20]),
        (FIVE_CSV, ["--folds", "0"], ["folds", 0, 2, 5]),
        *(
            (FIVE_CSV, ["--predict", value], ["--predict", "x", repr(value), "number"])
            for value in ["ten", "nan", "", "2024-01-01"]
        ),
        (FIVE_CSV, ["--predict", "1e999999999"], ["--predict", "1e999999999", 400]),
        (FIVE_CSV, ["--predict", "1,200"], ["1,200", "--decimal"]),
        (FIVE_CSV, ["--predict", "10,20"], ["--predict", "10,20"]),
        pytest.param(("1," * 5000 + "\n") * 3, [], [4999, 300], id="wide"),
        (FIVE_CSV, ["--predict", "z=1"], ["'z'"]),
        (DAYS, ["--predict", "2025"], ["day", 2025, "date"]),
        (SHOPS, ["--predict", "a=1"], ["--predict", "b"]),
        (SHOPS, ["--predict", "a=1", "b=1", "a=2"], ["--predict"]),
        (SHOPS, ["--x", "region", "--predict", "west"], ["region", "west", "north", "south"]),
        (SHOPS, ["--plot", "p.svg", "--bands"], ["numeric", "feature"]),
        (FIVE_CSV, ["--plot", "nowhere/p.svg"], ["nowhere/p.svg", os.strerror(errno.ENOENT)]),
        (FIVE_CSV, ["--plot", "."], ["directory"]),
        (FIVE_CSV, ["--save-predictions", "./in.csv"], ["./in.csv", "input"]),
        (FIVE_CSV, ["--plot", "twice", "--save-predictions", "twice"], ["twice", "output"]),
    ],
)
def test_invalid_input_prints_one_message_and_writes_no_file(cli, source, arguments, terms):
    assert contains_terms(cli.get_error("fit", source, *arguments), *terms)
    assert set(os.listdir()) <= {"in.csv"}


def test_saved_predictions_keep_every_row_verbatim(cli):
    source = "\ufeffTitle\n;x;y\n0;1,50;3 €\n1;;4 €\n2;2,5;5 €\n\n3;3,25;?\nTotal;7,25;12 €\n"
    assert "out.csv" in cli.get_output("fit", source, "--save-predictions", "out.csv")
    assert read_output_lines() == [
        "\ufeff;x;y;Predicted_y", "0;1,50;3 €;3,0", "1;;4 €;", "2;2,5;5 €;5,0", "3;3,25;?;6,5",
        "Total;7,25;12 €;",
    ]  # fmt: skip


def test_saved_text_cannot_run_as_a_formula(cli):
    source = "=note,x,y\n=1+1,-1,-2\n@SUM(A1),+2,4\n-2+3,-$3,-6\n\t=cmd,4,8\n-,5,10\n"
    cli.get_output("fit", source, "--save-predictions", "out.csv")
    notes, x, _, predicted = zip(*csv.reader(read_output_lines()), strict=True)
    assert notes == ("'=note", "'=1+1", "'@SUM(A1)", "'-2+3", "'\t'=cmd", "-")
    assert (x[1:4], predicted[1]) == (("-1", "+2", "-$3"), "-2.0")


def test_saved_text_is_escaped_after_every_possible_delimiter(cli):
    source = 'note,x,y\n"a;=1+1",1,2\n＝1+1,2,4\n"b\t@c",3,5\nd;-5,4,4\n'
    cli.get_output("fit", source, "--save-predictions", "out.csv")
    assert [row[0] for row in csv.reader(read_output_lines())][1:] == [
        "a;'=1+1",
        "'＝1+1",
        "b\t'@c",
        "d;-5",
    ]


def test_missing_values_and_skipped_rows_are_saved_verbatim_and_round_trip(cli):
    arguments = ["--x", "x", "--y", "y", "--missing", "-999", "--skip", "9"]
    source = FIVE_CSV.replace(",", " ") + "6 --\n-999.0 3\n7 70\n"
    cli.get_output("fit", source, *arguments, "--save-predictions", "out.csv")
    assert read_output_lines()[-3:] == ["6,--,7.4", "-999.0,3,", "7,70,"]
    assert cli.get_json("fit", Path("out.csv"), *arguments)["equation"] == "y = 1 * x + 1.4"


def test_options_that_name_lines_do_not_apply_to_the_new_rows(cli):
    arguments = [FIVE_CSV + "9,0\n", "--header", 1, "--skip", 7, "--predict-file", "new.csv"]
    Path("new.csv").write_text("New rows\nx\n" + "6\n" * 6)
    assert [p["value"] for p in cli.get_json("fit", *arguments)["predictions"]] == [7.4] * 6
    Path("new.csv").write_text("x\n1\n2\n3\n9999\n10005\n")  # no sentinel, and no total row
    assert len(cli.get_json("fit", *arguments)["predictions"]) == 5
    Path("new.csv").write_text("x,z\n1,1\n\nOther rows\nz,x\n2,2\n")
    message = cli.get_error("fit", *arguments)
    assert contains_terms(message, "new.csv", "table", "line 4")
    assert "--" not in message


def test_a_file_of_predictions_can_be_fitted_again(cli):
    cli.get_output("fit", FIVE_CSV, "--save-predictions", "once.csv")
    cli.get_output("fit", Path("once.csv"), "--x", "x", "--y", "y", "--save-predictions", "out.csv")
    assert read_output_lines()[0] == "x,y,Predicted_y,Predicted_y_new"


def test_new_rows_are_matched_by_name(cli):
    Path("new.csv").write_text("id,B,region,a\nq,1,south,5\nr,,north,1\ns,0,north,99\n")
    arguments = [SHOPS, "--x", "a", "b", "region", "--predict-file", "new.csv"]
    assert [p["value"] for p in cli.get_json("fit", *arguments)["predictions"]] == [25, None, 198]
    assert has_line_with_terms(cli.get_output("fit", *arguments), 3, "missing")
    arguments = ["fit", *arguments, "--save-predictions", "out.csv"]
    assert_has_note(cli, arguments, "line 3", "missing")
    assert_has_note(cli, arguments, "line 4", "extrapolation", 1, 6)  # the range of a
    assert read_output_lines() == [
        "id,B,region,a,Predicted_y",
        "q,1,south,5,25.0",
        "r,,north,1,",
        "s,0,north,99,198.0",
    ]


@pytest.mark.parametrize(
    ("new_rows", "rows"),
    [("x\n1,25\n\n3,5\n", ["1,25;2,5", ";", "3,5;7,0"]), ("x\n2\n", ["2;4,0"])],
)
def test_a_single_column_of_new_rows_follows_the_fitted_file(cli, new_rows, rows):
    Path("new.csv").write_text(new_rows)
    cli.get_output(
        "fit", "x;y\n1,5;3\n2,5;5\n", "--predict-file", "new.csv", "--save-predictions", "out.csv"
    )
    assert read_output_lines() == ["x;Predicted_y", *rows]


@pytest.mark.parametrize(
    ("source", "new_rows", "terms"),
    [
        (FIVE_CSV, "z,w\n1,2\n", ["'x'"]),
        (FIVE_CSV, "x\n1\n2\nten\n", ["x", "line 4", "'ten'"]),
        ("x;y\n1000,5;3\n2000,5;5\n", "x\n1.500\n", ["1.500", "--decimal"]),
        (DAYS, "day\n2025\n", ["day", "date"]),
    ],
)
def test_an_error_in_the_new_rows_names_their_file(cli, source, new_rows, terms):
    Path("new.csv").write_text(new_rows)
    assert contains_terms(
        cli.get_error("fit", source, "--predict-file", "new.csv"), "new.csv", *terms
    )


def test_the_other_commands_and_their_files(cli):
    assert has_line_with_terms(
        cli.get_output("check", FIVE_CSV, "--plot", "check.svg"),
        "Linearity",
        "too few rows to tell",
    )
    assert cli.get_json("check", FIVE_CSV, "--test-size", 1)["lines"] == [2, 4, 5, 6]
    assert "(5·76 − 15·22)" in cli.get_output("explain", FIVE_CSV)
    assert "| 15 | 22 | 76 | 55 |" in cli.get_output("explain", FIVE_CSV, "--format", "markdown")
    assert cli.get_output("explain", FIVE_CSV, "--format", "latex").endswith("\\end{document}\n")
    cli.get_output("report", FIVE_CSV + "6,\n", "--test-size", 2, "--output", "report.html")
    cli.get_output("fit", FIVE_CSV, "--test-size", 2, "--plot", "fit.svg", "--bands")
    assert contains_terms(Path("report.html").read_text(encoding="utf-8"), "missing", "line 7")
    assert "Q-Q" in Path("check.svg").read_text(encoding="utf-8")
    assert contains_terms(Path("fit.svg").read_text(encoding="utf-8"), "test", 0.3367)  # its R²


@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt(), MemoryError()]
)
def test_a_write_that_fails_before_the_rename_keeps_the_old_file(cli, monkeypatch, error):
    def raise_error(*paths):
        raise error

    monkeypatch.setattr(os, "replace", raise_error)
    Path("out.csv").write_text("original")
    status, _, _ = cli.run_command("fit", FIVE_CSV, "--save-predictions", "out.csv")
    assert status == (130 if isinstance(error, KeyboardInterrupt) else 2)
    assert sorted(os.listdir()) == ["in.csv", "out.csv"]
    assert Path("out.csv").read_text() == "original"


@posix_only
def test_a_write_that_fails_halfway_keeps_the_old_file(tmp_path):
    resource = pytest.importorskip("resource")

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))  # bytes

    path = tmp_path / "out.csv"
    path.write_text("original")
    arguments = ["-B", "-m", "purelinreg", "fit", "-", "--save-predictions", path]
    result = run_python(*arguments, input=FIVE_CSV, preexec_fn=limit_file_size)
    assert result.returncode == 2 and os.strerror(errno.EFBIG) in result.stderr
    assert (os.listdir(tmp_path), path.read_text()) == (["out.csv"], "original")


@posix_only
def test_links_permissions_and_devices_are_respected(cli):
    Path("private.csv").touch(0o600)
    Path("link.csv").symlink_to("private.csv")
    cli.get_output("fit", FIVE_CSV, "--save-predictions", "link.csv")
    assert Path("link.csv").is_symlink() and Path("private.csv").stat().st_mode & 0o777 == 0o600
    assert contains_terms(
        cli.get_error("fit", Path("private.csv"), "--save-predictions", "link.csv"),
        "link.csv",
        "input",
    )
    assert "No space left" in cli.get_error("fit", FIVE_CSV, "--plot", "/dev/full")


def test_help_lists_a_commands_options(capsys):
    with pytest.raises(SystemExit):
        main(["check", "--help"])
    assert "--date-format" in capsys.readouterr().out


def test_standard_input_and_a_terminal_that_shows_only_ascii():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    source = FIVE_CSV.replace("x", "R²é温")
    result = run_python("-m", "purelinreg", "explain", "-", input=source, env=environment)
    assert (result.returncode, result.stderr) == (0, "")
    assert contains_terms(result.stdout, "R^2e\\u6e29", "(5*76 - 15*22) / (5*55 - 15^2)")


@posix_only
@pytest.mark.parametrize(
    ("sink", "status", "lines"), [("closed pipe", 141, 0), ("/dev/full", 2, 1)]
)
def test_output_that_cannot_be_written_ends_without_a_traceback(sink, status, lines):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    with open(write_descriptor, "w") as pipe, open("/dev/full", "w") as full_device:
        streams = {
            "stdout": pipe if sink == "closed pipe" else full_device,
            "stderr": subprocess.PIPE,
        }
        result = run_python(
            "-m", "purelinreg", "fit", "-", input=FIVE_CSV, capture_output=False, **streams
        )
    assert (result.returncode, result.stderr.count("\n")) == (status, lines)


@posix_only
def test_ctrl_c_ends_without_a_traceback():
    def restore_sigint_handler():  # a background job starts with SIGINT ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [sys.executable, "-m", "purelinreg", "fit", "-"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, preexec_fn=restore_sigint_handler, **pipes) as process:
        process.stdin.write(b"1,2\n" * 100_000)  # exceeds the pipe buffer, so reading has begun
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


@posix_only
def test_a_file_given_as_standard_input_is_not_replaced(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text(FIVE_CSV)
    with path.open() as file:
        result = run_python("-m", "purelinreg", "fit", "-", "--save-predictions", path, stdin=file)
    assert (result.returncode, path.read_text()) == (2, FIVE_CSV)


STANDARDS = "c,signal\n0,0\n0.1,12.36\n0.2,24.83\n0.3,35.91\n0.4,48.79\n0.5,60.42\n"


def test_r_is_reported_only_for_simple_regression(cli):
    assert cli.get_json("fit", FIVE_CSV)["r"] == pytest.approx((25 / 33) ** 0.5)
    assert has_line_with_terms(cli.get_output("fit", "x,y\n1,4\n2,2\n3,1\n"), "r", "-0.9820")
    for arguments in ["--degree", 2], ["--no-intercept"], ["--formula", "log(y) ~ x"]:
        assert cli.get_json("fit", FIVE_CSV, *arguments)["r"] is None


def test_anova_and_calibration(cli):
    arguments = [STANDARDS, "--anova", "--inverse", 29.32, 29.16, 29.51]
    result, text = cli.get_json("fit", *arguments), cli.get_output("fit", *arguments)
    assert [(row["name"], row["df"]) for row in result["anova"]] == [("c", 1), ("residuals", 4)]
    assert round(result["inverse"]["standard_error"], 4) == 0.0024
    assert contains_terms(text, 29.32, 29.16, 29.51, 0.24126)
    assert has_line_with_terms(text, "residuals", 4, 0.650594, 0.162649)
    assert cli.get_json("fit", FIVE_CSV, "--inverse", 4)["inverse"]["interval"] is None
    assert has_line_with_terms(cli.get_output("fit", DAYS, "--inverse", 16), "day", "2024-03-02")


def test_a_formula_drops_only_the_rows_that_it_needs_and_labels_its_scales(cli):
    source = "note,x,k,y\n,1,1,2\n,2,2,4\n,3,1,5\n,4,2,4\n,5,1,7\nlate,6,,9\n"
    arguments = ["fit", source, "--formula", "log(y) ~ x + factor(k)", "--predict", "x=2", "k=2"]
    assert_has_note(cli, arguments, 1, "missing", "k", "line 7")
    assert_has_note(cli, arguments, "MAE", "y")
    result, text = cli.get_json(*arguments), cli.get_output(*arguments)
    prediction = result["predictions"][0]["value"]
    assert result["dropped_rows"] == 1 and 3.1 <= prediction < 3.2
    assert contains_terms(text, f"{prediction:.6g}") and has_line_with_terms(text, "R²", "log(y)")


INVALID_OPTIONS = {
    "a formula in --x": (["--x", "x:y"], ["x:y", "--formula"]),
    "a function in --y": (["--y", "log(y)"], ["log(y)", "--formula"]),
    "--formula with --x": (["--formula", "y ~ x", "--x", "x"], ["--formula", "--x"]),
    "a syntax error in a formula": (["--formula", "y ~ x +"], ["character 8"]),
    "two samples": (["--inverse", 3, "--inverse", 4], ["--inverse"]),
    "text as a response": (["--inverse", "ten"], ["--inverse", "'ten'"]),
    "a plot named as data": (["--plot", "p.csv"], ["p.csv", ".svg"]),
    "data named as a plot": (["--save-predictions", "p.svg"], ["p.svg", ".csv"]),
    "a model named as a pickle": (["--save-model", "m.pkl"], ["m.pkl", ".json"]),
    "a point for no features": (["--formula", "y ~ 1", "--predict", 1], ["--predict", "features"]),
}


@pytest.mark.parametrize("name", INVALID_OPTIONS)
def test_invalid_options_print_one_message_and_write_no_file(cli, name):
    arguments, terms = INVALID_OPTIONS[name]
    assert contains_terms(cli.get_error("fit", FIVE_CSV, *arguments), *terms)
    assert os.listdir() == ["in.csv"]


def test_a_level_that_was_never_fitted_is_never_scored_as_the_baseline(cli):
    source = "g,w,y\na,1,1\na,1,3\nb,1,6\nb,1,8\nc,0,99\n"
    assert cli.get_json("fit", source, "--x", "g", "--weights", "w")["mae"] == 1
    message = cli.get_error("fit", source, "--x", "g", "--test-size", 2)
    assert contains_terms(message, "g", "line 6", "'c'")


def test_the_options_that_check_suggests_are_valid(cli):
    rows = "".join(f"{x},{math.exp(x / 9 + (x * 7 % 5 - 2) / 9):.3f}\n" for x in range(60))
    source = "dose `a`,cost $\n" + rows + "30,900\n"
    examples = re.findall(r"--(?:formula|skip) .*", cli.get_output("check", source))
    assert {shlex.split(example)[0] for example in examples} == {"--formula", "--skip"}
    for example in examples:
        assert cli.get_json("fit", source, *shlex.split(example))["r_squared"] > 0.3


def test_a_saved_model_predicts_as_the_fit_did(cli):
    Path("new.csv").write_text("Title\nb,region,a\n1,south,5\n,north,1\n")
    predict_arguments = ["--predict", "a=2", "b=1", "region=north", "--predict-file", "new.csv"]
    fitted = cli.get_json(
        "fit", SHOPS, "--formula", "sqrt(y) ~ .", "--save-model", "m.json", *predict_arguments
    )
    assert (
        cli.get_json("predict", Path("m.json"), *predict_arguments)["predictions"]
        == fitted["predictions"]
    )
    arguments = [Path("m.json"), *predict_arguments, "--header", 2, "--save-predictions", "out.csv"]
    assert contains_terms(cli.get_output("predict", *arguments), "line 4", "missing")
    assert read_output_lines()[1] == f"1,south,5,{fitted['predictions'][1]['value']}"
    message = cli.get_error("predict", Path("m.json"), *arguments[-2:])
    assert contains_terms(message, "--save-predictions", "--predict-file")
    assert contains_terms(cli.get_error("predict", Path("new.csv")), "new.csv", "model")


def test_a_report_takes_a_title_and_predictions_and_names_the_unused_columns(cli):
    arguments = ["--x", "a", "--title", "Takings", "--predict", 3, "--output", "r.html"]
    cli.get_output("report", SHOPS, *arguments)
    page = Path("r.html").read_text(encoding="utf-8")
    assert "<h1>Takings</h1>" in page and contains_terms(page, 24.0952)  # the prediction at a = 3
    assert has_line_with_terms(page, "region", "b")
    assert contains_terms(cli.get_error("report", SHOPS, "--output", "r.svg"), "r.svg", ".html")


def test_explain_shows_every_row_on_request(cli):
    source = "x,y\n" + "".join(f"{i},{i * i % 7}\n" for i in range(30))
    assert "…" in cli.get_output("explain", source) and "…" not in cli.get_output(
        "explain", source, "--all-rows"
    )


@pytest.mark.parametrize("output_format", ["markdown", "latex"])
def test_a_document_sent_to_a_pipe_is_utf_8_whatever_the_locale(output_format):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    arguments = ["-m", "purelinreg", "explain", "-", "--format", output_format]
    assert (
        "é温" in run_python(*arguments, input=FIVE_CSV.replace("x", "é温"), env=environment).stdout
    )


def test_a_path_may_start_with_a_minus_sign(cli):
    cli.get_output("fit", FIVE_CSV, "--plot", "-1.svg", "--predict", "-1e3", "-$5")
    Path("-1.csv").write_text(FIVE_CSV)
    assert Path("-1.svg").exists() and "1.4" in cli.get_output("fit", Path("--"), "-1.csv")


def test_an_inverse_prediction_beyond_the_calendar_raises(cli):
    source = "day,y\n" + "".join(f"2024-03-0{x},{y / 100}\n" for x, y in zip(X, Y, strict=True))
    assert contains_terms(cli.get_error("fit", source, "--inverse", "1e6"), "day", 9999)


def test_a_report_takes_a_robust_covariance(cli):
    cli.get_output("report", FIVE_CSV, "--covariance", "hc3", "--output", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    assert "HC3" in page and "0.42" in page and "0.326599" not in page


def test_rows_of_weight_zero_may_have_a_level_of_their_own(cli):
    source = "g,x,y,w\na,1,2,1\na,2,4,1\nb,3,5,2\nb,4,4,1\nb,5,7,1\na,3,3,1\nc,6,1,0\n"
    options = "--formula", "y ~ x + g", "--weights", "w"
    with_row = cli.get_json("fit", source, *options, "--plot", "a.svg")
    without_row = cli.get_json("fit", source.removesuffix("c,6,1,0\n"), *options)
    assert with_row["mae"] == without_row["mae"]
    assert cli.get_json("check", source, *options, "--plot", "a.svg")["lines"] == [2, 3, 4, 5, 6, 7]
    assert "Wrote a.html" in cli.get_output("report", source, *options, "--output", "a.html")


@pytest.mark.parametrize(
    ("option", "name"),
    [("--plot", "a.svg"), ("--save-model", "a.json"), ("--save-predictions", "a.csv")],
)
def test_a_read_only_file_is_not_replaced(cli, option, name):
    Path(name).write_text("original")
    Path(name).chmod(0o444)
    assert contains_terms(cli.get_error("fit", FIVE_CSV, option, name), "read-only")
    assert Path(name).read_text() == "original"


def test_a_report_requires_its_output(cli):
    assert "--output" in cli.get_error("report", FIVE_CSV)
