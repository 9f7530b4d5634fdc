"""Points of a region, drawn towards its boundaries, its diagonals and tiny and huge scales."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from random import Random

from symbounds.arithmetic.search.points import Point, constant
from symbounds.arithmetic.search.relevance import leaves
from symbounds.arithmetic.search.solving import roots
from symbounds.certificates.balls import Ball
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NONZERO, NULL
from symbounds.certificates.polynomials import PI, Atom, Poly, number, single
from symbounds.certificates.signs import Signs
from symbounds.limits import seconds_left

_SIMPLE = (1, 0, Fraction(1, 2), 2, -1, Fraction(1, 4), 3, Fraction(3, 4), -2, Fraction(-1, 2), 10, Fraction(1, 10))
_QUARTER_TURNS = (0, 1, -1, 2, -2, 3, Fraction(1, 3), Fraction(1, 2), Fraction(2, 3))
_TRIES = 12
Stage = tuple[Atom, list[Formula], list[Poly], list[Poly]]


class Sampler:
    """Fixes one variable after another, each among the roots of the facts that it completes.

    `landmarks` are polynomials whose roots deserve attention too.
    """

    def __init__(
        self, facts: Sequence[Formula], variables: Iterable[Atom], signs: Signs, landmarks: Sequence[Poly] = ()
    ) -> None:
        self.facts, self._signs, self._landmarks = facts, signs, landmarks
        self.variables = sorted(frozenset(variables).union(*map(leaves, facts)))
        self._random = Random(1)
        self._roots: dict[tuple[Poly, Atom], list[Poly]] = {}
        self._plans: dict[tuple[Atom, ...], list[Stage]] = {}
        self._lucky: list[tuple[Atom, ...]] = []

    def draw(self, known: dict[Atom, Ball] | None = None) -> Point | None:
        seconds_left()
        random = self._random
        if self._lucky and (random.random() < 0.5 or len(self._plans) > 40):
            order = random.choice(self._lucky)
        else:
            order = tuple(random.sample(self.variables, len(self.variables)))
        known = known or {}
        order = (*known, *(x for x in order if x not in known))
        wildness = random.choice((0, 1, 1, 2, 3))
        point = Point(known)
        for x, checks, edges, marks in self.plan(order)[len(known) :]:
            values = [(value, root) for root in edges if (value := point.value(root)).is_finite()]
            if marks and random.random() < 0.3:
                values += [(value, root) for root in marks if (value := point.value(root)).is_finite()]
            exact = any(fact.mask == NULL for fact in checks)
            for _ in range(_TRIES):
                value, root = random.choice(values) if exact and values else self._propose(x, point, values, wildness)
                if x.integer:
                    value, root = (value + constant(Fraction(random.choice((1, 99)), 100))).mid().floor(), None
                moved = point.moved(x, value, root)
                if all(map(moved.satisfies, checks)):
                    point = moved
                    break
            else:
                return None
        self._lucky.append(order)
        return point

    def plan(self, order: tuple[Atom, ...]) -> list[Stage]:
        """For each variable: the facts that it completes, their roots, and the roots of the landmarks."""
        if order not in self._plans:
            stages, fixed = [], set()
            for x in order:
                fixed.add(x)
                checks = [fact for fact in self.facts if x in fact.atoms and leaves(fact) <= fixed]
                deciding = [fact for fact in checks if fact.mask == NULL] or checks
                parts = [part.poly for fact in deciding if fact.mask != NONZERO for part in fact.relations()]
                marks = [poly for poly in self._landmarks if x in poly.atoms and fixed.issuperset(poly.leaves)]
                edges = self._solved(parts, x)
                if deciding is checks:
                    edges += [number(end) for end in self._signs.ranges.of_atom(x)[:2] if type(end) is not float]
                stages.append((x, checks, list(dict.fromkeys(edges)), self._solved(marks, x)))
            self._plans[order] = stages
        return self._plans[order]

    def _solved(self, polys: list[Poly], x: Atom) -> list[Poly]:
        for poly in polys:
            if (poly, x) not in self._roots:
                self._roots[poly, x] = [r for each in (poly, *_nodes(poly)) for r in roots(each, x, self._signs)]
        return [root for poly in polys for root in self._roots[poly, x]]

    def _propose(
        self, x: Atom, point: Point, edges: list[tuple[Ball, Poly]], wildness: int
    ) -> tuple[Ball, Poly | None]:
        random = self._random
        kind = random.random()
        if x.kind == "statement":
            return constant(random.choice((1, -1))), None
        if edges and kind < 0.15:
            return random.choice(edges)
        if kind < (0.6, 0.2, 0.2, 0.25)[wildness]:
            return constant(random.choice(_SIMPLE)), None
        others = [y for y in point.coordinates if y.kind != "statement"]
        if others and kind > 0.85:
            offset = Fraction(random.choice((0, 1, -1)), 10 ** random.choice((1, 2, 4, 7, 12)))
            beside = single(random.choice(others)) + number(offset)
            return point.value(beside), beside
        centres = [value for value, _ in edges] or [constant(0)]
        if random.random() < 0.25:
            centres = [constant(0), constant(1), constant(Fraction(1, 2)), *point.coordinates.values()]
        centre = random.choice(centres)
        other = random.choice([value for value, _ in edges] or centres)
        if len(edges) > 1 and random.random() < 0.7:
            other = random.choice([value for value, _ in edges if value is not centre] or centres)
        spread = (0.7, 1.3, 4, 16)[wildness]
        if other > centre or other < centre:
            share = random.random() if random.random() < 0.6 else 10 ** -random.uniform(0, spread)
            if random.random() < 0.8:
                return (centre + (other - centre) * share).mid(), None
        step = 10 ** random.uniform(-spread, spread) * random.choice((1, -1))
        return (centre + (centre * step if random.random() < 0.3 and not centre.is_zero() else step)).mid(), None


def _nodes(poly: Poly) -> list[Poly]:
    """Polynomials that vanish where a sine or a cosine in this one has a well-known value."""
    angles = [factor.args[0] for factor in sorted(poly.atoms) if factor.kind in ("sin", "cos") and not factor.closed]
    return [angle - PI.scaled(Fraction(k, 2)) for angle in angles[:3] for k in _QUARTER_TURNS]
