"""A supremum over a set {w : condition}, such as a class, a ball or an interval.

The kernel has suprema over the integers alone, since others need not be measurable. So this one is sup_k f(e(k)), for a
sequence e that is dense in the set. `derivation.dense_sequences` lets a step speak of it only where that
is the whole supremum.
"""

from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

import sympy

from symbounds import terms
from symbounds.errors import InputError, SortError, printable
from symbounds.notation.printing import text
from symbounds.notation.printing.binders import OverSet
from symbounds.notation.printing.expressions import DENSE
from symbounds.notation.symbolic.boundary import Reader
from symbounds.terms import INT, ONE, PROP, REAL, TRUE, Definition, Term, conj, forall, fresh, lam, substitute, var
from symbounds.terms.core import aliased
from symbounds.terms.sorts import widen


class Members(NamedTuple):
    """The points that meet a condition. The dense sequence may depend on the `parameters`, such as a radius."""

    point: Term
    condition: Term
    sequence: Term
    parameters: tuple[Term, ...]

    def member(self, index: Term) -> Term:
        return self.sequence(index, *self.parameters)

    def has(self, point: Term) -> Term:
        return substitute(self.condition, {self.point: point})

    def listed(self) -> Term:
        """That each term of the dense sequence is a member."""
        k = fresh(var("k", INT), self.condition)
        return forall(k, self.has(self.member(k)))

    def for_all(self, point: Term, statement: Term) -> Term:
        return forall(point, statement if self.condition == TRUE else self.has(point) >> statement)

    @property
    def arguments(self) -> tuple[Term, ...]:
        """What a definition about the set takes last."""
        return lam(self.point, self.condition), *self.parameters


def members(point: Term, condition: Term) -> Members:
    """Sets that differ only in their parameters have one dense sequence, so that a radius can be given a value."""
    parameters: list[Term] = []

    def shape(node: Term, bound: tuple[Term, ...]) -> str:
        if node in bound:
            return f"#{bound.index(node)}"
        if node.free.isdisjoint(bound) and terms.is_point(node.sort) and terms.is_total(node):
            parameters.append(node)
            return str(widen(node.sort))
        inner = (*bound, *node.args[:-1]) if node.op == "lam" else bound
        return f"{node.op}:{node.value}({','.join(shape(arg, inner) for arg in node.args)})"

    name = DENSE + sha256(f"{point.sort}: {shape(condition, (point,))}".encode()).hexdigest()[:10]
    sequence = var(name, terms.function(INT, *(widen(p.sort) for p in parameters), point.sort))
    return Members(point, condition, sequence, tuple(parameters))


def is_range(limits: Any) -> bool:
    """Whether the limits are (k, low, high) for an integer k."""
    is_triple = isinstance(limits, tuple | list | sympy.Tuple) and len(limits) == 3
    return is_triple and Reader().variable(limits[0]).sort == INT


def read_set(limits: Any, reader: Reader) -> Members:
    """From w, (w, condition), or (x, low, high) for a real x."""
    symbol, *rest = limits if isinstance(limits, tuple | list | sympy.Tuple) and limits else (limits,)
    point = reader.variable(symbol)
    conditions = list(reader.assumptions(point))
    if len(rest) == 1 and reader.read(rest[0]).sort == PROP:
        conditions.append(reader.read(rest[0]))
    elif len(rest) == 2 and point.sort == REAL:
        conditions += [] if rest[0] is -sympy.oo else [reader.read(rest[0]) <= point]
        conditions += [] if rest[1] is sympy.oo else [point <= reader.read(rest[1])]
    elif rest or not terms.is_point(point.sort):
        raise InputError(f"a set is written w, (w, condition) or (x, low, high), not {printable(str(limits))}")
    return members(point, conj(*conditions))


def slots_for(among: Members) -> tuple[Members, tuple[Term, ...]]:
    """The set with variables for its condition and its parameters, and those variables, for a definition."""
    return _slots(among.sequence)


@lru_cache(maxsize=256)
def _slots(sequence: Term) -> tuple[Members, tuple[Term, ...]]:
    _, *sorts, sort = sequence.sort.parts
    point, condition = var("w", sort), var("C", terms.function(sort, PROP))
    parameters = tuple(var(f"c_{place}", each) for place, each in enumerate(sorts, 1))
    return Members(point, condition(point), sequence, parameters), (condition, *parameters)


@lru_cache(maxsize=256)
def _extremum(name: str, sequence: Term) -> Definition:
    among, slots = _slots(sequence)
    k, f = var("k", INT), var("f", terms.function(among.point.sort, REAL, partial=True))
    if name == "sup":
        body = terms.maximum(k, terms.integers(ONE), f(among.member(k)))
    else:
        body = -_extremum("sup", sequence)(lam(among.point, -f(among.point)), *slots)
    return OverSet(name, (f, *slots), body, meaning=f"the {'supremum' if name == 'sup' else 'infimum'} over a set")


def extremum(name: str, value: Term, among: Members) -> Term:
    """The "sup" or the "inf" of a number over the set."""
    if not terms.is_numeric(value.sort):
        raise SortError(f"a supremum or an infimum is of a number, and {text(value)} is a {value.sort}")
    definition, arguments = _extremum(name, among.sequence), (lam(among.point, value), *among.arguments)
    if name == "inf":
        return aliased(-extremum("sup", Term("neg", (value,)), among), (definition, arguments))
    k = fresh(var("k", INT), frozenset(node for node in (*value.walk(), *among.condition.walk()) if node.op == "var"))
    body = substitute(value, {among.point: among.member(k)})
    return aliased(terms.maximum(k, terms.integers(ONE), body), (definition, arguments))


def unnamed(node: Term) -> Term:
    """The term without the names that the user's definitions have put over its own."""
    while node.alias and not isinstance(node.alias[0], OverSet):
        definition, arguments = node.alias
        plain = substitute(definition.body, dict(zip(definition.parameters, arguments, strict=True)))
        node = plain if plain == node else Term(node.op, node.args, node.value, node.flipped)
    return node


def is_dense(variable: Term) -> bool:
    return bool(variable.value.startswith(DENSE))


def as_supremum(node: Term) -> tuple[Term, Members] | None:
    """The function and the set, if the node is a supremum over a set."""
    if node.op != "maximum" or not any(map(is_dense, node.free)):
        return None
    node = unnamed(node)
    if node.alias:
        (sequence,), (function, condition, *parameters) = node.alias[0].hidden, node.alias[1]
        point, inside = condition.args
        return function, Members(point, inside, sequence, tuple(parameters))
    return None


def above_members(node: Term) -> Term:
    """That a finite supremum over a set is at least its value at each member."""
    f, among = as_supremum(node) or _not_a_supremum(node)
    point = fresh(among.point, node, f)
    exists = conj(terms.defined(node), *([] if terms.is_total(f(point)) else [terms.defined(f(point))]))
    return among.for_all(point, exists >> (f(point) <= node))


def _not_a_supremum(node: Term) -> Any:
    raise SortError(f"a supremum over a set is needed here, not {text(node)}")


def OverTheSet(expression: Any) -> Any:
    """For the hypotheses of a library theorem: what a step knows of each supremum over a set in the expression."""
    reader = Reader()
    whole, facts = reader.read(expression), []
    for node in whole.walk():
        if found := as_supremum(node):
            facts += [] if found[1].condition == TRUE else [found[1].listed()]
            facts.append(forall(terms.ordered(node.free - whole.free), above_members(node)))
    return reader.write(conj(*dict.fromkeys(facts)))


def tends_to(value: Term, point: Term, others: tuple[Term, ...], member: Callable[[Term], Term]) -> Term:
    """That some sequence from member(1), member(2), … has values that tend to those at the point."""
    t, start = (fresh(var(name, INT), value, *others, member(ONE)) for name in "tT")
    p = fresh(var("p", terms.function(INT, INT)), value)
    tail = terms.maximum(t, terms.integers(start), abs(substitute(value, {point: member(p(t))}) - value))
    tends = forall(others, terms.eq(-terms.maximum(start, terms.integers(1), Term("neg", (tail,))), 0))
    return ~forall(p, ~(forall(t, p(t) >= 1) & tends))


@lru_cache(maxsize=256)
def _separability(sequence: Term, sorts: tuple[terms.Sort, ...], is_whole: bool) -> Definition:
    among, slots = _slots(sequence)
    others = tuple(var(f"z_{place}", sort) for place, sort in enumerate(sorts, 1))
    f = var("f", terms.function(among.point.sort, *sorts, REAL, partial=True))
    dense = tends_to(f(among.point, *others), among.point, others, among.member)
    body = ~~forall(among.point, dense) if is_whole else among.listed() & ~~among.for_all(among.point, dense)
    return OverSet("Separable", (f, *slots), body, meaning="separability")


def as_family(node: Term) -> Term | None:
    """The class, as a function of a member and some points, if the node says that it is separable."""
    node = unnamed(node) if node.sort == PROP and any(map(is_dense, node.free)) else node
    is_named = node.alias and isinstance(node.alias[0], OverSet) and node.alias[0].name == "Separable"
    return node.alias[1][0] if node.alias and is_named else None


def separable(family: Term, among: Members) -> Term:
    sorts = tuple(point.sort for point in family.args[1:-1])
    return _separability(among.sequence, sorts, among.condition == TRUE)(family, *among.arguments)
