"""Rules out an interval of one variable by Taylor's theorem, with Arb's power series.

Near a zero t of order m, a function has the sign of (x − t)^m times the rest of its series.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from symbounds.certificates import balls
from symbounds.certificates.applying import Rewriter, evident_sign
from symbounds.certificates.balls import METHODS, TERMS, Ball, Series
from symbounds.certificates.derivatives import derivative
from symbounds.certificates.factoring import common_factors
from symbounds.certificates.formulas import Formula
from symbounds.certificates.intervals import Interval
from symbounds.certificates.masks import ANY, NEGATIVE, POSITIVE, raised, times
from symbounds.certificates.polynomials import OF_POSITIVES, Atom, Poly, Rational, bits
from symbounds.certificates.refusals import Inapplicable, TooLarge, require
from symbounds.limits import seconds_left

_PRECISION = 192


class TaylorSeries:
    """Series about every point of a ball at once. Raises `Inapplicable` unless the function is analytic there."""

    def __init__(self, around: dict[Atom, Ball]) -> None:
        self._atoms = {x: balls.series(ball, 1) for x, ball in around.items()}

    def coefficients(self, poly: Poly) -> list[Ball]:
        series = self._poly(poly)
        return [series[k] for k in range(TERMS)]

    def _poly(self, poly: Poly) -> Series:
        seconds_left(1 + len(poly.terms) // 4)
        result = balls.series()
        for monomial, c in poly.terms.items():
            part = balls.series(balls.ball(c))
            for factor, k in monomial:
                part *= self._power(factor, k)
            result += part
        require(result.prec >= TERMS)
        return result

    def _power(self, factor: Atom, k: Rational) -> Series:
        if factor.kind == "exp":
            return (self._poly(factor.args[0]) * balls.ball(k)).exp()
        if factor not in self._atoms:
            self._atoms[factor] = self._atom(factor)
        base = self._atoms[factor]
        if k.denominator != 1 or bits(k) > 30:
            return (_positive(base).log() * balls.ball(k)).exp()
        require(k > 0 or base[0] > 0 or base[0] < 0)
        return base if k == 1 else (base if k > 0 else base.inv()) ** abs(int(k))

    def _atom(self, factor: Atom) -> Series:
        if factor.kind == "pi":
            return balls.series(balls.pi())
        require(factor.kind in ("base", *METHODS) or (factor.kind == "floor" and factor.closed))
        inner = self._poly(factor.args[0])
        if factor.kind in OF_POSITIVES:
            _positive(inner)
        if factor.kind == "floor":
            return balls.series(inner[0].floor())
        return inner if factor.kind == "base" else balls.applied(factor.kind, inner)


def _positive(series: Series) -> Series:
    require(series[0] > 0)
    return series


def rules_out(facts: Sequence[Formula], x: Atom, piece: Interval, touches: Sequence[Poly]) -> bool:
    """Whether one of these relations in x alone is false at each point of the piece, other than the `touches`."""
    if not piece.finite:
        return False
    with balls.precision(_PRECISION):
        span = balls.ball(piece.low).union(balls.ball(piece.high))
        centres = [(touch, TaylorSeries({}).coefficients(touch)[0]) for touch in touches]
        touch, centre = next(((t, ball) for t, ball in centres if ball.overlaps(span)), (None, span.mid()))
        at_centre, throughout = TaylorSeries({x: centre}), TaylorSeries({x: span.union(centre)})
        sides = {NEGATIVE, POSITIVE}
        for fact in facts:
            try:
                remainders = throughout.coefficients(fact.poly)
                order = 0 if touch is None else _order(fact.poly, x, touch)
                rest = _sign(at_centre.coefficients(fact.poly)[order:], remainders[order:], span - centre)
            except Inapplicable:
                continue
            sides = {side for side in sides if times(raised(side, order), rest) & fact.mask}
            if not sides:
                return True
    return False


def _sign(coefficients: list[Ball], remainders: list[Ball], step: Ball) -> int:
    """The sign of a series, cut off at any length with Lagrange's remainder."""
    powers = list(accumulate([step] * (len(coefficients) - 1), lambda power, _: power * step, initial=balls.ball(1)))
    so_far = balls.ball(0)
    for coefficient, remainder, power in zip(coefficients, remainders, powers, strict=True):
        value = so_far + remainder * power
        if value > 0 or value < 0:
            return POSITIVE if value > 0 else NEGATIVE
        so_far += coefficient * power
    return ANY


@lru_cache(maxsize=1024)
def _order(poly: Poly, x: Atom, touch: Poly) -> int:
    """How many of an analytic function's derivatives, from the zeroth, the normal form shows to vanish at a point."""
    order, there = 0, Rewriter(evident_sign, {x: touch})
    try:
        while order < TERMS - 1 and common_factors(there.poly(poly))[0] == 0:
            order += 1
            poly = derivative(poly, x)
    except (Inapplicable, TooLarge):
        pass
    return order
