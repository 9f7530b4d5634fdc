"""Functions of numbers that keep what the author wrote, where sympy's would evaluate."""

from collections.abc import Callable
from typing import Any

from symbounds import terms
from symbounds.errors import InputError
from symbounds.notation.symbolic.nodes import combine
from symbounds.notation.symbolic.reading import Reader
from symbounds.terms import Term


def lifted(name: str, build: Callable[..., Term], summary: str) -> Callable[..., Any]:
    """A constructor of terms, as a public function of sympy expressions."""

    def function(*operands: Any) -> Any:
        return combine(build, *operands)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = summary
    return function


exp = lifted("exp", terms.exp, "The exponential.")
log = lifted("log", terms.log, "The natural logarithm, defined for x > 0.")
sqrt = lifted("sqrt", terms.sqrt, "The square root, defined for x ≥ 0.")
Abs = lifted("Abs", abs, "The absolute value.")
cosh = lifted("cosh", terms.cosh, "The hyperbolic cosine.")
sinh = lifted("sinh", terms.sinh, "The hyperbolic sine.")
tanh = lifted("tanh", terms.tanh, "The hyperbolic tangent.")
floor = lifted("floor", terms.floor, "The greatest integer that is at most x.")
ceiling = lifted("ceiling", terms.ceil, "The least integer that is at least x.")
Indicator = lifted("Indicator", terms.indicator, "1 where the event holds, and 0 elsewhere.")


def Max(*values: Any) -> Any:
    """The greatest of the values."""
    return combine(terms.greatest, *values)


def Min(*values: Any) -> Any:
    """The least of the values."""
    return combine(terms.least, *values)


def If(condition: Any, then: Any, otherwise: Any) -> Any:
    """One of two numbers, points, measures or statements. Only the one that is chosen need be defined."""

    def choice(test: Term, a: Term, b: Term) -> Term:
        return (test >> a) & (~test >> b) if a.sort == terms.PROP else terms.ite(test, a, b)

    return combine(choice, condition, then, otherwise)


def Sum(body: Any, *limits: Any) -> Any:
    """The sum over (i, low, high), innermost first. `high` may be oo, and a reversed range is empty."""
    return _over_ranges("integral", body, limits)


def Maximum(body: Any, *limits: Any) -> Any:
    """The maximum over (i, low, high), defined where the range is not empty."""
    return _over_ranges("maximum", body, limits)


def _over_ranges(op: str, body: Any, limits: tuple[Any, ...]) -> Any:
    if not limits:
        raise InputError("a sum or a maximum needs limits (i, low, high)")
    for limit in limits:
        reader = Reader()
        body = reader.write(reader.over_range(op, body, limit))
    return body
