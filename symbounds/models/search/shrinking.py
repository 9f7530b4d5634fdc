"""Making a witness small enough to check by hand: fewer points, shorter samples and simpler numbers."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from flint import fmpq

from symbounds.certificates.limits import OutOfTime, OutOfWork, seconds_left
from symbounds.models.evaluation import Evaluation
from symbounds.models.model import Model
from symbounds.models.search import simpler
from symbounds.models.search.restatement import Restatement
from symbounds.models.search.witness import CERTIFYING_WORK, Witness, witness_from
from symbounds.models.values import Frame, Law, Listed, Table, Value, relabelled
from symbounds.terms import INT, Sort, Term, is_function, ordered

MOST_STEPS, STEPS_PER_TRY = 120_000, 30
Relabelling = Callable[[str, int], int]


def shrunk(problem: Restatement, witness: Witness) -> Model:
    shrinker = _Shrinker(problem, witness)
    with suppress(OutOfTime):
        shrinker.run()
    return shrinker.model


class _Shrinker:
    """Keeps any change that lowers the cost and leaves a certified witness, until none does or the work is spent."""

    def __init__(self, problem: Restatement, witness: Witness) -> None:
        self.problem, (self.model, self.is_plain) = problem, witness
        self.cost, self.steps = _cost(self.model), 0

    def run(self) -> None:
        before = None
        while self.model is not before:
            before = self.model
            while any(map(self._accepts, _smaller_frames(self.model))):
                pass
            for variable in ordered(self.problem.variables):
                if variable.sort != INT:
                    self._change_whole(variable)
                    self._change_parts(variable, partial(self._value, variable), partial(self._put, variable))

    def _accepts(self, changed: Model) -> bool:
        self.steps += STEPS_PER_TRY
        seconds_left()
        if self.steps > MOST_STEPS:
            raise OutOfWork
        model = self.problem.realised(changed)
        if model is None or (cost := _cost(model)) >= self.cost:
            return False
        # Most changes mend the claim, so it is tried before the hypotheses.
        evaluation = Evaluation(model, CERTIFYING_WORK, lenient=self.is_plain)
        fails = evaluation.truth(self.problem.claim) is False
        self.steps += evaluation.steps * (3 if fails else 1)
        if not fails or (found := witness_from(self.problem, changed)) is None:
            return False
        (self.model, self.is_plain), self.cost = found, cost
        return True

    def _value(self, variable: Term) -> Value:
        return self.model.values[variable]

    def _put(self, variable: Term, value: Value) -> bool:
        return self._accepts(self.model.updated({variable: value}))

    def _first(self, variable: Term, kind: type, changes: Iterator[Callable[[Value], Value]]) -> None:
        value = self._value(variable)
        changed = (simpler.mapped(value, kind, change) for change in changes)
        _put_first(changed, value, partial(self._put, variable))

    def _change_whole(self, variable: Term) -> None:
        """Changes to many cells at once, which keep the ties and symmetries that a witness may rest on."""
        if not simpler.parts(self._value(variable)):
            return
        self._first(variable, Law, simpler.roundings())
        numbers = sorted(set(simpler.numbers_in(self._value(variable))))
        if not numbers or INT in variable.sort.parts[-1:]:
            return
        low, width = numbers[0], numbers[-1] - numbers[0]
        moves = [(low, k / width) for k in (1, 2, 3, 4, 10) if width] + [(fmpq(0), 1 / abs(x)) for x in numbers if x]
        self._first(variable, fmpq, (partial(_affine, *move) for move in [*moves[:10], (low, fmpq(1))]))
        sizes = [abs(number) for number in simpler.numbers_in(self._value(variable))]
        for size in sorted({size for size in sizes if sizes.count(size) > 1}):
            self._first(variable, fmpq, (partial(_resized, size, new) for new in simpler.simpler_numbers(size)))

    def _change_parts(self, variable: Term, read: Callable[[], Value], put: Callable[[Value], bool]) -> None:
        value = read()
        if isinstance(value, fmpq):
            whole, allowed = INT in variable.sort.parts[-1:], self.problem.ranges[variable].allows
            _put_first(
                (x for x in simpler.simpler_numbers(value) if allowed(x) and (x.q == 1 or not whole)), value, put
            )
            return
        if isinstance(value, Law):
            _put_first(simpler.simpler_laws(value), value, put)

        def read_part(position: int) -> Value:
            # Two points of a distribution may have become one.
            return next(iter(simpler.parts(read())[position:]), None)

        def put_part(position: int, new: Value) -> bool:
            old = simpler.parts(read())
            return put(simpler.with_parts(read(), [*old[:position], new, *old[position + 1 :]]))

        for position in range(len(simpler.parts(read()))):
            self._change_parts(variable, partial(read_part, position), partial(put_part, position))


def _put_first(options: Iterator[Value], value: Value, put: Callable[[Value], bool]) -> None:
    """Try the options that cost less than the value, until one is taken. Many roundings give the same weights."""
    limit, seen = simpler.cost(value), set()
    for option in options:
        key = tuple(option.weights) if isinstance(option, Law) and len(option.weights) > 1 else None
        if simpler.cost(option) < limit and (key is None or key not in seen) and put(option):
            return
        seen.add(key)


def _affine(origin: fmpq, factor: fmpq, number: fmpq) -> fmpq:
    return (number - origin) * factor


def _resized(old: fmpq, new: fmpq, number: fmpq) -> fmpq:
    return new if number == old else -new if number == -old else number


def _cost(model: Model) -> tuple[int, float]:
    frame = model.frame
    size = sum(frame.sizes.values()) + frame.length + frame.count(INT) + len(frame.levels)
    return size, round(sum(map(simpler.cost, model.values.values())), 6)


def _smaller_frames(model: Model) -> Iterator[Model]:
    frame = model.frame
    for variable in ordered(model.values):
        if variable.sort == INT:
            old = model.values[variable]
            for new in (x for x in dict.fromkeys([1, 2, 3, int(old) // 2, int(old) - 1]) if 0 < x < abs(old)):
                shorter = replace(frame, length=new) if old == frame.length else frame
                yield _reframed(model, shorter).updated({variable: fmpq(new)})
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
