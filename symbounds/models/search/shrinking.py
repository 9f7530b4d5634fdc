"""Making a witness smaller, by merging points of its spaces for as long as it stays one."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from symbounds.models.model import Model
from symbounds.models.values import Table, Value, relabelled
from symbounds.terms import Sort, is_function

MOST_TRIES = 24


def shrunk(model: Model, certified: Callable[[Model], Model | None]) -> Model:
    tries = iter(range(MOST_TRIES))
    while smaller := next(filter(None, (certified(one) for _, one in zip(tries, _merges(model), strict=False))), None):
        model = smaller
    return model


def _merges(model: Model) -> Iterator[Model]:
    for space, size in sorted(model.frame.sizes.items()):
        for lost in range(size if size > 1 else 0):
            yield _merged(model, space, lost)


def _merged(model: Model, space: str, lost: int) -> Model:
    """The model without one point, whose weight goes to the first of the others."""
    frame = replace(model.frame, sizes={**model.frame.sizes, space: model.frame.sizes[space] - 1})

    def old(name: str, point: int) -> int:
        return point + (name == space and point >= lost)

    def new(name: str, point: int) -> int:
        return point if name != space or point < lost else 0 if point == lost else point - 1

    def moved(value: Value, sort: Sort) -> Value:
        if not is_function(sort):
            return relabelled(value, sort, new)
        arguments, entries = sort.parts[:-1], []
        for cell in itertools.product(*(frame.representatives(part, value.by_type) for part in arguments)):
            points = [relabelled(point, part, old) for point, part in zip(cell, arguments, strict=True)]
            entry = value.entries[model.frame.position(points, sort, value.by_type)]
            entries.append(entry if entry is None else relabelled(entry, sort.parts[-1], new))
        return Table(entries, value.by_type)

    return replace(model, frame=frame, values={name: moved(value, name.sort) for name, value in model.values.items()})
