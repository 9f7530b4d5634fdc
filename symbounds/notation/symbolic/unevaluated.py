"""Functions of numbers that keep what the author wrote, where sympy's would evaluate."""

from collections.abc import Callable
from typing import Any

import sympy

from symbounds import terms
from symbounds.errors import InputError
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.distributions import Measure
from symbounds.notation.symbolic.from_sympy import Readable, TermReader
from symbounds.notation.symbolic.native import SYMPY_CLASSES
from symbounds.notation.symbolic.nodes import combine
from symbounds.notation.symbolic.processes_terms import least
from symbounds.notation.symbolic.set_suprema import is_range
from symbounds.notation.symbolic.spaces import checked_name
from symbounds.notation.symbolic.vectors import coordinatewise, space_of, vector_function
from symbounds.terms import Term


def lifted(name: str, build: Callable[..., Term], summary: str, arity: int = 1) -> Callable[..., Any]:
    """A constructor of terms, as a public function of sympy expressions."""

    def function(*operands: Any) -> Any:
        if len(operands) != arity:
            raise InputError(f"{name} takes {arity} argument{'s' * (arity > 1)}, not {len(operands)}")
        return combine(build, *operands)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = summary
    return function


def _real_function(name: str) -> Callable[..., Any]:
    row = terms.FUNCTIONS[name]
    function: Any = lifted(name, lambda *args: Term(name, args), row.about, row.arity)
    function.in_sympy = SYMPY_CLASSES.get(name)
    return function  # type: ignore[no-any-return]


REAL_FUNCTIONS = {name: _real_function(name) for name in terms.FUNCTIONS}
"""Each row of the table of functions, under the name that users import."""

Abs = lifted("Abs", abs, "The absolute value.")
floor = lifted("floor", terms.floor, "The greatest integer that is at most x.")
ceiling = lifted("ceiling", terms.ceil, "The least integer that is at least x.")
Indicator = lifted("Indicator", terms.indicator, "1 where the event holds, and 0 elsewhere.")


def Max(*values: Any) -> Any:
    """The greatest of the values."""
    return combine(terms.greatest, *values)


def Min(*values: Any) -> Any:
    """The least of the values. One of two may be a random time, which may be ∞."""
    return combine(least, *values)


@coordinatewise(1, 2)
def If(condition: Any, then: Any, otherwise: Any) -> Any:
    """One of two numbers, points, measures or statements. Only the one that is chosen need be defined."""

    def choice(test: Term, a: Term, b: Term) -> Term:
        return (test >> a) & (~test >> b) if a.sort == terms.PROP else terms.ite(test, a, b)

    if isinstance(then, Measure):
        reader = Reader()
        law = choice(*map(reader.read, (condition, then, otherwise)))
        return Measure(((then.draws[0][0], law),), then.table | reader.symbols)
    return combine(choice, condition, then, otherwise)


def Piecewise(*cases: Any) -> Any:
    """From pairs (value, condition), the value of the first whose condition holds; the last may be True."""
    if not cases or not all(isinstance(case, tuple | list) and len(case) == 2 for case in cases):
        raise InputError("Piecewise takes pairs (value, condition)")
    reader = Reader()
    return reader.write(reader.piecewise(cases))


def Lambda(variables: Any, body: Any) -> Any:
    """The function that takes the variable, or the tuple of variables, to `body`."""
    reader, listed = Reader(), variables if isinstance(variables, tuple | list) else [variables]
    function = reader.write(reader.abstraction(listed, body))
    return vector_function(function, listed, body) if space_of(*listed, body) else function


class Function(Readable):
    """An arbitrary measurable function from real numbers to real numbers, of as many arguments as it is given."""

    def __init__(self, name: str, **assumptions: Any) -> None:
        self.name, self.in_sympy = name, sympy.Function(checked_name(name), **assumptions)

    def read_by(self, reader: TermReader) -> Term:
        return reader.read(self.in_sympy)

    def __call__(self, *arguments: Any) -> Any:
        reader = Reader()
        return reader.write(reader.function(self.in_sympy, len(arguments))(*map(reader.read, arguments)))

    def __repr__(self) -> str:
        return self.name


@coordinatewise(0)
def Sum(body: Any, *limits: Any) -> Any:
    """The sum over (i, low, high), innermost first. `high` may be oo, and a reversed range is empty."""
    return _over_ranges("integral", body, limits)


def Maximum(body: Any, *limits: Any) -> Any:
    """The maximum over (i, low, high), defined where the range is not empty."""
    if not all(map(is_range, limits)):
        raise InputError("a maximum is over (i, low, high) for an integer i; over a set or an interval, use Sup")
    return _over_ranges("maximum", body, limits)


def _over_ranges(op: str, body: Any, limits: tuple[Any, ...]) -> Any:
    if not limits:
        raise InputError("a sum or a maximum needs limits (i, low, high)")
    for limit in limits:
        reader = Reader()
        body = reader.write(reader.over_range(op, body, limit))
    return body
