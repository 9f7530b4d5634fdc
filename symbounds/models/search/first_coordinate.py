"""The formulas to try for functions that a hypothesis constrains at every vector, each with its gradient."""

from collections.abc import Iterator
from itertools import islice, product

from flint import fmpq

from symbounds.models.binding import free_variables
from symbounds.models.formulas import (
    ENDS,
    HUBER,
    INTERVAL,
    POLYNOMIAL,
    VECTOR,
    ClosedForm,
    example_place,
    kinds_for,
    may_have_noise,
)
from symbounds.terms import INT, PROP, REAL, Term, eq, fresh, function, integral, measure_on, opened, var

QUADRATICS = ((0, 0, fmpq(1, 2)), (0, 1), (0, 0, fmpq(-1, 2)), (0, 0, fmpq(1, 8)))
HUBERS = ((1, 1), (-1, 1))
"""They are smooth and also Lipschitz, as no quadratic is."""
UNIT, SIGNS = (ClosedForm(kind, (fmpq(-1), fmpq(1))) for kind in (INTERVAL, ENDS))
MOST_CHOICES = 4


def _general(hypotheses: list[Term]) -> list[Term]:
    nodes = (node for hypothesis in hypotheses for node in hypothesis.walk())
    return [node for node in nodes if node.op == "forall" and opened(node)[0].sort == VECTOR and _has_cut(node)]


def _has_cut(statement: Term) -> bool:
    """A function is given a vector cut at the dimension. That tells it from a path or a sample of reals."""
    return any(node.op == "ite" and node.sort == VECTOR for node in statement.walk())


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
    """Each map of vectors is the gradient. One may instead be the projection on the region that each set is."""
    functions = [variable for variable in free_variables(_general(hypotheses)) if kinds_for(variable.sort)]
    seen: list[dict[Term, ClosedForm]] = [{}]
    has_set = any(f.sort.parts[-1] == PROP for f in functions)
    for region, (value, gradient) in product([UNIT, SIGNS] if has_set else [UNIT], _with_gradients()):
        plain = {f: {REAL: value, VECTOR: gradient, PROP: region}[f.sort.parts[-1]] for f in functions}
        maps = [f for f in functions if f.sort.parts[-1] == VECTOR][:MOST_CHOICES]
        for assignment in (plain, *({**plain, f: region} for f in maps)):
            if assignment not in seen:
                seen.append(assignment)
                yield assignment


def noises(hypotheses: list[Term], claim: Term) -> tuple[dict[Term, Term], list[Term]]:
    """For each formula that also takes an example, a new function of that example. Then, that those are centred."""
    variables, found, centred = free_variables([*hypotheses, claim]), {}, {}
    for f in (f for f in free_variables(_general(hypotheses)) if kinds_for(f.sort) and may_have_noise(f.sort)):
        z = var("z", f.sort.parts[example_place(f.sort)])
        found[f] = fresh(var(f"noise on {z.sort.name}", function(z.sort, REAL)), *variables)
        for law in islice((v for v in variables if v.sort == measure_on(z.sort)), 1):
            centred[law] = eq(integral(z, law, found[f](z)), 0)
    return found, list(centred.values())


def on_numbers_alone(hypotheses: list[Term]) -> list[Term]:
    """With the formulas put in, these say whether the formulas will do."""
    return [h for h in hypotheses if _general([h]) and all(variable.sort == REAL for variable in h.free)]
