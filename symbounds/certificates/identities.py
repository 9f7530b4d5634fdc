"""The algebra behind `deduction`. Results are kept, as a derivation asks about the same polynomials many times."""

from __future__ import annotations

from functools import lru_cache

from symbounds.certificates.bounds import Bounds
from symbounds.certificates.factoring import divided, grouped, lowest_powers
from symbounds.certificates.functions import Rewriter, evident_sign, exp, log
from symbounds.certificates.limits import Inapplicable
from symbounds.certificates.polynomials import ONE, Atom, Monomial, Poly, number, single, total


@lru_cache(maxsize=65536)
def coefficient(poly: Poly, unknown: Atom | Monomial) -> Poly:
    """That of a whole term, or of the first power of an atom. It is admissible wherever the polynomial is."""
    if not isinstance(unknown, Atom):
        return number(poly.terms.get(unknown, 0))
    return _slope(poly, (unknown, 1))


def _slope(poly: Poly, power: tuple[Atom, int]) -> Poly:
    return Poly({tuple(f for f in m if f != power): c for m, c in poly.terms.items() if power in m})


@lru_cache(maxsize=65536)
def cancelled(first: Poly, second: Poly, unknown: Atom | Monomial) -> Poly:
    return _product(first, coefficient(second, unknown)) - _product(second, coefficient(first, unknown))


def _product(poly: Poly, factor: Poly) -> Poly:
    return poly * factor if factor.constant is None else poly.scaled(factor.constant)


@lru_cache(maxsize=16384)
def solution(poly: Poly, unknown: Atom) -> tuple[Poly, Poly]:
    """(slope, value): where the polynomial is zero and the slope is not, the unknown has that value."""
    for k in (1, -1):
        slope = _slope(poly, (unknown, k))
        rest = Poly({m: -c for m, c in poly.terms.items() if (unknown, k) not in m})
        if slope.terms and unknown not in slope.atoms and unknown not in rest.atoms:
            return slope, rest * slope**-1 if k == 1 else slope * rest**-1
    raise Inapplicable


@lru_cache(maxsize=16384)
def substituted(poly: Poly, unknown: Atom, value: Poly) -> Poly:
    unchanged = {a: Poly({((a, 1),): 1}) for a in poly.atoms if not a.mentions(unknown)}
    return Rewriter(evident_sign, {**unchanged, unknown: value}).poly(poly)


@lru_cache(maxsize=16384)
def exponential_sides(poly: Poly, kept: frozenset[Atom]) -> tuple[tuple[Poly, Poly], ...]:
    """The polynomial as a·e^x + b·e^y, given as ((x, a), (y, b)). The atoms in `kept` stay in a and b."""
    groups = grouped(poly, lambda a: a.kind == "exp" and a not in kept)
    if len(groups) != 2:
        raise Inapplicable
    return tuple((total(a.args[0].scaled(k) for a, k in key), part) for key, part in groups.items())


@lru_cache(maxsize=16384)
def log_ratio(positive: tuple[Poly, Poly], negative: tuple[Poly, Poly]) -> Poly:
    """log(a·e^x) − log(−b·e^y)."""
    (x, a), (y, b) = positive, negative
    return x + log(a) - y - log(-b)


@lru_cache(maxsize=16384)
def above_tangent(poly: Poly) -> Poly:
    return exp(poly) - ONE - poly


def above_centre(product: Monomial, centre: Monomial) -> Poly:
    """M − N·(1 + log M − log N), for products of powers of positive atoms."""
    powers = (*product, *((a, -k) for a, k in centre))
    return whole(product) - whole(centre) * total((ONE, *(log(single(a)).scaled(k) for a, k in powers)))


@lru_cache(maxsize=16384)
def products(poly: Poly, atoms: frozenset[Atom]) -> dict[Monomial, Poly]:
    return grouped(poly, atoms.__contains__)


@lru_cache(maxsize=16384)
def squares(poly: Poly, root: Atom) -> tuple[Poly, Poly, Poly]:
    """(u, v, u² − v²), where the polynomial is u − v and u has the terms with this atom."""
    u = Poly({m: c for m, c in poly.terms.items() if any(a is root for a, _ in m)})
    v = u - poly
    return u, v, u * u - v * v


@lru_cache(maxsize=65536)
def common_powers(poly: Poly) -> Monomial:
    return tuple(lowest_powers(poly).items())


@lru_cache(maxsize=16384)
def without(poly: Poly, powers: Monomial) -> Poly:
    return divided(poly, dict(powers))


@lru_cache(maxsize=65536)
def whole(unknown: Atom | Monomial) -> Poly:
    return single(unknown) if isinstance(unknown, Atom) else Poly({unknown: 1})


@lru_cache(maxsize=16384)
def _rewritings(poly: Poly) -> list[tuple[dict[Poly, int], Poly]]:
    """The results so far, each with the signs that it was made from."""
    return []


def rewritten(poly: Poly, bounds: Bounds) -> tuple[Poly, int]:
    """The polynomial by the laws that need signs, and the reason."""
    earlier = _rewritings(poly)
    found = next((item for item in earlier if all(bounds.sign(p)[0] == mask for p, mask in item[0].items())), None)
    if found is None:
        asked: dict[Poly, int] = {}
        found = asked, Rewriter(lambda part: asked.setdefault(part, bounds.sign(part)[0])).poly(poly)
        earlier.append(found)
    reason = 0
    for part in found[0]:
        reason |= bounds.sign(part)[1]
    return found[1], reason
