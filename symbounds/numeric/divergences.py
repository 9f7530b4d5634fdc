"""Divergences between two distributions, in nats."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from symbounds.errors import InputError
from symbounds.numeric.arguments import (
    FINITE,
    NON_NEGATIVE,
    POSITIVE,
    UNIT,
    Floats,
    as_array,
    common_shape,
    first_place,
    plain,
    read_all,
)
from symbounds.numeric.containers import align, entrywise
from symbounds.numeric.pairs import EXACT_CELLS, Pair, renyi

SUM_TOLERANCE = 1e-6  # admits a softmax taken in float32
_GAUSSIAN = {"mean": FINITE, "std": POSITIVE, "prior_mean": FINITE, "prior_std": POSITIVE}

as_fractions: Callable[[Floats], Floats] = np.frompyfunc(Fraction, 1, 1)


def check_masses(name: str, masses: Floats) -> None:
    """Refuse an array with no entries, or with one that is negative or nan."""
    if masses.size == 0 or masses.ndim == 0:
        raise InputError(f"{name} must be a list or table of probabilities, with at least one entry")
    if not masses.min() >= 0:
        NON_NEGATIVE.read(name, masses)


def check_totals(name: str, totals: Floats) -> None:
    """Refuse totals that are not 1, up to rounding."""
    wrong = abs(totals - 1) > SUM_TOLERANCE
    if wrong.any() if wrong.ndim else wrong:
        place, index = first_place(name, wrong)
        raise InputError(f"{place} must sum to 1, but sums to {totals[index]}")


def _distributions(name: str, value: object) -> tuple[Floats, Floats]:
    """The masses and their totals. A table that sums to 1 is one distribution; otherwise each row is."""
    masses = as_array(name, value)
    check_masses(name, masses)
    totals = masses.sum(axis=-1)
    if totals.size > 1 and abs(totals.sum() - 1) <= SUM_TOLERANCE:
        return masses, totals.sum()
    check_totals(name, totals)
    return masses, totals


def _rescaled(pair: Pair, q_total: Floats) -> Pair:
    """The pair with q scaled to the total of p. The totals differ by rounding, which can swamp p - q."""
    gap = pair.gap()
    drift = gap.sum(axis=1, keepdims=True) / q_total[:, None]
    shift = pair.q * drift
    gap -= shift
    if gap.size <= EXACT_CELLS and (abs(gap) < 1e-4 * abs(shift)).any():
        p, q = as_fractions(pair.p), as_fractions(pair.q)
        gap = (p - q * (p.sum(axis=1, keepdims=True) / q.sum(axis=1, keepdims=True))).astype(np.float64)
    shift += pair.q
    return Pair(pair.p, shift, gap)


def _divergence(pair: Pair, p_total: Floats, q_total: Floats, alpha: float) -> Floats:
    # The totals differ by `drift` at most. That moves the result by drift alpha of itself, and drift² alpha.
    drift = abs(p_total - q_total).max(initial=0.0) + 2e-15
    if drift * max(alpha, 1.0) < 1e-12 and alpha > 0:
        head = pair[:, :256]
        # A long row whose first cells agree is likely to need rescaling: do not sum it twice.
        if pair.p.shape[1] < 4096 or abs(head.gap()).sum() > 1e-8 * head.p.sum():
            values = renyi(pair, p_total, alpha)
            if values.min(initial=math.inf) > 1e12 * drift * drift * max(alpha, 1.0):
                return values
    return renyi(_rescaled(pair, q_total), p_total, alpha)


def _rows(array: Floats, shape: tuple[int, ...], *rest: int) -> Floats:
    """`array` broadcast to `shape + rest`, with the axes of `shape` made one."""
    full = (*shape, *rest)
    return (array if array.shape == full else np.broadcast_to(array, full)).reshape(-1, *rest)


@np.errstate(all="ignore")
def renyi_divergence(p: Floats, q: Floats, alpha: Floats) -> Floats:
    """The Rényi divergence of p from q, of any order alpha from 0 to inf."""
    given = {"p": p, "q": q}
    align(given)
    p, p_total = _distributions("p", given["p"])
    q, q_total = _distributions("q", given["q"])
    alpha = NON_NEGATIVE.read("alpha", alpha)
    outcomes, q_outcomes = p.shape[p_total.ndim :], q.shape[q_total.ndim :]
    if outcomes != q_outcomes:
        raise InputError(f"p and q must have the same outcomes, but have shapes {outcomes} and {q_outcomes}")
    shape = p_total.shape
    if q_total.shape != shape or alpha.ndim:
        shape = common_shape({"rows of p": shape, "rows of q": q_total.shape, "alpha": alpha.shape})
    size = math.prod(outcomes)
    pair = Pair(*(_rows(masses, shape, *outcomes).reshape(-1, size) for masses in (p, q)))
    p_total, q_total = _rows(p_total, shape), _rows(q_total, shape)
    if alpha.ndim == 0:
        return plain(_divergence(pair, p_total, q_total, float(alpha)).reshape(shape))
    orders = _rows(alpha, shape)
    values = np.empty(len(orders))
    for order in np.unique(orders):
        rows = orders == order
        values[rows] = _divergence(pair[rows], p_total[rows], q_total[rows], float(order))
    return values.reshape(shape)


def kl_divergence(p: Floats, q: Floats) -> Floats:
    """KL(p || q), between two probability vectors or tables, or row by row."""
    return renyi_divergence(p, q, 1.0)


@entrywise
@np.errstate(all="ignore")
def binary_kl(q: Floats, p: Floats) -> Floats:
    """kl(q || p), between two coins."""
    given = {"q": q, "p": p}
    read_all({"q": UNIT, "p": UNIT}, given)
    q, p = np.broadcast_arrays(given["q"], given["p"])
    heads = Pair(q.reshape(-1, 1), p.reshape(-1, 1))
    tails = Pair(1 - heads.p, 1 - heads.q, -heads.gap())
    return plain((heads.row_sums() + tails.row_sums()).reshape(q.shape))


@np.errstate(all="ignore")
def gaussian_kl(*, mean: Floats, std: Floats, prior_mean: Floats, prior_std: Floats) -> Floats:
    """KL(N(mean, std²) || N(prior_mean, prior_std²)) for diagonal Gaussians, summed over the last axis."""
    given = {"mean": mean, "std": std, "prior_mean": prior_mean, "prior_std": prior_std}
    align(given)
    read_all(_GAUSSIAN, given)
    mean, std, prior_mean, prior_std = np.broadcast_arrays(*map(np.atleast_1d, given.values()))
    # With r = std/prior_std, (r² - 1)/2 - log r is (r - 1)²/2 + (r - 1 - log r), and neither is negative.
    logs = Pair(prior_std.reshape(-1, 1), std.reshape(-1, 1)).row_sums().reshape(std.shape) / prior_std
    squares = ((mean - prior_mean) / prior_std) ** 2 + ((std - prior_std) / prior_std) ** 2
    return plain((squares / 2 + logs).sum(axis=-1))
