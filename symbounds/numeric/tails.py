"""Bounds on tail probabilities. Each is exp(gain - cost), for a gain and a cost that are not negative."""

from typing import Any

import numpy as np

from symbounds.numeric.arguments import HUGE, POSITIVE, Domain, Floats
from symbounds.numeric.registry import SUB_GAUSSIAN, register
from symbounds.numeric.rounding import Formula, recompute, up, where

# exp turns an error of u in an exponent of 700 into 700u, so exponents need more than float64.
_WIDE: Any = np.longdouble
_BITS = ("X is a sum of independent variables in {0, 1}", "mean is E X")
_MEAN = Domain("finite and at least 0", 0, HUGE)
_BOUNDED_ABOVE = ("the X_i are independent and centred, with X_i <= b", "variance is the sum of the E X_i^2")


def _exp_of(cost_formula: Formula, *arguments: Floats, gain: Floats = 0.0) -> Floats:
    """exp(gain - cost), rounded up. mpmath takes over wherever long double is not wide enough."""
    limits = np.finfo(_WIDE)
    cost = cost_formula(np, *(_WIDE(argument) for argument in arguments))
    error = 64 * limits.eps * (cost + gain)
    exponent = gain - cost
    doubtful = (error > 3e-14) & (abs(exponent) < 760 + error) & (gain <= HUGE)
    if limits.maxexp <= 1024:  # long double is only float64 here, so the cost may have left its range
        for argument in arguments:
            doubtful = doubtful | (argument > 1e30) | (argument < 1e-30)

    def precise(ops: Any, plus: Any, *rest: Any) -> Any:
        power = plus - cost_formula(ops, *rest) * (1 - ops.ldexp(1, -240))
        return ops.exp(max(-800, min(power, 800)))

    estimate = np.float64(np.exp(exponent + error))
    return up(recompute(estimate, doubtful, precise, gain, *arguments))


def _bennett_cost(ops: Any, t: Floats, variance: Floats, b: Floats) -> Floats:
    u = b * t / variance
    # (1 + u) log(1 + u) - u cancels for small u. There, use log(1 + u) = 2 atanh(s) as a series.
    s = u / (2 + u)
    cube = s * s * s
    series = 0 * s
    for odd in range(23, 1, -2):
        series = series * s * s + cube / odd
    h = where(u < 0.25, u * s + 2 * (1 + u) * series, (1 + u) * ops.log1p(u) - u)
    return variance / (b * b) * h


@register("chernoff", "Pr(X >= (1 + excess) mean)", _BITS, mean=_MEAN, excess=POSITIVE)
def chernoff(*, mean: Floats, excess: Floats) -> Floats:
    """exp(-excess^2 mean/(2 + excess))"""
    return _exp_of(lambda _, mu, d: d * d * mu / (2 + d), mean, excess)


@register("chernoff:lower-tail", "Pr(X <= (1 - shortfall) mean)", _BITS, mean=_MEAN, shortfall=POSITIVE)
def chernoff_lower(*, mean: Floats, shortfall: Floats) -> Floats:
    """exp(-shortfall^2 mean/2)"""
    return _exp_of(lambda _, mu, d: d * d * mu / 2, mean, shortfall)


@register(
    "hoeffding",
    "Pr(sum of (X_i - E X_i) >= t)",
    ("the X_i are independent, with X_i in [a_i, b_i]", "squared_ranges is the sum of the (b_i - a_i)^2"),
    squared_ranges=POSITIVE,
)
def hoeffding(*, t: Floats, squared_ranges: Floats) -> Floats:
    """exp(-2 t^2/squared_ranges)"""
    return _exp_of(lambda _, t, ranges: 2 * t * t / ranges, t, squared_ranges)


@register("bennett", "Pr(sum of X_i >= t)", _BOUNDED_ABOVE)
def bennett(*, t: Floats, variance: Floats, b: Floats) -> Floats:
    """exp(-variance/b^2 h(b t/variance)), where h(u) = (1 + u) log(1 + u) - u"""
    return _exp_of(_bennett_cost, t, variance, b)


@register("bernstein", "Pr(sum of X_i >= t)", _BOUNDED_ABOVE)
def bernstein(*, t: Floats, variance: Floats, b: Floats) -> Floats:
    """exp(-t^2/(2 (variance + b t/3)))"""
    return _exp_of(lambda _, t, v, b: t * t / (2 * (v + b * t / 3)), t, variance, b)


@register(
    "leakage-tail",
    "Pr(|gen| >= t)",
    (*SUB_GAUSSIAN, "leakage is the maximal leakage from the sample to W"),
    "leakage",
)
def leakage_tail(*, n: Floats, sigma: Floats, t: Floats, leakage: Floats) -> Floats:
    """2 exp(leakage - n t^2/(2 sigma^2))"""
    return 2 * _exp_of(lambda _, n, s, t: n * t * t / (2 * s * s), n, sigma, t, gain=leakage)
