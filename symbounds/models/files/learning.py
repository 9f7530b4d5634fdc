"""The roles that the variables of a learning problem play, recognised by their sorts."""

from collections.abc import Iterable
from typing import NamedTuple

from symbounds.models.model import Model
from symbounds.terms import INT, REAL, Sort, Term, function, measure_on, ordered, pair_of, sequence_of

MOST_SAMPLES = 1_000_000


def algorithm_sort(data: Sort, hypotheses: Sort) -> Sort:
    return function(sequence_of(data), measure_on(hypotheses))


def supersample_algorithm_sort(data: Sort, hypotheses: Sort) -> Sort:
    return function(sequence_of(pair_of(data, data)), sequence_of(REAL), measure_on(hypotheses))


class Roles(NamedTuple):
    size: Term
    law: Term
    loss: Term
    algorithm: Term | None

    @property
    def data(self) -> Sort:
        return self.loss.sort.parts[1]

    @property
    def hypotheses(self) -> Sort:
        return self.loss.sort.parts[0]

    @property
    def sees_supersample(self) -> bool:
        return self.algorithm is not None and len(self.algorithm.sort.parts) == 3


def roles(model: Model) -> Roles | None:
    """None unless the model has a sample size, a law of one example and a loss."""
    variables = ordered(model.values)
    length = model.frame.length
    size = _preferred((v for v in variables if v.sort == INT and model.values[v] == length), "n")
    for loss in variables if size is not None and length <= MOST_SAMPLES else []:
        if loss.sort.kind == "function" and [part.kind for part in loss.sort.parts] == ["space", "space", "real"]:
            hypotheses, data, _ = loss.sort.parts
            law = _preferred((v for v in variables if v.sort == measure_on(data)), "P")
            kinds = algorithm_sort(data, hypotheses), supersample_algorithm_sort(data, hypotheses)
            algorithm = _preferred((v for v in variables if v.sort in kinds), "K")
            backward = algorithm is None and any(v.sort == algorithm_sort(hypotheses, data) for v in variables)
            if size is not None and law is not None and data != hypotheses and not backward:
                return Roles(size, law, loss, algorithm)
    return None


def _preferred(variables: Iterable[Term], name: str) -> Term | None:
    return min(variables, key=lambda variable: variable.value != name, default=None)
