"""The parser that lark builds from `formula.lark`."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lark import Lark, Token
from lark.lexer import Lexer


class _Tokens(Lexer):
    """Hands lark the tokens that a scanner has made."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def parser() -> Lark:
    return Lark(Path(__file__).with_name("formula.lark").read_text(encoding="utf-8"), parser="lalr", lexer=_Tokens)
