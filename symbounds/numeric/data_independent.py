"""The data-independent bounds of the 2020 paper, which the corrigendum keeps."""

import math

import numpy as np

from symbounds.numeric.arguments import HUGE, FloatRange, Floats
from symbounds.numeric.registry import (
    AVERAGED_GAP,
    DRAWN_GAP,
    STANDARD_SETTING,
    SUBSET_AVERAGED_GAP,
    SUBSET_DRAWN_GAP,
    SUBSET_SETTING,
    register,
)
from symbounds.numeric.rounding import root, split, up, where

_T_FROM_ONE = FloatRange("finite and at least 1", 1, HUGE)
_ABOVE_ONE = FloatRange("finite and above 1", math.nextafter(1, 2), HUGE)

_KL_NORM = "kl_norm is (E D^t)^(1/t), for the posterior's divergence D from the prior"
_DENSITY_NORM = "information is I = E i and density_norm is (E |i - I|^t)^(1/t), for the density i"
_LEAKAGE = "leakage is the maximal leakage from the sample to W"
_SUBSET_LEAKAGE = "leakage is the conditional maximal leakage from S to W"
_RENYI = (
    "renyi_alpha and renyi_gamma are the Renyi divergences of the joint law from the product, "
    "of orders alpha and gamma = alpha/(alpha - 1)"
)


def _log_share(events: float, delta: Floats) -> Floats:
    return math.log(events) - np.log(delta)


def _moment(
    n: Floats, sigma: Floats, delta: Floats, t: Floats, norm: Floats, mean: Floats = 0.0, events: float = 2.0
) -> Floats:
    """sqrt(2 sigma²/n (mean + norm (events/delta)^(1/t) + log(events/delta))), rounded up."""
    # Beyond these ends the power is 1 or infinite in float64 anyway.
    order = 4 * where(t > 1e100, 1e100, where(t < 1e-6, 1e-6, t))
    # A rounded 1/t would cost up to 700u in the power, so the exponent is carried in two parts.
    exponent, _ = split(1 / order)
    high, low = split(order)
    remainder = ((1 - exponent * high) - exponent * low) / order
    share = _log_share(events, delta)
    # Only the fourth root of the power is formed: the radicand may overflow where the bound does not.
    power = np.power(events, exponent) * np.power(delta, -exponent) * np.exp(remainder * share)
    spread = (np.sqrt(norm) * power) * up(sigma * power * np.sqrt(2 / n))
    return up(np.hypot(where(norm == 0, 0.0, spread), root(mean + share, n, sigma)))


def _leakage(n: Floats, sigma: Floats, delta: Floats, leakage: Floats) -> Floats:
    return root(leakage + 2 * _log_share(2, delta), n, sigma)


def _renyi(n: Floats, sigma: Floats, delta: Floats, alpha: Floats, first: Floats, second: Floats) -> Floats:
    return _leakage(n, sigma, delta, first * ((alpha - 1) / alpha) + second / alpha)


@register("2020:27", AVERAGED_GAP, (*STANDARD_SETTING, _KL_NORM), "kl_norm", t=_T_FROM_ONE)
def pac_bayes_moment(*, n: Floats, sigma: Floats, delta: Floats, kl_norm: Floats, t: Floats) -> Floats:
    """sqrt(2 sigma^2/n (kl_norm/(delta/2)^(1/t) + log(2/delta)))"""
    return _moment(n, sigma, delta, t, kl_norm)


@register(
    "2020:27:one-sided",
    "with probability at least 1 - delta over the sample, E[gen | sample]",
    (*STANDARD_SETTING, _KL_NORM),
    "kl_norm",
)
def pac_bayes_moment_one_sided(*, n: Floats, sigma: Floats, delta: Floats, kl_norm: Floats, t: Floats) -> Floats:
    """sqrt(2 sigma^2/n (kl_norm/(delta/2)^(1/t) + log(2/delta)))"""
    return _moment(n, sigma, delta, t, kl_norm)


@register("2020:27:thirds", AVERAGED_GAP, (*STANDARD_SETTING, _KL_NORM), "kl_norm")
def pac_bayes_moment_thirds(*, n: Floats, sigma: Floats, delta: Floats, kl_norm: Floats, t: Floats) -> Floats:
    """sqrt(2 sigma^2/n (kl_norm/(delta/3)^(1/t) + log(3/delta)))"""
    return _moment(n, sigma, delta, t, kl_norm, events=3.0)


@register("2020:35", DRAWN_GAP, (*STANDARD_SETTING, _DENSITY_NORM), "information", t=_T_FROM_ONE)
def single_draw_moment(
    *, n: Floats, sigma: Floats, delta: Floats, information: Floats, density_norm: Floats, t: Floats
) -> Floats:
    """sqrt(2 sigma^2/n (information + density_norm/(delta/2)^(1/t) + log(2/delta)))"""
    return _moment(n, sigma, delta, t, density_norm, information)


@register("2020:41", DRAWN_GAP, (*STANDARD_SETTING, _LEAKAGE), "leakage")
def single_draw_leakage(*, n: Floats, sigma: Floats, delta: Floats, leakage: Floats) -> Floats:
    """sqrt(2 sigma^2/n (leakage + 2 log(2/delta)))"""
    return _leakage(n, sigma, delta, leakage)


@register("2020:42", DRAWN_GAP, (*STANDARD_SETTING, _RENYI), "renyi_alpha", alpha=_ABOVE_ONE)
def single_draw_renyi(
    *, n: Floats, sigma: Floats, delta: Floats, alpha: Floats, renyi_alpha: Floats, renyi_gamma: Floats
) -> Floats:
    """sqrt(2 sigma^2/n (renyi_alpha/gamma + renyi_gamma/alpha + 2 log(2/delta)))"""
    return _renyi(n, sigma, delta, alpha, renyi_alpha, renyi_gamma)


@register("2020:96", SUBSET_AVERAGED_GAP, (*SUBSET_SETTING, _KL_NORM), "kl_norm", t=_T_FROM_ONE)
def subset_pac_bayes_moment(*, n: Floats, delta: Floats, kl_norm: Floats, t: Floats) -> Floats:
    """sqrt(2/n (kl_norm/(delta/2)^(1/t) + log(2/delta)))"""
    return _moment(n, 1.0, delta, t, kl_norm)


@register("2020:99", SUBSET_DRAWN_GAP, (*SUBSET_SETTING, _DENSITY_NORM), "information", t=_T_FROM_ONE)
def subset_single_draw_moment(
    *, n: Floats, delta: Floats, information: Floats, density_norm: Floats, t: Floats
) -> Floats:
    """sqrt(2/n (information + density_norm/(delta/2)^(1/t) + log(2/delta)))"""
    return _moment(n, 1.0, delta, t, density_norm, information)


@register("2020:101", SUBSET_DRAWN_GAP, (*SUBSET_SETTING, _SUBSET_LEAKAGE), "leakage")
def subset_single_draw_leakage(*, n: Floats, delta: Floats, leakage: Floats) -> Floats:
    """sqrt(2/n (leakage + 2 log(2/delta)))"""
    return _leakage(n, 1.0, delta, leakage)


@register("2020:102", SUBSET_DRAWN_GAP, (*SUBSET_SETTING, _RENYI), "renyi_alpha", alpha=_ABOVE_ONE)
def subset_single_draw_renyi(
    *, n: Floats, delta: Floats, alpha: Floats, renyi_alpha: Floats, renyi_gamma: Floats
) -> Floats:
    """sqrt(2/n (renyi_alpha/gamma + renyi_gamma/alpha + 2 log(2/delta)))"""
    return _renyi(n, 1.0, delta, alpha, renyi_alpha, renyi_gamma)
