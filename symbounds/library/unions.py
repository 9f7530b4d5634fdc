"""Union bounds over a range of integers, and over the points to which a prior gives mass."""

from symbounds.library.arbitrary import *
from symbounds.library.sums import term_below_sum
from symbounds.tactics.unions import union_over as union_over

_share, _level = partial_function("delta", Integers)(i), partial_function("level", outputs)(y)
_u = outputs.point("u")


def _few(count: Any, terms: Any, domain: Any, law: Any, delta: Any) -> Any:
    """The reason why a count of failures whose mean is at most δ is below 1, with probability 1 − δ."""
    none = Indicator(count < 1)
    return have(E(none, law) >= 1 - delta, sandwich(1 - count, none, none, law, sandwich(0, terms, terms, domain)))


@theorem("the union bound")
def countable_union(premise: Premise, law: Law, *, infinite: bool = False) -> Proof:
    """The expected number of events that fail is at most Σ δᵢ, and the number is at least 1 wherever one does."""
    indices, good = (i, m, oo if infinite else n), event_about("A", i, *law.variables)
    total, fails, in_range = Sum(_share, indices), Indicator(Not(good)), i >= m if infinite else within(m, i, n)
    premise(ForEach(Pr(good, law) >= 1 - _share, indices))
    given(Defined(total), Defined(Pr(Eq(m, m), law)))
    claim = shows(Pr(ForAll(i, Implies(in_range, good)), law) >= 1 - total)
    rare = [termwise(fails, 1 - Indicator(good), law), sandwich(0, fails, fails, law)]
    expected = [sandwich(0, E(fails, law), _share, indices, rare), tonelli(Sum(E(fails, law), indices), law)]
    counted = term_below_sum(fails.subs(i, j), (j, *indices[1:]), i)
    return step(claim, by=[expected, on_event(_few(Sum(fails, indices), fails, indices, law, total), counted)])


@theorem("the union bound, weighted by the prior", misuse="the event for one point must have no quantifier")
def union_by_prior(premise: Premise, prior: Law = R, delta: Real = ANY, *, law: Law, of_tails: bool = False) -> Proof:
    """Each point of positive mass may take its own share of δ. The prior mean of 1/P({y}) counts those that fail."""
    event, weight = event_about("A", y, *law.variables), Mass(prior, y)
    good, known = (Not(event), Pr(event, law) <= _level) if of_tails else (event, Pr(event, law) >= _level)
    each = premise(ForAll(y, Implies(weight > 0, known)))
    shares = given(ForAll(y, Implies(weight > 0, (_level if of_tails else 1 - _level) <= delta * weight)))
    given(delta >= 0, Defined(Pr(Eq(delta, delta), law)))
    claim = shows(Pr(ForAll(y, Implies(weight > 0, good)), law) >= 1 - delta)
    bad = Indicator(Not(good))
    fails = If(weight > 0, 1 / weight, 0) * bad
    chance = termwise(bad, Indicator(event) if of_tails else 1 - Indicator(event), law)
    facts = [
        choose(each, {y: y}),
        choose(shares, {y: y}),
        chance,
        sandwich(0, bad, bad, law),
        termwise(fails, fails, law),
    ]
    rare = have(within(0, E(fails, law), delta), algebra(facts))
    expected = [sandwich(0, E(fails, law), delta, prior, rare), tonelli(E(fails, prior * law), law)]
    # If u fails, it alone adds 1 to the count.
    count, own = E(fails, prior), Mass(prior, _u)
    drawn = outputs.point("v")
    same = termwise(Indicator(Eq(drawn, y)), Indicator(Eq(drawn, _u)), prior.of(drawn))
    at_u = have(Indicator(Eq(y, _u)) / own <= fails, by_cases(Eq(y, _u), [same, Not(good)]))
    alone = by_cases(good.subs(y, _u), (), algebra(sandwich(Indicator(Eq(y, _u)) / own, fails, fails, prior, at_u)))
    counted = outright(have(ForAll(_u, Implies(own > 0, good.subs(y, _u))), alone))
    return step(claim, by=[expected, on_event(_few(count, fails, prior, law, delta), counted)])
