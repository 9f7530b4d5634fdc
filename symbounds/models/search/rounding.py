"""From a failing model in floats to one in rationals that a reader can work with."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpq

from symbounds.models.arrays.layout import Array
from symbounds.models.reals import from_fraction
from symbounds.models.search.genome import Block, Genome

MOST_ROUNDS, AT_A_TIME = 40, 16


def _candidates(value: float, block: Block) -> list[tuple[int, Fraction]]:
    """Rationals near a value, each with how complicated it is."""
    if block.kind in ("choice", "integer"):
        return [(0, Fraction(round(value)))]
    found = [(0, Fraction(0)), (1, Fraction(1 if value > 0 else -1))]
    for cost, denominator in enumerate((1, 2, block.width, 4, 5, 10), start=2):
        below = int(np.floor(value * denominator))
        found += [(cost, Fraction(below + step, denominator)) for step in (0, 1)]
    for cost, digits in enumerate((1, 2, 3, 4, 6, 9), start=8):
        unit = Fraction(10) ** (int(np.floor(np.log10(abs(value) or 1))) + 1 - digits)
        below = int(np.floor(value / float(unit)))
        found += [(cost, (below + step) * unit) for step in (0, 1)]
    low, high = (Fraction(0), Fraction(1)) if block.kind == "probabilities" else block.allowed[:2]
    ends = [(2, Fraction(str(end))) for end in (low, high) if end is not None]
    costs: dict[Fraction, int] = {}
    for cost, number in found + ends:
        if (low is None or number >= Fraction(str(low))) and (high is None or number <= Fraction(str(high))):
            costs.setdefault(number, cost)
    return [(cost, number) for number, cost in costs.items()]


class Knob(NamedTuple):
    """Cells that are rounded together, to one value. `effects` says how far each cell moves as that value does."""

    cell: int
    effects: dict[int, Fraction]
    options: list[tuple[int, Fraction]]


def _knobs(genome: Genome, cells: Array) -> tuple[list[Knob], dict[int, Fraction]]:
    """The knobs, and the cells that take up what the others leave of a row of probabilities, with all at zero."""
    knobs: dict[tuple[int, int], Knob] = {}
    rest: dict[int, Fraction] = {}
    for block in genome.blocks:
        for offset in range(0, block.rows * block.width, block.width):
            row = {block.start + k: int(block.groups[k]) for k in range(offset, offset + block.width)}
            largest = max((round(cells[cell], 12), group) for cell, group in row.items())[1]
            takers = [cell for cell, group in row.items() if group == largest and block.kind == "probabilities"]
            rest |= {cell: Fraction(1, len(takers)) for cell in takers}
            for cell in (cell for cell in row if cell not in takers):
                if (key := (block.start, row[cell])) not in knobs:
                    knobs[key] = Knob(cell, {}, _candidates(float(cells[cell]), block))
                effects = knobs[key].effects
                effects |= {cell: Fraction(1)} | {taker: effects.get(taker, 0) - rest[taker] for taker in takers}
    return list(knobs.values()), rest


def rounded(genome: Genome, cells: Array, score: Callable[[Array], Array]) -> list[fmpq] | None:
    """Fix the cells a few at a time, each at the simplest value with which the score stays positive."""
    knobs, rest = _knobs(genome, cells)
    loose, values = dict(enumerate(knobs)), dict[int, Fraction]()

    def changed(column: Array, knob: Knob, number: Fraction) -> Array:
        column, distance = column.copy(), float(number) - column[knob.cell]
        for cell, effect in knob.effects.items():
            column[cell] = float(number) if effect == 1 else column[cell] + distance * float(effect)
        return column

    def scores(columns: list[Array]) -> Array:
        batch = np.stack(columns, axis=1)
        return np.where((batch[list(rest)] > 1e-9).all(0), score(batch), -1)

    for _ in range(MOST_ROUNDS):
        moves = [(cost, k, number) for k in list(loose)[:AT_A_TIME] for cost, number in loose[k].options]
        if not moves:
            break
        gains = scores([changed(cells, loose[k], number) for _, k, number in moves])
        chosen: dict[int, Fraction] = {}
        for position in sorted(np.flatnonzero(gains > 0), key=lambda move: (moves[move][0], -gains[move])):
            chosen.setdefault(*moves[position][1:])
        # Each of these works alone; keep as many, simplest first, as work together.
        steps = [cells]
        for k, number in chosen.items():
            steps.append(changed(steps[-1], loose[k], number))
        kept = int(np.cumprod(scores(steps)[1:] > 0).sum())
        if not kept:
            break
        cells = steps[kept]
        for k, number in list(chosen.items())[:kept]:
            values[k] = number
            del loose[k]
    exact = [rest.get(cell, Fraction(0)) for cell in range(genome.size)]
    for k, knob in enumerate(knobs):
        value = values[k] if k in values else Fraction(f"{cells[knob.cell]:.9g}")
        for cell, effect in knob.effects.items():
            exact[cell] += value * effect
    return list(map(from_fraction, exact)) if all(exact[cell] > 0 for cell in rest) else None
