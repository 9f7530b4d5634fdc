"""A joint distribution beside the product of its marginals."""

from collections.abc import Iterator

import numpy as np

from symbounds.numeric.arguments import Floats
from symbounds.numeric.divergences import as_fractions, check_masses, check_totals
from symbounds.numeric.pairs import EXACT_CELLS, Pair, blocks
from symbounds.numeric.rounding import split

FAINT = 1e-280  # a product below this is too near underflow to carry its rounding error


def _quotient(top: Floats, bottom: Floats) -> Floats:
    """top/bottom, and 0 where both are 0."""
    return top / np.where(bottom > 0, bottom, 1.0)


def _outer_sum(lefts: list[Floats], rights: list[Floats]) -> tuple[Floats, Floats]:
    """Two factors whose matrix product is the sum of the outer products of lefts[i] and rights[i]."""
    return np.stack(lefts, axis=2), np.stack(rights, axis=1)


class JointTable:
    """A checked table joint[u][z][w]. A table with no condition has one value of u."""

    def __init__(self, name: str, joint: Floats) -> None:
        check_masses(name, joint)
        self.joint = joint if joint.ndim == 3 else joint[None]
        self.rows = np.einsum("uzw->uz", self.joint)
        self.slices = self.rows.sum(axis=1, keepdims=True)
        self.total = self.slices.sum()
        check_totals(name, self.total)

    def marginal(self) -> Floats:
        """P(w | u)."""
        return _quotient(np.einsum("uzw->uw", self.joint), self.slices)

    def rounded_pairs(self) -> Iterator[Pair]:
        """Flat blocks of the table beside the rounded product: good unless the two nearly agree."""
        marginal = self.marginal()
        for us, zs in blocks(*self.joint.shape):
            product = np.einsum("uz,uw->uzw", self.rows[us, zs], marginal[us])
            yield Pair(self.joint[us, zs].reshape(1, -1), product.reshape(1, -1))

    def gap(self, marginal: Floats) -> Floats:
        """joint minus the product of its exact marginals, to about twice the precision of float64."""
        row_high, row_low = split(self.rows)
        high, low = split(marginal)
        # Products of halves are exact (Dekker), so these parts come off without rounding.
        parts = [
            _outer_sum([row_high, 0 * row_high], [high, high]),  # matmul is slow at rank one
            _outer_sum([row_high, row_low], [low, high]),
        ]
        gap = np.empty(self.joint.shape)
        for us, zs in blocks(*self.joint.shape):
            rest = self.joint[us, zs]
            for left, right in parts:
                rest = np.subtract(rest, left[us, zs] @ right[us], out=gap[us, zs])
        # What rounding the marginals left out shows as row and column sums, which are truly 0.
        by_row = np.einsum("uzw->uz", gap) - row_low * low.sum(axis=1, keepdims=True)
        by_column = np.einsum("uzw->uw", gap) - low * row_low.sum(axis=1, keepdims=True)
        by_column -= by_row.sum(axis=1, keepdims=True) * marginal
        shares = _quotient(self.rows, self.slices)
        left, right = _outer_sum([row_low, by_row, shares], [low, marginal, by_column])
        for us, zs in blocks(*self.joint.shape):
            gap[us, zs] -= left[us, zs] @ right[us]
        if gap.size <= EXACT_CELLS:
            noise = 1e-19 * self.rows[:, :, None] * marginal[:, None, :]
            if (abs(gap) < noise).any():
                return self._exact_gap()
        return gap

    def _exact_gap(self) -> Floats:
        joint = as_fractions(self.joint)
        rows, columns = joint.sum(axis=2, keepdims=True), joint.sum(axis=1, keepdims=True)
        slices = rows.sum(axis=1, keepdims=True)
        return (joint - rows * (columns / np.where(slices > 0, slices, 1))).astype(np.float64)

    def pair(self) -> Pair:
        """The table and the product of its marginals, with one row for each (u, z)."""
        marginal = self.marginal()
        width = marginal.shape[1]
        product = np.einsum("uz,uw->uzw", self.rows, marginal)
        pair = Pair(*(part.reshape(-1, width) for part in (self.joint, product, self.gap(marginal))))
        if self.rows[self.rows > 0].min() * marginal[marginal > 0].min() < FAINT:
            direct = np.log(self.joint / self.rows[:, :, None]) - np.log(marginal)[:, None, :]
            pair.known_log = np.where(pair.q < FAINT, direct.reshape(-1, width), pair.log_ratio())
        return pair
