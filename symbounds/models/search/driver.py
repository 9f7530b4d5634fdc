"""The search: shapes from small to large, the optimiser on each, and certification of whatever looks like a failure."""

import itertools
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from random import Random

import numpy as np

from symbounds.errors import InputError
from symbounds.models.arrays.floats import TIE
from symbounds.models.arrays.layout import Array, Unsupported
from symbounds.models.certification import certify
from symbounds.models.drawing import draw_model
from symbounds.models.model import Model
from symbounds.models.search.evolution import Evolution
from symbounds.models.search.genome import Genome
from symbounds.models.search.margins import FLOATS, Margins
from symbounds.models.search.problem import Problem
from symbounds.models.search.rounding import rounded
from symbounds.models.search.shapes import shapes
from symbounds.terms import Term

MOST_GENES = 400
BROOD, MOST_RUNS = 24, 8
EFFORT_PER_SECOND = 600_000
"""In the units of `Margins.effort`. It leaves room, so that the clock seldom ends a search."""
CERTIFYING_EFFORT, CERTIFYING_WORK = 15_000, 200_000
TIDYING_EFFORT = 200_000
_PLAIN_GENES = np.array([0.0, 0.0, math.asinh(1), -math.asinh(1), -2.0, 2.0])


class Spent(Exception):
    """The search is over."""


class Search:
    def __init__(self, claim: Term, hypotheses: list[Term], seconds: float, seed: int) -> None:
        self.deadline, self.effort = time.monotonic() + seconds, seconds * EFFORT_PER_SECOND
        self.problem = Problem(claim, hypotheses)
        self.random, self.draws = np.random.default_rng(seed), Random(seed)
        self.last_effort = 0.0
        self.distances: dict[Genome, float] = {}
        self.found: Model | None = None
        self.lenient = False

    def spend(self, effort: float) -> None:
        self.effort -= effort
        if self.effort < 0 or time.monotonic() > self.deadline:
            raise Spent

    def run(self) -> Model | None:
        with suppress(Spent), np.errstate(all="ignore"):
            waiting = self._genomes()
            for sweep in itertools.count():
                # New shapes share the time with second visits to those that came closest.
                count = 6 * 2 ** min(sweep, 2)
                closest = sorted(self.distances, key=self.distances.__getitem__)[: count // 2]
                for genome in itertools.chain(closest, itertools.islice(waiting, count)):
                    try:
                        self._offer(self._climb(genome, 150 if genome in self.distances else 30 * 2 ** min(sweep, 1)))
                    except Unsupported:
                        self.distances.pop(genome, None)
                self._offer(self._sample(1 if self.distances else 100))
        return self.found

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
                if model and (found := self._certified(Model(model.frame, model.values, self.problem.subset))):
                    return found, True
        return None

    def _certified(self, searched: Model) -> Model | None:
        model = self.problem.realised(searched)
        result = certify(self.problem.claim, self.problem.hypotheses, model, CERTIFYING_WORK) if model else None
        return result.model if result else None

    def _genomes(self) -> Iterator[Genome]:
        for shape in shapes(self.problem, self.draws):
            with suppress(Unsupported):
                self.spend(500)
                if (genome := Genome(self.problem, shape)).genes <= MOST_GENES:
                    yield genome

    def _score(self, genome: Genome, cells: Array) -> Array:
        """Positive just where the constraints hold and the goal fails; larger where both do so clearly."""
        margins = Margins(genome.frame, genome.arrays(cells), self.problem.notes, self.lenient)
        failure = -margins.value(self.problem.goal, margins.root)
        shortfall, slack = np.zeros(cells.shape[1]), failure
        margins.cautious = True
        for constraint in self.problem.constraints:
            with suppress(Unsupported):
                met = margins.value(constraint, margins.root)
                shortfall, slack = shortfall + np.minimum(met, 0), np.minimum(slack, np.where(met > TIE, 4 * met, 1))
        self.last_effort = margins.effort + 200 + 0.05 * cells.size
        self.spend(self.last_effort)
        return np.nan_to_num(
            np.where((shortfall < 0) | (failure <= 0), np.minimum(failure, 0) + 3 * shortfall, slack), nan=-9
        )

    def _climb(self, genome: Genome, generations: int) -> tuple[Model, bool] | None:
        size = max(genome.genes, 1)
        # A first look, at random and at plain values with ties, also shows what a batch costs.
        genes = np.hstack([1.3 * self.random.standard_normal((size, 32)), self.random.choice(_PLAIN_GENES, (size, 32))])
        cells = genome.cells(genes)
        scores = self._score(genome, cells)
        best, top = cells[:, scores.argmax()], scores.max()
        runs = int(np.clip(24_000 / self.last_effort, 2, MOST_RUNS))
        starts = self.random.standard_normal((runs, size))
        starts[: runs // 2] = genes[:, np.argsort(-scores[:32])[: runs // 2]].T
        evolution, records, stalled = Evolution(starts, BROOD, self.random), np.full(runs, -np.inf), 0
        left = generations if genome.genes else 0
        while left > 0 and stalled < 8 + generations // 8:
            cells = genome.cells(evolution.ask())
            scores = self._score(genome, cells)
            evolution.tell(scores)
            self.spend(200 + 0.03 * runs * BROOD * size)
            leaders = scores.reshape(runs, -1).max(1)
            stalled = (
                0 if ((leaders > records + 0.01 * np.abs(leaders)) & (np.abs(leaders) > 1e-7)).any() else stalled + 1
            )
            records = np.maximum(records, leaders)
            if scores.max() > top:
                # The first failure is followed for a little while, to leave room for rounding.
                left = 8 if top <= 0 < scores.max() else left
                best, top = cells[:, scores.argmax()], scores.max()
            left = min(left, 8) - 1 if top > 0 else left - 1
        self.distances[genome] = 2 * min(self.distances.get(genome, np.inf), max(-top, 1e-3))
        exact = rounded(genome, best, lambda batch: self._score(genome, batch)) if top > 0 else None
        if exact is None:
            return None
        self.effort -= CERTIFYING_EFFORT
        model = self._certified(genome.model(exact))
        margins = Margins(genome.frame, genome.arrays(FLOATS.of(exact)[:, None]), self.problem.notes, lenient=True)
        return (model, bool(margins.value(self.problem.goal, margins.root).item() < 0)) if model else None
