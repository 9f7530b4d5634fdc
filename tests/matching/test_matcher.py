"""The matcher on terms: what it finds, what it refuses, and that the kernel agrees with each instance."""

import pytest

from symbounds import *
from symbounds import kernel
from symbounds.derivation.theorems.parameters import partial_function
from symbounds.matching import Lemma, Match, links, normal

A, B = Space("A"), Space("B")
x, X, y, u = A.point("x"), A.sequence("X"), B.point("y"), Reals.point("u")
i, j, n, m = symbols("i j n m", integer=True)
a, b, s, t = symbols("a b s t", real=True)
P, Q, R = Distribution("P", x), Distribution("Q", y), Distribution("R", u)
f, g, c = partial_function("f", A), partial_function("g", Integers, A), partial_function("c", Integers)
h, Y, v = declare("h", B), B.sequence("Y"), declare("v", Integers)
k, K = Symbol("k", integer=True), Distribution("K", Symbol("k", integer=True))


def start(pattern):
    """A match for the theorem "p implies p"."""
    return Match(Lemma.from_theorem("lemma", "a lemma", kernel.assume(to_term(pattern))).form())


def matches(pattern, target, escapes=None):
    return list(start(pattern).extended(to_term(pattern), to_term(target), escapes=escapes))


FOUND = {
    "a function under an expectation": (E(f(x), P) <= a, E(h(y) ** 2 + 1, Q) <= 3),
    "the identity": (E(f(x), P) <= a, E(u, R) <= s),
    "a law on the integers": (E(f(x), P) <= a, E(v(k), K) <= s),
    "a partial function": (E(f(x), P) <= a, E(log(u), R) <= s),
    "a mean inside a flattened sum": (Pr(f(x) - E(f(x), P) >= t, P) <= a, Pr(u - E(u + 1, R) + 1 >= s, R) <= b),
    "a term moved across": (Pr(f(x) - E(f(x), P) >= t, P) <= a, Pr(u >= E(u, R) + s, R) <= b),
    "a factor of 1": (E(exp(t * f(x)), P) <= a, E(exp(u), R) <= 2),
    "factors in any order": (E(exp(t * f(x)), P) <= exp(t**2), E(exp(u * s / 2), R) <= exp((s / 2) ** 2)),
    "a difference turned round": (E(Abs(f(x) - a), P) <= b, E(Abs(u - s), R) <= 1),
    "a level as a number": (Pr(f(x) <= a, P) >= 1 - t, Pr(u <= 2, R) >= Rational(19, 20)),
    "a term of a sample": (Sum(g(i, X[i]), (i, 1, n)) <= a, Sum(j * h(Y[j]), (j, 1, m + 1)) <= s),
    "a sequence at two places": (Sum(c(i), (i, 1, n)) <= c(n + 1), Sum(v(j) ** 2, (j, 1, m)) <= v(m + 1) ** 2),
    "a named notion": (SubGaussian(f(x), P, a), SubGaussian(2 * u, R, s + 1)),
    "two spaces made one": (E(f(x) * h(y), P * Q) <= a, E(u * t**2, R * R.of(t)) <= s),
}


@pytest.mark.parametrize(("pattern", "target"), FOUND.values(), ids=FOUND)
def test_the_instance_is_the_target_up_to_arithmetic(pattern, target):
    found, wanted = matches(pattern, target)[0], to_term(target)
    assert not found.missing
    assert normal(found.conclusion) == normal(wanted)
    theorem = found.implication()
    assert not theorem.hypotheses
    assert theorem.conclusion.args[1] == found.conclusion


REFUSED = {
    "another operator": (E(exp(f(x)), P) <= a, E(u**2, R) <= 1),
    "two values for one function": (E(f(x), P) <= E(f(x) ** 2, P), E(u, R) <= E((u + 1) ** 2, R)),
    "two values for one law": (E(f(x), P) <= E(f(x) ** 2, P), E(u, R) <= E(u**2, Distribution("M", u))),
    "another coordinate": (
        E(Sum(g(i, X[i]), (i, 1, n)), Distribution("M", X)) <= a,
        E(Sum(h(Y[j]) * h(Y[1]), (j, 1, m)), Distribution("M", Y)) <= s,
    ),
    "a sum for an expectation": (E(f(x), P) <= a, Sum(v(j), (j, 1, m)) <= s),
    "a strict inequality": (Pr(f(x) >= t, P) <= a, Pr(u > s, R) <= b),
}


@pytest.mark.parametrize(("pattern", "target"), REFUSED.values(), ids=REFUSED)
def test_what_is_not_an_instance_does_not_match(pattern, target):
    assert matches(pattern, target) == []


def test_a_number_cannot_depend_on_a_bound_variable_and_the_reason_is_kept():
    escapes = []
    assert matches(Pr(exp(f(x)) >= exp(t), P) <= a, Pr(exp(u) >= exp(2 * u), R) <= s, escapes) == []
    assert (escapes[0].fixed, escapes[0].drawn) == (to_term(t), to_term(u))


def test_links_tie_means_that_differ_by_arithmetic_inside():
    first, second = to_term(E((u - s) / 2, R) <= 1), to_term(E(u / 2 - s / 2, R) <= 1)
    assert kernel.arithmetic(second, [kernel.assume(first), *links(first, second)]).hypotheses == {first}


def test_links_do_not_tie_means_that_are_defined_in_different_places():
    first, second = to_term(E(u / u, R) <= 1), to_term(E(1 + 0 * u, R) <= 1)
    assert normal(first) == normal(second)
    assert links(first, second) == []
