import pytest

from symbounds import *
from symbounds import InputError

x, y, g = symbols("x y g")
n, delta, half = Symbol("n", integer=True), Symbol("delta", positive=True), Rational(1, 2)
P, Q, f = Distribution("P", x), Distribution("Q", x), declare("f", Reals)


@pytest.mark.parametrize(
    "hypotheses",
    [
        [x > 1, x < 0],
        [x > 0, log(x) > x],
        [n > 0, n < 1],
        [ForAll(delta, delta < 1)],
        [Pr(f(x) > 0, P) > 1],
        [Pr(x > 0, P) > half, Pr(x <= 0, P) > half],
        [Eq(E(x, P), 2), Eq(E(x**2, P), 1)],
        [ForAll(x, f(x) > 1), ForAll(x, f(x) < 0)],
        [AlmostSurely(f(x) > 1, P), AlmostSurely(f(x) < 0, P)],
        [E(f(x), P) > 1, AlmostSurely(f(x) < 0, P)],
        [KL(P, Q) < 0],
        [ForAll(x, f(x) >= 0), E(f(x), P) < 0],
    ],
    ids=str,
)
def test_contradictory_hypotheses_are_an_error(hypotheses):
    d = Derivation()
    d.assume(hypotheses)
    d.step("anything", y > y + exp(y))
    with pytest.raises(InputError, match=r"contradict each other|cannot hold"):
        d.check()


def test_a_hypothesis_that_contradicts_a_derived_fact_is_an_error():
    s, d = standard(bounded=True), Derivation()
    d.assume(s.assumptions, E(s.gen(s.w), s.data) > 0)
    gap = d.step("gap", s.centred_subgaussian, by=s.why_subgaussian)
    d.step("absurd", Pr(s.gen(s.w) <= 0, s.data) >= 2, by=gap)
    with pytest.raises(InputError, match=r"contradict each other|cannot hold"):
        d.check()


def test_a_false_instance_of_a_hypothesis_is_an_error():
    d, c = Derivation(), Symbol("c")
    everywhere = d.assume(ForAll(y, Ne(y, 7 * c + 3)))
    d.step("absurd", exp(c) <= 0, by=choose(everywhere, {y: 7 * c + 3}))
    with pytest.raises(InputError, match="cannot hold"):
        d.check()


@pytest.mark.parametrize(
    ("given", "model"),
    [([], None), ([E(f(x), P) > 1], "found"), ([E(f(x) ** 2, P) > 1, Not(Defined(E(f(x), P)))], "none found")],
)
def test_the_report_says_whether_the_hypotheses_have_a_finite_model(given, model):
    d = Derivation()
    d.assume(given)
    d.step("s", y <= y + 1)
    assert d.check().sections[0].model == model
