"""Parts of polynomials that the routine search asks for again and again, and so keeps."""

from __future__ import annotations

from functools import lru_cache

from symbounds.certificates.factoring import grouped, lowest_powers
from symbounds.certificates.polynomials import Atom, Monomial, Poly, number, single
from symbounds.certificates.rules import Product


@lru_cache(maxsize=2048)
def coefficient(poly: Poly, unknown: Atom | Monomial) -> Poly:
    """That of a whole term, or of the first power of an atom."""
    return poly.coefficient(unknown) if isinstance(unknown, Atom) else number(poly.terms.get(unknown, 0))


def weighted(poly: Poly, weight: Poly, sign: int) -> Product:
    value = weight.constant
    return (sign, ((poly, 1), (weight, 1))) if value is None else (sign * value, ((poly, 1),))


@lru_cache(maxsize=512)
def products(poly: Poly, atoms: frozenset[Atom]) -> dict[Monomial, Poly]:
    return grouped(poly, atoms.__contains__)


@lru_cache(maxsize=2048)
def common_powers(poly: Poly) -> Monomial:
    return tuple(lowest_powers(poly).items())


@lru_cache(maxsize=2048)
def whole(unknown: Atom | Monomial) -> Poly:
    return single(unknown) if isinstance(unknown, Atom) else Poly({unknown: 1})
