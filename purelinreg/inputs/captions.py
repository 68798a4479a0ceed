"""Validate the user's own text for a plot or a report."""

from ..errors import RegressionError


def validate_title(title: object) -> str:
    """Return the text of `title`, or "" if it is None or blank, which selects the default."""
    if title is not None and not isinstance(title, str):
        raise RegressionError(f"title must be a string; got {title!r:.60}.")
    return (title or "").strip()
