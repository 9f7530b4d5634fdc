"""Rules used where their premises speak of other draws, other names or a part of the sample."""

import pytest
from library.checks import proves, refuses

from symbounds import *

x, y, u = Reals.points("x y u")
delta, eps = symbols("delta epsilon", positive=True)
(N, t), i = symbols("N t", integer=True, positive=True), Symbol("i", integer=True)
f, P, Q, K = declare("f", Reals, Reals), Distribution("P", x), Distribution("Q", y), Distribution("K", y, given=x)
EVENTS = {"plain": lambda v, e: f(v, 0) <= e, "for all": lambda v, e: ForAll(u, f(v, u) <= e)}


@pytest.mark.parametrize("event", EVENTS.values(), ids=EVENTS)
def test_a_tail_hypothesis_at_one_level(event):
    tails = ForAll(eps, Pr(event(x, eps), P) >= 1 - exp(-eps))
    by = choose(tails, {eps: log(1 / delta)})
    proves(Pr(event(x, log(1 / delta)), P) >= 1 - delta, by, tails, delta < 1)
    refuses(Pr(event(x, log(1 / delta)), P) >= 1 - delta / 2, by, tails, delta < 1)


@pytest.mark.parametrize("event", EVENTS.values(), ids=EVENTS)
def test_a_union_over_two_samples(event):
    each = Pr(event(x, 1), P) >= 1 - delta, Pr(event(y, 1), Q) >= 1 - delta
    for law in (P * Q, Q * P):
        proves(Pr(And(event(x, 1), event(y, 1)), law) >= 1 - 2 * delta, union_bound(*each), each)
    refuses(Pr(And(event(x, 1), event(y, 1)), P * K) >= 1 - 2 * delta, union_bound(*each), each)


def test_a_rule_given_the_first_draw():
    mean = E(y**2, K)
    finite = AlmostSurely(Defined(mean), P)
    proves(Pr(y**2 <= mean / delta, P * K) >= 1 - delta, markov(mean, delta), finite)
    proves(
        Pr(Abs(y - E(y, K)) >= eps, P * K) <= E(Var(y, K), P) / eps**2, chebyshev(y, K, eps), Defined(E(Var(y, K), P))
    )
    refuses(Pr(y**2 <= mean / delta, P * K) >= 1 - delta, markov(mean, delta), saying="< ∞")


def test_a_step_about_a_fixed_point_is_averaged_with_its_hypothesis():
    w, W = Space("H").points("w W")
    loss, prior = declare("ell", Space("H"), Reals), Distribution("pi", W)
    each = Derivation().step(
        "each",
        E(loss(w, x), P) ** 2 <= E(loss(w, x) ** 2, P),
        given=Defined(E(loss(w, x) ** 2, P)),
        by=jensen(lambda v: v**2, loss(w, x), P),
    )
    claim = E(E(loss(W, x), P) ** 2, prior) <= E(loss(W, x) ** 2, prior * P)
    proves(claim, average(each, prior), Defined(E(loss(W, x) ** 2, prior * P)))
    refuses(claim, average(each, prior))


def test_a_rule_that_concludes_almost_surely():
    proves(AlmostSurely(Eq(x, 0), P), vanishing(x, P), AlmostSurely(x >= 0, P), Eq(E(x, P), 0))
    refuses(AlmostSurely(Eq(x, 0), P), vanishing(x, P), Eq(E(x, P), 0), saying="x ≥ 0")


def test_the_first_terms_of_a_sample():
    X, sign = Reals.sequence("X"), TwoPoint(x, Rational(1, 2), 1, -1)
    law, walk = Independent(X, sign, N), Sum(X[i], (i, 1, t))
    by = subgaussian_sum(hoeffding_lemma(x, sign, -1, 1), law)
    proves(SubGaussian(walk, law, sqrt(t)), by, t <= N)
    proves(Eq(Var(walk, law), t * Var(x, sign)), variance_of_sum(walk, law), t <= N)
    refuses(SubGaussian(walk, law, sqrt(t)), by)


def test_a_function_of_the_whole_sample_is_not_a_sum():
    s = standard()
    whole = declare("G", Space("Z").sequences)(s.Z)
    by = subgaussian_sum(hoeffding_lemma(whole, s.sample, 0, 1), s.sample)
    found = refuses(
        None, by, AlmostSurely(And(whole >= 0, whole <= 1), s.sample), saying="not a sum of independent terms"
    )
    assert found.verdict == "invalid"
