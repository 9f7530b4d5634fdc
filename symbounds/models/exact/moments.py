"""Deciding E exp(λX) ≤ exp(vλ²/(2(1 − cλ))) for every λ ≥ 0 with cλ < 1, where X takes finitely many values.

Near zero the two sides touch, and the power series decides. From there a walk covers the rest: the log of the left
side is convex, so a gap g between the logs at one λ, and any gap at the next, covers a step of √(2g/H), where H
bounds the curvature of the right side. Far out the left side grows no faster than exp(λ max X).
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import reduce

from flint import arb, fmpq

from symbounds.limits import seconds_left
from symbounds.models.reals import ONE, ZERO, Imprecise, Number, OutOfReach, Transcendentals, ball, inverse, sign, total

ORDER = 14
MOST_STEPS = 4000


def moment_is_bounded(outcomes: Sequence[tuple[Number, Number]], proxy: Number, scale: Number) -> bool:
    """`outcomes` are the values of X with their probabilities; `proxy` is v and `scale` is c ≥ 0."""
    points, weights = [ball(x) for x, _ in outcomes], [ball(p) for _, p in outcomes]
    top, bottom, v, c = reduce(arb.max, points), reduce(arb.min, points), ball(proxy), ball(scale)
    if sign(proxy) <= 0:
        return sign(proxy) == 0 and _moment_is_at_most_one(outcomes, scale)
    if top <= 0:
        return True
    order, leading = next((k, s) for k, s in enumerate(map(sign, _differences(outcomes, proxy, scale))) if s)
    if leading < 0:
        return False
    if (top - bottom) * (top - bottom) < 4 * v:  # Hoeffding's lemma; the mean is at most 0, as the series showed.
        return True
    rate = _series_radius(points, weights, v, c, order)
    for _ in range(MOST_STEPS):
        seconds_left()
        room = 1 - c * rate
        if room <= 0 or v * rate >= 2 * top * room:
            return True
        moment = sum((weight * (rate * point).exp() for point, weight in zip(points, weights, strict=True)), arb(0))
        gap = v * rate * rate / (2 * room) - moment.log()
        if gap < 0 and room > 0:
            return False
        step = (2 * gap / v).sqrt() if c.is_zero() else (gap * room**3 / (4 * v)).sqrt().min(room / (2 * c))
        if not (gap > 0 and room > 0 and step > 0):
            break
        rate = (rate + step).lower()
    raise Imprecise("a moment generating function comes too close to its bound")


def _moment_is_at_most_one(outcomes: Sequence[tuple[Number, Number]], scale: Number) -> bool:
    """The moment is convex and starts at 1, so the far end decides: λ = 1/c, or λ → ∞ if c = 0."""
    if all(sign(x) <= 0 for x, _ in outcomes):
        return True
    if sign(scale) == 0:
        return False
    exp, rate = Transcendentals(symbolic=True).exp, inverse(scale)
    return sign(total(weight * exp(rate * x) for x, weight in outcomes) - ONE) <= 0


def _limit_series(proxy: Number, scale: Number) -> Iterator[Number]:
    """The coefficients of exp(vλ²/(2(1 − cλ))), none of them negative."""
    exponent, found = [ZERO, ZERO, proxy * fmpq(1, 2)], [ONE]
    for k in range(1, ORDER + 1):
        yield found[-1]
        exponent.append(exponent[-1] * scale)
        found.append(sum((exponent[j] * found[k - j] * fmpq(j, k) for j in range(2, k + 1)), ZERO))


def _differences(outcomes: Sequence[tuple[Number, Number]], proxy: Number, scale: Number) -> Iterator[Number]:
    """The coefficients of the right side minus the left, exactly."""
    terms = [weight for _, weight in outcomes]
    for k, limit in enumerate(_limit_series(proxy, scale)):
        yield limit - total(terms) * fmpq(1, math.factorial(k)) if k else ZERO
        terms = [term * point for term, (point, _) in zip(terms, outcomes, strict=True)]
    raise OutOfReach("a moment generating function agrees with its bound to a high order")


def _series_radius(points: list[arb], weights: list[arb], proxy: arb, scale: arb, order: int) -> arb:
    """A rate up to which the bound holds, given that the coefficient of this order is the first, and positive."""
    differences, terms = [], weights
    for k, limit in enumerate(_limit_series(proxy, scale)):
        differences.append(limit - sum(terms, arb(0)) / math.factorial(k))
        terms = [term * point for term, point in zip(terms, points, strict=True)]
    reach = reduce(arb.max, map(abs, points))
    radius = (2 / (reach + 4 * scale)).lower()
    for _ in range(200):
        lowest = -(reach**ORDER) * (radius * reach).exp() / math.factorial(ORDER)
        for difference in reversed(differences[order:]):
            lowest = difference + radius * lowest.min(arb(0))
        if lowest > 0:
            return radius
        radius /= 2
    raise Imprecise("a moment generating function comes too close to its bound near zero")
