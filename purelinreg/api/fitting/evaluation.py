"""Evaluate terms and targets on validated columns, and report a domain error with its row."""

__lazy_modules__ = [f"{__name__.rsplit('.', 3)[0]}.regression.inversion"]

import math
from collections.abc import Mapping, Sequence

from ...columns.exact import RationalColumn, build_overflow_error
from ...columns.typed import Column, NumericColumn
from ...errors import DataError, RegressionError
from ...inputs.notation import format_expression
from ...inputs.validation import validate_expression_size
from ...regression.expressions import DomainError, Expression
from ...regression.inversion import apply_inverse
from ...regression.terms import Term, build_design_matrix
from ...render.text import format_list, format_number


def evaluate_terms(
    terms: Sequence[Term], features: Mapping[str, Column], n: int
) -> list[RationalColumn]:
    """Return the design matrix: the value of each of `terms` in each of the n rows."""
    for variable in {variable for term in terms for variable in term if variable.children}:
        validate_expression_size(variable, features)
    try:
        return build_design_matrix(terms, features, n)
    except DomainError as error:
        raise _describe_domain_error(error, features) from None


def evaluate_target(target: Expression, y: NumericColumn) -> RationalColumn:
    """Return y on the scale of the fit. Raise DataError if predictions could not be inverted."""
    if target.is_feature:
        return y
    features = {target.features[0]: y}
    [values] = evaluate_terms([Term(target)], features, len(y))
    for node in target.iterate_nodes():
        is_even = node.exponent % 2 == 0 or node.operator == "pow"
        base = node.children[0] if is_even else None
        if base and base.features and base.evaluate(features).get_range()[0] < 0:
            raise DataError(
                f"{format_expression(node)} loses the sign of the negative values, so it cannot be "
                "inverted. Compute it as a new column, and make that the target."
            )
    return values


def back_transform(target: Expression, fitted: RationalColumn) -> RationalColumn:
    """Return fitted values in the units of y: exp(ŷ), if the target is log(y)."""
    if target.is_feature:
        return fitted
    values = [apply_inverse(target, value) for value in fitted.to_floats("a prediction")]
    if any(map(math.isinf, values)):
        raise build_overflow_error("a prediction")
    if any(map(math.isnan, values)):
        name = format_expression(target)
        raise DataError(
            f"The model predicts a value of {name} that has no inverse. "
            f"Compute {name} as a new column, and make that the target."
        )
    return RationalColumn.from_floats(values)


def _describe_domain_error(error: DomainError, features: Mapping[str, Column]) -> RegressionError:
    name, index = format_expression(error.expression), error.row_index
    operands = format_list(
        [
            f"{features[feature].metadata.format_location(index, feature)} is "
            + format_number(features[feature][index])
            for feature in dict.fromkeys(error.expression.features)
        ]
    )
    if not operands:
        return DataError(f"The constant {name} in the formula is undefined, or overflows a float.")
    if error.is_overflow:
        return build_overflow_error(f"{name}, where {operands},")
    return DataError(
        f"{operands}, where {name} is undefined. Correct the value, drop its row, or use another "
        "function."
    )
