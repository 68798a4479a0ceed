"""Exact arithmetic on columns of rational numbers, and the rounding of a final result.

To read the other files, you need only the contract. A `RationalColumn` adds, subtracts and
multiplies element by element, exactly as a list of Fractions would, and its sums are Fractions.

A Fraction for each value would be slow, because every addition computes a common denominator.
A column computes one, once, and stores only the numerators:

    1.5, 2.25, 4   is stored as   (150, 225, 400) / 100
"""

import math
import operator
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from numbers import Integral
from typing import Any, Self, cast, overload

from ..errors import DataError, LimitError

FLOAT_BITS = 53
# The result of a short floating-point calculation may be off by a few units in the last place.
FLOAT_ROUNDING_ERROR = 8 / 2**FLOAT_BITS

type Scalar = Fraction | float

# math.sumprod is exact on integers, although its annotation says that it returns a float.
sum_products = cast("Callable[[Iterable[int], Iterable[int]], int]", math.sumprod)


def to_float(value: Fraction | None, description: str) -> float:
    """Return the float nearest to `value`, or nan if `value` is None, which means undefined.

    >>> to_float(Fraction(7, 5), "the intercept"), to_float(None, "R²")
    (1.4, nan)
    """
    try:
        return math.nan if value is None else float(value)
    except OverflowError:
        raise build_overflow_error(description) from None


def round_to_bits(value: Fraction, bit_count: int) -> Fraction:
    """Return `value` to `bit_count` significant bits, or one more."""
    numerator, denominator = value.as_integer_ratio()
    scale = Fraction(2) ** (bit_count - numerator.bit_length() + denominator.bit_length())
    return round(value * scale) / scale


def compute_square_root(value: Fraction) -> Fraction:
    """Return √value or, if that is irrational, a fraction that rounds to the same float.

    math.sqrt would round twice, and would overflow on 1e400, whose root fits in a float.

    >>> float(compute_square_root(Fraction(16, 25))), float(compute_square_root(Fraction(10**400)))
    (0.8, 1e+200)
    """
    numerator, denominator = value.as_integer_ratio()
    if math.isqrt(numerator) ** 2 == numerator and math.isqrt(denominator) ** 2 == denominator:
        return Fraction(math.isqrt(numerator), math.isqrt(denominator))
    exponent = numerator.bit_length() - denominator.bit_length()
    scale = Fraction(2) ** (64 - exponent // 2)  # gives the root 64 bits; a float keeps 53
    root = math.isqrt(math.floor(value * scale**2))
    # The true root lies between two integers, and every number between them rounds alike.
    return (root + Fraction(1, 2)) / scale


def compute_logarithm(value: Fraction) -> float:
    """Return the natural logarithm of a positive `value`, even one beyond the range of a float."""
    numerator, denominator = value.as_integer_ratio()
    exponent = numerator.bit_length() - denominator.bit_length()
    return math.log(value / Fraction(2) ** exponent) + exponent * math.log(2)


class RationalColumn(Sequence[float]):
    """A column that calculates exactly, and whose elements read as the nearest floats.

    `rounding_error` is the relative error that the values may have had on input: 0 for integers
    and decimals, and about 10⁻¹⁵ for floats.

    >>> x = RationalColumn([1, 2, 6], denominator=10)
    >>> x[0], list(x + 2 * x), x.compute_mean()
    (0.1, [0.3, 0.6, 1.8], Fraction(3, 10))
    """

    def __init__(self, numerators: Sequence[int], denominator: int = 1, rounding_error: float = 0):
        self._numerators = numerators
        self.denominator = denominator
        self.rounding_error = rounding_error

    @staticmethod
    def from_fractions(values: Sequence[Fraction]) -> RationalColumn:
        """Return `values` over their least common denominator."""
        denominator = math.lcm(*{value.denominator for value in values})
        numerators = [value.numerator * (denominator // value.denominator) for value in values]
        return RationalColumn(numerators, denominator)

    @staticmethod
    def from_floats(values: Sequence[float]) -> RationalColumn:
        """Return the exact values of finite floats.

        A float is a 53-bit integer times a power of two. So the power of two that makes the
        smallest float an integer makes them all integers.
        """
        if all(map(float.is_integer, values)):
            return RationalColumn(list(map(math.floor, values)))
        shift = FLOAT_BITS - math.frexp(min(filter(None, map(abs, values))))[1]
        try:
            scaled = map(operator.mul, values, repeat(2.0**shift))
            return RationalColumn(list(map(float.__trunc__, scaled)), 1 << shift)
        except OverflowError:  # the magnitudes are too far apart to scale in floating point
            return RationalColumn.from_fractions(list(map(Fraction, values)))

    @property
    def numerators(self) -> Sequence[int]:
        """All arithmetic reads this property, so a subclass can validate the values here."""
        return self._numerators

    # Reading the elements

    def __len__(self) -> int:
        return len(self._numerators)

    def __iter__(self) -> Iterator[float]:
        return iter(self.to_floats())

    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> float | Self:
        indices = range(len(self))[index]
        if isinstance(indices, range):
            return self.take(indices)
        return self.take([indices]).to_floats()[0]

    def __repr__(self) -> str:
        return f"[{', '.join(map(repr, self[:10]))}{', ...' if len(self) > 10 else ''}]"

    def format_location(self, index: int) -> str:
        return f"the value at index {index}"

    def take(self, indices: Sequence[int]) -> Self:
        """Return the rows at `indices`."""
        numerators = take_items(self._numerators, indices)
        return type(self)(numerators, self.denominator, self.rounding_error)

    def to_floats(self, description: str = "a value") -> list[float]:
        """Return the nearest floats. `description` names a value in an overflow error."""
        try:
            return list(map(operator.truediv, self._numerators, repeat(self.denominator)))
        except OverflowError:
            raise build_overflow_error(description) from None

    def to_fractions(self) -> list[Fraction]:
        return [Fraction(numerator, self.denominator) for numerator in self.numerators]

    # Reductions

    def compute_sum(self) -> Fraction:
        """Return the exact sum of the values."""
        return Fraction(sum(self.numerators), self.denominator)

    def compute_mean(self) -> Fraction:
        """Return the exact mean. Raise DataError if there are no rows."""
        if not len(self):
            raise DataError("The column has no rows, so it has no mean.")
        return self.compute_sum() / len(self)

    def __matmul__(self, other: RationalColumn) -> Fraction:
        numerators, denominator = self._broadcast_operand(other)
        return Fraction(sum_products(self.numerators, numerators), self.denominator * denominator)

    def get_range(self) -> tuple[Fraction, Fraction]:
        """Return the least and the greatest value, or two zeros if there are no rows."""
        low, high = self._numerator_range
        return Fraction(low, self.denominator), Fraction(high, self.denominator)

    @property
    def max_bit_length(self) -> int:
        """The size of the largest numerator, which determines the cost of arithmetic."""
        return max(map(int.bit_length, self._numerator_range))

    @property
    def denominator_bit_length(self) -> int:
        """The size of the common denominator."""
        return self.denominator.bit_length()

    def find_indices_outside(self, low: Fraction | int, high: Fraction | int) -> list[int]:
        lowest, highest = math.ceil(low * self.denominator), math.floor(high * self.denominator)
        return [i for i, value in enumerate(self.numerators) if not lowest <= value <= highest]

    def find_zero_indices(self) -> list[int]:
        return [i for i, numerator in enumerate(self.numerators) if not numerator]

    def get_signs(self) -> list[int]:
        """Return −1 for each negative value and 1 for the others, even where a float would be 0."""
        return [-1 if numerator < 0 else 1 for numerator in self.numerators]

    def has_integer_values(self) -> bool:
        return not any(numerator % self.denominator for numerator in self.numerators)

    # Element-wise arithmetic

    def __add__(self, other: RationalColumn | Scalar) -> RationalColumn:
        return self._combine_columns(operator.add, other)

    def __sub__(self, other: RationalColumn | Scalar) -> RationalColumn:
        return self._combine_columns(operator.sub, other)

    def __rsub__(self, other: Scalar) -> RationalColumn:
        return self._combine_columns(operator.sub, other, is_reflected=True)

    def __mul__(self, other: RationalColumn | Scalar) -> RationalColumn:
        numerators, denominator = self._broadcast_operand(other)
        products = map(operator.mul, self.numerators, numerators)
        return self._build_result(
            list(products), self.denominator * denominator, self._get_joint_error(other)
        )

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> RationalColumn:
        return self * -1

    def __truediv__(self, divisor: RationalColumn | Scalar) -> RationalColumn:
        """Division by a scalar is exact. The quotients of two columns are rounded to floats."""
        if not isinstance(divisor, RationalColumn):
            if not (scalar := _to_fraction(divisor)):
                raise DataError("Cannot divide a column by 0.")
            return self * (1 / scalar)
        numerators, denominator = self._broadcast_operand(divisor)
        if zeros := divisor.find_zero_indices():
            location = divisor.format_location(zeros[0])
            raise DataError(f"Cannot divide: {location} is 0. Correct it, or drop its row.")
        dividends = scale_values(self.numerators, denominator)
        try:
            quotients = list(
                map(operator.truediv, dividends, scale_values(numerators, self.denominator))
            )
        except OverflowError:
            raise build_overflow_error("a quotient") from None
        column = RationalColumn.from_floats(quotients)
        error = max(FLOAT_ROUNDING_ERROR, self._get_joint_error(divisor))
        return self._build_result(column.numerators, column.denominator, error)

    def __rtruediv__(self, dividend: Scalar) -> RationalColumn:
        return (self * 0 + dividend) / self

    def __pow__(self, exponent: int) -> RationalColumn:
        if not isinstance(exponent, int) or exponent < 0:
            return NotImplemented  # roots and reciprocals have no small common denominator
        powers = map(pow, self.numerators, repeat(exponent))
        return self._build_result(list(powers), self.denominator**exponent, self.rounding_error)

    def __abs__(self) -> RationalColumn:
        return self._build_result(
            list(map(abs, self.numerators)), self.denominator, self.rounding_error
        )

    def truncate_precision(self, bit_count: int) -> RationalColumn:
        """Return a positive multiple of the column, truncated to integers of `bit_count` bits."""
        shift = max(0, self.max_bit_length - bit_count)
        return RationalColumn(list(map(operator.rshift, self.numerators, repeat(shift))))

    @cached_property
    def _numerator_range(self) -> tuple[int, int]:
        """The least and the greatest numerator, found once."""
        return min(self.numerators, default=0), max(self.numerators, default=0)

    def _combine_columns(
        self, operation: Any, other: RationalColumn | Scalar, is_reflected: bool = False
    ) -> RationalColumn:
        """Add or subtract, over the least common denominator."""
        common = math.lcm(self.denominator, self._broadcast_operand(other)[1])
        left = scale_values(self.numerators, common // self.denominator)
        right: Iterable[int]
        if isinstance(other, RationalColumn):
            right = scale_values(other.numerators, common // other.denominator)
        else:
            right = repeat(int(_to_fraction(other) * common))
        results = map(operation, right, left) if is_reflected else map(operation, left, right)
        return self._build_result(list(results), common, self._get_joint_error(other))

    def _build_result(
        self, numerators: Sequence[int], denominator: int, error: float
    ) -> RationalColumn:
        """Return the result of arithmetic. A subclass chooses its type here."""
        return RationalColumn(numerators, denominator, error)

    def _get_joint_error(self, other: RationalColumn | Scalar) -> float:
        """Return the rounding error of a result: the larger of its operands' errors."""
        return max(self.rounding_error, getattr(other, "rounding_error", 0))

    def _broadcast_operand(self, other: RationalColumn | Scalar) -> tuple[Iterable[int], int]:
        """Return the numerators and denominator of `other`. A scalar is repeated for each row."""
        if not isinstance(other, RationalColumn):
            numerator, denominator = _to_fraction(other).as_integer_ratio()
            return repeat(numerator), denominator
        return self._validate_length(other.numerators), other.denominator

    def _validate_length(self, values: Sequence[int]) -> Sequence[int]:
        """Return `values`, or raise DataError unless there is one for each row."""
        if len(values) != len(self):
            raise DataError(f"Columns must have equal lengths; got {len(self)} and {len(values)}.")
        return values


def dot(u: RationalColumn | list[Fraction], v: RationalColumn | list[Fraction]) -> Fraction:
    """Return the dot product Σu·v of two columns, or of two lists of Fractions."""
    u = RationalColumn.from_fractions(u) if isinstance(u, list) else u
    v = RationalColumn.from_fractions(v) if isinstance(v, list) else v
    return u @ v


def scale_values(integers: Iterable[int], factor: int) -> Iterable[int]:
    return integers if factor == 1 else map(operator.mul, integers, repeat(factor))


def take_items(values: Sequence[Any], indices: Sequence[int]) -> Sequence[Any]:
    """Return the values at `indices`, stored as compactly as `values` are."""
    if isinstance(indices, range) and indices.step == 1:
        # The stop of an empty range may be negative, and a slice would count it from the end.
        return values[indices.start : indices.start + len(indices)]
    items = map(values.__getitem__, indices)
    return array("q", items) if isinstance(values, (array, range)) else list(items)


def build_overflow_error(description: str) -> LimitError:
    return LimitError(
        f"The magnitude of {description} is too large for a float, whose limit is about 1.8e308. "
        "Rescale the data, for example by changing its units."
    )


def _to_fraction(scalar: Any) -> Fraction:
    """Return `scalar` with built-in integers for its parts. Those of NumPy would overflow."""
    try:
        numerator, denominator = (
            (scalar, 1) if isinstance(scalar, Integral) else scalar.as_integer_ratio()
        )
    except AttributeError, OverflowError, TypeError, ValueError:
        raise DataError(
            f"A column combines with another column or with a finite number; got {scalar!r:.60}."
        ) from None
    return Fraction(int(numerator), int(denominator))
