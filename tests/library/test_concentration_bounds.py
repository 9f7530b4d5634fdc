"""The bundled tail and union bounds: their verdicts, their use on a reader's own symbols, and the known errors."""

from importlib import import_module

import pytest
from library.checks import all_proved, proves, refuses, verdict
from symbounds.proofs import bennett, bernstein, chernoff, hoeffding, lambda_grid, occam, subgaussian_maximum

from symbounds import *
from symbounds.derivation.results import plain
from symbounds.numeric import BOUNDS

m, i = Symbol("m", integer=True, positive=True), Symbol("i", integer=True)
y, Y = Reals.point("y"), Reals.sequence("Y")
eps, eta = symbols("epsilon eta", positive=True)
R = Distribution("R", y)
R_Y, total = Independent(Y, R, m), Sum(Y[i], (i, 1, m))


def flawed(label):
    return import_module("symbounds.proofs.flawed." + label.split(":")[0].replace("-", "_")).d[label].result


@pytest.mark.parametrize("module", [chernoff, hoeffding, bennett, bernstein, subgaussian_maximum, occam, lambda_grid])
def test_each_step_is_proved_with_nothing_cited(module):
    all_proved(module.d)


@pytest.mark.parametrize(
    ("label", "bound", "arguments"),
    [
        ("chernoff", chernoff.chernoff, {"mean": (chernoff.mu, 7), "excess": (chernoff.excess, 2)}),
        ("hoeffding", hoeffding.hoeffding, {"squared_ranges": (hoeffding.B, 7), "t": (hoeffding.t, 2)}),
        ("bennett", bennett.bennett, {"variance": (bennett.v, 7), "t": (bennett.t, 2), "b": (bennett.b, 3)}),
        ("bernstein", bernstein.bernstein, {"variance": (bennett.v, 7), "t": (bennett.t, 2), "b": (bennett.b, 3)}),
        (
            "subgaussian-maximum",
            subgaussian_maximum.subgaussian_maximum,
            {"count": (subgaussian_maximum.N, 7), "sigma": (subgaussian_maximum.sigma, 2)},
        ),
    ],
)
def test_the_statement_is_the_numeric_formula(label, bound, arguments):
    value = bound.statement.rhs
    for quantity, number in arguments.values():
        value = value.subs(quantity, number)
    assert bound.label == label
    assert float(value) == pytest.approx(
        next(b for b in BOUNDS.values() if b.label == label).function(**{name: n for name, (_, n) in arguments.items()})
    )


def test_hoeffding_for_a_mean_of_ones_own():
    h = hoeffding
    mine = choose(h.hoeffding, {h.P: R, h.n: m, h.t: m * eps, h.a: Lambda(i, 0), h.b: Lambda(i, 1)})
    claim = Pr(total / m - E(y, R) >= eps, R_Y) <= exp(-2 * m * eps**2)
    proves(claim, mine, AlmostSurely(And(y >= 0, y <= 1), R))
    refuses(claim, mine, AlmostSurely(y >= 0, R))


def test_chernoff_for_coins():
    c, coin = chernoff, Bernoulli(y, Rational(1, 4))
    mine = choose(c.chernoff, {c.P: coin, c.n: m, c.excess: 1})
    proves(Pr(total >= m / 2, Independent(Y, coin, m)) <= exp(-m / 12), mine)


def test_bernstein_for_unit_variance():
    b = bennett
    mine = choose(bernstein.bernstein, {b.P: R, b.n: m, b.t: eps, b.b: 3})
    given = Eq(E(y, R), 0), Eq(E(y**2, R), 1), AlmostSurely(y <= 3, R)
    proves(Pr(total >= eps, R_Y) <= exp(-(eps**2) / (2 * (m + eps))), mine, *given)


def test_the_maximum_under_a_law_of_ones_own():
    s, law = subgaussian_maximum, Distribution("M", Y)
    given = ForAll(i, And(Eq(E(Y[i], law), 0), SubGaussian(Y[i], law, 1)))
    mine = choose(s.subgaussian_maximum, {s.P: law, s.N: 8, s.sigma: 1})
    proves(E(Maximum(Y[i], (i, 1, 8)), law) <= Rational(21, 10), mine, given)


def test_occam_for_a_uniform_prior():
    s = standard(bounded=True)
    uniform = Distribution("U", s.w)
    claim = Pr(ForAll(s.w, s.gen(s.w) <= sqrt(log(m / eta) / (2 * s.n))), s.sample) >= 1 - eta
    mine = choose(occam.occam, {occam.prior: uniform, occam.delta: eta})
    proves(claim, mine, s.assumptions, eta < 1, ForAll(s.w, Eq(Mass(uniform, s.w), 1 / m)))


def test_the_grid_bound_needs_a_small_delta():
    g = lambda_grid
    mine = choose(g.lambda_grid, {g.prior: Distribution("U", g.W), g.delta: eta})
    proves(None, mine, g.s.assumptions, Ge(g.n, 1), eta <= Rational(1, 10))
    assert verdict(None, mine, g.s.assumptions, Ge(g.n, 1), eta <= Rational(1, 2)) == "invalid"


@pytest.mark.parametrize(
    ("label", "expected", "words"),
    [
        ("markov-without-sign:argument", "invalid", "needs x ≥ 0"),
        ("markov-without-sign:threshold", "invalid", "needs a > 0"),
        ("markov-without-sign", "refuted", "The claim is false"),
        ("log-variance:argument", "invalid", "(exp(2v) + m² − 1)/2 − v"),
        ("log-variance", "refuted", "The claim is false"),
        ("max-for-min:argument", "invalid", "kl(min(μ, r) ‖ μ)"),
        ("max-for-min:any-risk", "refuted", "The claim is false"),
    ],
)
def test_an_error_is_named(label, expected, words):
    result = flawed(label)
    assert result.verdict == expected
    assert words in plain(result.reason)


@pytest.mark.parametrize("label", ["lost-minus-sign", "max-for-min"])
def test_a_vacuous_bound_is_proved_and_flagged(label):
    result = flawed(label)
    assert result.verdict == "proved"
    assert plain(result.warning).startswith("True but vacuous")


@pytest.mark.parametrize(
    "label",
    ["markov-without-sign:repaired", "log-variance:repaired", "log-variance:upper-bound", "max-for-min:repaired"],
)
def test_the_repairs_are_proved(label):
    result = flawed(label)
    assert (result.verdict, result.warning) == ("proved", ())
