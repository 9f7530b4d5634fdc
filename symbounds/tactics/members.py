"""A supremum over a set is at least its value at each member."""

from collections.abc import Iterator
from functools import partial

from symbounds import kernel
from symbounds.derivation import dense_sequences
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.symbolic.set_suprema import as_supremum, is_dense
from symbounds.prover.context import Context, Reach, Stuck, unless_stuck
from symbounds.prover.moves.goals import is_comparison
from symbounds.prover.search import SPECIALISTS
from symbounds.prover.shapes import aggregates
from symbounds.rewriting.parts import subterms
from symbounds.terms import ONE, Term, body_at, is_numeric, split_expectation


@rule("the definition of a supremum")
def at_member(at: Situation, extremum: Term, point: Term) -> Theorem:
    """A finite supremum over a set is at least its value at this member, and an infimum is at most that."""
    node = extremum.args[0] if extremum.op == "neg" else extremum
    if (found := as_supremum(node)) is None:
        raise RuleError("it needs a Sup or an Inf over a set, and not ", extremum)
    if (theorem := dense_sequences.at_member(at.ctx.require(found[1].has(point)), node, point)) is None:
        raise Stuck(found[0](point) <= node, False, at.ctx)
    return theorem


def with_members_in_sight(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """A supremum over a set is tried at each member that the goal mentions, as a hypothesis on all points would be."""
    if reach < Reach.FULL or ctx.session.searching or not is_comparison(goal) or not any(map(is_dense, ctx.variables)):
        return None
    parts = dict.fromkeys(part for part, bound in subterms(goal) if not bound and part.op in ("var", "app"))
    comparisons = (fact.statement for fact in ctx.facts if is_comparison(fact.statement))
    found = []
    for node, drawn in dict.fromkeys(each for statement in (goal, *comparisons) for each in _suprema(ctx, statement)):
        among = as_supremum(node)
        for point in parts if among and not is_numeric(among[1].point.sort) else ():
            if among and point.sort == among[1].point.sort and (above := dense_sequences.at_member(ctx, node, point)):
                above = unless_stuck(partial(ctx.apply, above, Reach.LINEARITY))
                found += [kernel.generalise(above, *drawn)] if above else []
    return (
        ctx.session.once((with_members_in_sight, goal), partial(ctx.given(*found).prove_again, goal)) if found else None
    )


SPECIALISTS.append(with_members_in_sight)


def _suprema(ctx: Context, statement: Term) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Those that stand alone or under one mean, with its variables. A mean over signs is a complexity."""
    for node in aggregates(statement):
        draws, body = split_expectation(node)
        is_over_signs = any(law.op == "product" and body_at(law, ONE).op == "two_point" for _, law in draws)
        if ctx.variables.isdisjoint(dict(draws)) and not is_over_signs:
            yield from ((part, tuple(dict(draws))) for part in aggregates(body) if as_supremum(part))
