"""Optimising the models of one shape towards a failure."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from symbounds.models.arrays.layout import Array, Unsupported
from symbounds.models.search.evolution import Evolution
from symbounds.models.search.genome import Genome
from symbounds.models.search.margins import Margins

BROOD, MOST_RUNS, POLISHING = 24, 8, 6
# The number of runs is this over the effort of a first look.
_AFFORDABLE = 24_000
_PLAIN_GENES = np.array([0.0, 0.0, math.asinh(1), -math.asinh(1), -2.0, 2.0])


class Peak(NamedTuple):
    score: float
    genes: Array
    cells: Array


class Climb:
    """`spend` is told the effort as it is made, and may raise to stop the climb. For `lenient`, see `Margins`."""

    def __init__(self, genome: Genome, lenient: bool, spend: Callable[[float], None]) -> None:
        self.genome, self.problem, self.lenient, self.spend = genome, genome.problem, lenient, spend
        self.effort = 0.0

    def _margins(self, cells: Array) -> Margins:
        return Margins(self.genome.frame, self.genome.arrays(cells), self.problem.notes, self.lenient)

    def failure(self, cells: Array) -> Array:
        margins = self._margins(cells)
        return -margins.value(self.problem.goal, margins.root)

    def score(self, cells: Array, breadth: Array = 0.0) -> Array:
        """Positive only where the constraints hold and the goal fails; larger where both do so clearly."""
        margins = self._margins(cells)
        margins.breadth = breadth
        failure = -margins.value(self.problem.goal, margins.root)
        shortfall, slack = np.zeros(cells.shape[1]), failure
        margins.cautious, margins.breadth = True, np.zeros(1)
        for constraint in self.problem.constraints:
            with suppress(Unsupported):
                met = margins.value(constraint, margins.root)
                shortfall, slack = shortfall + np.minimum(met, 0), np.minimum(slack, 4 * met + 0.2)
        self.effort = margins.effort + 200 + 0.05 * cells.size
        self.spend(self.effort)
        near = np.minimum(failure, 0) + 3 * shortfall
        return np.nan_to_num(np.where((shortfall < 0) | (failure <= 0), near, slack), nan=-9)

    def _cells(self, genes: Array, tight: Array) -> Array:
        """Where `tight`, σ is put just above the least that the loss allows, which spares the optimiser a ridge."""
        cells, proxy = self.genome.cells(genes), self.problem.proxy
        if proxy and tight.any():
            margins = self._margins(cells)
            margins.cautious = True
            with suppress(Unsupported):
                margins.value(proxy.hypothesis, margins.root)
                factor = (1.002 * margins.shortage) ** (1 / proxy.power)
                cells[self.genome.starts[proxy.variable]] *= np.where(tight & (factor > 0), factor, 1)
            self.spend(margins.effort + 100)
        return cells

    def in_units_of_sigma(self, cells: Array) -> Array:
        """The same failure with σ = 1 and the loss scaled to match, if that is still one: it reads better."""
        if (proxy := self.problem.proxy) is None:
            return cells
        scaled, unit = cells.copy(), cells[self.genome.starts[proxy.variable]]
        for block in self.genome.blocks:
            if block.kind == "real" and block.owner in proxy.hypothesis.free:
                scaled[block.span] /= unit
        return scaled if self.score(scaled[:, None]).item() > 0 else cells

    def peak(self, generations: int, earlier: Peak | None, random: np.random.Generator) -> Peak:
        size = max(self.genome.genes, 1)
        # A first look, at random and at plain values with ties, also shows what a batch costs.
        genes = np.hstack([1.3 * random.standard_normal((size, 32)), random.choice(_PLAIN_GENES, (size, 32))])
        cells = self._cells(genes, np.arange(64) < 24)
        scores = self.score(cells)
        best = _best(scores, genes, cells)
        runs = int(np.clip(_AFFORDABLE / self.effort, 2, MOST_RUNS))
        starts, steps = random.standard_normal((runs, size)), np.full(runs, 0.7)
        if earlier:
            # Half the runs start from the best so far with some genes drawn afresh, which revives unused points.
            kept = random.random((runs // 2, size)) > random.uniform(0.1, 0.5, (runs // 2, 1))
            starts[: runs // 2] = np.where(kept, np.clip(earlier.genes, -3, 3), starts[: runs // 2])
            steps[: runs // 2] = 0.25
        else:
            starts[: runs // 2] = genes[:, np.argsort(-scores[:32])[: runs // 2]].T
        # Left alone, each run settles on one failing outcome; a tight bound breaks only when several add up.
        breadth = np.repeat(random.permutation(np.linspace(0, 0.85, runs)), BROOD)
        tight = np.repeat(random.random(runs) < 0.85, BROOD)
        evolution, records, stalled = Evolution(starts, steps, BROOD, random), np.full(runs, -np.inf), 0
        left = generations if self.genome.genes else 0
        while left > 0 and stalled < 8 + generations // 8:
            genes = evolution.ask()
            cells = self._cells(genes, tight)
            scores = self.score(cells, breadth)
            evolution.tell(scores)
            self.spend(200 + 0.03 * genes.size)
            leaders = scores.reshape(runs, -1).max(1)
            gains = (leaders > records + 0.01 * np.abs(leaders)) & (np.abs(leaders) > 1e-7)
            records, stalled = np.maximum(records, leaders), 0 if gains.any() else stalled + 1
            # The first failure is followed for a little while, to leave room for rounding.
            left = (
                POLISHING
                if best.score <= 0 < scores.max()
                else min(left, POLISHING) - 1
                if best.score > 0
                else left - 1
            )
            best = _best(scores, genes, cells) if scores.max() > best.score else best
        return best


def _best(scores: Array, genes: Array, cells: Array) -> Peak:
    return Peak(float(scores.max()), genes[:, scores.argmax()], cells[:, scores.argmax()])
