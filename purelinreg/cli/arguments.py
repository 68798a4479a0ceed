"""The commands and their options."""

__lazy_modules__ = [f"{__name__.rsplit('.', 2)[0]}.render.files"]

import argparse
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from .. import __version__
from ..errors import RegressionError
from ..render.document import PAGE_WIDTH
from ..render.files import has_conflicting_suffix

COMMANDS = {
    "fit": "fit a model: the equation, its scores and its predictions",
    "check": "check the assumptions of the model",
    "explain": "show the worked solution",
    "report": "write one HTML page that explains the model",
    "predict": "predict from a model that fit has saved",
}
COVARIANCE_KINDS = "classical", "HC0", "HC1", "HC2", "HC3", "unscaled"


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Return the options, or raise RegressionError."""
    parser = _Parser(
        prog="purelinreg", description="Exact least-squares regression on a data file."
    )
    parser.add_argument("--version", action="version", version=f"purelinreg {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    # Building the parsers of the other commands would only slow the start.
    for name in [argument for argument in argv[:1] if argument in COMMANDS] or COMMANDS:
        input_parser = _build_saved_model_parser() if name == "predict" else _build_model_parser()
        parents = [input_parser, _build_output_parser(name), _build_reader_parser()]
        commands.add_parser(name, help=COMMANDS[name], description=COMMANDS[name], parents=parents)
    options = parser.parse_args(argv)
    if message := _find_conflict(vars(options)):
        parser.error(message)
    return options


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any):
        # Querying the terminal's width and colors would take longer than fitting a small file.
        formatter = partial(argparse.HelpFormatter, width=PAGE_WIDTH)
        settings |= {"formatter_class": formatter, "color": False}
        super().__init__(**settings)
        # argparse has no public way to take -$5 for a value, as it takes -5.
        self._negative_number_matcher = re.compile(r"-[\d.$£€]")

    def error(self, message: str) -> NoReturn:
        raise RegressionError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def _find_conflict(options: dict[str, Any]) -> str | None:
    requirements = [("bands", "plot"), ("shuffle", "folds")]
    requirements += (
        [("save_predictions", "predict_file")] if options["command"] == "predict" else []
    )
    for option, required in requirements:
        if options.get(option) and options[required] is None:
            return f"option --{option} requires --{required}".replace("_", "-")
    if options.get("formula") is not None and (
        options["x"] or options["y"] or options["degree"] != 1
    ):
        return "option --formula names the target and every term, so omit --x, --y and --degree"
    if len(options.get("inverse") or []) > 1:
        return "option --inverse takes the responses of one sample, so it cannot be repeated"
    return None


def _build_saved_model_parser() -> _Parser:
    parser = _Parser(add_help=False)
    parser.add_argument("file", metavar="MODEL.json", help="from fit --save-model")
    return parser


def _build_model_parser() -> _Parser:
    parser = _Parser(add_help=False)
    parser.add_argument("file", metavar="FILE", help="a CSV or .xlsx file, or - for standard input")
    add = parser.add_argument_group("the model").add_argument
    add(
        "--x",
        nargs="+",
        action="extend",
        metavar="COLUMN",
        help="the features, by name or by number from 1 (default: the other numeric columns)",
    )
    add("--y", metavar="COLUMN", help="the target (default: the last numeric column)")
    add("--formula", metavar="TEXT", help='instead of those, such as "log(y) ~ a + b * c"')
    add(
        "--test-size", type=_parse_size, metavar="SIZE", help="hold out a proportion or a row count"
    )
    add("--seed", type=int, default=42, help="selects the rows to hold out (default: 42)")
    add("--degree", type=int, default=1, metavar="N", help="fit a polynomial")
    add("--no-intercept", dest="intercept", action="store_false", help="fit through the origin")
    add("--weights", metavar="COLUMN", help="the weight of each row")
    return parser


def _build_output_parser(command: str) -> _Parser:
    parser = _Parser(add_help=False)
    group = parser.add_argument_group("the output")

    def add_option(commands: str, option: str, text: str, **settings: Any) -> None:
        if command in commands.split():
            group.add_argument(option, help=text, **settings)

    def add_path(commands: str, option: str, text: str, suffix: str, **settings: Any) -> None:
        parse_path = partial(_parse_output_path, suffix)
        add_option(commands, option, text, type=parse_path, metavar=f"OUT{suffix}", **settings)

    values = {"nargs": "+", "action": "append", "default": [], "metavar": "VALUE"}
    flag, level = {"action": "store_true"}, {"type": _parse_proportion, "default": 0.95}
    covariance = {
        "default": "classical",
        "type": _parse_covariance,
        "choices": COVARIANCE_KINDS,
        "metavar": "KIND",
    }
    formats = {"choices": ["text", "markdown", "latex"], "default": "text"}
    add_option("fit report predict", "--predict", "at 10, or TV=100 radio=20; repeatable", **values)
    add_option("fit predict", "--predict-file", "predict for the rows of a file", metavar="NEW.csv")
    add_path("fit predict", "--save-predictions", "write the rows with their predictions", ".csv")
    add_option("fit", "--inverse", "estimate x from these responses of one sample", **values)
    add_option("fit report predict", "--level", "the confidence level (default: 0.95)", **level)
    add_option(
        "fit report", "--covariance", "classical (default), HC0 to HC3, or unscaled", **covariance
    )
    add_option("fit", "--anova", "print the analysis of variance", **flag)
    add_option("fit", "--folds", "run K-fold cross-validation", type=int, metavar="K")
    add_option("fit", "--shuffle", "shuffle by --seed before making the folds", **flag)
    add_path("fit", "--plot", "plot the fit", ".svg")
    add_path("check", "--plot", "plot the residuals", ".svg")
    add_option(
        "fit", "--bands", "shade the confidence and prediction intervals in the plot", **flag
    )
    add_path("fit", "--save-model", "write the model, for the predict command", ".json")
    add_option("fit check predict", "--json", "print JSON", **flag)
    add_option("explain", "--format", "(default: text)", **formats)
    add_option("explain", "--all-rows", "do not abridge long tables", **flag)
    add_path("report", "--output", "where to write the page", ".html", required=True)
    add_option("report", "--title", "the heading of the page", metavar="TEXT")
    return parser


def _build_reader_parser() -> _Parser:
    parser = _Parser(add_help=False)
    add = parser.add_argument_group(
        "reading the file (an error says when one is needed)"
    ).add_argument
    add(
        "--sheet",
        metavar="NAME",
        help="of a workbook (default: the first visible one with the columns)",
    )
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 (default: utf-8)")
    add("--delimiter", metavar="C", help="the cell delimiter, such as ;, tab or space")
    add("--decimal", metavar="C", help="the decimal separator: a point or a comma")
    add("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")
    add("--header", metavar="LINE", help="the line that names the columns, or none")
    add("--skip", action="append", metavar="LINES", help="lines that are not data: 7,9-12,40-")
    add("--keep", action="append", metavar="LINES", help="lines that are data")
    add("--missing", action="append", metavar="CODE", help="a missing-value code; repeatable")
    return parser


def _parse_size(text: str) -> float:
    return int(text) if text.isdecimal() else _parse_proportion(text)


def _parse_proportion(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"expected a proportion, such as 0.2; got {text!r}"
        ) from None


def _parse_covariance(text: str) -> str:
    return text.upper() if text.upper().startswith("HC") else text


def _parse_output_path(suffix: str, path: str) -> str:
    if path == "-" or has_conflicting_suffix(path, suffix):
        raise argparse.ArgumentTypeError(f"cannot write {path!r}; the name must end in {suffix}")
    return path
