"""A sequence as far as it has been drawn, and with one coordinate changed."""

from symbounds.terms.build import eq, fresh, ite, sequence
from symbounds.terms.core import Term, var
from symbounds.terms.sorts import INT


def past(path: Term, time: Term) -> Term:
    """Coordinates 1 to `time`, with coordinate 0 in the place of every other."""
    i = fresh(var("i", INT), path, time)
    return sequence(i, ite((1 <= i) & (i <= time), path[i], path[0]))


def with_coordinate(path: Term, position: Term, value: Term) -> Term:
    i = fresh(var("i", INT), path, position, value)
    return sequence(i, ite(eq(i, position), value, path[i]))
