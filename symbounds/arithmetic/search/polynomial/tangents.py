"""Bounds each radical by a fraction that touches it at the corners of a cone, and halves the cone until that serves.

For a guess g > 0 at a square root u, 2u²g/(u² + g²) ≤ u ≤ (u² + g²)/2g. This is the AM–GM inequality, and the
tangent-line method where g is a number.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from math import lcm
from typing import NamedTuple

from symbounds.arithmetic.search.forms import oriented
from symbounds.arithmetic.search.moves import EMPTY, apply, followed
from symbounds.arithmetic.search.polynomial.simplices import (
    Simplex,
    Values,
    degrees,
    grid,
    longest_edge,
    point_in,
    rough,
)
from symbounds.arithmetic.search.polynomial.squaring import by_radicals, count_radicals
from symbounds.arithmetic.search.polynomial.subdivision import Allowance, Halving, by_cones
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.certificates.applying import Rewriter, evident_sign, power
from symbounds.certificates.cases import claimed
from symbounds.certificates.checker import Certificate
from symbounds.certificates.formulas import Formula, every, relation
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, termwise
from symbounds.certificates.polynomials import ONE, Monomial, Poly, single, total
from symbounds.certificates.refusals import require
from symbounds.certificates.rules import Product, combination, expanded
from symbounds.limits import seconds_left

_COST_OF_A_LOOK, _COST_OF_A_TERM, _TERMS_FOR_A_BOUND = 3000, 60, 60_000
_MAX_DEGREE, _TIE = 6, 1e-9


class _Radical(NamedTuple):
    """A term weight·root. The weight has `sign`, and the root grows like a polynomial of degree `growth`."""

    root: Poly
    weight: Poly
    sign: int
    degree: int
    growth: int


class _Piece(NamedTuple):
    """A cone inside the linear relations. `scale` is positive on it, and `f` is the relation times `factor`."""

    scale: Poly
    factor: Poly
    f: Poly
    radicals: list[_Radical]


class Tangents:
    """For a case in variables that are not negative, with linear relations and one that has radicals."""

    def __init__(self, case: Region, target: Formula, allowance: Allowance, depth: int) -> None:
        self._case, self._allowance, self._depth = case, allowance, depth
        self._f = oriented(target)
        self._variables = self._f.leaves
        self._walls = [fact for fact in _linear(case) if fact.atoms <= {*self._variables}]
        require(count_radicals(target, frozenset()))
        require(all(a.kind == "base" or a in self._variables for a in self._f.atoms))
        require(all(not case.signs(single(x)) & NEGATIVE for x in self._variables))
        self._homogeneous = all(len(degrees(poly)) == 1 for poly in (self._f, *(wall.poly for wall in self._walls)))

    def prove(self) -> Certificate | None:
        positive = [x for x in self._variables if self._case.signs(single(x)) == POSITIVE]
        return self._within_walls(self._case, Simplex.orthant(self._variables, positive, self._homogeneous))

    def _within_walls(self, case: Region, simplex: Simplex) -> Certificate | None:
        """First cuts along the linear relations, so that each piece lies wholly inside or outside."""
        for wall in self._walls:
            heights = simplex.heights(-oriented(wall))
            low, high = min(heights), max(heights)
            if low < 0 < high:
                i, j = heights.index(high), heights.index(low)
                cut = (i, j, high, -low) if wall.mask & NULL else (j, i, -low, high)
                return self._halved(case, simplex, cut, self._within_walls)
            if low < 0 and (found := self._by_walls(case)):
                return found
        scale = total(simplex.coordinates)
        factor = self._normaliser(scale)
        piece = _Piece(scale, factor, self._f * factor, list(self._radicals(self._f * factor, scale)))
        return self._refined(piece, 0, case, simplex)

    def _by_walls(self, case: Region) -> Certificate | None:
        if case.empty or not case.clauses:
            return EMPTY if case.empty else by_cones(case, _linear(case), self._allowance)
        return followed(case, ("alternatives", (case.clauses[0],)), lambda _, child: self._by_walls(child))

    def _halved(
        self, case: Region, simplex: Simplex, cut: Halving, then: Callable[[Region, Simplex], Certificate | None]
    ) -> Certificate | None:
        i, j, p, q = cut
        halves = simplex.half(i, j, p, q, False), simplex.half(j, i, q, p, True)
        step = "split", (relation(halves[0].coordinates[i], NONNEGATIVE),)
        return followed(case, step, lambda position, child: then(child, halves[position]))

    def _normaliser(self, scale: Poly) -> Poly:
        """A positive factor after which the roots are few and low, and are likely to be rational at a tie."""
        signs = {key: self._case.signs(weight) & NONZERO for key, weight in by_radicals(self._f, frozenset()).items()}
        keys = [key for key in signs if key]
        lone = [key for key in keys if [*signs.values()].count(signs[key]) == 1]
        shared = tuple(power for power in keys[0] if all(power in key for key in keys))
        options = (Poly({key: 1}) for key in ((), shared, *lone))
        factors = [option**-1 for option in options if self._case.signs(option) == POSITIVE]
        factor = min(factors, key=lambda option: sum(map(_cost, by_radicals(self._f * option, frozenset()))))
        groups = by_radicals(self._f * factor, frozenset())
        if () in groups:
            return factor
        first = Poly({min(groups, key=_cost): 1})
        shift = power(scale, -max(degrees(first)) % 1) if self._homogeneous else ONE
        ones = Rewriter(evident_sign, dict.fromkeys(self._variables, ONE)).poly(first * shift)
        return factor * shift * (Poly({max(ones.terms): 1}) ** -1 if len(ones.terms) == 1 else ONE)

    def _radicals(self, f: Poly, scale: Poly) -> Iterator[_Radical]:
        sign_of = self._case.signs.factored
        for key, whole in by_radicals(f, frozenset()).items():
            root = Poly({key: 1})
            degree, growth = lcm(*(k.denominator for _, k in key)), 1 if scale.constant else round(max(degrees(root)))
            weights = (
                [Poly(dict([term])) for term in whole.ordered()] if sign_of(whole) & NONZERO == NONZERO else [whole]
            )
            for weight in weights if key else ():
                require(sign_of(weight) & NONZERO != NONZERO and degree <= _MAX_DEGREE)
                yield _Radical(root, weight, sign_of(weight), degree, growth)

    def _refined(self, piece: _Piece, depth: int, case: Region, simplex: Simplex) -> Certificate | None:
        seconds_left(20)
        if not self._allowance.spend(_COST_OF_A_LOOK) or depth > self._depth:
            return None
        section, weights = simplex.section(piece.scale), list[float]()
        for guess in (_guess, _level, _tangent) if depth == 0 else (_guess,):
            guesses = [guess(piece, simplex, radical) for radical in piece.radicals]
            margins = ((_margins(piece, guesses, point_in(section, w), w), w) for w in grid(len(section)))
            (bounded, exact), worst = min(margins)
            weights = worst if guess is _guess else weights
            if exact < -_TIE:
                return None
            if bounded > -_TIE and (found := self._by_bounds(piece, guesses, case, simplex)):
                return found
        i, j = longest_edge(section, weights)
        i, j = (j, i) if i in simplex.strict and j not in simplex.strict else (i, j)
        return self._halved(case, simplex, (i, j, 1, 1), partial(self._refined, piece, depth + 1))

    def _by_bounds(
        self, piece: _Piece, guesses: list[list[Fraction]], case: Region, simplex: Simplex
    ) -> Certificate | None:
        pairs = list(zip(simplex.coordinates, simplex.heights(piece.scale), strict=True))
        lines = [total(y.scaled(v * size) for (y, size), v in zip(pairs, guess, strict=True)) for guess in guesses]
        bounds = _Bounds(piece.scale, {self._f: self._case.stated(self._f), piece.factor: POSITIVE})
        slacks = map(bounds.slack, piece.radicals, lines)
        bounded = bounds.add(((1, ((self._f, 1), (piece.factor, 1))), *slacks))
        self._allowance.spend(_COST_OF_A_TERM * len(bounded.poly.terms))
        positive = (every(relation(line, POSITIVE) for line in (*lines, piece.scale)),)
        inside, outside = apply(case, "split", positive)
        with self._allowance.capped(_TERMS_FOR_A_BOUND):
            found = by_cones(inside, (*_linear(case), bounded), self._allowance)
        if found is None or (elsewhere := self._by_walls(outside)) is None:
            return None
        for step in reversed(bounds.steps):
            found = Certificate(*step, (found,))
        return Certificate("split", positive, (found, elsewhere))


class _Bounds:
    """The steps that add the bounds to the relation. `signs` are those of their factors."""

    def __init__(self, scale: Poly, signs: dict[Poly, int]) -> None:
        self._scale, self._signs = scale, {**signs, scale: POSITIVE}
        self.steps: list[Step] = []

    def add(self, parts: tuple[Product, ...]) -> Formula:
        signs = {p: self._signs[p] for _, factors in parts for p, _ in factors if p in self._signs}
        self.steps.append(("combine", (parts, tuple(signs.items()))))
        self._signs[expanded(parts)] = termwise(parts, claimed(tuple(signs.items())))
        return combination(parts, tuple(signs.items()))

    def _sum(self, v: Poly, g: Poly, terms: list[tuple[int, int, int]]) -> Poly:
        """Σ c·vⁱ·gʲ, with its sign put on record."""
        parts = tuple((c, tuple((p, k) for p, k in ((v, i), (g, j)) if k)) for c, i, j in terms)
        if expanded(parts).constant is None:
            self.add(parts)
        return expanded(parts)

    def _signed(self, poly: Poly, mask: int) -> Poly:
        self._signs[poly] = self._signs.get(poly, mask) & mask
        return poly

    def slack(self, radical: _Radical, line: Poly) -> Product:
        """weight·(bound − root), which is not positive. With v = root·scale^k and g = line·scale^m, the guess is g/v.

        It rests on v^q + (q − 1)·g^q − q·v·g^(q−1) = (v − g)²·Σ (q − 1 − i)·vⁱ·g^(q−2−i).
        """
        u, q, shift = self._signed(radical.root, NONNEGATIVE), radical.degree, radical.growth - 1
        self._signed(line, POSITIVE)
        v, g = (
            self._sum(u, self._scale, [(1, 1, max(0, -shift))]),
            self._sum(line, self._scale, [(1, 1, max(0, shift))]),
        )
        self._signed(g, POSITIVE)
        series = [(q - 1 - i, i, q - 2 - i) for i in range(q - 1)]
        if radical.sign & NEGATIVE:
            c, cofactor = Fraction(1, q), self._sum(v, g, series)
            rest = line ** (1 - q), self._scale ** (shift if shift < 0 else shift * (1 - q))
        else:
            c, cofactor = Fraction(-1), self._sum(g, v, series)
            rest = u, self._sum(v, g, [(q - 1, q, 0), (1, 0, q)]) ** -1
        factors = self._signed(radical.weight, radical.sign), *(self._signed(p, NONNEGATIVE) for p in (cofactor, *rest))
        return c, ((v - g, 2), *((factor, 1) for factor in factors))


def _cost(root: Monomial) -> int:
    """Roughly that of bounding a product of roots."""
    return lcm(*(k.denominator for a, k in root if not a.closed)) ** 2 if root else 0


def _guess(piece: _Piece, simplex: Simplex, radical: _Radical) -> list[Fraction]:
    """The values at the corners of root/scale^growth: exact where they seem rational, and never all zero."""
    size = len(simplex.coordinates)

    def at(corner: int, inward: float) -> float:
        return _height(piece, simplex, radical, [inward + (k == corner) for k in range(size)])

    values = []
    for corner in range(size):
        exact, near = at(corner, 1e-13), at(corner, 0.01)
        simple = Fraction(exact).limit_denominator(2000)
        if not near / 30 < exact < near * 30:
            simple = Fraction(0) if exact < near else Fraction(f"{near:.2g}")
        elif abs(simple - exact) > 1e-9 * exact:
            simple = Fraction(f"{exact:.3g}")
        values.append((simple, Fraction(f"{near:.2g}")))
    may_vanish = any(values[k][0] for k in simplex.strict)
    return [simple if may_vanish else simple or near for simple, near in values]


def _level(piece: _Piece, simplex: Simplex, radical: _Radical) -> list[Fraction]:
    """The value at the centre, for every corner: most sides touch there."""
    size = len(simplex.coordinates)
    return [Fraction(_height(piece, simplex, radical, [1 / size] * size)).limit_denominator(2000)] * size


def _tangent(piece: _Piece, simplex: Simplex, radical: _Radical) -> list[Fraction]:
    """The values at the corners of the tangent plane at the centre, if they are positive."""
    level, size = _level(piece, simplex, radical), len(simplex.coordinates)

    def towards(corner: int, step: float) -> float:
        return _height(piece, simplex, radical, [(1 - step) / size + step * (k == corner) for k in range(size)])

    slopes = (Fraction((towards(k, 1e-5) - towards(k, -1e-5)) / 2e-5).limit_denominator(2000) for k in range(size))
    values = [level[0] + slope for slope in slopes]
    return values if min(values) >= 0 else level


def _height(piece: _Piece, simplex: Simplex, radical: _Radical, weights: list[float]) -> float:
    """root/scale^growth, at a combination of the corners."""
    point = point_in(simplex.section(piece.scale), weights)
    return float(rough(radical.root, point)[0] / rough(piece.scale, point)[0] ** radical.growth)


def _margins(piece: _Piece, guesses: list[list[Fraction]], point: Values, weights: list[float]) -> tuple[float, float]:
    """The value of f at a point with the bounds for the radicals, and without, as shares of its size."""
    exact, size = rough(piece.f, point)
    bounded, scale = exact, rough(piece.scale, point)[0]
    for radical, guess in zip(piece.radicals, guesses, strict=True):
        u, q = rough(radical.root, point)[0], radical.degree
        g = sum(w * float(v) for w, v in zip(weights, guess, strict=True)) * scale**radical.growth
        above, below = (u**q / g ** (q - 1) + (q - 1) * g) / q, q * u**q * g / ((q - 1) * u**q + g**q)
        bounded += rough(radical.weight, point)[0] * ((above if radical.sign & NEGATIVE else below) - u)
    return bounded / size, exact / size


def _linear(case: Region) -> list[Formula]:
    return [fact for fact in case.relations if fact.poly.affine and len(fact.poly.terms) > 1 and fact.mask != NONZERO]
