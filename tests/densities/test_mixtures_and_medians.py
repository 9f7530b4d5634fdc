"""A mean under a choice of laws, and the last step of the median of means."""

import pytest

from symbounds import *

(x, b), X, i = Reals.points("x b"), Reals.sequence("X"), Symbol("i", integer=True)
k, (q, c) = Symbol("k", integer=True, positive=True), symbols("q c", positive=True)
P, Q = Distribution("P", x), Distribution("Q", x)


def verdict(claim, given, by=None):
    return Derivation().step("claim", claim, given=given, by=by).kernel_result().verdict


@pytest.mark.parametrize(("share", "expected"), [(q, "proved"), (1 - q, "unknown")])
def test_a_chance_under_a_mixture(share, expected):
    mixed = Marginal(x, Bernoulli(b, q) * If(b > 0, P, Q))
    assert verdict(Eq(Pr(x > 0, mixed), share * Pr(x > 0, P) + (1 - share) * Pr(x > 0, Q)), q < 1) == expected


def test_a_median_is_far_only_if_half_the_terms_are():
    size = 2 * k - 1
    data = Independent(X, P, size)
    many = Pr(Sum(Indicator(Abs(X[i]) > c), (i, 1, size)) >= k, data) <= q
    assert verdict(Pr(Abs(OrderStatistic(X, k, size)) > c, data) <= q, many, order_statistic_tail) == "proved"
