"""`report`: one self-contained HTML page, with the findings first and the evidence after them."""

import os
import pkgutil
from collections.abc import Iterable, Sequence
from typing import Any

from ...columns.coercion import get_column_keys
from ...columns.names import find_matching_names
from ...columns.typed import NumericColumn
from ...inputs.captions import to_sentences, validate_title
from ...inputs.containers import Frame, get_column_name
from ...inputs.dataset import Dataset
from ...inputs.validation import validate_level
from ...render.charts.chart import Figure, render_panels
from ...render.document import (
    Block,
    Verbatim,
    escape_control_characters,
    escape_html,
    render_element,
    render_html_block,
)
from ...render.files import write_text
from ...render.records import Record, get_blocks
from ...render.text import format_count, format_list
from ..analysis.covariance import Covariance, resolve_covariance
from ..analysis.intervals import intervals
from ..analysis.residuals import analyze_residuals
from ..analysis.summary import summary
from ..diagnostics.diagnosis import Diagnosis, build_diagnosis, set_option_formatter
from ..diagnostics.findings import Verdict, tabulate_findings
from ..fitting.descent import LinearPredictor
from ..fitting.model import Model, get_dataset, get_source_columns, unwrap_model
from ..fitting.scores import format_scores, score_model
from ..fitting.solving import FittedModel
from ..plotting.effect_plots import draw_effects
from ..plotting.plots import draw_fit, find_x_feature, has_one_numeric_feature, match_test_set
from ..plotting.residual_plots import draw_residuals
from . import interpretation
from .contrasts import compute_contrasts
from .worked_solution import build_worked_solution

MAX_WORKED_ROWS = 50  # nobody checks more by hand
MAX_FEATURES_IN_TITLE = 4
EFFECT_PLOTS_CAPTION = (
    "The points are the rows. The lines are what the model predicts as one feature changes and "
    "the others stay at typical values, so they need not pass through the middle of the points."
)


def report(
    model: Model,
    x: Any = None,
    y: Any = None,
    test: Any = None,
    *,
    weights: Any = None,
    level: float = 0.95,
    covariance: Covariance | str | None = None,
    notes: str | Sequence[str] | None = (),
    predict: Any = None,
    title: str | None = None,
) -> Report:
    """Return a page about `model` for a general reader. It has no scripts and fetches nothing.

    x, y and `weights` are the fitted rows, which are needed only if `model` has not kept them.
    `test` is (x_test, y_test), `level` is the confidence level, and `covariance`, such as "HC3", is
    as for `summary`. `notes` are sentences about the data, `predict` is one point or many, as for
    `model.predict`, and `title` is the heading.

    >>> from purelinreg import fit
    >>> report(fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 7]))
    <Report: y, predicted from x>

    Raises DataError if the rows are not the fitted ones, or if other rows do not match the model,
    and RegressionError if an option is invalid.
    """
    fitted, level = unwrap_model(model), validate_level(level)
    title, notes = validate_title(title) or _write_title(fitted), to_sentences(notes)
    analysis = analyze_residuals(fitted, get_dataset(model, x, y, weights))
    training_set, test_set = analysis.dataset, match_test_set(fitted, test)
    diagnosis = set_option_formatter(build_diagnosis(analysis), None)
    band_level = level if has_one_numeric_feature(fitted) else None
    covariance = resolve_covariance(model, covariance, analysis)
    predictor = LinearPredictor.from_model(fitted)
    unused_columns = _find_unused_columns(model, x, y, weights)
    sections = [
        render_element("h1", title),
        *_render_findings(fitted, training_set, level, covariance, unused_columns),
        _render_figure(draw_fit(predictor, training_set, test_set, band_level)),
        *_render_accuracy(fitted, training_set, test_set, diagnosis),
        *_render_list("Predictions", _describe_predictions(fitted, predict, level)),
        *_render_model(fitted, training_set, level, covariance),
        *_render_checks(diagnosis),
        _render_figure(draw_residuals(analysis)),
    ]
    if fitted.is_simple_ols and fitted.sums.n <= MAX_WORKED_ROWS:
        steps = build_worked_solution(fitted, training_set, all_rows=True)
        sections += [render_element("h2", "The worked solution"), *_render_blocks(steps)]
    sections += _render_list("About the data", notes)
    return Report(title, _render_page(title, sections))


class Report(Record):
    """The result of `report`. A notebook displays it, and `html` is the source of the page."""

    title: str
    html: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to `path`. Raises RegressionError on failure."""
        write_text(path, self.html, ".html")

    def __repr__(self) -> str:
        return escape_control_characters(f"<Report: {self.title}>")

    def _repr_html_(self) -> str:
        # An iframe keeps the page's styles apart from the notebook's.
        attributes = 'sandbox style="width:100%;height:40em;border:0"'
        return f'<iframe {attributes} srcdoc="{escape_html(self.html)}"></iframe>'


def _write_title(fitted: FittedModel) -> str:
    names = list(fitted.formula.features)
    if (other_count := len(names) - MAX_FEATURES_IN_TITLE) > 1:  # one name is as short as a count
        names[MAX_FEATURES_IN_TITLE:] = [format_count(other_count, "other feature")]
    return f"{fitted.schema.target.name}, predicted from {format_list(names) or 'its mean'}"


def _find_unused_columns(model: Model, x: Any, y: Any, weights: Any) -> list[str]:
    schema = unwrap_model(model).schema
    if not all(feature.is_named for feature in schema.features):
        return []
    if x is None:
        names, (_, y, weights) = get_source_columns(model), get_dataset(model)
    else:
        names = [] if get_column_keys(x) is None else Frame(x).names
    used = [*schema.feature_names, schema.target.name, get_column_name(y), get_column_name(weights)]
    return [name for name in names if not find_matching_names(name, used)]


def _render_findings(
    fitted: FittedModel,
    dataset: Dataset,
    level: float,
    covariance: Covariance,
    unused_columns: Sequence[str],
) -> list[str]:
    lead, table = "The model has no feature whose effect can be stated on its own.", []
    if contrasts := compute_contrasts(fitted, dataset, level, covariance):
        strongest = max(contrasts, key=lambda contrast: round(contrast.strength, 9))
        lead = interpretation.describe_contrast(fitted, strongest, level)
        table = interpretation.tabulate_contrasts(fitted, contrasts, level) if contrasts[1:] else []
    blocks = [
        *interpretation.describe_groups(fitted, level, covariance),
        *table,
        *interpretation.describe_covariance(covariance),
        *interpretation.describe_caveats(fitted, unused_columns),
    ]
    return [f'<p class="lead">{escape_html(lead)}</p>', *_render_blocks(blocks)]


def _render_accuracy(
    fitted: FittedModel, training_set: Dataset, test_set: Dataset | None, diagnosis: Diagnosis
) -> list[str]:
    scores = score_model(fitted, test_set or training_set)
    scale = "" if fitted.formula.target.is_feature else f", for {fitted.schema.target.name} itself"
    paragraphs = [
        interpretation.describe_accuracy(fitted, scores, is_test_set=test_set is not None),
        f"In technical terms{scale}: {format_scores(scores)}.",
    ]
    if diagnosis.concerns:
        verb = "indicates" if len(diagnosis.concerns) == 1 else "indicate"
        paragraphs.append(
            f"These figures may be unreliable: {len(diagnosis.concerns)} of the "
            f"{len(diagnosis.findings)} checks below {verb} a violated assumption."
        )
    return [render_element("h2", "How accurate are its predictions?"), *_render_blocks(paragraphs)]


def _describe_predictions(fitted: FittedModel, x: Any, level: float) -> list[str]:
    if x is None:
        return []
    columns = fitted.match_points(x).features
    predictions = intervals(Model(fitted), columns or x, level=level)
    values = {
        n: c.to_fractions() if isinstance(c, NumericColumn) else c for n, c in columns.items()
    }
    return [
        interpretation.describe_prediction(fitted, {n: c[i] for n, c in values.items()}, prediction)
        for i, prediction in enumerate(
            predictions if isinstance(predictions, list) else [predictions]
        )
    ]


def _render_model(
    fitted: FittedModel, dataset: Dataset, level: float, covariance: Covariance
) -> list[str]:
    sections = []
    plotted = find_x_feature(fitted)  # the first plot already shows its effect
    if figure := draw_effects(fitted, dataset, [f for f in fitted.features if f != plotted]):
        heading = render_element("h2", "Each feature")
        sections += [heading, render_element("p", EFFECT_PLOTS_CAPTION), _render_figure(figure)]
    model = Model(fitted)
    table = get_blocks(summary(model, level=level, covariance=covariance))
    return [
        *sections,
        render_element("h2", "The model, for the technical reader"),
        *_render_blocks([Verbatim(model.equation), *table, *fitted.schema.format_date_notes()]),
    ]


def _render_checks(diagnosis: Diagnosis) -> list[str]:
    boxes = [
        f'<section class="concern">{"".join(_render_blocks(get_blocks(finding)))}</section>'
        for finding in diagnosis.findings
        if finding.verdict == Verdict.CONCERN
    ]
    definition = "A residual is the observed value minus the value that the model predicts."
    table = render_html_block(tabulate_findings(diagnosis.findings))
    overview = render_element("p", f"{diagnosis.overview} {definition}")
    return [render_element("h2", "Can the model be trusted?"), overview, table, *boxes]


def _render_figure(figure: Figure) -> str:
    """Each panel is a separate image, so that they stack on a phone and keep their size."""
    panels = render_panels(figure)
    return f'<div class="{"plots" if len(panels) > 1 else "plot"}">' + "\n".join(panels) + "</div>"


def _render_list(heading: str, items: Sequence[str]) -> list[str]:
    body = "".join(render_element("li", item) for item in items)
    return [render_element("h2", heading), f"<ul>{body}</ul>"] if items else []


def _render_blocks(blocks: Iterable[Block]) -> list[str]:
    return list(map(render_html_block, blocks))


def _render_page(title: str, sections: Sequence[str]) -> str:
    style = (pkgutil.get_data(__package__, "report.css") or b"").decode()
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        render_element("title", title),
        f"<style>\n{style}</style>",
    ]
    start = ["<!DOCTYPE html>", '<html lang="en">', "<head>", *head, "</head>", "<body>"]
    return "\n".join([*start, *sections, "</body>", "</html>", ""])
