"""Making a witness small enough to check by hand: fewer points, shorter samples and simpler numbers."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from flint import fmpq

from symbounds.limits import OutOfTime, OutOfWork, seconds_left
from symbounds.models.evaluation import Evaluation
from symbounds.models.model import Model
from symbounds.models.search import simpler
from symbounds.models.search.reframing import smaller_frames
from symbounds.models.search.restatement import Restatement
from symbounds.models.search.witness import CERTIFYING_WORK, FoundModel, witness_from
from symbounds.models.values import FiniteLaw, Value
from symbounds.terms import INT, Term, ordered

MOST_STEPS, STEPS_PER_TRY = 120_000, 30
_EASY = simpler.number_cost(fmpq(1, 3))


def shrunk(problem: Restatement, witness: FoundModel) -> Model:
    shrinker = _Shrinker(problem, witness)
    with suppress(OutOfTime):
        shrinker.run()
    return shrinker.model


class _Shrinker:
    """Keeps any change that lowers the cost and leaves a certified witness, until none does or the work is spent."""

    def __init__(self, problem: Restatement, witness: FoundModel) -> None:
        self.problem, (self.model, self.is_plain) = problem, witness
        self.cost, self.steps = model_cost(self.model), 0

    def run(self) -> None:
        before = None
        while self.model is not before:
            before = self.model
            while any(map(self._accepts, smaller_frames(self.model))):
                pass
            for variable in ordered(self.problem.variables):
                if variable.sort != INT:
                    self._change_whole(variable)
                    self._change_parts(variable, partial(self._value, variable), partial(self._put, variable))
            if self.model is before:
                any(map(self._accepts, self._joint_changes()))

    def _accepts(self, changed: Model) -> bool:
        self.steps += STEPS_PER_TRY
        seconds_left()
        if self.steps > MOST_STEPS:
            raise OutOfWork
        model = self.problem.realised(changed)
        if model is None or (cost := model_cost(model)) >= self.cost:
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
        self._first(variable, FiniteLaw, simpler.roundings())
        numbers = sorted(set(simpler.numbers_in(self._value(variable))))
        if not numbers or INT in variable.sort.parts[-1:]:
            return
        low, width = numbers[0], numbers[-1] - numbers[0]
        moves = [(low, k / width) for k in (1, 2, 3, 4, 10) if width] + [(fmpq(0), 1 / abs(x)) for x in numbers if x]
        self._first(variable, fmpq, (partial(_affine, *move) for move in [*moves[:10], (low, fmpq(1))]))
        sizes = [abs(number) for number in simpler.numbers_in(self._value(variable))]
        for size in sorted({size for size in sizes if sizes.count(size) > 1}):
            self._first(variable, fmpq, (partial(_resized, {size: new}) for new in simpler.simpler_numbers(size)))

    def _joint_changes(self) -> Iterator[Model]:
        """Changes to all variables at once, since their numbers may hold each other up, as in 1 + 4 ≥ 5."""
        model, reals = (
            self.model,
            [v for v in ordered(self.problem.variables) if INT not in (v.sort, *v.sort.parts[-1:])],
        )
        sizes = {abs(number) for variable in reals for number in simpler.numbers_in(model.values[variable])}
        awkward = sorted((size for size in sizes if simpler.number_cost(size) > 2), key=simpler.number_cost)[-4:]
        options = {size: simpler.simpler_numbers(size)[1:] for size in awkward}
        changes = [partial(_affine, fmpq(0), 1 / size) for size in awkward]
        changes += [partial(_resized, {size: new}) for size in awkward for new in options[size]]
        for pair in itertools.combinations(awkward, 2):
            both = itertools.product(*(options[size][:3] for size in pair))
            changes += [partial(_resized, dict(zip(pair, new, strict=True))) for new in both]
        for change in changes:
            yield model.updated({v: simpler.mapped(model.values[v], fmpq, change) for v in reals})

    def _change_parts(self, variable: Term, read: Callable[[], Value], put: Callable[[Value], bool]) -> None:
        value = read()
        if isinstance(value, fmpq):
            whole, allowed = INT in variable.sort.parts[-1:], self.problem.ranges[variable].allows
            _put_first(
                (x for x in simpler.simpler_numbers(value) if allowed(x) and (x.q == 1 or not whole)), value, put
            )
            return
        if isinstance(value, FiniteLaw):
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
        key = tuple(option.weights) if isinstance(option, FiniteLaw) and len(option.weights) > 1 else None
        if simpler.cost(option) < limit and (key is None or key not in seen) and put(option):
            return
        seen.add(key)


def _affine(origin: fmpq, factor: fmpq, number: fmpq) -> fmpq:
    return (number - origin) * factor


def _resized(sizes: dict[fmpq, fmpq], number: fmpq) -> fmpq:
    return sizes.get(number, number) if number >= 0 else -sizes.get(-number, -number)


def model_cost(model: Model) -> tuple[int, float]:
    frame = model.frame
    size = sum(frame.sizes.values()) + frame.length + frame.count(INT) + len(frame.levels)
    return size, round(sum(map(simpler.cost, model.values.values())), 6)


def is_easy(model: Model) -> bool:
    """Whether its numbers are on average no worse than 1/3."""
    values = [value for variable, value in model.values.items() if variable.sort != INT]
    return all(simpler.cost(value) <= _EASY * max(simpler.count(value), 1) for value in values)
