"""exp and log of float arrays, from the operations that IEEE 754 rounds correctly. NumPy's own promise no accuracy.

Write u = 2⁻⁵³. Each result is within `ERROR` = 128u of the truth, relatively; the counts below come to under 20u.
"""

from fractions import Fraction
from functools import cache

import numpy as np
from flint import arb

from symbounds.certificates.balls import precision
from symbounds.models.arrays.layout import Array

ERROR = 2.0**-46
_LOG_2 = Fraction("0.69314718055994530941723212145817656807550013436")
LOG_2 = float(_LOG_2)
_BITS = 10
# log 2/1024 in two parts. The first has 30 bits, so its product with an integer below 2²¹ is exact.
_STEP = int(_LOG_2 * 2**30) / 2 ** (30 + _BITS)
_STEP_REST = float(_LOG_2 / 2**_BITS - Fraction(_STEP))


@cache
def _roots_of_two() -> Array:
    with precision(128):
        return np.array([float((arb.const_log2() * k / 2**_BITS).exp()) for k in range(2**_BITS)])


def exp(x: Array) -> Array:
    """For x ≥ −700. Above 700 it gives infinity.

    With x = k·log 2/1024 + r and |r| < 3.4e-4, the error in r is below u/100 and the series' remainder below u/1000.
    The table errs by 2u, the series by 2u and their product by u.
    """
    inside = np.fmax(np.fmin(x, 700.0), -700.0)
    k = np.rint(inside * (2**_BITS / LOG_2))
    r = (inside - k * _STEP) - k * _STEP_REST
    whole = k.astype(np.int32)
    series = _polynomial(r, (1, 1, 1 / 2, 1 / 6, 1 / 24))
    series *= _roots_of_two()[whole & (2**_BITS - 1)]
    return np.where(x <= 700, np.ldexp(series, whole >> _BITS), x + np.inf)


def log(x: Array) -> Array:
    """For positive x, or NaN.

    With x = m·2^e and m in [0.7, 1.4), log m = 2 atanh s for s = (m − 1)/(m + 1), and s² < 0.032. That errs by 2u in s
    and 3u in the series, and e·log 2 by 2u. Adding the two parts at most triples their errors.
    """
    m, e = np.frexp(x)
    low = m < 0.7
    m = np.where(low, 2 * m, m)
    s = (m - 1) / (m + 1)
    return (e - low) * LOG_2 + s * _polynomial(s * s, tuple(2 / odd for odd in range(1, 23, 2)))


def _polynomial(x: Array, coefficients: tuple[float, ...]) -> Array:
    total = np.full(x.shape, coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total *= x
        total += coefficient
    return total
