"""The formulas to try for functions that a hypothesis constrains at every vector, each with its gradient."""

from collections.abc import Iterator
from itertools import islice, product

from flint import fmpq

from symbounds.models.binding import free_variables
from symbounds.models.formulas import HUBER, INTERVAL, POLYNOMIAL, VECTOR, ClosedForm, kinds_for
from symbounds.terms import INT, PROP, REAL, Term, opened

QUADRATICS = ((0, 0, fmpq(1, 2)), (0, 1), (0, 0, fmpq(-1, 2)), (0, 0, fmpq(1, 8)))
HUBERS = ((1, 1), (-1, 1))
"""They are smooth and also Lipschitz, as no quadratic is."""
UNIT = ClosedForm(INTERVAL, (fmpq(-1), fmpq(1)))
MOST_CHOICES = 4


def _general(hypotheses: list[Term]) -> list[Term]:
    nodes = (node for hypothesis in hypotheses for node in hypothesis.walk())
    return [node for node in nodes if node.op == "forall" and opened(node)[0].sort == VECTOR]


def on_the_line(hypotheses: list[Term]) -> dict[Term, fmpq]:
    """1 for the dimension, which is an integer that every statement about all vectors has."""
    general = _general(hypotheses)
    everywhere = (v for v in free_variables(hypotheses) if all(v in node.free for node in general))
    return {variable: fmpq(1) for variable in everywhere if variable.sort == INT}


def _with_gradients() -> Iterator[tuple[ClosedForm, ClosedForm]]:
    for coefficients in QUADRATICS:
        value = ClosedForm(POLYNOMIAL, tuple(map(fmpq, coefficients)))
        yield value, ClosedForm(POLYNOMIAL, tuple(k * a for k, a in enumerate(value.numbers))[1:])
    for numbers in HUBERS:
        huber = ClosedForm(HUBER, tuple(map(fmpq, numbers)))
        yield huber, huber


def assignments(hypotheses: list[Term]) -> Iterator[dict[Term, ClosedForm]]:
    """Each map of vectors is the gradient, or else the projection on the interval that each set is."""
    functions = [variable for variable in free_variables(_general(hypotheses)) if kinds_for(variable.sort)]
    seen: list[dict[Term, ClosedForm]] = [{}]
    for value, gradient in _with_gradients():
        options = {REAL: [value], VECTOR: [gradient, UNIT], PROP: [UNIT]}
        for formulas in islice(product(*(options[f.sort.parts[-1]] for f in functions)), MOST_CHOICES):
            if (assignment := dict(zip(functions, formulas, strict=True))) not in seen:
                seen.append(assignment)
                yield assignment
