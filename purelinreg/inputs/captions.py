"""Validate the user's own text for a plot or a report."""

from typing import Any

from ..columns.coercion import get_column_keys, is_sequence, to_list
from ..errors import RegressionError


def validate_title(title: object) -> str:
    """Return the text of `title`, or "" if it is None or blank, which selects the default."""
    if title is not None and not isinstance(title, str):
        raise RegressionError(f"title must be a string; got {title!r:.60}.")
    return (title or "").strip()


def to_sentences(notes: object) -> list[str]:
    """Return `notes`, which is None, one string or a sequence of strings, as a list."""
    if notes is None:
        return []
    is_list = is_sequence(notes) and get_column_keys(notes) is None
    sentences: list[Any] = to_list(notes, "notes") if is_list else [notes]
    if not all(isinstance(sentence, str) for sentence in sentences):
        raise RegressionError(f"notes must be a string or a list of strings; got {notes!r:.60}.")
    return [sentence for sentence in sentences if sentence]
