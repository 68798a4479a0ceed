"""Explain why a duration, or a number with a suffix, is text. Each has two readings."""

import re
from collections.abc import Sequence

from .cells import NUMBER, classify_cell

# 10:20, 1:02:03.5 and 8:02 pm; or 1h 30m and "1 day, 2:03:00"
DURATION = r"(?i)-?\d+(:\d\d){1,2}([.,]\d+)?( ?[ap]m)?|\d+ ?(d|h|min)[a-z]*,? ?\d[\w :.]*"
SUFFIXED_NUMBER = r"(?P<number>.*?\d) ?(?P<suffix>(?![eE]$)(?:°|[^\W\d_²³])[^\d\s]* ?[^\d\s]*[23]?)"
MAX_LENGTH = 40
SAMPLE_SIZE = 1000


def explain_quantities(name: str, texts: Sequence[str]) -> str:
    """Return why the `texts` of the column `name` are not numbers, and how to write them.

    Return "" unless most of them are durations or numbers, with or without a suffix.

    >>> explain_quantities("x", ["900", "10.8k"])
    "x has '10.8k', whose suffix 'k' could be a multiplier or a unit. Write ..."
    >>> explain_quantities("x", ["north", "2nd east", "south"])
    ''
    """
    texts = texts[:SAMPLE_SIZE]
    explanations = [f"{name} has {e}" for text in texts if (e := _explain_quantity(text.strip()))]
    number_count = sum(classify_cell(text) == NUMBER for text in texts)
    is_mostly_numeric = 2 * (len(explanations) + number_count) > len(texts)
    return explanations[0] if explanations and is_mostly_numeric else ""


def _explain_quantity(text: str) -> str:
    if len(text) > MAX_LENGTH:
        return ""
    if re.fullmatch(DURATION, text):
        return (
            f"{text!r}, a duration or a time of day, which could be counted in hours, minutes or "
            "seconds. Write the column as plain numbers in one unit: 10:20 is 620 minutes if it "
            "is hours and minutes, or 620 seconds."
        )
    match = re.fullmatch(SUFFIXED_NUMBER, text)
    if match and classify_cell(match["number"]) == NUMBER != classify_cell(text):
        return (
            f"{text!r}, whose suffix {match['suffix']!r} could be a multiplier or a unit. Write "
            "the column as plain numbers in one unit, such as 10800 for 10.8k, with the unit in "
            "its name."
        )
    return ""
