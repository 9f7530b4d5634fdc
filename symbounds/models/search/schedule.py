"""The sizes and symmetries that the search goes through, cheap and promising ones first."""

import itertools
from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from flint import fmpq

from symbounds.limits import seconds_left
from symbounds.models.drawing import LONGEST_SAMPLE
from symbounds.models.evaluation import Evaluation
from symbounds.models.model import Model
from symbounds.models.search.restatement import Restatement
from symbounds.models.values import Frame
from symbounds.terms import Term

LENGTHS = (1, 2, 3, 4, 6, 10, 20, 50, 200)
SIZE_COSTS = {1: 0.6, 2: 0.0, 3: 0.4, 4: 1.3, 6: 2.2, 8: 3.0}
TURNING_COSTS = {(0, 1): 0.0, (1, 1): 0.3, (2, 1): 0.4, (3, 1): 0.5, (1, 0): 0.6, (2, 0): 0.8, (1, 2): 1.0}
"""By the number of fixed points and of orbits."""
ORDER_COSTS = {3: 1.0, 2: 1.5, 6: 1.3}
MOST_COMBINATIONS, MOST_INTEGER_CHOICES = 216, 16


class Shape(NamedTuple):
    """What is fixed during one run of the optimiser.

    `atoms` is the number of points of a distribution on an infinite set. `additive` makes a table depend on a sample
    through a sum over its coordinates, as a Gibbs algorithm does, so that it needs few genes however long the sample.

    With an `order` above 1, the model is unchanged by a turn of every space at once, which keeps the first `fixed`
    points and moves the rest round in orbits. That gives exact ties, such as a divergence of 0, and few genes.
    """

    frame: Frame
    integers: Mapping[Term, int]
    atoms: int
    additive: bool
    order: int
    fixed: Mapping[str, int]

    def turned(self, space: str, point: int) -> int:
        place = point - self.fixed[space]
        return point if place < 0 else point - place % self.order + (place + 1) % self.order


def shapes(problem: Restatement, random: Random) -> Iterator[Shape]:
    free = [sort for variable in problem.variables for sort in (variable.sort, *variable.sort.parts)]
    has_atoms = any(sort.kind == "distribution" and sort.parts[0].kind != "space" for sort in free)
    reads_samples = any(part.kind == "sequence" for v in problem.variables for part in v.sort.parts[:-1])
    layouts = [
        (cost + atom_cost, order, fixed, sizes, atoms)
        for cost, order, fixed, sizes in _layouts(problem.spaces, random)
        for atoms, atom_cost in (SIZE_COSTS.items() if has_atoms else [(2, 0.0)])
    ]
    ranked = []
    for position, integers in enumerate(_integer_values(problem)):
        length = max([1, *(integers[size] for size in problem.lengths)])
        for additive in (True, False) if reads_samples and length > 1 else (False,):
            extra = 0.5 * position + (0.7 * (length - 1) if reads_samples and not additive else 0)
            ranked += [(layout[0] + extra, integers, length, additive, layout) for layout in layouts]
    for _, integers, length, additive, (_, order, fixed, sizes, atoms) in sorted(ranked, key=lambda entry: entry[0]):
        yield Shape(problem.frame(sizes, length, integers.values()), integers, atoms, additive, order, fixed)


def _layouts(spaces: list[str], random: Random) -> Iterator[tuple[float, int, dict[str, int], dict[str, int]]]:
    plain = {(size, 0): cost for size, cost in SIZE_COSTS.items()}
    for order, base in {1: 0.0, **ORDER_COSTS}.items():
        costs = plain if order == 1 else TURNING_COSTS
        if len(costs) ** len(spaces) <= MOST_COMBINATIONS:
            choices = list(itertools.product(costs, repeat=len(spaces)))
        else:
            choices = [(option,) * len(spaces) for option in costs]
            choices += [tuple(random.choices(list(costs)[:4], k=len(spaces))) for _ in range(40)]
        for choice in choices:
            if order == 1 or any(orbits for _, orbits in choice):
                named = dict(zip(spaces, choice, strict=True))
                sizes = {name: fixed + order * orbits for name, (fixed, orbits) in named.items()}
                yield base + sum(costs[option] for option in choice), order, {n: o[0] for n, o in named.items()}, sizes


def _integer_values(problem: Restatement) -> Iterator[dict[Term, int]]:
    """Values of the integer variables that the constraints on them alone allow, small ones first."""
    names, options = problem.integers, []
    own = [part for part in problem.constraints if part.free <= set(names)]
    # An integer that indexes nothing is just a number, and may be of any size.
    largest = LONGEST_SAMPLE if problem.has_indices else 10**14
    for name in names:
        low = problem.ranges[name].low
        first = int(low.ceil()) if low is not None and 1 < low <= largest else 1
        rising = [first - 1 + length for length in LENGTHS]
        options.append([*rising[:3], 0, *rising[3:], -1] if len(names) < 4 else rising[:2])
    ranks = itertools.islice(itertools.product(*(range(len(values)) for values in options)), 2000)
    choices = (
        {n: values[k] for n, values, k in zip(names, options, rank, strict=True)} for rank in sorted(ranks, key=sum)
    )

    def allowed(integers: dict[Term, int]) -> bool:
        seconds_left()
        evaluation = Evaluation(Model(Frame(), {name: fmpq(value) for name, value in integers.items()}))
        return all(evaluation.truth(part) is not False for part in own)

    return itertools.islice(filter(allowed, choices), MOST_INTEGER_CHOICES)
