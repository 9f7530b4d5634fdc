"""Sub-Gaussian variables: how to find the parameter, and what it gives."""

from symbounds.library.arbitrary import *
from symbounds.library.catalogue import hoeffding_lemma, mgf, subgaussian_sum, subgaussian_tail, subgaussian_variance
from symbounds.library.subgaussian import subgaussian_add, subgaussian_affine


@theorem("scaling a sub-Gaussian variable", tags=["notion"])
def subgaussian_image(Y: Variable, X: Variable, sigma: Real, a: Real, b: Real, law: Law = P) -> Proof:
    """aX + b is aσ-sub-Gaussian. The sign of the parameter does not matter."""
    known = given(SubGaussian(X, law, sigma))
    given(AlmostSurely(Eq(Y, a * X + b), law))
    claim = shows(SubGaussian(Y, law, a * sigma))
    return step(claim, by=subgaussian_affine(known, Y, law, a=a, b=b))


@theorem("scaling a sub-Gaussian variable", tags=["named"])
def subgaussian_wider(X: Variable, sigma: Real, s: Real, law: Law = P) -> Proof:
    """Any greater parameter will do."""
    known = given(SubGaussian(X, law, sigma))
    given(sigma**2 <= s**2)
    return step(shows(SubGaussian(X, law, s)), by=by_definition(algebra(mgf(known, rate))))


@theorem("independence", tags=["notion"])
def subgaussian_total(sigma: Real, law: Law = sample) -> Proof:
    """Squared parameters add."""
    each = given(ForEach(SubGaussian(g(i, x), factor, sigma), coordinates))
    given(m >= 1, m <= n, Defined(law))
    return step(shows(SubGaussian(first_terms(m), law, sqrt(m) * sigma)), by=subgaussian_sum(each, law))


@theorem("independence", tags=["notion"])
def subgaussian_unequal_total(law: Law = sample) -> Proof:
    """The same, with a parameter for each term."""
    sigma = partial_function("sigma", Integers)(i)
    each = given(ForEach(SubGaussian(g(i, x), factor, sigma), coordinates))
    given(m <= n, Defined(law))
    claim = shows(SubGaussian(first_terms(m), law, sqrt(Sum(sigma**2, (i, 1, m)))))
    return step(claim, by=subgaussian_sum(each, law))


@theorem("Hoeffding's lemma", tags=["notion"])
def subgaussian_range(X: Variable, low: Real, high: Real, law: Law = P) -> Proof:
    """A bounded variable is sub-Gaussian."""
    given(AlmostSurely(And(low <= X, X <= high), law))
    return step(shows(SubGaussian(X, law, (high - low) / 2)), by=hoeffding_lemma(X, law, low, high))


@theorem("the sub-Gaussian bound on the moment generating function", tags=["upper", "integrable"])
def exponential_moment(X: Variable, sigma: Real, law: Law = P) -> Proof:
    """The definition, without centring."""
    premise = given(SubGaussian(X, law, sigma))
    claim = shows(E(exp(X), law) <= exp(E(X, law) + sigma**2 / 2))
    return step(claim, by=step(E(exp(X - E(X, law)), law) <= exp(sigma**2 / 2), by=mgf(premise, 1)))


@theorem("the sub-Gaussian tail bound", tags=["upper"])
def gaussian_tail(X: Variable, Y: Variable, sigma: Real, law: Law = P) -> Proof:
    """X rarely reaches a Y that has a greater mean."""
    premise = given(SubGaussian(X - Y, law, sigma))
    gap = -E(X - Y, law)
    given(Ne(sigma, 0), gap >= 0)
    claim = shows(Pr(X >= Y, law) <= exp(-(gap**2) / (2 * sigma**2)))
    sized = step(SubGaussian(X - Y, law, Abs(sigma)), by=premise)
    return step(claim, by=subgaussian_tail(sized, gap))


@theorem("the sub-Gaussian tail bound", tags=["upper"])
def gaussian_tails(X: Variable, t: Real, sigma: Real, law: Law = P) -> Proof:
    """Both tails of a centred variable."""
    premise = given(SubGaussian(X, law, sigma))
    given(Ne(sigma, 0), t >= 0, Eq(E(X, law), 0))
    claim = shows(Pr(Abs(X) >= t, law) <= 2 * exp(-(t**2) / (2 * sigma**2)))
    sized = step(SubGaussian(X, law, Abs(sigma)), by=premise)
    return step(claim, by=subgaussian_tail(sized, t, two_sided=True))


@theorem("the sub-Gaussian bound on the variance", tags=["upper", "integrable"])
def second_moment(X: Variable, sigma: Real, law: Law = P) -> Proof:
    """The variance is at most σ²."""
    premise = given(SubGaussian(X, law, sigma))
    claim = shows(E(X**2, law) <= sigma**2 + E(X, law) ** 2)
    return step(claim, by=step(Var(X, law) <= sigma**2, by=subgaussian_variance(premise)))


@theorem("weakening the event", tags=["upper", "slight"])
def strict_event(X: Variable, Y: Variable, law: Law) -> Proof:
    """So each tail bound holds for a strict inequality too."""
    given(Defined(Pr(X >= Y, law)))
    return step(Pr(X > Y, law) <= Pr(X >= Y, law))


@theorem("the algebra of sub-Gaussian variables", tags=["notion"])
def subgaussian_pair(X: Variable, Y: Variable, sigma: Real, tau: Real, law: Law = P) -> Proof:
    """Parameters add, whatever the dependence."""
    first, second = given(SubGaussian(X, law, sigma)), given(SubGaussian(Y, law, tau))
    given(sigma > 0, tau > 0)
    return step(shows(SubGaussian(X + Y, law, sigma + tau)), by=subgaussian_add(first, second))


@theorem("exp x ≤ 1 + x + x² for x ≤ 1", tags=["upper"])
def moment_by_square(X: Variable, law: Law = P) -> Proof:
    """The step behind Bernstein-type bounds."""
    given(AlmostSurely(X <= 1, law), Defined(E(X**2, law)))
    claim = shows(E(exp(X), law) <= exp(E(X, law) + E(X**2, law)))
    return step(claim, by=algebra(sandwich(0, exp(X), 1 + X + X**2, law)))


@theorem("the convexity of the exponential", tags=["upper"])
def moment_by_chord(X: Variable, slope: Real, law: Law = P) -> Proof:
    """The step behind the multiplicative Chernoff bound."""
    given(AlmostSurely(within(0, X, 1), law))
    claim = shows(E(exp(slope * X), law) <= exp((exp(slope) - 1) * E(X, law)))
    return step(claim, by=algebra(sandwich(0, exp(slope * X), 1 + (exp(slope) - 1) * X, law)))
