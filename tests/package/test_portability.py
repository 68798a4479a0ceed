"""The same results on other Pythons, and in every way of installing the package."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT, run_python

GIT_URL = f"git+{ROOT.as_uri()}"
SALARIES = ROOT / "examples" / "salaries.csv"


def run_command(*command, cwd=ROOT):
    result = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def get_setting(name):
    if not os.environ.get(name):
        pytest.skip(f"{name} is not set; .ci/run sets it")
    return os.environ[name]


@pytest.fixture(scope="module")
def main_job():
    printed = run_command(sys.executable, "-m", "tests.main_job")
    assert printed.startswith("0 {")
    return printed


def test_other_pythons_agree_bit_for_bit(main_job):
    for interpreter in get_setting("PURELINREG_PYTHONS").split(os.pathsep):
        assert run_command(interpreter, "-m", "tests.main_job") == main_job, interpreter


def test_pyodide_agrees_bit_for_bit(main_job):
    assert (
        run_command("node", "tests/pyodide.mjs", get_setting("PURELINREG_PYODIDE"), ROOT)
        == main_job
    )


def assert_makes_a_report(directory, *command):
    printed = run_command(*command, "report", SALARIES, "--output", "report.html", cwd=directory)
    assert printed.startswith(
        run_python("-m", "purelinreg", "fit", SALARIES).stdout.splitlines()[0]
    )
    assert "@media print" in (directory / "report.html").read_text(encoding="utf-8")


def test_copied_into_another_package_and_run_in_isolation(tmp_path):
    shutil.copytree(ROOT / "purelinreg", tmp_path / "host" / "vendor" / "purelinreg")
    code = (
        "import sys; sys.path.insert(0, '.'); from host.vendor import purelinreg as plr; "
        "assert plr.fit([1, 2], [3, 5]).slope == 2; "
        "from host.vendor.purelinreg.cli.main import run; run()"
    )
    assert_makes_a_report(tmp_path, sys.executable, "-I", "-S", "-c", code)


def test_the_documented_zipapp(tmp_path):
    page = (ROOT / "docs" / "installing.md").read_text(encoding="utf-8")
    [recipe] = [block for block in page.split("```") if "-m zipapp" in block]
    shutil.copytree(ROOT / "purelinreg", tmp_path / "purelinreg")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    run_command(
        "sh", "-ec", recipe.removeprefix("sh").replace("python3", sys.executable), cwd=tmp_path
    )
    assert_makes_a_report(tmp_path, sys.executable, "-I", "-S", "purelinreg.pyz")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    get_setting("PURELINREG_INSTALL")  # building fetches setuptools, so this needs a package index
    directory = tmp_path_factory.mktemp("wheel")
    run_command(sys.executable, "-m", "pip", "wheel", "--wheel-dir", directory, GIT_URL)
    [path] = directory.glob("*.whl")
    return path


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(tmp_path, wheel, source):
    run_command(sys.executable, "-m", "venv", tmp_path / "venv")
    scripts = tmp_path / "venv" / "bin"
    run_command(scripts / "pip", "install", wheel if source == "wheel" else GIT_URL)
    assert_makes_a_report(tmp_path, scripts / "purelinreg")
    assert list((tmp_path / "venv").rglob("purelinreg/py.typed"))


def test_the_tests_run_from_the_source_distribution(tmp_path):
    get_setting("PURELINREG_INSTALL")
    run_command("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    run_command(sys.executable, "-m", "build", "--sdist", "--outdir", tmp_path, tmp_path / "clone")
    shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path / "unpacked")
    [directory] = (tmp_path / "unpacked").iterdir()
    run_command(sys.executable, "-m", "pytest", "--collect-only", cwd=directory)
    file_dependent = [
        "tests/package/test_docs.py",
        "tests/api/fitting/test_serialization.py",
        "tests/api/analysis/test_synthetic_data.py",
    ]
    assert " passed" in run_command(
        sys.executable, "-m", "pytest", "-q", *file_dependent, cwd=directory
    )
