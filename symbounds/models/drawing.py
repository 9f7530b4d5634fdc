"""Random models, with small rationals, zeros and ties among their values."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random
from typing import NamedTuple

from flint import fmpq

from symbounds.errors import InputError
from symbounds.models.binding import free_variables, sample_sizes, sorts_in, spaces_in
from symbounds.models.certification import has_time, unmet
from symbounds.models.evaluation import Evaluation
from symbounds.models.localising import mended
from symbounds.models.model import Model
from symbounds.models.stated_limits import StatedRange, derivable, plain_ranges
from symbounds.models.values import FiniteLaw, Frame, Listed, Table, Value, origin
from symbounds.terms import INT, REAL, TRUE, Sort, Term, conjuncts, is_numeric

MOST_CELLS, MOST_REPAIRS, MOST_MENDS, WORK = 100_000, 25, 8, 300_000
LONGEST_SAMPLE, MOST_RESAMPLINGS = 10_000, 30
MOST_TUNINGS, TUNING_STEPS = 4, 500
_PLAIN_ENTRIES = ((1,), (0,), (1, -1))
_TUNINGS = (fmpq(0), fmpq(10), fmpq(1, 10), fmpq(-10), fmpq(100), fmpq(1, 1000))
_SMALL = (*map(fmpq, (0, 1, 1, 1, -1, -1, 2)), fmpq(1, 2))
_PLAIN = (fmpq(1), fmpq(1, 2), fmpq(2), fmpq(0), fmpq(-1), fmpq(1, 10), fmpq(10))


class Drawn(NamedTuple):
    """`truth` is that of all the hypotheses together, and `steps` is the work that it took to find out."""

    model: Model
    truth: bool | None
    steps: int


def draw_model(
    terms: Iterable[Term],
    random: Random,
    hypotheses: Iterable[Term] = (),
    *,
    sizes: Mapping[str, int] | None = None,
    largest: int = 3,
    longest: int = 2,
    attempts: int = 200,
) -> Model | None:
    """A model for the free variables of the terms and hypotheses, in which each hypothesis is certified true.

    Spaces have up to `largest` points unless `sizes` fixes them, and samples up to `longest` coordinates. None means
    that no attempt met the hypotheses. With Hypothesis, take `random` from `strategies.randoms()`.
    """
    drawer = Drawer(list(terms), list(hypotheses))

    def frame() -> Frame:
        length = random.randint(drawer.shortest, max(drawer.shortest, longest))
        return Frame({name: random.randint(1, largest) for name in drawer.spaces} | dict(sizes or {}), length, length)

    drawn = itertools.islice(drawer.attempts(frame, random), attempts)
    return next((attempt.model for attempt in drawn if attempt.truth), None)


class Drawer:
    """Draws values for the variables of some terms and hypotheses, and holds them against the hypotheses."""

    def __init__(self, terms: list[Term], hypotheses: list[Term], work: int = WORK) -> None:
        self.assumed, self.work = [part for hypothesis in hypotheses for part in conjuncts(hypothesis)], work
        everything = [*terms, *self.assumed]
        self.variables, self.spaces = free_variables(everything), spaces_in(sorts_in(everything))
        self.ranges, derived = plain_ranges(self.variables, self.assumed), derivable(self.variables, self.assumed)
        self.lengths = [size for size in sample_sizes(everything) if size in self.ranges]
        self.drawn = [variable for variable in self.variables if variable not in derived]
        self.shortest = max([1, *(int(_plain_number(self.ranges[size], whole=True)) for size in self.lengths)])

    def plainest(self) -> Iterator[Drawn]:
        """One point in each space, with ones and then zeros where the stated limits allow; then fair signs."""
        length = self.shortest if self.shortest <= LONGEST_SAMPLE else 1
        has_tables = any(not is_numeric(variable.sort) for variable in self.drawn)
        for entries in _PLAIN_ENTRIES if has_tables else _PLAIN_ENTRIES[:1]:
            frame = Frame(dict.fromkeys(self.spaces, len(entries)), length, length)
            model = Model(frame, {v: _plain_value(v.sort, frame, self.ranges[v], entries) for v in self.drawn})
            model = model.updated(
                {v: _plain_number(self.ranges[v], v.sort == INT) for v in self.drawn if is_numeric(v.sort)}
            )
            for _ in range(MOST_TUNINGS):
                attempt, failed = self._judged(model)
                tuned, steps = self._tuned(attempt.model, failed) if attempt.truth is False else (None, 0)
                yield attempt._replace(steps=attempt.steps + steps)
                if tuned is None:
                    break
                model = model.updated(tuned)

    def _tuned(self, model: Model, failed: Term) -> tuple[dict[Term, Value] | None, int]:
        """A value for one real, the least involved first, that makes a hypothesis true; and the work that it took."""
        reals = [v for v in self.drawn if v.sort == REAL and v in failed.free]
        reals.sort(key=lambda v: sum(v in part.free for part in self.assumed))
        # Only what mentions the variable is worked out again.
        evaluation = Evaluation(model, self.work)
        for variable, value in itertools.product(reals[:3], _TUNINGS):
            if evaluation.steps > TUNING_STEPS:
                break
            if self.ranges[variable].allows(value) and evaluation.truth(failed, {variable: value}):
                return {variable: value}, evaluation.steps
        return None, evaluation.steps

    def attempts(self, frames: Callable[[], Frame], random: Random, repairs: int = MOST_REPAIRS) -> Iterator[Drawn]:
        while self.shortest <= LONGEST_SAMPLE and has_time():
            frame = frames()
            model = Model(frame, {size: fmpq(frame.length) for size in self.lengths})
            again = [variable for variable in self.drawn if variable not in self.lengths]
            held = set[Term]()
            for _ in range(repairs):
                model = model.updated({v: self.value(v, frame, random) for v in again})
                held = {part for part in held if part.free <= set(self.drawn).difference(again)}
                attempt, failed = self._judged(model, held)
                yield attempt
                # Drawing again one number of a hypothesis that failed is far likelier to succeed than starting over.
                culprits = [v for v in self.drawn if v in failed.free and is_numeric(v.sort) and v not in self.lengths]
                if not culprits or not has_time():
                    break
                again = [random.choice(culprits)]

    def resampled(self, frames: Callable[[], Frame], random: Random) -> Iterator[Drawn]:
        """Moser and Tardos's method: a variable of a hypothesis that fails is drawn again, even if it is a table.

        One that few others mention is the likelier choice. The lengths and the sizes of the spaces stay for a while.
        """
        uses = {v: sum(v in part.free for part in self.assumed) for v in self.drawn if v not in self.lengths}
        while self.shortest <= LONGEST_SAMPLE and has_time():
            frame, held, again = frames(), set[Term](), list(uses)
            model = Model(frame, {size: fmpq(frame.length) for size in self.lengths})
            for _ in range(MOST_RESAMPLINGS):
                limits = {v: self.ranges[v]._replace(is_plain=random.random() < 0.8) for v in again}
                values = {v: draw_value(v.sort, frame, random, allowed) for v, allowed in limits.items()}
                held = {part for part in held if part.free <= set(self.drawn).difference(again)}
                attempt, failed = self._judged(model.updated(values), held, keeps_mends=True)
                yield attempt
                model = Model(frame, {v: value for v, value in attempt.model.values.items() if v in self.drawn})
                if not (culprits := [v for v in uses if v in failed.free]) or not has_time():
                    break
                again = random.choices(culprits, [1 / uses[v] for v in culprits])

    def value(self, variable: Term, frame: Frame, random: Random) -> Value:
        return draw_value(variable.sort, frame, random, self.ranges[variable])

    def _judged(self, model: Model, held: set[Term] | None = None, keeps_mends: bool = False) -> tuple[Drawn, Term]:
        """Also a hypothesis that is not met, or `TRUE`. Those `held` are known to be, and more are added to them."""
        steps, kept = 0, set(held or ())
        truth: bool | None
        for mends in itertools.count():
            evaluation = Evaluation(model, self.work)
            met = evaluation.complete(self.assumed) | kept
            if len(evaluation.values) < len(self.variables):
                failed, truth = TRUE, False
            else:
                failed, truth = unmet([part for part in self.assumed if part not in met], evaluation) or (TRUE, True)
            better = mended(failed, evaluation) if truth is False and mends < MOST_MENDS else None
            steps += evaluation.steps
            if better is None:
                break
            same = {v for v in self.drawn if better.values[v] is model.values[v]}
            kept, model = {part for part in (*kept, *evaluation.found_true()) if part.free <= same}, better
        if held is not None:
            held.intersection_update(kept)
            held.update(evaluation.found_true() if not mends or keeps_mends else ())
        return Drawn(model.updated(evaluation.values), truth, steps), failed


def _plain_value(sort: Sort, frame: Frame, allowed: StatedRange, entries: tuple[int, ...]) -> Value:
    """A table or a distribution of numbers takes each of the `entries` that it may."""
    options = [fmpq(x) for x in entries if allowed.allows(fmpq(x))] or [_plain_number(allowed, sort == INT)]
    if is_numeric(sort):
        return options[0]
    parts = [_plain_value(part, frame, allowed, entries) for part in sort.parts]
    if not sort.parts or sort.parts[-1] != REAL:
        options = parts[-1:]
    match sort.kind:
        case "statement":
            return True
        case "space":
            return 0
        case "pair":
            return tuple(parts)
        case "sequence":
            return Listed((), parts[0])
        case "distribution":
            support = range(len(entries)) if sort.parts[0].kind == "space" else options
            return FiniteLaw(support, [fmpq(1, len(support))] * len(support))
    return Table(list(itertools.islice(itertools.cycle(options), _cells(sort, frame))))


def _plain_number(allowed: StatedRange, whole: bool) -> fmpq:
    ends = [end for end in allowed[:2] if end is not None]
    beside = [fmpq(end.floor()) + step for end in ends for step in (0, 1, -1)]
    numbers = [*(_PLAIN[:3] if whole else _PLAIN), *beside, *ends, sum(ends, fmpq(0)) / 2]
    return next((x for x in numbers if allowed.allows(x) and (x.q == 1 or not whole)), fmpq(1))


def _cells(sort: Sort, frame: Frame) -> int:
    cells = math.prod(frame.shape(sort, by_type=False))
    if cells > MOST_CELLS:
        raise InputError(f"a table for a {sort} would have more than {MOST_CELLS:,} cells; ask for smaller sizes")
    return cells


def draw_value(sort: Sort, frame: Frame, random: Random, allowed: StatedRange) -> Value:
    match sort.kind:
        case "statement":
            return random.random() < 0.5
        case "space":
            return random.randrange(frame.size(sort))
        case "real" | "integer":
            return _number(random, allowed, sort.kind == "integer")
        case "pair":
            return tuple(draw_value(part, frame, random, allowed) for part in sort.parts)
        case "sequence":
            items = tuple(draw_value(sort.parts[0], frame, random, allowed) for _ in range(frame.indices))
            if frame.first_index < 1:
                return Listed(items, draw_value(sort.parts[0], frame, random, allowed))
            return Listed(items, origin(sort.parts[0]) if allowed.low is allowed.high is None else items[0])
        case "distribution":
            element = sort.parts[0]
            count = frame.size(element) if element.kind == "space" else random.randint(1, 3)
            points = (
                range(count)
                if element.kind == "space"
                else [draw_value(element, frame, random, allowed) for _ in range(count)]
            )
            shares = [1 if allowed.is_plain else random.choice((1, 1, 2, 3, 5, 40, 0)) for _ in points]
            shares[random.randrange(count)] += not any(shares)
            return FiniteLaw(points, [fmpq(share, sum(shares)) for share in shares])
    gaps = random.choice((0, 0.2)) if sort.kind == "partial function" else 0
    return Table(
        [
            None if gaps and random.random() < gaps else draw_value(sort.parts[-1], frame, random, allowed)
            for _ in range(_cells(sort, frame))
        ]
    )


def _number(random: Random, allowed: StatedRange, whole: bool) -> fmpq:
    low, high = allowed.low, allowed.high
    if allowed.is_plain and (plain := [x for x in _SMALL if allowed.allows(x) and (x.q == 1 or not whole)]):
        return random.choice(plain)
    size = (
        fmpq(random.randint(0, 3))
        if whole
        else fmpq(random.choice((0, 1, 1, 2, 3, 5, 12)), random.choice((1, 1, 2, 3, 10)))
    )
    if low is not None and high is not None:
        number = low + (high - low) * fmpq(random.choice((0, 1, 2, 5, 10, 15, 19, 20)), 20)
    elif low is not None or high is not None:
        number = low + size if low is not None else high - size
    else:
        number = size * random.choice((1, 1, -1))
    if (allowed.low_open and number == low) or (allowed.high_open and number == high):
        number = number + 1 if high is None else number - 1 if low is None else (low + high) / 2
    return fmpq(number.ceil()) if whole else number
