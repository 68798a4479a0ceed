"""Online least squares: update the line one point at a time. Read this file after formulas.py."""

# The sum formula reads each point once. It needs only n and these running sums:
#
#     Σx    Σy    Σx²    Σxy          (and Σy², for R²)
#
# Adding a point adds one term to each sum, and subtracting those terms removes the point. So a line
# can follow a stream, or a sliding window, without storing the points.
#
# In floating point that fails. Every addition rounds, so a removed point leaves its rounding error
# in the sums; and far from zero, the formula's subtractions cancel the correct digits. formulas.py
# avoids both with fractions. This file uses integers, which Python never rounds.
#
# Fixed-point arithmetic
# ----------------------
# To add prices exactly, count in cents. Floats are binary, so each is an integer number of halves,
# or quarters, or eighths, and so on:
#
#     2.5 and 0.375   are   20 and 3 eighths          (a unit of 2⁻³ is three *fraction bits*)
#
# The sums have enough fraction bits for every point so far. They are therefore exact, and only the
# final division is rounded.
#
# This file imports only `math`, so it works when copied alone, even to a MicroPython board.
# Only its public names have docstrings, because compiling a docstring uses the board's heap.

import math


class RunningLine:
    """The least-squares line through the points that have been added and not removed.

    Reading a result raises ValueError if x is constant, or if the result overflows a float.

    >>> line = RunningLine()
    >>> for x, y in [(1, 2), (2, 4), (3, 5), (4, 4), (5, 7)]:
    ...     line.add(x, y)
    >>> line.slope, line.intercept, line.predict(6)
    (1.0, 1.4, 7.4)
    >>> line.remove(1, 2)
    >>> line.n, line.slope
    (4, 0.8)
    """

    def __init__(self) -> None:
        self.n = 0
        self._fraction_bits = 0
        self._sum_x = self._sum_y = self._sum_xx = self._sum_xy = self._sum_yy = 0

    def add(self, x: float, y: float) -> None:
        """Add the point (x, y). Raise ValueError unless each is an int or a finite float."""
        self._update_sums(x, y, 1)

    def remove(self, x: float, y: float) -> None:
        """Remove the point (x, y), which must have been added.

        Raise ValueError if no set of points could have the remaining sums.
        """
        # The points are not stored, so that is the only way to detect one that was never added.
        self._update_sums(x, y, -1)
        if not self._has_feasible_sums():
            self._update_sums(x, y, 1)
            raise ValueError("Cannot remove the point " + repr((x, y)) + ": it was not added.")

    @property
    def slope(self) -> float:
        """m = (nΣxy − ΣxΣy) / (nΣx² − (Σx)²). The fixed-point unit cancels."""
        sxy, sxx = self._compute_sxy_and_sxx()
        return _divide_to_float(sxy, sxx)

    @property
    def intercept(self) -> float:
        """c, the fitted value at x = 0."""
        return self.predict(0)

    def predict(self, x: float) -> float:
        """Return m·x + c, where c = (Σy − mΣx) / n. `x` is an int or a finite float."""
        sxy, sxx = self._compute_sxy_and_sxx()
        x, x_bits = _to_fixed_point(x)
        # Both terms get a common denominator, so there is one division to round. a << k is a·2ᵏ.
        bits = max(x_bits, self._fraction_bits)
        m_x = (self.n * sxy * x) << (bits - x_bits)
        c = (self._sum_y * sxx - sxy * self._sum_x) << (bits - self._fraction_bits)
        return _divide_to_float(m_x + c, (self.n * sxx) << bits)

    @property
    def r_squared(self) -> float:
        """R², the proportion of y's variance that the line explains, or nan if y is constant."""
        sxy, sxx = self._compute_sxy_and_sxx()
        syy = self._compute_syy()
        if sxx and not syy:
            return float("nan")
        return _divide_to_float(sxy * sxy, sxx * syy)

    def _compute_sxy_and_sxx(self) -> tuple[int, int]:
        # Return Σ(x − x̄)(y − ȳ) and Σ(x − x̄)², each times n to keep it an integer.
        n, sum_x = self.n, self._sum_x
        return n * self._sum_xy - sum_x * self._sum_y, n * self._sum_xx - sum_x * sum_x

    def _compute_syy(self) -> int:
        # Return Σ(y − ȳ)², likewise times n.
        return self.n * self._sum_yy - self._sum_y * self._sum_y

    def _has_feasible_sums(self) -> bool:
        # Return whether n points could have these sums: no variance is negative, and R² ≤ 1.
        if self.n < 1:
            return self.n == self._sum_x == self._sum_y == 0
        sxy, sxx = self._compute_sxy_and_sxx()
        syy = self._compute_syy()
        if self.n == 1:
            return sxy == sxx == syy == 0
        return sxx >= 0 and syy >= 0 and sxy * sxy <= sxx * syy

    def _update_sums(self, x: float, y: float, sign: int) -> None:
        # Add the point's terms to the sums if `sign` is 1, or subtract them if it is −1.
        x, x_bits = _to_fixed_point(x)
        y, y_bits = _to_fixed_point(y)
        if x_bits > self._fraction_bits or y_bits > self._fraction_bits:
            self._add_fraction_bits(max(x_bits, y_bits) - self._fraction_bits)
        x <<= self._fraction_bits - x_bits
        y <<= self._fraction_bits - y_bits
        signed_x, signed_y = sign * x, sign * y
        self.n += sign
        self._sum_x += signed_x
        self._sum_y += signed_y
        self._sum_xx += signed_x * x
        self._sum_xy += signed_x * y
        self._sum_yy += signed_y * y

    def _add_fraction_bits(self, bit_count: int) -> None:
        # Rescale the sums. Each extra bit doubles a value, and so quadruples a product.
        self._fraction_bits += bit_count
        self._sum_x <<= bit_count
        self._sum_y <<= bit_count
        self._sum_xx <<= 2 * bit_count
        self._sum_xy <<= 2 * bit_count
        self._sum_yy <<= 2 * bit_count


def _to_fixed_point(value: float) -> tuple[int, int]:
    # Return (integer, fraction_bits), such that value = integer / 2 ** fraction_bits exactly.
    # fraction_bits is negative for a large float.
    try:
        if not isinstance(value, float):
            if int(value) == value:
                return int(value), 0
            if float(value) != value:  # such as the Fraction 1/3
                raise ValueError
        significand, exponent = math.frexp(value)  # value = significand · 2 ** exponent
        return int(significand * SIGNIFICAND_SCALE), FLOAT_BITS - exponent
    except (TypeError, ValueError, OverflowError):  # fmt: skip  # MicroPython needs the parentheses
        pass
    raise ValueError("x and y must each be an int or a finite float; got " + repr(value) + ".")


def _divide_to_float(numerator: int, denominator: int) -> float:
    # Return the float nearest to numerator / denominator, where denominator ≥ 0.
    #
    # MicroPython's `/` would round both operands first. So divide in integers, to as many bits as
    # the float will keep, and use the remainder to round.
    if denominator == 0:  # every denominator in this file is a multiple of sxx
        raise ValueError("The slope is undefined: x must have at least two distinct values.")
    sign, numerator = (-1.0, -numerator) if numerator < 0 else (1.0, numerator)
    shift = min(FLOAT_BITS + _count_bits(denominator) - _count_bits(numerator), MAX_FRACTION_BITS)
    if shift > 0:
        numerator <<= shift
    else:
        denominator <<= -shift
    if numerator >= denominator << FLOAT_BITS:  # the quotient would have one bit too many
        denominator, shift = 2 * denominator, shift - 1
    quotient, remainder = divmod(numerator, denominator)
    if 2 * remainder + quotient % 2 > denominator:  # round half to even
        quotient += 1
    try:
        magnitude = math.ldexp(quotient, -shift)
    except OverflowError:  # MicroPython returns infinity instead
        magnitude = float("inf")
    if math.isinf(magnitude):
        raise ValueError("The result is too large for a float. Rescale x or y.")
    return sign * magnitude


def _detect_float_format() -> tuple[int, int]:
    # Return the significand bits of a float, and the fraction bits of the smallest float.
    #
    # They are 53 and 1074 in double precision, and 24 and 149 on most boards.
    significand_bits = fraction_bits = 1
    while int(math.ldexp(2**significand_bits + 1, 0)) == 2**significand_bits + 1:
        significand_bits += 1
    while math.ldexp(1, -fraction_bits - 1) > 0:
        fraction_bits += 1
    return significand_bits, fraction_bits


FLOAT_BITS, MAX_FRACTION_BITS = _detect_float_format()
SIGNIFICAND_SCALE = math.ldexp(1, FLOAT_BITS)  # makes every significand an integer
_count_bits = getattr(int, "bit_length", lambda n: len(bin(n)) - 2)  # MicroPython has no bit_length
