"""Parse a block of cells into exact integers over a power of ten.

Every number takes one route. Delete all but its digits, and multiply that integer by a factor
that depends only on its digit pattern. In hundredths,

    ($1,200.5)  is  12005 × −10        7.25  is  725 × 1
"""

import math
import re
from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat
from operator import mul, truediv
from typing import NamedTuple

from ..columns.exact import scale_values
from .cells import NORMALIZE_PUNCTUATION, NUL, CellBlock, NumberPattern, match_number

MAX_EXPONENT_DIGITS = 3  # a power of ten with a longer exponent could take hours to compute
# In the digits of a block, "~" stands for a minus that is kept, and "e" starts an exponent.
NON_DIGITS = bytes(set(range(256)) - set(b"0123456789~\0"))
DIGITS_TABLE = bytes.maketrans(b"~e", b"-\0")
FLOAT_TOLERANCE = 1e-9  # the relative error of a sum of floats

type Ratios = tuple[Sequence[int], int]  # numerators, and their common denominator


class Aggregate(NamedTuple):
    """The count, sum and range of some numbers."""

    size: int = 0
    total: float = 0.0
    low: float = math.inf
    high: float = -math.inf

    def merge_with(self, other: Aggregate) -> Aggregate:
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Aggregate(self.size + other.size, self.total + other.total, low, high)

    def remove_value(self, value: float) -> Aggregate:
        """Return the aggregate without `value`. Its range becomes a bound on the true range."""
        if not math.isfinite(value):
            return self
        return Aggregate(self.size - 1, self.total - value, self.low, self.high)

    def has_sum(self, value: float, tolerance: float) -> bool:
        """Return whether the sum is `value`, to a relative `tolerance`. Zeros are no evidence."""
        absolute_tolerance = -FLOAT_TOLERANCE * min(self.low, 0)
        is_close = math.isclose(value, self.total, rel_tol=tolerance, abs_tol=absolute_tolerance)
        return is_close and (value != 0 or self.low < 0)


def aggregate_values(values: Iterable[float]) -> Aggregate:
    """Return the aggregate of the finite `values`."""
    finite = list(filter(math.isfinite, values))
    return Aggregate(len(finite), sum(finite), min(finite), max(finite)) if finite else Aggregate()


class NumberBlock:
    """Cell i is `significands[i] / 10**scale`. The significand is 0 at `invalid_indices`.

    The floats are only for detecting summary rows and sentinels, and are never fitted.
    """

    def __init__(self, significands: Sequence[int], scale: int, invalid_indices: Sequence[int]):
        self.significands, self.scale, self.invalid_indices = significands, scale, invalid_indices

    def to_floats(self) -> list[float]:
        """Return the nearest floats, with nan for each cell that is not a number."""
        power = 10**self.scale
        divide = truediv if isinstance(self.significands, array) else _divide_to_float
        values = list(map(divide, self.significands, repeat(power)))
        for index in self.invalid_indices:
            values[index] = math.nan
        return values

    @cached_property
    def aggregate(self) -> Aggregate:
        valid = list(self.significands)  # an array would convert each item three times
        for index in reversed(self.invalid_indices):
            del valid[index]
        if not valid:
            return Aggregate()
        statistics = sum(valid), min(valid), max(valid)
        return Aggregate(
            len(valid), *(_divide_to_float(value, 10**self.scale) for value in statistics)
        )


def parse_numbers(block: CellBlock, separator: str) -> NumberBlock:
    """Return the numbers in `block`. The decimal `separator` decides cells such as 1,200.

    >>> numbers = parse_numbers(CellBlock(["($1,200.5)", "7.25", "NA", "3e2"]), ".")
    >>> list(numbers.significands), numbers.scale, numbers.invalid_indices
    ([-120050, 725, 0, 30000], 2, [2])
    """
    formats = {p: number for p in block.get_patterns() if (number := match_parsable_number(p))}
    key = separator if any(number.ambiguous_separator for number in formats.values()) else ""
    numbers: NumberBlock | None = block.parse_cache.get(key)
    if numbers is None:
        numbers = block.parse_cache[key] = _parse_block(block, formats, separator)
    return numbers


def match_parsable_number(pattern: str) -> NumberPattern | None:
    """Return the parts of the digit pattern `pattern`, if it is a number with a short exponent."""
    number = match_number(pattern)
    return number if number and number.exponent.count("0") <= MAX_EXPONENT_DIGITS else None


def estimate_number(cell: str, separator: str = ".") -> float:
    """Return the float nearest to `cell`, given its decimal `separator`, or nan."""
    return parse_numbers(CellBlock([cell]), separator).to_floats()[0]


def clear_missing_codes(block: CellBlock, codes: Sequence[str], separator: str) -> CellBlock:
    """Return `block` with each cell emptied that equals one of `codes`, as text or as a number."""
    if not codes:
        return block
    estimates = (estimate_number(code, "," if "," in code else ".") for code in codes)
    numbers = set(filter(math.isfinite, estimates))
    pairs = zip(block.get_cells(), parse_numbers(block, separator).to_floats(), strict=True)
    return block.clear_cells(
        [i for i, (cell, value) in enumerate(pairs) if value in numbers or cell.strip() in codes]
    )


def concatenate_ratios(parts: Sequence[Ratios]) -> Ratios:
    """Return `parts`, each numerators and their denominator, end to end over one denominator."""
    common = math.lcm(*(denominator for _, denominator in parts))
    result: array[int] | list[int] = array("q")
    for numerators, denominator in parts:
        if denominator != common:
            numerators = compact_integers(list(scale_values(numerators, common // denominator)))
        if isinstance(result, array) and not isinstance(numerators, array):
            result = list(result)
        result.extend(numerators)
    return result, common


def reduce_ratios(numerators: Sequence[int], denominator: int) -> Ratios:
    """Return `numerators` and `denominator` without their common factor."""
    factor = math.gcd(denominator, *numerators[:20])  # usually enough to show that it is 1
    if factor > 1 and (factor := math.gcd(factor, *numerators)) > 1:
        numerators = [numerator // factor for numerator in numerators]
    return compact_integers(numerators), denominator // factor


def compact_integers(integers: Sequence[int]) -> Sequence[int]:
    """Return `integers` in 8 bytes each, if they fit. A list takes 40."""
    try:
        return array("q", integers)
    except OverflowError:
        return integers


def _parse_block(
    block: CellBlock, formats: dict[str, NumberPattern], separator: str
) -> NumberBlock:
    invalid_indices = block.find_indices(lambda pattern: pattern not in formats)
    if not formats:
        return NumberBlock(array("q", bytes(8 * block.size)), 0, invalid_indices)
    mantissas, exponents = _split_digits(block, formats, invalid_indices)
    decimals = {pattern: number.count_decimals(separator) for pattern, number in formats.items()}
    scale = max(decimals.values())
    # A leading minus stays with the digits, so that most blocks need no multiplication.
    signs = {p: 1 if p.startswith("-") else number.sign for p, number in formats.items()}
    factors = {p: signs[p] * 10 ** (scale - count) for p, count in decimals.items()}
    integers: Iterable[int] = map(int, mantissas)
    if set(factors.values()) != {1}:
        cell_factors = map(factors.get, block.get_cell_patterns(), repeat(0))
        integers = map(mul, integers, cell_factors, strict=True)
    if distinct_exponents := set(exponents):
        lowest = min(scale, *map(int, distinct_exponents))
        powers = {exponent: 10 ** (int(exponent) - lowest) for exponent in distinct_exponents}
        if set(powers.values()) != {1}:
            integers = map(mul, integers, map(powers.__getitem__, exponents), strict=True)
        scale -= lowest
    return NumberBlock(compact_integers(list(integers)), scale, invalid_indices)


def _split_digits(
    block: CellBlock, formats: dict[str, NumberPattern], invalid_indices: list[int]
) -> tuple[list[bytes], list[bytes]]:
    """Return each cell's digits and, if any cell has one, its exponent. int reads bytes fastest."""
    has_exponents = any(number.exponent for number in formats.values())
    text = block.text
    zero_indices = invalid_indices + block.find_indices(lambda p: p in formats and "0" not in p)
    suffix_indices = block.find_indices(
        lambda p: has_exponents and not (p in formats and formats[p].exponent)
    )
    if zero_indices or suffix_indices:
        cells = block.get_cells()
        for index in zero_indices:
            cells[index] = "0"
        for index in suffix_indices:
            cells[index] += "e0"
        text = NUL.join(cells)
    if any(pattern.startswith("-") for pattern in formats):
        text = (NUL + text).replace(NUL + "-", NUL + "~")[1:]
    if not has_exponents:
        return text.encode().translate(DIGITS_TABLE, NON_DIGITS).split(b"\0"), []
    if any("E" in number.unit for number in formats.values()):  # that of EUR is no exponent
        text = re.sub(r"(?<![\d.,])E|E(?![-+−–—‐‑]?\d)", "", text)
    data = (text if text.isascii() else text.translate(NORMALIZE_PUNCTUATION)).encode()
    data = data.replace(b"E", b"e").replace(b"e-", b"e~")
    parts = data.translate(DIGITS_TABLE, NON_DIGITS.replace(b"e", b"")).split(b"\0")
    return parts[::2], parts[1::2]


def _divide_to_float(numerator: int, denominator: int) -> float:
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf
