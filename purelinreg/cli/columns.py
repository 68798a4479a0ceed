"""Select the target and the features of a file. A column is identified by its index."""

__lazy_modules__ = [f"{__name__.rsplit('.', 2)[0]}.inputs.tokens"]

from argparse import Namespace
from typing import NamedTuple

from .. import reader
from ..columns.typed import ColumnType
from ..errors import DataError
from ..inputs.tokens import TokenStream
from ..reader import RawTable
from ..render.text import format_list


class Selection(NamedTuple):
    """The columns that a model uses."""

    features: list[int]
    target: int
    weights: list[int]  # one column, or none

    @property
    def used(self) -> list[int]:
        return list(dict.fromkeys([*self.features, self.target, *self.weights]))


def list_named_columns(options: Namespace) -> tuple[str, ...]:
    """Return every column that the options name, or none if a default selects some of them."""
    if options.formula is not None:
        names = _list_formula_names(options.formula)
    else:
        names = [*options.x, options.y] if options.x and options.y else []
    return (*names, options.weights) if names and options.weights else tuple(names)


def select_columns(raw_table: RawTable, options: Namespace, weights: list[int]) -> Selection:
    """Return the columns that --x and --y name, with defaults for whichever is omitted."""
    x = [_find_column(raw_table, argument) for argument in options.x or []]
    if options.y is not None:
        y = _find_column(raw_table, options.y)
    elif candidates := _find_numeric_columns(raw_table, x + weights):
        y = candidates[-1]
    else:
        raise _build_selection_error(raw_table, "the target", "--y")
    if not x:
        unused = find_unused_columns(raw_table, [y, *weights])
        dates = [i for i in unused if raw_table.get_type(i) == ColumnType.DATE]
        if not (x := _find_numeric_columns(raw_table, [y, *weights]) or dates[:1]):
            raise _build_selection_error(raw_table, "a feature", "--x")
    if len({*x, y}) <= len(x):
        names = format_list(get_names(raw_table, [*x, y]))
        raise DataError(f"A column is used twice in {names}. Use each once.")
    return Selection(x, y, weights)


def describe_selection(raw_table: RawTable, options: Namespace, selection: Selection) -> list[str]:
    """Return notes on the columns that were selected by default."""
    defaults = (
        [f"{raw_table.names[selection.target]} as the target (--y)"] if options.y is None else []
    )
    if not options.x:
        x = get_names(raw_table, selection.features)
        defaults.append(f"{format_list(x)} as the {'features' if x[1:] else 'feature'} (--x)")
    notes = [f"Chose {', and '.join(defaults)}."] if defaults else []
    unused = get_names(raw_table, find_unused_columns(raw_table, selection.used))
    if unused and not options.x:
        notes.append(f"Not used, unless named with --x: {format_list(unused)}.")
    return notes


def find_unused_columns(raw_table: RawTable, used: list[int]) -> list[int]:
    return sorted(set(raw_table.get_table_columns()) - set(used))


def get_names(raw_table: RawTable, indices: list[int]) -> list[str]:
    return [raw_table.names[i] for i in indices]


def _list_formula_names(formula: str) -> list[str]:
    """Return the columns in `formula`, which cannot be parsed before the file is read.

    >>> _list_formula_names("log(y) ~ poly(`a b`, 2, raw = TRUE)"), _list_formula_names("y ~ .")
    (['y', 'a b'], [])
    """
    tokens = TokenStream(formula).tokens
    if any(token.text == "." for token in tokens):
        return []
    return [
        token.value
        for i, token in enumerate(tokens)
        if token.kind in ("name", "quoted")
        if tokens[i + 1].text not in ("(", "=") and tokens[i - 1].text != "="
    ]


def _find_column(raw_table: RawTable, argument: str) -> int:
    try:
        return raw_table.find_column(argument)
    except DataError as error:
        if not set(argument) & set(":*^(~+"):
            raise
        hint = 'Interactions, powers and functions go in a formula: --formula "log(y) ~ a * b".'
        raise DataError(f"{error} {hint}") from None


def _find_numeric_columns(raw_table: RawTable, used: list[int]) -> list[int]:
    """Return the unused numeric columns. A row number counts only if there is no other."""
    unused = find_unused_columns(raw_table, used)
    numeric = [i for i in unused if raw_table.get_type(i) == ColumnType.NUMBER]
    return [i for i in numeric if not raw_table.is_row_number(i)] or numeric


def _build_selection_error(raw_table: RawTable, role: str, option: str) -> DataError:
    for index in find_unused_columns(raw_table, []):
        labels = list(filter(None, raw_table.get_labels(index)))
        if explanation := reader.explain_quantities(raw_table.names[index], labels):
            return DataError(f"No numeric column is left to be {role}. {explanation}")
    columns = [
        f"{raw_table.names[i]!r} ({raw_table.get_type(i)})"
        for i in find_unused_columns(raw_table, [])
    ]
    return DataError(
        f"No numeric column is left to be {role}. The columns are "
        f"{format_list(columns) or 'unnamed'}. Name one with {option}, or pass --delimiter if the "
        "columns were not split correctly."
    )
