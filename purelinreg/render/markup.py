"""Render the blocks of a document as LaTeX or as Markdown."""

import re
from collections.abc import Iterable, Sequence
from itertools import batched

from .document import Block, Derivation, Heading, Math, Ratio, TableBlock, escape_control_characters

LATEX_PREAMBLE = [
    r"\documentclass{article}",
    r"\usepackage[T1]{fontenc}",
    r"\usepackage[margin=2cm]{geometry}",
    r"\usepackage{amsmath,graphicx}",
    # \fitted shrinks its content to the width of the page, if it is wider.
    r"\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}",
    r"\setlength{\parindent}{0pt}",
    r"\setlength{\parskip}{1ex}",
]
LATEX_SYMBOLS = {
    "Σ": r"\sum ", "·": r" \cdot ", "−": "-", "²": "^2", "≈": r"\approx", "…": r"\dots",
    "x̄": r"\bar{x}", "ȳ": r"\bar{y}", "ŷ": r"\hat{y}", "ᵢ": "_i", "ⱼ": "_j",
}  # fmt: skip
LATEX_ESCAPES = str.maketrans({
    **{character: "\\" + character for character in "&%$#_{}"},
    # Without braces, these could form a ligature or an argument of the preceding command.
    **{character: f"{{{character}}}" for character in "[]*-`"},
    **{symbol: f"${LATEX_SYMBOLS[symbol]}$" for symbol in "Σ−²≈…ȳŷ"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
})  # fmt: skip
MARKDOWN_ESCAPES = str.maketrans({
    **{character: "\\" + character for character in "\\`*_[]|$#~"},
    "<": "&lt;", ">": "&gt;", "&": "&amp;",
})  # fmt: skip
MAX_ROWS_PER_PAGE = 40
SUBSCRIPT_DIGITS = "₀₁₂₃₄₅₆₇₈₉"


def render_latex(blocks: Iterable[Block]) -> str:
    """Return `blocks` as a complete document that pdflatex compiles."""
    body = [r"\begin{document}", *map(_render_latex_block, blocks), r"\end{document}"]
    return "\n\n".join(["\n".join(LATEX_PREAMBLE), *body])


def render_markdown(blocks: Iterable[Block]) -> str:
    """Return `blocks` as Markdown, with formulas between $$ signs for GitHub and Jupyter."""
    return "\n\n".join(map(_render_markdown_block, blocks))


def _render_latex_block(block: Block) -> str:
    match block:
        case Heading(text):
            return rf"\subsection*{{{_render_latex_text(text)}}}"
        case Derivation():
            return rf"\[\fitted{{$\displaystyle{_render_derivation(block)}$}}\]"
        case TableBlock():
            return _render_latex_table(block)
    return _render_latex_text(block)


def _render_latex_table(table: TableBlock) -> str:
    """Return one tabular environment for each page, because it cannot break across pages."""
    header, *rows = [
        " & ".join(map(_render_latex_text, row)) + r" \\" for row in (table.header, *table.rows)
    ]
    opening = rf"\fitted{{\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}"
    return "\n\n".join(
        "\n".join([opening, header, r"\hline", *page_rows, r"\end{tabular}}"])
        for page_rows in batched(rows, MAX_ROWS_PER_PAGE, strict=False)
    )


def _render_latex_text(text: str) -> str:
    if isinstance(text, Math):
        return f"${_render_math(text)}$" if text else ""
    return escape_control_characters(text).translate(LATEX_ESCAPES)


def _render_derivation(derivation: Derivation) -> str:
    lines = [
        f"&{_render_math(relation)} {_render_math(step)}"
        for relation, step in derivation.get_lines()
    ]
    body = _render_math(derivation.subject) + " " + " \\\\\n".join(lines)
    return f"\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n"


def _render_math(expression: str | Ratio) -> str:
    r"""Translate Unicode notation to LaTeX's math mode.

    >>> print(_render_math(Ratio("Σx²", "√(2e-9)")))
    \frac{\sum x^2}{\sqrt{2 \times 10^{-9}}}
    """
    if isinstance(expression, Ratio):
        numerator, denominator = map(_render_math, expression)
        return rf"\frac{{{numerator}}}{{{denominator}}}"
    latex = re.sub(r"(MAE|R?MSE|SE|undefined)", r"\\mathrm{\1}", expression)
    latex = re.sub(r"(?<=\d)e(-?\d+)", r" \\times 10^{\1}", latex)
    latex = re.sub(r"√\((.*)\)", r"\\sqrt{\1}", latex)
    latex = re.sub(f"([{SUBSCRIPT_DIGITS}]+)", r"_{\1}", latex)
    for symbol, command in LATEX_SYMBOLS.items():
        latex = latex.replace(symbol, command)
    return latex.translate(str.maketrans(SUBSCRIPT_DIGITS, "0123456789"))


def _render_markdown_block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_escape_markdown(text)}"
        case Derivation():
            return f"$${_render_derivation(block)}$$"
        case TableBlock(header, rows):
            alignment = "| :-- |" + " --: |" * (len(header) - 1)
            lines = [_render_markdown_row(header), alignment, *map(_render_markdown_row, rows)]
            return "\n".join(lines)
    # A paragraph that starts with "1. " or "- " would be read as a list item.
    return re.sub(r"^(\d*)([-+.)]) ", r"\1\\\2 ", _escape_markdown(block))


def _render_markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_escape_markdown, cells))} |"


def _escape_markdown(text: str) -> str:
    return escape_control_characters(text).translate(MARKDOWN_ESCAPES)
