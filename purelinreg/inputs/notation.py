"""Format expressions, terms and formulas in the notation that parser.py reads."""

import re
from collections.abc import Callable

from ..limits import MAX_CELL_LENGTH
from ..regression.expressions import Expression
from ..regression.terms import Formula, Term
from ..render.text import format_decimal, round_significant

# How tightly each operator binds. Functions and leaves bind most tightly.
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3, "^": 4, "pow": 4}
MAX_PRECEDENCE = 5


def format_expression(expression: Expression, format_feature: Callable[[str], str] = str) -> str:
    """Return the name of a variable, such as log(x), 1/x^2, I(a + b) or region[south]."""
    if expression.is_feature:
        return format_feature(*expression.operands)
    is_bare = expression.base.operator not in PRECEDENCE  # a formula allows its powers without I()
    text = _format_arithmetic(
        expression, parenthesize_name if format_feature is str else format_feature
    )
    return text if is_bare else f"I({text})"


def format_term(term: Term) -> str:
    """Return the name of a term, such as age:smoker[yes]."""
    return ":".join(map(format_expression, term)) or "intercept"


def format_formula(formula: Formula) -> str:
    """Return text that parses to `formula`."""
    baselines = dict(formula.factors)

    def format_feature(name: str) -> str:
        text = format_name(name)
        if name not in baselines:
            return text
        baseline = baselines[name]
        return f"factor({text}{'' if baseline is None else ', ' + _quote_text(baseline, "'")})"

    def format_effect(effect: Term) -> str:
        return ":".join(map(format_variable, effect))

    def format_variable(variable: Expression) -> str:
        text = format_expression(variable, format_feature)
        is_protected = variable.is_feature and variable.features[0] in formula.numeric_booleans
        return f"I({prefix}{text})" if is_protected else text

    # R's I(f) is categorical. That is the same model only for a main effect with an intercept.
    is_additive = formula.has_intercept and all(len(effect) == 1 for effect in formula.effects)
    prefix = "" if is_additive else "+"
    right_side = " + ".join(map(format_effect, formula.effects)) or "1"
    suffix = "" if formula.has_intercept else " - 1"
    return f"{format_expression(formula.target, format_feature)} ~ {right_side}{suffix}"


def format_name(name: str) -> str:
    """Return the name of a column as a formula requires it: between backticks, if necessary."""
    return name if re.fullmatch(r"[^\W\d][\w.]*", name) else _quote_text(name, "`")


def parenthesize_name(name: str) -> str:
    """Return the name, in parentheses if it would read as part of an equation, as "x - 3" would."""
    return f"({name})" if any(sign in name for sign in (" + ", " - ", " = ")) else name


def _quote_text(text: str, quote: str) -> str:
    """Return `text` between two `quote` characters, escaped as `Token.value` expects."""
    return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote


def _format_arithmetic(expression: Expression, format_feature: Callable[[str], str]) -> str:
    """Return `expression` as it is written inside I(), with the parentheses that it needs."""
    precedence = _get_precedence(expression)

    def format_operand(operand: Expression, min_precedence: int) -> str:
        """Format an operand, in parentheses if it binds less tightly than its operator."""
        text = _format_arithmetic(operand, format_feature)
        return text if _get_precedence(operand) >= min_precedence else f"({text})"

    match expression:
        case "feature", (name,):
            return format_feature(name)
        case "indicator", (name, level):
            return f"{name}[{level}]"
        case "constant", (value,):
            return format_decimal(round_significant(value, MAX_CELL_LENGTH))
        case "negate", (operand,):
            return "-" + format_operand(operand, precedence)
        case "^", (base, exponent):
            text = format_operand(base, MAX_PRECEDENCE)
            if exponent > 0 or base.operator in (*PRECEDENCE, "constant"):
                return f"{text}^{exponent}"
            return f"1/{text}" if exponent == -1 else f"1/{text}^{-exponent}"
        case "pow", (base, exponent):
            return "^".join(format_operand(each, MAX_PRECEDENCE) for each in (base, exponent))
        case operator, (left, right):
            operands = format_operand(left, precedence), format_operand(right, precedence + 1)
            return f" {operator} ".join(operands)
    [argument] = expression.children
    is_name = argument.is_feature and format_feature is parenthesize_name  # needs no second pair
    text = argument.features[0] if is_name else format_operand(argument, 0)
    return f"{expression.operator}({text})"


def _get_precedence(expression: Expression) -> int:
    """Return how tightly `expression` binds. A negative power is written as a quotient."""
    operator = "/" if expression.exponent < 0 else expression.operator
    return PRECEDENCE.get(operator, MAX_PRECEDENCE)
