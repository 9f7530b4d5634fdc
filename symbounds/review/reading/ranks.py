"""Which parts of a formula are vectors or matrices, by their letters."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal

from symbounds.notation.grammar.tree import Node, factors_of
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.names import index_of, is_letter, is_transpose, name_of

Shape = Literal["number", "vector", "matrix"]


def shape_key(node: Node, is_called: bool = False) -> str:
    """The letter with a _ for each index and () if it is applied. Where w_t is a vector, w_{t,i} and w_t(x) are not."""
    script = index_of(node)
    count = 0 if script is None else len(script.parts if script.kind in ("list", "product") else (script,))
    return name_of(node) + "_" * count + "()" * is_called


def has_shape(node: Node, names: Collection[str], is_called: bool = False) -> bool:
    is_bold = "bold" in node.marks and not is_called and name_of(node) in names
    return is_letter(node) and (is_bold or shape_key(node, is_called) in names)


def shape_of(node: Node, letters: Letters) -> Shape:
    if node.kind == "sum" or (node.kind == "group" and node.value in ("(", "[", "{")):
        return _widest([shape_of(part, letters) for part in node.parts])
    if node.kind == "fraction":
        return shape_of(node.parts[0], letters)
    if node.kind not in ("name", "product"):
        return "matrix" if node.kind == "opaque" and "matrix" in node.value else "number"
    factors = factors_of(node)[0]
    found = shapes_of(factors, letters)
    if found.count("vector") == 2:
        is_inner = is_transposed(factors[found.index("vector")], letters)
        return "number" if is_inner or "*" in node.signs else "matrix"
    return "vector" if "vector" in found else _widest(found)


def _widest(shapes: Sequence[Shape]) -> Shape:
    return "matrix" if "matrix" in shapes else "vector" if "vector" in shapes else "number"


def shapes_of(factors: Sequence[Node], letters: Letters) -> list[Shape]:
    """The shape of each factor. That of a function's value stands at its bracket."""
    shapes: list[Shape] = []
    for at, node in enumerate(factors):
        head = factors[at - 1] if at else None
        if head and _is_call(head, node, letters):
            is_gradient = at > 1 and factors[at - 2].value == "∇"
            shapes[-1] = "number"
            shapes.append("vector" if is_gradient else _letter_shape(head, letters, True))
        else:
            shapes.append(_letter_shape(node, letters, False) if node.kind == "name" else shape_of(node, letters))
    return shapes


def _is_call(head: Node, node: Node, letters: Letters) -> bool:
    if head.kind != "name" or node.kind != "group" or node.value not in ("(", "[", "{") or head.value in "∑∫−":
        return False
    if has_shape(head, letters.matrices) and shape_of(node, letters) != "number":
        return False
    is_function = {name_of(head), name_of(head) + "_"} & letters.functions or node.parts[0].kind in ("name", "list")
    return bool(is_function) or not is_letter(head)


def _letter_shape(node: Node, letters: Letters, is_called: bool) -> Shape:
    if has_shape(node, letters.matrices, is_called):
        return "matrix"
    return "vector" if has_shape(node, letters.vectors, is_called) else "number"


def is_transposed(node: Node, letters: Letters) -> bool:
    """A plain T is a transpose only on a vector or a matrix, or on a function's bracket."""
    if node.sup is None or not (is_transpose(node.sup) or (node.sup.value == "T" and node.sup.is_plain)):
        return False
    is_argument = node.kind == "group" and node.parts[0].kind in ("name", "list")
    return is_transpose(node.sup) or is_argument or shape_of(replace(node, sup=None), letters) != "number"
