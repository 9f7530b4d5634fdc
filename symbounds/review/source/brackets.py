"""Pairs the brackets of a formula, and finds those that have no partner."""

import re
from collections.abc import Iterator, Sequence

from symbounds.notation.grammar.symbols import SYMBOLS
from symbounds.review.source.document import Fault
from symbounds.review.source.layout import Group, Node

_OPENING = {sign: value for sign, (kind, value) in SYMBOLS.items() if kind == "OPEN" and value != "abs"}
_CLOSING = {sign: value for sign, (kind, value) in SYMBOLS.items() if kind == "CLOSE" and value != "abs"}
_OPENING |= {r"\langle": "<", "⟨": "<", r"\llbracket": "[["}
_CLOSING |= {r"\rangle": "<", "⟩": "<", r"\rrbracket": "[["}
_ROUNDING = {_OPENING[r"\lfloor"], _CLOSING[r"\rceil"]}
_BETWEEN = re.compile(r"[\w)}]\|(?:\\?[A-Z]|\\math|[\w\\,{]+$)|(\\[,;:])\\?\|\1")
"""As in X | Θ and y | a, b, or spaced on both sides as an operator is."""
_BEFORE_A_SET = (r"\in", r"\left", "=", r"\cup", r"\cap", r"\times", r"\to", r"\subset")
_NEEDS_NO_PARTNER = re.compile(r"\\left§\\\{|\\right§\\\}|(?:^|\\\\)&?(?:\d|[a-z]|[iv]+)§\)|\|[^,|]{1,12}§\\rangle")
"""With § before the bracket: the brace beside a system of equations, the label of an item, a ket."""
_BARS = {"|": 1, r"\vert": 1, r"\lvert": 1, r"\rvert": 1, r"\|": 2, r"\Vert": 2, r"\lVert": 2, r"\rVert": 2}


def paired(nodes: Sequence[Node]) -> tuple[dict[int, int], list[int]]:
    """Where each opening bracket is closed, and the brackets that are left over. (0, 1] and ]0, 1[ are pairs."""
    pairs: dict[int, int] = {}
    lone: list[int] = []
    opened: list[tuple[int, str]] = []
    commas: set[int] = set()
    previous = ""
    for index, node in enumerate(nodes):
        text = node.text
        angle = previous in (r"\left", r"\right") and text in "<>"
        innermost, kind = opened[-1] if opened else (-1, "")
        if text in ",;" and opened:
            commas.add(innermost)
        elif (text == "]" and previous in _BEFORE_A_SET) or (angle and text == "<"):
            opened.append((index, "[" if text == "]" else "<"))
        elif text == "[" and innermost in commas and kind == "[" and _ends_interval(nodes, index, previous):
            pairs[opened.pop()[0]] = index
        elif text in _OPENING:
            opened.append((index, _OPENING[text]))
        elif text in _CLOSING or angle:
            wanted = _CLOSING.get(text, "<")
            if (innermost in commas and {kind, wanted} == {"(", "["}) or {kind, wanted} == _ROUNDING:
                wanted = kind
            if any(wanted == other for _, other in opened[-3:]):
                while opened[-1][1] != wanted:
                    lone.append(opened.pop()[0])
                pairs[opened.pop()[0]] = index
            else:
                lone.append(index)
        previous = previous if text == " " else text
    return pairs, sorted(lone + [index for index, _ in opened])


def _ends_interval(nodes: Sequence[Node], index: int, previous: str) -> bool:
    following = next((node.text for node in nodes[index + 1 : index + 3] if node.text != " "), ".")
    return previous in (r"\right", r"\infty") or following in (",", ".", "\\\\", r"\quad")


def lone_brackets(nodes: Sequence[Node]) -> Iterator[Fault]:
    """Braces are not printed, so a bracket may open in one group and close outside it, but not across a fraction."""
    printed = list(_printed(nodes))
    _, lone = paired(printed)
    if lone:
        # Two that are left over are one slip as a rule: ( closed by ].
        index = lone[0]
        bracket, following = printed[index], printed[index + 1 : index + 3]
        shown = "".join("§" * (node is bracket) + node.text.strip() for node in printed)
        has_rows = any(node.text.endswith(("{cases}", "matrix}")) for node in following)
        if not has_rows and not _NEEDS_NO_PARTNER.search(shown):
            verb = "is never closed" if bracket.text in _OPENING else "closes nothing"
            yield Fault("bracket", bracket.place, f"the bracket {bracket.text} {verb}")
    for node in printed:
        if isinstance(node, Group) and node.text in ("{", r"\begin{cases}"):
            yield from lone_brackets(node.items)


def _printed(nodes: Sequence[Node]) -> Iterator[Node]:
    """The nodes on one level of print: groups are opened up, unless they are arguments or scripts."""
    owed = 0
    for node in nodes:
        if node.text == "{" and isinstance(node, Group) and not owed:
            yield from _printed(node.items)
        else:
            yield node
        if node.text != " ":
            stacked = node.text.endswith(("frac", "binom", "set", "stackrel"))
            owed = 2 if stacked else 1 if node.text in ("^", "_", r"\sqrt") else max(owed - 1, 0)


def lone_bar(side: Sequence[Node]) -> Fault | None:
    """A bar outside all brackets that has no partner. Inside brackets one bar may mean "given"."""
    printed = list(_printed(side))
    pairs, lone = paired(printed)
    bars: list[Node] = []
    index = 0
    while index < len(printed):
        node = printed[index]
        if node.text in _BARS and (not index or printed[index - 1].text not in ("_", "^")):  # Unlike that of v_∥.
            bars.append(node)
            # With an odd count so far, a subscript shows the bar of "evaluated at".
            following = [other.text for other in printed[index + 1 : index + 8] if other.text != " "]
            has_subscript = following[:1] == ["_"] or following[:3:2] == ["^", "_"]
            if has_subscript and sum(_BARS[bar.text] for bar in bars) % 2:
                bars.pop()
        index = pairs.get(index, index) + 1
    shown = "".join(node.text for node in printed if node.text != " ")
    if len(bars) == 1 and _BETWEEN.search(shown):
        return None
    singles = [bar for bar in bars if _BARS[bar.text] == 1]
    doubles = [bar for bar in bars if _BARS[bar.text] == 2]
    odd = singles if len(singles) % 2 else doubles if (len(doubles) % 2 and not singles) else []
    return Fault("bracket", odd[-1].place, f"the bar {odd[-1].text} has no partner") if odd and not lone else None
