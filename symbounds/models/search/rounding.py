"""From a failing model in floats to one in rationals that a reader can work with."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import fmpq

from symbounds.models.arrays.layout import Array
from symbounds.models.reals import from_fraction
from symbounds.models.search.genome import Block, Genome

MOST_ROUNDS = 40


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


def rounded(genome: Genome, cells: Array, score: Callable[[Array], Array]) -> list[fmpq]:
    """Fix the cells a few at a time, each at the simplest value with which the score stays positive.

    The largest probability of each row takes up what the others leave.
    """
    cells, exact = cells.copy(), dict[int, Fraction]()
    options: dict[int, list[tuple[int, Fraction]]] = {}
    partner: dict[int, int] = {}
    for block in genome.blocks:
        for start in range(block.span.start, block.span.stop, block.width):
            row = range(start, start + block.width)
            largest = start + int(cells[row].argmax()) if block.kind == "probabilities" else None
            options |= {cell: _candidates(float(cells[cell]), block) for cell in row if cell != largest}
            partner |= {cell: largest for cell in row if largest is not None}

    def changed(column: Array, cell: int, number: Fraction) -> Array:
        column = column.copy()
        if cell in partner:
            column[partner[cell]] -= float(number) - column[cell]
        column[cell] = float(number)
        return column

    def scores(columns: list[Array]) -> Array:
        batch = np.stack(columns, axis=1)
        return np.where((batch[sorted(set(partner.values()))] > 1e-9).all(0), score(batch), -1)

    for _ in range(MOST_ROUNDS):
        moves = [(cost, cell, number) for cell in list(options)[:16] for cost, number in options[cell]]
        if not moves:
            break
        gains = scores([changed(cells, cell, number) for _, cell, number in moves])
        chosen: dict[int, Fraction] = {}
        for position in sorted(np.flatnonzero(gains > 0), key=lambda k: (moves[k][0], -gains[k])):
            chosen.setdefault(*moves[position][1:])
        # Each of these works alone; keep as many, simplest first, as work together.
        steps = [cells]
        for cell, number in chosen.items():
            steps.append(changed(steps[-1], cell, number))
        kept = int(np.cumprod(scores(steps)[1:] > 0).sum())
        if not kept:
            break
        cells = steps[kept]
        for cell, number in list(chosen.items())[:kept]:
            exact[cell] = number
            del options[cell]
    exact |= {cell: Fraction(f"{cells[cell]:.9g}") for cell in options}
    for cell, largest in partner.items():
        exact[largest] = exact.get(largest, Fraction(1)) - (exact[cell] if cell != largest else 0)
    return [from_fraction(exact[cell]) for cell in range(genome.size)]
