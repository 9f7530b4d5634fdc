"""A function of one variable: where it touches zero, and where to cut its interval."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, pairwise
from math import inf, pi

from symbounds.arithmetic.search.covers import middle
from symbounds.arithmetic.search.points import Point, constant
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.search.relevance import leaves
from symbounds.arithmetic.search.sliding import Slides, Steps
from symbounds.arithmetic.search.solving import roots
from symbounds.certificates.derivatives import derivative
from symbounds.certificates.formulas import relation
from symbounds.certificates.intervals import Interval
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import ONE, PI, ZERO, Poly, Rational, number, single
from symbounds.certificates.refusals import Inapplicable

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
    """The case says that f is not positive. `touches` are the simple points inside where f has a double zero."""

    def __init__(self, case: Region, f: Poly) -> None:
        self.case, self.f = case, f
        (self.x,) = f.leaves
        self.span = case.signs.ranges.of_atom(self.x)
        self.touches = list(self._touches())

    def _at(self, value: Rational) -> Point:
        return Point({self.x: constant(value)})

    def _touches(self) -> Iterator[Poly]:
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
                turns = Fraction(high / Fraction(pi)).limit_denominator(60)
                guesses = number(Fraction(high).limit_denominator(1000)), PI.scaled(turns)
                yield from islice(filter(self._vanishes_at, guesses), 1)

    def _vanishes_at(self, place: Poly) -> bool:
        return Point({self.x: Point({}).value(place)}).sign(self.f) == NULL

    def cover(self, most: int) -> Steps:
        """Boxes over the whole range, but for the points where f is zero."""
        bounds = [fact.poly for fact in self.case.relations if fact.poly.leaves == [self.x]]
        places = [root for poly in bounds if len(poly.terms) <= 4 for root in roots(poly, self.x, self.case.signs)]
        low, high = (end if type(end) is float else float(constant(end)) for end in self.span[:2])
        zeros: dict[float, Poly] = {}
        for place in filter(self._vanishes_at, (ZERO, ONE, *self.touches, *places)):
            if low - 1e-9 <= (value := round(float(Point({}).value(place)), 12)) <= high + 1e-9:
                zeros.setdefault(value, place)
        return (("boxes", (self.f, most, tuple(zeros.values()))),)

    def _is_plain(self, end: Rational | float) -> bool:
        """Whether f is positive at an end, and not merely towards it."""
        return not isinstance(end, float) and self._at(end).sign(self.f) == POSITIVE and not self._nearly_zero(end)

    def _nearly_zero(self, end: Rational) -> bool:
        return end.denominator > 2**60 and self._at(end).margin(self.f) < 1e-20

    def narrowing(self, points: list[Point]) -> Steps | None:
        """Where x is tied to other variables: drops the ties if its range is enough, or else cuts the range."""
        ties = frozenset(fact for fact in self.case.facts if leaves(fact) != {self.x})
        if not ties:
            return None
        values = [value for point in points if abs(value := float(point.coordinates[self.x])) < 1e100]
        failing = [value for value in _grid(self.span) if self._at(value).sign(self.f) not in (POSITIVE, NULL)]
        if not failing:
            return (("forget", (ties,)),)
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
                        return (("split", (relation(single(self.x) - number(cut), side),)),)
        return None

    def grid(self) -> list[Point]:
        values = _grid(self.span)
        if self.x.integer:
            values = [*sorted({-(-value // 1) for value in values if value + 1 <= self.span.high})]
        return [self._at(value) for value in values]

    def has_values_at_ends(self) -> bool:
        return all(type(end) is float or self._at(end).value(self.f).is_finite() for end in self.span[:2])

    def is_clear(self) -> bool:
        return not self.touches and all(map(self._is_plain, self.span[:2]))

    def plans(self, patient: bool, may_cut: bool) -> Iterator[Steps]:
        if self.touches:
            yield self._cut(self.touches[0])
        elif self.is_clear():
            yield (("boxes", (self.f, 1500 if patient else 400)),)
        elif self.span.low < self.span.high:
            if all(isinstance(end, float) or self._at(end).sign(self.f) != NULL for end in self.span[:2]):
                yield (("boxes", (self.f, 80)),)
            at_low = not self._is_plain(self.span.low)
            piece = self.span
            for _ in range(9 if may_cut else 0):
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
        case = Region((*(relation(*end) for end in ends), relation(self.f, self.case.stated(self.f))))
        if case.empty:
            return True
        plans = Slides(case, self.f, [self._at(value) for value in _grid(piece)], []).plans([])
        return next(plans, None) is not None

    def _cut(self, at: Poly) -> Steps:
        return (("split", (relation(single(self.x) - at, NONPOSITIVE),)),)
