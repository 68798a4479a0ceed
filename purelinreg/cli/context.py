"""What a command starts from: the file has been read, and its columns and rows selected."""

__lazy_modules__ = [f"{__name__.rsplit('.', 2)[0]}.inputs.parser"]

import sys
from argparse import Namespace
from typing import Any, NamedTuple

from .. import Model, fit, reader
from ..api.fitting.model import get_schema
from ..columns.typed import ColumnType
from ..errors import DataError, NoUniqueAnswerError
from ..inputs.parser import parse_formula
from ..inputs.splitting import split_indices
from ..inputs.table import Table
from ..reader import RawTable, ReadOptions
from ..render.text import format_count, format_lines, format_list
from .columns import (
    Selection,
    describe_selection,
    find_unused_columns,
    get_names,
    list_named_columns,
    select_columns,
)


class FitContext(NamedTuple):
    """A fitted model, with the file and the rows that it came from."""

    raw_table: RawTable
    model: Model
    fit_arguments: dict[str, Any]  # the keyword arguments of `fit`, which others take too
    training_set: Table  # it has every named column, so a report can list the unused ones
    test_set: Table | None
    dropped_row_count: int
    selection_notes: list[str]
    data_notes: list[str]

    @property
    def notes(self) -> list[str]:
        return self.selection_notes + self.data_notes


def build_context(options: Namespace) -> FitContext:
    """Read the file that `options` name, and fit their model to its complete rows."""
    read_options = get_read_options(options)._replace(columns=list_named_columns(options))
    raw_table = read_file(options.file, read_options)
    with raw_table.annotate_errors():
        return _fit_table(raw_table, options)


def _fit_table(raw_table: RawTable, options: Namespace) -> FitContext:
    if not raw_table.lines:
        raise DataError("The file has a header but no rows of data below it.")
    selection = _select_model_columns(raw_table, options)
    used_names = get_names(raw_table, selection.used)
    table = Table(
        raw_table, sorted(selection.used + find_unused_columns(raw_table, selection.used))
    )
    complete = table.drop_missing(*used_names)
    dropped_notes = _describe_dropped_rows(raw_table, selection)
    if not len(complete):
        raise DataError(
            f"No row has a value in each of {format_list(used_names)}, so there is nothing to fit. "
            f"Select other columns, or fill in the missing values. {dropped_notes[0]}"
        )
    try:
        training_set, test_set = _split_rows(complete, options)
        arguments = _build_fit_arguments(raw_table, training_set, selection, options)
        model = fit(**arguments)
    except NoUniqueAnswerError as error:  # the dropped rows may be the cause
        raise NoUniqueAnswerError(" ".join([str(error), *dropped_notes])) from None
    if options.date_format and ColumnType.DATE not in map(raw_table.get_type, selection.features):
        raise DataError(
            f"No feature has dates in the --date-format {options.date_format}. Use the codes of "
            "strptime, such as %Y%m%d or %d/%m/%Y, and name the column with --x."
        )
    return FitContext(
        raw_table,
        model,
        arguments,
        training_set,
        test_set,
        dropped_row_count=len(table) - len(complete),
        selection_notes=[]
        if options.formula
        else describe_selection(raw_table, options, selection),
        data_notes=[*table.notes, *dropped_notes, *describe_units(model)],
    )


def get_read_options(options: Namespace) -> ReadOptions:
    values = {name: vars(options).get(name) for name in reader.OPTION_NAMES}
    return reader.validate_options(reader.COMMAND_LINE, **values)


def get_new_row_options(model: Model, options: Namespace) -> ReadOptions:
    """Return the options that read new values as the fitted file was read."""
    is_only_file = options.command == "predict"  # otherwise --header and --skip describe FILE
    dialect = get_schema(model).dialect
    return get_read_options(options).adapt_to_new_rows(dialect, has_file_options=is_only_file)


def read_file(path: str, options: ReadOptions) -> RawTable:
    if path == "-" and sys.stdin is None:
        raise DataError("Standard input is closed. Pass the name of a file.")
    return reader.read_table(sys.stdin.buffer if path == "-" else path, options)


def describe_units(model: Model) -> list[str]:
    features, target = model.sums.features, model.sums.target
    percentages = [column.name for column in (*features, target) if column.unit == "%"]
    notes = [f"{name} is in percent: 12% is read as 12." for name in percentages]
    return [*get_schema(model).format_date_notes(), *notes]


def _select_model_columns(raw_table: RawTable, options: Namespace) -> Selection:
    weights = [] if options.weights is None else [raw_table.find_column(options.weights)]
    if options.formula is None:
        return select_columns(raw_table, options, weights)
    formula = parse_formula(options.formula, get_names(raw_table, raw_table.get_table_columns()))
    target, *features = map(raw_table.names.index, formula.target.features + formula.features)
    return Selection(features, target, weights)


def _split_rows(table: Table, options: Namespace) -> tuple[Table, Table | None]:
    if options.test_size is None:
        return table, None
    sets = split_indices(len(table), None, options.test_size, options.seed, shuffle=True)
    training_set, test_set = (table.take(sorted(indices)) for indices in sets)  # in file order
    return training_set, test_set


def _build_fit_arguments(
    raw_table: RawTable, table: Table, selection: Selection, options: Namespace
) -> dict[str, Any]:
    weights = table[raw_table.names[selection.weights[0]]] if selection.weights else None
    arguments = {"intercept": options.intercept, "weights": weights}
    if options.formula is not None:
        names = get_names(raw_table, raw_table.get_table_columns())
        return arguments | {"x": table[names], "formula": options.formula}
    x, y = table[get_names(raw_table, selection.features)], table[raw_table.names[selection.target]]
    return arguments | {"x": x, "y": y, "degree": options.degree}


def _describe_dropped_rows(raw_table: RawTable, selection: Selection) -> list[str]:
    missing = {raw_table.names[i]: raw_table.find_missing_indices(i) for i in selection.used}
    lines = sorted({raw_table.lines[i] for indices in missing.values() for i in indices})
    if not lines:
        return []
    names = format_list([name for name, indices in missing.items() if indices])
    rows = format_count(len(lines), "row")
    return [f"Dropped {rows} with a missing value in {names}: {format_lines(lines)}."]
