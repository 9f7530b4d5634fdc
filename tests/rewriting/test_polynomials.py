"""Multiplying out stops before a term grows out of bounds."""

from symbounds.matching.normal_form import normal
from symbounds.rewriting.polynomials import rank
from symbounds.terms import mul, var


def test_a_long_product_of_sums_stays_small():
    square = (var("a") + var("b") + var("c") + var("d")) ** 2
    assert len(rank(normal(mul(*[square] * 12)))) < 50_000
