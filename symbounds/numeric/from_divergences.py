"""What a divergence implies for a test, an event or a learner."""

import math
from typing import Any

import numpy as np

from symbounds.numeric.arguments import (
    FINITE,
    FROM_ONE,
    FROM_TWO,
    HUGE,
    NON_NEGATIVE,
    NON_NEGATIVE_LIST,
    OPEN_UNIT,
    SIZE,
    TINY,
    UNIT,
    FloatRange,
    Floats,
    require_same_length,
)
from symbounds.numeric.inverse import invert
from symbounds.numeric.library import individual_sample, seeger_maurer
from symbounds.numeric.registry import BOUNDED, DRAWN_GAP, PRIOR, STANDARD_SETTING, SUB_GAUSSIAN, SUBSET, register
from symbounds.numeric.rounding import product, recompute, root, signed_sum, total, up, where

_POSITIVE_LIST = FloatRange("positive and finite", TINY, HUGE, vector=True)
_LANGEVIN = (
    "step t is W_t = W_(t-1) - rates[t] g(W_(t-1), one example) + noises[t] N(0, I), on a fixed schedule",
    "|g| <= lipschitz",
)
_ORDER = FloatRange("finite and above 1", math.nextafter(1, 2), HUGE)
_BETWEEN = ("kl is KL(P || Q)",)


@register("pinsker", "the total variation between P and Q", _BETWEEN, "kl")
def pinsker(*, kl: Floats) -> Floats:
    """sqrt(kl/2)"""
    return root(kl, 1.0, 0.5)


@register("pinsker:c", "the total variation between P and Q", _BETWEEN, "kl")
def bretagnolle_huber(*, kl: Floats) -> Floats:
    """1 - exp(-kl)/2"""
    return up((1 - np.expm1(-kl)) / 2)


@register("hellinger:kl", "the squared Hellinger distance, which lies in [0, 2]", _BETWEEN, "kl")
def squared_hellinger(*, kl: Floats) -> Floats:
    """2 - 2 exp(-kl/2)"""
    return where(kl == 0, 0.0, up(-2 * np.expm1(-kl / 2)))


@register(
    "hellinger:tv",
    "the total variation between P and Q",
    ("squared_hellinger is the integral of (sqrt(dP) - sqrt(dQ))^2",),
    squared_hellinger=FloatRange("in [0, 2]", 0, 2),
)
def tv_from_hellinger(*, squared_hellinger: Floats) -> Floats:
    """sqrt(squared_hellinger (1 - squared_hellinger/4))"""
    return where(squared_hellinger == 0, 0.0, up(np.sqrt(squared_hellinger) * np.sqrt(1 - squared_hellinger / 4)))


@register(
    "chi-square-shift",
    "|E_P f - E_Q f|",
    ("chi_square is the divergence of P from Q", "variance is that of f under Q"),
    chi_square=SIZE,
    variance=SIZE,
)
def chi_square_shift(*, chi_square: Floats, variance: Floats) -> Floats:
    """sqrt(chi_square variance)"""
    return where((chi_square == 0) | (variance == 0), 0.0, up(np.sqrt(chi_square) * np.sqrt(variance)))


@register("rare-event", "P(A)", (*_BETWEEN, "Q(A) <= probability"), "kl", probability=OPEN_UNIT)
def rare_event(*, kl: Floats, probability: Floats) -> Floats:
    """(kl + log(2))/log(1/probability)"""
    return up((kl + math.log(2)) / -np.log(probability))


@register(
    "renyi-privacy",
    "the least epsilon with P(A) <= exp(epsilon) Q(A) + delta for all A",
    ("renyi is the divergence of order alpha of P from Q",),
    alpha=_ORDER,
    renyi=SIZE,
)
def renyi_privacy(*, alpha: Floats, renyi: Floats, delta: Floats) -> Floats:
    """renyi + log(1/delta)/(alpha - 1)"""
    return up(renyi - np.log(delta) / (alpha - 1))


@register(
    "fano:entropy",
    "H(V | a guess)",
    ("V takes count values", "probability is that of the guess being wrong"),
    count=FROM_ONE,
    probability=UNIT,
)
def fano_entropy(*, count: Floats, probability: Floats) -> Floats:
    """log(2) + probability log(count)"""
    return up(math.log(2) + probability * np.log(count))


@register(
    "fano",
    "Pr(a guess from X equals V)",
    ("V is uniform on count values", "information is I(V; X), or the mean of KL(P_v || Q) for any one Q"),
    "information",
    count=FROM_TWO,
)
def fano(*, count: Floats, information: Floats) -> Floats:
    """(information + log(2))/log(count)"""
    return up((information + math.log(2)) / np.log(count))


@register(
    "f-data-processing:c",
    "P(A)",
    ("probability is Q(A)", "renyi is the divergence of order alpha of P from Q"),
    alpha=_ORDER,
    renyi=SIZE,
    probability=UNIT,
)
def renyi_event(*, alpha: Floats, renyi: Floats, probability: Floats) -> Floats:
    """(exp(renyi) probability)^((alpha - 1)/alpha)"""
    # exp magnifies an error in its argument, so each part of that is rounded to the safe side.
    power = (alpha - 1) / alpha
    gain, cost = power * renyi * (1 + 2.0**-50), -power * np.log(probability) * (1 - 10 * 2.0**-53)
    doubtful = (gain + cost > 30) & (abs(gain - cost) < 800)
    value = recompute(np.exp(gain - cost), doubtful, _renyi_event, alpha, renyi, probability)
    return where(probability == 0, 0.0, up(value))


def _renyi_event(ops: Any, alpha: Any, renyi: Any, probability: Any) -> Any:
    return ops.exp((renyi + ops.log(probability)) * (alpha - 1) / alpha)


@register(
    "evaluated-cmi:roots",
    "|E gen|",
    (
        *SUBSET,
        "the supersample is i.i.d., and W depends on the selected half alone",
        "informations lists I(the two losses on pair i; S_i | supersample) for each of the n pairs",
    ),
    informations=NON_NEGATIVE_LIST,
)
def evaluated_cmi(*, informations: Floats) -> Floats:
    """the mean over i of sqrt(2 informations[i])"""
    return individual_sample(sigma=1.0, informations=informations)


@register(
    "average-kl",
    "the mean population risk",
    (*BOUNDED, "empirical_risk is its mean over the sample and W", "information is I(W; sample)"),
    "information",
)
def average_kl(*, n: Floats, information: Floats, empirical_risk: Floats) -> Floats:
    """kl_inverse(empirical_risk, information/n)"""
    return invert(empirical_risk, where(information > 0, up(information / n), 0.0))


@register(
    "strong-converse",
    DRAWN_GAP,
    (*STANDARD_SETTING, "probability is that of the information density exceeding the fixed threshold"),
    at_most=("probability", "delta"),
    threshold=FINITE,
    probability=UNIT,
)
def strong_converse(*, n: Floats, sigma: Floats, delta: Floats, threshold: Floats, probability: Floats) -> Floats:
    """sqrt(2 sigma^2/n (threshold + log(2/(delta - probability))))"""
    return root(signed_sum(threshold, lambda ops, a, b: ops.log(2) - ops.log(a - b), delta, probability), n, sigma)


@register(
    "unexpected-bernstein",
    "with probability at least 1 - delta, for all posteriors Q at once, E_Q gen",
    (
        "the n examples are i.i.d., and |loss| <= b",
        PRIOR,
        "the rate eta = lam/b is chosen before the data are seen",
        "second_moment is the mean squared loss on the sample, averaged over Q",
    ),
    "kl",
    second_moment=SIZE,
)
def unexpected_bernstein(
    *, n: Floats, delta: Floats, kl: Floats, second_moment: Floats, b: Floats, lam: Floats
) -> Floats:
    """(-log(1 - lam) - lam)/(lam b) second_moment + b (kl + log(1/delta))/(lam n)"""
    # The logarithm cancels for small lam. There, the series has terms of one sign.
    series = np.polynomial.polynomial.polyval(lam, 1 / np.arange(2, 60))
    curvature = where(lam < 0.5, series, (-np.log1p(-lam) - lam) / (lam * lam))
    return up(product(curvature, lam, second_moment, over=b) + product(b, kl - np.log(delta), 1 / n, over=lam))


@register(
    "sgld",
    "I(the last iterate; sample)",
    _LANGEVIN,
    dimension=FROM_ONE,
    rates=_POSITIVE_LIST,
    noises=_POSITIVE_LIST,
)
def sgld(*, dimension: Floats, lipschitz: Floats, rates: Floats, noises: Floats) -> Floats:
    """the sum over t of dimension/2 log(1 + (rates[t] lipschitz/noises[t])^2/dimension)"""
    require_same_length(rates=rates, noises=noises)
    size, ratios = dimension[..., None], product(rates, lipschitz[..., None], over=noises)
    signal = product(ratios, ratios, over=size)
    logarithms = 2 * (np.log(rates) + np.log(lipschitz[..., None]) - np.log(noises)) - np.log(size)
    # log(1 + x) is x or log x, to the last digit, where x would underflow or overflow.
    terms = where(signal < 1e-290, ratios * ratios, size * where(signal > 1e300, logarithms, np.log1p(signal)))
    return up(total(terms) / 2 + rates.shape[-1] * TINY)


@register("sgld:gen", "|E gen|", (*SUB_GAUSSIAN, *_LANGEVIN), rates=_POSITIVE_LIST, noises=_POSITIVE_LIST)
def sgld_gap(*, n: Floats, sigma: Floats, lipschitz: Floats, rates: Floats, noises: Floats) -> Floats:
    """sigma lipschitz sqrt(the sum over t of (rates[t]/noises[t])^2/n)"""
    require_same_length(rates=rates, noises=noises)
    # Measured against the largest, no ratio that matters leaves the range of floats when it is squared.
    scale = (np.frexp(rates)[1] - np.frexp(noises)[1]).max(axis=-1)
    squares = total(product(rates, over=noises, halvings=scale[..., None]) ** 2)
    return up(product(sigma, lipschitz, np.sqrt(squares / n), halvings=-scale))


@register(
    "gaussian-posterior",
    "with probability at least 1 - delta, for all m at once, the risk of the classifier drawn from N(m, I)",
    ("the n examples are i.i.d.", "weight_norm is |m|, and empirical_risk is that of the drawn classifier"),
    weight_norm=NON_NEGATIVE,
)
def gaussian_posterior(*, n: Floats, delta: Floats, weight_norm: Floats, empirical_risk: Floats) -> Floats:
    """kl_inverse(empirical_risk, (weight_norm^2/2 + log(2 sqrt(n)/delta))/n)"""
    return seeger_maurer(n=n, delta=delta, kl=weight_norm * weight_norm / 2, empirical_risk=empirical_risk)
