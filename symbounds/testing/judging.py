"""How one value of a user's function stands to the true bound."""

import math
import sys
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import mpmath
import numpy as np

from symbounds.precise.arguments import exact
from symbounds.precise.enclosures import OutOfPrecision
from symbounds.testing.references import Reference
from symbounds.testing.strategies import Arguments

_mp = mpmath.MPContext()  # our own, so that mpmath's global precision plays no part
_mp.prec = 5000
_DIGITS = (25, 1000)  # the second only for a value that the first cannot tell from the bound


class Severity(IntEnum):
    NONE = 0
    LOOSE = 1
    BROKEN = 2
    ROUNDING = 3
    UNSAFE = 4


class Comparison(NamedTuple):
    """`gap` is the error relative to the true value."""

    severity: Severity
    gap: Any = 0
    complaint: str = ""


@dataclass(frozen=True)
class Tolerance:
    """The relative errors allowed on the `unsafe` and on the `loose` side; `atol` goes with those that are not 0."""

    unsafe: float
    loose: float
    atol: float
    cap: float | None


def judge(reference: Reference, arguments: Arguments, result: Any, tolerance: Tolerance) -> Comparison:
    """`result` is what the function returned, or the exception that it raised."""
    ends = [_capped(pair, reference.upper, tolerance.cap) for pair in reference.enclosures(arguments, _DIGITS[0])]
    if len(ends) > 1 and np.size(result) == len(ends):
        return max(
            _judged(*pair, entry, reference.upper, tolerance)
            for pair, entry in zip(ends, np.ravel(result), strict=True)
        )
    if len(ends) > 1:
        return Comparison(Severity.BROKEN, complaint="an exception" if isinstance(result, Exception) else "not a table")
    (low, high), value = ends[0], _number(result)
    if not tolerance.unsafe and value is not None and low <= value <= high and low != high:
        with suppress(OutOfPrecision):
            low, high = _capped(reference.enclosures(arguments, _DIGITS[1])[0], reference.upper, tolerance.cap)
    return _judged(low, high, result, reference.upper, tolerance)


def _judged(low: Any, high: Any, result: Any, upper: bool, tolerance: Tolerance) -> Comparison:
    value = _number(result)
    if _mp.isnan(high):
        no_claim = isinstance(result, ValueError | ArithmeticError) or type(result) is complex
        if no_claim or (value is not None and (_mp.isnan(value) or value == (_mp.inf if upper else -_mp.inf))):
            return Comparison(Severity.NONE)
        if value is not None:
            return Comparison(Severity.UNSAFE, complaint="a number, where the bound is undefined and nan is right")
    if isinstance(result, Exception):
        return Comparison(Severity.BROKEN, complaint="an exception")
    if value is None or _mp.isnan(value):
        return Comparison(Severity.BROKEN, complaint="not a number")
    if not upper:
        value, low, high = -value, -high, -low
    limits = np.finfo(result.dtype if isinstance(result, np.floating) else np.float64)
    # Underflow and overflow are the number type's doing, and no fault of the code's.
    floor, ceiling = tolerance.atol + float(limits.smallest_normal), min(float(limits.max), sys.float_info.max)
    if _mp.isinf(high) and (value == high or (value > high and tolerance.loose == math.inf)):
        return Comparison(Severity.NONE)
    if _mp.isinf(high):
        return Comparison(Severity.UNSAFE if value < high else Severity.LOOSE, 1, f"not {_mp.nstr(high)}")
    size = max(abs(low), abs(high))
    shortfall, excess = low - value, value - high
    if shortfall > (tolerance.unsafe * size + floor if tolerance.unsafe else tolerance.atol):
        slight = shortfall <= max(1000 * float(limits.eps) * size, float(limits.smallest_normal))
        severity = Severity.ROUNDING if slight else Severity.UNSAFE
        return Comparison(
            severity,
            shortfall / (size or _mp.ldexp(1, -1074)),
            f"{'below' if upper else 'above'} the bound by {_by(shortfall, size)}",
        )
    if tolerance.loose < math.inf and excess > tolerance.loose * size + floor and high * (1 + 1e-6) < ceiling:
        return Comparison(
            Severity.LOOSE,
            excess / (size or _mp.ldexp(1, -1074)),
            f"{'above' if upper else 'below'} the bound by {_by(excess, size)}",
        )
    return Comparison(Severity.NONE)


def _capped(ends: tuple[Any, Any], upper: bool, cap: float | None) -> tuple[Any, Any]:
    low, high = map(_mp.convert, ends)
    if cap is None or _mp.isnan(high):
        return low, high
    nearer = min if upper else max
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
