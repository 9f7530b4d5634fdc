"""Parts of polynomials. Those that the routine search asks for again and again are kept."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from symbounds.certificates.factoring import lowest_powers
from symbounds.certificates.polynomials import Atom, Monomial, Poly, Rational, number, single
from symbounds.certificates.rules import Product


@lru_cache(maxsize=2048)
def coefficient(poly: Poly, unknown: Atom | Monomial) -> Poly:
    """That of a whole term, or of the first power of an atom."""
    return poly.coefficient(unknown) if isinstance(unknown, Atom) else number(poly.terms.get(unknown, 0))


def weighted(poly: Poly, weight: Poly, sign: int) -> Product:
    value = weight.constant
    return (sign, ((poly, 1), (weight, 1))) if value is None else (sign * value, ((poly, 1),))


def grouped(poly: Poly, chosen: Callable[[Atom], bool]) -> dict[Monomial, Poly]:
    """The coefficient of each product of the chosen atoms."""
    groups: dict[Monomial, dict[Monomial, Rational]] = {}
    taken = set(filter(chosen, poly.factors))
    for monomial, c in poly.ordered():
        key = tuple([power for power in monomial if power[0] in taken])
        groups.setdefault(key, {})[tuple([power for power in monomial if power[0] not in taken])] = c
    return {key: Poly(terms) for key, terms in groups.items()}


@lru_cache(maxsize=512)
def products(poly: Poly, atoms: frozenset[Atom]) -> dict[Monomial, Poly]:
    return grouped(poly, atoms.__contains__)


@lru_cache(maxsize=2048)
def common_powers(poly: Poly) -> Monomial:
    return tuple(lowest_powers(poly).items())


@lru_cache(maxsize=2048)
def whole(unknown: Atom | Monomial) -> Poly:
    return single(unknown) if isinstance(unknown, Atom) else Poly({unknown: 1})
