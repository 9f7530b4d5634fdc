"""The values that terms take in a finite model.

A point of a space is its index, a number is an `fmpq` or a `RealBall`, a pair is a tuple and a statement is a bool.
"""

from __future__ import annotations

import enum
import itertools
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from flint import fmpq

from symbounds.limits import seconds_left
from symbounds.models.reals import ONE, ZERO, Imprecise, Number, OutOfReach, Ray, RealBall, sign, total
from symbounds.terms import INT, Sort, is_numeric

Value: TypeAlias = Any


class Missing(enum.Enum):
    UNDEFINED = "undefined"


UNDEFINED = Missing.UNDEFINED


class FiniteLaw:
    """A measure with finitely many points. A weight is either the rational 0 or known to be positive."""

    __slots__ = ("_masses", "points", "weights")

    def __init__(self, points: Sequence[Value], weights: Sequence[Number]) -> None:
        self.points, self.weights = points, weights
        self._masses: dict[Value, Number] | None = None

    def __iter__(self) -> Iterator[tuple[Value, Number]]:
        """The points that have weight, with their weights."""
        return itertools.compress(zip(self.points, self.weights, strict=True), self.weights)

    def mass(self, point: Value) -> Number:
        if isinstance(self.points, range):
            return self.weights[point]
        if self._masses is None:
            self._masses = summed_by_key(self) if all(map(is_plain, self.points)) else {}
        if self._masses and is_plain(point):
            return self._masses.get(point, ZERO)
        return total(weight for other, weight in self if equal(point, other))

    @staticmethod
    def of(outcomes: Iterable[tuple[Value, Number]]) -> FiniteLaw:
        masses = summed_by_key(outcomes)
        return FiniteLaw(list(masses), list(masses.values()))


def summed_by_key(entries: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    totals: dict[Any, Any] = {}
    for key, amount in entries:
        totals[key] = totals[key] + amount if key in totals else amount
    return totals


@dataclass(frozen=True, slots=True)
class Listed:
    """A sequence with coordinates 1, 2, … listed. The others are `outside`."""

    items: tuple[Value, ...]
    outside: Value

    def __hash__(self) -> int:
        """Numerators stand for their fractions, which flint is slow to hash."""
        return hash(tuple([item.p if type(item) is fmpq else item for item in self.items]))

    def at(self, position: int) -> Value:
        return self.items[position - 1] if 1 <= position <= len(self.items) else self.outside


class Unfinished(Listed):
    """Any sequence with these coordinates: it refuses to give later ones, and earlier ones if `outside` is None."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def at(self, position: int) -> Value:
        if position > len(self.items) or (position < 1 and self.outside is None):
            raise OutOfReach(f"a sequence is read at {position}, outside 1 to {len(self.items)}")
        return self.items[position - 1] if position >= 1 else self.outside


class FromZero(Unfinished):
    """The same, where `outside` is coordinate 0 alone."""

    def at(self, position: int) -> Value:
        if position < 0:
            raise OutOfReach(f"a sequence is read at {position}, before its start")
        return super().at(position)


@dataclass(frozen=True, slots=True)
class TypeClass:
    """The sorted sequence with so many of each point. It stands for all its rearrangements."""

    points: Sequence[Value]
    counts: tuple[int, ...]
    outside: Value

    def at(self, position: int) -> Value:
        ends = list(itertools.accumulate(self.counts))
        return self.points[bisect_left(ends, position)] if 1 <= position <= ends[-1] else self.outside


@dataclass(frozen=True, slots=True)
class Computed:
    """A sequence given by a formula."""

    at: Callable[[int], Value]


def is_plain(value: Value) -> bool:
    """Whether `==` on the value is equality of what it denotes."""
    if isinstance(value, tuple):
        return all(map(is_plain, value))
    if isinstance(value, Listed):
        last_differs = not value.items or value.items[-1] != value.outside
        return type(value) is Listed and last_differs and all(map(is_plain, (*value.items, value.outside)))
    return isinstance(value, int | fmpq)


def listed(items: Sequence[Value], outside: Value) -> Listed:
    """A sequence without the trailing coordinates that `outside` already gives, so that equal ones look alike."""
    end = len(items)
    while end and items[end - 1] == outside:
        end -= 1
    return Listed(tuple(items[:end]), outside)


def equal(first: Value, second: Value) -> bool:
    if first is second:
        return True
    if isinstance(first, fmpq | RealBall):
        return sign(first - second) == 0
    if isinstance(first, int):
        return bool(first == second)
    if isinstance(first, tuple):
        return _all_equal(zip(first, second, strict=True))
    if isinstance(first, FiniteLaw):
        return _all_equal((first.mass(point), second.mass(point)) for point, _ in first)
    shown = [side for side in (first, second) if isinstance(side, Listed)]
    positions = range(1, max([len(side.items) for side in shown], default=8) + 1)
    if not _all_equal((first.at(position), second.at(position)) for position in positions):
        return False
    if type(first) is not Listed or type(second) is not Listed:
        raise OutOfReach("two sequences agree as far as they were compared")
    return equal(first.at(0), second.at(0))


def _all_equal(pairs: Iterable[tuple[Value, Value]]) -> bool:
    doubt = None
    for first, second in pairs:
        try:
            if not equal(first, second):
                return False
        except OutOfReach as error:
            doubt = error
    if doubt:
        raise doubt
    return True


def origin(sort: Sort) -> Value:
    """The fixed point that a product measure puts at the coordinates it does not draw."""
    match sort.kind:
        case "space":
            return 0
        case "pair":
            return tuple(map(origin, sort.parts))
        case "sequence":
            return Listed((), origin(sort.parts[0]))
        case "distribution":
            return FiniteLaw([origin(sort.parts[0])], [ONE])
    return ZERO


def relabelled(value: Value, sort: Sort, label: Callable[[str, int], int]) -> Value:
    """The value with each point of a space replaced by `label(name of the space, point)`."""
    if sort.kind == "space":
        return label(sort.name, value)
    if sort.kind == "pair":
        return tuple(relabelled(part, inner, label) for part, inner in zip(value, sort.parts, strict=True))
    if isinstance(value, FiniteLaw):
        return FiniteLaw.of((relabelled(point, sort.parts[0], label), weight) for point, weight in value)
    if not isinstance(value, Listed | TypeClass):
        return value
    listing = value.items if isinstance(value, Listed) else value.points
    outside, *points = (relabelled(point, sort.parts[0], label) for point in (value.outside, *listing))
    return (
        Listed(tuple(points), outside) if isinstance(value, Listed) else TypeClass(tuple(points), value.counts, outside)
    )


def timed(items: Iterable[Any]) -> Iterator[Any]:
    """The same items, with a look at the clock after every thousand."""
    rest = iter(items)
    while some := list(itertools.islice(rest, 1000)):
        seconds_left()
        yield from some


def type_classes(length: int, letters: int) -> Iterator[tuple[int, ...]]:
    """The count vectors, in the lexicographic order of the sorted sequences: (n, 0, …) comes first."""
    counts = [length] + [0] * (letters - 1)
    while True:
        yield tuple(counts)
        donor = next((letter for letter in range(letters - 2, -1, -1) if counts[letter]), None)
        if donor is None:
            return
        moved, counts[-1] = counts[-1] + 1, 0
        counts[donor] -= 1
        counts[donor + 1] = moved


def type_class_rank(counts: Sequence[Any]) -> Any:
    """The position of a count vector in `type_classes`. The counts may be arrays."""
    rank, rest = 0, 0
    for later, count in enumerate(reversed(counts[1:]), start=1):
        rest, below = rest + count, 1
        for step in range(later):
            below = below * (rest + step) // (step + 1)
        rank = rank + below
    return rank


@dataclass(frozen=True, eq=False)
class Table:
    """A function: one entry for each class of each argument, the last argument varying fastest.

    With `by_type` it sees only how often each point occurs in a sequence. An entry of None is undefined.
    """

    entries: Sequence[Value]
    by_type: bool = False


@dataclass(frozen=True)
class Frame:
    """The sizes of the spaces, and how a table divides each infinite sort into finitely many classes.

    A table reads coordinates 1 to `length` of a sequence, clamps an integer between `first_index` and `indices`,
    rounds a real down to one of `levels` (or up to the first), and is constant in a distribution.
    """

    sizes: Mapping[str, int] = field(default_factory=dict)
    length: int = 1
    indices: int = 1
    levels: tuple[fmpq, ...] = (ZERO, ONE)
    first_index: int = 1

    def size(self, sort: Sort) -> int:
        """A space that the model does not mention has one point."""
        return self.sizes.get(sort.name, 1)

    def count(self, sort: Sort, by_type: bool = False) -> int:
        """The number of classes. Beyond 2⁶⁴ it is only a lower bound."""
        match sort.kind:
            case "space":
                return self.size(sort)
            case "pair":
                return math.prod(map(self.count, sort.parts))
            case "sequence":
                letters = self.count(sort.parts[0])
                if by_type:
                    return math.comb(self.length + letters - 1, min(letters - 1, self.length, 64))
                return int(letters ** min(self.length, 64))
        return self.indices - self.first_index + 1 if sort == INT else len(self.levels) if is_numeric(sort) else 1

    def shape(self, sort: Sort, by_type: bool) -> list[int]:
        """The dimensions of the table of a function."""
        return [self.count(argument, by_type) for argument in sort.parts[:-1]]

    def position(self, arguments: Iterable[Value], sort: Sort, by_type: bool = False) -> int:
        """Where the table of a function has its entry for these arguments."""
        position = 0
        for argument, part in zip(arguments, sort.parts, strict=False):
            position = position * self.count(part, by_type) + self.classify(argument, part, by_type)
        return position

    def classify(self, value: Value, sort: Sort, by_type: bool = False) -> int:
        match sort.kind:
            case "space":
                return int(value)
            case "pair":
                first, second = map(self.classify, value, sort.parts)
                return first * self.count(sort.parts[1]) + second
            case "sequence":
                return self._classify_sequence(value, sort.parts[0], by_type)
            case "integer" if isinstance(value, Ray) and value.is_past(self.first_index, self.indices):
                return self.indices - self.first_index if value.way > 0 else 0
            case "integer":
                return min(max(whole(value), self.first_index), self.indices) - self.first_index
            case "real":
                return sum(sign(value - level) >= 0 for level in self.levels[1:])
        return 0

    def _classify_sequence(self, sequence: Value, element: Sort, by_type: bool) -> int:
        letters, code = self.count(element), 0
        if by_type and isinstance(sequence, TypeClass) and sum(sequence.counts) == self.length:
            tally: Iterable[tuple[Value, int]] = zip(sequence.points, sequence.counts, strict=True)
        else:
            tally = ((sequence.at(position), 1) for position in range(1, self.length + 1))
        if by_type:
            counts = [0] * letters
            for point, count in tally:
                counts[self.classify(point, element)] += count
            return int(type_class_rank(counts))
        for point, _ in tally:
            code = code * letters + self.classify(point, element)
        return code

    def representatives(self, sort: Sort, by_type: bool = False) -> Iterator[Value]:
        """One value of each class, in order."""
        match sort.kind:
            case "space":
                return iter(range(self.size(sort)))
            case "pair":
                return itertools.product(*map(self.representatives, sort.parts))
            case "sequence":
                points, outside = tuple(self.representatives(sort.parts[0])), origin(sort.parts[0])
                if by_type:
                    return (TypeClass(points, counts, outside) for counts in type_classes(self.length, len(points)))
                return (Listed(items, outside) for items in itertools.product(points, repeat=self.length))
            case "integer":
                return map(fmpq, range(self.first_index, self.indices + 1))
            case "real":
                return iter(self.levels)
        return iter([origin(sort)])


def coordinate(sequence: Value, position: Number) -> Value:
    if isinstance(position, Ray) and type(sequence) is Listed and position.is_past(0, len(sequence.items) + 1):
        return sequence.outside
    return sequence.at(whole(position))


def whole(value: Number) -> int:
    """The value of a term of integer sort."""
    if isinstance(value, Ray):
        raise OutOfReach("a statement changes with an integer that has no limit")
    exact = value.ball.unique_fmpz() if isinstance(value, RealBall) else value.p
    if exact is None:
        raise Imprecise("an integer is not known exactly")
    return int(exact)
