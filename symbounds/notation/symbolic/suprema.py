"""Suprema and infima over a range of integers, and functions of the coordinates of a sample."""

from functools import lru_cache
from typing import Any

from symbounds import terms
from symbounds.errors import InputError, SortError
from symbounds.notation.printing import text
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.nodes import combine
from symbounds.terms import INT, REAL, Definition, Sort, Term
from symbounds.terms.core import aliased
from symbounds.terms.histories import with_coordinate


def Sup(body: Any, *limits: Any) -> Any:
    """The supremum over (k, low, high), innermost first. `high` may be oo. It is defined where it is finite."""
    return _extreme(body, limits, least=False)


def Inf(body: Any, *limits: Any) -> Any:
    """The infimum over (k, low, high), innermost first. `high` may be oo. It is defined where it is finite."""
    return _extreme(body, limits, least=True)


def Minimum(body: Any, *limits: Any) -> Any:
    """The minimum over (i, low, high), defined where the range is not empty."""
    return Inf(body, *limits)


def _extreme(body: Any, limits: tuple[Any, ...], *, least: bool) -> Any:
    if not limits:
        raise InputError("a supremum or an infimum needs limits (k, low, high); enumerate a class as w(k), k ≥ 1")
    for limit in limits:
        reader = Reader()
        index, domain, term = terms.unbind(reader.over_range("integral", body, limit))
        greatest = terms.maximum(index, domain, Term("neg", (term,)) if least else term)
        body = reader.write(-greatest if least else greatest)
    return body


def Replaced(sequence: Any, index: Any, value: Any) -> Any:
    """The sequence with another value at one index."""
    return combine(with_coordinate, sequence, index, value)


def SeesOnly(value: Any, sequence: Any, count: Any) -> Any:
    """The value depends on the sequence through its coordinates 1 to `count` alone."""

    def local(term: Term, first: Term, last: Term) -> Term:
        if first.op != "var" or first.sort.kind != "sequence":
            raise SortError(f"SeesOnly needs a sequence, as made by space.sequence, and not {text(first)}")
        second, j = terms.fresh(first, term, first, last), terms.fresh(terms.var("j", terms.INT), last)
        agree = terms.forall(j, terms.within(j, terms.integers(1, last)) >> terms.eq(first[j], second[j]))
        return terms.forall([first, second], agree >> terms.eq(term, terms.substitute(term, {first: second})))

    return combine(local, value, sequence, count)


def with_own_indices(named: Any) -> Any:
    """A use of a definition, whose supremum and sum run over the variables of its function under their names.

    A rule's other arguments can then speak of those indices.
    """

    def renamed(node: Term, names: tuple[Term, ...]) -> Term:
        if not names or not node.args:
            return node
        if node.op in ("maximum", "integral") and node.args[1].sort == terms.RANGE:
            name = terms.fresh(names[0], node)
            return Term(node.op, (terms.lam(name, renamed(terms.body_at(node, name), names[1:])), node.args[1]))
        return Term(node.op, tuple(renamed(arg, names) for arg in node.args), node.value)

    def relabelled(use: Term) -> Term:
        return aliased(renamed(use, use.alias[1][1].args[:-1]), use.alias) if use.alias else use

    return combine(relabelled, named)


def Separable(value: Any, member: Any, point: Any, enumeration: Any) -> Any:
    """For each `member`, some sequence from enumeration(1), enumeration(2), … has values that tend to its own.

    They do so at every `point`. The sequence may repeat itself, so a countable class is separable.
    """

    def statement(body: Term, w: Term, z: Term, listed: Term) -> Term:
        if w.op != "var" or z.op != "var" or listed.sort != terms.function(terms.INT, w.sort):
            raise SortError("Separable needs two variables, and a function from Integers to the space of the first")
        return _separable(w.sort, z.sort)(terms.lam(w, z, body), listed)

    return combine(statement, value, member, point, enumeration)


@lru_cache(maxsize=64)
def _separable(members: Sort, points: Sort) -> Definition:
    w, z, t, start = terms.var("w", members), terms.var("z", points), terms.var("t", INT), terms.var("T", INT)
    f, listed = terms.var("f", terms.function(members, points, REAL)), terms.var("e", terms.function(INT, members))
    p = terms.var("p", terms.function(INT, INT))
    tail = terms.maximum(t, terms.integers(start), abs(f(listed(p(t)), z) - f(w, z)))
    tends = terms.forall(z, terms.eq(-terms.maximum(start, terms.integers(1), Term("neg", (tail,))), 0))
    body = terms.forall(w, ~terms.forall(p, ~(terms.forall(t, p(t) >= 1) & tends)))
    text, latex = "the class #1 is separable by #2", r"\text{the class } #1 \text{ is separable by } #2"
    return Definition("Separable", (f, listed), body, text, latex, "separability")
