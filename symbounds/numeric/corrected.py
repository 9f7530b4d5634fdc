"""The corrected data-dependent bounds (3), (4), (7) and (8): as printed, for a free λ, and over a grid."""

from typing import Any

import numpy as np

from symbounds.numeric.arguments import BELOW_ONE, FROM_TWO, HUGE, OPEN_UNIT, FloatRange, Floats, plain, read_all
from symbounds.numeric.containers import entrywise
from symbounds.numeric.registry import (
    AVERAGED_GAP,
    DRAWN_GAP,
    STANDARD_SETTING,
    SUBSET_AVERAGED_GAP,
    SUBSET_DRAWN_GAP,
    SUBSET_SETTING,
    register,
)
from symbounds.numeric.rounding import root, signed_sum

_FIXED_LAM = "lam is chosen before the data are seen"
_PLANNED = {"information": FloatRange("finite and at least 0", 0, HUGE), "delta": OPEN_UNIT}


def _printed_price(ops: Any, n: Floats, delta: Floats) -> Floats:
    return ops.log(n) / 2 - ops.log(delta)


def _free_price(ops: Any, lam: Floats, delta: Floats) -> Floats:
    return -ops.log1p(-lam) / 2 - ops.log(delta)


def _grid_price(ops: Any, k: Floats, delta: Floats) -> Floats:
    return k / 2 + ops.log(k * (k + 1)) - ops.log(delta)


def _grid_thresholds() -> Floats:
    """The values of information + log(1/delta) past which k + 1 beats k. They increase with k."""
    k = np.arange(1.0, 41.0)  # past 40, lam_k is within 1e-17 of 1 and a larger k gains nothing visible
    price = _grid_price(np, k, 1.0)
    return np.diff(price) * np.expm1(k[:-1]) / -np.expm1(-1.0) - price[:-1]


_GRID_THRESHOLDS = _grid_thresholds()


def as_printed(n: Floats, sigma: Floats, delta: Floats, information: Floats) -> Floats:
    """The right side that (3), (4), (7) and (8) share."""
    return root(signed_sum(information, _printed_price, n, delta), n - 1, sigma)


def _free(n: Floats, sigma: Floats, delta: Floats, information: Floats, lam: Floats) -> Floats:
    return root(signed_sum(information, _free_price, lam, delta), lam * n, sigma)


def _grid(n: Floats, sigma: Floats, delta: Floats, information: Floats, k: Floats | None) -> Floats:
    if k is None:
        # The radicand grows with k, so if any is negative then so is the first, which is chosen here.
        k = _GRID_THRESHOLDS.searchsorted(information - np.log(delta)) + 1.0
    return root(signed_sum(information, _grid_price, k, delta), -np.expm1(-k) * n, sigma)


@register("3", AVERAGED_GAP, STANDARD_SETTING, "kl", n=FROM_TWO)
def pac_bayes(*, n: Floats, sigma: Floats, delta: Floats, kl: Floats) -> Floats:
    """sqrt(2 sigma^2/(n - 1) (kl + log(sqrt(n)/delta)))"""
    return as_printed(n, sigma, delta, kl)


@register("4", DRAWN_GAP, STANDARD_SETTING, "density", n=FROM_TWO)
def single_draw(*, n: Floats, sigma: Floats, delta: Floats, density: Floats) -> Floats:
    """sqrt(2 sigma^2/(n - 1) (density + log(sqrt(n)/delta)))"""
    return as_printed(n, sigma, delta, density)


@register("7", SUBSET_AVERAGED_GAP, SUBSET_SETTING, "kl", n=FROM_TWO)
def subset_pac_bayes(*, n: Floats, delta: Floats, kl: Floats) -> Floats:
    """sqrt(2/(n - 1) (kl + log(sqrt(n)/delta)))"""
    return as_printed(n, 1.0, delta, kl)


@register("8", SUBSET_DRAWN_GAP, SUBSET_SETTING, "density", n=FROM_TWO)
def subset_single_draw(*, n: Floats, delta: Floats, density: Floats) -> Floats:
    """sqrt(2/(n - 1) (density + log(sqrt(n)/delta)))"""
    return as_printed(n, 1.0, delta, density)


@register("3:free-lambda", AVERAGED_GAP, (*STANDARD_SETTING, _FIXED_LAM), "kl")
def pac_bayes_free(*, n: Floats, sigma: Floats, delta: Floats, kl: Floats, lam: Floats) -> Floats:
    """sqrt(2 sigma^2/(lam n) (kl + log(1/(delta sqrt(1 - lam)))))"""
    return _free(n, sigma, delta, kl, lam)


@register("4:free-lambda", DRAWN_GAP, (*STANDARD_SETTING, _FIXED_LAM), "density")
def single_draw_free(*, n: Floats, sigma: Floats, delta: Floats, density: Floats, lam: Floats) -> Floats:
    """sqrt(2 sigma^2/(lam n) (density + log(1/(delta sqrt(1 - lam)))))"""
    return _free(n, sigma, delta, density, lam)


@register("7:free-lambda", SUBSET_AVERAGED_GAP, (*SUBSET_SETTING, _FIXED_LAM), "kl")
def subset_pac_bayes_free(*, n: Floats, delta: Floats, kl: Floats, lam: Floats) -> Floats:
    """sqrt(2/(lam n) (kl + log(1/(delta sqrt(1 - lam)))))"""
    return _free(n, 1.0, delta, kl, lam)


@register("8:free-lambda", SUBSET_DRAWN_GAP, (*SUBSET_SETTING, _FIXED_LAM), "density")
def subset_single_draw_free(*, n: Floats, delta: Floats, density: Floats, lam: Floats) -> Floats:
    """sqrt(2/(lam n) (density + log(1/(delta sqrt(1 - lam)))))"""
    return _free(n, 1.0, delta, density, lam)


@register("3:grid", AVERAGED_GAP, STANDARD_SETTING, "kl")
def pac_bayes_grid(*, n: Floats, sigma: Floats, delta: Floats, kl: Floats, k: Floats | None = None) -> Floats:
    """sqrt(2 sigma^2/((1 - exp(-k)) n) (kl + k/2 + log(k (k + 1)/delta))), by default at the best k"""
    return _grid(n, sigma, delta, kl, k)


@register("4:grid", DRAWN_GAP, STANDARD_SETTING, "density")
def single_draw_grid(*, n: Floats, sigma: Floats, delta: Floats, density: Floats, k: Floats | None = None) -> Floats:
    """sqrt(2 sigma^2/((1 - exp(-k)) n) (density + k/2 + log(k (k + 1)/delta))), by default at the best k"""
    return _grid(n, sigma, delta, density, k)


@register("7:grid", SUBSET_AVERAGED_GAP, SUBSET_SETTING, "kl")
def subset_pac_bayes_grid(*, n: Floats, delta: Floats, kl: Floats, k: Floats | None = None) -> Floats:
    """sqrt(2/((1 - exp(-k)) n) (kl + k/2 + log(k (k + 1)/delta))), by default at the best k"""
    return _grid(n, 1.0, delta, kl, k)


@register("8:grid", SUBSET_DRAWN_GAP, SUBSET_SETTING, "density")
def subset_single_draw_grid(*, n: Floats, delta: Floats, density: Floats, k: Floats | None = None) -> Floats:
    """sqrt(2/((1 - exp(-k)) n) (density + k/2 + log(k (k + 1)/delta))), by default at the best k"""
    return _grid(n, 1.0, delta, density, k)


@entrywise
def best_lam(*, information: Floats, delta: Floats) -> Floats:
    """The lam that makes the `_free` bounds smallest at a planned value of the information term.

    Plan the value before seeing the data. To choose afterwards, use the `_grid` bounds.
    """
    given = {"information": information, "delta": delta}
    read_all(_PLANNED, given)
    # The odds y = lam/(1 - lam) solve y - log(1 + y) = goal, which is convex: Newton descends from above.
    goal = 2 * np.minimum(given["information"] - np.log(given["delta"]), 1e17)
    odds = goal + np.sqrt(2 * goal)
    for _ in range(5):
        odds = odds - (odds - np.log1p(odds) - goal) * (1 + odds) / odds
    return plain(np.minimum(odds / (1 + odds), BELOW_ONE))
