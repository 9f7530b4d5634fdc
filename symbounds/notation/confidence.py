"""Statements of the form "with probability at least p, …", where the rest may have quantifiers."""

from typing import NamedTuple

from symbounds.terms.build import Draws, event_of, forall, fresh, opened, probability, split_expectation
from symbounds.terms.core import Term, var
from symbounds.terms.sorts import PROP, function
from symbounds.terms.substitution import substitute


class Confidence(NamedTuple):
    draws: Draws
    event: Term
    level: Term


def with_probability(draws: Draws, event: Term, level: Term) -> Term:
    """Pr(event) ≥ level; or, if the event has quantifiers, some measurable set that likely implies it."""
    if event.measurable:
        return probability(draws, event) >= level
    drawn = [variable for variable, _ in draws]
    good = var("A", function(*(variable.sort for variable in drawn), PROP))
    good = fresh(good, event, level, *(domain for _, domain in draws))
    inside = good(*drawn)
    return ~forall(good, ~((probability(draws, inside) >= level) & forall(drawn, inside >> event)))


def split_confidence(statement: Term) -> Confidence | None:
    """The inverse of `with_probability`, or None if the statement has another form."""
    if statement.op == "le":
        draws, integrand = split_expectation(statement.args[1])
        event = event_of(integrand)
        return Confidence(draws, event, statement.args[0]) if draws and event is not None else None
    parts = statement
    for op in ("not", "forall", "lam", "not", "and"):
        if parts.op != op:
            return None
        last, parts = parts, parts.args[-1]
    likely = split_confidence(last.args[0])
    if likely is None:
        return None
    names = {}
    for variable, _ in likely.draws:
        if parts.op != "forall" or opened(parts)[0].sort != variable.sort:
            return None
        bound, parts = opened(parts)
        names[bound] = variable
    if parts.op != "implies":
        return None
    found = likely._replace(event=substitute(parts.args[1], names))
    return found if with_probability(*found) == statement else None
