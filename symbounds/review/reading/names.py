"""What a symbol is called, and what in a formula is a symbol."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from symbounds.notation.grammar.paper import BINDERS, DOTS, NEGATION
from symbounds.notation.grammar.symbols import ALL_FUNCTIONS, LETTER_NAMES
from symbounds.notation.grammar.tree import Node
from symbounds.terms import Term

_MARK_NAMES = {"*": "star", "_*": "{*}", "+": "plus", "_+": "{+}", "-": "minus", "_-": "{-}"}
_SEPARATORS = {",": ", ", "and": " and ", "or": " or ", "in": "∈", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "*": "·"}
_CLOSING = {"(": ")", "[": "]", r"\{": "}", "⟨": "⟩", "floor": "⌋", "ceil": "⌉", "(]": "]", "[)": ")", "{": ")"}
_OPENING = {r"\{": "{", "floor": "⌊", "ceil": "⌈", "(]": "(", "[)": "[", "{": "("}
_NOT_LETTERS = {*BINDERS, *ALL_FUNCTIONS, DOTS, NEGATION, *"∞∅∇∂⊤¬#·ℙ|‖"} - LETTER_NAMES
FONTS = ("bold", "cal", "bb", "rm", "sf", "tt", "scr", "frak")


def is_letter(node: Node) -> bool:
    """Whether it names a quantity of the paper's, by a letter or a word."""
    return node.kind == "name" and node.value not in _NOT_LETTERS


def is_word(node: Node) -> bool:
    return node.kind == "name" and len(node.value) > 1 and node.value not in LETTER_NAMES


def is_dots(node: Node) -> bool:
    return node.kind == "name" and node.value == DOTS


def is_capital(node: Node) -> bool:
    return node.kind == "name" and len(node.value) == 1 and node.value.isupper()


def is_transpose(script: Node) -> bool:
    return (
        script.kind == "name"
        and script.is_plain
        and (script.value == "⊤" or (script.value == "T" and bool(script.marks)))
    )


def is_label(script: Node | None) -> bool:
    r"""Whether a script is a word or a sign, as in \sigma_{\max} and \ell^{\mathrm{s}}, and so part of the name."""
    if script is None or is_transpose(script):
        return False
    if script.kind == "name":
        return script.is_plain and (is_word(script) or script.value == "∞" or script.marks in (("rm",), ("tt",)))
    if script.kind == "product" and all(len(part.value) == 1 and part.is_plain for part in script.parts):
        return bool(re.fullmatch("(?=.*[aeou])[A-Za-z]{3,}", "".join(part.value for part in script.parts)))
    return script.kind == "opaque" and script.value.startswith((r"\text", r"\mathrm"))


def without_indices(node: Node) -> Node:
    return replace(node, sub=node.sub if is_label(node.sub) else None, sup=node.sup if is_label(node.sup) else None)


@lru_cache(maxsize=20_000)
def name_of(node: Node) -> str:
    r"""The letter with its accents, labels and primes, and without its indices: \hat{r}_i' is r_hat'."""
    if node.kind == "name" and not is_letter(node):
        return node.value + "".join(node.marks)
    marks = [mark for mark in node.marks if mark != "'" and not (mark in FONTS and is_word(node))]
    marks = sorted((_MARK_NAMES.get(mark, mark) for mark in marks), key=lambda mark: mark not in FONTS)
    labels = [_label(script) for script in (node.sub, node.sup) if script and is_label(script)]
    labels = labels if node.sup is None or not is_label(node.sup) else [*labels[:-1], "up" + labels[-1]]
    return "_".join([node.value, *marks, *labels]) + "'" * node.marks.count("'")


def _label(script: Node) -> str:
    if script.kind == "product":
        return "".join(part.value for part in script.parts)
    return "infty" if script.value == "∞" else re.sub(r"\\[a-z]+|[{} ]", "", script.value)


def index_of(node: Node) -> Node | None:
    return None if is_label(node.sub) else node.sub


def is_among(node: Node, names: Collection[str]) -> bool:
    name = name_of(node)
    return name in names or (index_of(node) is not None and name + "_" in names)


def letter_of(variable: Term) -> str:
    """The letter that a variable of a reading stands for, whatever indices and arguments it takes."""
    return re.sub(r"(?<=.)(?:_?\^|_)?(?:\([,;|‖:]*\))?$", "", str(variable.value))


def written(node: Node, holes: dict[str, str] | None = None) -> str:
    """The formula in plain text, the same however it was typed. `holes` gives other text for some letters."""
    parts = [written(part, holes) for part in node.parts]
    signs = [_SEPARATORS.get(sign, sign) for sign in node.signs]
    match node.kind:
        case "name":
            text = (holes or {}).get(name_of(node), name_of(node))
        case "number" | "opaque":
            text = node.value
        case "group":
            text = _OPENING.get(node.value, node.value) + parts[0] + _CLOSING.get(node.value, node.value)
        case "sum" | "product":
            text = "".join((sign or " ") + part for sign, part in zip(signs, parts, strict=True)).lstrip("+ ")
        case "relation" | "separated":
            text = parts[0] + "".join(f" {sign} {part}" for sign, part in zip(signs, parts[1:], strict=True))
        case "list" | "and" | "or":
            text = _SEPARATORS.get(node.kind, ", ").join(parts)
        case "root" if parts[0] == "2":
            text = f"√({parts[1]})"
        case "fraction":
            text = "/".join(part if part.lstrip("#").isalnum() else f"({part})" for part in parts)
        case _:
            text = f"{node.value or node.kind}({', '.join(parts)})"
    for sign, script in (("_", node.sub), ("^", node.sup)):
        if script and not (is_letter(node) and is_label(script)):
            shown = written(script, holes)
            text += sign + (shown if len(shown) == 1 else f"{{{shown}}}")
    return text + ("".join(node.marks) if node.kind != "name" else "")


def is_statement(node: Node) -> bool:
    """Whether a relation stands in it, outside all brackets but those that only group."""
    node = node.inside
    if node.kind in ("list", "and", "or", "sum", "separated"):
        return any(
            map(is_statement, node.parts[:1] if node.kind == "separated" and node.signs[0] == "|" else node.parts)
        )
    return node.kind in ("relation", "quantified")
