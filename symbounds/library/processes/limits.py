"""Monotone convergence, and the continuity of probability."""

from symbounds.library.arbitrary import *
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.notation.symbolic.processes import supremum, variable_about
from symbounds.tactics.choices import at_value
from symbounds.tactics.primitives import congruence, partial_sums, upper_bound

onwards = (i, m, oo)


@theorem("telescoping")
def _rises(u: Terms, indices: Range) -> Proof:
    def adds_up(end: Any) -> Any:
        return Eq(Sum(rise, (i, m, end)), u.subs(i, end + 1) - u.subs(i, m))

    rise = u.subs(i, i + 1) - u
    given(ForEach(Defined(u), onwards), n >= m - 1)
    claim = shows(adds_up(n))
    base = algebra(
        Defined(u.subs(i, m)), congruence(u.subs(i, m - 1 + 1), u.subs(i, m)), empty_sum(rise, (i, m, m - 1))
    )
    longer = algebra(Defined(u.subs(i, k + 1 + 1)), one_more_term(rise, (i, m, k)))
    each = step(adds_up(k), given=k >= m - 1, by=induction(k, m - 1, base=base, step=longer))
    return step(claim, by=choose(each, {k: n}))


@theorem("the definition of a supremum")
def _below_rises(u: Terms, indices: Range = onwards) -> Proof:
    rise, top = u.subs(i, i + 1) - u, supremum(u, onwards)
    total = Sum(Abs(rise), onwards)
    given(ForEach(u <= u.subs(i, i + 1), onwards), Defined(total))
    claim = shows(within(u.subs(i, m), top, u.subs(i, m) + total))
    plain, signed = termwise(rise, Abs(rise), onwards), partial_sums(Sum(rise, onwards), total)
    so_far = step(ForAll(k, Sum(rise, (i, m, k)) <= total), by=outright(plain, signed))
    same = congruence(u.subs(i, k - 1 + 1), u.subs(i, k))
    one = algebra(Defined(u.subs(i, k)), same, choose(so_far, {k: k - 1}), _rises(u, (i, m, k - 1)))
    each = step(ForEach(u.subs(i, k) <= u.subs(i, m) + total, (k, m, oo)), by=one)
    least = upper_bound(top, u.subs(i, m) + total)
    return step(claim, by=algebra(each, least, at_value(ForEach(u <= top, onwards), m)))


@theorem("telescoping")
def _sum_of_rises(u: Terms, c: Real, indices: Range = onwards) -> Proof:
    rise = u.subs(i, i + 1) - u
    given(ForEach(And(u <= u.subs(i, i + 1), u <= c), onwards))
    claim = shows(Sum(rise, onwards) <= c - u.subs(i, m))
    long = algebra(u.subs(i, k + 1) <= c, _rises(u, (i, m, k)))
    cases = by_cases(k >= m, long, algebra(u.subs(i, m) <= c, empty_sum(rise, (i, m, k))))
    so_far = step(ForAll(k, Sum(rise, (i, m, k)) <= c - u.subs(i, m)), by=cases)
    return step(claim, by=algebra(so_far, partial_sums(Sum(rise, onwards), c - u.subs(i, m))))


@theorem("monotone convergence", misuse="it needs a bound on the mean of each term of an increasing sequence")
def monotone_convergence(premise: Premise, law: Domain, *, c: Real) -> Proof:
    """The mean of the supremum of an increasing sequence is at most any bound on the means. So it is finite."""
    f, onwards = variable_about("f", j, *law.variables), (j, k, oo)
    later, start, top = f.subs(j, j + 1), f.subs(j, k), supremum(f, onwards)
    rise, mean = Abs(later - f), E(f, law)
    premise(ForEach(mean <= c, onwards))
    given(AlmostSurely(ForEach(f <= later, onwards), law))
    claim = shows(E(top, law) <= c)
    gain = E(later, law) - mean
    linear = algebra(E(later, law) <= c, mean <= c, termwise(rise, later - f, law), sandwich(0, rise, rise, law))
    gains = step(ForEach(And(mean <= E(later, law), mean <= c, Eq(E(rise, law), gain)), onwards), by=linear)
    total = [gains, _sum_of_rises(mean, c, onwards), average(Eq(E(rise, law), gain), Counting(onwards))]
    swapped = tonelli(Sum(E(rise, law), onwards), law)
    finite = step(E(Sum(rise, onwards), law) <= c - E(start, law), by=algebra(total, swapped))
    below = sandwich(start, top, start + Sum(rise, onwards), law, _below_rises(f, onwards))
    return step(claim, by=algebra(finite, below))


@theorem("the continuity of probability", misuse="it needs a bound on the probability of each event of a sequence")
def continuity_of_probability(premise: Premise, law: Law, *, c: Real, increasing: bool = False) -> Proof:
    """Decreasing events that are each likely are likely all to hold. Increasing ones that are each rare are rare."""
    event = event_about("A", i, *law.variables)
    later, always = event.subs(i, i + 1), ForAll(i, Implies(i >= m, event))
    premise(ForEach(Pr(event, law) <= c if increasing else Pr(event, law) >= c, onwards))
    given(AlmostSurely(ForEach(Implies(event, later) if increasing else Implies(later, event), onwards), law))
    ever = Exists(i, And(i >= m, event))
    claim = shows(Pr(ever, law) <= c if increasing else Pr(always, law) >= c)
    counted, bound = (Indicator(event), c) if increasing else (1 - Indicator(event), 1 - c)
    top, whole = supremum(counted, onwards), Indicator(ever) if increasing else 1 - Indicator(always)
    rare = step(
        ForEach(E(counted, law) <= bound, onwards),
        by=algebra(Pr(event, law) <= c if increasing else Pr(event, law) >= c, termwise(counted, counted, law)),
    )
    limit = step(E(top, law) <= bound, by=monotone_convergence(rare, law))
    below = have(ForEach(counted <= top, onwards), outright(upper_bound(top, 1)))
    none = have(
        Implies(top < 1, ForAll(i, Not(And(i >= m, event))) if increasing else always),
        by_cases(i >= m, algebra(counted <= top), algebra()),
    )
    above = [below, counted.subs(i, m) <= top, none]
    if increasing:
        return step(claim, by=algebra(limit, sandwich(0, whole, top, law, above)))
    return step(claim, by=algebra(limit, sandwich(1 - top, Indicator(always), Indicator(always), law, above)))


@theorem("the continuity of probability", tags=["history"], misuse="it needs a bound for each horizon")
def all_times(premise: Premise, law: Law, *, c: Real) -> Proof:
    """What is likely to hold up to each horizon is as likely to hold for ever."""
    event = event_about("A", i, *law.variables)

    def until(horizon: Any) -> Any:
        return ForAll(i, Implies(within(m, i, horizon), event))

    each = premise(ForEach(Pr(until(k), law) >= c, (k, m, oo)))
    claim = shows(Pr(ForAll(i, Implies(i >= m, event)), law) >= c)
    every = ForAll(k, Implies(k >= m, until(k)))
    shorter = step(Implies(until(k + 1), until(k)), by=algebra(at_value(until(k + 1), i)))
    limit = step(
        Pr(every, law) >= c,
        by=[shorter, Pr(until(m), law) >= c, continuity_of_probability(each, law, increasing=False)],
    )
    own = algebra(at_value(every, j), at_value(until(j), j))
    return step(claim, by=on_event(limit, have(ForAll(j, Implies(j >= m, event.subs(i, j))), own)))
