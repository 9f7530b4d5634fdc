"""How one value of a user's function stands to the true bound."""

import math
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import mpmath
import numpy as np

from symbounds.precise import ProvedBound
from symbounds.precise.arguments import exact
from symbounds.precise.enclosures import OutOfPrecision

_mp = mpmath.MPContext()  # our own, so that mpmath's global precision plays no part
_mp.prec = 5000
_DIGITS = (25, 1000)  # the second only for a value that the first cannot tell from the bound


class Severity(IntEnum):
    NONE = 0
    LOOSE = 1
    BROKEN = 2
    ROUNDING = 3
    UNSAFE = 4


class Judgement(NamedTuple):
    severity: Severity
    complaint: str = ""


@dataclass(frozen=True)
class Tolerance:
    """The relative errors allowed on the `unsafe` and on the `loose` side; `atol` goes with those that are not 0."""

    unsafe: float
    loose: float
    atol: float
    cap: float | None


def judge(bound: ProvedBound, arguments: Mapping[str, Any], result: Any, tolerance: Tolerance) -> Judgement:
    """`result` is what the function returned, or the exception that it raised."""
    low, high = _enclosure(bound, arguments, _DIGITS[0], tolerance.cap)
    value = _number(result)
    if _mp.isnan(high):
        no_claim = isinstance(result, ValueError | ArithmeticError) or type(result) is complex
        if no_claim or (value is not None and (_mp.isnan(value) or value == (_mp.inf if bound.upper else -_mp.inf))):
            return Judgement(Severity.NONE)
        if value is not None:
            return Judgement(Severity.UNSAFE, "a number, where the bound is undefined and nan is right")
    if isinstance(result, Exception):
        return Judgement(Severity.BROKEN, "an exception")
    if value is None or _mp.isnan(value):
        return Judgement(Severity.BROKEN, "not a number")
    if not tolerance.unsafe and low <= value <= high and low != high:
        with suppress(OutOfPrecision):
            low, high = _enclosure(bound, arguments, _DIGITS[1], tolerance.cap)
    if not bound.upper:
        value, low, high = -value, -high, -low
    limits = np.finfo(result.dtype if isinstance(result, np.floating) else np.float64)
    # Underflow and overflow are the number type's doing, and no fault of the code's.
    floor, ceiling = tolerance.atol + float(limits.smallest_normal), min(float(limits.max), sys.float_info.max)
    size = max(abs(low), abs(high))
    shortfall, excess = low - value, value - high
    if shortfall > (tolerance.unsafe * size + floor if tolerance.unsafe else tolerance.atol):
        slight = shortfall <= max(1000 * float(limits.eps) * size, float(limits.smallest_normal))
        severity = Severity.ROUNDING if slight else Severity.UNSAFE
        return Judgement(severity, f"{'below' if bound.upper else 'above'} the bound by {_by(shortfall, size)}")
    if tolerance.loose < math.inf and excess > tolerance.loose * size + floor and high * (1 + 1e-6) < ceiling:
        return Judgement(Severity.LOOSE, f"{'above' if bound.upper else 'below'} the bound by {_by(excess, size)}")
    return Judgement(Severity.NONE)


def _enclosure(bound: ProvedBound, arguments: Mapping[str, Any], digits: int, cap: float | None) -> tuple[Any, Any]:
    low, high = map(_mp.convert, bound.enclose(arguments, digits))
    if cap is None or _mp.isnan(high):
        return low, high
    nearer = min if bound.upper else max
    return nearer(low, _mp.convert(cap)), nearer(high, _mp.convert(cap))


def _number(result: Any) -> Any:
    if isinstance(result, float | np.floating) and not np.isfinite(result):
        return _mp.convert(float(result))
    if hasattr(result, "_mpf_"):
        return _mp.make_mpf(result._mpf_)
    try:
        fraction = None if isinstance(result, str) else exact("the result", result)
    except ValueError:
        return None
    return None if fraction is None else _mp.mpf(fraction.numerator) / fraction.denominator


def _by(error: Any, size: Any) -> str:
    relative = f" ({_mp.nstr(100 * error / size, 3)}%)" if size and _mp.isfinite(error) else ""
    return f"{_mp.nstr(error, 3)}{relative}"
