"""Putting definitions into a term."""

from collections.abc import Mapping

from symbounds.rewriting.parts import mapped_as_printed
from symbounds.terms import INT, Sort, Term, floor, fresh, lam, substitute, var


def as_function(parameters: tuple[Term, ...], sorts: tuple[Sort, ...], body: Term) -> Term:
    """The function of these sorts. A letter's index is real, so an integer parameter becomes its floor."""
    widened = {p: fresh(var(f"{p.value}.", s), body) for p, s in zip(parameters, sorts, strict=True) if p.sort != s}
    rounded = substitute(body, {parameter: floor(real) for parameter, real in widened.items()})
    return lam(*(widened.get(parameter, parameter) for parameter in parameters), rounded)


def unfolded(term: Term, definitions: Mapping[Term, Term]) -> Term:
    """No definition may lead back to itself.

    >>> from symbounds.terms import REAL, function
    >>> a, i = var("a_", function(REAL, REAL)), var("i", INT)
    >>> unfolded(a(i + 1), {a: as_function((i,), (REAL,), 2 * i)})
    mul(2, add(i, 1))
    """
    while present := {symbol: body for symbol, body in definitions.items() if symbol in term.free}:
        term = _without_idle_floors(substitute(term, present))
    return term


def _without_idle_floors(term: Term) -> Term:
    if term.op == "floor" and term.args[0].sort == INT:
        return _without_idle_floors(term.args[0])
    return mapped_as_printed(term, _without_idle_floors)
