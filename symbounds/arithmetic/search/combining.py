"""Adds multiples of facts to the last one, cancelling one atom at a time, until the signs rule the sum out."""

from collections.abc import Iterator
from functools import lru_cache

from symbounds.arithmetic.search.regions import Region
from symbounds.certificates.cases import Claims
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NEGATIVE, NONZERO, NULL, POSITIVE, mirrored, plus, times
from symbounds.certificates.polynomials import ONE, Atom, Poly, Rational
from symbounds.certificates.rules import Product

Combination = tuple[tuple[Poly, Poly], ...]
_MAX_SUMS, _MAX_TERMS = 12, 24


@lru_cache(maxsize=512)
def _slopes(poly: Poly) -> dict[tuple[Atom, Rational], Poly]:
    """The coefficient of each power of an atom."""
    powers = dict.fromkeys(power for monomial in poly.terms for power in monomial if not power[0].closed)
    return {power: poly.coefficient(*power) for power in powers}


def cancelling_sum(case: Region) -> tuple[tuple[Product, ...], Claims] | None:
    """The arguments of the rule `combine`."""
    facts = [fact for fact in case.relations if fact.mask != NONZERO and len(fact.poly.terms) <= _MAX_TERMS]
    if len(facts) < 2 or facts[-1] is not case.relations[-1]:
        return None
    start = facts.pop()
    sums = _sums(case, start.poly, start.mask, ((start.poly, ONE),), facts)
    for _, (total, mask, parts) in zip(range(_MAX_SUMS), sums, strict=False):
        if not case.signs(total) & mask:
            signs = {poly: case.signs(poly) for pair in parts for poly in pair}
            return tuple((1, ((poly, 1), (weight, 1))) for poly, weight in parts), tuple(signs.items())
    return None


def _sums(
    case: Region, total: Poly, mask: int, parts: Combination, unused: list[Formula]
) -> Iterator[tuple[Poly, int, Combination]]:
    if len(total.terms) > _MAX_TERMS:
        return
    options = []
    for power, slope in _slopes(total).items():
        for position, fact in enumerate(unused):
            other = _slopes(fact.poly).get(power)
            if other is None or (len(fact.poly.terms) == 1 and len(slope.terms) == 1 and fact.mask != NULL):
                continue
            direction = case.signs(other)
            if direction in (POSITIVE, NEGATIVE):
                added = times(times(mirrored(direction), case.signs(slope)), fact.mask)
                if plus(mask, added) & NONZERO != NONZERO:
                    plain = power[0].kind == "variable", len(fact.poly.atoms) == 1, len(other.terms) + len(slope.terms)
                    options.append((plain, power, position, slope, other, direction, plus(mask, added)))
    for _, _, position, slope, other, direction, new_mask in sorted(options, key=lambda option: option[:3]):
        fact = unused[position]
        if len(other.terms) == 1:
            kept, multiplier = parts, -slope * other**-1
            new = total + fact.poly * multiplier
        else:
            size, multiplier = (other, -slope) if direction == POSITIVE else (-other, slope)
            kept = tuple((poly, weight * size) for poly, weight in parts)
            new = total * size + fact.poly * multiplier
        yield new, new_mask, (*kept, (fact.poly, multiplier))
        yield from _sums(
            case, new, new_mask, (*kept, (fact.poly, multiplier)), unused[:position] + unused[position + 1 :]
        )
