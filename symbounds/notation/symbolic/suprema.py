"""Suprema and infima over a range of integers or a set, and functions of the coordinates of a sample."""

import itertools
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from symbounds import terms
from symbounds.errors import InputError, SortError
from symbounds.notation.printing import text
from symbounds.notation.printing.binders import OverSet
from symbounds.notation.symbolic import set_suprema
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.nodes import combine
from symbounds.terms import INT, REAL, Definition, Sort, Term
from symbounds.terms.core import aliased
from symbounds.terms.histories import with_coordinate

RADEMACHER = "the Rademacher complexity"


def Sup(body: Any, *limits: Any) -> Any:
    """The supremum, innermost first, over w, (w, condition) or (k, low, high). It is defined where it is finite."""
    return _extreme(body, limits, "sup")


def Inf(body: Any, *limits: Any) -> Any:
    """The infimum, innermost first, over w, (w, condition) or (k, low, high). It is defined where it is finite."""
    return _extreme(body, limits, "inf")


def Minimum(body: Any, *limits: Any) -> Any:
    """The minimum over (i, low, high), defined where the range is not empty."""
    if not all(map(set_suprema.is_range, limits)):
        raise InputError("a minimum is over (i, low, high) for an integer i; over a set or an interval, use Inf")
    return Inf(body, *limits)


def _extreme(body: Any, limits: tuple[Any, ...], name: str) -> Any:
    if not limits:
        raise InputError("a supremum or an infimum needs a set, such as w, (w, condition) or (k, low, high)")
    for limit in limits:
        reader = Reader()
        if set_suprema.is_range(limit):
            index, domain, term = terms.unbind(reader.over_range("integral", body, limit))
            greatest = terms.maximum(index, domain, Term("neg", (term,)) if name == "inf" else term)
            body = reader.write(-greatest if name == "inf" else greatest)
        else:
            among = set_suprema.read_set(limit, reader)
            extremum = set_suprema.extremum(name, reader.read(body), among)
            reader.symbols.pop(among.point.value, None)
            body = reader.write(extremum)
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


def fresh_signs(expression: Any) -> Any:
    """A sequence of reals whose name the expression does not use."""
    taken = {node.value for node in Reader().read(expression).walk() if node.op == "var"}
    name = next(name for primes in itertools.count() if (name := "s" + "'" * primes) not in taken)
    return Reader().write(terms.var(name, terms.sequence_of(REAL)))


def define_complexity(parameters: tuple[Any, ...], body: Any) -> Definition:
    reader = Reader()
    return OverSet("Rad", tuple(map(reader.variable, parameters)), reader.read(body), meaning=RADEMACHER)


def with_own_indices(definition: Definition, *arguments: Any) -> Any:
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

    def use(*values: Term) -> Term:
        return aliased(renamed(definition(*values), values[1].args[:-1]), (definition, values))

    return combine(use, *arguments)


def complexity_of_set(value: Any, members: Any, coordinates: Any, signs_law: Callable[[Any, Any], Any]) -> Any:
    """The Rademacher complexity of a set. Its sum runs over the user's index, of which a rule's argument may speak."""
    reader = Reader()
    among = set_suprema.read_set(members, reader)
    index, places, term = terms.unbind(reader.over_range("integral", value, coordinates))

    def mean(f: Term, over: set_suprema.Members, count: Term) -> Term:
        signs = terms.fresh(terms.var("s", terms.sequence_of(REAL)), f, over.condition, count)
        total = terms.integral(index, terms.integers(1, count), signs[index] * f(over.point, index))
        law = Reader().read(signs_law(Reader().write(signs), Reader().write(count)))
        return terms.integral(signs, law, set_suprema.extremum("sup", total, over)) / count

    (general, slots), count = set_suprema.slots_for(among), terms.fresh(terms.var("n", INT), index)
    f = terms.var("f", terms.function(among.point.sort, INT, REAL, partial=True))
    named = OverSet("Rad", (count, f, *slots), mean(f, general, count), meaning=RADEMACHER)
    family = terms.lam(among.point, index, term)
    reader.symbols.pop(among.point.value, None)
    return reader.write(
        aliased(mean(family, among, places.args[1]), (named, (places.args[1], family, *among.arguments)))
    )


def Separable(value: Any, members: Any, points: Any, enumeration: Any = None) -> Any:
    """One sequence of members has, for each member, a subsequence whose values tend to its own at all `points`.

    The subsequence may repeat itself, so a countable class is separable. An `enumeration` names the sequence.
    """
    reader = Reader()
    among = set_suprema.read_set(members, reader)
    others = [reader.variable(point) for point in (points if isinstance(points, tuple | list) else [points])]
    family = terms.lam(among.point, *others, reader.read(value))
    if not terms.is_numeric(family.args[-1].sort):
        raise SortError(f"the values of a separable class are numbers, unlike {text(family.args[-1])}")
    if enumeration is None:
        return reader.write(set_suprema.separable(family, among))
    listed, sort = reader.read(enumeration), among.point.sort
    if len(others) != 1 or among.parameters or listed.sort != terms.function(INT, sort):
        raise SortError("an enumeration is a function from Integers to the members, for a class of one point")
    return reader.write(_enumerated(sort, others[0].sort)(family, listed))


@lru_cache(maxsize=64)
def _enumerated(members: Sort, points: Sort) -> Definition:
    w, z = terms.var("w", members), terms.var("z", points)
    f, listed = terms.var("f", terms.function(members, points, REAL)), terms.var("e", terms.function(INT, members))
    text, latex = "the class #1 is separable by #2", r"\text{the class } #1 \text{ is separable by } #2"
    body = terms.forall(w, set_suprema.tends_to(f(w, z), w, (z,), listed))
    return Definition("Separable", (f, listed), body, text, latex, "separability")
