"""A document is a list of blocks. Render it as plain text for a terminal, or as HTML.

A result describes its content once, as blocks. Each output format (Markdown and LaTeX are in
markup.py) lays the blocks out, and escapes the user's text so that it is never read as markup.
"""

__lazy_modules__ = ["html", "textwrap", "unicodedata"]

import html
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

PAGE_WIDTH = 88

# Format characters (Unicode category Cf) are invisible, and some reorder the text after them.
# These patterns match the ones that correct spelling needs, and the joiners that it does not.
SPELLING_PATTERN = (
    r"[\u200c\u200d]"  # the joiners of emoji, Persian and the Indic scripts
    r"|\U0001f3f4[\U000e0030-\U000e007a]{3,6}\U000e007f"  # the flag of a region, such as Wales
    r"|[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\U000110bd\U000110cd]"  # signs that are visible
    r"|\u180e"  # Mongolian's vowel separator
)
JOINERS_IN_LATIN_PATTERN = r"(?<![^\x00-\xff])[\u200c\u200d]+(?![^\x00-\xff])"


class Math(str):
    """Mathematical notation, such as Σx². LaTeX does not escape it, so it is never user input."""


class Verbatim(str):
    """A line that must not be wrapped, such as an equation."""


class Ratio(NamedTuple):
    """A quotient in a derivation, which is typeset as a fraction where the format allows."""

    numerator: str
    denominator: str

    def __str__(self) -> str:
        return " / ".join(f"({part})" if " " in part or "/" in part else part for part in self)


class Heading(NamedTuple):
    """The title of a section."""

    text: str


class TableBlock(NamedTuple):
    """A table whose first column holds row labels, and whose other columns hold numbers."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Derivation(NamedTuple):
    """A chain of equalities in `Math` notation: subject = formula = substituted values = result."""

    subject: str
    steps: Sequence[str | Ratio]
    is_rounded: bool = False  # whether the last step is approximate

    def get_lines(self) -> list[tuple[str, str | Ratio]]:
        """Return each step with the relation, = or ≈, that precedes it."""
        relations = ["="] * (len(self.steps) - 1) + ["≈" if self.is_rounded else "="]
        return list(zip(relations, self.steps, strict=True))


type Block = str | Heading | TableBlock | Derivation  # a plain str is a paragraph


def render_text(blocks: Iterable[Block]) -> str:
    """Return `blocks` as plain text, with paragraphs wrapped at PAGE_WIDTH."""
    return "\n\n".join(map(_render_text_block, blocks))


def render_html(blocks: Iterable[Block]) -> str:
    """Return `blocks` as one HTML element, for display in a notebook."""
    body = "\n".join(map(render_html_block, blocks))
    # These classes stop Jupyter from reading the text between two $ signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{body}\n</div>'


def render_html_block(block: Block) -> str:
    """Return `block` as one HTML element."""
    match block:
        case Heading(text):
            return render_element("h3", text)
        case TableBlock(header, rows):
            head = _render_html_row("th", header)
            body = "\n".join(_render_html_row("td", row) for row in rows)
            table = f"<table>\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"
            return f'<div class="grid">{table}</div>'
        case Derivation(subject):
            steps = " ".join(
                f"<span>{relation} {_render_html_step(step)}</span>"
                for relation, step in block.get_lines()
            )
            return f'<p class="steps">{escape_html(subject)} {steps}</p>'
        case Verbatim():
            return f"<p>{render_element('code', block)}</p>"
    no_wrap = r'<span style="white-space:nowrap">\g<0></span>'  # or a line may end inside 1e-9
    return f"<p>{re.sub(r'[0-9.]+e-[0-9]+', no_wrap, escape_html(block))}</p>"


def render_element(tag: str, text: str) -> str:
    """Return the HTML or SVG element `tag`, with the escaped `text` as its content."""
    return f"<{tag}>{escape_html(text)}</{tag}>"


def escape_html(text: str) -> str:
    """Return `text` escaped for the content or a quoted attribute of an HTML or SVG element."""
    return html.escape(escape_control_characters(text))


def escape_control_characters(text: str) -> str:
    r"""Return `text` without characters that a terminal executes, XML forbids or a reader misses.

    A control character becomes a space. An invisible format character becomes its escape sequence.

    >>> print(escape_control_characters("tab\tand\u202eoverride"))
    tab and\u202eoverride
    """
    if text.isprintable():
        return text
    text = re.sub(f"(?s)({SPELLING_PATTERN})|.", lambda m: m[1] or _escape_character(m[0]), text)
    return re.sub(JOINERS_IN_LATIN_PATTERN, lambda m: "".join(map(_escape_character, m[0])), text)


def measure_display_width(text: str) -> int:
    """Return the terminal columns of `text`: 0 for the bar of x̄, and 2 for a Chinese character."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character) and unicodedata.category(character) != "Cf"
    )


def _escape_character(character: str) -> str:
    category, code = unicodedata.category(character), ord(character)
    if category == "Cf":
        return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
    # Controls, surrogates, line and paragraph separators, and the two noncharacters of XML
    return " " if category in ("Cc", "Cs", "Zl", "Zp") or code in (0xFFFE, 0xFFFF) else character


def _render_text_block(block: Block) -> str:
    match block:
        case Heading(text):
            title = escape_control_characters(text)
            return f"{title}\n{'-' * measure_display_width(title)}"
        case TableBlock():
            return _render_text_table(block)
        case Derivation(subject):
            indent = " " * measure_display_width(subject)
            lines = [f"{relation} {step}" for relation, step in block.get_lines()]
            return f"{subject} " + f"\n{indent} ".join(lines)
        case Verbatim():
            return escape_control_characters(block)
    return textwrap.fill(
        escape_control_characters(block), PAGE_WIDTH, break_long_words=False, break_on_hyphens=False
    )


def _render_text_table(table: TableBlock) -> str:
    """Align the labels on the left and the numbers on the right."""
    rows = [list(map(escape_control_characters, row)) for row in (table.header, *table.rows)]
    widths = [max(map(measure_display_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = []
        for column_index, cell in enumerate(row):
            padding = " " * (widths[column_index] - measure_display_width(cell))
            cells.append(padding + cell if column_index else cell + padding)
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _render_html_step(step: str | Ratio) -> str:
    if isinstance(step, str):
        return escape_html(step)
    numerator, denominator = step
    # The styles are inline, because a notebook does not load the report's style sheet.
    return (
        '<span style="display:inline-grid;text-align:center;vertical-align:middle">'
        f'<span style="border-bottom:1px solid">{escape_html(numerator)}</span>'
        f"{render_element('span', denominator)}</span>"
    )


def _render_html_row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(render_element(tag, cell) for cell in cells)}</tr>"
