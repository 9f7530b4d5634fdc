"""A rule's arguments are read off the claim, as a paper writes it."""

import pytest
from library.checks import proves, refuses

from symbounds import *

s, (delta, t, lam) = standard(bounded=True), symbols("delta t lambda", positive=True)
n, gap, learned, spread = s.n, s.gen(s.w), s.gen(s.W), lam**2 / (8 * s.n)
x = Reals.point("x")
M = Distribution("M", x)
known, moment = s.centred_subgaussian, E(exp(lam * gap), s.sample) <= exp(spread)
_d = Derivation()
every = _d.step("every", known, by=s.why_subgaussian, given=s.assumptions)
tilted = E(exp(lam * learned - s.density), s.joint) <= exp(spread)
single_draw = Pr(lam * learned <= s.density + spread + log(1 / delta), s.joint) >= 1 - delta
i, k, X, S = *symbols("i k", integer=True), Reals.sequence("X"), Reals.sequence("S")
u = declare("u", Integers, Reals)
sample, unit = Independent(X, M, n), ForAll(x, And(u(0, x) >= 0, u(0, x) <= 1))
total, top = Sum(u(0, X[i]), (i, 1, n)), Maximum(u(k, x), (k, 1, n))
signs, rare = Independent(S, TwoPoint(x, Rational(1, 2), 1, -1), n), Pr(u(k, x) > t, M) <= delta
small, own = E(exp(t * u(k, x)), M) <= lam, Pr(gap <= t, s.sample) >= 1 - delta * Mass(Distribution("R", s.w), s.w)
Q, prior = Distribution("Q", s.W), Distribution("P_0", s.W)
for_all = ForAll(Q, Implies(Defined(KL(Q, prior)), lam * E(learned, Q) <= KL(Q, prior) + spread + log(1 / delta)))
CASES = {
    "two tails": (Pr(Abs(gap) > t, s.sample) <= 2 * exp(-2 * n * t**2), subgaussian_tail(known), known),
    "a confidence": (
        Pr(gap <= sqrt(log(1 / delta) / (2 * n)), s.sample) >= 1 - delta,
        *(subgaussian_tail(known), known, delta < 1),
    ),
    "a mean of zero": (moment, mgf(known), known),
    "the new law": (tilted, change_of_measure(average(mgf(every, lam), s.prior)), s.assumptions, s.absolute_continuity),
    "the level": (single_draw, markov(tilted), tilted),
    "a tactic's level": (single_draw, single_draw_bound(tilted), tilted, s.absolute_continuity),
    "the prior": (
        Abs(E(learned, s.joint)) <= sqrt(s.information / (2 * n)),
        *(decoupling(every), s.assumptions, Defined(s.information)),
    ),
    "the complement": (Pr(Abs(x - E(x, M)) < t, M) >= 1 - Var(x, M) / t**2, chebyshev, Defined(Var(x, M))),
    "the range of a variable": (SubGaussian(u(0, x), M, Rational(1, 2)), hoeffding_lemma, unit),
    "the mean inside a notion": (E(exp(t * (u(0, x) - E(u(0, x), M))), M) <= exp(t**2 / 8), hoeffding_lemma, unit),
    "a convex function": (exp(E(u(0, x), M)) <= E(exp(u(0, x)), M), jensen, unit),
    "bounded differences": (SubGaussian(total, sample, sqrt(n) / 2), bounded_differences, unit),
    "the signs": (Eq(E(Max(S[1], 0), signs), E(Max(-S[1], 0), signs)), flip_signs),
    "the range of a union": (Pr(top > t, M) <= n * delta, union_over(rare), ForAll(k, rare)),
    "the range of a sum": (
        Sum(u(k, t), (k, 1, n)) <= n,
        *(sum_over(ForEach(u(k, t) <= 1, (k, 1, n))), ForAll(k, u(k, t) <= 1)),
    ),
    "the maximum": (
        E(top, M) <= log(n * lam) / t,
        *(maximal_inequality(small), ForAll(k, And(small, Defined(E(u(k, x), M))))),
    ),
    "the weights of a union": (
        Pr(ForAll(s.w, Implies(Mass(Distribution("R", s.w), s.w) > 0, gap <= t)), s.sample) >= 1 - delta,
        *(union_by_prior(own), ForAll(s.w, own), s.assumptions),
    ),
    "the prior of all posteriors": (
        Pr(for_all, s.sample) >= 1 - delta,
        pac_bayes_theorem(mgf(every, lam)),
        s.assumptions,
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_claim_shows_what_is_left_out(case):
    proves(*case)


@pytest.mark.parametrize("name", ["the maximum", "the weights of a union"])
def test_a_premise_that_is_left_out_is_found_among_the_hypotheses(name):
    claim, by, *given = CASES[name]
    proves(claim, by.rule, *given)


def test_a_rule_for_one_draw_serves_a_joint_law():
    y = Reals.point("y")
    joint, value = M * Distribution("K", y, given=x), declare("h", Reals, Reals)(x, y)
    bounded, by = AlmostSurely(And(value >= 0, value <= 1), joint), subgaussian_tail(hoeffding_lemma(value, joint))
    proves(Pr(value - E(value, joint) >= t, joint) <= exp(-2 * t**2), by, bounded)
    refuses(SubGaussian(value, joint, Rational(1, 3)), hoeffding_lemma(value, joint), bounded)


def test_a_mean_that_may_not_be_zero_is_not_left_out():
    refuses(Pr(Abs(x) >= t, M) <= Var(x, M) / t**2, chebyshev, Defined(Var(x, M)))


def test_an_argument_that_nothing_shows_is_asked_for():
    refuses(None, single_draw_bound(tilted), tilted, saying="does not show `delta`")


def test_the_exponents_of_holders_inequality():
    third, other = E(Abs(x) ** 3, M), E(Abs(x + 1) ** Rational(3, 2), M)
    claim = E(x * (x + 1), M) <= third ** Rational(1, 3) * other ** Rational(2, 3)
    proves(claim, holder, Defined(third), Defined(other))


def test_a_condition_that_fails_outright_is_named():
    by = holder(u(0, x), u(0, x), M, 3, 3)
    refuses(None, by, unit, saying="needs 1/p + 1/q = 1, which here is 2/3 = 1")
