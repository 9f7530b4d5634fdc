"""Polynomials as products."""

from fractions import Fraction
from functools import lru_cache
from math import lcm, prod

from symbounds.certificates.polynomials import (
    Atom,
    Monomial,
    Poly,
    Rational,
    bits,
    magnitude,
    product_of,
    single,
    total,
)
from symbounds.certificates.refusals import TooLarge, require

Factors = tuple[Rational, tuple[tuple[Poly, Rational], ...]]
"""A coefficient and (factor, exponent) pairs. A factor with a fractional exponent is not negative."""

_MAX_TERMS, _MAX_DEGREE, _MAX_DENSE_SIZE = 300, 40, 200_000


def linear_parts(poly: Poly, unknown: Atom, k: int = 1) -> tuple[Poly, Poly]:
    """(a, b) with poly = a·unknown^k + b, where neither mentions the unknown."""
    slope, rest = poly.coefficient(unknown, k), Poly({m: c for m, c in poly.terms.items() if (unknown, k) not in m})
    require(slope.terms and unknown not in slope.atoms and unknown not in rest.atoms)
    return slope, rest


def lowest_powers(poly: Poly) -> dict[Atom, Rational]:
    """The exponents of the greatest monomial that divides every term, where they are not zero."""
    rows = [dict(monomial) for monomial in poly.terms]
    lowest = {a: min(row.get(a, 0) for row in rows) for a in sorted(poly.factors)}
    return {a: k for a, k in lowest.items() if k}


def divided(poly: Poly, powers: dict[Atom, Rational]) -> Poly:
    """The polynomial with these exponents taken from those of every term."""
    parts = []
    for monomial, c in poly.terms.items():
        row = dict(monomial)
        for a, k in powers.items():
            row[a] = row.get(a, 0) - k
        parts.append(product_of(row.items()).scaled(c))
    return total(parts)


@lru_cache(maxsize=2048)
def common_factors(poly: Poly) -> Factors:
    """Powers of atoms, times one sum that has no denominator."""
    found: list[tuple[Poly, Rational]] = []
    # Expanding a base can bring new denominators to the top.
    for _ in range(6):
        powers = lowest_powers(poly)
        if not powers:
            break
        found += [(single(a), k) for a, k in powers.items()]
        poly = divided(poly, powers)
    if poly.constant is not None:
        return poly.constant, tuple(found)
    scale, poly = poly.primitive()
    return scale, (*found, (poly, 1))


@lru_cache(maxsize=2048)
def factorised(poly: Poly) -> Factors:
    """As `common_factors`, with sums split into irreducible ones."""
    scale, factors = common_factors(poly)
    exponents: dict[Poly, Rational] = {}
    for factor, k in factors:
        pieces = [(factor, 1)]
        if k.denominator == 1 and len(factor.terms) > 1 and magnitude(k) <= _MAX_DEGREE:
            unit, pieces = _irreducible(factor)
            scale *= Fraction(unit) ** int(k)
        for piece, multiplicity in pieces:
            exponents[piece] = exponents.get(piece, 0) + k * multiplicity
    return scale, tuple((factor, k) for factor, k in exponents.items() if k)


def _irreducible(poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    """FLINT is not asked about a large sum, nor one with an atom that it has just once: that has no factors."""
    atoms = sorted(poly.factors)
    rows = [dict(monomial) for monomial in poly.terms]
    roots = [lcm(*(row.get(a, 0).denominator for row in rows)) for a in atoms]
    degrees = [tuple(int(row.get(a, 0) * root) for a, root in zip(atoms, roots, strict=True)) for row in rows]
    if (
        not 1 < max(map(sum, degrees)) <= _MAX_DEGREE
        or min(map(min, degrees)) < 0
        or any(sum(column) == 1 for column in zip(*degrees, strict=True))
        or len(rows) > _MAX_TERMS
        or prod(max(column) + 1 for column in zip(*degrees, strict=True)) > _MAX_DENSE_SIZE
        or max(map(bits, poly.terms.values())) > 2000
    ):
        return 1, [(poly, 1)]
    from flint import fmpq, fmpq_mpoly_ctx

    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")
    values = (fmpq(c.numerator, c.denominator) for c in poly.terms.values())
    content, factors = ring.from_dict(dict(zip(degrees, values, strict=True))).factor()
    unit, pieces = Fraction(int(content.p), int(content.q)), []
    for factor, multiplicity in factors:
        piece = total(
            product_of((a, Fraction(int(d), root)) for a, d, root in zip(atoms, row, roots, strict=True)).scaled(
                Fraction(int(c.p), int(c.q))
            )
            for row, c in factor.terms()
        )
        if not piece.terms:
            return 0, []
        scale, piece = piece.primitive()
        unit *= Fraction(scale) ** int(multiplicity)
        pieces.append((piece, int(multiplicity)))
    return unit, pieces


def proper(poly: Poly) -> Poly:
    """Divides out linear denominators, as in p/(p − 1) = 1 + 1/(p − 1), so that equal exponents look alike."""
    for _ in range(8):
        parts = [_divided_once(monomial) for monomial in poly.terms]
        if not any(parts):
            break
        pairs = zip(parts, poly.terms.items(), strict=True)
        poly = total(part.scaled(c) if part else Poly({monomial: c}) for part, (monomial, c) in pairs)
    return poly


def _divided_once(monomial: Monomial) -> Poly | None:
    for below, k in monomial:
        if below.kind != "base" or k > -1 or below.args[0].constant is not None:
            continue
        lead = max(below.args[0].terms)
        slope = below.args[0].terms[lead]
        tail: Poly = below.args[0] - Poly({lead: slope})
        if len(lead) != 1 or lead[0][1] != 1 or lead[0][0] in tail.atoms:
            continue
        unknown, whole = lead[0][0], Poly({monomial: 1})
        degree = dict(monomial).get(unknown, 0)
        if degree >= 1:
            lowered: Poly = divided(whole, {unknown: 1, below: -1}) - divided(whole, {unknown: 1}) * tail
            return lowered.scaled(1 / Fraction(slope))
        if degree <= -1 and tail.constant:
            raised = divided(whole, {below: -1}) - divided(whole, {unknown: -1}).scaled(slope)
            return raised.scaled(1 / Fraction(tail.constant))
    return None


@lru_cache(maxsize=512)
def prime_powers(value: Rational) -> tuple[tuple[int, int], ...]:
    """A positive rational as powers of small primes and of whatever they leave."""
    if bits(value) > 20_000:
        raise TooLarge
    found = []
    for whole, direction in ((value.numerator, 1), (value.denominator, -1)):
        for divisor in range(2, 200):
            exponent = 0
            while whole % divisor == 0:
                whole, exponent = whole // divisor, exponent + direction
            if exponent:
                found.append((divisor, exponent))
            if whole == 1:
                break
        else:
            found.append((whole, direction))
    return tuple(found)
