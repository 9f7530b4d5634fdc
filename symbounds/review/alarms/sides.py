"""The sides of steps as they are written, for the checks that do not read them as terms."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, parse_formula
from symbounds.notation.printing import spell
from symbounds.review.reading.binders import bound_by, chance_kind, free_letters
from symbounds.review.reading.names import is_letter, name_of, written
from symbounds.review.source.document import Fault, FaultKind
from symbounds.review.source.text import Text
from symbounds.terms.caching import cached_property

Tokens = tuple[str, ...]
_TOKEN = re.compile(r"[A-Za-z]+(?:_[a-z]{2,})*'*|[\d.]+|[^\s(){}\[\]·]")


class Side:
    """A formula that has been parsed."""

    def __init__(self, text: Text) -> None:
        self.text, self.tree = text, parse_formula(text.tex)
        self.free = {name_of(letter) for letter in free_letters(self.tree)}
        self.names = {name_of(node) for node in self.tree.walk() if is_letter(node)}
        self.pairs = [pair for node in self.tree.walk() if node.kind == "product" for pair in pairwise(node.parts)]
        self.functions = {name_of(f) for f, call in self.pairs if call.value == "(" and call.parts[0].kind != "sum"}
        self.tokens = tokens_in(self.tree)

    def count(self, name: str) -> int:
        return sum(name_of(node) == name for node in self.tree.walk())

    @property
    def means(self) -> list[Node]:
        """Its signs E, Pr and Var."""
        return [sign for sign, _, body in self.operators if chance_kind(sign, body[0])]

    @cached_property
    def operators(self) -> list[tuple[Node, set[str], tuple[Node, ...]]]:
        """Each sum, mean and the like, with the letters that it binds and the factors after it."""
        found = []
        for node in self.tree.walk():
            for at, factor in enumerate(node.parts[:-1]) if node.kind == "product" else ():
                if (names := bound_by(node.parts, at)) or chance_kind(factor, node.parts[at + 1]):
                    found.append((factor, names, node.parts[at + 1 :]))
        return found


def parsed(texts: Sequence[Text]) -> list[Side]:
    """Those that can be parsed."""
    found = []
    for text in texts:
        with suppress(Refusal):
            found.append(Side(text))
    return found


def fault_at(side: Side, node: Node, message: str, kind: FaultKind = "letter") -> Fault:
    return Fault(kind, side.text.place_at(node.start), message, side.text)


def shown(name: str) -> str:
    return spell(name).text


@lru_cache(maxsize=20_000)
def tokens_in(*nodes: Node) -> Tokens:
    """Letters, numbers and signs, without brackets."""
    return tuple(_TOKEN.findall(" ".join(map(written, nodes))))
