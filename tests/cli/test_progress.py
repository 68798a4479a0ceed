"""A long command shows its progress on a terminal, and erases it."""

import sys
import time

from support import FIVE_CSV

from purelinreg.cli import progress


def test_the_solve_is_shown_only_on_a_terminal(cli, monkeypatch):
    record_pivot = progress._line.record_pivot

    def record_pivot_and_wait(*counts):
        record_pivot(*counts)
        deadline = time.monotonic() + 10
        while (
            counts == (1, 2) and "term" not in progress._line.text and time.monotonic() < deadline
        ):
            time.sleep(0.001)

    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    monkeypatch.setattr(progress._line, "record_pivot", record_pivot_and_wait)
    expected = cli.get_output("fit", FIVE_CSV)  # which asserts that standard error is empty
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    status, stdout, stderr = cli.run_command("fit", FIVE_CSV)
    assert (status, stdout) == (0, expected)
    assert "term 2 of 2" in stderr and stderr.split("\r")[-2].isspace()
