"""Uniform deviations of a bounded class from its means, in terms of its Rademacher complexity."""

from symbounds.library.arbitrary import *
from symbounds.library.differences import bounded_differences
from symbounds.library.subgaussian import mgf, subgaussian_lower_tail, subgaussian_tail
from symbounds.library.suprema.complexity import contraction, rademacher_of_sum
from symbounds.library.suprema.signs_and_classes import N, Rademacher, S, Signs, bounded, iid, not_empty, places, signed
from symbounds.library.symmetry import random_signs
from symbounds.notation.symbolic.suprema import Sup

FIXED = (
    "it needs the supremum of mean minus sample mean, over a class that is fixed before the sample is drawn; "
    "a class chosen after the data is not covered"
)


def _deviation(members: Any, lower: bool) -> Any:
    """The greatest excess of a mean over its sample mean; or, if `lower`, the reverse."""
    mean, seen = E(g(i, x), P), Sum(g(i, Z[j]), places) / N
    return Sup(seen - mean if lower else mean - seen, members)


def in_range(members: Any, low: Any, high: Any) -> None:
    given(ForEach(ForAll(x, within(low, g(i, x), high)), members), not_empty(members), N >= 1)
    by_default(low, 0)
    by_default(high, 1)


def below_ghost(members: Any, law: Law, *ways: int) -> Proof:
    """The step that puts a second sample for the means, in a deviation up (1), down (−1), or both with a size."""
    again, seen, unseen = law.of(ghost), g(i, Z[j]), g(i, ghost[j])
    size: Any = Abs if len(ways) > 1 else lambda value: value
    own = E(g(i, x), P) - Sum(seen, places) / N if ways[0] > 0 else Sum(seen, places) / N - E(g(i, x), P)
    change = unseen - seen if ways[0] > 0 else seen - unseen
    gap, apart = Sup(size(own), members), Sup(size(Sum(change, places)), members)
    mean = Eq(E(Sum(unseen, places), again), N * E(g(i, x), P))
    means, finite = step(ForEach(mean, members)), step(Defined(E(apart, again)))
    below = [size(Sum(change, places)) <= apart, termwise(change, change, places)]
    sides = (way * Sum(unseen, places) - way * Sum(seen, places) for way in ways)
    averaged = algebra(
        have(mean), Defined(Sum(seen, places)), [sandwich(side, apart, apart, again, below) for side in sides]
    )
    each = step(ForEach(size(own) <= E(apart, again) / N, members), by=[means, finite, averaged])
    pointwise = step(gap <= E(apart, again) / N, by=[each, finite])
    integrated = algebra(sandwich(gap, gap, E(apart, again) / N, law, pointwise))
    return step(E(gap, law) <= E(E(apart, again), law) / N, by=integrated)


def one_sample_each(both: Any, own: Any, law: Law, *by: Any) -> Any:
    """Why E both ≤ 2 E own, where the reasons show that it is at most `own` plus the same of the ghost sample."""
    again, other_one = law.of(ghost), own.subs(Z, ghost)
    inner = sandwich(both, both, own + other_one, again, *by)
    return [Defined(E(own, law)), sandwich(E(both, again), E(both, again), own + E(other_one, again), law, inner)]


@theorem("symmetrization")
def _with_ghost(members: Series, mean: Pattern, low: Real, high: Real, law: Law = iid) -> Proof:
    """Exchanging an example with its ghost inserts a sign. The supremum then splits in two."""
    again, signs, seen, unseen = law.of(ghost), Signs(S, N), g(i, Z[j]), g(i, ghost[j])
    apart = mean(E(Sup(Sum(unseen - seen, places), members), law * again))
    inner, one, two, negated = (E(signed(f, members), signs) for f in (unseen - seen, seen, unseen, -seen))
    in_range(members, low, high)
    claim = shows(apart <= 2 * E(one, law))
    with_signs = E(signed(unseen - seen, members), law * again * signs)
    swapped = step(Eq(with_signs, apart), by=random_signs(with_signs, signs))
    finite = [step(bounded(f, members)) for f in (seen, unseen, -seen)]
    turned = step(negated <= one, by=algebra(finite[0], contraction(negated / N, one / N, 1, members=members)))
    parts = rademacher_of_sum(two / N, negated / N, members=members)
    split = step(inner <= two + negated, by=algebra(finite[1:], parts))
    return step(claim, by=algebra(swapped, one_sample_each(inner, one, law, turned, split)))


@theorem("symmetrization", misuse=FIXED)
def symmetrization(
    deviation: Pattern, law: Law = iid, low: Real = ANY, high: Real = ANY, *, members: Series, lower: bool = False
) -> Proof:
    """The mean of the greatest deviation is at most twice the Rademacher complexity. The values are in [low, high]."""
    gap, again = deviation(_deviation(members, lower)), law.of(ghost)
    seen, unseen = g(i, Z[j]), g(i, ghost[j])
    in_range(members, low, high)
    claim = shows(E(gap, law) <= 2 * E(Rademacher(seen, members, places), law))
    plus, minus = (seen, unseen) if lower else (unseen, seen)
    apart = Sup(Sum(plus - minus, places), members)
    with_ghost = below_ghost(members, law, -1 if lower else 1)
    order = [tonelli(E(apart, law * again), again)] if lower else []
    signs = _with_ghost(members, E(Sup(Sum(unseen - seen, places), members), law * again), low, high, law)
    mean = E(signed(seen, members), Signs(S, N))
    return step(claim, by=algebra(with_ghost, order, signs, termwise(mean / N, mean / N, law)))


@theorem("McDiarmid's inequality")
def _concentrated(
    value: Variable, width: Real, delta: Real, count: Integer = N, law: Law = P, lower: bool = False
) -> Proof:
    known, t = given(SubGaussian(value, law, width / (2 * sqrt(N)))), width * sqrt(log(1 / delta) / (2 * N))
    given(width > 0, N >= 1, delta > 0, delta <= 1)
    claim = shows(Pr(E(value, law) <= value + t if lower else value <= E(value, law) + t, law) >= 1 - delta)
    rare = value - E(value, law) <= -t if lower else value - E(value, law) >= t
    tail = (subgaussian_lower_tail if lower else subgaussian_tail)(known, t)
    finite = step(Defined(E(value, law)), by=mgf(known, 0))
    return step(claim, by=[finite, on_event(have(Pr(rare, law) <= delta, tail))])


@theorem("McDiarmid's inequality")
def _moves_little(members: Series, value: Pattern, low: Real, high: Real, law: Law = iid, lower: bool = False) -> Proof:
    gap = _deviation(members, lower)
    value(gap)
    in_range(members, low, high)
    given(low < high)
    claim = shows(SubGaussian(gap, law, (high - low) / (2 * sqrt(N))))
    return step(claim, by=bounded_differences(gap, law, (high - low) / N))


def _slack(members: Any, low: Any, high: Any, delta: Any, events: int) -> Any:
    """States the hypotheses of a likely bound. It gives what McDiarmid's inequality adds for one of its events."""
    in_range(members, low, high)
    given(low < high, delta > 0, delta <= 1)
    return (high - low) * sqrt(log(events / delta) / (2 * N))


@theorem("the Rademacher bound", misuse=FIXED)
def rademacher_bound(
    deviation: Pattern,
    law: Law = iid,
    delta: Real = ANY,
    low: Real = ANY,
    high: Real = ANY,
    *,
    members: Series,
    lower: bool = False,
) -> Proof:
    """With probability 1 − δ, no deviation exceeds twice the mean complexity plus (high − low) √(log(1/δ)/2n)."""
    gap, complexity = deviation(_deviation(members, lower)), E(Rademacher(g(i, Z[j]), members, places), law)
    slack = _slack(members, low, high, delta, 1)
    claim = shows(Pr(gap <= 2 * complexity + slack, law) >= 1 - delta)
    mean = step(E(gap, law) <= 2 * complexity, by=symmetrization(gap, law, low, high, members=members, lower=lower))
    tails = [_moves_little(members, gap, low, high, law, lower), _concentrated(gap, high - low, delta, N, law, False)]
    near = step(Pr(gap <= E(gap, law) + slack, law) >= 1 - delta, by=tails)
    return step(claim, by=[mean, on_event(near)])


@theorem("the empirical Rademacher bound", misuse=FIXED)
def empirical_rademacher_bound(
    deviation: Pattern,
    law: Law = iid,
    delta: Real = ANY,
    low: Real = ANY,
    high: Real = ANY,
    *,
    members: Series,
    lower: bool = False,
) -> Proof:
    """The same with the sample's own complexity, and 3 (high − low) √(log(2/δ)/2n)."""
    gap, complexity = deviation(_deviation(members, lower)), Rademacher(g(i, Z[j]), members, places)
    slack = _slack(members, low, high, delta, 2)
    claim = shows(Pr(gap <= 2 * complexity + 3 * slack, law) >= 1 - delta)
    first = step(
        Pr(gap <= 2 * E(complexity, law) + slack, law) >= 1 - delta / 2,
        by=rademacher_bound(gap, law, delta / 2, low, high, members=members, lower=lower),
    )
    tails = step(
        SubGaussian(complexity, law, (high - low) / (2 * sqrt(N))),
        by=bounded_differences(complexity, law, (high - low) / N),
    )
    second = step(
        Pr(E(complexity, law) <= complexity + slack, law) >= 1 - delta / 2,
        by=[tails, _concentrated(complexity, high - low, delta / 2, N, law, True)],
    )
    return step(claim, by=union_bound(first, second))
