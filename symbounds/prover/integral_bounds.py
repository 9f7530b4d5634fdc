"""The sign and the range of an integral, from those of its integrand."""

from collections.abc import Iterator
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.bounds import bounded
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.monotone import between, integrate, only
from symbounds.prover.scopes import enter
from symbounds.prover.theorems import SIGN, about
from symbounds.terms import ONE, RANGE, ZERO, Term, defined, eq, is_never_negative, unbind


def bounds_of(ctx: Context, node: Term, reach: Reach) -> Iterator[Theorem | None]:
    stated = stated_sign(ctx, node, reach)
    yield stated
    if stated and node.alias:
        return
    x, domain, body = unbind(node)
    known = None if body.op == "exp" and domain.sort != RANGE and reach < Reach.UNFOLDING else bounded(ctx, node, reach)
    yield known
    if body.op == "ite" and known:
        return
    if sign := unless_stuck(partial(between, ctx, ((x, domain),), (), body, only(body), Reach.COMPARISON)):
        yield sign
        if body.op == "exp" or (reach >= Reach.UNFOLDING and ctx.focus is None) or domain.sort == RANGE:
            yield unless_stuck(partial(_positive, ctx.given(sign), node, sign))
    elif not known:
        yield unless_stuck(partial(between, ctx, ((x, domain),), only(body), body, (), Reach.COMPARISON))


def plain_sign(ctx: Context, goal: Term) -> Theorem | None:
    """0 ≤ E exp f is asked so often that it goes before the search for ranges."""
    node = goal.args[1] if goal.op == "le" and goal.args[0] == ZERO else ZERO
    if node.op != "integral" or node.alias or not is_never_negative(node) or defined(node) not in ctx.known:
        return None
    x, domain, body = unbind(node)
    return unless_stuck(lambda: follows(goal, between(ctx, ((x, domain),), (), body, only(body), Reach.COMPARISON)))


def stated_sign(ctx: Context, node: Term, reach: Reach) -> Theorem | None:
    """What a theorem says of it, as of a divergence."""
    return next(about(ctx, SIGN, node, reach), None)


def _positive(ctx: Context, node: Term, sign: Theorem) -> Theorem:
    """⊢ ∫f > 0, for f > 0. Were the integral 0, f would vanish almost everywhere, and the domain have no mass."""
    x, domain, body = unbind(node)
    scope = enter(ctx, x, domain, body)
    above = scope.leave(scope.ctx.prove(scope.inside(body) > 0, Reach.DEFINEDNESS))
    zero = ctx.given(above).assuming(eq(node, 0))
    zero = zero.given(zero.apply(kernel.vanishing(node), Reach.DEFINEDNESS))
    scope = enter(zero, x, domain, body)
    f = scope.inside(body)
    absurd = follows(ZERO <= -ONE * ONE, *(scope.ctx.prove(s, Reach.ARITHMETIC) for s in (f > 0, eq(f, 0))))
    massless = integrate(zero, scope, absurd, ((-ONE, ONE),))
    return ctx.deduce(node > 0, sign, kernel.discharge(massless, eq(node, 0)))
