"""Sums of functions of independent coordinates."""

from symbounds.library.arbitrary import *
from symbounds.library.catalogue import variance_of_sum
from symbounds.library.independence import independent_events, moment_of_sum
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.tactics.primitives import independence

total = first_terms(m)
terms = (i, 1, m)


@theorem("independence", tags=["normal"])
def square_of_sum(law: Law = sample) -> Proof:
    """Variances add."""
    mean, square = E(g(i, x), factor), E(g(i, x) ** 2, factor)
    given(m <= n, Defined(law), ForEach(Defined(square), coordinates))
    claim = shows(Eq(E(total**2, law), Sum(square - mean**2, terms) + Sum(mean, terms) ** 2))
    each = step(ForEach(Eq(Var(g(i, x), factor), square - mean**2), coordinates))
    variances = step(Eq(Sum(Var(g(i, x), factor), terms), Sum(square - mean**2, terms)), by=each)
    added = step(Eq(Var(total, law), Sum(Var(g(i, x), factor), terms)), by=[each, variance_of_sum(total, law)])
    means = step(Eq(E(total, law), Sum(mean, terms)), by=[each, variance_of_sum(total, law)])
    formula = step(Eq(E(total**2, law), Var(total, law) + E(total, law) ** 2), by=added)
    return step(claim, by=[variances, added, means, formula])


@theorem("independence", tags=["upper"])
def exponential_of_sum(lam: Real, law: Law = sample) -> Proof:
    """Exponential moments multiply."""
    moment = E(exp(lam * g(i, x)), factor)
    given(m <= n, Defined(law), ForEach(Defined(moment), terms))
    claim = shows(E(exp(lam * total), law) <= exp(Sum(log(moment), terms)))
    inside = Sum(lam * g(i, Z[i]), terms)
    product = step(
        E(exp(inside), law) <= exp(Sum(log(moment), terms)), by=moment_of_sum(lam * g(i, x), log(moment), m, law)
    )
    return step(claim, by=product)


f, h = partial_function("f", points), partial_function("h", points)


@theorem("independence", tags=["normal"])
def two_coordinates(law: Law = sample) -> Proof:
    """The mean of a product of functions of two coordinates is the product of their means."""
    first, second = E(f(x), factor.given(j)), E(h(x), factor.given(k))
    given(Defined(law), within(1, j, n), within(1, k, n), Ne(j, k), Defined(first), Defined(second))
    whole, changed, fresh = E(f(Z[j]) * h(Z[k]), law), redrawn(Z, k, x), factor.given(k)
    claim = shows(Eq(whole, first * second))
    again = f(changed[j]) * h(changed[k])

    def mean_of(product: Any, one: Any, two: Any, *finite: Proof) -> Proof:
        apart = termwise(product, one.subs(x, Z[j]) * two, law * fresh)
        return step(Eq(E(product, law * fresh), E(one, factor.given(j)) * E(two, fresh)), by=[*finite, apart])

    sizes = mean_of(Abs(again), Abs(f(x)), Abs(h(x)))
    means = [sizes, mean_of(again, f(x), h(x), sizes)]
    return step(claim, by=algebra(means, independence(whole, k)))


@theorem("independence", tags=["equation"])
def product_of_moments(lam: Real, law: Law = sample) -> Proof:
    """Exponential moments multiply exactly. Each step of the induction draws the last coordinate again."""
    moment = E(exp(lam * g(i, x)), factor)

    def multiplied(count: Any) -> Any:
        return Eq(E(exp(lam * first_terms(count)), law), exp(Sum(log(moment), (i, 1, count))))

    given(m >= 0, m <= n, Defined(law), ForEach(Defined(moment), terms))
    claim = shows(multiplied(m))
    nothing = termwise(exp(lam * first_terms(0)), 1, law, empty_sum(g(i, Z[i]), (i, 1, 0)))
    so_far, fresh, own = exp(lam * first_terms(k)), factor.given(k + 1), moment.subs(i, k + 1)
    again, split = exp(lam * first_terms(k + 1, redrawn(Z, k + 1, x))), so_far * exp(lam * g(k + 1, x))
    changed, joint = redrawn(Z, k + 1, x), law * fresh
    earlier_ones = [termwise(g(i, changed[i]), g(i, Z[i]), (i, 1, k)), Eq(g(k + 1, changed[k + 1]), g(k + 1, x))]
    longer = [
        own > 0,
        have(AlmostSurely(Eq(again, split), joint), algebra(earlier_ones, one_more_term(g(i, changed[i]), (i, 1, k)))),
        algebra(
            termwise(E(again, fresh), own * so_far, law, termwise(again, split, fresh)),
            termwise(Abs(again), again, joint),
            independence(E(exp(lam * first_terms(k + 1)), law), k + 1),
            one_more_term(log(moment), (i, 1, k)),
        ),
    ]
    cases = induction(k, 0, base=algebra(nothing, empty_sum(log(moment), (i, 1, 0))), step=longer)
    return step(claim, by=choose(step(multiplied(k), given=[k >= 0, k <= m], by=cases), {k: m}))


A, each_one = predicate("A", points), Independent(Z, P, n)


@theorem("independence", tags=["upper"])
def all_of_a_sample(law: Law = each_one) -> Proof:
    """Independent events are all true as rarely as their product. The power is below the exponential."""
    event, chance = ForAll(i, Implies(within(1, i, n), A(Z[i]))), Pr(A(x), P)
    every = Pr(event, law)
    given(n >= 1)
    claim = shows(And(every <= chance**n, every <= exp(n * (chance - 1))))
    first = step(every <= chance, by=sandwich(0, Indicator(event), Indicator(A(Z[1])), law))
    positive = [Eq(Sum(log(chance), coordinates), n * log(chance)), independent_events(chance <= chance, law, event)]
    power = step(every <= chance**n, by=by_cases(chance > 0, algebra(positive), algebra(first, chance >= 0)))
    return step(claim, by=[power, independent_events(chance <= chance, law, event, may_be_zero=True)])


@theorem("independence", tags=["upper"])
def small_maximum(t: Real, law: Law = each_one) -> Proof:
    """The greatest of a sample is small only if each point is."""
    greatest, every = Maximum(f(Z[i]), coordinates), ForAll(i, Implies(within(1, i, n), f(Z[i]) <= t))
    given(n >= 1, AlmostSurely(Defined(greatest), law))
    claim = shows(Pr(greatest <= t, law) <= Pr(every, law))
    return step(claim, by=sandwich(0, Indicator(greatest <= t), Indicator(every), law))
