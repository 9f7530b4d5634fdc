"""The kinds of a theorem's parameters, and the arbitrary object that each one stands for in its statement.

A parameter's default value, if it has one, is used in place of that object. A default that depends on the shape of a
law, or on the variant, is a function of those parameters.
"""

import inspect
from collections.abc import Callable, Mapping
from itertools import product
from typing import Any, Literal, get_args, get_origin

from symbounds import terms
from symbounds.errors import InputError
from symbounds.matching import Shape
from symbounds.notation import symbolic
from symbounds.notation.symbolic import Measure, Reader, Reals, Space, Symbol, oo
from symbounds.terms import INT, PROP, REAL, Draws, Sort, Term

__all__ = [
    "ANY",
    "Counting",
    "Domain",
    "Event",
    "ForEach",
    "Integer",
    "Map",
    "Mean",
    "Pattern",
    "Premise",
    "Prior",
    "Range",
    "Real",
    "Series",
    "Terms",
    "Variable",
    "earlier",
    "event_about",
    "instead",
    "kernel_of",
    "last",
    "partial_function",
    "predicate",
    "variable_of",
]


class Real(Any):  # type: ignore[misc]
    """A real number that does not depend on what is drawn."""


class Integer(Any):  # type: ignore[misc]
    """An integer that does not depend on what is drawn."""


class Variable(Any):  # type: ignore[misc]
    """A random variable: a measurable function of all that the laws draw, perhaps undefined in places."""


class Event(Any):  # type: ignore[misc]
    """A measurable statement about all that the laws draw."""


class Prior(Any):  # type: ignore[misc]
    """Another law of the variable that the theorem's `Law` draws last. It may depend on the earlier draws."""


class Domain(Any):  # type: ignore[misc]
    """A law or a range of integers. Under a range, `E` is the sum."""


class Range(Any):  # type: ignore[misc]
    """The integers from one to another, as (i, first, last)."""


class Series(Any):  # type: ignore[misc]
    """A `Range` whose last integer may be oo."""


class Terms(Any):  # type: ignore[misc]
    """A number that depends on the index of the theorem's range."""


class Map(Any):  # type: ignore[misc]
    """A function itself, and not its value: by default one of a real number, perhaps undefined in places."""


class Mean(Any):  # type: ignore[misc]
    """The left side of the equation that the theorem shows. An argument may have other draws around its own."""


class Premise(Any):  # type: ignore[misc]
    """A hypothesis that the theorem's user gives as an argument. `premise(statement)` says what it must state."""


class Pattern(Any):  # type: ignore[misc]
    """An argument whose form the body gives, as in `event(X >= t)`. The call gives that form back."""


ANY: Any = None
"""No pattern: for a parameter that comes after one that has a default."""
VALUES = ("Real", "Integer", "Variable", "Event", "Terms", "Map", "Mean")
LAWS, RANGES = ("Law", "Domain", "Prior"), ("Range", "Series")
KINDS = (*VALUES, *LAWS, *RANGES, "Premise", "Pattern", "bool", "Literal")


def kinds_of(function: Callable[..., Any]) -> dict[str, str]:
    """The name of each parameter's kind. `Law` is also the name of a function, so kinds are told by name."""
    kinds = {}
    for name, parameter in inspect.signature(function).parameters.items():
        kinds[name] = str(getattr(parameter.annotation, "__name__", parameter.annotation))
        if kinds[name] not in KINDS or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise InputError(
                f"the parameter {name!r} of {function.__name__} needs one of these annotations: {', '.join(KINDS)}"
            )
    return kinds


def variants_of(annotations: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each choice of values for the parameters that are a `bool` or a `Literal`, in the order in which they are tried.

    >>> variants_of({"t": Real, "tail": Literal["upper", "lower"]})
    [{'tail': 'upper'}, {'tail': 'lower'}]
    """
    flags = {name: (False, True) for name, kind in annotations.items() if kind in (bool, "bool")}
    choices = flags | {name: get_args(kind) for name, kind in annotations.items() if get_origin(kind) is Literal}
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def partial_function(name: str, *arguments: Space, to: Space = Reals) -> Any:
    """An arbitrary measurable function that, unlike one from `declare`, may be undefined in places."""
    return Reader().write(terms.var(name, terms.function(*(space.sort for space in (*arguments, to)), partial=True)))


def predicate(name: str, *arguments: Space) -> Any:
    """An arbitrary measurable statement about points of these spaces."""
    return Reader().write(terms.var(name, terms.function(*(space.sort for space in arguments), PROP)))


def event_about(name: str, *variables: Any) -> Any:
    """An arbitrary measurable statement about these variables."""
    reader = Reader()
    return reader.write(_arbitrary(name, tuple(map(reader.variable, variables)), PROP))


def variable_of(name: str, *variables: Any, to: Space = Reals) -> Any:
    """An arbitrary measurable function of these variables, perhaps undefined in places."""
    reader = Reader()
    return reader.write(_arbitrary(name, tuple(map(reader.variable, variables)), to.sort))


def kernel_of(name: str, variable: Any, *given: Any) -> Measure:
    """An arbitrary Markov kernel that may be undefined in places. With nothing given, an arbitrary law."""
    reader = Reader()
    drawn, points = reader.variable(variable), tuple(map(reader.variable, given))
    return Measure(((drawn, _arbitrary(name, points, terms.measure_on(drawn.sort))),), reader.symbols, points)


class Counting(Measure):
    """A range of integers in the place of a law, so that one statement covers sums and expectations."""

    def __init__(self, limits: Any) -> None:
        reader = Reader()
        self.draws = (terms.unbind(reader.over_range("integral", limits[0], limits))[:2],)
        self.table, self.conditions = reader.symbols, ()


def ForEach(statement: Any, indices: Any) -> Any:
    """The statement holds for each integer of the range (i, first, last)."""
    return symbolic.AlmostSurely(statement, Counting(indices))


def earlier(law: Measure) -> Measure:
    """The law of all but the last variable that a law draws. If it draws just one, `E` under this does nothing."""
    return Measure(law.draws[:-1], law.table)


def last(law: Measure) -> Measure:
    """The law of the last variable that a law draws, given the others."""
    return Measure(law.draws[-1:], law.table)


def instead(law: Measure, prior: Measure) -> Measure:
    """The law with its last variable drawn from the prior."""
    return Measure((*law.draws[:-1], *prior.draws[-1:]), law.table)


def arbitrary_arguments(kinds: Mapping[str, str], defaults: Mapping[str, Any], shape: Shape) -> dict[str, Any]:
    """What the body of a theorem is run on, for each parameter but its premises."""
    values = dict(defaults)
    for name, kind in kinds.items():
        if name not in values and kind in ("Law", "Domain", *RANGES):
            limits = (
                Symbol("i", integer=True),
                Symbol("m", integer=True),
                oo if shape == "series" else Symbol("n", integer=True),
            )
            if kind in RANGES:
                values[name] = limits
            else:
                values[name] = (
                    _law("P" if name == "law" or list(kinds.values()).count("Law") == 1 else name, shape)
                    if isinstance(shape, int)
                    else Counting(limits)
                )
    for name, default in defaults.items():
        if inspect.isfunction(default):
            values[name] = default(*(values[other] for other in inspect.signature(default).parameters))
    laws = [value for value in values.values() if isinstance(value, Measure)]
    drawn = tuple(dict.fromkeys(variable for law in laws for variable, _ in law.draws))
    indices = tuple(terms.var(str(values[name][0]), INT) for name, kind in kinds.items() if kind in RANGES)
    for name, kind in kinds.items():
        if name in values or kind in ("Premise", "Pattern"):
            continue
        shown = {"lam": "lambda", "first": "X", "second": "Y", "variable": "X"}.get(name, name)
        shown = "Q" if kind == "Prior" else shown
        if kind in ("Real", "Integer"):
            values[name] = Symbol(shown, **{kind.lower(): True})
        elif kind == "Map":
            values[name] = partial_function(shown, Reals)
        elif not (points := indices if kind == "Terms" else drawn):
            raise InputError(f"the parameter {name!r} needs a {'Range' if kind == 'Terms' else 'Law'} beside it")
        elif kind == "Prior":
            values[name] = Measure(((points[-1], _arbitrary(shown, points[:-1], terms.measure_on(points[-1].sort))),))
        else:
            values[name] = Reader().write(_arbitrary(shown, points, PROP if kind == "Event" else REAL))
    return values


def _law(name: str, count: int) -> Measure:
    draws: Draws = ()
    for position in range(1, count + 1):
        suffix = f"_{position}" if position > 1 else ""
        point = terms.var(f"x{suffix}", terms.space(f"X{suffix}"))
        draws += ((point, _arbitrary(f"{name}{suffix}", tuple(dict(draws)), terms.measure_on(point.sort))),)
    return Measure(draws)


def _arbitrary(name: str, points: tuple[Term, ...], result: Sort) -> Term:
    if not points:
        return terms.var(name, result)
    return terms.var(name, terms.function(*(point.sort for point in points), result, partial=result != PROP))(*points)
