"""Looks for points of a case, and turns them into simple exact ones."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import isnan

from symbounds.arithmetic.search.points import Point, constant
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.search.relevance import leaves
from symbounds.arithmetic.search.sampling import Sampler
from symbounds.certificates import balls
from symbounds.certificates.derivatives import derivative
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NONZERO, NULL, POSITIVE
from symbounds.certificates.polynomials import ONE, Atom, Poly, bits, number
from symbounds.certificates.refusals import Inapplicable, TooLarge
from symbounds.limits import seconds_left

_SIMPLEST = tuple(
    map(Fraction, ("0", "1", "2", "1/2", "-1", "3", "1/4", "3/4", "-2", "4", "1/3", "-1/2", "10", "1/10"))
)


def landmarks(poly: Poly) -> list[Poly]:
    """Polynomials that vanish where this one does, turns or changes its form."""
    found = [poly]
    for factor in sorted(poly.atoms):
        if factor.kind == "ite":
            found += [fact.poly for fact in factor.args[0].relations()]
        elif factor.kind in ("log", "abs") and not factor.closed:
            found.append(factor.args[0] - ONE if factor.kind == "log" else factor.args[0])
    for x in poly.leaves if len(poly.terms) <= 30 else ():
        try:
            found.append(derivative(poly, x))
        except (Inapplicable, TooLarge):
            continue
    return found


class Hunt:
    """Samples the facts other than `target`, then walks downhill from the points that came closest to it."""

    def __init__(self, case: Region, target: Formula | None) -> None:
        self.facts = case.facts
        self._poly = None
        region, marks = list(case.facts), []
        if target is not None and target.op == "sign" and target.mask not in (NULL, NONZERO):
            self._poly = -target.poly if target.mask & POSITIVE else target.poly
            region, marks = [fact for fact in case.facts if fact != target], landmarks(target.poly)
        self._sampler = Sampler(region, (x for fact in case.facts for x in leaves(fact)), case.signs, marks)
        self._probes = 0
        self._beside: list[Point] = []
        self._near: list[tuple[float, int, Point]] = []

    def inside(self, point: Point) -> bool:
        return all(map(point.satisfies, reversed(self.facts)))

    def sampled(self, count: int) -> Iterator[Point]:
        for _ in range(count):
            point = self._sampler.draw()
            if point and self.inside(point):
                yield point
            elif point and self._poly and point.sign(self._poly) == POSITIVE:
                self._near.append((point.margin(self._poly), len(self._near), point))
            elif point and self._poly and self._probes < count // 5:
                self._probes += 1
                beside = list(self._neighbours(point))
                self._beside += beside[self._probes % 4 :: 4]
                yield from islice(filter(self.inside, beside), 1)

    def completed(self, known: dict[Atom, balls.Ball]) -> Iterator[Point]:
        """A point inside that has these coordinates, if one is soon found."""
        known = {x: value for x, value in known.items() if x in self._sampler.variables}
        for _ in range(1 if len(known) == len(self._sampler.variables) else 6):
            point = self._sampler.draw(known)
            if point and self.inside(point):
                yield point
                return

    def descended(self, starts: int) -> Iterator[Point]:
        """The least margins are at points where the sides touch, so the starts are spread over the ranking."""
        ranked = [point for margin, _, point in sorted(item for item in self._near if not isnan(item[0]))]
        beside = [point for point in self._beside if self._poly and point.sign(self._poly) == POSITIVE]
        for start in range(starts):
            for options, relative in ((ranked, start % 2 == 0), (beside, False)):
                if options:
                    point = self._descend(options[int(len(options) * (start * 0.618 % 1) ** 1.5)], relative)
                    if self.inside(point):
                        yield point

    def _neighbours(self, point: Point) -> Iterator[Point]:
        """Where the two sides touch, a wrong constant shows only very close by."""
        for x, value in point.coordinates.items():
            if not x.integer and x.kind != "statement" and abs(value) < 10**6:
                centre = point.sources.get(x) or number(_exactly(value))
                for step in (Fraction(1, 10**4), Fraction(-1, 10**4), Fraction(1, 10**12), Fraction(-1, 10**12)):
                    moved = _followed(point.moved(x, value + constant(step), centre + number(step)))
                    if all(map(moved.satisfies, self._sampler.facts)):
                        yield moved

    def _descend(self, point: Point, relative: bool) -> Point:
        poly = self._poly or ONE

        def height(at: Point) -> balls.Ball:
            return at.value(poly) / sum(map(abs, at.terms(poly))) if relative else at.value(poly)

        best = height(point)
        steps = {x: 0.25 for x in self._sampler.variables if x.kind != "statement"}
        if not relative:
            steps = {x: step for x, step in steps.items() if x not in point.sources}
        for _ in range(70):
            seconds_left()
            for x, step in steps.items():
                steps[x] = step / 4
                for signed in (step, -step):
                    moved = self._stepped(point, x, signed)
                    if moved and height(moved) < best:
                        point, best, steps[x] = moved, height(moved), max(-8, min(8, 2 * signed))
                        break
            if best < 0 or max(map(abs, steps.values()), default=0) < 1e-16:
                break
        return point

    def _stepped(self, point: Point, x: Atom, step: float) -> Point | None:
        """Moves one coordinate. Those that lie on a boundary follow it."""
        old = point.coordinates[x]
        value = (old * constant(Fraction(step)).exp() if not old.is_zero() else old + step).mid()
        if x.integer:
            value = value.ceil() if value > old else value.floor()
        moved = _followed(point.moved(x, value))
        return moved if all(map(moved.satisfies, self._sampler.facts)) else None

    def simplified(self, point: Point) -> dict[Atom, Fraction | Poly]:
        """Each coordinate as the simplest rational that keeps the point inside, or else as a root."""
        exact: dict[Atom, Fraction | Poly] = {}
        for x in [*point.coordinates] * 2:
            for value in _approximations(point.coordinates[x]):
                if value == exact.get(x):
                    break
                if x.integer and value.denominator != 1:
                    continue
                plain = point.moved(x, constant(value))
                kept = next((option for option in (plain, _followed(plain)) if self.inside(option)), None)
                if kept:
                    point, exact[x] = kept, value
                    break
        return {x: point.sources.get(x) or exact.get(x) or _exactly(value) for x, value in point.coordinates.items()}


def _exactly(value: balls.Ball) -> Fraction:
    moderate = constant(Fraction(1, 2**3000)) < abs(value) < 2**3000
    return balls.ends(value.mid())[0] if moderate else Fraction(0)


def _followed(point: Point) -> Point:
    """The point with each coordinate that lay on a root put back on it."""
    for x in point.coordinates:
        if x in point.sources:
            point = point.moved(x, point.value(point.sources[x]), point.sources[x])
    return point


def _approximations(value: balls.Ball) -> Iterator[Fraction]:
    yield from _SIMPLEST
    target = _exactly(value)
    magnitude = round((abs(target).numerator.bit_length() - target.denominator.bit_length()) * 0.30103)
    options = []
    for digits in (*range(-1, 14), 16, 20, 28):
        unit = Fraction(10) ** (magnitude - digits)
        options += [target // unit * unit, (target // unit + 1) * unit]
        if 0 < digits < 14:
            options.append(target.limit_denominator(10 ** (digits - min(0, magnitude))))
    yield from sorted(dict.fromkeys(options), key=_length)


def _length(value: Fraction) -> tuple[int, int]:
    """Round decimals read as short as small fractions."""
    return len(str(value.numerator).rstrip("0")) + len(str(value.denominator).rstrip("0")), bits(value)
