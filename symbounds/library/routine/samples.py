"""Sums of functions of independent coordinates."""

from symbounds.library.arbitrary import *
from symbounds.library.catalogue import variance_of_sum
from symbounds.library.independence import moment_of_sum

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
