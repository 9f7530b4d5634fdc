"""False steps as papers have them: each is refuted by default, with numbers that can be checked by hand."""

import re
import subprocess
import sys
from fractions import Fraction

import pytest

from symbounds import (
    KL,
    Abs,
    And,
    Defined,
    Derivation,
    Distribution,
    E,
    Eq,
    ForAll,
    Gaussian,
    Implies,
    Integers,
    Maximum,
    Phi,
    Pr,
    Rational,
    Reals,
    Space,
    SubGaussian,
    Sum,
    Var,
    binomial,
    declare,
    exp,
    limits,
    log,
    random_subset,
    sin,
    sqrt,
    standard,
    symbols,
)
from symbounds.models import certify, describe, evaluate, find_counterexample, find_model, read_model

A = Space("A")
x, w = A.point("x"), Reals.sequence("w")
P, Q = Distribution("P", x), Distribution("Q", x)
f, g = (declare(name, A)(x) for name in "fg")
u, p, U, F = declare("u", Integers), declare("p", Integers), declare("U", Integers, A), declare("F", Reals)
n, m = symbols("n m", integer=True, positive=True)
i, (a, b, c, y), (t, eta) = symbols("i", integer=True), symbols("a b c y", real=True), symbols("t eta", positive=True)
s = standard()


def total(body, low=1, high=n):
    return Sum(body, (i, low, high))


def each(statement):
    return ForAll(i, Implies(And(1 <= i, i <= n), statement))


def unit(term):
    return ForAll(x, And(term >= 0, term <= 1))


def stated(claim, *given):
    step = Derivation().step("step", claim, given=given)
    return step.claim, step.assumed


FALSE = {
    "Jensen reversed": (E(exp(f), P) <= exp(E(f, P)), unit(f)),
    "a dependent product": (Eq(E(f * g, P), E(f, P) * E(g, P)), unit(f), unit(g)),
    "a tail split without halving": (Pr(f + g >= t, P) <= Pr(f >= t, P) + Pr(g >= t, P),),
    "the mean of a maximum": (E(Maximum(U(i, x), (i, 1, n)), P) <= Maximum(E(U(i, x), P), (i, 1, n)),),
    "the square of a sum": (total(u(i)) ** 2 <= total(u(i) ** 2),),
    "a telescope one short": (Eq(total(u(i + 1) - u(i)), u(n) - u(1)),),
    "a telescope from 0": (Eq(total(w[i] - w[i - 1]), w[n] - w[1]),),
    "a shifted range": (Eq(total(u(i), 0, n - 1), total(u(i))),),
    "weights that sum to 1": (total(p(i) * log(1 / p(i))) <= log(n) / 2, each(p(i) > 0), Eq(total(p(i)), 1)),
    "an irrational rate": (log(m) / eta + eta * n / 8 <= sqrt(n * log(m) / 4), m >= 2, Eq(eta, sqrt(8 * log(m) / n))),
    "a recurrence": (u(n + 1) <= u(1) + n * c / 2, each(Eq(u(i + 1), u(i) + c)), n >= 3),
    "a function defined pointwise": (E(g, P) <= E(f, P) ** 2, ForAll(x, Eq(g, f**2))),
    "a monotone function": (F(a) <= F(b) / 2, a <= b, ForAll((c, y), Implies(c <= y, F(c) <= F(y)))),
    "Pinsker with 3": ((E(f, Q) - E(f, P)) ** 2 <= KL(Q, P) / 3, unit(f)),
    "a fifth for a quarter": (Var(f, P) <= Rational(1, 5), unit(f)),
    "dependent sub-Gaussians": (SubGaussian(f + g, P, sqrt(2) * t), SubGaussian(f, P, t), SubGaussian(g, P, t)),
    "Φ is convex": (Phi(E(f, P)) <= E(Phi(f), P),),
    "a sum of sines": (Abs(total(sin(u(i)))) <= sqrt(n),),
    "a sum of binomials": (total(binomial(n, i), 0, m) <= 2 * (n / m) ** m, m <= n),
    "alternating signs": (total((-1) ** i * u(i)) <= 0, each(u(i) >= 0)),
    "the mean varies with w": (SubGaussian(s.loss(s.W, s.z), s.prior * s.example, s.sigma), *s.assumptions),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_step_gets_a_witness_that_can_be_checked_by_hand(name, monkeypatch):
    monkeypatch.setattr(limits, "monotonic", lambda: 0.0)
    claim, hypotheses = stated(*FALSE[name])
    file = find_counterexample(claim, hypotheses).to_json()
    certified = certify(claim, hypotheses, read_model(file))
    assert certified.refuted
    assert describe(claim, certified.model)[-1].startswith("So ")
    numbers = [Fraction(text) for text in re.findall(r"'(-?[\d/]+)'", str(file))]
    assert len(numbers) <= 12
    assert max(max(abs(number.numerator), number.denominator) for number in numbers) <= 5, file
    assert max(certified.model.frame.sizes.values(), default=0) <= 2


def test_a_divergence_may_be_infinite_unless_it_is_read_literally():
    claim, hypotheses = stated(KL(P, Q) >= 0)
    assert find_counterexample(claim, hypotheses, seconds=0) is None
    assert find_counterexample(claim, hypotheses, seconds=0, literal=True).to_json()["spaces"] == {"A": 2}


@pytest.mark.parametrize(
    "hypotheses",
    [
        [*s.assumptions, s.absolute_continuity, *s.has_envelope, Defined(s.information), s.n >= 2, t < 1],
        [*random_subset().assumptions, random_subset().absolute_continuity],
        [t * a - t**2 / 2 >= b + log(2 / eta), eta < 1, 1 + c <= exp(b - E(f, P)), c >= 0],
        [Eq(E(f, P), 0), Eq(Var(f, P), 1)],
        [Eq(1 / a + 1 / b, 1), a > 1, Eq(eta, sqrt(a * log(n))), n >= 10**7],
    ],
)
def test_usual_hypotheses_have_a_simple_model(hypotheses):
    claim, assumed = stated(t + 1 < t, *hypotheses)
    assert certify(claim, assumed, find_model([*assumed], seconds=0)).refuted


@pytest.mark.parametrize("hypotheses", [[Eq(E(f, P), 2), Eq(E(f**2, P), 1)], [E(sin(y), Gaussian(y)) <= t]])
def test_no_model_is_given_where_there_is_none_or_none_can_be_decided(hypotheses):
    assert find_model(stated(t > 0, *hypotheses)[1], seconds=0.1) is None


def test_simple_models_need_no_numpy():
    program = (
        "import sys; from symbounds.models import find_counterexample, find_model; from symbounds.terms import *\n"
        "x, P = var('x'), var('P', measure_on(REAL))\n"
        "assert find_model([integral(x, P, x) > 1]) and find_counterexample(integral(x, P, x**2) <= 1)\n"
        "assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_everything_stops_at_a_time_limit(monkeypatch):
    """The clock ticks once each time that it is read."""
    ticks = iter(range(10**9))
    monkeypatch.setattr(limits, "monotonic", lambda: next(ticks))
    claim, hypotheses = stated(total(1 / i**2) <= 2)
    model = read_model({"setting": "general", "parameters": {"n": 10**6}})
    with limits.time_limit(20):
        assert certify(claim, hypotheses, model).reason.endswith("the time limit was reached")
        assert (evaluate(claim, model), find_counterexample(claim, hypotheses, seconds=10**6)) == (None, None)
    assert find_counterexample(claim, hypotheses, seconds=20) is None
    assert next(ticks) < 100


def test_a_sample_too_long_to_list_is_passed_over(monkeypatch):
    monkeypatch.setattr(limits, "monotonic", lambda: 0.0)
    bounded = standard(bounded=True)
    claim = Pr(bounded.gen(bounded.w) <= 0, bounded.data) <= 1
    assert find_counterexample(*stated(claim, *bounded.assumptions, bounded.n >= 10**7), seconds=0.1) is None
