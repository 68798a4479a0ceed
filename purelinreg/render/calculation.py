"""Format the numbers, tables and steps of a calculation as they would be written by hand."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..columns.exact import RationalColumn
from .document import Derivation, Math, Ratio, TableBlock
from .text import format_number, get_exponent, round_significant

RESULT_DIGITS = 10  # as on a calculator
INPUT_DIGITS = 15  # a float's further digits are its representation error
TABLE_DIGITS, MIN_ROUNDED_DECIMALS = 6, 2  # for a column whose decimals do not terminate
MAX_EXACT_DECIMALS = 6
MAX_EXACT_INTEGER_DIGITS = 30
MIN_FIXED_POINT_EXPONENT = -6
MAX_FRACTION_PART = 10_000  # the largest numerator or denominator of a fraction that is shown
MAX_UNABRIDGED_ROWS, HEAD_ROW_COUNT, TAIL_ROW_COUNT = 20, 8, 4
ELLIPSIS = Math("…")


class CalculationFormatter(NamedTuple):
    """Formats the numbers, tables and steps of one worked solution."""

    row_count: int
    all_rows: bool
    uses_fractions: bool  # 25/33 suits integer data, but is confusing beside decimals

    @property
    def visible_indices(self) -> list[int]:
        n = self.row_count
        if self.all_rows or n <= MAX_UNABRIDGED_ROWS:
            return list(range(n))
        return [*range(HEAD_ROW_COUNT), *range(n - TAIL_ROW_COUNT, n)]

    def build_table(
        self,
        inputs: Mapping[str, RationalColumn],
        computed: Mapping[str, RationalColumn],
        sums: Sequence[Fraction],
    ) -> TableBlock:
        """Return columns that hold the visible rows, above the `sums` of the last few."""
        columns = {**inputs, **computed}
        totals = dict(zip(reversed(columns), reversed(sums), strict=False))
        cells = []
        for name, column in columns.items():
            values = column.to_fractions()
            # Where the values share their leading digits, the ones that differ must show too.
            size, extent = max(map(abs, values)), max(values) - min(values)
            resolution = min(size, 100 * extent or size)
            values += [totals[name]] if name in totals else []
            texts = format_column(
                values, resolution, INPUT_DIGITS if name in inputs else TABLE_DIGITS
            )
            cells.append(texts if name in totals else [*texts, ""])
        labels = [*(str(index + 1) for index in self.visible_indices), "total"]
        rows = [list(row) for row in zip(labels, *cells, strict=True)]
        if len(self.visible_indices) < self.row_count:
            rows.insert(HEAD_ROW_COUNT, [ELLIPSIS] * len(rows[0]))
        return TableBlock(["row", *map(Math, columns)], rows)

    def build_derivation(
        self, subject: str, steps: Sequence[str | Ratio], result: Fraction
    ) -> Derivation:
        """Return the steps and then the result, as a short fraction and as a decimal."""
        results: list[str | Ratio] = [_format_decimal(result)]
        if not result.is_integer() and self._is_short_fraction(result):
            results.insert(0, Ratio(*str(result).split("/")))
        is_rounded = Fraction(_format_decimal(result)) != result
        return Derivation(subject, list(dict.fromkeys([*steps, *results])), is_rounded)

    def format_value(self, value: Fraction) -> Math:
        """Return a short decimal or a short fraction if either is exact, or else ten digits."""
        return Math(value) if self.needs_fraction(value) else _format_decimal(value)

    def format_operand(self, value: Fraction) -> str:
        """Return a value to substitute in a formula, in parentheses if it could be misread."""
        text = self.format_value(value)
        return f"({text})" if any(sign in text for sign in "-/e") else text

    def needs_fraction(self, value: Fraction) -> bool:
        """Return whether `value` is a short fraction that no short decimal equals."""
        return self._is_short_fraction(value) and not _is_short_decimal(value)

    def _is_short_fraction(self, value: Fraction) -> bool:
        return self.uses_fractions and max(map(abs, value.as_integer_ratio())) <= MAX_FRACTION_PART


def format_column(values: Sequence[Fraction], resolution: Fraction, digits: int) -> list[str]:
    """Return `values` as decimals of one precision.

    They are exact if they are short. Otherwise, a value as large as `resolution` gets `digits`.

    >>> format_column([Fraction(1, 4), Fraction(3)], Fraction(3), digits=4)
    ['0.25', '3.00']
    >>> format_column([Fraction(1, 3), Fraction(3)], Fraction(3), digits=4)
    ['0.333', '3.000']
    """
    exponent = get_exponent(resolution)
    rounded_count = max(MIN_ROUNDED_DECIMALS, digits - 1 - exponent)
    max_count = max(rounded_count, MAX_EXACT_DECIMALS + 1, RESULT_DIGITS - exponent)
    rounded = [round(value, max_count) for value in values]
    counts = (d for d in range(max_count) if all(round(value, d) == value for value in rounded))
    count = next(counts, rounded_count)
    magnitude = get_exponent(max(map(abs, values)))
    if magnitude < MIN_FIXED_POINT_EXPONENT or max(0, magnitude) + count > MAX_EXACT_INTEGER_DIGITS:
        # Scientific notation, with as many digits as the longest value needs
        mantissas = [round_significant(value, RESULT_DIGITS) for value in values]
        count = max(len(mantissa.as_tuple().digits) for mantissa in mantissas) - 1
        return [Math(f"{m:.{count}e}".replace("e+", "e") if m else "0") for m in mantissas]
    return [Math(f"{value:z.{count}f}") for value in values]


def _format_decimal(value: Fraction) -> Math:
    # A check by hand needs every digit.
    if _is_short_decimal(value) and 0 <= get_exponent(value) < MAX_EXACT_INTEGER_DIGITS:
        return Math(f"{round_significant(value, MAX_EXACT_INTEGER_DIGITS + RESULT_DIGITS):f}")
    return Math(format_number(value, RESULT_DIGITS))


def _is_short_decimal(value: Fraction) -> bool:
    return value in (
        round(value, MAX_EXACT_DECIMALS),
        Fraction(round_significant(value, RESULT_DIGITS)),
    )
