"""The public Table: an immutable selection of the rows and columns of a file."""

__lazy_modules__ = [f"{__package__}.added_columns", f"{__package__}.preview"]

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, overload

from ..columns.coercion import is_sequence, to_builtin, to_list
from ..columns.exact import take_items
from ..columns.names import find_matching_names, find_name
from ..columns.selection import to_indices
from ..columns.typed import BooleanColumn, CategoricalColumn, Column
from ..errors import DataError
from ..reader import NO_COLUMNS, RawTable
from ..render.document import render_html, render_text
from ..render.text import format_list
from .added_columns import build_column, convert_to_labels
from .preview import build_preview


class Table:
    """The columns of `raw_table` at `column_indices`, by default those that have a name.

    A column is parsed on its first use, so only a column that is used can raise an error.

    >>> from io import StringIO
    >>> from purelinreg import read_csv
    >>> table = read_csv(StringIO("x,note,y\\n1,,2\\n2,late,?\\n3,,5\\n"))
    >>> table
    line  x  note   y
    2     1    NA   2
    3     2  late  NA
    4     3    NA   5
    <BLANKLINE>
    3 rows of 3 columns.
    >>> table[["x", "y"]].drop_missing()["y"]
    y: [2.0, 5.0]
    """

    __slots__ = ("_raw_table", "_required_columns", "_row_indices", "_sources")

    def __init__(self, raw_table: RawTable, column_indices: Iterable[int] | None = None):
        if column_indices is None:
            column_indices = [i for i, name in enumerate(raw_table.header_names) if name]
        self._raw_table = raw_table
        # By name, the index of a column of raw_table, or an added column of the selected rows.
        self._sources: dict[str, int | Column] = {raw_table.names[i]: i for i in column_indices}
        self._row_indices: Sequence[int] = range(len(raw_table.lines))
        self._required_columns = NO_COLUMNS  # those that drop_missing was called on

    @property
    def columns(self) -> list[str]:
        """The column names."""
        return list(self._sources)

    @property
    def lines(self) -> Sequence[int]:
        """Each row's line number in the file."""
        return take_items(self._raw_table.lines, self._row_indices)

    @property
    def notes(self) -> list[str]:
        """Which lines of the file were not read as data, and why."""
        return self._raw_table.get_notes()

    def __len__(self) -> int:
        return len(self._row_indices)

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(find_matching_names(name, self.columns))

    def keys(self) -> list[str]:
        """Return the column names, so that `dict(table)` maps each name to its column."""
        return self.columns

    def __repr__(self) -> str:
        return render_text(build_preview(self))

    def _repr_html_(self) -> str:
        return render_html(build_preview(self))

    @overload
    def __getitem__(self, key: str) -> Any: ...
    @overload
    def __getitem__(self, key: Iterable[str] | Iterable[bool] | slice) -> Table: ...
    def __getitem__(self, key: Any) -> Any:
        """Return a column by its name, or a Table by a list of names, a slice or a Boolean mask.

        Raise DataError if a name is unknown, a mask is invalid, or the column cannot be parsed.
        """
        if isinstance(key, str):
            if not isinstance(source := self._sources[self._find_name(key)], int):
                return source
            column = self._raw_table.get_column(source, self._required_columns)
            is_all_rows = self._row_indices == range(len(column))
            return column if is_all_rows else column.take(self._row_indices)
        if isinstance(key, slice):
            return self.take(range(len(self))[key])
        if not is_sequence(key):
            names = format_list(self.columns)
            raise DataError(f"{key!r} is not a column name. The names are {names}.")
        items = to_list(key, "key")
        if isinstance(key, BooleanColumn) or any(
            isinstance(to_builtin(item), bool) for item in items
        ):
            return self.take(items)
        return self._copy_table(
            {n: self._sources[n] for n in map(self._find_name, map(str, items))}
        )

    def labels(self, name: str) -> CategoricalColumn:
        """Return the column `name` as categories, even if they are written as numbers."""
        if not isinstance(source := self._sources[self._find_name(name)], int):
            return convert_to_labels(source)
        return self._raw_table.get_labels(source).take(self._row_indices)

    def take(self, rows: Iterable[int]) -> Table:
        """Return a Table of `rows`: integer indices, or a mask of one Boolean per row.

        Raise DataError if `rows` is neither.
        """
        indices, sources = to_indices(rows, len(self)), self._sources.items()
        table = self._copy_table(
            {n: s if isinstance(s, int) else s.take(indices) for n, s in sources}
        )
        table._row_indices = take_items(self._row_indices, indices)
        return table

    def drop_missing(self, *names: str) -> Table:
        """Return a Table of the rows that have a value in each of `names`, by default all columns.

        The dropped rows have no effect on how a column is parsed.
        """
        if len(names) == 1 and is_sequence(names[0]):  # a list of names, as table[...] takes
            names = tuple(to_list(names[0], "names"))
        sources = [self._sources[self._find_name(name)] for name in names or self]
        required = [source for source in sources if isinstance(source, int)]
        file_rows = {row for i in required for row in self._raw_table.find_missing_indices(i)}
        added = [source for source in sources if not isinstance(source, int)]
        rows = {row for column in added for row in column.metadata.missing_indices}
        mask = (i not in rows and row not in file_rows for i, row in enumerate(self._row_indices))
        table = self._copy_table(self._sources)
        if rows or file_rows:
            table = self.take(array("q", compress(range(len(self)), mask)))
        table._required_columns = self._required_columns.union(required)
        return table

    def add_column(self, name: str, values: Any) -> Table:
        """Return a Table that also has the column `name`, replacing any of exactly that name.

        `values` is a column, the result of arithmetic on columns, or a list or array, with one
        value per row. Numbers stay exact, and None or nan is a missing value. Raise DataError if
        `name` is not a nonempty string, or if the length or a value is invalid.

        >>> from io import StringIO
        >>> from purelinreg import read_csv
        >>> table = read_csv(StringIO("X,Y\\n0.1,3\\n0.2,4\\n"))
        >>> table.add_column("XY", table["X"] * table["Y"])["XY"]
        XY: [0.3, 0.8]
        """
        if not isinstance(name, str) or not name.strip():
            raise DataError(f"name must be a nonempty string; got {name!r:.60}.")
        return self._copy_table(self._sources | {name: build_column(name, values, self.lines)})

    def _copy_table(self, sources: dict[str, int | Column]) -> Table:
        table = Table(self._raw_table, ())
        table._sources, table._row_indices = sources, self._row_indices
        table._required_columns = self._required_columns
        return table

    def _find_name(self, name: str) -> str:
        """Return the key in `_sources`. Errors count a repeated name's columns as the file does."""
        if not isinstance(name, str):
            raise DataError(f"A column name must be a string; got {name!r:.60}.")
        if name in self._sources:
            return name
        raw_table = self._raw_table
        selected = {source for source in self._sources.values() if isinstance(source, int)}
        added = [key for key, source in self._sources.items() if not isinstance(source, int)]
        header_names = [n if i in selected else "" for i, n in enumerate(raw_table.header_names)]
        with raw_table.annotate_errors():
            return [*raw_table.names, *added][find_name(name, header_names + added)]
