"""Values in ball arithmetic, with the precision raised until they are known well enough."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
from mpmath.libmp import from_man_exp

from symbounds.arithmetic import Effort, Evaluator, Undecided, Undefined, as_ball, balls, entails, truth
from symbounds.errors import SymboundsError
from symbounds.terms import Term, eq, num, substitute

Point = Mapping[Term, Fraction | Term]
_SPARE_BITS = 40_000  # past those asked for: enough for cancellation across the range of floats many times over
_TIE_BITS = 1024  # only sides that agree this far are worth an attempt to prove them equal


class OutOfPrecision(SymboundsError):
    """No working precision settles the value. It may be a tower of exponentials, or an exact tie in disguise."""


@lru_cache(maxsize=1024)
def _is_equal(equation: Term) -> bool:
    return not equation.free and entails((), equation, Effort.FULL, timeout=5).proved


def holds(statement: Term, point: Point) -> bool | None:
    """Whether a statement of plain arithmetic is true at a point, if that can be told."""
    return truth(statement, point, _is_equal)


def enclosure(formula: Term, kl_from: Term | None, point: Point, bits: int) -> tuple[Any, Any]:
    """Two mpmath numbers round the value, that agree to `bits` bits. Both are nan where the formula is undefined."""
    working = (bits + 32) * (1 if kl_from is None else 3)
    limit = 4 * working + _SPARE_BITS
    while working < limit:
        with balls.precision(working):
            evaluator = Evaluator(point, _is_equal if working > _TIE_BITS else None)
            try:
                value = _value(evaluator, formula, kl_from, working)
            except Undefined:
                return mpmath.nan, mpmath.nan
            except Undecided:
                value = None
            if value is not None and value.is_finite() and value.rel_accuracy_bits() > bits:
                return _exactly(value.lower()), _exactly(value.upper())
        if working > _TIE_BITS and value is not None and value.is_finite() and value.contains(0):
            numbers = {x: num(v) if isinstance(v, Fraction) else v for x, v in point.items()}
            if _is_equal(substitute(eq(formula, 0), numbers)):
                return mpmath.mpf(0), mpmath.mpf(0)
        working *= 3
    raise OutOfPrecision(f"the bound is not settled at these arguments by {working // 3:,} bits of working precision")


def _value(evaluator: Evaluator, formula: Term, kl_from: Term | None, working: int) -> balls.Ball:
    value = as_ball(evaluator.value(formula))
    if kl_from is None:
        return value
    if not evaluator.holds(formula >= 0):
        raise Undefined(formula)
    q = as_ball(evaluator.value(kl_from))
    if value == 0 or q == 1:
        return q
    return -(-value).expm1() if q == 0 else _kl_inverse(q, value, balls.ball(Fraction(1, 1 << working // 3)))


def _kl_inverse(q: balls.Ball, c: balls.Ball, step: balls.Ball) -> balls.Ball:
    """The largest p with kl(q‖p) ≤ c, to within `step` of its size. Newton's method proposes, and two signs decide."""
    if not (0 < q < 1 and c > 0):
        raise Undecided("q or c is too near its end")

    def excess(p: balls.Ball) -> balls.Ball:
        return q * (q / p).log() + (1 - q) * ((p - q) / (1 - p)).log1p() - c

    # Both starts are above the root, from where Newton's method descends, as kl is convex.
    p = (q + (2 * q * c).sqrt() + 2 * c).min(q - (1 - q) * ((q * q.log() - c) / (1 - q)).expm1()).mid()
    for _ in range(2000):
        if not (p - q > step * p and 1 - p > step / 8):
            break
        change = excess(p) * p * (1 - p) / (p - q)
        p = (p - change).mid()
        if not abs(change) > step * p / 8:
            break
    low, high = (p * (1 - 2 * step)).mid(), (p * (1 + 2 * step)).mid()
    if not ((low <= q or excess(low) < 0) and (high >= 1 or (high > q and excess(high) > 0))):
        raise Undecided("the root of kl is not enclosed")
    return low.union(high)


def _exactly(end: balls.Ball) -> Any:
    """Built from its bits, because `mpf` would round to mpmath's global precision."""
    return mpmath.mp.make_mpf(from_man_exp(*map(int, end.man_exp())))


def rounded(value: Any, bits: int, upward: bool) -> Any:
    return mpmath.fadd(value, 0, prec=bits, rounding="c" if upward else "f")
