"""TeX source as tokens, each with its place. Comments and verbatim text leave none."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from symbounds.review.source.text import Place, Text

PARAGRAPH = r"\par"

_VERBATIM = r"(?:[vV]erbatim|BVerbatim|lstlisting|minted|comment|alltt|filecontents|python|code)\*?"
_TOKEN = re.compile(
    rf"""(?P<skipped>
        %[^\n]*(?:\n[ \t]*(?![ \t\n]))?
      | \\begin\s*\{{(?P<name>{_VERBATIM})\}}.*?(?:\\end\s*\{{(?P=name)\}}|\Z)
      | \\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s\[{{])[^\n]{{0,500}}?(?P=mark)
      | \\(?:url|href)\{{[^{{}}\s]*\}})
    | (?P<paragraph>[ \t]*\n(?:[ \t]*\n)+[ \t]*)
    | (?P<space>\s+)
    | \\[A-Za-z@]+ | \\. | \#+[1-9] | [A-Za-z]+ | [0-9]+ | .""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    """A command, a run of letters or of digits, a parameter such as #1, a space, or one other character."""

    text: str
    place: Place


def tokenise(source: str, file: str) -> list[Token]:
    tokens: list[Token] = []
    place = Place(file, 1)
    for found in _TOKEN.finditer(source):
        text, kind = found[0], found.lastgroup
        if kind != "skipped":
            spelling = " " if kind == "space" else PARAGRAPH if kind else "\\ " if text == "\\\n" else text
            tokens.append(Token(spelling, place))
        if "\n" in text:
            place = Place(file, place.line + text.count("\n"))
    return tokens


def tokens_of(text: Text) -> list[Token]:
    found = (match for match in _TOKEN.finditer(text.tex) if match.lastgroup != "skipped")
    return [Token(" " if match.lastgroup else match[0], text.place_at(match.start())) for match in found]


def is_word_command(text: str) -> bool:
    return text[0] == "\\" and text[-1].isalpha()


def text_of(tokens: Iterable[Token]) -> Text:
    """The tokens as TeX, with single spaces, and with one wherever a command would run into a letter."""
    pieces: list[tuple[str, Place]] = []
    previous = " "
    for token in tokens:
        if token.text == " " == previous:
            continue
        if token.text[0].isalpha() and is_word_command(previous):
            pieces.append((" ", token.place))
        pieces.append(token)
        previous = token.text
    return Text.of(pieces).cut(0)


def spelling(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()
