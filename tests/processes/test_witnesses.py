"""False claims about processes get a certified finite model, and their true twins get none."""

import pytest

from symbounds import *
from symbounds.models import describe, find_counterexample

j, t = symbols("j t", integer=True)
n, a = Symbol("n", integer=True, positive=True), Symbol("a", positive=True)
x, X = Reals.point("x"), Reals.sequence("X")
P, coins = Process(X, Distribution("K", x, given=(t, X)), t), Process(X, Bernoulli(x, Rational(1, 2)), t)
Y, tau, S = adapted("Y", P), random_time("tau", coins), Sum(X[j], (j, 1, t))
stops = [StoppingTime(tau, coins), AlmostSurely(And(tau >= 1, tau <= n), coins)]
differences = [AtEachTime(Eq(E_before(Y(t), P), 0), P), AtEachTime(Abs(Y(t)) <= 1, P)]
draws = AtEachTime(And(Abs(X[t]) <= 1, Eq(E_before(X[t], P), 0)), P)
tail = Pr(Sum(Y(j), (j, 1, n)) >= a, P)

capped, normal = Min(FirstTime(S >= 1, coins), n), Process(X, Gaussian(x), t)

CASES = {
    "a capped first time": ([], Eq(E(capped, coins), n), E(capped, coins) <= n),
    "Gaussian steps": ([], Martingale(S**2, normal), Martingale(S**2 - t, normal)),
    "the mean at a stopping time": (
        stops,
        Eq(E(S.subs(t, tau) / tau, coins), Rational(1, 2)),
        Eq(E(S.subs(t, tau), coins), E(tau, coins) / 2),
    ),
    "Azuma's constant": (differences, tail <= exp(-2 * a**2 / n), tail <= exp(-(a**2) / (2 * n))),
    "a bound on each draw": (draws, E(X[1] ** 2, P) <= Rational(1, 2), E(X[1] ** 2, P) <= 1),
}


@pytest.mark.parametrize("name", CASES)
def test_only_the_false_twin_has_a_witness(name):
    given, *claims = CASES[name]
    false, true = (Derivation().step("claim", claim, given=given) for claim in claims)
    assert find_counterexample(false.claim, false.assumed, seconds=10) is not None
    assert find_counterexample(true.claim, true.assumed, seconds=0.2) is None


def test_a_time_that_sees_the_future_is_no_witness_against_optional_stopping():
    from symbounds.models import evaluate

    fair = Derivation().step("claim", Eq(E(S.subs(t, tau), coins), E(tau, coins) / 2), given=stops[1])
    model = find_counterexample(fair.claim, fair.assumed, seconds=10)
    assert evaluate(to_term(stops[0]), model) is False


def test_a_time_that_sees_the_next_toss_breaks_optional_stopping():
    time = random_time("rho", P, finite=True)
    given = [Martingale(Y(t), P), AlmostSurely(And(time >= 0, time <= n), P)]
    step = Derivation().step("claim", Eq(E(Y(time), P), E(Y(0), P)), given=given)
    assert find_counterexample(step.claim, step.assumed, seconds=10) is not None


def test_a_witness_is_described_by_the_part_that_the_evaluator_met_first():
    claim = Supermartingale(Max(Product(1 + X[j], (j, 1, t)), 1), coins)
    step = Derivation().step("claim", claim)
    found = find_counterexample(step.claim, step.assumed, seconds=30)
    assert describe(step.claim, found)[0].startswith("Take t = 1")
