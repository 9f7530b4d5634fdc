import pytest

from symbounds import *
from symbounds import InputError
from symbounds.notation.printing import text

a, b = symbols("a b", positive=True)
x = Symbol("x")
P, f = Distribution("P", x), declare("f", Reals)


def test_each_link_has_a_verdict_and_the_ends_make_a_step():
    d = Derivation()
    whole = d.chain("3", 2 * sqrt(a * b), ("<=", a + b), ("=", b + a), ("<", b + 2 * a))
    assert [(step.label, step.verdict, step.link_of) for step in d.check().steps] == [
        ("3.1", "proved", "3"),
        ("3.2", "proved", "3"),
        ("3.3", "proved", "3"),
        ("3", "proved", None),
    ]
    assert text(whole.theorem.conclusion) == "2√(a·b) < b + 2a"


def test_a_link_takes_its_own_reason():
    d, mean = Derivation(), E(f(x), P)
    finite = [Defined(mean), E(exp(f(x)), P) <= 2]
    d.chain("1", exp(mean), ("≤", E(exp(f(x)), P), jensen(exp, f(x), P)), ("≤", 2), given=finite)
    assert d.check().ok
    assert d["1.1"].result.rules[0] == "Jensen's inequality"


def test_a_wrong_link_is_blamed_alone_even_if_the_ends_are_right():
    d = Derivation()
    d.chain("1", a, ("<=", 2 * a), ("<=", a * a), ("<=", a * a + a), expect={"1.2": "refuted"})
    report = d.check()
    assert [step.verdict for step in report.steps] == ["proved", "refuted", "proved", "unknown"]
    assert report.ok


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ((), "its links"),
        (("<=", b), "link 1 must be"),
        ((("<=", b), (">=", a)), "the same way"),
        ((("<=",),), "link 1"),
    ],
)
def test_a_malformed_chain_is_refused_whole(links, message):
    d = Derivation()
    with pytest.raises(InputError, match=message):
        d.chain("1", a, *links)
    assert d.steps == []


def test_ends_that_are_expected_to_be_false_are_searched_after_a_wrong_link():
    d, w, i, n = Derivation(), declare("w", Integers), Symbol("i", integer=True), Symbol("n", integer=True)
    links = ("<=", Sum(w(i) ** 2, (i, 1, n))), ("<=", n * b**2)
    given, expect = [n >= 1, ForAll(i, Abs(w(i)) <= b)], {"1.1": "refuted", "1": "refuted"}
    assert d.chain("1", Sum(w(i), (i, 1, n)) ** 2, *links, given=given, expect=expect).result.verdict == "refuted"
