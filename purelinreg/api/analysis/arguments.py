"""Validate the arguments that name a term of a model, or one of several choices."""

from collections.abc import Sequence

from ...columns.names import MAX_NAMES_LISTED, find_matching_names
from ...errors import DataError, RegressionError
from ...render.text import format_list


def find_term(name: str, names: Sequence[str]) -> int:
    """Return the index of `name` in `names`. Raise DataError if it is absent or ambiguous."""
    matches = find_matching_names(name, names)
    if len(matches) != 1:
        terms = format_list(list(map(repr, names)), MAX_NAMES_LISTED)
        raise DataError(f"{name!r:.60} does not name one term. The terms are {terms}.")
    return matches[0]


def validate_choice(value: object, name: str, choices: Sequence[str]) -> None:
    """Raise RegressionError, naming the parameter `name`, unless `value` is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise RegressionError(f"{name} must be one of {format_list(choices)}; got {value!r:.60}.")
