"""The arbitrary objects of the library, and the reasons that this area gives again and again."""

from symbounds.library.arbitrary import *


def at_event(every: Any, predicate: Any, variable: Any, event: Any) -> Any:
    """A hypothesis about all events, at this one."""
    return choose(every, {predicate: Lambda(variable, event)})


def is_chance(event: Any, law: Any) -> Any:
    """The reason why a probability lies in [0, 1]."""
    return sandwich(0, Indicator(event), 1, law)


def agreeing(f: Any, g: Any, law: Any, *by: Any) -> Any:
    """As `termwise`, where arithmetic alone gets f = g from the reasons."""
    return termwise(f, g, law, have(Eq(f, g), algebra(by)))
