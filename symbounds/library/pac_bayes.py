"""The bounds that an exponential inequality gives: in the mean, for all posteriors, and for a single draw.

The exponent is aX + b. The first `form` that fits is used: X is a square, or a is positive, or any.
"""

from typing import Literal

from symbounds.library.arbitrary import *
from symbounds.library.binary_kl import binary_kl_nonnegative
from symbounds.library.changes_of_law import change_of_measure, tilted_moment
from symbounds.library.expectations import positive_mean
from symbounds.library.tails import markov
from symbounds.tactics.jensen import jensen

TILTED = "it needs a statement of the form E exp(f − ı) ≤ c"
Exponent = Literal["square", "scaled", "any"]


def _exponent(form: Exponent, X: Any, a: Any, b: Any) -> Any:
    given([] if form == "any" else a > 0)
    return a * (X**2 if form == "square" else X) + b


def _solved(form: Exponent, value: Any, a: Any, budget: Any) -> Any:
    """a·value ≤ budget, or the same of its square, solved for the value."""
    return {"square": Abs(value) <= sqrt(budget / a), "scaled": value <= budget / a, "any": a * value <= budget}[form]


def _of_mean(form: Exponent, mean: Any, a: Any, information: Any, rest: Any) -> Any:
    """A square is not negative, so the bound itself makes its mean finite."""
    finite = Defined(information) if form == "square" else And(Defined(information), Defined(mean))
    return Implies(finite, _solved(form, mean, a, information + rest))


@theorem("direct calculation")
def _below_exponential(u: Real, c: Real) -> Proof:
    given(c > 0)
    return step(u <= exp(u) / c + (log(c) - 1))


@theorem("Jensen's inequality", misuse=TILTED)
def average_bound(
    premise: Premise, *, law: Law, prior: Prior, X: Variable, a: Real, b: Real, c: Real, form: Exponent
) -> Proof:
    """The mean of the exponent is at most the information plus log c."""
    density, information = InformationDensity(last(law), prior), KL(law, instead(law, prior))
    tilted, size = _exponent(form, X, a, b) - density, Defined(E(Abs(X), law))
    premise(E(exp(tilted), law) <= c, at_both_signs=form != "square")
    bound, other_tail = _of_mean(form, E(X, law), a, information, log(c) - b), exp(-a * X + b - density)
    converges = Implies(And(Defined(information), *([] if form == "square" else [Defined(E(other_tail, law))])), size)
    claim = shows(bound, besides=[] if form == "any" else [converges], term_by_term=True)
    sign, tangent = step(c > 0, by=positive_mean(exp(tilted), law)), _below_exponential(tilted, c)
    if form == "square":
        line = density / a + exp(tilted) / (a * c) + (log(c) - 1 - b) / a
        squares = algebra(sign, sandwich(0, X**2, line, law, tangent))
        second = step(E(X**2, law) <= (information + log(c) - b) / a, given=Defined(information), by=squares)
        sizes = step(size, given=Defined(information), by=[second, sandwich(0, Abs(X), 1 + X**2, law)])
        convex = [second, sizes, sandwich(-Abs(X), X, Abs(X), law), jensen(lambda u: u**2, X, law)]
        return step(claim, by=[step(bound, by=algebra(convex)), have(converges, sizes)])
    below = sandwich(tilted, tilted, exp(tilted) / c + (log(c) - 1), law, tangent)
    linear = algebra(sign, termwise(tilted, tilted, law), below)
    if form == "any":
        return step(claim, by=linear)
    tails = sandwich(0, Abs(X), exp(tilted) / a + other_tail / a + density / a - b / a, law)
    return step(claim, by=[step(bound, by=linear), step(converges, by=algebra(tails))])


@theorem("a change of measure", tags=["integrable"])
def integrable_binary_kl(q: Variable, p: Variable, a: Real, b: Real, law: Law = Q) -> Proof:
    """A binary divergence is not negative, so an exponential moment under a prior makes its mean finite."""
    divergence, density = kl(q, p), InformationDensity(law, P)
    given(Defined(KL(law, P)), Defined(E(exp(a * divergence + b), P)), a > 0)
    given(AlmostSurely(And(within(0, q, 1), within(0, p, 1)), law))
    claim = shows(Defined(E(divergence, law)))
    line = exp(a * divergence + b - density) / a + density / a - (b + 1) / a
    pointwise = [binary_kl_nonnegative(q, p), _below_exponential(a * divergence + b - density, 1)]
    return step(
        claim, by=algebra(tilted_moment(a * divergence + b, law, P), sandwich(0, divergence, line, law, pointwise))
    )


def _given_the_data(law: Any, name: str = "Q") -> Any:
    return kernel_of(name, y, *law.variables)


@theorem("the inequalities of Markov and Jensen", misuse=f"{TILTED}, in which the data are drawn first")
def pac_bayes_bound(premise: Premise, delta: Real, *, law: Law, a: Real, b: Real, c: Real, form: Exponent) -> Proof:
    """With probability 1 − δ over the data, the posterior mean of the exponent is at most D + log(c/δ)."""
    posterior, prior = _given_the_data(law, "K"), _given_the_data(law)
    X = variable_of("X", *law.variables, y)
    tilted = exp(_exponent(form, X, a, b) - InformationDensity(posterior, prior))
    known = premise(E(tilted, law * posterior) <= c, at_both_signs=form != "square")
    given(delta > 0)
    bound = _of_mean(form, E(X, posterior), a, KL(posterior, prior), log(c / delta) - b)
    claim = shows(Pr(bound, law) >= 1 - delta, term_by_term=True)
    averaged = average_bound(E(tilted, posterior) <= c / delta, X=X, a=a, b=b, form=form)
    return step(claim, by=on_event(markov(known, delta, law), algebra(averaged)))


@theorem("Markov's inequality", misuse=TILTED)
def single_draw_bound(
    premise: Premise, delta: Real, *, law: Law, prior: Prior, X: Variable, a: Real, b: Real, c: Real, form: Exponent
) -> Proof:
    """With probability 1 − δ over all the draws, the exponent is at most ı + log(c/δ)."""
    density = InformationDensity(last(law), prior)
    known = premise(E(exp(_exponent(form, X, a, b) - density), law) <= c)
    given(delta > 0)
    claim = shows(Pr(_solved(form, X, a, density + log(c / delta) - b), law) >= 1 - delta)
    return step(claim, by=on_event(markov(known, delta, law)))


@theorem(
    "the PAC-Bayes theorem",
    misuse="it needs a prior of one variable, and a moment over the data and no other law that is not the prior",
)
def pac_bayes_theorem(
    premise: Premise,
    prior: Prior = lambda over: _given_the_data(over, "R"),
    delta: Real = ANY,
    over: Law = ANY,
    *,
    X: Variable,
    a: Real,
    b: Real,
    c: Real,
) -> Proof:
    """The same for all posteriors at once. The premise may be for each hypothesis, and is then averaged over the prior.

    `over` is the law of all the data, if the premise fixes a part of it. The prior may then see that part.
    """
    posterior, moment = Distribution("Q", y), E(exp(a * X + b), prior)
    known = premise(E(exp(a * X + b), over * prior) <= c, at_both_signs=True)
    given(delta > 0)
    bound = _of_mean("any", E(X, posterior), a, KL(posterior, prior), log(c / delta) - b)
    claim = shows(Pr(ForAll(posterior, bound), over) >= 1 - delta, term_by_term=True)
    averaged = average_bound(change_of_measure(moment <= c / delta, posterior), X=X, a=a, b=b, form="any")
    return step(claim, by=on_event(markov(known, delta, over), algebra(averaged)))
