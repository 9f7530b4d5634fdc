"""Spaces, their points, and functions between them."""

from dataclasses import dataclass
from typing import Any

import sympy

from symbounds import terms
from symbounds.errors import InputError
from symbounds.notation.symbolic.assumptions import check_bound
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.from_sympy import Readable, TermReader, whole
from symbounds.notation.symbolic.nodes import Symbol, combine, symbol_for
from symbounds.terms import Sort, Term


@dataclass(frozen=True, init=False)
class Space:
    """A standard Borel space that is not empty, about which nothing else is known."""

    sort: Sort

    def __init__(self, name: str | Sort) -> None:
        object.__setattr__(self, "sort", name if isinstance(name, Sort) else terms.space(checked_name(name)))

    def point(self, name: str) -> Any:
        """A variable that ranges over the space."""
        return self.as_point(symbol_for(terms.var(checked_name(name), self.sort), {}))

    def points(self, names: str) -> tuple[Any, ...]:
        """Several variables, from names with spaces or commas between them."""
        return tuple(map(self.point, checked_name(names).replace(",", " ").split()))

    def sequence(self, name: str) -> Any:
        """A variable Z whose coordinates Z[i] are points of the space."""
        return self.sequences.point(name)

    @property
    def sequences(self) -> "Space":
        """The space of sequences of these points."""
        return Space(terms.sequence_of(_coordinate(self)))

    def as_point(self, value: Any) -> Any:
        """A value of this sort, with the operations that the space's points have."""
        return value

    def as_argument(self, value: Any) -> Any:
        """A point, as a declared function is given it."""
        return value

    def __mul__(self, other: "Space") -> "Space":
        return Space(terms.pair_of(_coordinate(self), _coordinate(other)))


def checked_name(name: Any) -> str:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"a name is a string that is not empty, not {name!r}")
    return name


def _sort_of(space: Any) -> Sort:
    if not isinstance(space, Space):
        raise InputError(f"expected a Space, Reals or Integers, not {space!r}")
    return space.sort


def _coordinate(space: Any) -> Sort:
    """Terms widen integers to reals inside sequences and pairs, which would drop what the author declared."""
    if _sort_of(space) == terms.INT:
        raise InputError(
            "a sequence or a pair cannot be declared over Integers: use Reals and assume Eq(x, floor(x)) of its parts, "
            "or declare a function with to=Integers"
        )
    return _sort_of(space)


Reals, Integers = Space(terms.REAL), Space(terms.INT)


def symbols(names: Any, **assumptions: Any) -> Any:
    """Several Symbols, from names with spaces or commas between them."""
    return sympy.symbols(names, cls=assumptions.pop("cls", Symbol), **assumptions)


def declare(name: str, *arguments: Space, to: Space = Reals) -> Any:
    """A measurable function that is defined everywhere, and is otherwise arbitrary."""
    if not arguments:
        raise InputError(f"declare({name!r}) needs the space of each argument; for a constant, use Symbol or point")
    function = symbol_for(terms.var(checked_name(name), terms.function(*map(_sort_of, (*arguments, to)))), {})
    return (
        function if all(type(space) is Space for space in (*arguments, to)) else TypedFunction(function, arguments, to)
    )


@dataclass(frozen=True, repr=False)
class TypedFunction(Readable):
    """A function from or to a space with operations of its own, such as that of vectors."""

    function: Any
    arguments: tuple[Space, ...]
    to: Space

    def read_by(self, reader: TermReader) -> Term:
        return reader.read(self.function)

    def __call__(self, *values: Any) -> Any:
        if len(values) == len(self.arguments):
            values = tuple(space.as_argument(value) for space, value in zip(self.arguments, values, strict=True))
        return self.to.as_point(self.function(*values))

    def __repr__(self) -> str:
        return str(self.function)


def Pair(first: Any, second: Any) -> Any:
    """A point of a product of two spaces."""
    return combine(terms.pair, first, second)


def First(pair: Any) -> Any:
    """The first part of a pair."""
    return combine(lambda point: terms.rebuild("first", (point,)), pair)


def Second(pair: Any) -> Any:
    """The second part of a pair."""
    return combine(lambda point: terms.rebuild("second", (point,)), pair)


def Sequence(index: Any, body: Any) -> Any:
    """The sequence whose coordinate `index` is `body`, for every integer."""
    reader = Reader()
    variable = whole(reader.variable(index), "an index")
    check_bound(symbol_for(variable, reader.symbols), None)
    return reader.write(terms.sequence(variable, reader.read(body)))
