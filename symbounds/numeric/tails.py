"""Bounds on tail probabilities. Each is exp(gain - cost), for a gain and a cost that are not negative."""

from typing import Any

import numpy as np

from symbounds.numeric import doubled
from symbounds.numeric.arguments import OPEN_UNIT, POSITIVE, SIZE, TINY, FloatRange, Floats
from symbounds.numeric.doubled import Doubled
from symbounds.numeric.registry import SUB_GAUSSIAN, register
from symbounds.numeric.rounding import Formula, blockwise, recompute, up, where

_BITS = ("X is a sum of independent variables in {0, 1}", "mean is E X")
_BOUNDED_ABOVE = ("the X_i are independent and centred, with X_i <= b", "variance is the sum of the E X_i^2")


def _exp_of(cost_formula: Formula, *arguments: Floats, gain: Floats = 0.0, accuracy: float = 2.0**-96) -> Floats:
    """exp(gain - cost), rounded up. `accuracy` is that of the cost, relatively.

    exp turns an error of u in an exponent of 700 into 700u, so the exponent is carried in two floats. mpmath takes over
    for arguments so large or small that those might leave their range, and where the gain cancels a vast cost.
    """

    def precise(ops: Any, plus: Any, *rest: Any) -> Any:
        power = plus - cost_formula(*rest) * (1 - ops.ldexp(1, -200))
        return ops.exp(max(-800, min(power, 800)))

    def estimate(gain: Floats, *arguments: Floats) -> Floats:
        cost = cost_formula(*map(_carried, arguments))
        exponent, error = -cost + gain, accuracy * (cost.high + gain)
        value = np.exp(exponent.high) * where(abs(exponent.high) < 760, 1 + (exponent.low + error), 1.0)
        doubtful = (error > 3e-14) & (abs(exponent.high) < 760 + error)
        for argument in arguments:
            doubtful = doubtful | (argument > 1e30) | ((argument < 1e-30) & (argument > 0))
        return up(recompute(where(gain > 1e300, np.inf, value), doubtful, precise, gain, *arguments))

    return blockwise(estimate, gain, *arguments)


def _carried(argument: Floats) -> Doubled:
    """Python's floats are quicker than NumPy's, but raise on dividing by a product that underflows."""
    return Doubled(float(argument) if type(argument) is not np.ndarray and 1e-30 < argument < 1e30 else argument)


def _bennett_function(u: Any) -> Any:
    """(1 + u) log(1 + u) - u for u >= -1, in `Doubled` or in mpmath."""
    if not isinstance(u, Doubled):
        if abs(u) < 1e-10:
            return u * u / 2 * (1 - u / 3)  # The next term of the series is positive, and outweighs the rest.
        return 1 if u == -1 else (1 + u) * u.context.log1p(u) - u
    # The formula cancels for small u. There, use log(1 + u) = 2 atanh(s).
    s, above, small = u / (u + 2.0), u + 1.0, (u.high > -0.3) & (u.high < 0.4)
    return doubled.chosen(small, u * s + above * doubled.atanh_excess(s) * 2.0, above * doubled.log(above) - u)


def _binomial_cost(n: Any, k: Any, p: Any) -> Any:
    """n kl(k/n || p) as two terms of one sign, or 0 from the mean on."""
    successes, failures = n * p, n * (-p + 1.0)
    gap = successes - k
    gap = doubled.chosen(gap.high > 0, gap, Doubled(0.0)) if isinstance(gap, Doubled) else gap * (gap > 0)
    return successes * _bennett_function(-gap / successes) + failures * _bennett_function(gap / failures)


@register("chernoff", "Pr(X >= (1 + excess) mean)", _BITS, mean=SIZE, excess=POSITIVE)
def chernoff(*, mean: Floats, excess: Floats) -> Floats:
    """exp(-excess^2 mean/(2 + excess))"""
    return _exp_of(lambda mu, d: d * d * mu / (2 + d), mean, excess)


@register("chernoff:lower-tail", "Pr(X <= (1 - shortfall) mean)", _BITS, mean=SIZE, shortfall=POSITIVE)
def chernoff_lower(*, mean: Floats, shortfall: Floats) -> Floats:
    """exp(-shortfall^2 mean/2)"""
    return _exp_of(lambda mu, d: d * d * mu / 2, mean, shortfall)


@register(
    "binomial-tail",
    "Pr(Binomial(n, p) <= successes)",
    (),
    successes=FloatRange("an integer from 0 to 1e100", 0, 1e100, integer=True),
    p=OPEN_UNIT,
)
def binomial_tail(*, n: Floats, successes: Floats, p: Floats) -> Floats:
    """exp(-n kl(min(successes/n, p) || p))"""
    return _exp_of(_binomial_cost, n, successes, p, accuracy=2.0**-56)


@register(
    "hoeffding",
    "Pr(sum of (X_i - E X_i) >= t)",
    ("the X_i are independent, with X_i in [a_i, b_i]", "squared_ranges is the sum of the (b_i - a_i)^2"),
    squared_ranges=POSITIVE,
)
def hoeffding(*, t: Floats, squared_ranges: Floats) -> Floats:
    """exp(-2 t^2/squared_ranges)"""
    return _exp_of(lambda t, ranges: 2 * t * t / ranges, t, squared_ranges)


@register("bennett", "Pr(sum of X_i >= t)", _BOUNDED_ABOVE)
def bennett(*, t: Floats, variance: Floats, b: Floats) -> Floats:
    """exp(-variance/b^2 h(b t/variance)), where h(u) = (1 + u) log(1 + u) - u"""
    return _exp_of(lambda t, v, b: v / (b * b) * _bennett_function(b * t / v), t, variance, b, accuracy=2.0**-56)


@register("bernstein", "Pr(sum of X_i >= t)", _BOUNDED_ABOVE)
def bernstein(*, t: Floats, variance: Floats, b: Floats) -> Floats:
    """exp(-t^2/(2 (variance + b t/3)))"""
    return _exp_of(lambda t, v, b: t * t / (2 * (v + b * t / 3)), t, variance, b)


@register(
    "azuma",
    "Pr(the sum of Y_j to some time up to n is >= t)",
    (
        "given the past, Y_j has mean 0 and lies in an interval of fixed length c_j",
        "squared_ranges is the sum of the c_j^2",
    ),
    squared_ranges=POSITIVE,
)
def azuma(*, t: Floats, squared_ranges: Floats) -> Floats:
    """exp(-2 t^2/squared_ranges)"""
    return hoeffding(t=t, squared_ranges=squared_ranges)


@register(
    "freedman",
    "Pr(at some time, the sum of Y_j is >= t and that of the E[Y_j^2 | past] is <= variance)",
    ("given the past, Y_j has mean 0 and is at most b", "variance is fixed before the data are seen"),
)
def freedman(*, t: Floats, variance: Floats, b: Floats) -> Floats:
    """exp(-t^2/(2 (variance + b t/3)))"""
    return bernstein(t=t, variance=variance, b=b)


@register(
    "comparison-tail",
    "Pr(Y >= X)",
    ("X and Y are independent, and sigma- and tau-sub-Gaussian", "gap is E X - E Y"),
    gap=POSITIVE,
    tau=POSITIVE,
)
def comparison_tail(*, gap: Floats, sigma: Floats, tau: Floats) -> Floats:
    """exp(-gap^2/(2 (sigma^2 + tau^2)))"""
    return _exp_of(lambda d, s, t: d * d / (2 * (s * s + t * t)), gap, sigma, tau)


@register("gaussian-kl:d", "Pr(N(0, 1) > t)", (), t=SIZE)
def gaussian_tail(*, t: Floats) -> Floats:
    """exp(-t^2/2)/2"""
    return _exp_of(lambda t: t * t / 2, t) / 2 + TINY


@register("gaussian-kl:c", "Pr(N(0, 1) > t)", ())
def mills_tail(*, t: Floats) -> Floats:
    """exp(-t^2/2)/(t sqrt(2 pi))"""
    return up(_exp_of(lambda t: t * t / 2, t) / np.sqrt(2 * np.pi) / t)


@register(
    "leakage-tail",
    "Pr(|gen| >= t)",
    (*SUB_GAUSSIAN, "leakage is the maximal leakage from the sample to W"),
    "leakage",
)
def leakage_tail(*, n: Floats, sigma: Floats, t: Floats, leakage: Floats) -> Floats:
    """2 exp(leakage - n t^2/(2 sigma^2))"""
    return 2 * _exp_of(lambda n, s, t: n * t * t / (2 * s * s), n, sigma, t, gain=leakage)
