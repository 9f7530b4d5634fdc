from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st
from notation.notation_examples import a, arithmetic, b, value_of

from symbounds import terms
from symbounds.notation.printing import latex_pieces, text
from symbounds.render.breaking import INDENT, broken
from symbounds.render.polishing import polished
from symbounds.render.prose import stated
from symbounds.render.widths import ems

HALF = terms.num(Fraction(1, 2))


def test_what_sympy_spreads_is_gathered():
    assert text(polished(b / (a / 2 - HALF), [])) == "(2/(a − 1))·b"
    assert text(polished(-terms.ONE + a, [])) == "a − 1"


def test_only_a_bulky_factor_leaves_the_numerator():
    mean = terms.integral(a, terms.var("P", terms.measure_on(terms.REAL)), a)
    assert text(polished(b * (mean + 1) / 2, [])) == "(b/2)·(𝔼_{a∼P}[a] + 1)"
    assert text(polished(b * (a + 1) / 2, [])) == "b·(a + 1)/2"


def test_a_divisor_is_turned_over_only_where_that_keeps_the_domain():
    assert text(polished(a / (a / b), [])) == "a/(a/b)"
    assert text(polished(a / (a / b), [b > 0])) == "(b/a)·a"
    assert text(polished(terms.forall(b, a / (a / b) > 0), [b > 0])) == "for all b: a/(a/b) > 0"


@settings(max_examples=150)
@given(arithmetic, arithmetic, st.sampled_from([0, 1, Fraction(-3, 2)]))
def test_polishing_keeps_value_and_domain(first, second, value):
    point = {a: Fraction(value), b: Fraction(13, 8)}
    for term in (first / (second / a), first / (second / b), first / 2 - HALF):
        before, after = value_of(term, point), value_of(polished(term, [b > 0]), point)
        assert (before is None) == (after is None)
        assert before is None or abs(before - after) <= 1e-9 * (1 + abs(before))


def test_a_formula_breaks_at_its_relation_and_loses_nothing():
    side = terms.add(*(terms.var(f"x{k}") for k in range(8)))
    left, right = broken(side <= side, 24, {})
    assert right.startswith(r"\le")
    assert f"{left} {right}" == "".join(piece.latex for piece in latex_pieces(side <= side))
    assert all(ems(line) <= 12 - (INDENT if k else 0) for k, line in enumerate(broken(side <= side, 12, {})))


def test_namesakes_are_not_set_apart():
    drawn, twin = terms.var("x"), terms.var("x", terms.INT)
    law = ((drawn, terms.var("P", terms.measure_on(terms.REAL))),)
    assert text(stated(terms.with_probability(law, drawn <= b, 1 - a)).formula) == "x ≤ b"
    assert stated(terms.with_probability(law, drawn <= b, 1 - twin)).words == ()
