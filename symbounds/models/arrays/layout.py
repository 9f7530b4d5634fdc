"""Values as arrays. The last axis runs over a batch of models, and each bound variable adds an axis on the left.

A number is an array of the kind that the `Numbers` in use works with, and a point of a space is an integer array.
A statement is a float array: positive where it is true, negative where it is false, and zero where that is unknown.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from symbounds.terms import Term

Array: TypeAlias = Any
MOST_CELLS = 40_000_000
TRUE = np.ones(1)
_cell_limit = ContextVar("cell_limit", default=MOST_CELLS)


class Unsupported(Exception):
    """Arrays cannot evaluate this term here, or would be too large."""


@dataclass(frozen=True)
class Cloud:
    """A measure, whose points run along the axis just left of the last `rank`. `dense` points are 0, 1, 2, …."""

    points: Array
    weights: Array
    positive: Array
    rank: int
    dense: bool = False
    defined: Array = 1.0

    @property
    def size(self) -> int:
        return int(self.positive.shape[0])

    def at_rank(self, rank: int) -> Cloud:
        if rank == self.rank:
            return self

        def moved(a: Array) -> Array:
            cut = a.ndim - self.rank
            return a if cut <= 0 else a.reshape(a.shape[:cut] + (1,) * (rank - self.rank) + a.shape[cut:])

        points, weights, positive = rearranged(moved, (self.points, self.weights, self.positive))
        return Cloud(points, weights, positive, rank, self.dense, self.defined)


@dataclass(frozen=True)
class Rows:
    """A sequence: its coordinates from 1 if they are known, and how often each of some `letters` occurs, if that is."""

    items: tuple[Array, ...] | None
    outside: Array
    length: int
    letters: tuple[Array, ...] | None = None
    counts: tuple[Array, ...] | None = None


class Values(NamedTuple):
    """The arrays of the free variables, and the functions among them that see only the type class of a sequence."""

    get: Callable[[Term], Array]
    by_type: Callable[[], frozenset[Term]]


def rearranged(move: Callable[..., Array], *values: Array) -> Array:
    """Apply a function that only moves array elements about, to each array in some values of one layout."""
    first = values[0]
    if isinstance(first, np.ndarray):
        return move(*values)
    if isinstance(first, tuple) and all(isinstance(value, tuple) and len(value) == len(first) for value in values):
        return tuple(rearranged(move, *parts) for parts in zip(*values, strict=True))
    if isinstance(first, Rows) and all(isinstance(value, Rows) and value.length == first.length for value in values):
        fields = zip(*((value.items, value.outside, value.letters, value.counts) for value in values), strict=True)
        items, outside, letters, counts = (
            None if any(part is None for part in parts) else rearranged(move, *parts) for parts in fields
        )
        return Rows(items, outside, first.length, letters, counts)
    if hasattr(first, "rearranged"):
        return first.rearranged(move, *values[1:])
    raise Unsupported


def padded(array: Array, ndim: int) -> Array:
    return array.reshape((1,) * (ndim - array.ndim) + array.shape)


def stacked(values: Sequence[Array], rank: int) -> Array:
    """Values side by side along a new axis, left of the last `rank`."""
    return rearranged(lambda *parts: np.stack([padded(part, rank) for part in np.broadcast_arrays(*parts)]), *values)


def taken(value: Array, positions: Array, rank: int) -> Array:
    """The elements at some positions along the axis left of the last `rank`."""

    def take(array: Array) -> Array:
        array = padded(array, rank + 1)
        if len(array) == 1:
            return array[0]
        check_size(array[0], positions)
        return np.take_along_axis(array, padded(positions, rank + 1), 0)[0]

    return rearranged(take, value)


def looked_up(entries: Array, positions: Array, rank: int) -> Array:
    """The entries at some positions of a table, whose entries run along the axis just left of the batch."""
    positions = padded(positions, rank)

    def look(array: Array) -> Array:
        array = padded(array, max(array.ndim, 2))
        if array.shape[-2] == 1:
            return array.reshape(array.shape[:-2] + (1,) * (rank - 1) + array.shape[-1:])
        check_cells(positions.size // positions.shape[-1] * array.size // array.shape[-2])
        if positions.shape[-1] == 1:
            return np.take(array, positions[..., 0], axis=-2)
        return array[..., positions, np.arange(array.shape[-1])]

    if isinstance(entries, Cloud):
        points, weights, positive = rearranged(look, (entries.points, entries.weights, entries.positive))
        return Cloud(points, weights, positive, rank, entries.dense)
    return rearranged(look, entries)


def axis(values: Array, rank: int) -> Array:
    """A one-dimensional array laid along the axis left of the last `rank`."""
    return values.reshape((-1,) + (1,) * rank)


@contextmanager
def cell_limit(cells: int) -> Iterator[None]:
    token = _cell_limit.set(cells)
    try:
        yield
    finally:
        _cell_limit.reset(token)


def check_cells(cells: int) -> None:
    if cells > _cell_limit.get():
        raise Unsupported


def check_size(*arrays: Array) -> None:
    if math.prod([array.size for array in arrays]) > _cell_limit.get():
        check_cells(math.prod(np.broadcast_shapes(*[array.shape for array in arrays])))


class Numbers:
    """A kind of number array. The operators +, * and unary − are the arrays' own; the rest is here.

    `apply` takes the operators `pi`, `div`, `abs`, `max`, `floor` and `pow`, and the name of any real function.
    """

    def prefers_expansion(self, function: str) -> bool:
        return False

    def of(self, rationals: Sequence[Any]) -> Array:
        raise NotImplementedError

    def of_integers(self, integers: Array) -> Array:
        raise NotImplementedError

    def integers(self, numbers: Array) -> Array:
        """The values of numbers that are known to be whole."""
        raise NotImplementedError

    def below(self, left: Array, right: Array, strict: bool) -> Array:
        raise NotImplementedError

    def apply(self, op: str, *arguments: Array) -> Array:
        raise NotImplementedError

    def defined(self, numbers: Array) -> Array:
        raise NotImplementedError

    def only_where(self, truth: Array, numbers: Array) -> Array:
        """Undefined where the statement is false."""
        raise NotImplementedError

    def total(self, numbers: Array, position: int) -> Array:
        return numbers.sum(position)

    def choose(self, truth: Array, first: Array, second: Array) -> Array:
        if not truth.all():
            raise Unsupported
        return rearranged(lambda a, b: np.where(truth > 0, a, b), first, second)

    def log_factorials(self, top: int) -> Array:
        raise NotImplementedError

    def expect(self, weights: Array, positive: Array, values: Array, rank: int) -> Array:
        """The weighted sum along the axis left of the last `rank`, whatever the values are where there is no weight."""
        check_size(weights, values)
        terms = weights * values
        if not positive.all():
            terms = rearranged(lambda a, b: np.where(positive, a, b), terms, self.of_integers(np.zeros(1, int)))
        return self.total(terms, -rank - 1)

    def multinomial(self, counts: Sequence[Array], factor: Cloud, positive: Array) -> Array:
        """The probabilities of the type classes."""
        length = int(sum(count.flat[0] for count in counts))
        sizes, one = self.log_factorials(length), self.of_integers(np.ones(1, int))
        logs = self.apply("log", rearranged(lambda a, b: np.where(factor.positive, a, b), factor.weights, one))
        result = rearranged(lambda a: a[length:], sizes)
        for letter, count in enumerate(counts):
            chance, size = taken(logs, np.array([letter]), factor.rank), rearranged(lambda a, c=count: a[c], sizes)
            result = result + self.of_integers(count) * chance + -size
        return self.apply("exp", result) * self.of_integers(positive)
