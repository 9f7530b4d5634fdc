"""The roles that the variables of a learning problem play, recognised by their sorts."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

from symbounds.models.valuation import Valuation
from symbounds.terms import INT, REAL, Sort, Term, function, measure_on, ordered, pair_of, sequence_of, space

MOST_SAMPLES = 1_000_000


def algorithm_sort(data: Sort, hypotheses: Sort) -> Sort:
    return function(sequence_of(data), measure_on(hypotheses))


def supersample_algorithm_sort(data: Sort, hypotheses: Sort) -> Sort:
    return function(sequence_of(pair_of(data, data)), sequence_of(REAL), measure_on(hypotheses))


class Roles(NamedTuple):
    data: Sort
    hypotheses: Sort
    size: Term
    law: Term
    loss: Term | None
    algorithm: Term | None

    @property
    def sees_supersample(self) -> bool:
        return self.algorithm is not None and len(self.algorithm.sort.parts) == 3


def roles(model: Valuation) -> Roles | None:
    """None unless the model has a sample size, a law of one example, and a loss or an algorithm."""
    variables, frame = ordered(model.values), model.frame
    integers = [variable for variable in variables if variable.sort == INT]
    size = _preferred(integers, "n")
    if size is None or (size.value != "n" and len(integers) > 1) or model.values[size] != frame.length:
        return None
    found = []
    for data, hypotheses in itertools.permutations(map(space, sorted(frame.sizes)), 2):
        kinds = algorithm_sort(data, hypotheses), supersample_algorithm_sort(data, hypotheses)
        law = _preferred((v for v in variables if v.sort == measure_on(data)), "P")
        loss = _preferred((v for v in variables if v.sort == function(hypotheses, data, REAL)), "ell")
        algorithm = _preferred((v for v in variables if v.sort in kinds), "K")
        if law is not None and (loss is not None or algorithm is not None):
            found.append(Roles(data, hypotheses, size, law, loss, algorithm))
    return min(found, key=lambda one: (one.algorithm is None, one.loss is None), default=None)


def _preferred(variables: Iterable[Term], name: str) -> Term | None:
    return min(variables, key=lambda variable: variable.value != name, default=None)
