"""Arrays of float intervals, rounded outward, with an exponent of their own so that e^(−50000) does not underflow.

They rest on +, ×, ÷ and √ being correctly rounded, and on Arb.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, fmpq

from symbounds.models.arrays import elementary
from symbounds.models.arrays.layout import Array, Numbers, Unsupported, rearranged
from symbounds.models.reals import RealBall, ball
from symbounds.models.values import timed
from symbounds.terms.functions import FUNCTIONS, Function

_ROUNDING = 2.0**-51
_MOST_BALLS = 200_000
_SMALL, _LARGE, _FARTHEST_SHIFT = 2.0**-400, 2.0**400, -500
_NO_SCALE, _NOWHERE, _ZERO_SCALE = np.zeros(1, int), np.zeros(1, bool), -(2**50)


@dataclass(frozen=True)
class Interval:
    """[low, high] × 2^scale. An end is 0 or within 2^±400. NaN ends say nothing; `void` says certainly undefined."""

    low: Array
    high: Array
    scale: Array
    void: Array

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.low.shape)

    @property
    def size(self) -> int:
        return int(self.low.size)

    def rearranged(self, move: Callable[..., Array], *others: Interval) -> Interval:
        def moved(name: str, blank: Array = None) -> Array:
            fields = [(getattr(one, name), one.shape) for one in (self, *others)]
            if all(field is blank for field, _ in fields):
                return blank
            return move(*(np.broadcast_to(field, shape) for field, shape in fields))

        return Interval(moved("low"), moved("high"), moved("scale", _NO_SCALE), moved("void", _NOWHERE))

    def at_scale(self, scale: Array) -> tuple[Array, Array]:
        """The ends, against an exponent that is not below this one's."""
        if self.scale is scale:
            return self.low, self.high
        shift = np.minimum(self.scale - scale, 0)
        near, factor = shift >= _FARTHEST_SHIFT, np.ldexp(1.0, np.maximum(shift, _FARTHEST_SHIFT).astype(np.int32))
        low, high = (
            np.where(near, self.low, np.minimum(self.low, 0)),
            np.where(near, self.high, np.maximum(self.high, 0)),
        )
        return low * factor, high * factor

    @property
    def exponent(self) -> Array:
        """The scale, made very low at a zero so that it never sets the scale of a sum."""
        return np.where((self.low == 0) & (self.high == 0), _ZERO_SCALE, self.scale)

    def __neg__(self) -> Interval:
        return replace(self, low=-self.high, high=-self.low)

    def __add__(self, other: Interval) -> Interval:
        (a, b), (c, d), scale = _aligned(self, other)
        return _made(a + c, b + d, scale, _either(self.void, other.void))

    def __mul__(self, other: Interval) -> Interval:
        mine, others = self.low.min() >= 0, other.low.min() >= 0
        if others and not mine:
            return other * self
        low, high = self.low * other.low, self.high * other.high
        if not others:
            across, back = self.high * other.low, self.low * other.high
            if not mine:
                across, back = np.minimum(np.minimum(across, back), high), np.maximum(np.maximum(across, back), low)
            np.minimum(low, across, out=low)
            np.maximum(high, back, out=high)
        scale = _NO_SCALE if self.scale is other.scale is _NO_SCALE else self.scale + other.scale
        return _made(low, high, scale, _either(self.void, other.void))

    def ball(self) -> arb:
        """The only element."""
        found = arb(self.low.item()).union(arb(self.high.item())) * arb(2) ** int(self.scale.flat[0])
        return found.nonnegative_part() if self.low.item() >= 0 else found

    def floats(self) -> tuple[Array, Array]:
        """The ends as plain floats, which may be infinite."""
        if self.scale is _NO_SCALE:
            return self.low, self.high
        low, high = self.at_scale(np.maximum(self.scale, 0))
        factor, huge = np.ldexp(1.0, np.clip(self.scale, 0, 500).astype(np.int32)), self.scale > 500
        return np.where(huge & (low < 0), -np.inf, low * factor), np.where(huge & (high > 0), np.inf, high * factor)


def _either(first: Array, second: Array) -> Array:
    return second if first is _NOWHERE else first if second is _NOWHERE else first | second


def _aligned(first: Interval, second: Interval) -> tuple[tuple[Array, Array], tuple[Array, Array], Array]:
    scale = _NO_SCALE if first.scale is second.scale is _NO_SCALE else np.maximum(first.exponent, second.exponent)
    return first.at_scale(scale), second.at_scale(scale), scale


def _in_range(sizes: Array) -> bool:
    if np.fmax.reduce(sizes, None) > _LARGE:
        return False
    return bool(sizes.min() >= _SMALL or np.count_nonzero(sizes < _SMALL) == np.count_nonzero(sizes == 0))


def _made(low: Array, high: Array, scale: Array, void: Array, error: Array = _ROUNDING) -> Interval:
    """Widen by a relative error, and bring the ends back into range."""
    below, above = np.abs(low), np.abs(high)
    if scale is _NO_SCALE and _in_range(below) and _in_range(above):
        # In place: on a million cells, a new array costs more than the arithmetic.
        np.subtract(low, np.multiply(below, error, out=below), out=below)
        np.add(high, np.multiply(above, error, out=above), out=above)
        return Interval(below, above, scale, void)
    low, high = low - below * error, high + above * error
    size = np.maximum(below, above)
    shift = np.frexp(size)[1]
    low, high = (np.where(np.isfinite(size), np.ldexp(end, -shift), np.nan) for end in (low, high))
    # An end that is tiny beside the other may have underflowed here.
    low = np.where((np.abs(low) < _SMALL) & (below > 0), np.where(low > 0, 0, -_SMALL), low)
    high = np.where((np.abs(high) < _SMALL) & (above > 0), np.where(high < 0, 0, _SMALL), high)
    scale = np.where(size > 0, scale + shift, 0)
    if (np.abs(scale) > 2**48).any():
        raise Unsupported
    if (np.abs(scale) < 100).all() and not any(((np.abs(end) < 2.0**-300) & (end != 0)).any() for end in (low, high)):
        return Interval(np.ldexp(low, scale), np.ldexp(high, scale), _NO_SCALE, void)
    return Interval(low, high, scale, void)


def _restricted(x: Interval, inside: Array, outside: Array) -> Interval:
    """Say nothing unless `inside`, and undefined where `outside`."""
    if inside.all():
        return x
    return Interval(np.where(inside, x.low, np.nan), np.where(inside, x.high, np.nan), x.scale, x.void | outside)


def exactly(floats: Array) -> Interval:
    return _made(floats, floats, _NO_SCALE, _NOWHERE, 0.0)


_LOG_2 = _made(np.full(1, elementary.LOG_2), np.full(1, elementary.LOG_2), _NO_SCALE, _NOWHERE)


def _inverse(x: Interval) -> Interval:
    x = _restricted(x, (x.low > 0) | (x.high < 0), (x.low == 0) & (x.high == 0))
    return _made(1 / x.high, 1 / x.low, x.scale if x.scale is _NO_SCALE else -x.scale, x.void)


def _log(x: Interval) -> Interval:
    x = _restricted(x, x.low > 0, x.high <= 0)
    result = _made(elementary.log(x.low), elementary.log(x.high), _NO_SCALE, x.void, elementary.ERROR)
    return result if x.scale is _NO_SCALE else result + exactly(x.scale.astype(float)) * _LOG_2


def _exp(x: Interval) -> Interval:
    low, high = x.floats()
    if not (np.maximum(-low, high) > 250).any():
        return _made(elementary.exp(low), elementary.exp(high), _NO_SCALE, x.void, elementary.ERROR)
    scale = np.rint(np.where(np.abs(high) < 1e12, high, 0) / elementary.LOG_2)
    low, high = (x + exactly(-scale) * _LOG_2).floats()
    low, high = np.where(low < -250, 0, elementary.exp(low)), elementary.exp(np.maximum(high, -250))
    return _made(low, high, scale.astype(int), x.void, elementary.ERROR)


def _sqrt(x: Interval) -> Interval:
    x = _restricted(x, x.low >= 0, x.high < 0)
    odd, scale = (1, x.scale) if x.scale is _NO_SCALE else (1 + x.scale % 2, x.scale // 2)
    return _made(np.sqrt(x.low * odd), np.sqrt(x.high * odd), scale, x.void)


def _pow(base: Interval, exponent: Interval) -> Interval:
    # Where the base may be zero, the power lies between zero and that of the upper end.
    touches = (base.low == 0) & (exponent.low > 0)
    zero = touches & (base.high == 0)
    stand_in = np.where(zero, 1.0, base.high)
    base = Interval(np.where(touches, stand_in, base.low), stand_in, base.scale, base.void)
    power = _exp(exponent * replace(_log(base), void=base.void | (base.high < 0)))
    return replace(
        power, low=np.where(touches, 0 * power.low, power.low), high=np.where(zero, 0 * power.high, power.high)
    )


def _greater(first: Interval, second: Interval) -> Interval:
    (a, b), (c, d), scale = _aligned(first, second)
    return _made(np.maximum(a, c), np.maximum(b, d), scale, _either(first.void, second.void), 0.0)


_OPERATIONS: dict[str, Callable[..., Interval]] = {
    "pi": lambda: _made(np.full(1, math.pi), np.full(1, math.pi), _NO_SCALE, _NOWHERE),
    "div": lambda a, b: a * _inverse(b),
    "abs": lambda x: replace(x, low=np.maximum(np.maximum(x.low, -x.high), 0), high=np.maximum(-x.low, x.high)),
    "max": _greater,
    "floor": lambda x: _made(*(np.floor(end) for end in x.floats()), _NO_SCALE, x.void, 0.0),  # type: ignore[call-arg]
    "exp": _exp,
    "log": _log,
    "sqrt": _sqrt,
    "pow": _pow,
}


def _scaled(number: Any) -> tuple[float, float, int]:
    ends = [end.man_exp() for end in (ball(number).lower(), ball(number).upper())]
    scale = max([int(exponent) + mantissa.bit_length() for mantissa, exponent in ends if mantissa], default=0)
    low, high = (float(arb(mantissa) * arb(2) ** (int(exponent) - scale)) for mantissa, exponent in ends)
    slack = _SMALL if low != high else 0.0
    return low - slack, high + slack, scale


def _by_balls(row: Function, *arguments: Interval) -> Interval:
    """Arb encloses each distinct cell. Its ball is finite only inside the domain, and any other cell says nothing."""
    ends = np.stack(np.broadcast_arrays(*(end for x in arguments for end in x.floats())), axis=-1)
    known = np.isfinite(ends).all(-1)
    distinct, places = np.unique(
        np.where(known[..., None], ends, 1.0).reshape(known.size, -1), axis=0, return_inverse=True
    )
    if len(distinct) > _MOST_BALLS:
        raise Unsupported

    def enclosed(cell: list[float]) -> tuple[float, float, int]:
        found = row.enclosure(*(arb(low).union(arb(high)) for low, high in zip(cell[::2], cell[1::2], strict=True)))
        scaled = _scaled(RealBall(found)) if found.is_finite() else None
        return scaled if scaled and abs(scaled[2]) < 2**40 else (math.nan, math.nan, 0)

    columns = zip(*map(enclosed, timed(distinct.tolist())), strict=True)
    low, high, scale = (np.array(column)[places].reshape(known.shape) for column in columns)
    void = reduce(_either, [x.void for x in arguments])
    return _restricted(_made(low, high, scale, void, 2 * _ROUNDING), known, _NOWHERE)


class Intervals(Numbers):
    def of(self, rationals: Sequence[Any]) -> Interval:
        if set(map(type, rationals)) == {fmpq}:
            bits = np.fromiter(map(fmpq.height_bits, rationals), int, len(rationals))
            if bits.max() < 390:
                near = np.fromiter(map(float, rationals), float, len(rationals))
                # Two different fractions of under 20 bits cannot round to one float.
                exact = (bits < 20) & (near * 1024 == np.rint(near * 1024))
                return _made(near, near, _NO_SCALE, _NOWHERE, np.where(exact, 0.0, 2 * _ROUNDING))
        if any(isinstance(number, RealBall) and not number.ball.is_finite() for number in rationals):
            raise Unsupported
        low, high, scale = map(np.array, zip(*map(_scaled, rationals), strict=True))
        return _made(low, high, scale, _NOWHERE, 2 * _ROUNDING)

    def of_integers(self, integers: Array) -> Interval:
        return exactly(integers.astype(float))

    def integers(self, numbers: Interval) -> Array:
        low, high = numbers.floats()
        if not ((np.ceil(low) == np.floor(high)) & (np.abs(low) < 1e15)).all():
            raise Unsupported
        return np.ceil(low).astype(int)

    def below(self, left: Interval, right: Interval, strict: bool) -> Array:
        (a, b), (c, d), _ = _aligned(left, right)
        true, false = (b < c, a >= d) if strict else (b <= c, a > d)
        return true.astype(float) - (false | left.void | right.void)

    def apply(self, op: str, *arguments: Interval) -> Interval:
        return _OPERATIONS[op](*arguments) if op in _OPERATIONS else _by_balls(FUNCTIONS[op], *arguments)

    def prefers_expansion(self, function: str) -> bool:
        return function in FUNCTIONS and FUNCTIONS[function].expansion is not None

    def defined(self, numbers: Interval) -> Array:
        return (numbers.low <= numbers.high).astype(float) - numbers.void

    def only_where(self, truth: Array, numbers: Interval) -> Interval:
        return _restricted(numbers, truth > 0, truth < 0)

    def choose(self, truth: Array, first: Array, second: Array) -> Array:
        if not isinstance(first, Interval):
            return super().choose(truth, first, second)
        chosen = rearranged(lambda a, b: np.where(truth > 0, a, b), first, second)
        if truth.all():
            return chosen
        unsure = _restricted(chosen, truth != 0, _NOWHERE)
        return replace(unsure, void=unsure.void & (truth != 0))

    def total(self, numbers: Interval, position: int) -> Interval:
        shape, scale, void = numbers.shape, numbers.scale, numbers.void
        if scale is not _NO_SCALE:
            scale = numbers.exponent.max(position, keepdims=True)
        low, high = numbers.at_scale(scale)
        # The classical bound for a sum of m floats, in any order.
        error = (shape[position] + 1) * 2.0**-52
        low, high = (
            low.sum(position) - error * np.abs(low).sum(position),
            high.sum(position) + error * np.abs(high).sum(position),
        )
        void = void if void is _NOWHERE else np.broadcast_to(void, shape).any(position)
        return _made(low, high, scale if scale is _NO_SCALE else scale.squeeze(position), void)

    def log_factorials(self, top: int) -> Interval:
        near = np.array([float(arb(count + 1).lgamma()) if count > 1 else 0.0 for count in range(top + 1)])
        return _made(near, near, _NO_SCALE, _NOWHERE, 2 * _ROUNDING)
