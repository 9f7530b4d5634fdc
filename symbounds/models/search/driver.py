"""The search: shapes from small to large, the optimiser on each, and certification of whatever looks like a failure."""

import itertools
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from random import Random

import numpy as np
from flint import fmpq

from symbounds.errors import InputError
from symbounds.models.arrays.floats import TIE
from symbounds.models.arrays.layout import Array, Unsupported
from symbounds.models.certification import certify
from symbounds.models.drawing import draw_model
from symbounds.models.evaluation import Evaluation
from symbounds.models.model import Model
from symbounds.models.search.evolution import Evolution
from symbounds.models.search.genome import Genome, Shape
from symbounds.models.search.margins import Margins
from symbounds.models.search.problem import Problem
from symbounds.models.search.rounding import rounded
from symbounds.models.values import Frame
from symbounds.terms import Term

SIZES = (1, 2, 3, 4, 6, 8)
LENGTHS = (1, 2, 3, 4, 6, 10, 20, 50, 200)
MOST_GENES = 400
BROOD, MOST_RUNS = 24, 8
EFFORT_PER_SECOND = 600_000
"""In the units of `Margins.effort`. It leaves room, so that the clock seldom ends a search."""
CERTIFYING_EFFORT, CERTIFYING_WORK = 15_000, 200_000
_PLAIN_GENES = np.array([0.0, 0.0, math.asinh(1), -math.asinh(1), -2.0, 2.0])


class Spent(Exception):
    """The budget has run out."""


class Search:
    def __init__(self, claim: Term, hypotheses: list[Term], seconds: float, seed: int) -> None:
        self.deadline, self.effort = time.monotonic() + seconds, seconds * EFFORT_PER_SECOND
        self.problem = Problem(claim, hypotheses)
        self.random, self.draws = np.random.default_rng(seed), Random(seed)
        self.last_effort = 0.0

    def spend(self, effort: float) -> None:
        self.effort -= effort
        if self.effort < 0 or time.monotonic() > self.deadline:
            raise Spent

    def run(self) -> Model | None:
        with suppress(Spent), np.errstate(all="ignore"):
            waiting, genomes = self._genomes(), list[Genome]()
            for sweep in itertools.count():
                genomes += itertools.islice(waiting, 5 * 2 ** min(sweep, 3))
                for genome in list(genomes):
                    try:
                        if found := self._climb(genome, 25 * 2 ** min(sweep, 3)):
                            return found
                    except Unsupported:
                        genomes.remove(genome)
                if found := self._sample(3 if genomes else 100):
                    return found
        return None

    def _sample(self, count: int) -> Model | None:
        """Exact draws reach what arrays cannot evaluate."""
        for _ in range(count):
            self.spend(CERTIFYING_EFFORT)
            with suppress(InputError):
                model = draw_model([self.problem.goal], self.draws, self.problem.constraints, attempts=3)
                if model and (found := self._certified(Model(model.frame, model.values, self.problem.subset))):
                    return found
        return None

    def _certified(self, searched: Model) -> Model | None:
        model = self.problem.realised(searched)
        result = certify(self.problem.claim, self.problem.hypotheses, model, CERTIFYING_WORK) if model else None
        return result.model if result else None

    def _genomes(self) -> Iterator[Genome]:
        for shape in self._shapes():
            with suppress(Unsupported):
                self.spend(300)
                if (genome := Genome(self.problem, shape)).genes <= MOST_GENES:
                    yield genome

    def _shapes(self) -> list[Shape]:
        """Cheap and promising ones first: spaces of two or three points, and the shortest sample allowed."""
        problem, ranked = self.problem, []
        kinds = {
            (sort.kind, sort.parts[0].kind) for whole in problem.sorts for sort in (whole, *whole.parts) if sort.parts
        }
        has_atoms = any(kind == "distribution" and inner != "space" for kind, inner in kinds)
        reads_samples = any(part.kind == "sequence" for v in problem.variables for part in v.sort.parts[:-1])
        names = [*problem.spaces, *([""] if has_atoms else [])]
        grid = list(itertools.islice(itertools.product(SIZES, repeat=len(names)), 216)) if len(names) < 4 else []
        grid = grid or [(size,) * len(names) for size in SIZES] + [
            tuple(self.draws.choices(SIZES[:4], k=len(names))) for _ in range(50)
        ]
        for order, integers in enumerate(self._integer_values()):
            length = max([1, *(integers[size] for size in problem.lengths)])
            for sizes in grid:
                chosen = dict(zip(names, sizes, strict=True))
                atoms = chosen.pop("", 2)
                frame = Frame(chosen, length, max([length, *integers.values()]))
                cost = 0.8 * order + sum({1: 0.7, 2: 0, 3: 0.5}.get(size, size / 2.5) for size in sizes)
                for symmetric in (True, False) if reads_samples and length > 1 else (False,):
                    extra = 0 if symmetric or not reads_samples else 0.7 * (length - 1)
                    ranked.append((cost + extra, len(ranked), Shape(frame, integers, atoms, symmetric)))
        return [shape for *_, shape in sorted(ranked)]

    def _integer_values(self) -> list[dict[Term, int]]:
        """Values of the integer variables that the constraints on them alone allow."""
        problem, names = self.problem, self.problem.integers
        own = [part for part in problem.constraints if part.free <= set(names)]
        options = []
        for name in names:
            low = problem.ranges[name].low
            first = int(low.ceil()) if low is not None and 1 < low <= 10**4 else 1
            options.append(
                [*(first - 1 + size for size in LENGTHS[:2]), 0, *(first - 1 + size for size in LENGTHS[2:]), -1]
            )
        ranks = itertools.islice(
            itertools.product(range(len(LENGTHS) + 2 if len(names) < 4 else 2), repeat=len(names)), 2000
        )
        found = []
        for rank in sorted(ranks, key=sum):
            integers = {name: values[k] for name, values, k in zip(names, options, rank, strict=True)}
            evaluation = Evaluation(Model(Frame(), {name: fmpq(value) for name, value in integers.items()}))
            if all(evaluation.truth(part) is not False for part in own):
                found.append(integers)
            if len(found) == 24:
                break
        return found

    def _score(self, genome: Genome, cells: Array) -> Array:
        """Positive just where the constraints hold and the goal fails; larger where both do so clearly."""
        margins = Margins(genome.frame, genome.arrays(cells), self.problem.notes)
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

    def _climb(self, genome: Genome, generations: int) -> Model | None:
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
        if top <= 0:
            return None
        model = genome.model(rounded(genome, best, lambda batch: self._score(genome, batch)))
        found = self._certified(model)
        self.effort -= CERTIFYING_EFFORT
        return found
