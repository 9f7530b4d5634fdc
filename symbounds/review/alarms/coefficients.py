"""A formula as a polynomial in its written parts. A mean, a sum or a supremum is a factor, so others pass through."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, TypeVar

from symbounds.notation.grammar.symbols import ALL_FUNCTIONS
from symbounds.notation.grammar.tree import Node
from symbounds.review.reading.binders import chance_kind, is_binder
from symbounds.review.reading.names import is_label, is_transpose, written

_MOST_TERMS = _MOST_DIGITS = 64
_Key = TypeVar("_Key", bound=Hashable)


class _Call(NamedTuple):
    function: Hashable
    argument: "Polynomial"


Monomial = frozenset[tuple[str | _Call, Fraction]]
Polynomial = frozenset[tuple[Monomial, Fraction]]


def ratio(ours: Polynomial, theirs: Polynomial) -> Fraction | None:
    """The number by which all the terms that differ have been multiplied, if that is the only change."""
    old, new = dict(ours - theirs), dict(theirs - ours)
    ratios = {new[term] / old[term] for term in old} if old.keys() == new.keys() else set()
    return ratios.pop() if len(ratios) == 1 else None


def polynomial(node: Node) -> Polynomial:
    if node.sup and not is_transpose(node.sup) and not is_label(node.sup):
        base, exponent = polynomial(replace(node, sup=None)), polynomial(node.sup)
        if node.sup.kind == "number" and node.sup.value in tuple("12345678"):
            return _power(base, Fraction(node.sup.value))
        return _symbol(_Call(base, exponent))
    inside = node.parts[0] if node.parts else node
    match node.kind:
        case "number" if node.value.replace(".", "", 1).isdecimal() and len(node.value) < _MOST_DIGITS:
            return _collected([(frozenset(), Fraction(node.value))])
        case "sum" if {*node.signs} <= {"", "+", "-"}:
            signed = zip(node.signs, map(polynomial, node.parts), strict=True)
            return _collected((term, -size if sign == "-" else size) for sign, part in signed for term, size in part)
        case "fraction":
            return _times(polynomial(inside), _power(polynomial(node.parts[1]), Fraction(-1)))
        case "product":
            return reduce(_times, _factors(node), polynomial(Node("number", 0, "1")))
        case "group" if node.value == "⟨" and len(inside.items) == 2:
            return _times(*map(polynomial, inside.items))
        case "group" if node.value in ("(", "[", "{", r"\{") and node.is_plain:
            return polynomial(inside)
    return _symbol(written(node))


def _factors(product: Node) -> Iterator[Polynomial]:
    factors = list(zip(product.signs, product.parts, strict=True))
    while factors:
        sign, factor = factors.pop(0)
        following = factors[0][1] if factors else None
        kind = chance_kind(factor, following)
        if is_binder(factor) or kind == "E":
            power = following.sup if kind and following and following.kind == "group" else None  # As in E[X]².
            yield _symbol(_Call(kind or written(factor), _symbol(written(power)) if power else frozenset()))
            continue
        is_call = following and following.value == "(" and not following.parts[0].signs[1:]  # Unlike c(x + y).
        if following and factor.kind == "name" and (kind or is_call or factor.value in ALL_FUNCTIONS):
            value = _symbol(_Call(written(factor), polynomial(factors.pop(0)[1])))
        else:
            value = polynomial(factor)
        yield _power(value, Fraction(-1)) if sign == "/" else value


def _symbol(name: str | _Call, power: Fraction = Fraction(1)) -> Polynomial:
    return frozenset([(frozenset([(name, power)]), Fraction(1))])


def _collected(pairs: Iterable[tuple[_Key, Fraction]]) -> frozenset[tuple[_Key, Fraction]]:
    totals = defaultdict[_Key, Fraction](Fraction)
    for key, size in pairs:
        totals[key] += size
    return frozenset((key, size) for key, size in totals.items() if size)


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > _MOST_TERMS:
        return _symbol(_Call(left, right))
    return _collected((_collected([*ours, *theirs]), a * b) for ours, a in left for theirs, b in right)


def _power(base: Polynomial, exponent: Fraction) -> Polynomial:
    if len(base) == 1:
        ((factors, size),) = base
        if max(abs(size), 1 / abs(size)) < 2**64:
            return frozenset([(_collected((name, k * exponent) for name, k in factors), size ** int(exponent))])
    return _times(base, base) if exponent == 2 else _symbol(_Call("", base), exponent)
