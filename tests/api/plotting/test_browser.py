"""Plots and reports in a browser: no label overlaps or is clipped, and no page overflows."""

import shutil

import pytest
from support import EDGE_CASES

import purelinreg as plr

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")

OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
FIND_LAYOUT_ERRORS_SCRIPT = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll("text")];
    const box = label => label.getBoundingClientRect();
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
                           && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
    const isClipped = a => a.left < frame.left || a.right > frame.right
                    || a.top < frame.top || a.bottom > frame.bottom;
    const collides = a => labels.some(b => a !== b && overlap(box(a), box(b)));
    return labels.filter(a => isClipped(box(a)) || collides(a)).map(a => a.textContent);
})"""


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    if not path:
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=OFFLINE_FLAGS)


def assert_valid_layout(browser, path):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert requests == [path.as_uri()]
    assert page.locator("svg").count() >= 2
    for width in 1280, 360:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(FIND_LAYOUT_ERRORS_SCRIPT) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.add_style_tag(content="svg { font-family: 'DejaVu Sans' }")  # among the widest in use
    assert page.evaluate(FIND_LAYOUT_ERRORS_SCRIPT) == []
    page.close()


@pytest.mark.parametrize("name", EDGE_CASES)
def test_reports_on_edge_cases(browser, tmp_path, name):
    x, y = EDGE_CASES[name]
    plr.report(plr.fit(x, y), x, y, test=(x, y)).save(tmp_path / "report.html")
    assert_valid_layout(browser, tmp_path / "report.html")


@pytest.mark.parametrize(
    "command_line",
    [
        "Salary_dataset.csv --test-size 0.2",
        "Advertising.csv",
        "insurance.csv --x age bmi smoker region",
        "Auto.csv --y mpg --x horsepower --degree 2",
    ],
)
def test_reports_on_public_data(browser, data, cli, tmp_path, command_line):
    file, *arguments = command_line.split()
    cli.get_output("report", data / file, *arguments, "--output", "report.html")
    assert_valid_layout(browser, tmp_path / "report.html")
