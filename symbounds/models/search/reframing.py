"""The same model with fewer points, a shorter sample or fewer steps in its tables."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from flint import fmpq

from symbounds.models.model import Model
from symbounds.models.values import Frame, Listed, Table, Value, relabelled
from symbounds.terms import INT, Sort, is_function, ordered

Relabelling = Callable[[str, int], int]


def smaller_frames(model: Model) -> Iterator[Model]:
    frame = model.frame
    for variable in ordered(model.values):
        if variable.sort == INT:
            old = model.values[variable]
            for new in (x for x in dict.fromkeys([1, 2, 3, int(old) // 2, int(old) - 1]) if 0 < x < abs(old)):
                shorter = replace(frame, length=new) if old == frame.length else frame
                yield _reframed(model, shorter).updated({variable: fmpq(new)})
            for lost in range(1, int(old)) if old <= min(frame.indices, 8) else ():
                shorter = replace(frame, length=frame.length - (old == frame.length), indices=frame.indices - 1)
                if shorter.indices >= shorter.length:
                    yield _reframed(_without_index(model, lost), shorter).updated({variable: old - 1})
    for space, size in sorted(frame.sizes.items()):
        if size > 1:
            yield _merged(model, space, range(1, size), 0)
        for lost in range(size if size > 1 else 0):
            for heir in itertools.islice((point for point in range(size) if point != lost), 2):
                yield _merged(model, space, range(lost, lost + 1), heir)
    for last in (x for x in dict.fromkeys([frame.length, frame.indices - 1]) if frame.length <= x < frame.indices):
        yield _reframed(model, replace(frame, indices=last))
    if frame.length > 1 and frame.length not in (model.values[v] for v in model.values if v.sort == INT):
        yield _reframed(model, replace(frame, length=frame.length - 1))
    if frame.first_index < 1:
        yield _reframed(model, replace(frame, first_index=1))
    for lost in frame.levels if len(frame.levels) > 2 else ():
        yield _reframed(model, replace(frame, levels=tuple(level for level in frame.levels if level != lost)))


def _without_index(model: Model, lost: int) -> Model:
    """The later terms of each sequence and function of an integer move down by one."""
    frame = model.frame

    def moved(value: Value, sort: Sort) -> Value:
        if isinstance(value, Listed):
            return Listed(value.items[: lost - 1] + value.items[lost:], value.outside)
        if not is_function(sort) or INT not in sort.parts[:-1]:
            return value
        parts = sort.parts[:-1]
        cells = itertools.product(*(frame.representatives(part, value.by_type) for part in parts))
        later = (
            [x + int(x >= lost) if part == INT else x for x, part in zip(cell, parts, strict=True)] for cell in cells
        )
        return Table([value.entries[frame.position(cell, sort, value.by_type)] for cell in later], value.by_type)

    return model.updated({name: moved(value, name.sort) for name, value in model.values.items()})


def _merged(model: Model, space: str, lost: range, heir: int) -> Model:
    """The model without some points, whose weight goes to another."""
    kept = [point for point in range(model.frame.sizes[space]) if point not in lost]
    frame = replace(model.frame, sizes={**model.frame.sizes, space: len(kept)})
    return _reframed(
        model,
        frame,
        lambda name, point: kept[point] if name == space else point,
        lambda name, point: kept.index(heir if point in lost else point) if name == space else point,
    )


def _same(space: str, point: int) -> int:
    return point


def _reframed(model: Model, frame: Frame, old: Relabelling = _same, new: Relabelling = _same) -> Model:
    """The model in a smaller frame, whose points are the `old` ones and where each old point becomes a `new` one."""

    def moved(value: Value, sort: Sort) -> Value:
        if isinstance(value, Listed):
            value = Listed(value.items[: frame.indices], value.outside)
        if not is_function(sort):
            return value if value is None else relabelled(value, sort, new)
        arguments, entries = sort.parts[:-1], []
        for cell in itertools.product(*(frame.representatives(part, value.by_type) for part in arguments)):
            points = [relabelled(point, part, old) for point, part in zip(cell, arguments, strict=True)]
            entries.append(moved(value.entries[model.frame.position(points, sort, value.by_type)], sort.parts[-1]))
        return Table(entries, value.by_type)

    return replace(model, frame=frame, values={name: moved(value, name.sort) for name, value in model.values.items()})
