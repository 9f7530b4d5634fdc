"""The order in which the plans for special functions are tried."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, combinations, islice, product

from symbounds.arithmetic.search.analytic.induction import inductions
from symbounds.arithmetic.search.analytic.weakening import Weakening, special_atoms
from symbounds.arithmetic.search.coefficients import grouped
from symbounds.arithmetic.search.law_instances import arguments
from symbounds.arithmetic.search.points import Point, constant
from symbounds.arithmetic.search.refinement import large_powers
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.search.relevance import leaves
from symbounds.arithmetic.search.sliding import Steps
from symbounds.arithmetic.search.univariate import Line
from symbounds.certificates import intervals
from symbounds.certificates.formulas import relation
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE
from symbounds.certificates.polynomials import ONE, PI, Atom, Poly, number, single

_SLACK, _MAX_CORNERS = 1e-7, 250
_THRESHOLDS = (1, 2, 4, 16, 256, 2**16)


def for_gamma(case: Region, f: Poly, points: list[Point], width: int) -> Iterator[Steps]:
    """For Γ, whose laws serve better than its derivative. The case says that f is not positive."""
    if not any(factor.kind == "loggamma" for factor in special_atoms(f)):
        return
    groups = grouped(f, _is_gamma)
    if len(groups) == 2:
        yield _logarithms(f, Poly({max(groups): 1}) * groups[max(groups)], points)
    if len(f.leaves) == 1 and Line(case, f).span.finite:
        return
    yield from islice(inductions(case, f, points), width)
    # Stirling's formula for n! needs n > 0, so 0! is a case of its own.
    for n in (u - ONE for u in arguments(f.atoms, "loggamma")):
        if case.signs(n) == NONNEGATIVE:
            yield (("split", (relation(n, NULL),)),)
            return
    yield from _weakenings(case, f, points, width)
    # Convexity needs to know which argument lies between the others.
    gaps = (u - v for u, v in combinations(arguments(f.atoms, "loggamma"), 2))
    if cut := straddled(gaps, points):
        yield cut


def for_large_powers(f: Poly, points: list[Point]) -> Iterator[Steps]:
    """Once the signs of their bases are known, powers are compared by their logarithms."""
    if large := large_powers([f]):
        if cut := straddled((single(factor) for power in large for factor in power.factors), points):
            yield cut
        elif len(f.terms) == 2:
            yield _logarithms(f, Poly(dict(f.ordered()[:1])), points)


def at_a_quadrant(case: Region) -> Steps:
    """A cut where the range of an angle ends at a multiple of π/2, if only a chain of facts says so."""
    for angle in arguments(case.reached, "sin", "cos"):
        for end, inside in zip(case.signs.ranges.of(angle)[:2], (POSITIVE, NEGATIVE), strict=True):
            quarters = 2 * end / intervals.PI.low if type(end) is not float else Fraction(1, 2)
            gap = angle - PI.scaled(Fraction(round(quarters), 2))
            if abs(quarters - round(quarters)) < 1e-20 and case.signs(gap) & NONZERO == NONZERO:
                return (("split", (relation(gap, inside),)),)
    return ()


def without_periods(case: Region, f: Poly) -> Iterator[Steps]:
    """A bound such as x ≥ 2πk, for an integer k, becomes u ≥ 0."""
    for fact in case.relations if arguments(f.atoms, "sin", "cos") else ():
        turns = Poly({m: c for m, c in fact.poly.terms.items() if any(factor.integer for factor, _ in m)})
        for x in (x for x in f.leaves if fact.poly.terms.get(((x, 1),)) and x not in turns.atoms):
            if turns.terms and not (turns * PI**-1).atoms & PI.atoms:
                u, value = case.fresh("u"), single(x) + turns.scaled(1 / Fraction(fact.poly.terms[(x, 1),]))
                yield ("define", (u, value)), ("eliminate", (single(u) - value, x))
                return


def _logarithms(f: Poly, side: Poly, points: list[Point]) -> Steps:
    """Takes logarithms of one part of f, and of the rest."""
    signs = [point.sign(side) for point in points]
    negative = signs.count(NEGATIVE) > signs.count(POSITIVE)
    return (("through", (f - side, -side, "log") if negative else (side, side - f, "log")),)


def has_slack(case: Region, f: Poly, points: list[Point]) -> bool:
    """Whether f seems to stay clear of zero on a bounded region, even on the edges that the region leaves out."""
    spans = [case.signs.ranges.of_atom(x) for x in f.leaves]
    grid = product(*((span.low, span.high, Fraction(span.low + span.high, 2)) for span in spans))
    edges = (Point(dict(zip(f.leaves, map(constant, values), strict=True))) for values in islice(grid, _MAX_CORNERS))
    ties = [fact for fact in case.without(f) if fact.op == "sign" and set(fact.poly.leaves) <= set(f.leaves)]
    near = (at for at in edges if all(not at.sign(fact.poly) & ~(fact.mask | NULL) for fact in ties))
    return all(point.margin(f) > _SLACK for point in chain(points, near))


def straddled(polys: Iterable[Poly], points: list[Point]) -> Steps:
    """A cut at the first of these that takes both signs, if any does."""
    for poly in polys:
        if {POSITIVE, NEGATIVE} <= {point.sign(poly) for point in points}:
            return (("split", (relation(poly, POSITIVE),)),)
    return ()


def by_series(case: Region, f: Poly, points: list[Point], width: int) -> Iterator[Steps]:
    """For the other special functions, once derivatives have failed."""
    if special_atoms(f) and all(factor.kind != "loggamma" for factor in special_atoms(f)):
        yield from _weakenings(case, f, points, width)
        if cut := straddled(arguments(f.atoms, "erfc"), points):
            yield cut


def _is_gamma(factor: Atom) -> bool:
    return factor.kind == "exp" and any(a.kind == "loggamma" and not a.closed for a in factor.atoms)


def _weakenings(case: Region, f: Poly, points: list[Point], width: int) -> Iterator[Steps]:
    """With one variable, an asymptotic series may serve only beyond some point, and boxes up to there."""
    line = Line(case, f) if len(f.leaves) == 1 else None
    if line and all(leaves(fact) <= {line.x} for fact in case.facts):
        points = [*points, *(point for point in line.grid() if all(map(point.satisfies, case.without(f))))]
    weakening = Weakening(case)
    found = list(islice(weakening.plans(f, points), width))
    yield from found
    if line and not found and not line.span.finite:
        for threshold in (end for end in _THRESHOLDS if end > line.span.low):
            near = relation(single(line.x) - number(threshold), NONPOSITIVE)
            if next(weakening.plans(f, [point for point in points if not point.satisfies(near)]), None):
                yield (("split", (near,)),)
                return
