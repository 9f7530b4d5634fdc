"""The expected maximum of finitely many variables."""

from symbounds.library.arbitrary import *
from symbounds.library.expectations import positive_mean
from symbounds.library.sums import max_below_sum, maxima_apart, term_below_sum
from symbounds.tactics.primitives import greatest_term

_M, indices = partial_function("M", Integers), (i, m, n)
GREATEST = Maximum(g(i, x), indices)


@theorem("direct calculation")
def _tangent(u: Real, s: Real, c: Real, lam: Real) -> Proof:
    given(lam > 0, c > 0, exp(lam * u) <= s)
    return step(u <= s / (lam * c) + (log(c) - 1) / lam)


@theorem("the maximal inequality", misuse="it needs exponential moments under one distribution, with one λ for all")
def maximal_inequality(premise: Premise, greatest: Real = GREATEST, *, law: Law = P, lam: Real) -> Proof:
    """Bounds on the exponential moments bound the expected maximum, whatever the dependence."""
    grown, total, first = exp(lam * g(i, x)), Sum(_M(i), indices), g(m, x)
    premise(ForEach(E(grown, law) <= _M(i), indices))
    given(lam > 0, m <= n, Defined(E(first, law)))
    claim = shows(E(greatest, law) <= log(total) / lam)
    positive = have(ForEach(_M(i) > 0, indices), E(grown, law) <= _M(i), positive_mean(grown, law))
    large = step(total > 0, by=[positive, _M(m) > 0, term_below_sum(_M(i), indices, m)])
    moments = [sandwich(0, E(grown, law), _M(i), indices, sandwich(0, grown, grown, law))]
    moments += [tonelli(Sum(E(grown, law), indices), law)]
    none_above = have(ForEach(g(i, x) <= greatest, indices), outright(Defined(greatest), greatest_term(greatest)))
    pointwise = [max_below_sum(greatest, lambda u: exp(lam * u)), none_above, first <= greatest]
    pointwise += [_tangent(greatest, Sum(grown, indices), total, lam)]
    line = Sum(grown, indices) / (lam * total) + (log(total) - 1) / lam
    return step(claim, by=algebra(large, moments, sandwich(first, greatest, line, law, pointwise)))


@theorem("Jensen's inequality with a ghost sample", misuse="the ghost sample must have the same law as the sample")
def ghost_sample(
    greatest: Real = GREATEST, law: Law = P, ghost: Law = P.of(other), *, any_means: bool = False
) -> Proof:
    """In a maximum, an independent copy may stand for the mean. Means that are zero are left out."""
    mean = E(g(i, x), law)
    centred, apart = Maximum(g(i, x) - mean, indices), Maximum(g(i, x) - g(i, other), indices)
    above = E(apart, ghost)
    given(ForEach(Defined(mean) if any_means else Eq(mean, 0), indices), Defined(E(above, law)), m <= n)
    converges = Defined(E(Abs(apart), law * ghost))
    claim = shows(And(E(centred if any_means else greatest, law) <= E(apart, law * ghost), converges))
    if not any_means:
        same = [
            have(ForEach(Defined(g(i, x) - mean), indices), outright(greatest_term(centred))),
            maxima_apart(g(i, x), g(i, x) - mean, indices, 0),
        ]
        return step(
            claim, by=[ghost_sample(greatest, law, ghost, any_means=True), termwise(greatest, centred, law, same)]
        )
    terms = have(ForEach(Defined(g(i, x) - g(i, other)), indices), outright(greatest_term(apart)))
    finite = regardless(have(AlmostSurely(ForEach(Defined(g(i, x)), indices), ghost), terms))
    each = have(
        ForEach(g(i, x) - mean <= above, indices), algebra(sandwich(g(i, x) - g(i, other), apart, apart, ghost))
    )
    lowest = g(m, x) - mean.subs(i, m)
    pointwise = [finite, each, Defined(centred), within(lowest, centred, above)]
    size = apart + 2 * Abs(g(m, x)) + 2 * Abs(g(m, other))
    sizes = sandwich(0, Abs(apart), size, law * ghost, g(m, x) - g(m, other) <= apart)
    return step(claim, by=algebra(Defined(mean.subs(i, m)), sandwich(lowest, centred, above, law, pointwise), sizes))
