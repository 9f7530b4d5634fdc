"""Large models: intervals settle nearly every outcome at once, and the exact evaluator takes the few that are left."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce

import numpy as np
from flint import arb, fmpq

from symbounds.models import patterns
from symbounds.models.arrays import array_laws
from symbounds.models.arrays.conversion import cell, loaded
from symbounds.models.arrays.evaluator import ArrayEvaluator, Axes
from symbounds.models.arrays.intervals import Interval, Intervals, exactly
from symbounds.models.arrays.layout import Array, Cloud, Unsupported, check_size, rearranged
from symbounds.models.arrays.rationals import Rationals, TypeWeights
from symbounds.models.exact.evaluator import Bindings, Truth
from symbounds.models.reals import ONE, ZERO, RealBall, Undefined
from symbounds.models.values import Frame, Table, Value
from symbounds.terms import Draws, Term, event_of, opened

MOST_STEPS = 60


class IntervalEvaluator(ArrayEvaluator):
    def for_all(self, term: Term, scope: Axes) -> Array:
        bound = self.note(term, patterns.moment_bound)
        if bound is None:
            return super().for_all(term, scope)
        if not bound.centred or len(bound.draws) > 1:
            raise Unsupported
        (cloud,), inner = self.drawn(bound.draws, bound.deviation, scope)
        deviation, half = self.value(bound.deviation, inner), self.value(bound.half_proxy, scope)
        holds = (self.value(bound.scale, scope).low >= 0) & (half.low > 0) & (np.asarray(cloud.defined) > 0)
        for sign in bound.signs:
            holds = holds & self._walk(cloud, deviation if sign > 0 else -deviation, half)
        return holds.astype(float)

    def _walk(self, cloud: Cloud, x: Interval, half: Interval) -> Array:
        """Where E exp(λx) ≤ exp(half·λ²) is certain for all λ ≥ 0, x being centred. See `exact.moments`."""
        numbers, rank, safe = self.numbers, cloud.rank, 1 - 1e-12
        low, high = x.floats()
        top, bottom = np.where(cloud.positive, high, -np.inf).max(0), np.where(cloud.positive, low, np.inf).min(0)
        limit = half.floats()[0]
        done = (top - bottom) ** 2 < 8 * limit * safe
        if done.all():
            return done
        # Bernstein's bound, ψ(λ) ≤ λ² Var/(2(1 − λ max x/3)), covers the start.
        spread = numbers.expect(cloud.weights, cloud.positive, x * x, rank).floats()[1]
        rate = 3 * (safe - spread / (2 * limit)) / top * safe
        alive = (rate > 0) & np.isfinite(rate) & (limit > 0)
        for _ in range(MOST_STEPS):
            done = done | (alive & (limit * rate * safe >= top))
            if not (alive := alive & ~done).any():
                break
            at = exactly(np.where(alive, rate, 0.0))
            moment = numbers.expect(cloud.weights, cloud.positive, numbers.apply("exp", at * x), rank)
            gap = (half * at * at + -numbers.apply("log", moment)).floats()[0]
            alive = alive & (gap > 0)
            rate = (rate + np.sqrt(gap / half.floats()[1])) * safe
        return done


class Shortcut:
    """`judge` gives the exact truth of a statement at one outcome."""

    def __init__(self, frame: Frame, values: Bindings, judge: Callable[[Term, Bindings], Truth]) -> None:
        self._judge = judge
        self._chances: dict[tuple[object, ...], fmpq] = {}
        notes, self._rationals = patterns.Notes(), Rationals()
        numbers = Intervals()
        self.rough = IntervalEvaluator(frame, loaded(values, frame, numbers), numbers, notes)
        self.exact = ArrayEvaluator(frame, loaded(values, frame, self._rationals), self._rationals, notes)

    def answer(self, term: Term) -> Value:
        """The value of a closed `integral`, `almost` or `forall`, or None if arrays cannot give it."""
        try:
            with np.errstate(all="ignore"):
                if term.op == "forall":
                    return self._for_all(term)
                draws, body = patterns.nest(term, term.op)
                if term.op == "almost":
                    return not self._failures(draws, body).any() if draws else None
                event = event_of(body)
                return self._enclosure(term) if event is None or not draws else self._probability(draws, event)
        except (Unsupported, MemoryError):
            return None

    def _enclosure(self, term: Term) -> Value:
        found = self.rough.value(term, self.rough.root)
        if found.void.any():
            raise Undefined
        return RealBall(found.ball()) if found.low.item() <= found.high.item() else None

    def _for_all(self, term: Term) -> bool | None:
        variable, body = opened(term)
        if variable.sort.kind != "space":
            truth = self.rough.value(term, self.rough.root).item()
            return truth > 0 if truth else None
        inner = self.rough.root.bind(variable, self.rough.every(variable.sort, 1))
        truths = self.rough.value(body, inner).ravel()
        if (truths < 0).any():
            return False
        left = np.flatnonzero(np.broadcast_to(truths, inner.value.size) == 0)
        return all(self._settled(body, {variable: int(point)}) for point in left)

    def _settled(self, statement: Term, scope: dict[Term, Value]) -> bool:
        truth = self._judge(statement, scope)
        if truth is None:
            raise Unsupported
        return truth

    def _outcomes(self, draws: Draws, body: Term) -> tuple[Array, Axes]:
        """Which outcomes have positive probability, and the scope in which the variables run over them."""
        clouds, scope = self.rough.drawn(draws, body, self.rough.root)
        if not all(np.all(cloud.defined > 0) for cloud in clouds):
            raise Unsupported
        return reduce(np.logical_and, [cloud.positive for cloud in clouds]), scope

    def _failures(self, draws: Draws, event: Term) -> Array:
        possible, scope = self._outcomes(draws, event)
        truths = self.rough.value(event, scope)
        failed, unsure = possible & (truths < 0), possible & (truths == 0)
        if unsure.any():
            clouds, _ = self.exact.drawn(draws, event, self.exact.root)
            for index in map(tuple, np.argwhere(unsure).tolist()):
                points = {
                    variable: cell(cloud.points, index) for (variable, _), cloud in zip(draws, clouds, strict=True)
                }
                failed[index] = not self._settled(event, points)
        return failed

    def _probability(self, draws: Draws, event: Term) -> fmpq:
        chance = self._failures(draws, event)
        if not chance.any():
            return ONE
        # Two readings of one event, or two bounds, often fail at the very same outcomes.
        clouds = self.exact.drawn(draws, event, self.exact.root)[0]
        key = (*map(id, clouds), chance.shape, np.packbits(chance).tobytes())
        if key in self._chances:
            return self._chances[key]
        for cloud in reversed(clouds):
            if chance.dtype == bool and isinstance(cloud.weights, TypeWeights):
                chance = self._rationals.indicator(chance)
            chance = self._rationals.expect(cloud.weights, cloud.positive, chance, cloud.rank)
        return self._chances.setdefault(key, ONE - chance.item())

    def least_margin(self, draws: Draws, event: Term) -> float | None:
        """The least of right minus left in the inequality that ends an event, if intervals give it to four digits."""
        conditions, relation = patterns.guards(event)
        try:
            with np.errstate(all="ignore"):
                counted, scope = self._outcomes(draws, event)
                for condition in conditions:
                    counted = counted & (self.rough.value(condition, scope) > 0)
                left, right = (self.rough.value(side, scope) for side in relation.args)
                check_size(left, right)
                (a, b), (c, d) = left.floats(), right.floats()
                counted = counted & ~left.void & ~right.void
                low, high = (np.where(counted, gaps, np.inf).min() for gaps in (c - b, d - a))
                return float(low) if high - low <= 1e-5 * abs(low) else None
        except (Unsupported, MemoryError):
            return None

    def least_envelope(self, shape: patterns.Envelope, body: Term, by_type: bool) -> Table | None:
        """A ball around each entry."""
        frame, sorts = self.rough.frame, shape.function.sort.parts
        try:
            with np.errstate(all="ignore"):
                possible, scope = self._outcomes(shape.draws, body)
                position = np.zeros(1, int)
                for argument, sort in zip(shape.arguments, sorts, strict=False):
                    code = array_laws.classify(
                        self.rough.value(argument, scope), sort, frame, self.rough.numbers, by_type
                    )
                    position = position * frame.count(sort, by_type) + code
                heights = self.rough.value(shape.lower, scope)
                possible = np.broadcast_to(possible, np.broadcast_shapes(possible.shape, heights.shape, position.shape))
                position, heights = rearranged(
                    lambda a: np.broadcast_to(a, possible.shape)[possible], (position, heights)
                )
                entries = _greatest(heights, position, math.prod(frame.shape(shape.function.sort, by_type)))
                return Table(entries, by_type) if entries else None
        except (Unsupported, MemoryError):
            return None


def _greatest(heights: Interval, position: Array, size: int) -> list[Value] | None:
    """The greatest height at each position, or 0 where there is none."""
    if not (heights.low <= heights.high).all() or size > 10**7:
        return None
    scale, ends = np.full(size, -(2**50)), np.full((2, size), -np.inf)
    np.maximum.at(scale, position, heights.exponent)
    for end, values in zip(ends, heights.at_scale(scale[position]), strict=True):
        np.maximum.at(end, position, values)
    rows = zip(*ends.tolist(), scale.tolist(), strict=True)
    return [
        ZERO if high == -np.inf or low == high == 0 else RealBall(arb(low).union(arb(high)) * arb(2) ** k)
        for low, high, k in rows
    ]
