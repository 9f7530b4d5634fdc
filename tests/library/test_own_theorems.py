"""Users' own steps and theorems, applied to other functions, laws and spaces."""

import subprocess
import sys
import textwrap

import pytest
from hypothesis import strategies
from library.checks import attempt, proves, refuses, verdict

from symbounds import *
from symbounds import InputError, library
from symbounds.library.catalogue import markov as library_markov
from symbounds.matching import offering, tagged

A = Space("A")
x, f = A.point("x"), declare("f", A)
y, z = Reals.points("y z")
s, t, delta = symbols("s t delta", positive=True)
i, n = Symbol("i", integer=True), Symbol("n", integer=True, positive=True)
P, Q, K = Distribution("P", x), Distribution("Q", y), Distribution("K", z, given=y)
u = declare("u", Integers)


def cantelli(X, law, t):
    """The hypotheses and the conclusion of an inequality that the search does not find."""
    return [Eq(E(X, law), 0), Defined(E(X**2, law))], Pr(X >= t, law) <= E(X**2, law) / (E(X**2, law) + t**2)


@pytest.fixture(scope="module")
def tail():
    hypotheses, claim = cantelli(f(x), P, t)
    return Derivation().step("tail", claim, by=cite("Cantelli"), given=hypotheses)


def uses(premise, hypotheses, claim):
    found = attempt(claim, premise, hypotheses)
    assert found.verdict == "proved", found.to_json()["reason"]
    assert found.citations


@pytest.mark.parametrize(
    ("X", "law", "level"),
    [(2 * y, Q, s + 1), (log(y), Q, s), (y + z, Q * K, s), (standard().gen(standard().W), standard().joint, s)],
    ids=["another space", "a partial function", "a joint law", "a learned hypothesis"],
)
def test_a_step_serves_other_functions_laws_and_spaces(tail, X, law, level):
    uses(tail, *cantelli(X, law, level))


def test_a_step_may_give_only_a_part_of_the_claim(tail):
    uses(tail, [Eq(E(y, Q), 0), Eq(E(y**2, Q), 1)], Pr(y >= 3, Q) <= Rational(1, 10))


def test_an_almost_sure_hypothesis_under_a_joint_law():
    def bounded(X, law):
        mean = E(X, law)
        return [AlmostSurely(And(X >= 0, X <= 1), law)], E((X - mean) ** 4, law) <= Rational(1, 12)

    general = Derivation().step("fourth", bounded(f(x), P)[1], by=cite("a book"), given=bounded(f(x), P)[0])
    uses(general, *bounded(y * z, Q * K))


def test_the_hypotheses_of_a_step_must_hold_for_the_new_values():
    general = Derivation().step("general", E(f(x) ** 2, P) <= E(f(x), P), given=ForAll(x, And(f(x) >= 0, f(x) <= 1)))
    claim = E(Abs(y) ** 2, Q) <= E(Abs(y), Q)
    refuses(claim, general, Defined(E(y**2, Q)), saying="|y| ≤ 1")


def test_a_value_that_depends_on_the_draw_is_refused(tail):
    hypotheses, late = cantelli(y, Q, 1 + y**2 / 8)
    late = Pr(y >= 1 + y**2 / 8, Q) <= late.rhs
    assert refuses(late, tail, hypotheses, saying="t was fixed before y was drawn").verdict == "invalid"


def test_a_step_is_used_inside_a_likely_event(tail):
    hypotheses, bound = cantelli(z, K, s)
    likely = Pr(And(*hypotheses), Q) >= 1 - delta
    uses([likely, tail], likely, Pr(bound, Q) >= 1 - delta)


def test_a_step_with_a_hypothesis_is_used_where_that_holds():
    k, d = Symbol("k", integer=True), Derivation()
    d.assume(u(0) <= 1, ForAll(k, Implies(k >= 0, u(k + 1) <= u(k))))
    falls = d.step("falls", u(k + 1) <= u(k), given=k >= 0)
    assert d.step("induction", u(k) <= 1, by=induction(k, 0, step=falls), given=k >= 0).result.verdict == "proved"
    assert d.step("no sign", u(k + 1) <= u(k), by=falls).result.verdict != "proved"


@theorem("the second moment method")
def second_moment(X: Variable, domain: Domain, t: Real):
    given(Defined(E(X**2, domain)), t > 0)
    claim = shows(E(Indicator(Abs(X) >= t), domain) <= E(X**2, domain) / t**2)
    return step(claim, by=sandwich(0, Indicator(Abs(X) >= t), X**2 / t**2, domain))


@pytest.mark.parametrize("by", [second_moment, second_moment(y + z), second_moment(y + z, Q * K, s)])
def test_the_arguments_of_a_theorem_are_optional(by):
    found = proves(Pr(Abs(y + z) >= s, Q * K) <= 5 / s**2, by, E((y + z) ** 2, Q * K) <= 5)
    assert found.rules[0] == "the second moment method"


def test_a_theorem_over_a_domain_holds_for_sums():
    proves(Sum(Indicator(Abs(u(i)) >= 2), (i, 1, n)) <= Sum(u(i) ** 2, (i, 1, n)) / 4, second_moment)


def test_a_theorem_that_does_not_fit_is_invalid():
    assert verdict(s <= s + 1, second_moment) == "invalid"


def test_a_false_theorem_proves_nothing_and_is_refuted_when_checked():
    @theorem("a wish")
    def wish(X: Variable, law: Law):
        given(Defined(E(X**2, law)))
        return step(E(X**2, law) <= E(X, law) ** 2)

    refuses(E(y**2, Q) <= E(y, Q) ** 2, wish, Defined(E(y**2, Q)))
    assert wish.derivation()["wish"].result.verdict == "refuted"


def test_an_unused_step_of_a_theorem_is_checked_too():
    @theorem("a detour")
    def detour(a: Real):
        step(a <= 0)
        return step(a <= a + 1)

    refuses(s <= s + 1, detour(s))


def test_bad_theorems_are_refused_with_the_cause():
    with pytest.raises(InputError, match="needs one of these annotations"):
        theorem("untyped")(lambda a: step(a <= a))
    with pytest.raises(InputError, match="needs a title"):
        theorem(lambda: None)
    with pytest.raises(InputError, match="inside a @theorem"):
        given(s > 0)

    @theorem("a switch")
    def switch(a: Real):
        shows(a <= a + 1)
        return step(a <= a + 2)

    with pytest.raises(InputError, match="not the statement that it `shows`"):
        switch.derivation()


def test_a_tag_reaches_the_files_that_import_it_and_no_others(tmp_path):
    fact = """
        from symbounds import *

        @theorem("my fact", tags=["bound"])
        def fact(X: Variable, law: Law, t: Real):
            v = E(X**2, law)
            given(Eq(E(X, law), 0), Defined(v), t > 0)
            shifted = step(Eq(E((X + v / t) ** 2, law), v + (v / t) ** 2))
            return step(Pr(X >= t, law) <= v / (v + t**2), by=[v >= 0, markov_tail(shifted, (t + v / t) ** 2)])
    """
    use = """
        from symbounds import *
        y = Reals.point("y")
        Q = Distribution("Q", y)
        Derivation().step(LABEL, Pr(y >= 3, Q) <= Rational(1, 10), given=[Eq(E(y, Q), 0), Eq(E(y**2, Q), 1)])
    """
    (tmp_path / "a_facts.py").write_text(textwrap.dedent(fact))
    (tmp_path / "b_user.py").write_text("from a_facts import fact" + textwrap.dedent(use).replace("LABEL", "'user'"))
    (tmp_path / "c_stranger.py").write_text(textwrap.dedent(use).replace("LABEL", "'stranger'"))
    report = check(tmp_path)
    assert "my fact" in report["user"].rules
    assert "my fact" not in report["stranger"].rules


def test_a_library_proof_sees_only_the_theorems_before_it():
    everything = tagged()
    with offering((), 0):
        assert tagged() == ()
    in_sight, count = library_markov.steps()[-1].body.in_sight
    with offering(in_sight, count):
        assert set(tagged()) < set(everything)
        assert all(lemma.name != "subgamma_image" for lemma in tagged())


def test_importing_states_and_proves_nothing():
    code = f"""
        from symbounds import *
        from symbounds.matching.registry import _library
        assert len(_library) > {len(library.TOPICS)} and not any(lemma._forms for lemma in _library)
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(code)], check=True)


def test_given_on_strategies_makes_a_property_test():
    seen = []
    given(value=strategies.just(2))(lambda value: seen.append(value))()
    assert seen == [2]


def test_a_theorem_about_a_probability_holds_under_a_joint_law():
    @theorem("a split at a level")
    def at_level(X: Variable, law: Law, c: Real):
        given(AlmostSurely(And(X >= 0, X <= 1), law), c >= 0)
        return step(E(X, law) <= c + Pr(X > c, law))

    s, c = standard(bounded=True), Rational(1, 10)
    loss = s.loss(s.W, s.Z[1])
    proves(E(loss, s.joint) <= c + Pr(loss > c, s.joint), at_level, s.assumptions)


def test_a_proof_for_one_draw_serves_a_joint_law_even_if_it_does_not_carry_over():
    @theorem("a fourth moment")
    def fourth(X: Variable, law: Law):
        given(Defined(E(X**4, law)))
        claim = shows(E(X**2, law) <= sqrt(E(X**4, law)))
        return step(claim, by=jensen(sqrt, X**4, law) if len(law.variables) == 1 else algebra())

    proves(E((y + z) ** 2, Q * K) <= 2, fourth, E((y + z) ** 4, Q * K) <= 4)


def test_numbers_that_the_bound_does_not_settle_come_from_the_facts():
    @theorem("a mean from a confidence")
    def truncated(X: Variable, law: Law, t: Real, delta: Real, B: Real):
        given(Pr(X <= t, law) >= 1 - delta, AlmostSurely(And(X >= 0, X <= B), law), t >= 0)
        return step(E(X, law) <= t + B * delta, by=average(X <= t + B * (1 - Indicator(X <= t)), law))

    likely, unit = Pr(f(x) <= s, P) >= 1 - 1 / n, ForAll(x, And(f(x) >= 0, f(x) <= 1))
    proves(E(f(x), P) <= s + 1 / n, truncated, likely, unit)
    refuses(E(f(x), P) <= s + 1 / (2 * n), truncated, likely, unit, saying="The reasons give")


def test_a_theorem_about_a_subgaussian_variable_holds_under_a_joint_law():
    @theorem("a confidence interval")
    def interval(premise: Premise, delta: Real, *, X: Variable, law: Law, sigma: Real):
        known, radius = premise(SubGaussian(X, law, sigma)), sigma * sqrt(2 * log(2 / delta))
        given(sigma > 0, delta > 0, delta < 1)
        claim = Pr(Abs(X - E(X, law)) <= radius, law) >= 1 - delta
        return step(claim, by=subgaussian_tail(known, radius, two_sided=True))

    assert interval.derivation().check().ok
    close = Abs(y + z - E(y + z, Q * K)) <= t * sqrt(2 * log(2 / delta))
    proves(Pr(close, Q * K) >= 1 - delta, interval, SubGaussian(y + z, Q * K, t), delta < 1)


def test_a_variance_under_a_joint_law_is_one_of_its_means():
    proves(Pr(Abs(y + z - E(y + z, Q * K)) >= 1, Q * K) <= t, chebyshev, Var(y + z, Q * K) <= t)


def test_a_theorem_about_a_signed_mean_holds_under_a_joint_law():
    @theorem("a bound by the exponential moment")
    def log_moment(X: Variable, law: Law, c: Real):
        given(E(exp(X), law) <= c, Defined(E(X, law)))
        return step(E(X, law) <= log(c), by=jensen(exp, X, law))

    proves(E(y + z, Q * K) <= log(t), log_moment, E(exp(y + z), Q * K) <= t, Defined(E(y + z, Q * K)))
