"""The upper inverse of the binary KL divergence."""

import numpy as np

from symbounds.numeric.arguments import BELOW_ONE, NON_NEGATIVE, UNIT, Floats, plain, read_all
from symbounds.numeric.containers import entrywise
from symbounds.numeric.rounding import blockwise, up, where

_DOMAINS = {"q": UNIT, "c": NON_NEGATIVE}


def _invert(given_q: Floats, given_c: Floats) -> Floats:
    larger, smaller = (np.maximum, np.minimum) if np.ndarray in (type(given_q), type(given_c)) else (max, min)
    # Near 0 the problem is homogeneous, so it can be scaled away from underflow.
    scale = where(given_q + given_c < 2.0**-500, 2.0**400, 1.0)
    # At c = 50 the answer already rounds to 1. The floors raise it, by 1e-14 of itself at most.
    c = smaller(given_c * scale, 50.0)
    q = smaller(larger(given_q * scale, c * 2.0**-80), BELOW_ONE)
    c = larger(c, q * 2.0**-94)
    rest = 1 - q

    # In y = log((1 - q)/(1 - p)) the divergence is convex and nearly linear for p near 1.
    y = c / rest
    y = y + q * np.sqrt(2 * y / q)
    for last in (False, False, True):
        gap = -rest * np.expm1(-y)
        p = q + gap
        step = (rest * y - q * np.log1p(gap / q) - c) / gap
        if not last:
            y = y - step * p / (1 - 0.5 * step * q * (rest - gap) / gap)  # Halley
    # By convexity a Newton step in p lands above the root, wherever it starts.
    above = up((p - step * p * (rest - gap)) / scale)
    return where(given_c == 0, given_q, smaller(above, 1.0))


def invert(q: Floats, c: Floats) -> Floats:
    """`kl_inverse` for arguments that are already checked."""
    return blockwise(_invert, q, c)


@entrywise
@np.errstate(all="ignore")
def kl_inverse(q: Floats, c: Floats) -> Floats:
    """The largest p in [q, 1] with kl(q || p) <= c, rounded up."""
    given = {"q": q, "c": c}
    read_all(_DOMAINS, given)
    return plain(invert(given["q"], given["c"]))
