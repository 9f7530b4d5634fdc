"""Norms and inner products, as sums over coordinates."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sympy import oo

from symbounds.notation.grammar.tree import Node, product_of
from symbounds.notation.printing.vector_labels import VECTOR
from symbounds.notation.symbolic.vectors import geometry
from symbounds.review.placeholders import Encoding
from symbounds.review.reading.binders import free_names
from symbounds.review.reading.names import written
from symbounds.review.reading.ranks import shape_of
from symbounds.review.reading.result import COORDINATE
from symbounds.review.reading.surroundings import Surroundings
from symbounds.review.reading.symbols import applied, point, unknown
from symbounds.terms import INT, ZERO, Term, integers, integral, lam, opened, sqrt, var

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
        return is_vector(opened(term)[1], coordinate)
    return term == ZERO or coordinate in term.free


def dimension(scope: Surroundings) -> Term:
    written_out = scope.number(scope.letters.dimension) if scope.letters.dimension else DIMENSION
    size = written_out if written_out.sort == INT else DIMENSION
    if size is not DIMENSION:
        scope.assume(f"vectors have {size.value} coordinates")
    scope.add_facts([size >= 1])
    return size


def _coordinates(nodes: Sequence[Node], scope: Surroundings) -> tuple[Term, list[Term]] | None:
    coordinate = scope.variable(COORDINATE.value, INT)
    terms = [replace(scope, coordinate=coordinate).number(node) for node in nodes]
    if not all(is_vector(term, coordinate) for term in terms):
        return None
    return coordinate, terms


def inner_product(left: Node, right: Node, scope: Surroundings, space: Node | None = None) -> Term:
    if space and shape_of(space, scope.letters) == "matrix":
        scope.assume(f"⟨x, y⟩_{written(space)} is ⟨x, {written(space)} y⟩")
        bracketed = right if right.kind == "name" else Node("group", right.start, "(", (right,))
        return inner_product(left, product_of((space, bracketed), ("", "")), scope)
    kind = written(space) if space else ""
    if kind not in ("", "2", *_HILBERT) or (found := _coordinates((left, right), scope)) is None:
        return unknown(
            [Node("group", left.start, "⟨", (Node("list", left.start, parts=(left, right)),), sub=space)], scope
        )
    coordinate, (first, second) = found
    if kind in _HILBERT:
        return integral(coordinate, integers(1, dimension(scope)), _scale(kind, coordinate, scope) * (first * second))
    return geometry(dimension(scope)).inner(VECTOR(lam(coordinate, first)), VECTOR(lam(coordinate, second)))


def norm(node: Node, scope: Surroundings, squared: bool = False) -> Term:
    """The norm that a group of bars is, without its exponent, or else its square."""
    kind = written(node.sub) if node.sub else "general" if _is_general(scope) else ""
    is_matrix = shape_of(node.parts[0], scope.letters) == "matrix"
    is_function = not free_names(node.parts[0]).isdisjoint(scope.letters.scalars) and all(
        part.value != "(" for part in node.parts[0].walk()
    )
    is_known = not (node.marks or is_matrix or (is_function and kind not in _HILBERT)) and kind in (
        "",
        "1",
        "2",
        "∞",
        *_HILBERT,
    )
    is_weighted = node.sub and shape_of(node.sub, scope.letters) == "matrix" and not (is_matrix or node.marks)
    if is_weighted and not scope.either("‖x‖_A is any norm", "‖x‖_A is the root of ⟨x, Ax⟩"):
        square = inner_product(node.parts[0], node.parts[0], scope, node.sub)
        return square if squared else sqrt(square)
    if not (found := _coordinates(node.parts, scope) if is_known else None):
        scope.doubt(node)
        if node.sub and kind in ("p", "q", "r"):  # Below 1 there is no triangle inequality.
            scope.record.needs[scope.closed(scope.number(node.sub) >= 1)] = None
        which = unknown([Node("name", 0, "‖", marks=node.marks, sub=node.sub)], scope, is_exact=True)
        term = _other_norm(which, point(node.parts[0], scope))
        return term**2 if squared else term
    named = (one for one in node.parts[0].walk() if one.is_plain and one.value == "f")
    if kind in ("1", "2", "∞") and any(named) and all(part.value != "(" for part in node.parts[0].walk()):
        scope.guess("f is a vector, and no function with the norms of an integral")
    if not kind:
        scope.assume("‖·‖ is the Euclidean norm")
    coordinate, (vector,) = found
    if kind in _HILBERT:
        square = integral(coordinate, integers(1, dimension(scope)), _scale(kind, coordinate, scope) * vector**2)
        return square if squared else sqrt(square)
    term = geometry(dimension(scope)).norms[{"1": 1, "∞": oo}.get(kind, 2)](VECTOR(lam(coordinate, vector)))
    return term if not squared else term**2 if kind in ("1", "∞") else term.args[0]


def _other_norm(which: Term, vector: Term) -> Term:
    """A norm that is known only by what is written after its bars."""
    script = str(which.value).removeprefix("⟦‖").removesuffix("⟧")
    if script in ("", "*", "_*"):
        return abs(
            applied(
                Encoding.DUAL_NORM if script else Encoding.NORM, [vector], shown=(f"‖#1‖{script}", rf"\|#1\|{script}")
            )
        )
    is_norm = not re.match(r"_(?:0|\{(?:0\.|1/))", script)
    return abs(
        applied(Encoding.NORM if is_norm else Encoding.QUASINORM, [which, vector], shown=("‖#2‖_#1", r"\|#2\|_#1"))
    )


def _is_general(scope: Surroundings) -> bool:
    """A paper that has a dual norm in another passage may mean either here."""
    if scope.letters.dual_norm or not scope.letters.general_norm:
        return scope.letters.dual_norm
    is_general = scope.either("‖·‖ is any norm", "‖·‖ is the Euclidean norm", likelier=False)
    if not is_general:
        scope.guess("‖·‖ is the Euclidean norm, though the paper has others")
    return is_general


def _scale(kind: str, coordinate: Term, scope: Surroundings) -> Term:
    """In a basis that suits both, another inner product is the Euclidean one with a weight on each coordinate."""
    scope.assume(f"‖·‖_{kind} is the norm of an inner product")
    return applied(f"scale {kind}", [coordinate]) ** 2
