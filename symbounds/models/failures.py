"""Where in a false statement the failure lies, and how to change one cell of a model so that a hypothesis holds."""

from dataclasses import replace

from flint import fmpq

from symbounds.models import patterns
from symbounds.models.evaluation import Evaluation
from symbounds.models.exact.evaluator import Bindings
from symbounds.models.exact.quantifiers import cases
from symbounds.models.model import Model
from symbounds.models.reals import Ray, Undecided, Undefined
from symbounds.models.values import UNDEFINED, Listed, Value
from symbounds.terms import INT, Term, is_numeric, opened

LONGEST_SEQUENCE = 1000


def failing_part(claim: Term, evaluation: Evaluation, scope: Bindings) -> tuple[Term, Bindings]:
    """Go down a false statement to the relation that fails, with the case taken at each "for all"."""
    while True:
        if claim.op == "implies":
            claim = claim.args[1]
        elif claim.op == "and" and (false := [part for part in claim.args if evaluation.truth(part, scope) is False]):
            claim = false[0]
        elif claim.op == "or" and (relation := patterns.as_typed(claim)) is not claim:
            claim = relation
        elif claim.op == "not" and (denied := claim.args[0]).op == "not":
            (claim,) = denied.args
        elif claim.op in ("forall", "almost") and (value := _failing_case(claim, evaluation, scope)) is not None:
            variable, claim = opened(claim)
            scope = {**scope, variable: value}
        else:
            return claim, scope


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
        owner = cell.args[0] if cell.op in ("app", "index") else None
        if owner is None or owner not in model.values or owner in scope:
            continue
        value, *places = (evaluation.value(part, scope, bits=0) for part in (formula, *cell.args[1:]))
        if not isinstance(value, fmpq) or (cell.sort == INT and value.q != 1) or None in places or UNDEFINED in places:
            continue
        old = model.values[owner]
        if cell.op == "app":
            try:
                at = model.frame.position(places, owner.sort, old.by_type)
            except Undecided:
                continue
            entries = [value if k == at else entry for k, entry in enumerate(old.entries)]
            return model.updated({owner: replace(old, entries=entries)})
        if isinstance(old, Listed) and isinstance(places[0], fmpq) and places[0] <= LONGEST_SEQUENCE:
            last = max(len(old.items), int(places[0]))
            items = tuple(value if k == places[0] else old.at(k) for k in range(1, last + 1))
            return model.updated({owner: Listed(items, value if places[0] < 1 else old.outside)})
    return None
