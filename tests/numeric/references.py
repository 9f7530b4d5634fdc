"""The measures and the inverse of kl again, straight from their definitions, in mpmath."""

from fractions import Fraction

import mpmath
import numpy as np

mp = mpmath.MPContext()
mp.dps = 80
wide = mpmath.MPContext()  # for the definitions that cancel across the whole range of float64
wide.prec = 1300


def kl_inverse(q, c):
    """Bisects on log(p - q)."""
    q, c = mp.mpf(q), mp.mpf(c)
    if c == 0 or q == 1:
        return q
    if q == 0:
        return -mp.expm1(-c)
    low, high = min(c, 1 - q) / 4, 1 - q
    for _ in range(75):
        gap = mp.sqrt(low * high)
        inside = -q * mp.log1p(gap / q) - (1 - q) * mp.log1p(-gap / (1 - q)) <= c
        low, high = (gap, high) if inside else (low, gap)
    return q + low


def normalised(masses):
    exact = np.frompyfunc(Fraction, 1, 1)(np.asarray(masses, dtype=float))
    return exact / exact.sum()


def real(fraction):
    return wide.mpf(fraction.numerator) / fraction.denominator


def divergence(p, q, alpha=1):
    """Of two exact distributions."""
    cells = [(a, b) for a, b in zip(p.flat, q.flat, strict=True) if a]
    if alpha >= 1 and any(b == 0 for _, b in cells):
        return wide.inf
    cells = [(real(a), wide.log(real(a / b))) for a, b in cells if b]
    if alpha == 1:
        return sum(a * ratio for a, ratio in cells)
    if alpha == np.inf:
        return max(ratio for _, ratio in cells)
    beta = wide.mpf(alpha) - 1
    return wide.log(sum(a * wide.exp(beta * ratio) for a, ratio in cells)) / beta


def product(joint):
    """P(u) P(z | u) P(w | u), for an exact table with two or three axes."""
    rows, columns = joint.sum(axis=-1, keepdims=True), joint.sum(axis=-2, keepdims=True)
    slices = rows.sum(axis=-2, keepdims=True)
    return rows * columns / np.where(slices > 0, slices, 1)


def maximal_leakage(joint):
    if joint.ndim == 3:
        return max(maximal_leakage(part) for part in joint if part.any())
    channel = np.array([row / row.sum() for row in joint if row.any()])
    return wide.log(real(channel.max(axis=0).sum()))


def norm(weighted, t):
    return sum(real(weight) * abs(value) ** t for weight, value in weighted) ** (1 / wide.mpf(t))


def density_norm(joint, t):
    independent = product(joint)
    mean = divergence(joint, independent)
    cells = zip(joint.flat, independent.flat, strict=True)
    return norm([(a, wide.log(real(a / b)) - mean) for a, b in cells if a], t)


def kl_norm(joint, t):
    rows = zip(*(table.reshape(-1, joint.shape[-1]) for table in (joint, product(joint))), strict=True)
    return norm([(a.sum(), divergence(a / a.sum(), b / a.sum())) for a, b in rows if a.any()], t)
