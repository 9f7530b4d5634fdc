"""The PAC-Bayes bounds of the library, and the flawed derivations near them."""

import importlib
import math

import pytest
import sympy
from library.checks import all_proved, attempt, proves
from symbounds.proofs import catoni, mcallester, pac_bayes_lambda, seeger_maurer
from symbounds.proofs.disintegrated import disintegrated
from symbounds.proofs.flawed import late_lambda

from symbounds import *
from symbounds import numeric
from symbounds.derivation.results import plain
from symbounds.models import evaluate, read_model

s, delta = seeger_maurer.s, seeger_maurer.delta
D, risk, empirical = KL(seeger_maurer.Q, seeger_maurer.prior), seeger_maurer.risk, seeger_maurer.empirical_risk


def derivation(name):
    return importlib.import_module(f"symbounds.proofs.{name}").d


@pytest.mark.parametrize("name", ["mcallester", "disintegrated", "catoni", "seeger_maurer", "pac_bayes_lambda"])
def test_every_step_is_proved(name):
    all_proved(derivation(name))


def test_maurers_moment_for_two_examples():
    model = read_model({"n": 2, "p_z": ["1/3", "2/3"], "loss": [["0", "1"]], "algorithm_by_type": [["1"]] * 3})
    moment = to_term(E(seeger_maurer.maurer.statement.lhs.subs(s.w, s.W), s.prior))
    assert float(evaluate(moment, model)) == pytest.approx(5 / 2)


@pytest.mark.parametrize(
    ("function", "formula", "extra"),
    [
        (numeric.catoni, catoni.bound, {"b": 0.7}),
        (numeric.pac_bayes_lambda, pac_bayes_lambda.bound(pac_bayes_lambda.lam), {"lam": 0.7}),
        (numeric.pac_bayes_lambda, pac_bayes_lambda.bound(pac_bayes_lambda.best), {}),
    ],
)
def test_risk_bounds_are_those_of_numeric(function, formula, extra):
    k, r = symbols("k r")
    variables = (s.n, delta, k, r, catoni.b, pac_bayes_lambda.lam)
    value = sympy.lambdify(variables, formula.subs(D, k).subs(empirical, r), "math")(300, 0.05, 4, 0.1, 0.7, 0.7)
    assert value == pytest.approx(function(n=300, delta=0.05, kl=4, empirical_risk=0.1, **extra))


def test_the_other_bounds_are_those_of_numeric():
    k = Symbol("k")
    radius = sympy.lambdify((s.n, delta, k, mcallester.sigma), mcallester.within.rhs.subs(D, k), "math")
    assert radius(300, 0.05, 4, 0.3) == pytest.approx(numeric.mcallester(n=300, delta=0.05, kl=4, sigma=0.3))
    budget = sympy.lambdify((s.n, delta, k), seeger_maurer.complexity.subs(D, k), "math")(300, 0.05, 4) / 300
    top = numeric.seeger_maurer(n=300, delta=0.05, kl=4, empirical_risk=0.1)
    assert 0.1 * math.log(0.1 / top) + 0.9 * math.log(0.9 / (1 - top)) == pytest.approx(budget)


def test_a_result_applies_to_a_users_own_symbols_and_algorithm():
    m, j, eta = Symbol("m", integer=True, positive=True), Symbol("j", integer=True), Symbol("eta", positive=True)
    h, x, S = Space("W").point("h"), Space("Z").point("x"), Space("Z").sequence("S")
    error, mu, pi = declare("err", Space("W"), Space("Z")), Distribution("mu", x), Distribution("pi", h)
    learner = Distribution("A", h, given=S)
    train, test = E(Sum(error(h, S[j]), (j, 1, m)) / m, learner), E(E(error(h, x), mu), learner)
    close = kl(train, test) <= (KL(learner, pi) + log(2 * sqrt(m) / eta)) / m
    claim = Pr(Implies(Defined(KL(learner, pi)), close), Independent(S, mu, m)) >= 1 - eta
    by = choose(
        seeger_maurer.seeger_maurer, {s.n: m, s.loss: error, s.example: mu, seeger_maurer.prior: pi, delta: eta}
    )
    assert attempt(claim, by, ForAll((h, x), And(error(h, x) >= 0, error(h, x) <= 1))).verdict == "proved"
    assert "holds under the hypothesis" in plain(attempt(claim, by).reason)


def test_the_disintegrated_bound_applies_at_another_level():
    eta, t = Rational(1, 20), mcallester.s
    claim = Pr(t.gen(t.W) ** 2 <= mcallester.scale * (t.density + log(20 * sqrt(t.n))), t.joint) >= 1 - eta
    proves(claim, choose(disintegrated, {delta: eta}), [t.assumptions, t.n >= 2, t.absolute_continuity])


def test_the_quadratic_bound_follows():
    half = seeger_maurer.complexity / (2 * s.n)
    claim = seeger_maurer.for_all_posteriors(risk <= (sqrt(empirical + half) + sqrt(half)) ** 2)
    assert attempt(claim, refined_pinsker(seeger_maurer.seeger_maurer), s.assumptions).verdict == "proved"


def test_only_the_lambda_inside_the_event_may_depend_on_the_data():
    assert to_term(s.Z) in to_term(pac_bayes_lambda.best).free
    assert pac_bayes_lambda.best_lambda.result.verdict == "proved"
    late = attempt(None, choose(catoni.catoni, {catoni.b: 1 + s.empirical_risk(s.w)}), s.assumptions)
    assert "b was fixed before Z was drawn" in plain(late.reason)


@pytest.mark.parametrize(
    ("name", "label", "saying"),
    [
        ("late_lambda", "late-lambda", "depends on Z through the divergence"),
        ("late_lambda", "late-lambda-single-draw", "depends on Z through the information density"),
        ("both_signs", "both-signs", "3 events, which may fail with probability 3δ/2"),
        ("short_root", "short-root", "The claim then needs"),
        ("data_dependent_prior", "data-dependent-prior", "The prior must be fixed before Z is drawn"),
    ],
)
def test_flawed_derivations(name, label, saying):
    d = derivation(f"flawed.{name}")
    argument, claim = d[f"{label}:argument"].result, d[label].result
    assert (argument.verdict, claim.verdict) == ("invalid", "refuted")
    assert saying in plain(argument.reason)


def test_the_single_draw_witness_does_not_lean_on_a_negative_radicand():
    t, witness = late_lambda.iid, late_lambda.d["late-lambda-single-draw"].check(search=0).witness
    beyond = Pr(t.gen(t.W) > late_lambda.radius(t, t.density + log(1 / delta)), t.joint)
    assert float(evaluate(to_term(beyond), witness)) == pytest.approx(0.61)
