"""The maximal leakage of a checked table."""

import math

import numpy as np

from symbounds.numeric.arguments import Floats
from symbounds.numeric.pairs import BLOCK, blocks
from symbounds.numeric.rounding import split
from symbounds.numeric.tables import FAINT, JointTable

_WEAK = 2e-3  # below this, rounding the rows' totals could cost more than 1e-12 of the result
_LIGHT = 1e-150  # a row of less mass is too near underflow for twice the precision


def leakage(table: JointTable) -> Floats:
    tops = _tops(table, table.joint)
    rounded = np.log(tops.sum(axis=1).max())
    if rounded > _WEAK:
        return rounded
    # A row's scale does not matter to the leakage, so lift the light ones clear of underflow.
    light = (table.rows > 0) & (table.rows < _LIGHT)
    if light.any():
        table = JointTable("joint", table.joint * np.where(light, 2.0**400, 1.0)[:, :, None])
    elif len(tops) == 1 and rounded > 1e-13 and (excess := _excess(table, tops[0])) is not None:
        return math.log1p(excess)
    # P(w | z) - P(w) in place of P(w | z) takes exactly 1 off the sum.
    return np.log1p(_tops(table, table.gap(table.marginal())).sum(axis=1).max())


def _tops(table: JointTable, cells: Floats) -> Floats:
    """For each u and w, the largest cells[u][z][w]/P(u, z), or 0 if that is more."""
    rows = np.where(table.rows > 0, table.rows, 1.0)[:, :, None]
    if cells.size <= BLOCK:
        return (cells / rows).max(axis=1, initial=0.0)
    combine, factors = (np.multiply, 1 / rows) if rows.min() > FAINT else (np.divide, rows)
    tops = np.zeros((len(cells), cells.shape[2]))
    with np.errstate():  # restores the buffer size
        np.setbufsize(256)  # with a larger buffer, NumPy copies out the broadcast factor, at twice the time
        for us, zs in blocks(*cells.shape, cells=4 * BLOCK):
            np.maximum(tops[us], combine(cells[us, zs], factors[us, zs]).max(axis=1), out=tops[us])
    return tops


def _excess(table: JointTable, tops: Floats) -> float | None:
    """The sum of the largest P(w | z), minus 1, in twice the precision. None if too many cells tie for largest.

    Only the rows' totals and the cells near `tops`, the rounded maxima, need that precision.
    """
    joint, rows = table.joint[0], table.rows[0]
    width = joint.shape[1]
    near = np.where(tops > 0, tops * (1 - (width + 4) * 2.0**-51), math.inf)
    shifts, factors = 2 * rows[:, None], 1 / np.where(rows > 0, rows, 1.0)[:, None]
    missed, places = np.empty(len(rows)), []
    with np.errstate():
        np.setbufsize(256)
        for _, zs in blocks(1, *joint.shape, cells=2 * BLOCK):
            # The leading parts of a row are multiples of one unit, so they add without rounding.
            work = joint[zs] + shifts[zs]
            work -= shifts[zs]
            missed[zs] = np.einsum("zw->z", work) - rows[zs]
            missed[zs] += np.einsum("zw->z", np.subtract(joint[zs], work, out=work))
            places.append(np.flatnonzero(np.multiply(joint[zs], factors[zs], out=work) >= near) + zs.start * width)
            if sum(map(len, places)) > 4 * width + joint.size // 50:
                return None
    z, w = np.divmod(np.concatenate(places), width)
    (top_high, top_low), (row_high, row_low) = split(tops[w]), split(rows[z])
    rest = joint[z, w] - top_high * row_high - top_high * row_low - top_low * row_high - top_low * row_low
    gains = np.full(width, -math.inf)
    np.maximum.at(gains, w, (rest - tops[w] * missed[z]) / rows[z])
    return math.fsum([-1.0, *tops.tolist(), gains[gains > -math.inf].sum()])
