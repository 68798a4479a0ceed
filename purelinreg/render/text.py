"""Format numbers and lists for people to read: enough digits, and no more."""

import math
from collections.abc import Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

UNDEFINED = "undefined"
DEFAULT_DIGITS = 6
FIXED_POINT_EXPONENTS = range(-4, 15)  # outside 0.0001 to 10¹⁵, scientific notation is clearer
MIN_P_VALUE = 1e-300
MAX_LIST_LENGTH = 8


def round_significant(value: Fraction | float, digits: int) -> Decimal:
    """Return `value` rounded to `digits` significant digits, without trailing zeros."""
    # A field that is omitted here would be copied from decimal.DefaultContext, which is mutable.
    context = Context(digits, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX, clamp=0, traps=[])
    return context.normalize(context.divide(*value.as_integer_ratio()))


def get_exponent(value: Fraction | float) -> int:
    """Return the power of ten of the first digit: 2 for 345, and −2 for 0.03."""
    return round_significant(value, 30).adjusted()


def format_decimal(value: Decimal, thousands_separator: str = "") -> str:
    if value.adjusted() in FIXED_POINT_EXPONENTS:
        return format(value, thousands_separator + "f")
    return format(value, "e").replace("e+", "e")


def format_number(
    value: Fraction | float, digits: int = DEFAULT_DIGITS, *, decimals: int = 0
) -> str:
    """Return `digits` significant digits, or more if needed to show `decimals` decimals.

    >>> format_number(Fraction(2, 3)), format_number(118618.349, decimals=2), format_number(1e-9)
    ('0.666667', '118618.35', '1e-9')
    """
    if isinstance(value, float) and not math.isfinite(value):
        return UNDEFINED if math.isnan(value) else str(value)
    if 0 <= (exponent := get_exponent(value)) < FIXED_POINT_EXPONENTS.stop:
        digits = max(digits, exponent + 1 + decimals)
    return format_decimal(round_significant(value, digits))


def format_r_squared(value: float) -> str:
    """Return four decimals, or as many as are needed to show that `value` is less than 1.

    >>> format_r_squared(25 / 33), format_r_squared(0.9999993), format_r_squared(-15.0)
    ('0.7576', '0.9999993', '-15')
    """
    if not 0.001 < value < 1:
        return format_number(value, 4)
    return f"{value:.{max(4, -get_exponent(1 - value))}f}"


def format_p_value(p: float) -> str:
    """Return three significant digits. A p-value is never printed as 0.

    >>> format_p_value(0.04321), format_p_value(5.244e-21), format_p_value(0.0)
    ('0.0432', '5.24e-21', '< 1e-300')
    """
    return f"< {MIN_P_VALUE}" if p < MIN_P_VALUE else format_number(p, 3)


def format_p_statement(p: float) -> str:
    return f"p {'' if p < MIN_P_VALUE else '= '}{format_p_value(p)}"


def format_percent(proportion: float) -> str:
    return format_number(100 * proportion, 12) + "%"


def format_interval(interval: tuple[float, float]) -> str:
    if math.isnan(interval[0]):
        return UNDEFINED
    return " to ".join(format_number(bound, decimals=2) for bound in interval)


def format_fraction(value: Fraction | int) -> str:
    """Return every digit, as in 7/5 or 3. (`str` rejects an integer of over 4,300 digits.)"""
    return "/".join(str(Decimal(part)) for part in value.as_integer_ratio()).removesuffix("/1")


def format_sum(terms: Iterable[tuple[bool, str]]) -> str:
    """Return a sum of `terms`, each given as whether it is negative and its unsigned text.

    >>> format_sum([(True, "2 * a"), (False, "b"), (True, "1")])
    '-2 * a + b - 1'
    """
    text = "".join(f" {'-' if is_negative else '+'} {term}" for is_negative, term in terms)
    return ("-" if text.startswith(" -") else "") + text[3:]


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_list(items: Sequence[object], max_length: int = MAX_LIST_LENGTH) -> str:
    """Return the first `max_length` items as a phrase.

    >>> format_list(["TV", "radio", "newspaper"]), format_list(range(100), max_length=3)
    ('TV, radio and newspaper', '0, 1, 2 and 97 more')
    """
    words = [str(item) for item in items[:max_length]]
    if len(items) > max_length:
        words.append(f"{len(items) - max_length:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def format_lines(lines: Sequence[int]) -> str:
    """Return line numbers as a phrase, such as "line 4" or "lines 4, 7 and 9"."""
    return f"line{'' if len(lines) == 1 else 's'} {format_list(lines)}"
