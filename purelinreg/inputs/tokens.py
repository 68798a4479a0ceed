"""Split the text of a formula into tokens, and report a syntax error at one of them."""

import re
from typing import NamedTuple, NoReturn

from ..errors import LimitError, RegressionError
from ..limits import MAX_NESTING_DEPTH

TOKEN_PATTERN = r"""(?x)
    (?P<quoted> `(?:[^`\\]|\\.)*` ) | (?P<string> "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' )
  | (?P<number> (?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+) (?:[eE][-+]?[0-9]+)? (?![\w.]) )
  | (?P<name> \w[\w.]* ) | (?P<sign> \*\* | \S )
"""


class Token(NamedTuple):
    """A part of the text. `kind` is a group of TOKEN_PATTERN, and `start` is its offset."""

    kind: str
    text: str
    start: int

    @property
    def value(self) -> str:
        """The text without its quotes and escapes."""
        is_quoted = self.kind in ("quoted", "string")
        return re.sub(r"\\(.)", r"\1", self.text[1:-1]) if is_quoted else self.text


class TokenStream:
    """The tokens of `text`, and a parser's position in them."""

    def __init__(self, text: str):
        matches = re.finditer(TOKEN_PATTERN, text)
        self.tokens = [Token(match.lastgroup or "", match[0], match.start()) for match in matches]
        self.tokens.append(Token("end", "", len(text)))
        self.text, self.index, self.depth = text, 0, 0

    @property
    def token(self) -> Token:
        """The first token that has not been consumed."""
        return self.tokens[self.index]

    @property
    def next_token(self) -> Token:
        """The token after `token`."""
        return self.tokens[self.index + 1]

    def consume_token(self, *texts: str) -> str:
        """Advance past the token and return its text, if it is among `texts`. Else return ""."""
        if (text := self.token.text) not in texts:
            return ""
        self.index += 1
        return text

    def format_tokens(self, start_index: int) -> str:
        """Return the text consumed since the token at `start_index`, with uniform spacing."""
        spellings = {",": ", ", "=": " = ", "**": "^"}
        return "".join(spellings.get(t.text, t.text) for t in self.tokens[start_index : self.index])

    def open_parenthesis(self) -> None:
        """Advance past a "("."""
        self.index += 1
        self.increase_depth()

    def increase_depth(self) -> None:
        """Count one more level of recursion, or raise LimitError."""
        self.depth += 1
        if self.depth > MAX_NESTING_DEPTH:
            message = f"the nesting depth exceeds the limit of {MAX_NESTING_DEPTH}"
            self.raise_error(message, error_type=LimitError)

    def close_parenthesis(self, message: str = "") -> None:
        """Advance past a ")". Raise `message` if another token is there."""
        if not self.consume_token(")"):
            self.raise_error(message if message and self.token.text else 'a ")" is missing')
        self.depth -= 1

    def raise_error(
        self,
        message: str,
        token: Token | None = None,
        error_type: type[RegressionError] = RegressionError,
    ) -> NoReturn:
        """Raise `error_type` with `message`, marking `token` or else the current one."""
        start = (token or self.token).start
        excerpt = f"{self.text[max(0, start - 60) : start]}>>>{self.text[start : start + 40]}"
        raise error_type(f'In the formula, at character {start + 1} ("{excerpt}"): {message}.')
