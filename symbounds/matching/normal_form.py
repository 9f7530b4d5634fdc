"""A key that is equal for terms that are the same up to the laws of a ring, under binders too.

>>> from symbounds.terms import var
>>> x, y = var("x"), var("y")
>>> normal(abs(x - y) / 2) == normal(abs(y - x) * x / (2 * x))
True

It ignores where terms are defined, so it only tells the kernel what to try.
"""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache, reduce

from symbounds.terms import Term, is_numeric

Monomial = frozenset[tuple[Hashable, int]]
Polynomial = frozenset[tuple[Monomial, Fraction]]
MOST_TERMS = 64
_ONE: Polynomial = frozenset({(frozenset(), Fraction(1))})


def normal(node: Term, bound: tuple[Term, ...] = ()) -> Hashable:
    """`bound` lists the variables of the binders around the term, outermost first."""
    return _polynomial(node, bound) if is_numeric(node.sort) else _atom(node, _needed(node, bound))


def _needed(node: Term, bound: tuple[Term, ...]) -> tuple[Term, ...]:
    return () if node.free.isdisjoint(bound) else bound


def _polynomial(node: Term, bound: tuple[Term, ...]) -> Polynomial:
    return _expanded(node, _needed(node, bound))


@lru_cache(maxsize=1 << 10)
def _expanded(node: Term, bound: tuple[Term, ...]) -> Polynomial:
    if node.op == "num":
        return _scaled(_ONE, node.value)
    if node.op not in ("add", "neg", "mul", "div", "ipow"):
        return _power_of(_atom(node, bound), 1)
    parts = [_polynomial(arg, bound) for arg in node.args]
    match node.op:
        case "add":
            return _sum(*parts)
        case "neg":
            return _scaled(parts[0], Fraction(-1))
        case "mul":
            return reduce(_product, parts)
        case "div":
            return _product(parts[0], _raised(parts[1], -1))
    return _raised(parts[0], node.value)


@lru_cache(maxsize=1 << 10)
def _atom(node: Term, bound: tuple[Term, ...]) -> Hashable:
    match node.op:
        case "var":
            return bound[::-1].index(node) if bound else node
        case "lam":
            return node.sort.parts[:-1], normal(node.args[-1], (*bound, *node.args[:-1]))
        case "le" | "lt":
            return node.op, _polynomial(node.args[1] - node.args[0], bound)
        case "abs":
            return node.op, _either_sign(_polynomial(node.args[0], bound))
        case "eq" | "ne" if is_numeric(node.args[0].sort):
            return node.op, _either_sign(_polynomial(node.args[1] - node.args[0], bound))
        case "and" | "or" | "min" | "max" | "eq" | "ne":
            return node.op, frozenset(normal(arg, bound) for arg in node.args)
    return node.op, node.value, *(normal(arg, bound) for arg in node.args)


def _either_sign(polynomial: Polynomial) -> Hashable:
    return frozenset({polynomial, _scaled(polynomial, Fraction(-1))})


def _power_of(atom: Hashable, exponent: int) -> Polynomial:
    return frozenset({(frozenset({(atom, exponent)}), Fraction(1))})


def _scaled(polynomial: Polynomial, factor: Fraction) -> Polynomial:
    return frozenset((monomial, factor * coefficient) for monomial, coefficient in polynomial if factor)


def _sum(*polynomials: Polynomial) -> Polynomial:
    total: dict[Monomial, Fraction] = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial:
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return frozenset(pair for pair in total.items() if pair[1])


def _product(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) * len(second) > MOST_TERMS:
        first, second = _power_of(first, 1), _power_of(second, 1)
    return _sum(*(frozenset({(_times(m, k), a * b)}) for m, a in first for k, b in second))


def _times(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    exponents = Counter(dict(first))
    exponents.update(dict(second))
    return frozenset(pair for pair in exponents.items() if pair[1])


def _raised(polynomial: Polynomial, exponent: int) -> Polynomial:
    if len(polynomial) == 1 and 0 < abs(exponent) <= MOST_TERMS:
        ((monomial, coefficient),) = polynomial
        return frozenset({(frozenset((atom, k * exponent) for atom, k in monomial), coefficient**exponent)})
    return reduce(_product, [polynomial] * exponent, _ONE) if 0 <= exponent <= 4 else _power_of(polynomial, exponent)
