"""Each rule of the area, offered a claim that is a little stronger than the truth."""

import pytest

from symbounds import *
from symbounds.tactics.logic import algebra

(x, y), X = Reals.points("x y"), Reals.sequence("X")
i, t, s = Symbol("i", integer=True), Symbol("t", real=True), Symbol("s", positive=True)
P, Q, HALF = Distribution("P", x), Distribution("Q", x), Rational(1, 2)
coins, pair, count = Independent(X, Bernoulli(x, HALF), 2), Independent(X, P, 2), Sum(X[i], (i, 1, 2))
first = Pr(Sum(Indicator(X[i] < X[2]), (i, 1, 2)) < 1, pair)
layers, moment = Integral(Pr(x > t, P), (t, 0, oo)), E(exp(2 * kl(count / 2, HALF)), coins)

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
    "an undefined end": (Eq(Integral(1, (x, 0, sqrt(t))), 0), None, t < 0),
}


@pytest.mark.parametrize("name", TWINS)
def test_it_is_not_proved(name):
    claim, by, given = TWINS[name]  # Arithmetic alone follows the rule, as a search that must fail is slow.
    assert Derivation().step("twin", claim, by=algebra(by or []), given=given).kernel_result().verdict != "proved"
