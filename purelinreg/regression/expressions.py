"""Expressions: the columns that are computed from features, such as x², log(x) and a/b.

A *feature*, or predictor, is a column of the data. A model may use it in three ways:

    age             as it is
    log(age)^2      transformed
    smoker[yes]     as an *indicator* (dummy) variable: 1 in the rows that have this *level*
                    of a categorical feature, and 0 in the others

An expression is a tree. Each node has an operator and its operands, so log(age)^2 is

    ("^", (("log", (("feature", ("age",)),)), 2))

Sums, products and positive integer powers are exact. A quotient, a root or a function value is
rounded to a float, and the fit to those floats is then exact.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from operator import add, mul, sub, truediv
from typing import Any, NamedTuple

from ..columns.exact import RationalColumn

type Function = Callable[[float], float]

# Each function, and its inverse. A square root is never negative, so its inverse clips at 0.
FUNCTIONS: dict[str, tuple[Function, Function]] = {
    "log": (math.log, math.exp),
    "log10": (math.log10, lambda value: math.pow(10, value)),
    "log2": (math.log2, lambda value: math.pow(2, value)),
    "log1p": (math.log1p, math.expm1),
    "sqrt": (math.sqrt, lambda value: max(value, 0.0) ** 2),
    "exp": (math.exp, math.log),
}
ARITHMETIC: dict[str, Callable[[Any, Any], RationalColumn]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": truediv,
}
ROUNDING_OPERATORS = {*FUNCTIONS, "/", "pow"}
LOGARITHMS = ("log", "log10", "log2")
LOG1P_THRESHOLD = 1e-3  # nearer to 1, rounding x would cost log(x) more than three digits


class DomainError(ArithmeticError):
    """`expression` is undefined, or overflows a float, in the row at `row_index`."""

    def __init__(self, expression: Expression, row_index: int, is_overflow: bool):
        self.expression, self.row_index, self.is_overflow = expression, row_index, is_overflow


class Expression(NamedTuple):
    """A node of the tree, which stands for the column that it computes.

    >>> Expression.from_feature("x").raise_to_power(2).evaluate({"x": RationalColumn([2, 3])})
    [4.0, 9.0]
    """

    # "feature", "indicator" or "constant", which are leaves; a key of FUNCTIONS or ARITHMETIC;
    # "negate"; "^", whose exponent is an int; or "pow", whose exponent is any other expression.
    operator: str
    operands: tuple[Any, ...]

    @staticmethod
    def from_feature(name: str) -> Expression:
        """Return the feature `name`, untransformed."""
        return Expression("feature", (name,))

    @staticmethod
    def from_level(name: str, level: str) -> Expression:
        """Return the indicator of `level` of the categorical feature `name`."""
        return Expression("indicator", (name, level))

    def apply_function(self, function: str) -> Expression:
        """Return `function`, a key of FUNCTIONS, of this expression."""
        return Expression(function, (self,))

    def raise_to_power(self, exponent: int) -> Expression:
        """Return this expression to an integer power. (x²)³ is simplified to x⁶."""
        exponent *= self.exponent
        return self.base if exponent == 1 else Expression("^", (self.base, exponent))

    # The structure of the tree

    @property
    def base(self) -> Expression:
        """x for x³. An expression that is not an integer power is its own base."""
        return self.operands[0] if self.operator == "^" else self

    @property
    def exponent(self) -> int:
        """3 for x³, and 1 for an expression that is not an integer power."""
        return self.operands[1] if self.operator == "^" else 1

    @property
    def level(self) -> str | None:
        """The level of an indicator, or None for any other expression."""
        return self.operands[1] if self.operator == "indicator" else None

    @property
    def is_feature(self) -> bool:
        """Whether the expression is an untransformed feature."""
        return self.operator == "feature"

    @property
    def is_rounded(self) -> bool:
        """Whether any step of the evaluation is rounded to a float."""
        return any(n.operator in ROUNDING_OPERATORS or n.exponent < 0 for n in self.iterate_nodes())

    @property
    def features(self) -> list[str]:
        """The names of the features, once for each occurrence."""
        if self.operator in ("feature", "indicator"):
            return [self.operands[0]]
        return [name for child in self.children for name in child.features]

    @property
    def children(self) -> list[Expression]:
        """The operands that are expressions."""
        return [operand for operand in self.operands if isinstance(operand, Expression)]

    def iterate_nodes(self) -> Iterator[Expression]:
        """Yield this node, and then all its descendants."""
        yield self
        for child in self.children:
            yield from child.iterate_nodes()

    def has_same_operators(self, other: Expression) -> bool:
        """Return whether the two are the same transformation, whatever their features' names."""
        if self.is_feature or other.is_feature:
            return self.is_feature and other.is_feature
        return self.operator == other.operator and all(
            a.has_same_operators(b) if isinstance(a, Expression) else a == b
            for a, b in zip(self.operands, other.operands, strict=True)
        )

    # From the features to the expression's values

    def evaluate(self, features: Mapping[str, Any]) -> RationalColumn:
        """Return the value in each row, or raise DomainError. terms.py evaluates indicators."""
        if self.is_feature:
            column: RationalColumn = features[self.operands[0]]
            return column
        if self.operator == "constant":
            row_count = len(next(iter(features.values())))
            return RationalColumn.from_fractions(self.operands).take([0] * row_count)
        x, *others = [child.evaluate(features) for child in self.children]
        match self.operator, others:
            case "/", [divisor] if zeros := divisor.find_zero_indices():
                raise DomainError(self, zeros[0], is_overflow=False)
            case "pow", [exponent]:
                exponents = list(exponent)
                return self._round_rows(lambda i, value: math.pow(value, exponents[i]), x)
            case operator, [right_operand]:
                return ARITHMETIC[operator](x, right_operand)
            case "negate", _:
                return -x
            case "^", _ if self.base.operator == "constant" and (c := self.base.operands[0]):
                return x * Fraction(c) ** (self.exponent - 1)  # so that 10^-3 is exact too
            case "^", _:
                base = x if self.exponent > 0 else self._round_rows(lambda _, value: 1 / value, x)
                return base ** abs(self.exponent)
        return self._round_rows(lambda i, value: _call_function(self.operator, value, x, i), x)

    def _round_rows(
        self, function: Callable[[int, float], float], x: RationalColumn
    ) -> RationalColumn:
        """Return function(index, value) for each row of x, as a column of floats."""
        results = []
        for i, value in enumerate(x):
            try:
                results.append(function(i, value))
            except (ValueError, ArithmeticError) as error:
                raise DomainError(self, i, isinstance(error, OverflowError)) from None
            if math.isinf(results[-1]):
                raise DomainError(self, i, is_overflow=True)
        return RationalColumn.from_floats(results)


def _call_function(name: str, value: float, x: RationalColumn, index: int) -> float:
    """Return the function of x[index], whose nearest float is `value`."""
    function, _ = FUNCTIONS[name]
    if name in LOGARITHMS and abs(value - 1) < LOG1P_THRESHOLD:
        # log1p(d) is ln(1 + d), so d = x − 1 can be exact. function(math.e) changes the base.
        [exact_value] = x.take([index]).to_fractions()
        return math.log1p(exact_value - 1) * function(math.e)
    return function(value)
