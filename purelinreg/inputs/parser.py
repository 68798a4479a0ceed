"""Parse a model formula, such as  log(price) ~ area + area^2 + rooms * factor(district).

The notation is R's. The text is parsed by recursive descent, and is never run as code:

    formula   = [expression] "~" sum
    sum       = {"+" | "-"} cross {("+" | "-") {"+" | "-"} cross}       + adds effects, - removes
    cross     = product {("*" | "/") product}       a * b  is  a + b + a:b;  g / x  is  g + g:x
    product   = atom {":" atom}                     a:b  is the interaction alone
    atom      = "0" | "1" | group ["^" integer] | "poly" "(" expression "," integer ")" | variable
    group     = "." | "(" sum ")"                   . is every other column; (a + b)^2 is a * b
    variable  = ["1" "/"] (name | call) ["^" integer]

Each rule is one method of the parser. arithmetic.py has the rules for an expression and a call.
As in R, the operators act on variables as they are written; encoding.py expands them afterwards.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from ..columns.names import find_matching_names
from ..errors import LimitError, RegressionError
from ..limits import MAX_FORMULA_STEPS, MAX_TERMS
from ..regression.expressions import Expression
from ..regression.terms import CONSTANT, Formula, Term
from .arithmetic import SYNTAX_HINT, ArithmeticParser
from .encoding import WrittenEffects, WrittenVariable, expand_variables, is_one_to_one
from .notation import format_expression, format_name, format_term
from .tokens import Token
from .validation import build_term_count_error

NO_INTERCEPT = Term(Expression("no intercept", ()))  # what "0" stands for while a sum is parsed


def parse_formula(
    text: object,
    columns: Sequence[str],
    y_name: str | None = None,
    is_categorical: Callable[[str], bool] = lambda _: True,
) -> Formula:
    """Return the formula that `text` denotes, or raise RegressionError.

    `columns` are the names in x. `y_name` is the name of the argument y, "" if it has no name, or
    None if y was not passed and the target is one of the columns. `is_categorical` says whether a
    column may stand to the left of a nesting slash.

    >>> from .notation import format_formula
    >>> format_formula(parse_formula("log(y) ~ a * b - 1", ["a", "b", "y"]))
    'log(y) ~ a + b + a:b - 1'
    """
    if not isinstance(text, str):
        raise RegressionError(f'formula must be text, such as "y ~ a + b"; got {text!r:.60}.')
    return _Parser(text, columns, is_categorical).parse_formula(y_name)


class _Parser(ArithmeticParser):
    """The rules for terms. Each returns the effects that its part of the text denotes."""

    def __init__(self, text: str, columns: Sequence[str], is_categorical: Callable[[str], bool]):
        super().__init__(text, columns)
        self.is_categorical = is_categorical
        self.target_name = ""
        self.has_intercept = True
        self.step_count = 0  # the effects generated so far, duplicates included
        self.variables: dict[Expression, WrittenVariable] = {}  # in order of first occurrence

    def parse_formula(self, y_name: str | None) -> Formula:
        """Parse the whole text, and put the effects in R's order."""
        if not any(token.text == "~" for token in self.tokens):
            self.raise_error('there is no "~". Write the target, ~ and the terms: y ~ a + b')
        target = self.parse_target(y_name)
        [self.target_name] = target.features
        if not self.consume_token("~"):
            self.raise_error('a single target must precede the "~"')
        effects = self.parse_sum()
        if self.token.kind != "end":
            self.raise_error(f"{self.token.text!r} is unexpected. {SYNTAX_HINT}")
        self.validate_factors(effects)
        if not effects and not self.has_intercept:
            self.raise_error("no term is left to fit")
        # As in R, main effects come first, and then interactions by their order.
        ranks = {variable: rank for rank, variable in enumerate(self.variables)}
        ordered = [Term(*sorted(e, key=ranks.__getitem__)) for e in sorted(effects, key=len)]
        expanded = self.expand_effects(ordered)
        used = {name for effect in expanded for name in effect.features}
        factors = tuple(item for item in self.factors.items() if item[0] in used)
        numeric = tuple(dict.fromkeys(self.protected_features))
        formula = Formula(target, tuple(expanded), self.has_intercept, factors, numeric)
        if numeric or not is_one_to_one(self.variables):
            written = WrittenEffects(tuple(ordered), tuple(self.variables.items()))
            return formula._replace(written=written)
        return formula

    def expand_effects(self, effects: list[Term]) -> list[Term]:
        """Return the effects in terms of expressions: a:b and a^2:b for poly(a, 2):b."""
        for effect in effects:
            columns = [column for v in effect for column in self.variables[v].columns]
            if len(set(columns)) < len(columns):
                self.raise_error(
                    f"{format_term(effect)} multiplies a column by itself. Remove the interaction, "
                    "or write the power with I(), as in I(a^2)"
                )
        return self.remove_duplicates(expand_variables(effects, self.variables))

    def validate_factors(self, effects: list[Term]) -> None:
        """Raise RegressionError if a feature would have to be both categorical and numeric."""
        for name in self.factors:
            message = f"{name} is used both with factor() and without"
            if name in self.uses_without_factor:
                self.raise_error(message, self.uses_without_factor[name])
            # A dot includes the feature too. That is harmless if its levels span its values.
            bare = Expression.from_feature(format_name(name))
            uses = [effect for effect in effects if bare in effect]
            others = self.expand_effects([effect for effect in effects if bare not in effect])
            is_spanned = uses == [Term(bare)] and Term(Expression.from_feature(name)) in others
            if uses and not is_spanned and not self.is_categorical(name):
                self.raise_error(f"{message}. In place of the dot, write (. - {format_name(name)})")

    def parse_target(self, y_name: str | None) -> Expression:
        """Parse the left side of the "~". If it is empty, the target is the argument y."""
        if self.token.text == "~" and y_name is not None:
            return Expression.from_feature(y_name or "y")
        columns, start = self.columns, self.token
        if y_name is not None:  # y need not be a column, so the formula may give it any name
            words = dict.fromkeys(token.value for token in self.tokens)
            self.columns = [*columns, *(w for w in words if not find_matching_names(w, columns))]
        target = self.parse_expression()
        if len(target.features) != 1:
            self.raise_error(
                "the target must be an invertible expression in which one column occurs once. "
                "Compute any other target as a new column, with add_column",
                start,
            )
        [name] = target.features
        if y_name and not find_matching_names(name, [y_name]):
            self.raise_error(f"the target is {name}, but y is named {y_name}", start)
        if self.factors:
            self.raise_error("the target must be a number, not a category", start)
        self.columns = columns
        return target

    def parse_sum(self) -> list[Term]:
        """Parse  a + b - c. A 0 or a 1 sets `has_intercept`."""
        effects: list[Term] = []
        signs, was_removing = ["+", *self.parse_signs()], self.is_removing
        while signs:
            is_negative, start = signs.count("-") % 2 == 1, self.token
            self.is_removing = was_removing != is_negative  # a - (b - 1) removes the removal
            operand, previous = self.parse_cross(), effects
            if CONSTANT in operand or NO_INTERCEPT in operand:
                self.has_intercept = (CONSTANT in operand) != self.is_removing
            elif is_negative:
                effects = self.remove_effects(effects, operand, start)
            else:
                effects = self.remove_duplicates(effects + operand)
            if "-" in signs[1:] and effects != previous:
                self.raise_error("R ignores a term after these signs. Write a single + or -", start)
            signs = self.parse_signs()
        self.is_removing = was_removing
        return effects

    def parse_signs(self) -> list[str]:
        """Parse a run of signs, as in a + -1."""
        return list(iter(lambda: self.consume_token("+", "-"), ""))

    def remove_effects(self, effects: list[Term], removed: list[Term], start: Token) -> list[Term]:
        """Return `effects` without `removed`. R ignores one that is spelled differently."""
        common = set(effects) & set(removed)
        remaining = self.remove_duplicates(effect for effect in effects if effect not in common)
        if absent := [effect for effect in removed if effect not in common]:
            present = set(self.expand_effects(remaining))
            if kept := [term for term in self.expand_effects(absent) if term in present]:
                self.raise_error(
                    f"R would not remove {format_term(kept[0])}, since it was added with another "
                    "spelling or in poly(). Spell it as it was added, or list only the terms to "
                    "keep",
                    start,
                )
        return remaining

    def parse_cross(self) -> list[Term]:
        """Parse  a * b  and  g / x."""
        effects = self.parse_product()
        while self.token.text in ("*", "/"):
            if self.consume_token("*"):
                others = self.parse_product()
                added = [*others, *self.multiply_effects(effects, others)]
            else:
                group = self.parse_nesting_slash(effects)
                added = self.multiply_effects([group], self.parse_product())
            effects = self.remove_duplicates([*effects, *added])
        return effects

    def parse_nesting_slash(self, effects: list[Term]) -> Term:
        """Return the groups within which the right side is nested. A number has no groups."""
        self.validate_operands(effects)
        group = Term(*dict.fromkeys(variable for effect in effects for variable in effect))
        columns = [column for v in group for column in self.variables[v].columns]
        names = [column.features[0] for column in columns if column.is_feature]
        if len(names) < len(columns) or not all(
            n in self.factors or self.is_categorical(n) for n in names
        ):
            quotient = f"I({format_term(group)} / {self.next_token.text})"
            self.raise_error(f"/ nests terms within a category. To divide, write {quotient}")
        self.index += 1
        return group

    def parse_product(self) -> list[Term]:
        """Parse  a:b."""
        effects = self.parse_atom()
        while self.consume_token(":"):
            effects = self.multiply_effects(effects, self.parse_atom())
        return effects

    def multiply_effects(self, left: list[Term], right: list[Term]) -> list[Term]:
        """Return the interaction of each effect in `left` with each in `right`."""
        self.validate_operands(left, right)
        return self.remove_duplicates(Term(*dict.fromkeys((*a, *b))) for a in left for b in right)

    def validate_operands(self, *operands: list[Term]) -> None:
        """Raise RegressionError unless each operand of an interaction consists of variables."""
        last_token = self.tokens[self.index - 1]
        for effects in operands:
            if CONSTANT in effects or NO_INTERCEPT in effects:
                self.raise_error("0 and 1 can only be added or removed", last_token)
            if not effects:
                self.raise_error("one side of the interaction has no terms", last_token)

    def parse_atom(self) -> list[Term]:
        """Parse one operand: 0, 1, a group, a polynomial or a variable."""
        start, start_index, self.operator_count = self.token, self.index, 0
        if start.text in ("0", "1") and self.next_token.text != "/":
            return [CONSTANT if self.consume_token("0", "1") == "1" else NO_INTERCEPT]
        if start.text in (".", "("):
            return self.parse_group()
        is_polynomial = start.text == "poly" and self.next_token.text == "("
        variable = self.parse_polynomial() if is_polynomial else self.parse_variable()
        column = variable.columns[0]
        if not column.features:
            self.raise_error("a term must contain a column", start)
        if self.target_name in column.features:
            self.raise_error(f"{self.target_name} is the target, so it cannot be a feature", start)
        text = self.format_tokens(start_index)
        if self.index == start_index + 1:
            text = format_name(*column.features)  # which the text may give in another letter case
        elif column.exponent != 1 and start.text not in ("I", "poly"):
            text = f"I({text})"  # R's spelling of a^2
        return [self.declare_variable(text, variable)]

    def declare_variable(self, text: str, variable: WrittenVariable) -> Term:
        """Record what `text` stands for, and return its main effect."""
        self.variables.setdefault(Expression.from_feature(text), variable)
        return Term(Expression.from_feature(text))

    def parse_group(self) -> list[Term]:
        """Parse  .  or  (a + b), and any order of interactions after it."""
        start = self.token
        if self.consume_token("."):
            effects = self.remove_duplicates(
                self.declare_variable(
                    format_name(n), WrittenVariable((Expression.from_feature(n),))
                )
                for n in self.columns
                if n != self.target_name
            )
        else:
            self.open_parenthesis()
            effects = self.parse_sum()
            self.close_parenthesis()
        if not self.consume_token("^", "**"):
            return effects
        order = self.parse_positive_integer()
        if len(effects) == 1 and start.text == "(":  # R would silently ignore the power
            factors = self.expand_effects(effects)[0]
            power = f"I(({' * '.join(map(format_expression, factors))})^{order})"
            message = f"(...)^{order} crosses terms. For a power of a number, write {power}"
            self.raise_error(message, start)
        crossed = effects
        variable_count = len({variable for effect in effects for variable in effect})
        for _ in range(min(order, len(effects), variable_count) - 1):
            crossed = self.remove_duplicates([*crossed, *self.multiply_effects(effects, crossed)])
        return crossed

    def parse_polynomial(self) -> WrittenVariable:
        """Parse  poly(a, 3). Its columns are the raw powers, even where R's are orthogonal."""
        start = self.token
        self.index += 1
        self.open_parenthesis()
        base = self.parse_expression()
        if not self.consume_token(","):
            self.raise_error("poly() requires a degree, as in poly(x, 3)")
        if self.consume_token("degree"):
            self.consume_token("=")
        degree = self.parse_positive_integer()
        usage, raw = "poly() takes an expression, a degree and raw = TRUE", "FALSE"
        if self.consume_token(","):
            has_name = self.consume_token("raw") and self.consume_token("=")
            raw = self.consume_token("TRUE", "True", "T", "FALSE", "False", "F")
            if not has_name or not raw:
                self.raise_error(usage)
        self.close_parenthesis(usage)
        powers = tuple(self.build_power(base, k, start) for k in range(1, degree + 1))
        return WrittenVariable(powers, is_centered=raw.startswith("F"), is_numeric=True)

    def parse_variable(self) -> WrittenVariable:
        """Parse a feature or a call, and any reciprocal or power of it."""
        start, start_index, sign = self.token, self.index, 1
        if start.text == "1" and self.next_token.text == "/":
            self.index, sign = self.index + 2, -1
        is_call = self.token.kind == "name" and self.next_token.text == "("
        base, exponent = self.parse_call() if is_call else self.parse_feature(), 1
        # In R, any arithmetic converts a Boolean to a number. These operators leave no node.
        is_numeric = any(t.text in ("+", "^", "**") for t in self.tokens[start_index : self.index])
        if self.consume_token("^", "**"):
            sign *= -1 if self.consume_token("-") else 1
            exponent = self.parse_positive_integer()
        column = base if sign * exponent == 1 else self.build_power(base, sign * exponent, start)
        return WrittenVariable((column,), is_numeric=is_numeric)

    def parse_positive_integer(self) -> int:
        """Parse an exponent, a degree or an order of interactions."""
        if not re.fullmatch(r"[1-9][0-9]{0,8}", self.token.text):
            self.raise_error("expected an integer other than 0. For a root, use sqrt() or I(x^0.5)")
        return int(self.consume_token(self.token.text))

    def remove_duplicates(self, effects: Iterable[Term]) -> list[Term]:
        """Return each effect once. a * b * c * ... doubles at every step, so stop at the limits."""
        unique: dict[Term, None] = {}
        for effect in effects:
            unique[effect] = None
            self.step_count += 1
            if len(unique) > MAX_TERMS:
                raise build_term_count_error(f"more than {MAX_TERMS}")
        if self.step_count > MAX_FORMULA_STEPS:
            self.raise_error(
                f"expanding it exceeds the limit of {MAX_FORMULA_STEPS:,} intermediate terms. "
                "Remove the parts that repeat",
                error_type=LimitError,
            )
        return list(unique)
