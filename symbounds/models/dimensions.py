"""A model's vectors are sequences. One that differs from another only past the dimension is no witness."""

from collections.abc import Mapping
from dataclasses import replace

from flint import fmpq

from symbounds.models.evaluation import Evaluation
from symbounds.models.formulas import VECTOR
from symbounds.models.model import Model
from symbounds.models.reals import ZERO
from symbounds.models.values import FiniteLaw, Listed, Table, Value, listed
from symbounds.terms import Sort, Term

LONGEST = 10_000


def cut_at(model: Model, dimensions: Mapping[Term, Term]) -> Model:
    """The model with zeros outside 1 to d, in each vector that one of these variables is, gives or draws."""
    evaluation, values = Evaluation(model), {}
    for variable in dimensions.keys() & model.values.keys():
        size = evaluation.value(dimensions[variable])
        last = min(int(size), LONGEST) if isinstance(size, fmpq) else model.frame.indices
        values[variable] = _cut(model.values[variable], variable.sort, last)
    return model.updated(values)


def _cut(value: Value, sort: Sort, last: int) -> Value:
    if isinstance(value, Table):
        return replace(value, entries=[_cut(entry, sort.parts[-1], last) for entry in value.entries])
    if isinstance(value, FiniteLaw):
        return FiniteLaw.of((_cut(point, sort.parts[0], last), weight) for point, weight in value)
    if isinstance(value, Listed) and sort != VECTOR:
        *items, outside = (_cut(item, sort.parts[0], last) for item in (*value.items, value.outside))
        return Listed(tuple(items), outside)
    if isinstance(value, Listed):
        return listed([value.at(position) for position in range(1, last + 1)], ZERO)
    return value
