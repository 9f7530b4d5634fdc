"""The PAC-Bayes theorem and the inversions of kl, outside the bundled proofs."""

import pytest
from library.checks import attempt, proves, refuses, verdict

from symbounds import *
from symbounds.derivation.results import plain
from symbounds.notation.printing import text

models, data = Space("H"), Space("X")
h, x = models.point("h"), data.point("x")
mu, prior, rho = Distribution("mu", x), Distribution("pi", h), Distribution("rho", h)
f, D = declare("f", models, data)(h, x), KL(rho, prior)
c, delta, eps = symbols("c delta epsilon", positive=True)
lam, p, q = symbols("lambda p q", real=True)
moment = ForAll(h, E(exp(f), mu) <= c)
for_all_posteriors = pac_bayes_theorem(moment, prior, delta)
bound = E(f, rho) <= D + log(c / delta)


def uniformly(statement, *finite, law=mu, level=delta):
    return Pr(ForAll(rho, Implies(And(*map(Defined, finite)), statement)), law) >= 1 - level


def test_any_exponent_with_a_finite_mean():
    found = attempt(None, for_all_posteriors, moment)
    assert found.theorem.conclusion == to_term(uniformly(bound, D, E(f, rho)))


def test_an_exponent_that_is_not_negative_has_a_finite_mean():
    proves(uniformly(bound, D), for_all_posteriors, [moment, ForAll((h, x), f >= 0)])


@pytest.mark.parametrize("law", [prior * mu, mu * prior])
def test_a_premise_that_is_averaged_over_the_prior(law):
    averaged = E(exp(f), law) <= c
    proves(uniformly(bound, D, E(f, rho)), pac_bayes_theorem(averaged, prior, delta), averaged)


def test_a_subgaussian_exponent_has_a_finite_mean():
    given = [ForAll(h, SubGaussian(f, mu, c)), ForAll(h, Eq(E(f, mu), 0))]
    by = pac_bayes_theorem(mgf(And(Eq(E(f, mu), 0), SubGaussian(f, mu, c)), lam), prior, delta)
    found = attempt(None, by, given)
    assert "D(Q ‖ π) < ∞ ⟹ λ·𝔼_{h∼Q}[f(h, x)] ≤ D(Q ‖ π) + log(1/δ) + " in text(found.statement)


def test_the_prior_may_see_the_part_of_the_data_that_the_premise_fixes():
    other = data.point("y")
    held, informed = Distribution("nu", other), Distribution("pi_y", h, given=other)
    divergence = KL(rho, informed)
    claim = uniformly(E(f, rho) <= divergence + log(c / delta), divergence, E(f, rho), law=held * mu)
    proves(claim, pac_bayes_theorem(moment, informed, delta, over=held * mu), moment)
    averaged = E(exp(f), held * informed * mu) <= c
    proves(claim, pac_bayes_theorem(averaged), averaged)


def test_two_bounds_for_all_posteriors_hold_together():
    halves = [pac_bayes_theorem(moment, measure, delta / 2) for measure in (prior, Distribution("pi'", h))]
    other = KL(rho, Distribution("pi'", h))
    claim = uniformly(E(f, rho) <= Min(D, other) + log(2 * c / delta), D, other, E(f, rho))
    proves(claim, union_bound(*halves), moment)


@pytest.mark.parametrize(
    ("claim", "by", "saying"),
    [
        (uniformly(bound, D), for_all_posteriors, "𝔼_{h∼ρ}[f(h, x)]"),
        (uniformly(E(f, rho) <= log(c / delta), D, E(f, rho)), for_all_posteriors, "The claim then needs"),
        (uniformly(bound, D, E(f, rho), level=delta / 2), for_all_posteriors, "δ/2"),
        (None, pac_bayes_theorem(moment, Distribution("K", h, given=x), delta), "prior must be fixed before x"),
        (None, pac_bayes_theorem(moment, prior, lam), "λ > 0"),
        (None, pac_bayes_theorem(moment, prior * Distribution("nu", data.point("y")), delta), "one variable"),
        (None, pac_bayes_theorem(average(moment, rho), prior, delta), "is not the prior"),
    ],
    ids=["infinite mean", "no divergence", "half of δ", "prior sees data", "sign of δ", "joint prior", "other prior"],
)
def test_misuse_of_the_theorem(claim, by, saying):
    refuses(claim, by, moment, saying=saying)


close, unit = kl(q, p) <= eps, [q >= 0, q <= 1, p >= 0, p <= 1]


@pytest.mark.parametrize(
    ("inversion", "claim"),
    [
        (pinsker, Abs(p - q) <= sqrt(eps / 2)),
        (refined_pinsker, p - q <= sqrt(2 * p * eps)),
        (invert_kl, p <= q + sqrt(2 * q * eps) + 2 * eps),
    ],
)
def test_inverting_kl(inversion, claim):
    proves(None, inversion(close), [close, *unit])
    proves(claim, inversion(close), [close, *unit])
    assert "kl(q ‖ p) ≤ ε" in plain(attempt(None, inversion(p <= 1), unit).reason)
    assert verdict(None, inversion(close), close) == "invalid"


def test_the_refined_inequality_has_one_direction():
    assert verdict(q - p <= sqrt(2 * p * eps), refined_pinsker(close), [close, *unit]) == "refuted"


@pytest.mark.parametrize("rule", [pac_bayes_bound, average_bound])
def test_a_derived_bound_takes_the_mean_of_a_sum_term_by_term(rule):
    data, outputs = Space("A"), Space("B")
    a, b, level = data.point("a"), outputs.point("b"), Symbol("eta", positive=True)
    first, second = (declare(name, data, outputs)(a, b) for name in "uv")
    source, learner = Distribution("mu", a), Distribution("K", b, given=a)
    premise = E(exp(first - 2 * second - InformationDensity(learner, Distribution("pi", b))), source * learner) <= 1
    by, law = (rule(premise, level), learner) if rule is pac_bayes_bound else (rule(premise), source * learner)
    parts = set(proves(None, by, premise).theorem.conclusion.walk())
    assert {to_term(E(first, law)), to_term(E(second, law))} <= parts
    assert to_term(E(first - 2 * second, law)) not in parts
