"""A function of one variable: where it touches zero, and where to cut its interval."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import inf

from symbounds.arithmetic.search.points import Point, constant
from symbounds.arithmetic.search.relevance import leaves
from symbounds.arithmetic.search.sliding import Plan, Slides
from symbounds.certificates.boxes import middle
from symbounds.certificates.calculus import derivative
from symbounds.certificates.cases import Case
from symbounds.certificates.formulas import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, relation
from symbounds.certificates.intervals import Interval
from symbounds.certificates.limits import Inapplicable
from symbounds.certificates.polynomials import Poly, Rational, number, single

_SHARES = sorted(
    {Fraction(k, 24) for k in range(1, 24)}
    | {s for k in (5, 6, 8, 11, 16, 24, 40) for s in (Fraction(1, 2**k), 1 - Fraction(1, 2**k))}
)


def _grid(span: Interval) -> list[Rational]:
    low, high = span[:2]
    if low == -inf:
        return (
            [-x for x in reversed(_grid(span.scaled(-1)))]
            if high != inf
            else _grid(span._replace(high=0)) + _grid(span._replace(low=0))
        )
    if high == inf:
        return [low + max(1, abs(low)) * 2 * share / (1 - share) for share in _SHARES]
    return [low + (high - low) * share for share in _SHARES]


class Line:
    """The case says that f is not positive. `touches` are the rational points inside where f has a double zero."""

    def __init__(self, case: Case, f: Poly) -> None:
        self.case, self.f = case, f
        (self.x,) = f.leaves
        self.span = case.signs.range_of_atom(self.x)
        self.touches = [number(value) for value in self._touches()]

    def _at(self, value: Rational) -> Point:
        return Point({self.x: constant(value)})

    def _touches(self) -> Iterator[Fraction]:
        try:
            slope = derivative(self.f, self.x)
        except Inapplicable:
            return
        signs = [(value, sign) for value in _grid(self.span) if (sign := self._at(value).sign(slope)) != NULL]
        for (low, before), (high, after) in pairwise(signs):
            if before == NEGATIVE and after == POSITIVE:
                for _ in range(24):
                    half = Fraction(low + high, 2)
                    low, high = (half, high) if self._at(half).sign(slope) == NEGATIVE else (low, half)
                guess = Fraction(high).limit_denominator(1000)
                if self._at(guess).sign(self.f) == NULL:
                    yield guess

    def _is_plain(self, end: Rational | float) -> bool:
        """Whether f is positive at an end, and not merely towards it."""
        return not isinstance(end, float) and self._at(end).sign(self.f) == POSITIVE and not self._nearly_zero(end)

    def _nearly_zero(self, end: Rational) -> bool:
        return end.denominator > 2**60 and self._at(end).margin(self.f) < 1e-20

    def narrowing(self, points: list[Point]) -> Plan | None:
        """Where x is tied to other variables: drops the ties if its range is enough, or else cuts the range."""
        ties = frozenset(fact for fact in self.case.facts if leaves(fact) != {self.x})
        if not ties:
            return None
        values = [value for point in points if abs(value := float(point.coordinates[self.x])) < 1e100]
        failing = [value for value in _grid(self.span) if self._at(value).sign(self.f) not in (POSITIVE, NULL)]
        if not failing:
            return Plan(0, (("forget", (ties,)),))
        for bad in (
            min((v for v in failing if v > max(values, default=inf)), default=None),
            max((v for v in failing if v < min(values, default=-inf)), default=None),
        ):
            if bad is not None:
                seen = good = Fraction(max(values) if bad > max(values) else min(values))
                for _ in range(40):
                    half = (good + bad) / 2
                    good, bad = (half, bad) if self._at(half).sign(self.f) in (POSITIVE, NULL) else (good, half)
                cuts = [
                    option.limit_denominator(most) for most in (1, 2, 12, 1000) for option in (good, (good + seen) / 2)
                ]
                for cut in cuts:
                    if (
                        min(seen, good) - 1e-9 <= cut <= max(seen, good) + 1e-9
                        and self._at(cut).sign(self.f) != NEGATIVE
                    ):
                        side = NONPOSITIVE if bad > good else NONNEGATIVE
                        return Plan(0, (("split", (relation(single(self.x) - number(cut), side),)),))
        return None

    def is_clear(self) -> bool:
        return not self.touches and all(map(self._is_plain, self.span[:2]))

    def plans(self, patient: bool) -> Iterator[Plan]:
        if self.touches:
            yield self._cut(self.touches[0])
        elif self.is_clear():
            yield Plan(0, (("boxes", (self.f, 1500 if patient else 400)),))
        elif self.span.low < self.span.high:
            if all(isinstance(end, float) or self._at(end).sign(self.f) != NULL for end in self.span[:2]):
                yield Plan(0, (("boxes", (self.f, 80)),))
            at_low = not self._is_plain(self.span.low)
            piece = self.span
            for _ in range(9):
                cut = middle(piece)
                piece = piece._replace(high=cut) if at_low else piece._replace(low=cut)
                if self._slides_on(piece):
                    yield self._cut(number(cut))
                    return

    def _slides_on(self, piece: Interval) -> bool:
        x = single(self.x)
        ends = [
            (x - number(end), mask)
            for end, mask in ((piece.low, POSITIVE), (piece.high, NEGATIVE))
            if type(end) is not float
        ]
        case = Case((*(relation(*end) for end in ends), relation(self.f, self.case.stated(self.f))))
        if case.empty:
            return True
        plans = Slides(case, self.f, [self._at(value) for value in _grid(piece)], []).plans([])
        return next(plans, None) is not None

    def _cut(self, at: Poly) -> Plan:
        return Plan(0, (("split", (relation(single(self.x) - at, NONPOSITIVE),)),))
