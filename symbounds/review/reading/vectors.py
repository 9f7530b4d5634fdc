"""Norms and inner products, as sums over coordinates."""

from collections.abc import Sequence
from dataclasses import replace

from symbounds.notation.grammar.tree import Node
from symbounds.review.reading.names import is_among, written
from symbounds.review.reading.result import COORDINATE
from symbounds.review.reading.scope import Scope
from symbounds.review.reading.symbols import unknown
from symbounds.terms import INT, ZERO, Term, integers, integral, maximum, sqrt, var

DIMENSION = var("dim", INT)
"""Shorter vectors are padded with zeros, so one dimension serves all."""


def is_transposed(node: Node, scope: Scope) -> bool:
    raised = node.sup
    if raised is None or raised.kind != "name" or not raised.is_plain or raised.value not in ("⊤", "T"):
        return False
    letters = scope.letters
    has_vector = any(is_among(part, letters.vectors | letters.matrices) for part in replace(node, sup=None).walk())
    return raised.value == "⊤" or bool(raised.marks) or has_vector


def is_vector(term: Term, coordinate: Term) -> bool:
    """Whether each summand has exactly one factor that is a vector, as it must if all its letters were told apart."""
    if term.op in ("add", "neg"):
        return all(is_vector(arg, coordinate) for arg in term.args)
    if term.op in ("mul", "div"):
        varying = [arg for arg in term.args if coordinate in arg.free]
        return (
            len(varying) == 1 and is_vector(varying[0], coordinate) and (term.op == "mul" or varying[0] is term.args[0])
        )
    if term.op == "integral":
        return is_vector(term.args[0].args[1], coordinate)
    return term == ZERO or coordinate in term.free


def _coordinates(nodes: Sequence[Node], scope: Scope) -> tuple[Term, list[Term]] | None:
    coordinate = scope.variable(COORDINATE.value, INT)
    terms = [replace(scope, coordinate=coordinate).number(node) for node in nodes]
    if not all(is_vector(term, coordinate) for term in terms):
        return None
    scope.add_facts([DIMENSION >= 1])
    return coordinate, terms


def inner_product(left: Node, right: Node, scope: Scope) -> Term:
    if (found := _coordinates((left, right), scope)) is None:
        return unknown([Node("group", left.start, "⟨", (Node("list", left.start, parts=(left, right)),))], scope)
    coordinate, (first, second) = found
    return integral(coordinate, integers(1, DIMENSION), first * second)


def norm(node: Node, scope: Scope, squared: bool = False) -> Term:
    """The norm that a group of bars is, without its exponent, or else its square."""
    kind = written(node.sub) if node.sub else "general" if scope.letters.general_norm else ""
    is_matrix = any(is_among(part, scope.letters.matrices) for part in node.walk())
    found = None if node.marks or is_matrix or kind not in ("", "1", "2", "∞") else _coordinates(node.parts, scope)
    if found is None:
        term = abs(unknown([replace(node, sup=None)], scope))
        return term**2 if squared else term
    if not kind:
        scope.assume("‖·‖ is the Euclidean norm")
    coordinate, (vector,) = found
    span = integers(1, DIMENSION)
    if kind in ("", "2"):
        square = integral(coordinate, span, vector**2)
        return square if squared else sqrt(square)
    term = (integral if kind == "1" else maximum)(coordinate, span, abs(vector))
    return term**2 if squared else term
