"""Proposes an induction: the variable, where it starts, and what is left to show of one step."""

from collections.abc import Iterator
from contextlib import suppress
from math import inf, lcm

from symbounds.arithmetic.search.analytic.weakening import is_nowhere_negative, special_atoms, then_forgetting
from symbounds.arithmetic.search.coefficients import grouped
from symbounds.arithmetic.search.points import Point
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.search.sliding import Steps
from symbounds.arithmetic.search.solving import quotient, roots
from symbounds.certificates.applying import Rewriter
from symbounds.certificates.formulas import relation
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import ONE, PI, Atom, Poly, number, single
from symbounds.certificates.refusals import Inapplicable, TooLarge

_LONGEST_STEP = 4


def inductions(case: Region, f: Poly, points: list[Point]) -> Iterator[Steps]:
    """The case says that f is not positive. Each plan leaves f(n) − w·f(n − 1), with a factorial or a power fewer."""
    for x in (x for x in f.leaves if x.integer):
        stride = lcm(*(a.args[0].terms.get(((x, 1),), 1).denominator for a in special_atoms(f)))
        for step in (stride, -stride) if stride <= _LONGEST_STEP else ():
            for base in _walls(case, x, step, points)[:1]:
                with suppress(Inapplicable, TooLarge):
                    yield from _from(case, f, x, base, step, points)


def _walls(case: Region, x: Atom, step: int, points: list[Point]) -> list[Poly]:
    """The bounds on x that the steps lead away from, the nearest first."""
    ends = [end for fact in case.relations if fact.poly.affine for end in roots(fact.poly, x, case.signs)]
    behind = [end for end in ends if is_nowhere_negative((single(x) - end).scaled(step), points)]
    return sorted(behind, key=lambda end: -sum(point.sign(single(x) - end) == NULL for point in points))


def _from(case: Region, f: Poly, x: Atom, base: Poly, step: int, points: list[Point]) -> Iterator[Steps]:
    later = relation((single(x) - number(step) - base).scaled(step), NONNEGATIVE)
    inside = [point for point in points if point.satisfies(later)]
    before = Rewriter(Region((later, *case.without(f))).signs, {x: single(x) - number(step)}).poly(f)
    now, then = (grouped(poly, lambda a: a.kind in ("exp", "loggamma") and a.mentions(x)) for poly in (f, before))
    for weight in dict.fromkeys(quotient(now[key], then[key]) for key in now if key and key in then):
        lower = f - weight * before
        simpler = not any(factor.mentions(x) for factor in special_atoms(lower))
        if inside and simpler and is_nowhere_negative(weight, inside) and is_nowhere_negative(lower, inside):
            yield then_forgetting(case, (("induction", (x, base, number(step))), ("bound", (f, lower))))


def one_period(case: Region, f: Poly) -> Iterator[Steps]:
    """A function of one variable that has a period need be studied on one period only."""
    (x,) = f.leaves
    span = case.signs.ranges.of_atom(x)
    waves = [a.args[0] for a in special_atoms(f) if a.kind in ("sin", "cos") and x in a.args[0].factors]
    if x.integer or not waves or span.finite:
        return
    rate = grouped(waves[0], lambda a: a is x).get(((x, 1),), ONE)
    for turns in range(2, 26, 2):
        period = PI.scaled(turns) * rate**-1
        if not period.leaves and Rewriter(case.signs, {x: single(x) + period}).poly(f) == f:
            period = period if case.signs(period) == POSITIVE else -period
            if span.low != -inf or span.high != inf:
                base, step = (span.low, period) if span.low != -inf else (span.high, -period)
                yield (("induction", (x, number(base), step)),)
            else:
                yield (("split", (relation(single(x), NEGATIVE),)),)
            return
