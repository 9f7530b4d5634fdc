"""The kinds of argument that a rule takes beside its premises, and how each is read from what a user passes."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, NewType, TypeAlias

import sympy

from symbounds.errors import InputError
from symbounds.notation.symbolic import Measure, Reader, Symbol
from symbounds.notation.symbolic.definitions import DefinedFunction
from symbounds.notation.symbolic.distributions import draws_of
from symbounds.terms import (
    Draws,
    Term,
    is_function,
    lam,
    unbind,
)

Values: TypeAlias = Mapping[Term, Term]
Indices = NewType("Indices", Draws)
"""A range, which users write (i, first, last), as one draw."""
LawOrIndices = NewType("LawOrIndices", Draws)


def read_value(kind: Any, value: Any, reader: Reader) -> Any:
    if kind in (Draws, Draws | None):
        return draws_of(value, reader)
    if kind in (Indices, Indices | None, LawOrIndices):
        if kind is LawOrIndices and isinstance(value, Measure):
            return draws_of(value, reader)
        if not isinstance(value, tuple | list | sympy.Tuple) or len(value) != 3:
            raise InputError(f"a range is written (index, first, last), not {value}")
        return (unbind(reader.over_range("integral", value[0], value))[:2],)
    if kind == Values:
        if not isinstance(value, Mapping):
            raise InputError(f"a dictionary from symbols to values is needed here, not {value}")
        return dict(_binding(key, item, reader) for key, item in value.items())
    if kind in (tuple[Term, ...], tuple[Term, ...] | None):
        return tuple(map(reader.read, value if isinstance(value, list | tuple) else [value]))
    if kind in (Callable[..., Term], Callable[..., Term] | None):
        return _function(value, reader)
    return reader.read(value) if kind in (Term, Term | None) else value


def _binding(key: Any, value: Any, reader: Reader) -> tuple[Term, Term]:
    """The key belongs to the premise, perhaps from another file, so its assumptions are not ours."""
    variable = key.unknown(Reader()) if isinstance(key, Measure) else Reader().variable(key)
    read = reader.read(value)
    if isinstance(key, Measure) and is_function(variable.sort):
        return variable, lam(*(value.conditions or key.conditions), read)
    return variable, read


def _function(value: Any, reader: Reader) -> Term:
    written = isinstance(value, sympy.Basic | DefinedFunction) and not isinstance(value, sympy.Lambda)
    if written or not callable(value):
        return reader.read(value)
    arity = len(value.variables) if isinstance(value, sympy.Lambda) else _arity(value)
    points = [Symbol(f"x{k}'") for k in range(arity)]
    return lam(*map(Reader().read, points), reader.read(value(*points)))


def _arity(function: Any) -> int:
    parameters = () if isinstance(function, sympy.FunctionClass) else inspect.signature(function).parameters.values()
    return max(1, sum(p.default is p.empty and p.kind is not p.VAR_KEYWORD for p in parameters))
