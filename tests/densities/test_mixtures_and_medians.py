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


def test_conformal_coverage_at_both_ends_for_a_score_with_a_quotient():
    n, spread = Symbol("n", integer=True, positive=True), declare("s", Reals)
    score, data = Lambda(x, x / spread(x)), Independent(X, P, n + 1)
    new, statistic = score(X[n + 1]), OrderStatistic(Sequence(i, score(X[i])), k, n)
    given, rule = [k <= n, ForAll(x, spread(x) > 0)], conformal_coverage(score, k, n, data)
    assert verdict(Pr(new <= statistic, data) >= k / (n + 1), given, rule) == "proved"
    assert verdict(Pr(new >= statistic, data) >= 1 - k / (n + 1), given, rule) == "proved"
    assert verdict(Pr(new <= statistic, data) >= k / (n + 1), given[:1], rule) == "unknown"


def test_a_divergence_of_gaussians_is_refuted_through_its_value():
    claim = TV(Gaussian(x), Gaussian(x, c, 1)) <= c**2
    assert Derivation().step("claim", claim).check(search=0.1).verdict == "refuted"
