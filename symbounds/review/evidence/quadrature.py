"""Integrals on the line in floats, by the double exponential rule, which copes with infinite and singular ends."""

import math
from collections.abc import Callable

_STEP, _REACH = 1 / 16, 56
_AGREEMENT, _NEGLIGIBLE = 1e-6, 1e-13
NODES = 2 * _REACH + 1


def quadrature(integrand: Callable[[float], float], low: float, high: float) -> float:
    """Raises `ArithmeticError` unless every other node gives the same value, and the ends add nothing.

    >>> round(quadrature(lambda x: math.exp(-x * x), -math.inf, math.inf) ** 2, 9)
    3.141592654
    """
    if low >= high:
        return 0.0
    if math.isinf(low) and math.isinf(high):
        return quadrature(lambda x: integrand(x) + integrand(-x), 0.0, high)
    if math.isinf(low):
        return quadrature(lambda x: integrand(-x), -high, -low)
    terms = []
    for k in range(-_REACH, _REACH + 1):
        growth, slope = math.exp(math.pi / 2 * math.sinh(k * _STEP)), math.pi / 2 * math.cosh(k * _STEP)
        if math.isinf(high):
            point, weight = low + growth, growth * slope
        else:
            share = growth**2 / (1 + growth**2)
            point, weight = low + (high - low) * share, 2 * (high - low) * slope * share / (1 + growth**2)
        # So near an end, 1 − exp(−t) is zero in floats.
        is_inside = low < point < high and weight > _NEGLIGIBLE * min(high - low, 1)
        terms.append(integrand(point) * weight * _STEP if is_inside else 0.0)
    total, coarse = math.fsum(terms), 2 * math.fsum(terms[::2])
    first, *_, last = [abs(term) for term in terms if term] + [abs(terms[-1])] * 2
    if not max(abs(total - coarse), 1e3 * first, 1e3 * last) <= _AGREEMENT * abs(total):
        raise ArithmeticError
    return total
