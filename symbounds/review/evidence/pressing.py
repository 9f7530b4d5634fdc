"""Moving a world's values towards where an inequality fails. Drawn values seldom fall in a narrow band of failure."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, islice, product
from operator import mul
from random import Random
from typing import Any

from symbounds.review.evidence.floats import Law, NoValue, close
from symbounds.review.evidence.worlds import Cell, World
from symbounds.terms import REAL, Term, is_numeric

_MOST_WORLDS = 3
_MOST_CELLS = 8
_ROUNDS = ((4, 1 / 4), (2, 1 / 2), (8, 1 / 8), (5 / 4, 4 / 5))
_SCATTERINGS = 40
_LEAPS = (1, 1, 1, 4, 1 / 4, 20, 1 / 20, 100, 1 / 100)
_PROGRESS = 0.98
_LONG_RUNS = (12.0, 48.0)
HORIZONS = ("n", "T")
_COUNTS = (*HORIZONS, "K", "N", "d", "k", "m")
_FAR, _LEAST = 16, 1 / 1000
SCALES = (1 / _FAR, _FAR, None)
"""The factors by which letters are made smaller and larger. None makes them equal."""


def pressed(inequality: Term, worlds: Iterable[World]) -> Iterator[World]:
    """Copies of the worlds where it holds most narrowly, moved to where it fails and the facts still hold.

    >>> from symbounds.review.evidence.worlds import Setup
    >>> from symbounds.terms import var
    >>> x, worlds = var("x"), [World(0, Setup())]
    >>> [24 < world.at(x) < 40 for world in pressed(x <= x**2 / 64 + 15, worlds)]
    [True]
    >>> list(pressed(x <= x**2 / 64 + 16, worlds))
    []
    """
    for world in sorted(worlds, key=lambda world: _room(world, inequality))[:_MOST_WORLDS]:
        if _press(inequality, moved := world.copy()):
            yield moved


def scattered(inequality: Term, worlds: Sequence[World]) -> Iterator[World]:
    """Failures far from the drawn values, and then near them. Pressing may run off to where the sides only converge.

    >>> from symbounds.review.evidence.worlds import Setup
    >>> from symbounds.terms import sqrt, var
    >>> a, b, worlds = var("a"), var("b"), [World(0, Setup())]
    >>> any(scattered(sqrt(a + 100 * b) <= sqrt(a) + 9 * sqrt(b), worlds))
    True
    """
    draw = Random(0)
    for world in islice(cycle(worlds), _SCATTERINGS):
        moved = world.copy()
        for cell in moved.touched_by(inequality):
            if cell.sort.kind == "real":
                cell.value *= draw.choice(_LEAPS)
            elif cell.sort.kind == "integer" and not cell.arguments:
                cell.value = draw.choice((cell.value, cell.value, *_LONG_RUNS[:1]))
        if moved.holds(inequality) is False and all(map(moved.holds, moved.setup.facts)):
            yield moved
    yield from pressed(inequality, worlds)


def fails_at_any_scale(inequality: Term, worlds: Collection[World], scales: Sequence[float | None] = SCALES) -> bool:
    """Whether it still fails with its letters much smaller, much larger, and equal. If not, it may rest on a range."""
    letters = {symbol for symbol in inequality.args[0].free & inequality.args[1].free if is_numeric(symbol.sort)}
    is_algebra = all(node.op != "integral" or node.args[1].op == "range" for node in inequality.walk())

    def fails_when_scaled(world: World, factor: float | None) -> bool:
        moved = _scaled(world, inequality, factor)
        return moved is None or _press(inequality, moved, letters if factor else inequality.args[0].free)

    is_continuous = is_algebra or any(letter.sort == REAL for letter in letters)
    factors = [k for k in scales if (is_algebra if k is None else k > 1 or is_continuous)]
    is_failing = all(any(fails_when_scaled(world, k) for world in [*worlds][:_MOST_WORLDS]) for k in factors)
    return is_failing and any(_fails_in_the_long_run(inequality, world) for world in [*worlds][:_MOST_WORLDS])


def _fails_in_the_long_run(inequality: Term, world: World) -> bool:
    """That the horizon T is far above the number K of arms often goes unsaid."""
    world = world.copy()
    counts = [cell for cell in world.touched_by(inequality) if cell.symbol.value in _COUNTS and not cell.arguments]
    if len(counts) < 2 or any(node.op in ("range", "product") for node in inequality.walk()):
        return True
    for cell in counts:
        cell.value *= _FAR**4 if cell.symbol.value in HORIZONS else 1
    return not (world.holds(inequality) and all(map(world.holds, world.setup.facts)))


def survives(inequality: Term, worlds: Collection[World]) -> bool:
    """Whether no failure is found near these worlds, nor with their values much larger or smaller."""
    far = (_scaled(world, inequality, _FAR**power) for world in [*worlds][:_MOST_WORLDS] for power in (2, 1, -1))
    return all(world.holds(inequality) for world in far if world) and not any(pressed(inequality, worlds))


def _scaled(world: World, inequality: Term, factor: float | None) -> World | None:
    """With each real value times the factor, or with all equal if there is none. None if that breaks a fact."""
    world = world.copy()
    numbers = {part for node in inequality.walk() if node.op != "app" for part in node.args}
    for cell in world.touched_by(inequality):
        if not cell.arguments and cell.symbol in inequality.free - numbers:
            continue  # Another index would only pick other entries.
        if cell.sort.kind == "real":
            cell.value = cell.value * factor if factor else 1 / 2
        elif cell.sort.kind == "integer" and factor == _FAR and not cell.arguments:
            cell.value *= _FAR
    return world if world.holds(inequality) is not None and all(map(world.holds, world.setup.facts)) else None


def _press(inequality: Term, world: World, kept: Collection[Term] = ()) -> bool:
    """One value at a time, for as long as that leaves less room."""
    room = _room(world, inequality)
    cells = [cell for cell in world.touched_by(inequality) if cell.symbol not in kept][:_MOST_CELLS]
    for factors, cell in product(_ROUNDS, cells):
        for move in _moves(cell, cells, factors):
            while room >= 0:
                before, cell.value = cell.value, move(cell.value)
                is_closer = (now := _room(world, inequality)) < room * _PROGRESS - 1e-9
                if not (is_closer and all(map(world.holds, world.setup.facts))):
                    cell.value = before
                    break
                room = now
    return room < 0


def _moves(cell: Cell, cells: list[Cell], factors: tuple[float, float]) -> list[Callable[[Any], Any]]:
    """A probability jumps where a value crosses a threshold, so the others' values are tried too."""
    if cell.sort.kind == "real":
        others = {other.value: None for other in cells[:4] if other.sort.kind == "real" and factors is _ROUNDS[0]}
        return [*(partial(mul, factor) for factor in factors), *(partial(_put, value) for value in others)]
    if cell.sort.kind == "integer" and not cell.arguments and factors is _ROUNDS[0]:
        return [partial(max, count) for count in _LONG_RUNS]
    is_two_point = cell.sort.kind == "distribution" and len(cell.value) == 2
    return [partial(_with_odds, factor) for factor in factors if is_two_point]


def _put(value: float, _: float) -> float:
    return value


def _with_odds(factor: float, law: Law) -> Law:
    (first, weight), (second, rest) = law
    weight = min(max(factor * weight / (factor * weight + rest), _LEAST), 1 - _LEAST)
    return (first, weight), (second, 1 - weight)


def _room(world: World, inequality: Term) -> float:
    """The share of the sides' size by which it holds."""
    with suppress(NoValue, ZeroDivisionError):
        left, right = map(world.value, inequality.args)
        return 0.0 if close(left, right) else float((right - left) / (abs(left) + abs(right)))
    return math.inf
