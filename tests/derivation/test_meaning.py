"""A verdict is about the claim that a reader sees: nothing undefined or infinite helps it."""

import pytest

from symbounds import *
from symbounds.derivation.results import plain

x, y, z, g, s, r = symbols("x y z g s r")
k, n = Symbol("k", integer=True), Symbol("n", integer=True, positive=True)
delta, t = symbols("delta t", positive=True)
P, Q, mu = Distribution("P", x), Distribution("Q", x), Distribution("mu", z)
K, f, F = Distribution("K", x, given=z), declare("f", Reals), declare("F", Reals, Reals)
D, random_D = KL(P, Q), KL(K, Q)
sign = TwoPoint(s, Rational(1, 2), 1, -1)


def checked(claim, *given, **options):
    return Derivation().step("s", claim, given=given, **options).result


FALSE = {
    "a cancelled quotient": ((n - 1) / (n - 1) <= 1,),
    "an absorbed float": (x + 1e-17 * x <= x, x > 0),
    "a root squared": (Eq((x**0.5) ** 2, x),),
    "either side of a root": ((x <= sqrt(y)) | (x > sqrt(y)),),
    "cases on a root": (Eq(Piecewise((1, x <= sqrt(y)), (1, x > sqrt(y))), 1),),
    "a zeroth power": (Ne(x, 0), Eq(Abs(x) ** 0, 1)),
    "an even power": (x >= 0, x ** (2 * n) <= 1),
    "a negative radicand in a tail": (Pr(Abs(x) > sqrt(r), P) <= delta, r < 0, delta < 1),
    "a negated relation": (Not(x <= sqrt(r)), r < 0),
    "a negation in a likely event": (Pr(Not(x > log(r)), P) >= 1 - delta, r < 0, delta < 1),
    "an assumption in a likely event": (Pr(Implies(x > 1 / r, x < x), P) >= 1, Eq(r, 0)),
    "an indicator": (E(Indicator(x > sqrt(r)), P) <= 0, r < 0),
    "a probability that is equated": (Eq(Pr(x > sqrt(r), P), 0), r < 0),
    "a probability that is scaled": (n * Pr(x > sqrt(r), P) <= 0, r < 0),
    "a case that is skipped": (If(x > sqrt(r), 1, 0) + If(x <= sqrt(r), 2, 0) <= 0, r < 0),
    "an infinite divergence in a tail": (Pr(random_D > 1, mu) <= 0, AlmostSurely(Not(random_D < oo), mu)),
    "a large divergence is finite": (D < oo, D >= 1),
    "the same, as an implication": (Implies(D > 1, D < D + 1),),
    "a bound on a divergence": (D <= 1, Not(D < oo)),
    "an infinite binary divergence": (Not(kl(Rational(1, 2), r) > 1), Eq(r, 0)),
}


@pytest.mark.parametrize("name", FALSE)
def test_what_a_reader_would_call_false_is_refuted(name):
    assert checked(*FALSE[name]).verdict == "refuted"


def test_a_report_lists_the_finiteness_that_a_hypothesis_was_taken_to_assert():
    square = E(x**2, P)
    assert to_term(Defined(square)) in checked(square < square + 1, square >= 1).hypotheses
    assert to_term(Defined(square)) not in checked(square < square + 1, square <= 1).hypotheses


def test_a_bounded_function_of_a_divergence_does_not_make_it_finite():
    for capped in (Min(random_D, 1), Min(random_D, 1) ** 2, exp(-random_D)):
        step = Derivation().step("s", AlmostSurely(random_D < oo, mu), given=E(capped, mu) <= 1)
        assert step.kernel_result().verdict == "unknown"


def test_an_assumption_that_is_never_defined_proves_nothing():
    assert checked(Implies(x > sqrt(r), x < x), r < 0).verdict == "unknown"


def test_a_large_moment_is_not_thereby_finite():
    assert Derivation().step("s", E(x**2, P) < oo, given=E(x**2, P) >= 1).kernel_result().verdict == "unknown"
    for consequence in (E(x**2, P) < oo, And(D >= 0, E(x**2, P) < oo)):
        assert Derivation().step("s", Implies(E(x**2, P) >= 1, consequence)).kernel_result().verdict == "unknown"


TRUE = {
    "a divergence is not negative": (D >= 0,),
    "nor is a mean one": (E(random_D, mu) >= 0,),
    "a larger bound": (D + 1 >= 2, D >= 1),
    "a bounded divergence is finite": (D < oo, D / n <= t),
    "an infinite divergence is large": (D > 1, Not(D < oo)),
    "a bound with a divergence in it": (x <= sqrt((D + 2) / n), x <= sqrt((D + 1) / n)),
    "a tail at a true root": (Pr(x > sqrt(t) + 1, P) <= delta, Pr(x > sqrt(t), P) <= delta),
    "a tail of a divergence": (Pr(random_D <= 1, mu) >= 1 - delta, Pr(random_D > 1, mu) <= delta),
    "a guarded root": (ForAll(r, Implies(r >= 0, Pr(Abs(x) < -sqrt(r), P) <= 0)),),
    "an assumption says that its terms exist": (Implies(log(x) > 0, x > 1),),
    "an even power": (x ** (2 * n) >= 0,),
    "a bounded joint mean": (E(F(z, x), mu * K) <= 1, ForAll((z, x), Abs(F(z, x)) <= 1)),
    "a finite joint mean converges absolutely": (Defined(E(Abs(F(z, x)), mu * K)), Defined(E(F(z, x), mu * K))),
}


@pytest.mark.parametrize("name", TRUE)
def test_what_a_reader_would_call_true_is_proved(name):
    result = checked(*TRUE[name])
    assert result.verdict == "proved", plain(result.reason)
    assert result.statement == to_term(TRUE[name][0])


@pytest.mark.parametrize("claim", [1 - exp(-D) >= 0, Min(D, 1) >= 0, 1 / (1 + D) <= 1, D - D <= 0], ids=str)
def test_an_infinity_that_settles_nothing_refutes_nothing(claim):
    assert Derivation().step("s", claim).check(search=0.1).verdict != "refuted"


def test_a_joint_mean_must_converge_absolutely_and_an_iterated_one_need_not():
    wild = s * exp(g**2)
    each = average(Eq(E(wild, sign), 0), Gaussian(g))
    joint = checked(Eq(E(wild, Gaussian(g) * sign), 0), by=each)
    assert joint.verdict == "unknown"
    assert "never helps" in plain(joint.reason)
    assert checked(Eq(E(E(wild, sign), Gaussian(g)), 0), by=each).verdict == "proved"


def test_a_false_citation_is_refuted_and_nothing_rests_on_it():
    d = Derivation()
    cited = d.step("1", exp(x) >= 1 + 2 * x, by=cite("Smith"))
    d.step("2", exp(x) >= 2 * x + Rational(9, 10), by=cited)
    d.step("3", y <= y + 1, by=have(E(f(x), P) >= 0, cite("Jones")), given=Defined(E(f(x), P)))
    d.step("4", E(f(x), P) >= -1, by=have(E(f(x), P) >= 0, cite("Jones")), given=Defined(E(f(x), P)))
    assert [step.verdict for step in d.check().steps] == ["refuted", "refuted", "proved", "refuted"]


def test_citing_a_fact_about_a_divergence_does_not_make_it_finite():
    d = Derivation()
    cited = d.step("gibbs", D >= 0, by=cite("Gibbs"))
    d.step("finite", D < oo, by=cited)
    assert [step.verdict for step in d.check().steps] == ["proved", "refuted"]
