"""Random models, with small rationals, zeros and ties among their values."""

import math
from collections.abc import Iterable, Mapping
from random import Random

from flint import fmpq

from symbounds.errors import InputError
from symbounds.models.binding import free_variables, sample_sizes, sorts_in, spaces_in
from symbounds.models.certification import unmet
from symbounds.models.evaluation import Evaluation
from symbounds.models.model import Model
from symbounds.models.ranges import Range, derivable, plain_ranges
from symbounds.models.values import Frame, Law, Listed, Table, Value, origin
from symbounds.terms import Sort, Term, conjuncts, is_function, is_numeric

MOST_CELLS, MOST_REPAIRS, WORK = 100_000, 25, 300_000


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
    assumed = [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]
    everything = [*terms, *assumed]
    variables, lengths = free_variables(everything), sample_sizes(everything)
    ranges, derived = plain_ranges(variables, assumed), derivable(variables, assumed)
    spaces, drawn = spaces_in(sorts_in(everything)), [variable for variable in variables if variable not in derived]
    shortest = max([1, *(math.ceil(ranges[size].low or 1) for size in lengths if size in ranges)])
    model, culprits = Model(), list[Term]()
    for attempt in range(attempts):
        # Drawing again one number of a hypothesis that failed is far likelier to succeed than starting over.
        if culprits and attempt % MOST_REPAIRS:
            again = [random.choice(culprits)]
        else:
            length = random.randint(shortest, max(shortest, longest))
            frame = Frame({name: random.randint(1, largest) for name in spaces} | dict(sizes or {}), length, length)
            model = Model(frame, {size: fmpq(length) for size in lengths if size in drawn})
            again = [variable for variable in drawn if variable not in lengths]
        model = model.updated({v: draw_value(v.sort, model.frame, random, ranges[v]) for v in again})
        evaluation = Evaluation(model, WORK)
        met = evaluation.complete(assumed)
        failed = unmet([hypothesis for hypothesis in assumed if hypothesis not in met], evaluation)
        if failed is None and len(evaluation.values) == len(variables):
            return Model(model.frame, evaluation.values)
        culprits = [v for v in drawn if failed and v in failed[0].free and is_numeric(v.sort) and v not in lengths]
    return None


def draw_value(sort: Sort, frame: Frame, random: Random, allowed: Range) -> Value:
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
            items = tuple(draw_value(sort.parts[0], frame, random, allowed) for _ in range(frame.length))
            return Listed(items, origin(sort.parts[0]) if allowed == Range() else items[0])
        case "distribution":
            element = sort.parts[0]
            count = frame.size(element) if element.kind == "space" else random.randint(1, 3)
            points = (
                range(count)
                if element.kind == "space"
                else [draw_value(element, frame, random, allowed) for _ in range(count)]
            )
            shares = [random.choice((1, 1, 2, 3, 5, 40, 0)) for _ in points]
            shares[random.randrange(count)] += not any(shares)
            return Law(points, [fmpq(share, sum(shares)) for share in shares])
    cells = math.prod(frame.shape(sort, by_type=False)) if is_function(sort) else 0
    if cells > MOST_CELLS:
        raise InputError(f"a table for a {sort} would have more than {MOST_CELLS:,} cells; ask for smaller sizes")
    gaps = random.choice((0, 0.2)) if sort.kind == "partial function" else 0
    return Table(
        [
            None if gaps and random.random() < gaps else draw_value(sort.parts[-1], frame, random, allowed)
            for _ in range(cells)
        ]
    )


def _number(random: Random, allowed: Range, whole: bool) -> fmpq:
    low, high = allowed.low, allowed.high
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
