"""A long command shows its progress on a terminal, and erases it."""

import sys

from support import FIVE_CSV

from purelinreg.cli import progress


def test_the_read_and_the_solve_are_shown_only_on_a_terminal(cli, monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    expected = cli.get_output("fit", FIVE_CSV)  # which asserts that standard error is empty
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    status, stdout, stderr = cli.run_command("fit", FIVE_CSV)
    assert (status, stdout) == (0, expected)
    assert "Reading: 5 rows" in stderr and "term 2 of 2" in stderr
    assert stderr.split("\r")[-2].isspace()


def test_a_quick_command_shows_no_progress(cli, monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 3600)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert cli.run_command("fit", FIVE_CSV)[2] == ""
