"""Numbers as sums of two floats, which carry about 104 bits on any machine (Dekker). Sizes stay within 1e±250."""

from __future__ import annotations

import numpy as np

from symbounds.numeric.arguments import Floats
from symbounds.numeric.rounding import split, where


class Doubled:
    """high + low, where low is at most a unit in the last place of high. A plain float may be the other operand.

    Each operation errs by under 2^-100 of its result, or for a sum of its larger term.
    """

    __slots__ = ("high", "low")
    __array_ufunc__ = None  # So that array * Doubled comes here.

    def __init__(self, high: Floats, low: Floats = 0.0) -> None:
        self.high, self.low = high, low

    def __add__(self, other: Doubled | Floats) -> Doubled:
        other = _doubled(other)
        high, rest = _exact_sum(self.high, other.high)
        return Doubled(*_exact_sum(high, rest + (self.low + other.low)))

    def __neg__(self) -> Doubled:
        return Doubled(-self.high, -self.low)

    def __sub__(self, other: Doubled | Floats) -> Doubled:
        return self + -other

    def __mul__(self, other: Doubled | Floats) -> Doubled:
        other = _doubled(other)
        high, rest = _exact_product(self.high, other.high)
        return _normalised(high, rest + (self.high * other.low + self.low * other.high))

    def __truediv__(self, other: Doubled | Floats) -> Doubled:
        other = _doubled(other)
        ratio = self.high / other.high
        high, rest = _exact_product(ratio, other.high)
        return _normalised(ratio, ((self.high - high) - rest + (self.low - ratio * other.low)) / other.high)

    __radd__, __rmul__ = __add__, __mul__


_LOG_TWO = Doubled(0.6931471805599453, 2.3190468138462996e-17)
_THIRD = Doubled(1 / 3, 2.0**-54 / 3)


def _doubled(value: Doubled | Floats) -> Doubled:
    return value if type(value) is Doubled else Doubled(value)


def _normalised(large: Floats, small: Floats) -> Doubled:
    high = large + small
    return Doubled(high, small - (high - large))


def _exact_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    high = a + b
    part = high - a
    return high, (a - (high - part)) + (b - part)


def _exact_product(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    (a_high, a_low), (b_high, b_low), high = split(a), split(b), a * b
    return high, ((a_high * b_high - high) + a_high * b_low + a_low * b_high) + a_low * b_low


def chosen(condition: Floats, yes: Doubled, no: Doubled) -> Doubled:
    return Doubled(where(condition, yes.high, no.high), where(condition, yes.low, no.low))


def atanh_excess(s: Doubled) -> Doubled:
    """atanh(s) - s, for |s| <= 0.18, to 2^-56 of itself."""
    square, rest = s * s, 0.0
    for odd in range(27, 3, -2):
        rest = (rest + 1 / odd) * square.high
    return square * s * (_THIRD + rest)


def log(x: Doubled) -> Doubled:
    """To 2^-61 of itself."""
    _, power = np.frexp(x.high * 0.7071)
    near_one = Doubled(np.ldexp(x.high, -power), np.ldexp(x.low, -power))
    s = (near_one - 1.0) / (near_one + 1.0)
    half = s + atanh_excess(s)
    return _LOG_TWO * Doubled(power * 1.0) + Doubled(2 * half.high, 2 * half.low)
