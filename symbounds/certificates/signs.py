"""What a set of relations shows at a glance about the sign of a polynomial, wherever that is admissible."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from math import floor, inf
from threading import get_ident

from symbounds.certificates import intervals, special
from symbounds.certificates.factoring import Factors, common_factors, factorised, grouped
from symbounds.certificates.formulas import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Formula,
    mirrored,
    sign_of,
    times,
)
from symbounds.certificates.intervals import LINE, Interval, of_signs
from symbounds.certificates.polynomials import LEAVES, ONE, Atom, Monomial, Poly, Rational, single, total
from symbounds.limits import seconds_left

_STRICT = (0, NEGATIVE, NULL, POSITIVE)
_MAX_REMEMBERED = 1000


def plus(left: int, right: int) -> int:
    """The signs that a sum can have."""
    either = (left | right) & NONZERO
    return ANY if either == NONZERO else either | (left & right & NULL)


def raised(mask: int, exponent: Rational) -> int:
    """The signs that a power can have."""
    if exponent < 0:
        mask &= NONZERO
    if exponent.denominator != 1:
        return mask & NONNEGATIVE
    return mask if exponent % 2 else (mask | mirrored(mask)) & NONNEGATIVE


def by_form(factor: Atom, sign: Callable[[Poly], int]) -> int:
    """The signs that an atom can have, from those of polynomials inside it."""
    match factor.kind:
        case "pi" | "exp" | "erfc":
            return POSITIVE
        case "base" | "atan":
            return sign(factor.args[0])
        case "abs":
            return raised(sign(factor.args[0]), 2)
        case "log":
            return sign(factor.args[0] - ONE)
        case "ite":
            return sign(factor.args[1]) | sign(factor.args[2])
    return NONNEGATIVE if factor.kind == "loggamma" and factor.args[0].integer else ANY


class Signs:
    def __init__(self, facts: Iterable[Formula], shared: bool = False) -> None:
        self.known: dict[Poly, int] = {}
        for fact in facts:
            self.known[fact.poly] = self.known.get(fact.poly, ANY) & fact.mask
        self._limits: dict[Atom, list[tuple[Poly, int]]] = {}
        self._tied: set[Atom] = set()
        for poly, mask in self.known.items():
            if len(poly.atoms) == 1 and poly.affine:
                self._limits.setdefault(next(iter(poly.atoms)), []).append((poly, mask))
            else:
                self._tied |= poly.atoms
        self._shared = shared
        self._given: dict[Atom, Interval] | None = None
        self._ranges: dict[Atom, Interval] = {}
        self._atoms: dict[Atom, int] = {}
        self._found: dict[Poly, int] = {}

    @classmethod
    def on_box(cls, box: dict[Atom, Interval]) -> "Signs":
        signs = cls((), shared=True)
        signs._given = box
        return signs

    def __call__(self, poly: Poly) -> int:
        mask = self._found.get(poly)
        if mask is None:
            seconds_left()
            if len(self._found) > _MAX_REMEMBERED:
                self._found, self._atoms, self._ranges = {}, {}, {}
            self._found[poly] = ANY  # A question that leads back to itself learns nothing.
            try:
                mask = self._derive(poly)
            finally:
                self._found.pop(poly, None)
            self._found[poly] = mask
        return mask

    def stated(self, poly: Poly) -> int:
        return self.known.get(poly, ANY)

    def _derive(self, poly: Poly) -> int:
        value = poly.constant
        if value is not None:
            return sign_of(value)
        first = ANY
        if not self._shared:
            first = self._from_limits(poly.atoms)(poly)
            if first in _STRICT or self._tied.isdisjoint(poly.atoms):
                return first & self.known.get(poly, ANY)
        scale, primitive = poly.primitive()
        if scale != 1:
            return times(sign_of(scale), self(primitive))
        mask = first & self.known.get(poly, ANY)
        if len(poly.terms) == 1:
            return mask & self._of_monomial(next(iter(poly.terms)))
        mask &= self._termwise(poly)
        if mask not in _STRICT or poly in self.known:
            mask &= self._beside_facts(poly)
        if mask not in _STRICT or poly in self.known:
            mask &= self._of_product(poly, common_factors(poly))
        if mask not in _STRICT or poly in self.known:
            mask &= self._groupwise(poly) & self._by_monotonicity(poly)
        return mask

    def _from_limits(self, atoms: frozenset[Atom]) -> "Signs":
        """What the bounds on single variables show. The same few recur, so their conclusions are kept."""
        limits = frozenset([limit for x in atoms if x in self._limits for limit in self._limits[x]])
        return _shared_signs(limits, get_ident())

    def _by_monotonicity(self, poly: Poly) -> int:
        """log u − log v has the sign of u − v, and so has exp u − exp v."""
        if len(poly.terms) != 2 or sum(poly.terms.values()) != 0:
            return ANY
        above, below = sorted(poly.terms, key=poly.terms.__getitem__, reverse=True)
        if all(factor.kind == "exp" for factor, _ in above + below):
            u, v = (total(factor.args[0].scaled(k) for factor, k in side) for side in (above, below))
            return self(u - v)
        if all(len(side) == 1 and side[0][0].kind == "log" and side[0][1] == 1 for side in (above, below)):
            return self(above[0][0].args[0] - below[0][0].args[0])
        return ANY

    def _groupwise(self, poly: Poly) -> int:
        """Gathers the coefficients of exponentials, logarithms and the like, as in p + (1 − p)·exp(x)."""
        groups = grouped(poly, lambda factor: factor.kind not in LEAVES and not factor.closed)
        if not 1 < len(groups) < len(poly.terms):
            return ANY
        mask = NULL
        for monomial, coefficient in groups.items():
            mask = plus(mask, times(self._of_monomial(monomial), self(coefficient)))
            if mask == ANY:
                break
        return mask

    def factored(self, poly: Poly) -> int:
        """As calling this object, but it also tries to factorise."""
        return self(poly) & self._of_product(poly, factorised(poly))

    def _of_product(self, poly: Poly, product: Factors) -> int:
        scale, factors = product
        if len(factors) == 1 and factors[0][0] == poly:
            return ANY
        mask = sign_of(scale)
        for factor, k in factors:
            mask = times(mask, raised(self(factor), k))
        return mask

    def _of_monomial(self, monomial: Monomial) -> int:
        mask = POSITIVE
        for factor, k in monomial:
            mask = times(mask, raised(self.of_atom(factor), k))
        return mask

    def _termwise(self, poly: Poly) -> int:
        mask = NULL
        for monomial, c in poly.terms.items():
            mask = plus(mask, times(sign_of(c), self._of_monomial(monomial)))
            if mask == ANY:
                break
        return mask if mask in _STRICT else mask & self.range_of(poly).signs

    def _beside_facts(self, poly: Poly) -> int:
        """Writes the polynomial as a multiple of a known one plus a rest with a plain sign."""
        mask = ANY
        for fact, known in self.known.items():
            if known == NONZERO or fact == poly or len(fact.terms) > len(poly.terms) + 2:
                continue
            if _moving_terms(fact) == 1 and len(max(fact.terms)) == 1:
                continue  # A bound on one atom is in its range already.
            for ratio in {Fraction(poly.terms[m]) / c for m, c in fact.terms.items() if m and m in poly.terms}:
                mask &= plus(times(sign_of(ratio), known), self._termwise(poly - fact.scaled(ratio)))
        return mask

    def of_atom(self, factor: Atom) -> int:
        mask = self._atoms.get(factor)
        if mask is None:
            if factor.kind in ("exp", "pi"):
                return POSITIVE
            if not self._shared:
                mask = self._from_limits(factor.atoms | {factor}).of_atom(factor)
                if mask in _STRICT or not (factor in self._tied or self._tied & factor.atoms):
                    self._atoms[factor] = mask = mask & self.known.get(single(factor), ANY)
                    return mask
            self._atoms[factor] = mask = self.known.get(single(factor), ANY)
            try:
                mask &= by_form(factor, self)
                if factor.kind in ("sin", "cos"):
                    mask &= special.wave_signs(factor, self, self.range_of(factor.args[0]))
                if mask not in _STRICT and factor.kind != "statement":
                    mask &= self.range_of_atom(factor).signs
            finally:
                self._atoms.pop(factor, None)
            self._atoms[factor] = mask
        return mask

    def range_of(self, poly: Poly) -> Interval:
        result = Interval(0, 0)
        for monomial, c in poly.terms.items():
            result = result.plus(self._range_of_monomial(monomial).scaled(c))
            if result.low == -inf and result.high == inf:
                return LINE
        return result

    def _range_of_monomial(self, monomial: Monomial) -> Interval:
        result, exponent = None, None
        for factor, k in monomial:
            if factor.kind == "exp" and factor not in self._bounds():
                part = self.range_of(factor.args[0]).scaled(k)
                exponent = exponent.plus(part) if exponent else part
                continue
            part = self.range_of_atom(factor)
            if k != 1:
                part = intervals.power(part, k)
            result = result.times(part) if result else part
        if exponent:
            result = result.times(intervals.exp(exponent)) if result else intervals.exp(exponent)
        return result or Interval(1, 1)

    def range_of_atom(self, factor: Atom) -> Interval:
        given = self._bounds().get(factor)
        found = self._ranges.get(factor)
        if found is None:
            found = self._ranges[factor] = self._range_from_form(factor)
        return found if given is None else given if found is LINE else found.meet(given)

    def _range_from_form(self, factor: Atom) -> Interval:
        match factor.kind:
            case "pi":
                return intervals.PI
            case "ite":
                return self.range_of(factor.args[1]).hull(self.range_of(factor.args[2]))
            case "base":
                return self.range_of(factor.args[0])
            case "abs":
                return self.range_of(factor.args[0]).magnitude()
            case "exp":
                return intervals.exp(self.range_of(factor.args[0]))
            case "log":
                return intervals.log(self.range_of(factor.args[0]))
            case "loggamma" if factor.args[0].integer:
                return special.range_of(factor.kind, self.range_of(factor.args[0])).meet(of_signs(NONNEGATIVE))
            case "floor":
                low, high, _, _ = self.range_of(factor.args[0])
                return Interval(low if low == -inf else floor(low), high if high == inf else floor(high))
        return special.range_of(factor.kind, self.range_of(factor.args[0])) if factor.special else LINE

    def _bounds(self) -> dict[Atom, Interval]:
        """Bounds on the atoms that some fact holds as a term of their own."""
        if self._given is None:
            facts = [(poly, mask) for poly, mask in self.known.items() if mask != NONZERO]
            alone = [fact for fact in facts if _moving_terms(fact[0]) == 1]
            linked = [f for f in facts if len(f[0].terms) <= 4 and len(f[0].atoms) <= 6 and _moving_terms(f[0]) > 1]
            found: dict[Atom, Interval] = {}
            self._given = found
            try:
                for poly, mask in alone + linked + linked[-2::-1]:
                    self._bound_terms(poly, mask, found)
            finally:
                self._given, self._ranges = None, {}
            self._given = found
        return self._given

    def _bound_terms(self, poly: Poly, mask: int, bounds: dict[Atom, Interval]) -> None:
        for monomial, c in poly.terms.items():
            if len(monomial) == 1 and monomial[0][1] == 1:
                rest = self.range_of(Poly({m: -d for m, d in poly.terms.items() if m != monomial}))
                if rest is not LINE:
                    found = rest.plus(of_signs(mask)).scaled(c if abs(c) == 1 else 1 / Fraction(c))
                    factor = monomial[0][0]
                    bounds[factor] = found.meet(bounds[factor]) if factor in bounds else found


def _moving_terms(poly: Poly) -> int:
    return len(poly.terms) - (() in poly.terms)


@lru_cache(maxsize=128)
def _shared_signs(limits: frozenset[tuple[Poly, int]], thread: int) -> Signs:
    """Each thread has its own, as a question under way leaves provisional answers."""
    return Signs((Formula("sign", (), poly, mask) for poly, mask in limits), shared=True)
