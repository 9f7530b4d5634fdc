"""Bounds from named laws: moments, privacy noise, coverage and the binomial tail."""

import math

import numpy as np

from symbounds.numeric.arguments import FROM_ONE, HUGE, POSITIVE, TINY, FloatRange, Floats
from symbounds.numeric.binomial import MOST_TRIALS, upper_limit
from symbounds.numeric.registry import register
from symbounds.numeric.rounding import product, root, up

_TAIL = ("X >= 0, and Pr(X > t) <= factor exp(-t^2/(2 sigma^2)) for all t >= 0",)
_FACTOR = FloatRange("finite and at least 1", 1, HUGE)
_SENSITIVITY = "one person moves the released number by at most sensitivity"


@register("layer-cake:b", "E X^2", _TAIL, factor=_FACTOR)
def second_moment_from_tail(*, sigma: Floats, factor: Floats) -> Floats:
    """2 sigma^2 (1 + log(factor))"""
    return up(product(sigma, sigma, 2 + 2 * np.log(factor)))


@register("layer-cake:b-mean", "E X", _TAIL, factor=_FACTOR)
def mean_from_tail(*, sigma: Floats, factor: Floats) -> Floats:
    """sigma sqrt(2 (1 + log(factor)))"""
    return root(1 + np.log(factor), 1.0, sigma)


@register(
    "maurer",
    "E exp(n kl(the sample's mean || its expectation))",
    ("the n variables are i.i.d., and lie in [0, 1]",),
    falls_with_n=False,
)
def maurer(*, n: Floats) -> Floats:
    """2 sqrt(n)"""
    return up(2 * np.sqrt(n))


@register(
    "gaussian-mechanism:a",
    "the least scale of Laplace noise that gives epsilon-differential privacy",
    (_SENSITIVITY,),
    epsilon=POSITIVE,
    sensitivity=POSITIVE,
)
def laplace_mechanism(*, epsilon: Floats, sensitivity: Floats) -> Floats:
    """sensitivity/epsilon"""
    return up(sensitivity / epsilon)


@register(
    "gaussian-mechanism",
    "the least standard deviation of Gaussian noise that gives (epsilon, delta)-differential privacy",
    (_SENSITIVITY,),
    epsilon=FloatRange("in (0, 1]", TINY, 1),
    delta=FloatRange("in (0, 0.9]", TINY, 0.9),
    sensitivity=POSITIVE,
)
def gaussian_mechanism(*, epsilon: Floats, delta: Floats, sensitivity: Floats) -> Floats:
    """sensitivity sqrt(2 log(1.25/delta))/epsilon"""
    return up(product(sensitivity, np.sqrt(2 * (math.log(1.25) - np.log(delta))), over=epsilon))


@register(
    "conformal-coverage:k",
    "Pr(a new score exceeds the rank-th smallest of n)",
    ("the n + 1 scores are i.i.d.",),
    at_most=("rank", "n"),
    falls_with_n=False,
    rank=FROM_ONE,
)
def conformal_miscoverage(*, n: Floats, rank: Floats) -> Floats:
    """1 - rank/(n + 1)"""
    return up((n - rank + 1) / (n + 1))


@register(
    "test-set-bound",
    "with probability at least 1 - delta, the error rate",
    ("errors counts the mistakes of a fixed classifier on n i.i.d. examples",),
    at_most=("errors", "n"),
    n=FloatRange("an integer from 1 to 1e9", 1, MOST_TRIALS, integer=True),
    errors=FloatRange("an integer from 0 to 1e9", 0, MOST_TRIALS, integer=True),
)
def clopper_pearson(*, n: Floats, errors: Floats, delta: Floats) -> Floats:
    """the largest p with Pr(Binomial(n, p) <= errors) >= delta"""
    return np.vectorize(upper_limit, otypes=[float])(n, errors, delta)
