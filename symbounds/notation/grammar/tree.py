"""A paper's formula as a tree, before anything is known of its letters."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

from lark import Token, UnexpectedToken
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from symbounds.notation.grammar.bars import resolve_bars
from symbounds.notation.grammar.claim_sizes import MAX_LENGTH
from symbounds.notation.grammar.engine import parser
from symbounds.notation.grammar.paper import PaperScanner
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.symbols import ALL_FUNCTIONS

Kind = Literal[
    "number", "name", "group", "fraction", "binomial", "root", "factorial", "accent", "product", "sum",
    "relation", "quantified", "list", "and", "or", "separated", "cases", "opaque",
]  # fmt: skip
MAX_NESTING = 40
_MOST_REPAIRS = 30
_CASE_WORDS = re.compile(r"^[\s,;]*(?:\\q?quad|\\[,; ]|\s|\bif\b|\bfor\b|\bwhen\b)*")


@dataclass(frozen=True, eq=False)
class Node:
    r"""`signs` stand before the `parts` of a sum or a product, and between those of a relation or a separated node.

    A name's `value` is its letter or word, and a group's is its bracket. `marks` are accents, fonts, primes and stars,
    as in ("hat", "'"). An opaque node was not understood, and its parts are the letters in it.
    Cases have a value and a condition for each row, and the last condition may be missing.
    """

    kind: Kind
    start: int
    value: str = ""
    parts: tuple[Node, ...] = ()
    signs: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    sub: Node | None = None
    sup: Node | None = None

    @property
    def bare(self) -> Node:
        """The node without its scripts."""
        return replace(self, sub=None, sup=None) if self.sub or self.sup else self

    @property
    def is_plain(self) -> bool:
        return not (self.sub or self.sup or (self.marks and self.kind != "name"))

    @property
    def inside(self) -> Node:
        """The node without the brackets that only group it."""
        node = self
        while node.kind == "group" and node.value in ("(", "[", "{", r"\{") and node.is_plain:
            node = node.parts[0]
        return node

    @property
    def items(self) -> tuple[Node, ...]:
        """The members if it is a list, and else itself."""
        return self.parts if self.kind == "list" else (self,)

    def walk(self) -> Iterator[Node]:
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += [*reversed(node.parts), *filter(None, (node.sup, node.sub))]


@lru_cache(maxsize=4096)
def parse_formula(tex: str, depth: int = 0) -> Node:
    """The tree of a formula. A bracket whose inside is not understood is opaque. Raises `Refusal` for the rest."""
    if len(tex) > MAX_LENGTH or depth > 5:
        raise Refusal(0, "the formula is too long")
    try:
        tokens = resolve_bars(PaperScanner(tex).scan())
    except RecursionError:
        raise Refusal(0, "the formula is nested too deeply") from None
    if not tokens:
        raise Refusal(0, "a side is empty")
    _check_brackets(tokens)
    for _ in range(_MOST_REPAIRS):
        try:
            return _Building(tex, depth).transform(parser().parse(tokens))
        except UnexpectedToken as error:
            tokens = _with_opaque_bracket(tokens, error.token, tex)
        except VisitError as error:
            raise error.orig_exc from None
    raise Refusal(0, "too much of the formula is not understood")


def _check_brackets(tokens: list[Token]) -> None:
    opened: list[Token] = []
    for token in tokens:
        if token.type == "OPEN":
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise Refusal(token.start_pos or 0, f"brackets are nested more than {MAX_NESTING} deep")
        elif token.type == "CLOSE":
            kinds = {opened.pop().value if opened else "", token.value}
            if len(kinds) > 1 and kinds != {"(", "["}:
                raise Refusal(token.start_pos or 0, "the brackets do not pair off")
    if opened:
        raise Refusal(opened[-1].start_pos or 0, "the brackets do not pair off")


def _with_opaque_bracket(tokens: list[Token], unexpected: Token, tex: str) -> list[Token]:
    if unexpected.type == "$END":
        raise Refusal(tokens[-1].start_pos or 0, "the formula ends where an expression must follow")
    index = next(index for index, token in enumerate(tokens) if token is unexpected)
    start, stop = _unmatched(tokens, index - 1, -1), _unmatched(tokens, index, 1)
    if start < 0:
        shown = tex[unexpected.start_pos : unexpected.end_pos][:40]
        raise Refusal(unexpected.start_pos or 0, f"{shown} is not understood here")
    opaque = Token("OPAQUE", "", tokens[start].end_pos, end_pos=tokens[stop].start_pos)
    return [*tokens[: start + 1], opaque, *tokens[stop:]]


def _unmatched(tokens: list[Token], index: int, direction: int) -> int:
    """The nearest bracket in a direction that encloses a place."""
    depth = 0
    while 0 <= index < len(tokens):
        depth += direction * ((tokens[index].type == "OPEN") - (tokens[index].type == "CLOSE"))
        if depth < 0:
            break
        index += direction
    return index


def _unbraced(node: Node) -> Node:
    while node.kind == "group" and node.value == "{" and node.is_plain:
        node = node.parts[0]
    return node


def product_of(parts: tuple[Node, ...], signs: tuple[str, ...]) -> Node:
    return Node("product", parts[0].start, parts=parts, signs=("", *signs[1:])) if len(parts) > 1 else parts[0]


def factors_of(node: Node) -> tuple[tuple[Node, ...], tuple[str, ...]]:
    """The factors of a product, and the sign before each: "" where they stand side by side."""
    return (node.parts, node.signs) if node.kind == "product" else ((node,), ("",))


class _Building(Transformer_NonRecursive[Token, Node]):
    """Each method builds the rule of its name."""

    def __init__(self, tex: str, depth: int) -> None:
        super().__init__(visit_tokens=False)
        self.tex, self.depth = tex, depth

    def _alternating(self, kind: Kind, children: list[Any]) -> Node:
        return Node(kind, children[0].start, "", tuple(children[::2]), tuple(sign.value for sign in children[1::2]))

    def separated(self, children: list[Any]) -> Node:
        node = self._alternating("separated", children)
        if node.signs in (("over",), ("choose",)):
            return Node("fraction" if node.signs == ("over",) else "binomial", node.start, parts=node.parts)
        return node

    def disjunction(self, parts: list[Node]) -> Node:
        return Node("or", parts[0].start, parts=tuple(parts))

    def conjunction(self, parts: list[Node]) -> Node:
        return Node("and", parts[0].start, parts=tuple(parts))

    def listing(self, parts: list[Node]) -> Node:
        return Node("list", parts[0].start, parts=tuple(parts))

    def relation(self, children: list[Any]) -> Node:
        return self._alternating("relation", children)

    def quantified(self, children: list[Any]) -> Node:
        return Node("quantified", children[0].start_pos, children[0].value, (children[1],))

    def sum(self, children: list[Any]) -> Node:
        node = self._alternating("sum", children)
        first, rest = node.parts[0], node.parts[1:]
        if first.kind == "sum":
            return replace(node, parts=(*first.parts, *rest), signs=(*first.signs, *node.signs))
        return replace(node, signs=("+", *node.signs))

    def sign(self, children: list[Any]) -> Node:
        return Node("sum", children[0].start_pos, parts=(children[1],), signs=(children[0].value,))

    def product(self, children: list[Any]) -> Node:
        first: Node = children[0]
        if first.kind == "sum":
            return replace(first, parts=(self.product([first.parts[0], *children[1:]]),))
        parts: list[Node] = []
        signs: list[str] = []
        for sign, child in zip(["", *children[1::2]], children[::2], strict=True):
            factors, inner = factors_of(child)
            parts += factors
            signs += [getattr(sign, "value", ""), *inner[1:]]
        return product_of(tuple(parts), tuple(signs))

    def run(self, items: list[Node]) -> Node:
        parts: list[Node] = []
        for item in items:
            # Braces round one symbol only protect it, unless they are what \log takes.
            inner = _unbraced(item)
            is_argument = bool(parts) and parts[-1].value in ALL_FUNCTIONS and inner.kind != "group"
            item = item if is_argument or inner.kind in ("sum", "product", "relation", "list") else inner
            if parts and parts[-1].value == "arg" and item.value in ("max", "min"):
                item = replace(item, value=parts.pop().value + item.value)
            parts.append(item)
        return product_of(tuple(parts), ("",) * len(parts))

    def number(self, children: list[Token]) -> Node:
        return Node("number", children[0].start_pos or 0, children[0].value)

    def name(self, children: list[Token]) -> Node:
        return Node("name", children[0].start_pos or 0, children[0].value)

    def call(self, children: list[Any]) -> Node:
        style, content = children[0].value, _unbraced(children[1])
        if content.kind == "number" and style in ("bold", "bb"):
            content = replace(content, kind="name")
        if content.kind == "name" and not (style not in ("rm", "") and content.sup and content.sup.kind == "number"):
            is_plain = (
                not style
                or (style in content.marks and style not in ("hat", "bar", "tilde"))
                or (style == "rm" and content.marks)
            )
            return content if is_plain else replace(content, marks=(*content.marks, style))
        if (
            style == "bold"
            and content.kind in ("product", "sum")
            and all(part.kind == "name" for part in content.parts)
        ):
            return replace(content, parts=tuple(self.call([children[0], part]) for part in content.parts))
        return children[1] if style in ("rm", "") else Node("accent", content.start, style, (content,))

    def fraction(self, children: list[Any]) -> Node:
        kind: Kind = "binomial" if children[0] == "binomial" else "fraction"
        return Node(kind, children[0].start_pos, parts=tuple(map(_unbraced, children[1:])))

    def root(self, children: list[Any]) -> Node:
        return Node("root", children[0].start_pos, parts=tuple(map(_unbraced, children[1:])))

    def factorial(self, children: list[Any]) -> Node:
        if children[0].kind == "factorial":
            raise Refusal(children[1].start_pos, "a double factorial is not read")
        return Node("factorial", children[0].start, parts=(children[0],))

    def _base(self, node: Node, slot: str) -> Node:
        """What a script goes on: the symbol itself, unless it has such a script or is more than a symbol."""
        inner = _unbraced(node)
        if inner.kind in ("name", "group", "number", "opaque") and not getattr(inner, slot, None):
            return inner
        return Node("group", node.start, "{", (inner,))

    def script(self, children: list[Any]) -> Node:
        base: Node = children[0]
        _, sign, content = children
        if sign == "^":
            return replace(self._base(base, "sup"), sup=_unbraced(content))
        if base.kind == "name" and base.sub and base.value == "E":
            return replace(base, sub=Node("list", base.start, parts=(*base.sub.items, *_unbraced(content).items)))
        return replace(self._base(base, "sub"), sub=_unbraced(content))

    def prime(self, children: list[Any]) -> Node:
        base, marks = (
            self._base(children[0], "marks" if _unbraced(children[0]).kind != "name" else ""),
            children[1].value,
        )
        return replace(base, marks=(*base.marks, *(marks if not marks.strip("'") else (marks,))))

    def group(self, children: list[Any]) -> Node:
        opening, content, closing = children
        kind = opening.value if opening.value == closing.value else "(]" if opening.value == "(" else "[)"
        if kind in ("(]", "[)") and len(content.items) != 2:
            raise Refusal(closing.start_pos, "the brackets do not pair off")
        return Node("group", opening.start_pos, kind, (content,))

    def opaque(self, children: list[Token]) -> Node:
        start, source = children[0].start_pos or 0, self.tex[children[0].start_pos : children[0].end_pos]
        if children[0] == "cases" and (rows := self._cases(source)):
            return Node("cases", start, parts=rows)
        inner = re.sub(r"\\(?:begin|end)\{[^{}]*\}", " ", source)
        letters = (token for token in PaperScanner(inner).scan() if token.type == "NAME")
        parts = tuple(Node("name", start, letter) for letter in dict.fromkeys(token.value for token in letters))
        return Node("opaque", start, " ".join(source.split()) or "·", parts)

    def _cases(self, source: str) -> tuple[Node, ...]:
        rows = [row for row in source[source.index("}") + 1 : source.rindex("\\end")].split("\\\\") if row.strip()]
        parts: list[Node] = []
        for row in rows:
            value, _, condition = row.lstrip(" &").partition("&")
            condition = re.sub(r"\\text\{((?:[^{}]|\{[^{}]*\})*)\}", r" \1 ", condition).replace("$", " ")
            condition = re.sub(r"\b(and|or)\b", r"\\text{\1}", _CASE_WORDS.sub("", condition)).strip(" .,;")
            is_last = row is rows[-1] and bool(re.fullmatch(r"otherwise|else|o\.?w|o/w|elsewhere", condition))
            try:
                parts += [parse_formula(part, self.depth + 1) for part in (value, condition)[: 2 - is_last]]
            except Refusal:
                return ()
        return tuple(parts)
