"""Each rule of the area, offered a claim that is a little stronger than the truth."""

import pytest

from symbounds import *
from symbounds.tactics.choices import algebra

(x, y), X = Reals.points("x y"), Reals.sequence("X")
i, t, s = Symbol("i", integer=True), Symbol("t", real=True), Symbol("s", positive=True)
P, Q, HALF = Distribution("P", x), Distribution("Q", x), Rational(1, 2)
coins, pair, count = Independent(X, Bernoulli(x, HALF), 2), Independent(X, P, 2), Sum(X[i], (i, 1, 2))
first = Pr(Sum(Indicator(X[i] < X[2]), (i, 1, 2)) < 1, pair)
layers, moment = Integral(Pr(x > t, P), (t, 0, oo)), E(exp(2 * kl(count / 2, HALF)), coins)
laplace, normal, shifted = Laplace(x, 0, 1), Gaussian(x, 0, 1), ForAll(s, Pr(Abs(x) >= 1 + s, P) <= exp(-s))

TWINS = {
    "layer cake without the sign": (Eq(E(x, P), layers), layer_cake, Defined(E(x, P))),
    "variance for deviation": (Eq(KL(Gaussian(x, 1, s), Gaussian(x, 0, s)), 1 / (2 * s)), gaussian_kl, []),
    "no term for the rare loss": (
        Pr(x > 0, P) <= 2 * Pr(x > 0, Q),
        bounded_density(x > 0, 2, P, Q),
        AbsolutelyContinuous(P, Q),
    ),
    "Maurer without the factor 2": (moment <= sqrt(2), maurer_moment, []),
    "a lower tail above the mean": (Le(1, exp(-2 * kl(1, HALF))), binomial_lower_tail(2, 2, HALF), []),
    "ties ignored": (Eq(first, HALF), exact_rank(Lambda(x, x), 2, 1, pair), []),
    "one score too many": (
        Pr(X[2] <= OrderStatistic(X, 1, 1), pair) >= 1,
        conformal_coverage(Lambda(x, x), 1, 1, pair),
        [],
    ),
    "noise too small for the shift": (
        Pr(2 + x > 2, laplace) <= exp(1) * Pr(0 + x > 2, laplace),
        laplace_mechanism(Lambda(x, x > 2), 2, 0, laplace),
        [],
    ),
    "a Gaussian shift past its limit": (
        Pr(3 + x > 2, normal) <= exp(1) * Pr(0 + x > 2, normal) + HALF,
        gaussian_mechanism(Lambda(x, x > 2), 3, 0, normal, 1, 0),
        [],
    ),
    "a test that rejects too much": (
        Pr(count <= 1, coins) <= HALF,
        binomial_test(Lambda(t, t <= 1), count, coins, HALF, HALF),
        [],
    ),
    "a tail without its shift": (E(Abs(x), P) <= 1, integrate_tail(shifted), shifted),
    "an undefined end": (Eq(Integral(1, (x, 0, sqrt(t))), 0), None, t < 0),
}


@pytest.mark.parametrize("name", TWINS)
def test_it_is_not_proved(name):
    claim, by, given = TWINS[name]  # Arithmetic alone follows the rule, as a search that must fail is slow.
    assert Derivation().step("twin", claim, by=algebra(by or []), given=given).kernel_result().verdict != "proved"


def test_a_mechanism_that_is_not_private_has_a_witness():
    inside, noise = Lambda(x, declare("A", Reals)(x) > 0), Exponential(x, 1)
    claim = Pr(inside(t + x), noise) <= exp(1) * Pr(inside(x), noise)
    assert Derivation().step("claim", claim, given=Abs(t) <= 1, by=algebra()).result.verdict == "refuted"


def test_a_wrong_closed_form_is_refuted_at_a_point():
    claim = Eq(KL(Gaussian(x, 1, s), Gaussian(x, 0, s)), 1 / (2 * s))
    result = Derivation().step("claim", claim, by=algebra()).result
    assert result.verdict == "refuted"
    assert "the point shown" in result.to_json()["reason"]
