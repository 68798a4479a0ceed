"""Format the numbers, tables and steps of a calculation as they would be written by hand."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..columns.exact import RationalColumn
from .document import Derivation, Math, Ratio, TableBlock
from .text import format_number, get_exponent, round_significant

RESULT_DIGITS = 10
INPUT_DIGITS = 20
MAX_INPUT_DIGITS = 500  # above the length of any cell
MAX_EXACT_DECIMALS = 6
MAX_EXACT_INTEGER_DIGITS = 30
MAX_FRACTION_PART = 10_000  # the largest numerator or denominator of a fraction that is shown
MAX_UNABRIDGED_ROWS, HEAD_ROW_COUNT, TAIL_ROW_COUNT = 20, 8, 4
ELLIPSIS = Math("…")


class CalculationFormatter(NamedTuple):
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
        self, cells: Mapping[str, Sequence[str]], sums: Sequence[Fraction]
    ) -> TableBlock:
        """Return the visible `cells` of each column, above the `sums` of the last few columns."""
        numbered = zip(self.visible_indices, *cells.values(), strict=True)
        rows = [[str(index + 1), *row] for index, *row in numbered]
        if len(rows) < self.row_count:
            rows.insert(HEAD_ROW_COUNT, [ELLIPSIS] * len(rows[0]))
        rows.append(["total", *[""] * (len(cells) - len(sums)), *map(self.format_value, sums)])
        return TableBlock(["row", *map(Math, cells)], rows)

    def build_derivation(
        self, subject: str, steps: Sequence[str | Ratio], result: Fraction
    ) -> Derivation:
        """Return the steps and then the result, as a short fraction and as a decimal."""
        results: list[str | Ratio] = [_format_decimal(result)]
        if not result.is_integer() and self._is_short_fraction(result):
            results.insert(0, Ratio(*str(result).split("/")))
        is_rounded = Fraction(_format_decimal(result)) != result
        return Derivation(subject, list(dict.fromkeys([*steps, *results])), is_rounded)

    def format_inputs(self, column: RationalColumn, decimal_count: int) -> list[str]:
        """Return the values with all the digits that they were given with."""
        values = column.to_fractions()
        if decimal_count:
            return [
                Math(f"{round_significant(v, MAX_INPUT_DIGITS):.{decimal_count}f}") for v in values
            ]
        return [
            Math(format_number(v, INPUT_DIGITS))
            if Fraction(round_significant(v, INPUT_DIGITS)) == v
            else self.format_value(v)
            for v in values
        ]

    def format_column(self, column: RationalColumn) -> list[str]:
        return list(map(self.format_value, column.to_fractions()))

    def format_value(self, value: Fraction) -> Math:
        """Return a short decimal or a short fraction if either is exact, or else ten digits."""
        is_fraction = self._is_short_fraction(value) and not _is_short_decimal(value)
        return Math(value) if is_fraction else _format_decimal(value)

    def format_operand(self, value: Fraction) -> str:
        """Return a value to substitute in a formula, in parentheses if it could be misread."""
        text = self.format_value(value)
        return f"({text})" if any(sign in text for sign in "-/e") else text

    def _is_short_fraction(self, value: Fraction) -> bool:
        return self.uses_fractions and max(map(abs, value.as_integer_ratio())) <= MAX_FRACTION_PART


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
