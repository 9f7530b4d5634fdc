"""Reading what a caller passes as an exact number."""

import numbers
import re
import reprlib
from decimal import Decimal
from fractions import Fraction
from typing import Any

from symbounds.errors import InputError

_LARGEST_EXPONENT = 10_000


def exact(name: str, value: Any) -> Fraction:
    """A float is its binary value, and text such as "0.05" or "1/3" is read as written."""
    try:
        number = _exact(value.item() if getattr(value, "shape", None) == () else value)
    except (ValueError, TypeError, ArithmeticError):
        number = None
    if number is None:
        limits = f"between 1e-{_LARGEST_EXPONENT} and 1e{_LARGEST_EXPONENT} in size, or 0"
        raise InputError(f"{name} must be one finite number, {limits}, and is {reprlib.repr(value)}")
    return number


def _exact(value: Any) -> Fraction | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str | Decimal):
        exponent = re.search(r"[eE]([-+]?[\d_]+)", str(value))
        return None if exponent and abs(int(exponent[1])) > _LARGEST_EXPONENT else Fraction(value)
    if hasattr(value, "_mpf_"):
        sign, mantissa, power, length = value._mpf_
        if length < 0 or abs(power + length) > 4 * _LARGEST_EXPONENT:
            return None
        return (-int(mantissa) if sign else int(mantissa)) * Fraction(2) ** int(power)
    return Fraction(*value.as_integer_ratio()) if hasattr(value, "as_integer_ratio") else None
