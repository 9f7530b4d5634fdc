"""Sums over a pair of distributions, in which nothing cancels.

The usual terms p log(p/q) have both signs, and for nearly equal p and q their sum is rounding noise.
Adding q - p to each leaves the sum alone and makes every term non-negative. The same works at any order.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from symbounds.numeric.arguments import Floats

BLOCK = 16384  # cells worked on at once, so that temporaries stay in the cache
EXACT_CELLS = 1024  # up to here, differences too small for twice float64 are taken in rationals
_NEAR = 2.0**-9  # the closed form loses a factor 2/_NEAR at most; nearer than that, the series takes over


def blocks(rows: int, columns: int, depth: int = 1, *, cells: int = 0) -> Iterator[tuple[slice, slice]]:
    """Slices that cover the first two axes of an array in pieces of about `cells`, or BLOCK, cells."""
    cells = cells or BLOCK
    width = max(1, min(columns, cells // depth))
    height = max(1, cells // (width * depth))
    for row in range(0, rows, height):
        for column in range(0, columns, width):
            yield slice(row, row + height), slice(column, column + width)


@dataclass(slots=True)
class Pair:
    """Masses p and q of one shape, and what is known of them beyond float64."""

    p: Floats
    q: Floats
    known_gap: Floats = None  # p - q, where subtracting the rounded masses would lose it
    known_log: Floats = None  # log(p/q), where q has underflowed

    def __getitem__(self, index: object) -> "Pair":
        gap, log = (None if known is None else known[index] for known in (self.known_gap, self.known_log))
        return Pair(self.p[index], self.q[index], gap, log)

    def swapped(self) -> "Pair":
        gap, log = (None if known is None else -known for known in (self.known_gap, self.known_log))
        return Pair(self.q, self.p, gap, log)

    def gap(self) -> Floats:
        return self.p - self.q if self.known_gap is None else self.known_gap

    def log_ratio(self) -> Floats:
        """log(p/q) with a small relative error, near 0 too; nan where both are 0."""
        gap = self.gap()
        return self._log_ratio(gap, self._distance(gap))

    def _distance(self, gap: Floats) -> Floats:
        """max(p/q, q/p) - 1."""
        distance = np.minimum(self.p, self.q)
        return np.abs(np.divide(gap, distance, out=distance), out=distance)

    def _log_ratio(self, gap: Floats, distance: Floats) -> Floats:
        if self.known_log is not None:
            return self.known_log
        log = np.log1p(distance)
        if not distance.max() < math.inf:
            overflowed = (distance == math.inf) & (self.p > 0) & (self.q > 0)
            if overflowed.any():
                log[overflowed] = np.log(self.p[overflowed]) - np.log(self.q[overflowed])
        return np.copysign(log, gap, out=log)

    def terms(self, beta: float = 0.0) -> Floats:
        """p ((p/q)^beta - 1)/beta - (p - q) for beta >= -1/2; at 0, its limit p log(p/q) - (p - q)."""
        gap = self.gap()
        distance = self._distance(gap)
        limit = _NEAR / max(1.0, 1 + beta)
        near = distance < limit
        count = np.count_nonzero(near)
        if count == near.size:
            return _series(gap, self.q, beta)
        # Where p = 0 the term is q, and any finite logarithm gives that.
        if not distance.max() < math.inf:
            np.fmin(distance, limit / (self.p == 0), out=distance)
        terms = self._log_ratio(gap, distance)
        if self.known_log is not None:
            terms = np.where(self.p > 0, terms, 0.0)
        if beta:
            terms *= beta
            np.expm1(terms, out=terms)
            terms /= beta
        terms *= self.p
        terms -= gap
        if count:
            cells = np.flatnonzero(near)
            terms.put(cells, _series(gap.take(cells), self.q.take(cells), beta))
        return terms

    def row_sums(self, beta: float = 0.0) -> Floats:
        """The sums of `terms` along the second of two axes."""
        sums = np.zeros(len(self.p))
        far_apart = self.known_log is None and (beta == 0 or 0.1 <= abs(beta) <= 100)
        for rows, columns in blocks(*self.p.shape):
            block = self[rows, columns]
            part = block._plain_sums(beta) if far_apart else None
            far_apart = part is not None
            sums[rows] += block.terms(beta).sum(axis=1) if part is None else part
        return sums

    def _plain_sums(self, beta: float) -> Floats | None:
        """`row_sums` by the quicker textbook formula, or None if that cancels more than three digits."""
        values = self.p / self.q
        values += 1e-300  # keeps the logarithm finite where p = 0
        np.log(values, out=values)
        mass = self.p.sum(axis=1)
        if beta:
            values *= beta
            np.exp(values, out=values)
        values *= self.p
        sums = (values.sum(axis=1) - mass) / beta if beta else values.sum(axis=1)
        sums += self.q.sum(axis=1) - mass
        return sums if ((sums > 2e-3 * mass) & (sums < math.inf)).all() else None


def _series(gap: Floats, q: Floats, beta: float) -> Floats:
    """`Pair.terms` by the binomial series in (p - q)/q."""
    alpha = 1 + beta
    scale = max(1.0, alpha)
    coefficients = [alpha / scale / 2]
    for power in range(2, 6):
        coefficients.append(coefficients[-1] * ((alpha - power) / scale) / (power + 1))
    x = gap / q
    if scale > 1:
        x *= scale
    total = coefficients.pop() * x
    for coefficient in reversed(coefficients):
        total += coefficient
        total *= x
    total *= gap
    return total


def renyi(pair: Pair, mass: Floats, alpha: float) -> Floats:
    """The Rényi divergence of each row of `pair`, in which p and q both sum to that row's `mass`."""
    if alpha == 1:
        return pair.row_sums() / mass
    if alpha == 0:
        inside, outside = ((pair.q * part).sum(axis=1) for part in (pair.p > 0, pair.p == 0))
        return np.where(outside < inside, np.log1p(outside / inside), np.log(mass) - np.log(inside))
    if alpha > 1e100:  # from here on, the divergence is its limit to every digit
        return np.fmax.reduce(pair.log_ratio(), axis=1, initial=0.0)
    # The sum of p^alpha q^(1 - alpha) is symmetric under swapping p with q and alpha with 1 - alpha.
    pair, beta = (pair, alpha - 1) if alpha >= 0.5 else (pair.swapped(), -alpha)
    excess = np.full(len(mass), math.inf)
    if not _overflows_at_once(pair, beta):
        excess = beta * pair.row_sums(beta) / mass
    log_sum = np.log1p(excess)
    far = ~((excess > -0.99) & (excess < math.inf))
    if far.any():
        log_sum[far] = _log_sum(pair if far.all() else pair[far], beta) - np.log(mass[far])
    return log_sum / (alpha - 1) + 0.0


def _overflows_at_once(pair: Pair, beta: float) -> bool:
    """Whether the first few cells of a long row show that summing its terms would be wasted work."""
    return beta > 1 and pair.p.shape[1] > BLOCK and bool(np.isinf(pair[:, :256].row_sums(beta)).all())


def _log_sum(pair: Pair, beta: float) -> Floats:
    """log of the sum of p (p/q)^beta along each row, where that sum is far from 1."""
    result = np.full(len(pair.p), -math.inf)
    for rows, columns in blocks(*pair.p.shape):
        block = pair[rows, columns]
        logs = np.fmax(np.log(block.p) + beta * block.log_ratio(), -math.inf)  # nan only where p = 0
        top = logs.max(axis=1)
        # The floor spares exp its slow path for results that underflow, and absorbs inf - inf.
        scaled = np.exp(np.fmax(logs - top[:, None], -100.0))
        result[rows] = np.logaddexp(result[rows], top + np.log(scaled.sum(axis=1)))
    return result
