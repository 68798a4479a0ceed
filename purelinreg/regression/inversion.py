"""Back-transformation: from a fitted value of a transformed target, such as log(y), to y itself.

Apply the inverse of each operator, outermost first: if log(y + 1) = v, then y = exp(v) − 1.
In the expression of a target, the one feature is y.
"""

import math
from functools import partial
from operator import neg

from .expressions import FUNCTIONS, Expression, Function


def apply_inverse(expression: Expression, value: float) -> float:
    """Return the feature's value at which the expression equals `value`, or nan if none."""
    return invert_interval(expression, value, value)[0]


def invert_interval(expression: Expression, low: float, high: float) -> tuple[float, float]:
    """Return the interval of the feature that corresponds to an interval of the expression.

    The feature must occur once. Then each operator on the path down to it can be inverted.
    """
    if expression.is_feature:
        return low, high
    operand, inverse, has_pole = _get_inverse(expression)
    bounds = [_call_inverse(inverse, bound) for bound in (low, high)]
    if any(map(math.isnan, bounds)) or (has_pole and low <= 0 <= high):
        return math.nan, math.nan  # 1/y near 0 allows y of either sign
    return invert_interval(operand, min(bounds), max(bounds))


def _get_inverse(expression: Expression) -> tuple[Expression, Function, bool]:
    """Return the operand that holds the feature, the inverse operator, and whether 0 is a pole.

    A *pole* is a value at which the inverse is infinite, as 1/v is at 0.
    """
    x, *others = expression.children
    if expression.operator in FUNCTIONS:
        return x, FUNCTIONS[expression.operator][1], False
    if expression.operator == "negate":
        return x, neg, False
    if expression.operator == "^":
        return x, partial(_compute_root, exponent=expression.exponent), expression.exponent < 0
    is_feature_first = bool(x.features)
    x, constant = (x, others[0]) if is_feature_first else (others[0], x)
    [c] = constant.evaluate({"": [0]})  # a placeholder feature, which sets the row count to 1
    if is_feature_first:  # the expression is x + c, x − c and so on
        inverses: dict[str, Function] = {
            "+": lambda v: v - c,
            "-": lambda v: v + c,
            "*": lambda v: v / c,
            "/": lambda v: v * c,
            "pow": partial(_compute_root, exponent=c),
        }
        return x, inverses[expression.operator], expression.operator == "pow" and c < 0
    inverses = {  # it is c + x, c − x and so on
        "+": lambda v: v - c,
        "-": lambda v: c - v,
        "*": lambda v: v / c,
        "/": lambda v: c / v,
        "pow": lambda v: math.log(v, c),
    }
    return x, inverses[expression.operator], expression.operator == "/"


def _compute_root(value: float, exponent: float) -> float:
    """Only an odd power can be negative, so for any other a negative value is taken as 0."""
    value = value if exponent % 2 == 1 else max(value, 0.0)
    return math.copysign(abs(value) ** (1 / exponent), value)


def _call_inverse(inverse: Function, value: float) -> float:
    """Return inverse(value): inf if it overflows, and nan if it is undefined."""
    try:
        return inverse(value)
    except OverflowError:
        return math.inf
    except ValueError, ZeroDivisionError:
        return math.nan
