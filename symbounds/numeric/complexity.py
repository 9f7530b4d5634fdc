"""Bounds from the complexity of a class, or the stability of an algorithm."""

import math

import numpy as np

from symbounds.numeric.arguments import FROM_ONE, HUGE, POSITIVE, SIZE, FloatRange, Floats
from symbounds.numeric.registry import BOUNDED, register
from symbounds.numeric.rounding import product, root, total, up, where

_LOG_TWO = math.log(2)
_LIKELY = "with probability at least 1 - delta"
_FIXED_CLASS = (*BOUNDED, "the class is separable, and is fixed before the data are seen")
_COMPLEXITY = "the Rademacher complexity (1/n) E sup of the sum of s_i a_i"


@register(
    "rademacher:b",
    f"{_LIKELY}, for all hypotheses w at once, gen(w)",
    (*_FIXED_CLASS, "complexity is the mean Rademacher complexity of the losses"),
    complexity=SIZE,
)
def rademacher(*, n: Floats, delta: Floats, complexity: Floats) -> Floats:
    """2 complexity + sqrt(log(1/delta)/(2 n))"""
    return up(2 * complexity + np.sqrt(-np.log(delta) / (2 * n)))


@register(
    "rademacher:c",
    f"{_LIKELY}, for all hypotheses w at once, gen(w)",
    (*_FIXED_CLASS, "complexity is the Rademacher complexity of the losses on this sample"),
    complexity=SIZE,
)
def empirical_rademacher(*, n: Floats, delta: Floats, complexity: Floats) -> Floats:
    """2 complexity + 3 sqrt(log(2/delta)/(2 n))"""
    return up(2 * complexity + 3 * np.sqrt((_LOG_TWO - np.log(delta)) / (2 * n)))


@register(
    "massart",
    _COMPLEXITY,
    ("the set has at most count points of R^n, all within radius of one point",),
    count=FROM_ONE,
    radius=SIZE,
)
def massart(*, n: Floats, count: Floats, radius: Floats) -> Floats:
    """radius sqrt(2 log(count))/n"""
    return where(radius == 0, 0.0, root(np.log(count), n * n, radius))


@register(
    "chaining",
    _COMPLEXITY,
    (
        "each point of the set has norm at most radius",
        "covers[k - 1] points come within radius/2^k of every point, and covers does not fall",
    ),
    radius=POSITIVE,
    covers=FloatRange("a finite integer, at least 1", 1, HUGE, integer=True, vector=True, rising=True),
)
def chaining(*, n: Floats, radius: Floats, covers: Floats) -> Floats:
    """radius/(2^M sqrt(n)) + 6 radius/n times the sum over k <= M of sqrt(log(covers[k - 1]))/2^k"""
    levels = np.arange(1, covers.shape[-1] + 1)
    links = product(6 * np.sqrt(np.log(covers)) / n[..., None], radius[..., None], halvings=levels)
    # Each link that underflows loses less than the least float.
    lost = covers.shape[-1] * math.ulp(0.0)
    return up(product(radius, over=np.sqrt(n), halvings=levels[-1]) + total(links) + lost)


@register(
    "linear-rademacher",
    _COMPLEXITY,
    ("a_i = <w, x_i>, with |w| <= weight_norm and |x_i| <= radius",),
    weight_norm=SIZE,
    radius=SIZE,
)
def linear_rademacher(*, n: Floats, weight_norm: Floats, radius: Floats) -> Floats:
    """weight_norm radius/sqrt(n)"""
    return where(np.minimum(weight_norm, radius) == 0, 0.0, up(product(weight_norm, radius, over=np.sqrt(n))))


@register(
    "l1-rademacher",
    _COMPLEXITY,
    ("a_i = <w, x_i>, where w has l1 norm at most weight_norm, and no coordinate of x_i exceeds radius in size",),
    weight_norm=POSITIVE,
    radius=POSITIVE,
    dimension=FROM_ONE,
)
def l1_rademacher(*, n: Floats, weight_norm: Floats, radius: Floats, dimension: Floats) -> Floats:
    """weight_norm radius sqrt(2 log(2 dimension)/n)"""
    return up(product(weight_norm, radius, np.sqrt(2 * np.log(2 * dimension) / n)))


@register("thresholds", _COMPLEXITY, ("a_i is 1 if x_i <= t and otherwise 0, for a real t",))
def thresholds(*, n: Floats) -> Floats:
    """sqrt(log(n + 1)/(2 n))"""
    return root(np.log1p(n), n, 0.5)


@register(
    "covering",
    _COMPLEXITY,
    ("each point of the set is within distance of one of count points, whose norms are at most radius",),
    count=FROM_ONE,
    radius=POSITIVE,
)
def covering(*, n: Floats, distance: Floats, count: Floats, radius: Floats) -> Floats:
    """distance/sqrt(n) + radius sqrt(2 log(count))/n"""
    return up(distance / np.sqrt(n) + radius * (np.sqrt(2 * np.log(count)) / n))


@register(
    "vc-erm",
    f"{_LIKELY}, the risk of W less the least risk in the class",
    (
        "the n examples are i.i.d., the loss is 0 or 1, and the class is separable",
        "the empirical risk of W is within slack of the least; by default W attains it",
    ),
    at_most=("vc_dimension", "n"),
    vc_dimension=FROM_ONE,
    slack=SIZE,
)
def vc_erm(*, n: Floats, delta: Floats, vc_dimension: Floats, slack: Floats | None = None) -> Floats:
    """slack + sqrt(2 d log(e n/d)/n) + sqrt(2 log(2/delta)/n), where d = vc_dimension"""
    ratio = n / vc_dimension
    deviation = np.sqrt(2 * (1 + np.log(ratio)) / ratio) + np.sqrt(2 * (_LOG_TWO - np.log(delta)) / n)
    return up(deviation if slack is None else slack + deviation)


@register(
    "uniform-stability:b",
    f"{_LIKELY}, gen",
    (
        "the n examples are i.i.d., and the loss lies in [0, b]",
        "the algorithm is deterministic, and replacing one example moves no loss by more than stability",
    ),
    falls_with_n=False,
    stability=SIZE,
)
def uniform_stability(*, n: Floats, delta: Floats, stability: Floats, b: Floats) -> Floats:
    """stability + (2 n stability + b) sqrt(log(1/delta)/(2 n))"""
    width = np.sqrt(-np.log(delta) / (2 * n))
    return up(stability + 2 * n * width * stability + width * b)
