"""Interval arithmetic on normal forms."""

from fractions import Fraction
from functools import lru_cache, reduce
from math import ceil, floor, inf

from symbounds.certificates import intervals
from symbounds.certificates.intervals import LINE, Interval, at, of_signs
from symbounds.certificates.masks import NONNEGATIVE, NONZERO, POSITIVE
from symbounds.certificates.polynomials import LEAVES, Atom, Monomial, Poly
from symbounds.terms.functions import FUNCTIONS

Box = dict[Atom, Interval]
_LEAST_LOGGAMMA = Fraction(-1215, 10000)


def _is_bound(poly: Poly) -> bool:
    """Whether it is a number plus a multiple of a power of one atom."""
    return len(poly.terms) - (() in poly.terms) == 1 and len(max(poly.terms)) == 1


class Ranges:
    """Of polynomials, wherever they are admissible and the atoms of `box` lie in it."""

    def __init__(self, box: Box) -> None:
        self._box, self._forms = box, Box()

    @classmethod
    def within(cls, known: dict[Poly, int]) -> "Ranges":
        """Bounds each atom that a short relation holds as a term of its own, going through them there and back."""
        box = Box()
        ranges, facts = cls(box), [fact for fact in known.items() if fact[1] != NONZERO]
        linked = [(p, mask) for p, mask in facts if len(p.terms) <= 4 and len(p.atoms) <= 6 and not _is_bound(p)]
        for poly, mask in [fact for fact in facts if _is_bound(fact[0])] + linked + linked[-2::-1]:
            for monomial, c in poly.terms.items():
                if len(monomial) == 1 and monomial[0][1] == 1:
                    rest = ranges.of(Poly({m: -d for m, d in poly.terms.items() if m != monomial}))
                    if rest is not LINE:
                        found = rest.plus(of_signs(mask)).scaled(c if abs(c) == 1 else 1 / Fraction(c))
                        box[monomial[0][0]] = found.meet(box.get(monomial[0][0], LINE))
        return cls(box)

    def of(self, poly: Poly) -> Interval:
        result = Interval(0, 0)
        for monomial, c in poly.terms.items():
            result = result.plus(self._of_monomial(monomial).scaled(c))
            if result.low == -inf and result.high == inf:
                return LINE
        return result

    def _of_monomial(self, monomial: Monomial) -> Interval:
        factors, exponents = [], []
        for factor, k in monomial:
            if factor.kind == "exp" and factor not in self._box:
                exponents.append(self.of(factor.args[0]).scaled(k))
            else:
                factors.append(self.of_atom(factor) if k == 1 else intervals.power(self.of_atom(factor), k))
        if exponents:
            factors.append(intervals.monotone("exp", reduce(Interval.plus, exponents)))
        return reduce(Interval.times, factors) if factors else Interval(1, 1)

    def of_atom(self, factor: Atom) -> Interval:
        if factor.kind in LEAVES:
            return self._box.get(factor, LINE)
        if factor not in self._forms:
            self._forms[factor] = self._by_form(factor)
        return self._forms[factor].meet(self._box[factor]) if factor in self._box else self._forms[factor]

    def _by_form(self, factor: Atom) -> Interval:
        if factor.kind == "pi":
            return intervals.PI
        if factor.kind == "ite":
            return self.of(factor.args[1]).hull(self.of(factor.args[2]))
        found = image(factor.kind, self.of(factor.args[0]))
        return found.meet(of_signs(NONNEGATIVE)) if factor.kind == "loggamma" and factor.args[0].integer else found


@lru_cache(maxsize=2048)
def image(kind: str, inner: Interval) -> Interval:
    """The values of an atom of this kind, whose argument lies in an interval."""
    inner = inner.meet(of_signs(POSITIVE)) if kind == "loggamma" else inner
    low, high = inner[:2]
    match kind if inner.signs else None:
        case "base":
            return inner
        case "abs":
            return inner.magnitude()
        case "exp" | "log" | "atan" | "erfc" | "digamma":
            return intervals.monotone(kind, inner)
        case "floor":
            return Interval(low if low == -inf else floor(low), high if high == inf else floor(high))
        case "sin" | "cos":
            return _wave(kind, inner)
        case "loggamma":  # It is convex, and least in the gap between the spans where Γ falls and rises.
            found, row = _hull_of_ends(kind, inner), FUNCTIONS["Gamma"]
            dips = high >= row.decreasing[0].high and low < row.increasing[0].low
            return found._replace(low=_LEAST_LOGGAMMA, low_open=True) if dips else found
    return LINE


def _wave(kind: str, inner: Interval) -> Interval:
    """The values at the ends, and ±1 where the interval may hold a crest or a trough."""
    whole, shift = Interval(-1, 1), Fraction(-(kind == "sin"), 2)
    if not inner.finite or inner.high - inner.low > 7 or abs(inner.low) > 2**60:
        return whole
    turns = inner.times(intervals.power(intervals.PI, -1)).plus(Interval(shift, shift))
    found = _hull_of_ends(kind, inner)
    for k in range(ceil(turns.low), floor(turns.high) + 1):
        if turns.meet(Interval(k, k)).signs:
            found = found.hull(Interval(-1, -1) if k % 2 else Interval(1, 1))
    return found.meet(whole)


def _hull_of_ends(kind: str, inner: Interval) -> Interval:
    parts = []
    for end, is_open in ((inner.low, inner.low_open), (inner.high, inner.high_open)):
        low, high = (inf, inf) if kind == "loggamma" and end in (0, inf) else at(kind, end)
        parts.append(Interval(low, high, is_open, is_open))
    return parts[0].hull(parts[1])
