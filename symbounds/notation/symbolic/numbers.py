"""Python's and sympy's numbers, read exactly."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

from symbounds.errors import InputError

MOST_DIGITS = 12
"""A float with more significant digits than this is taken to be the result of rounding."""


def short_decimal(number: Any) -> Fraction:
    """0.05 is 1/20. A float such as 1/3 is refused."""
    value = float(number)
    if not math.isfinite(value) or (value == 0) != (not number):
        raise InputError(f"{number} is not a real number that a float can hold: write it with Rational")
    decimal = Decimal(repr(value) if getattr(number, "_prec", 53) == 53 else str(number))
    if len("".join(map(str, decimal.as_tuple().digits)).strip("0")) > MOST_DIGITS:
        near = Fraction(value).limit_denominator(10_000)
        example = (
            f"{near.numerator}, {near.denominator}" if math.isclose(near, value, rel_tol=1e-12) else f'"{decimal}"'
        )
        raise InputError(f"the float {decimal} looks rounded: write the exact number, such as Rational({example})")
    return Fraction(decimal)
