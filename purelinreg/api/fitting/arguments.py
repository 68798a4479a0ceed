"""Read X, y and sample_weight as scikit-learn does, where that differs from `fit`."""

from numbers import Number
from typing import Any

from ...columns.coercion import (
    get_column_keys,
    get_declared_levels,
    is_sequence,
    to_builtin,
    to_list,
    validate_equal_lengths,
)
from ...columns.typed import NumericColumn
from ...errors import DataError
from ...inputs.containers import Frame, get_column_name, split_targets
from ...inputs.conversion import to_numeric_column
from ...inputs.dataset import ModelInput, build_polynomial_input

NUMERIC_KINDS = set("biuf")  # NumPy's codes for Booleans, integers and floats


def build_inputs(X: Any, targets: list[Any], sample_weight: Any) -> list[ModelInput]:
    """Return the input for each of `targets`. They share the converted features and weights."""
    first = build_polynomial_input(Frame(decode_categoricals(X)), targets[0], 1, None)
    weights = convert_sample_weight(sample_weight, len(first.dataset.y))
    features = first.dataset.features
    others = [build_polynomial_input(Frame(features), y, 1, None) for y in targets[1:]]
    return [
        each._replace(dataset=each.dataset._replace(weights=weights), is_named=first.is_named)
        for each in (first, *others)
    ]


def decode_targets(y: Any) -> tuple[list[Any], bool]:
    """Return the columns of y, and whether y is two-dimensional."""
    if y is None:
        raise DataError("LinearRegression requires y to be passed, but the target y is None.")
    targets, is_2d = split_targets(y, "y")
    return list(map(decode_categoricals, targets)), is_2d


def convert_sample_weight(sample_weight: Any, row_count: int) -> NumericColumn | None:
    """Return the weight of each of `row_count` rows, from a column or a scalar."""
    if sample_weight is None:
        return None
    values = sample_weight if is_sequence(sample_weight) else [sample_weight] * row_count
    weights = to_numeric_column(decode_categoricals(values), "sample_weight")
    validate_equal_lengths({"sample_weight": len(weights), "y": row_count})
    low, high = weights.get_range()
    if low < 0:
        raise DataError("sample_weight has a negative value; each weight must be 0 or more.")
    if row_count and not high:
        raise DataError("Every sample_weight is zero; at least one weight must be positive.")
    return weights


def decode_categoricals(container: Any) -> Any:
    """Return a column or a data frame with each categorical column of numbers as plain numbers.

    scikit-learn converts its input to an array, which loses the categorical type.
    """

    def has_numeric_levels(values: Any) -> bool:
        levels = get_declared_levels(values) or []
        return bool(levels) and all(isinstance(level, Number) for level in levels)

    if (keys := get_column_keys(container)) is None:
        if not has_numeric_levels(container):
            return container
        name, numbers = get_column_name(container), to_list(container, "X")
        return {name: numbers} if name else numbers
    # A Table, which converts each column on access, has none. Nor has a sparse matrix of keys.
    if hasattr(type(container), "labels") or hasattr(type(container), "toarray"):
        return container
    kinds = {getattr(each, "kind", None) for each in to_builtin(getattr(container, "dtypes", ()))}
    if kinds and kinds <= NUMERIC_KINDS:  # pandas is slow to select a column
        return container
    columns = {key: container[key] for key in keys}
    decoded = {key: to_list(c, str(key)) for key, c in columns.items() if has_numeric_levels(c)}
    return columns | decoded if decoded else container


def get_shape(values: Any) -> tuple[int, ...]:
    """Return the shape of an array or a data frame, or () for anything else."""
    shape = getattr(values, "shape", ())
    return shape if isinstance(shape, tuple) else ()
