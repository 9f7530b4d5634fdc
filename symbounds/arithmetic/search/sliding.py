"""Proposes which variable to differentiate in, from where, and in what form, by trying each on sample points."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from symbounds.arithmetic.limits import Inapplicable, TooLarge, seconds_left
from symbounds.arithmetic.search.forms import Form, Step, complexity, forms, stripped
from symbounds.arithmetic.search.points import Point, constant, sign_of_ball
from symbounds.arithmetic.search.solving import grouped, roots
from symbounds.arithmetic.trusted.analysis import Path
from symbounds.arithmetic.trusted.balls import Ball
from symbounds.arithmetic.trusted.calculus import derivative
from symbounds.arithmetic.trusted.cases import Case
from symbounds.arithmetic.trusted.formulas import NEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.arithmetic.trusted.functions import Rewriter
from symbounds.arithmetic.trusted.polynomials import ONE, ZERO, Atom, Poly, single
from symbounds.arithmetic.trusted.rules import linear_parts

_TINY, _HUGE = Fraction(1, 2**110), 2**110


class Plan(NamedTuple):
    """Rules to apply in turn, each to the main case of the one before."""

    cost: float
    steps: tuple[Step, ...]


class Slides:
    """The case says that f is not positive; `points` satisfy its other facts."""

    def __init__(self, case: Case, f: Poly, points: list[Point], hints: list[Poly]) -> None:
        self.case, self.f, self.points, self.hints = case, f, points, hints
        self.rest = Case(case.without(f))
        self.region = [fact for fact in case.without(f) if fact.op == "sign" and fact.mask != NONZERO]
        self._ends: dict[Atom, list[Poly]] = {}

    def plans(self, earlier: list[Form]) -> list[Plan]:
        found = []
        for x in self.f.leaves:
            if x.kind == "statement" or x.integer:
                continue
            for form in forms(self.case, self.f, x, self.points, earlier):
                seconds_left()
                try:
                    for cost, step in self._slides(form.poly, x, form.points):
                        found.append(Plan(cost + form.penalty, (*form.steps, step)))
                except (Inapplicable, TooLarge):
                    continue
        return sorted(found, key=lambda plan: plan.cost)

    def _natural_ends(self, x: Atom) -> list[Poly]:
        if x not in self._ends:
            signs, f = self.case.signs, self.f
            polys = [fact.poly for fact in self.region if x in fact.atoms]
            polys += [a.args[0] - ONE for a in sorted(f.atoms) if a.kind == "log"]
            groups = grouped(f, lambda a: a.kind in ("log", "exp") and a.mentions(x))
            polys += list(groups.values())[:6]
            exponents = [sum((a.args[0].scaled(k) for a, k in key if a.kind == "exp"), ZERO) for key in groups]
            polys += [left - right for left in exponents[:4] for right in exponents[:4] if left is not right]
            ends = [*self.hints, *(root for poly in dict.fromkeys(polys) for root in roots(poly, x, signs)), ZERO, ONE]
            ends += [single(y) for y in f.leaves if y is not x and y.kind != "statement"]
            self._ends[x] = [end for end in dict.fromkeys(ends) if x not in end.atoms]
        return self._ends[x]

    def _slides(self, g: Poly, x: Atom, points: list[Point]) -> Iterator[tuple[float, Step]]:
        slope = derivative(g, x)
        if not slope.terms or len(slope.terms) > 150:
            return
        rising = [point.sign(slope) for point in points]
        ends: list[Poly | None] = [*self._natural_ends(x), None]
        if POSITIVE in rising and NEGATIVE in rising:
            ends += roots(slope, x, self.case.signs)
        slope_cost = None
        for end in dict.fromkeys(ends):
            sides = self._sides(x, end, points, rising)
            verdicts = {
                side: self._tried(g, slope, x, end, side, members) for side, members in sides.items() if members
            }
            good = [(side, *verdict) for side, verdict in verdicts.items() if verdict]
            if not good:
                continue
            side, kept, touching = max(good, key=lambda item: len(sides[item[0]] or ()))
            if slope_cost is None:
                slope_cost = complexity(stripped(self.rest, slope)[0], x)
            cost = slope_cost + (0 if len(good) == len(sides) else 25)
            if end is not None:
                cost += len(end.terms) / 10 + 6 * len(set(end.leaves) - set(g.leaves))
            if not touching:
                at_end = ZERO if end is None else Rewriter(self.case.signs, {x: end}).poly(g)
                cost += 3 + complexity(at_end, None)
            arguments: tuple[Any, ...] = g, Path(x, end, side, kept), touching is not False
            yield cost, ("slide", arguments)

    def _sides(
        self, x: Atom, end: Poly | None, points: list[Point], rising: list[int]
    ) -> dict[int, list[Point] | None]:
        """The points on each side of the end, or None if the slope has the wrong sign at one of them."""
        if end is None:
            wrong = {1: NEGATIVE, -1: POSITIVE}
            return {side: points for side in wrong if wrong[side] not in rising}
        sides: dict[int, list[Point] | None] = {}
        for point, slope in zip(points, rising, strict=True):
            where = sign_of_ball(point.coordinates[x] - point.value(end))
            if where in (POSITIVE, NEGATIVE):
                side = 1 if where == POSITIVE else -1
                members = sides.setdefault(side, [])
                if slope == where ^ NONZERO:
                    sides[side] = None
                elif members is not None:
                    members.append(point)
            elif not where:
                sides[0] = None
            if sides.get(1, ()) is None and sides.get(-1, ()) is None:
                break
        return sides

    def _tried(
        self, g: Poly, slope: Poly, x: Atom, end: Poly | None, side: int, points: list[Point]
    ) -> tuple[tuple[Poly, ...], bool] | None:
        """The facts that last to the end, and whether g is zero there; or None if the samples speak against it."""
        touching, at_ends = True, []
        for point in points[:24]:
            here = point.coordinates[x]
            there = constant(-side * _HUGE) if end is None else point.value(end)
            at_end = point.moved(x, there)
            value = at_end.value(g)
            if end is None or not value.is_finite():
                value = _limit(g, point, x, end, side)
            if value is None or value < 0:
                return None
            touching = touching and not value > 0
            between = point.moved(x, here - (abs(here) + 1) * side if end is None else (here + there * 3) / 4)
            if between.sign(slope) == (NEGATIVE if side == 1 else POSITIVE) or not between.value(g).is_finite():
                if abs(here) < 1000:
                    return None
            at_ends.append(at_end)
        kept = []
        for fact in self.region:
            poly = -fact.poly if fact.mask & NEGATIVE else fact.poly
            if fact.mask != NULL and is_linear(poly, x) and all(at.sign(poly) != NEGATIVE for at in at_ends):
                kept.append(poly)
        return tuple(kept), touching


def _limit(g: Poly, point: Point, x: Atom, end: Poly | None, side: int) -> Ball | None:
    def towards(distance: Fraction) -> Ball:
        step = constant(distance) * side
        return point.moved(x, -1 / step if end is None else point.value(end) + step).value(g)

    near, nearer = towards(_TINY * 2**40), towards(_TINY)
    if not abs(near - nearer) < (abs(nearer) + 1) / 1000:
        return None
    return nearer if abs(nearer) > abs(near - nearer) * 4 else constant(0)


def is_linear(poly: Poly, x: Atom) -> bool:
    try:
        linear_parts(poly, x)
    except Inapplicable:
        return False
    return True
