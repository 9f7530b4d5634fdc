"""The optimiser's schedule: shapes from small to large, a climb on each, and certification of what fails."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np

from symbounds.limits import OutOfTime, seconds_left
from symbounds.models.arrays.layout import Unsupported, cell_limit
from symbounds.models.search.climbing import Climb, Peak
from symbounds.models.search.genome import Genome
from symbounds.models.search.margins import FLOATS
from symbounds.models.search.restatement import Restatement
from symbounds.models.search.rounding import rounded
from symbounds.models.search.schedule import Shape, shapes
from symbounds.models.search.witness import FoundModel, witness_from

MOST_GENES = 400
MOST_CELLS = 2_000_000
EFFORT_PER_SECOND = 600_000
"""In the units of `Margins.effort`. It leaves room, so that the clock seldom ends a search."""
CERTIFYING_EFFORT, EFFORT_PER_STEP = 15_000, 6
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
    """`reserve` is a witness that is not plain, if one is known already."""

    def __init__(self, problem: Restatement, seconds: float, seed: int, reserve: FoundModel | None) -> None:
        self.problem, self.effort = problem, seconds * EFFORT_PER_SECOND
        self.random, self.draws = np.random.default_rng(seed), Random(seed)
        self.attempts = problem.attempts(Random(seed + 1))
        self.visits: dict[Genome, Visit] = {}
        self.pointless: set[str] = set()
        self.found: FoundModel | None = None
        self.lenient = False
        self._offer(reserve)

    def spend(self, effort: float) -> None:
        self.effort -= effort
        if self.effort < 0:
            raise Spent
        seconds_left()

    def run(self) -> FoundModel | None:
        with suppress(Spent, OutOfTime), np.errstate(all="ignore"), cell_limit(MOST_CELLS):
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
                self._offer(self._sample(3 if self.visits else 100))
        return self.found

    def _offer(self, found: FoundModel | None) -> None:
        """A failure only because a side is undefined is kept in reserve, while a plainer one is sought briefly."""
        if found is None:
            return
        if found.is_plain or self.found is None:
            self.found = found
        if found.is_plain:
            raise Spent
        self.lenient, self.effort = True, min(self.effort, TIDYING_EFFORT)

    def _sample(self, count: int) -> FoundModel | None:
        """Exact draws reach what arrays cannot evaluate."""
        for attempt in itertools.islice(self.attempts, count):
            self.spend(EFFORT_PER_STEP * attempt.steps + 1000)
            if attempt.truth and (found := witness_from(self.problem, attempt.model)):
                return found
        self.spend(1000)
        return None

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

    def _climb(self, genome: Genome, generations: int) -> FoundModel | None:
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
        found = witness_from(self.problem, genome.model(exact))
        # Overflow looks like an undefined side, and would mislead every later climb too.
        if found is None and not Climb(genome, True, self.spend).failure(FLOATS.of(exact)[:, None]).item() > 0:
            self.lenient = True
        return found


def _singletons(shape: Shape) -> list[str]:
    return [name for name, size in shape.frame.sizes.items() if size == 1]


def _distance(peak: Peak) -> float:
    """A score of almost 0 is a bound met with equality, which more climbing seldom breaks."""
    return 0.1 if peak.score > -2e-3 else max(-peak.score, 0.02)
