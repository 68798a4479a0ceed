"""--predict, --predict-file and --save-predictions."""

__lazy_modules__ = [f"{__package__}.points", f"{__name__.rsplit('.', 2)[0]}.api.analysis.intervals"]

import math
from argparse import Namespace
from typing import Any, NamedTuple

from .. import Model
from ..api.analysis.intervals import (
    format_cells,
    format_header,
    format_intervals,
    intervals,
)
from ..columns.names import find_matching_names
from ..errors import RegressionError
from ..inputs.table import Table
from ..reader import RawTable, ReadOptions
from ..render.document import TableBlock, Verbatim, render_text
from ..render.text import format_lines, format_number
from .context import read_file
from .points import parse_points


class Predictions(NamedTuple):
    """The results of --predict and --predict-file, as text or as JSON."""

    target: str
    level: float
    at_points: list[tuple[str, Any]]  # each point of --predict, and its Prediction
    by_line: dict[int, Any]  # the Prediction for each line of --predict-file, or None
    file_notes: list[str]
    raw_table: RawTable | None  # the contents of --predict-file

    def render_sections(self) -> list[str]:
        sections = []
        for point, prediction in self.at_points:
            value = format_number(prediction.value, decimals=2)
            lines = [Verbatim(f"At {point}, predicted {self.target} is {value}")]
            lines += [Verbatim(f"  {line}") for line in format_intervals(prediction)]
            sections.append("\n".join(render_text([line]) for line in [*lines, *prediction.notes]))
        if not self.by_line:
            return sections
        rows = [
            [str(line), *(format_cells(each) if each else ["(a feature is missing)", "", ""])]
            for line, each in self.by_line.items()
        ]
        table = TableBlock(["line", *format_header(self.target, self.level)], rows)
        return [*sections, render_text([table])]

    def to_json(self) -> list[dict[str, Any]]:
        keys = "value", "confidence", "prediction", "is_extrapolation"
        return [
            {key: prediction and encode_interval(getattr(prediction, key)) for key in keys}
            for prediction in [*(each for _, each in self.at_points), *self.by_line.values()]
        ]

    def collect_notes(self) -> list[str]:
        return [*self.file_notes, *(note for _, each in self.at_points for note in each.notes)]


def compute_predictions(model: Model, options: Namespace, read_options: ReadOptions) -> Predictions:
    at_points = [
        (point.description, intervals(model, point.columns, level=options.level)[0])
        for point in (parse_points(model, options.predict, read_options) if options.predict else [])
    ]
    by_line, notes, raw_table = {}, [], None
    if (path := options.predict_file) is not None:
        try:
            raw_table = _read_new_rows(path, model, read_options)
            rows = _select_complete_rows(raw_table, model)
            if options.json or not options.save_predictions:
                results = intervals(model, rows, level=options.level)
                by_line = dict.fromkeys(raw_table.lines) | dict(
                    zip(rows.lines, results, strict=True)
                )
            notes = _describe_new_rows(raw_table, rows, model)
        except RegressionError as error:
            raise type(error)(f"In {path}: {error}") from None
    return Predictions(model.target, options.level, at_points, by_line, notes, raw_table)


def save_predictions(model: Model, raw_table: RawTable, path: str) -> None:
    rows = _select_complete_rows(raw_table, model)
    values = dict(zip(rows.lines, model.predict(rows), strict=True))
    names = [*(feature.name for feature in model.sums.features), model.target]
    used = [index for name in names for index in find_matching_names(name, raw_table.names)]
    raw_table.save_with_column(path, f"Predicted_{model.target}", values, used)


def encode_interval(value: Any) -> Any:
    """In JSON, an undefined interval is one null and not a pair of them."""
    return None if isinstance(value, tuple) and math.isnan(value[0]) else value


def _read_new_rows(path: str, model: Model, options: ReadOptions) -> RawTable:
    return read_file(path, options._replace(columns=tuple(f.name for f in model.sums.features)))


def _select_complete_rows(raw_table: RawTable, model: Model) -> Table:
    """Return the rows that have a value for every feature."""
    table = Table(raw_table, range(len(raw_table.names)))
    names = [feature.name for feature in model.sums.features]
    return table[names].drop_missing() if names else table


def _describe_new_rows(raw_table: RawTable, rows: Table, model: Model) -> list[str]:
    notes, lines = raw_table.get_notes(), rows.lines
    if incomplete := sorted(set(raw_table.lines) - set(lines)):
        notes.append(f"No prediction for {format_lines(incomplete)}, where a feature is missing.")
    for feature in (feature for feature in model.sums.features if not feature.is_categorical):
        column = feature.convert_unit(rows[feature.name])
        for indices, _, note in feature.find_extrapolations(column):
            notes.append(f"On {format_lines([lines[i] for i in indices])}, {note}")
    return [f"Predictions file: {note}" for note in notes]
