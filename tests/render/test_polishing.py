from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st
from notation.notation_examples import a, arithmetic, b, value_of

from symbounds import terms
from symbounds.derivation.results import plain
from symbounds.notation.confidence import with_probability
from symbounds.notation.printing import latex_pieces, text
from symbounds.render.breaking import INDENT, broken
from symbounds.render.prose import JointLaw, stated
from symbounds.render.widths import ems
from symbounds.rewriting import tidying
from symbounds.rewriting.tidying import polished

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


@settings(max_examples=80)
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


def test_a_guard_on_an_integer_reads_as_a_range():
    i, n = terms.var("i", terms.INT), terms.var("n", terms.INT)
    assert text(terms.forall(i, ((i >= 1) & (i <= n)) >> (a <= i))) == "for all i ∈ {1, …, n}: a ≤ i"
    assert text(terms.forall(i, (i >= n) >> (a <= i))) == "for all i ∈ {n, …}: a ≤ i"
    for guard in (i > 1, i <= n, i >= a, (i >= 1) & (a <= b), (i >= 1) & (i >= n), (i >= 1) & (i < n)):
        assert text(terms.forall(i, guard >> (a <= i))).startswith("for all i (an integer): ")


def test_quantifiers_and_conditions_are_put_into_words():
    k, law = terms.var("k", terms.INT), ((a, terms.var("P", terms.measure_on(terms.REAL))),)
    words, formula = stated(with_probability(law, terms.forall(k, (k >= 1) >> ((a > 0) >> (a <= k))), 1 - b))
    spelt = plain(tuple(part for part in words if not isinstance(part, JointLaw)))
    assert spelt.endswith("simultaneously for all integers k, whenever k ≥ 1 and a > 0, ")
    assert text(formula) == "a ≤ k"


def test_a_name_cannot_hide_a_variable_that_the_words_quantify():
    law, c = ((a, terms.var("P", terms.measure_on(terms.REAL))),), terms.Definition("c", (), b + 1)()
    likely = with_probability(law, terms.forall(b, a <= c), 1 - terms.var("delta"))
    assert text(stated(likely).formula) == "a ≤ b + 1"


def test_a_statement_is_tidied_only_as_far_as_arithmetic_agrees(monkeypatch):
    claim = ~terms.defined(1 / (abs(b) / a))
    assert polished(claim, [terms.ne(a, abs(b) ** 0)]) is claim
    assert text(polished(claim, [terms.ne(a, 0)])) == "not (a/|b| is defined)"
    monkeypatch.setattr(tidying, "_as_typed", lambda node, _: node.args[:1] if node.op == "add" else ())
    assert text(polished(a + 1 > b, [])) == "a + 1 > b"


def test_tidying_reaches_under_binders():
    mean = terms.integral(a, terms.var("P", terms.measure_on(terms.REAL)), terms.exp(-terms.ONE + a))
    assert text(polished(terms.forall(b, mean <= b / 2 - HALF), [])) == "for all b: 𝔼_{a∼P}[exp(a − 1)] ≤ (b − 1)/2"
