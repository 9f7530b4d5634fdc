"""Prediction with expert advice: Hoeffding's lemma for finitely many weights, and exponential weights."""

from symbounds.library.arbitrary import *
from symbounds.library.routine.reindexing import telescope
from symbounds.library.subgamma import tangent_to_exp
from symbounds.library.subgaussian import exp_below_chord, two_point_moment
from symbounds.library.sums import one_more_term
from symbounds.notation.symbolic.suprema import Minimum


@theorem("Hoeffding's lemma", tags=["upper"])
def hoeffding_weights(weight: Terms, value: Terms, indices: Range, low: Real, high: Real, lam: Real) -> Proof:
    """Σ p·exp(λc) ≤ exp(λ·Σ p·c + λ²(high − low)²/8), for weights p that add up to 1."""
    given(ForEach(And(weight >= 0, within(low, value, high)), indices), Eq(Sum(weight, indices), 1), low < high)
    mean, width, moment = Sum(weight * value, indices), high - low, weight * exp(lam * value)
    claim = shows(Sum(moment, indices) <= exp(lam * mean + lam**2 * width**2 / 8))
    a, b = exp(lam * low), exp(lam * high)
    line = (b - a) / width * (weight * value) + (high * a - low * b) / width * weight
    chord = have(
        exp(lam * value) <= ((b - a) * value + high * a - low * b) / width,
        algebra(exp_below_chord((value - low) / width, lam * low, lam * high)),
    )
    ends = sandwich(low * weight, weight * value, high * weight, indices)
    return step(
        claim,
        by=algebra(
            ends, sandwich(0, moment, line, indices, chord), two_point_moment((mean - low) / width, lam * width)
        ),
    )


@theorem("the second-order bound on the exponential", tags=["upper"])
def second_order_weights(weight: Terms, value: Terms, indices: Range, eta: Real, signed: bool = False) -> Proof:
    """Σ p·exp(−ηc) ≤ exp(−η·Σ p·c + η²·Σ p·c²/2) if ηc ≥ 0; and so without the 2, if ηc ≥ −1."""
    given(ForEach(And(weight >= 0, eta * value >= (-1 if signed else 0)), indices), Eq(Sum(weight, indices), 1))
    u, curve, moment = Symbol("u", real=True), eta**2 if signed else eta**2 / 2, weight * exp(-eta * value)
    exponent = -eta * Sum(weight * value, indices) + curve * Sum(weight * value**2, indices)
    claim = shows(Sum(moment, indices) <= exp(exponent))
    below = step(exp(-u) <= 1 - u + (u**2 if signed else u**2 / 2), given=u >= (-1 if signed else 0))
    parabola = weight - eta * (weight * value) + curve * (weight * value**2)
    each = have(moment <= parabola, algebra(choose(below, {u: eta * value})))
    return step(claim, by=algebra(sandwich(0, moment, parabola, indices, each), tangent_to_exp(exponent)))


_t, _c = Symbol("t", integer=True), declare("c", Integers, Integers)
_b = partial_function("b", Integers)


def _weight(time: Any, rate: Any) -> Any:
    return exp(-rate * Sum(_c(j, k), (j, 1, time)))


@theorem("the potential of exponential weights", misuse="it needs a bound on Σ p·exp(−ηc) in each round")
def exponential_weights(
    premise: Premise, eta: Real = ANY, horizon: Integer = n, *, experts: Range = (k, 1, m)
) -> Proof:
    """If Σ_k p·exp(−ηc) ≤ exp b_t in each round, then −η·(the loss of any expert) ≤ log N + Σ b_t.

    Here c(t, k) is the loss of expert k in round t, and p is proportional to exp(−η·its loss before that round).
    """
    total, rounds = Sum(_weight(_t, eta), experts), (_t, 1, n)
    before = total.subs(_t, _t - 1)
    mixed = Sum(_weight(_t - 1, eta) / before * exp(-eta * _c(_t, k)), experts)
    premise(ForEach(mixed <= exp(_b(_t)), rounds))
    given(m >= 1, n >= 0, eta > 0)
    least = Minimum(Sum(_c(j, k), (j, 1, n)), experts)
    bound, own = log(m) + Sum(_b(_t), rounds), Sum(_c(j, k), (j, 1, n))
    claim = shows(And(-eta * least <= bound, ForEach(-eta * own <= bound, experts)))
    positive = step(ForAll(_t, total > 0))
    share = have(
        Eq(_weight(_t - 1, eta) / before * exp(-eta * _c(_t, k)), _weight(_t, eta) / before),
        algebra(one_more_term(_c(j, k), (j, 1, _t - 1))),
    )
    terms = termwise(_weight(_t - 1, eta) / before * exp(-eta * _c(_t, k)), _weight(_t, eta) / before, experts, share)
    ratio = step(Eq(mixed, total / before), given=_t >= 1, by=[positive, algebra(before > 0, terms)])
    drop = algebra(total > 0, before > 0, ratio, mixed <= exp(_b(_t)))
    each = step(ForEach(log(total) - log(before) <= _b(_t), rounds), by=[positive, drop])
    change = log(total.subs(_t, n)) - log(total.subs(_t, 0))
    summed = sandwich(log(total) - log(before), log(total) - log(before), _b(_t), rounds)
    whole = step(change <= Sum(_b(_t), rounds), by=[positive, each, algebra(telescope(log(total), rounds), summed)])
    best = step(-eta * least <= log(total.subs(_t, n)))
    first = step(-eta * least <= bound, by=algebra(Eq(total.subs(_t, 0), m), whole, best))
    return step(claim, by=outright(first, step(ForEach(-eta * own <= bound, experts), by=algebra(first, least <= own))))
