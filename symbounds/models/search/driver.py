"""The search: shapes from small to large, the optimiser on each, and certification of whatever looks like a failure."""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from symbounds.errors import InputError
from symbounds.models.arrays.layout import Unsupported
from symbounds.models.certification import certify
from symbounds.models.drawing import draw_model
from symbounds.models.model import Model
from symbounds.models.search.climbing import Climb, Peak
from symbounds.models.search.genome import Genome
from symbounds.models.search.margins import FLOATS
from symbounds.models.search.problem import Problem
from symbounds.models.search.rounding import rounded
from symbounds.models.search.shapes import Shape, shapes
from symbounds.models.search.shrinking import shrunk
from symbounds.terms import Term

MOST_GENES = 400
GRACE = 3
"""Seconds of processor time past the budget, so that the work and not the clock ends a short search."""
EFFORT_PER_SECOND = 600_000
"""In the units of `Margins.effort`. It leaves room, so that the clock seldom ends a search."""
CERTIFYING_EFFORT, CERTIFYING_WORK = 15_000, 200_000
HOPELESS = -0.8
"""A score this low, in a shape where a space has one point, rules out such shapes until the others run out."""
TIDYING_EFFORT = 200_000


class Spent(Exception):
    """The search is over."""


class Visit(NamedTuple):
    """The best that a shape has given. `distance` is how far from failing, and grows with idle visits."""

    distance: float
    peak: Peak


class Search:
    def __init__(self, claim: Term, hypotheses: list[Term], seconds: float, seed: int) -> None:
        self.deadline, self.effort = time.process_time() + seconds + GRACE, seconds * EFFORT_PER_SECOND
        self.problem = Problem(claim, hypotheses)
        self.random, self.draws = np.random.default_rng(seed), Random(seed)
        self.visits: dict[Genome, Visit] = {}
        self.pointless: set[str] = set()
        self.found: Model | None = None
        self.lenient = False

    def spend(self, effort: float) -> None:
        self.effort -= effort
        if self.effort < 0 or time.process_time() > self.deadline:
            raise Spent

    def run(self) -> Model | None:
        with suppress(Spent), np.errstate(all="ignore"):
            waiting = self._genomes()
            for sweep in itertools.count():
                # New shapes share the time with second visits to those that came closest.
                count = 10 if sweep == 0 else 15
                closest = sorted(self.visits, key=lambda genome: self.visits[genome].distance)[: min(3 * sweep, 9)]
                for genome in itertools.chain(closest, itertools.islice(waiting, count)):
                    try:
                        self._offer(self._climb(genome, 100 if genome in self.visits else min(25 + 20 * sweep, 65)))
                    except Unsupported:
                        self.visits.pop(genome, None)
                self._offer(self._sample(1 if self.visits else 100))
        return self.found and shrunk(self.found, self._certified)

    def _offer(self, found: tuple[Model, bool] | None) -> None:
        """A failure only because a side is undefined is kept in reserve, while a plainer one is sought briefly."""
        if found is None:
            return
        model, is_plain = found
        if is_plain or self.found is None:
            self.found = model
        if is_plain:
            raise Spent
        self.lenient, self.effort = True, min(self.effort, TIDYING_EFFORT)

    def _sample(self, count: int) -> tuple[Model, bool] | None:
        """Exact draws reach what arrays cannot evaluate."""
        for _ in range(count):
            self.spend(CERTIFYING_EFFORT)
            with suppress(InputError):
                model = draw_model([self.problem.goal], self.draws, self.problem.constraints, attempts=3)
                if model and (
                    found := self._certified(self.problem.realised(replace(model, subset=self.problem.subset)))
                ):
                    return found, True
        return None

    def _certified(self, model: Model | None) -> Model | None:
        result = certify(self.problem.claim, self.problem.hypotheses, model, CERTIFYING_WORK) if model else None
        return result.model if result else None

    def _genomes(self) -> Iterator[Genome]:
        def in_order() -> Iterator[Shape]:
            postponed = []
            for shape in shapes(self.problem, self.draws):
                if self.pointless.isdisjoint(_singletons(shape)):
                    yield shape
                else:
                    postponed.append(shape)
            yield from postponed

        for shape in in_order():
            with suppress(Unsupported):
                self.spend(500)
                if (genome := Genome(self.problem, shape)).genes <= MOST_GENES:
                    yield genome

    def _climb(self, genome: Genome, generations: int) -> tuple[Model, bool] | None:
        climb, earlier = Climb(genome, self.lenient, self.spend), self.visits.get(genome)
        peak = climb.peak(generations, earlier and earlier.peak, self.random)
        if peak.score < HOPELESS and len(lone := _singletons(genome.shape)) == 1:
            self.pointless.update(lone)
        if peak.score <= 0:
            improved = earlier is None or peak.score > 0.95 * earlier.peak.score
            self.visits[genome] = (
                Visit(1.4 * earlier.distance, earlier.peak)
                if earlier and not improved
                else Visit(_distance(peak), peak)
            )
            return None
        self.visits[genome] = Visit(1.0, peak._replace(score=-1.0))
        exact = rounded(genome, climb.in_units_of_sigma(peak.cells), climb.score)
        if exact is None:
            return None
        self.effort -= CERTIFYING_EFFORT
        model = self._certified(self.problem.realised(genome.model(exact)))
        is_plain = bool(Climb(genome, True, self.spend).failure(FLOATS.of(exact)[:, None]).item() > 0)
        # Overflow looks like an undefined side, and would mislead every later climb too.
        self.lenient |= model is None and not is_plain
        return (model, is_plain) if model else None


def _singletons(shape: Shape) -> list[str]:
    return [name for name, size in shape.frame.sizes.items() if size == 1]


def _distance(peak: Peak) -> float:
    """A score of almost 0 is a bound met with equality, which more climbing seldom breaks."""
    return 0.1 if peak.score > -2e-3 else max(-peak.score, 0.02)
