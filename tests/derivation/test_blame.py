"""In a flawed argument, the wrong line is blamed and no right one is."""

import pytest

from symbounds import *
from symbounds.derivation.results import plain

x, y = symbols("x y")
t, lam, delta = symbols("t lambda delta", positive=True)
n, i = Symbol("n", integer=True, positive=True), Symbol("i", integer=True)
P, Q, f, g = Distribution("P", x), Distribution("Q", x), declare("f", Reals)(x), declare("g", Reals)(x)
bounded = ForAll(x, And(f >= 0, f <= 1))


def markov_on_a_signed_variable(d):
    d.assume(Defined(E(f, P)), E(f, P) <= 1)
    tail = d.step("wrong", Pr(f >= t, P) <= E(f, P) / t, by=markov_tail(E(f, P), t))
    d.step("then", Pr(f >= t, P) <= 1 / t, by=tail)


def jensen_the_wrong_way(d):
    d.assume(bounded)
    d.step("first", E(f, P) <= 1)
    flipped = d.step("wrong", E(sqrt(f), P) >= sqrt(E(f, P)), by=jensen(sqrt, f, P))
    d.step("then", E(sqrt(f), P) ** 2 >= E(f, P) - 1, by=flipped)


def both_tails_for_the_price_of_one(d):
    d.assume(delta < 1, Pr(f <= t, P) >= 1 - delta, Pr(f >= -t, P) >= 1 - delta)
    each = [Pr(f <= t, P) >= 1 - delta, Pr(f >= -t, P) >= 1 - delta]
    d.step("first", Pr(Abs(f) <= t, P) >= 1 - 2 * delta, by=union_bound(*each))
    d.step("wrong", Pr(Abs(f) <= t, P) >= 1 - delta, by=union_bound(*each))


def a_constant_is_lost(d):
    d.assume(bounded)
    moment = d.step(
        "first", E(exp(lam * (f - E(f, P))), P) <= exp(lam**2 / 8), by=mgf(hoeffding_lemma(f, P, 0, 1), lam)
    )
    wrong = d.step("wrong", E(exp(lam * (f - E(f, P))), P) <= exp(lam**2 / 80), by=moment)
    d.step("then", E(exp(lam * (f - E(f, P))), P) <= exp(lam**2), by=wrong)


def the_parameter_sees_the_draw(d):
    d.assume(bounded, delta < 1)
    each = d.step("first", Pr(f <= lam + 1, P) >= 1 - delta)
    d.step("wrong", by=choose(each, {lam: 1 + f}))


def a_change_of_measure_without_continuity(d):
    d.assume(bounded)
    d.step("first", Defined(E(f, Q)))
    d.step("wrong", Eq(E(f, Q), E(f * Density(Q, P), P)), by=reweight(E(f, Q), P))


def a_fault_behind_an_unproved_step(d):
    hard = d.step("first", Pr(Abs(f) <= t, P) >= 1 - delta, expect="unknown")
    d.step("wrong", by=choose(hard, {t: 1 + f**2}))


def a_true_claim_by_a_rule_that_does_not_fit(d):
    d.assume(ForAll(x, Abs(f) <= 1))
    d.step("wrong", Pr(f >= 2, P) <= Abs(E(f, P)), by=markov_tail(E(f, P), 2))


@pytest.mark.parametrize(
    "argument",
    [
        markov_on_a_signed_variable,
        jensen_the_wrong_way,
        both_tails_for_the_price_of_one,
        a_constant_is_lost,
        the_parameter_sees_the_draw,
        a_change_of_measure_without_continuity,
        a_fault_behind_an_unproved_step,
        a_true_claim_by_a_rule_that_does_not_fit,
    ],
)
def test_only_the_wrong_line_is_invalid(argument):
    d = Derivation()
    argument(d)
    report = d.check()
    assert report["wrong"].verdict in ("invalid", "refuted"), plain(report["wrong"].reason)
    assert [step.label for step in report.steps if step.verdict == "invalid" and step.label != "wrong"] == []


def test_a_gap_in_our_search_is_not_the_authors_fault():
    d = Derivation()
    unrelated = d.step("1", t + 1 > t)
    d.step("2", Sum(1 / i**4, (i, 1, oo)) <= pi**4 / 90, by=unrelated)
    assert d.check()["2"].verdict == "unknown"


def test_a_step_stops_at_its_time_limit_and_may_be_given_longer():
    step = Derivation().step("s", Pr(Abs(f - E(f, P)) >= t, P) <= 1 / t**2, given=bounded)
    cut_short = step.check(timeout=1e-9)
    assert (cut_short.verdict, "time limit" in plain(cut_short.reason)) == ("unknown", True)
    assert step.check().verdict == "proved"


def test_a_tagged_step_serves_later_ones_unnamed():
    verdicts = []
    for tags in ((), ["series"]):
        d = Derivation()
        d.step("lemma", Sum(t / i**4, (i, 1, oo)) <= t * pi**4 / 90, by=cite("Euler"), tags=tags)
        verdicts.append(d.step("use", Sum(exp(y) / i**4, (i, 1, oo)) <= exp(y) * pi**4 / 90).check(search=0).verdict)
    assert verdicts == ["unknown", "proved"]


def test_a_hypothesis_that_fails_at_a_guess_from_part_of_the_claim_is_no_fault():
    y, level = Reals.point("y"), Symbol("level", positive=True)
    law = Distribution("N", y)
    claim, given = Pr(y >= level, law) <= (E(y, law) + 1) / (level + 1), [AlmostSurely(Abs(y) <= 1, law)]
    assert Derivation().step("shifted", claim, by=markov_tail, given=given).check(search=0.1).verdict != "invalid"


def test_the_union_bound_reads_its_events_off_the_claim_or_the_hypotheses():
    y = Reals.point("y")
    law, d = Distribution("N", y), Derivation()
    d.step("cases", Pr(Or(y > 1, y < 0), law) <= Pr(y > 1, law) + Pr(y < 0, law), by=union_bound)
    likely = [Pr(y <= 1, law) >= 0.9, Pr(y >= 0, law) >= 0.9]
    d.step("likely", Pr(And(y <= 1, y >= 0), law) >= 0.8, by=union_bound, given=likely)
    d.step("none", Pr(y > 1, law) <= 1, by=union_bound)
    assert [step.kernel_result().verdict for step in d.steps] == ["proved", "proved", "unknown"]
