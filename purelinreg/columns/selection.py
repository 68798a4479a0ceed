"""Select rows by their indices, or by a mask."""

from array import array
from collections.abc import Sequence
from itertools import compress
from typing import Any

from ..errors import DataError
from .coercion import to_builtin, to_list


def to_indices(selection: Any, row_count: int) -> Sequence[int]:
    """Return the indices of the rows, out of `row_count`, that `selection` selects.

    It holds either integer indices or a *mask*, which is one Boolean per row. Raise DataError
    for anything else, and IndexError for an index that is out of range.

    >>> to_indices([True, False, True], 3), to_indices([1, -1], 3)
    ([0, 2], [1, 2])
    """
    if isinstance(selection, range) and selection.start >= 0 and selection.stop >= -1:
        return selection
    is_compact = isinstance(selection, array) and selection.typecode == "q"
    items = selection if is_compact else to_list(selection, "indices")
    if not (types := set(map(type, items))) <= {int, bool}:  # such as NumPy scalars
        items = list(map(to_builtin, items))
        types = set(map(type, items))
    if types == {bool}:
        if len(items) != row_count:
            raise DataError(
                f"A mask must have one Boolean per row; got {len(items)} for {row_count} rows."
            )
        return list(compress(range(row_count), items))
    if types - {int}:
        expected = bool if type(items[0]) is bool else int
        index = next(i for i, item in enumerate(items) if type(item) is not expected)
        raise DataError(
            "Rows are selected by integer indices, or by a mask of only Booleans; got "
            f"{items[index]!r:.60} at index {index}."
        )
    return list(map(range(row_count).__getitem__, items)) if min(items, default=0) < 0 else items
