"""A time that never comes is +∞, in a claim and in a hypothesis."""

import pytest

from symbounds import *

x, X, t, half = Reals.point("x"), Reals.sequence("X"), Symbol("t", integer=True), Rational(1, 2)
coins = Process(X, Bernoulli(x, half), t)
at_once, tau = FirstTime(And(X[t] > 0, t <= 1), coins), random_time("tau", coins)


def verdict(claim, **how):
    return Derivation().step("claim", claim, **how).check(search=0.3).verdict


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (Pr(at_once > 1, coins) >= half, "unknown"),
        (Pr(at_once <= 1, coins) <= half, "unknown"),
        (Pr(at_once <= 1, coins) < half, "refuted"),
    ],
)
def test_only_a_false_claim_about_it_is_refuted(claim, expected):
    assert verdict(claim, by=algebra()) == expected


def test_it_is_early_or_late():
    assert verdict(Pr(tau <= 5, coins) + Pr(tau > 5, coins) >= 1) == "proved"


def test_a_lower_bound_does_not_make_it_finite():
    assert verdict(AlmostSurely(tau < oo, coins), given=AlmostSurely(tau >= 1, coins)) == "refuted"
    assert verdict(AlmostSurely(tau < oo, coins), given=AlmostSurely(tau <= 5, coins)) == "proved"
