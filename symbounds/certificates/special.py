"""The special atoms, which are functions of one polynomial, with their ranges and signs.

Every other function of the table expands into these, exp, log and powers. `loggamma` is log Γ. Like a logarithm, it is
admissible only where its argument is positive.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import inf

from symbounds.certificates import intervals
from symbounds.certificates.formulas import ANY, NEGATIVE, POSITIVE, times
from symbounds.certificates.intervals import LINE, Interval, at
from symbounds.certificates.polynomials import Atom, Poly, atom, single
from symbounds.terms.functions import FUNCTIONS

PI = single(atom("pi"))
METHODS = {"sin": "sin", "cos": "cos", "atan": "atan", "erfc": "erfc", "loggamma": "lgamma"}
"""The name that Arb and `math` have for each kind."""

_HALF, _FAR = Fraction(1, 2), 40
_LEAST_LOGGAMMA = Fraction(-1215, 10000)


def wave_signs(factor: Atom, sign: Callable[[Poly], int], inner: Interval) -> int:
    """The signs of a sine or cosine whose argument lies in `inner`. Intervals alone cannot tell that sin π ≥ 0."""
    shift = _HALF if factor.kind == "cos" else 0
    angle, mask = factor.args[0] + PI.scaled(shift), ANY
    guess = math.floor((inner.low + inner.high) / (2 * intervals.PI.low) + shift) if inner.finite else 0
    for k in (guess, guess - 1):
        walls = sign(angle - PI.scaled(k)) | sign(PI.scaled(k + 1) - angle)
        if not walls & NEGATIVE:
            mask &= times(NEGATIVE if k % 2 else POSITIVE, POSITIVE | walls)
    return mask


@lru_cache(maxsize=2048)
def range_of(kind: str, inner: Interval) -> Interval:
    if not inner.signs or kind not in METHODS:
        return LINE
    if kind == "loggamma":
        return _loggamma(inner.meet(intervals.of_signs(POSITIVE)))
    if kind in ("sin", "cos"):
        return _wave(kind, inner)
    if kind == "atan":
        limit = intervals.PI.high / 2
        low = -limit if inner.low == -inf else at(kind, inner.low)[0]
        return inner._replace(low=low, high=limit if inner.high == inf else at(kind, inner.high)[1])
    low = 0 if inner.high > _FAR else at(kind, max(inner.high, -_FAR))[0]
    high = 2 if inner.low < -_FAR else at(kind, min(inner.low, _FAR))[1]
    return Interval(low, high, inner.high_open, inner.low_open).meet(Interval(0, 2, True, True))


def _wave(kind: str, inner: Interval) -> Interval:
    """The values at the ends, and ±1 where the interval may hold a crest or a trough."""
    whole = Interval(-1, 1)
    if not inner.finite or inner.high - inner.low > 7 or abs(inner.low) > 2**60:
        return whole
    shift = -_HALF if kind == "sin" else 0
    turns = inner.times(intervals.power(intervals.PI, -1)).plus(Interval(shift, shift))
    found = _hull_of_ends(kind, inner)
    for k in range(math.ceil(turns.low), math.floor(turns.high) + 1):
        if turns.meet(Interval(k, k)).signs:
            found = found.hull(Interval(-1, -1) if k % 2 else Interval(1, 1))
    return found.meet(whole)


def _loggamma(inner: Interval) -> Interval:
    """It is convex, and least in the gap between the spans where Γ falls and rises."""
    if not inner.signs:
        return LINE
    (falling,), (rising,) = FUNCTIONS["Gamma"].decreasing, FUNCTIONS["Gamma"].increasing
    found = _hull_of_ends("loggamma", inner)
    if inner.high < falling.high or inner.low >= rising.low:
        return found
    return found._replace(low=_LEAST_LOGGAMMA, low_open=True)


def _hull_of_ends(kind: str, inner: Interval) -> Interval:
    parts = []
    for end, is_open in ((inner.low, inner.low_open), (inner.high, inner.high_open)):
        low, high = (inf, inf) if kind == "loggamma" and end in (0, inf) else at(METHODS[kind], end)
        parts.append(Interval(low, high, is_open, is_open))
    return parts[0].hull(parts[1])
