"""Find a column by the name that a user typed."""

__lazy_modules__ = ["difflib"]

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from ..errors import DataError
from ..render.text import format_list

MAX_NAMES_LISTED = 30


def find_name(name: str, names: Sequence[str]) -> int:
    """Return the index of `name` in `names`. Raise DataError if it is absent or ambiguous.

    >>> find_name("salary", ["Years", "Salary"])
    1
    """
    matches = find_matching_names(name, names)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise DataError(
            f"Columns {format_list([i + 1 for i in matches])} are each named {name!r}. "
            "Rename one, or select it by its number, counting from 1."
        )
    by_casefolded = {casefold_name(other): other for other in names if other}
    closest = get_close_matches(casefold_name(name), by_casefolded, n=1)
    hint = f" Did you mean {by_casefolded[closest[0]]!r}?" if closest else ""
    available = format_list([repr(other) for other in names if other], MAX_NAMES_LISTED)
    raise DataError(f"There is no column named {name!r}.{hint} The columns are {available}.")


def find_matching_names(name: str, names: Sequence[str]) -> list[int]:
    """Return the indices of the exact matches or, if there are none, of those in another case."""
    exact = [i for i, other in enumerate(names) if other == name]
    casefolded = "" if exact else casefold_name(name)
    return exact or [i for i, other in enumerate(names) if casefold_name(other) == casefolded]


def normalize_text(text: str) -> str:
    """Remove the invisible differences: extra whitespace, and the Unicode normalization form."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def casefold_name(name: str) -> str:
    return unicodedata.normalize("NFKC", normalize_text(name)).casefold()
