from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notation.notation_examples import a, arithmetic, b, value_of

from symbounds import terms
from symbounds.notation.printing import text
from symbounds.notation.symbolic import tidy
from symbounds.terms import log, sqrt

n, sigma, X = terms.var("n", terms.INT), terms.var("sigma"), terms.var("X")
square = terms.Definition("sq", (X,), X * X)


@pytest.mark.parametrize(
    ("term", "shown"),
    [
        ((1 - 1 / n) * X**2 / (2 * (sigma / sqrt(n)) ** 2), "(n − 1)·X²/(2σ²)"),
        (1 / sqrt(1 - (1 - 1 / n)), "√n"),
        (1 - (a / 2 + a / 2) <= (1 * X + 0), "1 − a ≤ X"),
        ((X + log(a)) / ((n - 1) / (2 * sigma**2)), "2σ²·(X + log(a))/(n − 1)"),
        (terms.integral(X, terms.GAUSSIAN, 1 * square(X + 0)), "𝔼_{X∼N(0, 1)}[sq(X)]"),
        (log(terms.exp(X * a) / sigma) + X / 1 - 0, "log(1/σ) + X·a + X"),
        (1 * X / X, "X/X"),
        (terms.line_integral(X, 1 * X), "∫_{−∞}^{∞} X dX"),
        (log(X) - log(X) + 1, "log(X) − log(X) + 1"),
        (terms.forall(sigma, sigma / sigma <= 1), "for all σ: σ/σ ≤ 1"),
    ],
)
def test_tidy_gives_what_a_person_would_write(term, shown):
    assert text(tidy(term, [n >= 2, sigma > 0])) == shown


@settings(max_examples=200)
@given(arithmetic, st.sampled_from([0, 1, -1, Fraction(9, 4)]))
def test_tidy_keeps_the_value_and_the_domain(term, second):
    point = {a: Fraction(4), b: Fraction(second)}
    before, after = value_of(term, point), value_of(tidy(term, [a > 0]), point)
    assert after is None if before is None else after == pytest.approx(before, abs=1e-9)
