"""Models made of coin tosses, for hypotheses that neither a table drawn at random nor the optimiser would meet.

For a martingale or a stopping time, each step of the process tosses one coin. A quantity is built from the centred
tosses, and stops changing after the first few. For independence, integers are fair bits on four equally likely points.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from flint import fmpq

from symbounds.errors import InputError
from symbounds.models.drawing import Drawer, Drawn
from symbounds.models.formulas import VECTOR
from symbounds.models.search.restatement import REPAIRS, Restatement
from symbounds.models.values import FiniteLaw, Frame, Table, Value
from symbounds.terms import INT, REAL, Sort, Term, is_function

BIT_ATTEMPTS, VECTOR_ATTEMPTS = 20, 300
_FAIR = fmpq(1, 2)
_CHANCES = (_FAIR, _FAIR, fmpq(1, 10), fmpq(9, 10), fmpq(1, 100))
_NUMBERS = (fmpq(1), fmpq(2), fmpq(5), _FAIR, fmpq(1, 3), fmpq(1, 10), fmpq(9, 10))
_RULES: tuple[Callable[[Sequence[fmpq], fmpq], Value], ...] = (
    lambda so_far, latest: latest,
    lambda so_far, latest: latest / 2,
    lambda so_far, latest: 1 + latest,
    lambda so_far, latest: (1 + latest) / 2,
    lambda so_far, latest: (3 + latest) / 4,
    lambda so_far, latest: sum(so_far),
    lambda so_far, latest: 1 + sum(so_far),
    lambda so_far, latest: 1 + 3 * sum(so_far),
    lambda so_far, latest: math.prod(1 + toss for toss in so_far),
    lambda so_far, latest: sum(so_far[:1]),  # Centred, but not given the past.
    lambda so_far, latest: 1 + sum(so_far[:1]),
    lambda so_far, latest: 0 if so_far else 1,
    lambda so_far, latest: 1,
    lambda so_far, latest: _FAIR,
)


def further_attempts(problem: Restatement, random: Random) -> Iterator[Drawn]:
    """On the line, where the optimiser can do nothing, these are just more of the simple models."""
    statements = [*problem.constraints, ~problem.goal]
    kinds = {node.op for statement in statements for node in statement.walk()}
    if "process" in kinds:
        coins = _CoinDrawer([*problem.variables], statements)
        with suppress(InputError):  # A table would be too large.
            yield from coins.attempts(lambda: coins.new_coin(random), random, REPAIRS)
    elif "gaussian" in kinds:
        yield from problem.attempts(random, plain=False)
    elif sum(_is_a_count(variable.sort) for variable in problem.variables) >= 3:
        frame = Frame(dict.fromkeys(problem.spaces, 4))
        with suppress(InputError):
            bits = _BitDrawer([*problem.variables], statements).attempts(lambda: frame, random, 1)
            yield from itertools.islice(bits, BIT_ATTEMPTS)
    elif any(_has_vector(variable.sort) for variable in problem.variables) and not problem.subset:
        yield from itertools.islice(problem.resampled(random), VECTOR_ATTEMPTS)


def _has_vector(sort: Sort) -> bool:
    return sort == VECTOR or (is_function(sort) and sort.parts[-1] == VECTOR)


def _is_a_count(sort: Sort) -> bool:
    return is_function(sort) and [part.kind for part in sort.parts] == ["space", "integer"]


class _BitDrawer(Drawer):
    def value(self, variable: Term, frame: Frame, random: Random) -> Value:
        if _is_a_count(variable.sort):
            return Table([fmpq(bit) for bit in random.sample((0, 0, 1, 1), 4)])
        is_uniform = variable.sort.kind == "distribution" and variable.sort.parts[0].kind == "space"
        return FiniteLaw(range(4), [fmpq(1, 4)] * 4) if is_uniform else super().value(variable, frame, random)


class _CoinDrawer(Drawer):
    chance = _FAIR

    def new_coin(self, random: Random) -> Frame:
        """A frame whose tables have a row for time 0, and one for all the times after the last toss."""
        is_arbitrary = any(_is_law(variable.sort) for variable in self.drawn)
        self.chance, length = random.choice(_CHANCES) if is_arbitrary else _FAIR, random.choice((1, 2, 2, 3))
        return Frame(dict.fromkeys(self.spaces, 2), length, length + 1, first_index=0)

    def value(self, variable: Term, frame: Frame, random: Random) -> Value:
        sort, p = variable.sort, self.chance
        *slots, result = sort.parts if is_function(sort) else (sort,)
        cells = list(itertools.product(*(range(frame.count(slot)) for slot in slots)))
        number = random.choice((*_NUMBERS, p * fmpq(4, 5), p * fmpq(4, 5)))  # One toss may break a level just below it.
        number = fmpq(frame.length) if sort == INT else random.choice((fmpq(1), number))  # A horizon, or a toss's size.
        if sort in (INT, REAL) and self.ranges[variable].allows(number) and random.random() < 0.7:
            return number
        if _is_law(sort):
            centred = (-p / max(p, 1 - p), (1 - p) / max(p, 1 - p))
            points = random.choice((centred, centred, (fmpq(0), fmpq(1)))) if result.parts[0] == REAL else range(2)
            return Table([FiniteLaw(points, [1 - p, p])] * len(cells)) if slots else FiniteLaw(points, [1 - p, p])
        if not slots or slots[-1].kind != "sequence" or frame.count(slots[-1]) != 2**frame.length:
            return super().value(variable, frame, random)
        paths = list(itertools.product((0, 1), repeat=frame.length))
        if result == INT and len(slots) == 1:
            awaited = random.randrange(2)
            if random.random() < 0.3:  # Just before the awaited toss, which is no stopping time.
                return Table([fmpq((*path, awaited).index(awaited)) for path in paths])
            return Table([fmpq(1 + (*path[:-1], awaited).index(awaited)) for path in paths])
        if result != REAL or slots[0] != INT:
            return super().value(variable, frame, random)
        rule, ways, entries = random.choice(_RULES), dict[tuple[int, ...], int](), []
        for time, *member, path in cells:
            way = ways.setdefault(tuple(member), random.choice((1, -1)))
            tosses = [way * (bit - p) / max(p, 1 - p) for bit in paths[path][:time]]
            entries.append(fmpq(0) + rule(tosses, tosses[-1] if 1 <= time <= frame.length else fmpq(0)))
        return Table(entries)


def _is_law(sort: Sort) -> bool:
    """Whether it is a law, or a kernel, of numbers or of points."""
    result = sort.parts[-1] if is_function(sort) else sort
    return result.kind == "distribution" and result.parts[0].kind in ("real", "space")
