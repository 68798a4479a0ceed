"""NIST's reference data sets for linear least squares, with their certified results."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

NAMES = [
    "Norris",
    "Pontius",
    "NoInt1",
    "NoInt2",
    "Filip",
    "Longley",
    *(f"Wampler{i}" for i in range(1, 6)),
]
CERTIFIED_DIGITS = 15


class Reference(NamedTuple):
    rows: list
    y: list
    options: dict
    estimates: list
    standard_errors: list
    residual_standard_error: float
    r_squared: float


def load(directory, name):
    lines = (directory / "nist" / f"{name}.dat").read_text().splitlines()
    header = "\n".join(lines[30:60])
    terms = re.findall(r"^\s*(B\d+)\s+(\S+)\s+(\S+)", header, re.MULTILINE)
    table = [[Decimal(cell) for cell in line.split()] for line in lines[60:] if line.strip()]
    intercept = terms[0][0] == "B0"
    return Reference(
        rows=[row[1:] for row in table],
        y=[row[0] for row in table],
        options={"intercept": intercept, "degree": (len(terms) - intercept) // (len(table[0]) - 1)},
        estimates=[float(term[1]) for term in terms],
        standard_errors=[float(term[2]) for term in terms],
        residual_standard_error=float(re.search(r"Standard Deviation +([\d.]\S*)", header)[1]),
        r_squared=float(re.search(r"R-Squared +(\S+)", header)[1]),
    )


def count_correct_digits(values, certified):
    """Return the log relative error (LRE) of the least accurate of `values`."""
    assert len(values) == len(certified)
    max_relative_error = max(
        abs(value - expected) / (abs(expected) or 1)
        for value, expected in zip(values, certified, strict=True)
    )
    return max(0.0, min(CERTIFIED_DIGITS, -math.log10(max_relative_error or 1e-99)))
