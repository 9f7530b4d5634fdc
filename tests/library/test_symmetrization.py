"""Bounded differences, ghost samples and random signs."""

import pytest
from library.checks import proves, refuses

from symbounds import *
from symbounds.derivation.results import plain

s = standard(bounded=True)
n, w, z, Z, loss = s.n, s.w, s.z, s.Z, s.loss
i, j, k = symbols("i j k", integer=True)
N, x = Symbol("N", integer=True, positive=True), Symbol("x", real=True)
t, delta = symbols("t delta", positive=True)
h, Y, S = Space("W").sequence("h"), Space("Z").sequence("Y"), Reals.sequence("S")
ghost = Independent(Y, s.example, n)


def coins(p=0.5, tails=-1):
    return Independent(S, TwoPoint(x, p, 1, tails), n)


def top(term):
    return Maximum(term, (k, 1, N))


def mean(term):
    return Sum(term, (i, 1, n)) / n


signs, worst = coins(), top(s.gen(h[k]))
train, held = loss(h[k], Z[i]), loss(h[k], Y[i])


def why_not(by, given=s.assumptions):
    """The reason that a rule gives nothing at all."""
    return plain(refuses(None, by, given).reason)


@pytest.mark.parametrize(
    "variable",
    [s.empirical_risk(w), worst, top(Abs(s.gen(h[k]))), E(top(mean(S[i] * train)), signs)],
    ids=["mean", "maximum", "two-sided", "empirical Rademacher complexity"],
)
def test_the_differences_of_the_usual_functions_are_found(variable):
    proves(
        SubGaussian(variable, s.data, 1 / (2 * sqrt(n))), bounded_differences(variable, s.data, 1 / n), s.assumptions
    )


def test_a_ramp_loss_needs_no_bound_on_the_margin():
    ramp = top(mean(Min(1, Max(0, 1 - train / t))))
    proves(SubGaussian(ramp, s.data, 1 / (2 * sqrt(n))), bounded_differences(ramp, s.data, 1 / n), [])


def test_mcdiarmids_inequality():
    tail = subgaussian_tail(bounded_differences(worst, s.data, 1 / n), t)
    proves(Pr(worst - E(worst, s.data) >= t, s.data) <= exp(-2 * n * t**2), tail, s.assumptions)
    refuses(Pr(worst - E(worst, s.data) >= t, s.data) <= exp(-3 * n * t**2), tail, s.assumptions)


def test_each_coordinate_may_have_its_own_difference():
    law, weighted = Independent(Z, s.example, n, index=i), Sum(loss(w, Z[i]) / i, (i, 1, n))
    claim = SubGaussian(weighted, law, sqrt(Sum(1 / i**2, (i, 1, n))) / 2)
    proves(claim, bounded_differences(weighted, law, 1 / i), s.assumptions)
    assert "≤ 1/i′²" in why_not(bounded_differences(weighted, law, 1 / i**2))


def test_a_function_that_is_known_only_by_its_differences():
    f = declare("f", Space("Z").sequences)
    moves = ForAll((Z, i, z), Abs(f(Z) - f(Sequence(j, Piecewise((z, Eq(j, i)), (Z[j], True))))) <= t)
    agree = ForAll(j, Implies(And(j >= 1, j <= n), Eq(Z[j], Y[j])))
    local, by = ForAll((Z, Y), Implies(agree, Eq(f(Z), f(Y)))), bounded_differences(f(Z), s.data, t)
    proves(SubGaussian(f(Z), s.data, t * sqrt(n) / 2), by, [moves, local])
    assert "f(Z) = f(Z′)" in why_not(by, [moves])
    assert "≤ t" in why_not(by, [local])


def test_differences_that_are_not_bounded_as_stated():
    assert "≤ 1/(2n)" in why_not(bounded_differences(worst, s.data, 1 / (2 * n)))
    assert "≤ 1/n" in why_not(bounded_differences(s.empirical_risk(w), s.data, 1 / n), standard().assumptions)
    assert "≤ 1/n" in why_not(bounded_differences(loss(w, Z[1]), s.data, 1 / n))
    assert "must not depend on Z" in why_not(bounded_differences(worst, s.data, loss(w, Z[1])))
    assert "independent" in why_not(bounded_differences(worst, Distribution("Q", Z), 1 / n))


def test_uniform_convergence_by_the_rademacher_complexity():
    rademacher, signed = E(top(mean(S[i] * train)), signs * s.data), top(mean(S[i] * (held - train)))
    law = signs * s.data * ghost
    d = Derivation()
    d.assume(s.assumptions, delta < 1)
    a = d.step(
        "ghost", E(worst, s.data) <= E(top(mean(held - train)), s.data * ghost), by=ghost_sample(worst, s.data, ghost)
    )
    b = d.step("signs", E(worst, s.data) <= E(signed, law), by=[a, random_signs(E(signed, law), signs)])
    split = average(signed <= top(mean(S[i] * held)) + top(mean(-S[i] * train)), law)
    c = d.step("split", E(signed, law) <= 2 * rademacher, by=[split, flip_signs(rademacher, signs)])
    expected = d.step("mean", E(worst, s.data) <= 2 * rademacher, by=[b, c])
    slack = sqrt(log(1 / delta) / (2 * n))
    tail = subgaussian_tail(bounded_differences(worst, s.data, 1 / n), slack)
    likely = d.step("tail", Pr(worst <= E(worst, s.data) + slack, s.data) >= 1 - delta, by=tail)
    d.step("bound", Pr(worst <= 2 * rademacher + slack, s.data) >= 1 - delta, by=[expected, likely])
    assert [(step.label, plain(step.result.reason)) for step in d.steps if step.result.verdict != "proved"] == []


def test_a_ghost_sample_leaves_a_mean_that_is_not_zero():
    y, P = Space("Z").point("y"), s.example
    own, copy = loss(h[k], z), P.of(y)
    by, spread = ghost_sample(top(own), P, copy), E(top(own - loss(h[k], y)), P * copy)
    proves(E(top(own - E(own, P)), P) <= spread, by, s.assumptions)
    refuses(E(top(own), P) <= spread, by, s.assumptions)


def test_a_ghost_sample_must_be_a_copy():
    other = Independent(Y, Distribution("Q", z), n)
    assert "same law" in why_not(ghost_sample(worst, s.data, other))
    assert "one law" in why_not(random_signs(E(top(mean(S[i] * (held - train))), signs * s.data * other), signs))


def test_signs_may_be_drawn_last_and_stand_inside_an_absolute_value():
    signed = E(Abs(mean(S[i] * (loss(w, Y[i]) - loss(w, Z[i])))), s.data * ghost * signs)
    proves(
        Eq(signed, E(Abs(mean(loss(w, Y[i]) - loss(w, Z[i]))), s.data * ghost)),
        random_signs(signed, signs),
        s.assumptions,
    )


def test_signs_go_on_differences_and_are_one_or_minus_one(monkeypatch):
    monkeypatch.setattr("symbounds.derivation.steps.TIMEOUT", 60)  # Each search takes over half of the usual limit.
    assert "needs" in why_not(random_signs(E(mean(S[i] * loss(w, Z[i])), signs * s.data * ghost), signs))
    bits = coins(tails=0)
    assert "needs" in why_not(
        random_signs(E(mean(S[i] * (loss(w, Y[i]) - loss(w, Z[i]))), bits * s.data * ghost), bits)
    )


def test_only_fair_coins_may_be_turned_over():
    bits, biased = coins(tails=0), coins(Rational(2, 3))
    proves(
        Eq(E(top(S[1] * k), bits), E(top((1 - S[1]) * k), bits)),
        flip_signs(E(top(S[1] * k), bits), bits),
        s.assumptions,
    )
    assert "2/3 = 1/2" in why_not(flip_signs(E(S[1], biased), biased))


def test_the_mean_deviation_of_a_subgaussian_variable():
    by, P = subgaussian_mean_deviation(s.why_subgaussian), Distribution("P", x)
    proves(E(Abs(s.gen(w)), s.data) <= 1 / (2 * sqrt(n)), by, s.assumptions)
    known = SubGaussian(x, P, t)
    proves(E(Abs(x - E(x, P)), P) <= t, subgaussian_mean_deviation(known), known)
    refuses(E(Abs(x), P) <= t, subgaussian_mean_deviation(known), known)
