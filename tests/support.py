"""Examples and strategies that several test files share."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import datetime, timedelta
from fractions import Fraction
from io import StringIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import strategies as st

import purelinreg as plr

ROOT = Path(__file__).resolve().parent.parent

SYNTHETIC = ROOT / "tests" / "cases" / "synthetic.csv"
X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]
FIVE_CSV = "x,y\n1,2\n2,4\n3,5\n4,4\n5,7\n"
SHOPS_CSV = "shop,x,y\na,1,2\nb,2,4\nc,3,5\nd,4,4\ne,5,7\n"
PLANE = {"a": [1, 2, 3, 4, 5, 6, 7, 8], "b": [1, 0, 2, 5, 3, 9, 4, 4]}, [3, 1, 4, 1, 5, 9, 2, 6]

MARKUP_NAMES = ["<script>", "a|b", "50% & $x_1", '"><img src=x>']
NOISE = [(i * 7 % 5 - 2) / 100 for i in range(40)]
MIXED_TABLE = {
    "x": [value - 30.5 for value in range(11, 51)],
    "z": [1, 1, 2, 2, 5] * 8,
    "g": ["a", "b"] * 20,
    "y": [3 + i / 9 + e for i, e in enumerate(NOISE)],
}
FORMULA_KINDS = ["y ~ 1", "y ~ 1/x", "1/y ~ x", "y ~ x:g", "y ~ log(z) * x", "y ~ g * factor(z)"]

finite_floats = st.floats(allow_nan=False, allow_infinity=False)
# st.fractions gives the same values, but draws them five times as slowly.
small_fractions = st.builds(
    lambda twentieths, denominator: Fraction(twentieths * denominator // 20, denominator),
    st.integers(-2000, 2000),
    st.integers(1, 20),
)


@st.composite
def points(draw, values=small_fractions):
    """Draw (x, y) with at least two different values of x."""
    x = draw(st.lists(values, min_size=2, max_size=2, unique=True)) + draw(
        st.lists(values, max_size=8)
    )
    return x, [draw(values) for _ in x]


def contains_terms(text, *terms):
    """Return whether `text` contains every term, in any order and any letter case.

    A term is a name, a value, an option or a technical term, and must be a complete token: 5 does
    not match 15, -5 or 5.1, and x does not match x1, x^2 or --x. An int may have thousands
    separators. Only test_messages.py depends on the prose around the terms.
    """
    text = " ".join(text.split())
    for term in terms:
        pattern = f"{term:,}".replace(",", ",?") if isinstance(term, int) else re.escape(str(term))
        if not re.search(rf"(?<![\w.^-]){pattern}(?![\w^]|\.\d)", text, re.IGNORECASE):
            return False
    return True


@contextmanager
def assert_raises(exception_type, *terms):
    """Assert that the block raises `exception_type`, with every term in its message."""
    with pytest.raises(exception_type) as exception_info:
        yield exception_info
    message = str(exception_info.value)
    assert contains_terms(message, *terms), f"expected the terms {terms} in {message!r}"


def load_cases(name):
    return json.loads((ROOT / "tests" / "cases" / name).read_text(encoding="utf-8"))


def parse_csv(text, **options):
    return plr.read_csv(StringIO(text, newline=""), **options)


def get_estimates(model):
    """Return every exact coefficient, the intercept first if there is one."""
    return (*[model.exact.intercept] * model.has_intercept, *model.exact.coefficients.values())


def compute_exact_residuals(model, rows, y):
    """Return y − ŷ in Fractions, computed from the coefficients alone."""
    slopes = list(model.exact.coefficients.values())
    return [
        Fraction(value)
        - model.exact.intercept
        - sum(b * Fraction(v) for b, v in zip(slopes, row, strict=True))
        for row, value in zip(rows, y, strict=True)
    ]


def run_python(*arguments, **options):
    """Run Python with `arguments` in a subprocess, by default in the repository root."""
    settings = {"cwd": ROOT, "capture_output": True, "encoding": "utf-8", **options}
    return subprocess.run([sys.executable, *map(str, arguments)], **settings)


def generate_timestamps(step):
    return [datetime(2023, 12, 30, 22) + i * step for i in range(5)]


LONG_NAME = (
    "Mean weekly household spending on WIDGETS & gadgets (inflation-adjusted, 2020 dollars) "
)
EDGE_CASES = {
    "long names": ({LONG_NAME: X}, {"W" * 90: Y}),
    "other scripts": (
        {"每个家庭每周用于小部件和小工具的平均支出" * 2: X},
        {"Средний расход " * 5: Y},
    ),
    "long levels": ({"g": [f"{LONG_NAME[: 9 * (i % 12)]}{i % 12}!" for i in range(36)]}, range(36)),
    "tiny": ([v * 1e-300 for v in X], [v * -1e-9 for v in Y]),
    "huge": ([v * 3e307 for v in X], [v * 1e12 for v in Y]),
    "timestamps": ([17 * 10**17 + v for v in X], [-1e9 + v / 1000 for v in Y]),
    "millions": ([v * 1_234_567 for v in X], [v * 98_765_432 for v in Y]),
    "constant target": (X, [7] * 5),
    **{
        f"{unit} apart": ({"when": generate_timestamps(timedelta(**{unit: size}))}, Y)
        for unit, size in {
            "milliseconds": 1,
            "seconds": 9,
            "minutes": 40,
            "hours": 11,
            "days": 19,
            "weeks": 999,
        }.items()
    },
}


def get_labels(figure):
    return [element.text for element in ElementTree.fromstring(figure.svg).findall(".//{*}text")]
