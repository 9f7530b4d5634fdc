"""A maximum is at least each of its terms, and is one of them."""

from collections.abc import Callable
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.lemmas.automation.clauses import instances
from symbounds.lemmas.automation.context import Context, Reach, follows, tried
from symbounds.lemmas.automation.scopes import enter
from symbounds.lemmas.automation.shapes import atoms
from symbounds.terms import Term, defined, eq, ordered, unbind


def about_maxima(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    nodes = [node for node in atoms(goal) if node.op == "maximum" and ctx.in_focus(node)]
    if not nodes or goal.op == "defined":
        return []
    ctx = ctx.given(*filter(None, [tried(partial(_meaning, ctx, node, reach)) for node in nodes]))
    ctx = ctx.given(*instances(ctx, (*atoms(goal), *ordered(goal.free))))
    if tried(lambda: ctx.arithmetic(goal)):
        return list(ctx.sources)
    for node in nodes:
        if not any(s.op == "eq" and s.args[1] == node for s in ctx.known):
            attained = tried(partial(at_greatest, ctx, node, goal, lambda inner: inner.prove(goal, reach), reach))
            return [*ctx.sources, *filter(None, [attained])]
    return list(ctx.sources)


def at_greatest(ctx: Context, node: Term, goal: Term, proof: Callable[[Context], Theorem], reach: Reach) -> Theorem:
    """The goal, given a proof of it at an index whose term equals the maximum."""
    meaning = _meaning(ctx, node, reach)
    scope = enter(ctx.given(meaning), *unbind(node), goal)
    term = scope.inside(unbind(node)[2])
    at_most = scope.ctx.prove(term <= node, Reach.ARITHMETIC)
    if_equal = kernel.discharge(proof(scope.ctx.assuming(eq(term, node))), eq(term, node))
    all_smaller = scope.leave(follows(term < node, at_most, if_equal, kernel.assume(~goal)))
    return follows(goal, kernel.discharge(all_smaller, ~goal), meaning)


def _meaning(ctx: Context, node: Term, reach: Reach) -> Theorem:
    rule = kernel.greatest_term(node)
    return follows(rule.conclusion.args[1].args[1], rule, ctx.prove(defined(node), reach))
