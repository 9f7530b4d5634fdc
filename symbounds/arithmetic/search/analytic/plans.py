"""The order in which the plans for special functions are tried."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from symbounds.arithmetic.search.analytic.induction import inductions
from symbounds.arithmetic.search.analytic.instances import arguments
from symbounds.arithmetic.search.analytic.weakening import Steps, Weakening, special_atoms
from symbounds.arithmetic.search.points import Point
from symbounds.arithmetic.search.relevance import leaves
from symbounds.arithmetic.search.univariate import Line
from symbounds.certificates.cases import Case
from symbounds.certificates.factoring import grouped
from symbounds.certificates.formulas import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, relation
from symbounds.certificates.polynomials import ONE, Atom, Poly, number, single

_THRESHOLDS = (1, 2, 4, 16, 256, 2**16)


def for_gamma(case: Case, f: Poly, points: list[Point], width: int) -> Iterator[Steps]:
    """For Γ, which has no derivative to slide along. The case says that f is not positive."""
    if not any(factor.kind == "loggamma" for factor in special_atoms(f)):
        return
    groups = grouped(f, _is_gamma)
    if len(groups) == 2:
        side = Poly({max(groups): 1}) * groups[max(groups)]
        signs = [point.sign(side) for point in points]
        negative = signs.count(NEGATIVE) > signs.count(POSITIVE)
        yield (("through", (f - side, -side, "log") if negative else (side, side - f, "log")),)
    if len(f.leaves) == 1 and Line(case, f).bounded:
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


def straddled(polys: Iterable[Poly], points: list[Point]) -> Steps:
    """A cut at the first of these that takes both signs, if any does."""
    for poly in polys:
        if {POSITIVE, NEGATIVE} <= {point.sign(poly) for point in points}:
            return (("split", (relation(poly, POSITIVE),)),)
    return ()


def by_series(case: Case, f: Poly, points: list[Point], width: int) -> Iterator[Steps]:
    """For the other special functions, once derivatives have failed."""
    if special_atoms(f) and all(factor.kind != "loggamma" for factor in special_atoms(f)):
        yield from _weakenings(case, f, points, width)


def _is_gamma(factor: Atom) -> bool:
    return factor.kind == "exp" and any(a.kind == "loggamma" and not a.closed for a in factor.atoms)


def _weakenings(case: Case, f: Poly, points: list[Point], width: int) -> Iterator[Steps]:
    """With one variable, an asymptotic series may serve only beyond some point, and boxes up to there."""
    line = Line(case, f) if len(f.leaves) == 1 else None
    if line and all(leaves(fact) <= {line.x} for fact in case.facts):
        points = [*points, *(point for point in line.grid() if all(map(point.satisfies, case.without(f))))]
    weakening = Weakening(case)
    found = list(islice(weakening.plans(f, points), width))
    yield from found
    if line and not found and not line.bounded:
        for threshold in (end for end in _THRESHOLDS if end > line.span.low):
            near = relation(single(line.x) - number(threshold), NONPOSITIVE)
            if next(weakening.plans(f, [point for point in points if not point.satisfies(near)]), None):
                yield (("split", (near,)),)
                return
