"""Measures of dependence in a table joint[z][w], and given u in a table joint[u][z][w]. All in nats."""

import math
from collections.abc import Callable

import numpy as np

from symbounds.errors import InputError
from symbounds.numeric.arguments import NON_NEGATIVE, TINY, FloatRange, Floats, as_array, common_shape, plain
from symbounds.numeric.leakage import leakage
from symbounds.numeric.pairs import Pair, renyi
from symbounds.numeric.tables import FAINT, JointTable

_ORDER = FloatRange("positive", TINY, math.inf)
_WEAK_INFORMATION = 1e-6  # below this, rounding the marginals could cost more than 1e-12 of the result


@np.errstate(all="ignore")
def _measure(measure: Callable[..., Floats], axes: int, joint: object, **orders: Floats) -> Floats:
    """Apply `measure` to the last `axes` axes of `joint`. Earlier axes broadcast with the order."""
    tables = as_array("joint", joint)
    if tables.ndim < axes or tables.size == 0:
        layout = "joint[u][z][w]" if axes == 3 else "joint[z][w]"
        raise InputError(f"joint must be a table {layout} with entries, but has shape {tables.shape}")
    stack = tables.shape[:-axes]
    if not stack and not any(order.ndim for order in orders.values()):
        return plain(measure(JointTable("joint", tables), *map(float, orders.values())))
    read = np.empty(stack, dtype=object)
    for index in np.ndindex(stack):
        read[index] = JointTable("joint" + "".join(f"[{i}]" for i in index), tables[index])
    shape = common_shape({"tables in joint": stack, **{name: o.shape for name, o in orders.items()}})
    values = np.array([measure(*arguments) for arguments in np.broadcast(read, *orders.values())])
    return values.reshape(shape + values.shape[1:])


def _information(table: JointTable) -> Floats:
    total = 0.0
    for pair in table.rounded_pairs():
        total += pair.row_sums()[0]
        if total < _WEAK_INFORMATION and total < _WEAK_INFORMATION * pair.p.sum():
            break  # nearly independent so far, and likely to stay so
    else:
        if _WEAK_INFORMATION < total < math.inf:  # inf can only be a product that underflowed
            return total / table.total
    return table.pair().row_sums().sum() / table.total


def _density(table: JointTable) -> Floats:
    return table.pair().log_ratio().reshape(table.joint.shape)


def _norm(values: Floats, weights: Floats, t: float) -> Floats:
    """(E |values|^t)^(1/t), where an entry of weight 0 does not count."""
    sizes = np.where(weights > 0, np.abs(values), 0.0)
    top = sizes.max()
    if top == 0 or t == math.inf:
        return top
    sizes /= top
    if t < 0.01:  # the mean may be so near 1 that its power 1/t would magnify rounding
        shortfall = (weights * np.expm1(t * np.log(sizes))).sum() / weights.sum()
        if shortfall > -0.5:
            return top * np.exp(np.log1p(shortfall) / t)
    return top * ((weights * sizes**t).sum() / weights.sum()) ** (1 / t)


def _density_norm(table: JointTable, t: float) -> Floats:
    pair = table.pair()
    return _norm(pair.log_ratio() - pair.row_sums().sum() / table.total, pair.p, t)


def _kl_norm(table: JointTable, t: float) -> Floats:
    weights = table.rows.ravel()
    divergences = table.pair().row_sums() / weights
    faint = (table.rows > 0) & (table.rows < FAINT)
    if faint.any():  # such a row's terms underflow unless it is divided by its weight first
        posteriors = table.joint[faint] / table.rows[faint][:, None]
        divergences[faint.ravel()] = Pair(posteriors, table.marginal()[faint.nonzero()[0]]).row_sums()
    return _norm(divergences, weights, t)


def _renyi_information(table: JointTable, alpha: float) -> Floats:
    pair = table.pair()
    parts = (pair.p, pair.q, pair.known_gap, pair.known_log)
    whole = Pair(*(None if part is None else part.reshape(1, -1) for part in parts))
    return renyi(whole, np.array([table.total]), alpha)[0]


def mutual_information(joint: Floats) -> Floats:
    """I(Z; W)."""
    return _measure(_information, 2, joint)


def information_density(joint: Floats) -> Floats:
    """The table of i(z, w) = log P(z, w)/(P(z) P(w)): -inf in an empty cell, nan if P(z) P(w) = 0."""
    return _measure(lambda table: _density(table)[0], 2, joint)


def density_norm(joint: Floats, t: Floats) -> Floats:
    """(E |i - I|^t)^(1/t): the central moment of the information density, as a norm."""
    return _measure(_density_norm, 2, joint, t=_ORDER.read("t", t))


def kl_norm(joint: Floats, t: Floats) -> Floats:
    """(E D^t)^(1/t), where D = KL(P(w | Z) || P(w))."""
    return _measure(_kl_norm, 2, joint, t=_ORDER.read("t", t))


def renyi_information(joint: Floats, alpha: Floats) -> Floats:
    """The Rényi divergence of the table from the product of its marginals."""
    return _measure(_renyi_information, 2, joint, alpha=NON_NEGATIVE.read("alpha", alpha))


def maximal_leakage(joint: Floats) -> Floats:
    """The leakage from Z to W: log of the sum over w of the largest P(w | z), among z that can occur."""
    return _measure(leakage, 2, joint)


def conditional_mutual_information(joint: Floats) -> Floats:
    """I(Z; W | U)."""
    return _measure(_information, 3, joint)


def conditional_information_density(joint: Floats) -> Floats:
    """The table of i(z, w | u) = log P(z, w | u)/(P(z | u) P(w | u))."""
    return _measure(_density, 3, joint)


def conditional_density_norm(joint: Floats, t: Floats) -> Floats:
    """(E |i - I|^t)^(1/t), for the conditional density i and its mean I = I(Z; W | U)."""
    return _measure(_density_norm, 3, joint, t=_ORDER.read("t", t))


def conditional_kl_norm(joint: Floats, t: Floats) -> Floats:
    """(E D^t)^(1/t), where D = KL(P(w | U, Z) || P(w | U))."""
    return _measure(_kl_norm, 3, joint, t=_ORDER.read("t", t))


def conditional_renyi_information(joint: Floats, alpha: Floats) -> Floats:
    """The Rényi divergence of the table from P(u) P(z | u) P(w | u)."""
    return _measure(_renyi_information, 3, joint, alpha=NON_NEGATIVE.read("alpha", alpha))


def conditional_maximal_leakage(joint: Floats) -> Floats:
    """The largest leakage from Z to W given U = u, among u that can occur."""
    return _measure(leakage, 3, joint)
