"""Norms and inner products, as sums over coordinates."""

from collections.abc import Sequence
from dataclasses import replace

from symbounds.notation.grammar.tree import Node
from symbounds.review.reading.names import written
from symbounds.review.reading.result import COORDINATE
from symbounds.review.reading.shapes import shape_of
from symbounds.review.reading.surroundings import Surroundings
from symbounds.review.reading.symbols import applied, point, unknown
from symbounds.terms import INT, ZERO, Term, integers, integral, maximum, sqrt, var

_HILBERT = ("H_cal", "H_bb")
DIMENSION = var("dim", INT)
"""Shorter vectors are padded with zeros, so one dimension serves all."""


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


def _span(scope: Surroundings) -> Term:
    """The range of a coordinate."""
    written_out = scope.number(scope.letters.dimension) if scope.letters.dimension else DIMENSION
    dimension = written_out if written_out.sort == INT else DIMENSION
    if dimension is not DIMENSION:
        scope.assume(f"vectors have {dimension.value} coordinates")
    scope.add_facts([dimension >= 1])
    return integers(1, dimension)


def _coordinates(nodes: Sequence[Node], scope: Surroundings) -> tuple[Term, list[Term]] | None:
    coordinate = scope.variable(COORDINATE.value, INT)
    terms = [replace(scope, coordinate=coordinate).number(node) for node in nodes]
    if not all(is_vector(term, coordinate) for term in terms):
        return None
    return coordinate, terms


def inner_product(left: Node, right: Node, scope: Surroundings, space: Node | None = None) -> Term:
    kind = written(space) if space else ""
    if kind not in ("", "2", *_HILBERT) or (found := _coordinates((left, right), scope)) is None:
        return unknown(
            [Node("group", left.start, "⟨", (Node("list", left.start, parts=(left, right)),), sub=space)], scope
        )
    coordinate, (first, second) = found
    return integral(coordinate, _span(scope), _weighted(first * second, kind, coordinate, scope))


def norm(node: Node, scope: Surroundings, squared: bool = False) -> Term:
    """The norm that a group of bars is, without its exponent, or else its square."""
    kind = written(node.sub) if node.sub else "general" if scope.letters.general_norm else ""
    is_matrix = shape_of(node.parts[0], scope.letters) == "matrix"
    is_known = not (node.marks or is_matrix) and kind in ("", "1", "2", "∞", *_HILBERT)
    if not (found := _coordinates(node.parts, scope) if is_known else None):
        scope.doubt(node)
        which = unknown([Node("name", 0, "‖", marks=node.marks, sub=node.sub)], scope, is_exact=True)
        term = abs(applied("norm", [which, point(node.parts[0], scope)], shown=("‖#2‖_#1", r"\|#2\|_#1")))
        return term**2 if squared else term
    if not kind:
        scope.assume("‖·‖ is the Euclidean norm")
    coordinate, (vector,) = found
    span = _span(scope)
    if kind in ("1", "∞"):
        term = (integral if kind == "1" else maximum)(coordinate, span, abs(vector))
        return term**2 if squared else term
    square = integral(coordinate, span, _weighted(vector**2, kind, coordinate, scope))
    return square if squared else sqrt(square)


def _weighted(term: Term, kind: str, coordinate: Term, scope: Surroundings) -> Term:
    """In a basis that suits both, another inner product is the Euclidean one with a weight on each coordinate."""
    if kind not in _HILBERT:
        return term
    scope.assume(f"‖·‖_{kind} is the norm of an inner product")
    return applied(f"scale {kind}", [coordinate]) ** 2 * term
