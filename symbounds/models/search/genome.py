"""The models of one shape as vectors.

`Genome.cells` turns unconstrained genes into cells: the numbers, probabilities and choices that a model file lists.
Cells turn into arrays for a whole batch of models, or, once rational, into one exact model.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from flint import fmpq

from symbounds.models.arrays.layout import Array, Cloud, Rows, Unsupported, Values, axis, looked_up, rearranged
from symbounds.models.model import Model
from symbounds.models.search.restatement import Restatement
from symbounds.models.search.schedule import Shape
from symbounds.models.stated_limits import StatedRange
from symbounds.models.values import FiniteLaw, Listed, Table, TypeClass, Value, relabelled
from symbounds.terms import Sort, Term, is_function

MOST_CELLS = 2500
_ALONE = np.zeros(1, int)


class Indexing(NamedTuple):
    """How the rows of a table share genes: as sums, by `mixing`, and with the row that a turn takes each to."""

    owner: Term
    mixing: Array
    turn: Array


@dataclass(frozen=True)
class Block:
    """`rows` runs of `width` cells. A run of probabilities sums to one, and a choice is below `allowed.high`.

    `ties` gives the gene at each place before any `mixing`, and `groups` says which cells are bound to be equal.
    """

    owner: Term
    kind: str
    start: int
    rows: int
    width: int
    allowed: StatedRange
    mixing: Array
    ties: Array
    groups: Array

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.rows * self.width)

    @property
    def genes(self) -> int:
        return int(self.ties.max()) + 1

    def decoded(self, genes: Array) -> Array:
        genes = genes[self.ties].reshape(-1, self.width, genes.shape[-1])
        if self.mixing is not None:
            genes = np.tensordot(self.mixing, genes, 1).reshape(-1, genes.shape[-1])
            genes = genes[np.unique(self.groups, return_index=True)[1][self.groups]].reshape(self.rows, self.width, -1)
        genes = np.minimum(np.maximum(genes, -9), 9)
        if self.kind == "probabilities":
            shares = np.maximum(np.exp(2 * genes) - 0.05, 0) + 1e-30 * (genes == genes.max(1, keepdims=True))
            return shares / shares.sum(1, keepdims=True)
        if self.kind == "choice":
            return np.floor(genes) % float(self.allowed.high or 1)
        numbers = _within(genes, self.allowed)
        return np.rint(numbers) if self.kind == "integer" else numbers


def _within(genes: Array, allowed: StatedRange) -> Array:
    """Values in a range. An end that belongs to it is reached, and one that does not is approached."""
    low, high = (None if end is None else float(end) for end in allowed[:2])
    if low is not None and high is not None:
        before, after = (0.0 if is_open else 0.15 for is_open in (allowed.low_open, allowed.high_open))
        share = (1 + before + after) / (1 + np.exp(-1.5 * genes)) - before
        return low + (high - low) * np.minimum(np.maximum(share, 0), 1)
    if low is None and high is None:
        return np.sinh(genes)
    size = np.exp(genes) if allowed.low_open or allowed.high_open else np.maximum(1.25 * np.exp(genes) - 0.25, 0)
    return low + size if low is not None else high - size


class Column(NamedTuple):
    """Some values of one sort: as arrays along the axis left of the batch, and exactly."""

    arrays: Callable[[Array], Array]
    exact: Callable[[Sequence[fmpq]], list[Value]]


class Genome:
    def __init__(self, problem: Restatement, shape: Shape) -> None:
        self.problem, self.shape, self.frame = problem, shape, shape.frame
        self.blocks: list[Block] = []
        self.size = 0
        self.starts: dict[Term, int] = {}
        self._by_type: dict[Term, bool] = {}
        self._columns = {
            variable: self._variable(variable) for variable in problem.variables if variable not in shape.integers
        }
        self.genes = sum(block.genes for block in self.blocks)

    def _variable(self, variable: Term) -> Column:
        sort, allowed, frame = variable.sort, self.problem.ranges[variable], self.frame
        self.starts[variable] = self.size
        if not is_function(sort):
            return self._column(sort, 1, allowed, Indexing(variable, None, _ALONE))
        sequences = sum(part.kind == "sequence" for part in sort.parts[:-1])
        by_type = self._by_type[variable] = self.shape.additive and sequences == 1
        rows = math.prod(frame.shape(sort, by_type))
        if rows > MOST_CELLS:
            raise Unsupported
        mixing = self._mixing(sort, by_type) if self.shape.additive and sequences else None
        return self._column(
            sort.parts[-1], rows, allowed, Indexing(variable, mixing, self._turn(sort.parts[:-1], by_type))
        )

    def _turn(self, sorts: Sequence[Sort], by_type: bool = False) -> Array:
        """Where a turn takes each cell of a table with these arguments."""
        frame, turn = self.frame, np.zeros(1, int)
        for sort in sorts:
            moved = np.arange(frame.count(sort, by_type))
            if self.shape.order > 1:
                points = frame.representatives(sort, by_type)
                moved = np.array(
                    [frame.classify(relabelled(point, sort, self.shape.turned), sort, by_type) for point in points]
                )
            turn = (turn[:, None] * len(moved) + moved).ravel()
        return turn

    def _mixing(self, sort: Sort, by_type: bool) -> Array:
        """For each entry of a table, how often each combination of coordinates occurs in its arguments."""
        frame, parts, rows = self.frame, sort.parts[:-1], []
        sorts = [part.parts[0] if part.kind == "sequence" else part for part in parts]
        sizes = list(map(frame.count, sorts))
        for arguments in itertools.product(*(frame.representatives(part, by_type) for part in parts)):
            counts = next((one.counts for one in arguments if isinstance(one, TypeClass)), [1] * frame.length)
            row = np.zeros(sizes)
            for position, count in zip(itertools.accumulate(counts), counts, strict=True):
                points = (a.at(position) if p.kind == "sequence" else a for a, p in zip(arguments, parts, strict=True))
                row[tuple(map(frame.classify, points, sorts))] += count
            rows.append(row.ravel())
        return np.array(rows) / math.sqrt(frame.length)

    def _block(self, kind: str, rows: int, across: Array, allowed: StatedRange, indexing: Indexing) -> slice:
        """`across` is where a turn takes each cell of a run."""
        width = len(across)
        groups = turn = orbit = (indexing.turn[:, None] * width + across).ravel()
        for _ in range(self.shape.order):
            orbit = turn[orbit]
            groups = np.minimum(groups, orbit)
        ties = groups = np.unique(groups, return_inverse=True)[1]
        if indexing.mixing is not None:
            ties = np.arange(indexing.mixing.shape[1] * width)
        self.blocks.append(Block(indexing.owner, kind, self.size, rows, width, allowed, indexing.mixing, ties, groups))
        self.size += rows * width
        if self.size > MOST_CELLS:
            raise Unsupported
        return self.blocks[-1].span

    def _column(self, sort: Sort, rows: int, allowed: StatedRange, indexing: Indexing) -> Column:
        if sort.kind in ("real", "integer"):
            span = self._block(sort.kind, rows, _ALONE, allowed, indexing)
            return Column(lambda cells: cells[span], lambda cells: list(cells[span]))
        if sort.kind == "space":
            span = self._block("choice", rows, _ALONE, StatedRange(high=fmpq(self.frame.size(sort))), indexing)
            return Column(lambda cells: cells[span].astype(int), lambda cells: [int(cell.p) for cell in cells[span]])
        if sort.kind == "statement":
            span = self._block("choice", rows, _ALONE, StatedRange(high=fmpq(2)), indexing)
            return Column(lambda cells: 2 * cells[span] - 1, lambda cells: list(map(bool, cells[span])))
        if sort.kind == "distribution":
            return self._laws(sort.parts[0], rows, allowed, indexing)
        length = self.frame.indices
        # The last part of a sequence also gives the coordinates that are not listed.
        count = 1 if sort.kind == "pair" else length + (self.frame.first_index < 1)
        parts = [self._column(part, rows, allowed, indexing) for part in sort.parts * count]
        both = Column(
            lambda cells: tuple(part.arrays(cells) for part in parts),
            lambda cells: list(zip(*(part.exact(cells) for part in parts), strict=True)),
        )
        if sort.kind == "pair":
            return both
        return Column(
            lambda cells: Rows((items := both.arrays(cells))[:length], items[-1], length),
            lambda cells: [Listed(items[:length], items[-1]) for items in both.exact(cells)],
        )

    def _laws(self, element: Sort, rows: int, allowed: StatedRange, indexing: Indexing) -> Column:
        dense = element.kind == "space"
        width = self.frame.size(element) if dense else self.shape.atoms
        span = self._block(
            "probabilities", rows, self._turn([element]) if dense else np.arange(width), StatedRange(), indexing
        )
        atoms = [] if dense else [self._column(element, rows, allowed, indexing) for _ in range(width)]

        def arrays(cells: Array) -> Cloud:
            weights = cells[span].reshape(rows, width, -1).swapaxes(0, 1)
            if dense:
                return Cloud(axis(np.arange(width), 2), weights, weights > 0, 2, dense)
            return Cloud(
                rearranged(lambda *parts: np.stack(parts), *(a.arrays(cells) for a in atoms)), weights, weights > 0, 2
            )

        def exact(cells: Sequence[fmpq]) -> list[Value]:
            weights = [cells[span][row * width : (row + 1) * width] for row in range(rows)]
            if dense:
                return [FiniteLaw(range(width), row) for row in weights]
            points = zip(*(atom.exact(cells) for atom in atoms), strict=True)
            return [FiniteLaw.of(FiniteLaw(some, row)) for some, row in zip(points, weights, strict=True)]

        return Column(arrays, exact)

    def cells(self, genes: Array) -> Array:
        """From (genes, batch) to (cells, batch)."""
        parts, start = [np.empty((0, genes.shape[-1]))], 0
        for block in self.blocks:
            parts.append(block.decoded(genes[start : start + block.genes]).reshape(-1, genes.shape[-1]))
            start += block.genes
        return np.concatenate(parts)

    def arrays(self, cells: Array) -> Values:
        values: dict[Term, Array] = {name: np.full(1, float(value)) for name, value in self.shape.integers.items()}
        for variable, column in self._columns.items():
            entries = column.arrays(cells)
            values[variable] = entries if is_function(variable.sort) else looked_up(entries, _ALONE, 1)
        by_type = frozenset(name for name, flag in self._by_type.items() if flag)
        return Values(values.__getitem__, lambda: by_type)

    def model(self, cells: Sequence[fmpq]) -> Model:
        values: dict[Term, Value] = {name: fmpq(value) for name, value in self.shape.integers.items()}
        for variable, column in self._columns.items():
            entries = column.exact(cells)
            values[variable] = Table(entries, self._by_type[variable]) if variable in self._by_type else entries[0]
        return Model(self.frame, values, self.problem.subset)
