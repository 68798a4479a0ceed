"""Fixtures, and the settings that keep property tests deterministic and fast."""

import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from purelinreg.cli.main import main

collect_ignore = ["benchmark", "main_job.py"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def isolate_nested_test_runs():
    """Some tests run pytest, which must not inherit this run's coverage or workers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTEST_ADDOPTS", raising=False)
        yield


@pytest.fixture(scope="session")
def data():
    """The directory of public data sets, which the project may not redistribute."""
    directory = os.environ.get("PURELINREG_DATA")
    if not directory:
        pytest.skip("PURELINREG_DATA does not name the directory of public data sets")
    return Path(directory).resolve()


@pytest.fixture
def cli(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return CommandLine(capsys)


class CommandLine:
    """Runs commands in an empty directory. `source` is a Path, or CSV text to save as in.csv."""

    def __init__(self, capsys):
        self.capsys = capsys

    def run_command(self, command, source, *arguments):
        if isinstance(source, str):
            Path("in.csv").write_bytes(source.encode())
            source = "in.csv"
        status = main([command, str(source), *map(str, arguments)])
        return status, *self.capsys.readouterr()

    def get_output(self, *arguments):
        status, stdout, stderr = self.run_command(*arguments)
        assert (status, stderr) == (0, "")
        return stdout

    def get_unwrapped_output(self, *arguments):
        """Return the output as one line, so that line wrapping does not affect a match."""
        return " ".join(self.get_output(*arguments).split())

    def get_json(self, *arguments):
        return json.loads(self.get_output(*arguments, "--json"), parse_constant=pytest.fail)

    def get_error(self, *arguments):
        status, stdout, stderr = self.run_command(*arguments)
        assert (status, stdout, stderr.count("\n")) == (2, "", 1)
        return stderr
