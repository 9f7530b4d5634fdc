"""The tails of a sum of independent terms, scaled and shifted."""

from symbounds.library.arbitrary import *
from symbounds.library.independence import SEPARATE, variance_of_sum
from symbounds.library.moments import variance_formula
from symbounds.library.subgaussian import subgaussian_affine, subgaussian_sum, subgaussian_tail

_s = partial_function("s", Integers)(i)


def _rarely(size: Any, t: Any, bound: Any, law: Any) -> Any:
    """A tail bound, for the strict event too, and for their opposites."""
    rare = [Pr(event, law) <= bound for event in (size >= t, size > t)]
    return And(*rare, *(Pr(event, law) >= 1 - bound for event in (size < t, size <= t)))


@theorem("Hoeffding's inequality", misuse=SEPARATE)
def hoeffding_tail(
    X: Variable, Y: Variable = ANY, t: Real = ANY, law: Law = sample, two_sided: bool = False, *, a: Real, b: Real
) -> Proof:
    """X rarely reaches Y, if X − Y is a sum of independent sub-Gaussian terms. For both tails, |X| rarely reaches t."""
    S, terms, V = first_terms(m), (i, 1, m), X if two_sided else X - Y
    given(AlmostSurely(Eq(V, a * S + b), law))
    each = given(ForEach(SubGaussian(g(i, x), factor, _s), coordinates))
    means, squares = Sum(E(g(i, x), factor), terms), Sum(_s**2, terms)
    mean, spread = a * means + b, a**2 * squares
    given(m <= n, Defined(law), Ne(a, 0), squares > 0, [Eq(mean, 0), t >= 0] if two_sided else [mean <= 0])
    size, level, gap = (Abs(X), t, t) if two_sided else (X, Y, -mean)
    gaussian = exp(-(gap**2) / (2 * spread))
    claim = shows(_rarely(size, level, 2 * gaussian if two_sided else gaussian, law))
    total = step(And(Eq(E(S, law), means), SubGaussian(S, law, sqrt(squares))), by=subgaussian_sum(each, law))
    plain = step(SubGaussian(S, law, sqrt(squares)), by=total)
    scaled = step(SubGaussian(V, law, sqrt(spread)), by=subgaussian_affine(plain, V, law, a=a, b=b))
    centre = step(Eq(E(V, law), mean), by=algebra(total, termwise(V, a * S + b, law)))
    far = (Abs(V - E(V, law)) if two_sided else V - E(V, law)) >= gap
    rarer = [sandwich(0, Indicator(event), Indicator(far), law) for event in (size >= level, size > level)]
    others = [sandwich(1 - Indicator(far), Indicator(event), 1, law) for event in (size < level, size <= level)]
    return step(claim, by=algebra(centre, subgaussian_tail(scaled, gap, two_sided), rarer, others))


@theorem("independence", misuse=SEPARATE)
def second_moment_of_sum(X: Variable, law: Law = sample, *, a: Real, b: Real) -> Proof:
    """The variances of independent terms add."""
    terms, spread = (i, 1, m), Var(g(i, x), factor)
    given(AlmostSurely(Eq(X, a * first_terms(m) + b), law), m <= n, ForEach(Defined(spread), terms), Defined(law))
    claim = shows(Eq(E(X**2, law), a**2 * Sum(spread, terms) + (a * Sum(E(g(i, x), factor), terms) + b) ** 2))
    return step(claim, by=algebra(variance_of_sum(X, law, a=a, b=b), variance_formula(X, law)))


@theorem("Chebyshev's inequality", misuse=SEPARATE)
def chebyshev_tail(X: Variable, t: Real, law: Law = sample, *, a: Real, b: Real) -> Proof:
    """For a sum of independent terms, scaled and centred."""
    terms, spread = (i, 1, m), Var(g(i, x), factor)
    given(AlmostSurely(Eq(X, a * first_terms(m) + b), law), m <= n, ForEach(Defined(spread), terms), Defined(law))
    given(t > 0, Eq(a * Sum(E(g(i, x), factor), terms) + b, 0))
    claim = shows(_rarely(Abs(X), t, a**2 * Sum(spread, terms) / t**2, law))
    rarer = [sandwich(0, Indicator(event), X**2 / t**2, law) for event in (Abs(X) >= t, Abs(X) > t)]
    others = [sandwich(1 - X**2 / t**2, Indicator(event), 1, law) for event in (Abs(X) < t, Abs(X) <= t)]
    return step(claim, by=algebra(second_moment_of_sum(X, law, a=a, b=b), rarer, others))
