from fractions import Fraction

import pytest
from terms.drawn_terms import A, K, P, Q, R, S, Z, f, h, i, p, s, x, y, z

from symbounds import terms as t
from symbounds.errors import SortError
from symbounds.models import UNDEFINED, Model, evaluate
from symbounds.notation.confidence import split_confidence, with_probability
from symbounds.notation.vocabulary import binary_kl, kl_divergence
from symbounds.terms import INT, ONE, PROP, RANGE, REAL, TRUE, Definition, ScopeError, Sort, Term, num, substitute, var

QUANTIFIED = t.forall(x, x <= f(z))
ILL_FORMED = {
    "a quantifier in an event": lambda: t.probability(((z, P),), QUANTIFIED),
    "a quantifier under almost surely": lambda: t.almost(z, P, ~QUANTIFIED),
    "one hidden under a countable quantifier": lambda: t.indicator(t.almost(i, t.integers(1), t.forall(i, QUANTIFIED))),
    "one brought in by substitution": lambda: substitute(t.almost(z, P, p), {p: QUANTIFIED}),
    "a real for an integer": lambda: substitute(Z[i], {i: x}),
    "a real end of a range": lambda: t.integers(1, i / 2),
    "a variable of another space": lambda: t.integral(x, P, x),
    "an integer drawn from the reals": lambda: t.integral(i, R, i),
    "a number as a statement": lambda: p & x,
    "a measure as a number": lambda: P + 1,
    "a maximum over a measure": lambda: t.maximum(z, P, f(z)),
    "a mixture over a range": lambda: t.mixture(i, t.integers(1, 2), P),
    "a binder without a variable": lambda: t.lam(x + 1, x),
    "a variable bound twice": lambda: t.lam(x, x, x),
    "a float": lambda: x + 0.1,
    "a bool": lambda: x**True,
    "an argument that is no term": lambda: Term("neg", (1,)),
    "an unknown operator": lambda: Term("sup", (x,)),
    "a measure on functions": lambda: var("m", t.measure_on(f.sort)),
    "a sequence of ranges": lambda: var("m", t.sequence_of(RANGE)),
    "a pair of statements": lambda: Term("undefined", value=t.pair_of(PROP, PROP)),
    "a function of a function": lambda: var("m", t.function(f.sort, REAL)),
    "reals under another name": lambda: var("m", Sort("real", "length")),
    "a repeated parameter": lambda: Definition("d", (x, x), x),
}


@pytest.mark.parametrize("case", ILL_FORMED)
def test_an_ill_formed_term_is_refused(case):
    with pytest.raises(SortError):
        ILL_FORMED[case]()


def test_a_countable_quantifier_may_stand_in_an_event():
    assert t.probability(((z, P),), t.forall(i, f(z) <= i)).measurable


@pytest.mark.parametrize(
    ("node", "sort"),
    [(i + 1, INT), (i**2, INT), (t.floor(x), INT), (i / 1, REAL), (i**-1, REAL), (i**i, REAL), (t.ite(p, i, x), REAL)],
    ids=repr,
)
def test_a_term_is_an_integer_only_if_it_must_be(node, sort):
    assert node.sort == sort


@pytest.mark.parametrize(
    ("node", "undefined_at", "defined_at"),
    [
        (x / x, 0, 1),
        (0 * t.log(x), 0, 1),
        (t.sqrt(x) ** 2, -1, 0),
        (x**-2, 0, -1),
        (x ** t.num(2), -1, 0),
        (t.ZERO**x, 0, 1),
        (t.integral(y, t.two_point(x, 0, 1), y), 2, 1),
        (t.integral(y, t.two_point(x, 0, 1), 1 / y), Fraction(1, 2), 0),
        (t.integral(i, t.integers(1, 3), 1 / (i - x)), 3, 4),
        (binary_kl(Fraction(1, 2), x), 1, Fraction(1, 3)),
    ],
    ids=repr,
)
def test_a_domain_is_never_forgotten(node, undefined_at, defined_at):
    assert evaluate(t.definedness(node), Model.of({x: undefined_at})) is False
    assert evaluate(t.definedness(node), Model.of({x: defined_at})) is True
    assert evaluate(substitute(node, {x: t.num(undefined_at)}), Model()) is UNDEFINED


@pytest.mark.parametrize(
    "node",
    [t.integral(z, P, f(z)), t.integral(i, t.integers(1), t.indicator(p)), kl_divergence(P, Q), h(z)],
    ids=repr,
)
def test_what_may_diverge_is_not_total(node):
    assert not t.is_total(node)


def test_a_probability_is_total_if_its_laws_are():
    assert t.is_total(t.probability(((z, P), (s, K(z))), h(s) > 0))
    assert not t.is_total(t.probability(((z, P), (s, t.two_point(x, z, z))), A(s)))


def test_substitution_is_simultaneous_and_renames():
    assert substitute(x - y, {x: y, y: x}) == y - x
    other = var("other")
    assert substitute(t.integral(x, R, x * y), {y: x}) == t.integral(other, R, other * x)
    assert substitute(t.lam(x, y, x + y + i), {i: t.floor(x * y)}).free == {x, y}


def test_a_domain_is_outside_its_binder():
    assert substitute(t.integral(z, K(z), f(z)), {z: s}) == t.integral(z, K(s), f(z))


def test_a_parameter_cannot_come_to_depend_on_the_draw():
    with pytest.raises(ScopeError) as caught:
        substitute(t.integral(z, P, x * f(z)), {x: f(z)}, rename=False)
    assert (caught.value.fixed, caught.value.drawn) == (x, z)


def test_variables_of_one_name_and_two_sorts_differ():
    assert x.value == s.value
    assert x != s
    assert t.forall(var("n"), p) != t.forall(var("n", INT), p)
    assert var("x", S) is s


def test_equality_remembered_outside_a_binder_is_not_used_inside_it():
    first, second = x + y, x + y
    assert first == second
    assert t.lam(x, first) != t.lam(y, second)
    assert t.lam(x, y, first) != t.lam(y, x, second)


def test_a_name_is_dropped_once_what_it_hides_has_changed():
    shifted = Definition("shifted", (x,), x + y)
    assert shifted(1) == 1 + y
    assert substitute(shifted(x), {x: t.ONE}).alias == (shifted, (t.ONE,))
    assert substitute(shifted(x), {y: t.ONE}).alias is None
    renamed = substitute(t.integral(y, R, shifted(x)), {x: y})
    assert t.unbind(renamed)[2].alias is None


def test_a_term_is_immutable_and_has_no_truth_value():
    with pytest.raises(AttributeError, match="immutable"):
        x.value = "y"
    with pytest.raises(AttributeError, match="immutable"):
        del x.sort
    with pytest.raises(TypeError, match="subclassed"):
        type("Forged", (Term,), {})
    with pytest.raises(TypeError, match="no truth value"):
        _ = 0 < x < 1


@pytest.mark.parametrize("event", [f(z) <= x, QUANTIFIED, t.forall(Q, t.continuous(Q, K(z)) >> A(z))], ids=repr)
def test_a_confidence_statement_splits_into_what_made_it(event):
    statement = with_probability(((z, P),), event, 1 - y)
    assert split_confidence(statement) == (((z, P),), event, 1 - y)
    assert statement.free == (event.free - {z}) | {P, y}
    assert split_confidence(~statement) is None


def test_a_constant_stays_one_object_however_many_terms_are_made():
    one, truth = num(1), Term("true")
    for value in range(2, 40_000):
        num(value)
    assert num(1) is one is ONE
    assert Term("true") is truth is TRUE
