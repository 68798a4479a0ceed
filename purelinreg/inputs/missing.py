"""Tell the user how to drop only the rows that a model cannot use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..columns.coercion import MissingValueError
from ..columns.typed import CategoricalColumn, NumericColumn
from ..errors import DataError
from .containers import Frame, get_column_name, is_pandas


@contextmanager
def advise_on_missing_values(frame: Frame, names: Sequence[str], *others: Any) -> Iterator[None]:
    """If the block finds a missing value, add the call that drops the incomplete rows.

    The model uses the columns `names` of `frame`, and `others`, such as y and the weights. A call
    that named no columns would also drop the rows that lack only an unused value.
    """
    try:
        yield
    except MissingValueError as error:
        keys = [frame.get_key(name) for name in names] if frame.has_keys else []
        keys += filter(None, map(get_column_name, others))
        arguments = ", ".join(
            f'"{k}"' if str(k).isidentifier() else repr(k) for k in dict.fromkeys(keys)
        )
        columns = [*map(frame.get_values, names), *others]
        if keys and any(map(is_pandas, columns)):
            call = f"frame.dropna(subset=[{arguments}])"
        elif keys and any(
            isinstance(c, (NumericColumn, CategoricalColumn)) and c.metadata.lines for c in columns
        ):
            call = f"table.drop_missing({arguments})"
        else:
            raise
        raise DataError(f"{error} To drop every row that the model cannot use: {call}") from None
