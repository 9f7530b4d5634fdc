"""Sub-Gaussian variables: how to find the parameter, and what it gives."""

from symbounds.library.arbitrary import *
from symbounds.library.catalogue import (
    hoeffding_lemma,
    maximal_inequality,
    mgf,
    subgaussian_sum,
    subgaussian_tail,
    subgaussian_variance,
)
from symbounds.library.subgamma import subgamma_image, subgamma_tail
from symbounds.library.subgaussian import subgaussian_add, subgaussian_affine
from symbounds.library.tails import chernoff_method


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


@theorem("the sub-Gaussian tail bound", tags=["reduction"])
def gaussian_level(X: Variable, t: Real, sigma: Real, delta: Real, law: Law = P) -> Proof:
    """A bound on the mean gives one that is likely to hold."""
    premise, radius = given(SubGaussian(X, law, sigma)), sigma * sqrt(2 * log(1 / delta))
    given(sigma > 0, delta > 0, delta < 1, E(X, law) + radius <= t)
    claim = shows(Pr(X <= t, law) >= 1 - delta)
    likely = step(Pr(X - E(X, law) <= radius, law) >= 1 - delta, by=subgaussian_tail(premise, radius))
    return step(claim, by=on_event(likely))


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
    given(Ne(sigma, 0), Ne(tau, 0))
    claim = shows(SubGaussian(X + Y, law, Abs(sigma) + Abs(tau)))
    sized = [step(SubGaussian(V, law, Abs(s)), by=known) for V, s, known in ((X, sigma, first), (Y, tau, second))]
    return step(claim, by=subgaussian_add(*sized))


@theorem("exp x ≤ 1 + x + (e − 2)x² for x ≤ 1", tags=["upper"])
def moment_by_square(X: Variable, law: Law = P) -> Proof:
    """The step behind Bernstein-type bounds."""
    given(AlmostSurely(X <= 1, law), Defined(E(X**2, law)))
    claim = shows(E(exp(X), law) <= exp(E(X, law) + (exp(1) - 2) * E(X**2, law)))
    return step(claim, by=algebra(sandwich(0, exp(X), 1 + X + (exp(1) - 2) * X**2, law)))


@theorem("the convexity of the exponential", tags=["upper"])
def moment_by_chord(X: Variable, slope: Real, law: Law = P) -> Proof:
    """The step behind the multiplicative Chernoff bound."""
    given(AlmostSurely(within(0, X, 1), law))
    claim = shows(E(exp(slope * X), law) <= exp((exp(slope) - 1) * E(X, law)))
    return step(claim, by=algebra(sandwich(0, exp(slope * X), 1 + (exp(slope) - 1) * X, law)))


@theorem("the two signs of the exponent", tags=["upper", "integrable"])
def moment_of_size(X: Variable, slope: Real, law: Law = P) -> Proof:
    """exp|x| ≤ exp x + exp(−x)."""
    up, down = exp(slope * X), exp(-slope * X)
    given(Defined(E(up, law)), Defined(E(down, law)))
    claim = shows(E(exp(slope * Abs(X)), law) <= E(up, law) + E(down, law))
    return step(claim, by=algebra(sandwich(0, exp(slope * Abs(X)), up + down, law)))


@theorem("Chernoff's method", tags=["reduction", "lossy"])
def gaussian_rate(X: Variable, t: Real, a: Real, law: Law = P) -> Proof:
    """For a bound exp(−t²/2v), the best rate is t/v, which the claim shows."""
    moment = E(exp(2 * a / t * X), law) <= exp(a)
    given(t > 0, a >= 0, moment)
    return step(shows(Pr(X >= t, law) <= exp(-a)), by=algebra(chernoff_method(moment, X >= t)))


@theorem("the maximal inequality", tags=["upper"])
def subgaussian_maximum(indices: Range, sigma: Real, law: Law = P) -> Proof:
    """The mean of the greatest of N centred terms grows as √log N."""
    term, count = g(i, x), n - m + 1
    greatest, best = Maximum(term, indices), sqrt(2 * log(count)) / Abs(sigma)
    each = given(ForEach(SubGaussian(term, law, sigma), indices))
    given(m <= n, Ne(sigma, 0), ForEach(E(term, law) <= 0, indices))
    claim = shows(E(greatest, law) <= Abs(sigma) * sqrt(2 * log(count)))
    bound = exp(best**2 * sigma**2 / 2)
    moments = step(
        ForEach(E(exp(best * term), law) <= bound, indices), by=exponential_moment(best * term, best * sigma)
    )
    several = [each, Eq(Sum(bound, indices), count * bound), maximal_inequality(moments, greatest)]
    alone = [E(g(m, x), law) <= 0, termwise(greatest, g(m, x), law)]
    return step(claim, by=by_cases(m < n, several, alone))


@theorem("the algebra of sub-gamma variables", tags=["notion"])
def subgamma_line(Y: Variable, X: Variable, v: Real, c: Real, a: Real, b: Real, law: Law = P) -> Proof:
    """aX + b is (a²v, ac)-sub-gamma, for a ≥ 0."""
    known = given(SubGamma(X, law, v, c))
    given(AlmostSurely(Eq(Y, a * X + b), law), a >= 0)
    return step(shows(SubGamma(Y, law, a**2 * v, a * c)), by=subgamma_image(known, Y, law, a=a, b=b))


@theorem("the sub-gamma tail bound", tags=["upper"])
def gamma_tail(X: Variable, Y: Variable, v: Real, c: Real, law: Law = P) -> Proof:
    """Bernstein's form."""
    known, gap = given(SubGamma(X - Y, law, v, c)), -E(X - Y, law)
    given(v > 0, c >= 0, gap >= 0)
    claim = shows(Pr(X >= Y, law) <= exp(-(gap**2) / (2 * (v + c * gap))))
    tail = step(
        Pr(X - Y >= 0, law) <= claim.args[1], by=algebra(chernoff_method(mgf(known, gap / (v + c * gap)), X - Y >= 0))
    )
    return step(claim, by=tail)


@theorem("the sub-gamma tail bound", tags=["reduction"])
def gamma_level(X: Variable, Y: Variable, v: Real, c: Real, t: Real, law: Law = P) -> Proof:
    """The level that is reached with probability exp(−t)."""
    known, level = given(SubGamma(X - Y, law, v, c)), sqrt(2 * v * t) + c * t
    given(v > 0, c >= 0, t >= 0, level <= -E(X - Y, law))
    claim = shows(Pr(X >= Y, law) <= exp(-t))
    rarer = sandwich(0, Indicator(X >= Y), Indicator(X - Y - E(X - Y, law) >= level), law)
    return step(claim, by=algebra(subgamma_tail(known, t), rarer))
