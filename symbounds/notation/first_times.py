"""The first time of an event, as a term. The greatest of the numbers 1/t at which the event holds is 1/τ, or else 0."""

from symbounds.terms import Term, ceil, integers, ite, maximum


def first_time_of(event: Term, now: Term) -> Term:
    return ceil(1 / maximum(now, integers(1), ite(event, 1 / now, 0)))


def event_awaited(time: Term) -> tuple[Term, Term] | None:
    """The event and its variable for the time, if this is the first time of an event, under whatever name."""
    match time:
        case Term(
            op="ceil", args=(Term(op="div", args=(_, Term(op="maximum", args=(Term(args=(now, closeness)), _)))),)
        ):
            if closeness.op == "ite" and time == first_time_of(closeness.args[0], now):
                return closeness.args[0], now
    return None
