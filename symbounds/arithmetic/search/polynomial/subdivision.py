"""Finds the tree of the rule `cones`: which two coordinates to compare next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import combinations
from typing import Any

from symbounds.arithmetic.search.regions import Region
from symbounds.certificates.checker import Certificate
from symbounds.certificates.cones import Cone, Tree, orthant, powers_of
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NEGATIVE, NONZERO, POSITIVE, mirrored
from symbounds.certificates.polynomials import Poly, Rational, single
from symbounds.certificates.refusals import Inapplicable, TooLarge

_MAX_DEPTH, _MAX_TRIALS, _COST_OF_A_CONE = 60, 3, 150
Halving = tuple[int, int, Rational, Rational]
Terms = list[tuple[tuple[int, ...], Any]]


class Allowance:
    """The work that is left, counted in terms of the polynomials that are expanded."""

    def __init__(self, terms: int) -> None:
        self.terms = terms

    def spend(self, terms: int) -> bool:
        self.terms -= terms
        return self.terms >= 0

    @contextmanager
    def capped(self, terms: int) -> Iterator[None]:
        """One method that goes astray must not use up all of it."""
        reserve = max(0, self.terms - terms)
        self.terms -= reserve
        try:
            yield
        finally:
            self.terms += reserve


def by_cones(case: Region, facts: Sequence[Formula], allowance: Allowance) -> Certificate | None:
    """Shows that some relations cannot hold together. `case` gives the signs of their atoms."""
    relations = tuple(claim for fact in facts for claim in _not_positive(fact))
    atoms = dict.fromkeys(single(a) for poly, _ in relations for a, _ in powers_of(poly))
    signs = {poly: case.signs(poly) for poly in atoms}
    try:
        tree = _Subdivision(allowance).tree(orthant(relations, signs), 0, {}) if relations else None
    except (Inapplicable, TooLarge):
        return None
    return None if tree is None else Certificate("cones", (relations, tuple(signs.items()), tree))


def _not_positive(fact: Formula) -> list[tuple[Poly, int]]:
    if fact.mask & NONZERO == NONZERO or any(a.kind == "statement" for a in fact.poly.factors):
        return []
    sides = (fact.poly, fact.mask), (-fact.poly, mirrored(fact.mask))
    return [(poly, mask) for poly, mask in sides if not mask & POSITIVE]


class _Subdivision:
    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance

    def tree(self, cone: Cone, depth: int, below: dict[int, int]) -> Tree | None:
        """`below` says, of each coordinate that has become a difference, which one was taken from it."""
        live = [k for k, poly in enumerate(cone.polys) if max(poly.coeffs(), default=1) > 0]
        for position in live:
            if cone.contradicts(position):
                return position
        if self._allowance.terms < 0 or depth > _MAX_DEPTH:
            return None
        wall = next(filter(None, (_wall(cone.polys[k], cone.strict[k]) for k in live)), None)
        if (cut := wall or self._cut(cone, live, below)) is None:
            return None
        i, j = cut[:2]
        below = below if below.get(i) == below.get(j) and not wall else {}
        trees = []
        for half, order in zip(self._halves(cone, cut), ({i: j}, {j: i}), strict=True):
            if (tree := self.tree(half, depth + 1, {} if wall else below | order)) is None:
                return None
            trees.append(tree)
        return (*cut, trees[0], trees[1])

    def _halves(self, cone: Cone, cut: Halving) -> tuple[Cone, Cone]:
        self._allowance.spend(_COST_OF_A_CONE + sum(len(poly) * (8 + poly.total_degree()) // 8 for poly in cone.polys))
        return cone.halves(*cut)

    def _cut(self, cone: Cone, live: list[int], below: dict[int, int]) -> Halving | None:
        """The one that does most for a relation that fails at the centre. If none fails, the cone has a point."""
        failing = [cone.polys[k] for k in live if sum(cone.polys[k].coeffs()) > 0 or _is_tight(cone, k)]
        failing = [poly for poly in failing if min(poly.coeffs(), default=0) < 0]
        if not failing:
            return None
        poly = min(failing, key=_negativity)
        among = _coordinates_at_fault(list(poly.terms()))
        if len(among) < 2:
            if len(live) == 1:
                return None
            among = [k for k, degree in enumerate(poly.degrees()) if degree]
        cuts: list[Halving] = [(i, j, 1, 1) for i, j in combinations(among, 2)]
        # Comparing differences from one coordinate completes an ordering, which suits a symmetric inequality.
        cuts = [cut for cut in cuts if below.get(cut[0]) == below.get(cut[1])][:_MAX_TRIALS] or cuts
        if len(cuts) < 2:
            return cuts[0] if cuts else None
        alone = Cone((poly,), (True,), frozenset())
        return min(cuts, key=lambda cut: sum(_negativity(half.polys[0]) for half in self._halves(alone, cut)))


def _is_tight(cone: Cone, position: int) -> bool:
    return cone.strict[position] and not sum(cone.polys[position].coeffs())


def _negativity(poly: Any) -> float:
    values = poly.coeffs()
    return sum(c < 0 for c in values) / len(values)


def _wall(poly: Any, strict: bool) -> Halving | None:
    """A cut along a relation that is linear, or compares two powers. The half that breaks it is closed if it may be."""
    terms = list(poly.terms()) if poly.total_degree() == 1 or len(poly) == 2 else []
    if any(sum(map(bool, monomial)) != 1 for monomial, _ in terms):
        return None
    sides = {
        POSITIVE if c > 0 else NEGATIVE: (monomial.index(max(monomial)), Fraction(abs(int(c.p)), int(c.q)))
        for monomial, c in terms
    }
    if len(sides) < 2:
        return None
    (i, p), (j, q) = sides[POSITIVE], sides[NEGATIVE]
    if poly.total_degree() > 1 and p != q:
        return None
    return (i, j, p, q) if strict else (j, i, q, p)


def _coordinates_at_fault(terms: Terms) -> list[int]:
    """Those that vary on the least face with a negative term. A cut in any other leaves that face as it is."""
    columns = list(zip(*(monomial for monomial, _ in terms), strict=True))
    varying = [k for k, column in enumerate(columns) if min(column) != max(column)]
    for k in varying:
        top = max(columns[k])
        face = [term for term in terms if term[0][k] == top]
        if any(c < 0 for _, c in face):
            return _coordinates_at_fault(face)
    return varying
