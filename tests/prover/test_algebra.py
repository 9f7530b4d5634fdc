"""The guessed polynomial is the term's value, and equal terms get one spelling."""

import pytest
from prover.goals import a, b, f, g, mean, x

from symbounds.arithmetic import entails
from symbounds.prover.shapes import has_aggregate
from symbounds.rewriting.polynomials import Algebra, collected, written
from symbounds.terms import ONE, cosh, defined, eq, exp, indicator, ite, log, num, sqrt

SAME = [
    ((a + b) ** 2, b**2 + 2 * b * a + a**2),
    (exp(a) * exp(b - a), exp(b)),
    (sqrt(4 * a**2), 2 * abs(a)),
    (abs(a - b), abs(b - a)),
    (abs(a) ** 2, a * a),
    (log(2 * exp(a)), a + log(2)),
    (exp(2 * log(a)), a**2),
    (2 * cosh(a), exp(a) + 1 / exp(a)),
    (ite(a <= b, a, 0) * indicator(a <= b), a * indicator(a <= b)),
    (indicator(~(a <= b)), 1 - indicator(a <= b)),
]


@pytest.mark.parametrize(("first", "second"), SAME, ids=repr)
def test_equal_terms_are_written_alike_and_keep_their_value(first, second):
    assert Algebra().tidy(first) == Algebra().tidy(second)
    assert entails([defined(first)], eq(first, Algebra().tidy(first))).proved


def test_a_factor_leaves_a_root_or_a_logarithm_only_if_it_is_positive():
    knowing = Algebra(positive=lambda node: node is a)
    assert Algebra().tidy(log(a * b)) == log(a * b)
    assert knowing.tidy(log(a * b)) == log(a) + log(b)
    assert knowing.tidy(sqrt(a * b)) == sqrt(a) * sqrt(b)


def test_kept_sums_are_not_multiplied_out():
    square = (mean(f(x)) - mean(g(x))) ** 2
    assert len(Algebra().polynomial(square)) == 3
    assert len(Algebra(kept=has_aggregate).polynomial(square)) == 1


def test_coefficients_are_collected_by_what_varies():
    parts = collected(Algebra().polynomial((f(x) - a) ** 2), lambda base: x in base.free)
    assert {piece: written(c) for piece, c in parts.items()} == {f(x): num(-2) * a, f(x) ** 2: ONE, ONE: a**2}


def test_a_quotient_by_a_sum_is_exact_where_it_can_be():
    algebra = Algebra()
    assert written(algebra.quotient(algebra.polynomial(2 * a * (b + 1)), algebra.polynomial(b + 1))) == 2 * a
