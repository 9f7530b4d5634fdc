import gc
from fractions import Fraction

import pytest
import sympy

from symbounds import (
    KL,
    Bernoulli,
    Defined,
    Derivation,
    Distribution,
    E,
    Eq,
    ForAll,
    Gaussian,
    InputError,
    Le,
    NotProved,
    Pr,
    Rational,
    Space,
    SubGaussian,
    Sum,
    Symbol,
    choose,
    cite,
    declare,
    exp,
    induction,
    jensen,
    log,
    markov,
    markov_tail,
    oo,
    pi,
    standard,
    symbols,
)
from symbounds.derivation.results import plain
from symbounds.notation.printing import text

x, y, a = symbols("x y a", real=True)
n, i = symbols("n i", integer=True)
Omega = Space("Omega")
u = Omega.point("u")
P, Q, f = Distribution("P", u), Distribution("Q", u), declare("f", Omega)


def result(claim, *given, **options):
    return Derivation().step("s", claim, given=given, **options).check(search=0)


def test_a_failed_step_does_not_stop_the_run_and_nothing_on_it_is_proved():
    d = Derivation()
    wrong = d.step("wrong", x**2 >= x)
    d.step("on top", x**2 + 1 >= x, by=wrong)
    d.step("apart", x**2 + 1 >= x)
    report = d.check()
    assert [step.verdict for step in report.steps] == ["refuted", "unknown", "proved"]
    assert not report.ok
    assert 0 < next(iter(report["wrong"].witness.values())) < 1
    assert "step (wrong)" in plain(report["on top"].reason)
    with pytest.raises(NotProved, match=r"test_steps.py:\d+: step \(wrong\)"):
        wrong.theorem  # noqa: B018


def test_a_failed_step_says_what_was_yielded_and_what_is_left():
    step = result(
        Pr(f(u) >= a, P) <= E(f(u), P) / (2 * a),
        ForAll(u, f(u) >= 0),
        Defined(E(f(u), P)),
        a > 0,
        by=markov_tail(E(f(u), P), a),
    )
    assert step.verdict == "invalid"
    assert text(step.yielded).endswith("/a")
    assert step.obligation is not None
    assert step.location.file == __file__


def test_only_the_hypotheses_used_are_reported():
    assert list(map(text, result(log(x) <= x, x > 0, y > 3, a > x).hypotheses)) == ["x > 0"]


def test_assumptions_of_symbols_are_hypotheses():
    p = Symbol("p", positive=True)
    assert list(map(text, result(log(p) <= p).hypotheses)) == ["p > 0"]


def test_hypotheses_end_with_their_block():
    d = Derivation()
    with d.assuming(x > 0):
        inside = d.step("inside", log(x) <= x)
    assert inside.result.verdict == "proved"
    assert d.step("outside", log(x) <= x).result.verdict == "refuted"
    assert "A premise holds under the hypothesis x > 0" in plain(
        d.step("used", log(x) <= x + 1, by=inside).result.reason
    )


def test_a_choice_must_meet_the_premises_hypotheses():
    d = Derivation()
    general = d.step("general", log(x) <= x - 1, given=x > 0)
    assert d.step("good", by=choose(general, {x: exp(y)})).result.verdict == "proved"
    assert d.step("bad", by=choose(general, {x: y})).result.verdict == "invalid"
    assert d.step("undefined", by=choose(general, {x: exp(1 / y)})).result.verdict != "proved"


def test_an_expected_error_that_turns_out_true_is_not_ok():
    assert not result(x**2 + 1 >= x, expect="refuted").ok


def test_a_stored_witness_is_certified_again():
    claim = Pr(f(u) >= 1, P) <= E(f(u), P)

    def witness(values):
        variables = [
            {"name": "P", "sort": {"distribution": {"space": "Omega"}}, "value": ["1/2", "1/2"]},
            {"name": "f", "sort": {"function": [{"space": "Omega"}, "real"]}, "value": values},
        ]
        return {"setting": "general", "spaces": {"Omega": 2}, "variables": variables}

    assert result(claim, expect="refuted", witness=witness(["1", "-1"])).verdict == "refuted"
    assert result(claim, expect="refuted", witness=witness(["1", "0"])).verdict == "unknown"
    assert result(claim, ForAll(u, f(u) >= 0), expect="refuted", witness=witness(["1", "-1"])).verdict == "unknown"


def test_a_failing_step_gets_a_short_search():
    step = Derivation().step("markov", Pr(f(u) >= 1, P) <= E(f(u), P), by=markov_tail(E(f(u), P), 1))
    assert step.check(search=0).verdict != "refuted"
    assert step.result.verdict == "refuted"


def test_a_citation_is_listed_by_all_that_rests_on_it():
    d = Derivation()
    cited = d.step(
        "cited", E(exp(f(u)), P) <= 2, by=cite("A. Author, Lemma 1"), given=ForAll(u, f(u) <= Rational(1, 2))
    )
    later = d.step("later", by=markov(cited, Rational(1, 10)), given=ForAll(u, f(u) <= Rational(1, 2)))
    assert [citation.source for citation in later.result.citations] == ["A. Author, Lemma 1"]
    assert later.result.to_json()["citations"][0].startswith("A. Author, Lemma 1: for all ")


def test_a_result_is_used_on_other_spaces():
    from symbounds.proofs.corrigendum.corrected import d as paper

    s, H, X = standard(), Space("H"), Space("X")
    h, point, error = H.point("h"), X.point("point"), declare("error", H, X)
    law, size = Distribution("mu", point), Symbol("m", integer=True, positive=True)
    d = Derivation()
    d.assume(ForAll(h, SubGaussian(error(h, point), law, 1)))
    mine = d.step("mine", by=choose(paper["1"], {s.loss: error, s.example: law, s.n: size, s.sigma: 1}))
    assert mine.result.verdict == "proved"
    assert {variable.value for variable in mine.theorem.conclusion.free} == {"error", "mu", "m", "w"}


def test_induction():
    claim = Eq(Sum(i, (i, 1, n)), n * (n + 1) / 2)
    assert result(claim, n >= 0, by=induction(n, 0)).verdict == "proved"
    assert result(claim, by=induction(n, 0)).verdict != "proved"
    assert result(Eq(Sum(i, (i, 1, n)), n * n), n >= 0, by=induction(n, 0)).verdict != "proved"


@pytest.mark.parametrize(
    ("claim", "given", "advice"),
    [
        (1 / (n - 1) <= 2 / n, [n >= 1], "hypothesis n ≥ 2"),
        (E(f(u), P) <= E(f(u), P) + 1, [], "Defined"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_stuck_step_suggests_what_would_close_it(claim, given, advice):
    assert advice in plain(Derivation().step("s", claim, given=given).kernel_result().suggestion)


def test_a_stuck_step_suggests_an_earlier_one():
    d, basel = Derivation(), Sum(1 / i**4, (i, 1, oo))
    d.step("first", Eq(basel, pi**4 / 90), by=cite("Euler"))
    d.step("second", Eq(90 * basel, pi**4))
    assert "Step (first)" in plain(d.check(search=0)["second"].suggestion)


TRAPS = {
    "a tiny logarithm is positive": (Le(log(1 + Rational(1, 10**10)), 0), []),
    "exp of log needs a domain": (Eq(exp(log(x)), x), []),
    "a divergence may be infinite": (KL(P, Q) < KL(P, Q) + 1, []),
    "a mean may not exist": (Eq(E(1 / x, Gaussian(x)), 0), []),
    "a moment may be infinite": (E(exp(x**2), Gaussian(x)) >= 0, []),
    "a Bernoulli parameter has a range": (Eq(E(x, Bernoulli(x, a)), a), []),
    "a reversed range is empty": (Eq(Sum(i**2, (i, 3, 0)), -5), []),
    "division is not integer division": (1 / n <= 0, [n >= 2]),
    "two draws are not one": (Eq(E(x * y, Bernoulli(x, a) * Bernoulli(y, a)), a), [a > 0, a < 1]),
}


@pytest.mark.parametrize("name", TRAPS)
def test_traps_are_not_proved(name):
    claim, given = TRAPS[name]
    assert result(claim, *given).verdict != "proved"


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda d: d.step("s", sympy.log(1 + Rational(1, 10**10)) <= 0), "evaluated to True"),
        (lambda d: d.step("s", x == y), "Eq"),
        (lambda d: d.step("s", x <= 1 / 3), "0.333"),
        (lambda d: d.step("s", x <= Symbol("x", positive=True)), "two different symbols"),
        (lambda d: d.step("s", x + 1), "a statement is needed"),
        (lambda d: d.step("s"), "needs a claim"),
        (lambda d: d.step("", x <= y), "a label"),
        (lambda d: d.step("s", x <= y, expect="true"), "expect is one of"),
        (lambda d: d.step("s", x <= y, by=choose), "must be given its arguments"),
        (lambda d: d.step("s", x <= y, by=choose(x <= y)), "values"),
        (lambda d: d.step("s", x <= y, by=jensen(exp, x, 3)), "argument 'law'"),
        (lambda d: d.step("s", x <= y, by="algebra"), "algebra"),
        (lambda d: [d.step("s", x <= y) for _ in range(2)], "used already"),
    ],
)
def test_bad_steps_are_refused_with_the_cause(write, message):
    with pytest.raises(InputError, match=message):
        write(Derivation())


def test_a_statement_comes_back_as_sympy():
    statement = Derivation().step("s", log(x) <= x - Fraction(1), given=x > 0).statement
    assert sympy.lambdify(x, statement.rhs)(3) == 2


def test_checking_leaves_the_garbage_collector_as_it_was():
    before = gc.get_threshold()
    assert result(x**2 + 1 >= x).ok
    assert gc.get_threshold() == before


def test_a_long_chain_of_premises():
    d = Derivation()
    step = d.step(0, x >= 0, given=x >= 1)
    d.assume(x >= 1)
    for k in range(1, 1200):
        step = d.step(k, x >= -k, by=step)
    assert list(map(text, step.result.hypotheses)) in (["x ≥ 1"], [])
    assert step.result.verdict == "proved"
