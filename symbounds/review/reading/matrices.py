"""Matrices, entry by entry, so that their products are sums and keep their order."""

from collections.abc import Sequence
from dataclasses import replace

from symbounds.notation.grammar.tree import Node, factors_of, product_of
from symbounds.review.reading.names import is_letter
from symbounds.review.reading.norms import dimension
from symbounds.review.reading.ranks import is_transposed, shape_of, shapes_of
from symbounds.review.reading.surroundings import Surroundings
from symbounds.review.reading.symbols import applied, unknown
from symbounds.terms import INT, TRUE, Term, add, eq, indicator, integers, integral, mul


def image(factors: Sequence[Node], scope: Surroundings) -> Term | None:
    """The present coordinate of matrices times a vector. None if the factors are anything else."""
    shapes = shapes_of(factors, scope.letters)
    if shapes[0] != "matrix" or shapes[-1] != "vector" or is_transposed(factors[-1], scope.letters):
        return None
    k, inner = _summed(scope)
    rest = replace(inner, coordinate=k).number(product_of(tuple(factors[1:]), ("",) * (len(factors) - 1)))
    return integral(k, _span(scope), entry(factors[0], scope.coordinate, k, inner) * rest)


def trace(node: Node, scope: Surroundings) -> Term:
    k, inner = _summed(scope)
    return integral(k, _span(scope), entry(node, k, k, inner))


def entry(node: Node, row: Term, column: Term, scope: Surroundings) -> Term:
    """An inverse, or any other matrix that is not built by sums and products, has unknown entries."""
    letters = scope.letters
    if is_transposed(node, letters):
        return entry(replace(node, sup=None), column, row, scope)
    if node.kind == "group" and node.value in ("(", "[", "{") and node.is_plain:
        return entry(node.parts[0], row, column, scope)
    if node.kind == "sum" and set(node.signs) <= {"+", "-"}:
        parts = (entry(part, row, column, scope) for part in node.parts)
        return add(*(-part if sign == "-" else part for sign, part in zip(node.signs, parts, strict=True)))
    if is_letter(node) and node.value == "I" and not node.sup:
        return indicator(eq(row, column))
    factors, signs = factors_of(node)
    shapes = shapes_of(factors, letters)
    is_plain = len(factors) > 1 and not any(signs) and all(is_letter(f) or f.kind != "name" for f in factors)
    if is_plain and shapes[0] == "number" and factors[1].value != "(":
        return mul(scope.number(factors[0]), entry(product_of(factors[1:], signs[1:]), row, column, scope))
    if is_plain and shapes == ["vector", "vector"] and is_transposed(factors[1], letters):
        sides = (factors[0], row), (replace(factors[1], sup=None), column)
        return mul(*(replace(scope, coordinate=place).number(vector) for vector, place in sides))
    if is_plain and shapes[0] == "matrix":
        k, inner = _summed(scope)
        rest = entry(product_of(factors[1:], signs[1:]), k, column, inner)
        if shape_of(product_of(factors[1:], signs[1:]), letters) == "matrix":
            return integral(k, _span(scope), entry(factors[0], row, k, inner) * rest)
    return applied("entry", [unknown([node], scope), row, column], shown=("#1[#2, #3]", "#1[#2, #3]"))


def _summed(scope: Surroundings) -> tuple[Term, Surroundings]:
    """An index that no other sum here has."""
    k = scope.variable("κ" + "'" * len(scope.binders), INT)
    return k, scope.under(k, TRUE)


def _span(scope: Surroundings) -> Term:
    return integers(1, dimension(scope))
