"""Sub-gamma variables, and the moment bounds of Bennett and Bernstein for a variable that is bounded above."""

from symbounds.library.arbitrary import *
from symbounds.library.independence import SEPARATE, centred_moment, mean_of_sum
from symbounds.library.subgaussian import SUBGAUSSIAN, mgf
from symbounds.library.tails import chernoff_method

SUBGAMMA = "it needs a sub-gamma variable"


def _growth(lam: Any, high: Any) -> Any:
    return (exp(lam * high) - 1 - lam * high) / high**2


@theorem("direct calculation")
def _below_parabola(u: Real, b: Real) -> Proof:
    """(eᵘ − 1 − u)/u² increases. Its two sides of zero are much quicker to prove apart."""
    given(u <= b, b > 0)
    claim = shows(exp(u) - 1 - u <= u**2 * _growth(1, b))
    left = algebra(step(exp(u) - 1 - u <= u**2 / 2, given=u <= 0), step(2 * _growth(1, b) >= 1))
    return step(claim, by=by_cases(u <= 0, left, algebra(step(_growth(1, u) <= _growth(1, b), given=u > 0))))


@theorem("direct calculation")
def tangent_to_exp(u: Real) -> Proof:
    """The exponential lies above its tangent at 0."""
    return step(1 + u <= exp(u))


@theorem("Bennett's lemma")
def bennett_lemma(variable: Variable, law: Law = P, high: Real = ANY, lam: Real = ANY) -> Proof:
    """The exponential moment of a variable that is bounded above, from its first two moments."""
    X, exponent = variable, lam * E(variable, law) + E(variable**2, law) * _growth(lam, high)
    given(AlmostSurely(X <= high, law), high > 0, lam >= 0, Defined(E(X**2, law)))
    claim = shows(E(exp(lam * X), law) <= exp(exponent))
    parabola = 1 + lam * X + _growth(lam, high) * X**2
    pointwise = have(exp(lam * X) <= parabola, by_cases(lam > 0, algebra(_below_parabola(lam * X, lam * high))))
    return step(claim, by=algebra(sandwich(0, exp(lam * X), parabola, law, pointwise), tangent_to_exp(exponent)))


@theorem("direct calculation")
def _below_geometric(u: Real) -> Proof:
    given(u >= 0, u < 3)
    return step(exp(u) - 1 - u <= u**2 / (2 * (1 - u / 3)))


@theorem("Bernstein's lemma")
def bernstein_lemma(variable: Variable, law: Law = P, high: Real = ANY) -> Proof:
    """A variable whose deviation is bounded above is sub-gamma."""
    deviation, spread = variable - E(variable, law), Var(variable, law)
    given(AlmostSurely(deviation <= high, law), high > 0, Defined(spread))
    claim = shows(SubGamma(variable, law, spread, high / 3))
    facts = [termwise(deviation, deviation, law), sandwich(0, deviation**2, deviation**2, law)]
    exponents = rate * E(deviation, law) + spread * _growth(rate, high) <= spread * rate**2 / (
        2 * (1 - high / 3 * rate)
    )
    slower = have(exponents, algebra(facts, _below_geometric(rate * high)))
    return step(claim, by=by_definition(algebra(bennett_lemma(deviation, law, high, rate), slower)))


_v = partial_function("v", Integers)(i)


@theorem("independence", misuse=f"{SEPARATE}, with one scale for all")
def subgamma_sum(premise: Premise, law: Law = sample, *, c: Real) -> Proof:
    """A sum of independent sub-gamma terms with one scale is sub-gamma: their v add, and so do their means."""
    each, terms, total, mean = SubGamma(g(i, x), factor, _v, c), (i, 1, m), first_terms(m), E(g(i, x), factor)
    premise(ForEach(each, coordinates))
    given(m <= n, Defined(law))
    means, spread = Eq(E(total, law), Sum(mean, terms)), SubGamma(total, law, Sum(_v, terms), c)
    claim = shows(And(means, spread))
    finite = step(ForEach(And(Defined(mean), Defined(_v)), terms), by=mgf(each, 0))
    exponent = _v * rate**2 / (2 * (1 - c * rate))
    moments = have(ForEach(E(exp(rate * (g(i, x) - mean)), factor) <= exp(exponent), terms), mgf(each, rate))
    proof = algebra(finite, moments, centred_moment(g(i, x), exponent, m, law), termwise(exponent, exponent, terms))
    return step(claim, by=[step(means, by=[finite, mean_of_sum(total, law)]), step(spread, by=by_definition(proof))])


@theorem("the algebra of sub-gamma variables", tags=["named"], misuse=SUBGAMMA)
def subgamma_image(
    premise: Premise,
    image: Variable,
    law: Law = P,
    *,
    X: Variable,
    v: Real,
    c: Real,
    V: Real,
    C: Real,
    a: Real,
    b: Real,
) -> Proof:
    """An increasing affine image of a sub-gamma variable is sub-gamma, with any larger constants."""
    known = premise(SubGamma(X, law, v, c))
    given(AlmostSurely(Eq(image, a * X + b), law), a >= 0, a**2 * v <= V, a * c <= C, Or(V >= 0, Eq(a * c, C)))
    claim = shows(SubGamma(image, law, V, C))
    same = termwise(exp(rate * (image - E(image, law))), exp(a * rate * (X - E(X, law))), law)
    return step(claim, by=by_definition(algebra(mgf(known, a * rate), termwise(image, a * X + b, law), same)))


@theorem("the algebra of sub-gamma variables", misuse=SUBGAMMA)
def subgamma_affine(
    premise: Premise, scale: Real, shift: Real, *, law: Law = P, X: Variable, v: Real, c: Real
) -> Proof:
    """If X is (v, c)-sub-gamma and a ≥ 0, then aX + b is (a²v, ac)-sub-gamma."""
    known = premise(SubGamma(X, law, v, c))
    given(scale >= 0)
    by_default(shift, 0)
    return step(
        SubGamma(scale * X + shift, law, scale**2 * v, scale * c),
        by=[mgf(known, 0), subgamma_image(known, a=scale, b=shift)],
    )


@theorem("the definition of a sub-gamma variable", misuse=SUBGAUSSIAN)
def subgaussian_is_subgamma(premise: Premise, scale: Real, *, law: Law = P, X: Variable, sigma: Real) -> Proof:
    """A σ-sub-Gaussian variable is (σ², c)-sub-gamma for any c ≥ 0."""
    known = premise(SubGaussian(X, law, sigma))
    given(scale >= 0)
    by_default(scale, 0)
    return step(SubGamma(X, law, sigma**2, scale), by=by_definition(algebra(mgf(known, rate))))


@theorem("the Chernoff bound", misuse=SUBGAMMA)
def subgamma_tail(premise: Premise, t: Real, *, law: Law = P, X: Variable, v: Real, c: Real) -> Proof:
    """The upper tail of a sub-gamma variable. With u = √(2t/v), the best λ is u/(1 + cu)."""
    known, level = premise(SubGamma(X, law, v, c)), sqrt(2 * v * t) + c * t
    given(v > 0, c >= 0, t >= 0)
    claim = shows(Pr(X - E(X, law) >= level, law) <= exp(-t))
    best = sqrt(2 * t / v) / (1 + c * sqrt(2 * t / v))
    exponent = step(Eq(v * best**2 / (2 * (1 - c * best)) - best * level, -t))
    return step(claim, by=algebra(exponent, chernoff_method(mgf(known, best), X - E(X, law) >= level)))
