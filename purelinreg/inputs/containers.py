"""Convert whatever is passed as x to named columns of numbers, dates or categories.

This file detects the shape of x. inputs/conversion.py converts each column.
"""

__lazy_modules__ = [f"{__name__.rsplit('.', 2)[0]}.reader"]  # only strings need it

from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..columns.coercion import (
    MissingValueError,
    get_column_keys,
    get_declared_levels,
    has_element_type,
    is_sequence,
    to_list,
    unwrap_array,
    validate_not_grouped,
)
from ..columns.exact import RationalColumn
from ..columns.names import find_matching_names
from ..columns.typed import (
    BooleanColumn,
    CategoricalColumn,
    Column,
)
from ..errors import DataError, RegressionError
from ..reader import parse_strings
from .conversion import to_categorical_column, to_column


class Frame:
    """x as named columns, whatever its shape. A column is converted only when it is requested.

    >>> Frame([1, 2]).names, Frame([(1, 5), (2, 6)]).names, Frame([{"a": 1}, {"a": 2}]).names
    (['x'], ['x1', 'x2'], ['a'])

    If the `feature_names` of a fitted model are given, x may also be a single point. `is_named` is
    false if those names were generated.

    >>> Frame([1, 2], feature_names=["a", "b"]).is_single_point
    True
    """

    def __init__(
        self, x: Any, feature_names: Sequence[str] | None = None, *, is_named: bool = True
    ):
        validate_not_grouped(x, "x")
        is_sparse = hasattr(type(x), "toarray")
        x = x.toarray() if is_sparse else unwrap_array(x)
        self.is_single_point = False
        self._consumed: dict[str, list[Any]] = {}
        if feature_names is not None:
            x, self.is_single_point = _wrap_single_point(x, feature_names, is_named)
        self.container, self.has_keys = _split_columns(x)
        keys = get_column_keys(self.container) or []
        if not keys:
            raise DataError("x has no columns; it must have at least one feature.")
        self.names = [str(key) or "x" for key in keys]
        self._keys = dict(zip(self.names, keys, strict=True))
        # pandas labels unnamed columns 0, 1, 2 and so on.
        self.is_named = self.has_keys and keys != list(range(len(keys)))
        if len(self._keys) < len(keys):
            [(name, _)] = Counter(self.names).most_common(1)
            raise DataError(f"Two columns of x are named {name}. Rename one, or drop it.")

    def get_key(self, name: str) -> Any:
        """Return the container's own key for the column `name`, which may be an integer."""
        return self._keys[name]

    def get_values(self, name: str) -> Any:
        """Return the column `name` as it was passed, with an iterator as a list."""
        key = self._keys[name]
        if isinstance(values := self.container[key], Iterator):  # it can be read only once
            values = self._consumed.setdefault(name, list(values))
        return values

    def get_column(self, name: str) -> Column:
        """Return the column `name` as numbers, dates, Booleans or categories."""
        return to_column(self.get_values(name), name)

    def get_categories(self, name: str, *, verbatim: bool = False) -> CategoricalColumn:
        """Return the column as categories. A file's 2 and 2.0 are one level, unless `verbatim`."""
        if not hasattr(type(self.container), "labels"):  # only a Table keeps the text of its cells
            return to_categorical_column(self.get_values(name), name)
        cells = to_categorical_column(self.container.labels(name), name)
        try:
            return cells if verbatim else to_categorical_column(self.get_values(name), name)
        except RegressionError:  # such as 1, 2 and 3+, which are categories but not numbers
            return cells

    def can_be_categorical(self, name: str) -> bool:
        """Return whether a formula treats the column as categorical: it holds text or Booleans."""
        try:
            return isinstance(self.get_column(name), (CategoricalColumn, BooleanColumn))
        except MissingValueError:  # it is raised again once the model's columns are known
            return self.is_categorical(name)

    def is_categorical(self, name: str) -> bool:
        """Return whether the column holds categories, without rejecting its missing values."""
        values = self.get_values(name)
        if isinstance(values, (RationalColumn, CategoricalColumn)) or not hasattr(
            values, "__len__"
        ):
            return isinstance(values, CategoricalColumn)
        texts = [item for item in to_list(values, name) if isinstance(item, str)]
        has_words = bool(texts) and isinstance(parse_strings(texts, name), CategoricalColumn)
        return has_words or get_declared_levels(values) is not None


def is_pandas(container: Any) -> bool:
    return hasattr(type(container), "iloc")


def get_column_name(values: Any) -> str:
    """Return the name of a column, or of the only column of a table, or "" if it has none."""
    keys = get_column_keys(values)
    name = str(keys[0]) if keys else getattr(values, "name", getattr(values, "_name", None))
    return name if isinstance(name, str) and is_sequence(values) else ""


def split_targets(y: Any, name: str) -> tuple[list[Any], bool]:
    """Return the columns of y, which is called `name`, and whether y is two-dimensional."""
    validate_not_grouped(y := unwrap_array(y), name)
    if get_column_keys(y) is None and getattr(y, "ndim", None) != 2:
        y = y if has_element_type(y) else to_list(y, name)
        if not (isinstance(y, list) and y and is_sequence(y[0])):
            return [y], False
    try:
        frame = Frame(y)
    except DataError:  # its message is about x
        raise DataError(
            f"{name} must have one value per row, or one or more columns of equal length with "
            "distinct names."
        ) from None
    if frame.is_named:
        return [{key: frame.get_values(key)} for key in frame.names], True
    return [frame.get_values(key) for key in frame.names], True


# The shape of x


def _wrap_single_point(x: Any, names: Sequence[str], is_named: bool) -> tuple[Any, bool]:
    """Return x as a collection of points, and whether it was a single point."""
    if hasattr(x, "_asdict"):
        x = x._asdict()
    elif getattr(x, "ndim", None) == 1 and hasattr(x, "keys") and _is_frame_row(x, names, is_named):
        x = dict(x.items())
    if isinstance(x, Mapping):
        is_single = not any(map(is_sequence, x.values()))
        return [x] if is_single else x, is_single
    if not is_sequence(x) and get_column_keys(x) is None:
        return [x], True
    is_table = get_column_keys(x) is not None or getattr(x, "ndim", None) == 2
    is_column = isinstance(x, (RationalColumn, CategoricalColumn)) or bool(get_column_name(x))
    if is_table or is_column or (len(names) == 1 and has_element_type(x)):
        return x, False
    rows = to_list(x, "x")
    if not rows:
        return {name: [] for name in names or ["x"]}, False
    if all(is_pandas(row) and _is_frame_row(row, names, is_named) for row in rows):
        return [dict(row.items()) for row in rows], False
    is_single = len(names) > 1 and not is_sequence(rows[0])
    return [rows] if is_single else rows, is_single


def _is_frame_row(series: Any, names: Sequence[str], is_named: bool) -> bool:
    """Return whether a pandas Series is a row of a frame, whose labels are then column names.

    It may instead be a column, one of whose row labels happens to be a feature's name.
    """
    keys = list(series.keys())
    has_text_keys = any(isinstance(key, str) for key in keys)
    has_feature = any(find_matching_names(name, list(map(str, keys))) for name in names)
    if len(names) > 1:
        return has_text_keys or has_feature
    if not has_feature or find_matching_names(str(series.name), names):
        return False
    # A row that was taken from a frame has its own label as its name.
    return is_named or (has_text_keys and (len(keys) == 1 or series.name is not None))


def _split_columns(x: Any) -> tuple[Any, bool]:
    """Return a container of columns by key, and whether x supplied those keys."""
    if get_column_keys(x) is not None:
        return x, True
    if getattr(x, "ndim", None) == 2:
        return _name_columns([x[:, j] for j in range(x.shape[1])]), False
    if name := get_column_name(x):
        return {name: x}, True
    if isinstance(x, CategoricalColumn) or (has_element_type(x) and getattr(x, "ndim", 1) == 1):
        return {"x": x}, False
    rows = to_list(x, "x")
    return _transpose_rows(rows) if rows and is_sequence(rows[0]) else ({"x": rows}, False)


def _transpose_rows(rows: list[Any]) -> tuple[dict[Any, Any], bool]:
    """Return the columns of `rows` by key, and whether the rows supplied those keys."""
    if set(map(type, rows)) == {array} and len({(r.typecode, len(r)) for r in rows}) == 1:
        columns = zip(*rows, strict=True)  # as arrays, whose type gives their precision
        return _name_columns([array(rows[0].typecode, column) for column in columns]), False
    if not set(map(type, rows)) <= {list, tuple}:
        has_labels = _has_column_labels(rows)
        rows = [_convert_row(row, index, has_labels) for index, row in enumerate(rows)]
    has_keys = isinstance(rows[0], Mapping)
    for index, row in enumerate(rows):
        if isinstance(row, Mapping) != has_keys or (has_keys and row.keys() != rows[0].keys()):
            raise _build_ragged_error(index, "names")
        if len(row) != len(rows[0]):
            raise _build_ragged_error(index, "number of values")
    if has_keys:
        return {key: [row[key] for row in rows] for key in rows[0]}, True
    return _name_columns([[row[j] for row in rows] for j in range(len(rows[0]))]), False


def _has_column_labels(rows: list[Any]) -> bool:
    """Return whether the rows are pandas Series that share labels, such as 2023 and 2024."""
    if not all(map(is_pandas, rows)):
        return False
    is_default = all(list(row.keys()) == list(range(len(row))) for row in rows)
    return not is_default and all(set(row.keys()) == set(rows[0].keys()) for row in rows)


def _convert_row(row: Any, index: int, has_labels: bool) -> Any:
    """Return a dict if the values of the row have names, and otherwise a list."""
    if hasattr(row, "_asdict"):
        return row._asdict()
    has_text_keys = hasattr(row, "keys") and isinstance(next(iter(row.keys()), None), str)
    if has_labels or has_text_keys or isinstance(row, Mapping):
        return dict(row)
    if not is_sequence(row):
        raise _build_ragged_error(index, "number of values")
    return list(row)


def _name_columns(columns: list[Any]) -> dict[str, Any]:
    """Name unnamed columns x1, x2 and so on, or x if there is only one."""
    return {"x" if len(columns) == 1 else f"x{j}": c for j, c in enumerate(columns, start=1)}


def _build_ragged_error(index: int, attribute: str) -> DataError:
    return DataError(
        f"The row of x at index {index} differs from the first row in its {attribute}. "
        "Every row must have one value for each feature."
    )
