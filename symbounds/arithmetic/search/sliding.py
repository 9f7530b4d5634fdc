"""Proposes which variable to differentiate in, from where, and in what form, by trying each on sample points."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice
from typing import NamedTuple

from symbounds.arithmetic.search.coefficients import grouped
from symbounds.arithmetic.search.forms import SignForm, cleared, complexity, entangled, forms, stripped
from symbounds.arithmetic.search.points import Point, constant
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.arithmetic.search.solving import roots
from symbounds.certificates.analysis import Path
from symbounds.certificates.applying import Rewriter
from symbounds.certificates.balls import Ball
from symbounds.certificates.derivatives import derivative
from symbounds.certificates.factoring import linear_parts
from symbounds.certificates.formulas import relation
from symbounds.certificates.masks import NEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.certificates.polynomials import ONE, ZERO, Atom, Poly, single
from symbounds.certificates.refusals import Inapplicable, TooLarge
from symbounds.limits import seconds_left

Steps = tuple[Step, ...]
_TINY, _HUGE = Fraction(1, 2**110), 2**110


class SlidingPlan(NamedTuple):
    """Rules to apply in turn, each to the main case of the one before."""

    cost: float
    steps: Steps


class Slides:
    """The case says that f is not positive; `points` satisfy its other facts."""

    def __init__(self, case: Region, f: Poly, points: list[Point], hints: list[Poly]) -> None:
        self.case, self.f, self.points, self.hints = case, f, points, hints
        self.rest = Region(case.without(f))
        self.region = [fact for fact in case.without(f) if fact.op == "sign" and fact.mask != NONZERO]
        self._bounds: dict[Atom, list[Poly]] = {}
        self._ends: dict[Atom, list[Poly]] = {}

    def plans(self, earlier: list[SignForm]) -> Iterator[SlidingPlan]:
        """The cheapest first. A form is tried on the points only when its turn may have come."""
        waiting = []
        for x in self.f.leaves:
            for form in () if x.kind == "statement" or x.integer else forms(self.case, self.f, x, self.points, earlier):
                seconds_left()
                with suppress(Inapplicable, TooLarge):
                    slope = derivative(form.poly, x)
                    if 0 < len(slope.terms) <= 150:
                        waiting.append((form.penalty + complexity(cleared(slope), x), x, form))
        found: list[SlidingPlan] = []
        for least, x, form in sorted(waiting, key=lambda item: item[0]):
            while found and found[0].cost <= least + 1:
                yield found.pop(0)
            with suppress(Inapplicable, TooLarge):
                steps = chain(self._slides(form.poly, x, form.points), self._chords(form.poly, x, form.points))
                found += [SlidingPlan(cost + form.penalty, (*form.steps, step)) for cost, step in steps]
            found.sort(key=lambda plan: plan.cost)
        yield from found

    def turns(self) -> Iterator[SlidingPlan]:
        """Cuts at a maximum that a higher derivative gives away, such as the centre of a symmetric function."""
        for x in self.f.leaves:
            for form in islice(forms(self.case, self.f, x, self.points, []), 3):
                with suppress(Inapplicable, TooLarge):
                    slope = derivative(form.poly, x)
                    for centre in self._inflections(form.poly, x):
                        gap = single(x) - centre
                        straddled = {POSITIVE, NEGATIVE} <= {point.sign(gap) for point in self.points}
                        if straddled and all(p.at(x, centre).sign(slope) == NULL for p in self.points[:9]):
                            yield SlidingPlan(0, (("split", (relation(gap, POSITIVE),)),))

    def _inflections(self, g: Poly, x: Atom) -> list[Poly]:
        for _ in range(3):
            g = derivative(g, x)
            if len(g.terms) > 40:
                return []
        return [] if any(x in a.atoms for a in entangled(g) if a.kind == "log") else roots(g, x, self.case.signs)

    def _chords(self, g: Poly, x: Atom, points: list[Point]) -> Iterator[tuple[float, Step]]:
        walls: dict[int, list[Poly]] = {1: [], -1: []}
        for end in self._walls(x):
            seen = {point.sign(gap) for gap in [single(x) - end] for point in points} - {NULL}
            if seen in ({POSITIVE}, {NEGATIVE}):
                walls[1 if POSITIVE in seen else -1].append(end)
        if not walls[1] or not walls[-1]:
            return
        bend = derivative(derivative(g, x), x)
        if any(point.sign(bend) == POSITIVE for point in points):
            return
        first = points[0]
        low = max(walls[1], key=lambda end: float(first.value(end)))
        high = min(walls[-1], key=lambda end: float(first.value(end)))
        cost = 3 + complexity(stripped(self.rest, bend)[0], x)
        for end, side in ((low, 1), (high, -1)):
            values = [_at_end(g, point, x, end, side) for point in _spread(points)]
            if any(value is None or value < 0 for value in values):
                return
            if any(value > 0 for value in values):  # type: ignore[operator]
                cost += 3 + complexity(Rewriter(self.case.signs, {x: end}).poly(g), None)
        yield cost, ("chord", (g, x, low, high))

    def _walls(self, x: Atom) -> list[Poly]:
        if x not in self._bounds:
            polys = [fact.poly for fact in self.region if x in fact.atoms]
            self._bounds[x] = [root for poly in polys for root in roots(poly, x, self.case.signs)]
        return self._bounds[x]

    def _natural_ends(self, x: Atom) -> list[Poly]:
        if x not in self._ends:
            signs, f = self.case.signs, self.f
            polys = [a.args[0] - ONE for a in sorted(f.atoms) if a.kind == "log"]
            groups = grouped(f, lambda a: a.kind in ("log", "exp") and a.mentions(x))
            polys += list(groups.values())[:6]
            exponents = [sum((a.args[0].scaled(k) for a, k in key if a.kind == "exp"), ZERO) for key in groups]
            polys += [left - right for left in exponents[:4] for right in exponents[:4] if left is not right]
            ends = [
                *self.hints,
                *self._walls(x),
                *(root for poly in dict.fromkeys(polys) for root in roots(poly, x, signs)),
                ZERO,
                ONE,
            ]
            ends += [single(y) for y in f.leaves if y is not x and y.kind != "statement"]
            # The mirror image of a point where the sides touch may be another.
            ends += [
                wall.scaled(2) - end
                for wall in self._walls(x)[:3]
                for end in dict.fromkeys(ends)
                if (wall.leaves or end.leaves) and len(end.terms) <= 1
            ]
            self._ends[x] = [end for end in dict.fromkeys(ends) if x not in end.atoms]
        return self._ends[x]

    def _slides(self, g: Poly, x: Atom, points: list[Point]) -> Iterator[tuple[float, Step]]:
        slope = derivative(g, x)
        seconds_left()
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
            if end is not None and -side not in sides and self.rest.signs(single(x) - end) & NONZERO == NONZERO:
                # That no point lies on the other side may be the very thing to prove.
                cost += 30 if touching else 8
            if not touching:
                at_end = ZERO if end is None else Rewriter(self.case.signs, {x: end}).poly(g)
                cost += (3 if x in slope.atoms else -2) + complexity(at_end, None)
            flat_at = None
            if self.case.stated(self.f) & NULL and (touching or NULL not in rising):
                flat_at = tuple(root for root in roots(slope, x, self.case.signs) if root != end)
            yield cost, ("slide", (g, Path(x, end, side, kept), flat_at))

    def _sides(
        self, x: Atom, end: Poly | None, points: list[Point], rising: list[int]
    ) -> dict[int, list[Point] | None]:
        """The points on each side of the end, or None if the slope has the wrong sign at one of them."""
        if end is None:
            wrong = {1: NEGATIVE, -1: POSITIVE}
            return {side: points for side in wrong if wrong[side] not in rising}
        sides: dict[int, list[Point] | None] = {}
        gap = single(x) - end
        for point, slope in zip(points, rising, strict=True):
            where = point.sign(gap)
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
        for point in _spread(points):
            here = point.coordinates[x]
            at_end = point.moved(x, constant(-side * _HUGE)) if end is None else point.at(x, end)
            there = at_end.coordinates[x]
            value = _at_end(g, point, x, end, side)
            if value is None or value < 0:
                return None
            touching = touching and not value > 0
            between = point.moved(x, here - (abs(here) + 1) * side if end is None else (here + there * 3) / 4)
            falls = between.sign(slope) == (NEGATIVE if side == 1 else POSITIVE)
            if (falls or not between.value(g).is_finite()) and abs(here) < 1000:
                return None
            at_ends.append(at_end)
        kept = []
        for fact in self.region:
            poly = -fact.poly if fact.mask & NEGATIVE else fact.poly
            if fact.mask != NULL and is_linear(poly, x) and all(at.sign(poly) != NEGATIVE for at in at_ends):
                kept.append(poly)
        return tuple(kept), touching


def _spread(points: list[Point]) -> list[Point]:
    return points[:: 1 + len(points) // 20]


def _at_end(g: Poly, point: Point, x: Atom, end: Poly | None, side: int) -> Ball | None:
    """The value of g at the end, or else its limit there if that seems to be finite."""
    if end is not None and (value := point.at(x, end).value(g)).is_finite():
        return value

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
