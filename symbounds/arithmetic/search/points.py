"""Normal forms at one point, to many digits. Use inside `balls.precision(PRECISION)`."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import add

from symbounds.certificates import balls
from symbounds.certificates.balls import METHODS, Ball
from symbounds.certificates.formulas import Formula
from symbounds.certificates.masks import NEGATIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import Atom, Poly, Rational
from symbounds.limits import seconds_left

PRECISION, _MODERATE = 320, 1e20
Compiled = list[tuple[Ball, list[tuple[Atom, int, int]]]]


@lru_cache(maxsize=2048)
def _compiled(poly: Poly) -> Compiled:
    return [(constant(c), [(a, k.numerator, k.denominator) for a, k in monomial]) for monomial, c in poly.ordered()]


@lru_cache(maxsize=2048)
def constant(value: Rational) -> Ball:
    return balls.ball(value)


def sign_of_ball(value: Ball) -> int:
    """A ball around zero counts as zero if it is small. One that tells nothing has no sign."""
    zero = constant(0)
    return POSITIVE if value > zero else NEGATIVE if value < zero else NULL if float(value.rad()) < 1e-60 else 0


class Point:
    """`sources` has the expression of each coordinate that was put exactly on a root."""

    def __init__(self, coordinates: dict[Atom, Ball], sources: dict[Atom, Poly] | None = None) -> None:
        self.coordinates, self.sources = coordinates, sources or {}
        self._atoms = dict(coordinates)
        self._values: dict[Poly, Ball] = {}
        self._signs: dict[Poly, int] = {}
        self._projections: dict[tuple[Atom, Poly], Point] = {}

    def at(self, x: Atom, end: Poly) -> "Point":
        if (x, end) not in self._projections:
            self._projections[x, end] = self.moved(x, self.value(end))
        return self._projections[x, end]

    def moved(self, x: Atom, value: Ball, source: Poly | None = None) -> "Point":
        sources = {y: root for y, root in self.sources.items() if y is not x}
        return Point({**self.coordinates, x: value}, {**sources, x: source} if source else sources)

    def terms(self, poly: Poly) -> list[Ball]:
        atoms, found = self._atoms, []
        for part, powers in _compiled(poly):
            for factor, above, below in powers:
                value = atoms.get(factor)
                if value is None:
                    value = atoms[factor] = self._atom(factor)
                if below != 1:
                    value = _root(value, below)
                part = part * (value if above == 1 else value * value if above == 2 else value**above)
            found.append(part)
        return found

    def value(self, poly: Poly) -> Ball:
        found = self._values.get(poly)
        if found is None:
            found = self._values[poly] = reduce(add, self.terms(poly)) if poly.terms else constant(0)
        return found

    def sign(self, poly: Poly) -> int:
        found = self._signs.get(poly)
        if found is None:
            found = self._signs[poly] = sign_of_ball(self.value(poly))
        return found

    def margin(self, poly: Poly) -> float:
        """The value relative to the size of its terms: from −1 to 1, or NaN."""
        return float((self.value(poly) / sum(map(abs, self.terms(poly)), constant(0))).mid())

    def satisfies(self, formula: Formula) -> bool:
        if formula.op == "sign":
            return bool(self.sign(formula.poly) & formula.mask)
        seconds_left()
        return (all if formula.op == "and" else any)(map(self.satisfies, formula.parts))

    def confirms(self, formulas: Iterable[Formula]) -> bool:
        """Whether the formulas hold with no term so large or small that it could pass for a tie, or hide one."""
        if not all(map(self.satisfies, formulas)):
            return False
        sizes = [abs(part) for poly in list(self._values) for part in self.terms(poly)]
        return all(size.is_zero() or 1 / _MODERATE < size < _MODERATE or _is_noise(size) for size in sizes)

    def _atom(self, factor: Atom) -> Ball:
        if factor.kind == "pi":
            return balls.pi()
        if factor.kind == "ite":
            return self.value(factor.args[1 if self.satisfies(factor.args[0]) else 2])
        inner = self.value(factor.args[0])
        match factor.kind:
            case "abs":
                return abs(inner)
            case "floor":
                return (inner + inner.rad() * 2).mid().floor() if inner.is_finite() else inner
        return getattr(inner, METHODS[factor.kind])() if factor.kind in METHODS else inner


def _is_noise(size: Ball) -> bool:
    """A factor that is zero but for rounding, as the logarithm of a computed 1."""
    return not size > 0 and sign_of_ball(size) == NULL


def _root(value: Ball, degree: int) -> Ball:
    if sign_of_ball(value) == NULL:
        return constant(0)
    return value.sqrt() if degree == 2 else (value.log() / degree).exp()
