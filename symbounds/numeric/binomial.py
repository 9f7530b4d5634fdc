"""The inverse of the binomial distribution function, from above."""

import math
from typing import Any

import numpy as np

from symbounds.numeric.inverse import invert
from symbounds.numeric.rounding import precise_context, up

MOST_TRIALS = 1e9
_U = 2.0**-53


def upper_limit(n: float, k: float, delta: float) -> float:
    """A p at which Pr(Binomial(n, p) <= k) is certified to be at most delta, just above the least such p."""
    if k == n:
        return 1.0
    # log F is concave in p, so Newton's steps from above stay above. Chernoff's bound gives the start.
    safe = float(invert(up(np.float64(k / n)), up(-np.log(delta) / n)))
    p, log_delta = min(safe, 1 - _U), precise_context().log(delta)
    for _ in range(200):
        log_tail, slope = _log_tail_above(n, k, p)
        if log_tail > log_delta:
            break
        safe, p = p, (p - float((log_tail - log_delta) / slope)) * (1 + 2.0**-48)
        if not p < safe:
            break
    return safe


def _log_tail_above(n: float, k: float, p: float) -> tuple[Any, float]:
    """An upper bound on log Pr(Binomial(n, p) <= k), and about its derivative in p."""
    # The masses below k, in units of that at k. Their ratios fall, so a geometric series bounds those left out.
    below = np.arange(min(k, 100 + 30 * math.isqrt(int(k))))
    ratios = (k - below) / (n - k + 1 + below) * ((1 - p) / p)
    masses = np.cumprod(ratios) * (1 + 8 * _U * (below + 1))  # Each ratio and its product err by 5u.
    rest = 0.0 if len(below) == k else masses[-1] / (1 - ratios[-1]) * 2 if ratios[-1] < 0.999999 else math.inf
    multiple = math.fsum([1.0, rest, *masses.tolist()]) * (1 + 4 * _U)
    ops = precise_context()
    log_choices = ops.loggamma(n + 1) - ops.loggamma(k + 1) - ops.loggamma(n - k + 1)
    log_mass = log_choices + k * ops.log(p) + (n - k) * ops.log1p(-ops.mpf(p))
    return log_mass + ops.log(multiple), -(n - k) / ((1 - p) * multiple)
