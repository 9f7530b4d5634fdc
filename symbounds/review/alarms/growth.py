"""Inequalities whose smaller side is of a higher order than the larger, as where a square or a root is lost.

An unstated range mends many a step: x² ≤ x, or K ≤ T. None mends one that fails as the horizon grows, or as a variable
shrinks to zero.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from symbounds.review.alarms.failed_steps import BUDGET, Alarm, about
from symbounds.review.alarms.near_misses import compares_values, is_self_contained
from symbounds.review.alarms.residues import Part, has_event, parts
from symbounds.review.context.setting import StepContext
from symbounds.review.evidence.floats import Exhausted, NoValue, trial_budget
from symbounds.review.evidence.pressing import HORIZONS
from symbounds.review.evidence.trials import unless_stuck
from symbounds.review.evidence.witnesses import certified
from symbounds.review.evidence.worlds import World, is_indexed, is_random
from symbounds.review.printing import text
from symbounds.review.reading import letter_of
from symbounds.terms import REAL, Term, ordered, var

_SMALL = ("gamma", "epsilon", "eta", "mu", "sigma", "Delta")
_POINTS = tuple("abguvwxyzWXYZ")
_FACTOR, _STAGES, _LEAST_GROWTH = 32, 4, 2
_WORLDS = 3


def of_a_higher_order(claim: Term, setting: StepContext) -> Alarm | None:
    """In the least part that is as good as the step, and has the same symbols on both sides."""
    exact = [Part(claim), *(one for one in parts(claim, lambda a, b: False) if one.is_exact)]
    part = next((one for one in reversed(exact) if is_self_contained(one.claim, setting)), None)
    if part is None:
        return None
    own, core = about(part, setting), part.claim
    whole = own.unfolded(core)
    if compares_values(whole) or any(map(has_event, whole.args)):
        return None
    with suppress(Exhausted), trial_budget(BUDGET):
        trial = unless_stuck(core, own.setup(), 2 * _WORLDS)
        for symbol, factor in _scales(whole) if not trial.unmet else ():
            runs = [_failures(core, world, symbol, factor) for world in trial.worlds[:_WORLDS]]
            if runs and all(runs) and (witness := certified(core, [run[0] for run in runs])):
                trend = f"{text(var(letter_of(symbol)))} {'grows' if factor > 1 else 'shrinks'}"
                remark = f"Its smaller side is of the higher order as {trend}, so a power or a root is probably wrong."
                return Alarm(own, witness, part=None if core is claim else core, remark=remark)
    return None


def _scales(claim: Term) -> Iterator[tuple[Term, float]]:
    """Other letters, such as a Lipschitz constant or a count, are often taken to be at least 1."""
    # A gap or a step size may be tuned to the horizon, and x ≤ x² holds for a count.
    is_tuned = any(letter_of(symbol) in (*_SMALL, "m") for symbol in claim.free)
    is_bare = all(node.op not in ("add", "mul", "div") for node in claim.walk())
    for symbol in () if is_bare else ordered(claim.args[0].free & claim.args[1].free):
        is_sequence = symbol.sort.parts[-1:] == (REAL,) and (is_indexed(symbol) or is_random(symbol))
        if symbol.value in HORIZONS and not symbol.sort.parts:
            yield from () if is_tuned else [(symbol, _FACTOR)]
        elif letter_of(symbol) in (_POINTS + _SMALL if is_sequence else _SMALL if symbol.sort == REAL else ()):
            yield symbol, 1 / _FACTOR


def _failures(claim: Term, world: World, symbol: Term, factor: float) -> list[World]:
    """The scaled worlds in which it fails, if the ratio of the sides keeps growing and the facts keep holding."""
    worlds, ratios = [], []
    with suppress(NoValue):
        for _ in range(_STAGES):
            world = world.copy()
            for cell in world.touched_by(claim):
                cell.value = cell.value * factor if cell.symbol is symbol else cell.value
            small, large = map(world.value, claim.args)
            if min(small, large) <= 0 or not all(map(world.holds, world.setup.facts)):
                return []
            worlds += [world] * (world.holds(claim) is False)
            ratios.append(small / large)
        return worlds if all(later > _LEAST_GROWTH * earlier for earlier, later in pairwise(ratios[1:])) else []
    return []
