"""Parse the arithmetic inside I() and inside a function. It is never run as code.

expression = product {("+" | "-") product}
product    = signed {("*" | "/") signed}
signed     = ("+" | "-") signed | power
power      = primary [("^" | "**") signed]
primary    = number | name | "(" expression ")" | (function | "I") "(" expression ")"
           | ("factor" | "as.factor" | "C") "(" name ["," baseline] ")"
"""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NoReturn

from ..columns.names import find_matching_names, find_name, normalize_text
from ..errors import DataError, LimitError
from ..limits import MAX_CELL_LENGTH, MAX_DEGREE, MAX_EXPONENT, MAX_OPERATORS
from ..regression.expressions import FUNCTIONS, Expression
from ..render.text import format_list
from .tokens import Token, TokenStream

FACTOR_FUNCTIONS = "factor", "as.factor", "C"
# R and patsy remember the result of these from the fitted rows, or compute it again for new rows.
COLUMN_STATISTICS = "scale", "center", "standardize", "mean", "median", "sd", "std", "min", "max"
ONE = Expression("constant", (Fraction(1),))
SYNTAX_HINT = (
    "Join terms with + - : or *, put arithmetic in I(), and put a name with spaces or operators "
    "between backticks"
)


class ArithmeticParser(TokenStream):
    """The rules for arithmetic on `columns`. Each returns the tree of its part of the text."""

    def __init__(self, text: str, columns: Sequence[str]):
        super().__init__(text)
        self.columns = columns
        self.factors: dict[str, str | None] = {}  # and the baseline of each, if it has one
        self.uses_without_factor: dict[str, Token] = {}
        self.protected_features: list[str] = []  # I(a) makes a Boolean a number
        self.operator_count = 0  # in the current variable
        self.is_removing = False  # whether an odd number of minus signs applies to it

    def parse_expression(self) -> Expression:
        """Parse  a + b - c."""
        left = self.parse_arithmetic_product()
        while operator := self.consume_token("+", "-"):
            left = self.build_node(operator, left, self.parse_arithmetic_product())
        return left

    def parse_arithmetic_product(self) -> Expression:
        """Parse  a * b / c."""
        left = self.parse_signed()
        while operator := self.consume_token("*", "/"):
            start, right = self.token, self.parse_signed()
            # 1/x² is (1/x)², so that the powers of a reciprocal are exact powers of one column.
            if (left, operator) == (ONE, "/") and right.base.operator in ("feature", *FUNCTIONS):
                left = self.build_power(right, -1, start)
            else:
                left = self.build_node(operator, left, right)
        return left

    def parse_signed(self) -> Expression:
        """Parse  -a."""
        if not (sign := self.consume_token("+", "-")):
            return self.parse_power()
        self.increase_depth()
        operand = self.parse_signed()
        self.depth -= 1
        return self.build_node("negate", operand) if sign == "-" else operand

    def parse_power(self) -> Expression:
        """Parse  a^b. Only an integer exponent keeps the power exact."""
        start, base = self.token, self.parse_primary()
        if not self.consume_token("^", "**"):
            return base
        self.increase_depth()
        exponent = self.parse_signed()
        self.depth -= 1
        match exponent:
            case "constant", (value,) if value and value.is_integer():
                return self.build_power(base, int(value), start)
            case "negate", (("constant", (value,)),) if value and value.is_integer():
                return self.build_power(base, -int(value), start)
        return self.build_node("pow", base, exponent)

    def parse_primary(self) -> Expression:
        """Parse one operand: a number, a call, a feature or an expression in parentheses."""
        start = self.token
        if start.kind == "number":
            return Expression("constant", (self.parse_number(),))
        if start.kind == "name" and self.next_token.text == "(":
            return self.parse_call()
        if start.text != "(":
            return self.parse_feature()
        self.open_parenthesis()
        expression = self.parse_expression()
        self.close_parenthesis()
        return expression

    def parse_call(self) -> Expression:
        """Parse a function, I() or factor(), with its argument."""
        name = self.token.text.removeprefix("np.")
        if name in COLUMN_STATISTICS:
            self.raise_statistic_error()
        if name not in (*FUNCTIONS, "I", *FACTOR_FUNCTIONS):
            names = [*FUNCTIONS, "I", *FACTOR_FUNCTIONS, "poly"]
            self.raise_error(
                f"there is no function {self.token.text} here. The functions are "
                f"{format_list(names, len(names))}. A name with parentheses goes between backticks"
            )
        self.index += 1
        self.open_parenthesis()
        argument = self.parse_factor() if name in FACTOR_FUNCTIONS else self.parse_expression()
        self.close_parenthesis(f'expected ")": {name}() takes one argument')
        if name == "I" and argument.is_feature:
            self.protected_features += argument.features
        return self.build_node(name, argument) if name in FUNCTIONS else argument

    def raise_statistic_error(self) -> NoReturn:
        """Raise RegressionError for a call such as scale(x), whose value depends on other rows."""
        argument = self.tokens[self.index + 2]
        x = argument.text if find_matching_names(argument.value, self.columns) else "x"
        self.raise_error(
            f"{self.token.text}() is not supported, because a term must depend on one row only. "
            f"Write the constants, as in I(({x} - 40) / 12) for a mean of 40 and a standard "
            "deviation of 12, or compute a new column with add_column"
        )

    def parse_number(self) -> Fraction:
        """Parse a decimal number exactly."""
        text = self.token.text
        _, _, exponent = text.lower().partition("e")
        if len(text) > MAX_CELL_LENGTH or abs(int(exponent or 0)) > MAX_EXPONENT:
            message = (
                f"a number may have {MAX_CELL_LENGTH} characters, and an exponent of {MAX_EXPONENT}"
            )
            self.raise_error(message, error_type=LimitError)
        self.index += 1
        return Fraction(Decimal(text))

    def parse_factor(self) -> Expression:
        """Parse the arguments of factor(), and record them in `factors`."""
        name, baseline = self.parse_column_name(), None
        if self.consume_token(","):
            sign = self.consume_token("-")
            if self.token.kind not in ("string", "number"):
                self.raise_error('the baseline goes in quotes, as in factor(region, "south")')
            baseline = sign + normalize_text(self.token.value)
            if self.factors.get(name) not in (None, baseline):
                self.raise_error(f"{name} already has the baseline {self.factors[name]!r}")
            self.index += 1
        self.factors[name] = self.factors.get(name) if baseline is None else baseline
        return Expression.from_feature(name)

    def parse_feature(self) -> Expression:
        """Parse the name of a feature outside factor()."""
        start, name = self.token, self.parse_column_name()
        if not self.is_removing:
            self.uses_without_factor.setdefault(name, start)
        return Expression.from_feature(name)

    def parse_column_name(self) -> str:
        """Parse a name, and return it as it is spelled in `columns`."""
        if self.token.kind not in ("name", "quoted"):
            self.raise_error(f"expected the name of a column. {SYNTAX_HINT}")
        try:
            name = self.columns[find_name(self.token.value, self.columns)]
        except DataError as error:
            message = f"{str(error)[0].lower()}{str(error)[1:]}"
            if not all(map(str.isidentifier, self.columns)):
                message += " A name with spaces or operators goes between backticks."
            self.raise_error(message.rstrip("."), error_type=DataError)
        self.index += 1
        return name

    def build_power(self, base: Expression, exponent: int, start: Token) -> Expression:
        """Return base^exponent. An error is reported at the token `start`."""
        if base.base.is_feature and base.features[0] in self.factors:
            self.raise_error("a category has no powers", start)
        power = base.raise_to_power(exponent)
        if abs(power.exponent) > MAX_DEGREE:
            self.raise_error(f"the power exceeds the limit of {MAX_DEGREE}", start, LimitError)
        return self.build_node(power.operator, *power.operands)

    def build_node(self, operator: str, *operands: object) -> Expression:
        """Return a node of the tree, or raise LimitError if the tree has too many."""
        self.operator_count += 1
        if self.operator_count > MAX_OPERATORS:
            message = f"an expression exceeds the limit of {MAX_OPERATORS} operators"
            self.raise_error(message, error_type=LimitError)
        return Expression(operator, operands)
