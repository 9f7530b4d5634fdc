"""A bound that is likely to hold for each member is as likely to hold for their infimum."""

from symbounds.library.arbitrary import *
from symbounds.library.processes.limits import continuity_of_probability
from symbounds.library.suprema.deviations import in_range
from symbounds.library.suprema.signs_and_classes import N, iid, places
from symbounds.notation.symbolic.suprema import Inf
from symbounds.tactics.choices import at_value

_u = partial_function("u", Integers)


@theorem("the definition of an infimum")
def _above(u: Terms, indices: Series, c: Real) -> Proof:
    given(ForEach(u >= c, indices), Defined(Inf(u, indices)))
    return step(Inf(u, indices) >= c)


@theorem(
    "the continuity of probability",
    misuse="it needs, for each index, a likely bound that is not random",
    over_members=True,
)
def below_infimum(premise: Premise, law: Law, *, X: Variable, c: Real, b: Real) -> Proof:
    """If each of the numbers u(j) + b is likely to bound X, so is their infimum. No union bound is paid."""
    members = (j, m, oo)
    least = Inf(_u(j), members)
    premise(ForEach(Pr(X <= _u(j) + b, law) >= c, members))
    given(Defined(least))
    claim = shows(Pr(X <= least + b, law) >= c)
    near = X <= least + b + 1 / i
    likely = Pr(near, law) >= c
    weaker = sandwich(Indicator(X <= _u(j) + b), Indicator(near), Indicator(near), law)
    own = Pr(X <= _u(j) + b, law) >= c
    cases = by_cases(_u(j) >= least + 1 / i, algebra(), algebra(own, weaker))
    far = step(ForEach(_u(j) >= least + 1 / i, members), given=[i >= 1, Not(likely)], by=cases)
    absurd = outright(have(Le(1, 0), outright(far, _above(_u(j), members, least + 1 / i))))
    each = step(ForEach(likely, (i, 1, oo)), by=by_cases(likely, algebra(), absurd))
    always = ForAll(i, Implies(i >= 1, near))
    limit = step(Pr(always, law) >= c, by=[own.subs(j, m), continuity_of_probability(each, law, increasing=False)])
    gap = X - least - b
    absurd = algebra(at_value(always, 1), at_value(always, floor(1 / gap) + 1))
    closed = have(X <= least + b, algebra(at_value(always, 1), by_cases(gap > 0, absurd, algebra(at_value(always, 1)))))
    return step(claim, by=on_event(limit, closed))


@theorem("Hoeffding's inequality", misuse="it needs the Inf of a sample mean, over a class that is fixed in advance")
def empirical_infimum(least: Pattern, law: Law = iid, delta: Real = ANY, low: Real = ANY, high: Real = ANY) -> Proof:
    """The least sample mean is seldom far above the least mean, since the best member alone is enough for that."""
    members, seen, mean = (i, m, oo), Sum(g(i, Z[j]), places) / N, E(g(i, x), P)
    best, slack = least(Inf(seen, members)), (high - low) * sqrt(log(1 / delta) / (2 * N))
    in_range(members, low, high)
    given(low < high, delta > 0, delta <= 1)
    claim = shows(Pr(best <= Inf(mean, members) + slack, law) >= 1 - delta)
    own = step(Pr(seen <= mean + slack, law) >= 1 - delta, given=i >= m)
    each = step(ForEach(Pr(best <= mean + slack, law) >= 1 - delta, members), by=on_event(own, best <= seen))
    return step(claim, by=below_infimum(each, law))
