"""Select rows by their indices, or by a mask."""

from array import array
from collections.abc import Sequence
from itertools import compress
from typing import Any

from ..errors import DataError
from .coercion import to_builtin, to_list


class RowIndexError(DataError, IndexError):
    """An index is out of range. It is an IndexError too, as Python's sequence protocol requires."""


def to_index(key: Any, row_count: int) -> int:
    """Return `key` as an index from 0, out of `row_count` rows. A bool is not an index."""
    if type(index := to_builtin(key)) is not int:
        raise DataError(f"A row is selected by an integer index; got {key!r:.60}.")
    if not -row_count <= index < row_count:
        raise RowIndexError(f"Index {index} is out of range for {row_count} rows.")
    return index % row_count


def to_indices(selection: Any, row_count: int) -> Sequence[int]:
    """Return the indices of the rows, out of `row_count`, that `selection` selects.

    It holds either integer indices or a *mask*, which is one Boolean per row. Raise DataError
    for anything else, or for an index that is out of range.

    >>> to_indices([True, False, True], 3), to_indices([1, -1], 3)
    ([0, 2], [1, 2])
    """
    if isinstance(selection, range) or (isinstance(selection, array) and selection.typecode == "q"):
        items: Sequence[Any] = selection  # these hold only integers, and stay compact
    else:
        items = _list_builtins(selection, "indices")
        if items and type(items[0]) is bool:
            return list(compress(range(row_count), to_mask(items, row_count)))
        _validate_item_type(items, int)
    extremes = (items[0], items[-1]) if items and isinstance(items, range) else items
    if items and not 0 <= min(extremes) <= max(extremes) < row_count:
        return [to_index(item, row_count) for item in items]
    return items


def to_mask(values: Any, row_count: int) -> list[bool]:
    """Return `values`, which must be one Boolean for each of `row_count` rows."""
    items = _list_builtins(values, "the mask")
    _validate_item_type(items, bool)
    if len(items) != row_count:
        raise DataError(
            f"A mask must have one Boolean per row; got {len(items)} for {row_count} rows."
        )
    return items


def _list_builtins(values: Any, name: str) -> list[Any]:
    items = to_list(values, name)
    is_builtin = set(map(type, items)) <= {int, bool}
    return items if is_builtin else list(map(to_builtin, items))  # such as NumPy scalars


def _validate_item_type(items: Sequence[Any], expected: type) -> None:
    if set(map(type, items)) - {expected}:
        index = next(i for i, item in enumerate(items) if type(item) is not expected)
        raise DataError(
            "Rows are selected by integer indices, or by a mask of only Booleans; got "
            f"{items[index]!r:.60} at index {index}."
        )
