"""Privacy by events, tilted laws, order statistics and exponential tails. Each needs the hypothesis that it names."""

import pytest

from symbounds import *

x, X, (i, k) = Reals.point("x"), Reals.sequence("X"), symbols("i k", integer=True)
n, (eps, delta, r, a) = Symbol("n", integer=True, positive=True), symbols("epsilon delta r alpha", positive=True)
P, Q, A, f = Distribution("P", x), Distribution("Q", x), declare("A", Reals), declare("f", Reals)(x)
pure, unit = Pr(A(x) > 0, P) <= exp(eps) * Pr(A(x) > 0, Q), ForAll(x, And(f >= 0, f <= 1))
sample, normaliser = Independent(X, P, n), E(exp(-f), Q)
gibbs, above = WithDensity(x, exp(-f) / normaliser, Q), Sum(Indicator(X[i] > r), (i, 1, n))
p_value = (1 + Sum(Indicator(X[i] >= X[n + 1]), (i, 1, n))) / (n + 1)
squares, exact_tail = Sum(X[i] ** 2, (i, 1, n)), ForAll(r, Eq(Pr(x > r, P), exp(-r)))

# The claim, its reason, its hypotheses, and the one that it cannot do without.
CASES = {
    "post-processing": (
        E(f, P) <= exp(eps) * E(f, Q) + delta,
        private_mean,
        [ForAll(A, pure.lhs <= pure.rhs + delta)],
        unit,
    ),
    "a private density": (AbsolutelyContinuous(P, Q), private_density, [], ForAll(A, pure)),
    "the Gibbs law": (Eq(KL(gibbs, Q), -E(f, gibbs) - log(normaliser)), None, [], unit),
    "an order statistic": (
        Pr(OrderStatistic(X, k, n) > r, sample) <= Pr(above >= n - k + 1, sample),
        order_statistic_tail,
        [k >= 1],
        k <= n,
    ),
    "an exact tail": (Eq(E(x, P), 1), integrate_tail(exact_tail), [exact_tail], AlmostSurely(x >= 0, P)),
}


@pytest.mark.parametrize("name", CASES)
def test_it_needs_its_hypothesis(name):
    claim, by, given, needed = CASES[name]
    assert Derivation().step("true", claim, by=by, given=[*given, needed]).kernel_result().verdict == "proved"
    assert Derivation().step("twin", claim, by=algebra(by or []), given=given).kernel_result().verdict != "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (Pr(p_value <= a, Independent(X, P, n + 1)) <= a, []),
        (Pr(squares <= n - 2 * sqrt(n * r), Independent(X, Gaussian(x), n)) <= exp(-r), []),
        (Pr(k >= (1 + eps) * n * a, Binomial(k, n, a)) <= exp(-(eps**2) * n * a / 3), [a < 1, eps < 1]),
        (Eq(Renyi(Gaussian(x, r, 1), Gaussian(x, 0, 1), a), a * r**2 / 2), [a < 1]),
    ],
    ids=["p-value", "chi-square", "Chernoff", "Renyi"],
)
def test_it_needs_no_reason(claim, given):
    assert Derivation().step("claim", claim, given=given).kernel_result().verdict == "proved"


def test_there_is_no_third_smallest_of_two():
    assert Derivation().step("claim", Not(Defined(OrderStatistic(X, 3, 2)))).kernel_result().verdict == "proved"
