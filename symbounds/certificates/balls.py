"""The one door to Arb's ball arithmetic. A comparison of balls is true only if it holds for all their members."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from threading import RLock
from typing import Any

from symbounds.limits import seconds_left

Ball = Any
Series = Any
TERMS = 14
"""The length of a power series."""
METHODS = {kind: kind for kind in ("exp", "log", "sin", "cos", "atan", "erfc", "digamma")} | {"loggamma": "lgamma"}
"""The name that Arb has for each kind of analytic atom."""
_lock = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision belongs to the whole process, so it is set under a lock and put back."""
    import flint

    while not _lock.acquire(timeout=0.05):
        seconds_left(0)
    before = flint.ctx.prec, flint.ctx.cap
    try:
        flint.ctx.prec, flint.ctx.cap = bits, TERMS + 1
        yield
    finally:
        flint.ctx.prec, flint.ctx.cap = before
        _lock.release()


def ball(value: int | Fraction) -> Ball:
    import flint

    return flint.arb(flint.fmpq(value.numerator, value.denominator))


def series(*coefficients: Ball | int) -> Series:
    import flint

    return flint.arb_series(list(coefficients), prec=TERMS)


def applied(kind: str, inner: Series) -> Series:
    """Arb has no series for digamma, so that of log Γ is differentiated."""
    if kind != "digamma":
        return getattr(inner, METHODS[kind])()
    outer = type(inner)([inner[0], 1], prec=TERMS + 1).lgamma().derivative()
    step = series(0, *(inner[k] for k in range(1, TERMS)))
    return reduce(lambda total, k: total * step + outer[k], reversed(range(TERMS)), series())


def pi() -> Ball:
    import flint

    return flint.arb.pi()


def ends(enclosure: Ball) -> tuple[Fraction, Fraction]:
    """Exact bounds on a finite ball of moderate size."""
    middle, radius = _exact(enclosure.mid()), _exact(enclosure.rad())
    return middle - radius, middle + radius


def _exact(point: Ball) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)
