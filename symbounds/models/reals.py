"""Real numbers: a rational where the value is known to be one, and otherwise an Arb ball."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from flint import arb, fmpq

from symbounds.models import forms
from symbounds.models.forms import Form
from symbounds.terms.functions import Function

Number: TypeAlias = "fmpq | RealBall"
ZERO, ONE = fmpq(0), fmpq(1)
MOST_BITS, MOST_EXPONENT_BITS = 1_000_000, 4096


class Undefined(Exception):
    """The term certainly has no value."""


class OutOfReach(Exception):
    """The value is out of reach. The message says why."""


class Imprecise(OutOfReach):
    """More precision, or normal forms, might settle it."""


class RealBall:
    """A ball that holds the number, and its normal form if that is being kept."""

    __slots__ = ("ball", "form")

    def __init__(self, ball: arb, form: Form | None = None) -> None:
        self.ball, self.form = ball, form

    def __add__(self, other: Number) -> Number:
        return _made(self.ball + ball(other), lambda *parts: forms.add(parts), self, other)

    def __mul__(self, other: Number) -> Number:
        return _made(self.ball * ball(other), forms.multiply, self, other) if other else ZERO

    def __neg__(self) -> Number:
        return self * -ONE

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


class Ray(RealBall):
    """Any one number from `end` on, upward or downward as `way` is 1 or −1. What holds of it holds of them all."""

    __slots__ = ("end", "way")

    def __init__(self, end: fmpq, way: int) -> None:
        super().__init__(arb(0, "inf"))
        self.end, self.way = end, way

    def __add__(self, other: Number) -> Number:
        if isinstance(other, Ray) and other.way == self.way:
            return Ray(self.end + other.end, self.way)
        return RealBall(self.ball) if isinstance(other, RealBall) else Ray(self.end + other, self.way)

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, RealBall):
            return RealBall(self.ball)
        return Ray(self.end * other, self.way * sign(other)) if other else ZERO

    __radd__, __rmul__ = __add__, __mul__

    def is_past(self, low: int, high: int) -> bool:
        return bool(self.end >= high if self.way > 0 else self.end <= low)


def _made(enclosure: arb, operation: Callable[..., Form], *operands: Number) -> Number:
    parts = []
    for operand in operands:
        form = operand.form if isinstance(operand, RealBall) else forms.constant(operand)
        if form is None:
            return RealBall(enclosure)
        parts.append(form)
    try:
        result = operation(*parts)
    except forms.TooManyTerms:
        return RealBall(enclosure)
    value = forms.rational(result)
    return RealBall(enclosure, result) if value is None else value


def ball(value: Number) -> arb:
    return value.ball if isinstance(value, RealBall) else arb(value)


def from_fraction(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def total(values: Iterable[Number]) -> Number:
    """A sum taken in pairs, which keeps the denominators of a long one small for most of the way."""
    parts = list(values)
    while len(parts) > 8:
        parts = [sum(parts[start + 1 : start + 8], parts[start]) for start in range(0, len(parts), 8)]
    return sum(parts[1:], parts[0]) if parts else ZERO


def sign(value: Number) -> int:
    if not isinstance(value, RealBall):
        return (1 if value.p > 0 else -1) if value else 0
    if isinstance(value, Ray):
        if value.end * value.way > 0:
            return value.way
        raise OutOfReach("no case that was tried fails, but there are infinitely many")
    if value.ball > 0:
        return 1
    if value.ball < 0:
        return -1
    try:
        if value.ball.is_zero() or (value.form is not None and forms.is_zero(value.form)):
            return 0
    except forms.TooManyTerms:
        pass
    raise Imprecise("two numbers are too close to tell apart")


def inverse(value: Number) -> Number:
    direction = sign(value)
    if direction == 0:
        raise Undefined
    if not isinstance(value, RealBall):
        return 1 / value
    if isinstance(value, Ray):
        return RealBall(arb(0).union(arb(1 / value.end)))

    def inverted(form: Form) -> Form:
        return forms.scale(forms.exp(forms.scale(forms.log(forms.scale(form, unit)), -ONE)), unit)

    unit = fmpq(direction)
    return _made(1 / value.ball, inverted, value)


def absolute(value: Number) -> Number:
    try:
        return value * fmpq(sign(value))
    except OutOfReach:
        return RealBall(abs(ball(value)).nonnegative_part())


def greater(first: Number, second: Number) -> Number:
    try:
        return first if sign(first - second) > 0 else second
    except OutOfReach:
        return RealBall(ball(first).max(ball(second)))


def floor(value: Number) -> fmpq:
    if not isinstance(value, RealBall):
        return fmpq(value.floor())
    whole = value.ball.floor().unique_fmpz() if abs(value.ball) < 2**4096 else None
    if whole is None:
        raise Imprecise("a number is too close to an integer to round")
    return fmpq(whole)


def integer_power(base: Number, exponent: int) -> Number:
    if exponent < 0:
        base, exponent = inverse(base), -exponent
    if exponent.bit_length() > MOST_EXPONENT_BITS:
        raise OutOfReach("an exponent is too large")
    if not isinstance(base, RealBall) and base.height_bits() * exponent <= MOST_BITS:
        return base**exponent
    factor, result = base if isinstance(base, RealBall) else RealBall(ball(base)), ONE
    while exponent:
        if exponent & 1:
            result = result * factor
        exponent >>= 1
        if exponent:
            large = not isinstance(factor, RealBall) and factor.height_bits() > MOST_BITS
            factor = factor * (RealBall(ball(factor)) if large else factor)
    return result


class Transcendentals:
    """The functions that leave the rationals. With `symbolic` they keep normal forms, which is slower.

    `basic` holds those whose laws the normal forms know.
    """

    def __init__(self, symbolic: bool) -> None:
        self.symbolic = symbolic
        self.basic: dict[str, Callable[..., Number]] = {
            function.__name__: function for function in (self.pi, self.exp, self.log, self.pow, self.sqrt)
        }

    def _apply(self, enclosure: arb, operation: Callable[..., Form], *values: Number) -> Number:
        return _made(enclosure, operation, *values) if self.symbolic else RealBall(enclosure)

    def pi(self) -> Number:
        return RealBall(arb.pi(), forms.atom("pi") if self.symbolic else None)

    def exp(self, value: Number) -> Number:
        return self._apply(ball(value).exp(), forms.exp, value) if value else ONE

    def log(self, value: Number) -> Number:
        if sign(value) <= 0:
            raise Undefined
        if not isinstance(value, RealBall) and value == 1:
            return ZERO
        return self._apply(ball(value).log(), forms.log, value)

    def pow(self, base: Number, exponent: Number) -> Number:
        if isinstance(base, RealBall) and not self.symbolic and base.ball >= 0 and sign(exponent) > 0:
            ends = [(end.log() * ball(exponent)).exp() if end > 0 else end for end in _ends(base.ball)]
            return RealBall(ends[0].union(ends[1]))
        if sign(base) == 0 and sign(exponent) > 0:
            return ZERO
        if sign(base) > 0 and not isinstance(exponent, RealBall) and exponent.height_bits() <= MOST_EXPONENT_BITS:
            if exponent.q == 1:
                return integer_power(base, int(exponent.p))
            if not isinstance(base, RealBall) and exponent.q <= 64:
                root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
                if root ** int(exponent.q) == base:
                    return integer_power(root, int(exponent.p))
        return self.exp(exponent * self.log(base))

    def sqrt(self, value: Number) -> Number:
        return self.pow(value, fmpq(1, 2))

    def tabled(self, row: Function, arguments: Sequence[Number]) -> Number:
        """A function of the table, at arguments in its domain."""
        rationals = [to_fraction(value) for value in arguments if not isinstance(value, RealBall)]
        if len(rationals) == len(arguments) and (value := row.exact(*rationals)) is not None:
            return from_fraction(value)
        return self._apply(row.enclosure(*map(ball, arguments)), partial(forms.applied, row.name), *arguments)


def _ends(enclosure: arb) -> tuple[arb, arb]:
    return enclosure.lower().max(arb(0)), enclosure.upper()
