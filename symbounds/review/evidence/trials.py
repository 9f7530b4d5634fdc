"""Trying a claim in many worlds that meet the facts."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from symbounds.review.evidence.floats import NoValue, Scope, outcomes, paid_for
from symbounds.review.evidence.unfolding import unfolded
from symbounds.review.evidence.worlds import Cell, Setup, World, discrete_in
from symbounds.terms import PROP, Term, conjuncts, definedness, is_numeric, opened
from symbounds.terms.caching import cached_property

_MOST_MENDS = 18
_MOST_CLIMBS = 10
_FIRST_SECANTS = 5
_SIMPLE_WORLDS = 4
_PATIENCE = 3
_SAMPLE_SIZES = ("n", "m", "N", "T")


@dataclass
class Trial:
    """The worlds in which a claim held and those in which it failed. No world met the facts in `unmet`."""

    held: list[World] = field(default_factory=list)
    failed: list[World] = field(default_factory=list)
    unmet: tuple[Term, ...] = ()

    @property
    def worlds(self) -> list[World]:
        return self.failed + self.held

    @property
    def passed(self) -> bool:
        return bool(self.held) and not self.failed


class _Broken(NamedTuple):
    """The case of a fact that fails."""

    fact: Term
    part: Term
    scope: Scope


def unless_stuck(
    claim: Term, setup: Setup, count: int = 16, to_failure: bool = False, into: Trial | None = None
) -> Trial:
    """Up to `count` worlds in which the facts hold and the claim's sides have values; or up to the first failure.

    They are put `into` a given trial, which keeps them if the budget runs out.

    >>> from symbounds.terms import var
    >>> x = var("x")
    >>> unless_stuck(x**2 <= x, Setup((x <= 1,))).passed, unless_stuck(x**2 <= x, Setup()).passed
    (True, False)
    """
    trial, kept = into or Trial(), paid_for()
    key = (claim, frozenset(setup.facts), tuple(setup.definitions.items()), setup.signed, setup.draws)
    draws = kept[key] = kept.get(key) or _Draws(claim, setup, kept.setdefault("unmet", set()))
    for attempt in range(2 * count + 2 * _PATIENCE):
        world, held, trial.unmet = draws.attempt(attempt)
        if world:
            (trial.held if held else trial.failed).append(world)
            if len(trial.worlds) == count or (to_failure and trial.failed):
                break
    return trial


class _Attempt(NamedTuple):
    """The world, if one was found; whether the claim held in it; and the facts that have been given up so far."""

    world: World | None
    held: bool
    unmet: tuple[Term, ...]


class _Draws:
    """The attempts at a world for one claim and setup. A step asks for the same ones many times.

    `hard` has the facts that other draws have given up, with which these are less patient.
    """

    def __init__(self, claim: Term, setup: Setup, hard: set[Term]) -> None:
        self.claim, self.setup, self.hard = claim, setup, hard
        self.facts = list(dict.fromkeys(part for fact in setup.facts for part in conjuncts(fact)))
        self.sizes = _sample_sizes((claim, *self.facts, *setup.definitions.values()))
        self.discrete = discrete_in((claim, *self.facts, *setup.definitions.values()))
        self.made: list[_Attempt] = []
        self.blamed: Counter[Term] = Counter()
        self.unmet: tuple[Term, ...] = ()

    def attempt(self, number: int) -> _Attempt:
        if number == len(self.made):
            self.made.append(self._next(number))
        return self.made[number]

    @cached_property
    def domain(self) -> list[Term]:
        return [one for one in _domain(unfolded(self.claim, self.setup.definitions)) if one.op != "defined"]

    def _next(self, seed: int) -> _Attempt:
        if self.blamed[self.claim] == 3 * _PATIENCE:
            return _Attempt(None, False, self.unmet)
        # Bounds are meant for large samples, and may have no value at small ones.
        is_large = seed % 5 == 4 or self.blamed[self.claim] >= 2
        is_simple = seed < _SIMPLE_WORLDS and not is_large
        world = World(seed, self.setup, is_simple, self.sizes if is_large else (), self.discrete)
        found = self._settled(world)
        if isinstance(found, bool):
            return _Attempt(world, found, self.unmet)
        if not any(earlier.world for earlier in self.made):
            self.blamed[found] += 1
            if found is not self.claim and self.blamed[found] >= _PATIENCE - (found in self.hard):
                self.facts.remove(found)
                self.hard.add(found)
                self.unmet += (found,)
        return _Attempt(None, False, self.unmet)

    def _settled(self, world: World) -> bool | Term:
        """Change the values that a broken fact touches until none is broken.

        Returns whether the claim then holds, or else what could not be met.
        """
        obstacle, is_shaped = self.claim, False
        ranges = {fact for own in self.setup.ranges.values() for fact in own}
        # Ranges are met as values are drawn, so they are looked at last.
        facts = sorted(self.facts, key=ranges.__contains__)
        unshaped = [fact for fact in facts if fact not in ranges or fact.op != "forall"]
        for _ in range(_MOST_MENDS):
            # The facts are looked at before the claim, which costs more, unless it must first show its arguments.
            broken = None if obstacle is self.claim else _first_broken(world, facts if is_shaped else unshaped)
            if broken is None:
                world.touched, drawn = {}, len(world.cells)
                held, cells = world.holds(self.claim), list(world.touched)
                if held is None:
                    broken = _first_broken(world, self.domain)
                elif obstacle is self.claim or len(world.cells) > drawn:
                    broken = _first_broken(world, facts if is_shaped else unshaped)
                if held is not None and broken is None:
                    return held
            obstacle = broken.fact if broken and held is not None else self.claim
            cells = list(world.touched) if broken else cells
            if not cells:
                break
            is_shaped |= _mended(world, broken, cells)
        return obstacle


def _mended(world: World, broken: _Broken | None, cells: list[Cell]) -> bool:
    """Whether it solved an equation, which may take a value out of its range."""
    if broken and broken.part.op == "eq" and _assigned(world, broken):
        return True
    if broken and broken.part.op == "eq" and _solved(world, broken, cells):
        return True
    if not (broken and broken.part.op in ("le", "lt") and _climbed(world, broken, cells)):
        # What was touched last is nearest to the fault.
        for cell in dict.fromkeys((cells[-1], world.random.choice(cells))):
            world.redraw(cell, widely=False)
    return False


def _sample_sizes(terms: tuple[Term, ...]) -> set[Term]:
    """Those that can be large at no cost, as nothing runs up to them."""
    found = {
        symbol for term in terms for symbol in term.free if symbol.value in _SAMPLE_SIZES and is_numeric(symbol.sort)
    }
    return found and found.difference(*map(_limits, terms))


@lru_cache(maxsize=4096)
def _limits(term: Term) -> frozenset[Term]:
    ends = (node.args[-1] if node.op == "product" else node for node in term.walk() if node.op in ("range", "product"))
    return frozenset(symbol for end in ends for symbol in end.free)


def _domain(claim: Term) -> list[Term]:
    """Inequalities that the claim needs to have a value, and that can be climbed towards."""
    if claim.sort == PROP:
        return [condition for part in claim.args if part.op != "lam" for condition in _domain(part)]
    return list(conjuncts(definedness(claim))) if is_numeric(claim.sort) else []


def _first_broken(world: World, facts: list[Term]) -> _Broken | None:
    for fact in facts:
        try:
            for part, scope in _instances(world, fact, {}):
                world.touched = {}
                if not world.holds(part, scope):
                    return _Broken(fact, part, scope)
        except (NoValue, ArithmeticError, ValueError):
            return _Broken(fact, fact, {})
    return None


def _instances(world: World, fact: Term, scope: Scope) -> Iterator[tuple[Term, Scope]]:
    """A universal fact one case at a time, so that only the case that fails is mended."""
    if fact.op in ("forall", "almost"):
        variable, body = opened(fact)
        if fact.op == "forall":
            points = world.arguments_seen(variable, body)
        else:
            world.outcomes, world.means = 0, {}
            points = [point for point, _ in outcomes(fact.args[1])(world, scope)]
        for point in points:
            yield from _instances(world, body, {**scope, id(variable): point})
    elif fact.op == "and":
        for part in fact.args:
            yield from _instances(world, part, scope)
    elif fact.op != "implies":
        yield fact, scope
    elif world.holds(fact.args[0], scope):
        yield from _instances(world, fact.args[1], scope)


def _gap(world: World, broken: _Broken) -> float:
    left, right = (world.value(side, broken.scope) for side in broken.part.args)
    # Much closer than a claim must be, since what follows from an equation magnifies its error.
    return 0.0 if math.isclose(left, right, rel_tol=1e-13, abs_tol=1e-15) else float(left - right)


def _climbed(world: World, broken: _Broken, cells: list[Cell]) -> bool:
    """Bring an inequality nearer to holding, by keeping the new values that help."""
    try:
        start = gap = _gap(world, broken)
    except NoValue:
        return False
    for turn in range(_MOST_CLIMBS):
        cell = world.random.choice(cells)
        before = cell.value
        world.redraw(cell, widely=turn >= _MOST_CLIMBS // 2)
        with suppress(NoValue):
            if cell.value != 0 and (now := _gap(world, broken)) < gap:
                gap, before = now, cell.value
        cell.value = before
        if gap < 0 or (gap == 0 and broken.part.op == "le"):
            break
    return gap < start


def _assigned(world: World, broken: _Broken) -> bool:
    """Meet an equation such as m₀ = ⌈log K⌉, whose name is an integer or whose value is out of the secant's reach."""
    name, formula = broken.part.args
    if name.op not in ("var", "app") or not is_numeric(name.sort):
        return False
    with suppress(NoValue):
        world.touched = {}
        value, others = world.value(formula, broken.scope), world.touched
        world.touched = {}
        world.value(name, broken.scope)
        for cell in list(world.touched)[-1:]:
            is_own = cell.symbol is (name.args[0] if name.args else name) and cell not in others
            if is_own and value and (cell.sort.kind == "real" or float(value).is_integer()):
                cell.value = float(value)
                return True
    return False


def _is_common_moment(mean: Term, value: Term) -> bool:
    is_mean = mean.op == "integral" and mean.args[1].sort.kind == "distribution"
    return is_mean and bool(value.free) and value.free.isdisjoint(mean.free)


def _solved(world: World, broken: _Broken, cells: list[Cell]) -> bool:
    """Meet an equation by the secant method: by scaling one symbol's values, as for Σ p = 1, or else one value.

    A solution of zero is refused unless the equation asks for it, since it would make most claims hold. So is a
    huge one, which comes of rounding.
    """
    real = [cell for cell in cells if cell.sort.kind == "real"]
    if not real or not is_numeric(broken.part.args[0].sort):
        return False
    is_name = [side.op in ("var", "app") for side in broken.part.args]
    chosen = real[-1] if is_name[1] else real[0] if is_name[0] else world.random.choice(real)
    chosen = chosen if world.random.random() < (0.95 if broken.scope else 0.7) else world.random.choice(real)
    # Where each Xᵢ has mean μ and variance σ², it is Xᵢ that is moved. A shift keeps its variance.
    is_moment = bool(broken.scope) and _is_common_moment(*broken.part.args)
    chosen = real[0] if is_moment else chosen
    before = {cell: cell.value for cell in real if cell.symbol is chosen.symbol}
    groups = [[chosen]] if (any(is_name) and not is_moment) or len(before) == 1 else [list(before), [chosen]]
    for group, is_shift in [(groups[0], True)] * is_moment + [(group, False) for group in groups]:
        with suppress(NoValue, ZeroDivisionError):
            scale, last, last_gap = 1.0, 0.5, None
            for turn in range(14):
                for cell in group:
                    cell.value = before[cell] + scale - 1 if is_shift else (before[cell] or 1.0) * scale
                if (gap := _gap(world, broken)) == 0:
                    if 1e-6 < abs(scale) < 1e5 or len(real) == 1:
                        return True
                    break
                if turn >= _FIRST_SECANTS and last_gap is not None and abs(gap) > abs(last_gap) / 2:
                    break  # Near a root it would close in much faster.
                step = scale - 0.5 if last_gap is None else gap * (scale - last) / (gap - last_gap)
                last, last_gap, scale = scale, gap, scale - step
        for cell, value in before.items():
            cell.value = value
    return False
