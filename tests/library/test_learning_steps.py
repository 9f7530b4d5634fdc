"""Short steps about a learning problem with a bounded loss, and the mistakes that are near them."""

from library.checks import proves, refuses

from symbounds import *

s = standard(bounded=True)
n, w, W, L, Lhat = s.n, s.w, s.W, s.risk, s.empirical_risk
x, u, theta = symbols("x u theta", real=True)
delta = Symbol("delta", positive=True)
P = Distribution("P", x)
mean = E(x, P)


def test_the_variance_of_a_subgaussian_variable():
    by = subgaussian_variance(s.why_subgaussian)
    proves(E(s.gen(w) ** 2, s.data) <= 1 / (4 * n), by, s.assumptions)
    refuses(E(s.gen(w) ** 2, s.data) <= 1 / (5 * n), by, s.assumptions)
    popoviciu = subgaussian_variance(hoeffding_lemma(x, P, 0, 2))
    proves(Var(x, P) <= 1, popoviciu, AlmostSurely(And(x >= 0, x <= 2), P))


def test_independent_events():
    one = Pr(s.loss(w, s.z) <= 0, s.example) <= 1 - L(w)
    for event, bound, holds in [(Eq(Lhat(w), 0), -n, True), (Eq(Lhat(w), 0), -2 * n, False), (Lhat(w) < 1, -n, False)]:
        claim = Pr(event, s.data) <= exp(bound * L(w))
        (proves if holds else refuses)(claim, independent_events(one, s.data, event), s.assumptions)


def test_routine_steps_need_no_reason():
    proves(Eq(E(Lhat(w), s.data), L(w)), None, s.assumptions)
    proves(Eq(E((x - mean + u) ** 2, P), Var(x, P) + u**2), None, Defined(Var(x, P)))
    above = E(x * Indicator(x > theta * mean), P)
    proves(mean <= theta * mean + above, None, [AlmostSurely(x >= 0, P), Defined(mean), theta >= 0])
    refuses(mean <= theta * mean + above, None, [AlmostSurely(x >= 0, P), Defined(mean)])
    proves(Eq(E(exp(u * Indicator(x > 0)), P), 1 + (exp(u) - 1) * Pr(x > 0, P)), None, [])
    proves(Defined(E(Max(-x, 1, 2 * x), P)), None, Defined(mean))


def test_markov_over_the_inner_law():
    prior = Distribution("pi", W)
    claim = Pr(E(s.gen(W) ** 2, prior) <= 1 / (4 * n * delta), s.data) >= 1 - delta
    proves(claim, markov(average(subgaussian_variance(s.why_subgaussian), prior), delta, s.data), s.assumptions)


def test_the_maximum_of_means_is_at_most_the_mean_of_the_maximum():
    k, h = Symbol("k", integer=True), Space("W").sequence("h")
    inside, outside = E(Maximum(s.gen(h[k]), (k, 1, n)), s.data), Maximum(E(s.gen(h[k]), s.data), (k, 1, n))
    proves(outside <= inside, None, s.assumptions)
    refuses(inside <= outside, None, s.assumptions)


def test_a_mean_from_a_tail_bound():
    given = [Pr(s.gen(W) <= u, s.joint) >= 1 - delta, u > 0, *s.assumptions]
    proves(E(s.gen(W), s.joint) <= u + delta, None, given)
    refuses(E(s.gen(W), s.joint) <= u + delta / 2, None, given)


def test_the_excess_risk_of_the_empirical_minimiser():
    given = [AlmostSurely(Lhat(W) <= Lhat(w), s.joint), *s.assumptions, Eq(E(s.gen(w), s.data), 0)]
    proves(E(L(W), s.joint) - L(w) <= E(s.gen(W), s.joint), None, given)
    refuses(E(L(W), s.joint) - L(w) <= E(s.gen(W), s.joint), None, given[1:])


def test_a_bound_for_a_fixed_hypothesis_is_not_one_for_a_learned_one():
    fixed = Pr(s.gen(w) <= u, s.data) >= 1 - delta
    learned, uniform = Pr(s.gen(W) <= u, s.joint) >= 1 - delta, Pr(ForAll(w, s.gen(w) <= u), s.data) >= 1 - delta
    refuses(learned, fixed, fixed, s.assumptions, saying="a w that is fixed before Z is drawn, and W depends on Z")
    refuses(uniform, fixed, ForAll(w, fixed), s.assumptions, saying="for each w separately")


def test_jensen_the_wrong_way_round_is_named():
    refuses(E(x**2, P) <= mean**2, jensen(lambda v: v**2, x, P), Defined(E(x**2, P)), saying="reverse inequality")
