"""Removes a radical without loss: isolates it, finds the signs of the two sides, and raises both to a power."""

from math import lcm

from symbounds.arithmetic.search.regions import Region, Step
from symbounds.certificates.formulas import Formula, relation
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, mirrored
from symbounds.certificates.polynomials import Atom, Monomial, Poly, Rational


def by_radicals(poly: Poly, exact: frozenset[Atom]) -> dict[Monomial, Poly]:
    """The coefficient of each product of roots. Roots of the atoms in `exact` stay in the coefficients."""
    groups: dict[Monomial, dict[Monomial, Rational]] = {}
    for monomial, c in poly.ordered():
        root = tuple((a, k % 1) for a, k in monomial if k % 1 and a not in exact)
        rest = tuple((a, whole) for a, k in monomial if (whole := k if a in exact else k // 1))
        groups.setdefault(root, {})[rest] = c
    return {root: Poly(terms) for root, terms in groups.items()}


def count_radicals(fact: Formula, exact: frozenset[Atom]) -> int:
    return 0 if fact.mask == NONZERO else sum(map(bool, by_radicals(fact.poly, exact)))


def exact_roots(case: Region) -> frozenset[Atom]:
    """The atoms whose roots `cones` takes as coordinates at no loss: all but sums, and those that a bound such as
    a + b ≤ 1 ties. One such as a ≤ 1 or a ≤ b says the same of the roots."""
    walls = [fact.poly for fact in case.relations if fact.poly.affine and len(fact.poly.terms) > 1]
    tied = {a for wall in walls if {*wall.terms.values()} != {1, -1} or len(wall.terms) > 2 for a in wall.atoms}
    return frozenset(a for a in case.atoms if a.kind != "base" and a not in tied)


def squaring(case: Region, fact: Formula, exact: frozenset[Atom]) -> list[Step]:
    """The next step, if any, for a relation f ≤ 0 or f < 0 with f = rest + weight·root."""
    f, mask = (-fact.poly, mirrored(fact.mask)) if fact.mask & POSITIVE else (fact.poly, fact.mask)
    groups = by_radicals(f, exact)
    last = max(a for root in groups for a, _ in root)
    having = [root for root in groups if last in dict(root)]
    if len({dict(root)[last] for root in having}) > 1:
        return []
    root = Poly({having[0] if len(having) == 1 else ((last, dict(having[0])[last]),): 1})
    degree = lcm(*(k.denominator for _, k in max(root.terms)))
    side = Poly({m: c for m, c in f.terms.items() if dict(m).get(last, 0) % 1})
    rest, weight = f - side, side * root**-1
    sign = case.signs.factored(weight)
    if sign & NONZERO == NONZERO:
        return [("split", (relation(weight, NONNEGATIVE),))]
    if case.signs(side) & NONZERO == NONZERO:
        return [("combine", (((1, ((weight, 1), (root, 1))),), ((weight, sign), (root, NONNEGATIVE))))]
    if not sign & NEGATIVE:
        if not case.signs(rest) & POSITIVE:
            return [("through", (side, -rest, degree))]
        return [("combine", (((1, ((f, 1),)), (-1, ((side, 1),))), ((f, mask), (side, NONNEGATIVE))))]
    if case.signs(rest) == NEGATIVE:
        return [("forget", (frozenset({fact}),))]
    if case.signs(rest) & NEGATIVE:
        return [("split", (relation(rest, NONNEGATIVE),))]
    return [("through", (rest, -side, degree))]
