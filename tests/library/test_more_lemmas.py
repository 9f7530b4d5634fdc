from symbounds import *
from symbounds.derivation.results import plain

s = standard(bounded=True)
n, w, W, L, Lhat = s.n, s.w, s.W, s.risk, s.empirical_risk
x, u, theta = symbols("x u theta", real=True)
delta = Symbol("delta", positive=True)
P = Distribution("P", x)
mean = E(x, P)


def result(claim, given, by=None):
    return Derivation().step("s", claim, given=given, by=by).kernel_result()


def proves(claim, given, by=None):
    return result(claim, given, by).verdict == "proved"


def test_the_variance_of_a_subgaussian_variable():
    by = subgaussian_variance(s.why_subgaussian)
    assert proves(E(s.gen(w) ** 2, s.data) <= 1 / (4 * n), s.assumptions, by)
    assert not proves(E(s.gen(w) ** 2, s.data) <= 1 / (5 * n), s.assumptions, by)
    popoviciu = subgaussian_variance(hoeffding_lemma(x, P, 0, 2))
    assert proves(Var(x, P) <= 1, AlmostSurely(And(x >= 0, x <= 2), P), popoviciu)


def test_independent_events():
    one = Pr(s.loss(w, s.z) <= 0, s.example) <= 1 - L(w)
    for event, bound, holds in [(Eq(Lhat(w), 0), -n, True), (Eq(Lhat(w), 0), -2 * n, False), (Lhat(w) < 1, -n, False)]:
        claim = Pr(event, s.data) <= exp(bound * L(w))
        assert proves(claim, s.assumptions, independent_events(one, s.data, event)) == holds


def test_routine_steps_need_no_reason():
    assert proves(Eq(E(Lhat(w), s.data), L(w)), s.assumptions)
    assert proves(Eq(E((x - mean + u) ** 2, P), Var(x, P) + u**2), Defined(Var(x, P)))
    above = E(x * Indicator(x > theta * mean), P)
    assert proves(mean <= theta * mean + above, [AlmostSurely(x >= 0, P), Defined(mean), theta >= 0])
    assert not proves(mean <= theta * mean + above, [AlmostSurely(x >= 0, P), Defined(mean)])
    assert proves(Eq(E(exp(u * Indicator(x > 0)), P), 1 + (exp(u) - 1) * Pr(x > 0, P)), [])
    assert proves(Defined(E(Max(-x, 1, 2 * x), P)), Defined(mean))


def test_markov_over_the_inner_law():
    prior = Distribution("pi", W)
    claim = Pr(E(s.gen(W) ** 2, prior) <= 1 / (4 * n * delta), s.data) >= 1 - delta
    assert proves(claim, s.assumptions, markov(average(subgaussian_variance(s.why_subgaussian), prior), delta, s.data))


def test_the_maximum_of_means_is_at_most_the_mean_of_the_maximum():
    k, h = Symbol("k", integer=True), Space("W").sequence("h")
    inside, outside = E(Maximum(s.gen(h[k]), (k, 1, n)), s.data), Maximum(E(s.gen(h[k]), s.data), (k, 1, n))
    assert proves(outside <= inside, s.assumptions)
    assert not proves(inside <= outside, s.assumptions)


def test_a_mean_from_a_tail_bound():
    given = [Pr(s.gen(W) <= u, s.joint) >= 1 - delta, u > 0, *s.assumptions]
    assert proves(E(s.gen(W), s.joint) <= u + delta, given)
    assert not proves(E(s.gen(W), s.joint) <= u + delta / 2, given)


def test_the_excess_risk_of_the_empirical_minimiser():
    given = [AlmostSurely(Lhat(W) <= Lhat(w), s.joint), *s.assumptions, Eq(E(s.gen(w), s.data), 0)]
    assert proves(E(L(W), s.joint) - L(w) <= E(s.gen(W), s.joint), given)
    assert not proves(E(L(W), s.joint) - L(w) <= E(s.gen(W), s.joint), given[1:])


def test_a_bound_for_a_fixed_hypothesis_is_not_one_for_a_learned_one():
    fixed = Pr(s.gen(w) <= u, s.data) >= 1 - delta
    learned = result(Pr(s.gen(W) <= u, s.joint) >= 1 - delta, [fixed, *s.assumptions], fixed)
    assert "a w that is fixed before Z is drawn, and W depends on Z" in plain(learned.reason)
    uniform = result(Pr(ForAll(w, s.gen(w) <= u), s.data) >= 1 - delta, [ForAll(w, fixed), *s.assumptions], fixed)
    assert "for each w separately" in plain(uniform.reason)


def test_jensen_the_wrong_way_round_is_named():
    wrong = result(E(x**2, P) <= mean**2, Defined(E(x**2, P)), jensen(lambda v: v**2, x, P))
    assert "reverse inequality" in plain(wrong.reason)
