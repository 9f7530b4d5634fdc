"""A maximum is at least each of its terms, and is one of them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import replace
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import aggregates, atoms
from symbounds.terms import Term, body_at, defined, eq, ordered, unbind


def is_finite_maximum(node: Term) -> bool:
    """A supremum over all the integers from one on need not be attained."""
    return node.op == "maximum" and len(node.args[1].args) == 2


def about_maxima(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    nodes = [node for node in atoms(goal) if is_finite_maximum(node) and ctx.in_focus(node)]
    stated = (node for fact in ctx.facts if fact.statement.op in ("le", "lt") for node in aggregates(fact.statement))
    terms = {atom.args[0] for atom in atoms(goal) if atom.op == "app"}
    beside = [node for node in stated if is_finite_maximum(node) and not terms.isdisjoint(node.free)]
    if not (nodes or beside) or goal.op == "defined":
        return []
    meanings = (unless_stuck(partial(_meaning, ctx, node, reach)) for node in dict.fromkeys((*nodes, *beside)))
    ctx = ctx.given(*filter(None, meanings))
    ctx = ctx.given(*instances(ctx, (*atoms(goal), *ordered(goal.free))))
    # A guess that two maxima are equal is left to congruence.
    guess = reach < Reach.UNFOLDING and goal.op == "eq" and all(side.op == "maximum" for side in goal.args)
    if guess or unless_stuck(lambda: ctx.arithmetic(goal)):
        return list(ctx.sources)
    for node in nodes:
        if not any(s.op == "eq" and s.args[1] == node for s in ctx.known):
            attained = unless_stuck(partial(at_greatest, ctx, node, goal, partial(_termwise, node, goal, reach), reach))
            return [*ctx.sources, *filter(None, [attained])]
    return list(ctx.sources)


def _termwise(node: Term, goal: Term, reach: Reach, ctx: Context, index: Term) -> Theorem:
    """Maxima over one range are mostly related because their terms are."""
    peers = [other for other in atoms(goal) if other.op == "maximum" and other.args[1] == node.args[1]]
    if len(peers) > 1 and goal.op == "le":
        terms = goal
        for peer in peers:
            terms = replace(terms, peer, body_at(peer, index))
        ctx = ctx.given(*filter(None, [ctx.attempt(terms, min(reach, Reach.UNFOLDING))]))
    return ctx.prove(goal, reach)


class Attainment(NamedTuple):
    """A context with an index whose term equals the maximum. `leave` takes a proof of the goal out of it."""

    ctx: Context
    position: Term
    equation: Term
    leave: Callable[[Theorem], Theorem]

    @property
    def term(self) -> Term:
        return self.equation.args[0]


def attainment(ctx: Context, node: Term, goal: Term, reach: Reach) -> Attainment:
    meaning = _meaning(ctx, node, reach)
    scope = enter(ctx.given(meaning), *unbind(node), goal)
    term = scope.inside(unbind(node)[2])

    def leave(theorem: Theorem) -> Theorem:
        at_most, if_equal = scope.ctx.prove(term <= node, Reach.ARITHMETIC), kernel.discharge(theorem, eq(term, node))
        all_smaller = scope.leave(follows(term < node, at_most, if_equal, kernel.assume(~goal)))
        return follows(goal, kernel.discharge(all_smaller, ~goal), meaning)

    return Attainment(scope.ctx.assuming(eq(term, node)), scope.variable, eq(term, node), leave)


def at_greatest(
    ctx: Context, node: Term, goal: Term, proof: Callable[[Context, Term], Theorem], reach: Reach
) -> Theorem:
    """The goal, given a proof of it at an index whose term equals the maximum."""
    found = attainment(ctx, node, goal, reach)
    return found.leave(proof(found.ctx, found.position))


def below_greatest(ctx: Context, node: Term, index: Term) -> Theorem:
    """⊢ The term at an index of the range is at most the maximum."""
    meaning = _meaning(ctx, node, Reach.UNFOLDING)
    counted = kernel.counting(meaning.conclusion.args[0])
    every = follows(counted.conclusion.args[1].args[1], counted, meaning)
    return ctx.apply(ctx.instance(every, index), Reach.ARITHMETIC)


def _meaning(ctx: Context, node: Term, reach: Reach) -> Theorem:
    rule = kernel.greatest_term(node)
    return follows(rule.conclusion.args[1].args[1], rule, ctx.prove(defined(node), reach))
