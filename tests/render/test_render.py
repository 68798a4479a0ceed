"""Rendered text shows every character, and does not depend on the caller's global state."""

import decimal
import locale
import shutil
import subprocess
import sys
import unicodedata
from datetime import date, timedelta
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import X, Y, get_labels

from purelinreg.columns.dates import to_days
from purelinreg.columns.exact import RationalColumn
from purelinreg.render.charts.chart import Chart, render_figure
from purelinreg.render.charts.marks import CIRCLES, Mark
from purelinreg.render.document import (
    Heading,
    TableBlock,
    Verbatim,
    escape_control_characters,
    render_html,
    render_text,
)
from purelinreg.render.markup import render_latex, render_markdown
from purelinreg.render.text import format_fraction, format_number, format_p_value

WELSH_FLAG = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
TEXT_WITH_FORMAT_CHARACTERS = {
    "emoji": "\U0001f469\u200d\U0001f52c \U0001f3f3\ufe0f\u200d\U0001f308",
    "flag": WELSH_FLAG,
    "Persian": "می\u200cخواهم PDF\u200cها",
    "Hindi": "क्\u200dष क्\u200cष",
    "Malayalam": "അവന്\u200d",
    "Arabic number sign": "\u0600١٢",
}


def render_chart(text="", x=X, **options):
    mark = Mark(CIRCLES, RationalColumn.from_fractions(x), RationalColumn(Y), text)
    return render_figure([Chart(text, [text], text, text, [mark], **options)])


def render_every_format(text):
    blocks = [text, Verbatim(text), Heading(text), TableBlock([text, "n"], [[text, "1"]])]
    figure = render_chart(text)
    renderers = [render_text, render_html, render_markdown, render_latex]
    return [*(render(blocks) for render in renderers), figure.svg, repr(figure)]


# Control characters


@pytest.mark.parametrize(
    "character", "\u202a\u202e\u2066\u2069\u200e\u061c\u200b\u200d\u2060\ufeff\u00ad\U000e0041"
)
def test_an_invisible_character_is_shown_as_an_escape_in_every_format(character):
    for output in render_every_format(f"a{character}b"):
        assert character not in output and f"{ord(character):04x}b" in output


@pytest.mark.parametrize("name", TEXT_WITH_FORMAT_CHARACTERS)
def test_format_characters_that_spelling_needs_are_kept(name):
    text = TEXT_WITH_FORMAT_CHARACTERS[name]
    assert all(text in output for output in render_every_format(text))
    assert escape_control_characters(f"{text}\u202e{text}") == rf"{text}\u202e{text}"


def test_only_a_few_format_characters_are_kept_between_latin_letters():
    characters = (chr(code) for code in range(sys.maxunicode + 1))
    texts = [f"a{c}b" for c in characters if unicodedata.category(c) == "Cf"]
    kept = [text[1] for text in texts if escape_control_characters(text) == text]
    scripts = {unicodedata.name(character).split()[0] for character in kept}
    assert scripts == {"ARABIC", "SYRIAC", "KAITHI", "MONGOLIAN"} and "\u061c" not in kept


@given(st.text("a é\x1b\u2028\u202e\u200c\u200d\ufeff\ud800\u0645" + WELSH_FLAG))
def test_escaping_twice_changes_nothing_more(text):
    escaped = escape_control_characters(text)
    assert escape_control_characters(escaped) == escaped


def test_a_table_stays_aligned():
    table = TableBlock(["name", "n"], [["a\u202e", "1"], ["م\u200cن", "2"]])
    assert render_text([table]).splitlines() == ["name     n", r"a\u202e  1", "م\u200cن       2"]


def test_wrapping_a_label_does_not_split_a_flag():
    assert not any("\\" in label for label in get_labels(render_chart(WELSH_FLAG * 40)))


# The decimal context and the locale


def render_numbers():
    return [
        *map(format_number, [Fraction(2, 3), 0.1, 1e300, 1e-300, 123456789.5, 2.0000005]),
        format_p_value(5.245e-21),
        format_fraction(Fraction(10**40, 7)),
        render_chart(x=[Fraction(10**18 + value, 1000) for value in X]).svg,
    ]


DECIMAL_SETTINGS = [
    {"prec": 2},
    {"rounding": decimal.ROUND_DOWN},
    {"Emin": -5, "Emax": 5},
    {"clamp": 1, "Emax": 5, "capitals": 0},
    {"traps": dict.fromkeys(decimal.DefaultContext.traps, True)},  # Inexact and FloatOperation too
]


@pytest.mark.parametrize("settings", DECIMAL_SETTINGS, ids=lambda settings: next(iter(settings)))
def test_numbers_do_not_depend_on_the_decimal_context(settings, monkeypatch):
    expected = render_numbers()
    with decimal.localcontext(**settings) as context:
        context.clear_flags()
        assert render_numbers() == expected
        assert not any(context.flags.values())
    for name, value in settings.items():
        if name == "traps":  # the attribute is a view, which could not restore itself
            for signal in value:
                monkeypatch.setitem(decimal.DefaultContext.traps, signal, True)
        else:
            monkeypatch.setattr(decimal.DefaultContext, name, value)
    assert render_numbers() == expected


@pytest.fixture
def foreign_locale(tmp_path, monkeypatch):
    """Select a locale whose months are M1 to M12. It is compiled, since few machines have one."""
    if not shutil.which("localedef"):
        pytest.skip("compiling a locale needs glibc's localedef")
    months = ";".join(f'"M{month}"' for month in range(1, 13))
    characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    (tmp_path / "source").write_text(f"LC_TIME\nabmon {months}\nEND LC_TIME\n")
    (tmp_path / "charmap").write_text(f"<code_set_name> ASCII\nCHARMAP\n{characters}END CHARMAP\n")
    command = ["localedef", "--force", "-i", "./source", "-f", "./charmap", "./xx_XX"]
    subprocess.run(command, cwd=tmp_path, capture_output=True)  # it warns of the omitted fields
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    previous = locale.setlocale(locale.LC_TIME)
    locale.setlocale(locale.LC_TIME, "xx_XX")
    yield
    locale.setlocale(locale.LC_TIME, previous)


@pytest.mark.parametrize(("step_days", "expected"), [(1, "03 Mar"), (30, "May 2024")])
def test_month_names_do_not_depend_on_the_locale(foreign_locale, step_days, expected):
    start = date(2024, 3, 1)
    assert start.strftime("%b") == "M3"
    x = [to_days(start + timedelta(step_days * value)) for value in X]
    assert expected in get_labels(render_chart(x=x, x_is_date=True))
