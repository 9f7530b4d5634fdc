"""From a model's exact values to arrays, and from one cell of an array back."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from symbounds.models.arrays.layout import Array, Cloud, Numbers, Rows, Unsupported, Values, axis, looked_up, rearranged
from symbounds.models.reals import ZERO
from symbounds.models.values import Frame, Listed, Table, TypeClass, Value, listed
from symbounds.terms import Sort, Term, is_function


def loaded(values: Mapping[Term, Value], frame: Frame, numbers: Numbers) -> Values:
    """The values of a model, each converted when it is first needed."""
    loader = _Loader(frame, numbers)

    @cache
    def get(variable: Term) -> Array:
        if variable not in values:
            raise Unsupported
        if is_function(variable.sort):
            return loader.column(values[variable].entries, variable.sort.parts[-1])
        return looked_up(loader.column([values[variable]], variable.sort), np.zeros(1, int), 1)

    def by_type() -> frozenset[Term]:
        return frozenset(name for name, table in values.items() if isinstance(table, Table) and table.by_type)

    return Values(get, by_type)


@dataclass(frozen=True)
class _Loader:
    frame: Frame
    numbers: Numbers

    def column(self, values: Sequence[Value], sort: Sort) -> Array:
        if type(None) in set(map(type, values)):
            raise Unsupported
        match sort.kind:
            case "space":
                return axis(np.array(values), 1)
            case "statement":
                return axis(np.where(values, 1.0, -1.0), 1)
            case "pair":
                return tuple(self.column([value[side] for value in values], sort.parts[side]) for side in (0, 1))
            case "sequence":
                if not all(isinstance(value, Listed) for value in values):
                    raise Unsupported
                length = max(len(value.items) for value in values)
                outside, *items = (self.column([v.at(i) for v in values], sort.parts[0]) for i in range(length + 1))
                return Rows(tuple(items), outside, length)
            case "distribution":
                return self._laws(values, sort.parts[0])
        return rearranged(lambda a: axis(a, 1), self.numbers.of(values))

    def _laws(self, laws: Sequence[Value], element: Sort) -> Cloud:
        def table(flat: Array) -> Array:
            return np.ascontiguousarray(flat.reshape(len(laws), size, 1).swapaxes(0, 1))

        if element.kind == "space":
            size = self.frame.size(element)
            rows = [law.weights if type(law.points) is range else map(law.mass, range(size)) for law in laws]
            weights, points = list(itertools.chain.from_iterable(rows)), axis(np.arange(size), 2)
        else:
            size = max(len(law.points) for law in laws)
            weights = [law.weights[k] if k < len(law.points) else ZERO for law in laws for k in range(size)]
            flat = [law.points[min(k, len(law.points) - 1)] for law in laws for k in range(size)]
            points = rearranged(table, self.column(flat, element))
        positive = table(np.fromiter(map(bool, weights), bool, len(weights)))
        return Cloud(points, rearranged(table, self.numbers.of(weights)), positive, 2, element.kind == "space")


def cell(value: Array, index: tuple[int, ...]) -> Value:
    """The exact value at one position, of arrays that hold rationals."""
    if isinstance(value, tuple):
        return tuple(cell(part, index) for part in value)
    if isinstance(value, Rows):
        outside = cell(value.outside, index)
        if value.items is None:
            return TypeClass(cell(value.letters, index), cell(value.counts, index), outside)
        return listed(cell(value.items, index), outside)
    if not isinstance(value, np.ndarray):
        raise Unsupported
    return value.item(*(k if size > 1 else 0 for k, size in zip(index[-value.ndim :], value.shape, strict=True)))
