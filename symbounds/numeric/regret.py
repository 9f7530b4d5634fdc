"""Bounds on regret, and bounds that hold at all times at once."""

import numpy as np

from symbounds.numeric.arguments import BELOW_ONE, FINITE_LIST, FROM_ONE, FROM_TWO, POSITIVE, SIZE, FloatRange, Floats
from symbounds.numeric.registry import BOUNDED, PRIOR, register
from symbounds.numeric.rounding import product, root, total, up, where

_CONVEX = ("the losses and the domain are convex", "|w_1 - u| <= distance, and no gradient is longer than lipschitz")


@register(
    "ville",
    "Pr(M_t >= level for some t)",
    ("M is a supermartingale that is never negative, with M_0 = start",),
    start=SIZE,
    level=POSITIVE,
)
def ville(*, start: Floats, level: Floats) -> Floats:
    """start/level"""
    return where(start == 0, 0.0, up(start / level))


@register(
    "time-uniform-pac-bayes",
    "with probability at least 1 - delta, for all t and Q at once, the sum to t of lam_j E_Q[L(w) - loss(w, Z_j)]",
    (*BOUNDED, PRIOR, "each lam_j > 0 is chosen before Z_j is seen", "squared_rates is the sum to t of the lam_j^2"),
    "kl",
    squared_rates=SIZE,
)
def time_uniform_pac_bayes(*, delta: Floats, kl: Floats, squared_rates: Floats) -> Floats:
    """squared_rates/8 + kl + log(1/delta)"""
    return up(squared_rates / 8 + kl - np.log(delta))


@register(
    "exponential-weights",
    "the regret of exponential weights against the best expert",
    ("each loss lies in [0, 1]",),
    rounds=FROM_ONE,
    experts=FROM_TWO,
)
def exponential_weights(*, rounds: Floats, experts: Floats, eta: Floats | None = None) -> Floats:
    """log(experts)/eta + eta rounds/8, by default at the best eta"""
    if eta is None:
        return root(np.log(experts) * rounds, 1.0, 0.5)
    return up(np.log(experts) / eta + eta * (rounds / 8))


@register(
    "ucb-regret",
    "the expected regret of UCB",
    (
        "the rewards are independent and 1-sub-Gaussian",
        "an arm's index after s pulls is its mean plus sqrt(4 log(rounds)/s)",
        "gaps lists each arm's shortfall from the best mean",
    ),
    rounds=FROM_TWO,
    gaps=FINITE_LIST,
)
def ucb_regret(*, rounds: Floats, gaps: Floats) -> Floats:
    """the sum over the positive gaps of 3 gap + 16 log(rounds)/gap"""
    regret = total(where(gaps > 0, 3 * gaps + 16 * np.log(rounds)[..., None] / gaps, 0.0))
    return where(regret == 0, 0.0, up(regret))


@register(
    "online-gradient-descent",
    "the regret of projected online gradient descent against a point u",
    _CONVEX,
    rounds=FROM_ONE,
)
def online_gradient_descent(
    *, rounds: Floats, distance: Floats, lipschitz: Floats, eta: Floats | None = None
) -> Floats:
    """distance^2/(2 eta) + eta lipschitz^2 rounds/2, by default at the best eta"""
    if eta is None:
        return up(product(distance, lipschitz, np.sqrt(rounds)))
    return up(product(distance, distance, 0.5, over=eta) + product(eta, lipschitz, lipschitz, rounds / 2))


@register(
    "online-gradient-descent:b",
    "the mean risk of the average iterate, less the risk of u",
    (*_CONVEX, "one pass is made over n i.i.d. examples, at the rate distance/(lipschitz sqrt(n))"),
)
def stochastic_gradient_descent(*, n: Floats, distance: Floats, lipschitz: Floats) -> Floats:
    """distance lipschitz/sqrt(n)"""
    return up(product(distance, lipschitz, over=np.sqrt(n)))


@register(
    "geometric-drift",
    "E M_n",
    ("M is never negative, with E M_0 = start", "given the past, the mean of M_t is at most rho M_(t-1) + gain"),
    falls_with_n=False,
    start=SIZE,
    rho=FloatRange("in [0, 1)", 0, BELOW_ONE),
    gain=SIZE,
)
def geometric_drift(*, n: Floats, start: Floats, rho: Floats, gain: Floats) -> Floats:
    """rho^n start + gain (1 - rho^n)/(1 - rho)"""
    quarter = np.power(rho, n / 4)  # The whole power may underflow where its product with the start does not.
    value = product(quarter, quarter, quarter, quarter, start) + gain * (np.expm1(n * np.log(rho)) / (rho - 1))
    return where((gain == 0) & (np.minimum(start, rho) == 0), 0.0, up(value))
