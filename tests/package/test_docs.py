"""Every example in the README and under docs/ runs, and gives what the page shows.

A page runs from top to bottom in a directory of its own, which holds a copy of examples/.
What happens to a fenced block depends on its language:

    pycon     runs as a doctest, in one namespace for the whole page
    console   each `$ ` line runs, and must print what follows it
    python    must be an excerpt of a script in examples/, which test_examples.py runs
    sh        is not run: these are set-up commands, which other tests cover

In output, `...` stands for anything, and long lines may be wrapped.

When a page saves NAME.svg and shows an image of that file name, the committed image must be
the one drawn. To redraw them all:  PURELINREG_REDRAW=1 pytest tests/package/test_docs.py
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import purelinreg
from purelinreg import limits, strategies, testing

ROOT = Path(__file__).resolve().parents[2]
DOCS, EXAMPLES = ROOT / "docs", ROOT / "examples"
PAGES = [*ROOT.glob("README.md"), *sorted(DOCS.rglob("*.md")), EXAMPLES / "README.md"]

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```$", re.MULTILINE)
NOT_RUN = {"sh", "text", "csv", "json", "toml"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda p: p.relative_to(ROOT).as_posix())


def read_text(path):
    return path.read_text(encoding="utf-8")


def find_blocks(page):
    """The language, code and line number of each fenced block."""
    text = read_text(page)
    assert "```" not in FENCE.sub("", text), f"{page.name} has a fence that is not closed"
    return [
        (match[2].strip(), textwrap.dedent(match[3]), text.count("\n", 0, match.start()) + 1)
        for match in FENCE.finditer(text)
    ]


def get_prose(page):
    return FENCE.sub("", read_text(page))


def find_links(page):
    """The targets of the page's relative links and images."""
    text = re.sub(r"`[^`\n]*`", "", get_prose(page))
    targets = re.findall(r"\]\(([^)\s]+)\)", text) + re.findall(r'(?:src|href)="([^"]+)"', text)
    return [target for target in targets if not re.match(r"[a-z]+:", target)]


def find_figures(page):
    return [
        (page.parent / target).resolve() for target in find_links(page) if target.endswith(".svg")
    ]


def find_anchors(page):
    headings = re.findall(r"^#+ (.*)", get_prose(page), re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def run_doctest(code, namespace, page, line):
    # A page shows an empty line of output as it is, where doctest needs a marker.
    code = re.sub(r"\n(?=\n(?!\n*(>>>|\Z)))", "\n<BLANKLINE>", code)
    test = doctest.DocTestParser().get_doctest(code, namespace, page.name, str(page), line)
    assert test.examples, f"{page.name}:{line} has no >>> line"
    report = []
    runner = doctest.DocTestRunner(optionflags=FLAGS, verbose=False)
    failed = runner.run(test, out=report.append, clear_globs=False).failed
    if failed:
        pytest.fail("".join(report), pytrace=False)
    namespace.update(test.globs)


def run_command(command):
    """What a command prints. It must succeed, or else fail with a message and status 2."""
    program, *arguments = shlex.split(command, comments=True)
    if program == "cat":
        return "".join(read_text(Path(argument)) for argument in arguments)
    if program == "purelinreg":
        arguments = ["-m", "purelinreg", *arguments]
    elif not re.match(r"python3? -m (purelinreg|examples\.\w+)(\s|$)", command):
        pytest.fail(f"Cannot run `{command}`. Put set-up commands in an sh block.")
    process = subprocess.run(
        [sys.executable, *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "COLUMNS": "100"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert process.returncode == (2 if process.stderr else 0), f"{command}\n{process.stderr}"
    return process.stdout + process.stderr


def run_console(code, page, line):
    before, *steps = re.split(r"^\$ ", code.replace("\\\n", ""), flags=re.MULTILINE)
    assert not before, f"{page.name}:{line} does not start with a $ line"
    for step in steps:
        command, _, expected = step.partition("\n")
        actual = run_command(command)
        if not doctest.OutputChecker().check_output(expected, actual, FLAGS):
            message = f"{page.name}:{line}: $ {command}\nShown:\n{expected}\nPrinted:\n{actual}"
            pytest.fail(message, pytrace=False)


def is_excerpt(code):
    return any(code in read_text(script) for script in EXAMPLES.glob("*.py"))


@each_page
def test_examples_print_and_draw_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for language, code, line in find_blocks(page):
        location = f"{page.name}:{line}"
        if language == "pycon":
            run_doctest(code, namespace, page, line)
        elif language == "console":
            run_console(code, page, line)
        elif language == "python":
            assert is_excerpt(code), f"{location} is in no example script. Write it as pycon."
        else:
            assert language in NOT_RUN, f"{location} needs a language that this test knows"
            assert not re.search(r"^(>>>|\$) ", code, re.MULTILINE), f"{location} would not be run"

    for figure in find_figures(page):
        drawn = tmp_path / figure.name
        assert drawn.exists(), f"No example in {page.name} saves {figure.name}"
        if os.environ.get("PURELINREG_REDRAW") == "1":
            figure.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(drawn, figure)
        is_current = figure.read_bytes() == drawn.read_bytes()
        assert is_current, f"{figure.name} is out of date. Run again with PURELINREG_REDRAW=1."


@each_page
def test_relative_links_resolve(page):
    def is_resolvable(target):
        path, _, anchor = target.partition("#")
        file = page.parent / path if path else page
        return file.exists() and (not anchor or anchor in find_anchors(file))

    assert [target for target in find_links(page) if not is_resolvable(target)] == []


def test_every_committed_figure_is_drawn_by_a_page():
    expected = {figure for page in PAGES for figure in find_figures(page)}
    assert set(DOCS.rglob("*.svg")) <= expected


def find_unmentioned_names(names, pattern):
    """The names that the pages which match `pattern` never set in code type."""
    code = " ".join(re.findall(r"`([^`]+)`", "".join(map(get_prose, DOCS.glob(pattern)))))
    return sorted(set(names) - set(re.findall(r"[\w-]+", code)))


def test_the_python_reference_mentions_every_public_name():
    assert find_unmentioned_names(set(purelinreg.__all__) - {"testing"}, "python/*.md") == []


def test_the_python_reference_states_every_limit():
    stated = dict(
        re.findall(
            r"^\| `(MAX_\w+)` \| ([\d,]+) \|", read_text(DOCS / "python" / "exactness.md"), re.M
        )
    )
    actual = {name: f"{n:,}" for name, n in vars(limits).items() if name.startswith("MAX_")}
    assert stated == actual


def test_the_testing_page_mentions_every_public_name():
    assert (
        find_unmentioned_names([*testing.__all__, *strategies.__all__], "testing-your-code.md")
        == []
    )


def test_the_command_line_reference_mentions_every_command_and_option():
    overview = run_command("purelinreg --help")
    commands = re.findall(r"^    (\w+)  ", overview, re.MULTILINE)
    helps = [overview, *(run_command(f"purelinreg {command} --help") for command in commands)]
    options = re.findall(r"--[a-z][a-z-]*", "\n".join(helps))
    assert "fit" in commands and "--predict" in options
    assert find_unmentioned_names([*commands, *options], "command-line.md") == []
