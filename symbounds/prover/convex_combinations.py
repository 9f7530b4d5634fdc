"""The range of Σ p·h, for weights p that add up to 1, is that of h."""

from functools import partial

from symbounds.prover.bounds import ESTIMATORS, Enclosure, interval_of
from symbounds.prover.context import Context, Reach, unless_stuck
from symbounds.prover.monotone import between
from symbounds.prover.scopes import enter
from symbounds.terms import ONE, RANGE, Term, body_at, eq, integral, unbind


def estimate(ctx: Context, node: Term, varying: frozenset[Term], reach: Reach) -> Enclosure | None:
    if node.op != "integral":
        return None
    index, span, body = unbind(node)
    if span.sort != RANGE or body.op != "mul" or not _has_weights(ctx, span):
        return None
    scope = enter(ctx, index, span, node)
    k, term = scope.variable, body_at(node, scope.variable)
    for weight, value in (term.args, term.args[::-1]) if len(term.args) == 2 else ():
        whole = ctx.attempt(eq(integral(k, span, weight), ONE), Reach.DEFINEDNESS)
        if whole and (ends := interval_of(scope.ctx, value, varying | {k}, reach)):
            known = ctx.given(whole, *map(scope.leave, ends.reasons))
            lower, upper = ((ends.low, weight),), ((ends.high, weight),)
            if sums := unless_stuck(partial(between, known, ((k, span),), lower, term, upper, Reach.DEFINEDNESS)):
                inside = known.given(sums).attempt((ends.low <= node) & (node <= ends.high), Reach.ARITHMETIC)
                return Enclosure(ends.low, ends.high, (inside,)) if inside else None
    return None


ESTIMATORS.append(estimate)


def _has_weights(ctx: Context, span: Term) -> bool:
    stated = (*ctx.known, *(clause.route.leaf for clause in ctx.clauses))
    return any(s.op == "eq" and s.args[1] == ONE and s.args[0].args[1:] == (span,) for s in stated)
