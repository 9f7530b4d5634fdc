"""Bandits: how often an index policy pulls a poor arm, and how often the poorer of two samples looks better."""

from symbounds.library.arbitrary import *
from symbounds.library.subgaussian import mgf
from symbounds.tactics.choices import at_value
from symbounds.tactics.primitives import congruence

_s, _t = symbols("s t", integer=True)
_own, _best = declare("N", Integers, points, to=Integers), declare("N'", Integers, points, to=Integers)
_U, _V = partial_function("U", Integers, points), partial_function("V", Integers, points)


def _counts(pulls: Any) -> Any:
    rise = pulls(_t + 1, x) - pulls(_t, x)
    return ForAll(x, Eq(pulls(0, x), 0)), ForAll((_t, x), Implies(_t >= 0, within(0, rise, 1)))


@theorem("induction on the rounds")
def _pulls_in_range(pulls: Map = _own, time: Integer = _t, point: Real = x) -> Proof:
    first, rises = given(*_counts(_own))
    given(_t >= 0)
    claim = shows(within(0, _own(_t, x), _t))
    return step(claim, by=induction(_t, 0, base=at_value(first, x), step=algebra(choose(rises, {x: x}))))


@theorem(
    "optimism", misuse="it needs the pulls so far and the index of two arms, as functions of a count and the rewards"
)
def index_policy(
    pulls: Map = _own,
    index: Map = _U,
    best_pulls: Map = _best,
    best_index: Map = _V,
    law: Law = P,
    horizon: Integer = n,
    enough: Integer = m,
    level: Real = ANY,
) -> Proof:
    """An arm gets more than u pulls only if its index after u is high, or the best arm's is low at some count.

    After its first pull, the arm is pulled only when the best has been tried and has no greater index.
    """
    N, B = _own(_t, x), _best(_t, x)
    counts = given(*_counts(_own), *_counts(_best))
    behind = And(B >= 1, _V(B, x) <= _U(N, x))
    greedy = given(ForAll((_t, x), Implies(And(_t >= 0, _t < n, N >= 1, _own(_t + 1, x) > N), behind)))
    given(n >= 0, m >= 1, ForAll(x, Defined(_U(m, x))), ForAll((_s, x), Implies(_s >= 1, Defined(_V(_s, x)))))
    high, low, total = _U(m, x) > level, _V(_s, x) <= level, _own(n, x)
    lows = Sum(Indicator(low), (_s, 1, n))
    bound = m + n * (Pr(high, law) + Sum(Pr(low, law), (_s, 1, n)))
    claim = shows(And(E(total, law) <= bound, within(0, E(total, law), n)))
    hopeful = step(
        Implies(within(1, k, n), _V(k, x) > level),
        given=lows < 1,
        by=algebra(Defined(_V(k, x)), Indicator(low.subs(_s, k)) <= lows),
    )
    facts = [choose(counts[1], {x: x}), choose(greedy, {x: x}), _pulls_in_range(_best, _t, x), choose(hopeful, {k: B})]
    longer = algebra(facts, congruence(_U(N, x), _U(m, x)))
    few = step(
        N <= m,
        given=[lows < 1, _U(m, x) <= level, _t >= 0, _t <= n],
        by=induction(_t, 0, base=at_value(counts[0], x), step=longer),
    )
    worst, known = m + n * Indicator(high) + n * lows, [_pulls_in_range(_own, n, x), lows >= 0, Defined(_U(m, x))]
    cases = by_cases(And(lows < 1, _U(m, x) <= level), algebra(known, choose(few, {_t: n})), algebra(known))
    each = step(within(0, total, worst), by=cases)
    means = [tonelli(Sum(Pr(low, law), (_s, 1, n)), law), sandwich(0, total, worst, law, each)]
    return step(claim, by=algebra(means, sandwich(0, total, n, law, known[0])))


_f, _g = partial_function("X", points)(x), partial_function("Y", outputs)(y)
_both: Any = P * R


@theorem("the Chernoff bound for independent variables", tags=["upper"])
def comparison_tail(first: Variable = _f, second: Variable = _g, law: Law = _both, *, sigma: Real, tau: Real) -> Proof:
    """Of two independent sub-Gaussian variables, the one with the smaller mean is rarely the greater."""
    one, two = given(SubGaussian(_f, P, sigma), SubGaussian(_g, R, tau))
    gap, spread = E(_f, P) - E(_g, R), sigma**2 + tau**2
    given(gap >= 0, spread > 0)
    claim = shows(Pr(_g >= _f, law) <= exp(-(gap**2) / (2 * spread)))
    down, up = exp(-rate * (_f - E(_f, P))), exp(rate * (_g - E(_g, R)))
    whole, top = exp(rate * (_g - _f + gap)), exp(rate**2 * tau**2 / 2)
    inner = sandwich(0, E(whole, R), top * down, P, termwise(whole, down * up, R))
    moment = step(E(whole, law) <= exp(rate**2 * spread / 2), by=algebra(mgf(one, -rate), mgf(two, rate), inner))
    tail = sandwich(0, Indicator(_g >= _f), exp(-rate * gap) * whole, law)
    each = step(Pr(_g >= _f, law) <= exp(rate**2 * spread / 2 - rate * gap), given=rate >= 0, by=algebra(moment, tail))
    return step(claim, by=algebra(choose(each, {rate: gap / spread})))
