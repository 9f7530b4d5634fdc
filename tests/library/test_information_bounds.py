"""The information-theoretic bounds of the library, and the flawed derivations near them."""

import importlib

import pytest
import sympy
from library.checks import all_proved
from symbounds.proofs.donsker_varadhan import variational_inequality
from symbounds.proofs.individual_sample import individual_sample, never_looser
from symbounds.proofs.leakage_tail import leakage_tail
from symbounds.proofs.steinke_zakynthinou import steinke_zakynthinou
from symbounds.proofs.xu_raginsky import xu_raginsky

from symbounds import *
from symbounds import numeric
from symbounds.derivation.results import plain
from symbounds.models import evaluate, read_model

s = standard()


def derivation(name):
    return importlib.import_module(f"symbounds.proofs.{name}").d


@pytest.mark.parametrize(
    "name", ["donsker_varadhan", "xu_raginsky", "individual_sample", "steinke_zakynthinou", "leakage_tail"]
)
def test_every_step_is_proved_without_citations(name):
    all_proved(derivation(name))


@pytest.mark.parametrize(
    ("name", "label", "verdict", "saying"),
    [
        ("measure_change_equality", "measure-change-equality:argument", "invalid", "P_W ≪ P_{W|Z}"),
        ("measure_change_equality", "measure-change-equality", "refuted", "The claim is false"),
        ("kl_averaged", "kl-averaged:argument", "invalid", "D(Q ‖ P) = D(Q₁ ‖ P₁) + D(Q₂ ‖ P₂)"),
        ("kl_averaged", "kl-averaged", "refuted", "The claim is false"),
        ("information_in_tail", "information-in-tail:argument", "invalid", "ı(W, Z)"),
        ("information_in_tail", "information-in-tail", "refuted", "The claim is false"),
    ],
)
def test_flawed_derivations(name, label, verdict, saying):
    found = derivation(f"flawed.{name}")[label].result
    assert found.verdict == verdict
    assert saying in plain(found.reason)


@pytest.mark.parametrize(
    ("name", "label"),
    [("measure_change_equality", "measure-change-equality:conclusion"), ("kl_averaged", "kl-averaged:repaired")],
)
def test_the_repairs_are_proved(name, label):
    assert derivation(f"flawed.{name}")[label].result.verdict == "proved"


@pytest.mark.parametrize(
    ("step", "measure", "function", "arguments"),
    [
        (xu_raginsky, s.information, numeric.xu_raginsky, {"information": 0.7, "n": 9, "sigma": 1.5}),
        (leakage_tail, s.leakage, numeric.leakage_tail, {"leakage": 0.7, "n": 9, "sigma": 1.5, "t": 2}),
        (
            steinke_zakynthinou,
            random_subset(training_half_only=True).information,
            numeric.steinke_zakynthinou,
            {"information": 0.7, "n": 9},
        ),
    ],
)
def test_statements_match_the_numeric_functions(step, measure, function, arguments):
    bound = step.statement.rhs.subs(measure, Rational(7, 10)).doit()
    value = bound.subs({symbol: sympy.nsimplify(arguments[symbol.name]) for symbol in bound.free_symbols})
    assert float(value) == pytest.approx(function(**arguments))


def test_example_information_is_the_mutual_information_of_one_coordinate():
    """W is the larger of two fair bits."""
    rows = [[1, 0], [0, 1], [0, 1], [0, 1]]
    model = read_model({"n": 2, "p_z": ["1/2", "1/2"], "loss": [[0, 1], [1, 0]], "algorithm": rows})
    expected = numeric.mutual_information([[0.25, 0.25], [0, 0.5]])
    low, high = (Rational(round(expected * 10**6) + shift, 10**6) for shift in (-1, 1))
    each = ExampleInformation(s.joint, 2, s.z)
    assert evaluate(to_term(And(each >= low, each <= high)), model) is True


def test_bounds_serve_a_loss_and_an_algorithm_of_ones_own():
    cost, m = declare("cost", Space("W"), Space("Z")), Symbol("m", integer=True, positive=True)
    mu, k = Distribution("mu", s.z), Symbol("k", integer=True)
    data, learner = Independent(s.Z, mu, m), Distribution("A", s.W, given=s.Z)
    joint, terms = data * learner, (k, 1, m)
    I, bias = E(KL(learner, Marginal(s.W, joint)), data), E(cost(s.W, s.z), mu) - Sum(cost(s.W, s.Z[k]), terms) / m
    own = {s.loss: cost, s.n: m, s.sigma: 1, s.example: mu, s.posterior: learner}
    d = Derivation()
    d.assume(ForAll(s.w, SubGaussian(cost(s.w, s.z), mu, 1)), Defined(I))
    direct = d.step(1, Abs(E(bias, joint)) <= sqrt(2 * I / m), by=choose(xu_raginsky, own))
    finite = d.step(2, by=superadditivity(joint))
    chained = d.step(
        3,
        Abs(E(bias, joint)) <= sqrt(2 * I / m),
        by=[finite, choose(individual_sample, own), choose(never_looser, {v: own[v] for v in own if v != s.loss})],
    )
    assert [plain(step.check(search=0).reason) for step in (direct, chained)] == ["", ""]


def test_donsker_varadhan_serves_a_function_of_ones_own():
    from symbounds.proofs.donsker_varadhan import P, Q, f, space, x

    g, rho, pi = declare("g", space), Distribution("rho", x), Distribution("pi", x)
    step = Derivation().step(
        1,
        2 * E(g(x), rho) <= KL(rho, pi) + log(E(exp(2 * g(x)), pi)),
        by=choose(variational_inequality, {f: Lambda(x, 2 * g(x)), Q: rho, P: pi}),
        given=[Defined(KL(rho, pi)), ForAll(x, Abs(g(x)) <= 1)],
    )
    assert step.check(search=0).verdict == "proved"
