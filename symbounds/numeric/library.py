"""The field's standard bounds on a risk, a generalization gap or an expectation."""

import math

import numpy as np

from symbounds.numeric.arguments import FROM_TWO, NON_NEGATIVE, NON_NEGATIVE_LIST, TINY, FloatRange, Floats
from symbounds.numeric.corrected import as_printed
from symbounds.numeric.inverse import invert
from symbounds.numeric.registry import (
    BOUNDED,
    DRAWN_GAP,
    PRIOR,
    STANDARD_SETTING,
    SUB_GAUSSIAN,
    SUBSET_SETTING,
    register,
)
from symbounds.numeric.rounding import root, total, up, where

_LOG_TWO = math.log(2)
_FOR_ALL = "with probability at least 1 - delta, for all"
_RISK = f"{_FOR_ALL} posteriors Q at once, the population risk of Q"
_HYPOTHESIS_GAP = f"{_FOR_ALL} hypotheses w at once, gen(w)"


@register(
    "subgaussian-maximum",
    "E max(X_1, ..., X_count)",
    ("each X_i is centred and sigma-sub-Gaussian; they may be dependent",),
    count=FROM_TWO,
)
def subgaussian_maximum(*, count: Floats, sigma: Floats) -> Floats:
    """sigma sqrt(2 log(count))"""
    return root(np.log(count), 1.0, sigma)


@register("xu-raginsky", "|E gen|", (*STANDARD_SETTING, "information is I(W; sample)"), "information")
def xu_raginsky(*, n: Floats, sigma: Floats, information: Floats) -> Floats:
    """sqrt(2 sigma^2 information/n)"""
    return root(information, n, sigma)


@register(
    "individual-sample",
    "|E gen|",
    (*STANDARD_SETTING, "informations lists I(W; Z_i) for each of the n examples"),
    informations=NON_NEGATIVE_LIST,
)
def individual_sample(*, sigma: Floats, informations: Floats) -> Floats:
    """the mean over i of sqrt(2 sigma^2 informations[i])"""
    roots = total(np.sqrt(informations))
    return where(roots == 0, 0.0, up(roots * math.sqrt(2) / informations.shape[-1] * sigma))


@register(
    "steinke-zakynthinou",
    "|E gen|",
    (
        *SUBSET_SETTING,
        "the supersample is i.i.d., and W depends on the selected half alone",
        "information is I(W; S | supersample)",
    ),
    "information",
)
def steinke_zakynthinou(*, n: Floats, information: Floats) -> Floats:
    """sqrt(2 information/n)"""
    return root(information, n)


@register("mcallester", f"{_FOR_ALL} posteriors Q at once, |E_Q gen|", (*SUB_GAUSSIAN, PRIOR), "kl", n=FROM_TWO)
def mcallester(*, n: Floats, sigma: Floats, delta: Floats, kl: Floats) -> Floats:
    """sqrt(2 sigma^2/(n - 1) (kl + log(sqrt(n)/delta)))"""
    return as_printed(n, sigma, delta, kl)


@register(
    "disintegrated",
    DRAWN_GAP,
    (*SUB_GAUSSIAN, "density is log dQ/dP at W, for the posterior Q and a prior P that does not depend on the sample"),
    "density",
    n=FROM_TWO,
)
def disintegrated(*, n: Floats, sigma: Floats, delta: Floats, density: Floats) -> Floats:
    """sqrt(2 sigma^2/(n - 1) (density + log(sqrt(n)/delta)))"""
    return as_printed(n, sigma, delta, density)


def _maurer_budget(n: Floats, delta: Floats, kl: Floats) -> Floats:
    return (kl + (_LOG_TWO + np.log(n) / 2 - np.log(delta))) / n


@register("seeger-maurer", _RISK, (*BOUNDED, PRIOR), "kl")
def seeger_maurer(*, n: Floats, delta: Floats, kl: Floats, empirical_risk: Floats) -> Floats:
    """kl_inverse(empirical_risk, (kl + log(2 sqrt(n)/delta))/n)"""
    return invert(empirical_risk, up(_maurer_budget(n, delta, kl)))


@register("seeger-maurer:pinsker", f"{_FOR_ALL} posteriors Q at once, |E_Q gen|", (*BOUNDED, PRIOR), "kl")
def seeger_maurer_pinsker(*, n: Floats, delta: Floats, kl: Floats) -> Floats:
    """sqrt((kl + log(2 sqrt(n)/delta))/(2 n))"""
    return root(_maurer_budget(n, delta, kl), 1.0, 0.5)


@register("catoni", _RISK, (*BOUNDED, PRIOR, "b is chosen before the data are seen"), "kl")
def catoni(*, n: Floats, delta: Floats, kl: Floats, empirical_risk: Floats, b: Floats) -> Floats:
    """(1 - exp(-b empirical_risk - (kl + log(1/delta))/n))/(1 - exp(-b))"""
    return up(np.expm1(-b * empirical_risk - (kl - np.log(delta)) / n) / np.expm1(-b))


@register("pac-bayes-lambda", _RISK, (*BOUNDED, PRIOR), "kl", lam=FloatRange("in (0, 2)", TINY, 2 - 2.0**-52))
def pac_bayes_lambda(
    *, n: Floats, delta: Floats, kl: Floats, empirical_risk: Floats, lam: Floats | None = None
) -> Floats:
    """(empirical_risk + (kl + log(2 sqrt(n)/delta))/(lam n))/(1 - lam/2), by default at the best lam"""
    budget = _maurer_budget(n, delta, kl)
    if lam is None:
        lam = 2 / (1 + np.sqrt(1 + 2 * empirical_risk / budget))
    return up((empirical_risk + budget / lam) / (1 - lam / 2))


@register(
    "lambda-grid",
    f"{_FOR_ALL} posteriors Q at once, E_Q gen",
    (*BOUNDED, PRIOR),
    "kl",
    delta=FloatRange("in (0, 1/e]", TINY, math.exp(-1)),
)
def lambda_grid(*, n: Floats, delta: Floats, kl: Floats) -> Floats:
    """3/4 sqrt((kl + log(J/delta))/n), where J = ceil(log2(sqrt(2 n))) + 1"""
    # ceil(log2(2n)) is the bit length of 2n - 1, which a floating logarithm can miss.
    _, bits = np.frexp(2 * n - 1)
    points = (bits + 1) // 2 + 1.0
    return root(kl + (np.log(points) - np.log(delta)), 2 * n, 0.75)


@register(
    "occam",
    _HYPOTHESIS_GAP,
    (*BOUNDED, "prior is P(w), for a distribution P on a countable class, fixed before the data are seen"),
    prior=FloatRange("in (0, 1]", TINY, 1),
)
def occam(*, n: Floats, delta: Floats, prior: Floats) -> Floats:
    """sqrt((log(1/prior) + log(1/delta))/(2 n))"""
    return root(-np.log(prior) - np.log(delta), n, 0.5)


@register(
    "occam",
    _HYPOTHESIS_GAP,
    (*BOUNDED, "bits is the length of w in a prefix-free code, fixed before the data are seen"),
    "bits",
    bits=NON_NEGATIVE,
)
def occam_bits(*, n: Floats, delta: Floats, bits: Floats) -> Floats:
    """sqrt((bits log(2) + log(1/delta))/(2 n))

    This is `occam` at prior = 2^-bits, which is too small for a float past 1074 bits.
    """
    return root(bits * _LOG_TWO - np.log(delta), n, 0.5)
