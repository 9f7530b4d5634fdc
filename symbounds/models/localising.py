"""Where in a false statement the failure lies, and how to change one cell of a model so that a hypothesis holds."""

from dataclasses import replace

from flint import fmpq

from symbounds.models import patterns
from symbounds.models.evaluation import Evaluation
from symbounds.models.exact.evaluator import Bindings
from symbounds.models.exact.quantifiers import cases
from symbounds.models.formulas import ClosedForm
from symbounds.models.model import Model
from symbounds.models.reals import OutOfReach, Ray, Undefined
from symbounds.models.values import UNDEFINED, Listed, Table, Value
from symbounds.terms import INT, Term, is_numeric, opened

LONGEST_SEQUENCE = 1000


def failing_part(claim: Term, evaluation: Evaluation, scope: Bindings) -> tuple[Term, Bindings]:
    """Go down a false statement to the relation that fails, with the case taken at each "for all"."""
    while True:
        if claim.op == "implies":
            claim = claim.args[1]
        elif claim.op == "and" and (false := _first_false(claim, evaluation, scope)) is not None:
            claim = false
        elif claim.op == "or" and (relation := patterns.as_typed(claim)) is not claim:
            claim = relation
        elif claim.op == "not" and (denied := claim.args[0]).op == "not":
            (claim,) = denied.args
        elif claim.op in ("forall", "almost") and (value := _failing_case(claim, evaluation, scope)) is not None:
            variable, claim = opened(claim)
            scope = {**scope, variable: value}
        else:
            return claim, scope


def _first_false(conjunction: Term, evaluation: Evaluation, scope: Bindings) -> Term | None:
    """In the evaluator's own order, since the parts after it may be far slower to decide."""
    return next((part for part in patterns.cheapest_first(conjunction) if evaluation.truth(part, scope) is False), None)


def _failing_case(binder: Term, evaluation: Evaluation, scope: Bindings) -> Value:
    variable, body = opened(binder)
    try:
        if binder.op == "almost":
            values = evaluation.settle(lambda evaluator: [point for point, _ in evaluator.law_of(binder, scope)])
        else:
            values = evaluation.settle(lambda evaluator: list(cases(evaluator, variable, body, scope)[0]))
    except Undefined:
        return None
    if binder.op == "forall" and patterns.moment_bound(binder):
        values = [*(values or []), *(fmpq(sign * k, 20) for k in range(1, 200) for sign in (1, -1))]
    return next(
        (
            value
            for value in values or []
            if not isinstance(value, Ray) and evaluation.truth(body, {**scope, variable: value}) is False
        ),
        None,
    )


def cell_relations(statement: Term) -> set[str]:
    """The kinds of relation that the statement asserts of a single cell of a table or sequence."""
    if statement.op in ("forall", "almost", "lam", "implies", "and"):
        parts = {"and": statement.args, "almost": statement.args[:1]}.get(statement.op, statement.args[-1:])
        return set().union(*map(cell_relations, parts))
    return {statement.op} & {"eq", "le"} if any(side.op in ("app", "index") for side in statement.args) else set()


def mended(hypothesis: Term, evaluation: Evaluation) -> Model | None:
    """The model with one cell set to what a false hypothesis asks of it, as u(3) is by u(i + 1) = u(i) + c."""
    if not cell_relations(hypothesis):
        return None
    relation, scope = failing_part(hypothesis, evaluation, {})
    if relation.op not in ("eq", "le") or not is_numeric(relation.args[0].sort):
        return None
    model = evaluation.model
    sides = relation.args[::-1] if relation.flipped else relation.args
    for cell, formula in (sides, sides[::-1]):
        if (
            cell.op == "index"
            and cell.args[0].op == "app"
            and (better := _with_coordinate(cell, formula, evaluation, scope))
        ):
            return better
        owner = cell.args[0] if cell.op in ("app", "index") else None
        if owner is None or owner not in model.values or owner in scope or isinstance(model.values[owner], ClosedForm):
            continue
        value, *places = (evaluation.value(part, scope, bits=0) for part in (formula, *cell.args[1:]))
        if not isinstance(value, fmpq) or (cell.sort == INT and value.q != 1) or None in places or UNDEFINED in places:
            continue
        old = model.values[owner]
        if cell.op == "app":
            try:
                at = model.frame.position(places, owner.sort, old.by_type)
            except OutOfReach:
                continue
            entries = [value if k == at else entry for k, entry in enumerate(old.entries)]
            return model.updated({owner: replace(old, entries=entries)})
        if (changed := _changed(old, places[0], value)) is not None:
            return model.updated({owner: changed})
    return None


def _changed(sequence: Value, place: Value, value: Value) -> Listed | None:
    if not (isinstance(sequence, Listed) and isinstance(place, fmpq) and place <= LONGEST_SEQUENCE):
        return None
    items = tuple(value if k == place else sequence.at(k) for k in range(1, max(len(sequence.items), int(place)) + 1))
    return Listed(items, value if place < 1 else sequence.outside)


def _with_coordinate(cell: Term, formula: Term, evaluation: Evaluation, scope: Bindings) -> Model | None:
    """The model with one coordinate of a table's vector changed, as for w(t + 1) = w(t) − ηg(t)."""
    entry, coordinate = cell.args
    (owner, *arguments), model = entry.args, evaluation.model
    value, place, *points = (evaluation.value(part, scope, bits=0) for part in (formula, coordinate, *arguments))
    table = model.values.get(owner)
    if not isinstance(table, Table) or not isinstance(value, fmpq) or any(p is None or p is UNDEFINED for p in points):
        return None
    try:
        at = model.frame.position(points, owner.sort, table.by_type)
    except OutOfReach:
        return None
    vector = _changed(table.entries[at], place, value)
    entries = [vector if k == at else entry for k, entry in enumerate(table.entries)]
    return None if vector is None else model.updated({owner: replace(table, entries=entries)})
