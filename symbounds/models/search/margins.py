"""How nearly a statement fails, as a continuous function of the model: what the optimiser climbs."""

from functools import reduce

import numpy as np

from symbounds.models import patterns
from symbounds.models.arrays.evaluator import ArrayEvaluator, Axes
from symbounds.models.arrays.floats import Floats, margin
from symbounds.models.arrays.layout import Array, Cloud, Unsupported, Values, axis, check_size, padded
from symbounds.models.events import AllEvents, all_events
from symbounds.models.exact.quantifiers import TILTS, TRIAL_NUMBERS, denied_confidence
from symbounds.models.values import Frame
from symbounds.terms import INT, REAL, Draws, Term, event_of, is_function, opened

FLOATS = Floats()
_TRIALS = FLOATS.of(TRIAL_NUMBERS)
_STRENGTHS = np.array([tilt for tilt in TILTS if abs(tilt) in (1, 4, 16, 64)])
# Rates for a moment generating function, in units of one over the range of the variable.
_RATES = np.geomspace(0.25, 48, 11)
_NEARBY = (_RATES[1] / _RATES[0]) ** np.array([-0.4, -0.2, 0.2, 0.4])
# The worst rate may still fall between two of those tried.
_CAUTION = 1.004


class Margins(ArrayEvaluator):
    """`effort` estimates the microseconds spent, from the work done and not from a clock.

    `cautious` errs on the side of failure, as suits a hypothesis. `lenient` lets an inequality in the goal hold where a
    side is undefined. With `breadth`, an event counts as too likely only if that share of the outcomes lies in it.
    """

    def __init__(self, frame: Frame, values: Values, notes: patterns.Notes, lenient: bool) -> None:
        super().__init__(frame, values, FLOATS, notes)
        self.effort = 0.0
        # The factor by which the limit of the last moment bound would have to grow, for the bound to be tight.
        self.shortage = np.ones(1)
        self.cautious, self.lenient, self.breadth = False, lenient, np.zeros(1)

    def _compute(self, term: Term, scope: Axes) -> Array:
        result = super()._compute(term, scope)
        self.effort += 14 + 0.008 * getattr(result, "weights", np.empty(0) if term.sort.parts else result).size
        return result

    def statement(self, term: Term, scope: Axes) -> Array:
        if term.op not in ("le", "lt"):
            return super().statement(term, scope)
        if all(side.sort == INT for side in term.args):
            return np.sign(super().statement(term, scope))
        strict = term.op == "lt"
        for side in (1, 0):
            draws, event = self.note(term.args[side], _probability)
            if event is not None:
                other = self.value(term.args[1 - side], scope)
                return self._at_most(draws, event, 1 - other if side else other, strict, scope, complement=side == 1)
        gap, scale = 0.0, 0.0
        for direction, part in self.note(term, _summands):
            value = self.value(part, scope)
            check_size(value, np.asarray(gap))
            gap, scale = gap + direction * value, scale + np.abs(value)
        found = margin(gap, scale, strict)
        return np.where(np.isnan(gap), 0.5, found) if self.lenient and not self.cautious else found

    def _at_most(self, draws: Draws, event: Term, limit: Array, strict: bool, scope: Axes, complement: bool) -> Array:
        """The margin of Pr(event) ≤ limit. It is too likely if, for some s > 0, it is too likely to hold by s."""
        clouds, inner = self.drawn(draws, event, scope)
        check_size(*(cloud.weights for cloud in clouds))
        weights = reduce(np.multiply, [cloud.weights for cloud in clouds])
        truths = self.value(event, inner)
        check_size(weights, truths)
        truths, weights = np.broadcast_arrays(np.where(weights > 0, -truths if complement else truths, -1.0), weights)
        truths, weights = (part.reshape(-1, *part.shape[len(draws) :]) for part in (truths, weights))
        order = np.argsort(-truths, axis=0)
        truths, mass = np.take_along_axis(truths, order, 0), np.take_along_axis(weights, order, 0).cumsum(0)
        # In a tail bound, relative gaps shrink with the level; left so, they would draw every search to a level of 0.
        truths = truths * (1 - np.log(np.fmin(np.fmax(limit, 1e-12), 1)))
        enough = axis(np.arange(1, len(mass) + 1), mass.ndim - 1) > self.breadth * len(mass)
        # Odds are compared, or a limit near 1 would look nearly broken.
        beyond = margin(mass - limit, np.abs(mass * (1 - limit)) + np.abs(limit * (1 - mass)), not strict)
        excess = np.where(enough, np.minimum(truths, beyond), -np.inf).max(0)
        self.effort += 60 + 0.06 * mass.size
        defined, possible = FLOATS.defined(limit), np.ones(1, bool)
        for cloud in clouds:
            worst = padded(np.where(possible, np.sign(cloud.defined), 1.0), inner.rank)
            defined, possible = np.minimum(defined, worst.min(tuple(range(len(draws))))), possible & cloud.positive
        return np.minimum(-np.maximum(excess, np.sign(FLOATS.below(limit, np.zeros(1), not strict))), defined)

    def for_all(self, term: Term, scope: Axes) -> Array:
        variable, body = opened(term)
        if confidence := self.note(term, denied_confidence):
            allowed = 1 - self.value(confidence.level, scope)
            return -self._at_most(confidence.draws, confidence.event, allowed, False, scope, complement=True)
        if bound := self.note(term, patterns.moment_bound):
            return self._moment_margin(bound, scope)
        if events := self.note(term, all_events):
            return self.value(self.note(term, _at_single_points, events), scope)
        if is_function(variable.sort):
            raise Unsupported
        if variable.sort == REAL and not self.note(body, patterns.readers, variable):
            values = axis(_TRIALS, scope.rank)
        elif variable.sort == INT:
            values = axis(np.arange(self.frame.first_index - 2.0, min(self.frame.indices, 64) + 2), scope.rank)
        elif variable.sort.kind == "distribution":
            values = self._posteriors(variable, body, scope)
        else:
            values = self.every(variable.sort, scope.rank)
        return self.over(variable, values, body, scope)

    def _moment_margin(self, bound: patterns.MomentBound, scope: Axes) -> Array:
        """Compares the limit with the least one that the rates tried would allow."""
        clouds, inner = self.drawn(bound.draws, bound.deviation, scope)
        weights = reduce(np.multiply, [cloud.weights for cloud in clouds])
        x = self.value(bound.deviation, inner)
        check_size(weights, x, axis(_RATES, inner.rank))
        x, weights = np.broadcast_arrays(np.where(weights > 0, x, 0.0), weights)
        x, weights = (part.reshape(-1, *part.shape[len(clouds) :]) for part in (x, weights))
        width = x.max(0) - x.min(0) + 1e-12
        rates, scale = axis(_RATES, scope.rank) / width, self.value(bound.scale, scope)
        needed = (weights * x * x).sum(0) / 2 if bound.centred else np.zeros(1)

        def ratios(rates: Array) -> Array:
            moments = np.einsum("j...,kj...->k...", weights, np.exp(rates[:, None] * x))
            return np.log(moments) * (1 - scale * rates) / rates**2

        for sign in bound.signs:
            coarse = ratios(sign * rates)
            worst = _RATES[coarse.argmax(0)]
            fine = np.maximum(coarse.max(0), ratios(sign * axis(_NEARBY, scope.rank) * worst / width).max(0))
            needed = np.maximum(needed, fine * np.where(self.cautious & (worst > 0.3), _CAUTION, 1))
        self.effort += 100 + 0.2 * x.size
        needed, half = np.where(width < 1e-9, 0.0, needed), self.value(bound.half_proxy, scope)
        self.shortage = (needed / half).max(tuple(range(scope.rank - 1)))
        return FLOATS.below(needed, half, False)

    def _posteriors(self, variable: Term, body: Term, scope: Axes) -> Cloud:
        """Some of those that the exact evaluator tries, along a new axis."""
        element, rank = variable.sort.parts[0], scope.rank
        if element.kind != "space":
            raise Unsupported
        size = self.frame.size(element)
        points = axis(np.arange(size), rank)
        rivals = (self.value(law, scope).at_rank(rank) for law in self.note(body, patterns.rival_laws, variable))
        priors = [law.weights for law in rivals if law.dense] or [np.full(points.shape, 1 / size)]
        found = [*((points == point) * 1.0 for point in range(size)), *priors]
        for tilt in self.note(body, patterns.tilts, variable):
            scores = np.nan_to_num(self.value(tilt.args[1], scope.bind(tilt.args[0], points)))
            scores = padded(scores, rank + 1) * axis(_STRENGTHS, rank + 1)
            for prior in priors:
                shares = prior * np.exp(np.maximum(scores - scores.max(1, keepdims=True), -200))
                found.extend(shares / shares.sum(1, keepdims=True))
        weights = np.stack(np.broadcast_arrays(*found), axis=1)
        return Cloud(axis(np.arange(size), rank + 1), weights, weights > 0, rank + 1, dense=True)


def _at_single_points(_: Term, events: AllEvents) -> Term:
    return events.at_single_points()


def _probability(term: Term) -> tuple[Draws, Term | None]:
    draws, integrand = patterns.nest(term, "integral")
    return draws, event_of(integrand) if draws else None


def _summands(relation: Term) -> list[tuple[int, Term]]:
    def split(term: Term, direction: int) -> list[tuple[int, Term]]:
        if term.op not in ("add", "neg") or term.alias:
            return [(direction, term)]
        return [part for arg in term.args for part in split(arg, -direction if term.op == "neg" else direction)]

    return split(relation.args[0], -1) + split(relation.args[1], 1)
