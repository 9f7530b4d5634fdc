"""Moves that lose nothing: the normal form, another order of two integrals, other ends for a sum."""

import dataclasses
from collections.abc import Iterator
from functools import partial

from symbounds.kernel import Theorem
from symbounds.matching import normal, replace
from symbounds.prover.context import tried
from symbounds.prover.exchange import exchanged
from symbounds.prover.moves.goals import Goal, Step, gap_of, grouped, rewriting
from symbounds.prover.normal_form import normalised
from symbounds.prover.shapes import aggregates, atoms, related
from symbounds.prover.sums import towards
from symbounds.terms import RANGE, ZERO, Term, integers, unbind


def normal_form(goal: Goal) -> Iterator[Step]:
    """Of the goal, and of the premises that speak of the same functions."""
    ctx, facts, respelt = goal.ctx, list[Theorem](), list[Term]()
    for premise in goal.premises:
        if related(premise.statement, goal.gap):
            found = normalised(ctx, gap_of(premise.statement), keeping=True)
            statement = Term(premise.statement.op, (ZERO, grouped(found.polynomial)))
            if found.equations and statement not in ctx.known:
                facts += filter(None, [tried(partial(ctx.deduce, statement, premise.theorem, *found.equations))])
                respelt += [premise.statement] * (normal(found.term) == normal(gap_of(premise.statement)))
    own = normalised(ctx, goal.gap, keeping=True)
    if own.equations or facts:
        step = rewriting(goal.with_gap(goal.gap, ctx.given(*facts), *respelt), own.term, own.equations)
        yield dataclasses.replace(step, replaces=normal(step.goal.gap) == normal(goal.gap))


def other_order(goal: Goal) -> Iterator[Step]:
    for node in aggregates(goal.gap):
        if node.op == "integral" and (equation := exchanged(goal.ctx, node)):
            yield by_equation(goal, equation)


def other_ends(goal: Goal) -> Iterator[Step]:
    """Towards the range of another sum in sight. A sum with no unknown in it may also give up its first term."""
    ranges = list(dict.fromkeys(node.args[1] for node in goal.in_sight if _is_finite_sum(node)))
    for node in filter(_is_finite_sum, aggregates(goal.gap)):
        low, high = node.args[1].args
        others = [domain for domain in ranges if domain != node.args[1]]
        for domain in others or ([] if atoms(unbind(node)[2]) else [integers(goal.algebra.tidy(low + 1), high)]):
            if equation := towards(goal.ctx, node, domain):
                yield by_equation(goal, equation, 0 if others else 1.5)


def _is_finite_sum(node: Term) -> bool:
    return node.op == "integral" and node.args[1].sort == RANGE and len(node.args[1].args) == 2


def by_equation(goal: Goal, equation: Theorem, cost: float = 0) -> Step:
    return rewriting(goal, replace(goal.gap, *equation.conclusion.args), (equation,), cost)
