"""Moves that add an assumption: the index at which a maximum is attained, or an event that decides an indicator."""

from collections.abc import Iterator
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import replace
from symbounds.prover.clauses import instances_at
from symbounds.prover.context import Reach, Stuck, follows
from symbounds.prover.greatest import attainment, is_finite_maximum
from symbounds.prover.moves.goals import Goal, Step
from symbounds.prover.shapes import aggregates, has_aggregate, leaves
from symbounds.terms import ZERO, Term, event_of


def attained(goal: Goal) -> Iterator[Step]:
    """A maximum is one of its terms. That tells nothing new where it needs a lower bound."""
    lower = {site.node for site in goal.sites if not site.upper} - {site.node for site in goal.sites if site.upper}
    for node in aggregates(goal.gap):
        if is_finite_maximum(node) and node not in lower and goal.op != "eq":
            try:
                found = attainment(goal.ctx, node, goal.statement, Reach.UNFOLDING)
            except Stuck:
                continue
            ctx = found.ctx.given(*instances_at(found.ctx, found.index))
            new = goal.with_gap(replace(goal.gap, node, found.term), ctx, found.equation)
            yield Step(new, lambda result, found=found: [found.leave(found.ctx.deduce(goal.statement, result))])  # type: ignore[misc]


def events(goal: Goal) -> Iterator[Step]:
    """1{A} ≤ 1{B} becomes B, where A holds. It is for events that need the search themselves."""
    relations = [event_of(piece) for piece in goal.parts]
    atoms = [leaf for event in relations if event is not None for leaf in leaves(event)]
    denied = goal.ctx.assuming(~goal.statement)
    forced = {}
    for relation in dict.fromkeys(atom for atom in atoms if atom.op in ("le", "lt")):
        opposite = Term("lt" if relation.op == "le" else "le", relation.args[::-1])
        for side, other in ((relation, opposite), (opposite, relation)):
            if theorem := denied.attempt(side, Reach.COMPARISON):
                forced[other] = theorem
    for wanted, against in forced.items():
        if has_aggregate(wanted):
            ctx = denied.given(*(theorem for theorem in forced.values() if theorem is not against))
            yield Step(goal.becoming(wanted, ctx), partial(_by_contradiction, goal, wanted, against))


def _by_contradiction(goal: Goal, wanted: Term, against: Theorem, result: Theorem) -> list[Theorem]:
    denial = ~goal.statement
    absurd = goal.ctx.assuming(denial).deduce(goal.statement, result, against)
    return [follows(goal.statement, kernel.discharge(absurd, denial))]


def both_ways(goal: Goal) -> Iterator[Step]:
    """An equation as two inequalities. The second waits until the first is proved."""
    if goal.op == "eq":
        yield Step(goal.becoming(ZERO <= goal.gap), lambda result: [result, goal.ctx.prove(goal.gap <= ZERO)])
