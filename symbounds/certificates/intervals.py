"""Intervals with rational or infinite ends, each open or closed. Arb rounds the irrational ends outward."""

from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from symbounds.certificates import balls
from symbounds.certificates.masks import NEGATIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import Rational, bits, magnitude

End = Any  # A rational, or a float that is infinite.
_PRECISION, _MAX_BITS = 96, 3000


class Interval(NamedTuple):
    low: End
    high: End
    low_open: bool = False
    high_open: bool = False

    @property
    def signs(self) -> int:
        if self.low > self.high or (self.low == self.high and (self.low_open or self.high_open)):
            return 0
        above = self.low > 0 or (self.low == 0 and self.low_open)
        below = self.high < 0 or (self.high == 0 and self.high_open)
        return (NEGATIVE if self.low < 0 else 0) | (POSITIVE if self.high > 0 else 0) | (0 if above or below else NULL)

    @property
    def finite(self) -> bool:
        return type(self.low) is not float and type(self.high) is not float

    def plus(self, other: "Interval") -> "Interval":
        return Interval(
            -inf if type(self.low) is float or type(other.low) is float else self.low + other.low,
            inf if type(self.high) is float or type(other.high) is float else self.high + other.high,
            self.low_open or other.low_open,
            self.high_open or other.high_open,
        )

    def scaled(self, c: Rational) -> "Interval":
        """The multiple by a number that is not zero."""
        if c == 1:
            return self
        low, high = _product(self.low, c), _product(self.high, c)
        if c > 0:
            return Interval(low, high, self.low_open, self.high_open)
        return Interval(high, low, self.high_open, self.low_open)

    def times(self, other: "Interval") -> "Interval":
        corners = [
            (_product(a, b), (a_open or b_open) and not ((a == 0 and not a_open) or (b == 0 and not b_open)))
            for a, a_open in ((self.low, self.low_open), (self.high, self.high_open))
            for b, b_open in ((other.low, other.low_open), (other.high, other.high_open))
        ]
        low, low_open = min(corners)
        high, high_closed = max((value, not is_open) for value, is_open in corners)
        return Interval(low, high, low_open, not high_closed)

    def meet(self, other: "Interval") -> "Interval":
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not high_closed)

    def hull(self, other: "Interval") -> "Interval":
        low, low_open = min((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = max((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not high_closed)

    def magnitude(self) -> "Interval":
        if self.low >= 0 or self.high <= 0:
            return self if self.low >= 0 else self.scaled(-1)
        return self.hull(self.scaled(-1)).meet(of_signs(NULL | POSITIVE))


LINE = Interval(-inf, inf, True, True)
PI = Interval(Fraction(3141592653589793238462643383, 10**27), Fraction(3141592653589793238462643384, 10**27))
_MONOTONE: dict[str, tuple[Interval, Interval, End]] = {
    "exp": (LINE, LINE._replace(low=0), 2000),
    "log": (LINE._replace(low=0), LINE, inf),
    "digamma": (LINE._replace(low=0), LINE, inf),
    "atan": (LINE, LINE._replace(low=-PI.high / 2, high=PI.high / 2), inf),
    "erfc": (LINE, LINE._replace(low=0, high=2), 40),
}
"""The domain, the values, and the size of argument past which Arb is not asked."""


def of_signs(mask: int) -> Interval:
    return Interval(
        -inf if mask & NEGATIVE else 0,
        inf if mask & POSITIVE else 0,
        bool(mask & NEGATIVE or not mask & NULL),
        bool(mask & POSITIVE or not mask & NULL),
    )


def _product(a: End, b: End) -> End:
    if type(a) is float or type(b) is float:
        return 0 if a == 0 or b == 0 else inf if (a > 0) == (b > 0) else -inf
    return a * b


@lru_cache(maxsize=2048)
def power(base: Interval, exponent: Rational) -> Interval:
    """The powers of those members that have one."""
    if exponent == 1:
        return base
    if exponent.denominator == 1 and exponent % 2 == 0:
        base = base.magnitude()
    elif exponent.denominator == 1 and base.low < 0:
        left = power(base.scaled(-1).meet(of_signs(NULL | POSITIVE)), exponent).scaled(-1)
        if base.high <= 0:
            return left
        return left.hull(power(base.meet(of_signs(NULL | POSITIVE)), exponent))
    base = base.meet(of_signs(NULL | POSITIVE if exponent > 0 else POSITIVE))
    if not base.signs:
        return LINE
    at_low, at_high = _power_at(base.low, exponent), _power_at(base.high, exponent)
    if exponent > 0:
        return Interval(at_low[0], at_high[1], base.low_open, base.high_open)
    return Interval(at_high[0], at_low[1], base.high_open, base.low_open)


def _power_at(value: End, exponent: Rational) -> tuple[End, End]:
    if value in (0, inf):
        end = 0 if (value == 0) == (exponent > 0) else inf
        return end, end
    if value == 1:
        return 1, 1
    if exponent.denominator == 1 and bits(value) * magnitude(exponent) <= _MAX_BITS:
        exact = Fraction(value) ** int(exponent)
        return exact, exact
    return monotone("exp", monotone("log", Interval(value, value)).scaled(exponent))[:2]


@lru_cache(maxsize=2048)
def monotone(kind: str, inner: Interval) -> Interval:
    """The values of a monotone function at those members that have one."""
    domain, values, reach = _MONOTONE[kind]
    low, high, low_open, high_open = inner = inner.meet(domain)
    if not inner.signs:
        return LINE
    first = None if low == domain.low or low < -reach else at(kind, min(low, reach))
    last = None if high == domain.high or high > reach else at(kind, max(high, -reach))
    if kind == "erfc":
        first, last, low_open, high_open = last, first, high_open, low_open
    return Interval(first[0] if first else -inf, last[1] if last else inf, low_open, high_open).meet(values)


def at(kind: str, value: Rational) -> tuple[Rational, Rational]:
    """Bounds on one of Arb's functions at a point. They are equal at exp 0, log 1, sin 0 and the like."""
    with balls.precision(_PRECISION):
        low, high = balls.ends(getattr(balls.ball(value), balls.METHODS[kind])())
    return (int(low), int(low)) if low == high == int(low) else (low, high)
