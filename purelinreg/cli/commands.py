"""The commands. Each writes its files, and returns text or the contents of a JSON object."""

# Each command loads only the functions that it uses.
__lazy_modules__ = [
    f"{__package__}.points",
    "json",
    *(__name__.rsplit(".", 2)[0] + name for name in ("", ".api.diagnostics.diagnosis")),
]

import json
import math
import os
from argparse import Namespace
from typing import Any

from .. import Working, diagnose, explain, load, plot_residuals, report
from ..api.diagnostics.diagnosis import has_formula_advice, set_option_formatter
from ..errors import RegressionError
from ..reader import quote_argument
from ..render.document import Verbatim, render_text
from ..render.records import get_blocks
from ..render.text import format_list
from .context import build_context, describe_units, get_new_row_options
from .fit import run_fit
from .points import parse_points
from .predictions import compute_predictions, save_predictions
from .progress import show_progress

OUTPUT_OPTIONS = "plot", "save_predictions", "save_model", "output"
TEST_KEYS = "reset", "breusch_pagan", "shapiro_wilk", "jarque_bera", "durbin_watson"
FINDING_KEYS = "assumption", "verdict", "healthy", "seen", "advice"


def execute_command(options: Namespace) -> str:
    """Run the command, and return what to print."""
    outputs = [path for key in OUTPUT_OPTIONS if (path := vars(options).get(key))]
    _validate_distinct_paths([options.file, vars(options).get("predict_file")], outputs)
    commands = {
        "fit": run_fit,
        "check": run_check,
        "explain": run_explain,
        "report": run_report,
        "predict": run_predict,
    }
    with show_progress():
        result = commands[options.command](options)
    if isinstance(result, str):
        return f"{result}\n\nWrote {format_list(outputs)}." if outputs else result
    return json.dumps(_replace_non_finite(result), indent=2, allow_nan=False)


def run_check(options: Namespace) -> str | dict[str, Any]:
    context = build_context(options)
    model, notes = context.model, context.notes
    diagnosis = set_option_formatter(diagnose(model), _format_shell_option)
    if options.plot:
        plot_residuals(model).save(options.plot)
    has_column_options = options.x or options.y or options.degree > 1
    if has_column_options and has_formula_advice(diagnosis):
        notes = [*notes, "A formula replaces --x, --y and --degree."]
    if not options.json:
        return render_text([Verbatim(model.equation), *get_blocks(diagnosis), *notes])
    tests = {key: getattr(diagnosis, key) for key in TEST_KEYS}
    return {
        "n": model.n,
        "dropped_rows": context.dropped_row_count,
        **{key: {"statistic": test.statistic, "p": test.p} for key, test in tests.items()},
        "vif": diagnosis.vif,
        "lines": list(diagnosis.places),
        "leverage": diagnosis.leverage,
        "cooks_distance": diagnosis.cooks_distance,
        "studentized_residuals": diagnosis.studentized_residuals,
        "findings": [{key: getattr(f, key) for key in FINDING_KEYS} for f in diagnosis.findings],
        "notes": [diagnosis.overview, *notes],
    }


def run_explain(options: Namespace) -> str:
    context = build_context(options)
    solution = explain(**context.fit_arguments, all_rows=options.all_rows)
    return str(getattr(Working((*get_blocks(solution), *context.notes)), options.format))


def run_report(options: Namespace) -> str:
    context = build_context(options)
    points = parse_points(
        context.model, options.predict, get_new_row_options(context.model, options)
    )
    page = report(
        context.model,
        context.training_set,
        test=context.test_set,
        weights=context.fit_arguments["weights"],
        level=options.level,
        covariance=options.covariance,
        notes=context.data_notes,
        predict=[point.to_scalars() for point in points] or None,
        title=options.title,
    )
    page.save(options.output)
    return render_text([Verbatim(context.model.equation), *context.notes])


def run_predict(options: Namespace) -> str | dict[str, Any]:
    model = load(options.file)
    read_options = get_new_row_options(model, options)
    predictions = compute_predictions(model, options, read_options)
    if options.save_predictions and predictions.raw_table:
        save_predictions(model, predictions.raw_table, options.save_predictions)
    if options.json:
        return {
            "target": model.target,
            "equation": model.equation,
            "predictions": predictions.to_json(),
            "notes": list(dict.fromkeys([*describe_units(model), *predictions.collect_notes()])),
        }
    notes = render_text([*describe_units(model), *predictions.file_notes])
    sections = [render_text([Verbatim(model.equation)]), *predictions.render_sections(), notes]
    return "\n\n".join(filter(None, sections))


def _format_shell_option(name: str, value: str) -> str:
    if name == "covariance":  # an option of fit, and not of check
        return f"purelinreg fit ... --{name} {value}"
    return f"--{name} {quote_argument(value)}"


def _validate_distinct_paths(inputs: list[str | None], outputs: list[str]) -> None:
    """Raise RegressionError if an output would overwrite an input or another output."""
    paths = ["/dev/stdin" if path == "-" else path for path in inputs if path]
    for path in outputs:
        if any(_is_same_file(path, other) for other in paths):
            raise RegressionError(
                f"Writing {path} would replace an input or another output. Choose another name."
            )
        paths.append(path)


def _is_same_file(a: str, b: str) -> bool:
    if os.path.exists(a) and os.path.exists(b):
        return os.path.isfile(a) and os.path.samefile(a, b)
    return os.path.realpath(a) == os.path.realpath(b)


def _replace_non_finite(value: Any) -> Any:
    """JSON has no nan or infinity, so they become null."""
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(_replace_non_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
