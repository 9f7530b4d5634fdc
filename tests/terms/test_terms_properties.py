"""Substitution, alpha-equivalence and definedness, held against the meaning of terms in finite models."""

import copy
import itertools
import pickle
from fractions import Fraction

from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st
from terms.drawn_terms import EVERY_VARIABLE, FUNCTIONS, LAW, PAIR, SAMPLE, VARIABLES, Drawer, S, f, h, move, s, x, z

from symbounds.models import UNDEFINED, evaluate
from symbounds.models.evaluation import Evaluation
from symbounds.models.values import Table
from symbounds.terms import INT, PROP, REAL, Definition, Term, definedness, integral, is_total, lam, substitute, var
from symbounds.terms.definedness import is_strict_in

drawers = st.randoms(use_true_random=True).map(Drawer)
TERMS_PER_MODEL = range(15)


def subject(draw):
    return draw.one_of(lambda: draw.term(REAL, 3), lambda: draw.term(REAL, 2), draw.statement)


def agree(first, second):
    if first is None or second is None:
        return True
    values = [fmpq(v.numerator, v.denominator) if isinstance(v, Fraction) else v for v in (first, second)]
    if any(isinstance(value, arb) for value in values) and not any(value is UNDEFINED for value in values):
        return arb(values[0]).overlaps(arb(values[1]))
    return first == second


def inner_value(node, model):
    """A value in the form that a model stores."""
    return Evaluation(model).truth(node) if node.sort == PROP else Evaluation(model).value(node)


def missing(node):
    """What a term of this sort is where it needs something undefined."""
    return False if node.sort == PROP else UNDEFINED


def nameless(node, bound=()):
    """De Bruijn's form, in which alpha-equivalent terms are identical."""
    if node.op == "var":
        places = [depth for depth, variable in enumerate(bound) if variable is node]
        return places[-1] if places else (node.value, node.sort)
    if node.op == "lam":
        return tuple(variable.sort for variable in node.args[:-1]), nameless(node.args[-1], bound + node.args[:-1])
    return node.op, node.value, *(nameless(arg, bound) for arg in node.args)


def renamed(node, choose, names):
    """Renames bound variables with no care for capture."""
    if node.op == "lam":
        names = names | dict(zip(node.args[:-1], choose(node.args[:-1]), strict=True))
    if not node.args:
        return names.get(node, node)
    return Term(node.op, tuple(renamed(arg, choose, names) for arg in node.args), node.value)


@given(drawers)
def test_substitution_commutes_with_evaluation(draw):
    for _ in TERMS_PER_MODEL:
        node = subject(draw)
        points = [v for v in EVERY_VARIABLE if v not in FUNCTIONS and (v in node.free or v is x)]
        chosen = {variable: draw.term(variable.sort, 1) for variable in draw.random.choices(points, k=2)}
        values = {variable: inner_value(value, draw.model) for variable, value in chosen.items()}
        if not any(value is None or value is UNDEFINED for value in values.values()):
            assert agree(evaluate(substitute(node, chosen), draw.model), evaluate(node, draw.model.updated(values)))


@given(drawers)
def test_so_does_substitution_for_a_function(draw):
    for _ in TERMS_PER_MODEL:
        name = draw.pick(f, h, move)
        node, body = draw.about(name, draw.pick(REAL, PROP), 3), draw.term(name.sort.parts[-1], 2)
        entries = [inner_value(body, draw.model.updated({s: point})) for point in range(draw.model.frame.size(S))]
        if not any(entry is None for entry in entries):
            model = draw.model.updated({name: Table([None if entry is UNDEFINED else entry for entry in entries])})
            assert agree(evaluate(substitute(node, {name: lam(s, body)}), draw.model), evaluate(node, model))


@given(drawers)
def test_applying_a_function_to_something_undefined_gives_nothing(draw):
    for _ in TERMS_PER_MODEL:
        node, variable = subject(draw), draw.pick(s, z, x)
        nothing = Term("undefined", value=variable.sort)
        if node.measurable:
            assert evaluate(lam(variable, node)(nothing), draw.model) in (missing(node), None)
        if is_strict_in(node, variable):
            assert evaluate(substitute(node, {variable: nothing}), draw.model) in (missing(node), None)


@given(drawers)
def test_definedness_agrees_with_evaluation(draw):
    for _ in TERMS_PER_MODEL:
        node = draw.term(draw.pick(REAL, REAL, REAL, INT, S, LAW, PAIR, SAMPLE), 3)
        value = evaluate(node, draw.model)
        if value is not None:
            assert evaluate(definedness(node), draw.model) in (value is not UNDEFINED, None)
            assert not (is_total(node) and value is UNDEFINED)


@given(drawers)
def test_equality_is_alpha_equivalence(draw):
    new_names = (f"new{number}" for number in itertools.count())

    def apart(variables):
        return [var(next(new_names), variable.sort) for variable in variables]

    def carelessly(variables):
        return [draw.variable(variable.sort) for variable in variables]

    for _ in TERMS_PER_MODEL:
        node = subject(draw)
        versions = [node, *(renamed(node, choose, {}) for choose in (apart, carelessly, carelessly, carelessly))]
        assert versions[0] == versions[1]
        # Twice, since an answer is remembered.
        for first, second in [*itertools.permutations(versions, 2)] * 2:
            assert (first == second) == (nameless(first) == nameless(second))
            assert first != second or hash(first) == hash(second)


@given(drawers)
def test_a_copy_is_the_same_term(draw):
    node = subject(draw)
    for other in (copy.copy(node), copy.deepcopy(node), pickle.loads(pickle.dumps(node))):
        assert other == node
        assert nameless(other) == nameless(node)


@given(drawers)
def test_a_name_still_describes_its_term_after_substitution(draw):
    for _ in TERMS_PER_MODEL:
        inner = Definition("d", (s, x), draw.term(REAL, 2))
        outer = Definition("e", (z,), inner(draw.variable(S), draw.leaf(REAL)) + draw.leaf(REAL))
        node = integral(draw.variable(S), draw.term(LAW, 0), outer(draw.variable(S)) * inner(s, draw.leaf(REAL)))
        variable = draw.pick(*VARIABLES[S], *VARIABLES[REAL], h)
        value = draw.term(variable.sort, 1)
        if variable is h or is_total(value):
            for part in substitute(node, {variable: value}).walk():
                if part.alias and part.free <= draw.model.values.keys():
                    unfolded = part.alias[0](*part.alias[1])
                    if unfolded.free <= draw.model.values.keys():
                        assert agree(evaluate(part, draw.model), evaluate(unfolded, draw.model))
