"""The arbitrary process that the theorems speak of, and the quantities that depend on it."""

from symbounds.library.arbitrary import *
from symbounds.notation.symbolic.processes import *
from symbounds.tactics.choices import at_value as at_value
from symbounds.tactics.processes.next_draws import given_the_past as given_the_past

X = points.sequence("X")
s, t = symbols("s t", integer=True)
process = Process(X, kernel_of("K", x, t, X), t)


def quantity(name: str) -> Any:
    """An arbitrary number for each time t, which may see the whole path."""
    return variable_about(name, t, X)


def at(value: Any, time: Any) -> Any:
    return value.subs(t, time)


def up_to(time: Any, value: Any) -> Any:
    """The sum of the value over the times 1 to `time`."""
    return Sum(at(value, j), (j, 1, time))
