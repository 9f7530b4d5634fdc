"""The usual meanings of F_X(t), M_X(t) and ψ_X(t), which are the second reading unless X is a formula."""

from dataclasses import replace

from symbounds.notation.grammar.tree import Node, parse_formula
from symbounds.review.reading.binders import free_letters
from symbounds.review.reading.names import index_of
from symbounds.review.reading.surroundings import Surroundings
from symbounds.review.reading.symbols import RANDOM_VARIABLES
from symbounds.terms import Term

_MEANINGS = {
    "F": ("distribution function", r"\Pr[a \le b]"),
    "M": ("moment generating function", r"\mathbb{E}[\exp(b \cdot a)]"),
    "psi": ("cumulant generating function", r"\ln \mathbb{E}[\exp(b \cdot a)]"),
}


def transform(head: Node, call: Node, scope: Surroundings) -> Term | None:
    variable, argument = index_of(head), call.parts[0]
    if head.value not in _MEANINGS or head.marks or head.sup or variable is None or head.value in scope.bound:
        return None
    is_random = any(letter.value in RANDOM_VARIABLES for letter in free_letters(variable))
    is_at_a_number = all(letter.value not in RANDOM_VARIABLES for letter in free_letters(argument))
    if (
        scope.averaged
        or not (is_random and is_at_a_number)
        or {variable.kind, argument.kind} & {"list", "separated", "relation"}
    ):
        return None
    name, formula = _MEANINGS[head.value]
    meaning = f"a function with a subscript X is the {name} of X"
    if variable.kind in ("sum", "product"):
        scope.guess(meaning)
        scope.doubt(head, call)
    elif scope.either("a function has no usual meaning", meaning):
        return None
    return scope.number(_filled(parse_formula(formula), {"a": variable, "b": argument}))


def _filled(node: Node, values: dict[str, Node]) -> Node:
    if node.kind == "name" and node.value in values:
        return Node("group", values[node.value].start, "(", (values[node.value],))
    return replace(node, parts=tuple(_filled(part, values) for part in node.parts))
