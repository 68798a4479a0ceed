"""Convert a container of numbers to a RationalColumn, or raise DataError. No statistics here.

The container may be a list, any other ordered iterable, or an object of NumPy, pandas, polars or
pyarrow. Those libraries are never imported.
"""

import math
import sys
from array import array
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from ..errors import DataError, LimitError
from ..limits import MAX_DIGITS
from .exact import FLOAT_BITS, FLOAT_ROUNDING_ERROR, RationalColumn

DIGITS_PER_BIT = math.log10(2)
SIGNIFICAND_BITS_BY_SIZE = {2: 11, 4: 24}  # IEEE 754 half and single precision, by byte count
BFLOAT16_BITS = 8
BUILTIN_TYPES = {int, bool, float, str, Fraction, Decimal}


class MissingValueError(DataError):
    """A value is missing. A caller that knows the model's columns can say how to drop its row."""


def to_rational_column(values: Any, name: str) -> RationalColumn:
    """Return ints, floats, Fractions, Decimals or strings such as "0.1" as an exact column.

    `name` is the parameter or column that an error message names.

    >>> to_rational_column([0.5, 2], "x").to_fractions()
    [Fraction(1, 2), Fraction(2, 1)]
    """
    values = get_single_column(values, name)
    if isinstance(values, RationalColumn):
        _ = values.numerators  # the column of a table raises here if a value is missing
        return values
    precision, items = get_float_precision(values), to_list(values, name)
    types = set(map(type, items))
    if not types <= BUILTIN_TYPES:  # such as NumPy scalars, or [[1], [2]]
        precision = min([precision, *map(get_float_precision, items)])
        items = [unwrap_scalar(item) for item in items]
        types = set(map(type, items))

    if types <= {int, bool}:
        column = RationalColumn(items.copy())  # the caller may change the list later
        _validate_bit_length(column.max_bit_length, name)
    elif types == {float} and math.isfinite(sum(items)):
        column = RationalColumn.from_floats(items)
    else:
        if types == {str}:
            items = [_parse_decimal(text, name, index) for index, text in enumerate(items)]
        column = _convert_ratios(items, name)

    # A float that holds a small integer is taken to be exact.
    has_floats = not all(issubclass(each, (int, str, Decimal, Rational)) for each in types)
    if has_floats and (column.denominator > 1 or column.max_bit_length > precision):
        column.rounding_error = compute_rounding_error(precision)
    return column


def to_column_pair(**containers: Any) -> list[RationalColumn]:
    """Return the two keyword arguments as columns of the same, nonzero length."""
    columns = {name: to_rational_column(values, name) for name, values in containers.items()}
    validate_equal_lengths({name: len(column) for name, column in columns.items()})
    if not all(map(len, columns.values())):
        raise DataError(f"{' and '.join(columns)} are empty; they must have at least one row.")
    return list(columns.values())


def validate_equal_lengths(lengths: Mapping[str, int]) -> None:
    """Raise DataError unless the `lengths`, by name, are all equal."""
    if len(set(lengths.values())) > 1:
        description = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise DataError(f"The lengths differ: {description}. Each must have one value per row.")


def validate_equal_indexes(*containers: Any) -> None:
    """Raise DataError if pandas objects label their rows differently, and so may be misaligned."""
    parts = [p for c in containers for p in (c.values() if isinstance(c, Mapping) else [c])]
    indexes = [part.index for part in parts if hasattr(type(part), "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise DataError(
            "The pandas indexes differ, so the rows may be misaligned. Drop or sort rows in the "
            "whole frame before selecting its columns; or, to pair the rows in order, use "
            "reset_index(drop=True)."
        )


def validate_not_grouped(container: Any, name: str) -> None:
    """A GroupBy of pandas has the attributes of a frame, but yields groups and not rows."""
    if hasattr(type(container), "ngroups"):
        raise DataError(
            f"{name} is a {type(container).__name__}. Aggregate it, or pass one group at a time."
        )


def build_value_error(value: object, expected: str, name: str, index: int) -> DataError:
    problem = f"{name} at index {index} is {value!r:.60}"
    if is_missing(value):
        error_type = DataError if is_infinite(value) else MissingValueError
        return error_type(
            f"{problem}, a missing or non-finite (NaN or inf) value. Replace it, or drop its row."
        )
    if isinstance(value, complex):
        return DataError(f"{problem}. Complex data not supported; pass real numbers.")
    return DataError(
        f"{problem}; expected {expected}. A column must hold one value per row: all numbers, all "
        "dates or all text."
    )


# Containers and scalars


def unwrap_array(value: Any) -> Any:
    """Return the array of an object whose only interface is `__array__`, or else `value`."""
    is_opaque = hasattr(type(value), "__array__") and not isinstance(value, Iterable)
    return value.__array__() if is_opaque and get_column_keys(value) is None else value


def get_column_keys(container: Any) -> list[Any] | None:
    """Return the column keys of a mapping, table or data frame, or None for anything else."""
    if type(container) is list:
        return None
    if isinstance(container, Mapping):
        return list(container)
    for attribute in "column_names", "columns":
        if hasattr(type(container), attribute) and hasattr(container, "__len__"):
            return list(getattr(container, attribute))
    fields = getattr(getattr(container, "dtype", None), "names", None)  # a NumPy record array
    return list(fields) if fields else None


def get_single_column(container: Any, name: str) -> Any:
    """Return the only column of a table. Return any other container unchanged."""
    if type(container) is list:
        return container
    keys = get_column_keys(container := unwrap_array(container))
    if keys is not None and len(keys) != 1:
        raise DataError(f"{name} must be one column; got {len(keys)} columns.")
    return container if keys is None else container[keys[0]]


def is_sequence(value: object) -> bool:
    """Return whether `value` is an ordered container. A string is a scalar."""
    if isinstance(value, (str, bytes, Set, type)) or getattr(value, "ndim", None) == 0:
        return False
    return isinstance(value, Iterable) or getattr(unwrap_array(value), "ndim", 0) > 0


def has_element_type(container: Any) -> bool:
    """Return whether a container has type information that a list of its values would lose."""
    is_builtin = isinstance(container, (RationalColumn, array, memoryview))
    return is_builtin or hasattr(container, "dtype") or hasattr(container, "type")


def get_declared_levels(values: Any) -> list[Any] | None:
    """Return the ordered levels of a categorical column of pandas, polars or pyarrow, or None."""
    dtype: Any = getattr(values, "dtype", getattr(values, "type", None))
    if dtype is None:
        return None
    dtype = getattr(dtype, "pyarrow_dtype", dtype)  # pyarrow inside pandas
    if (polars := sys.modules.get("polars")) and isinstance(dtype, polars.Categorical):
        return []  # polars orders these by their first use in any column
    if hasattr(dtype, "categories"):
        return list(to_builtin(dtype.categories))
    if not hasattr(dtype, "index_type"):  # only pyarrow's dictionary type has one
        return None
    values = values.array.__arrow_array__() if hasattr(values, "iloc") else values
    values = values.__arrow_array__() if hasattr(values, "__arrow_array__") else values
    values = values.combine_chunks() if hasattr(values, "combine_chunks") else values
    return list(to_builtin(values.dictionary))


def is_missing(value: Any) -> bool:
    """Return whether `value` is None, NaN, infinite, or a missing value of pandas."""
    if isinstance(value, Decimal):
        return not value.is_finite()
    if (pandas := sys.modules.get("pandas")) and (value is pandas.NA or value is pandas.NaT):
        return True
    is_float = isinstance(value, Real) and not isinstance(value, Rational)
    return value is None or (is_float and not abs(value) < math.inf)


def is_infinite(value: Any) -> bool:
    if isinstance(value, Decimal):
        return value.is_infinite()
    return isinstance(value, Real) and abs(value) == math.inf


def to_list(container: Any, name: str) -> list[Any]:
    """Return the items of an ordered container as built-in values, or raise DataError."""
    if type(container) is list:
        return container
    validate_not_grouped(container, name)
    if not is_sequence(container) or isinstance(container, Mapping):
        hint = " For a column, pass table[name]; a formula goes in formula=."
        raise DataError(
            f"{name} must be a sequence with one value per row; got {type(container).__name__}."
            + (hint if isinstance(container, str) else "")
        )
    return list(to_builtin(unwrap_array(container)))


def to_builtin(value: Any) -> Any:
    """Return another library's array or scalar as built-in types, and anything else unchanged."""
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    try:
        if kind in ("M", "m") and not hasattr(value, "to_numpy"):
            # NumPy turns nanoseconds, and years that a datetime cannot hold, into bare integers.
            if kind == "M" and int in map(type, value.astype("M8[D]").ravel().tolist()):
                raise OverflowError("a date is outside the years 1 to 9999")
            value = value.astype(f"{kind}8[us]")
        for method in "tolist", "to_list", "to_pylist", "as_py":
            if hasattr(type(value), method):
                return getattr(value, method)()
    except (OverflowError, ValueError) as error:
        raise DataError(f"Cannot convert a {type(value).__name__}: {error}.") from None
    return value


def unwrap_scalar(value: Any) -> Any:
    """Return the element of a one-element row, as in scikit-learn's [[1], [2]], or else `value`."""
    value = to_builtin(value)
    return to_builtin(value[0]) if isinstance(value, (list, tuple)) and len(value) == 1 else value


def compute_rounding_error(precision: int) -> float:
    """Return the relative error that a float of `precision` significand bits may have."""
    return math.ldexp(FLOAT_ROUNDING_ERROR, FLOAT_BITS - precision)


def get_float_precision(value: Any) -> int:
    """Return the number of significand bits in the floats of an array or scalar, at most 53."""
    dtype = getattr(value, "dtype", getattr(value, "type", None))
    dtype = getattr(dtype, "subtype", dtype)  # of a sparse column of pandas
    polars, pyarrow = sys.modules.get("polars"), sys.modules.get("pyarrow")
    byte_count = 8
    if isinstance(value, (array, memoryview)):
        byte_count = value.itemsize  # the precision of integers is never used
    elif dtype is None:
        pass
    elif polars and isinstance(dtype, polars.DataType):
        is_narrow = dtype.is_float() and dtype != polars.Float64
        byte_count = (4 if dtype == polars.Float32 else 2) if is_narrow else 8
    elif pyarrow and isinstance(dtype, pyarrow.DataType):
        byte_count = dtype.byte_width if pyarrow.types.is_floating(dtype) else 8
    elif "bfloat16" in str(dtype):  # no attribute distinguishes it from float16
        return BFLOAT16_BITS
    elif getattr(dtype, "kind", "f") == "f":  # NumPy and pandas have a kind, and PyTorch has none
        byte_count = getattr(dtype, "itemsize", 8)
    return SIGNIFICAND_BITS_BY_SIZE.get(byte_count, FLOAT_BITS)


def _parse_decimal(text: str, name: str, index: int) -> Decimal:
    try:
        float(text)  # Decimal alone may return NaN for a word, depending on the decimal context
        return Decimal(text)
    except ValueError, ArithmeticError:
        raise DataError(
            f"{name} at index {index} is the text {text!r:.60}; expected a plain number. "
            '(read_csv and fit also accept dates and formatted numbers such as "$5".)'
        ) from None


def _convert_ratios(items: list[Any], name: str) -> RationalColumn:
    """Return any rational numbers over their least common denominator."""
    ratios = [_get_integer_ratio(item, name, index) for index, item in enumerate(items)]
    common = 1
    for denominator in {denominator for _, denominator in ratios}:
        common = math.lcm(common, denominator)
        _validate_bit_length(common.bit_length(), name)
    return RationalColumn([n * (common // denominator) for n, denominator in ratios], common)


def _get_integer_ratio(value: Any, name: str, index: int) -> tuple[int, int]:
    """Return the numerator and denominator of one number, or raise an error with its index."""
    if isinstance(value, Decimal) and abs(value.adjusted()) > MAX_DIGITS:
        raise LimitError(
            f"{name} at index {index} is {value:.3e}, which exceeds the limit of {MAX_DIGITS:,} "
            "digits. Correct it, or rescale the column."
        )
    try:
        numerator, denominator = map(int, value.as_integer_ratio())  # NumPy's would overflow
    except AttributeError, OverflowError, TypeError, ValueError:  # such as None, infinity and nan
        raise build_value_error(value, "a number", name, index) from None
    _validate_bit_length(numerator.bit_length(), name)
    return numerator, denominator


def _validate_bit_length(bit_length: int, name: str) -> None:
    """Raise LimitError if an integer of `bit_length` bits exceeds MAX_DIGITS."""
    if bit_length * DIGITS_PER_BIT > MAX_DIGITS:
        raise LimitError(
            f"The exact values of {name} exceed the limit of {MAX_DIGITS:,} digits. "
            "Round them, or convert them to floats."
        )
