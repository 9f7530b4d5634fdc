"""Sub-Gaussian variables: Hoeffding's lemma, sums, tails and moments."""

from symbounds.library.arbitrary import *
from symbounds.library.independence import SEPARATE, centred_moment, mean_of_sum
from symbounds.library.tails import chernoff_method
from symbounds.tactics.primitives import gaussian_integral

SUBGAUSSIAN = "it needs a sub-Gaussian variable"
_r, _normal = Symbol("r", real=True), Reals.point("g")


@theorem("the bound on the moment generating function", misuse="it needs a sub-Gaussian or sub-gamma variable")
def mgf(premise: Premise, lam: Real, *, law: Law = P, X: Variable, v: Real, c: Real, gamma: bool = False) -> Proof:
    """The bound that defines a sub-Gaussian or sub-gamma variable, at one λ."""
    known = premise(SubGamma(X, law, v, c) if gamma else SubGaussian(X, law, v))
    given([lam >= 0, c * lam < 1] if gamma else [])
    exponent = v * lam**2 / (2 * (1 - c * lam)) if gamma else lam**2 * v**2 / 2
    return step(E(exp(lam * (X - E(X, law))), law) <= exp(exponent), by=known)


@theorem("the convexity of the exponential")
def exp_below_chord(p: Real, u: Real, v: Real) -> Proof:
    given(p >= 0, p <= 1)
    return step(exp((1 - p) * u + p * v) <= (1 - p) * exp(u) + p * exp(v))


@theorem("Hoeffding's lemma")
def two_point_moment(p: Real, s: Real) -> Proof:
    given(p >= 0, p <= 1)
    return step((1 - p) * exp(-s * p) + p * exp(s * (1 - p)) <= exp(s**2 / 8))


@theorem("Hoeffding's lemma")
def hoeffding_lemma(variable: Variable, law: Law = P, low: Real = ANY, high: Real = ANY) -> Proof:
    """A bounded variable is sub-Gaussian."""
    given(AlmostSurely(within(low, variable, high), law))
    claim = shows(SubGaussian(variable, law, (high - low) / 2))
    mean, width = E(variable, law), high - low
    moment, a, b = exp(rate * (variable - mean)), rate * (low - mean), rate * (high - mean)
    line = (exp(b) - exp(a)) / width * variable + (high * exp(a) - low * exp(b)) / width
    below = sandwich(0, moment, line, law, exp_below_chord((variable - low) / width, a, b))
    spread = algebra(below, two_point_moment((mean - low) / width, rate * width))
    cases = by_cases(low < high, spread, sandwich(0, moment, 1, law))
    return step(claim, by=[sandwich(low, variable, high, law), by_definition(cases)])


@theorem("the algebra of sub-Gaussian variables", misuse=SUBGAUSSIAN)
def subgaussian_affine(
    premise: Premise, image: Variable, law: Law = P, *, X: Variable, sigma: Real, s: Real, a: Real, b: Real
) -> Proof:
    """If X is σ-sub-Gaussian then aX + b is |a|σ-sub-Gaussian."""
    known = premise(SubGaussian(X, law, sigma))
    given(AlmostSurely(Eq(image, a * X + b), law), a**2 * sigma**2 <= s**2)
    claim = shows(SubGaussian(image, law, s))
    same = termwise(exp(rate * (image - E(image, law))), exp(a * rate * (X - E(X, law))), law)
    return step(claim, by=by_definition(algebra(mgf(known, a * rate), termwise(image, a * X + b, law), same)))


_s = partial_function("s", Integers)(i)


@theorem("independence", misuse=SEPARATE)
def subgaussian_sum(premise: Premise, law: Law = sample) -> Proof:
    """A sum of independent sub-Gaussian terms is sub-Gaussian: their σ² add, and so do their means."""
    each, terms, total = SubGaussian(g(i, x), factor, _s), (i, 1, m), first_terms(m)
    premise(ForEach(each, coordinates))
    given(m <= n, Defined(law))
    means = Eq(E(total, law), Sum(E(g(i, x), factor), terms))
    spread = SubGaussian(total, law, sqrt(Sum(_s**2, terms)))
    claim = shows(And(means, spread))
    exponent = rate**2 * _s**2 / 2
    moments = have(ForEach(E(exp(rate * (g(i, x) - E(g(i, x), factor))), factor) <= exp(exponent), terms))
    sums = [termwise(exponent, exponent, terms), sandwich(0, _s**2, _s**2, terms)]
    proof = by_definition(algebra(moments, centred_moment(g(i, x), exponent, m, law), sums))
    return step(claim, by=[step(means, by=mean_of_sum(total, law)), step(spread, by=proof)])


@theorem("the algebra of sub-Gaussian variables", misuse="it needs two sub-Gaussian variables under one distribution")
def subgaussian_add(
    first: Premise, second: Premise, *, law: Law = P, X: Variable, Y: Variable, sigma: Real, tau: Real
) -> Proof:
    """The σ of a sum is at most the sum of the σ, however the two depend on each other."""
    one, two = first(SubGaussian(X, law, sigma)), second(SubGaussian(Y, law, tau))
    given(sigma > 0, tau > 0)
    claim = shows(SubGaussian(X + Y, law, sigma + tau))
    p, q, bound = sigma / (sigma + tau), tau / (sigma + tau), exp(rate**2 * (sigma + tau) ** 2 / 2)
    u, v, whole = rate / p * (X - E(X, law)), rate / q * (Y - E(Y, law)), exp(rate * (X + Y - E(X + Y, law)))
    moments = [
        have(E(exp(u), law) <= bound, algebra(mgf(one, rate / p))),
        have(E(exp(v), law) <= bound, algebra(mgf(two, rate / q))),
    ]
    convex = have(
        whole <= p * exp(u) + q * exp(v), algebra(Eq(whole, exp((1 - q) * u + q * v)), exp_below_chord(q, u, v))
    )
    below = sandwich(0, whole, p * exp(u) + q * exp(v), law, convex)
    return step(claim, by=by_definition(algebra(moments, termwise(X + Y, X + Y, law), below)))


@theorem("the Chernoff bound", misuse=SUBGAUSSIAN)
def subgaussian_lower_tail(premise: Premise, t: Real, *, law: Law = P, X: Variable, sigma: Real) -> Proof:
    """A sub-Gaussian variable is rarely far below its mean."""
    known, rare = premise(SubGaussian(X, law, sigma)), X - E(X, law) <= -t
    given(sigma > 0, t >= 0)
    claim = shows(Pr(rare, law) <= exp(-(t**2) / (2 * sigma**2)))
    return step(claim, by=algebra(chernoff_method(mgf(known, -t / sigma**2), rare)))


@theorem("direct calculation")
def _both_tails(u: Real, s: Real, t: Real) -> Proof:
    given(s >= 0)
    return step(Indicator(Abs(u) >= t) <= exp(-s * t) * exp(s * u) + exp(-s * t) * exp(-s * u))


@theorem("the Chernoff bound", misuse=SUBGAUSSIAN)
def subgaussian_tail(
    premise: Premise, t: Real, two_sided: bool = False, *, law: Law = P, X: Variable, sigma: Real
) -> Proof:
    """A sub-Gaussian variable is rarely far above its mean. For both tails, the bound is twice as large."""
    known, deviation, gaussian = premise(SubGaussian(X, law, sigma)), X - E(X, law), exp(-(t**2) / (2 * sigma**2))
    given(sigma > 0, t >= 0)
    rare, best = (Abs(deviation) if two_sided else deviation) >= t, t / sigma**2
    claim = shows(Pr(rare, law) <= (2 * gaussian if two_sided else gaussian))
    if not two_sided:
        return step(claim, by=algebra(chernoff_method(mgf(known, best), rare)))
    envelope = exp(-best * t) * exp(best * deviation) + exp(-best * t) * exp(-best * deviation)
    below = sandwich(0, Indicator(rare), envelope, law, _both_tails(deviation, best, t))
    return step(claim, by=algebra(mgf(known, best), mgf(known, -best), below))


@theorem("the moment bound for a sub-Gaussian square", misuse=SUBGAUSSIAN)
def subgaussian_square(premise: Premise, lam: Real, *, law: Law = P, X: Variable, sigma: Real) -> Proof:
    """exp(λY²/2σ²) is the mean of exp(gY√λ/σ) over a standard normal g, and the two means may be swapped."""
    known, deviation = premise(SubGaussian(X, law, sigma)), X - E(X, law)
    given(sigma > 0, lam >= 0, lam < 1)
    square = exp(lam * deviation**2 / (2 * sigma**2))
    claim = shows(E(square, law) <= 1 / sqrt(1 - lam))
    normal, slope = Gaussian(_normal), sqrt(lam) / sigma
    linear, envelope = exp(slope * _normal * deviation), exp(lam / 2 * _normal**2)
    at_slope = [mgf(known, slope * _normal), sandwich(0, linear, linear, law)]
    outer = [
        gaussian_integral(E(envelope, normal), 0, lam / 2),
        sandwich(0, E(linear, law), envelope, normal, at_slope),
    ]
    inner = termwise(square, E(linear, normal), law, gaussian_integral(E(linear, normal), slope * deviation, 0))
    return step(claim, by=algebra(outer, tonelli(E(linear, normal * law), law), inner))


@theorem("direct calculation")
def _below_cosh(u: Real) -> Proof:
    return step(u**2 <= exp(u) + exp(-u) - 2)


@theorem("direct calculation")
def _no_excess(v: Real, u: Real) -> Proof:
    given(u > 0, v > u)
    return step(v * (v - u) / (v * u) > 2 * exp((v - u) / (2 * v)) - 2)


@theorem("the variance of a sub-Gaussian variable", misuse=SUBGAUSSIAN)
def subgaussian_variance(premise: Premise, *, law: Law = P, X: Variable, sigma: Real) -> Proof:
    """The variance is at most σ². Were it more, E cosh λ(X − E X) would be too large for a small λ."""
    known, deviation, spread = premise(SubGaussian(X, law, sigma)), X - E(X, law), Var(X, law)
    claim = shows(spread <= sigma**2)
    envelope = exp(_r * deviation) / _r**2 + exp(-_r * deviation) / _r**2 - 2 / _r**2
    below = sandwich(0, deviation**2, envelope, law, _below_cosh(_r * deviation))
    bound = spread * _r**2 <= 2 * exp(_r**2 * sigma**2 / 2) - 2
    each = step(bound, given=_r > 0, by=algebra(mgf(known, _r), mgf(known, -_r), below))
    small = choose(each, {_r: sqrt((spread - sigma**2) / (spread * sigma**2))})
    too_large = And(spread > sigma**2, sigma**2 > 0)
    return step(claim, by=[choose(each, {_r: 1}), by_cases(too_large, algebra(small, _no_excess(spread, sigma**2)))])


@theorem("the mean deviation of a sub-Gaussian variable", misuse=SUBGAUSSIAN)
def subgaussian_mean_deviation(premise: Premise, *, law: Law = P, X: Variable, sigma: Real) -> Proof:
    """The mean deviation is at most |σ|, since |y| ≤ y²/2r + r/2 for each r > 0."""
    known, deviation = premise(SubGaussian(X, law, sigma)), X - E(X, law)
    size = E(Abs(deviation), law)
    claim = shows(size <= Abs(sigma))
    below = sandwich(0, Abs(deviation), deviation**2 / (2 * _r) + _r / 2, law)
    each = step(size <= sigma**2 / (2 * _r) + _r / 2, given=_r > 0, by=algebra(subgaussian_variance(known), below))
    return step(claim, by=[choose(each, {_r: 1}), by_cases(size > 0, algebra(choose(each, {_r: size})))])
